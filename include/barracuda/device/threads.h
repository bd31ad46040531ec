/* threads.h - a thread's place in the launch, barriers and fences. */
#pragma once

#define __BC_AXES(builtin) __attribute__((computed(builtin(0), builtin(1), builtin(2))))
extern const __device__ uint3 threadIdx __BC_AXES(__builtin_thread_id);
extern const __device__ uint3 blockIdx __BC_AXES(__builtin_block_id);
extern const __device__ dim3 blockDim __BC_AXES(__builtin_block_dim);
extern const __device__ dim3 gridDim __BC_AXES(__builtin_grid_dim);
constexpr int warpSize = 32;

__BC_DEVICE void __syncthreads() { return __builtin_barrier(); }
__BC_DEVICE void __barrier_sync(unsigned id) { __builtin_named_barrier_among(id & 15, 0, false, 0xffffffff); }
__BC_DEVICE void __barrier_sync_count(unsigned id, unsigned count)
{
    __builtin_named_barrier_among(id & 15, count, false, 0xffffffff);
}
__BC_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __builtin_warp_sync_among(mask); }

__BC_DEVICE int __syncthreads_count(int predicate)
{
    const unsigned __whole_block = 0;
    return (int)__builtin_named_barrier(0, __whole_block, predicate != 0);
}
__BC_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
__BC_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

__BC_DEVICE void __threadfence_block() { __builtin_fence(0); }
__BC_DEVICE void __threadfence() { __builtin_fence(1); }
__BC_DEVICE void __threadfence_system() { __builtin_fence(2); }

__BC_DEVICE void __brkpt() { __builtin_trap(); }
__BC_DEVICE void __trap() { __builtin_trap(); }
/* CUDA allows any delay from none to twice what is asked. */
__BC_DEVICE void __nanosleep(unsigned) { __builtin_sleep(); }
