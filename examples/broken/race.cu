// Broken on purpose: a thread may read the tile before another has filled it. BARRACUDA_CHECK=race finds it.
// To mend it, call __syncthreads() between the write and the read.
#include <cstdio>

__device__ int mirrored(const int *tile)
{
    return tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void reverse(int *values)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = mirrored(tile);
}

int main()
{
    int *values;
    cudaMallocManaged(&values, 32 * sizeof(int));
    for (int i = 0; i < 32; i++)
        values[i] = i;
    reverse<<<1, 32>>>(values);
    cudaDeviceSynchronize();
    std::printf("the first value is now %d\n", values[0]);
    cudaFree(values);
}
