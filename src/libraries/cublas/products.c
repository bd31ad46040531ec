/* products.c - gemv, geam, and gemm in all its forms. */
#include "libraries/cublas/blas.h"

enum { MAX_GEAM_BLOCKS = 4096 };

/* A matrix as the caller gives it. */
typedef struct {
    cublasOperation_t operation;
    const void *base;
    cudaDataType type;
    int64_t leading_dimension, batch_step;
} Given;

typedef struct {
    int64_t m, n, k, batch_count;
    bool has_tables;
} Shape;

/* Whether it can be `rows` by `columns` after its operation. */
static bool fits(Given given, int64_t rows, int64_t columns)
{
    return rows >= 0 && columns >= 0 && blas_is_operation(given.operation) &&
           given.leading_dimension >= MAX(1, given.operation == CUBLAS_OP_N ? rows : columns);
}

static BlasMatrix matrix_of(Given given, bool is_table)
{
    BlasMatrix matrix = {given.base, 1, given.leading_dimension, given.batch_step, given.type, is_table};
    return given.operation == CUBLAS_OP_N ? matrix : blas_transposed(matrix);
}

/* The type of alpha and beta; a complex one where there is no such compute type. */
static cudaDataType scale_type_of(cublasComputeType_t compute)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    default: return CUDA_C_32F;
    }
}

cublasStatus_t blas_choose_product(const ProductJob *job, cublasComputeType_t compute, BlasKernel *kernel)
{
    static const struct {
        cudaDataType scale, factors, result;
        BlasKernel kernel;
    } choices[] = {
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, KERNEL_gemm_half},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F, KERNEL_gemm_half},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F, KERNEL_gemm_half},
        {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF, KERNEL_gemm_bfloat16},
        {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F, KERNEL_gemm_bfloat16},
        {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, KERNEL_gemm_float},
        {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, KERNEL_gemm_double},
        {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F, KERNEL_gemm_int8},
        {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I, KERNEL_gemm_int8},
    };
    if (job->alpha.type != scale_type_of(compute) || job->b.type != job->a.type || job->c.type != job->d.type)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        *kernel = choices[i].kernel;
        if (choices[i].scale == job->alpha.type && choices[i].factors == job->a.type &&
            choices[i].result == job->d.type)
            return CUBLAS_STATUS_SUCCESS;
    }
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

static int64_t pieces(int64_t count, int64_t piece)
{
    return MIN(count / piece + (count % piece != 0), INT32_MAX);
}

cublasStatus_t blas_launch_product(BlasKernel kernel, ProductJob *job, cudaStream_t stream)
{
    bool is_gemv = kernel == KERNEL_gemv_float || kernel == KERNEL_gemv_double;
    int64_t blocks =
        is_gemv ? pieces(job->m, BLAS_GEMV_OUTPUTS) : pieces(job->m, BLAS_TILE) * pieces(job->n, BLAS_TILE);
    return blas_launch(kernel, blocks, job->batch_count, stream, job);
}

static cublasStatus_t gemm(cublasHandle_t handle, Shape shape, cublasComputeType_t compute, const void *alpha, Given a,
                           Given b, const void *beta, Given c)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!fits(a, shape.m, shape.k) || !fits(b, shape.k, shape.n) || !fits(c, shape.m, shape.n) ||
        shape.batch_count < 0 || !alpha || !beta)
        return CUBLAS_STATUS_INVALID_VALUE;
    cudaDataType scale = scale_type_of(compute);
    BlasKernel kernel;
    ProductJob job = {shape.m,
                      shape.n,
                      shape.k,
                      shape.batch_count,
                      handle_scalar(handle, alpha, scale),
                      handle_scalar(handle, beta, scale),
                      .a = matrix_of(a, shape.has_tables),
                      .b = matrix_of(b, shape.has_tables),
                      .c = matrix_of(c, shape.has_tables)};
    job.d = job.c;
    cublasStatus_t status = blas_choose_product(&job, compute, &kernel);
    return status ? status : blas_launch_product(kernel, &job, handle->stream);
}

static cublasStatus_t gemv(cublasHandle_t handle, int64_t m, int64_t n, const void *alpha, Given a, const void *x,
                           int64_t x_step, const void *beta, void *y, int64_t y_step)
{
    if (a.operation != CUBLAS_OP_N)
        SWAP(int64_t, m, n);
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!fits(a, m, n) || !x_step || !y_step || !alpha || !beta)
        return CUBLAS_STATUS_INVALID_VALUE;
    ProductJob job = {n ? m : 0,
                      1,
                      n,
                      1,
                      handle_scalar(handle, alpha, a.type),
                      handle_scalar(handle, beta, a.type),
                      .a = matrix_of(a, false),
                      .b = blas_vector(x, a.type, n, x_step),
                      .c = blas_vector(y, a.type, m, y_step)};
    job.d = job.c;
    return blas_launch_product(blas_by_precision(KERNEL_gemv_float, a.type), &job, handle->stream);
}

/* In place is fine, but not with another layout. */
static bool clashes(Given input, Given output)
{
    return input.base == output.base &&
           (input.operation != CUBLAS_OP_N || input.leading_dimension != output.leading_dimension);
}

static cublasStatus_t geam(cublasHandle_t handle, int64_t m, int64_t n, const void *alpha, Given a, const void *beta,
                           Given b, Given c)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!fits(a, m, n) || !fits(b, m, n) || !fits(c, m, n) || clashes(a, c) || clashes(b, c) || !alpha || !beta)
        return CUBLAS_STATUS_INVALID_VALUE;
    ProductJob job = {m,
                      n,
                      0,
                      1,
                      handle_scalar(handle, alpha, a.type),
                      handle_scalar(handle, beta, a.type),
                      .a = matrix_of(a, false),
                      .c = matrix_of(b, false),
                      .d = matrix_of(c, false)};
    return blas_launch(blas_by_precision(KERNEL_geam_float, a.type), blas_blocks_for(m * n, MAX_GEAM_BLOCKS), 1,
                       handle->stream, &job);
}

/* X A = B is the same as A' X' = B', so the kernel knows only the left side. */
static cublasStatus_t trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,
                           cublasDiagType_t diagonal, Shape shape, const void *alpha, Given a, Given b)
{
    bool is_right = side == CUBLAS_SIDE_RIGHT;
    int64_t order = is_right ? shape.n : shape.m;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if ((unsigned)side > CUBLAS_SIDE_RIGHT || (unsigned)fill > CUBLAS_FILL_MODE_UPPER ||
        (unsigned)diagonal > CUBLAS_DIAG_UNIT || !fits(a, order, order) || !fits(b, shape.m, shape.n) ||
        shape.batch_count < 0 || !alpha)
        return CUBLAS_STATUS_INVALID_VALUE;
    SolveJob job = {order,
                    is_right ? shape.m : shape.n,
                    shape.batch_count,
                    handle_scalar(handle, alpha, a.type),
                    matrix_of(a, shape.has_tables),
                    matrix_of(b, shape.has_tables),
                    (fill == CUBLAS_FILL_MODE_UPPER) ^ (a.operation != CUBLAS_OP_N) ^ is_right,
                    diagonal == CUBLAS_DIAG_UNIT};
    if (is_right) {
        job.a = blas_transposed(job.a);
        job.b = blas_transposed(job.b);
    }
    return blas_launch(blas_by_precision(KERNEL_solve_float, a.type), pieces(job.n, BLAS_THREADS), job.batch_count,
                       handle->stream, &job);
}

/* The public functions differ only in how they give the same things. These use the names of their parameters. */
/* clang-format off */
#define GIVEN(operation, base, type, leading, step) (Given){operation, (const void *)(base), type, leading, step}
#define GEMM(count, has_tables, compute, Atype, Btype, Ctype, strideA, strideB, strideC)                               \
    gemm(handle, (Shape){m, n, k, count, has_tables}, compute, alpha, GIVEN(transa, A, Atype, lda, strideA),           \
         GIVEN(transb, B, Btype, ldb, strideB), beta, GIVEN(CUBLAS_OP_N, C, Ctype, ldc, strideC))

#define GEMMS(P, T, type, compute, I, W)                                                                               \
    cublasStatus_t cublas##P##gemm##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda, const T *B, I ldb,        \
                                      const T *beta, T *C, I ldc)                                                      \
    { return GEMM(1, false, compute, type, type, type, 0, 0, 0); }                                                     \
    cublasStatus_t cublas##P##gemmBatched##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *const A[], I lda,            \
                                             const T *const B[], I ldb, const T *beta, T *const C[], I ldc, I count)   \
    { return GEMM(count, true, compute, type, type, type, 0, 0, 0); }                                                  \
    cublasStatus_t cublas##P##gemmStridedBatched##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda,             \
                                                    long long strideA, const T *B, I ldb, long long strideB,           \
                                                    const T *beta, T *C, I ldc, long long strideC, I count)            \
    { return GEMM(count, false, compute, type, type, type, strideA, strideB, strideC); }

#define OTHERS(P, T, type, I, W)                                                                                       \
    cublasStatus_t cublas##P##gemv##W(cublasHandle_t handle, cublasOperation_t trans, I m, I n, const T *alpha,        \
                                      const T *A, I lda, const T *x, I incx, const T *beta, T *y, I incy)              \
    { return gemv(handle, m, n, alpha, GIVEN(trans, A, type, lda, 0), x, incx, beta, y, incy); }                       \
    cublasStatus_t cublas##P##geam##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m,  \
                                      I n, const T *alpha, const T *A, I lda, const T *beta, const T *B, I ldb, T *C,  \
                                      I ldc)                                                                           \
    { return geam(handle, m, n, alpha, GIVEN(transa, A, type, lda, 0), beta, GIVEN(transb, B, type, ldb, 0),           \
                  GIVEN(CUBLAS_OP_N, C, type, ldc, 0)); }

#define FUNCTIONS(I, W)                                    \
    GEMMS(H, void, CUDA_R_16F, CUBLAS_COMPUTE_16F, I, W)   \
    GEMMS(S, float, CUDA_R_32F, CUBLAS_COMPUTE_32F, I, W)  \
    GEMMS(D, double, CUDA_R_64F, CUBLAS_COMPUTE_64F, I, W) \
    OTHERS(S, float, CUDA_R_32F, I, W)                     \
    OTHERS(D, double, CUDA_R_64F, I, W)

#define TRSM(count, has_tables, type)                                                                                  \
    trsm(handle, side, uplo, diag, (Shape){m, n, 0, count, has_tables}, alpha, GIVEN(trans, A, type, lda, 0),          \
         GIVEN(CUBLAS_OP_N, B, type, ldb, 0))
#define SOLVERS(P, T, type)                                                                                            \
    cublasStatus_t cublas##P##trsm(__BC_BLAS_TRIANGLE, const T *alpha, const T *A, int lda, T *B, int ldb)             \
    { return TRSM(1, false, type); }                                                                                   \
    cublasStatus_t cublas##P##trsmBatched(__BC_BLAS_TRIANGLE, const T *alpha, const T *const A[], int lda,             \
                                          T *const B[], int ldb, int count)                                            \
    { return TRSM(count, true, type); }

SOLVERS(S, float, CUDA_R_32F)
SOLVERS(D, double, CUDA_R_64F)
FUNCTIONS(int, )
FUNCTIONS(int64_t, _64)
/* clang-format on */

cublasStatus_t cublasSgemmEx(__BC_BLAS_SHAPE(int), const float *alpha, const void *A, cudaDataType Atype, int lda,
                             const void *B, cudaDataType Btype, int ldb, const float *beta, void *C, cudaDataType Ctype,
                             int ldc)
{
    return GEMM(1, false, CUBLAS_COMPUTE_32F, Atype, Btype, Ctype, 0, 0, 0);
}

cublasStatus_t cublasGemmEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A, cudaDataType Atype, int lda,
                            const void *B, cudaDataType Btype, int ldb, const void *beta, void *C, cudaDataType Ctype,
                            int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    (void)algo;
    return GEMM(1, false, computeType, Atype, Btype, Ctype, 0, 0, 0);
}

cublasStatus_t cublasGemmBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *const A[], cudaDataType Atype,
                                   int lda, const void *const B[], cudaDataType Btype, int ldb, const void *beta,
                                   void *const C[], cudaDataType Ctype, int ldc, int count,
                                   cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    (void)algo;
    return GEMM(count, true, computeType, Atype, Btype, Ctype, 0, 0, 0);
}

cublasStatus_t cublasGemmStridedBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B, cudaDataType Btype, int ldb,
                                          long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int count, cublasComputeType_t computeType,
                                          cublasGemmAlgo_t algo)
{
    (void)algo;
    return GEMM(count, false, computeType, Atype, Btype, Ctype, strideA, strideB, strideC);
}
