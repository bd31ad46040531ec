// A __host__ __device__ function keeps a branch for the host. It builds, as with nvcc, and a kernel that takes it traps.
#include <cstdio>
#include <string>

int complain(const std::string &text) { return printf("%s\n", text.c_str()); }
__host__ __device__ void report() { complain("negative"); }
template <class T> __host__ __device__ T twice(T x)
{
    if (x >= 0)
        return 2 * x;
    report();
    return 0;
}
__global__ void k(int *x) { *x = twice(*x); }

int main()
{
    int *x;
    cudaMallocManaged(&x, sizeof *x);
    *x = 21;
    k<<<1, 1>>>(x);
    int first = cudaDeviceSynchronize() == cudaSuccess ? *x : 0;
    *x = -1;
    k<<<1, 1>>>(x);
    printf("%d, then %s\n", first, cudaDeviceSynchronize() == cudaSuccess ? "success" : "a trap");
}
