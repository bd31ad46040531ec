/* function.c - launching a kernel by CUDA's rules, and its attributes and occupancy. */
#include "runtime/cudart/function.h"

#include "cuda.h"
#include "runtime/cudart/capability.h"
#include "runtime/cudart/references.h"
#include "runtime/cudart/registry.h"
#include "runtime/cudart/streams.h"

static pthread_mutex_t settings_lock = PTHREAD_MUTEX_INITIALIZER;

static Function snapshot(const Function *function)
{
    pthread_mutex_lock(&settings_lock);
    Function copy = *function;
    pthread_mutex_unlock(&settings_lock);
    return copy;
}

static int shared_bytes_left(const BarracudaKernel *kernel, uint32_t limit)
{
    return (int)(limit - MIN(kernel->code->descriptor.lds_bytes, limit));
}

Function function_for(const BarracudaKernel *kernel, const void *name, const bool *has_references, int capability)
{
    return (Function){
        kernel,    name, has_references, shared_bytes_left(kernel, DEFAULT_SHARED_BYTES), cudaSharedmemCarveoutDefault,
        capability};
}

cudaError_t function_find(const void *name, Function **function)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    if (!error && (error = registry_function(context, name, function)) == cudaErrorInvalidDeviceFunction &&
        (*function = function_of_handle(name)))
        return cudaSuccess;
    return error;
}

static int resident_blocks(const Function *function, int block_threads, size_t shared_bytes)
{
    if (shared_bytes > (size_t)snapshot(function).max_dynamic_shared_bytes)
        return 0;
    return (int)kernel_resident_blocks(function->kernel, (uint32_t)block_threads, shared_bytes);
}

cudaError_t function_work(const Function *function, const BarracudaLaunch *launch, KernelCall call, Work *work)
{
    const BarracudaKernel *kernel = function->kernel;
    *work = (Work){.type = cudaGraphNodeTypeKernel,
                   .ordinal = (int)kernel->module->device->ordinal,
                   .as.kernel = {function->name, kernel->code, (unsigned)launch->shared_bytes}};
    if (launch->block[2] > MAX_BLOCK_DEPTH)
        return cudaErrorInvalidConfiguration;
    if (launch->shared_bytes && launch->shared_bytes > (size_t)snapshot(function).max_dynamic_shared_bytes)
        return cudaErrorInvalidValue;
    BarracudaStatus status = kernel_command(kernel, launch, call, &work->command);
    if (status == BARRACUDA_OUT_OF_RESOURCES &&
        launch->block[0] * launch->block[1] * launch->block[2] > kernel->code->max_block_threads)
        return cudaErrorInvalidValue;
    if (status || !call.is_cooperative || kernel_fits_at_once(kernel, launch))
        return error_from(status);
    command_release(work->command);
    work->command = NULL;
    return cudaErrorCooperativeLaunchTooLarge;
}

cudaError_t function_launch(const Function *function, const BarracudaLaunch *launch, cudaStream_t handle,
                            KernelCall call)
{
    CudaStream *stream;
    Work work;
    cudaError_t error = stream_enter(handle, &stream);
    if (!error && stream->context->device != function->kernel->module->device)
        error = cudaErrorInvalidResourceHandle;
    if (!error && function->has_references && __atomic_load_n(function->has_references, __ATOMIC_RELAXED))
        error = references_refresh(stream->context);
    if (error || (error = function_work(function, launch, call, &work)))
        return error;
    return stream_enqueue(stream, &work);
}

cudaError_t call_read_extra(void **extra, KernelCall *call)
{
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (call->each || !extra[1])
            return cudaErrorInvalidValue;
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            call->packed = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
            call->size = *(const size_t *)extra[1];
        else
            return cudaErrorInvalidValue;
    }
    return call->size && !call->packed ? cudaErrorInvalidValue : cudaSuccess;
}

/* There is one priority, to which any other is clamped. A kernel that may start early need not. */
cudaError_t call_read_attribute(int id, int value, KernelCall *call)
{
    switch (id) {
    case cudaLaunchAttributeCooperative: call->is_cooperative = value != 0; return cudaSuccess;
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeProgrammaticStreamSerialization: return cudaSuccess;
    default: return cudaErrorInvalidValue;
    }
}

struct cudaFuncAttributes function_attributes(const Function *function)
{
    Function settings = snapshot(function);
    const HsacoKernel *code = settings.kernel->code;
    int reported = capability_reported();
    return (struct cudaFuncAttributes){.sharedSizeBytes = code->descriptor.lds_bytes,
                                       .localSizeBytes = code->descriptor.scratch_bytes,
                                       .maxThreadsPerBlock = (int)kernel_max_block_threads(settings.kernel),
                                       .numRegs = (int)code->vgprs,
                                       .ptxVersion = settings.capability ? settings.capability : reported,
                                       .binaryVersion = reported,
                                       .maxDynamicSharedSizeBytes = settings.max_dynamic_shared_bytes,
                                       .preferredShmemCarveout = settings.preferred_carveout};
}

cudaError_t function_set_attribute(Function *function, int attribute, int value)
{
    bool is_size = attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
    int least = is_size ? 0 : cudaSharedmemCarveoutDefault;
    int most = is_size ? shared_bytes_left(function->kernel, MAX_LDS_BYTES) : cudaSharedmemCarveoutMaxShared;
    if ((!is_size && attribute != cudaFuncAttributePreferredSharedMemoryCarveout) || value < least || value > most)
        return cudaErrorInvalidValue;
    pthread_mutex_lock(&settings_lock);
    *(is_size ? &function->max_dynamic_shared_bytes : &function->preferred_carveout) = value;
    pthread_mutex_unlock(&settings_lock);
    return cudaSuccess;
}

cudaError_t function_occupancy(const Function *function, int block_threads, size_t shared_bytes, int *blocks)
{
    if (!blocks || block_threads <= 0)
        return cudaErrorInvalidValue;
    *blocks = resident_blocks(function, block_threads, shared_bytes);
    return cudaSuccess;
}

cudaError_t function_best_block(const Function *function, SharedNeed need, int limit, int *grid, int *block)
{
    if (!grid || !block || limit < 0)
        return cudaErrorInvalidValue;
    int most = (int)kernel_max_block_threads(function->kernel), best_threads = 0, best_blocks = 0;
    for (int threads = limit ? MIN(limit, most) : most; threads > 0;
         threads = (threads - 1) / WAVE_LANES * WAVE_LANES) {
        size_t shared_bytes = need.of_block ? need.of_block(threads, need.data) : *(const size_t *)need.data;
        int blocks = resident_blocks(function, threads, shared_bytes);
        if (blocks * threads > best_blocks * best_threads) {
            best_blocks = blocks;
            best_threads = threads;
        }
    }
    *grid = best_blocks * (int)wgp_count(device_facts(function->kernel->module->device));
    *block = best_threads;
    return cudaSuccess;
}
