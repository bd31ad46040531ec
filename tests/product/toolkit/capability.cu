// Prints the __CUDA_ARCH__ that a kernel ran with, the kernel's ptxVersion, and the device's capability by both APIs.
#include <cstdio>
#include <cuda.h>

__global__ void which(int *out)
{
#ifdef __CUDA_ARCH__
    *out = __CUDA_ARCH__;
#endif
}

int main()
{
    cudaDeviceProp device;
    cudaFuncAttributes kernel;
    int *out, major, minor;
    cudaGetDeviceProperties(&device, 0);
    cudaMallocManaged(&out, sizeof *out);
    which<<<1, 1>>>(out);
    cudaFuncGetAttributes(&kernel, which);
    cuDeviceComputeCapability(&major, &minor, 0);
    cudaError_t error = cudaDeviceSynchronize();
    printf("%d %d %d.%d %d.%d\n", *out, kernel.ptxVersion, device.major, device.minor, major, minor);
    return error;
}
