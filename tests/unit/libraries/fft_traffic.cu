// fft_traffic LENGTH c2c|z2z: 16 transforms in place, for the profiler to watch. Prints the bytes of the array.
#include <cstdio>
#include <cstring>
#include <cufftXt.h>

int main(int, char **argv)
{
    const int length = atoi(argv[1]), batch = 16, is_double = !strcmp(argv[2], "z2z");
    const size_t size = size_t(length) * batch * (is_double ? 16 : 8);
    void *data;
    cufftHandle plan;
    printf("%zu\n", size);
    return cudaMalloc(&data, size) || cufftPlan1d(&plan, length, is_double ? CUFFT_Z2Z : CUFFT_C2C, batch) ||
           cufftXtExec(plan, data, data, CUFFT_FORWARD) || cudaDeviceSynchronize();
}
