/* exact_math.h - the math functions whose result is exact or correctly rounded, and rsqrt.
 * In the macros, T is float or double and `f` is the suffix of its functions. */
#pragma once

__BC_DEVICE unsigned __bits_of(float x) { return __builtin_float_as_uint(x); }
__BC_DEVICE unsigned long long __bits_of(double x) { return __builtin_double_as_ulong(x); }
__BC_DEVICE float __from_bits(unsigned bits) { return __builtin_uint_as_float(bits); }
__BC_DEVICE double __from_bits(unsigned long long bits) { return __builtin_ulong_as_double(bits); }

#define __BC_UNARY(T, name) __BC_BOTH T name(T x) { return __builtin_##name(x); }
#define __BC_BINARY(T, name) __BC_BOTH T name(T x, T y) { return __builtin_##name(x, y); }

#define __BC_DIRECT_FUNCTIONS(T, f) \
    __BC_UNARY(T, fabs##f) \
    __BC_UNARY(T, floor##f) __BC_UNARY(T, ceil##f) __BC_UNARY(T, trunc##f) __BC_UNARY(T, rint##f) \
    __BC_BINARY(T, fmin##f) __BC_BINARY(T, fmax##f) __BC_BINARY(T, copysign##f) \
    __BC_BOTH T fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); } \
    __BC_BOTH T ldexp##f(T x, int n) { return __builtin_ldexp##f(x, n); } \
    __BC_BOTH T scalbn##f(T x, int n) { return __builtin_ldexp##f(x, n); } \
    __BC_BOTH T scalbln##f(T x, long n) { return ldexp##f(x, (int)__builtin_min(__builtin_max(n, -4096L), 4096L)); } \
    __BC_BOTH T nearbyint##f(T x) { return __builtin_rint##f(x); } \
    __BC_BOTH T nan##f(const char *) { return __builtin_nan##f(""); } \
    __BC_BOTH T fdim##f(T x, T y) { return x <= y ? (T)0 : x - y; } \
    __BC_BOTH bool isnan(T x) { return __builtin_isnan(x); } \
    __BC_BOTH bool isinf(T x) { return __builtin_isinf(x); } \
    __BC_BOTH bool isfinite(T x) { return __builtin_isfinite(x); } \
    __BC_BOTH bool isnormal(T x) { return __builtin_isnormal(x); } \
    __BC_BOTH bool signbit(T x) { return __bits_of(x) >> (8 * sizeof x - 1); } \
    __BC_BOTH int fpclassify(T x) \
    { return isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : isnormal(x) ? FP_NORMAL : x ? FP_SUBNORMAL : FP_ZERO; } \
    __BC_BOTH int __isnan##f(T x) { return isnan(x); } \
    __BC_BOTH int __isinf##f(T x) { return isinf(x); } \
    __BC_BOTH int __finite##f(T x) { return isfinite(x); } \
    __BC_BOTH int __signbit##f(T x) { return signbit(x); }

#define __BC_ROUNDING_FUNCTIONS(T, f) \
    __BC_BOTH T round##f(T x) \
    { \
        T __whole = trunc##f(x); \
        return __whole + copysign##f(fabs##f(__builtin_sub_rn(x, __whole)) >= (T)0.5 ? (T)1 : (T)0, x); \
    } \
    __BC_BOTH long lround##f(T x) { return (long)round##f(x); } \
    __BC_BOTH long long llround##f(T x) { return (long long)round##f(x); } \
    __BC_BOTH long lrint##f(T x) { return (long)rint##f(x); } \
    __BC_BOTH long long llrint##f(T x) { return (long long)rint##f(x); } \
    __BC_BOTH T modf##f(T x, T *whole) \
    { \
        *whole = trunc##f(x); \
        return copysign##f(isinf(x) ? (T)0 : __builtin_sub_rn(x, trunc##f(x)), x); \
    }

#define __BC_EXPONENT_FUNCTIONS(T, f, fraction_bits, bias) \
    /* Of a finite value other than zero. */ \
    __BC_DEVICE int __exponent_of(T x) \
    { \
        int __scale = isnormal(x) ? 0 : 64; \
        return (int)(__bits_of(ldexp##f(fabs##f(x), __scale)) >> fraction_bits) - bias - __scale; \
    } \
    __BC_BOTH T frexp##f(T x, int *exponent) \
    { \
        int __exponent = x != 0 && isfinite(x) ? __exponent_of(x) + 1 : 0; \
        *exponent = __exponent; \
        return ldexp##f(x, -__exponent); \
    } \
    __BC_BOTH int ilogb##f(T x) { return x == 0 || isnan(x) ? INT_MIN : isinf(x) ? INT_MAX : __exponent_of(x); } \
    __BC_BOTH T logb##f(T x) { return x == 0 ? -__builtin_inf##f() : isfinite(x) ? (T)__exponent_of(x) : x * x; } \
    __BC_BOTH T nextafter##f(T x, T y) \
    { \
        if (isnan(x) || isnan(y) || x == y) \
            return x == y ? y : x + y; \
        if (x == 0) \
            return copysign##f(__from_bits(__bits_of((T)0) + 1), y); \
        return __from_bits((x < y) == (x > 0) ? __bits_of(x) + 1 : __bits_of(x) - 1); \
    }

/* Long division of magnitudes. A digit is a whole number that T holds, at most one too large, so each step is exact. */
#define __BC_REMAINDER_FUNCTIONS(T, f, digit_bits) \
    __BC_DEVICE T __divide_exactly(T x, T y, unsigned *quotient) \
    { \
        T __left = fabs##f(x), __divisor = fabs##f(y); \
        *quotient = 0; \
        if (!isfinite(x) || !(__divisor > 0)) \
            return __builtin_nan##f(""); \
        while (__left >= __divisor) { \
            int __shift = __builtin_max(__exponent_of(__left) - __exponent_of(__divisor) - (digit_bits), 0); \
            T __unit = ldexp##f(__divisor, __shift), __digit = trunc##f(__left / __unit); \
            __left = fma##f(-__digit, __unit, __left); \
            *quotient += __shift < 32 ? ((unsigned)(unsigned long long)__digit - (__left < 0)) << __shift : 0; \
            __left += __left < 0 ? __unit : 0; \
        } \
        return __left; \
    } \
    __BC_BOTH T fmod##f(T x, T y) \
    { \
        unsigned __quotient; \
        return copysign##f(__divide_exactly(x, y, &__quotient), x); \
    } \
    __BC_BOTH T remquo##f(T x, T y, int *quotient) \
    { \
        unsigned __quotient; \
        T __left = __divide_exactly(x, y, &__quotient), __lacking = fabs##f(y) - __left; \
        if (__left > __lacking || (__left == __lacking && __quotient & 1)) { \
            __left = -__lacking; \
            __quotient++; \
        } \
        *quotient = signbit(x) != signbit(y) ? -(int)(__quotient & 7) : (int)(__quotient & 7); \
        return signbit(x) ? -__left : __left; \
    } \
    __BC_BOTH T remainder##f(T x, T y) \
    { \
        int __quotient; \
        return remquo##f(x, y, &__quotient); \
    }

#define __BC_EXACT_FUNCTIONS(T, f, fraction_bits, bias) \
    __BC_DIRECT_FUNCTIONS(T, f) \
    __BC_ROUNDING_FUNCTIONS(T, f) \
    __BC_EXPONENT_FUNCTIONS(T, f, fraction_bits, bias) \
    __BC_REMAINDER_FUNCTIONS(T, f, fraction_bits - 1)

__BC_EXACT_FUNCTIONS(float, f, 23, 127)
__BC_EXACT_FUNCTIONS(double, , 52, 1023)

/* --use_fast_math chooses how the first two are defined. */
__BC_BOTH float sqrtf(float x);
__BC_DEVICE float fdividef(float x, float y);
__BC_UNARY(double, sqrt)

/* The hardware's estimate is within 1 ulp, but takes a denormal for zero. */
__BC_BOTH float rsqrtf(float x)
{
    bool __is_tiny = !__builtin_flushes_denormals() && __builtin_issubnormal(x);
    float __estimate = __builtin_approx_rsqrt(__is_tiny ? x * 0x1p24f : x);
    return __is_tiny ? __estimate * 0x1p12f : __estimate;
}

/* One step of third order takes the estimate's 23 bits beyond 53. */
__BC_BOTH double rsqrt(double x)
{
    double __y = __builtin_approx_rsqrt(x), __error = fma(-__builtin_mul_rn(x, __y), __y, 1.0);
    return isnormal(__y) ? fma(__y * __error, fma(__error, 0.375, 0.5), __y) : __y;
}

__BC_DEVICE double fdivide(double x, double y) { return x / y; }
__BC_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
/* Within 2 ulp where the divisor's magnitude is at most 2^126, as in CUDA. The hardware takes a denormal for zero. */
__BC_DEVICE float __fdividef(float x, float y)
{
    float __scale = !__builtin_flushes_denormals() && fabsf(y) < 0x1p-126f ? 0x1p24f : 1.0f;
    return x * __scale * __builtin_approx_rcp(y * __scale);
}
