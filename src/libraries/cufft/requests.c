/* requests.c - checks the arguments of the calls that plan a transform, or ask how much memory one needs. */
#include "libraries/common/views.h"
#include "libraries/cufft/plan.h"

#include <cufftXt.h>

static const struct {
    cufftType type;
    cudaDataType input, output;
    Form input_form, output_form;
    bool is_double;
} types[] = {{CUFFT_C2C, CUDA_C_32F, CUDA_C_32F, FORM_COMPLEX, FORM_COMPLEX, false},
             {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F, FORM_REAL, FORM_HALF, false},
             {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F, FORM_HALF, FORM_REAL, false},
             {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F, FORM_COMPLEX, FORM_COMPLEX, true},
             {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F, FORM_REAL, FORM_HALF, true},
             {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F, FORM_HALF, FORM_REAL, true}};

/* An array as the caller describes it: the size of each axis in memory, and the steps of a point and of the batch. */
typedef struct {
    const long long *sizes;
    long long stride, distance;
} Embedding;

static bool read_layout(const Problem *problem, Embedding given, Form form, Layout *layout)
{
    const int64_t largest_step = (int64_t)1 << 56;
    int rank = problem->rank;
    *layout = (Layout){true, {given.stride}};
    for (int axis = 0; axis + 1 < rank; axis++) {
        int64_t size = given.sizes[rank - 1 - axis], length = problem->lengths[axis];
        if (size < (form == FORM_HALF && !axis ? length / 2 + 1 : length))
            return false;
        layout->steps[axis + 1] = capped_product(layout->steps[axis], size);
    }
    layout->steps[rank] = problem->lengths[rank] > 1 ? given.distance : 0;
    for (int axis = 0; axis <= rank; axis++)
        if (layout->steps[axis] < 0 || capped_product(layout->steps[axis], problem->lengths[axis]) > largest_step)
            return false;
    return given.stride > 0;
}

static Request wide(int rank, const long long *n, Embedding input, Embedding output, cufftType type, long long batch)
{
    size_t row = 0;
    while (row < COUNT_OF(types) && types[row].type != type)
        row++;
    if (rank < 1 || rank > MAX_RANK || !n)
        return (Request){.fault = CUFFT_INVALID_VALUE};
    if (row == COUNT_OF(types))
        return (Request){.fault = CUFFT_INVALID_TYPE};
    Problem problem = {rank, .is_double = types[row].is_double, types[row].input_form, types[row].output_form};
    /* NVIDIA's library lets any axis but the first be empty. */
    bool is_valid = batch > 0 && n[0] > 0;
    int64_t points = problem.lengths[rank] = batch;
    for (int axis = 0; axis < rank; axis++) {
        problem.lengths[axis] = n[rank - 1 - axis];
        is_valid &= problem.lengths[axis] >= 0;
        points = capped_product(points, MAX(problem.lengths[axis], 1));
    }
    if (!is_valid || points > LARGEST_TRANSFORM)
        return (Request){.fault = CUFFT_INVALID_SIZE};
    if (input.sizes && output.sizes &&
        !(read_layout(&problem, input, problem.input_form, &problem.input) &&
          read_layout(&problem, output, problem.output_form, &problem.output)))
        return (Request){.fault = CUFFT_INVALID_VALUE};
    return (Request){CUFFT_SUCCESS, type, problem};
}

static Request packed(int rank, const long long *n, cufftType type, int batch)
{
    return wide(rank, n, (Embedding){0}, (Embedding){0}, type, batch);
}

static const long long *widened(const int *values, int rank, long long *room)
{
    for (int i = 0; values && i < MIN(rank, MAX_RANK); i++)
        room[i] = values[i];
    return values ? room : NULL;
}

static Request narrow(int rank, const int *n, const int *inembed, int istride, int idist, const int *onembed,
                      int ostride, int odist, cufftType type, int batch)
{
    long long room[3][MAX_RANK] = {{0}};
    return wide(rank, widened(n, rank, room[0]), (Embedding){widened(inembed, rank, room[1]), istride, idist},
                (Embedding){widened(onembed, rank, room[2]), ostride, odist}, type, batch);
}

static Request typed(int rank, const long long *n, Embedding input, cudaDataType input_type, Embedding output,
                     cudaDataType output_type, long long batch, cudaDataType execution_type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].input == input_type && types[i].output == output_type &&
            execution_type == (types[i].is_double ? CUDA_C_64F : CUDA_C_32F))
            return wide(rank, n, input, output, types[i].type, batch);
    bool is_narrow = execution_type == CUDA_C_16F || execution_type == CUDA_C_16BF;
    return (Request){.fault = is_narrow ? CUFFT_NOT_SUPPORTED : CUFFT_INVALID_TYPE};
}

cufftResult cufftPlan1d(cufftHandle *plan, int nx, cufftType type, int batch)
{
    return plan_create_and_make(plan, packed(1, (long long[]){nx}, type, batch));
}

cufftResult cufftPlan2d(cufftHandle *plan, int nx, int ny, cufftType type)
{
    return plan_create_and_make(plan, packed(2, (long long[]){nx, ny}, type, 1));
}

cufftResult cufftPlan3d(cufftHandle *plan, int nx, int ny, int nz, cufftType type)
{
    return plan_create_and_make(plan, packed(3, (long long[]){nx, ny, nz}, type, 1));
}

cufftResult cufftPlanMany(cufftHandle *plan, int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                          int ostride, int odist, cufftType type, int batch)
{
    return plan_create_and_make(plan, narrow(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch));
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *workSize)
{
    return plan_make(plan, packed(1, (long long[]){nx}, type, batch), workSize);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *workSize)
{
    return plan_make(plan, packed(2, (long long[]){nx, ny}, type, 1), workSize);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t *workSize)
{
    return plan_make(plan, packed(3, (long long[]){nx, ny, nz}, type, 1), workSize);
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                              int ostride, int odist, cufftType type, int batch, size_t *workSize)
{
    return plan_make(plan, narrow(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch), workSize);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,
                                long long idist, long long *onembed, long long ostride, long long odist, cufftType type,
                                long long batch, size_t *workSize)
{
    return plan_make(
        plan, wide(rank, n, (Embedding){inembed, istride, idist}, (Embedding){onembed, ostride, odist}, type, batch),
        workSize);
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t *workSize)
{
    return plan_measure(packed(1, (long long[]){nx}, type, batch), workSize);
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t *workSize)
{
    return plan_measure(packed(2, (long long[]){nx, ny}, type, 1), workSize);
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t *workSize)
{
    return plan_measure(packed(3, (long long[]){nx, ny, nz}, type, 1), workSize);
}

cufftResult cufftEstimateMany(int rank, int *n, int *inembed, int istride, int idist, int *onembed, int ostride,
                              int odist, cufftType type, int batch, size_t *workSize)
{
    return plan_measure(narrow(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch), workSize);
}

cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t *workSize)
{
    return plan_measure_for(plan, packed(1, (long long[]){nx}, type, batch), workSize);
}

cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t *workSize)
{
    return plan_measure_for(plan, packed(2, (long long[]){nx, ny}, type, 1), workSize);
}

cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t *workSize)
{
    return plan_measure_for(plan, packed(3, (long long[]){nx, ny, nz}, type, 1), workSize);
}

cufftResult cufftGetSizeMany(cufftHandle plan, int rank, int *n, int *inembed, int istride, int idist, int *onembed,
                             int ostride, int odist, cufftType type, int batch, size_t *workSize)
{
    return plan_measure_for(plan, narrow(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch),
                            workSize);
}

cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,
                               long long idist, long long *onembed, long long ostride, long long odist, cufftType type,
                               long long batch, size_t *workSize)
{
    return plan_measure_for(
        plan, wide(rank, n, (Embedding){inembed, istride, idist}, (Embedding){onembed, ostride, odist}, type, batch),
        workSize);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,
                                long long idist, cudaDataType inputtype, long long *onembed, long long ostride,
                                long long odist, cudaDataType outputtype, long long batch, size_t *workSize,
                                cudaDataType executiontype)
{
    Embedding input = {inembed, istride, idist}, output = {onembed, ostride, odist};
    return plan_make(plan, typed(rank, n, input, inputtype, output, outputtype, batch, executiontype), workSize);
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long *n, long long *inembed, long long istride,
                               long long idist, cudaDataType inputtype, long long *onembed, long long ostride,
                               long long odist, cudaDataType outputtype, long long batch, size_t *workSize,
                               cudaDataType executiontype)
{
    Embedding input = {inembed, istride, idist}, output = {onembed, ostride, odist};
    return plan_measure_for(plan, typed(rank, n, input, inputtype, output, outputtype, batch, executiontype), workSize);
}
