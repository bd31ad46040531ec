/* Primary and postfix expressions. */
#include "front/parse/parser.h"

#include "front/sema/overload.h"

/* Tells `(A<B<T>...>::x)` from `(x >> ... >> 1)`. */
static bool is_in_angles(Sema *s, uint32_t position)
{
    uint32_t start = s->context.position;
    for (advance(s); s->context.position < position;)
        skip_term(s);
    bool is_passed = s->context.position > position;
    s->context.position = start;
    return is_passed;
}

/* The position of a fold's `...` in the parentheses here, or 0. */
static uint32_t find_fold(Sema *s)
{
    uint32_t start = s->context.position, ellipsis = 0;
    for (uint32_t i = start + 1; s->context.scope->has_packs && !ellipsis && !ends_group(kind_at(s, i));
         i = step_over(s, i)) {
        TokenKind before = kind_at(s, i - 1), after = kind_at(s, i + 1);
        if (kind_at(s, i) == TOKEN_ELLIPSIS &&
            (i == start + 1 || (binary_operator(before) && (after == TOKEN_RPAREN || after == before))))
            ellipsis = after == TOKEN_GREATER && is_in_angles(s, i) ? 0 : i;
    }
    return ellipsis;
}

typedef struct {
    ExprVec operands;
    bool is_pack, is_dependent;
} FoldSide;

static FoldSide parse_fold_side(Sema *s, uint32_t end, bool must_be_pack)
{
    if (mentions_empty_pack(s, end)) {
        s->context.position = end;
        return (FoldSide){.is_pack = true};
    }
    FoldSide side = {0};
    Element *expansion = s->context.expansion;
    s->context.expansion = NULL;
    Element e = element_begin(s);
    while (element_next(s, &e)) {
        Expr *operand = parse_cast(s);
        if (element_keep(s, &e, must_be_pack || s->unexpanded.count > e.mark)) {
            side.is_dependent |= e.is_expansion;
            PUSH(s, &side.operands, operand);
        }
    }
    s->context.expansion = expansion;
    side.is_pack = e.is_pack;
    return side;
}

static Expr *empty_fold(Sema *s, Operator op, SourceLoc loc)
{
    if (op == OPERATOR_COMMA)
        return expr_construct(s, basic_type(s, TYPE_VOID), (Initializer){INIT_PARENTHESES, {0}}, loc);
    if (op != OPERATOR_LOGICAL_AND && op != OPERATOR_LOGICAL_OR)
        sema_fail(s, loc, "a fold over '%s' has no value when the pack is empty", operator_spelling(op));
    return node_integer(s, basic_type(s, TYPE_BOOL), op == OPERATOR_LOGICAL_AND, loc);
}

static Expr *parse_fold(Sema *s, uint32_t ellipsis, uint32_t end)
{
    SourceLoc loc = current_loc(s);
    FoldSide left = {0}, right = {0};
    Operator op = OPERATOR_NONE;
    if (!at(s, TOKEN_ELLIPSIS)) {
        left = parse_fold_side(s, ellipsis - 1, false);
        op = parse_binary_operator(s);
    }
    expect(s, TOKEN_ELLIPSIS);
    if (!at(s, TOKEN_RPAREN)) {
        op = parse_binary_operator(s);
        right = parse_fold_side(s, end, !left.is_pack);
    }
    if (!op || left.is_pack == right.is_pack)
        sema_fail(s, loc, "a fold needs an operator, and a parameter pack on one side of it");

    ExprVec operands = left.operands;
    for (uint32_t i = 0; i < right.operands.count; i++)
        PUSH(s, &operands, right.operands.items[i]);
    if (left.is_dependent || right.is_dependent)
        return node_dependent(s, (Dependent){.form = left.is_pack ? DEPENDENT_RIGHT_FOLD : DEPENDENT_LEFT_FOLD}, op,
                              operands, loc);
    if (!operands.count)
        return empty_fold(s, op, loc);
    Expr *result = left.is_pack ? VEC_LAST(&operands) : operands.items[0];
    for (uint32_t i = 1; i < operands.count; i++)
        result = left.is_pack ? expr_binary(s, op, operands.items[operands.count - 1 - i], result, loc)
                              : expr_binary(s, op, result, operands.items[i], loc);
    return result;
}

static Expr *parse_parenthesized(Sema *s)
{
    uint32_t ellipsis = find_fold(s), end = step_over(s, s->context.position) - 1;
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *expr = at(s, TOKEN_LBRACE) ? parse_statement_expression(s)
                 : ellipsis          ? parse_fold(s, ellipsis, end)
                                     : parse_expression(s);
    close_bracket(s, TOKEN_RPAREN, saved);
    if (expr->declared_type) {
        expr = node_copy(s, expr, expr->loc);
        expr->declared_type = NULL;
    }
    return expr;
}

static Expr *parse_named_cast(Sema *s, CastStyle style)
{
    SourceLoc loc = advance(s)->loc;
    expect(s, TOKEN_LESS);
    Type *type = parse_type_id(s);
    expect(s, TOKEN_GREATER);
    bool saved = open_bracket(s, TOKEN_LPAREN);
    unsigned of_type = mentions_begin(s);
    Expr *operand = parse_expression(s);
    end_fixed_type(s, of_type);
    close_bracket(s, TOKEN_RPAREN, saved);
    return expr_cast(s, style, type, operand, loc);
}

static Expr *parse_member_access(Sema *s, Expr *object, bool is_arrow);

static Expr *parse_offsetof(Sema *s, SourceLoc loc)
{
    Type *type = parse_type_id(s);
    expect(s, TOKEN_COMMA);
    Expr *object = node_placeholder(s, checked_reference(s, type, REFERENCE_LVALUE, loc), loc);
    return expr_offsetof(s, parse_postfix_operators(s, parse_member_access(s, object, false)));
}

static Expr *parse_bit_cast(Sema *s, SourceLoc loc)
{
    Type *type = parse_type_id(s);
    expect(s, TOKEN_COMMA);
    return expr_bit_cast(s, type, parse_assignment(s), loc);
}

static Expr *parse_va_arg(Sema *s, SourceLoc loc)
{
    Expr *list = parse_assignment(s);
    expect(s, TOKEN_COMMA);
    return variadic_next(s, list, parse_type_id(s), loc);
}

/* Reads what stands between the parentheses of a builtin that takes a type. */
typedef Expr *BuiltinRule(Sema *s, SourceLoc loc);

static BuiltinRule *builtin_rule(const Name *name)
{
    if (name_is(name, "__builtin_offsetof"))
        return parse_offsetof;
    if (name_is(name, "__builtin_bit_cast"))
        return parse_bit_cast;
    return name_is(name, "__builtin_va_arg") ? parse_va_arg : NULL;
}

/* Libraries have functions and classes of their own with such names. */
static bool is_undeclared_trait(Sema *s, const Name *name)
{
    bool looks_so = !strncmp(name->text, "__is_", 5) || !strncmp(name->text, "__has_", 6) ||
                    !strncmp(name->text, "__reference_", 12) || name_is(name, "__array_rank") || is_type_trait(name);
    Found found = looks_so ? lookup_unqualified(s, name, LOOKUP_ANY) : (Found){0};
    return looks_so && (!found.count || (is_type_trait(name) && !decl_is_function(found.items[0]->decl)));
}

/* The builtins that take types, and the names that need no declaration; or NULL. */
static Expr *try_predefined(Sema *s)
{
    const Token *token = peek(s);
    const Name *name = token->name;
    if (name->text[0] != '_' || name->text[1] != '_')
        return NULL;
    if (name_is(name, "__null")) {
        Expr *null = node_integer(s, basic_type(s, TYPE_LONG), 0, advance(s)->loc);
        null->is_null_literal = true;
        return null;
    }
    const Function *function = s->context.function;
    if (name_is(name, "__func__") || name_is(name, "__FUNCTION__"))
        return string_expression(s,
                                 !function                                ? ""
                                 : function->kind >= FUNCTION_CONSTRUCTOR ? DECL_TEXT(s, function)
                                                                          : function->decl.name->text,
                                 advance(s)->loc);
    if (name_is(name, "__PRETTY_FUNCTION__"))
        return string_expression(s, function ? function_text(s->arena, function) : "", advance(s)->loc);

    if (ahead(s, 1) != TOKEN_LPAREN)
        return NULL;
    BuiltinRule *rule = builtin_rule(name);
    if (!rule && !is_undeclared_trait(s, name))
        return NULL;
    if (!rule && !is_type_trait(name))
        sema_refuse(s, token->loc, arena_printf(s->arena, "the type trait '%s' is", name->text));
    advance(s);
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *expr = rule ? rule(s, token->loc) : expr_trait(s, name, parse_argument_list(s, TOKEN_RPAREN), token->loc);
    close_bracket(s, TOKEN_RPAREN, saved);
    return expr;
}

static Expr *parse_construction(Sema *s, Type *type, SourceLoc loc)
{
    if (!at(s, TOKEN_LPAREN) && !at(s, TOKEN_LBRACE))
        sema_fail(s, loc, "'%s' is a type, not a value", TYPE_TEXT(s, type));
    unsigned of_type = mentions_begin(s);
    Expr *value = expr_construct(s, type, parse_initializer(s), loc);
    if (type->kind == TYPE_DEDUCED)
        mentions_end(s, of_type);
    else
        end_fixed_type(s, of_type);
    return value;
}

/* After a name: `f(x)` and `(f)(x)` call it, but `g(f)(x)` and `static_cast<F>(f)(x)` do not. */
static bool at_call(const Sema *s)
{
    if (!at(s, TOKEN_RPAREN) || ahead(s, 1) != TOKEN_LPAREN || peek(s)[-2].kind != TOKEN_LPAREN)
        return at(s, TOKEN_LPAREN) || (at(s, TOKEN_SHL) && ahead(s, 1) == TOKEN_LESS);
    TokenKind before = kind_at(s, s->context.position - 3);
    return before != TOKEN_IDENTIFIER && before != TOKEN_GREATER;
}

static Expr *parse_id_expression(Sema *s)
{
    Expr *predefined = at(s, TOKEN_IDENTIFIER) ? try_predefined(s) : NULL;
    if (predefined)
        return predefined;
    Id id = parse_id(s, ID_EXPRESSION);
    if (id.type)
        return parse_construction(s, id.type, id.loc);
    if (!id.name)
        fail_expected(s, "a name");
    if (id.kind == FUNCTION_CONSTRUCTOR)
        return parse_construction(s, id.qualifier_type, id.loc);
    Expr *named = expr_named(s, &id, at_call(s));
    /* Parentheses keep the arguments' namespaces from being searched, [basic.lookup.argdep]/1. */
    if (named->kind == EXPR_OVERLOADS && at(s, TOKEN_RPAREN))
        named->as.overloads->uses_arguments_for_lookup = false;
    return named;
}

Expr *parse_primary(Sema *s)
{
    SourceLoc loc = current_loc(s);
    switch (ahead(s, 0)) {
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE:
    case TOKEN_KW_DECLTYPE:
    case TOKEN_KW_OPERATOR: return parse_id_expression(s);
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_STRING: return parse_literal(s);
    case TOKEN_LPAREN: return parse_parenthesized(s);
    case TOKEN_LBRACKET: return parse_lambda(s);
    case TOKEN_KW_REQUIREMENTS: return parse_requirements(s);
    case TOKEN_KW_TRUE:
    case TOKEN_KW_FALSE: return node_integer(s, basic_type(s, TYPE_BOOL), advance(s)->kind == TOKEN_KW_TRUE, loc);
    case TOKEN_KW_NULLPTR: return node_leaf(s, EXPR_ZERO, basic_type(s, TYPE_NULLPTR), advance(s)->loc);
    case TOKEN_KW_THIS:
        s->context.mentions |= s->context.scope->is_templated ? MENTIONS_DEPENDENT_TYPE : 0;
        return expr_this(s, advance(s)->loc);
    case TOKEN_KW_STATIC_CAST: return parse_named_cast(s, CAST_STYLE_STATIC);
    case TOKEN_KW_CONST_CAST: return parse_named_cast(s, CAST_STYLE_CONST);
    case TOKEN_KW_REINTERPRET_CAST: return parse_named_cast(s, CAST_STYLE_REINTERPRET);
    case TOKEN_KW_DYNAMIC_CAST: sema_refuse(s, loc, "dynamic_cast (RTTI) is");
    case TOKEN_KW_COROUTINE: sema_refuse(s, loc, "coroutines are");
    case TOKEN_KW_TYPEID: sema_refuse(s, loc, "typeid (RTTI) is");
    default: break;
    }
    if (!is_simple_type_keyword(ahead(s, 0)) && !at(s, TOKEN_KW_TYPENAME) && !at(s, TOKEN_KW_TYPEOF))
        fail_expected(s, "an expression");
    return parse_construction(s, parse_simple_type(s), loc);
}

static Expr *parse_dependent_member(Sema *s, Expr *object, bool is_arrow)
{
    SourceLoc loc = current_loc(s);
    Dependent member = {.form = is_arrow ? DEPENDENT_ARROW : DEPENDENT_DOT};
    bool is_template = consume(s, TOKEN_KW_TEMPLATE);
    if (is_template || (at(s, TOKEN_IDENTIFIER) && ahead(s, 1) != TOKEN_SCOPE))
        member.name = expect(s, TOKEN_IDENTIFIER)->name;
    else
        member.name = parse_id(s, ID_DECLARATOR).name;
    member.has_arguments = is_template && at(s, TOKEN_LESS);
    if (member.has_arguments)
        member.arguments = parse_template_arguments(s);
    return node_dependent(s, member, OPERATOR_NONE, expr_list(s, 1, object, NULL, NULL), loc);
}

/* `p->~T()` for a T that is no class. */
static Expr *parse_pseudo_destructor(Sema *s, Expr *object)
{
    while (!consume(s, TOKEN_TILDE))
        advance(s);
    SourceLoc loc = current_loc(s);
    Type *type = parse_type_name(s);
    expect(s, TOKEN_LPAREN);
    expect(s, TOKEN_RPAREN);
    if (!type->is_dependent && type->unqualified != object->type->unqualified)
        sema_fail(s, loc, "the object has type '%s', not '%s'", TYPE_TEXT(s, object->type), TYPE_TEXT(s, type));
    return node_cast(s, CAST_TO_VOID, basic_type(s, TYPE_VOID), object);
}

static Expr *parse_member_access(Sema *s, Expr *object, bool is_arrow)
{
    SourceLoc loc = peek(s)[-1].loc;
    if (object->is_dependent)
        return parse_dependent_member(s, object, is_arrow);
    object = is_arrow ? expr_arrow(s, object, loc) : object;
    require_typed(s, object);
    if (type_is_scalar(object->type) &&
        (at(s, TOKEN_TILDE) || (ahead(s, 1) == TOKEN_SCOPE && ahead(s, 2) == TOKEN_TILDE)))
        return parse_pseudo_destructor(s, object);
    if (object->type->kind != TYPE_CLASS)
        sema_fail(s, loc,
                  object->type->kind == TYPE_POINTER && !is_arrow ? "'%s' is a pointer; did you mean '->'?"
                                                                  : "'%s' is not a class, so it has no members",
                  TYPE_TEXT(s, object->type));
    require_scope(s, object->type, loc);
    Id id = parse_member_id(s, object->type->class);
    if (!id.name)
        fail_expected(s, "a member's name");
    /* As in `this->Base<Pack>::f`, before the pack is expanded. */
    if (id.is_qualified && !id.qualifier)
        return node_dependent(s, (Dependent){DEPENDENT_DOT, id.qualifier_type, .name = id.name}, OPERATOR_NONE,
                              expr_list(s, 1, object, NULL, NULL), loc);
    return expr_member(s, object, &id, at_call(s));
}

static Expr *parse_subscript(Sema *s, Expr *array)
{
    SourceLoc loc = current_loc(s);
    bool saved = open_bracket(s, TOKEN_LBRACKET);
    Expr *index = at(s, TOKEN_LBRACE) ? parse_braced(s) : parse_expression(s);
    close_bracket(s, TOKEN_RBRACKET, saved);
    return expr_binary(s, OPERATOR_SUBSCRIPT, array, index, loc);
}

Expr *parse_postfix_operators(Sema *s, Expr *expr)
{
    for (uint32_t length = 0; length < MAX_OPERATOR_CHAIN; length++) {
        SourceLoc loc = current_loc(s);
        switch (ahead(s, 0)) {
        case TOKEN_LPAREN: expr = expr_call(s, expr, parse_arguments(s), loc); break;
        case TOKEN_LBRACKET: expr = parse_subscript(s, expr); break;
        case TOKEN_DOT:
        case TOKEN_ARROW: expr = parse_member_access(s, expr, advance(s)->kind == TOKEN_ARROW); break;
        case TOKEN_PLUS_PLUS: expr = expr_postfix(s, OPERATOR_INCREMENT, expr, advance(s)->loc); break;
        case TOKEN_MINUS_MINUS: expr = expr_postfix(s, OPERATOR_DECREMENT, expr, advance(s)->loc); break;
        case TOKEN_SHL:
            if (ahead(s, 1) != TOKEN_LESS)
                return expr;
            expr = parse_child_launch(s, expr);
            break;
        default: return expr;
        }
    }
    sema_fail(s, current_loc(s), "an expression has at most %d operators in a row", MAX_OPERATOR_CHAIN);
}

Expr *parse_postfix(Sema *s)
{
    return parse_postfix_operators(s, parse_primary(s));
}
