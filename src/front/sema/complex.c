/* GNU's complex numbers, which std::complex is built on, and the little that we do with GNU's vectors.
 *
 * Both are held as arrays of their elements, and each operation is spelled out here, so later stages need not know
 * them. `a + b` becomes: bind a and b to temporaries, then the aggregate {a[0] + b[0], a[1] + b[1]}. */
#include "front/sema/init.h"

Type *complex_type(Sema *s, Type *part, SourceLoc loc)
{
    if (!type_is_arithmetic(part) || part->kind == TYPE_BOOL)
        sema_fail(s, loc, "there is no complex '%s'", TYPE_TEXT(s, part));
    return type_intern(s->types, (Type){.kind = TYPE_COMPLEX, .target = part->unqualified, .length = 2});
}

Expr *first_element_address(Sema *s, Expr *a)
{
    Type *element = type_qualified(s->types, a->type->target, a->type->qualifiers);
    return node_cast(s, CAST_DECAY, type_pointer(s->types, element), to_glvalue(s, a));
}

Expr *complex_part(Sema *s, Expr *a, bool is_imaginary)
{
    if (a->is_dependent) {
        Dependent form = {.form = DEPENDENT_OTHER, .name = names_get(s->names, is_imaginary ? "__imag__" : "__real__")};
        return node_dependent(s, form, OPERATOR_NONE, expr_list(s, 1, a, NULL, NULL), a->loc);
    }
    if (type_is_arithmetic(a->type))
        return is_imaginary ? node_comma(s, to_discarded(s, a), node_leaf(s, EXPR_ZERO, a->type, a->loc)) : a;
    if (a->type->kind != TYPE_COMPLEX)
        sema_fail(s, a->loc, "'%s' has no real and imaginary parts", TYPE_TEXT(s, a->type));
    Expr *index = node_integer(s, basic_type(s, TYPE_INT), is_imaginary, a->loc);
    Expr *part = node_deref(s, expr_binary(s, OPERATOR_PLUS, first_element_address(s, a), index, a->loc));
    part->category = a->category == LVALUE ? LVALUE : XVALUE;
    return a->category == PRVALUE ? to_prvalue(s, part) : part;
}

Expr *complex_of(Sema *s, Type *type, Expr *real, Expr *imaginary)
{
    real = copy_initialize(s, type->target, real);
    return node_binary(s, EXPR_AGGREGATE, type, real, copy_initialize(s, type->target, imaginary));
}

/* A number whose parts can be read many times, inside `with_parts`. */
typedef struct {
    Expr *holder, *real, *imaginary;
} Parts;

static Parts parts_of(Sema *s, Expr *value)
{
    Expr *holder = to_glvalue(s, value), *bound = node_bound(s, holder);
    return (Parts){holder, complex_part(s, bound, false), complex_part(s, bound, true)};
}

static Expr *with_parts(Sema *s, Parts parts, Expr *body)
{
    return node_bind(s, parts.holder, body);
}

static bool is_number(const Type *type)
{
    return type_is_arithmetic(type) || is_unscoped_enum(type) || type->kind == TYPE_COMPLEX;
}

bool complex_converts(const Type *from, const Type *to)
{
    return to->kind == TYPE_COMPLEX ? is_number(from) : from->kind == TYPE_COMPLEX && to->kind == TYPE_BOOL;
}

Expr *complex_convert(Sema *s, Expr *a, Type *type)
{
    if (a->type == type)
        return a;
    if (a->type->kind != TYPE_COMPLEX)
        return complex_of(s, type, a, node_leaf(s, EXPR_ZERO, type->target, a->loc));
    Parts x = parts_of(s, a);
    if (type->kind == TYPE_BOOL)
        return with_parts(s, x, expr_binary(s, OPERATOR_LOGICAL_OR, x.real, x.imaginary, a->loc));
    return with_parts(s, x, complex_of(s, type, x.real, x.imaginary));
}

static Type *part_type(Sema *s, Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->target : promoted_type(s, type);
}

Type *complex_common_type(Sema *s, Type *a, Type *b)
{
    if ((a->kind != TYPE_COMPLEX && b->kind != TYPE_COMPLEX) || !is_number(a) || !is_number(b))
        return NULL;
    return complex_type(s, common_arithmetic_type(s, part_type(s, a), part_type(s, b)), 0);
}

static void refuse_vector(Sema *s, const Expr *operand, SourceLoc loc)
{
    if (operand->type->kind == TYPE_VECTOR)
        sema_refuse(s, loc, arena_printf(s->arena, "arithmetic on '%s' is", TYPE_TEXT(s, operand->type)));
}

/* `~` gives the conjugate. */
Expr *complex_unary(Sema *s, Operator op, Expr *a, SourceLoc loc)
{
    refuse_vector(s, a, loc);
    if (op == OPERATOR_PLUS || op == OPERATOR_STAR)
        return op == OPERATOR_PLUS ? a : NULL;
    Parts x = parts_of(s, a);
    Expr *real = op == OPERATOR_MINUS ? expr_unary(s, op, x.real, loc) : x.real;
    return with_parts(s, x, complex_of(s, a->type, real, expr_unary(s, OPERATOR_MINUS, x.imaginary, loc)));
}

static Expr *apply(Sema *s, Expr *a, Operator op, Expr *b)
{
    return expr_binary(s, op, a, b, a->loc);
}

/* a * b + c * d, or with `-`. */
static Expr *two_products(Sema *s, Expr *a, Expr *b, Operator op, Expr *c, Expr *d)
{
    Expr *first = apply(s, a, OPERATOR_STAR, b);
    return apply(s, first, op, apply(s, c, OPERATOR_STAR, d));
}

/* x times the conjugate of `scaled`, over y times the same. `scaled` is any real multiple of y. */
static Expr *quotient(Sema *s, Type *type, Parts x, Parts y, Parts scaled)
{
    Expr *size = two_products(s, y.real, scaled.real, OPERATOR_PLUS, y.imaginary, scaled.imaginary);
    Expr *real = two_products(s, x.real, scaled.real, OPERATOR_PLUS, x.imaginary, scaled.imaginary);
    Expr *imaginary = two_products(s, x.imaginary, scaled.real, OPERATOR_MINUS, x.real, scaled.imaginary);
    real = apply(s, real, OPERATOR_DIVIDE, size);
    return complex_of(s, type, real, apply(s, imaginary, OPERATOR_DIVIDE, size));
}

static Expr *magnitude(Sema *s, Expr *a)
{
    Expr *is_negative = apply(s, a, OPERATOR_LESS, node_leaf(s, EXPR_ZERO, a->type, a->loc));
    return expr_conditional(s, is_negative, expr_unary(s, OPERATOR_MINUS, a, a->loc), a, a->loc);
}

/* Smith's method: y is first divided by its larger part, so that no square overflows. */
static Expr *divide(Sema *s, Type *type, Parts x, Parts y)
{
    if (!type_is_floating(type->target))
        return quotient(s, type, x, y, y);
    Expr *real_size = magnitude(s, y.real);
    Expr *is_steep = apply(s, real_size, OPERATOR_LESS, magnitude(s, y.imaginary));
    Expr *larger = expr_conditional(s, is_steep, y.imaginary, y.real, is_steep->loc);
    Expr *real = apply(s, y.real, OPERATOR_DIVIDE, larger);
    Parts scaled = parts_of(s, complex_of(s, type, real, apply(s, y.imaginary, OPERATOR_DIVIDE, larger)));
    return with_parts(s, scaled, quotient(s, type, x, y, scaled));
}

/* A real operand has no imaginary part to compute with, not even a zero, whose sign could show. */
static Expr *combine(Sema *s, Operator op, Type *type, Parts x, Parts y)
{
    bool is_x_real = x.holder->type->kind != TYPE_COMPLEX, is_y_real = y.holder->type->kind != TYPE_COMPLEX;
    bool scales = op == OPERATOR_STAR || op == OPERATOR_DIVIDE;
    if (op == OPERATOR_DIVIDE && !is_y_real)
        return divide(s, type, x, y);
    if (op == OPERATOR_STAR && !is_x_real && !is_y_real) {
        Expr *real = two_products(s, x.real, y.real, OPERATOR_MINUS, x.imaginary, y.imaginary);
        return complex_of(s, type, real, two_products(s, x.real, y.imaginary, OPERATOR_PLUS, x.imaginary, y.real));
    }
    Expr *real = apply(s, x.real, op, y.real);
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL)
        return apply(s, real, op == OPERATOR_EQUAL ? OPERATOR_LOGICAL_AND : OPERATOR_LOGICAL_OR,
                     apply(s, x.imaginary, op, y.imaginary));
    if (is_y_real)
        return complex_of(s, type, real, scales ? apply(s, x.imaginary, op, y.real) : x.imaginary);
    if (is_x_real && !scales)
        return complex_of(s, type, real, expr_unary(s, op, y.imaginary, real->loc));
    return complex_of(s, type, real, apply(s, is_x_real ? x.real : x.imaginary, op, y.imaginary));
}

static Parts operand_parts(Sema *s, Expr *operand, Type *type)
{
    return parts_of(s, copy_initialize(s, operand->type->kind == TYPE_COMPLEX ? type : type->target, operand));
}

Expr *complex_binary(Sema *s, Operator op, Expr *a, Expr *b, SourceLoc loc)
{
    refuse_vector(s, a, loc);
    refuse_vector(s, b, loc);
    Type *type = complex_common_type(s, a->type, b->type);
    if (!type || (op > OPERATOR_DIVIDE && op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL))
        return NULL;
    Parts x = operand_parts(s, a, type), y = operand_parts(s, b, type);
    return with_parts(s, x, with_parts(s, y, combine(s, op, type, x, y)));
}
