/* simd.h - the intrinsics that treat a word as two halves or four bytes.
 *
 * They work on all lanes at once. `tops` has the highest bit of each lane, which is left out of a sum so that no carry
 * crosses lanes. A condition is first found in those bits, and then spread over its lanes. */
#pragma once

__BC_DEVICE unsigned __chosen_bits(unsigned mask, unsigned set, unsigned clear) { return ((set ^ clear) & mask) ^ clear; }

#define __BC_PACKED(name, result) __BC_DEVICE unsigned name(unsigned a, unsigned b) { return result; }

/* A comparison gives all ones from __vcmp, and 1 from __vset. */
#define __BC_LANE_RELATION(name, n, tops, holds) \
    __BC_PACKED(__vcmp##name##n, __spread##n(holds)) __BC_PACKED(__vset##name##n, ((holds) & tops) >> (32 / n - 1))

/* Flipping the top bits by `bias` turns signed order into unsigned. */
#define __BC_SIGNED_OR_NOT(s, n, tops, bias) \
    __BC_PACKED(__less##s##n, __borrows##n(a ^ bias, b ^ bias)) \
    __BC_LANE_RELATION(lt##s, n, tops, __less##s##n(a, b)) __BC_LANE_RELATION(le##s, n, tops, ~__less##s##n(b, a)) \
    __BC_LANE_RELATION(gt##s, n, tops, __less##s##n(b, a)) __BC_LANE_RELATION(ge##s, n, tops, ~__less##s##n(a, b)) \
    __BC_PACKED(__vmin##s##n, __chosen_bits(__vcmplt##s##n(a, b), a, b)) \
    __BC_PACKED(__vmax##s##n, __chosen_bits(__vcmplt##s##n(a, b), b, a)) \
    __BC_PACKED(__vabsdiff##s##n, (__vmax##s##n(a, b) ^ bias) - (__vmin##s##n(a, b) ^ bias)) \
    __BC_PACKED(__vsad##s##n, __sum_of_lanes##n(__vabsdiff##s##n(a, b)))

__BC_DEVICE unsigned __sum_of_lanes2(unsigned a) { return (a & 0xffff) + (a >> 16); }
__BC_DEVICE unsigned __sum_of_lanes4(unsigned a) { return __builtin_udot4(a, 0x01010101, 0); }

#define __BC_SIMD(n, tops) \
    __BC_DEVICE unsigned __spread##n(unsigned flags) { return ((flags & tops) << 1) - ((flags & tops) >> (32 / n - 1)); } \
    __BC_PACKED(__vadd##n, ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops)) \
    __BC_PACKED(__vsub##n, ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops)) \
    __BC_PACKED(__vhaddu##n, (a & b) + ((a ^ b) >> 1 & ~tops)) \
    __BC_PACKED(__vavgu##n, (a | b) - ((a ^ b) >> 1 & ~tops)) \
    __BC_PACKED(__borrows##n, __vhaddu##n(~a, b)) \
    __BC_PACKED(__differences##n, (((a ^ b) & ~tops) + ~tops) | (a ^ b)) \
    __BC_LANE_RELATION(eq, n, tops, ~__differences##n(a, b)) __BC_LANE_RELATION(ne, n, tops, __differences##n(a, b)) \
    __BC_SIGNED_OR_NOT(s, n, tops, tops) \
    __BC_SIGNED_OR_NOT(u, n, tops, 0) \
    /* Halves round away from zero, so down where the floor of the mean is negative. */ \
    __BC_PACKED(__vavgs##n, __chosen_bits(__spread##n(__vhaddu##n(a ^ tops, b ^ tops)), __vavgu##n(a ^ tops, b ^ tops), \
                                          __vhaddu##n(a ^ tops, b ^ tops)) ^ tops) \
    __BC_PACKED(__vaddus##n, __vadd##n(a, b) | __spread##n(__vhaddu##n(a, b))) \
    __BC_PACKED(__vsubus##n, __vsub##n(a, b) & ~__spread##n(__borrows##n(a, b))) \
    /* Where a signed result overflows, it becomes the limit on the side of a. */ \
    __BC_DEVICE unsigned __saturated##n(unsigned a, unsigned result, unsigned may_overflow) \
    { return __chosen_bits(__spread##n(may_overflow & (a ^ result)), ~tops ^ __spread##n(a), result); } \
    __BC_PACKED(__vaddss##n, __saturated##n(a, __vadd##n(a, b), ~(a ^ b))) \
    __BC_PACKED(__vsubss##n, __saturated##n(a, __vsub##n(a, b), a ^ b)) \
    __BC_DEVICE unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); } \
    __BC_DEVICE unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); } \
    __BC_DEVICE unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); } \
    __BC_DEVICE unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }
__BC_SIMD(2, 0x80008000u)
__BC_SIMD(4, 0x80808080u)
