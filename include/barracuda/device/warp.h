/* warp.h - votes, shuffles, matches and reductions. Those that take a mask wait for its lanes, wherever they are. */
#pragma once

__BC_DEVICE unsigned __activemask() { return __builtin_ballot(true); }
__BC_DEVICE unsigned __ballot_sync(unsigned mask, int predicate)
{
    return __builtin_ballot_among(predicate != 0, mask) & mask;
}
__BC_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__BC_DEVICE int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__BC_DEVICE int __uni_sync(unsigned mask, int predicate)
{
    return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}
__BC_DEVICE unsigned __ballot(int predicate) { return __builtin_ballot(predicate != 0); }
__BC_DEVICE int __any(int predicate) { return __builtin_ballot(predicate != 0) != 0; }
__BC_DEVICE int __all(int predicate) { return __builtin_ballot(predicate == 0) == 0; }

/* The lane that a shuffle reads. One that would fall outside its group of `width` lanes reads itself. */
__BC_DEVICE int __lane_for_shfl(int lane, int width)
{
    return ((int)__builtin_lane_id() & 31 & -width) | (lane & (width - 1));
}
__BC_DEVICE int __lane_for_shfl_up(unsigned delta, int width)
{
    unsigned __self = __builtin_lane_id();
    return (int)((__self & (width - 1)) >= (delta & 31) ? __self - (delta & 31) : __self);
}
__BC_DEVICE int __lane_for_shfl_down(unsigned delta, int width)
{
    unsigned __self = __builtin_lane_id();
    return (int)((__self & (width - 1)) + (delta & 31) < (unsigned)width ? __self + (delta & 31) : __self);
}
/* This one may also read an earlier group. */
__BC_DEVICE int __lane_for_shfl_xor(int flipped, int width)
{
    int __self = (int)__builtin_lane_id(), __other = __self ^ (flipped & 31);
    return (flipped & 31) < width || __other < __self ? __other : __self;
}

#define __BC_SHUFFLE(T, name, Operand) \
    __BC_DEVICE T __##name##_sync(unsigned mask, T value, Operand operand, int width = 32) \
    { return __builtin_shuffle_among(value, __lane_for_##name(operand, width), mask); } \
    __BC_DEVICE T __##name(T value, Operand operand, int width = 32) \
    { return __builtin_shuffle(value, __lane_for_##name(operand, width)); }

#define __BC_MATCH(T, Bits, match) \
    __BC_DEVICE unsigned __match_any_sync(unsigned mask, T value) \
    { \
        Bits __bits; \
        __builtin_memcpy(&__bits, &value, sizeof __bits); \
        return __builtin_##match##_among(__bits, mask); \
    } \
    __BC_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all_match) \
    { \
        Bits __bits; \
        __builtin_memcpy(&__bits, &value, sizeof __bits); \
        unsigned __members = __ballot_sync(mask, 1); \
        *all_match = __all_sync(mask, __bits == __builtin_shuffle_among(__bits, __builtin_ctz(__members), mask)); \
        return *all_match ? __members : 0; \
    }

#define __BC_WARP_FUNCTIONS(T, Bits, match) \
    __BC_SHUFFLE(T, shfl, int) \
    __BC_SHUFFLE(T, shfl_up, unsigned) \
    __BC_SHUFFLE(T, shfl_down, unsigned) \
    __BC_SHUFFLE(T, shfl_xor, int) \
    __BC_MATCH(T, Bits, match)

__BC_WARP_FUNCTIONS(int, unsigned, match32)
__BC_WARP_FUNCTIONS(unsigned, unsigned, match32)
__BC_WARP_FUNCTIONS(float, unsigned, match32)
__BC_WARP_FUNCTIONS(long, unsigned long, match64)
__BC_WARP_FUNCTIONS(unsigned long, unsigned long, match64)
__BC_WARP_FUNCTIONS(long long, unsigned long, match64)
__BC_WARP_FUNCTIONS(unsigned long long, unsigned long, match64)
__BC_WARP_FUNCTIONS(double, unsigned long, match64)

#define __BC_REDUCE(T, name) \
    __BC_DEVICE T __reduce_##name##_sync(unsigned mask, T value) { return __builtin_reduce_##name##_among(value, mask); }

__BC_REDUCE(int, add)
__BC_REDUCE(unsigned, add)
__BC_REDUCE(int, min)
__BC_REDUCE(unsigned, min)
__BC_REDUCE(int, max)
__BC_REDUCE(unsigned, max)
__BC_REDUCE(unsigned, and)
__BC_REDUCE(unsigned, or)
__BC_REDUCE(unsigned, xor)
