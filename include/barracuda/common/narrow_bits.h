/* narrow_bits.h - conversions between float and the bits of narrower floats, for host and device. */
#pragma once
#include <barracuda/common/denormals.h>
#include <vector_types.h>

#define __BC_NARROW __host__ __device__ __forceinline__

template <class _To, class _From> __BC_NARROW _To __same_bits(const _From &from)
{
    _To __to;
    __builtin_memcpy((void *)&__to, (const void *)&from, sizeof __to);
    return __to;
}

/* Magnitudes compare as their bits do, whether or not denormals are flushed. */
__BC_NARROW unsigned __magnitude_bits(float x) { return __same_bits<unsigned>(x) & 0x7fffffff; }

/* These round to odd: an inexact result has its last bit set, so that rounding it again gives the right answer. */
__BC_NARROW float __odd_float(float nearest, bool is_inexact, unsigned is_too_large)
{
    unsigned __bits = __same_bits<unsigned>(nearest);
    return __same_bits<float>(is_inexact ? (__bits - is_too_large) | 1 : __bits);
}
__BC_NARROW float __odd_float(double x)
{
    float __near = __unflushed_float(x);
    double __exact = __builtin_fabs(x), __nearest = __builtin_fabs(__unflushed_double(__near));
    return __odd_float(__near, __nearest < __exact || __nearest > __exact, __nearest > __exact);
}
__BC_NARROW float __odd_float(unsigned long long x)
{
    unsigned long long __dropped = x >> 24 ? ~0ull >> (24 + __builtin_clzll(x)) : 0;
    return (float)((x & ~__dropped) | (x & __dropped ? __dropped + 1 : 0));
}
__BC_NARROW float __odd_float(long long x) { return x < 0 ? -__odd_float(0ull - x) : __odd_float(0ull + x); }

/* For a format with so many fraction bits and this bias, to nearest even. The result may be beyond its range. */
__BC_NARROW unsigned __narrow_magnitude(float x, int fraction, int bias)
{
    unsigned __bits = __magnitude_bits(x), __shift = 23 - fraction;
    if (__bits < (unsigned)(128 - bias) << 23)
        return (unsigned)__builtin_rintf(__builtin_ldexpf(__builtin_fabsf(x), bias - 1 + fraction));
    __bits -= (unsigned)(127 - bias) << 23;
    return (__bits + (1u << (__shift - 1)) - 1 + (__bits >> __shift & 1)) >> __shift;
}
__BC_NARROW float __widen_magnitude(unsigned bits, int fraction, int bias)
{
    if (!(bits >> fraction))
        return __builtin_ldexpf((float)bits, 1 - bias - fraction);
    return __same_bits<float>((bits << (23 - fraction)) + ((unsigned)(127 - bias) << 23));
}

#ifdef __CUDA_ARCH__
__BC_NARROW unsigned short __half_from_float(float x) { return (unsigned short)__builtin_to_half(x); }
__BC_NARROW float __half_to_float(unsigned short bits) { return __builtin_from_half(bits); }
#else
inline unsigned short __half_from_float(float x)
{
    unsigned __bits = __narrow_magnitude(x, 10, 15), __sign = __same_bits<unsigned>(x) >> 31 << 15;
    return (unsigned short)(x != x ? 0x7fff : __sign | (__bits < 0x7c00 ? __bits : 0x7c00));
}
inline float __half_to_float(unsigned short bits)
{
    unsigned __rest = bits & 0x7fff;
    float __x = __rest < 0x7c00 ? __widen_magnitude(__rest, 10, 15) : __builtin_inff();
    return __rest > 0x7c00 ? __builtin_nanf("") : bits >> 15 ? -__x : __x;
}
#endif

__BC_NARROW unsigned short __bfloat16_from_float(float x)
{
    unsigned __bits = __same_bits<unsigned>(x);
    return (unsigned short)(x != x ? 0x7fff : (__bits + 0x7fff + (__bits >> 16 & 1)) >> 16);
}
__BC_NARROW float __bfloat16_to_float(unsigned short bits) { return __same_bits<float>((unsigned)bits << 16); }

/* a * b + c, rounded to odd, where a * b is exact. */
__BC_NARROW float __odd_fma(float a, float b, float c)
{
    float __sum = __unflushed_fma(a, b, c), __from_c = __unflushed_fma(-a, b, __sum);
    float __product_error = __unflushed_fma(a, b, __unflushed_sum(__from_c, -__sum));
    unsigned __error = __same_bits<unsigned>(__unflushed_sum(__product_error, __unflushed_sum(c, -__from_c)));
    bool __is_inexact = 2 * __error - 1 < 2 * 0x7f800000u; /* neither zero nor NaN */
    return __odd_float(__sum, __is_inexact, (__error ^ __same_bits<unsigned>(__sum)) >> 31);
}

/* Two floats that compare as the narrow values do. Two bfloat16 denormals are also denormals as halves, which stay. */
__BC_NARROW float2 __half_comparable(unsigned short a, unsigned short b) { return {__half_to_float(a), __half_to_float(b)}; }
__BC_NARROW float2 __bfloat16_comparable(unsigned short a, unsigned short b)
{
#ifdef __CUDA_ARCH__
    if (__builtin_flushes_denormals() && !((a | b) & 0x7f80))
        return __half_comparable(a, b);
#endif
    return {__bfloat16_to_float(a), __bfloat16_to_float(b)};
}

/* Towards zero and saturating, as on the device. NaN gives 0, or in 64 bits only the top one. */
template <class _Integer> __BC_NARROW _Integer __saturated(float x)
{
#ifdef __CUDA_ARCH__
    if (sizeof(_Integer) >= 4)
        return (_Integer)x;
#endif
    const bool __has_sign = (_Integer)-1 < 0;
    const _Integer __highest = (_Integer)(~0ull >> (64 - 8 * sizeof(_Integer) + __has_sign));
    const _Integer __lowest = (_Integer)~__highest;
    if (x != x)
        return (_Integer)(1ull << 63);
    if (x >= (float)__highest)
        return __highest;
    return x <= (float)__lowest ? __lowest : (_Integer)x;
}
