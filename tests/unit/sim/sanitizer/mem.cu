#include "twins.h"

// run alignment_past_16_is_no_fault i32x16
struct __align__(32) Wide { int first; };
KERNEL alignment_past_16_is_no_fault(int *values)
{
    values[0] = ((Wide *)(values + 4))->first;
}
#include <cuda_fp16.h>

// run past_the_end --grid 2 --block 64 i32x100 i32:100
KERNEL past_the_end(int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (EITHER(i <= count, i < count))
        out[i] = i; // error: out-of-bounds write
}

// run before_the_start --block 32 i32x32 i32x32
KERNEL before_the_start(int *out, const int *in)
{
    int i = threadIdx.x;
    if (EITHER(true, i > 0))
        out[i] = in[i - 1]; // error: out-of-bounds read
}

// This one takes long, so only test_reports.sh runs it.
KERNEL search_that_never_ends(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int i = 0;
    while (values[i] != EITHER(32, 31))
        i++;
    atomicMax(out, i);
}

// run one_byte_over --block 8 u8x7
KERNEL one_byte_over(unsigned char *out)
{
    if (threadIdx.x < EITHER(8, 7))
        out[threadIdx.x] = 1; // error: out-of-bounds write
}

// run far_past_the_end --block 32 i32x32
KERNEL far_past_the_end(int *counts)
{
    atomicAdd(&counts[threadIdx.x * EITHER(4096, 1)], 1); // error: out-of-bounds atomic
}

// run uniform_read i32x1 i32x3
KERNEL uniform_read(int *__restrict__ out, const int *__restrict__ in)
{
    int sum = in[0] + in[1] + in[2];
    sum += in[EITHER(3, 0)]; // error: out-of-bounds read
    *out = sum;
}

// run one_of_merged_writes --block 4 i32x7
KERNEL one_of_merged_writes(int *out)
{
    if (threadIdx.x >= EITHER(4, 3))
        return;
    out[2 * threadIdx.x] = 1;
    out[2 * threadIdx.x + 1] = 2; // error: out-of-bounds write
}

// run lanes_in_two_buffers --block 32 i32x32 i32x31
KERNEL lanes_in_two_buffers(int *even, int *odd)
{
    int *chosen = threadIdx.x % 2 ? odd : even;
    chosen[EITHER(threadIdx.x, threadIdx.x / 2)] = 1; // error: out-of-bounds write
}

// run inlined --block 32 f32x32
static __device__ float element(const float *row, int i)
{
    return row[i]; // error: out-of-bounds read
}

KERNEL inlined(float *values)
{
    values[threadIdx.x] = element(values, threadIdx.x + EITHER(32, 0)) + 1; // caller
}

// run misaligned_vector --block 2 f32x16 i32:1
KERNEL misaligned_vector(float *values, int skipped)
{
    float4 *vectors = (float4 *)(values + skipped * EITHER(1, 4));
    vectors[threadIdx.x] = make_float4(1, 2, 3, 4); // error: misaligned access
}

// run misaligned_in_shared --block 2 i32x2 i32:2
KERNEL misaligned_in_shared(int *out, int skipped)
{
    __shared__ __align__(4) char bytes[64];
    volatile int *word = (int *)(bytes + skipped * EITHER(1, 2)) + threadIdx.x;
    *word = 1; // error: misaligned access
}

// run null_pointer --block 32 u64:0 i32x32
KERNEL null_pointer(int *forgotten, int *out)
{
    EITHER(forgotten, out)[threadIdx.x] = 1; // error: null pointer
}

// run wild_pointer i32x1 i64:4000000000000000
KERNEL wild_pointer(int *out, long long index)
{
    out[EITHER(index, 0)] = 1; // error: invalid pointer
}

// run into_the_next_shared_array --block 33 i32x33
KERNEL into_the_next_shared_array(int *out)
{
    __shared__ int first[EITHER(32, 33)], second[33];
    second[threadIdx.x] = 2;
    first[threadIdx.x] = 1; // error: out-of-bounds write
    __syncthreads();
    out[threadIdx.x] = first[threadIdx.x / 2] + second[32 - threadIdx.x];
}

// run too_little_dynamic_shared --block 32 --shared 124 i32x32
KERNEL too_little_dynamic_shared(int *out)
{
    extern __shared__ int values[];
    if (threadIdx.x < EITHER(32, 31))
        values[threadIdx.x] = 1; // error: out-of-bounds write
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x / 2];
}

// run shared_through_a_call --block 32 i32x32 i32:1
__noinline__ __device__ void put(int *to, int value)
{
    *to = value; // error: out-of-bounds write
}

KERNEL shared_through_a_call(int *out, int shift)
{
    __shared__ int values[32];
    put(threadIdx.x % 2 ? &values[threadIdx.x + EITHER(shift, 0)] : &out[threadIdx.x], 1); // caller
}

// run local_array --block 32 i32x32 i32:200
KERNEL local_array(int *out, int count)
{
    int first[200], second[200];
    for (int i = 0; i < count; i++)
        first[i] = second[i] = i;
    out[threadIdx.x] = first[count - EITHER(threadIdx.x, threadIdx.x - 1)]; // error: out-of-bounds read
    out[threadIdx.x] += second[threadIdx.x];
}

// run local_array_in_a_function --block 32 i32x32 i32:200
__noinline__ __device__ int last_of(int count)
{
    int values[200];
    for (int i = 0; i < count; i++)
        values[i] = i;
    return values[count - EITHER(0, 1)]; // error: out-of-bounds read
}

KERNEL local_array_in_a_function(int *out, int count)
{
    int own[200];
    for (int i = 0; i < count; i++)
        own[i] = i;
    out[threadIdx.x] = last_of(count) + own[threadIdx.x]; // caller
}

// run device_array --block 9
__device__ int table[8], neighbour[8];
KERNEL device_array()
{
    if (threadIdx.x < EITHER(9, 8))
        table[threadIdx.x] = neighbour[0]; // error: out-of-bounds write
}

// run endless_recursion i32x1 i32:5
__noinline__ __device__ int depth_of(int n) { return n ? depth_of(n - EITHER(2, 1)) / 2 + n : 0; } // error: stack overflow // caller

KERNEL endless_recursion(int *out, int n)
{
    *out = depth_of(n); // caller
}

// run last_of_an_odd_number_of_halves --block 3 f16x3
KERNEL last_of_an_odd_number_of_halves(__half *sums)
{
    atomicAdd(&sums[threadIdx.x + EITHER(2, 0)], __float2half(1)); // error: out-of-bounds atomic
}
