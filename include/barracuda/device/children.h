/* children.h - launching kernels from device code. A launch is only written down here; the host starts it when the
 * parent has ended (src/runtime/loader/children.c). */
#pragma once
#include <barracuda/common/children_format.h>
#include <cuda_runtime.h>

extern "C" {
inline __device__ __barracuda_nursery **__barracuda_nurseries;
}

/* Under a loader that lends none, the kernel stops. */
__BC_DEVICE __barracuda_nursery *__barracuda_own_nursery()
{
    unsigned __number = __builtin_cooperative() >> 1;
    if (!__number)
        __builtin_trap();
    return __barracuda_nurseries[__number - 1];
}

__BC_DEVICE unsigned short *__barracuda_own_error(const __barracuda_nursery *nursery)
{
    size_t __block = __builtin_block_id(0) + (size_t)__builtin_grid_dim(0) * (__builtin_block_id(1) + __builtin_grid_dim(1) * __builtin_block_id(2));
    unsigned __in_block = __builtin_thread_id(0) + __builtin_block_dim(0) * (__builtin_thread_id(1) + __builtin_block_dim(1) * __builtin_thread_id(2));
    return nursery->errors + __block * (__builtin_block_dim(0) * __builtin_block_dim(1) * __builtin_block_dim(2)) + __in_block;
}

/* Ends a call that has failed. */
__BC_DEVICE cudaError_t __barracuda_fail(cudaError_t error)
{
    __barracuda_nursery *__nursery = __barracuda_own_nursery();
    __builtin_atomic_or(&__nursery->has_errors, 1u, 1);
    *__barracuda_own_error(__nursery) = (unsigned short)error;
    return error;
}

__BC_BOTH cudaError_t cudaPeekAtLastError() { return (cudaError_t)*__barracuda_own_error(__barracuda_own_nursery()); }

__BC_BOTH cudaError_t cudaGetLastError()
{
    cudaError_t __error = cudaPeekAtLastError();
    if (__error)
        *__barracuda_own_error(__barracuda_own_nursery()) = cudaSuccess;
    return __error;
}

/* As in CUDA, every buffer is aligned to 64 bytes. */
extern "C" __BC_DEVICE void *cudaGetParameterBuffer(size_t, size_t size)
{
    __barracuda_nursery *__nursery = __barracuda_own_nursery();
    if (size <= __nursery->argument_capacity) {
        unsigned long long __bytes = (size + 63) / 64 * 64;
        unsigned long long __offset = __builtin_atomic_add(&__nursery->argument_bytes, __bytes, 1);
        if (__offset + __bytes <= __nursery->argument_capacity)
            return __nursery->arguments + __offset;
    }
    __barracuda_fail(cudaErrorLaunchPendingCountExceeded);
    return nullptr;
}

/* What stands between <<< and >>>. */
struct __barracuda_configuration {
    dim3 __grid, __block;
    size_t __shared_bytes;
    cudaStream_t __stream;

    static __BC_DEVICE bool __axis_fits(unsigned blocks, unsigned most_blocks, unsigned threads, unsigned most_threads)
    {
        return blocks - 1 < most_blocks && threads - 1 < most_threads && (unsigned long long)blocks * threads <= ~0u;
    }

    __BC_DEVICE cudaError_t __check(const __barracuda_kernel_handle *kernel) const
    {
        unsigned __threads = __block.x * __block.y * __block.z;
        if (!kernel)
            return cudaErrorInvalidDeviceFunction;
        if (!__axis_fits(__grid.x, 0x7fffffff, __block.x, 1024) || !__axis_fits(__grid.y, 65535, __block.y, 1024) ||
            !__axis_fits(__grid.z, 65535, __block.z, 64) || __threads > 1024)
            return cudaErrorInvalidConfiguration;
        if (__threads > kernel->max_threads)
            return cudaErrorLaunchOutOfResources;
        return __shared_bytes > 65536 - kernel->shared_bytes ? cudaErrorInvalidValue : cudaSuccess;
    }

    /* Children run in the order of this counter, which keeps the order of every stream and event. */
    __BC_DEVICE cudaError_t __add_child(const __barracuda_kernel_handle *kernel, size_t arguments_offset) const
    {
        __barracuda_nursery *__nursery = __barracuda_own_nursery();
        unsigned long long __index = __builtin_atomic_add(&__nursery->child_count, 1ull, 1);
        if (__index >= __nursery->child_capacity)
            return __barracuda_fail(cudaErrorLaunchPendingCountExceeded);
        __nursery->children[__index] = {kernel->descriptor, arguments_offset, {__grid.x, __grid.y, __grid.z},
                                        {__block.x, __block.y, __block.z}, (unsigned)__shared_bytes, __stream == cudaStreamTailLaunch};
        return cudaSuccess;
    }

    template <class T> static __BC_DEVICE void __put(char *buffer, size_t &offset, const T &argument)
    {
        offset = (offset + alignof(T) - 1) / alignof(T) * alignof(T);
        if (buffer)
            __builtin_memcpy(buffer + offset, (const void *)__builtin_addressof(argument), sizeof(T));
        offset += sizeof(T);
    }

    /* Gives the size of the arguments, and stores them if there is a buffer. */
    template <class... T> static __BC_DEVICE size_t __lay_out(char *buffer, const T &...arguments)
    {
        size_t __size = 0;
        int __in_order[] = {0, (__put(buffer, __size, arguments), 0)...};
        return __size;
    }

    /* The arguments have the types of the kernel's parameters. */
    template <class... T> __BC_DEVICE cudaError_t __launch(const void *kernel, const T &...arguments) const
    {
        if (cudaError_t __error = __check((const __barracuda_kernel_handle *)kernel))
            return __barracuda_fail(__error);
        char *__buffer = (char *)cudaGetParameterBuffer(64, __lay_out(nullptr, arguments...));
        if (!__buffer)
            return cudaErrorLaunchPendingCountExceeded;
        __lay_out(__buffer, arguments...);
        return __add_child((const __barracuda_kernel_handle *)kernel, __buffer - __barracuda_own_nursery()->arguments);
    }
};

/* The compiler reads `k<<<g, b>>>(x)` as `__barracuda_configure(g, b).__launch(k, x)`. */
__BC_DEVICE __barracuda_configuration __barracuda_configure(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return {grid, block, shared_bytes, stream};
}

extern "C" __BC_DEVICE cudaError_t cudaLaunchDevice(void *func, void *parameterBuffer, dim3 gridDimension, dim3 blockDimension,
                                                    unsigned sharedMemSize, cudaStream_t stream)
{
    const __barracuda_nursery *__nursery = __barracuda_own_nursery();
    const __barracuda_kernel_handle *__kernel = (const __barracuda_kernel_handle *)func;
    __barracuda_configuration __configuration = {gridDimension, blockDimension, sharedMemSize, stream};
    if (cudaError_t __error = __configuration.__check(__kernel))
        return __barracuda_fail(__error);
    size_t __offset = __kernel->argument_bytes ? (size_t)parameterBuffer - (size_t)__nursery->arguments : 0;
    if (__offset > __nursery->argument_capacity - __kernel->argument_bytes)
        return __barracuda_fail(cudaErrorInvalidValue);
    return __configuration.__add_child(__kernel, __offset);
}
