/* pairs.h - arithmetic with twice the precision of T, which is float or double throughout the math library.
 *
 * Every fused operation is written out, and every product that meets a sum is either marked as not to be fused or as
 * good both ways. So no bound depends on -fmad or on the optimiser. */
#pragma once
#include <barracuda/device/math/coefficients.h>

#define __BC_GENERIC template <class T> __BC_DEVICE
#define __BC_CONSTANT(name) __pair_of<T>(__BC_##name)
#define __BC_BY_TYPE(...) __BC_BY_TYPE_OF(__VA_ARGS__)
#define __BC_BY_TYPE_OF(for_float, for_double) T(sizeof(T) == 4 ? for_float : for_double)
#define __BC_INFINITY T(__builtin_inff())
#define __BC_NAN T(__builtin_nanf(""))

/* Unlike fma, this cannot promote a float to double by accident. */
__BC_DEVICE float __mad(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__BC_DEVICE double __mad(double x, double y, double z) { return __builtin_fma(x, y, z); }

/* Within 1 ulp, where both x and the result are normal. */
__BC_DEVICE float __reciprocal(float x) { return __builtin_approx_rcp(x); }
__BC_DEVICE double __reciprocal(double x)
{
    double estimate = __builtin_approx_rcp(x), error = __mad(-x, estimate, 1);
    return __mad(__mad(error, error, error), estimate, estimate);
}
__BC_DEVICE float __root(float x) { return __builtin_approx_sqrt(x); }
__BC_DEVICE double __root(double x) { return __builtin_sqrt(x); }

/* Nearly always correctly rounded, for the same divisors. */
__BC_GENERIC T __quotient(T x, T y)
{
    T inverse = __reciprocal(y), estimate = __builtin_mul_rn(x, inverse);
    return __mad(__mad(-estimate, y, x), inverse, estimate);
}

/* A NaN passes through. */
__BC_GENERIC T __clamped(T x, T limit) { return fabs(x) > limit ? copysign(limit, x) : x; }

/* The number high + low. Arithmetic leaves `high` as the nearest T to it. */
template <class T> struct __pair { T high, low; };

__BC_GENERIC __pair<T> __pair_of(double high, double low) { return {T(high), T(high - T(high) + low)}; }
__BC_GENERIC __pair<T> __negated(__pair<T> x) { return {-x.high, -x.low}; }
__BC_GENERIC __pair<T> __scaled(__pair<T> x, int exponent) { return {ldexp(x.high, exponent), ldexp(x.low, exponent)}; }

/* These three are exact. The first needs `large` to be zero, or no smaller than `small`. */
__BC_GENERIC __pair<T> __ordered_sum(T large, T small)
{
    T sum = __builtin_add_rn(large, small);
    return {sum, __builtin_sub_rn(small, __builtin_sub_rn(sum, large))};
}
__BC_GENERIC __pair<T> __exact_sum(T x, T y)
{
    T sum = __builtin_add_rn(x, y), from_y = __builtin_sub_rn(sum, x);
    return {sum, __builtin_sub_rn(x, sum - from_y) + __builtin_sub_rn(y, from_y)};
}
__BC_GENERIC __pair<T> __exact_product(T x, T y)
{
    T product = __builtin_mul_rn(x, y);
    return {product, __mad(x, y, -product)};
}

__BC_GENERIC __pair<T> __plus(__pair<T> x, T y)
{
    __pair<T> sum = __exact_sum(x.high, y);
    return __ordered_sum(sum.high, sum.low + x.low);
}
__BC_GENERIC __pair<T> __plus(__pair<T> x, __pair<T> y)
{
    __pair<T> sum = __exact_sum(x.high, y.high);
    return __ordered_sum(sum.high, sum.low + (x.low + y.low));
}

/* A product's `high` may be an ulp or two off, until __rounded. */
__BC_GENERIC __pair<T> __times(__pair<T> x, T y)
{
    __pair<T> product = __exact_product(x.high, y);
    return {product.high, __mad(x.low, y, product.low)};
}
__BC_GENERIC __pair<T> __times(__pair<T> x, __pair<T> y)
{
    __pair<T> product = __times(x, y.high);
    return {product.high, __mad(x.high, y.low, product.low)};
}
__BC_GENERIC __pair<T> __over(__pair<T> x, __pair<T> y)
{
    T inverse = __reciprocal(y.high), estimate = __builtin_mul_rn(x.high, inverse);
    return {estimate, __builtin_mul_rn(__mad(-estimate, y.low, __mad(-estimate, y.high, x.high) + x.low), inverse)};
}
__BC_GENERIC T __rounded(__pair<T> x) { return x.high + x.low; }
