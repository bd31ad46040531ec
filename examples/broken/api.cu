// Broken on purpose: a block has at most 1024 threads, so the launch fails unnoticed. BARRACUDA_CHECK=api finds it.
// To mend it, launch several blocks and add blockIdx.x * blockDim.x to the index.
#include <cstdio>

__global__ void square(int *values)
{
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main()
{
    const int count = 2000;
    int *values, last;
    cudaMalloc(&values, count * sizeof(int));
    square<<<1, count>>>(values);
    cudaMemcpy(&last, values + count - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("the last square is %d\n", last);
    cudaFree(values);
}
