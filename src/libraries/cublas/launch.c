/* launch.c - describing operands to the kernels, and starting them. */
#include "libraries/cublas/blas.h"

#include <barracuda/registration.h>
#include <pthread.h>

enum { MAX_GRID_X = UINT32_MAX / BLAS_THREADS, MAX_GRID_Y = 65535 };

/* The address of each entry also stands for the kernel, as a stub's does. */
static const char *const kernel_names[KERNEL_COUNT] = {
#define KERNEL(name, ...) "blas_" #name,
#include "libraries/cublas/kernels.def"
};

static void register_kernels(void)
{
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        __barracudaRegisterKernel(blas_image, (const void *)&kernel_names[i], kernel_names[i]);
}

/* The runtime may outlive a shared library that holds this one. */
__attribute__((destructor(102))) static void unregister_kernels(void)
{
    __barracudaUnregister(blas_image);
}

cublasStatus_t blas_launch(BlasKernel kernel, int64_t blocks, int64_t batch_count, cudaStream_t stream, void *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!blocks || !batch_count)
        return CUBLAS_STATUS_SUCCESS;
    if (blocks > MAX_GRID_X)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    pthread_once(&once, register_kernels);
    dim3 grid = {(unsigned)blocks, (unsigned)MIN(batch_count, MAX_GRID_Y), 1}, block = {BLAS_THREADS, 1, 1};
    cudaError_t error = cudaLaunchKernel((const void *)&kernel_names[kernel], grid, block, &job, 0, stream);
    if (error == cudaErrorNoKernelImageForDevice)
        return CUBLAS_STATUS_ARCH_MISMATCH;
    return error ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

int64_t blas_blocks_for(int64_t count, int64_t most)
{
    enum { ELEMENTS_PER_BLOCK = 4 * BLAS_THREADS };
    return count > 0 ? MIN((count - 1) / ELEMENTS_PER_BLOCK + 1, most) : 0;
}

size_t blas_size_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_64F:
    case CUDA_R_64I: return 8;
    default: return 4;
    }
}

BlasScalar blas_scalar(const void *address, cudaDataType type, bool is_on_device)
{
    BlasScalar scalar = {is_on_device ? address : NULL, 0, type};
    if (!is_on_device && address)
        memcpy(&scalar.bits, address, blas_size_of(type));
    return scalar;
}

BlasMatrix blas_vector(const void *base, cudaDataType type, int64_t count, int64_t step)
{
    if (step < 0 && count > 0)
        base = (const char *)base + (1 - count) * step * (int64_t)blas_size_of(type);
    return (BlasMatrix){base, .row_step = step, .type = type};
}
