/* extremes.h - the minimum and maximum intrinsics for dynamic programming, which host code has too. */
#pragma once

#define __BC_EXTREMES inline __host__ __device__

#define __BC_EXTREME_OF_WORDS(which, kind, T, sign) \
    __BC_EXTREMES T __vib##which##_##kind(T a, T b, bool *is_first) { return (*is_first = a sign b) ? a : b; } \
    __BC_EXTREMES T __vi##which##3_##kind(T a, T b, T c) { return which(which(a, b), c); } \
    __BC_EXTREMES T __viadd##which##_##kind(T a, T b, T c) { return which((T)((unsigned)a + (unsigned)b), c); }

#define __BC_EXTREME_OF_HALVES(which, kind, T, sign) \
    __BC_EXTREMES unsigned __vib##which##_##kind(unsigned a, unsigned b, bool *high_is_first, bool *low_is_first) \
    { \
        *high_is_first = (T)(a >> 16) sign (T)(b >> 16), *low_is_first = (T)a sign (T)b; \
        return ((*high_is_first ? a : b) & 0xffff0000) | ((*low_is_first ? a : b) & 0xffff); \
    } \
    __BC_EXTREMES unsigned __vi##which##3_##kind(unsigned a, unsigned b, unsigned c) \
    { \
        bool __high, __low; \
        return __vib##which##_##kind(__vib##which##_##kind(a, b, &__high, &__low), c, &__high, &__low); \
    } \
    __BC_EXTREMES unsigned __viadd##which##_##kind(unsigned a, unsigned b, unsigned c) \
    { return __vi##which##3_##kind(((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff), c, c); }

#define __BC_EXTREME_ABOVE_ZERO(which, kind, T) \
    __BC_EXTREMES T __vi##which##3_##kind##_relu(T a, T b, T c) \
    { return __vimax3_##kind(__vi##which##3_##kind(a, b, c), 0, 0); } \
    __BC_EXTREMES T __vi##which##_##kind##_relu(T a, T b) { return __vi##which##3_##kind##_relu(a, b, b); } \
    __BC_EXTREMES T __viadd##which##_##kind##_relu(T a, T b, T c) \
    { return __vimax3_##kind(__viadd##which##_##kind(a, b, c), 0, 0); }

#define __BC_ALL_EXTREMES(which, sign) \
    __BC_EXTREME_OF_WORDS(which, s32, int, sign) __BC_EXTREME_OF_WORDS(which, u32, unsigned, sign) \
    __BC_EXTREME_OF_HALVES(which, s16x2, short, sign) __BC_EXTREME_OF_HALVES(which, u16x2, unsigned short, sign) \
    __BC_EXTREME_ABOVE_ZERO(which, s32, int) __BC_EXTREME_ABOVE_ZERO(which, s16x2, unsigned)
__BC_ALL_EXTREMES(max, >=)
__BC_ALL_EXTREMES(min, <=)
