/* block_radix_sort.cuh - a stable sort of a block's keys, and of values with them, by a range of the keys' bits.
 *
 * Each pass takes two bits, so that one scan of a 64-bit word counts all four digits. */
#pragma once
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_scan.cuh>

namespace cub {
template <class _Key, int _Items, class _Value, int _Threads> union __sort_storage {
    __collective::__slots<unsigned long long, (_Threads + 31) / 32 + 1> __scan;
    typename __exchange<_Key, _Items, _Threads, true>::__Storage __keys;
    typename __exchange<_Value, _Items, _Threads, true>::__Storage __values;
};

/* The two zeros of a float are equal. */
template <class _Key> __COLLECTIVE unsigned long long __ordered_bits(_Key key)
{
    typename Traits<_Key>::UnsignedBits __bits;
    static_assert(sizeof __bits == sizeof key, "barracuda sorts only by integers and floating-point numbers");
    __builtin_memcpy(&__bits, &key, sizeof key);
    return Traits<_Key>::TwiddleIn(!std::is_integral<_Key>::value && __bits == Traits<_Key>::__sign() ? 0 : __bits);
}

#define __BC_CUB_SORT(name, is_descending, is_striped) \
    __COLLECTIVE void name(_Key (&keys)[_Items], int begin_bit = 0, int end_bit = 8 * sizeof(_Key)) \
    { __sort(keys, NullType(), begin_bit, end_bit, is_descending, is_striped); } \
    __COLLECTIVE void name(_Key (&keys)[_Items], _Value (&values)[_Items], int begin_bit = 0, int end_bit = 8 * sizeof(_Key)) \
    { __sort(keys, &values, begin_bit, end_bit, is_descending, is_striped); }

template <class _Key, int _X, int _Items, class _Value = NullType, int _RadixBits = 4, bool _Memoizes = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int _BankSize = 0, int _Y = 1, int _Z = 1, int = 0>
class BlockRadixSort : public __block_collective<__sort_storage<_Key, _Items, _Value, _X * _Y * _Z>, _X, _Y, _Z> {
    enum { __THREADS = _X * _Y * _Z };
    typedef __block_collective<__sort_storage<_Key, _Items, _Value, __THREADS>, _X, _Y, _Z> __Base;
    typedef unsigned long long __Counts; /* 16 bits for each digit */

    __COLLECTIVE void __find_ranks(_Key (&keys)[_Items], int (&ranks)[_Items], int bit, int bits, bool is_descending)
    {
        __Counts __own = 0, __before, __all;
#pragma unroll
        for (int __i = 0; __i < _Items; __i++) {
            ranks[__i] = 16 * (int)((__ordered_bits(keys[__i]) >> bit ^ (is_descending ? 3 : 0)) & (bits > 1 ? 3 : bits));
            __own += 1ull << ranks[__i];
        }
        BlockScan<__Counts, _X, BLOCK_SCAN_WARP_SCANS, _Y, _Z>(this->__storage.__scan).ExclusiveSum(__own, __before, __all);
        __before += __all * 0x0001000100010000;
#pragma unroll
        for (int __i = 0; __i < _Items; __i++) {
            int __shift = ranks[__i];
            ranks[__i] = (int)(__before >> __shift & 0xffff);
            __before += 1ull << __shift;
        }
    }
    template <class _T, class _Storage>
    __COLLECTIVE void __scatter(_Storage &storage, _T (*items)[_Items], const int *ranks, bool is_striped)
    {
        typedef __exchange<_T, _Items, __THREADS, true> __Exchange;
        __syncthreads();
        if (is_striped)
            __Exchange::__move(storage, this->__rank(), *items, __ranked<int>{ranks}, *items, __striped<__THREADS>());
        else
            __Exchange::__move(storage, this->__rank(), *items, __ranked<int>{ranks}, *items, __blocked<_Items>());
    }
    template <class _Storage> __COLLECTIVE void __scatter(_Storage &, NullType, const int *, bool) {}

    template <class _Values>
    __COLLECTIVE void __sort(_Key (&keys)[_Items], _Values values, int bit, int end_bit, bool is_descending, bool is_striped)
    {
        for (;; bit += 2) {
            int __ranks[_Items];
            bool __is_last = bit + 2 >= end_bit;
            __find_ranks(keys, __ranks, bit, end_bit - bit, is_descending);
            __scatter(this->__storage.__keys, &keys, __ranks, is_striped && __is_last);
            __scatter(this->__storage.__values, values, __ranks, is_striped && __is_last);
            if (__is_last)
                return;
            __syncthreads();
        }
    }

public:
    using __Base::__Base;
    __BC_CUB_SORT(Sort, false, false)
    __BC_CUB_SORT(SortDescending, true, false)
    __BC_CUB_SORT(SortBlockedToStriped, false, true)
    __BC_CUB_SORT(SortDescendingBlockedToStriped, true, true)
};
}
