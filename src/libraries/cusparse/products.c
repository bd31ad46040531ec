/* products.c - products of sparse and dense operands: SpVV, SpMV and SpMM, which are one routine, and SDDMM. */
#include "libraries/cusparse/sparse.h"

Columns columns_in_lanes(int64_t count)
{
    unsigned shift = bit_length((uint64_t)MIN(MAX(count, 1), WAVE_LANES) - 1);
    return (Columns){count, pieces_in(count, (int64_t)1 << shift), shift};
}

void finish(Call *call, FinishJob job)
{
    Grid grid = grid_batched(grid_over(capped_product(job.m, job.n)), job.batch_count);
    call_launch(call, typed_kernel(KERNEL_finish, job.c.type), grid, &job);
}

/* By rows, since the lanes of a wave lie along one. */
static Matrix scratch_sums(Call *call, cudaDataType type, int64_t rows, int64_t columns, int64_t batch_count)
{
    return matrix_transposed(call_scratch_matrices(call, type, columns, rows, batch_count));
}

/* The carries are a product too: of a matrix of ones, with one entry for each chunk, by the carried sums. */
static void multiply_along(Call *call, MultiplyJob job)
{
    int64_t chunks = pieces_in(job.a.entry_count, CHUNK_ENTRIES), carried = chunks > 1 ? chunks : 0;
    Grid grid = grid_batched(grid_of_waves(capped_product(chunks, job.columns.groups)), job.batch_count);
    job.carries = scratch_sums(call, job.sums.type, carried, job.columns.count, job.batch_count);
    job.carried_lines = scratch_indices(call, capped_product(carried, job.batch_count), job.a.line_count);
    job.carried_lines.batch_step = carried;
    call_launch(call, typed_kernel(KERNEL_multiply_along, job.sums.type), grid, &job);
    if (carried) {
        job.a = (Sparse){job.a.line_count, carried, carried, .lines = job.carried_lines};
        job.b = job.carries;
        multiply_along(call, job);
    }
}

static void check_types(Call *call, cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType compute)
{
    bool is_narrow = compute == CUDA_R_32F && (type_widened(b) == compute || b == CUDA_R_8I);
    call_support(call, type_has_kernels(compute) && (b == compute || is_narrow) && (a == b || a == type_made_real(b)) &&
                           (c == compute || (c == b && c != CUDA_R_8I)));
}

/* An input is either a batch like the result, or the same for all of it. */
static void check_batches(Call *call, int a, int b, int c)
{
    call_require(call, (a == 1 || a == c) && (b == 1 || b == c));
}

static void multiply(Call *call, Scalar alpha, SparseOperand a, DenseOperand b, Scalar beta, DenseOperand c,
                     cudaDataType compute)
{
    call_require(call, rows_of(a.view) == c.rows && columns_of(a.view) == b.rows && b.columns == c.columns);
    check_batches(call, a.batch_count, b.batch_count, c.batch_count);
    MultiplyJob job = {a.view, b.view, scratch_sums(call, compute, c.rows, c.columns, c.batch_count),
                       .columns = columns_in_lanes(c.columns), .batch_count = c.batch_count};
    call_clear(call, (void *)job.sums.base, (size_t)job.sums.batch_step * (size_t)c.batch_count * type_size(compute));
    if (a.view.is_by_columns)
        call_launch(call, typed_kernel(KERNEL_multiply_across, compute),
                    grid_batched(grid_over(capped_product(a.view.entry_count, c.columns)), c.batch_count), &job);
    else
        multiply_along(call, job);
    finish(call, (FinishJob){c.rows, c.columns, c.batch_count, alpha, beta, job.sums, c.view});
}

static cusparseStatus_t spvv(__BC_SPARSE_SPVV, void *result, cudaDataType compute, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    SparseOperand x = take_sparse(&call, AS_SPARSE(vecX), (int)opX);
    DenseOperand y = take_dense(&call, AS_DENSE(vecY), OPERATION_NONE);
    x.view.is_by_columns = false;
    /* The size of the buffer must not depend on the pointer mode. */
    void *room = call_scratch(&call, 1, type_size(compute));
    void *place = call.handle.has_scalars_on_device ? result : room;
    call_require(&call, result || buffer.is_measuring);
    DenseOperand dot = {matrix_of_vector(place, compute, 1, 1), 1, 1, .batch_count = 1};
    check_types(&call, x.view.values.type, y.view.type, compute, compute);
    multiply(&call, scalar_of(1), x, y, scalar_of(0), dot, compute);
    call_deliver(&call, result, place, type_size(compute));
    return sparse_end(&call, buffer);
}

static cusparseStatus_t spmm(__BC_SPARSE_SPMM, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    call_require(&call, (unsigned)alg <= CUSPARSE_SPMM_CSR_ALG2 || alg == CUSPARSE_SPMM_CSR_ALG3);
    SparseOperand a = take_sparse(&call, matA, (int)opA);
    DenseOperand b = take_dense(&call, matB, (int)opB), c = take_dense(&call, matC, OPERATION_NONE);
    check_types(&call, a.view.values.type, b.view.type, c.view.type, computeType);
    multiply(&call, call_scalar(&call, alpha, computeType), a, b, call_scalar(&call, beta, computeType), c,
             computeType);
    return sparse_end(&call, buffer);
}

static cusparseStatus_t spmv(__BC_SPARSE_SPMV, Buffer buffer)
{
    if ((unsigned)alg > CUSPARSE_SPMV_COO_ALG2)
        return CUSPARSE_STATUS_INVALID_VALUE;
    return spmm(handle, opA, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, matA, AS_DENSE(vecX), beta,
                (DenseOperand *)AS_DENSE(vecY), computeType, CUSPARSE_SPMM_ALG_DEFAULT, buffer);
}

static cusparseStatus_t sddmm(__BC_SPARSE_SDDMM, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    DenseOperand a = take_dense(&call, matA, (int)opA), b = take_dense(&call, matB, (int)opB);
    SparseOperand c = take_sparse(&call, matC, OPERATION_NONE);
    call_require(&call, alg == CUSPARSE_SDDMM_ALG_DEFAULT && a.rows == rows_of(c.view) && a.columns == b.rows &&
                            b.columns == columns_of(c.view));
    check_batches(&call, a.batch_count, b.batch_count, c.batch_count);
    check_types(&call, a.view.type, b.view.type, c.view.values.type, computeType);
    SampleJob job = {a.columns,
                     c.batch_count,
                     call_scalar(&call, alpha, computeType),
                     call_scalar(&call, beta, computeType),
                     c.view.is_by_columns ? matrix_transposed(b.view) : a.view,
                     c.view.is_by_columns ? matrix_transposed(a.view) : b.view,
                     c.view};
    call_launch(&call, typed_kernel(KERNEL_sample, computeType),
                grid_batched(grid_over(c.view.entry_count), c.batch_count), &job);
    return sparse_end(&call, buffer);
}

/* clang-format off */
cusparseStatus_t cusparseSpVV_bufferSize(__BC_SPARSE_SPVV, const void *result, cudaDataType computeType,
                                         size_t *bufferSize)
{ return spvv(handle, opX, vecX, vecY, (void *)result, computeType, MEASURING(bufferSize)); }
cusparseStatus_t cusparseSpVV(__BC_SPARSE_SPVV, void *result, cudaDataType computeType, void *buffer)
{ return spvv(handle, opX, vecX, vecY, result, computeType, USING(buffer)); }

#define STEPS(Routine, parameters, routine, ...)                                              \
    cusparseStatus_t cusparse##Routine##_bufferSize(parameters, size_t *bufferSize)           \
    { return routine(__VA_ARGS__, computeType, alg, MEASURING(bufferSize)); }                 \
    cusparseStatus_t cusparse##Routine##_preprocess(parameters, void *buffer)                 \
    { return (void)buffer, routine(__VA_ARGS__, computeType, alg, MEASURING(&(size_t){0})); } \
    cusparseStatus_t cusparse##Routine(parameters, void *buffer)                              \
    { return routine(__VA_ARGS__, computeType, alg, USING(buffer)); }
STEPS(SpMV, __BC_SPARSE_SPMV, spmv, handle, opA, alpha, matA, vecX, beta, vecY)
STEPS(SpMM, __BC_SPARSE_SPMM, spmm, handle, opA, opB, alpha, matA, matB, beta, matC)
STEPS(SDDMM, __BC_SPARSE_SDDMM, sddmm, handle, opA, opB, alpha, matA, matB, beta, matC)
