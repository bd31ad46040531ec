/* warp_exchange.cuh - rearranges the items of a logical warp through shared memory. */
#pragma once
#include <cub/block/block_exchange.cuh>

namespace cub {
template <class _T, int _Items, int _Lanes = 32, int = 0> class WarpExchange {
    typedef __exchange<_T, _Items, _Lanes, false> __Exchange;

public:
    typedef typename __Exchange::__Storage TempStorage;
    __COLLECTIVE WarpExchange(TempStorage &storage) : __storage(storage) {}

    template <class _Out> __COLLECTIVE void BlockedToStriped(const _T (&input)[_Items], _Out (&output)[_Items])
    {
        __Exchange::__move(__storage, __rank_in_warp<_Lanes>(), input, __blocked<_Items>(), output, __striped<_Lanes>());
    }
    template <class _Out> __COLLECTIVE void StripedToBlocked(const _T (&input)[_Items], _Out (&output)[_Items])
    {
        __Exchange::__move(__storage, __rank_in_warp<_Lanes>(), input, __striped<_Lanes>(), output, __blocked<_Items>());
    }
    template <class _Out, class _Rank>
    __COLLECTIVE void ScatterToStriped(const _T (&input)[_Items], _Out (&output)[_Items], _Rank (&ranks)[_Items])
    {
        __Exchange::__move(__storage, __rank_in_warp<_Lanes>(), input, __ranked<_Rank>{ranks}, output, __striped<_Lanes>());
    }
    template <class _Rank> __COLLECTIVE void ScatterToStriped(_T (&items)[_Items], _Rank (&ranks)[_Items])
    {
        ScatterToStriped(items, items, ranks);
    }

private:
    TempStorage &__storage;
};
}
