/* Calls of `__builtin_NAME`. The first of these that exists is meant:
 *
 *   - a function of that very name, which ordinary lookup finds, as in gnu_builtins.h;
 *   - one that is rewritten here into other nodes;
 *   - a row of builtins.def;
 *   - the C library's function NAME, wherever it is declared;
 *   - if NAME ends in `l`, either of the last two without it, with long doubles for doubles. */
#include "front/pp/library.h"
#include "front/sema/builtins.h"
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"

#include <float.h>
#include <stdlib.h>

enum { PREFIX_LENGTH = sizeof BUILTIN_PREFIX - 1 };

static Expr *expected_value(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)loc;
    return copy_initialize(s, basic_type(s, TYPE_LONG), arguments.items[0]);
}

static Expr *address(Sema *s, ExprVec arguments, SourceLoc loc)
{
    if (arguments.items[0]->category != LVALUE)
        sema_fail(s, loc, "only an lvalue has an address");
    return node_address(s, arguments.items[0]);
}

static Expr *aligned_pointer(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Type *pointer = type_pointer(s->types, basic_type(s, TYPE_VOID));
    return expr_cast(s, CAST_STYLE_C, pointer, to_prvalue(s, arguments.items[0]), loc);
}

static Expr *is_constant(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *a = to_prvalue(s, arguments.items[0]);
    return node_integer(s, basic_type(s, TYPE_INT), type_is_scalar(a->type) && consteval_scalar(s->unit, a, NULL), loc);
}

static Expr *laundered(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)loc;
    return to_prvalue(s, arguments.items[0]);
}

/* Always unknown: 0 where a lower bound is asked for, else the largest size. */
static Expr *object_size(Sema *s, ExprVec arguments, SourceLoc loc)
{
    return node_integer(s, basic_type(s, TYPE_ULONG), constant_integer(s, arguments.items[1]) & 2 ? 0 : UINT64_MAX,
                        loc);
}

/* GCC's numbers for the kinds of type. */
static Expr *type_class(Sema *s, ExprVec arguments, SourceLoc loc)
{
    enum { INTEGER = 1, POINTER = 5, REAL = 8, COMPLEX = 9, RECORD = 12, UNION = 13 };
    const Type *type = to_promoted(s, arguments.items[0])->type;
    int number = type->kind == TYPE_POINTER ? POINTER : 0;
    if (type_is_arithmetic(type))
        number = type_is_floating(type) ? REAL : INTEGER;
    else if (type->class)
        number = type->class->is_union ? UNION : RECORD;
    else if (type->kind == TYPE_COMPLEX)
        number = COMPLEX;
    if (!number || arguments.items[0]->type->kind == TYPE_BOOL || arguments.items[0]->type->kind == TYPE_ENUM)
        sema_refuse(s, loc, arena_printf(s->arena, "classifying '%s' is", TYPE_TEXT(s, arguments.items[0]->type)));
    return node_integer(s, basic_type(s, TYPE_INT), (uint64_t)number, loc);
}

/* In a default argument these three describe the call. */
static Expr *line_number(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)arguments;
    SourceLoc site = s->context.call_site ? s->context.call_site : loc;
    return node_integer(s, basic_type(s, TYPE_INT), sources_position(s->unit->diags->sources, site).line, loc);
}

static Expr *text_pointer(Sema *s, const char *text, SourceLoc loc)
{
    Type *character = type_qualified(s->types, basic_type(s, TYPE_CHAR), QUALIFIER_CONST);
    Expr *string = node_leaf(s, EXPR_STRING, type_array(s->types, character, strlen(text) + 1), loc);
    string->category = LVALUE;
    string->as.bytes = text;
    return to_prvalue(s, string);
}

static Expr *file_name(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)arguments;
    SourceLoc site = s->context.call_site ? s->context.call_site : loc;
    return text_pointer(s, sources_position(s->unit->diags->sources, site).path, loc);
}

static Expr *function_name(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)arguments;
    const Function *function = s->context.call_site ? s->context.caller : s->context.function;
    if (function && function->kind >= FUNCTION_CONSTRUCTOR)
        return text_pointer(s, DECL_TEXT(s, function), loc);
    return text_pointer(s, function ? function->decl.name->text : "", loc);
}

/* Takes from the function's pool, which declare_alloca_pool puts first in its body. */
static Expr *stack_memory(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Function *function = s->context.function;
    const Binding *pool = scope_find(s->global->scope, names_get(s->names, "__alloca_pool"));
    if (!function || !pool)
        sema_refuse(s, loc, "alloca outside a function is");
    if (!function->source->alloca_pool) {
        function->source->alloca_pool = variable_hidden(s, ((Class *)pool->decl)->type, loc);
        initialize_variable(s, function->source->alloca_pool, (Initializer){INIT_DEFAULT, {0}});
    }
    Expr *take = expr_member_named(s, node_variable(s, function->source->alloca_pool, loc), "__take");
    return expr_call(s, take, arguments, loc);
}

void declare_alloca_pool(Sema *s, Function *function)
{
    if (!function->source->alloca_pool)
        return;
    StmtVec statements = {0};
    emit_variable(s, function->source->alloca_pool, &statements);
    for (uint32_t i = 0; i < function->body->statements.count; i++)
        PUSH(s, &statements, function->body->statements.items[i]);
    function->body->statements = statements;
}

typedef struct {
    const char *name;
    uint32_t least, most;
    Expr *(*build)(Sema *s, ExprVec arguments, SourceLoc loc);
} Rewritten;

static const Rewritten *find_rewritten(const char *name)
{
    static const Rewritten rewritten[] = {{"expect", 2, 2, expected_value},
                                          {"addressof", 1, 1, address},
                                          {"launder", 1, 1, laundered},
                                          {"assume_aligned", 2, 3, aligned_pointer},
                                          {"constant_p", 1, 1, is_constant},
                                          {"object_size", 2, 2, object_size},
                                          {"va_start", 2, 2, variadic_start},
                                          {"va_copy", 2, 2, variadic_copy},
                                          {"va_end", 1, 1, variadic_end},
                                          {"alloca", 1, 1, stack_memory},
                                          {"LINE", 0, 0, line_number},
                                          {"FILE", 0, 0, file_name},
                                          {"FUNCTION", 0, 0, function_name},
                                          {"classify_type", 1, 1, type_class},
                                          {"dynamic_object_size", 2, 2, object_size}};
    for (size_t i = 0; i < COUNT_OF(rewritten); i++)
        if (!strcmp(name, rewritten[i].name))
            return &rewritten[i];
    return NULL;
}

bool is_builtin_function(const Name *name)
{
    return !strncmp(name->text, BUILTIN_PREFIX, PREFIX_LENGTH) || name_is(name, "alloca");
}

static bool is_row_or_in_library(const char *name)
{
    for (unsigned id = BUILTIN_NONE + 1; id < BUILTIN_COUNT; id++)
        if (!strcmp(name, builtins[id].name))
            return true;
    return library_first_key(&device_library, name) || library_first_key(&device_library, name + PREFIX_LENGTH);
}

bool builtin_exists(const char *name)
{
    enum { LONGEST = 64 };
    static const char *const parsed[] = {"offsetof", "bit_cast", "va_arg"};
    size_t length = strlen(name);
    if (strncmp(name, BUILTIN_PREFIX, PREFIX_LENGTH) != 0 || length > LONGEST)
        return false;
    bool exists = find_rewritten(name + PREFIX_LENGTH) || is_row_or_in_library(name);
    for (size_t i = 0; i < COUNT_OF(parsed); i++)
        exists |= !strcmp(name + PREFIX_LENGTH, parsed[i]);
    char shorter[LONGEST] = "";
    return exists || (name[length - 1] == 'l' && is_row_or_in_library(memcpy(shorter, name, length - 1)));
}

/* Running code holds a long double as a double, so a call needs no conversion, and a constant loses no bits. */
static Type *widened(Sema *s, Type *type, bool is_long)
{
    if (is_long && type->kind == TYPE_POINTER && type->target->kind == TYPE_DOUBLE)
        return type_pointer(s->types, basic_type(s, TYPE_LONG_DOUBLE));
    return is_long && type->kind == TYPE_DOUBLE ? basic_type(s, TYPE_LONG_DOUBLE) : type;
}

static Type *pointer_to(Sema *s, TypeKind kind, unsigned qualifiers)
{
    return type_pointer(s->types, type_qualified(s->types, basic_type(s, kind), qualifiers));
}

static Type *letter_type(Sema *s, char letter, Type *generic)
{
    static const char letters[] = "vbikulLqQfdh";
    static const TypeKind kinds[] = {TYPE_VOID,  TYPE_BOOL,  TYPE_INT,    TYPE_INT,   TYPE_UINT,   TYPE_LONG,
                                     TYPE_ULONG, TYPE_LLONG, TYPE_ULLONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_HALF};
    switch (letter) {
    case 'T': return generic;
    case 'p': return pointer_to(s, TYPE_VOID, 0);
    case 'c': return pointer_to(s, TYPE_VOID, QUALIFIER_CONST);
    case 's': return pointer_to(s, TYPE_CHAR, QUALIFIER_CONST);
    default: break;
    }
    const char *known = strchr(letters, letter);
    ASSERT(known);
    return basic_type(s, kinds[known - letters]);
}

static Expr *builtin_argument(Sema *s, char letter, Expr *argument, Type **generic, bool is_long)
{
    if (letter == '.')
        return pass_variadic(s, argument);
    if (letter != 'P' && (letter != 'T' || *generic))
        return copy_initialize(s, widened(s, letter_type(s, letter, *generic), is_long), argument);
    argument = to_prvalue(s, argument);
    if (letter == 'P' &&
        (argument->type->kind != TYPE_POINTER || (*generic && argument->type->target->unqualified != *generic)))
        sema_fail(s, argument->loc, "a pointer is needed here, not '%s'", TYPE_TEXT(s, argument->type));
    *generic = (letter == 'P' ? argument->type->target : argument->type)->unqualified;
    require_complete(s, *generic, argument->loc);
    return argument;
}

static void require_count(Sema *s, const Name *name, uint32_t count, uint32_t least, uint32_t most, SourceLoc loc)
{
    if (count < least || count > most)
        sema_fail(s, loc, "'%s' takes %u argument%s, not %u", name->text, least, least == 1 ? "" : "s", count);
}

/* The text, a number, gives the bits below the one that makes a NaN quiet. */
static Expr *with_payload(Sema *s, Expr *nan)
{
    const Expr *text = nan->operands[0]->kind == EXPR_CAST ? nan->operands[0]->operands[0] : nan->operands[0];
    uint64_t payload = text->kind == EXPR_STRING ? strtoull(text->as.bytes, NULL, 0) : 0;
    if (text->kind != EXPR_STRING || (payload && nan->type->kind == TYPE_LONG_DOUBLE))
        sema_refuse(s, nan->loc, "this payload for a NaN is");
    if (!payload)
        return nan;
    uint64_t mask = low_mask((nan->type->kind == TYPE_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG) - 2);
    Expr *literal = node_leaf(s, EXPR_FLOAT, nan->type, nan->loc);
    literal->as.bits = (Int128){(builtins[nan->as.builtin].bits & ~mask) | (payload & mask), 0};
    return literal;
}

static Expr *call_row(Sema *s, const Name *name, ExprVec arguments, bool is_long, SourceLoc loc)
{
    const BuiltinInfo *info = &builtins[name->builtin];
    const char *signature = info->signature;
    uint32_t least = (uint32_t)strcspn(signature + 1, ".");
    require_count(s, name, arguments.count, least, signature[least + 1] ? UINT32_MAX : least, loc);
    Type *generic = NULL;
    ExprVec operands = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr *operand = builtin_argument(s, signature[1 + MIN(i, least)], arguments.items[i], &generic, is_long);
        PUSH(s, &operands, operand);
    }
    Type *result = letter_type(s, signature[0], generic);
    ASSERT(result);
    Expr *call = node_list(s, EXPR_BUILTIN, widened(s, result, is_long), operands, loc);
    call->as.builtin = name->builtin;
    return info->form == FORM_CONSTANT && signature[1] == 's' ? with_payload(s, call) : call;
}

/* C's function is declared before C++'s overloads of its name. */
static Function *c_function(Sema *s, const Name *builtin)
{
    Function *oldest = NULL;
    const Name *name = names_get(s->names, builtin->text + PREFIX_LENGTH);
    for (const Binding *binding = scope_find(s->global->scope, name); binding; binding = binding->same_name) {
        Function *function = binding->decl->kind == DECL_FUNCTION ? (Function *)binding->decl : NULL;
        if (function && (function->is_extern_c || function->source->is_in_library))
            oldest = function;
    }
    return oldest;
}

static Expr *call_c_function(Sema *s, Function *function, ExprVec arguments, bool is_long, SourceLoc loc)
{
    const Type *type = function->type;
    uint32_t count = type->parameters.count;
    require_count(s, function->decl.name, arguments.count, count, type->is_variadic ? UINT32_MAX : count, loc);
    ExprVec operands = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr *operand = i < count ? pass_argument(s, widened(s, type->parameters.items[i], is_long), arguments.items[i])
                                  : pass_variadic(s, arguments.items[i]);
        PUSH(s, &operands, operand);
    }
    Expr *call = node_list(s, EXPR_CALL, widened(s, type->target, is_long), operands, loc);
    call->as.call.function = function;
    call->as.call.is_builtin = true;
    return call;
}

/* NULL if there is neither a row nor a function. */
static Expr *try_call(Sema *s, const Name *name, ExprVec arguments, bool is_long, SourceLoc loc)
{
    if (name->builtin)
        return call_row(s, name, arguments, is_long, loc);
    Function *function = c_function(s, name);
    bool is_only_for_host = function && !(function->targets & TARGET_DEVICE) && name->text[name->length - 1] == 'l';
    return function && !is_only_for_host ? call_c_function(s, function, arguments, is_long, loc) : NULL;
}

Expr *expr_builtin(Sema *s, const Name *name, ExprVec arguments, SourceLoc loc)
{
    const Rewritten *rewritten = find_rewritten(name->text + (name->text[0] == '_' ? PREFIX_LENGTH : 0));
    if (rewritten) {
        require_count(s, name, arguments.count, rewritten->least, rewritten->most, loc);
        return rewritten->build(s, arguments, loc);
    }
    Expr *call = try_call(s, name, arguments, false, loc);
    if (!call && name->text[name->length - 1] == 'l')
        call =
            try_call(s, names_get(s->names, arena_text(s->arena, name->text, name->length - 1)), arguments, true, loc);
    if (!call)
        sema_refuse(s, loc, arena_printf(s->arena, "'%s' is", name->text));
    return call;
}

static bool is_copied_as_bytes(Type *type)
{
    const Class *class = type_element(type)->class;
    return !class || !(class->nontrivial & ~SPECIAL_BIT(SPECIAL_DEFAULT_CONSTRUCTOR));
}

Expr *expr_bit_cast(Sema *s, Type *type, Expr *a, SourceLoc loc)
{
    if (type->is_dependent || a->is_dependent)
        return expr_cast(s, CAST_STYLE_REINTERPRET, type, a, loc);
    require_typed(s, a);
    require_complete(s, type, loc);
    require_complete(s, a->type, loc);
    if (type_is_reference(type) || layout_size(type) != layout_size(a->type))
        sema_fail(s, loc, "'%s' and '%s' differ in size", TYPE_TEXT(s, a->type), TYPE_TEXT(s, type));
    if (type->kind == TYPE_ARRAY || !is_copied_as_bytes(type) || !is_copied_as_bytes(a->type))
        sema_fail(s, loc, "the bits of '%s' cannot be taken as '%s'", TYPE_TEXT(s, a->type), TYPE_TEXT(s, type));
    a = expr_bit_field(a) ? to_prvalue(s, a) : a;
    Expr *place = node_cast(s, CAST_BITS, type_reference(s->types, type, REFERENCE_LVALUE), to_glvalue(s, a));
    return node_unary(s, EXPR_LOAD, type, place);
}
