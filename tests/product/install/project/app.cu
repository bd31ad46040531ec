#include "scale.h"

#include <cstdio>

__global__ void fill(int *out)
{
    out[threadIdx.x] = scale(threadIdx.x) + offset;
}

int main()
{
    int *device, host[3] = {};
    cudaMalloc(&device, sizeof host);
    fill<<<1, 3>>>(device);
    cudaError_t error = cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%d %d %d\n", host[0], host[1], host[2]);
    return error;
}
