// The special registers, as far as every GPU must agree on them.
#include "../recorded/show.h"

#define READ(name)                                               \
    [] {                                                         \
        unsigned value;                                          \
        asm volatile("mov.u32 %0, %%" name ";" : "=r"(value));   \
        return value;                                            \
    }()

__device__ __noinline__ unsigned dynamic_bytes() { return READ("dynamic_smem_size"); }

__global__ void shared_sizes()
{
    __shared__ volatile int fixed[256];
    fixed[threadIdx.x] = 0;
    out[0] = dynamic_bytes();
    out[1] = READ("total_smem_size") >= sizeof fixed + dynamic_bytes();
    out[2] = READ("total_smem_size") < 2 * (sizeof fixed + dynamic_bytes()) + 1024;
}

__global__ void place()
{
    if (threadIdx.x != 1 || threadIdx.y != 2 || threadIdx.z != 3 || blockIdx.x != 4)
        return;
    asm("mov.v4.u32 {%0, %1, %2, %3}, %%tid;" : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]));
    asm("{ .reg .u16 t; mov.u16 t, %%ntid.y; cvt.u32.u16 %0, t; }" : "=r"(out[4]));
    asm("{ .reg .u64 t; cvt.u64.u32 t, %%nctaid.x; cvt.u32.u64 %0, t; }" : "=r"(out[5]));
    out[6] = READ("ctaid.w");
    out[7] = READ("lanemask_le");
}

__global__ void multiprocessors(unsigned count)
{
    atomicOr(&out[0], READ("smid") >= READ("nsmid"));
    atomicOr(&out[1], READ("nsmid") < count);
    atomicOr(&out[2], READ("warpid") >= READ("nwarpid"));
    atomicOr(&out[3], READ("smid") == count - 1);
}

__global__ void times()
{
    unsigned long long clock, timer;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(clock));
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(timer));
    out[0] = READ("clock_hi") - unsigned(clock >> 32) < 2;
    out[1] = READ("globaltimer_hi") - unsigned(timer >> 32) < 2;
    out[2] = READ("globaltimer_lo") - unsigned(timer) < 1u << 31;
    out[3] = READ("clock") - unsigned(clock) < 1u << 31;
}

int main()
{
    int count;
    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    shared_sizes<<<1, 1, 1000>>>(), show("shared sizes", 3);
    place<<<5, dim3(2, 3, 4)>>>(), show("place", 8, " %x");
    multiprocessors<<<4 * count, 1024>>>(count), show("smid too high, nsmid too low, warpid too high, last one used", 4);
    times<<<1, 1>>>(), show("times", 4);
}
