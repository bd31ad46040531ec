/* warp.h - votes, shuffles, matches and reductions. The lanes of a warp run in step, so a mask only selects. */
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

/* Each round of the loop settles the lanes that hold one value. */
#define __BC_MATCH(T, Bits) \
    __BC_DEVICE unsigned __match_any_sync(unsigned mask, T value) \
    { \
        Bits __bits; \
        __builtin_memcpy(&__bits, &value, sizeof __bits); \
        unsigned __peers = 0; \
        for (unsigned __left = __builtin_ballot_among(true, mask); __left;) { \
            bool __is_same = __bits == __builtin_shuffle(__bits, __builtin_ctz(__left)); \
            unsigned __group = __builtin_ballot(__is_same); \
            __peers = __is_same ? __group : __peers; \
            __left &= ~__group; \
        } \
        return __peers & mask; \
    } \
    __BC_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all_match) \
    { \
        Bits __bits; \
        __builtin_memcpy(&__bits, &value, sizeof __bits); \
        *all_match = __all_sync(mask, __bits == __builtin_shuffle(__bits, __builtin_ctz(mask & __activemask()))); \
        return *all_match ? mask : 0; \
    }

#define __BC_WARP_FUNCTIONS(T, Bits) \
    __BC_SHUFFLE(T, shfl, int) \
    __BC_SHUFFLE(T, shfl_up, unsigned) \
    __BC_SHUFFLE(T, shfl_down, unsigned) \
    __BC_SHUFFLE(T, shfl_xor, int) \
    __BC_MATCH(T, Bits)

__BC_WARP_FUNCTIONS(int, unsigned)
__BC_WARP_FUNCTIONS(unsigned, unsigned)
__BC_WARP_FUNCTIONS(float, unsigned)
__BC_WARP_FUNCTIONS(long, unsigned long)
__BC_WARP_FUNCTIONS(unsigned long, unsigned long)
__BC_WARP_FUNCTIONS(long long, unsigned long)
__BC_WARP_FUNCTIONS(unsigned long long, unsigned long)
__BC_WARP_FUNCTIONS(double, unsigned long)

/* A whole warp takes five steps; any other group takes its lanes one by one. */
#define __BC_REDUCE(T, name, combined) \
    __BC_DEVICE T __reduce_##name##_sync(unsigned mask, T value) \
    { \
        unsigned __members = mask & __builtin_ballot_among(true, mask); \
        T __a = value; \
        if (__members == 0xffffffff) { \
            _Pragma("unroll") for (int __distance = 16; __distance; __distance >>= 1) { \
                T __b = __builtin_shuffle(__a, (int)__builtin_lane_id() ^ __distance); \
                __a = combined; \
            } \
            return __a; \
        } \
        __a = __builtin_shuffle(value, __builtin_ctz(__members)); \
        while (__members &= __members - 1) { \
            T __b = __builtin_shuffle(value, __builtin_ctz(__members)); \
            __a = combined; \
        } \
        return __a; \
    }

__BC_REDUCE(int, add, (int)((unsigned)__a + (unsigned)__b))
__BC_REDUCE(unsigned, add, __a + __b)
__BC_REDUCE(int, min, __builtin_min(__a, __b))
__BC_REDUCE(unsigned, min, __builtin_min(__a, __b))
__BC_REDUCE(int, max, __builtin_max(__a, __b))
__BC_REDUCE(unsigned, max, __builtin_max(__a, __b))
__BC_REDUCE(unsigned, and, __a & __b)
__BC_REDUCE(unsigned, or, __a | __b)
__BC_REDUCE(unsigned, xor, __a ^ __b)
