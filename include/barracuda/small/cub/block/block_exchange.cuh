/* block_exchange.cuh - rearranges the items of a block through shared memory. */
#pragma once
#include <cub/util_type.cuh>

namespace cub {
template <class _Rank> struct __ranked {
    const _Rank *__ranks;
    __COLLECTIVE int __at(int, int index) const { return (int)__ranks[index]; }
};

template <class _T, int _Items, int _Threads, bool _IsBlock> struct __exchange {
    /* A gap after every 32 items keeps a blocked access from meeting in one bank. */
    enum { __GAP = _Items > 4 && _Items % 2 == 0 };
    typedef __collective::__slots<_T, _Items * _Threads + __GAP * _Items * _Threads / 32> __Storage;

    /* An item whose place is negative is dropped. */
    template <class _In, class _From, class _Out, class _To>
    static __COLLECTIVE void __move(__Storage &storage, int rank, const _In (&input)[_Items], _From from,
                                    _Out (&output)[_Items], _To to)
    {
#pragma unroll
        for (int __i = 0; __i < _Items; __i++)
            if (from.__at(rank, __i) >= 0)
                storage[__padded(from.__at(rank, __i))] = input[__i];
        _IsBlock ? __syncthreads() : __syncwarp();
#pragma unroll
        for (int __i = 0; __i < _Items; __i++)
            output[__i] = storage[__padded(to.__at(rank, __i))];
    }
    static __COLLECTIVE int __padded(int place) { return place + __GAP * (place >> 5); }
};

/* What BlockLoad and BlockStore share. Without a transposition they need no storage. */
template <class _T, int _Items, int _X, int _Y, int _Z, bool _Transposes,
          class _Storage = typename std::conditional<_Transposes, typename __exchange<_T, _Items, _X * _Y * _Z, true>::__Storage, NullType>::type>
class __tile_mover : public __block_collective<_Storage, _X, _Y, _Z> {
    typedef __block_collective<_Storage, _X, _Y, _Z> __Base;
    typedef __exchange<_T, _Items, _X * _Y * _Z, true> __Exchange;

public:
    using __Base::__Base;
    enum { __TRANSPOSES = _Transposes };
    template <class _From, class _To> __COLLECTIVE void __transpose(NullType &, _T (&)[_Items], _From, _To) {}
    template <class _From, class _To>
    __COLLECTIVE void __transpose(typename __Exchange::__Storage &storage, _T (&items)[_Items], _From from, _To to)
    {
        __Exchange::__move(storage, this->__rank(), items, from, items, to);
    }
};

#define __BC_CUB_REARRANGE(name, From, To) \
    template <class _Out> __COLLECTIVE void name(const _T (&input)[_Items], _Out (&output)[_Items]) \
    { __Exchange::__move(this->__storage, this->__rank(), input, From(), output, To()); } \
    __COLLECTIVE void name(_T (&items)[_Items]) { name(items, items); }
#define __BC_CUB_SCATTER(name, To) \
    template <class _Out, class _Rank> \
    __COLLECTIVE void name(const _T (&input)[_Items], _Out (&output)[_Items], _Rank (&ranks)[_Items]) \
    { __Exchange::__move(this->__storage, this->__rank(), input, __ranked<_Rank>{ranks}, output, To()); } \
    template <class _Rank> __COLLECTIVE void name(_T (&items)[_Items], _Rank (&ranks)[_Items]) { name(items, items, ranks); }

template <class _T, int _X, int _Items, bool _TimeSliced = false, int _Y = 1, int _Z = 1, int = 0>
class BlockExchange : public __block_collective<typename __exchange<_T, _Items, _X * _Y * _Z, true>::__Storage, _X, _Y, _Z> {
    typedef __exchange<_T, _Items, _X * _Y * _Z, true> __Exchange;
    typedef __block_collective<typename __Exchange::__Storage, _X, _Y, _Z> __Base;
    typedef __blocked<_Items> __Blocked;
    typedef __striped<_X * _Y * _Z> __Striped;
    typedef __warp_striped<_Items, CUB_MIN(32, _X * _Y * _Z)> __WarpStriped;

public:
    using __Base::__Base;
    __BC_CUB_REARRANGE(BlockedToStriped, __Blocked, __Striped)
    __BC_CUB_REARRANGE(StripedToBlocked, __Striped, __Blocked)
    __BC_CUB_REARRANGE(BlockedToWarpStriped, __Blocked, __WarpStriped)
    __BC_CUB_REARRANGE(WarpStripedToBlocked, __WarpStriped, __Blocked)
    __BC_CUB_SCATTER(ScatterToBlocked, __Blocked)
    __BC_CUB_SCATTER(ScatterToStriped, __Striped)
    __BC_CUB_SCATTER(ScatterToStripedGuarded, __Striped)
};
}
