/* functions.h - the public names of the functions that are not exact, and the fast intrinsics. */
#pragma once
#include <barracuda/device/math/bessel.h>
#include <barracuda/device/math/special.h>

/* 2^(x factor), for a positive factor. Testing x, and not the product, lets the scaling join that product in an fma. */
__BC_DEVICE float __fast_exp2(float x, float factor)
{
    bool is_tiny = !__builtin_flushes_denormals() && x < -125 / factor;
    return __builtin_approx_exp2(x * factor + (is_tiny ? 64.0f : -0.0f)) * (is_tiny ? 0x1p-64f : 1.0f);
}

/* The hardware's instructions, with no more than a change of unit, and scaling around denormals unless those are flushed. */
__BC_DEVICE float __expf(float x) { return __fast_exp2(x, M_LOG2Ef); }
__BC_DEVICE float __exp10f(float x) { return __fast_exp2(x, (float)(M_LN10 / M_LN2)); }
__BC_DEVICE float __log2f(float x) { return __log2_of(x); }
__BC_DEVICE float __logf(float x) { return __log2_of(x) * M_LN2f; }
__BC_DEVICE float __log10f(float x) { return __log2_of(x) * (float)(M_LN2 / M_LN10); }
__BC_DEVICE float __powf(float x, float y) { return __exp2_of(y * __log2_of(x)); }
__BC_DEVICE float __sinf(float x) { return __builtin_approx_sin(x * (float)(0.5 / M_PI)); }
__BC_DEVICE float __cosf(float x) { return __builtin_approx_cos(x * (float)(0.5 / M_PI)); }
__BC_DEVICE float __tanf(float x) { return __sinf(x) * __builtin_approx_rcp(__cosf(x)); }
__BC_DEVICE float __tanhf(float x) { return __tanh_of(x); }
__BC_DEVICE void __sincosf(float x, float *sine, float *cosine)
{
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

/* --use_fast_math chooses how these are defined. */
#define __BC_REPLACEABLE(define) \
    define(exp) define(exp10) define(log) define(log10) define(sin) define(cos) define(tan)
#define __BC_DECLARE_FLOAT(name) __BC_BOTH float name##f(float x);
#define __BC_DEFINE_FLOAT(name) __BC_BOTH float name##f(float x) { return __##name##_of(x); }
#define __BC_DEFINE_DOUBLE(name) __BC_BOTH double name(double x) { return __##name##_of(x); }
#define __BC_DEFINE(name) __BC_DEFINE_FLOAT(name) __BC_DEFINE_DOUBLE(name)
__BC_REPLACEABLE(__BC_DECLARE_FLOAT)
__BC_REPLACEABLE(__BC_DEFINE_DOUBLE)
__BC_BOTH float powf(float x, float y);
__BC_BOTH void sincosf(float x, float *sine, float *cosine);
#ifdef __BARRACUDA_FAST_MATH__
#include <barracuda/device/math/replaced.h>
#else
#include <barracuda/device/math/accurate.h>
#endif

__BC_DEFINE(exp2) __BC_DEFINE(expm1) __BC_DEFINE(log2) __BC_DEFINE(log1p) __BC_DEFINE(cbrt) __BC_DEFINE(rcbrt)
__BC_DEFINE(sinpi) __BC_DEFINE(cospi) __BC_DEFINE(asin) __BC_DEFINE(acos) __BC_DEFINE(atan)
__BC_DEFINE(sinh) __BC_DEFINE(cosh) __BC_DEFINE(tanh) __BC_DEFINE(asinh) __BC_DEFINE(acosh) __BC_DEFINE(atanh)
__BC_DEFINE(erf) __BC_DEFINE(erfc) __BC_DEFINE(erfcx) __BC_DEFINE(erfinv) __BC_DEFINE(erfcinv)
__BC_DEFINE(normcdf) __BC_DEFINE(normcdfinv) __BC_DEFINE(tgamma) __BC_DEFINE(lgamma)

__BC_BOTH double pow(double x, double y) { return __pow_of(x, y); }
__BC_BOTH void sincos(double x, double *sine, double *cosine) { __sincos_of(x, sine, cosine); }

#define __BC_LENGTH(T, name, is_inverted, parameters, ...) \
    __BC_BOTH T name parameters \
    { \
        T parts[] = {__VA_ARGS__}; \
        return __length_of(sizeof parts / sizeof *parts, parts, is_inverted); \
    }
#define __BC_LENGTHS(T, f, r, is_inverted) \
    __BC_LENGTH(T, r##hypot##f, is_inverted, (T x, T y), x, y) \
    __BC_LENGTH(T, r##norm3d##f, is_inverted, (T x, T y, T z), x, y, z) \
    __BC_LENGTH(T, r##norm4d##f, is_inverted, (T x, T y, T z, T w), x, y, z, w) \
    __BC_DEVICE T r##norm##f(int count, const T *parts) { return __length_of(count, parts, is_inverted); }

#define __BC_OTHER_SHAPES(T, f) \
    __BC_LENGTHS(T, f, , false) \
    __BC_LENGTHS(T, f, r, true) \
    __BC_BOTH T atan2##f(T y, T x) { return __atan2_of(y, x); } \
    __BC_BOTH void sincospi##f(T x, T *sine, T *cosine) \
    { \
        *sine = __sinpi_of(x); \
        *cosine = __cospi_of(x); \
    } \
    __BC_BOTH T j0##f(T x) { return (T)__first_bessel(0, x); } \
    __BC_BOTH T j1##f(T x) { return (T)__first_bessel(1, x); } \
    __BC_BOTH T y0##f(T x) { return (T)__second_bessel(0, x); } \
    __BC_BOTH T y1##f(T x) { return (T)__second_bessel(1, x); } \
    __BC_BOTH T jn##f(int order, T x) { return (T)__jn_of(order, x); } \
    __BC_BOTH T yn##f(int order, T x) { return (T)__yn_of(order, x); } \
    __BC_BOTH T cyl_bessel_i0##f(T x) { return (T)__modified_bessel(0, x); } \
    __BC_BOTH T cyl_bessel_i1##f(T x) { return (T)__modified_bessel(1, x); }
__BC_OTHER_SHAPES(float, f)
__BC_OTHER_SHAPES(double, )
