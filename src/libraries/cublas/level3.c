/* level3.c - routines on matrices, built on gemm. What multiplies from the right does so from the left, transposed. */
#include "libraries/cublas/blas.h"

enum { SUBSTITUTED_ROWS = 64 }; /* a larger triangle is split */

static SolveJob rows_of(SolveJob job, int64_t first, int64_t count)
{
    job.m = count;
    job.a.stored = matrix_from(job.a.stored, first, first);
    job.b = matrix_from(job.b, first, 0);
    return job;
}

/* A full triangle is two smaller ones and a rectangle. One half of the unknowns is found; the rectangle times those is
 * taken from the other half; then that is found. So nearly all the work is gemm's. */
void blas_solve(Call *call, SolveJob job)
{
    const Banded *a = &job.a;
    bool is_full = a->below + a->above == ALL_DIAGONALS && !a->row_curve && !a->column_curve;
    if (!is_full || job.m <= SUBSTITUTED_ROWS || call->outcome) {
        Grid grid = grid_batched(grid_of_waves(job.m ? job.n : 0), job.batch_count);
        call_launch(call, typed_kernel(KERNEL_substitute, job.b.type), grid, &job);
        return;
    }
    int64_t split = (int64_t)align_up((uint64_t)job.m / 2, SUBSTITUTED_ROWS);
    SolveJob early = rows_of(job, 0, split), late = rows_of(job, split, job.m - split);
    if (a->above)
        SWAP(SolveJob, early, late);
    Matrix rectangle = a->above ? matrix_from(a->stored, 0, split) : matrix_from(a->stored, split, 0);
    blas_solve(call, early);
    blas_multiply(call, (ProductJob){late.m, job.n, early.m, job.batch_count, scalar_of(-1), scalar_of(1), rectangle,
                                     early.b, late.b, .d = late.b});
    blas_solve(call, late);
}

static void combine_elements(Call *call, ProductJob job)
{
    Grid grid = grid_batched(grid_over(capped_product(job.m, job.n)), job.batch_count);
    call_launch(call, typed_kernel(KERNEL_combine_elements, job.d.type), grid, &job);
}

/* An m by n matrix, and the side from which a square one multiplies it. */
typedef struct {
    cublasSideMode_t side;
    int64_t m, n;
} Sided;

static bool is_right(Call *call, Sided shape)
{
    call_require(call, (unsigned)shape.side <= CUBLAS_SIDE_RIGHT);
    return shape.side == CUBLAS_SIDE_RIGHT;
}

static cublasStatus_t trsm(cublasHandle_t handle, Sided shape, int64_t batch_count, const void *alpha, GivenHalf a,
                           Given b)
{
    Call call = call_begin(handle);
    bool is_turned = is_right(&call, shape);
    int64_t order = is_turned ? shape.n : shape.m;
    Matrix x = take_matrix(&call, b, shape.m, shape.n);
    Scalar factor = call_scalar(&call, alpha, b.type);
    SolveJob job = {order, is_turned ? shape.m : shape.n, batch_count,
                    banded_after(take_half(&call, a, order), is_turned), matrix_after(x, is_turned)};
    call_require(&call, batch_count >= 0);
    if (!scalar_is(factor, 0))
        blas_solve(&call, job);
    if (!scalar_is(factor, 1))
        combine_elements(&call, (ProductJob){shape.m, shape.n, 0, batch_count, factor, .a = x, .d = x});
    return blas_end(&call);
}

/* symm and hemm; or trmm, which has no beta and whose c may be its b. The half is first made whole. */
static cublasStatus_t multiply_by_half(cublasHandle_t handle, Sided shape, const void *alpha, GivenHalf a, Given b,
                                       const void *beta, Given c)
{
    Call call = call_begin(handle);
    bool is_turned = is_right(&call, shape);
    int64_t order = is_turned ? shape.n : shape.m;
    Banded half = take_half(&call, a, order);
    ProductJob job = {shape.m,
                      shape.n,
                      order,
                      1,
                      call_scalar(&call, alpha, c.type),
                      a.mirror ? call_scalar(&call, beta, c.type) : scalar_of(0),
                      half.stored,
                      take_matrix(&call, b, shape.m, shape.n),
                      .c = take_matrix(&call, c, shape.m, shape.n)};
    job.d = job.c;
    if (shape.m && shape.n && !scalar_is(job.alpha, 0)) {
        job.a = blas_expand(&call, half, order, order, 1);
        if (b.base == c.base)
            job.b = blas_expand(&call, banded_whole(job.b), shape.m, shape.n, 1);
    }
    if (is_turned)
        SWAP(Matrix, job.a, job.b);
    blas_multiply(&call, job);
    return blas_end(&call);
}

/* rk is a a', rkx is a b', and r2k is that and its mirror image. */
typedef enum { RANK_K, RANK_KX, RANK_2K } RankUpdate;

static cublasStatus_t update_half(cublasHandle_t handle, RankUpdate kind, int64_t n, int64_t k, const void *alpha,
                                  Given a, Given b, const void *beta, GivenHalf c)
{
    Call call = call_begin(handle);
    bool is_hermitian = c.mirror == MIRROR_HERMITIAN;
    int mirroring = is_hermitian ? OPERATION_CONJUGATE_TRANSPOSE : OPERATION_TRANSPOSE;
    cudaDataType beta_type = is_hermitian ? type_made_real(a.type) : a.type;
    Matrix left = take_matrix(&call, a, n, k), right = take_matrix(&call, b, n, k);
    ProductJob job = {n,
                      n,
                      k,
                      1,
                      call_scalar(&call, alpha, kind == RANK_K ? beta_type : a.type),
                      call_scalar(&call, beta, beta_type),
                      left,
                      matrix_after(right, mirroring),
                      take_half(&call, c, n).stored,
                      .part = c.fill == CUBLAS_FILL_MODE_UPPER ? PART_UPPER : PART_LOWER,
                      .has_real_diagonal = is_hermitian};
    job.d = job.c;
    call_require(&call, a.operation == CUBLAS_OP_N || (int)a.operation == mirroring || !type_is_complex(a.type));
    blas_multiply(&call, job);
    if (kind == RANK_2K) {
        job.alpha.is_conjugated = is_hermitian;
        job.beta = scalar_of(1);
        job.a = right;
        job.b = matrix_after(left, mirroring);
        blas_multiply(&call, job);
    }
    return blas_end(&call);
}

/* In place is fine, but not with another layout. */
static bool clashes(Given input, Given output)
{
    return input.base == output.base && (input.operation != CUBLAS_OP_N || input.leading != output.leading);
}

static cublasStatus_t geam(cublasHandle_t handle, int64_t m, int64_t n, const void *alpha, Given a, const void *beta,
                           Given b, Given c)
{
    Call call = call_begin(handle);
    call_require(&call, !c.base || (!clashes(a, c) && !clashes(b, c)));
    combine_elements(&call, (ProductJob){m, n, 0, 1, call_scalar(&call, alpha, c.type),
                                         call_scalar(&call, beta, c.type), take_matrix(&call, a, m, n),
                                         .c = take_matrix(&call, b, m, n), .d = take_matrix(&call, c, m, n)});
    return blas_end(&call);
}

/* A vector's view has no step between columns, so it is already a matrix whose columns are alike. */
static cublasStatus_t dgmm(cublasHandle_t handle, Sided shape, Given a, Given x, Given c)
{
    Call call = call_begin(handle);
    bool is_turned = is_right(&call, shape);
    Matrix diagonal = matrix_of_vector(x.base, x.type, is_turned ? shape.n : shape.m, x.leading);
    combine_elements(&call, (ProductJob){shape.m, shape.n, 0, 1, scalar_of(1), scalar_of(0),
                                         take_matrix(&call, a, shape.m, shape.n), matrix_after(diagonal, is_turned),
                                         .d = take_matrix(&call, c, shape.m, shape.n)});
    return blas_end(&call);
}

/* clang-format off */
#define SIDED ((Sided){side, m, n})
#define A_AND_B(T, I) const T *A, I lda, const T *B, I ldb
#define RANK_SHAPE(I) cublasFillMode_t uplo, cublasOperation_t trans, I n, I k
#define UPDATE_HALF(P, kind, B, ldb, mirror)                                                                   \
    update_half(handle, kind, n, k, alpha, GIVEN_AFTER(P, A, lda, trans), GIVEN_AFTER(P, B, ldb, trans), beta, \
                SYMMETRIC(GIVEN(P, C, ldc), STORAGE_FULL, 0, mirror))

/* `kind` is sy or he. What must keep the result so is a Factor. */
#define FOR_HALF(P, kind, mirror, T, Factor, I, W)                                                                  \
    ROUTINE(P##kind##mm, W, cublasSideMode_t side, cublasFillMode_t uplo, I m, I n, const T *alpha, A_AND_B(T, I),  \
            const T *beta, T *C, I ldc)                                                                             \
    { return multiply_by_half(handle, SIDED, alpha, SYMMETRIC(GIVEN(P, A, lda), STORAGE_FULL, 0, mirror),           \
                              GIVEN(P, B, ldb), beta, GIVEN(P, C, ldc)); }                                          \
    ROUTINE(P##kind##rk, W, RANK_SHAPE(I), const Factor *alpha, const T *A, I lda, const Factor *beta, T *C, I ldc) \
    { return UPDATE_HALF(P, RANK_K, A, lda, mirror); }                                                              \
    ROUTINE(P##kind##r2k, W, RANK_SHAPE(I), const T *alpha, A_AND_B(T, I), const Factor *beta, T *C, I ldc)         \
    { return UPDATE_HALF(P, RANK_2K, B, ldb, mirror); }                                                             \
    EXTENSION(P##kind##rkx, W, RANK_SHAPE(I), const T *alpha, A_AND_B(T, I), const Factor *beta, T *C, I ldc)       \
    { return UPDATE_HALF(P, RANK_KX, B, ldb, mirror); }

#define FOR_ANY(P, T, I, W)                                                                                           \
    FOR_HALF(P, sy, MIRROR_SYMMETRIC, T, T, I, W)                                                                     \
    ROUTINE(P##trmm, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha, A_AND_B(T, I), T *C,     \
            I ldc)                                                                                                    \
    { return multiply_by_half(handle, SIDED, alpha, TRIANGLE(GIVEN_AFTER(P, A, lda, trans), STORAGE_FULL, 0),         \
                              GIVEN(P, B, ldb), NULL, GIVEN(P, C, ldc)); }                                            \
    ROUTINE(P##trsm, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha, const T *A, I lda, T *B, \
            I ldb)                                                                                                    \
    { return trsm(handle, SIDED, 1, alpha, TRIANGLE(GIVEN_AFTER(P, A, lda, trans), STORAGE_FULL, 0),                  \
                  GIVEN(P, B, ldb)); }                                                                                \
    EXTENSION(P##trsmBatched, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha,                 \
              const T *const A[], I lda, T *const B[], I ldb, I count)                                                \
    { return trsm(handle, SIDED, count, alpha, TRIANGLE(GIVEN_TABLE(P, A, lda, trans), STORAGE_FULL, 0),              \
                  GIVEN_TABLE(P, B, ldb, CUBLAS_OP_N)); }                                                             \
    EXTENSION(P##geam, W, cublasOperation_t transa, cublasOperation_t transb, I m, I n, const T *alpha, const T *A,   \
              I lda, const T *beta, const T *B, I ldb, T *C, I ldc)                                                   \
    { return geam(handle, m, n, alpha, GIVEN_AFTER(P, A, lda, transa), beta, GIVEN_AFTER(P, B, ldb, transb),          \
                  GIVEN(P, C, ldc)); }                                                                                \
    EXTENSION(P##dgmm, W, cublasSideMode_t side, I m, I n, const T *A, I lda, const T *x, I incx, T *C, I ldc)        \
    { return dgmm(handle, SIDED, GIVEN(P, A, lda), GIVEN(P, x, incx), GIVEN(P, C, ldc)); }

#define FOR_WIDTH(I, W)                                       \
    FOR_ANY(S, float, I, W)                                   \
    FOR_ANY(D, double, I, W)                                  \
    FOR_ANY(C, cuComplex, I, W)                               \
    FOR_ANY(Z, cuDoubleComplex, I, W)                         \
    FOR_HALF(C, he, MIRROR_HERMITIAN, cuComplex, float, I, W) \
    FOR_HALF(Z, he, MIRROR_HERMITIAN, cuDoubleComplex, double, I, W)
FOR_WIDTH(int, )
FOR_WIDTH(int64_t, _64)
