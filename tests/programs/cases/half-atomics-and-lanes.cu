// Atomic sums and shuffles of the narrow types, their math, volatile ones, the clock, and complex numbers.
//! buffer out i64 256 values 0
//! launch run grid=1 block=32 out
//! check out
#include <cuComplex.h>
#include <cuda_bf16.h>

__global__ void run(long long *out)
{
    int t = threadIdx.x;
    long long *o = out + t * 8;
#ifdef __CUDA_ARCH__
    __shared__ half sums[4];
    __shared__ nv_bfloat162 pair;
    long long start = clock64();
    sums[t % 4] = 0, pair = __floats2bfloat162_rn(0, 1);
    __syncthreads();
    atomicAdd(&sums[t % 4], __int2half_rn(t));
    atomicAdd(&pair, make_bfloat162(2, -1));
    __syncthreads();
    volatile half *watched = sums;
    half seen = __half_raw(watched[t % 4]);
    *o++ = __half2int_rn(seen);
    *o++ = (int)pair.x * 100 + (int)pair.y;
    half2 moved = __shfl_xor_sync(0xffffffff, half2(t, -t), 3);
    *o++ = (int)moved.x * 100 + (int)moved.y + (int)__shfl_sync(0xffffffff, nv_bfloat16(t), 5);
    *o++ = (int)hsqrt(half(t * t)) + (int)__high2float(h2floor(__floats2half2_rn(0, t / 4.0f)));
    __nanosleep(100);
    *o++ = clock64() >= start;
#else
    *o++ = 112 + 8 * (t % 4);
    *o++ = 6400 - 31;
    *o++ = (t ^ 3) * 99 + 5;
    *o++ = t + t / 4;
    *o++ = 1;
#endif
    cuDoubleComplex z = cuCfma(make_cuDoubleComplex(t, 1), make_cuDoubleComplex(2, -3), make_cuDoubleComplex(5, 7));
    cuComplex q = cuCdivf(cuCmulf(cuComplexDoubleToFloat(z), make_cuComplex(3e20f, 1e20f)), make_cuComplex(3e20f, 1e20f));
    *o++ = (long long)cuCreal(z) * 1000 + (long long)cuCimag(cuConj(z));
    *o++ = lrintf(q.x) * 1000 + lrintf(q.y);
    *o++ = lrintf(cuCabsf(make_cuComplex(3e25f * t, -4e25f * t)) / 1e25f);
}
