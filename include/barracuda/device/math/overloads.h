/* overloads.h - the math functions of device code: their C++ overloads, and their names in std. */
#pragma once
#include <math.h>

#include <barracuda/device/exact_math.h>
#include <barracuda/common/min_max.h>

/* An integer argument, or a mix of types, makes a call one to the double function. */
template <class _Result, bool _HasClass> struct __unless_class {};
template <class _Result> struct __unless_class<_Result, false> { typedef _Result type; };
#define __BC_IS_CLASS(T) __is_class(T) || __is_union(T)
#define __BC_PROMOTING_1(Result, name) \
    template <class _A> __BC_BOTH typename __unless_class<Result, __BC_IS_CLASS(_A)>::type name(_A x) \
    { return name((double)x); }
#define __BC_PROMOTING_2(Result, name) \
    template <class _A, class _B> \
    __BC_BOTH typename __unless_class<Result, __BC_IS_CLASS(_A) || __BC_IS_CLASS(_B)>::type name(_A x, _B y) \
    { return name((double)x, (double)y); }

#define __BC_IN_STD(name) namespace std { using ::name; using ::name##f; }
#define __BC_OVERLOAD(Result, name, parameters, arguments) \
    __BC_BOTH Result name parameters { return name##f arguments; }
#define __BC_OVERLOADS_1(name) \
    __BC_OVERLOAD(float, name, (float x), (x)) __BC_PROMOTING_1(double, name) __BC_IN_STD(name)
#define __BC_OVERLOADS_2(name) \
    __BC_OVERLOAD(float, name, (float x, float y), (x, y)) __BC_PROMOTING_2(double, name) __BC_IN_STD(name)
#define __BC_OVERLOADS_TO(Integer, name) \
    __BC_OVERLOAD(Integer, name, (float x), (x)) __BC_PROMOTING_1(Integer, name) __BC_IN_STD(name)
#define __BC_OVERLOADS_WITH(Second, name) \
    __BC_OVERLOAD(float, name, (float x, Second y), (x, y)) \
    template <class _A> __BC_BOTH typename __unless_class<double, __BC_IS_CLASS(_A)>::type name(_A x, Second y) \
    { return name((double)x, y); } \
    __BC_IN_STD(name)

__BC_OVERLOADS_1(fabs) __BC_OVERLOADS_1(sqrt) __BC_OVERLOADS_1(logb)
__BC_OVERLOADS_1(floor) __BC_OVERLOADS_1(ceil) __BC_OVERLOADS_1(trunc)
__BC_OVERLOADS_1(rint) __BC_OVERLOADS_1(nearbyint) __BC_OVERLOADS_1(round)
__BC_OVERLOADS_2(fmin) __BC_OVERLOADS_2(fmax) __BC_OVERLOADS_2(fdim) __BC_OVERLOADS_2(copysign)
__BC_OVERLOADS_2(fmod) __BC_OVERLOADS_2(remainder) __BC_OVERLOADS_2(nextafter)
__BC_OVERLOADS_TO(long, lround) __BC_OVERLOADS_TO(long long, llround)
__BC_OVERLOADS_TO(long, lrint) __BC_OVERLOADS_TO(long long, llrint) __BC_OVERLOADS_TO(int, ilogb)
__BC_OVERLOADS_WITH(int, ldexp) __BC_OVERLOADS_WITH(int, scalbn) __BC_OVERLOADS_WITH(long, scalbln)
__BC_OVERLOADS_WITH(int *, frexp)
__BC_OVERLOAD(float, modf, (float x, float *whole), (x, whole)) __BC_IN_STD(modf)
__BC_OVERLOAD(float, remquo, (float x, float y, int *quotient), (x, y, quotient)) __BC_IN_STD(remquo)
__BC_OVERLOAD(float, rsqrt, (float x), (x))
__BC_OVERLOAD(float, fma, (float x, float y, float z), (x, y, z))
template <class _A, class _B, class _C>
__BC_BOTH typename __unless_class<double, __BC_IS_CLASS(_A) || __BC_IS_CLASS(_B) || __BC_IS_CLASS(_C)>::type
fma(_A x, _B y, _C z) { return fma((double)x, (double)y, (double)z); }
__BC_IN_STD(fma) __BC_IN_STD(nan)

#define __BC_CLASSIFIER(Result, name) __BC_PROMOTING_1(Result, name) namespace std { using ::name; }
__BC_CLASSIFIER(bool, isnan) __BC_CLASSIFIER(bool, isinf) __BC_CLASSIFIER(bool, isfinite)
__BC_CLASSIFIER(bool, isnormal) __BC_CLASSIFIER(bool, signbit) __BC_CLASSIFIER(int, fpclassify)

#define __BC_COMPARISON(name, condition) \
    template <class _A, class _B> __BC_BOTH bool name(_A x, _B y) { return condition; } \
    namespace std { using ::name; }
__BC_COMPARISON(isgreater, x > y) __BC_COMPARISON(isgreaterequal, x >= y)
__BC_COMPARISON(isless, x < y) __BC_COMPARISON(islessequal, x <= y)
__BC_COMPARISON(islessgreater, x < y || x > y) __BC_COMPARISON(isunordered, x != x || y != y)

/* The most negative integer is its own magnitude, as on the hardware. */
#define __BC_ABS(T, name) __BC_BOTH T name(T x) { return __builtin_max(x, (T)(0 - (unsigned T)x)); }
__BC_ABS(int, abs) __BC_ABS(long, abs) __BC_ABS(long long, abs) __BC_ABS(long, labs) __BC_ABS(long long, llabs)
__BC_BOTH float abs(float x) { return __builtin_fabsf(x); }
__BC_BOTH double abs(double x) { return __builtin_fabs(x); }
namespace std { using ::abs; using ::labs; using ::llabs; }

#include <barracuda/device/math/functions.h>

__BC_OVERLOADS_1(exp) __BC_OVERLOADS_1(exp2) __BC_OVERLOADS_1(expm1) __BC_OVERLOADS_1(cbrt)
__BC_OVERLOADS_1(log) __BC_OVERLOADS_1(log2) __BC_OVERLOADS_1(log10) __BC_OVERLOADS_1(log1p)
__BC_OVERLOADS_1(sin) __BC_OVERLOADS_1(cos) __BC_OVERLOADS_1(tan)
__BC_OVERLOADS_1(asin) __BC_OVERLOADS_1(acos) __BC_OVERLOADS_1(atan)
__BC_OVERLOADS_1(sinh) __BC_OVERLOADS_1(cosh) __BC_OVERLOADS_1(tanh)
__BC_OVERLOADS_1(asinh) __BC_OVERLOADS_1(acosh) __BC_OVERLOADS_1(atanh)
__BC_OVERLOADS_1(erf) __BC_OVERLOADS_1(erfc) __BC_OVERLOADS_1(tgamma) __BC_OVERLOADS_1(lgamma)
__BC_OVERLOADS_2(pow) __BC_OVERLOADS_2(atan2) __BC_OVERLOADS_2(hypot)

/* CUDA's own functions are not in std. */
#define __BC_EXTRA(name) __BC_OVERLOAD(float, name, (float x), (x)) __BC_PROMOTING_1(double, name)
__BC_EXTRA(exp10) __BC_EXTRA(rcbrt) __BC_EXTRA(sinpi) __BC_EXTRA(cospi)
__BC_EXTRA(erfinv) __BC_EXTRA(erfcinv) __BC_EXTRA(erfcx) __BC_EXTRA(normcdf) __BC_EXTRA(normcdfinv)
__BC_EXTRA(j0) __BC_EXTRA(j1) __BC_EXTRA(y0) __BC_EXTRA(y1) __BC_EXTRA(cyl_bessel_i0) __BC_EXTRA(cyl_bessel_i1)
__BC_OVERLOAD(float, jn, (int order, float x), (order, x))
__BC_OVERLOAD(float, yn, (int order, float x), (order, x))
__BC_OVERLOAD(void, sincos, (float x, float *sine, float *cosine), (x, sine, cosine))
__BC_OVERLOAD(void, sincospi, (float x, float *sine, float *cosine), (x, sine, cosine))
