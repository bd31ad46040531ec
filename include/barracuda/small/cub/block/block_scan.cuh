/* block_scan.cuh - prefix totals over a block. Every algorithm goes warp by warp. */
#pragma once
#include <cub/thread/thread_operators.cuh>

namespace cub {
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/* The forms of a scan, for one item and for an array. `_Prefix` is a callback that turns the aggregate into the
 * initial value. */
#define __BC_CUB_SCANS(Input, Output, ...) \
    template <__VA_ARGS__ class _Op> __COLLECTIVE void InclusiveScan(Input, Output, _Op op) \
    { __finish(input, output, __begin(input, op), op, true); } \
    template <__VA_ARGS__ class _Op> __COLLECTIVE void InclusiveScan(Input, Output, _Op op, _T &aggregate) \
    { aggregate = __finish(input, output, __begin(input, op), op, true); } \
    template <__VA_ARGS__ class _Op, class _Prefix> __COLLECTIVE void InclusiveScan(Input, Output, _Op op, _Prefix &prefix) \
    { __finish(input, output, __ask(__begin(input, op), prefix, op), op, true); } \
    template <__VA_ARGS__ class _Op> __COLLECTIVE void ExclusiveScan(Input, Output, _T initial, _Op op) \
    { __finish(input, output, __after(initial, __begin(input, op), op), op, false); } \
    template <__VA_ARGS__ class _Op> __COLLECTIVE void ExclusiveScan(Input, Output, _T initial, _Op op, _T &aggregate) \
    { aggregate = __finish(input, output, __after(initial, __begin(input, op), op), op, false); } \
    template <__VA_ARGS__ class _Op, class _Prefix, class = __if_not_a_value<_Op>> \
    __COLLECTIVE void ExclusiveScan(Input, Output, _Op op, _Prefix &prefix) \
    { __finish(input, output, __ask(__begin(input, op), prefix, op), op, false); } \
    template <__VA_ARGS__ class... _Rest> __COLLECTIVE void InclusiveSum(Input, Output, _Rest &...rest) \
    { InclusiveScan(input, output, Sum(), rest...); } \
    template <__VA_ARGS__ class = void> __COLLECTIVE void ExclusiveSum(Input, Output) \
    { ExclusiveScan(input, output, _T(), Sum()); } \
    template <__VA_ARGS__ class = void> __COLLECTIVE void ExclusiveSum(Input, Output, _T &aggregate) \
    { ExclusiveScan(input, output, _T(), Sum(), aggregate); } \
    template <__VA_ARGS__ class _Prefix, class = __if_not_a_value<_Prefix>> \
    __COLLECTIVE void ExclusiveSum(Input, Output, _Prefix &prefix) \
    { ExclusiveScan(input, output, Sum(), prefix); }

template <class _T, int _X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int _Y = 1, int _Z = 1, int = 0>
class BlockScan : public __block_collective<__collective::__slots<_T, (_X * _Y * _Z + 31) / 32 + 1>, _X, _Y, _Z> {
    enum { __THREADS = _X * _Y * _Z, __WARPS = (__THREADS + 31) / 32 };
    typedef __block_collective<__collective::__slots<_T, __WARPS + 1>, _X, _Y, _Z> __Base;
    template <class _U> using __if_not_a_value = typename std::enable_if<!std::is_convertible<_U, _T>::value>::type;

    struct __Totals {
        _T __before, __all; /* of the earlier threads, if there are any, and of the block */
        bool __has_before;
    };

    template <class _Op> __COLLECTIVE __Totals __begin(_T input, _Op &op)
    {
        int __lane = this->__rank() % 32, __warp = this->__rank() / 32;
        input = __collective::__scan_up<32>(input, __lane, op);
        if (__lane == 31 || this->__rank() == __THREADS - 1)
            this->__storage[__warp] = input;
        _T __in_warp = __collective::__from_lane(input, __lane - 1);
        __syncthreads();
        __Totals __totals = {__in_warp, this->__storage[0], this->__rank() != 0};
#pragma unroll
        for (int __other = 1; __other < __WARPS; __other++) {
            if (__other == __warp)
                __totals.__before = __totals.__all;
            __totals.__all = op(__totals.__all, this->__storage[__other]);
        }
        if (__warp && __lane)
            __totals.__before = op(__totals.__before, __in_warp);
        return __totals;
    }
    template <int _Items, class _Op> __COLLECTIVE __Totals __begin(_T (&input)[_Items], _Op &op)
    {
        return __begin(ThreadReduce(input, op), op);
    }

    template <class _Op> static __COLLECTIVE __Totals __after(_T initial, __Totals totals, _Op &op)
    {
        return __Totals{totals.__has_before ? (_T)op(initial, totals.__before) : initial, totals.__all, true};
    }
    /* The whole first warp calls back, and its first lane's answer counts. */
    template <class _Prefix, class _Op> __COLLECTIVE __Totals __ask(__Totals totals, _Prefix &prefix, _Op &op)
    {
        if (this->__rank() < 32) {
            _T __initial = prefix(totals.__all);
            if (this->__rank() == 0)
                this->__storage[__WARPS] = __initial;
        }
        __syncthreads();
        return __after(this->__storage[__WARPS], totals, op);
    }

    /* These return the aggregate. */
    template <class _Op> static __COLLECTIVE _T __finish(_T input, _T &output, __Totals totals, _Op &op, bool is_inclusive)
    {
        output = !is_inclusive ? totals.__before : totals.__has_before ? (_T)op(totals.__before, input) : input;
        return totals.__all;
    }
    template <int _Items, class _Op>
    static __COLLECTIVE _T __finish(_T (&input)[_Items], _T (&output)[_Items], __Totals totals, _Op &op, bool is_inclusive)
    {
#pragma unroll
        for (int __i = 0; __i < _Items; __i++) {
            _T __through = totals.__has_before ? (_T)op(totals.__before, input[__i]) : input[__i];
            output[__i] = is_inclusive ? __through : totals.__before;
            totals = __Totals{__through, totals.__all, true};
        }
        return totals.__all;
    }

public:
    using __Base::__Base;
    __BC_CUB_SCANS(_T input, _T &output, )
    __BC_CUB_SCANS(_T (&input)[_Items], _T (&output)[_Items], int _Items, )
};
}
