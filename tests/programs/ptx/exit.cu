// exit ends the thread from anywhere: an inlined function, a real call, a recursion, a pointer, a virtual function.
#include "../recorded/show.h"

__device__ __forceinline__ void leave_if(bool condition)
{
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p exit; }" ::"r"(unsigned(condition)) : "memory");
}

struct Counted {
    __device__ ~Counted() { out[threadIdx.x] += 1000; }
};

__device__ __noinline__ int called(int x)
{
    Counted never_destroyed_by_exit;
    out[threadIdx.x] += 1;
    leave_if(x % 3 == 0);
    return 10;
}

__device__ __noinline__ int descend(int depth)
{
    leave_if(depth == 5 && threadIdx.x % 2);
    out[threadIdx.x] += 1;
    return depth ? 2 * descend(depth - 1) + descend(0) : 100;
}

__device__ int stays(int x) { return x + 20; }
__device__ int (*table[])(int) = {stays, called};

struct Base {
    __device__ virtual float3 get() { return {1, 2, 3}; }
};
struct Leaving : Base {
    __device__ float3 get() override { return leave_if(threadIdx.x > 7), float3{4, 5, 6}; }
};

__global__ void inlined()
{
    for (int i = 0; i < 10; i++) {
        leave_if(i == threadIdx.x);
        out[threadIdx.x]++;
    }
}

__global__ void through_call()
{
    const int result = called(threadIdx.x);
    out[threadIdx.x] += result;
}

__global__ void through_recursion()
{
    const int result = descend(threadIdx.x % 8);
    out[threadIdx.x] += result;
}

__global__ void through_pointer()
{
    const int result = table[threadIdx.x % 2](threadIdx.x);
    out[threadIdx.x] += result;
}

__global__ void through_virtual_function()
{
    Base base;
    Leaving leaving;
    Base *volatile chosen = threadIdx.x % 2 ? &leaving : &base;
    out[threadIdx.x] = chosen->get().z;
}

// Threads that have gone are not waited for, and do not vote.
__global__ void before_a_barrier()
{
    __shared__ int total;
    total = 0;
    __syncthreads();
    called(threadIdx.x < 32 ? 0 : threadIdx.x);
    atomicAdd(&total, 1);
    __syncthreads();
    out[threadIdx.x % 16] = total;
}

__device__ __noinline__ void returns_early(int x)
{
    out[x] = 1;
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 4; @p ret; }" ::"r"(x) : "memory");
    out[x] = 2;
}

__global__ void returning()
{
    returns_early(threadIdx.x);
    out[threadIdx.x] += 10;
}

int main()
{
    inlined<<<1, 16>>>(), show("inlined", 16);
    through_call<<<1, 16>>>(), show("call", 16);
    through_recursion<<<1, 16>>>(), show("recursion", 16);
    through_pointer<<<1, 16>>>(), show("pointer", 16);
    through_virtual_function<<<1, 16>>>(), show("virtual", 16);
    before_a_barrier<<<1, 96>>>(), show("barrier", 4);
    returning<<<1, 8>>>(), show("ret", 8);
}
