/* bessel.h - Bessel functions of whole orders, worked out in double unless a float version is at the end.
 *
 * Up to 25 the power series are summed in pairs, which outlast their cancellation. Beyond, Hankel's expansion converges
 * to full precision before it diverges. */
#pragma once
#include <barracuda/device/math/exponential.h>
#include <barracuda/device/math/trigonometry.h>

#define __BC_SERIES_LIMIT 25

/* The series of J (sign -1) or I (sign 1) of order 0 or 1, and the same with the harmonic numbers that Y needs. */
struct __bessel_sums { __pair<double> plain, weighted; };

__BC_DEVICE __bessel_sums __bessel_series(int order, double x, double sign)
{
    typedef __pair<double> Pair;
    Pair step = __exact_product(0.5 * x, 0.5 * sign * x), term = {order ? 0.5 * x : 1, 0}, weight = {(double)order, 0};
    __bessel_sums sums = {term, __times(term, weight)};
    for (double k = 1; __builtin_fabs(term.high) > 0x1p-110; k++) {
        Pair divisor = {k * (k + order), 0};
        term = __over(__times(term, step), divisor);
        weight = __plus(weight, __over(Pair{2 * k + order, 0}, divisor));
        sums = {__plus(sums.plain, term), __plus(sums.weighted, __times(term, weight))};
    }
    return sums;
}

/* The even and the odd terms of the expansion in 1 / x, with every second pair of them multiplied by `sign`. */
__BC_DEVICE void __hankel_sums(int order, double x, double sign, double *even, double *odd)
{
    double step = 0.125 / x, term = 1;
    *even = *odd = 0;
    for (double k = 1; __builtin_fabs(term) > 0x1p-56; k += 2) {
        *odd += term *= (4 * order - (2 * k - 1) * (2 * k - 1)) * step / k;
        *even += term *= sign * (4 * order - (2 * k + 1) * (2 * k + 1)) * step / (k + 1);
    }
    *even += 1;
}

__BC_DEVICE __pair<double> __even_and_odd(int order, double x)
{
    __pair<double> sums;
    __hankel_sums(order, x, -1, &sums.high, &sums.low);
    return sums;
}
/* For an x of at least 8. */
__BC_DEVICE __pair<float> __even_and_odd(int order, float x)
{
    float inverse = __reciprocal(x), z = inverse * inverse;
    return {order ? __even1_series(z) : __even0_series(z), inverse * (order ? __odd1_series(z) : __odd0_series(z))};
}

/* Y is J with its phase a quarter turn later. */
__BC_GENERIC T __oscillating_bessel(int order, T x, bool is_second_kind)
{
    if (isinf(x))
        return 0;
    __pair<T> sums = __even_and_odd(order, x);
    __angle<T> angle = __angle_of(x);
    int lag = order + is_second_kind;
    T sum = __mad(sums.high + sums.low, __sine(angle, 1 - lag), (sums.high - sums.low) * __sine(angle, -lag));
    return sum * T(M_2_SQRTPI / 2) * rsqrt(x);
}

__BC_DEVICE double __first_bessel(int order, double x)
{
    double size = __builtin_fabs(x);
    double result = size < __BC_SERIES_LIMIT ? __bessel_series(order, size, -1).plain.high : __oscillating_bessel(order, size, false);
    return order ? __flipped(result, __sign_word(x)) : result;
}

__BC_DEVICE double __second_bessel(int order, double x)
{
    if (!(x > 0))
        return x == 0 ? -__builtin_inf() : __builtin_nan("");
    if (order && x < 0x1p-60)
        return -M_2_PI / x;
    if (x >= __BC_SERIES_LIMIT)
        return __oscillating_bessel(order, x, true);
    __bessel_sums sums = __bessel_series(order, x, -1);
    __pair<double> shift = __plus(__pair_of<double>(__BC_EULER), __negated(__pair_of<double>(__BC_LN2)));
    __pair<double> sum = __plus(__times(sums.plain, __plus(__precise_log(x), shift)), __times(sums.weighted, -0.5));
    if (order)
        sum = __plus(sum, __over(__pair<double>{-1, 0}, __pair<double>{x, 0}));
    return __rounded(__times(sum, __pair_of<double>(__BC_TWO_OVER_PI)));
}

__BC_DEVICE double __modified_bessel(int order, double x)
{
    double size = __builtin_fabs(__clamped(x, 1000.0)), result, even, odd;
    if (size < __BC_SERIES_LIMIT) {
        result = __bessel_series(order, size, 1).plain.high;
    } else {
        __hankel_sums(order, size, 1, &even, &odd);
        __exponential<double> e = __exp_parts(size, 0.0);
        result = ldexp(__rounded(__times(__significand(e), (even - odd) * rsqrt(2 * M_PI * size))), e.exponent);
    }
    return order ? __builtin_copysign(result, x) : result;
}

/* The recurrence towards higher orders. It is stable for Y, and for J while the order is below x. */
__BC_DEVICE double __raised_bessel(int order, double x, double zeroth, double first)
{
    for (int k = 1; k < order && !isinf(first); k++) {
        double next = __mad(2.0 * k / x, first, -zeroth);
        zeroth = first;
        first = next;
    }
    return order ? first : zeroth;
}

/* Otherwise the ratios of neighbouring orders come from a continued fraction, which starts well above the order. */
__BC_DEVICE double __jn_of(int order, double x)
{
    if (order < 0)
        return __builtin_nan("");
    double zeroth = __first_bessel(0, x), first = __first_bessel(1, x);
    if (order < 2 || !(__builtin_fabs(x) < order))
        return __raised_bessel(order, x, zeroth, first);
    double ratio = 0, product = 1;
    for (double k = order + __builtin_ceil(20 + 2 * __builtin_sqrt(10.0 * order)); k > 1; k--) {
        ratio = x / __mad(-x, ratio, 2 * k);
        product *= k <= order ? ratio : 1;
    }
    return product * (__builtin_fabs(first) > __builtin_fabs(zeroth) ? first : zeroth * (x / __mad(-x, ratio, 2)));
}
__BC_DEVICE double __yn_of(int order, double x)
{
    return order < 0 ? __builtin_nan("") : __raised_bessel(order, x, __second_bessel(0, x), __second_bessel(1, x));
}

/* This factor is zero where J is, and loses no bits near there. */
__BC_DEVICE float __bessel_factor(float x, double square_high, double square_low)
{
    __pair<float> square = __pair_of<float>(square_high, square_low);
    return __mad(-x, x, square.high) + square.low;
}
#define __BC_SMALL_BESSEL(order) \
    __bessel_factor(x, __BC_J##order##_ZERO_1_SQUARED) * __bessel_factor(x, __BC_J##order##_ZERO_2_SQUARED) * \
        __bessel_factor(x, __BC_J##order##_ZERO_3_SQUARED) * __j##order##_series(__mad(x, x, -32))

__BC_DEVICE float __first_bessel(int order, float x)
{
    float size = __builtin_fabsf(x);
    if (size < 0x1p-12f)
        return order ? 0.5f * x : 1;
    if (size < 8)
        return order ? __BC_SMALL_BESSEL(1) * x : __BC_SMALL_BESSEL(0);
    return __flipped(__oscillating_bessel(order, size, false), order ? __sign_word(x) : 0);
}
__BC_DEVICE float __second_bessel(int order, float x)
{
    return x >= 8 ? __oscillating_bessel(order, x, true) : (float)__second_bessel(order, (double)x);
}
