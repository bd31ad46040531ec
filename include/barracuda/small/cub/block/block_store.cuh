/* block_store.cuh - writes a tile from the threads of a block, up to item `valid`. */
#pragma once
#include <cub/block/block_exchange.cuh>

namespace cub {
template <class _Order, class _Target, class _T, int _Items>
__COLLECTIVE void __store(int rank, _Target target, _T (&items)[_Items])
{
#pragma unroll
    for (int __i = 0; __i < _Items; __i++)
        target[_Order::__at(rank, __i)] = items[__i];
}
template <class _Order, class _Target, class _T, int _Items>
__COLLECTIVE void __store(int rank, _Target target, _T (&items)[_Items], int valid)
{
#pragma unroll
    for (int __i = 0; __i < _Items; __i++)
        if (_Order::__at(rank, __i) < valid)
            target[_Order::__at(rank, __i)] = items[__i];
}

#define __BC_CUB_STORE(name, Order, ...) \
    template <__VA_ARGS__ class _Target, class _T, int _Items, class... _Guard> \
    __COLLECTIVE void name(int rank, _Target target, _T (&items)[_Items], _Guard... guard) \
    { __store<Order>(rank, target, items, guard...); }
__BC_CUB_STORE(StoreDirectBlocked, __blocked<_Items>, )
__BC_CUB_STORE(StoreDirectBlockedVectorized, __blocked<_Items>, )
__BC_CUB_STORE(StoreDirectStriped, __striped<_Threads>, int _Threads, )
__BC_CUB_STORE(StoreDirectWarpStriped, __warp_striped<_Items>, )

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class _T, int _X, int _Items, BlockStoreAlgorithm _How = BLOCK_STORE_DIRECT, int _Y = 1, int _Z = 1, int = 0>
class BlockStore
    : public __tile_mover<_T, _Items, _X, _Y, _Z, _How == BLOCK_STORE_TRANSPOSE || _How == BLOCK_STORE_WARP_TRANSPOSE> {
    typedef __tile_mover<_T, _Items, _X, _Y, _Z, _How == BLOCK_STORE_TRANSPOSE || _How == BLOCK_STORE_WARP_TRANSPOSE> __Mover;

public:
    using __Mover::__Mover;
    template <class _Target, class... _Guard> __COLLECTIVE void Store(_Target target, _T (&items)[_Items], _Guard... guard)
    {
        this->__transpose(this->__storage, items, __blocked<_Items>(), __striped<_X * _Y * _Z>());
        if (__Mover::__TRANSPOSES || _How == BLOCK_STORE_STRIPED)
            __store<__striped<_X * _Y * _Z>>(this->__rank(), target, items, guard...);
        else
            __store<__blocked<_Items>>(this->__rank(), target, items, guard...);
    }
};
}
