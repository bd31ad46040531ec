/* call.c - handles, checks of arguments, scratch memory and launches. */
#include "libraries/common/call.h"

#include <barracuda/registration.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_GRID_X = UINT32_MAX / BLOCK_THREADS,
    MAX_GRID_Y = 65535,
    STRIDING_BLOCKS = 1024, /* enough to fill the largest GPU */
    SCRATCH_ALIGNMENT = 256,
    KEPT_SCRATCH = 64 << 20 /* a handle's pool gives back what it has beyond this */
};

static pthread_mutex_t registration_lock = PTHREAD_MUTEX_INITIALIZER;
static Kernels *registered;

/* The address of each name also stands for the kernel, as a stub's does. */
static void register_once(Kernels *kernels)
{
    pthread_mutex_lock(&registration_lock);
    if (!kernels->is_registered) {
        for (size_t i = 0; i < kernels->count; i++)
            __barracudaRegisterKernel(*kernels->image, (const void *)&kernels->names[i], kernels->names[i]);
        kernels->is_registered = true;
        kernels->next = registered;
        registered = kernels;
    }
    pthread_mutex_unlock(&registration_lock);
}

/* The runtime may outlive a shared library that holds this one. */
__attribute__((destructor(102))) static void unregister_all(void)
{
    for (const Kernels *kernels = registered; kernels; kernels = kernels->next)
        __barracudaUnregister(*kernels->image);
}

/* Scratch memory is ordered by the stream, so one handle may serve several streams, threads and graphs at once. */
static cudaError_t create_pool(Handle *handle)
{
    struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                          .location = {.type = cudaMemLocationTypeDevice}};
    uint64_t kept = KEPT_SCRATCH;
    cudaError_t error = cudaGetDevice(&handle->device);
    properties.location.id = handle->device;
    if (!error)
        error = cudaMemPoolCreate(&handle->pool, &properties);
    return error ? error : cudaMemPoolSetAttribute(handle->pool, cudaMemPoolAttrReleaseThreshold, &kept);
}

void *handle_open(size_t size, Kernels *kernels, Outcome *outcome)
{
    Handle *handle = calloc(1, size);
    *outcome = handle ? OUTCOME_SUCCESS : OUTCOME_NO_MEMORY;
    if (!handle)
        return NULL;
    handle->kernels = kernels;
    if (!create_pool(handle))
        return handle;
    free(handle);
    *outcome = OUTCOME_NO_DEVICE;
    return NULL;
}

Outcome handle_close(void *handle)
{
    if (!handle)
        return OUTCOME_NO_HANDLE;
    cudaMemPoolDestroy(((Handle *)handle)->pool);
    free(handle);
    return OUTCOME_SUCCESS;
}

Outcome call_end(Call *call)
{
    while (call->borrowed_count)
        call_check_runtime(call, cudaFreeAsync(call->borrowed[--call->borrowed_count], call->handle.stream));
    if (call->is_visiting)
        call_check_runtime(call, cudaSetDevice(call->home_device));
    return call->outcome;
}

void call_visit_device(Call *call)
{
    call->is_visiting = !call->outcome && call_check_runtime(call, cudaGetDevice(&call->home_device)) &&
                        call_check_runtime(call, cudaSetDevice(call->handle.device));
}

Call call_begin_step(const Call *call)
{
    Call step = *call;
    step.borrowed_count = 0;
    step.is_visiting = false;
    return step;
}

void call_end_step(Call *call, Call *step)
{
    call->outcome = call_end(step);
    if (call->is_measuring)
        call->scratch_size = step->scratch_size;
}

bool call_check_runtime(Call *call, cudaError_t error)
{
    call_check(call, error != cudaErrorMemoryAllocation, OUTCOME_NO_MEMORY);
    call_check(call, error != cudaErrorNoKernelImageForDevice, OUTCOME_WRONG_DEVICE);
    return call_check(call, !error, OUTCOME_FAILED);
}

Scalar call_scalar(Call *call, const void *address, cudaDataType type)
{
    return scalar_at(call_require(call, address) ? address : NULL, type, call->handle.has_scalars_on_device);
}

void *call_scratch(Call *call, int64_t count, size_t size)
{
    const Handle *handle = &call->handle;
    size_t bytes = (size_t)capped_product(count, (int64_t)size), padded = align_up(bytes, SCRATCH_ALIGNMENT);
    void *address = NULL;
    if (!call_check(call, bytes < INT64_MAX - call->scratch_size, OUTCOME_NO_MEMORY) || !bytes)
        return NULL;
    if (call->is_measuring || padded <= handle->workspace_size - call->scratch_size) {
        call->scratch_size += padded;
        return call->is_measuring ? NULL : (char *)handle->workspace + (call->scratch_size - padded);
    }
    if (call_check(call, call->borrowed_count < MAX_BORROWED, OUTCOME_NO_MEMORY) &&
        call_check_runtime(call, cudaMallocFromPoolAsync(&address, bytes, handle->pool, handle->stream)))
        call->borrowed[call->borrowed_count++] = address;
    return address;
}

Matrix call_scratch_matrices(Call *call, cudaDataType type, int64_t rows, int64_t columns, int64_t batch_count)
{
    void *room = call_scratch(call, capped_product(capped_product(rows, columns), batch_count), type_size(type));
    return (Matrix){room, 0, 1, rows, capped_product(rows, columns), .type = type};
}

void call_clear(Call *call, void *address, size_t size)
{
    if (call_is_working(call) && size)
        call_check_runtime(call, cudaMemsetAsync(address, 0, size, call->handle.stream));
}

void call_read(Call *call, void *to, const void *from, size_t size)
{
    cudaStream_t stream = call->handle.stream;
    if (call_is_working(call) && call_check_runtime(call, cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream)))
        call_check_runtime(call, cudaStreamSynchronize(stream));
}

void *call_place_for(Call *call, void *result, size_t size)
{
    call_require(call, result);
    return call->handle.has_scalars_on_device ? result : call_scratch(call, 1, size);
}

void call_deliver(Call *call, void *result, const void *place, size_t size)
{
    if (place != result)
        call_read(call, result, place, size);
}

Grid grid_over(int64_t count)
{
    return (Grid){MIN(pieces_in(count, BLOCK_THREADS), STRIDING_BLOCKS), 1, BLOCK_THREADS};
}

Grid grid_of_waves(int64_t count)
{
    return grid_over(capped_product(count, WAVE_LANES));
}

Grid grid_batched(Grid grid, int64_t batch_count)
{
    grid.batch_count = batch_count;
    return grid;
}

void call_launch(Call *call, int kernel, Grid grid, void *job)
{
    Kernels *kernels = call->handle.kernels;
    if (grid.blocks <= 0 || grid.batch_count <= 0 || !call_support(call, grid.blocks <= MAX_GRID_X) ||
        call->is_measuring)
        return;
    register_once(kernels);
    dim3 blocks = {(unsigned)grid.blocks, (unsigned)MIN(grid.batch_count, MAX_GRID_Y), 1};
    dim3 threads = {grid.threads, 1, 1};
    const void *stub = (const void *)&kernels->names[kernel];
    call_check_runtime(call, cudaLaunchKernel(stub, blocks, threads, &job, 0, call->handle.stream));
}

const StatusText *status_text(const StatusText *texts, int status)
{
    while (texts->status != status && texts->status != -1)
        texts++;
    return texts;
}

bool version_property(int version, int major_weight, libraryPropertyType property, int *value)
{
    const int parts[] = {[MAJOR_VERSION] = version / major_weight,
                         [MINOR_VERSION] = version % major_weight / 100,
                         [PATCH_LEVEL] = version % 100};
    if (!value || (unsigned)property >= COUNT_OF(parts))
        return false;
    *value = parts[property];
    return true;
}
