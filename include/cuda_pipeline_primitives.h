/* cuda_pipeline_primitives.h - asynchronous copies to shared memory. Each finishes at once, so nothing is waited for. */
#pragma once
#ifdef __CUDACC__
#include <cuda_awbarrier_primitives.h>
#include <stddef.h>

/* `size` is 4, 8 or 16, and the alignment of both addresses. The last `zeros` bytes are cleared and not read. */
__device__ __forceinline__ void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
    if (zeros) {
        __builtin_memcpy(to, from, size - zeros);
        __builtin_memset((char *)to + size - zeros, 0, zeros);
    } else if (size == 16) {
        *(uint4 *)to = *(const uint4 *)from;
    } else if (size == 8) {
        *(uint2 *)to = *(const uint2 *)from;
    } else {
        *(unsigned *)to = *(const unsigned *)from;
    }
}
__device__ __forceinline__ void __pipeline_commit() {}
__device__ __forceinline__ void __pipeline_wait_prior(size_t) {}
__device__ __forceinline__ void __pipeline_arrive_on(__mbarrier_t *) { __threadfence_block(); }
#endif
