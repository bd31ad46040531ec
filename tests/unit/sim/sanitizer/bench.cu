/* What bench.c times. Every kernel takes three buffers and three sizes. */
#include "../../../programs/cases/kernel-sgemm-tiled.cu"

extern "C" __global__ void streaming(const float *a, const float *b, float *c, int count, int, int)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        c[i] = a[i] + b[i];
}

static __device__ unsigned scramble(unsigned i)
{
    return i * 2654435761u >> 8;
}

extern "C" __global__ void histogram(const unsigned *values, const void *, unsigned *bins, int, int, int)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&bins[(values[i] + scramble(i)) % 4096], 1);
}

extern "C" __global__ void gather(const float *a, const void *, float *c, int count, int, int)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[scramble(i) & (count - 1)];
}

extern "C" __global__ void stencil(const float *a, const void *, float *c, int side, int, int)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * side + x;
    if (x && y && x < side - 1 && y < side - 1)
        c[i] = a[i - side] + a[i - 1] + a[i] + a[i + 1] + a[i + side];
}

extern "C" __global__ void untiled(const float *a, const float *b, float *c, int side, int, int)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < side; k++)
        sum += a[y * side + k] * b[k * side + x];
    c[y * side + x] = sum;
}

/* The last block to finish adds up the sums of all. */
extern "C" __global__ void reduction(const float *a, unsigned *done, float *sums, int, int, int)
{
    __shared__ float partial[256];
    partial[threadIdx.x] = a[blockIdx.x * 256 + threadIdx.x];
    for (int half = 128; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x)
        return;
    sums[blockIdx.x] = partial[0];
    __threadfence();
    if (atomicInc(done, gridDim.x - 1) == gridDim.x - 1)
        for (int i = 1; i < gridDim.x; i++)
            sums[0] += sums[i];
}
