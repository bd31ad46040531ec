// Which operator new and operator delete each expression calls, and with what size and alignment.
//! buffer out i64 16 values 0
//! launch run grid=1 block=1 out
//! check out
#include <new>
__device__ long long seen;
alignas(256) __device__ char arena[1024];

struct Sized {
    int x[3];
    __device__ static void *operator new(size_t size) { return seen = size, arena; }
    __device__ static void *operator new[](size_t size) { return seen = size, arena; }
    __device__ static void operator delete(void *, size_t size) { seen = 1000 + size; }
    __device__ static void operator delete[](void *p, size_t size) { seen = 2000 + size + (p != arena); }
};

struct Both : Sized {
    __device__ static void operator delete(void *) { seen = 1; }
    __device__ static void operator delete(void *, size_t) { seen = 2; }
};

struct alignas(64) Aligned {
    __device__ static void *operator new(size_t) { return seen = 3, arena; }
    __device__ static void *operator new(size_t, std::align_val_t a) { return seen = (long long)a, arena; }
    __device__ static void operator delete(void *) { seen = 4; }
    __device__ static void operator delete(void *, size_t size, std::align_val_t a) { seen = size * 1000 + (size_t)a; }
};

struct Base {
    __device__ virtual ~Base() {}
    __device__ static void *operator new(size_t) { return arena; }
    __device__ static void operator delete(void *, size_t size) { seen = size; }
};
struct Other { __device__ virtual ~Other() {} };
struct Larger : Other, Base { int x[9]; };
struct Own : Base {
    __device__ static void operator delete(void *p) { seen = -1 - (p != arena); }
};

__global__ void run(long long *out)
{
    Sized *one = new Sized;
    *out++ = seen, delete one, *out++ = seen;
    Sized *many = new Sized[5];
    *out++ = seen, delete[] many, *out++ = seen;
    delete new Both, *out++ = seen;
    Aligned *aligned = new Aligned;
    *out++ = seen, delete aligned, *out++ = seen;
    delete (Base *)new Larger, *out++ = seen;
    delete (Other *)new Larger, *out++ = seen;
    delete (Base *)new Own, *out++ = seen;
}
