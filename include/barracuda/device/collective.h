/* collective.h - the steps among the lanes of a warp that cooperative groups and CUB are built from. */
#pragma once

#define __COLLECTIVE __device__ __forceinline__

namespace __collective {
__COLLECTIVE int __lane() { return (int)__builtin_lane_id(); }
__COLLECTIVE unsigned __rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

/* The mask of this lane's tile, when the warp is cut into tiles of `size` lanes. Any size but a power of two has one tile. */
__COLLECTIVE unsigned __tile_lanes(unsigned size)
{
    unsigned __first = size == 32 || size & (size - 1) ? 0 : __lane() & -size;
    return 0xffffffffu >> (32 - size) << __first;
}

/* The value that one of the `members` holds, of any type that can be copied as bytes. */
template <class _T> __COLLECTIVE _T __from_lane(_T value, int lane, unsigned members = 0xffffffff)
{
    unsigned __words[(sizeof(_T) + 3) / 4] = {};
    __builtin_memcpy(__words, &value, sizeof(_T));
#pragma unroll
    for (unsigned __i = 0; __i < (sizeof(_T) + 3) / 4; __i++)
        __words[__i] = __builtin_shuffle_among(__words[__i], lane, members);
    __builtin_memcpy(&value, __words, sizeof(_T));
    return value;
}

/* Over runs of at most _Lanes neighbours. The first of a run gets the total of the `count` values that start with its
 * own. Operands keep their order, here and below. */
template <int _Lanes, class _T, class _Op>
__COLLECTIVE _T __reduce_down(_T value, int count, _Op &op, unsigned members = __tile_lanes(_Lanes))
{
#pragma unroll
    for (int __distance = 1; __distance < _Lanes; __distance *= 2) {
        _T __later = __from_lane(value, __lane() + __distance, members);
        if (__distance < count)
            value = op(value, __later);
    }
    return value;
}

/* Each lane gets the total of its own value and those of the `rank` lanes before it. */
template <int _Lanes, class _T, class _Op> __COLLECTIVE _T __scan_up(_T value, int rank, _Op &op)
{
#pragma unroll
    for (int __distance = 1; __distance < _Lanes; __distance *= 2) {
        _T __earlier = __from_lane(value, __lane() - __distance, __tile_lanes(_Lanes));
        if (__distance <= rank)
            value = op(__earlier, value);
    }
    return value;
}

/* Room for values that runs no constructor, and so can be __shared__ or in a union. */
template <class _T, int _Count> struct __slots {
    alignas(_T) unsigned char __bytes[_Count * sizeof(_T)];
    __COLLECTIVE _T &operator[](int index) { return reinterpret_cast<_T *>(__bytes)[index]; }
};
}
