// Each comment that starts with `=` lists all the notes and variables of its line, in the words of describe.c.
#include <cooperative_groups.h>

struct Padded {
    char tag;
    int value;
};

struct Bits {
    unsigned low : 4, high : 28;
};

__device__ int counter; //= device counter of 4

__global__ void kinds(int *p, volatile int *v, double *d, Bits *bits)
{
    p[threadIdx.x] = 1;                  //= plain 0+4 align 4
    v[threadIdx.x] = 2;                  //= volatile 0+4 align 4
    atomicMax(&counter, threadIdx.x);    //= atomic device 0+4 align 4 in counter
    atomicAdd_block(p + threadIdx.x, 1); //= atomic block 0+4 align 4
    atomicAdd(d + threadIdx.x, 1.0);     //= speculative 0+8 align 8; atomic device 0+8 align 8
    bits[threadIdx.x].low = 3;           //= speculative 0+4 align 4; plain 0+4 align 4
    __threadfence_block();               //= fence block
    __threadfence();                     //= fence device
    __threadfence_system();              //= fence system
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(p), "r"(4)); //= atomic system 0+4 align 4
}

// The first two become one instruction, and so do the last two.
__global__ void merged(const float *__restrict__ in, float *__restrict__ out)
{
    size_t i = 2 * threadIdx.x;
    float a = in[i];     //= plain 0+4 align 4
    float b = in[i + 1]; //= plain 4+4 align 4
    out[i] = b;          //= plain 0+4 align 4
    out[i + 1] = a;      //= plain 4+4 align 4
}

// One scalar load of 16 bytes, whose third word nobody asked for.
__global__ void gap(const int *__restrict__ in, int *__restrict__ out)
{
    int a = in[0];   //= plain 0+4 align 4
    int b = in[1];   //= plain 4+4 align 4
    int c = in[3];   //= plain 12+4 align 4
    *out = a * b + c; //= plain 0+4 align 4
}

__global__ void wholes(const float4 *in, float4 *out, const Padded *from, Padded *to)
{
    float4 v = in[threadIdx.x];          //= plain 0+16 align 16
    v.x += v.y;
    out[threadIdx.x] = v;                //= plain 0+16 align 16
    to[threadIdx.x] = from[threadIdx.x]; //= copy 0+8 align 4; copy 0+8 align 4
}

// The stores become one instruction with two addresses, and so do the loads.
__global__ void paired(int *out)
{
    __shared__ int first[64];  //= shared first of 256 at 0
    __shared__ int second[64]; //= shared second of 256 at 256
    extern __shared__ int rest[]; //= dynamic rest of 0
    unsigned t = threadIdx.x;
    first[t] = t;              //= plain 0+4 align 4 in first
    second[t] = 2 * t;         //= plain 4+4 align 4 in second
    __syncthreads();           //= barrier
    int a = first[t ^ 1];      //= plain 0+4 align 4 in first
    int b = second[t ^ 1];     //= plain 4+4 align 4 in second
    out[t] = a + b + ((volatile short *)rest)[t]; //= volatile 0+2 align 2 in rest; plain 0+4 align 4
}

__global__ void local(int *out, int i, int j)
{
    int table[100];        //= local table of 400 at 0
    table[i] = threadIdx.x; //= plain 0+4 align 4 in table
    *out = table[j];       //= plain 0+4 align 4 in table; plain 0+4 align 4
}

// The optimiser keeps *sum in a register, and loads it before the loop whether or not the program would.
__global__ void carried(int *__restrict__ sum, int n)
{
    int *own = sum + threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        int old = 0;
        if (i * i % 7 == threadIdx.x)
            old = *own; //= speculative 0+4 align 4
        *own = old + i; //= plain 0+4 align 4
    }
}

__global__ void warps(int *out, int lane, unsigned some)
{
    int v = threadIdx.x;
    __syncwarp();                                //= warp_sync mask 0xffffffff
    __syncwarp(0xffff);                          //= warp_sync mask 0xffff
    v += __shfl_xor_sync(0xffffffff, v, 1);      //= shuffle mask 0xffffffff source 1,0,..,30
    v += __shfl_sync(0xff, v, 5);                //= shuffle mask 0xff source 0x5
    v += __shfl_sync(0xffffffff, v, lane);       //= shuffle mask 0xffffffff source in sgpr
    v += __shfl_down_sync(0xffffffff, v, lane);  //= shuffle mask 0xffffffff source in vgpr/4
    v += __ballot_sync(0xf0, v > 3);             //= vote mask 0xf0
    v += __shfl_up_sync(some, v, 3);             //= shuffle mask in sgpr source 0,1,..,28
    v += __any_sync(0xfu << (threadIdx.x & 28), v > 9); //= vote mask in vgpr
    __syncwarp(some);                            //= warp_sync mask in sgpr
    v += __shfl(v, 7);
    asm volatile("bar.warp.sync 0xfff;");        //= warp_sync mask 0xfff
    cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block()).sync(); //= warp_sync mask in vgpr
    out[threadIdx.x] = v;                        //= plain 0+4 align 4
}

__global__ void returns_early(int *out, int n)
{
    if (threadIdx.x >= n)
        return;
    __syncthreads();      //= barrier
    out[threadIdx.x] = 1; //= plain 0+4 align 4
}

__global__ void goes_round(int *out, int n)
{
    if (threadIdx.x < n)
        __syncthreads();  //= barrier rejoins
    if (threadIdx.x < 2 * n)
        __syncwarp();     //= warp_sync mask 0xffffffff rejoins
    out[threadIdx.x] = 1; //= plain 0+4 align 4
}

// A thread that has done its last trip has gone round nothing.
__global__ void strides(int *out, int n)
{
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += 32) {
        if (n > 100)
            __syncwarp(); //= warp_sync mask 0xffffffff
        out[i] = i;       //= plain 0+4 align 4
    }
}
