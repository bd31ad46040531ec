// The global forms of new and delete, and alloca, give back all that they take: the loop needs far more than the heap.
#include <alloca.h>
#include <cstdio>
#include <new>

struct alignas(512) Block { char bytes[1 << 16]; };
struct Base { __device__ virtual ~Base() {} };
struct Derived : Base { Block block; };

__device__ __noinline__ bool on_stack(size_t size)
{
    volatile char *a = (char *)alloca(size), *b = (char *)alloca(size);
    a[size - 1] = 1, b[size - 1] = 2;
    return a[size - 1] == 1;
}

__global__ void allocate(int *faults)
{
    for (int i = 0; i < 150; i++) {
        Block *one = new Block, *several = new (std::nothrow) Block[2];
        Base *base = new Derived;
        void *raw = ::operator new(sizeof(Block), std::nothrow);
        *faults += !one || !several || !base || !raw || ((size_t)one | (size_t)several | (size_t)base) % alignof(Block);
        *faults += !on_stack(sizeof(Block));
        delete one;
        delete[] several;
        delete base;
        ::operator delete(raw, sizeof(Block));
    }
}

int main()
{
    int *faults;
    cudaMallocManaged(&faults, sizeof *faults);
    *faults = 0;
    allocate<<<1, 1>>>(faults);
    puts(cudaDeviceSynchronize() == cudaSuccess && !*faults ? "PASS" : "FAIL");
}
