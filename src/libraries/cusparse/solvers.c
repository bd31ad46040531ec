/* solvers.c - triangular systems, for a vector (SpSV) or a matrix (SpSM), and incomplete LU factors. */
#include "libraries/cusparse/sparse.h"

enum { MAX_SOLVING_WAVES = 1024 }; /* more would mostly wait */

static Order scratch_order(Call *call, int64_t rows, int64_t groups)
{
    return call_scratch(call, capped_product(rows + 1, MAX(groups, 1)), sizeof(unsigned long long));
}

/* A block is one wave: they share nothing, and each takes its own tickets. */
static void launch_in_order(Call *call, int kernel, Order order, int64_t rows, int64_t groups, void *job)
{
    call_clear(call, order, (size_t)capped_product(rows + 1, groups) * sizeof *order);
    call_launch(call, kernel, (Grid){MIN(rows, pieces_in(MAX_SOLVING_WAVES, MAX(groups, 1))), groups, WAVE_LANES}, job);
}

/* The kernel needs the entries of each row together, and the start of each. */
static Sparse compressed_by_rows(Call *call, Sparse a)
{
    Sparse rows = a;
    if (a.is_compressed && !a.is_by_columns)
        return a;
    rows.is_compressed = true;
    rows.lines = scratch_indices(call, a.line_count + 1, a.entry_count);
    if (!a.is_by_columns) {
        convert_lines(call, a, rows.lines, true);
        return rows;
    }
    rows.is_by_columns = rows.values.is_conjugated = false;
    rows.places = scratch_indices(call, a.entry_count, a.line_count);
    rows.values.base = call_scratch(call, a.entry_count, type_size(a.values.type));
    turn_lines(call, a, rows);
    return rows;
}

/* SpSV's descriptor is this under another name. */
struct cusparseSpSMDescr {
    bool is_analysed;
    cusparseOperation_t operation;
    SolveJob job;
};

static SparseOperand take_triangle(Call *call, __BC_SPARSE_SPSM)
{
    SparseOperand a = take_sparse(call, matA, (int)opA);
    DenseOperand b = matB ? *matB : (DenseOperand){0};
    (void)handle, (void)alpha;
    call_require(call, descr && alg == CUSPARSE_SPSM_ALG_DEFAULT && a.view.line_count == a.view.place_count);
    call_support(call, type_has_kernels(computeType) && a.view.values.type == computeType && a.batch_count == 1);
    if (opB != CUSPARSE_OPERATION_NON_TRANSPOSE)
        SWAP(int64_t, b.rows, b.columns);
    if (matB && matC) {
        call_require(call, b.rows == a.view.line_count && matC->rows == b.rows && matC->columns == b.columns);
        call_support(call, b.view.type == computeType && matC->view.type == computeType);
    }
    return a;
}

#define SYSTEM handle, opA, opB, alpha, matA, matB, matC, computeType, alg, descr

/* The right side need not be there yet; a missing one is a vector. */
static cusparseStatus_t analyse(__BC_SPARSE_SPSM, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    SparseOperand a = take_triangle(&call, SYSTEM);
    call_require(&call, buffer.address || buffer.is_measuring);
    SolveJob job = {compressed_by_rows(&call, a.view),
                    (a.fill == CUSPARSE_FILL_MODE_UPPER) == (opA == CUSPARSE_OPERATION_NON_TRANSPOSE),
                    a.diagonal == CUSPARSE_DIAG_TYPE_UNIT, .columns = columns_in_lanes(matC ? matC->columns : 1)};
    job.order = scratch_order(&call, job.a.line_count, job.columns.groups);
    if (call_is_working(&call))
        *descr = (struct cusparseSpSMDescr){true, opA, job};
    return sparse_end(&call, buffer);
}

static cusparseStatus_t solve(__BC_SPARSE_SPSM)
{
    Call call = sparse_begin(handle, USING(NULL));
    SparseOperand a = take_triangle(&call, SYSTEM);
    DenseOperand b = take_dense(&call, matB, (int)opB), x = take_dense(&call, matC, OPERATION_NONE);
    if (call.outcome)
        return sparse_end(&call, USING(NULL));
    SolveJob job = descr->job;
    call_require(&call, descr->is_analysed && descr->operation == opA && job.a.line_count == a.view.line_count &&
                            job.a.values.type == computeType && job.columns.count == x.columns);
    job.alpha = call_scalar(&call, alpha, computeType);
    job.b = b.view;
    job.x = x.view;
    launch_in_order(&call, typed_kernel(KERNEL_solve, computeType), job.order, job.a.line_count, job.columns.groups,
                    &job);
    return sparse_end(&call, USING(NULL));
}

struct csrilu02Info {
    int *zero_pivot; /* on the device */
    int end;         /* what the pivot's distance is counted from */
};

typedef enum { ILU_MEASURE, ILU_ANALYSE, ILU_FACTOR } IluStep;

static cusparseStatus_t factor(__BC_SPARSE_ILU(const void), cudaDataType type, IluStep step, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    if (!call_require(&call, descr && info && (values || !nnz || step != ILU_FACTOR)))
        return sparse_end(&call, buffer);
    if (descr->type != CUSPARSE_MATRIX_TYPE_GENERAL)
        return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
    Sparse shape = {m, m, nnz, .values = matrix_of_vector(values, type, nnz, 1), .is_compressed = true};
    IluJob job = {take_arrays(&call, shape, offsets, indices, descr->base), .zero_pivot = info->zero_pivot,
                  .is_analysis = step == ILU_ANALYSE};
    job.order = scratch_order(&call, m, 1);
    call_clear(&call, info->zero_pivot, sizeof *info->zero_pivot);
    launch_in_order(&call, typed_kernel(KERNEL_factor_ilu, type), job.order, m, 1, &job);
    if (call_is_working(&call))
        info->end = m + (int)descr->base;
    return sparse_end(&call, buffer);
}

static cusparseStatus_t measure_factoring(__BC_SPARSE_ILU(const void), cudaDataType type, int *size)
{
    size_t needed = 0;
    cusparseStatus_t status = factor(handle, m, nnz, descr, values, offsets, indices, info, type, ILU_MEASURE,
                                     MEASURING(size ? &needed : NULL));
    if (!status && needed > INT32_MAX)
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    if (!status)
        *size = (int)needed;
    return status;
}

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info)
{
    void *zero_pivot;
    if (cudaMalloc(&zero_pivot, sizeof(int)))
        return CUSPARSE_STATUS_ALLOC_FAILED;
    cusparseStatus_t status = sparse_describe(info, &(struct csrilu02Info){zero_pivot, 0}, sizeof **info);
    if (status)
        cudaFree(zero_pivot);
    return status;
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info)
{
    if (info)
        cudaFree(info->zero_pivot);
    return sparse_forget(info);
}

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int *position)
{
    Call call = sparse_begin(handle, USING(NULL));
    int distance = 0;
    if (call_require(&call, info && position) && info->end)
        call_read(&call, &distance, info->zero_pivot, sizeof distance);
    int found = distance ? info->end - distance : -1;
    call_read(&call, position, &found, sizeof found);
    return distance && !call.outcome ? CUSPARSE_STATUS_ZERO_PIVOT : sparse_end(&call, USING(NULL));
}

/* clang-format off */
#define SOLVER(Routine, parameters, ...)                                                                 \
    cusparseStatus_t cusparse##Routine##_createDescr(cusparse##Routine##Descr_t *descr)                  \
    { return sparse_describe(descr, &(struct cusparseSpSMDescr){0}, sizeof(struct cusparseSpSMDescr)); } \
    cusparseStatus_t cusparse##Routine##_destroyDescr(cusparse##Routine##Descr_t descr)                  \
    { return sparse_forget(descr); }                                                                     \
    cusparseStatus_t cusparse##Routine##_bufferSize(parameters, size_t *bufferSize)                      \
    { return analyse(__VA_ARGS__, MEASURING(bufferSize)); }                                              \
    cusparseStatus_t cusparse##Routine##_analysis(parameters, void *buffer)                              \
    { return analyse(__VA_ARGS__, USING(buffer)); }                                                      \
    cusparseStatus_t cusparse##Routine##_solve(parameters)                                               \
    { return solve(__VA_ARGS__); }
SOLVER(SpSM, __BC_SPARSE_SPSM, SYSTEM)
SOLVER(SpSV, __BC_SPARSE_SPSV, handle, opA, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, matA, AS_DENSE(vecX),
       (DenseOperand *)AS_DENSE(vecY), computeType, (cusparseSpSMAlg_t)alg, (cusparseSpSMDescr_t)(void *)descr)

/* A policy is only a hint. */
#define ILU_MATRIX handle, m, nnz, descr, values, offsets, indices, info
#define ILU(P, T, type)                                                                                     \
    cusparseStatus_t cusparse##P##csrilu02_bufferSize(__BC_SPARSE_ILU(T), int *bufferSize)                  \
    { return measure_factoring(ILU_MATRIX, type, bufferSize); }                                             \
    cusparseStatus_t cusparse##P##csrilu02_analysis(__BC_SPARSE_ILU(const T), cusparseSolvePolicy_t policy, \
                                                    void *buffer)                                           \
    { return (void)policy, factor(ILU_MATRIX, type, ILU_ANALYSE, USING(buffer)); }                          \
    cusparseStatus_t cusparse##P##csrilu02(__BC_SPARSE_ILU(T), cusparseSolvePolicy_t policy, void *buffer)  \
    { return (void)policy, factor(ILU_MATRIX, type, ILU_FACTOR, USING(buffer)); }
ILU(S, float, CUDA_R_32F)
ILU(D, double, CUDA_R_64F)
ILU(C, cuComplex, CUDA_C_32F)
ILU(Z, cuDoubleComplex, CUDA_C_64F)
