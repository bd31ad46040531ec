/* For editors that use clangd. clang reads a file of this name before any CUDA source, and its own needs NVIDIA's inner
 * headers; with our folder after -isystem, it finds this one instead. Nothing is ever compiled with it.
 *
 * clang's own headers declare the math functions and most intrinsics, and ours the rest. clangd skips the bodies of
 * functions in headers, so it never meets the builtins that only barracuda knows. */
#if defined __clang__ && defined __CUDA__
#pragma once
#pragma clang system_header

#define __BARRACUDA__ 1
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __BC_DEVICE __device__ __forceinline__
#define __BC_BOTH __host__ __device__ __forceinline__
#define __BC_MISSING __attribute__((unavailable))

#include <__clang_cuda_math_forward_declares.h>
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

/* The editor shows what device code sees. */
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#endif
#include <cuda.h>
#include <cuda_runtime.h>

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

extern "C" {
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ int printf(const char *, ...);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, void *stream = 0);
}

#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>

#include <barracuda/host/math.h>
#include <barracuda/device/atomics.h>
#include <barracuda/device/memory.h>
#include <barracuda/device/textures.h>

/* clang has declared these three already. */
#define __all __barracuda_all
#define __any __barracuda_any
#define __ballot __barracuda_ballot
#include <barracuda/device/warp.h>
#undef __all
#undef __any
#undef __ballot

__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ void __nanosleep(unsigned nanoseconds);
__device__ float __tanhf(float x);
__device__ unsigned __fns(unsigned mask, unsigned base, int offset);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_lc(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_r(unsigned, unsigned, unsigned), __funnelshift_rc(unsigned, unsigned, unsigned);
template <class A, class B, class Sum> __device__ Sum __dp4a(A a, B b, Sum sum);
template <class A, class B, class Sum> __device__ Sum __dp2a_lo(A a, B b, Sum sum);
template <class A, class B, class Sum> __device__ Sum __dp2a_hi(A a, B b, Sum sum);

template <class A, class B> __host__ __device__ auto min(A a, B b) -> decltype(a + b);
template <class A, class B> __host__ __device__ auto max(A a, B b) -> decltype(a + b);
#endif
