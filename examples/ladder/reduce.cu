// Sums an array. Each block adds its values in a tree; the four kernels differ in which thread adds which pair.
#include "ladder.h"

const int BLOCKS = 256, THREADS = 256;

// A thread adds at its own position, so the working threads are scattered, and most lanes of every warp idle.
// The remainder is dear too, as there is no instruction that divides.
__global__ void sum_scattered(const int *values, int *total)
{
    __shared__ int tree[THREADS];
    unsigned t = threadIdx.x;
    tree[t] = values[blockIdx.x * THREADS + t];
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        if (t % (2 * gap) == 0)
            tree[t] += tree[t + gap];
    }
    if (t == 0)
        atomicAdd(total, tree[0]);
}

// The first threads do the same additions. Their warps are full, but their addresses crowd into a few banks.
__global__ void sum_strided(const int *values, int *total)
{
    __shared__ int tree[THREADS];
    unsigned t = threadIdx.x;
    tree[t] = values[blockIdx.x * THREADS + t];
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        if (2 * gap * t < blockDim.x)
            tree[2 * gap * t] += tree[2 * gap * t + gap];
    }
    if (t == 0)
        atomicAdd(total, tree[0]);
}

// The upper half is folded onto the lower, so neighbouring threads use neighbouring banks.
__global__ void sum_folded(const int *values, int *total)
{
    __shared__ int tree[THREADS];
    unsigned t = threadIdx.x;
    tree[t] = values[blockIdx.x * THREADS + t];
    for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
        __syncthreads();
        if (t < gap)
            tree[t] += tree[t + gap];
    }
    if (t == 0)
        atomicAdd(total, tree[0]);
}

// The lanes of a warp can read each other's registers, which takes neither shared memory nor barriers.
__global__ void sum_shuffled(const int *values, int *total)
{
    int sum = values[blockIdx.x * THREADS + threadIdx.x];
    for (int gap = warpSize / 2; gap > 0; gap /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, gap);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

int main()
{
    Array<int> values(BLOCKS * THREADS), total(1);
    fill(values, 1000);
    int sum = 0;
    for (int i = 0; i < values.count; i++)
        sum += values[i];
    auto expected = [&](int) { return sum; };

    sum_scattered<<<BLOCKS, THREADS>>>(values, total);
    check("sum_scattered", total, expected);
    sum_strided<<<BLOCKS, THREADS>>>(values, total);
    check("sum_strided", total, expected);
    sum_folded<<<BLOCKS, THREADS>>>(values, total);
    check("sum_folded", total, expected);
    sum_shuffled<<<BLOCKS, THREADS>>>(values, total);
    check("sum_shuffled", total, expected);
}
