/* simd.h - the intrinsics that treat a word as two halves or four bytes. */
#pragma once

/* `lane` is a formula of the ints __a and __b, which hold one lane of each argument. */
#define __BC_OVER_LANES(Lane, combine) \
    unsigned __result = 0; \
    _Pragma("unroll") for (int __shift = 0; __shift < 32; __shift += 8 * (int)sizeof(Lane)) { \
        const int __mask = (1 << 8 * (int)sizeof(Lane)) - 1, __a = (Lane)(a >> __shift), __b = (Lane)(b >> __shift); \
        combine; \
    } \
    return __result;
#define __BC_LANES(name, Lane, lane) \
    __BC_DEVICE unsigned name(unsigned a, unsigned b) \
    { __BC_OVER_LANES(Lane, __result |= (unsigned)((lane) & __mask) << __shift) }
#define __BC_CLAMP(value, low, high) __builtin_min(__builtin_max(value, low), high)

/* A comparison gives all ones from __vcmp, and 1 from __vset. */
#define __BC_LANE_RELATION(name, Lane, sign) \
    __BC_LANES(__vcmp##name, Lane, -(__a sign __b)) __BC_LANES(__vset##name, Lane, __a sign __b)

#define __BC_SIGNED_OR_NOT(s, n, Lane, saturating, low, high) \
    __BC_LANES(__vadd##saturating##n, Lane, __BC_CLAMP(__a + __b, low, high)) \
    __BC_LANES(__vsub##saturating##n, Lane, __BC_CLAMP(__a - __b, low, high)) \
    __BC_LANES(__vmin##s##n, Lane, __builtin_min(__a, __b)) \
    __BC_LANES(__vmax##s##n, Lane, __builtin_max(__a, __b)) \
    __BC_LANES(__vabsdiff##s##n, Lane, __builtin_max(__a - __b, __b - __a)) \
    __BC_LANES(__vavg##s##n, Lane, (__a + __b + (__a + __b >= 0)) >> 1) \
    __BC_LANE_RELATION(lt##s##n, Lane, <) __BC_LANE_RELATION(le##s##n, Lane, <=) \
    __BC_LANE_RELATION(gt##s##n, Lane, >) __BC_LANE_RELATION(ge##s##n, Lane, >=) \
    __BC_DEVICE unsigned __vsad##s##n(unsigned a, unsigned b) \
    { __BC_OVER_LANES(Lane, __result += (unsigned)__builtin_max(__a - __b, __b - __a)) }

/* `tops` has the highest bit of each lane, which is left out of a sum so that no carry crosses lanes. */
#define __BC_SIMD(n, Lane, highest, tops) \
    __BC_SIGNED_OR_NOT(s, n, signed Lane, ss, -highest - 1, highest) \
    __BC_SIGNED_OR_NOT(u, n, unsigned Lane, us, 0, 2 * highest + 1) \
    __BC_LANE_RELATION(eq##n, unsigned Lane, ==) __BC_LANE_RELATION(ne##n, unsigned Lane, !=) \
    __BC_DEVICE unsigned __vadd##n(unsigned a, unsigned b) { return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops); } \
    __BC_DEVICE unsigned __vsub##n(unsigned a, unsigned b) { return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops); } \
    __BC_DEVICE unsigned __vhaddu##n(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~tops); } \
    __BC_DEVICE unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); } \
    __BC_DEVICE unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); } \
    __BC_DEVICE unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); } \
    __BC_DEVICE unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }
__BC_SIMD(2, short, 0x7fff, 0x80008000u)
__BC_SIMD(4, char, 0x7f, 0x80808080u)
