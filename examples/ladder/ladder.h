// What the programs of the ladder share. docs/profiler.md climbs it.
#pragma once
#include <cstdio>
#include <cstdlib>

inline void require(cudaError_t error)
{
    if (error != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        std::exit(1);
    }
}

// Memory that both the host and kernels can use.
template <class T> struct Array {
    T *items;
    int count;

    explicit Array(int count) : count(count)
    {
        require(cudaMallocManaged(&items, count * sizeof(T)));
        require(cudaMemset(items, 0, count * sizeof(T)));
    }
    Array(const Array &) = delete;
    ~Array()
    {
        cudaFree(items);
    }
    operator T *() const
    {
        return items;
    }
};

// Small whole numbers, so that sums of floats are exact in any order.
template <class T> void fill(Array<T> &array, int period)
{
    for (int i = 0; i < array.count; i++)
        array[i] = T(i % period - period / 2);
}

// Waits for the last kernel, compares each result with expected(index), and clears them for the next one.
template <class T, class Expected> void check(const char *kernel, Array<T> &results, Expected expected)
{
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
    for (int i = 0; i < results.count; i++) {
        if (results[i] != expected(i)) {
            std::printf("%s: result %d is %g, and should be %g\n", kernel, i, double(results[i]), double(expected(i)));
            std::exit(1);
        }
        results[i] = 0;
    }
    std::printf("%s: right\n", kernel);
}
