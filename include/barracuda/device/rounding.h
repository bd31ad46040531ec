/* rounding.h - conversions and arithmetic in a chosen rounding mode.
 *
 * The hardware is left rounding to nearest. For another mode, each function finds on which side of that result the
 * exact one lies, and steps to the neighbour if the mode says so. */
#pragma once
#include <barracuda/common/denormals.h>

enum __Rounding { __round_rz, __round_ru, __round_rd };
#define __BC_DIRECTED(define, ...) define(rz, __VA_ARGS__) define(ru, __VA_ARGS__) define(rd, __VA_ARGS__)

/* `excess` has the sign of the exact result minus `nearest`. It is zero or NaN where they are the same. */
#define __BC_REDIRECT(T) \
    __BC_DEVICE T __redirect(T nearest, double excess, __Rounding mode) \
    { \
        bool __is_negative = signbit(nearest), __goes_up = mode == __round_rz ? __is_negative : mode == __round_ru; \
        if (!(__goes_up ? excess > 0 : excess < 0)) \
            return nearest; \
        return __from_bits(__goes_up == __is_negative ? __bits_of(nearest) - 1 : __bits_of(nearest) + 1); \
    }
__BC_REDIRECT(float)
__BC_REDIRECT(double)

#define __BC_TO_INTEGER(T, f, name, Integer) \
    __BC_DEVICE Integer __##T##2##name##_rn(T x) { return (Integer)__builtin_rint##f(x); } \
    __BC_DEVICE Integer __##T##2##name##_rz(T x) { return (Integer)x; } \
    __BC_DEVICE Integer __##T##2##name##_ru(T x) { return (Integer)__builtin_ceil##f(x); } \
    __BC_DEVICE Integer __##T##2##name##_rd(T x) { return (Integer)__builtin_floor##f(x); }

/* Converting back is exact, unless the result was rounded up to `limit`, which the integer type cannot hold. */
#define __BC_FROM_INTEGER_IN(mode, T, name, Integer, limit) \
    __BC_DEVICE T __##name##2##T##_##mode(Integer x) \
    { \
        T __nearest = (T)x; \
        int __excess = __nearest >= (T)limit ? -1 : (x > (Integer)__nearest) - (x < (Integer)__nearest); \
        return __redirect(__nearest, __excess, __round_##mode); \
    }
#define __BC_FROM_INTEGER(T, name, Integer, limit) \
    __BC_DEVICE T __##name##2##T##_rn(Integer x) { return (T)x; } \
    __BC_DIRECTED(__BC_FROM_INTEGER_IN, T, name, Integer, limit)

#define __BC_CONVERSIONS(T, f) \
    __BC_TO_INTEGER(T, f, int, int) \
    __BC_TO_INTEGER(T, f, uint, unsigned) \
    __BC_TO_INTEGER(T, f, ll, long long) \
    __BC_TO_INTEGER(T, f, ull, unsigned long long) \
    __BC_FROM_INTEGER(T, ll, long long, 0x1p63) \
    __BC_FROM_INTEGER(T, ull, unsigned long long, 0x1p64)
__BC_CONVERSIONS(float, f)
__BC_CONVERSIONS(double, )
__BC_FROM_INTEGER(float, int, int, 0x1p31)
__BC_FROM_INTEGER(float, uint, unsigned, 0x1p32)
__BC_DEVICE double __int2double_rn(int x) { return x; }
__BC_DEVICE double __uint2double_rn(unsigned x) { return x; }
__BC_DEVICE float __double2float_rn(double x) { return (float)x; }

#define __BC_NEAREST(T, letter, f) \
    __BC_DEVICE T __##letter##add_rn(T x, T y) { return __builtin_add_rn(x, y); } \
    __BC_DEVICE T __##letter##sub_rn(T x, T y) { return __builtin_sub_rn(x, y); } \
    __BC_DEVICE T __##letter##mul_rn(T x, T y) { return __builtin_mul_rn(x, y); } \
    __BC_DEVICE T __##letter##div_rn(T x, T y) { return x / y; } \
    __BC_DEVICE T __##letter##rcp_rn(T x) { return 1 / x; } \
    __BC_DEVICE T __##letter##sqrt_rn(T x) { return __builtin_sqrt##f(x); } \
    __BC_DEVICE T __fma##f##_rn(T x, T y, T z) { return __builtin_fma##f(x, y, z); }
__BC_NEAREST(float, f, f)
__BC_NEAREST(double, d, )

/* The sum to nearest, but for an exact zero, which is negative when rounding down. */
__BC_DEVICE double __sum_in_mode(double x, double y, __Rounding mode)
{
    double __sum = __builtin_add_rn(x, y);
    return mode == __round_rd && __sum == 0 && (signbit(x) || signbit(y)) ? -0.0 : __sum;
}

/* These four give an excess, as __redirect takes it. Scaling keeps it from overflow and underflow. */
__BC_DEVICE double __sum_excess(double x, double y)
{
    double __large = fabs(x) < fabs(y) ? y : x, __small = fabs(x) < fabs(y) ? x : y;
    return __builtin_sub_rn(__small, __builtin_sub_rn(__builtin_add_rn(x, y), __large));
}
__BC_DEVICE double __product_excess(double x, double y, double product)
{
    int __x_exponent, __y_exponent;
    double __x = frexp(x, &__x_exponent), __y = frexp(y, &__y_exponent);
    return fma(__x, __y, -ldexp(product, -__x_exponent - __y_exponent));
}
__BC_DEVICE double __quotient_excess(double x, double y, double quotient)
{
    int __x_exponent, __y_exponent;
    double __x = frexp(x, &__x_exponent), __y = frexp(y, &__y_exponent);
    return fma(-ldexp(quotient, __y_exponent - __x_exponent), __y, __x) * __y;
}
__BC_DEVICE double __root_excess(double x, double root)
{
    return -__product_excess(root, root, x);
}

/* The scaled terms add up exactly in parts that do not overlap (Shewchuk, 1997), so the first part gives the sign. */
__BC_DEVICE double __fma_excess(double x, double y, double z, double result)
{
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y) || !isfinite(z))
        return 0;
    int __x_exponent, __y_exponent;
    double __x = frexp(x, &__x_exponent), __y = frexp(y, &__y_exponent);
    double __z = ldexp(z, -__x_exponent - __y_exponent), __result = ldexp(result, -__x_exponent - __y_exponent);
    if (isinf(result) || fabs(__z) > 0x1p120)
        return isinf(result) ? -result : __x * __y;
    __pair<double> __product = __exact_product(__x, __y);
    __pair<double> __a = __exact_sum(z != 0 && fabs(__z) < 0x1p-120 ? copysign(0x1p-120, z) : __z, __product.low);
    __pair<double> __b = __exact_sum(__a.high, __product.high), __c = __exact_sum(-__result, __a.low);
    __pair<double> __d = __exact_sum(__c.high, __b.low), __e = __exact_sum(__d.high, __b.high);
    return __e.high != 0 ? __e.high : __d.low != 0 ? __d.low : __c.low;
}

/* These two keep denormals even under -ftz=true. The second takes floats, whose product a double holds exactly. */
__BC_DEVICE float __float_in_mode(double x, __Rounding mode)
{
    float __nearest = __unflushed_float(x);
    return __redirect(__nearest, __builtin_sub_rn(x, __unflushed_double(__nearest)), mode);
}
__BC_DEVICE float __fma_in_mode(double x, double y, double z, __Rounding mode)
{
    double __product = __dmul_rn(x, y), __sum = __sum_in_mode(__product, z, mode);
    return __float_in_mode(__redirect(__sum, __sum_excess(__product, z), mode), mode);
}
__BC_DEVICE float __fmaf_ieee_rn(float x, float y, float z) { return __unflushed_fma(x, y, z); }

/* The quotient of two floats, as a double, is never a float by accident. */
#define __BC_ARITHMETIC_IN(mode, ...) \
    __BC_DEVICE float __double2float_##mode(double x) { return __flushed_as_usual(__float_in_mode(x, __round_##mode)); } \
    __BC_DEVICE float __fmaf_##mode(float x, float y, float z) \
    { return __flushed_as_usual(__fma_in_mode(x, y, z, __round_##mode)); } \
    __BC_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) \
    { return __fma_in_mode(__unflushed_double(x), __unflushed_double(y), __unflushed_double(z), __round_##mode); } \
    __BC_DEVICE float __fadd_##mode(float x, float y) { return __fmaf_##mode(x, 1, y); } \
    __BC_DEVICE float __fsub_##mode(float x, float y) { return __fmaf_##mode(x, 1, -y); } \
    __BC_DEVICE float __fmul_##mode(float x, float y) { return __double2float_##mode(__dmul_rn(x, y)); } \
    __BC_DEVICE float __fdiv_##mode(float x, float y) { return __double2float_##mode((double)x / y); } \
    __BC_DEVICE float __frcp_##mode(float x) { return __fdiv_##mode(1, x); } \
    __BC_DEVICE float __fsqrt_##mode(float x) { return __double2float_##mode(__builtin_sqrt(x)); } \
    __BC_DEVICE double __dadd_##mode(double x, double y) \
    { return __redirect(__sum_in_mode(x, y, __round_##mode), __sum_excess(x, y), __round_##mode); } \
    __BC_DEVICE double __dsub_##mode(double x, double y) { return __dadd_##mode(x, -y); } \
    __BC_DEVICE double __dmul_##mode(double x, double y) \
    { return __redirect(__dmul_rn(x, y), __product_excess(x, y, __dmul_rn(x, y)), __round_##mode); } \
    __BC_DEVICE double __ddiv_##mode(double x, double y) \
    { return __redirect(x / y, __quotient_excess(x, y, x / y), __round_##mode); } \
    __BC_DEVICE double __drcp_##mode(double x) { return __ddiv_##mode(1, x); } \
    __BC_DEVICE double __dsqrt_##mode(double x) \
    { return __redirect(__builtin_sqrt(x), __root_excess(x, __builtin_sqrt(x)), __round_##mode); } \
    __BC_DEVICE double __fma_##mode(double x, double y, double z) \
    { \
        double __nearest = __round_##mode == __round_rd ? -fma(-x, y, -z) : fma(x, y, z); \
        return __redirect(__nearest, __fma_excess(x, y, z, __nearest), __round_##mode); \
    }
__BC_DIRECTED(__BC_ARITHMETIC_IN)
/* No float's reciprocal root is so near a tie that two roundings of doubles could cross it. */
__BC_DEVICE float __frsqrt_rn(float x) { return (float)(1 / __builtin_sqrt(x)); }
