/* GNU's further types: those that need no header, and those that attributes make.
 *
 *     typedef int register_t __attribute__((mode(word)));        is long
 *     typedef float float_x4 __attribute__((vector_size(16)));   is a vector of four floats */
#include "front/parse/parser.h"
#include "front/sema/layout.h"

static void declare_type(Sema *s, const char *name, Type *type)
{
    declare_alias(s, &(Id){.name = names_get(s->names, name)}, type, ACCESS_PUBLIC, false, 0);
}

void declare_builtin_types(Sema *s, bool has_float_n_types)
{
    static const TypeKind float_n_kinds[] = {TYPE_BFLOAT16, TYPE_FLOAT32,  TYPE_FLOAT32X,
                                             TYPE_FLOAT64,  TYPE_FLOAT64X, TYPE_FLOAT128};
    declare_type(s, "__int128_t", basic_type(s, TYPE_INT128));
    declare_type(s, "__uint128_t", basic_type(s, TYPE_UINT128));
    declare_type(s, "__float80", basic_type(s, TYPE_LONG_DOUBLE));
    declare_type(s, "__float128", basic_type(s, TYPE_QUAD));
    declare_type(s, "__builtin_va_list", variadic_list_type(s));
    for (size_t i = 0; has_float_n_types && i < COUNT_OF(float_n_kinds); i++) {
        Type *type = basic_type(s, float_n_kinds[i]);
        declare_type(s, TYPE_TEXT(s, type), type);
    }
}

/* A mode is GCC's name for a machine type. An integer keeps its sign. */
static Type *with_mode(Sema *s, const Type *type, const Token *mode)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } modes[] = {{"QI", TYPE_SCHAR},       {"byte", TYPE_SCHAR}, {"HI", TYPE_SHORT},      {"SI", TYPE_INT},
                 {"DI", TYPE_LONG},        {"word", TYPE_LONG},  {"pointer", TYPE_LONG},  {"unwind_word", TYPE_LONG},
                 {"TI", TYPE_INT128},      {"HF", TYPE_HALF},    {"SF", TYPE_FLOAT},      {"DF", TYPE_DOUBLE},
                 {"XF", TYPE_LONG_DOUBLE}, {"TF", TYPE_QUAD},    {"HC", TYPE_HALF},       {"SC", TYPE_FLOAT},
                 {"DC", TYPE_DOUBLE},      {"TC", TYPE_QUAD},    {"XC", TYPE_LONG_DOUBLE}};
    for (size_t i = 0; mode->kind == TOKEN_IDENTIFIER && i < COUNT_OF(modes); i++) {
        if (!is_attribute(mode->name, modes[i].name))
            continue;
        Type *number = basic_type(s, modes[i].kind);
        bool is_complex = modes[i].name[1] == 'C';
        if (is_complex && type->kind == TYPE_COMPLEX)
            return complex_type(s, number, mode->loc);
        if (!is_complex && type_is_floating(number) && type_is_floating(type))
            return number;
        if (type_is_integer(number) && type_is_integer(type))
            return basic_type(s, (TypeKind)(number->kind + !type->is_signed));
    }
    sema_refuse(s, mode->loc, arena_printf(s->arena, "this mode of '%s' is", TYPE_TEXT(s, type)));
}

static Type *with_vector_size(Sema *s, Type *element, uint32_t position)
{
    enum { MOST_ELEMENTS = 1 << 16 };
    uint32_t end = s->context.position;
    s->context.position = position;
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *size = parse_conditional(s);
    close_bracket(s, TOKEN_RPAREN, saved);
    s->context.position = end;
    if (size->is_dependent || !type_is_arithmetic(element) || element->kind == TYPE_BOOL)
        sema_refuse(s, size->loc, arena_printf(s->arena, "this vector of '%s' is", TYPE_TEXT(s, element)));
    uint64_t bytes = (uint64_t)constant_integer(s, size), length = bytes / layout_size(element);
    if (!is_power_of_two(bytes) || !length || length > MOST_ELEMENTS)
        sema_fail(s, size->loc, "a vector's length must be a power of two, up to %d", MOST_ELEMENTS);
    return type_intern(s->types, (Type){.kind = TYPE_VECTOR, .target = element, .length = length});
}

Type *apply_type_attributes(Sema *s, Type *type, Attributes *attributes)
{
    if (!attributes->mode && !attributes->vector_size)
        return type;
    Type *changed = type->unqualified;
    if (attributes->mode)
        changed = with_mode(s, changed, token_at(s, attributes->mode + 1));
    if (attributes->vector_size)
        changed = with_vector_size(s, changed, attributes->vector_size);
    attributes->mode = attributes->vector_size = 0;
    return type_qualified(s->types, changed, type->qualifiers);
}
