/* blas.h - what the files of the library share. It stands on the public CUDA runtime, and never ends the process. */
#ifndef BARRACUDA_CUBLAS_BLAS_H
#define BARRACUDA_CUBLAS_BLAS_H
#include "base/base.h"
#include "libraries/cublas/jobs.h"

#include <cublas_v2.h>

/* clang-format off */
typedef enum {
#define KERNEL(name, ...) KERNEL_##name,
#include "libraries/cublas/kernels.def"
    KERNEL_COUNT
} BlasKernel;
/* clang-format on */

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    Partial *partials; /* on the device; one more holds a result on its way to the host */
};

/* The compiled kernels. */
extern const unsigned char *const blas_image;

/* A grid of `blocks` by `batch_count`; a kernel loops over the part of a batch that the grid cannot hold. */
cublasStatus_t blas_launch(BlasKernel kernel, int64_t blocks, int64_t batch_count, cudaStream_t stream, void *job);
/* Enough blocks for a kernel that strides over `count` elements. */
int64_t blas_blocks_for(int64_t count, int64_t most);

/* Checks the types of a product, given that of its factors alpha and beta, and picks its kernel. */
cublasStatus_t blas_choose_product(const ProductJob *job, cublasComputeType_t compute, BlasKernel *kernel);
cublasStatus_t blas_launch_product(BlasKernel kernel, ProductJob *job, cudaStream_t stream);

size_t blas_size_of(cudaDataType type);
BlasScalar blas_scalar(const void *address, cudaDataType type, bool is_on_device);
/* With a negative step, the first element is the last in memory. */
BlasMatrix blas_vector(const void *base, cudaDataType type, int64_t count, int64_t step);

static inline BlasScalar handle_scalar(cublasHandle_t handle, const void *address, cudaDataType type)
{
    return blas_scalar(address, type, handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE);
}

static inline BlasMatrix blas_transposed(BlasMatrix matrix)
{
    SWAP(int64_t, matrix.row_step, matrix.column_step);
    return matrix;
}

static inline bool blas_is_operation(int64_t operation)
{
    return operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C;
}

/* `kernel` is the one for float. */
static inline BlasKernel blas_by_precision(BlasKernel kernel, cudaDataType type)
{
    return (BlasKernel)(kernel + (type == CUDA_R_64F));
}
#endif
