/* tiled.c - cuBLASXt's gemm, whose matrices may be on the host and larger than the device's memory. It brings them to
 * the first of the selected devices a tile at a time. */
#include "libraries/cublas/blas.h"

#include <cublasXt.h>
#include <stdlib.h>

enum { DEFAULT_TILE = 1024 };

struct cublasXtContext {
    cublasHandle_t plain; /* once a device is selected */
    int tile;
};

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return CUBLAS_STATUS_ALLOC_FAILED;
    **handle = (struct cublasXtContext){.tile = DEFAULT_TILE};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasDestroy(handle->plain);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, const int devices[])
{
    Call call = {.outcome = handle ? OUTCOME_SUCCESS : OUTCOME_NO_HANDLE};
    int available = 0;
    call_check(&call, !cudaGetDeviceCount(&available), OUTCOME_NO_DEVICE);
    call_require(&call, handle && !handle->plain && count > 0 && devices);
    for (int i = 0; i < count && !call.outcome; i++)
        call_require(&call, devices[i] >= 0 && devices[i] < available);
    if (call.outcome)
        return blas_end(&call);
    call.handle.device = devices[0];
    call_visit_device(&call);
    call_check(&call, call.outcome || !cublasCreate(&handle->plain), OUTCOME_NO_DEVICE);
    return blas_end(&call);
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int blockDim)
{
    if (!handle || blockDim <= 0)
        return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED;
    handle->tile = blockDim;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *blockDim)
{
    if (!handle || !blockDim)
        return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED;
    *blockDim = handle->tile;
    return CUBLAS_STATUS_SUCCESS;
}

/* Room for a tile of `whole`, which is stored the same way round. */
static Matrix tile_for(Call *call, Given whole, int64_t rows, int64_t columns)
{
    if (whole.operation != CUBLAS_OP_N)
        SWAP(int64_t, rows, columns);
    return matrix_after(call_scratch_matrices(call, whole.type, rows, columns, 1), (int)whole.operation);
}

static void copy_tile(Call *call, Matrix from, Matrix to, int64_t rows, int64_t columns, cublasOperation_t operation)
{
    size_t size = type_size(from.type);
    if (operation != CUBLAS_OP_N) {
        from = matrix_transposed(from);
        to = matrix_transposed(to);
        SWAP(int64_t, rows, columns);
    }
    if (!call->outcome && rows && columns)
        call_check_runtime(call, cudaMemcpy2D((char *)to.base + (size_t)to.first * size, (size_t)to.column_step * size,
                                              (const char *)from.base + (size_t)from.first * size,
                                              (size_t)from.column_step * size, (size_t)rows * size, (size_t)columns,
                                              cudaMemcpyDefault));
}

typedef struct {
    ProductJob whole, tile;
    cublasOperation_t of_a, of_b;
} Tiling;

static void multiply_tile(Call *call, const Tiling *tiling, int64_t row, int64_t column)
{
    const ProductJob *whole = &tiling->whole;
    ProductJob job = tiling->tile;
    Matrix c = matrix_from(whole->c, row, column);
    int64_t depth = 0;
    job.m = MIN(job.m, whole->m - row);
    job.n = MIN(job.n, whole->n - column);
    if (!scalar_is(job.beta, 0))
        copy_tile(call, c, job.c, job.m, job.n, CUBLAS_OP_N);
    do {
        job.k = MIN(job.k, whole->k - depth);
        copy_tile(call, matrix_from(whole->a, row, depth), job.a, job.m, job.k, tiling->of_a);
        copy_tile(call, matrix_from(whole->b, depth, column), job.b, job.k, job.n, tiling->of_b);
        blas_multiply(call, job);
        job.beta = scalar_of(1);
    } while ((depth += job.k) < whole->k && !call->outcome);
    copy_tile(call, job.d, c, job.m, job.n, CUBLAS_OP_N);
}

static cublasStatus_t gemm(cublasXtHandle_t handle, int64_t m, int64_t n, int64_t k, const void *alpha, Given a,
                           Given b, const void *beta, Given c)
{
    Call call = call_begin(handle ? handle->plain : NULL);
    ProductJob whole = {m,
                        n,
                        k,
                        1,
                        call_scalar(&call, alpha, c.type),
                        call_scalar(&call, beta, c.type),
                        take_matrix(&call, a, m, k),
                        take_matrix(&call, b, k, n),
                        .c = take_matrix(&call, c, m, n)};
    if (!handle || call.outcome)
        return blas_end(&call);
    call_visit_device(&call);
    whole.k = scalar_is(whole.alpha, 0) ? 0 : k;
    Tiling tiling = {whole, whole, a.operation, b.operation};
    ProductJob *tile = &tiling.tile;
    tile->m = MIN(m, handle->tile);
    tile->n = MIN(n, handle->tile);
    tile->k = MIN(whole.k, handle->tile);
    tile->a = tile_for(&call, a, tile->m, tile->k);
    tile->b = tile_for(&call, b, tile->k, tile->n);
    tile->c = tile->d = tile_for(&call, c, tile->m, tile->n);
    for (int64_t column = 0; column < n && !call.outcome; column += tile->n)
        for (int64_t row = 0; row < m && !call.outcome; row += tile->m)
            multiply_tile(&call, &tiling, row, column);
    call_check_runtime(&call, cudaStreamSynchronize(NULL));
    return blas_end(&call);
}

/* clang-format off */
#define GEMM(P, T)                                                                                                 \
    cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, __BC_BLAS_SHAPE(size_t), const T *alpha, const T *A, \
                                     size_t lda, const T *B, size_t ldb, const T *beta, T C[], size_t ldc)         \
    { return gemm(handle, (int64_t)m, (int64_t)n, (int64_t)k, alpha, GIVEN_AFTER(P, A, (int64_t)lda, transa),      \
                  GIVEN_AFTER(P, B, (int64_t)ldb, transb), beta, GIVEN(P, C, (int64_t)ldc)); }
__BC_BLAS_EACH_TYPE(GEMM)
