#include "runtime/cudart/function.h"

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

Function function_for(const BarracudaKernel *kernel)
{
    return (Function){kernel, shared_bytes_left(kernel, DEFAULT_SHARED_BYTES), cudaSharedmemCarveoutDefault};
}

static int resident_blocks(const Function *function, int block_threads, size_t shared_bytes)
{
    if (shared_bytes > (size_t)snapshot(function).max_dynamic_shared_bytes)
        return 0;
    return (int)kernel_resident_blocks(function->kernel, (uint32_t)block_threads, shared_bytes);
}

static int multiprocessors_of(const Function *function)
{
    BarracudaDeviceInfo info = {.compute_units = 0};
    barracuda_describe(function->kernel->module->device, &info);
    return multiprocessor_count(&info);
}

/* A block that cannot be launched at all is left for the other checks to explain. */
static bool is_resident_at_once(const Function *function, const BarracudaLaunch *launch)
{
    int threads = (int)(launch->block[0] * launch->block[1] * launch->block[2] & INT32_MAX);
    int room = resident_blocks(function, threads, launch->shared_bytes) * multiprocessors_of(function);
    return !room ||
           saturating_add_product((size_t)launch->grid[0] * launch->grid[1], launch->grid[2], 0) <= (size_t)room;
}

cudaError_t function_launch(const Function *function, const BarracudaLaunch *launch, cudaStream_t stream,
                            KernelCall call)
{
    Stream *queue;
    cudaError_t error = stream_for(function->kernel->module->device, stream, &queue);
    if (error)
        return error;
    if (launch->block[2] > MAX_BLOCK_DEPTH)
        return cudaErrorInvalidConfiguration;
    if (launch->shared_bytes > (size_t)snapshot(function).max_dynamic_shared_bytes)
        return cudaErrorInvalidValue;
    if (call.is_cooperative && !is_resident_at_once(function, launch))
        return cudaErrorCooperativeLaunchTooLarge;
    return error_from(kernel_launch(function->kernel, queue, launch, call));
}

struct cudaFuncAttributes function_attributes(const Function *function)
{
    Function settings = snapshot(function);
    const HsacoKernel *code = settings.kernel->code;
    return (struct cudaFuncAttributes){.sharedSizeBytes = code->descriptor.lds_bytes,
                                       .localSizeBytes = code->descriptor.scratch_bytes,
                                       .maxThreadsPerBlock = (int)kernel_max_block_threads(settings.kernel),
                                       .numRegs = (int)code->vgprs,
                                       .ptxVersion = 10 * COMPUTE_MAJOR + COMPUTE_MINOR,
                                       .binaryVersion = 10 * COMPUTE_MAJOR + COMPUTE_MINOR,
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
    *grid = best_blocks * multiprocessors_of(function);
    *block = best_threads;
    return cudaSuccess;
}
