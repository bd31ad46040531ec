__device__ float twice(float x)
{
    return x + x;
}

__global__ void scale(int count, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] = a * twice(x[i]) + y[i];
}

__global__ void total(int rounds, int *sum)
{
    int own = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        own += __shfl_xor_sync(0xffffffff, own, round);
    atomicMax(sum, own);
}
