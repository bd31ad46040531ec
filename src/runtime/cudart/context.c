/* context.c - opening and closing devices, and each thread's stack of contexts. */
#include "runtime/cudart/context.h"

#include "runtime/cudart/failures.h"
#include "runtime/cudart/handles.h"
#include "runtime/cudart/mapping.h"
#include "runtime/cudart/pools.h"
#include "runtime/cudart/references.h"
#include "runtime/cudart/registry.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

enum { MAX_CONTEXT_DEPTH = 64 };

/* The lock is held to change these. They are read without it, as atomics. */
static struct {
    pthread_mutex_t lock;
    Platform *platform;
    Context *contexts[MAX_DEVICES];
    bool is_used_by_runtime[MAX_DEVICES]; /* the address of one is also the name of that primary context */
    bool has_started, is_exiting, is_unloading;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

static THREAD_LOCAL struct {
    cudaError_t last_error;
    unsigned depth;
    Current stack[MAX_CONTEXT_DEPTH];
} thread;

/* CUDA_VISIBLE_DEVICES lists indices, and ends at the first thing that is not one. */
static DeviceChoice visible_devices(void)
{
    char *text = getenv("CUDA_VISIBLE_DEVICES");
    DeviceChoice choice = {.count = 0};
    if (!text)
        return choice_of_all();
    while (choice.count < MAX_DEVICES && *text >= '0' && *text <= '9') {
        unsigned long index = strtoul(text, &text, 10);
        choice.indices[choice.count++] = (unsigned)MIN(index, UINT_MAX);
        text += strspn(text, ", ");
    }
    return choice;
}

static void note_exit(void)
{
    process.is_exiting = true;
}

static BarracudaStatus open_platform(void)
{
    DeviceChoice choice = visible_devices();
    Platform *platform;
    if (!choice.count)
        return FAIL(BARRACUDA_NO_DEVICE, "CUDA_VISIBLE_DEVICES hides every device");
    BarracudaStatus status = platform_open(BARRACUDA_DEVICE_DEFAULT, &choice, registry_first_processor(), &platform);
    if (status)
        return status;
    if (!__atomic_exchange_n(&process.has_started, true, __ATOMIC_RELAXED))
        atexit(note_exit);
    __atomic_store_n(&process.platform, platform, __ATOMIC_RELEASE);
    return BARRACUDA_OK;
}

static Platform *platform_if_open(void)
{
    return __atomic_load_n(&process.platform, __ATOMIC_ACQUIRE);
}

bool context_is_inherited(void)
{
    const Platform *platform = platform_if_open();
    return platform && platform_is_inherited(platform);
}

bool context_has_started(void)
{
    return __atomic_load_n(&process.has_started, __ATOMIC_RELAXED);
}

static cudaError_t check_caller(void)
{
    if (command_is_calling())
        return cudaErrorNotPermitted;
    return context_is_inherited() ? cudaErrorInitializationError : cudaSuccess;
}

cudaError_t context_platform_with(int ordinal, Platform **platform)
{
    cudaError_t error = check_caller();
    if (!error && !platform_if_open()) {
        pthread_mutex_lock(&process.lock);
        error = process.platform ? cudaSuccess : error_from(open_platform());
        pthread_mutex_unlock(&process.lock);
    }
    if (error)
        return error;
    *platform = platform_if_open();
    return (unsigned)ordinal < (*platform)->backend->device_count ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t context_check_ordinal(int ordinal)
{
    Platform *platform;
    return context_platform_with(ordinal, &platform);
}

Context *context_if_open(int ordinal)
{
    return __atomic_load_n(&process.contexts[ordinal], __ATOMIC_ACQUIRE);
}

static bool free_keeper(const Region *region, const void *data)
{
    const Context *context = data;
    bool is_kept =
        region->label.flags & (REGION_OF_POOL | REGION_OF_GRAPH) && (int)region->block.device == context->ordinal;
    if (is_kept)
        free(region->label.keeper);
    return is_kept;
}

static void destroy(Context *context)
{
    references_close(context);
    handles_destroy_owned(context);
    pools_close(context);
    registry_forget_device(context->ordinal);
    memory_remove_each(context->memory, free_keeper, context);
    if (context->guest_stream)
        stream_destroy(context->guest_stream);
    device_close(context->device);
    free(context);
}

static BarracudaStatus create(Platform *platform, int ordinal)
{
    BarracudaDevice *device;
    BarracudaStatus status = device_open(platform, (unsigned)ordinal, &device);
    if (status)
        return status;
    Context *context = malloc(sizeof *context);
    if (!context) {
        device_close(device);
        return FAIL_NO_MEMORY();
    }
    *context = (Context){.ordinal = ordinal,
                         .device = device,
                         .memory = device->memory,
                         .legacy_stream = {context, device->streams.default_stream, .id = stream_next_id()},
                         .hints = {[HINT_SYNC_DEPTH] = 2, [HINT_PENDING_LAUNCHES] = 2048, [HINT_FETCH_BYTES] = 64}};
    device->children.answer = context_answer_kernels;
    device->children.owner = context;
    bool has_guests = platform->backend->device_count > 1;
    if (!pools_open(context) || (has_guests && !(context->guest_stream = stream_create(device, false)))) {
        destroy(context);
        return FAIL_NO_MEMORY();
    }
    __atomic_store_n(&process.contexts[ordinal], context, __ATOMIC_RELEASE);
    return BARRACUDA_OK;
}

cudaError_t context_open_ordinal(int ordinal, Context **context)
{
    Platform *platform;
    BarracudaStatus status = BARRACUDA_OK;
    cudaError_t error = context_platform_with(ordinal, &platform);
    if (error)
        return error;
    if (!context_if_open(ordinal)) {
        pthread_mutex_lock(&process.lock);
        status = process.contexts[ordinal] ? BARRACUDA_OK : create(platform, ordinal);
        pthread_mutex_unlock(&process.lock);
    }
    *context = context_if_open(ordinal);
    return error_from(status ? status : registry_pin_managed(platform));
}

cudaError_t context_open(Context **context)
{
    cudaError_t error = context_open_ordinal(context_current().ordinal, context);
    return error || thread.depth ? error : context_push(context_primary(0));
}

/* The wait prints what the failed kernel has to say. */
cudaError_t context_enter(Context **context)
{
    cudaError_t error = context_open(context);
    if (error || !device_status((*context)->device))
        return error;
    return error_from(streams_wait((*context)->device));
}

cudaError_t context_check(void)
{
    Context *context;
    return context_enter(&context);
}

/* A copy that a peer has queued may still use the device's memory. The lock is held. */
static void close_context(int ordinal)
{
    Context *context = process.contexts[ordinal];
    if (!context)
        return;
    error_from(streams_wait(context->device));
    DeviceSet users = memory_users(context->memory, &(Block){.device = (unsigned)ordinal});
    for (int other = 0; other < MAX_DEVICES; other++) {
        Context *peer = other == ordinal ? NULL : process.contexts[other];
        if (peer && set_has(users, (unsigned)other))
            streams_wait(peer->device);
        if (peer)
            __atomic_and_fetch(&peer->peers, ~(1U << ordinal), __ATOMIC_RELAXED);
    }
    __atomic_store_n(&process.contexts[ordinal], NULL, __ATOMIC_RELEASE);
    __atomic_store_n(&process.is_used_by_runtime[ordinal], false, __ATOMIC_RELAXED);
    destroy(context);
}

static void close_platform(void)
{
    Platform *platform = process.platform;
    __atomic_store_n(&process.platform, NULL, __ATOMIC_RELEASE);
    registry_forget_platform();
    mapping_close(platform);
    platform_close(platform);
}

/* Where there are other devices, other threads may be using the platform. */
cudaError_t context_reset(int ordinal)
{
    cudaError_t error = check_caller();
    if (error)
        return error;
    pthread_mutex_lock(&process.lock);
    close_context(ordinal);
    if (process.platform && process.platform->backend->device_count == 1)
        close_platform();
    pthread_mutex_unlock(&process.lock);
    error_explain_afresh();
    return cudaSuccess;
}

/* A library's destructors run at exit, and at dlclose. Only at dlclose does this one come before its exit handlers. */
__attribute__((destructor)) static void notice_unloading(void)
{
    process.is_unloading = process.has_started && !process.is_exiting;
}

/* No thread may be left in code that is about to go. With this priority, the library's own objects have gone before. */
__attribute__((destructor(101))) static void unload(void)
{
    if (!process.is_unloading || check_caller())
        return;
    pthread_mutex_lock(&process.lock);
    for (int ordinal = 0; ordinal < MAX_DEVICES; ordinal++)
        close_context(ordinal);
    if (process.platform)
        close_platform();
    pthread_mutex_unlock(&process.lock);
    streams_forget_threads();
    registry_close();
    handles_close();
}

Current context_current(void)
{
    return thread.depth ? thread.stack[thread.depth - 1] : (Current){NULL, 0};
}

Current context_primary(int ordinal)
{
    return (Current){&process.is_used_by_runtime[ordinal], ordinal};
}

cudaError_t context_push(Current current)
{
    if (thread.depth == MAX_CONTEXT_DEPTH)
        return cudaErrorMemoryAllocation;
    thread.stack[thread.depth++] = current;
    return cudaSuccess;
}

void context_pop(void)
{
    thread.depth -= thread.depth > 0;
}

bool context_is_used_by_runtime(int ordinal)
{
    return __atomic_load_n(&process.is_used_by_runtime[ordinal], __ATOMIC_RELAXED);
}

cudaError_t context_allocate(Context *context, Block *block, Label label)
{
    block->device = (unsigned)context->ordinal;
    label.context = label.keeper ? NULL : context_current().name;
    BarracudaStatus status = memory_add(context->memory, block, label);
    if (status == BARRACUDA_OUT_OF_MEMORY && block->kind == MEMORY_DEVICE && pools_give_back(context))
        status = memory_add(context->memory, block, label);
    return error_from(status);
}

cudaError_t context_wait_for(DeviceSet devices)
{
    cudaError_t error = cudaSuccess;
    for (int ordinal = 0; ordinal < MAX_DEVICES && devices >> ordinal; ordinal++) {
        const Context *context = set_has(devices, (unsigned)ordinal) ? context_if_open(ordinal) : NULL;
        BarracudaStatus status = context ? streams_wait(context->device) : BARRACUDA_OK;
        /* Another device's failure is not this thread's business, and that device runs nothing more. */
        if (!error && (ordinal == context_current().ordinal || !is_kernel_failure(status)))
            error = error_from(status);
    }
    return error;
}

size_t context_hint(const Context *context, Hint hint)
{
    return __atomic_load_n(&context->hints[hint], __ATOMIC_RELAXED);
}

void context_set_hint(Context *context, Hint hint, size_t value)
{
    __atomic_store_n(&context->hints[hint], value, __ATOMIC_RELAXED);
}

cudaError_t context_record(cudaError_t error)
{
    Current current = context_current();
    if (current.name == context_primary(current.ordinal).name && !context_is_used_by_runtime(current.ordinal) &&
        context_if_open(current.ordinal))
        __atomic_store_n(&process.is_used_by_runtime[current.ordinal], true, __ATOMIC_RELAXED);
    if (error && error != cudaErrorNotReady)
        thread.last_error = error;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    failures_notice(thread.last_error);
    return thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = cudaPeekAtLastError();
    thread.last_error = cudaSuccess;
    return error;
}
