/* block_reduce.cuh - the total of a block, for its first thread. Every algorithm goes warp by warp, in order. */
#pragma once
#include <cub/thread/thread_operators.cuh>

namespace cub {
enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS,
    BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC
};

template <class _T, int _X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int _Y = 1, int _Z = 1, int = 0>
class BlockReduce : public __block_collective<__collective::__slots<_T, (_X * _Y * _Z + 31) / 32>, _X, _Y, _Z> {
    enum { __THREADS = _X * _Y * _Z, __WARPS = (__THREADS + 31) / 32 };
    typedef __block_collective<__collective::__slots<_T, __WARPS>, _X, _Y, _Z> __Base;

public:
    using __Base::__Base;

    template <class _Op> __COLLECTIVE _T Reduce(_T input, _Op op, int valid_threads = __THREADS)
    {
        int __rank = this->__rank(), __valid = CUB_MIN(valid_threads, (int)__THREADS);
        int __count = __valid == __WARPS * 32 ? 32 - __rank % 32 : CUB_MIN(32 - __rank % 32, __valid - __rank);
        input = __collective::__reduce_down<32>(input, __count, op);
        if (__WARPS == 1)
            return input;
        if (__rank % 32 == 0)
            this->__storage[__rank / 32] = input;
        __syncthreads();
        int __warps = (__valid + 31) / 32;
        if (__rank < __warps)
            input = __collective::__reduce_down<__WARPS>(this->__storage[__rank], __warps - __rank, op, __activemask());
        return input;
    }
    template <int _Items, class _Op> __COLLECTIVE _T Reduce(_T (&items)[_Items], _Op op)
    {
        return Reduce(ThreadReduce(items, op), op);
    }
    __COLLECTIVE _T Sum(_T input, int valid_threads = __THREADS) { return Reduce(input, cub::Sum(), valid_threads); }
    template <int _Items> __COLLECTIVE _T Sum(_T (&items)[_Items]) { return Reduce(items, cub::Sum()); }
};
}
