/* Calls of `__builtin_` functions: those of builtins.def, and a few that need no code of their own. */
#include "front/sema/builtins.h"
#include "front/sema/class.h"
#include "front/sema/consteval.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"

static Expr *expected_value(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *a = arguments.items[0];
    (void)loc;
    return copy_initialize(s, basic_type(s, TYPE_LONG), a);
}

static Expr *address(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *a = arguments.items[0];
    (void)loc;
    if (a->category != LVALUE)
        sema_fail(s, a->loc, "only an lvalue has an address");
    return node_address(s, a);
}

static Expr *aligned_pointer(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *a = arguments.items[0];
    (void)loc;
    Type *pointer = type_pointer(s->types, basic_type(s, TYPE_VOID));
    return expr_cast(s, CAST_STYLE_C, pointer, to_prvalue(s, a), a->loc);
}

static Expr *is_constant(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *a = arguments.items[0];
    (void)loc;
    NotConstant why = {0};
    a = to_prvalue(s, a);
    return node_integer(s, basic_type(s, TYPE_INT), type_is_scalar(a->type) && consteval_scalar(s->unit, a, &why),
                        a->loc);
}

static Expr *laundered(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)loc;
    return to_prvalue(s, arguments.items[0]);
}

static const struct {
    const char *name;
    uint32_t least, most;
    Expr *(*build)(Sema *s, ExprVec arguments, SourceLoc loc);
} rewritten[] = {
    {"__builtin_expect", 2, 2, expected_value},  {"__builtin_addressof", 1, 1, address},
    {"__builtin_launder", 1, 1, laundered},      {"__builtin_assume_aligned", 2, 3, aligned_pointer},
    {"__builtin_constant_p", 1, 1, is_constant}, {"__builtin_va_start", 2, 2, variadic_start},
    {"__builtin_va_copy", 2, 2, variadic_copy},  {"__builtin_va_end", 1, 1, variadic_end},
};

static size_t find_rewritten(const Name *name)
{
    size_t row = 0;
    while (row < COUNT_OF(rewritten) && !name_is(name, rewritten[row].name))
        row++;
    return row;
}

bool is_builtin_function(const Name *name)
{
    return name->builtin || find_rewritten(name) < COUNT_OF(rewritten);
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

static Expr *builtin_argument(Sema *s, char letter, Expr *argument, Type **generic)
{
    if (letter == '.')
        return pass_variadic(s, argument);
    if (letter != 'P' && (letter != 'T' || *generic))
        return copy_initialize(s, letter_type(s, letter, *generic), argument);
    argument = to_prvalue(s, argument);
    if (letter == 'P' &&
        (argument->type->kind != TYPE_POINTER || (*generic && argument->type->target->unqualified != *generic)))
        sema_fail(s, argument->loc, "a pointer is needed here, not '%s'", TYPE_TEXT(s, argument->type));
    *generic = (letter == 'P' ? argument->type->target : argument->type)->unqualified;
    require_complete(s, *generic, argument->loc);
    return argument;
}

Expr *expr_builtin(Sema *s, const Name *name, ExprVec arguments, SourceLoc loc)
{
    const char *signature = name->builtin ? builtins[name->builtin].signature : NULL;
    size_t row = signature ? 0 : find_rewritten(name);
    uint32_t least = signature ? (uint32_t)strcspn(signature + 1, ".") : rewritten[row].least;
    uint32_t most = !signature ? rewritten[row].most : signature[least + 1] ? UINT32_MAX : least;
    if (arguments.count < least || arguments.count > most)
        sema_fail(s, loc, "'%s' takes %u argument%s, not %u", name->text, least, least == 1 ? "" : "s",
                  arguments.count);
    if (!signature)
        return rewritten[row].build(s, arguments, loc);

    Type *generic = NULL;
    ExprVec operands = {0};
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr *operand = builtin_argument(s, signature[1 + MIN(i, least)], arguments.items[i], &generic);
        PUSH(s, &operands, operand);
    }
    Type *result = letter_type(s, signature[0], generic);
    ASSERT(result);
    Expr *call = node_list(s, EXPR_BUILTIN, result, operands, loc);
    call->as.builtin = name->builtin;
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
