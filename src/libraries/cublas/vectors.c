/* vectors.c - level 1. */
#include "libraries/cublas/blas.h"

enum { MAX_UPDATE_BLOCKS = 4096 };

typedef struct {
    const void *base;
    cudaDataType type;
    int64_t step;
} Vector;

static bool is_real(cudaDataType type)
{
    return type == CUDA_R_16F || type == CUDA_R_16BF || type == CUDA_R_32F || type == CUDA_R_64F;
}

/* The type that arithmetic on these elements is done in. */
static cudaDataType widened(cudaDataType type)
{
    return type == CUDA_R_64F ? CUDA_R_64F : CUDA_R_32F;
}

static cublasStatus_t update(cublasHandle_t handle, UpdateKind kind, int64_t count, const void *alpha, const void *beta,
                             Vector x, Vector y)
{
    cudaDataType type = widened(x.type);
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!is_real(x.type) || y.type != x.type)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (count <= 0 || (kind == UPDATE_SCALE && x.step <= 0))
        return CUBLAS_STATUS_SUCCESS;
    if ((!alpha && kind != UPDATE_COPY && kind != UPDATE_SWAP) || (!beta && kind == UPDATE_ROTATE))
        return CUBLAS_STATUS_INVALID_VALUE;
    UpdateJob job = {kind,
                     count,
                     handle_scalar(handle, alpha, type),
                     handle_scalar(handle, beta, type),
                     blas_vector(x.base, x.type, count, x.step),
                     blas_vector(y.base, y.type, count, y.step)};
    return blas_launch(blas_by_precision(KERNEL_update_float, type), blas_blocks_for(count, MAX_UPDATE_BLOCKS), 1,
                       handle->stream, &job);
}

static cublasStatus_t reduce(cublasHandle_t handle, ReduceKind kind, int64_t count, Vector x, Vector y, void *result,
                             cudaDataType result_type)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!is_real(x.type) || y.type != x.type)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (!result)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (kind != REDUCE_DOT && x.step <= 0)
        count = 0;
    bool is_for_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    void *place = is_for_host ? handle->partials + BLAS_MAX_PARTIALS : result;
    ReduceJob job = {kind,
                     (uint32_t)blas_blocks_for(count, BLAS_MAX_PARTIALS),
                     count,
                     blas_vector(x.base, x.type, count, x.step),
                     blas_vector(y.base, y.type, count, y.step),
                     blas_vector(place, result_type, 1, 1),
                     handle->partials};
    cublasStatus_t status = blas_launch(KERNEL_reduce_blocks, job.partial_count, 1, handle->stream, &job);
    if (!status)
        status = blas_launch(KERNEL_reduce_total, 1, 1, handle->stream, &job);
    if (status || !is_for_host)
        return status;
    bool has_failed =
        cudaMemcpyAsync(result, place, blas_size_of(result_type), cudaMemcpyDeviceToHost, handle->stream) ||
        cudaStreamSynchronize(handle->stream);
    return has_failed ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, const void *x,
                            cudaDataType xType, int incx, void *y, cudaDataType yType, int incy,
                            cudaDataType executionType)
{
    if (alphaType != widened(xType) || executionType != alphaType)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return update(handle, UPDATE_AXPY, n, alpha, NULL, (Vector){x, xType, incx}, (Vector){y, yType, incy});
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, void *x,
                            cudaDataType xType, int incx, cudaDataType executionType)
{
    Vector vector = {x, xType, incx};
    if (alphaType != widened(xType) || executionType != alphaType)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return update(handle, UPDATE_SCALE, n, alpha, NULL, vector, vector);
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType, int incx, const void *y,
                           cudaDataType yType, int incy, void *result, cudaDataType resultType,
                           cudaDataType executionType)
{
    if (resultType != xType || executionType != widened(xType))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return reduce(handle, REDUCE_DOT, n, (Vector){x, xType, incx}, (Vector){y, yType, incy}, result, resultType);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType, int incx, void *result,
                            cudaDataType resultType, cudaDataType executionType)
{
    Vector vector = {x, xType, incx};
    if (resultType != xType || executionType != widened(xType))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return reduce(handle, REDUCE_NORM, n, vector, vector, result, resultType);
}

/* As in cublas_v2.h; `type` and `index_type` name T and I. */
/* clang-format off */
#define X(type) (Vector){x, type, incx}
#define Y(type) (Vector){y, type, incy}
#define FUNCTIONS(P, p, T, type, I, index_type, W)                                                                     \
    cublasStatus_t cublas##P##axpy##W(cublasHandle_t handle, I n, const T *alpha, const T *x, I incx, T *y, I incy)    \
    { return update(handle, UPDATE_AXPY, n, alpha, NULL, X(type), Y(type)); }                                          \
    cublasStatus_t cublas##P##scal##W(cublasHandle_t handle, I n, const T *alpha, T *x, I incx)                        \
    { return update(handle, UPDATE_SCALE, n, alpha, NULL, X(type), X(type)); }                                         \
    cublasStatus_t cublas##P##copy##W(cublasHandle_t handle, I n, const T *x, I incx, T *y, I incy)                    \
    { return update(handle, UPDATE_COPY, n, NULL, NULL, X(type), Y(type)); }                                           \
    cublasStatus_t cublas##P##swap##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy)                          \
    { return update(handle, UPDATE_SWAP, n, NULL, NULL, X(type), Y(type)); }                                           \
    cublasStatus_t cublas##P##rot##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy, const T *c, const T *s)   \
    { return update(handle, UPDATE_ROTATE, n, c, s, X(type), Y(type)); }                                               \
    cublasStatus_t cublas##P##dot##W(cublasHandle_t handle, I n, const T *x, I incx, const T *y, I incy, T *result)    \
    { return reduce(handle, REDUCE_DOT, n, X(type), Y(type), result, type); }                                          \
    cublasStatus_t cublas##P##asum##W(cublasHandle_t handle, I n, const T *x, I incx, T *result)                       \
    { return reduce(handle, REDUCE_MAGNITUDES, n, X(type), X(type), result, type); }                                   \
    cublasStatus_t cublas##P##nrm2##W(cublasHandle_t handle, I n, const T *x, I incx, T *result)                       \
    { return reduce(handle, REDUCE_NORM, n, X(type), X(type), result, type); }                                         \
    cublasStatus_t cublasI##p##amax##W(cublasHandle_t handle, I n, const T *x, I incx, I *result)                      \
    { return reduce(handle, REDUCE_LARGEST, n, X(type), X(type), result, index_type); }                                \
    cublasStatus_t cublasI##p##amin##W(cublasHandle_t handle, I n, const T *x, I incx, I *result)                      \
    { return reduce(handle, REDUCE_SMALLEST, n, X(type), X(type), result, index_type); }

FUNCTIONS(S, s, float, CUDA_R_32F, int, CUDA_R_32I, )
FUNCTIONS(D, d, double, CUDA_R_64F, int, CUDA_R_32I, )
FUNCTIONS(S, s, float, CUDA_R_32F, int64_t, CUDA_R_64I, _64)
FUNCTIONS(D, d, double, CUDA_R_64F, int64_t, CUDA_R_64I, _64)
