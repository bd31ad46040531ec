/* block_load.cuh - reads a tile into the threads of a block. Items from `valid` on get `fill`, or are not read. */
#pragma once
#include <cub/block/block_exchange.cuh>

namespace cub {
template <class _Order, class _Source, class _T, int _Items>
__COLLECTIVE void __load(int rank, _Source source, _T (&items)[_Items])
{
#pragma unroll
    for (int __i = 0; __i < _Items; __i++)
        items[__i] = source[_Order::__at(rank, __i)];
}
template <class _Order, class _Source, class _T, int _Items>
__COLLECTIVE void __load(int rank, _Source source, _T (&items)[_Items], int valid)
{
#pragma unroll
    for (int __i = 0; __i < _Items; __i++)
        if (_Order::__at(rank, __i) < valid)
            items[__i] = source[_Order::__at(rank, __i)];
}
template <class _Order, class _Source, class _T, int _Items, class _Fill>
__COLLECTIVE void __load(int rank, _Source source, _T (&items)[_Items], int valid, _Fill fill)
{
#pragma unroll
    for (int __i = 0; __i < _Items; __i++)
        items[__i] = fill;
    __load<_Order>(rank, source, items, valid);
}

#define __BC_CUB_LOAD(name, Order, ...) \
    template <__VA_ARGS__ class _Source, class _T, int _Items, class... _Guard> \
    __COLLECTIVE void name(int rank, _Source source, _T (&items)[_Items], _Guard... guard) \
    { __load<Order>(rank, source, items, guard...); }
__BC_CUB_LOAD(LoadDirectBlocked, __blocked<_Items>, )
__BC_CUB_LOAD(LoadDirectBlockedVectorized, __blocked<_Items>, )
__BC_CUB_LOAD(LoadDirectStriped, __striped<_Threads>, int _Threads, )
__BC_CUB_LOAD(LoadDirectWarpStriped, __warp_striped<_Items>, )

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class _T, int _X, int _Items, BlockLoadAlgorithm _How = BLOCK_LOAD_DIRECT, int _Y = 1, int _Z = 1, int = 0>
class BlockLoad
    : public __tile_mover<_T, _Items, _X, _Y, _Z, _How == BLOCK_LOAD_TRANSPOSE || _How == BLOCK_LOAD_WARP_TRANSPOSE> {
    typedef __tile_mover<_T, _Items, _X, _Y, _Z, _How == BLOCK_LOAD_TRANSPOSE || _How == BLOCK_LOAD_WARP_TRANSPOSE> __Mover;

public:
    using __Mover::__Mover;
    template <class _Source, class... _Guard> __COLLECTIVE void Load(_Source source, _T (&items)[_Items], _Guard... guard)
    {
        if (__Mover::__TRANSPOSES || _How == BLOCK_LOAD_STRIPED)
            __load<__striped<_X * _Y * _Z>>(this->__rank(), source, items, guard...);
        else
            __load<__blocked<_Items>>(this->__rank(), source, items, guard...);
        this->__transpose(this->__storage, items, __striped<_X * _Y * _Z>(), __blocked<_Items>());
    }
};
}
