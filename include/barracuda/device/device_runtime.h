/* device_runtime.h - the calls of the runtime API that kernels may make, under -rdc=true. */
#pragma once
#include <barracuda/device/children.h>
#include <barracuda/device/heap.h>

__BC_DEVICE cudaError_t __barracuda_require(bool is_valid, cudaError_t error = cudaErrorInvalidValue)
{
    return is_valid ? cudaSuccess : __barracuda_fail(error);
}

/* Stores the answer of a query, unless that is unknown. */
template <class T> __BC_DEVICE cudaError_t __barracuda_answer(T *to, long long value)
{
    if (!to || value < 0)
        return __barracuda_fail(cudaErrorInvalidValue);
    *to = (T)value;
    return cudaSuccess;
}

__BC_DEVICE const __barracuda_device_answers &__barracuda_answers() { return __barracuda_own_nursery()->answers; }

/* Errors and queries */

inline __noinline__ __device__ const char *__barracuda_error_text(cudaError_t error, bool wants_name)
{
    __builtin_lock_free();
    switch ((int)error) {
#define __BC_ERROR(name, value, text) case value: return wants_name ? #name : text;
#include <barracuda/common/runtime_errors.h>
#undef __BC_ERROR
    }
    return "unrecognized error code";
}

__BC_BOTH const char *cudaGetErrorName(cudaError_t error) { return __barracuda_error_text(error, true); }
__BC_BOTH const char *cudaGetErrorString(cudaError_t error) { return __barracuda_error_text(error, false); }
__BC_BOTH cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) { return __barracuda_answer(runtimeVersion, CUDART_VERSION); }
__BC_BOTH cudaError_t cudaGetDevice(int *device) { return __barracuda_answer(device, __barracuda_answers().ordinal); }
__BC_BOTH cudaError_t cudaGetDeviceCount(int *count) { return __barracuda_answer(count, __barracuda_answers().device_count); }
__BC_BOTH cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *cacheConfig) { return __barracuda_answer(cacheConfig, __barracuda_answers().cache_config); }

__BC_BOTH cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit)
{
    const auto &__limits = __barracuda_answers().limits;
    return __barracuda_answer(value, (size_t)limit < sizeof __limits / sizeof *__limits ? __limits[limit] : -1);
}

/* A kernel knows only its own device. */
__BC_BOTH cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device)
{
    const auto &__attributes = __barracuda_answers().attributes;
    if (device != __barracuda_answers().ordinal)
        return __barracuda_fail(cudaErrorInvalidDevice);
    return __barracuda_answer(value, (size_t)attr < sizeof __attributes / sizeof *__attributes ? __attributes[attr] : -1);
}

/* Kernels */

__BC_BOTH cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attr, const void *func)
{
    const __barracuda_kernel_handle *__kernel = (const __barracuda_kernel_handle *)func;
    const int *__device = __barracuda_answers().attributes;
    if (!attr || !func)
        return __barracuda_fail(attr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidValue);
    *attr = {};
    attr->sharedSizeBytes = __kernel->shared_bytes;
    attr->localSizeBytes = __kernel->local_bytes;
    attr->maxThreadsPerBlock = (int)__kernel->max_threads;
    attr->numRegs = (int)__kernel->registers;
    attr->ptxVersion = attr->binaryVersion = 10 * __device[cudaDevAttrComputeCapabilityMajor] + __device[cudaDevAttrComputeCapabilityMinor];
    attr->maxDynamicSharedSizeBytes = 65536 - (int)__kernel->shared_bytes;
    attr->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    return cudaSuccess;
}

/* A multiprocessor has 128 KiB of shared memory, which it gives out by the KiB. */
__BC_BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize, size_t dynamicSMemSize)
{
    const __barracuda_kernel_handle *__kernel = (const __barracuda_kernel_handle *)func;
    if (!func || blockSize <= 0)
        return __barracuda_fail(func ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
    if ((unsigned)blockSize > __kernel->max_threads || dynamicSMemSize > 65536 - __kernel->shared_bytes)
        return __barracuda_answer(numBlocks, 0);
    unsigned __kibibytes = __builtin_max((__kernel->shared_bytes + (unsigned)dynamicSMemSize + 1023) / 1024, 1u);
    return __barracuda_answer(numBlocks, __builtin_min((unsigned)__kernel->resident_blocks[(blockSize - 1) / 32], 128 / __kibibytes));
}

__BC_BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func, int blockSize,
                                                                             size_t dynamicSMemSize, unsigned flags)
{
    if (flags > cudaOccupancyDisableCachingOverride)
        return __barracuda_fail(cudaErrorInvalidValue);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

/* Streams and events. A grid's children run one at a time, in the order of their launches, so these need no state. */

template <class Handle> __BC_DEVICE cudaError_t __barracuda_new_handle(Handle *handle, bool is_valid)
{
    if (!handle || !is_valid)
        return __barracuda_fail(cudaErrorInvalidValue);
    *handle = (Handle)(16 * (__builtin_atomic_add(&__barracuda_own_nursery()->handle_count, 1u, 1) + 1ull));
    return cudaSuccess;
}

__BC_DEVICE cudaError_t __barracuda_use_event(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    if (flags || stream == cudaStreamTailLaunch || stream == cudaStreamFireAndForget)
        return __barracuda_fail(cudaErrorInvalidValue);
    return __barracuda_require(event, cudaErrorInvalidResourceHandle);
}

__BC_BOTH cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return __barracuda_new_handle(stream, flags <= cudaStreamNonBlocking); }
__BC_BOTH cudaError_t cudaStreamDestroy(cudaStream_t stream) { return __barracuda_require((size_t)stream >= 16, cudaErrorInvalidResourceHandle); }
__BC_BOTH cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) { return __barracuda_use_event(event, stream, flags); }
__BC_BOTH cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return __barracuda_new_handle(event, flags & cudaEventDisableTiming); }
__BC_BOTH cudaError_t cudaEventDestroy(cudaEvent_t event) { return __barracuda_use_event(event, 0, 0); }
__BC_BOTH cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return __barracuda_use_event(event, stream, 0); }
__BC_BOTH cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) { return __barracuda_use_event(event, stream, flags); }

/* Memory. As in CUDA, it comes from the heap of malloc. */

__BC_BOTH cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    if (!devPtr)
        return __barracuda_fail(cudaErrorInvalidValue);
    *devPtr = size ? malloc(size) : nullptr;
    return __barracuda_require(*devPtr || !size, cudaErrorMemoryAllocation);
}

__BC_BOTH cudaError_t cudaFree(void *devPtr)
{
    free(devPtr);
    return cudaSuccess;
}

/* A copy or, where `from` has no address, a fill. It is a child grid, whose threads each move a Unit at a time. */
template <class Unit> __global__ void __barracuda_transfer_box(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent box, Unit filler)
{
    size_t __step = (size_t)__builtin_grid_dim(0) * __builtin_block_dim(0) * sizeof(Unit);
    for (size_t __row = __builtin_block_id(1); __row < box.height * box.depth; __row += __builtin_grid_dim(1)) {
        size_t __y = __row % box.height, __z = __row / box.height;
        char *__to = (char *)to.ptr + (__z * to.ysize + __y) * to.pitch;
        const char *__from = (const char *)from.ptr + (__z * from.ysize + __y) * from.pitch;
        for (size_t __x = (__builtin_block_id(0) * __builtin_block_dim(0) + __builtin_thread_id(0)) * sizeof(Unit); __x < box.width; __x += __step)
            *(Unit *)(__to + __x) = from.ptr ? *(const Unit *)(__from + __x) : filler;
    }
}

template <class Unit>
__BC_DEVICE cudaError_t __barracuda_transfer_by(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent box, Unit filler, cudaStream_t stream)
{
    size_t __units = box.width / sizeof(Unit), __threads = __builtin_min(__units, (size_t)256), __most_blocks = 1024;
    dim3 __grid((unsigned)__builtin_min((__units - 1) / __threads + 1, __most_blocks), (unsigned)__builtin_min(box.height * box.depth, __most_blocks));
    return __barracuda_configure(__grid, (unsigned)__threads, 0, stream).__launch((const void *)__barracuda_transfer_box<Unit>, to, from, box, filler);
}

inline __noinline__ __device__ cudaError_t __barracuda_transfer(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent box, int value, cudaStream_t stream)
{
    __builtin_lock_free();
    unsigned __word = (unsigned char)value * 0x01010101u;
    if (!box.width || !box.height || !box.depth)
        return cudaSuccess;
    if (box.width > to.pitch || (from.ptr && box.width > from.pitch))
        return __barracuda_fail(cudaErrorInvalidPitchValue);
    if (!to.ptr)
        return __barracuda_fail(cudaErrorInvalidValue);
    if (((size_t)to.ptr | to.pitch | (size_t)from.ptr | from.pitch | box.width) % sizeof(uint4))
        return __barracuda_transfer_by(to, from, box, (unsigned char)value, stream);
    return __barracuda_transfer_by(to, from, box, uint4{__word, __word, __word, __word}, stream);
}

__BC_DEVICE cudaError_t __barracuda_copy_box(cudaPitchedPtr to, cudaPitchedPtr from, cudaExtent box, cudaMemcpyKind kind, cudaStream_t stream)
{
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return __barracuda_fail(cudaErrorInvalidMemcpyDirection);
    if (!from.ptr && box.width && box.height && box.depth)
        return __barracuda_fail(cudaErrorInvalidValue);
    return __barracuda_transfer(to, from, box, 0, stream);
}

__BC_DEVICE cudaPitchedPtr __barracuda_box_at(cudaPitchedPtr whole, cudaPos corner)
{
    if (whole.ptr)
        whole.ptr = (char *)whole.ptr + (corner.z * whole.ysize + corner.y) * whole.pitch + corner.x;
    return whole;
}

__BC_BOTH cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, cudaStream_t stream)
{
    if (!p || p->srcArray || p->dstArray)
        return __barracuda_fail(cudaErrorInvalidValue);
    return __barracuda_copy_box(__barracuda_box_at(p->dstPtr, p->dstPos), __barracuda_box_at(p->srcPtr, p->srcPos), p->extent, p->kind, stream);
}

__BC_BOTH cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                                        cudaMemcpyKind kind, cudaStream_t stream)
{
    return __barracuda_copy_box({dst, dpitch}, {(void *)src, spitch}, {width, height, 1}, kind, stream);
}

__BC_BOTH cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

__BC_BOTH cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent, cudaStream_t stream)
{
    return __barracuda_transfer(pitchedDevPtr, {}, extent, value, stream);
}

__BC_BOTH cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    return cudaMemset3DAsync({devPtr, pitch}, value, {width, height, 1}, stream);
}

__BC_BOTH cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return cudaMemset2DAsync(devPtr, count, value, count, 1, stream);
}

/* The typed forms of cuda_runtime.h */

template <class T> static __BC_BOTH cudaError_t cudaMalloc(T **devPtr, size_t size) { return ::cudaMalloc((void **)(void *)devPtr, size); }
template <class T> static __BC_BOTH cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attr, T *func) { return ::cudaFuncGetAttributes(attr, (const void *)func); }

template <class T>
static __BC_BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, T func, int blockSize, size_t dynamicSMemSize)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, (const void *)func, blockSize, dynamicSMemSize);
}

template <class T>
static __BC_BOTH cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, T func, int blockSize,
                                                                                    size_t dynamicSMemSize, unsigned flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, (const void *)func, blockSize, dynamicSMemSize, flags);
}
