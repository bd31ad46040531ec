/* light.c - cublasLt: descriptions of a product and its epilogue, and the call that carries them out. */
#include "libraries/cublas/blas.h"

#include <cublasLt.h>
#include <stdlib.h>

/* A description is an array of 64-bit words, with each attribute in the word of its own number. These give the size
 * of each attribute, or 0 where there is none. */
static const uint8_t layout_sizes[] = {
    [CUBLASLT_MATRIX_LAYOUT_TYPE] = 4,
    [CUBLASLT_MATRIX_LAYOUT_ORDER] = 4,
    [CUBLASLT_MATRIX_LAYOUT_ROWS] = 8,
    [CUBLASLT_MATRIX_LAYOUT_COLS] = 8,
    [CUBLASLT_MATRIX_LAYOUT_LD] = 8,
    [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = 4,
    [CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = 8,
};
static const uint8_t product_sizes[] = {
    [CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = 4,
    [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = 4,
    [CUBLASLT_MATMUL_DESC_POINTER_MODE] = 4,
    [CUBLASLT_MATMUL_DESC_TRANSA] = 4,
    [CUBLASLT_MATMUL_DESC_TRANSB] = 4,
    [CUBLASLT_MATMUL_DESC_EPILOGUE] = 4,
    [CUBLASLT_MATMUL_DESC_BIAS_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] = 8,
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] = 8,
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] = 8,
    [CUBLASLT_MATMUL_DESC_A_SCALE_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_B_SCALE_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_C_SCALE_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_D_SCALE_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_AMAX_D_POINTER] = 8,
    [CUBLASLT_MATMUL_DESC_FAST_ACCUM] = 1,
    [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = 4,
};
static const uint8_t preference_sizes[] = {[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = 8};

#define SIZE_IN(sizes, attribute) ((size_t)(attribute) < COUNT_OF(sizes) ? (sizes)[attribute] : 0U)
#define WORDS_OF(description) ((description) ? (description)->data : NULL)
#define LAYOUT(layout, attribute) ((int64_t)(layout)->data[CUBLASLT_MATRIX_LAYOUT_##attribute])
#define PRODUCT(desc, attribute) ((int64_t)(desc)->data[CUBLASLT_MATMUL_DESC_##attribute])
#define SAME_AS_RESULT UINT32_MAX

static cublasStatus_t set_attribute(uint64_t *words, unsigned attribute, size_t size, const void *value,
                                    size_t given_size)
{
    if (!words || !size || !value || given_size != size)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(&words[attribute], value, size);
    return CUBLAS_STATUS_SUCCESS;
}

/* With no room given, it only tells the size. */
static cublasStatus_t get_attribute(const uint64_t *words, unsigned attribute, size_t size, void *value, size_t room,
                                    size_t *written)
{
    if (!words || !size || (room ? !value || room < size : !written))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (room)
        memcpy(value, &words[attribute], size);
    if (written)
        *written = size;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t release(void *description)
{
    free(description);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    cublasHandle_t plain = NULL;
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasStatus_t status = cublasCreate(&plain);
    *handle = (cublasLtHandle_t)plain;
    return status;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublasDestroy((cublasHandle_t)handle);
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows, uint64_t cols,
                                        int64_t ld)
{
    if (!layout)
        return CUBLAS_STATUS_INVALID_VALUE;
    *layout = (cublasLtMatrixLayoutOpaque_t){{[CUBLASLT_MATRIX_LAYOUT_TYPE] = type,
                                              [CUBLASLT_MATRIX_LAYOUT_ROWS] = rows,
                                              [CUBLASLT_MATRIX_LAYOUT_COLS] = cols,
                                              [CUBLASLT_MATRIX_LAYOUT_LD] = (uint64_t)ld,
                                              [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = 1}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t cols, int64_t ld)
{
    if (!layout)
        return CUBLAS_STATUS_INVALID_VALUE;
    *layout = malloc(sizeof **layout);
    return *layout ? cublasLtMatrixLayoutInit(*layout, type, rows, cols, ld) : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout)
{
    return release(layout);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attr,
                                                const void *buf, size_t sizeInBytes)
{
    return set_attribute(WORDS_OF(layout), attr, SIZE_IN(layout_sizes, attr), buf, sizeInBytes);
}

cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t attr,
                                                void *buf, size_t sizeInBytes, size_t *sizeWritten)
{
    return get_attribute(WORDS_OF(layout), attr, SIZE_IN(layout_sizes, attr), buf, sizeInBytes, sizeWritten);
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t desc, cublasComputeType_t computeType,
                                      cudaDataType scaleType)
{
    if (!desc)
        return CUBLAS_STATUS_INVALID_VALUE;
    *desc = (cublasLtMatmulDescOpaque_t){{[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = computeType,
                                          [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = scaleType,
                                          [CUBLASLT_MATMUL_DESC_EPILOGUE] = CUBLASLT_EPILOGUE_DEFAULT,
                                          [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = SAME_AS_RESULT}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *desc, cublasComputeType_t computeType,
                                        cudaDataType scaleType)
{
    if (!desc)
        return CUBLAS_STATUS_INVALID_VALUE;
    *desc = malloc(sizeof **desc);
    return *desc ? cublasLtMatmulDescInit(*desc, computeType, scaleType) : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t desc)
{
    return release(desc);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t desc, cublasLtMatmulDescAttributes_t attr,
                                              const void *buf, size_t sizeInBytes)
{
    return set_attribute(WORDS_OF(desc), attr, SIZE_IN(product_sizes, attr), buf, sizeInBytes);
}

cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t desc, cublasLtMatmulDescAttributes_t attr, void *buf,
                                              size_t sizeInBytes, size_t *sizeWritten)
{
    return get_attribute(WORDS_OF(desc), attr, SIZE_IN(product_sizes, attr), buf, sizeInBytes, sizeWritten);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t pref)
{
    if (!pref)
        return CUBLAS_STATUS_INVALID_VALUE;
    *pref = (cublasLtMatmulPreferenceOpaque_t){{0}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *pref)
{
    if (!pref)
        return CUBLAS_STATUS_INVALID_VALUE;
    *pref = calloc(1, sizeof **pref);
    return *pref ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t pref)
{
    return release(pref);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t pref,
                                                    cublasLtMatmulPreferenceAttributes_t attr, const void *buf,
                                                    size_t sizeInBytes)
{
    return set_attribute(WORDS_OF(pref), attr, SIZE_IN(preference_sizes, attr), buf, sizeInBytes);
}

/* False unless the layout is sound, and is that of the job's batch of `rows` by `columns` after the operation. */
static bool read_layout(const ProductJob *job, cublasLtMatrixLayout_t layout, int64_t operation, int64_t rows,
                        int64_t columns, Matrix *matrix)
{
    bool is_by_rows = LAYOUT(layout, ORDER) == CUBLASLT_ORDER_ROW, is_transposed = operation != CUBLAS_OP_N;
    *matrix = (Matrix){NULL,
                       0,
                       1,
                       LAYOUT(layout, LD),
                       LAYOUT(layout, STRIDED_BATCH_OFFSET),
                       .type = (cudaDataType)LAYOUT(layout, TYPE),
                       .is_conjugated = operation == CUBLAS_OP_C};
    if (is_by_rows != is_transposed)
        *matrix = matrix_transposed(*matrix);
    if (is_transposed)
        SWAP(int64_t, rows, columns);
    return operation <= CUBLAS_OP_C && LAYOUT(layout, ORDER) <= CUBLASLT_ORDER_ROW && rows >= 0 && columns >= 0 &&
           LAYOUT(layout, ROWS) == rows && LAYOUT(layout, COLS) == columns &&
           LAYOUT(layout, LD) >= (is_by_rows ? columns : rows) && LAYOUT(layout, BATCH_COUNT) == job->batch_count &&
           job->batch_count <= INT32_MAX;
}

/* The bias is either added, or it receives the sums of the rows of A, the columns of B or the rows of D. */
typedef enum { BIAS_NONE, BIAS_ADDED, BIAS_SUMS_A, BIAS_SUMS_B, BIAS_SUMS_D } BiasUse;

typedef struct {
    cublasLtEpilogue_t name;
    Activation activation;
    BiasUse bias;
    bool has_auxiliary;
} EpilogueInfo;

static const EpilogueInfo epilogues[] = {
    {CUBLASLT_EPILOGUE_DEFAULT, ACTIVATION_NONE, BIAS_NONE, false},
    {CUBLASLT_EPILOGUE_BIAS, ACTIVATION_NONE, BIAS_ADDED, false},
    {CUBLASLT_EPILOGUE_RELU, ACTIVATION_RELU, BIAS_NONE, false},
    {CUBLASLT_EPILOGUE_RELU_BIAS, ACTIVATION_RELU, BIAS_ADDED, false},
    {CUBLASLT_EPILOGUE_GELU, ACTIVATION_GELU, BIAS_NONE, false},
    {CUBLASLT_EPILOGUE_GELU_BIAS, ACTIVATION_GELU, BIAS_ADDED, false},
    {CUBLASLT_EPILOGUE_GELU_AUX, ACTIVATION_GELU, BIAS_NONE, true},
    {CUBLASLT_EPILOGUE_GELU_AUX_BIAS, ACTIVATION_GELU, BIAS_ADDED, true},
    {CUBLASLT_EPILOGUE_DGELU, ACTIVATION_GELU_SLOPE, BIAS_NONE, true},
    {CUBLASLT_EPILOGUE_DGELU_BGRAD, ACTIVATION_GELU_SLOPE, BIAS_SUMS_D, true},
    {CUBLASLT_EPILOGUE_BGRADA, ACTIVATION_NONE, BIAS_SUMS_A, false},
    {CUBLASLT_EPILOGUE_BGRADB, ACTIVATION_NONE, BIAS_SUMS_B, false},
};

/* All of a call but the addresses and values that only cublasLtMatmul is given. */
typedef struct {
    ProductJob job;
    Fp8Job scaled; /* but for its product */
    EpilogueInfo epilogue;
    Matrix bias;
} Plan;

static const void *address_in(cublasLtMatmulDesc_t desc, cublasLtMatmulDescAttributes_t attribute)
{
    const void *address;
    memcpy((void *)&address, &desc->data[attribute], sizeof address);
    return address;
}

static void plan_epilogue(Call *call, Plan *plan, cublasLtMatmulDesc_t desc)
{
    ProductJob *job = &plan->job;
    bool is_fp8 = type_is_fp8(job->a.type);
    cudaDataType type = is_fp8 && job->c.type == CUDA_R_32F ? CUDA_R_16BF : job->c.type; /* of a bias, by default */
    size_t row = 0;
    while (row < COUNT_OF(epilogues) && epilogues[row].name != PRODUCT(desc, EPILOGUE))
        row++;
    if (!call_support(call, row < COUNT_OF(epilogues)))
        return;
    plan->epilogue = epilogues[row];
    job->activation = plan->epilogue.activation;
    cudaDataType bias_type =
        PRODUCT(desc, BIAS_DATA_TYPE) == SAME_AS_RESULT ? type : (cudaDataType)PRODUCT(desc, BIAS_DATA_TYPE);
    call_support(call, row == 0 || (job->a.type != CUDA_R_8I && !type_is_complex(type)));
    call_support(call, !is_fp8 || (plan->epilogue.bias < BIAS_SUMS_A && !plan->epilogue.has_auxiliary));
    call_support(call, plan->epilogue.bias == BIAS_NONE || bias_type == type || bias_type == type_widened(type));
    call_support(call, job->activation < ACTIVATION_GELU || type != CUDA_R_64F);
    plan->bias = (Matrix){address_in(desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER), .row_step = 1,
                          .batch_step = PRODUCT(desc, BIAS_BATCH_STRIDE), .type = bias_type};
    if (plan->epilogue.bias == BIAS_ADDED)
        job->bias = plan->bias;
    if (plan->epilogue.has_auxiliary)
        job->auxiliary = (Matrix){address_in(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER), .row_step = 1,
                                  .column_step = PRODUCT(desc, EPILOGUE_AUX_LD),
                                  .batch_step = PRODUCT(desc, EPILOGUE_AUX_BATCH_STRIDE), .type = type};
}

static Plan make_plan(Call *call, cublasLtMatmulDesc_t desc, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                      cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d)
{
    Plan plan = {0};
    ProductJob *job = &plan.job;
    if (!call_require(call, desc && a && b && d && PRODUCT(desc, POINTER_MODE) <= CUBLASLT_POINTER_MODE_DEVICE))
        return plan;
    int64_t m = LAYOUT(d, ROWS), n = LAYOUT(d, COLS);
    int64_t k = PRODUCT(desc, TRANSA) == CUBLAS_OP_N ? LAYOUT(a, COLS) : LAYOUT(a, ROWS);
    *job = (ProductJob){m, n, k, LAYOUT(d, BATCH_COUNT), .alpha = {.type = (cudaDataType)PRODUCT(desc, SCALE_TYPE)}};
    call->handle.has_scalars_on_device = PRODUCT(desc, POINTER_MODE) == CUBLASLT_POINTER_MODE_DEVICE;
    call_require(call, read_layout(job, a, PRODUCT(desc, TRANSA), m, k, &job->a) &&
                           read_layout(job, b, PRODUCT(desc, TRANSB), k, n, &job->b) &&
                           read_layout(job, c ? c : d, CUBLAS_OP_N, m, n, &job->c) &&
                           read_layout(job, d, CUBLAS_OP_N, m, n, &job->d));
    cublasComputeType_t compute = (cublasComputeType_t)PRODUCT(desc, COMPUTE_TYPE);
    Fp8Job *scaled = &plan.scaled;
    *scaled = (Fp8Job){.a_scale = address_in(desc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER),
                       .b_scale = address_in(desc, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER),
                       .c_scale = address_in(desc, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER),
                       .d_scale = address_in(desc, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER),
                       .largest = (float *)address_in(desc, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER)};
    if (type_is_fp8(job->a.type)) {
        blas_check_fp8_product(call, job, compute);
    } else {
        call_require(call,
                     !scaled->a_scale && !scaled->b_scale && !scaled->c_scale && !scaled->d_scale && !scaled->largest);
        blas_check_product(call, job, compute);
    }
    plan_epilogue(call, &plan, desc);
    return plan;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                                              cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                              cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                              cublasLtMatmulPreference_t pref, int requestedAlgoCount,
                                              cublasLtMatmulHeuristicResult_t results[], int *returnAlgoCount)
{
    Call call = call_begin(handle);
    if (!pref || requestedAlgoCount <= 0 || !results || !returnAlgoCount)
        return CUBLAS_STATUS_INVALID_VALUE;
    make_plan(&call, desc, Adesc, Bdesc, Cdesc, Ddesc);
    cublasStatus_t status = blas_end(&call);
    results[0] = (cublasLtMatmulHeuristicResult_t){.state = status, .wavesCount = 1};
    *returnAlgoCount = status == CUBLAS_STATUS_SUCCESS;
    return status;
}

static void sum_into_bias(Call *call, const Plan *plan)
{
    const ProductJob *job = &plan->job;
    GemvJob sums = {job->m,         job->k, job->batch_count, scalar_of(1), scalar_of(0), banded_whole(job->a),
                    .y = plan->bias};
    if (plan->epilogue.bias == BIAS_SUMS_B) {
        sums.m = job->n;
        sums.a.stored = matrix_transposed(job->b);
    } else if (plan->epilogue.bias == BIAS_SUMS_D) {
        sums.k = job->n;
        sums.a.stored = job->d;
    }
    blas_multiply_vector(call, sums);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void *alpha, const void *A,
                              cublasLtMatrixLayout_t Adesc, const void *B, cublasLtMatrixLayout_t Bdesc,
                              const void *beta, const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *algo, void *workspace,
                              size_t workspaceSizeInBytes, cudaStream_t stream)
{
    Call call = call_begin(handle);
    Plan plan = make_plan(&call, desc, Adesc, Bdesc, Cdesc, Ddesc);
    ProductJob *job = &plan.job;
    (void)algo;
    call.handle.stream = stream;
    call.handle.workspace = workspace;
    call.handle.workspace_size = workspace ? workspaceSizeInBytes : 0;
    call_require(&call, A && B && D && (plan.epilogue.bias == BIAS_NONE || plan.bias.base));
    call_require(&call, !plan.epilogue.has_auxiliary || (job->auxiliary.base && job->auxiliary.column_step >= job->m));
    job->beta = call_scalar(&call, beta, job->alpha.type);
    job->alpha = call_scalar(&call, alpha, job->alpha.type);
    job->a.base = A;
    job->b.base = B;
    job->c.base = C;
    job->d.base = D;
    plan.scaled.product = *job;
    if (type_is_fp8(job->a.type))
        blas_multiply_fp8(&call, plan.scaled);
    else
        blas_multiply(&call, *job);
    if (plan.epilogue.bias >= BIAS_SUMS_A)
        sum_into_bias(&call, &plan);
    return blas_end(&call);
}
