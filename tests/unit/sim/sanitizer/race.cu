#include "twins.h"
#include <cooperative_groups.h>
#include <cuda_fp16.h>

// run read_after_write --block 64 i32x64
KERNEL read_after_write(int *out)
{
    __shared__ int values[64];
    values[threadIdx.x] = 0;
    __syncthreads();
    values[threadIdx.x] = threadIdx.x; // error: race in shared memory
    WHEN_FIXED(__syncthreads());
    out[threadIdx.x] = values[63 - threadIdx.x]; // error: race in shared memory
}

// The values never change, so no result would ever show this one.
// run write_after_read --block 64 i32x64:1 i32:3
KERNEL write_after_read(int *data, int rounds)
{
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = data[threadIdx.x]; // error: race in shared memory
        __syncthreads();
        for (int i = 0; i < 64; i++)
            sum += tile[i]; // error: race in shared memory
        WHEN_FIXED(__syncthreads());
    }
    data[threadIdx.x] = sum;
}

// run write_after_many_reads --block 64 i32x64 i32:2100
KERNEL write_after_many_reads(int *out, int count)
{
    __shared__ int once[64], often[64];
    once[threadIdx.x] = often[threadIdx.x] = 1;
    __syncthreads();
    int sum = threadIdx.x < 32 ? once[threadIdx.x + 32] : 0; // error: race in shared memory
    for (int i = 0; i < count; i++)
        sum += often[(sum + i) % 64];
    WHEN_FIXED(__syncthreads());
    once[threadIdx.x] = sum * (threadIdx.x >= 32); // error: race in shared memory
    __syncthreads();
    out[threadIdx.x] = once[0];
}

// run within_a_warp --block 32 i32x32
KERNEL within_a_warp(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x; // error: race in shared memory
    WHEN_FIXED(__syncwarp());
    out[threadIdx.x] = values[31 - threadIdx.x]; // error: race in shared memory
}

// run syncwarp_is_no_barrier --block 64 i32x64 i32x64
KERNEL syncwarp_is_no_barrier(int *out, int *values)
{
    values[threadIdx.x] = threadIdx.x; // error: race in global memory
    EITHER(__syncwarp(), __syncthreads());
    out[threadIdx.x] = values[63 - threadIdx.x]; // error: race in global memory
}

// run halves_of_a_warp --block 32 i32x32
KERNEL halves_of_a_warp(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x; // error: race in shared memory
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = values[threadIdx.x ^ EITHER(16, 8)]; // error: race in shared memory
}

// run lanes_pass_it_on --block 32 i32x1
KERNEL lanes_pass_it_on(int *out)
{
    __shared__ int value;
    if (threadIdx.x == 0)
        value = 7; // error: race in shared memory
    if (threadIdx.x < 2)
        __syncwarp(3);
    if (EITHER(false, threadIdx.x == 1 || threadIdx.x == 2))
        __syncwarp(6);
    if (threadIdx.x == 2)
        *out = value; // error: race in shared memory
}

// run tile_of_a_group --block 32 i32x32
KERNEL tile_of_a_group(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x; // error: race in shared memory
    WHEN_FIXED(cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync());
    out[threadIdx.x] = values[threadIdx.x ^ 1]; // error: race in shared memory
}

// run volatile_reduction --block 32 i32x1
KERNEL volatile_reduction(int *out)
{
    __shared__ volatile int sums[64];
    sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
    __syncwarp();
    for (int distance = 16; distance; distance /= 2) {
        int sum = sums[threadIdx.x] + sums[threadIdx.x + distance]; // warning: warp relies on lockstep
        WHEN_FIXED(__syncwarp());
        sums[threadIdx.x] = sum; // warning: warp relies on lockstep
        WHEN_FIXED(__syncwarp());
    }
    if (threadIdx.x == 0)
        *out = sums[0];
}

// run increment_in_one_warp --block 32 i32x33
KERNEL increment_in_one_warp(int *count)
{
    int seen = *count; // error: race in global memory
    WHEN_FIXED(__syncwarp());
    if (threadIdx.x == 7)
        *count = seen + 1; // error: race in global memory
    count[1 + threadIdx.x] = seen;
}

// The read is one scalar load, and every lane stores the same sum.
// run every_lane_increments --block 32 i32x1
KERNEL every_lane_increments(int *count)
{
    EITHER(*count += 1, atomicAdd(count, 1)); // error: race in global memory // warning: race to write one value
}

// run volatile_is_not_atomic --block 32 i32x1
KERNEL volatile_is_not_atomic(volatile int *count)
{
    EITHER(*count += 1, atomicAdd((int *)count, 1)); // error: race in global memory
}

// run some_lanes_increment --block 32 i32x1 i32x32:1
KERNEL some_lanes_increment(int *count, const int *values)
{
    if (values[threadIdx.x] && threadIdx.x % EITHER(8, 32) == 5)
        ++*count; // error: race in global memory // warning: race to write one value
}

// run lanes_increment_shared --block 32 i32x1
KERNEL lanes_increment_shared(int *out)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    EITHER(count++, atomicAdd(&count, 1)); // error: race in shared memory // warning: race to write one value
    __syncthreads();
    if (threadIdx.x == 0)
        *out = count;
}

// Half of each warp writes its own warp's words, and half the next one's.
// run within_and_between_warps --block 64 i32x128
KERNEL within_and_between_warps(int *out)
{
    __shared__ int values[128];
    values[threadIdx.x] = values[threadIdx.x + 64] = 1;
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x]; // error: race in shared memory
    WHEN_FIXED(__syncthreads());
    values[threadIdx.x + 16] = -1; // error: race in shared memory
    __syncthreads();
    out[64 + threadIdx.x] = values[threadIdx.x];
}

// run half_beside_an_atomic --grid 2 --block 64 i32x1
KERNEL half_beside_an_atomic(__half *halves)
{
    if (threadIdx.x == 40 && blockIdx.x == 0)
        halves[EITHER(0, 1)] = 2; // error: race in global memory
    else
        atomicAdd(halves, __float2half(1)); // error: race in global memory
}

// run one_lane_skips_the_lock --block 32 i32x1 i32x1
KERNEL one_lane_skips_the_lock(int *lock, int *count)
{
    if (EITHER(threadIdx.x == 3, false)) {
        *count = -1; // error: race in global memory
        return;
    }
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *count += 1 + threadIdx.x; // error: race in global memory
    __threadfence();
    atomicExch(lock, 0);
}

// run increment_in_two_blocks --grid 2 i32x1
KERNEL increment_in_two_blocks(int *count)
{
    EITHER(*count += 1, atomicAdd(count, 1)); // error: race in global memory
}

// run lanes_write_one_place --block 32 i32x32
KERNEL lanes_write_one_place(int *out)
{
    out[threadIdx.x / EITHER(2, 1)] = threadIdx.x; // error: race in global memory
}

// run forgotten_block_index --grid 2 --block 64 i32x128
KERNEL forgotten_block_index(int *out)
{
    out[threadIdx.x + EITHER(0, 64 * blockIdx.x)] = blockIdx.x + 1; // error: race in global memory
}

// run stencil_in_place --grid 4 --block 32 f32x130 f32x130
KERNEL stencil_in_place(float *cells, float *next)
{
    int i = blockIdx.x * 32 + threadIdx.x + 1;
    float sum = cells[i - 1] + cells[i + 1]; // error: race in global memory
    __syncthreads();
    EITHER(cells, next)[i] = sum; // error: race in global memory
}

// The writer has read it too, and last.
// run one_of_many_readers_writes --grid 3 --block 64 i32x1:5 i32x192
KERNEL one_of_many_readers_writes(int *limit, int *out)
{
    out[blockIdx.x * 64 + threadIdx.x] = *limit; // error: race in global memory
    __syncthreads();
    if (blockIdx.x == 2 && threadIdx.x == 63)
        *EITHER(limit, &out[190]) = 0; // error: race in global memory
}

// run neighbouring_bytes --block 64 u8x256
KERNEL neighbouring_bytes(unsigned char *bytes)
{
    if (threadIdx.x == 0)
        ((int *)bytes)[EITHER(15, 16)] = -1; // error: race in global memory
    bytes[threadIdx.x] = threadIdx.x; // error: race in global memory
}

// run across_pages --block 64 f32x3072
struct Three { float x, y, z; };
KERNEL across_pages(float *values)
{
    if (threadIdx.x == 0)
        *(Three *)(values + 1023) = Three{1, 2, 3}; // error: race in global memory
    if (threadIdx.x == 63)
        values[EITHER(1025, 1026)] = 4; // error: race in global memory
}

// run cleared_too_late --block 64 i32x1
KERNEL cleared_too_late(int *count)
{
    if (threadIdx.x == 0)
        *count = 0; // error: race in global memory
    WHEN_FIXED(__syncthreads());
    atomicAdd(count, 1); // error: race in global memory
}

// run atomic_for_one_block --grid 2 --block 32 i32x2
KERNEL atomic_for_one_block(int *counts)
{
    atomicAdd_block(counts + EITHER(0, blockIdx.x), 1); // error: atomic of too narrow a scope
}

// run same_value --grid 2 --block 64 i32x1
KERNEL same_value(int *found)
{
    EITHER(*found = 1, atomicExch(found, 1)); // warning: race to write one value
}

// run same_value_then_read --block 64 i32x64 i32:3
KERNEL same_value_then_read(int *out, int value)
{
    __shared__ int shared[2];
    if (EITHER(true, threadIdx.x == 0))
        shared[0] = value; // warning: race to write one value
    WHEN_FIXED(__syncthreads());
    out[threadIdx.x] = shared[value - 3]; // warning: race to write one value
}

// run read_before_atomic --grid 2 --block 32 i32x1
KERNEL read_before_atomic(int *largest)
{
    int mine = blockIdx.x * 32 + threadIdx.x;
    if (EITHER(*largest, *(volatile int *)largest) < mine) // warning: plain read beside atomics
        atomicMax(largest, mine); // warning: plain read beside atomics
}

// run counting_barrier --block 96 i32x96
KERNEL counting_barrier(int *out)
{
    out[threadIdx.x] = __syncthreads_count(threadIdx.x % 3) + __syncthreads_or(threadIdx.x == 5);
}

// run through_a_pointer --block 33
__device__ int tallies[2];
__noinline__ __device__ void tally(int *count, int amount) { *count = amount; } // error: race in global memory
__noinline__ __device__ void note(int *place, int value) { *place = value; } // error: race in shared memory

KERNEL through_a_pointer()
{
    __shared__ int notes[2];
    if (threadIdx.x % 32)
        return;
    tally(&tallies[EITHER(1, threadIdx.x / 32)], threadIdx.x); // caller
    note(&notes[EITHER(1, threadIdx.x / 32)], threadIdx.x); // caller
}
