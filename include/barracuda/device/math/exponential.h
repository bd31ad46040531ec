/* exponential.h - exponentials, logarithms, powers, roots and the hyperbolic functions. */
#pragma once
#include <barracuda/device/math/pairs.h>

/* Beyond this, exp is zero or infinite with much to spare. */
#define __BC_EXP_LIMIT __BC_BY_TYPE(200, 1000)

/* exp(x) = 2^exponent (1 + linear + rest), to about a tenth of an ulp. */
template <class T> struct __exponential {
    T linear, rest;
    int exponent;
};

__BC_GENERIC __exponential<T> __exp_parts(T high, T low)
{
    __pair<T> ln2 = __BC_CONSTANT(LN2);
    T x = __clamped(high, __BC_EXP_LIMIT), n = rint(x * __BC_CONSTANT(LOG2_E).high);
    __pair<T> r = __exact_sum(__mad(-n, ln2.high, x), __mad(-n, ln2.low, x == high ? low : 0));
    return {r.high, __mad(r.high * r.high, __exp_series(r.high), __mad(r.low, r.high, r.low)), __builtin_to_int(n)};
}
__BC_GENERIC __pair<T> __significand(__exponential<T> e)
{
    __pair<T> sum = __ordered_sum(T(1), e.linear);
    return __ordered_sum(sum.high, sum.low + e.rest);
}
__BC_GENERIC T __exp_of_pair(__pair<T> x)
{
    __exponential<T> e = __exp_parts(x.high, x.low);
    return ldexp(__significand(e).high, e.exponent);
}

/* 2^(x factor) on the hardware. An argument out of range stays so after the reduction, which gives zero or infinity. */
__BC_DEVICE float __exp2_of_product(float x, __pair<float> factor)
{
    float n = __builtin_rintf(__builtin_fminf(__builtin_fmaxf(x * factor.high, -200), 200));
    return __builtin_ldexpf(__builtin_approx_exp2(__mad(x, factor.low, __mad(x, factor.high, -n))), (int)n);
}
__BC_DEVICE float __exp_of(float x) { return __exp2_of_product(x, __pair_of<float>(__BC_LOG2_E)); }
__BC_DEVICE float __exp10_of(float x) { return __exp2_of_product(x, __pair_of<float>(__BC_LOG2_10)); }
__BC_DEVICE float __exp2_of(float x)
{
    bool is_tiny = !__builtin_flushes_denormals() && x < -126;
    return __builtin_approx_exp2(x + (is_tiny ? 64.0f : -0.0f)) * (is_tiny ? 0x1p-64f : 1.0f);
}

__BC_DEVICE double __exp_of(double x)
{
    __pair<double> ln2 = __pair_of<double>(__BC_LN2);
    x = __clamped(x, 1000.0);
    double n = __builtin_rint(x * M_LOG2E), r = __mad(-n, ln2.low, __mad(-n, ln2.high, x));
    return __builtin_ldexp(__mad(__mad(__exp_series(r), r, 1), r, 1), __builtin_to_int(n));
}
__BC_DEVICE double __exp2_of(double x) { return __exp_of_pair(__times(__pair_of<double>(__BC_LN2), x)); }
__BC_DEVICE double __exp10_of(double x) { return __exp_of_pair(__times(__pair_of<double>(__BC_LN10), x)); }

__BC_GENERIC T __expm1_of(T x)
{
    __exponential<T> e = __exp_parts(x < -40 ? T(-40) : x, T(0));
    __pair<T> ones = __exact_sum(T(1), -ldexp(T(1), -e.exponent)), sum = __ordered_sum(ones.high, e.linear);
    return copysign(ldexp(sum.high + (sum.low + ones.low + e.rest), e.exponent), x);
}

/* For a positive, finite x = 2^exponent (1 + f), with 1 + f between the roots of 1/2 and 2, this gives f. */
__BC_GENERIC T __log_reduced(T x, T *exponent)
{
    bool is_tiny = x < __BC_BY_TYPE(0x1p-126, 0x1p-1022);
    x *= is_tiny ? T(0x1p64) : T(1);
    int top = (int)((__bits_of(x) - __bits_of(T(M_SQRT1_2))) >> (8 * sizeof x - 32));
    int n = top >> (sizeof x == 4 ? 23 : 20);
    *exponent = n - (is_tiny ? 64 : 0);
    return ldexp(x, -n) - 1;
}

/* log1p(f) - f, for such an f. */
__BC_DEVICE float __log_rest(float f) { return __builtin_mul_rn(f * f, __log1p_series(f)); }
__BC_DEVICE double __log_rest(double f)
{
    double s = __quotient(f, 2 + f), z = s * s, half_square = __builtin_mul_rn(0.5 * f, f);
    return __mad(s, __mad(z, __log_series(z), half_square), -half_square);
}

/* To about half an ulp. */
__BC_GENERIC __pair<T> __log_pair(T x)
{
    __pair<T> ln2 = __BC_CONSTANT(LN2);
    T n, f = __log_reduced(x, &n), sum = __mad(n, ln2.high, f);
    return __ordered_sum(sum, __mad(n, ln2.high, -sum) + f + __mad(n, ln2.low, __log_rest(f)));
}

/* With ten bits more, which pow loses when it multiplies by its exponent. */
__BC_GENERIC __pair<T> __precise_log(T x)
{
    T n, f = __log_reduced(x, &n);
    __pair<T> s = __over(__pair<T>{f, 0}, __ordered_sum(T(2), f)), z = __times(s, s), third = __BC_CONSTANT(TWO_THIRDS);
    T square = __rounded(z);
    __pair<T> cubic = __times(__times(z, s), __ordered_sum(third.high, __mad(square, __precise_log_series(square), third.low)));
    __pair<T> sum = __ordered_sum(2 * s.high, cubic.high), whole = __times(__BC_CONSTANT(LN2), n);
    __pair<T> total = __ordered_sum(whole.high, sum.high);
    return __ordered_sum(total.high, total.low + (__mad(s.low, T(2), cubic.low) + sum.low + whole.low));
}

/* `usual` if x is positive and finite. Otherwise the hardware's logarithm of its kind is right in every base. */
__BC_DEVICE float __log_or_edge(float x, float usual)
{
    return x > 0 && x < __builtin_inff() ? usual : __builtin_approx_log2(x * 0x1p32f);
}
__BC_DEVICE double __log_or_edge(double x, double usual)
{
    return x > 0 && x < __builtin_inf() ? usual : x == 0 ? -__builtin_inf() : x < 0 ? __builtin_nan("") : x;
}

__BC_DEVICE double __log_of(double x) { return __log_or_edge(x, __log_pair(x).high); }
__BC_DEVICE double __log10_of(double x)
{
    return __log_or_edge(x, __rounded(__times(__log_pair(x), __pair_of<double>(__BC_LOG10_E))));
}
__BC_DEVICE double __log2_of(double x)
{
    return __log_or_edge(x, __rounded(__times(__log_pair(x), __pair_of<double>(__BC_LOG2_E))));
}
__BC_DEVICE float __log2_of(float x)
{
    bool is_tiny = !__builtin_flushes_denormals() && __builtin_issubnormal(x);
    return __builtin_approx_log2(x * (is_tiny ? 0x1p32f : 1.0f)) - (is_tiny ? 32.0f : 0.0f);
}

/* Both parts of log10(2) are positive, so that an infinity stays one. */
__BC_DEVICE float __log10_of(float x)
{
    const float high = 0x1.344134p-2f, low = (float)(M_LN2 / M_LN10 - high), binary = __log2_of(x);
    return __mad(binary, high, binary * low);
}

/* The hardware's logarithm could be two ulps off in this base. It only finds the exponent, and any infinity or NaN. */
__BC_DEVICE float __log_of(float x)
{
    float n = __builtin_rintf(__log2_of(x)), f = __builtin_fminf(__builtin_ldexpf(x, __builtin_to_int(-n)) - 1, 1);
    return __mad(n, M_LN2f, __mad(f * f, __log1p_series(f), f));
}

/* log(1 + x), for a finite x above -1. */
__BC_GENERIC T __log1p_of_pair(__pair<T> x)
{
    __pair<T> sum = __plus(x, T(1)), logarithm = __log_pair(sum.high);
    return logarithm.high + (logarithm.low + __quotient(sum.low, sum.high));
}
__BC_GENERIC T __log1p_of(T x)
{
    return __log_or_edge(1 + x, copysign(__log1p_of_pair(__pair<T>{x, 0}), x));
}

/* Squares and cubes are common, and cost nothing more where the exponent is a constant. */
__BC_GENERIC T __pow_of(T x, T y)
{
    if (y == 2 || y == 3)
        return __builtin_mul_rn(__builtin_mul_rn(x, x), y == 2 ? T(1) : x);
    T size = fabs(x), result = __exp_of_pair(__times(__precise_log(size), y));
    if (size == 0 || isinf(size) || isinf(y))
        result = size == 1 ? 1 : (size < 1) == (y < 0) ? __BC_INFINITY : 0;
    bool is_whole = trunc(y) == y, is_odd = is_whole && trunc(y * T(0.5)) * 2 != y;
    if (isnan(x) || isnan(y) || (x < 0 && !isinf(x) && !is_whole))
        result = __BC_NAN;
    return x == 1 || y == 0 ? 1 : is_odd ? copysign(result, x) : result;
}

/* The cube root of a finite size other than zero is the result times 2^exponent. Each Newton step doubles the bits. */
__BC_GENERIC __pair<T> __cube_root(T size, int *exponent)
{
    *exponent = (int)((unsigned)(__exponent_of(size) + 1200) / 3) - 400;
    T x = ldexp(size, -3 * *exponent);
    __pair<T> root = {__builtin_approx_exp2(__builtin_approx_log2((float)x) * (1.0f / 3)), 0};
    for (int bits = 20; bits < 8 * (int)sizeof x; bits *= 2) {
        __pair<T> square = __exact_product(root.high, root.high);
        T excess = __mad(square.low, root.high, __mad(square.high, root.high, -x));
        root = __ordered_sum(root.high, -excess * __reciprocal(3 * square.high));
    }
    return root;
}
__BC_GENERIC T __cbrt_of(T x)
{
    int exponent;
    T root = __cube_root(fabs(x), &exponent).high;
    return x == 0 || !isfinite(x) ? x : copysign(ldexp(root, exponent), x);
}
__BC_GENERIC T __rcbrt_of(T x)
{
    int exponent;
    T root = __rounded(__over(__pair<T>{1, 0}, __cube_root(fabs(x), &exponent)));
    return x == 0 || !isfinite(x) ? __builtin_approx_rcp(x) : copysign(ldexp(root, -exponent), x);
}

/* A vector's length, or its reciprocal, without overflow on the way. An infinite part outweighs a NaN. */
__BC_GENERIC T __length_of(int count, const T *parts, bool is_inverted)
{
    T largest = 0, sum = 0;
    for (int i = 0; i < count; i++)
        largest = fabs(parts[i]) > largest ? fabs(parts[i]) : largest;
    int exponent = (int)(__bits_of(largest) >> (sizeof sum == 4 ? 23 : 52)) - (sizeof sum == 4 ? 127 : 1023);
    for (int i = 0; i < count; i++)
        sum = __mad(ldexp(parts[i], -exponent), ldexp(parts[i], -exponent), sum);
    if (isinf(largest))
        return is_inverted ? 0 : largest;
    if (!is_inverted)
        return ldexp(__root(sum), exponent);
    T root = __root(sum), inverse = __rounded(__over(__pair<T>{1, 0}, __pair<T>{root, __quotient(__mad(-root, root, sum), 2 * root)}));
    return sum == 0 ? __BC_INFINITY : ldexp(inverse, -exponent);
}

/* (exp(size) + sign exp(-size)) / 2. */
__BC_GENERIC T __hyperbolic(T size, T sign)
{
    __exponential<T> e = __exp_parts(size, T(0));
    __pair<T> rising = __significand(e), falling = __scaled(__over(__pair<T>{sign, 0}, rising), -2 * e.exponent);
    return ldexp(__plus(rising, falling).high, e.exponent - 1);
}
/* Below this, x^3 is lost beside x. */
#define __BC_LINEAR_LIMIT __BC_BY_TYPE(0x1p-12, 0x1p-27)

__BC_GENERIC T __cosh_of(T x) { return __hyperbolic(fabs(x), T(1)); }
__BC_GENERIC T __sinh_of(T x) { return fabs(x) < __BC_LINEAR_LIMIT ? x : copysign(__hyperbolic(fabs(x), T(-1)), x); }

__BC_DEVICE float __tanh_of(float x)
{
    float size = __builtin_fabsf(x), z = x * x;
    float growth = __builtin_approx_exp2(size * (float)(2 * M_LOG2E));
    float result = size < 0.625f ? __mad(z * size, __tanh_series(z), size) : __mad(__reciprocal(growth + 1), -2, 1);
    return __builtin_copysignf(result, x);
}
__BC_DEVICE double __tanh_of(double x)
{
    __exponential<double> e = __exp_parts(2 * __builtin_fabs(__clamped(x, 20.0)), 0.0);
    __pair<double> growth = __scaled(__significand(e), e.exponent);
    double result = __rounded(__over(__plus(growth, -1.0), __plus(growth, 1.0)));
    return __builtin_fabs(x) < 0x1p-27 ? x : __builtin_copysign(result, x);
}

/* Beyond 2^28, asinh and acosh are both log(2 x). */
__BC_GENERIC T __inverse_hyperbolic(T size, __pair<T> excess)
{
    bool is_large = size > T(0x1p28);
    T result = __log1p_of_pair(is_large ? __pair<T>{size, -1} : excess) + (is_large ? T(M_LN2) : T(0));
    return isfinite(size) ? result : size;
}
__BC_GENERIC T __asinh_of(T x)
{
    T size = fabs(x), rest = __builtin_mul_rn(size, __quotient(size, 1 + __root(__mad(size, size, T(1)))));
    return copysign(__inverse_hyperbolic(size, __ordered_sum(size, rest)), x);
}
__BC_GENERIC T __acosh_of(T x)
{
    return x < 1 ? __BC_NAN : __inverse_hyperbolic(x, __ordered_sum(__root(__mad(x, x, T(-1))), x - 1));
}
__BC_GENERIC T __atanh_of(T x)
{
    T size = fabs(x), result = T(0.5) * __log1p_of_pair(__over(__pair<T>{2 * size, 0}, __ordered_sum(T(1), -size)));
    return size < __BC_LINEAR_LIMIT ? x : copysign(size < 1 ? result : size == 1 ? __BC_INFINITY : __BC_NAN, x);
}
