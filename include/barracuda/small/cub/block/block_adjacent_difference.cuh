/* block_adjacent_difference.cuh - combines each item of a blocked tile with its neighbour. */
#pragma once
#include <cub/thread/thread_operators.cuh>

namespace cub {
template <class _T, int _X, int _Y, int _Z>
class __neighbours : public __block_collective<__collective::__slots<_T, _X * _Y * _Z>, _X, _Y, _Z> {
    typedef __block_collective<__collective::__slots<_T, _X * _Y * _Z>, _X, _Y, _Z> __Base;

public:
    using __Base::__Base;

    /* Sets each output to op(item, neighbour), where `_Side` is -1 or 1. Past the tile's end the neighbour is `*outer`;
     * if that is null, the output is `lone`. The two arrays may be one. */
    template <int _Side, int _Items, class _Out, class _Op>
    __COLLECTIVE void __combine(_T (&input)[_Items], _Out (&output)[_Items], _Op op, _T *outer, _Out lone)
    {
        int __edge = _Side < 0 ? 0 : _Items - 1, __other = this->__rank() + _Side;
        this->__storage[this->__rank()] = input[_Items - 1 - __edge];
        __syncthreads();
#pragma unroll
        for (int __i = _Items - 1; __i > 0; __i--)
            output[__edge - _Side * __i] = op(input[__edge - _Side * __i], input[__edge - _Side * (__i - 1)]);
        if (__other >= 0 && __other < _X * _Y * _Z)
            output[__edge] = op(input[__edge], this->__storage[__other]);
        else
            output[__edge] = outer ? (_Out)op(input[__edge], const_cast<_T &>(*outer)) : lone;
    }
};

template <class _T, int _X, int _Y = 1, int _Z = 1, int = 0> class BlockAdjacentDifference : public __neighbours<_T, _X, _Y, _Z> {
    typedef __neighbours<_T, _X, _Y, _Z> __Neighbours;

public:
    using __Neighbours::__Neighbours;
    template <int _Items, class _Out, class _Op> __COLLECTIVE void SubtractLeft(_T (&input)[_Items], _Out (&output)[_Items], _Op op)
    {
        this->template __combine<-1>(input, output, op, nullptr, (_Out)input[0]);
    }
    template <int _Items, class _Out, class _Op>
    __COLLECTIVE void SubtractLeft(_T (&input)[_Items], _Out (&output)[_Items], _Op op, _T predecessor)
    {
        this->template __combine<-1>(input, output, op, &predecessor, _Out());
    }
    template <int _Items, class _Out, class _Op> __COLLECTIVE void SubtractRight(_T (&input)[_Items], _Out (&output)[_Items], _Op op)
    {
        this->template __combine<1>(input, output, op, nullptr, (_Out)input[_Items - 1]);
    }
    template <int _Items, class _Out, class _Op>
    __COLLECTIVE void SubtractRight(_T (&input)[_Items], _Out (&output)[_Items], _Op op, _T successor)
    {
        this->template __combine<1>(input, output, op, &successor, _Out());
    }
};
}
