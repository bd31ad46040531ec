/* denormals.h - float operations that keep denormals even under -ftz=true, where the hardware flushes them in a whole
 * kernel. bfloat16 and the __fmaf_ieee intrinsics need these. Without that option, and on the host, each is the plain
 * operation. */
#pragma once

#ifdef __CUDA_ARCH__
__BC_DEVICE bool __has_no_exponent(float x) { return !(__builtin_float_as_uint(x) & 0x7f800000); }

/* What the hardware would make of a result that was put together from bits. */
__BC_DEVICE float __flushed_as_usual(float x)
{
    return __builtin_flushes_denormals() && __has_no_exponent(x) ? __builtin_copysignf(0, x) : x;
}

__BC_DEVICE float __unflushed_fma(float x, float y, float z)
{
    return __builtin_flushes_denormals() ? __builtin_ieee_fma(x, y, z) : __builtin_fmaf(x, y, z);
}
__BC_DEVICE float __unflushed_sum(float x, float y)
{
    return __builtin_flushes_denormals() ? __builtin_ieee_fma(x, 1, y) : __builtin_add_rn(x, y);
}
__BC_DEVICE float __unflushed_product(float x, float y)
{
    return __builtin_flushes_denormals() ? __builtin_ieee_fma(x, y, -0.0f) : __builtin_mul_rn(x, y);
}

/* The scaling keeps the divisor and its reciprocal normal. The error, under 2 ulp, cannot show in a bfloat16. */
__BC_DEVICE float __unflushed_quotient(float x, float y)
{
    if (!__builtin_flushes_denormals())
        return x / y;
    float __scale = __builtin_fabsf(y) > 0x1p64f ? 0x1p-32f : 1;
    __scale = __has_no_exponent(y) ? 0x1p32f : __scale;
    float __reciprocal = __builtin_approx_rcp(__unflushed_product(y, __scale));
    return __unflushed_product(__unflushed_product(x, __scale), __reciprocal);
}

/* A denormal's bits, as an integer, count its units of 2^-149. */
__BC_DEVICE double __unflushed_double(float x)
{
    if (!__builtin_flushes_denormals() || !__has_no_exponent(x))
        return x;
    return __builtin_copysign(__builtin_float_as_uint(__builtin_fabsf(x)) * 0x1p-149, x);
}
__BC_DEVICE float __unflushed_float(double x)
{
    if (!__builtin_flushes_denormals() || !(__builtin_fabs(x) < 0x1p-126))
        return (float)x;
    unsigned __units = (unsigned)__builtin_to_int(__builtin_rint(__builtin_fabs(x) * 0x1p149));
    return __builtin_copysignf(__builtin_uint_as_float(__units), (float)x);
}
#else
inline float __unflushed_fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline float __unflushed_sum(float x, float y) { return x + y; }
inline float __unflushed_product(float x, float y) { return x * y; }
inline float __unflushed_quotient(float x, float y) { return x / y; }
inline double __unflushed_double(float x) { return x; }
inline float __unflushed_float(double x) { return (float)x; }
#endif
