/* reduce.h - gives every thread of a tile or a coalesced group the total of their values. */
#pragma once
#include <cooperative_groups/scan.h>

namespace cooperative_groups {
template <unsigned _Size, class _T, class _Op> __COLLECTIVE _T __butterfly(_T value, _Op &op)
{
#pragma unroll
    for (int __distance = _Size / 2; __distance; __distance /= 2)
        value = op(value, __collective::__from_lane(value, __collective::__lane() ^ __distance, __tile_lanes(_Size)));
    return value;
}

template <unsigned _Size, class _T, class _Op> __COLLECTIVE _T reduce(const __tile<_Size, false> &, _T value, _Op op)
{
    return __butterfly<_Size>(value, op);
}

template <unsigned _Size, class _T, class _Op> __COLLECTIVE _T reduce(const __tile<_Size, true> &tile, _T value, _Op op)
{
    return __butterfly<_Size / 32>(tile.__from_warp(__butterfly<32>(value, op), __collective::__lane() % (_Size / 32)), op);
}

template <class _T, class _Op> __COLLECTIVE _T reduce(const coalesced_group &group, _T value, _Op op)
{
    return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}
}
