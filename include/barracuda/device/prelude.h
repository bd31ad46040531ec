/* prelude.h - what a CUDA file can use without including anything. */
#pragma once
#include <host_defines.h>

#define __BC_DEVICE __device__ __forceinline__
#define __BC_BOTH __host__ __device__ __forceinline__
#define __BC_MISSING __attribute__((unavailable("barracuda does not provide it yet")))

#include <barracuda/device/gnu_builtins.h>

/* What the host compiler reads first too. Fortifying would turn printf and memcpy into calls of the host's library. */
#pragma push_macro("_FORTIFY_SOURCE")
#undef _FORTIFY_SOURCE
#include <assert.h>
#include <cmath>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#pragma pop_macro("_FORTIFY_SOURCE")

/* What the real ones include in turn. */
#ifndef __BARRACUDA_HOST_HEADERS__
#include <barracuda/device/basic_algorithms.h>
#include <endian.h>
#include <limits>
#include <stdarg.h>
#include <sys/types.h>
#endif

#include <vector_types.h>

#include <barracuda/device/allocation.h>
#include <barracuda/device/atomics.h>
#include <barracuda/device/c_library.h>
#include <barracuda/device/integers.h>
#include <barracuda/device/math/overloads.h>
#include <barracuda/device/memory.h>
#include <barracuda/device/output.h>
#include <barracuda/device/rounding.h>
#include <barracuda/device/simd.h>
#include <barracuda/device/threads.h>
#include <barracuda/device/warp.h>
#include <barracuda/common/extremes.h>

#include <barracuda/device/textures.h>
#include <cuda_runtime.h>
#include <barracuda/device/conditional.h>

#include <barracuda/device/ptx.h>
#ifdef __CUDACC_RDC__
#include <barracuda/device/device_runtime.h>
#endif
