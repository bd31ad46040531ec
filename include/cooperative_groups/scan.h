/* scan.h - prefix totals over a tile or a coalesced group, and the operators that they and reduce take. */
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
#define __BC_GROUP_OPERATOR(name, result) \
    template <class _T> struct name { __COLLECTIVE _T operator()(_T a, _T b) const { return result; } };
__BC_GROUP_OPERATOR(plus, a + b)
__BC_GROUP_OPERATOR(less, b < a ? b : a)
__BC_GROUP_OPERATOR(greater, a < b ? b : a)
__BC_GROUP_OPERATOR(bit_and, a & b)
__BC_GROUP_OPERATOR(bit_or, a | b)
__BC_GROUP_OPERATOR(bit_xor, a ^ b)

template <class _T, class _Op> __COLLECTIVE _T inclusive_scan(const coalesced_group &group, _T value, _Op op)
{
    for (unsigned __distance = 1; __distance < group.size(); __distance *= 2) {
        _T __earlier = group.shfl_up(value, __distance);
        if (__distance <= group.thread_rank())
            value = op(__earlier, value);
    }
    return value;
}

template <unsigned _Size, class _T, class _Op>
__COLLECTIVE _T inclusive_scan(const __tile<_Size, false> &tile, _T value, _Op op)
{
    return __collective::__scan_up<_Size>(value, tile.thread_rank(), op);
}

template <unsigned _Size, class _T, class _Op>
__COLLECTIVE _T inclusive_scan(const __tile<_Size, true> &tile, _T value, _Op op)
{
    int __lane = __collective::__lane(), __warp = tile.thread_rank() / 32;
    value = __collective::__scan_up<32>(value, __lane, op);
    _T __totals = __collective::__scan_up<_Size / 32>(tile.__from_warp(value, __lane % (_Size / 32)), __lane, op);
    _T __before = __collective::__from_lane(__totals, __warp - 1);
    return __warp ? (_T)op(__before, value) : value;
}

template <class _Group, class _T> __COLLECTIVE _T inclusive_scan(const _Group &group, _T value)
{
    return inclusive_scan(group, value, plus<_T>());
}

template <class _T> __COLLECTIVE _T __from_previous(const coalesced_group &group, _T value) { return group.shfl_up(value, 1); }
template <unsigned _Size, class _T> __COLLECTIVE _T __from_previous(const __tile<_Size, false> &tile, _T value)
{
    return tile.shfl_up(value, 1);
}
template <unsigned _Size, class _T> __COLLECTIVE _T __from_previous(const __tile<_Size, true> &tile, _T value)
{
    _T __across = tile.__from_warp(value, (tile.thread_rank() / 32 - 1) % (_Size / 32));
    value = __collective::__from_lane(value, __collective::__lane() - 1);
    return __collective::__lane() ? value : __across;
}

template <class _Group, class _T, class _Op> __COLLECTIVE _T exclusive_scan(const _Group &group, _T value, _Op op)
{
    value = __from_previous(group, inclusive_scan(group, value, op));
    return group.thread_rank() ? value : _T();
}

template <class _Group, class _T> __COLLECTIVE _T exclusive_scan(const _Group &group, _T value)
{
    return exclusive_scan(group, value, plus<_T>());
}
}
