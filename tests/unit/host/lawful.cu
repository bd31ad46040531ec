// Host code that comes near CUDA's rules, and that nvcc accepts. Some of it makes the host compiler be asked.
#include <algorithm>
#include <cstdio>
#include <vector>

__managed__ int result;
__device__ int counter, *pointer;
__constant__ const int table[4] = {1, 2, 3, 4};
__device__ float square(float a) { return a * a; }
__device__ inline __attribute__((always_inline)) int inlined() { return 1; }
__device__ float (*chosen)(float) = square;
__host__ int either(int x) { return x; }
__device__ int either(float) { return threadIdx.x; }
template <class F> __host__ __device__ int apply(F f, bool really) { return really ? f() : 0; }

struct OnDevice {
    __device__ OnDevice() {}
    __device__ ~OnDevice() {}
    __device__ int operator()() const { return threadIdx.x; }
    __device__ int later();
};
int OnDevice::later() { return square(threadIdx.x); }
__device__ OnDevice constructed;
struct Functor {
    __device__ int operator()() const { return inlined(); }
};
struct Sizes {
    int threadIdx, counter;
    void reset() { counter = threadIdx; }
};

// A member may take the name of the template that it names.
template <class T> struct Exchange { T value; };
template <class T> struct Load { typedef Exchange<T> Exchange; Exchange exchange; };
struct Shape { int sides; };
struct Tile { Shape Shape; };

__device__ int sum(int one)
{
    int total = 0;
#ifndef __CUDA_ARCH__
#pragma GCC unroll 4
#endif
    for (int i = 0; i < 4; i++)
        total += Load<int>{{one}}.exchange.value;
    return total;
}

// Unrolling makes each index a constant, and the host's copy must still be seen.
__global__ void fill(int one)
{
#pragma unroll
    for (int i = 0; i < 2; i++)
        result += table[i] + sum(one) + counter;
}
void fill(float scale) { fill<<<1, 1>>>((int)scale); }
template <float (*F)(float)> __global__ void call() { result += F(3); }
template <class Kernel> void launch(Kernel fill) { fill<<<1, 1>>>(); }

int main(int count, char **)
{
    using std::fill;
    std::vector<int> values(4);
    fill(values.begin(), values.end(), 100);
    dim3 blockDim(1), gridDim = blockDim;
    Sizes sizes{1, 0};
    sizes.reset();
    decltype(square(1)) unevaluated = sizeof(square(2)) + sizeof threadIdx.x + noexcept(::fill(1)) * 0;
    int counter = 0;
    counter += either(sizes.counter) + apply(Functor(), count > 9);
    cudaMemcpyToSymbol(::counter, &counter, sizeof counter);
    cudaMemcpyToSymbol(table, values.data(), sizeof table);
    ::fill(1.0f);
    void (*kernel)(int) = ::fill;
    kernel<<<gridDim, blockDim>>>(0);
    launch(call<square>);
    cudaDeviceSynchronize();
    result += unevaluated;
    if (result == 210 + 202 + 9 + 8)
        puts("all is well");
}
