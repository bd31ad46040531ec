#include <cuda_runtime.h>

int main()
{
    cudaDeviceProp properties;
    return cudaGetDeviceProperties(&properties, 0) != cudaSuccess || properties.warpSize != 32;
}
