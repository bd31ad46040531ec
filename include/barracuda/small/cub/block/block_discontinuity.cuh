/* block_discontinuity.cuh - marks the items of a blocked tile that start or end a run. */
#pragma once
#include <cub/block/block_adjacent_difference.cuh>

namespace cub {
template <class _T, int _X, int _Y = 1, int _Z = 1, int = 0> class BlockDiscontinuity : public __neighbours<_T, _X, _Y, _Z> {
    typedef __neighbours<_T, _X, _Y, _Z> __Neighbours;
    template <class _Op> struct __Swapped {
        _Op __op;
        __COLLECTIVE bool operator()(_T &item, _T &previous) { return __op(previous, item); }
    };

public:
    using __Neighbours::__Neighbours;
    template <int _Items, class _Flag, class _Op> __COLLECTIVE void FlagHeads(_Flag (&flags)[_Items], _T (&input)[_Items], _Op op)
    {
        this->template __combine<-1>(input, flags, __Swapped<_Op>{op}, nullptr, (_Flag)1);
    }
    template <int _Items, class _Flag, class _Op>
    __COLLECTIVE void FlagHeads(_Flag (&flags)[_Items], _T (&input)[_Items], _Op op, _T predecessor)
    {
        this->template __combine<-1>(input, flags, __Swapped<_Op>{op}, &predecessor, (_Flag)1);
    }
    template <int _Items, class _Flag, class _Op> __COLLECTIVE void FlagTails(_Flag (&flags)[_Items], _T (&input)[_Items], _Op op)
    {
        this->template __combine<1>(input, flags, op, nullptr, (_Flag)1);
    }
    template <int _Items, class _Flag, class _Op>
    __COLLECTIVE void FlagTails(_Flag (&flags)[_Items], _T (&input)[_Items], _Op op, _T successor)
    {
        this->template __combine<1>(input, flags, op, &successor, (_Flag)1);
    }
};
}
