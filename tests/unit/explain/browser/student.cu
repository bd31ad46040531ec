#include "../../../../examples/saxpy.cu"

__global__ void sum_folded(int *tree)
{
    unsigned t = threadIdx.x;
    // The upper half is folded onto the lower.
    for (unsigned gap = 128; gap > 0; gap /= 2) {
        if (t < gap)
            tree[t] += tree[t + gap];
        __syncthreads();
    }
}

__global__ void sum_shuffled(const int *values, int *total)
{
    int sum = values[threadIdx.x];
    for (int gap = warpSize / 2; gap > 0; gap /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, gap);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}

__global__ void clear(int *p)
{
    *p = 0;
}

__global__ void clear(float *p)
{
    *p = 0;
}
