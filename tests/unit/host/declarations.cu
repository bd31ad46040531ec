// Unusual ways to declare a kernel. Each launch adds one.
#include <cstdio>
#include <type_traits>
__managed__ int count;

__device__ int größe;
__global__ void héllo() { count += größe; }
template <class T> __global__ void with$dollar(T) { count++; }
__global__ void(in_parentheses)(int x) { count += x; }
[[gnu::unused]] __global__ __launch_bounds__(32) void marked [[gnu::unused]] (const __grid_constant__ int x) noexcept { count += x; }
__global__ auto trailing() -> void { count++; }
template <class T> static __global__ typename std::enable_if<sizeof(T) == 4>::type enabled(T) { count++; }
namespace n {
extern "C" __global__ void c_name() { count++; }
extern "C" {
static __global__ void static_c_name() { count++; }
}
}

class Owner {
    struct Secret { int one; };
    template <class T> friend __global__ void befriended(T);

public:
    static void run();
};
template <class T> __global__ void befriended(T secret) { count += secret.one; }
void Owner::run() { befriended<<<1, 1>>>(Secret{1}); }

template <class T> __global__ void rivals(T) { count += 100; }
__global__ void rivals(int) { count += 2; }
template <> __global__ void rivals(int) {}

typedef int Four __attribute__((vector_size(16)));
template <class T> __global__ void sized() { count += sizeof(T) / 16; }

int main()
{
    const int one = 1;
    cudaMemcpyToSymbol(größe, &one, sizeof one);
    héllo<<<1, 1>>>(), with$dollar<<<1, 1>>>(1), in_parentheses<<<1, 1>>>(1), marked<<<1, 1>>>(1);
    trailing<<<1, 1>>>(), enabled<<<1, 1>>>(1), n::c_name<<<1, 1>>>(), n::static_c_name<<<1, 1>>>();
    Owner::run();
    rivals<<<1, 1>>>(1), rivals<int><<<1, 1>>>(1);
    sized<Four><<<1, 1>>>(), sized<_Complex double><<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("%d, %s\n", count, cudaGetErrorName(cudaGetLastError()));
}
