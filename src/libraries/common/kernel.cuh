/* kernel.cuh - what every kernel of a library needs: its entry point, its share of the grid, and its wave's lanes. */
#pragma once
#include "elements.cuh"

#define DEFINE_KERNEL(symbol, Job, ...)                                               \
    extern "C" __global__ void __launch_bounds__(BLOCK_THREADS) symbol(const Job job) \
    {                                                                                 \
        __VA_ARGS__(job);                                                             \
    }

constexpr unsigned ALL_LANES = ~0u;

__device__ inline unsigned own_lane()
{
    return threadIdx.x % WAVE_LANES;
}

__device__ inline int64_t thread_in_grid()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline int64_t threads_in_grid()
{
    return int64_t(gridDim.x) * blockDim.x;
}

/* Read from one lane, so that the compiler knows it to be the same in all, and keeps what follows from it scalar. */
__device__ inline unsigned wave_in_block()
{
    return __shfl_sync(ALL_LANES, threadIdx.x / WAVE_LANES, 0);
}

__device__ inline int64_t wave_in_grid()
{
    return int64_t(blockIdx.x) * (blockDim.x / WAVE_LANES) + wave_in_block();
}

/* The loops that go with grid_over, grid_of_waves and grid_batched. */
#define EACH_BY_THREAD(i, count) for (int64_t i = thread_in_grid(); i < (count); i += threads_in_grid())
#define EACH_BY_WAVE(i, count) for (int64_t i = wave_in_grid(); i < (count); i += threads_in_grid() / WAVE_LANES)
#define EACH_BATCH(batch, count) for (int64_t batch = blockIdx.y; batch < (count); batch += gridDim.y)

/* The whole wave must call these. */
template <class T> __device__ T from_lane(T value, unsigned lane)
{
    if constexpr (is_complex<T>)
        return {from_lane(value.x, lane), from_lane(value.y, lane)};
    else
        return __shfl_sync(ALL_LANES, value, lane);
}

/* Each lane gets the sum over those that are a multiple of `spacing` away. */
template <class T> __device__ T sum_of_lanes(T value, unsigned spacing = 1)
{
    for (; spacing < WAVE_LANES; spacing *= 2)
        value = value + from_lane(value, own_lane() ^ spacing);
    return value;
}
