/* warp_scan.cuh - prefix totals over a logical warp. */
#pragma once
#include <cub/thread/thread_operators.cuh>

namespace cub {
template <class _T, int _Lanes = 32, int = 0> class WarpScan {
public:
    struct TempStorage {};
    __COLLECTIVE WarpScan(TempStorage &) {}

    __COLLECTIVE _T Broadcast(_T input, unsigned rank)
    {
        return __collective::__from_lane(input, __collective::__lane() - __rank_in_warp<_Lanes>() + (int)rank, __members());
    }
    /* Without an initial value, the first lane's exclusive result is undefined. */
    template <class _Op> __COLLECTIVE void Scan(_T input, _T &inclusive, _T &exclusive, _Op op)
    {
        _T __total = __collective::__scan_up<_Lanes>(input, __rank_in_warp<_Lanes>(), op);
        exclusive = __collective::__from_lane(__total, __collective::__lane() - 1, __members());
        inclusive = __total;
    }
    template <class _Op> __COLLECTIVE void Scan(_T input, _T &inclusive, _T &exclusive, _T initial, _Op op)
    {
        Scan(input, inclusive, exclusive, op);
        inclusive = op(initial, inclusive);
        exclusive = __rank_in_warp<_Lanes>() ? (_T)op(initial, exclusive) : initial;
    }

    template <class _Op> __COLLECTIVE void InclusiveScan(_T input, _T &output, _Op op)
    {
        output = __collective::__scan_up<_Lanes>(input, __rank_in_warp<_Lanes>(), op);
    }
    template <class _Op> __COLLECTIVE void InclusiveScan(_T input, _T &output, _Op op, _T &aggregate)
    {
        InclusiveScan(input, output, op);
        aggregate = Broadcast(output, _Lanes - 1);
    }
    template <class _Op> __COLLECTIVE void ExclusiveScan(_T input, _T &output, _Op op) { Scan(input, input, output, op); }
    template <class _Op> __COLLECTIVE void ExclusiveScan(_T input, _T &output, _T initial, _Op op)
    {
        Scan(input, input, output, initial, op);
    }
    template <class _Op> __COLLECTIVE void ExclusiveScan(_T input, _T &output, _Op op, _T &aggregate)
    {
        Scan(input, input, output, op);
        aggregate = Broadcast(input, _Lanes - 1);
    }
    template <class _Op> __COLLECTIVE void ExclusiveScan(_T input, _T &output, _T initial, _Op op, _T &aggregate)
    {
        ExclusiveScan(input, output, op, aggregate);
        output = __rank_in_warp<_Lanes>() ? (_T)op(initial, output) : initial;
    }

    __COLLECTIVE void InclusiveSum(_T input, _T &output) { InclusiveScan(input, output, Sum()); }
    __COLLECTIVE void InclusiveSum(_T input, _T &output, _T &aggregate) { InclusiveScan(input, output, Sum(), aggregate); }
    __COLLECTIVE void ExclusiveSum(_T input, _T &output) { ExclusiveScan(input, output, _T(), Sum()); }
    __COLLECTIVE void ExclusiveSum(_T input, _T &output, _T &aggregate) { ExclusiveScan(input, output, _T(), Sum(), aggregate); }

private:
    static __COLLECTIVE unsigned __members() { return __collective::__tile_lanes(_Lanes); }
};
}
