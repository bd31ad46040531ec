/* Operators, conversions and builtins on constant values. What C++ leaves undefined is not constant. */
#include "front/sema/builtins.h"
#include "front/sema/eval.h"

#include <inttypes.h>
#include <math.h>

static unsigned width_of(const Type *type)
{
    return 8 * (unsigned)MIN(layout_size(type), 8);
}

static void require_supported(Evaluator *e, const Type *type)
{
    type = type_underlying(type);
    if (type->kind == TYPE_INT128 || type->kind == TYPE_UINT128 || type->kind == TYPE_HALF ||
        type->kind == TYPE_BFLOAT16 || type_format(type) == TYPE_QUAD)
        eval_fail(e, "arithmetic on '%s' is not supported in constants", type_text(e->unit->arena, type));
}

ConstValue eval_integer(const Type *type, uint64_t bits)
{
    unsigned width = width_of(type);
    return (ConstValue){type_underlying(type)->is_signed ? (uint64_t)sign_extend(bits, width) : bits & low_mask(width),
                        NULL};
}

ConstValue eval_real(const Type *type, double value)
{
    return (ConstValue){type_format(type) == TYPE_FLOAT ? float_to_bits((float)value) : double_to_bits(value), NULL};
}

double eval_as_real(const Type *type, ConstValue value)
{
    return type_format(type) == TYPE_FLOAT ? float_from_bits((uint32_t)value.bits) : double_from_bits(value.bits);
}

bool eval_truth(const Type *type, ConstValue value)
{
    if (type_is_floating(type))
        return eval_as_real(type, value) != 0;
    return value.object || (type->kind != TYPE_MEMBER_POINTER && value.bits);
}

static ConstValue real_to_integer(Evaluator *e, const Type *to, double real)
{
    bool is_signed = type_underlying(to)->is_signed;
    double whole = trunc(real), limit = ldexp(1, (int)width_of(to) - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        eval_fail(e, "%g does not fit in '%s'", real, type_text(e->unit->arena, to));
    return eval_integer(to, is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole);
}

ConstValue eval_convert(Evaluator *e, const Type *to, const Type *from, ConstValue value)
{
    require_supported(e, to);
    require_supported(e, from);
    if (type_is_floating(from)) {
        double real = eval_as_real(from, value);
        return type_is_floating(to) ? eval_real(to, real) : real_to_integer(e, to, real);
    }
    bool is_signed = type_underlying(from)->is_signed;
    if (type_format(to) == TYPE_FLOAT)
        return eval_real(to, is_signed ? (float)(int64_t)value.bits : (float)value.bits);
    if (type_is_floating(to))
        return eval_real(to, is_signed ? (double)(int64_t)value.bits : (double)value.bits);
    return eval_integer(to, value.bits);
}

static NO_RETURN void fail_overflow(Evaluator *e, const Type *type)
{
    eval_fail(e, "it overflows '%s'", type_text(e->unit->arena, type));
}

static bool is_lowest(const Type *type, uint64_t bits)
{
    return type->is_signed && bits == ~low_mask(width_of(type) - 1);
}

ConstValue eval_unary(Evaluator *e, const Expr *expr, ConstValue a)
{
    const Type *type = expr->type;
    require_supported(e, type);
    if (expr->op == OPERATOR_NOT)
        return (ConstValue){!a.bits, NULL};
    if (type_is_floating(type))
        return (ConstValue){a.bits ^ (uint64_t)1 << (width_of(type) - 1), NULL};
    if (expr->op == OPERATOR_MINUS && is_lowest(type, a.bits))
        fail_overflow(e, type);
    return eval_integer(type, expr->op == OPERATOR_MINUS ? 0 - a.bits : ~a.bits);
}

/* A double has enough bits that rounding it again gives the right float. */
static double real_operation(Operator op, double x, double y)
{
    double result = op == OPERATOR_PLUS ? x + y : op == OPERATOR_MINUS ? x - y : op == OPERATOR_STAR ? x * y : x / y;
    return isnan(result) ? NAN : result;
}

static uint64_t shift(Evaluator *e, const Expr *expr, uint64_t x, uint64_t count)
{
    if (count >= width_of(expr->type))
        eval_fail(e, "it shifts a value of %u bits by %" PRId64, width_of(expr->type), (int64_t)count);
    if (expr->op == OPERATOR_SHIFT_LEFT)
        return x << count;
    return expr->type->is_signed && (int64_t)x < 0 ? ~(~x >> count) : x >> count;
}

static uint64_t divide(Evaluator *e, const Expr *expr, uint64_t x, uint64_t y)
{
    if (!y)
        eval_fail(e, "it divides by zero");
    if (is_lowest(expr->type, x) && y == UINT64_MAX)
        fail_overflow(e, expr->type);
    if (!expr->type->is_signed)
        return expr->op == OPERATOR_DIVIDE ? x / y : x % y;
    return (uint64_t)(expr->op == OPERATOR_DIVIDE ? (int64_t)x / (int64_t)y : (int64_t)x % (int64_t)y);
}

static bool overflows_64_bits(Operator op, uint64_t x, uint64_t y, uint64_t result)
{
    if (op != OPERATOR_STAR)
        return ((x ^ result) & (op == OPERATOR_PLUS ? y ^ result : x ^ y)) >> 63;
    if (x == UINT64_MAX)
        return y == (uint64_t)1 << 63;
    return x && (int64_t)result / (int64_t)x != (int64_t)y;
}

ConstValue eval_binary(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b)
{
    const Type *type = expr->type;
    uint64_t x = a.bits, y = b.bits, result;
    require_supported(e, type);
    if (type_is_floating(type))
        return eval_real(type, real_operation(expr->op, eval_as_real(type, a), eval_as_real(type, b)));
    switch (expr->op) {
    case OPERATOR_PLUS: result = x + y; break;
    case OPERATOR_MINUS: result = x - y; break;
    case OPERATOR_STAR: result = x * y; break;
    case OPERATOR_AND: return eval_integer(type, x & y);
    case OPERATOR_OR: return eval_integer(type, x | y);
    case OPERATOR_XOR: return eval_integer(type, x ^ y);
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER: return eval_integer(type, divide(e, expr, x, y));
    default: return eval_integer(type, shift(e, expr, x, y));
    }
    if (type->is_signed && (eval_integer(type, result).bits != result || overflows_64_bits(expr->op, x, y, result)))
        fail_overflow(e, type);
    return eval_integer(type, result);
}

bool eval_compare(Evaluator *e, const Expr *expr, ConstValue a, ConstValue b)
{
    const Type *type = expr->operands[0]->type;
    bool is_less = type_underlying(type)->is_signed ? (int64_t)a.bits < (int64_t)b.bits : a.bits < b.bits;
    bool is_equal = a.bits == b.bits, is_greater = !is_less && !is_equal;
    if (type_is_floating(type)) {
        double x = eval_as_real(type, a), y = eval_as_real(type, b);
        is_less = x < y;
        is_equal = x == y;
        is_greater = x > y;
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

static ConstValue boolean(bool value)
{
    return (ConstValue){value, NULL};
}

static ConstValue real_builtin(const Expr *expr, const ConstValue *arguments, bool *is_known)
{
    const Type *type = expr->operands[0]->type;
    double x = eval_as_real(type, arguments[0]), y = eval_as_real(type, arguments[1]);
    switch (expr->as.builtin) {
    case BUILTIN_fabsf:
    case BUILTIN_fabs: return eval_real(type, fabs(x));
    case BUILTIN_sqrtf:
    case BUILTIN_sqrt: return eval_real(type, x < 0 ? NAN : sqrt(x));
    case BUILTIN_copysignf:
    case BUILTIN_copysign: return eval_real(type, copysign(x, y));
    case BUILTIN_floorf:
    case BUILTIN_floor: return eval_real(type, floor(x));
    case BUILTIN_ceilf:
    case BUILTIN_ceil: return eval_real(type, ceil(x));
    case BUILTIN_truncf:
    case BUILTIN_trunc: return eval_real(type, trunc(x));
    case BUILTIN_fminf:
    case BUILTIN_fmin: return arguments[isnan(x) || y < x || (y == x && signbit(y))];
    case BUILTIN_fmaxf:
    case BUILTIN_fmax: return arguments[isnan(x) || y > x || (y == x && !signbit(y))];
    case BUILTIN_isnan: return boolean(isnan(x));
    case BUILTIN_isinf: return boolean(isinf(x));
    case BUILTIN_isfinite: return boolean(isfinite(x));
    case BUILTIN_float_as_uint:
    case BUILTIN_double_as_ulong: return arguments[0];
    default: *is_known = false; return arguments[0];
    }
}

static ConstValue integer_builtin(const Expr *expr, const ConstValue *arguments, bool *is_known)
{
    const Type *type = expr->operands[0]->type;
    uint64_t x = arguments[0].bits, y = arguments[1].bits;
    bool is_less = type->is_signed ? (int64_t)x < (int64_t)y : x < y;
    switch (expr->as.builtin) {
    case BUILTIN_min: return arguments[!is_less];
    case BUILTIN_max: return arguments[is_less];
    case BUILTIN_popcount:
    case BUILTIN_popcountl:
    case BUILTIN_popcountll: return (ConstValue){count_ones(x), NULL};
    case BUILTIN_clz:
    case BUILTIN_clzl:
    case BUILTIN_clzll: return (ConstValue){width_of(type) - bit_length(x), NULL};
    case BUILTIN_ctz:
    case BUILTIN_ctzl:
    case BUILTIN_ctzll: return (ConstValue){MIN(trailing_zeros(x), width_of(type)), NULL};
    case BUILTIN_expect:
    case BUILTIN_assume_aligned:
    case BUILTIN_uint_as_float:
    case BUILTIN_ulong_as_double: return arguments[0];
    default: *is_known = false; return arguments[0];
    }
}

ConstValue eval_builtin(Evaluator *e, const Expr *expr)
{
    if (expr->as.builtin == BUILTIN_is_constant_evaluated)
        return boolean(true);
    if (builtins[expr->as.builtin].form == FORM_CONSTANT)
        return (ConstValue){builtins[expr->as.builtin].detail, NULL};

    ConstValue arguments[2] = {{0}}, result = {0};
    bool is_known = expr->operand_count == 1 || expr->operand_count == 2;
    for (uint32_t i = 0; is_known && i < expr->operand_count; i++)
        arguments[i] = eval_value(e, expr->operands[i]);
    if (is_known)
        result =
            (type_is_floating(expr->operands[0]->type) ? real_builtin : integer_builtin)(expr, arguments, &is_known);
    e->loc = expr->loc;
    if (!is_known)
        eval_fail(e, "its value is known only when the kernel runs");
    return result;
}
