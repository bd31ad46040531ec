/* host_math.h - the functions that CUDA adds to the host's <math.h>, worked out in long double. */
#pragma once
#pragma GCC system_header
#include <math.h>

inline long double __barracuda_sinpi(long double x)
{
    long double whole = rintl(x);
    return x - whole == 0 ? copysignl(0, x) : sinl(M_PIl * (x - whole)) * (fmodl(whole, 2) != 0 ? -1 : 1);
}

/* Beyond 100, erfc is about to underflow, and a short asymptotic series is exact enough. */
inline long double __barracuda_erfcx(long double x)
{
    long double z = 0.5L / (x * x);
    return x > 100 ? (1 - z * (1 - 3 * z * (1 - 5 * z * (1 - 7 * z)))) * (M_2_SQRTPIl / 2) / x : expl(x * x) * erfcl(x);
}

/* Newton's method, on erf near zero and on the logarithm of erfc beyond. */
inline long double __barracuda_erfinv(long double x, long double complement)
{
    if (!(complement > 0))
        return complement == 0 ? copysignl(INFINITY, x) : NAN;
    long double size = fabsl(x), y = size < 0.5L ? size : sqrtl(-logl(complement));
    for (int i = 0; i < 6; i++)
        y += expl(y * y) / M_2_SQRTPIl * (size < 0.5L ? size - erfl(y) : logl(erfcl(y) / complement) * erfcl(y));
    return copysignl(y, x);
}

#define __BARRACUDA_C_FUNCTIONS(name, value) \
    inline double name(double argument) { long double x = argument; return (double)(value); } \
    inline float name##f(float x) { return (float)name((double)x); }
#define __BARRACUDA_OVERLOAD(name) inline float name(float x) { return name##f(x); }
#define __BARRACUDA_FUNCTIONS(name, value) __BARRACUDA_C_FUNCTIONS(name, value) __BARRACUDA_OVERLOAD(name)

#if !__GLIBC_PREREQ(2, 41)
__BARRACUDA_C_FUNCTIONS(sinpi, __barracuda_sinpi(x))
__BARRACUDA_C_FUNCTIONS(cospi, __barracuda_sinpi(0.5L - fabsl(remainderl(x, 2))))
#endif
#if !__GLIBC_PREREQ(2, 42)
__BARRACUDA_C_FUNCTIONS(rsqrt, 1 / sqrtl(x))
#endif
__BARRACUDA_OVERLOAD(sinpi) __BARRACUDA_OVERLOAD(cospi) __BARRACUDA_OVERLOAD(rsqrt)
__BARRACUDA_FUNCTIONS(rcbrt, 1 / cbrtl(x))
__BARRACUDA_FUNCTIONS(erfcx, __barracuda_erfcx(x))
__BARRACUDA_FUNCTIONS(erfinv, __barracuda_erfinv(x, 1 - fabsl(x)))
__BARRACUDA_FUNCTIONS(erfcinv, __barracuda_erfinv(1 - x, x > 1 ? 2 - x : x))
__BARRACUDA_FUNCTIONS(normcdf, erfcl(-x * M_SQRT1_2l) / 2)
__BARRACUDA_FUNCTIONS(normcdfinv, M_SQRT2l * __barracuda_erfinv(2 * x - 1, x > 0.5L ? 2 - 2 * x : 2 * x))
#undef __BARRACUDA_FUNCTIONS
#undef __BARRACUDA_OVERLOAD
#undef __BARRACUDA_C_FUNCTIONS

inline void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
inline void sincospif(float x, float *sine, float *cosine) { *sine = sinpif(x), *cosine = cospif(x); }
inline void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
