// Broken on purpose: fewer threads reach the barrier in each round. BARRACUDA_CHECK=sync finds it.
// To mend it, move __syncthreads() out of the `if`.
#include <cstdio>

__global__ void sum(int *total)
{
    __shared__ int partial[64];
    partial[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (threadIdx.x < half) {
            partial[threadIdx.x] += partial[threadIdx.x + half];
            __syncthreads();
        }
    }
    if (threadIdx.x == 0)
        *total = partial[0];
}

int main()
{
    int *total;
    cudaMallocManaged(&total, sizeof(int));
    sum<<<1, 64>>>(total);
    cudaDeviceSynchronize();
    std::printf("the sum is %d\n", *total);
    cudaFree(total);
}
