// A whole program: sums an array with warp shuffles. Build it as with nvcc: barracuda reduce.cu -o reduce
#include <cstdio>
#include <numeric>
#include <vector>

template <class T> __global__ void sum(const T *values, int count, T *total)
{
    T partial = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        partial += values[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        partial += __shfl_down_sync(0xffffffff, partial, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, partial);
}

int main()
{
    std::vector<int> host(50000);
    std::iota(host.begin(), host.end(), 0);
    int count = host.size(), result = 0, *values, *total;

    cudaMalloc(&values, count * sizeof(int));
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(values, host.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(total, 0, sizeof(int));
    sum<<<32, 256>>>(values, count, total);
    cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(values);
    cudaFree(total);

    if (cudaError_t error = cudaGetLastError()) {
        std::fprintf(stderr, "reduce: %s\n", cudaGetErrorString(error));
        return 1;
    }
    int expected = std::accumulate(host.begin(), host.end(), 0);
    std::printf("reduce: the sum is %d, and should be %d\n", result, expected);
    return result != expected;
}
