#include "twins.h"
#include <cub/block/block_reduce.cuh>

// run part_of_a_tile --block 64 i32x64 i32:50
KERNEL part_of_a_tile(int *out, int count)
{
    __shared__ int tile[64];
    if (EITHER(threadIdx.x < count, true))
        tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // error: uninitialised read
}

// run counter_never_cleared --block 32 i32x1
KERNEL counter_never_cleared(int *out)
{
    __shared__ int count;
    if (EITHER(false, threadIdx.x == 0))
        atomicExch(&count, 0);
    __syncthreads();
    if (atomicAdd(&count, 1) == 31) // error: uninitialised read
        *out = 1;
}

// run one_byte_of_a_word --block 4 i32x1
KERNEL one_byte_of_a_word(int *out)
{
    __shared__ union { int word; char bytes[4]; } both;
    if (threadIdx.x < EITHER(3, 4))
        both.bytes[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0)
        *out = both.word; // error: uninitialised read
}

// run another_block_wrote_its_own --grid 2 --block 32 i32x64
KERNEL another_block_wrote_its_own(int *out)
{
    __shared__ int values[32];
    if (EITHER(blockIdx.x == 0, true))
        values[threadIdx.x] = 1;
    __syncthreads();
    out[blockIdx.x * 32 + threadIdx.x] = values[31 - threadIdx.x]; // error: uninitialised read
}

// run every_other_word --block 32 --shared 256 i32x32
KERNEL every_other_word(int *out)
{
    extern __shared__ int values[];
    values[2 * threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = values[62 - 2 * threadIdx.x + EITHER(1, 0)]; // error: uninitialised read
}

// run padding_is_no_fault --block 32 u8x512
struct Padded { char tag; double value; };
KERNEL padding_is_no_fault(Padded *out)
{
    __shared__ Padded items[32];
    items[threadIdx.x].tag = 1;
    items[threadIdx.x].value = 2;
    __syncthreads();
    out[threadIdx.x] = items[31 - threadIdx.x];
}

// run padding_through_ptx_is_no_fault --block 32 u8x256
KERNEL padding_through_ptx_is_no_fault(unsigned long long *out)
{
    __shared__ Padded items[32];
    items[threadIdx.x].tag = 1;
    asm volatile("ld.u64 %0, [%1];" : "=l"(out[threadIdx.x]) : "l"(&items[threadIdx.x]) : "memory");
}

// run swap_of_half_a_word --block 32 i32x32
KERNEL swap_of_half_a_word(int *out)
{
    __shared__ unsigned short halves[32][2];
    WHEN_FIXED(halves[threadIdx.x][0] = 1);
    out[threadIdx.x] = atomicCAS(&halves[threadIdx.x][0], 1, 2); // error: uninitialised read
}

// run bit_fields_are_no_fault --block 32 i32x32
struct Bits { unsigned low : 3, high : 5; };
KERNEL bit_fields_are_no_fault(int *out)
{
    __shared__ Bits items[32];
    items[threadIdx.x].low = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = items[31 - threadIdx.x].low;
}

// run hoisted_read_is_no_fault --block 32 i32x32 i32:8
KERNEL hoisted_read_is_no_fault(int *out, int count)
{
    __shared__ int extra;
    if (count > 100 && threadIdx.x == 0)
        extra = 1;
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (i > 100)
            sum += extra;
    out[threadIdx.x] = sum;
}

// run block_smaller_than_its_reduction --block 64 i32x1
KERNEL block_smaller_than_its_reduction(int *out)
{
    __shared__ cub::BlockReduce<int, 1024>::TempStorage storage;
    int sum = cub::BlockReduce<int, 1024>(storage).Sum(1, blockDim.x);
    if (threadIdx.x == 0)
        *out = sum;
}

// run variables_start_as_zeros --block 32 i32x32
__device__ int zeros[32];
__constant__ int constants[32];
KERNEL variables_start_as_zeros(int *out)
{
    out[threadIdx.x] = zeros[threadIdx.x] + constants[threadIdx.x];
}
