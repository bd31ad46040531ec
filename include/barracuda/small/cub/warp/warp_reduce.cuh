/* warp_reduce.cuh - totals over a logical warp, or over its segments. The first lane of each gets the result. */
#pragma once
#include <cub/thread/thread_operators.cuh>

namespace cub {
template <class _T, int _Lanes = 32, int = 0> class WarpReduce {
public:
    struct TempStorage {};
    __COLLECTIVE WarpReduce(TempStorage &) {}

    template <class _Op> __COLLECTIVE _T Reduce(_T input, _Op op, int valid_items = _Lanes)
    {
        return __collective::__reduce_down<_Lanes>(input, CUB_MIN(valid_items, _Lanes) - __rank_in_warp<_Lanes>(), op);
    }
    __COLLECTIVE _T Sum(_T input, int valid_items = _Lanes) { return Reduce(input, cub::Sum(), valid_items); }
    __COLLECTIVE _T Min(_T input, int valid_items = _Lanes) { return Reduce(input, cub::Min(), valid_items); }
    __COLLECTIVE _T Max(_T input, int valid_items = _Lanes) { return Reduce(input, cub::Max(), valid_items); }

    template <class _Op, class _Flag> __COLLECTIVE _T HeadSegmentedReduce(_T input, _Flag is_head, _Op op)
    {
        return __reduce_to_tail(input, __ballot_sync(__collective::__tile_lanes(_Lanes), is_head != 0) >> 1, op);
    }
    template <class _Op, class _Flag> __COLLECTIVE _T TailSegmentedReduce(_T input, _Flag is_tail, _Op op)
    {
        return __reduce_to_tail(input, __ballot_sync(__collective::__tile_lanes(_Lanes), is_tail != 0), op);
    }
    template <class _Flag> __COLLECTIVE _T HeadSegmentedSum(_T input, _Flag is_head)
    {
        return HeadSegmentedReduce(input, is_head, cub::Sum());
    }
    template <class _Flag> __COLLECTIVE _T TailSegmentedSum(_T input, _Flag is_tail)
    {
        return TailSegmentedReduce(input, is_tail, cub::Sum());
    }

private:
    template <class _Op> static __COLLECTIVE _T __reduce_to_tail(_T input, unsigned tails, _Op &op)
    {
        unsigned __ahead = tails >> __collective::__lane() | 1u << (_Lanes - 1 - __rank_in_warp<_Lanes>());
        return __collective::__reduce_down<_Lanes>(input, __ffs(__ahead), op);
    }
};
}
