/* host_defines.h - CUDA's qualifiers, for a compiler that does not know them. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

/* Where barracuda reads the result, each qualifier stands for itself. */
#if defined __CUDACC__ && !defined __global__
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __grid_constant__ __grid_constant__
#define __launch_bounds__ __launch_bounds__
#define __forceinline__ __forceinline__
#elif !defined __CUDACC__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __attribute__((aligned(bytes)))
#define __maxnreg__(count) /* it counts NVIDIA's registers; every block size that CUDA allows fits anyway */
#define __inline_hint__ inline
#define __device_builtin__
#endif
