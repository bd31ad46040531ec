/* spgemm.c - sparse times sparse, in three steps: count the products of entries; list and sort them, which tells how
 * many entries the result has; and, once the user has made room, sum them. */
#include "libraries/cusparse/sparse.h"

typedef enum { STEP_COUNT, STEP_SORT, STEP_SUM } Step;

struct cusparseSpGEMMDescr {
    Step ready; /* the last that may be taken */
    ProductsJob job;
    int64_t entry_count;
};

static void count_products(Call *call, struct cusparseSpGEMMDescr *state)
{
    ProductsJob *job = &state->job;
    job->starts = scratch_counts(call, job->a.entry_count);
    call_launch(call, KERNEL_count_products, grid_over(job->a.entry_count), job);
    sum_counts(call, job->starts, job->a.entry_count);
    if (job->starts)
        call_read(call, &job->count, job->starts + job->a.entry_count, sizeof job->count);
    state->ready = STEP_SORT;
}

static void sort_products(Call *call, struct cusparseSpGEMMDescr *state)
{
    ProductsJob *job = &state->job;
    Sparse shape = {job->c.line_count, job->c.place_count, .entry_count = job->count};
    cudaDataType type = type_widened(job->c.values.type);
    job->listing = scratch_listing(call, shape);
    job->products = matrix_of_vector(call_scratch(call, job->count, type_size(type)), type, job->count, 1);
    job->slots = scratch_counts(call, job->count);
    call_launch(call, typed_kernel(KERNEL_list_products, type), grid_over(job->count), job);
    job->listing = sort_listing(call, job->listing, shape);
    call_launch(call, KERNEL_mark_slots, grid_over(job->count), job);
    sum_counts(call, job->slots, job->count);
    if (job->slots)
        call_read(call, &state->entry_count, job->slots + job->count, sizeof state->entry_count);
    call_support(call, job->c.lines.is_wide || state->entry_count < INT32_MAX);
    state->ready = STEP_SUM;
}

static void sum_products(Call *call, struct cusparseSpGEMMDescr *state)
{
    ProductsJob *job = &state->job;
    Grid grid = grid_over(job->c.lines.base ? MAX(job->c.line_count + 1, job->c.entry_count) : 0);
    call_require(call, job->c.entry_count == state->entry_count);
    call_launch(call, typed_kernel(KERNEL_sum_products, job->c.values.type), grid, job);
}

static bool is_csr_of(Sparse a, cudaDataType type)
{
    return a.is_compressed && !a.is_by_columns && a.values.type == type;
}

static cusparseStatus_t take_step(__BC_SPARSE_SPGEMM, Step step, Buffer buffer)
{
    static void (*const steps[])(Call *, struct cusparseSpGEMMDescr *) = {count_products, sort_products, sum_products};
    Call call = sparse_begin(handle, buffer);
    if (!call_require(&call, descr && matC && step <= descr->ready))
        return sparse_end(&call, buffer);
    struct cusparseSpGEMMDescr state = *descr;
    ProductsJob *job = &state.job;
    Sparse a = take_sparse(&call, matA, (int)opA).view, b = take_sparse(&call, matB, (int)opB).view;
    Sparse c = step == STEP_SUM ? take_sparse(&call, matC, OPERATION_NONE).view : matC->view;
    call_require(&call, alg == CUSPARSE_SPGEMM_DEFAULT || alg == CUSPARSE_SPGEMM_ALG1);
    call_support(&call, type_has_kernels(type_widened(computeType)) && is_csr_of(a, computeType) &&
                            is_csr_of(b, computeType) && is_csr_of(c, computeType));
    call_require(&call, rows_of(a) == rows_of(c) && columns_of(a) == rows_of(b) && columns_of(b) == columns_of(c));
    call_require(&call,
                 step == STEP_COUNT || (a.entry_count == job->a.entry_count && b.entry_count == job->b.entry_count));
    job->a = a;
    job->b = b;
    job->c = c;
    job->alpha = call_scalar(&call, alpha, computeType);
    job->beta = call_scalar(&call, beta, computeType);
    steps[step](&call, &state);
    if (call_is_working(&call)) {
        *descr = state;
        if (step == STEP_SORT)
            matC->view.entry_count = state.entry_count;
    }
    return sparse_end(&call, buffer);
}

#define TAKE_STEP(step, buffer) \
    take_step(handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, descr, step, buffer)

static cusparseStatus_t measure_or_take(__BC_SPARSE_SPGEMM, Step step, size_t *size, void *address)
{
    size_t needed = 0;
    if (!address || !size)
        return TAKE_STEP(step, MEASURING(size));
    cusparseStatus_t status = TAKE_STEP(step, MEASURING(&needed));
    if (!status && needed > *size)
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    return status ? status : TAKE_STEP(step, USING(address));
}

cusparseStatus_t cusparseSpGEMM_workEstimation(__BC_SPARSE_SPGEMM, size_t *bufferSize, void *buffer)
{
    return measure_or_take(handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, descr, STEP_COUNT,
                           bufferSize, buffer);
}

cusparseStatus_t cusparseSpGEMM_compute(__BC_SPARSE_SPGEMM, size_t *bufferSize, void *buffer)
{
    return measure_or_take(handle, opA, opB, alpha, matA, matB, beta, matC, computeType, alg, descr, STEP_SORT,
                           bufferSize, buffer);
}

cusparseStatus_t cusparseSpGEMM_copy(__BC_SPARSE_SPGEMM)
{
    return TAKE_STEP(STEP_SUM, USING(NULL));
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t descr, int64_t *count)
{
    if (!descr || !count || descr->ready == STEP_COUNT)
        return CUSPARSE_STATUS_INVALID_VALUE;
    *count = descr->job.count;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *descr)
{
    return sparse_describe(descr, &(struct cusparseSpGEMMDescr){0}, sizeof **descr);
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t descr)
{
    return sparse_forget(descr);
}
