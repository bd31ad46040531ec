/* thread_operators.cuh - the operators that reductions and scans take. */
#pragma once
#include <cub/util_type.cuh>

namespace cub {
#define __BC_CUB_OPERATOR(name, Result, result) \
    struct name { \
        template <class _A, class _B> __host__ __device__ Result operator()(const _A &a, const _B &b) const { return result; } \
    };
#define __BC_CUB_COMMON typename std::common_type<_A, _B>::type
__BC_CUB_OPERATOR(Sum, __BC_CUB_COMMON, a + b)
__BC_CUB_OPERATOR(Difference, __BC_CUB_COMMON, a - b)
__BC_CUB_OPERATOR(Min, __BC_CUB_COMMON, CUB_MIN(a, b))
__BC_CUB_OPERATOR(Max, __BC_CUB_COMMON, CUB_MAX(a, b))
__BC_CUB_OPERATOR(Equality, bool, a == b)
__BC_CUB_OPERATOR(Inequality, bool, a != b)
/* Of equal values, the one with the lower key wins. */
__BC_CUB_OPERATOR(ArgMin, _A, b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a)
__BC_CUB_OPERATOR(ArgMax, _A, b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a)

template <class _T, int _Items, class _Op> __COLLECTIVE _T ThreadReduce(const _T (&items)[_Items], _Op op)
{
    _T __total = items[0];
#pragma unroll
    for (int __i = 1; __i < _Items; __i++)
        __total = op(__total, items[__i]);
    return __total;
}
}
