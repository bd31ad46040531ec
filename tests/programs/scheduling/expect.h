// Kernels leave their results in `out`. expect() waits for them, compares them, and clears them.
#pragma once
#include <cstdio>
#include <vector>

constexpr unsigned all_lanes = 0xffffffff;
__device__ int out[256];
inline int failures;

inline void expect(const char *label, const std::vector<int> &wanted, cudaError_t wanted_error = cudaSuccess)
{
    int found[256] = {};
    const int zeros[256] = {};
    const cudaError_t error = cudaMemcpyFromSymbol(found, out, sizeof found);
    if (error != wanted_error)
        failures++, printf("%s: %s\n", label, cudaGetErrorName(error));
    for (size_t i = 0; i < wanted.size(); i++)
        if (found[i] != wanted[i])
            failures++, printf("%s: word %zu is %d, not %d\n", label, i, found[i], wanted[i]);
    cudaMemcpyToSymbol(out, zeros, sizeof zeros);
}

template <class Formula> std::vector<int> each(int count, Formula formula)
{
    std::vector<int> values;
    for (int i = 0; i < count; i++)
        values.push_back(formula(i));
    return values;
}

template <class Formula> int sum(int count, Formula formula)
{
    int total = 0;
    for (int value : each(count, formula))
        total += value;
    return total;
}
