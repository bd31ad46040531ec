/* unflushed.h - math functions of floats that take and give denormals even under -ftz=true, for bfloat16.
 * Without that option, each is the plain function. */
#pragma once
#include <barracuda/common/denormals.h>

/* `correction` turns the function of x 2^32 into that of x. */
#define __BC_FROM_DENORMAL(name, correction) \
    __BC_DEVICE float __unflushed_##name(float x) \
    { \
        bool __is_tiny = __builtin_flushes_denormals() && __has_no_exponent(x); \
        float __y = name(__unflushed_product(x, __is_tiny ? 0x1p32f : 1)); \
        return __is_tiny ? __y correction : __y; \
    }
__BC_FROM_DENORMAL(sqrtf, * 0x1p-16f)
__BC_FROM_DENORMAL(rsqrtf, * 0x1p16f)
__BC_FROM_DENORMAL(log2f, - 32)
__BC_FROM_DENORMAL(logf, - (float)(32 * M_LN2))
__BC_FROM_DENORMAL(log10f, - (float)(32 * M_LN2 / M_LN10))

/* A small power is the square of its root, which is normal. */
#define __BC_TO_DENORMAL(name) \
    __BC_DEVICE float __unflushed_##name(float x) \
    { \
        bool __is_small = __builtin_flushes_denormals() && x < -32; \
        float __y = name(__is_small ? x / 2 : x); \
        return __unflushed_product(__y, __is_small ? __y : 1); \
    }
__BC_TO_DENORMAL(expf)
__BC_TO_DENORMAL(exp2f)
__BC_TO_DENORMAL(exp10f)

#define __BC_KEEPS_DENORMAL(name) \
    __BC_DEVICE float __unflushed_##name(float x) { return __builtin_flushes_denormals() && __has_no_exponent(x) ? x : name(x); }
__BC_KEEPS_DENORMAL(sinf)
__BC_KEEPS_DENORMAL(tanhf)
