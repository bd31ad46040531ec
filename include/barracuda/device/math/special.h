/* special.h - the error functions and the gamma function. */
#pragma once
#include <barracuda/device/math/exponential.h>
#include <barracuda/device/math/trigonometry.h>

/* erfcx of a size below 2^60. The change of variable is Shepherd and Laframboise's (1981). */
__BC_GENERIC __pair<T> __erfcx_pair(T size)
{
    T q = __rounded(__over(__exact_sum(size, T(-3)), __exact_sum(size, T(3))));
    return __over(__ordered_sum(T(1), __erfcx_series(q)), __exact_sum(T(1), 2 * size));
}

/* erfc(size) 2^scale. The square is passed as well, since its error counts many times over. */
__BC_GENERIC T __erfc_tail(T size, __pair<T> square, int scale)
{
    __exponential<T> e = __exp_parts(-square.high, -square.low);
    return ldexp(__rounded(__times(__significand(e), __erfcx_pair(__clamped(size, T(64))))), e.exponent + scale);
}
__BC_GENERIC T __erfc_of(T x)
{
    T tail = __erfc_tail(fabs(x), __exact_product(x, x), 0);
    return x < 0 ? 2 - tail : tail;
}
__BC_GENERIC T __normcdf_of(T x)
{
    T tail = __erfc_tail(__builtin_mul_rn(fabs(x), T(M_SQRT1_2)), __exact_product(T(0.5) * x, x), -1);
    return x > 0 ? 1 - tail : tail;
}
__BC_GENERIC T __erfcx_of(T x)
{
    if (x > T(0x1p59))
        return T(M_2_SQRTPI / 2) / x;
    T tail = __rounded(__erfcx_pair(fabs(__clamped(x, T(0x1p59)))));
    return x < 0 ? __mad(__exp_of_pair(__exact_product(x, x)), T(2), -tail) : tail;
}

/* From 1 on, to an absolute error. */
__BC_DEVICE float __rough_erfc(float size) { return __builtin_approx_exp2(__log2_erfc_series(__clamped(size, 4.0f) - 1)); }
__BC_DEVICE double __rough_erfc(double size) { return __exp_of(__log_erfc_series(__clamped(size, 6.0) - 1)); }
__BC_GENERIC T __erf_of(T x)
{
    return fabs(x) < 1 ? __mad(x, __erf_series(x * x), x) : copysign(1 - __rough_erfc(fabs(x)), x);
}

/* erfinv(size), given 1 - size as well; the smaller of the two must be exact. The variables are Giles's (2010). */
__BC_GENERIC T __inverse_error(T size, T complement)
{
    if (complement > T(0.0034)) {
        T square = __builtin_mul_rn(size, size);
        T w = -__log1p_of_pair(size < T(0.5) ? __pair<T>{-square, 0} : __plus(__times(__exact_sum(T(2), -complement), complement), T(-1)));
        __pair<T> slope = __BC_CONSTANT(HALF_ROOT_PI);
        return __mad(size, slope.high, size * __mad(w, __erfinv_series(w - T(2.5)), slope.low));
    }
    T w = -__log_pair(complement).high, result = sqrt(w) + __erfcinv_series(__log_pair(w).high - 3);
    return complement > 0 ? result : complement == 0 ? __BC_INFINITY : __BC_NAN;
}
__BC_GENERIC T __erfinv_of(T x) { return copysign(__inverse_error(fabs(x), 1 - fabs(x)), x); }
__BC_GENERIC T __erfcinv_of(T x) { return copysign(__inverse_error(fabs(1 - x), x > 1 ? 2 - x : x), 1 - x); }
__BC_GENERIC T __normcdfinv_of(T x) { return __mad(__erfcinv_of(2 * x), T(-M_SQRT2), T(0)); }

/* gamma(x) = factor exp(logarithm). The logarithm is zero for small whole numbers, which keeps factorials exact. */
template <class T> struct __gamma { __pair<T> factor, logarithm; };

/* From 2^-60 to 2^60: Stirling's series, or else the recurrence towards 2. */
__BC_GENERIC __gamma<T> __gamma_parts(T x)
{
    __pair<T> factor = {1, 0};
    if (x > 24) {
        T inverse = __reciprocal(x);
        __pair<T> rest = __plus(__BC_CONSTANT(HALF_LOG_TWO_PI), __builtin_mul_rn(inverse, __stirling_series(inverse * inverse)));
        return {factor, __plus(__plus(__times(__precise_log(x), __ordered_sum(x, T(-0.5))), -x), rest)};
    }
    T n = rint(x), t = x - n;
    if (n < 2)
        factor = __over(factor, n == 1 ? __pair<T>{x, 0} : __times(__ordered_sum(T(1), x), x));
    for (T k = 2; k < n; k++)
        factor = __times(factor, k + t);
    __pair<T> slope = __plus(__BC_CONSTANT(ONE_LESS_EULER), __exact_product(t, __lgamma_series(t)));
    return {__ordered_sum(factor.high, factor.low), __times(slope, t)};
}

/* gamma(size) gamma(-size), by the reflection formula, is -pi over this. */
__BC_GENERIC __pair<T> __reflection(T size) { return __exact_product(size, __sinpi_of(size)); }

__BC_GENERIC T __tgamma_of(T x)
{
    if (!(fabs(x) > T(0x1p-40) * __BC_BY_TYPE(1, 0x1p-20)))
        return 1 / x;
    if (x < 0 && trunc(x) == x)
        return __BC_NAN;
    __gamma<T> gamma = __gamma_parts(fmin(fabs(x), T(256)));
    __exponential<T> e = __exp_parts(gamma.logarithm.high, gamma.logarithm.low);
    __pair<T> value = __times(gamma.factor, __significand(e));
    if (x > 0)
        return ldexp(__rounded(value), e.exponent);
    return ldexp(-__rounded(__over(__BC_CONSTANT(PI), __times(value, __reflection(-x)))), -e.exponent);
}

__BC_GENERIC __pair<T> __log_of_pair(__pair<T> x) { return __plus(__precise_log(x.high), __quotient(x.low, x.high)); }

__BC_GENERIC T __lgamma_of(T x)
{
    T size = fabs(x);
    if (isinf(x) || (x <= 0 && trunc(x) == x))
        return __BC_INFINITY;
    if (!(size > T(0x1p-40) * __BC_BY_TYPE(1, 0x1p-20) && size < T(0x1p60)))
        return size < 1 ? -__log_of(size) : __mad(size, __log_of(size), -size);
    __gamma<T> gamma = __gamma_parts(size);
    if (x < 0) {
        __pair<T> product = __times(gamma.factor, __reflection(size));
        gamma.factor = __over(product.high < 0 ? __negated(product) : product, __BC_CONSTANT(PI));
    }
    T result = __plus(__log_of_pair(gamma.factor), gamma.logarithm).high;
    return x < 0 ? -result : result;
}
