/* Literals: their types, and the calls that user-defined ones stand for. */
#include "front/pp/literal.h"
#include "front/parse/parser.h"
#include "front/sema/overload.h"

typedef struct {
    HeldDiags held;
    HeldDiags *outer;
} Holding;

/* A malformed literal is an error like any other, which may turn out to be in host code. */
static Diags *hold(Sema *s, Holding *holding)
{
    holding->outer = diag_hold(s->unit->diags, &holding->held);
    return s->unit->diags;
}

static void release(Sema *s, const Holding *holding, bool is_valid)
{
    diag_hold(s->unit->diags, holding->outer);
    for (uint32_t i = 0; !is_valid && i < holding->held.list.count; i++)
        if (holding->held.list.items[i].level == DIAG_ERROR)
            sema_fail(s, holding->held.list.items[i].loc, "%s", holding->held.list.items[i].text);
    if (!is_valid)
        sema_fail(s, current_loc(s), "this literal is malformed");
}

const Name *literal_operator_name(Sema *s, const char *suffix)
{
    return names_get(s->names, arena_printf(s->arena, "operator\"\"%s", suffix));
}

static Expr *literal_operator(Sema *s, const char *suffix, SourceLoc loc)
{
    Expr *callee = expr_function_named(s, literal_operator_name(s, suffix), true, loc);
    if (!callee->as.overloads->id.found.count)
        sema_fail(s, loc, "'%s' is not a suffix that a literal can have", suffix);
    return callee;
}

static bool has_operator_for(const Expr *callee, const Type *parameter)
{
    const Found *found = &callee->as.overloads->id.found;
    for (uint32_t i = 0; i < found->count; i++) {
        const Function *function = (Function *)found->items[i]->decl;
        if (function->decl.kind == DECL_FUNCTION && function->type->parameters.count == 1 &&
            function->type->parameters.items[0] == parameter)
            return true;
    }
    return false;
}

/* The operator takes the value, or else the spelling: as a string, or as template arguments. */
static Expr *user_defined_number(Sema *s, const Token *token, Expr *value, const char *suffix)
{
    Expr *callee = literal_operator(s, suffix, token->loc);
    if (has_operator_for(callee, value->type))
        return expr_call(s, callee, expr_list(s, 1, value, NULL, NULL), token->loc);
    const char *digits = arena_text(s->arena, token->name->text, token->name->length - strlen(suffix));
    Expr *spelling = to_prvalue(s, string_expression(s, digits, token->loc));
    if (has_operator_for(callee, spelling->type))
        return expr_call(s, callee, expr_list(s, 1, spelling, NULL, NULL), token->loc);
    Id *id = &callee->as.overloads->id;
    id->has_arguments = true;
    for (; *digits; digits++)
        PUSH(s, &id->arguments,
             ((TemplateArg){.kind = ARG_VALUE,
                            .value = node_integer(s, basic_type(s, TYPE_CHAR), (uint64_t)*digits, token->loc)}));
    return expr_call(s, callee, (ExprVec){0}, token->loc);
}

/* [lex.icon]: the first type that holds it. */
static TypeKind integer_kind(const NumberLiteral *number)
{
    for (int kind = TYPE_INT + 2 * number->long_count; kind < TYPE_ULLONG; kind++) {
        bool is_unsigned = (kind - TYPE_INT) % 2;
        if (is_unsigned ? !number->is_unsigned && number->is_decimal : number->is_unsigned)
            continue;
        if (number->integer <= low_mask(8 * type_scalar_size((TypeKind)kind) - !is_unsigned))
            return (TypeKind)kind;
    }
    return number->long_count == 2 ? TYPE_ULLONG : TYPE_ULONG;
}

static Expr *parse_number(Sema *s)
{
    static const TypeKind float_kinds[] = {[LITERAL_DOUBLE] = TYPE_DOUBLE,
                                           [LITERAL_FLOAT] = TYPE_FLOAT,
                                           [LITERAL_LONG_DOUBLE] = TYPE_LONG_DOUBLE,
                                           [LITERAL_FLOAT16] = TYPE_HALF,
                                           [LITERAL_BFLOAT16] = TYPE_BFLOAT16,
                                           [LITERAL_FLOAT32] = TYPE_FLOAT32,
                                           [LITERAL_FLOAT32X] = TYPE_FLOAT32X,
                                           [LITERAL_FLOAT64] = TYPE_FLOAT64,
                                           [LITERAL_FLOAT64X] = TYPE_FLOAT64X,
                                           [LITERAL_FLOAT128] = TYPE_FLOAT128,
                                           [LITERAL_QUAD] = TYPE_QUAD};
    const Token *token = peek(s);
    Holding holding = {0};
    NumberLiteral number;
    release(s, &holding, literal_number(hold(s, &holding), token, &number));
    advance(s);
    Expr *value;
    if (number.is_floating) {
        value = node_leaf(s, EXPR_FLOAT, basic_type(s, float_kinds[number.float_suffix]), token->loc);
        value->as.bits = real_encode(value->type, number.floating);
    } else {
        value = node_integer(s, basic_type(s, number.user_suffix ? TYPE_ULLONG : integer_kind(&number)), number.integer,
                             token->loc);
        value->is_null_literal = !number.integer && !number.user_suffix;
    }
    return number.user_suffix ? user_defined_number(s, token, value, number.user_suffix) : value;
}

static Type *character_type(Sema *s, Encoding encoding)
{
    static const TypeKind kinds[] = {[ENCODING_PLAIN] = TYPE_CHAR,
                                     [ENCODING_UTF8] = TYPE_CHAR,
                                     [ENCODING_UTF16] = TYPE_CHAR16,
                                     [ENCODING_UTF32] = TYPE_CHAR32,
                                     [ENCODING_WIDE] = TYPE_WCHAR};
    return basic_type(s, encoding == ENCODING_UTF8 && s->unit->is_cxx20 ? TYPE_CHAR8 : kinds[encoding]);
}

static Expr *parse_character(Sema *s)
{
    Holding holding = {0};
    CharacterLiteral character;
    release(s, &holding, literal_character(hold(s, &holding), peek(s), &character));
    SourceLoc loc = advance(s)->loc;
    Expr *value =
        node_integer(s, character.is_multichar ? basic_type(s, TYPE_INT) : character_type(s, character.encoding),
                     character.value, loc);
    if (!character.user_suffix)
        return value;
    return expr_call(s, literal_operator(s, character.user_suffix, loc), expr_list(s, 1, value, NULL, NULL), loc);
}

static StringLiteral parse_strings(Sema *s)
{
    const Token *first = expect(s, TOKEN_STRING);
    uint32_t count = 1;
    while (consume(s, TOKEN_STRING))
        count++;
    Holding holding = {0};
    StringLiteral string;
    release(s, &holding, literal_string(hold(s, &holding), s->arena, first, count, &string));
    return string;
}

const char *parse_string_text(Sema *s)
{
    return parse_strings(s).bytes;
}

static Expr *string_node(Sema *s, const StringLiteral *string, SourceLoc loc)
{
    Type *element = type_qualified(s->types, character_type(s, string->encoding), QUALIFIER_CONST);
    Expr *expr = node_leaf(s, EXPR_STRING, type_array(s->types, element, (uint64_t)string->length + 1), loc);
    expr->category = LVALUE;
    expr->as.bytes = string->bytes;
    return expr;
}

Expr *string_expression(Sema *s, const char *text, SourceLoc loc)
{
    return string_node(s, &(StringLiteral){.bytes = text, .length = (uint32_t)strlen(text)}, loc);
}

/* The operator takes the string and its length, or in C++20 the string as a template argument of class type. */
static Expr *user_defined_string(Sema *s, Expr *string, const char *suffix)
{
    SourceLoc loc = string->loc;
    Expr *callee = literal_operator(s, suffix, loc);
    Id *id = &callee->as.overloads->id;
    for (uint32_t i = 0; i < id->found.count && !id->has_arguments; i++) {
        const Template *template = (const Template *)id->found.items[i]->decl;
        id->has_arguments = template->decl.kind == DECL_TEMPLATE && template->source.parameters.count == 1 &&
                            !template->source.parameters.items[0].is_pack;
    }
    if (id->has_arguments) {
        PUSH(s, &id->arguments, ((TemplateArg){.kind = ARG_VALUE, .value = string}));
        return expr_call(s, callee, (ExprVec){0}, loc);
    }
    Expr *length = node_integer(s, basic_type(s, TYPE_ULONG), string->type->length - 1, loc);
    return expr_call(s, callee, expr_list(s, 2, string, length, NULL), loc);
}

Expr *parse_literal(Sema *s)
{
    if (!at(s, TOKEN_STRING))
        return at(s, TOKEN_NUMBER) ? parse_number(s) : parse_character(s);
    SourceLoc loc = current_loc(s);
    StringLiteral string = parse_strings(s);
    Expr *value = string_node(s, &string, loc);
    /* The lexer leaves the standard library's suffixes apart, since they might have been macros. */
    if (!string.user_suffix && (is_word(peek(s), "sv") || is_word(peek(s), "s")))
        string.user_suffix = advance(s)->name->text;
    if (!string.user_suffix)
        return value;
    return user_defined_string(s, value, string.user_suffix);
}
