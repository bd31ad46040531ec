// Broken on purpose: the count starts as whatever the memory held. BARRACUDA_CHECK=init finds it.
// To mend it, call cudaMemset(count, 0, sizeof(int)) before the launch.
#include <cstdio>

__global__ void count_multiples(int *count, int divisor)
{
    if (threadIdx.x % divisor == 0)
        atomicAdd(count, 1);
}

int main()
{
    int *count, result;
    cudaMalloc(&count, sizeof(int));
    count_multiples<<<1, 100>>>(count, 50);
    cudaMemcpy(&result, count, sizeof(int), cudaMemcpyDeviceToHost);
    std::printf("there are %d multiples\n", result);
    cudaFree(count);
}
