// The processor time that the calling thread spends on a launch. Waiting is left out.
#include <algorithm>
#include <cstdio>
#include <ctime>

__global__ void nothing(float *, const float *, int)
{
}

static double microseconds()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec * 1e-3;
}

int main()
{
    constexpr int rounds = 21, launches = 5000;
    double times[rounds];
    float *values;
    cudaDeviceProp device;
    cudaMalloc(&values, 4);
    for (double &time : times) {
        double start = microseconds();
        for (int i = 0; i < launches; i++)
            nothing<<<1, 32>>>(values, values, i);
        time = (microseconds() - start) / launches;
        cudaDeviceSynchronize();
    }
    if (cudaGetDeviceProperties(&device, 0) || cudaGetLastError())
        return 1;
    std::sort(times, times + rounds);
    printf("a launch on %s takes the host %.2f microseconds (the median of %d rounds; the slowest, %.2f)\n", device.name,
           times[rounds / 2], rounds, times[rounds - 1]);
}
