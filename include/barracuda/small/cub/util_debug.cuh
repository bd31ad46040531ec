/* util_debug.cuh - reports a failed runtime call, on the host. */
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef CUB_STDERR
#define CubDebug(call) ::cub::Debug((cudaError_t)(call), __FILE__, __LINE__)
#else
#define CubDebug(call) ((cudaError_t)(call))
#endif
#define CubDebugExit(call) if (CubDebug(call)) { exit(1); }

namespace cub {
inline cudaError_t Debug(cudaError_t error, const char *file, int line)
{
    if (error)
        fprintf(stderr, "%s:%d: CUDA error %d: %s\n", file, line, (int)error, cudaGetErrorString(error));
    return error;
}
}
