// Kernels for the tests of the loader and of the CUDA APIs.
#include <assert.h>
#include <stdio.h>

__device__ int counter = 5;
__constant__ int table[4] = {1, 2, 3, 4};

extern "C" __global__ void add(const float *a, const float *b, float *sum, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sum[i] = a[i] + b[i];
}

// log[0] counts the entries after it.
extern "C" __global__ void append(int *log, int value)
{
    log[++log[0]] = value;
}

extern "C" __global__ void spin(volatile int *flag)
{
    while (!*flag) {
    }
}

extern "C" __global__ void geometry(unsigned *out)
{
    if (blockIdx.x + 1 < gridDim.x || blockIdx.y + 1 < gridDim.y || blockIdx.z + 1 < gridDim.z ||
        threadIdx.x + 1 < blockDim.x || threadIdx.y + 1 < blockDim.y || threadIdx.z + 1 < blockDim.z)
        return;
    out[0] = blockIdx.x + 1;
    out[1] = blockIdx.y + 1;
    out[2] = blockIdx.z + 1;
    out[3] = threadIdx.x + 1;
    out[4] = threadIdx.y + 1;
    out[5] = threadIdx.z + 1;
}

// Uses 1024 bytes of static shared memory, and the last `blockDim.x` words of the dynamic part.
extern "C" __global__ void reverse(int *data, int dynamic_words)
{
    __shared__ int fixed[256];
    extern __shared__ int dynamic[];
    fixed[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    dynamic[dynamic_words - 1 - threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = dynamic[dynamic_words - 1 - (threadIdx.x ^ 1)];
}

struct Big {
    int words[1000];
};

extern "C" __global__ void big_argument(int *total, Big big)
{
    *total += big.words[0] + big.words[999];
}

extern "C" __global__ void __launch_bounds__(64) narrow(int *out)
{
    *out = 64;
}

extern "C" __global__ void use_variables(int index)
{
    counter += table[index];
}

__device__ __noinline__ int descend(int depth, volatile int *above)
{
    volatile int here[8] = {above[0] + 1};
    return depth ? descend(depth - 1, here) + here[1] : here[0];
}

extern "C" __global__ void recurse(int *out, int depth)
{
    *out = descend(depth, out);
}

namespace image {
__device__ float gain = 2;

__global__ void scale(float *value)
{
    *value *= gain;
}
}

__global__ void overloaded(int *out)
{
    *out = 1;
}

__global__ void overloaded(float *out)
{
    *out = 2;
}

extern "C" __global__ void trap()
{
    __trap();
}

__managed__ int shared_total = 100;

extern "C" __global__ void add_to_managed(int value)
{
    shared_total += value;
}

extern "C" __global__ void insist(int value)
{
    assert(threadIdx.x != value);
}

extern "C" __global__ void print_forms(int *results, long long wide)
{
    char local[4] = {'a', 'b', (char)('c' + threadIdx.x), 'd'};
    const char *absent = nullptr;
    results[0] = printf("plain, 100%%\n");
    results[1] = printf("%d %5u %-4x| %lld %hhd %c %zu\n", -7, 8u, 255, wide, 200, 'z', sizeof(double));
    printf("%f %d %.2e %g %+08.3f\n", 1.5f, 3, 12345.678, 0.25, -2.0);
    printf("%s %.3s %6s| %s %*d %.*f %p\n", "text", local, "pad", absent, 4, 9, 1, 0.75, (void *)0x1234);
    results[2] = printf(absent);
}

extern "C" __global__ void print_thread()
{
    printf("thread %4d\n", blockIdx.x * blockDim.x + threadIdx.x);
}
