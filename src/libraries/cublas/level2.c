/* level2.c - routines on a matrix and vectors. One view, Banded, stands for every form of matrix, so that four kernels
 * serve them all. */
#include "libraries/cublas/blas.h"

void blas_copy(Call *call, CopyJob job)
{
    Grid grid = grid_batched(grid_over(capped_product(job.m, job.n)), job.batch_count);
    call_launch(call, typed_kernel(KERNEL_copy, job.to.stored.type), grid, &job);
}

Matrix blas_expand(Call *call, Banded from, int64_t rows, int64_t columns, int64_t batch_count)
{
    Matrix expanded = call_scratch_matrices(call, from.stored.type, rows, columns, batch_count);
    blas_copy(call, (CopyJob){rows, columns, batch_count, from, banded_whole(expanded)});
    return expanded;
}

void blas_multiply_vector(Call *call, GemvJob job)
{
    cudaDataType type = job.a.stored.type;
    Grid grid = {pieces_in(job.m, GEMV_OUTPUTS), job.batch_count, BLOCK_THREADS};
    job.is_plain = MIN(job.a.below, job.a.above) == ALL_DIAGONALS && job.x.base && type_has_kernels(type);
    call_launch(call, typed_kernel(KERNEL_gemv, type), grid, &job);
}

/* The rest of y = alpha a x + beta y, which all such routines give alike. */
typedef struct {
    const void *alpha;
    Given x;
    const void *beta;
    Given y;
} Terms;

/* Unlike gemm, these leave y alone when the matrix is empty. */
static cublasStatus_t multiply(Call *call, Banded a, int64_t m, int64_t k, int64_t batch_count, Terms terms)
{
    call_require(call, batch_count >= 0);
    blas_multiply_vector(call, (GemvJob){k ? m : 0, k, batch_count, call_scalar(call, terms.alpha, a.stored.type),
                                         call_scalar(call, terms.beta, a.stored.type), a, take_vector(call, terms.x, k),
                                         .y = take_vector(call, terms.y, m)});
    return blas_end(call);
}

static cublasStatus_t gemv(cublasHandle_t handle, int64_t m, int64_t n, int64_t batch_count, Given a, Terms terms)
{
    Call call = call_begin(handle);
    if (a.operation != CUBLAS_OP_N)
        SWAP(int64_t, m, n);
    return multiply(&call, banded_whole(take_matrix(&call, a, m, n)), m, n, batch_count, terms);
}

static cublasStatus_t gbmv(cublasHandle_t handle, int64_t m, int64_t n, int64_t below, int64_t above, Given a,
                           Terms terms)
{
    Call call = call_begin(handle);
    if (a.operation != CUBLAS_OP_N)
        SWAP(int64_t, m, n);
    return multiply(&call, take_band(&call, a, below, above), m, n, 1, terms);
}

static cublasStatus_t symv(cublasHandle_t handle, int64_t n, GivenHalf a, Terms terms)
{
    Call call = call_begin(handle);
    return multiply(&call, take_half(&call, a, n), n, n, 1, terms);
}

static cublasStatus_t trmv(cublasHandle_t handle, int64_t n, GivenHalf a, Given x)
{
    Call call = call_begin(handle);
    GemvJob job = {n, n, 1, scalar_of(1), scalar_of(0), take_half(&call, a, n), .y = take_vector(&call, x, n)};
    job.x = blas_expand(&call, banded_whole(job.y), n, 1, 1);
    blas_multiply_vector(&call, job);
    return blas_end(&call);
}

static cublasStatus_t trsv(cublasHandle_t handle, int64_t n, GivenHalf a, Given x)
{
    Call call = call_begin(handle);
    blas_solve(&call, (SolveJob){n, 1, 1, take_half(&call, a, n), take_vector(&call, x, n)});
    return blas_end(&call);
}

static cublasStatus_t update_rank(Call *call, RankJob job, Given x, Given y, bool conjugates_y)
{
    job.x = take_vector(call, x, job.m);
    job.y = take_vector(call, y, job.n);
    job.y.is_conjugated = conjugates_y;
    call_launch(call, typed_kernel(KERNEL_update_rank, x.type), grid_over(capped_product(job.m, job.n)), &job);
    return blas_end(call);
}

static cublasStatus_t ger(cublasHandle_t handle, int64_t m, int64_t n, const void *alpha, Given x, Given y,
                          bool conjugates_y, Given a)
{
    Call call = call_begin(handle);
    RankJob job = {m, n, call_scalar(&call, alpha, a.type), .a = banded_whole(take_matrix(&call, a, m, n))};
    return update_rank(&call, job, x, y, conjugates_y);
}

/* By x alone, where there is no y. A Hermitian matrix then takes a real alpha. */
static cublasStatus_t syr(cublasHandle_t handle, int64_t n, const void *alpha, Given x, const Given *y, GivenHalf a)
{
    Call call = call_begin(handle);
    bool is_hermitian = a.mirror == MIRROR_HERMITIAN;
    RankJob job = {n, n, call_scalar(&call, alpha, is_hermitian && !y ? type_made_real(x.type) : x.type),
                   .a = take_half(&call, a, n), .is_twofold = y != NULL};
    return update_rank(&call, job, x, y ? *y : x, is_hermitian);
}

static cublasStatus_t repack(cublasHandle_t handle, int64_t n, GivenHalf from, GivenHalf to)
{
    Call call = call_begin(handle);
    blas_copy(&call, (CopyJob){n, n, 1, take_half(&call, from, n), take_half(&call, to, n)});
    return blas_end(&call);
}

/* clang-format off */
#define TERMS(P) ((Terms){alpha, GIVEN(P, x, incx), beta, GIVEN(P, y, incy)})
#define X_BETA_Y(T, I) const T *x, I incx, const T *beta, T *y, I incy
#define X_AND_Y(T, I) const T *x, I incx, const T *y, I incy
#define FULL(P, mirror) SYMMETRIC(GIVEN(P, A, lda), STORAGE_FULL, 0, mirror)
#define PACKED(P, mirror) SYMMETRIC(GIVEN(P, AP, 0), STORAGE_PACKED, 0, mirror)

/* `kind` is sy or he. A rank-one update takes a Factor. */
#define FOR_FULL_HALF(P, kind, mirror, T, Factor, I, W)                                                      \
    ROUTINE(P##kind##mv, W, cublasFillMode_t uplo, I n, const T *alpha, const T *A, I lda, X_BETA_Y(T, I))   \
    { return symv(handle, n, FULL(P, mirror), TERMS(P)); }                                                   \
    ROUTINE(P##kind##r, W, cublasFillMode_t uplo, I n, const Factor *alpha, const T *x, I incx, T *A, I lda) \
    { return syr(handle, n, alpha, GIVEN(P, x, incx), NULL, FULL(P, mirror)); }                              \
    ROUTINE(P##kind##r2, W, cublasFillMode_t uplo, I n, const T *alpha, X_AND_Y(T, I), T *A, I lda)          \
    { return syr(handle, n, alpha, GIVEN(P, x, incx), &GIVEN(P, y, incy), FULL(P, mirror)); }

/* `kind` is s or h. */
#define FOR_COMPACT_HALF(P, kind, mirror, T, R, I, W)                                                            \
    ROUTINE(P##kind##bmv, W, cublasFillMode_t uplo, I n, I k, const T *alpha, const T *A, I lda, X_BETA_Y(T, I)) \
    { return symv(handle, n, SYMMETRIC(GIVEN(P, A, lda), STORAGE_BAND, k, mirror), TERMS(P)); }                  \
    ROUTINE(P##kind##pmv, W, cublasFillMode_t uplo, I n, const T *alpha, const T *AP, X_BETA_Y(T, I))            \
    { return symv(handle, n, PACKED(P, mirror), TERMS(P)); }                                                     \
    ROUTINE(P##kind##pr, W, cublasFillMode_t uplo, I n, const R *alpha, const T *x, I incx, T *AP)               \
    { return syr(handle, n, alpha, GIVEN(P, x, incx), NULL, PACKED(P, mirror)); }                                \
    ROUTINE(P##kind##pr2, W, cublasFillMode_t uplo, I n, const T *alpha, X_AND_Y(T, I), T *AP)                   \
    { return syr(handle, n, alpha, GIVEN(P, x, incx), &GIVEN(P, y, incy), PACKED(P, mirror)); }

/* `action` is mv or sv. */
#define FOR_TRIANGLE(P, action, T, I, W)                                                                           \
    ROUTINE(P##tr##action, W, __BC_BLAS_TRIANGLE, I n, const T *A, I lda, T *x, I incx)                            \
    { return tr##action(handle, n, TRIANGLE(GIVEN_AFTER(P, A, lda, trans), STORAGE_FULL, 0), GIVEN(P, x, incx)); } \
    ROUTINE(P##tb##action, W, __BC_BLAS_TRIANGLE, I n, I k, const T *A, I lda, T *x, I incx)                       \
    { return tr##action(handle, n, TRIANGLE(GIVEN_AFTER(P, A, lda, trans), STORAGE_BAND, k), GIVEN(P, x, incx)); } \
    ROUTINE(P##tp##action, W, __BC_BLAS_TRIANGLE, I n, const T *AP, T *x, I incx)                                  \
    { return tr##action(handle, n, TRIANGLE(GIVEN_AFTER(P, AP, 0, trans), STORAGE_PACKED, 0), GIVEN(P, x, incx)); }

#define GER(P, name, conjugates_y, T, I, W)                                   \
    ROUTINE(P##name, W, I m, I n, const T *alpha, X_AND_Y(T, I), T *A, I lda) \
    { return ger(handle, m, n, alpha, GIVEN(P, x, incx), GIVEN(P, y, incy), conjugates_y, GIVEN(P, A, lda)); }

#define FOR_ANY(P, T, I, W)                                                                                            \
    ROUTINE(P##gemv, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *A, I lda, X_BETA_Y(T, I))          \
    { return gemv(handle, m, n, 1, GIVEN_AFTER(P, A, lda, trans), TERMS(P)); }                                         \
    ROUTINE(P##gbmv, W, cublasOperation_t trans, I m, I n, I kl, I ku, const T *alpha, const T *A, I lda,              \
            X_BETA_Y(T, I))                                                                                            \
    { return gbmv(handle, m, n, kl, ku, GIVEN_AFTER(P, A, lda, trans), TERMS(P)); }                                    \
    EXTENSION(P##gemvBatched, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *const A[], I lda,         \
              const T *const x[], I incx, const T *beta, T *const y[], I incy, I count)                                \
    { return gemv(handle, m, n, count, GIVEN_TABLE(P, A, lda, trans),                                                  \
                  (Terms){alpha, GIVEN_TABLE(P, x, incx, CUBLAS_OP_N), beta, GIVEN_TABLE(P, y, incy, CUBLAS_OP_N)}); } \
    EXTENSION(P##gemvStridedBatched, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *A, I lda,          \
              long long strideA, const T *x, I incx, long long stridex, const T *beta, T *y, I incy,                   \
              long long stridey, I count)                                                                              \
    { return gemv(handle, m, n, count, GIVEN_STRIDED(P, A, lda, trans, strideA),                                       \
                  (Terms){alpha, GIVEN_STRIDED(P, x, incx, CUBLAS_OP_N, stridex), beta,                                \
                          GIVEN_STRIDED(P, y, incy, CUBLAS_OP_N, stridey)}); }                                         \
    FOR_FULL_HALF(P, sy, MIRROR_SYMMETRIC, T, T, I, W)                                                                 \
    FOR_TRIANGLE(P, mv, T, I, W)                                                                                       \
    FOR_TRIANGLE(P, sv, T, I, W)

#define FOR_REAL(P, T, I, W)                             \
    FOR_ANY(P, T, I, W)                                  \
    FOR_COMPACT_HALF(P, s, MIRROR_SYMMETRIC, T, T, I, W) \
    GER(P, ger, false, T, I, W)

#define FOR_COMPLEX(P, T, R, I, W)                       \
    FOR_ANY(P, T, I, W)                                  \
    FOR_FULL_HALF(P, he, MIRROR_HERMITIAN, T, R, I, W)   \
    FOR_COMPACT_HALF(P, h, MIRROR_HERMITIAN, T, R, I, W) \
    GER(P, geru, false, T, I, W)                         \
    GER(P, gerc, true, T, I, W)

#define FOR_WIDTH(I, W)                    \
    FOR_REAL(S, float, I, W)               \
    FOR_REAL(D, double, I, W)              \
    FOR_COMPLEX(C, cuComplex, float, I, W) \
    FOR_COMPLEX(Z, cuDoubleComplex, double, I, W)
FOR_WIDTH(int, )
FOR_WIDTH(int64_t, _64)

#define REPACK(P, T)                                                                \
    EXTENSION(P##tpttr, , cublasFillMode_t uplo, int n, const T *AP, T *A, int lda) \
    { return repack(handle, n, PACKED(P, MIRROR_NONE), FULL(P, MIRROR_NONE)); }     \
    EXTENSION(P##trttp, , cublasFillMode_t uplo, int n, const T *A, int lda, T *AP) \
    { return repack(handle, n, FULL(P, MIRROR_NONE), PACKED(P, MIRROR_NONE)); }
__BC_BLAS_EACH_TYPE(REPACK)
