#include "twins.h"

// run some_lanes_go_round --block 32 i32x32
KERNEL some_lanes_go_round(int *out)
{
    if (EITHER(threadIdx.x < 16, blockIdx.x < 16))
        __syncthreads(); // error: divergent barrier
    out[threadIdx.x] = 1;
}

// run a_later_warp_goes_round --block 64 i32x64
KERNEL a_later_warp_goes_round(int *out)
{
    if (EITHER(threadIdx.x < 32, blockIdx.x < 32))
        __syncthreads(); // error: divergent barrier
    out[threadIdx.x] = 1;
}

// run two_barriers --block 64 i32x64
KERNEL two_barriers(int *out)
{
    if (EITHER(threadIdx.x, blockIdx.x) < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // error: divergent barrier
    } else {
        __syncthreads(); // error: divergent barrier
        atomicAdd(&out[threadIdx.x], 2);
    }
}

// run two_barriers_in_one_warp --block 32 i32x32
KERNEL two_barriers_in_one_warp(int *out)
{
    if (EITHER(threadIdx.x, blockIdx.x) % 2) {
        out[threadIdx.x] = 1;
        __syncthreads(); // error: divergent barrier
    } else {
        __syncthreads(); // error: divergent barrier
        atomicAdd(&out[threadIdx.x], 2);
    }
}

// run loops_of_different_lengths --block 64 i32x100 i32:100
KERNEL loops_of_different_lengths(int *values, int count)
{
    int sum = 0;
    for (int i = EITHER(threadIdx.x, 0); i < count; i += 64) {
        sum += values[i];
        __syncthreads(); // error: divergent barrier
    }
    if (threadIdx.x == 50)
        values[50] = sum;
}

// run returning_is_no_fault --block 96 i32x96 i32:40
KERNEL returning_is_no_fault(int *out, int count)
{
    __shared__ int values[96];
    if (threadIdx.x >= count) {
        out[threadIdx.x] = -1;
        return;
    }
    values[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = __ballot_sync(~0u, values[count - 1 - threadIdx.x]);
    __syncthreads();
}

// run named_barrier_in_two_places --block 64 i32x64
KERNEL named_barrier_in_two_places(int *out)
{
    if (threadIdx.x < 32) {
        out[threadIdx.x + 32] = 1;
        asm volatile("bar.sync 0;" ::: "memory");
    } else {
        asm volatile("bar.sync 0;" ::: "memory");
        out[threadIdx.x - 32] = out[threadIdx.x];
    }
}

// run full_mask_in_a_branch --block 32 i32x32
KERNEL full_mask_in_a_branch(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x < 16)
        value += __shfl_down_sync(EITHER(~0u, 0xffff), value, 1, 16); // error: mask names absent threads
    out[threadIdx.x] = value;
}

// run mask_from_a_ballot --block 32 i32x32 i32:20
KERNEL mask_from_a_ballot(int *out, int count)
{
    unsigned mask = __ballot_sync(~0u, threadIdx.x < count + EITHER(1, 0)), votes = 0;
    if (threadIdx.x < count)
        votes = __any_sync(mask, threadIdx.x == 3); // error: mask names absent threads
    out[threadIdx.x] = votes;
}

// run meeting_in_both_arms_is_no_fault --block 64 i32x64 i32:50
KERNEL meeting_in_both_arms_is_no_fault(int *out, int count)
{
    int other;
    if (threadIdx.x >= count)
        return;
    if (threadIdx.x % 2) {
        out[threadIdx.x] = 1;
        __syncwarp();
        other = __shfl_xor_sync(~0u, 3, 1);
    } else {
        __syncwarp();
        if (threadIdx.x == 4)
            return;
        out[threadIdx.x + 1] += 2;
        other = __shfl_xor_sync(~0u, 4, 1);
    }
    __syncwarp();
    out[threadIdx.x] += other;
}

// run barrier_in_both_arms_is_no_fault --block 64 i32x64
KERNEL barrier_in_both_arms_is_no_fault(int *out)
{
    if (threadIdx.x % 2 && threadIdx.x < 32) {
        out[threadIdx.x + 32] = 1;
        __barrier_sync(0);
    } else {
        if (threadIdx.x == 2)
            return;
        __barrier_sync(0);
        if (threadIdx.x == 6)
            return;
        out[threadIdx.x] += 2;
    }
    __barrier_sync(0);
    out[63 - threadIdx.x]++;
}

// run counted_barriers_are_no_fault --block 128 i32x128
KERNEL counted_barriers_are_no_fault(int *out)
{
    out[threadIdx.x] = 1;
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
    int other = out[threadIdx.x ^ 33];
    __barrier_sync_count(1 + threadIdx.x / 64, 64);
    out[threadIdx.x] = other + 1;
}

// run masks_that_never_agree --block 32 i32x32
KERNEL masks_that_never_agree(int *out)
{
    int value = threadIdx.x;
    for (int i = 0; i < EITHER(1 + threadIdx.x % 2, 2); i++)
        value += __shfl_xor_sync(~0u, value, 2); // error: mask names absent threads
    out[threadIdx.x] = __ballot_sync(~0u, value > 9);
}

// run mask_without_the_caller --block 32 i32x32
KERNEL mask_without_the_caller(int *out)
{
    out[threadIdx.x] = __ballot_sync(EITHER(0xfffffff, 0xffffffff), threadIdx.x % 2); // error: mask leaves out its own thread
}

// run short_warp_is_no_fault --block 20 i32x20
KERNEL short_warp_is_no_fault(int *out)
{
    out[threadIdx.x] = __shfl_sync(~0u, threadIdx.x + 1, 0);
}

// run lock_within_a_warp --grid 2 --block 64 i32x1 i32x1
KERNEL lock_within_a_warp(int *mutex, int *count)
{
    while (atomicCAS(mutex, 0, 1)) {} // error: endless loop
    __threadfence();
    bool is_last = ++*count == 100;
    __threadfence();
    if (EITHER(!is_last, true))
        atomicExch(mutex, 0);
}

// run flag_that_nobody_sets --block 64 i32x2
KERNEL flag_that_nobody_sets(volatile int *flags)
{
    if (threadIdx.x == 63)
        flags[EITHER(1, 0)] = 1;
    __syncwarp();
    while (!flags[0]) __nanosleep(100); // error: endless loop
}

// run long_wait_is_no_fault --block 64 i32x2 i32:3000
KERNEL long_wait_is_no_fault(int *flags, int count)
{
    if (threadIdx.x == 0)
        while (!*(volatile int *)flags) {}
    if (threadIdx.x == 32) {
        while (atomicAdd(&flags[1], 1) / count == 0) {}
        atomicExch(flags, 1);
    }
}
