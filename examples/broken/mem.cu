// Broken on purpose: the last block has more threads than there are values. BARRACUDA_CHECK=mem finds it.
// To mend it, let a thread return if `i >= count`.
#include <cstdio>

__global__ void square(int *values, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i * i;
}

int main()
{
    int count = 1000, *values;
    cudaMallocManaged(&values, count * sizeof(int));
    square<<<(count + 255) / 256, 256>>>(values, count);
    cudaDeviceSynchronize();
    std::printf("the last square is %d\n", values[count - 1]);
    cudaFree(values);
}
