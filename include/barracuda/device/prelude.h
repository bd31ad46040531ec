/* prelude.h - what a CUDA file can use without including anything. */
#pragma once
#include <host_defines.h>

#define __BC_DEVICE __device__ __forceinline__
#define __BC_BOTH __host__ __device__ __forceinline__
#define __BC_MISSING __attribute__((unavailable("barracuda does not provide it yet")))

#include <assert.h>
#include <ctype.h>
#include <endian.h>
#include <limits>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>
#include <utility>
#include <vector_types.h>

#include <barracuda/device/atomics.h>
#include <barracuda/device/basic_algorithms.h>
#include <barracuda/device/integers.h>
#include <barracuda/device/memory.h>
#include <barracuda/device/rounding.h>
#include <barracuda/device/simd.h>
#include <barracuda/device/threads.h>
#include <barracuda/device/warp.h>
#include <barracuda/common/extremes.h>

#include <barracuda/device/textures.h>
#include <cuda_runtime.h>

#include <barracuda/device/ptx.h>
