/* factors.c - LU and QR factors of batches of matrices, and the solutions and inverses that come from them. */
#include "libraries/cublas/blas.h"

enum { MAX_MATINV_ORDER = 32 };

static void factor(Call *call, int kernel, FactorJob job)
{
    enum { COLUMNS_PER_WAVE = 16 };
    int64_t waves = MIN(pieces_in(job.n + job.b_columns, COLUMNS_PER_WAVE), BLOCK_THREADS / WAVE_LANES);
    Grid grid = {job.m && job.n, job.batch_count, (unsigned)waves * WAVE_LANES};
    call_launch(call, typed_kernel(kernel, job.a.type), grid, &job);
}

static void report_zero_pivots(Call *call, FactorJob job)
{
    if (job.info)
        call_launch(call, typed_kernel(KERNEL_find_zero_pivot, job.a.type), grid_over(job.batch_count), &job);
}

static void exchange_rows(Call *call, FactorJob job)
{
    Grid grid = grid_batched(grid_over(job.pivots ? job.b_columns : 0), job.batch_count);
    call_launch(call, typed_kernel(KERNEL_exchange_rows, job.a.type), grid, &job);
}

static void solve_triangle(Call *call, FactorJob job, cublasFillMode_t fill, int operation)
{
    cublasDiagType_t diagonal = fill == CUBLAS_FILL_MODE_LOWER ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    Banded triangle = banded_after(banded_triangle(job.a, fill, diagonal), operation);
    blas_solve(call, (SolveJob){job.n, job.b_columns, job.batch_count, triangle, job.b});
}

/* The matrix is P L U, so its transpose takes the same steps backwards. */
static void solve_by_lu(Call *call, FactorJob job, int operation)
{
    job.is_backward = operation != OPERATION_NONE;
    if (!job.is_backward)
        exchange_rows(call, job);
    solve_triangle(call, job, job.is_backward ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, operation);
    solve_triangle(call, job, job.is_backward ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER, operation);
    if (job.is_backward)
        exchange_rows(call, job);
}

static void invert_by_lu(Call *call, FactorJob job)
{
    Banded identity = {job.b, .has_unit_diagonal = true};
    blas_copy(call, (CopyJob){job.n, job.n, job.batch_count, identity, banded_whole(job.b)});
    solve_by_lu(call, job, OPERATION_NONE);
    report_zero_pivots(call, job);
}

static FactorJob take_batch(Call *call, int m, int n, Given a, int batch_count)
{
    call_require(call, batch_count >= 0);
    return (FactorJob){m, n, 0, batch_count, .a = take_matrix(call, a, m, n)};
}

static void take_right_sides(Call *call, FactorJob *job, Given b, int columns)
{
    job->b = take_matrix(call, b, job->m, columns);
    job->b_columns = columns;
}

/* As in LAPACK, `info` gets minus the place of the first bad argument, or 0. `is_bad` is indexed by those places. */
static void check_arguments(Call *call, int *info, const bool *is_bad, int count)
{
    int place = 1;
    while (place < count && !is_bad[place])
        place++;
    if (call_require(call, info))
        *info = place < count ? -place : 0;
    call_require(call, place == count);
}

static cublasStatus_t getrf(cublasHandle_t handle, int n, Given a, int *pivots, int *info, int batch_count)
{
    Call call = call_begin(handle);
    FactorJob job = take_batch(&call, n, n, a, batch_count);
    job.pivots = pivots;
    job.info = info;
    factor(&call, KERNEL_factor_lu, job);
    report_zero_pivots(&call, job);
    return blas_end(&call);
}

static cublasStatus_t getrs(cublasHandle_t handle, cublasOperation_t operation, int n, int columns, Given a,
                            const int *pivots, Given b, int *info, int batch_count)
{
    Call call = call_begin(handle);
    const bool is_bad[] = {[1] = (unsigned)operation > CUBLAS_OP_C,
                           [2] = n < 0,
                           [3] = columns < 0,
                           [5] = a.leading < MAX(1, n),
                           [8] = b.leading < MAX(1, n)};
    check_arguments(&call, info, is_bad, COUNT_OF(is_bad));
    FactorJob job = take_batch(&call, n, n, a, batch_count);
    take_right_sides(&call, &job, b, columns);
    job.pivots = (int *)pivots;
    solve_by_lu(&call, job, (int)operation);
    return blas_end(&call);
}

static cublasStatus_t getri(cublasHandle_t handle, int n, Given a, const int *pivots, Given inverse, int *info,
                            int batch_count)
{
    Call call = call_begin(handle);
    FactorJob job = take_batch(&call, n, n, a, batch_count);
    take_right_sides(&call, &job, inverse, n);
    job.pivots = (int *)pivots;
    job.info = info;
    invert_by_lu(&call, job);
    return blas_end(&call);
}

static cublasStatus_t matinv(cublasHandle_t handle, int n, Given a, Given inverse, int *info, int batch_count)
{
    Call call = call_begin(handle);
    FactorJob job = take_batch(&call, n, n, a, batch_count);
    take_right_sides(&call, &job, inverse, n);
    call_require(&call, n <= MAX_MATINV_ORDER);
    job.a = blas_expand(&call, banded_whole(job.a), n, n, batch_count);
    job.pivots = call_scratch(&call, capped_product(n, batch_count), sizeof(int));
    job.info = info;
    factor(&call, KERNEL_factor_lu, job);
    invert_by_lu(&call, job);
    return blas_end(&call);
}

static cublasStatus_t geqrf(cublasHandle_t handle, int m, int n, Given a, Given scales, int *info, int batch_count)
{
    Call call = call_begin(handle);
    const bool is_bad[] = {[1] = m < 0, [2] = n < 0, [4] = a.leading < MAX(1, m)};
    check_arguments(&call, info, is_bad, COUNT_OF(is_bad));
    FactorJob job = take_batch(&call, m, n, a, batch_count);
    job.scales = take_vector(&call, scales, MIN(m, n));
    factor(&call, KERNEL_factor_qr, job);
    return blas_end(&call);
}

/* The x that brings Q R x closest to b solves R x = Q* b. */
static cublasStatus_t gels(cublasHandle_t handle, cublasOperation_t operation, int m, int n, int columns, Given a,
                           Given b, int *info, int *device_info, int batch_count)
{
    Call call = call_begin(handle);
    const bool is_bad[] = {[1] = (unsigned)operation > CUBLAS_OP_C,
                           [2] = m < 0,
                           [3] = n < 0,
                           [4] = columns < 0,
                           [6] = a.leading < MAX(1, m),
                           [8] = b.leading < MAX(1, m)};
    check_arguments(&call, info, is_bad, COUNT_OF(is_bad));
    FactorJob job = take_batch(&call, m, n, a, batch_count);
    take_right_sides(&call, &job, b, columns);
    job.info = device_info;
    if (call_support(&call, operation == CUBLAS_OP_N && m >= n)) {
        factor(&call, KERNEL_factor_qr, job);
        report_zero_pivots(&call, job);
        solve_triangle(&call, job, CUBLAS_FILL_MODE_UPPER, OPERATION_NONE);
    }
    return blas_end(&call);
}

/* clang-format off */
#define TABLE(P, base, leading) GIVEN_TABLE(P, base, leading, CUBLAS_OP_N)
#define FOR_ANY(P, T)                                                                                                 \
    EXTENSION(P##getrfBatched, , int n, T *const A[], int lda, int *pivots, int *info, int count)                     \
    { return getrf(handle, n, TABLE(P, A, lda), pivots, info, count); }                                               \
    EXTENSION(P##getrsBatched, , cublasOperation_t trans, int n, int nrhs, const T *const A[], int lda,               \
              const int *pivots, T *const B[], int ldb, int *info, int count)                                         \
    { return getrs(handle, trans, n, nrhs, TABLE(P, A, lda), pivots, TABLE(P, B, ldb), info, count); }                \
    EXTENSION(P##getriBatched, , int n, const T *const A[], int lda, const int *pivots, T *const C[], int ldc,        \
              int *info, int count)                                                                                   \
    { return getri(handle, n, TABLE(P, A, lda), pivots, TABLE(P, C, ldc), info, count); }                             \
    EXTENSION(P##matinvBatched, , int n, const T *const A[], int lda, T *const C[], int ldc, int *info, int count)    \
    { return matinv(handle, n, TABLE(P, A, lda), TABLE(P, C, ldc), info, count); }                                    \
    EXTENSION(P##geqrfBatched, , int m, int n, T *const A[], int lda, T *const tau[], int *info, int count)           \
    { return geqrf(handle, m, n, TABLE(P, A, lda), TABLE(P, tau, 1), info, count); }                                  \
    EXTENSION(P##gelsBatched, , cublasOperation_t trans, int m, int n, int nrhs, T *const A[], int lda, T *const C[], \
              int ldc, int *info, int *deviceInfo, int count)                                                         \
    { return gels(handle, trans, m, n, nrhs, TABLE(P, A, lda), TABLE(P, C, ldc), info, deviceInfo, count); }
__BC_BLAS_EACH_TYPE(FOR_ANY)
