/* Operators and conversions on constant values. What C++ leaves undefined is not constant. */
#include "front/sema/eval.h"

#include <inttypes.h>
#include <math.h>

static unsigned width_of(const Type *type)
{
    return 8 * (unsigned)layout_size(type);
}

static bool is_signed(const Type *type)
{
    return type_underlying(type)->is_signed;
}

static void require_computable(Evaluator *e, const Type *type)
{
    if (type_format(type) == TYPE_QUAD)
        eval_give_up(e, "it computes with '%s'", type_text(e->unit->arena, type));
}

Int128 eval_bits(const Type *type, ConstValue value)
{
    bool is_number = type->kind < TYPE_NULLPTR || type->kind == TYPE_ENUM;
    return (Int128){value.bits, is_number ? value.as.high : 0};
}

ConstValue eval_number(const Type *type, Int128 bits)
{
    bits = int128_wrap(bits, width_of(type), is_signed(type));
    return (ConstValue){.bits = bits.low, .as.high = bits.high};
}

ConstValue eval_integer(const Type *type, uint64_t bits)
{
    return eval_number(type, int128_of(bits, is_signed(type)));
}

ConstValue eval_real(const Type *type, long double value)
{
    return eval_number(type, real_encode(type, value));
}

long double eval_as_real(const Type *type, ConstValue value)
{
    return real_decode(type, eval_bits(type, value));
}

bool eval_truth(const Type *type, ConstValue value)
{
    if (type_is_floating(type))
        return eval_as_real(type, value) != 0;
    if (type->kind == TYPE_MEMBER_POINTER)
        return value.object;
    return value.object || value.bits || eval_bits(type, value).high;
}

static ConstValue real_to_integer(Evaluator *e, const Type *to, long double real)
{
    long double whole = truncl(real), limit = ldexpl(1, (int)width_of(to) - is_signed(to));
    if (!(whole < limit && whole >= (is_signed(to) ? -limit : 0)))
        eval_fail(e, "%Lg does not fit in '%s'", real, type_text(e->unit->arena, to));
    long double high = floorl(ldexpl(fabsl(whole), -64));
    Int128 size = {(uint64_t)(fabsl(whole) - ldexpl(high, 64)), (uint64_t)high};
    return eval_number(to, whole < 0 ? int128_negate(size) : size);
}

ConstValue eval_convert(Evaluator *e, const Type *to, const Type *from, ConstValue value)
{
    require_computable(e, to);
    require_computable(e, from);
    if (type_is_floating(from)) {
        long double real = eval_as_real(from, value);
        return type_is_floating(to) ? eval_real(to, real) : real_to_integer(e, to, real);
    }
    Int128 bits = eval_bits(from, value);
    return eval_number(to, type_is_floating(to) ? real_from_integer(to, bits, is_signed(from)) : bits);
}

static NO_RETURN void fail_overflow(Evaluator *e, const Type *type)
{
    eval_fail(e, "it overflows '%s'", type_text(e->unit->arena, type));
}

/* The integer with this size and sign, which a signed type must be able to hold. */
static ConstValue with_sign(Evaluator *e, const Type *type, Int128 size, bool is_negative)
{
    Int128 bits = is_negative ? int128_negate(size) : size;
    ConstValue value = eval_number(type, bits);
    bool keeps_sign = int128_is_negative(bits, true) == is_negative || (!size.low && !size.high);
    if (type->is_signed && !(keeps_sign && int128_equal(eval_bits(type, value), bits)))
        fail_overflow(e, type);
    return value;
}

ConstValue eval_unary(Evaluator *e, const Expr *expr, ConstValue a)
{
    const Type *type = expr->type;
    require_computable(e, type);
    Int128 x = eval_bits(type, a);
    if (expr->op == OPERATOR_NOT)
        return (ConstValue){.bits = !a.bits};
    if (expr->op == OPERATOR_COMPLEMENT)
        return eval_number(type, (Int128){~x.low, ~x.high});
    if (!type_is_floating(type))
        return with_sign(e, type, int128_magnitude(x, type->is_signed), !int128_is_negative(x, type->is_signed));
    /* Flipping the bit leaves a signalling NaN as it is. */
    if (width_of(type) <= 64)
        return (ConstValue){.bits = a.bits ^ (uint64_t)1 << (width_of(type) - 1)};
    return eval_real(type, -eval_as_real(type, a));
}

/* A double is computed as one. For the narrower formats, a long double has bits enough to round twice. */
static long double real_operation(Operator op, long double x, long double y, bool is_double)
{
    switch (op) {
    case OPERATOR_PLUS: return is_double ? (double)x + (double)y : x + y;
    case OPERATOR_MINUS: return is_double ? (double)x - (double)y : x - y;
    case OPERATOR_STAR: return is_double ? (double)x * (double)y : x * y;
    default: return is_double ? (double)x / (double)y : x / y;
    }
}

static ConstValue real_binary(Evaluator *e, const Expr *expr, long double x, long double y)
{
    require_computable(e, expr->type);
    long double result = real_operation(expr->op, x, y, type_format(expr->type) == TYPE_DOUBLE);
    ConstValue value = eval_real(expr->type, isnan(result) ? NAN : result);
    if (isnan(result) ? !isnan(x) && !isnan(y) : isinf(eval_as_real(expr->type, value)) && !isinf(x) && !isinf(y))
        eval_frown(e, "its result is not a finite number");
    return value;
}

static ConstValue shift(Evaluator *e, const Expr *expr, Int128 x, Int128 count)
{
    const Type *type = expr->type;
    if (count.high || count.low >= width_of(type))
        eval_fail(e, "it shifts a value of %u bits by %" PRId64, width_of(type), (int64_t)count.low);
    if (expr->op == OPERATOR_SHIFT_RIGHT)
        return eval_number(type, int128_shift_right(x, (unsigned)count.low, type->is_signed));
    if (type->is_signed && (int128_is_negative(x, true) || int128_bit_length(x) + count.low > width_of(type)))
        eval_frown(e, "it shifts left a negative number, or shifts bits out of a signed one");
    return eval_number(type, int128_shift_left(x, (unsigned)count.low));
}

static ConstValue add(Evaluator *e, const Expr *expr, Int128 x, Int128 y)
{
    const Type *type = expr->type;
    bool adds = expr->op == OPERATOR_PLUS;
    ConstValue sum = eval_number(type, int128_add(x, adds ? y : int128_negate(y)));
    if (type->is_signed && ((x.high ^ sum.as.high) & (adds ? y.high ^ sum.as.high : x.high ^ y.high)) >> 63)
        fail_overflow(e, type);
    return sum;
}

static ConstValue multiply(Evaluator *e, const Type *type, Int128 x, Int128 y)
{
    if (!type->is_signed)
        return eval_number(type, int128_multiply(x, y));
    Int128 a = int128_magnitude(x, true), b = int128_magnitude(y, true), size = int128_multiply(a, b), rest;
    if ((a.high || b.high) && (a.low || a.high) && !int128_equal(int128_divide(size, a, &rest), b))
        fail_overflow(e, type);
    return with_sign(e, type, size, (x.high ^ y.high) >> 63);
}

static ConstValue divide(Evaluator *e, const Expr *expr, Int128 x, Int128 y)
{
    const Type *type = expr->type;
    if (!y.low && !y.high)
        eval_fail(e, "it divides by zero");
    bool is_x_negative = int128_is_negative(x, type->is_signed), is_y_negative = int128_is_negative(y, type->is_signed);
    Int128 rest,
        size = int128_divide(int128_magnitude(x, type->is_signed), int128_magnitude(y, type->is_signed), &rest);
    ConstValue quotient = with_sign(e, type, size, is_x_negative != is_y_negative);
    return expr->op == OPERATOR_DIVIDE ? quotient : with_sign(e, type, rest, is_x_negative);
}

ConstValue eval_binary(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b)
{
    const Type *type = expr->type;
    if (type_is_floating(type))
        return real_binary(e, expr, eval_as_real(type, a), eval_as_real(type, b));
    Int128 x = eval_bits(type, a), y = eval_bits(expr->operands[1]->type, b);
    switch (expr->op) {
    case OPERATOR_PLUS:
    case OPERATOR_MINUS: return add(e, expr, x, y);
    case OPERATOR_STAR: return multiply(e, type, x, y);
    case OPERATOR_AND: return eval_number(type, (Int128){x.low & y.low, x.high & y.high});
    case OPERATOR_OR: return eval_number(type, (Int128){x.low | y.low, x.high | y.high});
    case OPERATOR_XOR: return eval_number(type, (Int128){x.low ^ y.low, x.high ^ y.high});
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER: return divide(e, expr, x, y);
    default: return shift(e, expr, x, y);
    }
}

bool eval_compare(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b)
{
    const Type *type = expr->operands[0]->type;
    require_computable(e, type);
    Int128 x = eval_bits(type, a), y = eval_bits(type, b);
    bool is_less = int128_less(x, y, is_signed(type)), is_equal = int128_equal(x, y);
    bool is_greater = !is_less && !is_equal;
    if (type_is_floating(type)) {
        long double left = real_decode(type, x), right = real_decode(type, y);
        is_less = left < right;
        is_equal = left == right;
        is_greater = left > right;
    } else if (!eval_same_object(a.object, b.object)) {
        if (expr->op != OPERATOR_EQUAL && expr->op != OPERATOR_NOT_EQUAL)
            eval_fail(e, "it orders pointers into different objects");
        is_equal = false;
    }
    switch (expr->op) {
    case OPERATOR_EQUAL: return is_equal;
    case OPERATOR_NOT_EQUAL: return !is_equal;
    case OPERATOR_LESS: return is_less;
    case OPERATOR_GREATER: return is_greater;
    case OPERATOR_LESS_EQUAL: return is_less || is_equal;
    default: return is_greater || is_equal;
    }
}
