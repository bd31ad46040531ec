#include "runtime/cudart/context.h"

#include "runtime/cudart/handles.h"
#include "runtime/cudart/references.h"
#include "runtime/cudart/registry.h"

#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    BarracudaDevice *device;
    cudaError_t sticky_error; /* a kernel's failure, once some call has reported it */
    bool is_used_by_runtime, has_explained;
    uint64_t preferences[PREFERENCE_COUNT];
} context = {.lock = PTHREAD_MUTEX_INITIALIZER};

static THREAD_LOCAL struct {
    cudaError_t last_error;
    bool is_in_driver_call, is_bound;
} thread;

static cudaError_t code_for(BarracudaStatus status)
{
    switch (status) {
    case BARRACUDA_OK: return cudaSuccess;
    case BARRACUDA_INVALID_ARGUMENT: return cudaErrorInvalidValue;
    case BARRACUDA_OUT_OF_MEMORY: return cudaErrorMemoryAllocation;
    case BARRACUDA_NO_DEVICE: return cudaErrorNoDevice;
    case BARRACUDA_UNREADABLE_FILE: return cudaErrorFileNotFound;
    case BARRACUDA_INVALID_CODE_OBJECT: return cudaErrorInvalidKernelImage;
    case BARRACUDA_WRONG_PROCESSOR: return cudaErrorNoKernelImageForDevice;
    case BARRACUDA_NOT_FOUND: return cudaErrorSymbolNotFound;
    case BARRACUDA_INVALID_LAUNCH: return cudaErrorInvalidConfiguration;
    case BARRACUDA_OUT_OF_RESOURCES: return cudaErrorLaunchOutOfResources;
    case BARRACUDA_DRIVER_ERROR: return cudaErrorUnknown;
    case BARRACUDA_ILLEGAL_ADDRESS:
    case BARRACUDA_STACK_OVERFLOW: return cudaErrorIllegalAddress;
    case BARRACUDA_MISALIGNED_ADDRESS: return cudaErrorMisalignedAddress;
    case BARRACUDA_ILLEGAL_INSTRUCTION: return cudaErrorIllegalInstruction;
    case BARRACUDA_ASSERTION_FAILED: return cudaErrorAssert;
    case BARRACUDA_TRAP:
    case BARRACUDA_LAUNCH_FAILED: return cudaErrorLaunchFailure;
    }
    return cudaErrorUnknown;
}

/* For these, CUDA's code alone does not tell the user what to do. */
static bool needs_explanation(BarracudaStatus status)
{
    return status == BARRACUDA_NO_DEVICE || status == BARRACUDA_WRONG_PROCESSOR || status == BARRACUDA_DRIVER_ERROR ||
           (is_kernel_failure(status) && status != BARRACUDA_ASSERTION_FAILED);
}

cudaError_t error_from(BarracudaStatus status)
{
    if (!status)
        return cudaSuccess;
    pthread_mutex_lock(&context.lock);
    if (is_kernel_failure(status))
        context.sticky_error = code_for(status);
    if (needs_explanation(status) && !context.has_explained) {
        context.has_explained = true;
        fprintf(stderr, "barracuda: %s\n", barracuda_last_error());
    }
    pthread_mutex_unlock(&context.lock);
    return code_for(status);
}

cudaError_t finish(cudaError_t error)
{
    if (error && error != cudaErrorNotReady && !thread.is_in_driver_call)
        thread.last_error = error;
    return error;
}

/* The device is the first that CUDA_VISIBLE_DEVICES names. */
static BarracudaStatus open_device(const Processor *processor)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    BarracudaOptions options = {.processor = processor ? processor->name : NULL};
    if (visible && (*visible < '0' || *visible > '9'))
        return FAIL(BARRACUDA_NO_DEVICE, "CUDA_VISIBLE_DEVICES hides every device");
    if (visible)
        options.index = (unsigned)strtoul(visible, NULL, 10);
    return barracuda_open(&options, &context.device);
}

static BarracudaDevice *current_device(void)
{
    pthread_mutex_lock(&context.lock);
    BarracudaDevice *device = context.device;
    context.is_used_by_runtime |= !thread.is_in_driver_call;
    pthread_mutex_unlock(&context.lock);
    thread.is_bound |= !thread.is_in_driver_call;
    return device;
}

cudaError_t context_open(BarracudaDevice **device)
{
    BarracudaStatus status = BARRACUDA_OK;
    *device = current_device();
    if (scheduler_is_calling())
        return cudaErrorNotPermitted;
    if (!*device) {
        const Processor *processor = registry_first_processor();
        pthread_mutex_lock(&context.lock);
        if (!context.device)
            status = open_device(processor);
        *device = context.device;
        pthread_mutex_unlock(&context.lock);
    }
    return error_from(status ? status : registry_pin_managed(*device));
}

cudaError_t context_enter(BarracudaDevice **device)
{
    cudaError_t error = context_open(device);
    if (error || !scheduler_status((*device)->scheduler))
        return error;
    return error_from(barracuda_wait(*device));
}

cudaError_t context_check(void)
{
    BarracudaDevice *device;
    return context_enter(&device);
}

cudaError_t context_check_ordinal(int ordinal)
{
    BarracudaDevice *device;
    cudaError_t error = context_open(&device);
    return error || !ordinal ? error : cudaErrorInvalidDevice;
}

cudaError_t context_reset(void)
{
    if (scheduler_is_calling())
        return cudaErrorNotPermitted;
    BarracudaDevice *device = current_device();
    if (device) {
        error_from(barracuda_wait(device));
        references_forget_device();
        handles_destroy_all();
        registry_forget_device();
        barracuda_close(device);
    }
    pthread_mutex_lock(&context.lock);
    context.device = NULL;
    context.sticky_error = thread.last_error = cudaSuccess;
    context.is_used_by_runtime = context.has_explained = thread.is_bound = false;
    memset(context.preferences, 0, sizeof context.preferences);
    pthread_mutex_unlock(&context.lock);
    return cudaSuccess;
}

void context_begin_driver_call(void)
{
    thread.is_in_driver_call = true;
}

void context_end_driver_call(void)
{
    thread.is_in_driver_call = false;
}

bool context_is_bound_here(void)
{
    return thread.is_bound;
}

void context_unbind(void)
{
    thread.is_bound = false;
}

bool context_is_used_by_runtime(void)
{
    pthread_mutex_lock(&context.lock);
    bool is_used = context.is_used_by_runtime;
    pthread_mutex_unlock(&context.lock);
    return is_used;
}

uint64_t context_preference(Preference which)
{
    pthread_mutex_lock(&context.lock);
    uint64_t value = context.preferences[which];
    pthread_mutex_unlock(&context.lock);
    return value;
}

void context_set_preference(Preference which, uint64_t value)
{
    pthread_mutex_lock(&context.lock);
    context.preferences[which] = value;
    pthread_mutex_unlock(&context.lock);
}

cudaError_t cudaPeekAtLastError(void)
{
    pthread_mutex_lock(&context.lock);
    cudaError_t sticky_error = context.sticky_error;
    pthread_mutex_unlock(&context.lock);
    return sticky_error ? sticky_error : thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = cudaPeekAtLastError();
    thread.last_error = cudaSuccess;
    return error;
}
