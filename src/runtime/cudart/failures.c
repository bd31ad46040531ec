/* failures.c - follows each thread's latest failure. See failures.h. */
#include "runtime/cudart/failures.h"

#include "runtime/cudart/function.h"

static THREAD_LOCAL struct {
    cudaError_t held, explained;
} thread;

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool gives_work(const char *call)
{
    return starts_with(call, "cudaMemcpy") || starts_with(call, "cudaMemset") || starts_with(call, "cudaLaunch") ||
           starts_with(call, "cudaGraphLaunch");
}

/* The thread's device, if it is being checked. */
static BarracudaDevice *checked_device(void)
{
    const Context *context = context_is_inherited() ? NULL : context_if_open(context_current().ordinal);
    return context && context->device->backend->checks_memory ? context->device : NULL;
}

static void settle(bool is_ignored)
{
    const BarracudaDevice *device = thread.held ? checked_device() : NULL;
    if (device)
        device->backend->calls->settle_failure(device->backend, is_ignored);
    thread.held = cudaSuccess;
}

/* Once a kernel has failed, every call does. That has been said already. */
static void hold(const char *call, const void *stub, const char *details, cudaError_t error)
{
    BarracudaDevice *device = checked_device();
    char text[2 * STATUS_TEXT_BYTES];
    if (!device)
        return;
    snprintf(text, sizeof text, "It failed with %s:\n  %s.%s", cudaGetErrorName(error),
             thread.explained == error ? barracuda_last_error() : cudaGetErrorString(error), details);
    if (device_status(device))
        return;
    Function *function;
    uint64_t descriptor = stub && !function_find(stub, &function) ? function->kernel->descriptor : 0;
    device->backend->calls->hold_failure(device->backend, call, descriptor, text);
    thread.held = error;
}

/* A program may clean up before it says what went wrong, so a free that succeeds settles nothing. */
cudaError_t failures_end_call(const char *call, cudaError_t error)
{
    if ((error || thread.held) && (gives_work(call) || (error && starts_with(call, "cudaFree")))) {
        settle(true);
        if (error)
            hold(call, NULL, "", error);
    }
    thread.explained = cudaSuccess;
    return context_record(error);
}

void failures_end_launch(const void *stub, const BarracudaLaunch *shape, cudaError_t error)
{
    settle(true);
    if (error) {
        const uint32_t *grid = shape->grid, *block = shape->block;
        char details[200];
        snprintf(details, sizeof details,
                 "\n  It asked for (%u,%u,%u) blocks of (%u,%u,%u) threads, and %zu bytes of dynamic shared memory.",
                 grid[0], grid[1], grid[2], block[0], block[1], block[2], shape->shared_bytes);
        hold(NULL, stub, details, error);
    }
    thread.explained = cudaSuccess;
    context_record(error);
}

void failures_note_reason(cudaError_t error)
{
    thread.explained = error;
}

void failures_notice(cudaError_t error)
{
    if (error == thread.held)
        settle(false);
}
