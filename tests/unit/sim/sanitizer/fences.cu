#include "twins.h"

// Each block overwrites what the one before has read. The flag needs no fence, as the barrier has ended the reads.
// run shift_in_place --grid 3 --block 64 i32x256 i32x4
KERNEL shift_in_place(int *values, volatile int *has_read)
{
    __shared__ int tile[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    tile[threadIdx.x] = values[i + 64]; // error: race in global memory
    WHEN_FIXED(__syncthreads());
    if (threadIdx.x == 0) {
        has_read[blockIdx.x] = 1;
        while (blockIdx.x && !has_read[blockIdx.x - 1]) {}
    }
    __syncthreads();
    values[i] = tile[threadIdx.x] + 1; // error: race in global memory
}
#include <cooperative_groups.h>
#include <stdlib.h>

// run last_block --grid 40 --block 64 i32x40 u32x1 i32x1
KERNEL last_block(int *partials, unsigned *done, int *total)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = blockIdx.x; // error: race in global memory
        WHEN_FIXED(__threadfence());
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(total, partials[threadIdx.x]); // error: race in global memory
    if (is_last && threadIdx.x == 63)
        *done = 0;
}

// run reset_by_a_block_that_did_not_look --grid 3 u32x1
KERNEL reset_by_a_block_that_did_not_look(unsigned *done)
{
    if (EITHER((atomicAdd(done, 1), blockIdx.x), atomicAdd(done, 1)) == 2) // error: race in global memory
        *done = 0; // error: race in global memory
}

// run last_block_without_a_barrier --grid 2 --block 64 i32x128 u32x1 i32x1
KERNEL last_block_without_a_barrier(int *partials, unsigned *done, int *total)
{
    __shared__ bool is_last;
    partials[blockIdx.x * 64 + threadIdx.x] = 1; // error: race in global memory
    __threadfence();
    WHEN_FIXED(__syncthreads());
    if (threadIdx.x == 0)
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last)
        atomicAdd(total, partials[threadIdx.x]); // error: race in global memory
}

// run lock --grid 20 --block 64 i32x1 i32x1
KERNEL lock(int *mutex, int *count)
{
    if (threadIdx.x % 32)
        return;
    while (atomicCAS(mutex, 0, 1)) {}
    __threadfence();
    *count += 1; // error: race in global memory
    WHEN_FIXED(__threadfence());
    atomicExch(mutex, 0);
}

// run lock_within_a_warp --grid 2 --block 32 i32x1 i32x1
KERNEL lock_within_a_warp(int *mutex, int *count)
{
    for (unsigned left = ~0u; left;) {
        bool has_lock = left >> threadIdx.x & 1 && !atomicCAS(mutex, 0, 1);
        if (has_lock) {
            __threadfence();
            *count += 1;
            __threadfence();
            atomicExch(mutex, 0);
        }
        left &= ~__ballot(has_lock);
    }
}

// run fence_of_too_narrow_a_scope --grid 2 i32x1 i32x1 i32x1
KERNEL fence_of_too_narrow_a_scope(int *message, volatile int *flag, int *out)
{
    if (blockIdx.x == 1) {
        *message = 42; // error: race in global memory
        EITHER(__threadfence_block(), __threadfence());
        *flag = 1;
    } else {
        while (!*flag) {}
        __threadfence();
        *out = *message; // error: race in global memory
    }
}

// run written_after_the_fence --grid 2 i32x2 i32x1 i32x1
KERNEL written_after_the_fence(int *message, volatile int *flag, int *out)
{
    if (blockIdx.x == 0) {
        message[0] = 1;
        __threadfence();
        message[1] = 2; // error: race in global memory
        WHEN_FIXED(__threadfence());
        *flag = 1;
    } else {
        while (!*flag) {}
        __threadfence();
        *out = message[0];
        *out += message[1]; // error: race in global memory
    }
}

// run flag_between_warps --block 64 i32x32
KERNEL flag_between_warps(int *out)
{
    __shared__ int message[32];
    __shared__ volatile int flag;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    if (threadIdx.x >= 32) {
        message[threadIdx.x - 32] = threadIdx.x; // error: race in shared memory
        __syncwarp();
        WHEN_FIXED(__threadfence_block());
        if (threadIdx.x == 32)
            flag = 1;
    } else {
        while (!flag) {}
        __threadfence_block();
        out[threadIdx.x] = message[threadIdx.x]; // error: race in shared memory
    }
}

// Each block hears only from the one before it, and reads what the first wrote.
// run chain_of_blocks --grid 300 i32x300 i32x300
KERNEL chain_of_blocks(int *values, int *flags)
{
    if (blockIdx.x)
        while (!atomicAdd(&flags[blockIdx.x - 1], 0)) {}
    if (EITHER(blockIdx.x != 100, true))
        __threadfence();
    int first = blockIdx.x && blockIdx.x != 100 ? values[0] : 0; // error: race in global memory
    if (blockIdx.x != 100)
        values[blockIdx.x] = first + 1; // error: race in global memory
    if (EITHER(blockIdx.x != 100, true))
        __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
}

// Every block hears from so many others that the check stops following who told whom.
// run everyone_talks --grid 300 --block 64 i32x1024 i32x300 u32x1
KERNEL everyone_talks(int *bins, int *messages, unsigned *done)
{
    __threadfence();
    if (atomicAdd(&bins[(blockIdx.x * 64 + threadIdx.x) * 2654435761u >> 22], 1) < 0 || threadIdx.x)
        return;
    messages[blockIdx.x] = 1; // error: race in global memory
    WHEN_FIXED(__threadfence());
    if (atomicInc(done, gridDim.x) == gridDim.x - 1)
        for (int i = 0; i < gridDim.x; i++)
            atomicAdd(bins, messages[i]); // error: race in global memory
}

// run whole_grid --grid 4 --block 64 i32x256 i32:3
KERNEL whole_grid(int *values, int rounds)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = grid.thread_rank();
    for (int round = 0; round < rounds; round++) {
        int other = values[(i + 100) % 256]; // error: race in global memory
        EITHER(__syncthreads(), grid.sync());
        values[i] = other + 1; // error: race in global memory
        grid.sync();
    }
}

// run heap_blocks_change_hands --grid 3 --block 40 i32x120
KERNEL heap_blocks_change_hands(int *out)
{
    int *volatile own = (int *)malloc(8 * sizeof(int));
    own[threadIdx.x % 8] = threadIdx.x;
    out[blockIdx.x * 40 + threadIdx.x] = own[threadIdx.x % 8];
    free(own);
    printf("%d\n", threadIdx.x);
}
