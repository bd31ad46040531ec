/* conversions.c - moving values between dense and sparse operands, and from CSR to CSC. */
#include "libraries/cusparse/sparse.h"

void transfer(Call *call, TransferKind kind, Sparse sparse, Matrix dense, Scalar alpha)
{
    TransferJob job = {kind, sparse, dense, alpha};
    call_launch(call, typed_kernel(KERNEL_transfer, dense.type), grid_over(sparse.entry_count), &job);
}

/* Requires the same size and type. Returns the dense one with a row for each line. */
static Matrix match(Call *call, Sparse sparse, DenseOperand dense)
{
    call_require(call, rows_of(sparse) == dense.rows && columns_of(sparse) == dense.columns);
    call_support(call, sparse.values.type == dense.view.type && type_has_kernels(type_widened(dense.view.type)));
    return matrix_after(dense.view, sparse.is_by_columns);
}

static void scale(Call *call, DenseOperand dense, Scalar beta)
{
    if (!scalar_is(beta, 1))
        finish(call, (FinishJob){dense.rows, dense.columns, 1, .beta = beta, .c = dense.view});
}

static cusparseStatus_t transfer_vector(cusparseHandle_t handle, TransferKind kind, cusparseConstSpVecDescr_t x,
                                        cusparseConstDnVecDescr_t y, const void *alpha, const void *beta)
{
    Call call = sparse_begin(handle, USING(NULL));
    Sparse sparse = take_sparse(&call, AS_SPARSE(x), OPERATION_NONE).view;
    DenseOperand dense = take_dense(&call, AS_DENSE(y), OPERATION_TRANSPOSE);
    Matrix row = match(&call, sparse, dense);
    Scalar factor = scalar_of(1);
    if (kind == TRANSFER_ADD) {
        factor = call_scalar(&call, alpha, type_widened(row.type));
        scale(&call, dense, call_scalar(&call, beta, type_widened(row.type)));
    }
    transfer(&call, kind, sparse, row, factor);
    return sparse_end(&call, USING(NULL));
}

static cusparseStatus_t to_dense(__BC_SPARSE_TO_DENSE, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    Sparse sparse = take_sparse(&call, matA, OPERATION_NONE).view;
    DenseOperand dense = take_dense(&call, matB, OPERATION_NONE);
    Matrix lines = match(&call, sparse, dense);
    call_require(&call, alg == CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    scale(&call, dense, scalar_of(0));
    transfer(&call, TRANSFER_SCATTER, sparse, lines, scalar_of(1));
    return sparse_end(&call, buffer);
}

static void compact(Call *call, CompactJob job)
{
    call_launch(call, typed_kernel(KERNEL_compact, job.dense.type), grid_of_waves(job.to.line_count), &job);
}

/* The analysis finds the number of entries, for which the user then makes room. Converting counts them afresh. */
static cusparseStatus_t from_dense(__BC_SPARSE_FROM_DENSE, Buffer buffer, bool is_storing)
{
    Call call = sparse_begin(handle, buffer);
    int64_t entry_count = 0;
    if (!call_require(&call, matB && alg == CUSPARSE_DENSETOSPARSE_ALG_DEFAULT))
        return sparse_end(&call, buffer);
    Sparse to = is_storing ? take_sparse(&call, matB, OPERATION_NONE).view : matB->view;
    Matrix lines = match(&call, to, take_dense(&call, matA, OPERATION_NONE));
    CompactJob job = {lines, to, scratch_counts(&call, to.line_count), false};
    compact(&call, job);
    sum_counts(&call, job.starts, to.line_count);
    job.is_storing = is_storing;
    if (is_storing) {
        compact(&call, job);
    } else if (call_is_working(&call)) {
        call_read(&call, &entry_count, job.starts + to.line_count, sizeof entry_count);
        if (call_support(&call, to.lines.is_wide || entry_count < INT32_MAX))
            matB->view.entry_count = entry_count;
    }
    if (to.is_compressed)
        copy_indices(&call, wide_indices(job.starts), to.lines, to.line_count + 1);
    return sparse_end(&call, buffer);
}

static cusparseStatus_t count_entries(__BC_SPARSE_NNZ(void), cudaDataType type)
{
    Call call = sparse_begin(handle, USING(NULL));
    bool is_by_columns = direction == CUSPARSE_DIRECTION_COLUMN;
    Sparse shape = {is_by_columns ? n : m, .place_count = is_by_columns ? m : n};
    call_require(&call, descr && (unsigned)direction <= CUSPARSE_DIRECTION_COLUMN && m >= 0 && n >= 0 && lda >= m &&
                            ((A && counts) || !m || !n));
    int *place = call_place_for(&call, total, sizeof *total);
    CompactJob job = {matrix_after((Matrix){A, 0, 1, lda, .type = type}, is_by_columns), shape,
                      scratch_counts(&call, shape.line_count), false};
    compact(&call, job);
    copy_indices(&call, wide_indices(job.starts), narrow_indices(counts, 0), shape.line_count);
    sum_counts(&call, job.starts, shape.line_count);
    if (job.starts)
        copy_indices(&call, wide_indices(job.starts + shape.line_count), narrow_indices(place, 0), 1);
    call_deliver(&call, total, place, sizeof *total);
    return sparse_end(&call, USING(NULL));
}

static cusparseStatus_t to_csc(__BC_SPARSE_CSR2CSC, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    bool has_values = action == CUSPARSE_ACTION_NUMERIC;
    Sparse from = take_arrays(&call, (Sparse){m, n, nnz, .is_compressed = true}, csrOffsets, csrIndices, base);
    Sparse to = take_arrays(&call, (Sparse){n, m, nnz, .is_compressed = true}, cscOffsets, cscIndices, base);
    call_require(&call, (unsigned)action <= CUSPARSE_ACTION_NUMERIC && alg == CUSPARSE_CSR2CSC_ALG1);
    call_require(&call, !has_values || !nnz || buffer.is_measuring || (csrValues && cscValues));
    call_support(&call, !has_values || type_has_kernels(type_widened(type)));
    from.values = matrix_of_vector(csrValues, type, nnz, 1);
    to.values = matrix_of_vector(has_values ? cscValues : NULL, type, nnz, 1);
    turn_lines(&call, from, to);
    return sparse_end(&call, buffer);
}

/* clang-format off */
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha, cusparseConstSpVecDescr_t vecX,
                               const void *beta, cusparseDnVecDescr_t vecY)
{ return transfer_vector(handle, TRANSFER_ADD, vecX, vecY, alpha, beta); }
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t vecY, cusparseSpVecDescr_t vecX)
{ return transfer_vector(handle, TRANSFER_GATHER, vecX, vecY, NULL, NULL); }
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cusparseDnVecDescr_t vecY)
{ return transfer_vector(handle, TRANSFER_SCATTER, vecX, vecY, NULL, NULL); }

cusparseStatus_t cusparseSparseToDense_bufferSize(__BC_SPARSE_TO_DENSE, size_t *bufferSize)
{ return to_dense(handle, matA, matB, alg, MEASURING(bufferSize)); }
cusparseStatus_t cusparseSparseToDense(__BC_SPARSE_TO_DENSE, void *buffer)
{ return to_dense(handle, matA, matB, alg, USING(buffer)); }

cusparseStatus_t cusparseDenseToSparse_bufferSize(__BC_SPARSE_FROM_DENSE, size_t *bufferSize)
{ return from_dense(handle, matA, matB, alg, MEASURING(bufferSize), false); }
cusparseStatus_t cusparseDenseToSparse_analysis(__BC_SPARSE_FROM_DENSE, void *buffer)
{ return from_dense(handle, matA, matB, alg, USING(buffer), false); }
cusparseStatus_t cusparseDenseToSparse_convert(__BC_SPARSE_FROM_DENSE, void *buffer)
{ return from_dense(handle, matA, matB, alg, USING(buffer), true); }

#define TO_CSC(buffer)                                                                                            \
    to_csc(handle, m, n, nnz, csrValues, csrOffsets, csrIndices, cscValues, cscOffsets, cscIndices, type, action, \
           base, alg, buffer)
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__BC_SPARSE_CSR2CSC, size_t *bufferSize)
{ return TO_CSC(MEASURING(bufferSize)); }
cusparseStatus_t cusparseCsr2cscEx2(__BC_SPARSE_CSR2CSC, void *buffer)
{ return TO_CSC(USING(buffer)); }

#define NNZ(P, T, type)                                   \
    cusparseStatus_t cusparse##P##nnz(__BC_SPARSE_NNZ(T)) \
    { return count_entries(handle, direction, m, n, descr, A, lda, counts, total, type); }
NNZ(S, float, CUDA_R_32F)
NNZ(D, double, CUDA_R_64F)
NNZ(C, cuComplex, CUDA_C_32F)
NNZ(Z, cuDoubleComplex, CUDA_C_64F)
