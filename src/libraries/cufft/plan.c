/* plan.c - cuFFT's plans: their handles, their memory, and running them. */
#include "libraries/cufft/plan.h"
#include "libraries/cufft/filter.h"
#include "libraries/cufft/kernels.h"

#include <cufftXt.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
    Steps steps;
    StepKernel kernels[MAX_STEPS];
} Route;

typedef struct Plan {
    Handle handle;
    struct Plan *next;
    cufftHandle number;
    bool is_made, leaves_work_to_user;
    cufftType type;
    Route apart, in_place;
    void *filters[MAX_RANK];
    void *work, *own_work;
    size_t work_size;
} Plan;

static const cufftResult statuses[OUTCOME_COUNT] = {
    [OUTCOME_NO_HANDLE] = CUFFT_INVALID_PLAN, [OUTCOME_NO_DEVICE] = CUFFT_SETUP_FAILED,
    [OUTCOME_INVALID] = CUFFT_INVALID_VALUE,  [OUTCOME_UNSUPPORTED] = CUFFT_NOT_SUPPORTED,
    [OUTCOME_NO_MEMORY] = CUFFT_ALLOC_FAILED, [OUTCOME_WRONG_DEVICE] = CUFFT_INVALID_DEVICE,
    [OUTCOME_FAILED] = CUFFT_INTERNAL_ERROR};

/* A number is never given out twice, so a stale handle is an error. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Plan *plans;
static cufftHandle last_number;

static Plan *look_up(cufftHandle handle, bool removes)
{
    pthread_mutex_lock(&lock);
    Plan **link = &plans;
    while (*link && (*link)->number != handle)
        link = &(*link)->next;
    Plan *plan = *link;
    if (plan && removes)
        *link = plan->next;
    pthread_mutex_unlock(&lock);
    return plan;
}

static Plan *find(cufftHandle handle)
{
    return look_up(handle, false);
}

cufftResult cufftCreate(cufftHandle *handle)
{
    if (!handle)
        return CUFFT_INVALID_VALUE;
    Plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    pthread_mutex_lock(&lock);
    *handle = plan->number = last_number = last_number % INT32_MAX + 1;
    plan->next = plans;
    plans = plan;
    pthread_mutex_unlock(&lock);
    return CUFFT_SUCCESS;
}

/* cudaFree waits for the device, even when it has nothing to free. */
static void release(void **memory)
{
    if (*memory)
        cudaFree(*memory);
    *memory = NULL;
}

static void unmake(Plan *plan)
{
    for (int axis = 0; axis < MAX_RANK; axis++)
        release(&plan->filters[axis]);
    if (plan->work == plan->own_work)
        plan->work = NULL;
    release(&plan->own_work);
    plan->is_made = false;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    Plan *plan = look_up(handle, true);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    unmake(plan);
    free(plan);
    return CUFFT_SUCCESS;
}

/* Whether it runs in place shows only when it is executed, so a plan is ready for both. */
static void choose_steps(Plan *plan, const Problem *problem)
{
    steps_plan(&plan->apart.steps, problem, false);
    steps_plan(&plan->in_place.steps, problem, true);
    plan->work_size = (size_t)MAX(plan->apart.steps.work_bytes, plan->in_place.steps.work_bytes);
}

static void compile_route(Call *call, Route *route, const Problem *problem)
{
    for (int i = 0; i < route->steps.count; i++)
        route->kernels[i] = kernel_for(call, problem, &route->steps.steps[i]);
}

cufftResult plan_make(cufftHandle handle, Request request, size_t *work_size)
{
    Plan *plan = find(handle);
    if (!plan || plan->is_made)
        return CUFFT_INVALID_PLAN;
    if (request.fault)
        return request.fault;
    Call call = call_begin(plan);
    choose_steps(plan, &request.problem);
    if (plan->work_size && !plan->leaves_work_to_user &&
        call_check_runtime(&call, cudaMalloc(&plan->own_work, plan->work_size)))
        plan->work = plan->own_work;
    for (int axis = 0; axis < request.problem.rank; axis++)
        plan->filters[axis] = filter_for(&call, &request.problem, axis);
    compile_route(&call, &plan->apart, &request.problem);
    compile_route(&call, &plan->in_place, &request.problem);
    plan->type = request.type;
    plan->is_made = true;
    if (call_end(&call))
        unmake(plan);
    else if (work_size)
        *work_size = plan->work_size;
    return statuses[call.outcome];
}

cufftResult plan_create_and_make(cufftHandle *handle, Request request)
{
    cufftHandle made;
    if (!handle || request.fault)
        return handle ? request.fault : CUFFT_INVALID_VALUE;
    cufftResult result = cufftCreate(&made);
    if (result)
        return result;
    if ((result = plan_make(made, request, NULL)))
        cufftDestroy(made);
    else
        *handle = made;
    return result;
}

cufftResult plan_measure(Request request, size_t *work_size)
{
    if (!work_size || request.fault)
        return work_size ? request.fault : CUFFT_INVALID_VALUE;
    Plan *plan = malloc(sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    choose_steps(plan, &request.problem);
    *work_size = plan->work_size;
    free(plan);
    return CUFFT_SUCCESS;
}

cufftResult plan_measure_for(cufftHandle handle, Request request, size_t *work_size)
{
    return find(handle) ? plan_measure(request, work_size) : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetSize(cufftHandle handle, size_t *workSize)
{
    const Plan *plan = find(handle);
    if (!plan || !plan->is_made)
        return CUFFT_INVALID_PLAN;
    if (!workSize)
        return CUFFT_INVALID_VALUE;
    *workSize = plan->work_size;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int autoAllocate)
{
    Plan *plan = find(handle);
    if (plan)
        plan->leaves_work_to_user = !autoAllocate;
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *workArea)
{
    Plan *plan = find(handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    release(&plan->own_work);
    plan->work = workArea;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    Plan *plan = find(handle);
    if (plan)
        plan->handle.stream = stream;
    return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

static void *address_of(const Side *side, void *const *places)
{
    return side->work_offset ? (char *)places[side->place] + side->work_offset : places[side->place];
}

/* A type of 0 stands for the plan's own. */
static cufftResult execute(cufftHandle handle, int type, void *input, void *output, int direction)
{
    const Plan *plan = find(handle);
    if (!plan || !plan->is_made)
        return CUFFT_INVALID_PLAN;
    if (plan->type == CUFFT_R2C || plan->type == CUFFT_D2Z)
        direction = CUFFT_FORWARD;
    if (plan->type == CUFFT_C2R || plan->type == CUFFT_Z2D)
        direction = CUFFT_INVERSE;
    if ((type && type != (int)plan->type) || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) || !input ||
        !output || ((uintptr_t)input | (uintptr_t)output) % sizeof(float))
        return CUFFT_INVALID_VALUE;
    const Route *route = input == output ? &plan->in_place : &plan->apart;
    if (route->steps.work_bytes && !plan->work)
        return CUFFT_NO_WORKSPACE;
    void *const places[] = {[PLACE_INPUT] = input, [PLACE_OUTPUT] = output, [PLACE_WORK] = plan->work};
    Call call = call_begin(plan);
    for (int i = 0; i < route->steps.count; i++) {
        const Step *step = &route->steps.steps[i];
        TransformJob job = {address_of(&step->in, places), address_of(&step->out, places), plan->filters[step->axis],
                            -direction};
        call.handle.kernels = route->kernels[i].kernels;
        call_launch(&call, 0, route->kernels[i].grid, &job);
    }
    return call_end(&call) ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction)
{
    return execute(plan, CUFFT_C2C, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata)
{
    return execute(plan, CUFFT_R2C, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata)
{
    return execute(plan, CUFFT_C2R, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata, int direction)
{
    return execute(plan, CUFFT_Z2Z, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata)
{
    return execute(plan, CUFFT_D2Z, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata)
{
    return execute(plan, CUFFT_Z2D, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction)
{
    return execute(plan, 0, input, output, direction);
}

cufftResult cufftGetVersion(int *version)
{
    if (version)
        *version = CUFFT_VERSION;
    return version ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    if (!value)
        return CUFFT_INVALID_VALUE;
    return version_property(CUFFT_VERSION, 1000, type, value) ? CUFFT_SUCCESS : CUFFT_INVALID_TYPE;
}
