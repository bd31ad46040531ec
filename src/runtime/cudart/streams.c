#include "runtime/cudart/streams.h"

#include "runtime/cudart/handles.h"

static void destroy_stream(void *stream)
{
    stream_destroy(stream);
}

static const HandleKind stream_kind = {destroy_stream};

/* Holds each thread's handle for cudaStreamPerThread. */
static struct {
    pthread_once_t once;
    pthread_key_t key;
    bool exists;
} own_streams = {.once = PTHREAD_ONCE_INIT};

static void destroy_own_stream(void *handle)
{
    handle_destroy(&stream_kind, handle);
}

static void create_key(void)
{
    own_streams.exists = !pthread_key_create(&own_streams.key, destroy_own_stream);
}

static cudaStream_t create(BarracudaDevice *device, bool is_blocking)
{
    Stream *stream = stream_create(device->scheduler, is_blocking);
    return stream ? handle_create(&stream_kind, stream) : NULL;
}

static cudaStream_t own_stream(BarracudaDevice *device)
{
    pthread_once(&own_streams.once, create_key);
    if (!own_streams.exists)
        return NULL;
    if (!handle_object(&stream_kind, pthread_getspecific(own_streams.key)))
        pthread_setspecific(own_streams.key, create(device, true));
    return pthread_getspecific(own_streams.key);
}

cudaError_t stream_for(BarracudaDevice *device, cudaStream_t handle, Stream **stream)
{
    if (!handle || handle == cudaStreamLegacy)
        *stream = scheduler_default_stream(device->scheduler);
    else
        *stream = handle_object(&stream_kind, handle == cudaStreamPerThread ? own_stream(device) : handle);
    return *stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t stream_enter(cudaStream_t handle, Stream **stream)
{
    BarracudaDevice *device;
    cudaError_t error = context_enter(&device);
    return error ? error : stream_for(device, handle, stream);
}

cudaError_t stream_call(Stream *stream, void (*function)(void *, BarracudaStatus), const void *data, size_t size)
{
    Task *task = task_create(TASK_CALL, size);
    if (!task)
        return cudaErrorMemoryAllocation;
    task->as.call.function = function;
    memcpy(task + 1, data, size);
    return error_from(stream_submit(stream, task));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    BarracudaDevice *device;
    cudaError_t error = stream && flags <= cudaStreamNonBlocking ? context_enter(&device) : cudaErrorInvalidValue;
    if (error)
        return finish(error);
    *stream = create(device, flags != cudaStreamNonBlocking);
    return finish(*stream ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

/* There is one priority, 0, and CUDA clamps a priority to the range that exists. */
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    if (leastPriority)
        *leastPriority = 0;
    if (greatestPriority)
        *greatestPriority = 0;
    return finish(context_check());
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    Stream *queue;
    cudaError_t error = priority ? stream_enter(stream, &queue) : cudaErrorInvalidValue;
    if (!error)
        *priority = 0;
    return finish(error);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    Stream *queue;
    cudaError_t error = flags ? stream_enter(stream, &queue) : cudaErrorInvalidValue;
    if (!error)
        *flags = stream_is_independent(queue) ? cudaStreamNonBlocking : cudaStreamDefault;
    return finish(error);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    cudaError_t error = context_check();
    return finish(error || handle_destroy(&stream_kind, stream) ? error : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    Stream *queue;
    cudaError_t error = stream_enter(stream, &queue);
    return finish(error ? error : error_from(stream_wait(queue)));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    Stream *queue;
    bool is_idle = false;
    cudaError_t error = stream_enter(stream, &queue);
    if (!error)
        error = error_from(stream_query(queue, &is_idle));
    return finish(error || is_idle ? error : cudaErrorNotReady);
}

typedef struct {
    cudaStreamCallback_t callback;
    cudaHostFn_t function;
    cudaStream_t stream;
    void *data;
} HostCall;

/* A callback hears of a failure; a host function is not called after one. */
static void call_host(void *data, BarracudaStatus status)
{
    const HostCall *call = data;
    if (call->callback)
        call->callback(call->stream, error_from(status), call->data);
    else if (!status)
        call->function(call->data);
}

static cudaError_t submit_host_call(HostCall call)
{
    Stream *queue;
    cudaError_t error = call.callback || call.function ? stream_enter(call.stream, &queue) : cudaErrorInvalidValue;
    return error ? error : stream_call(queue, call_host, &call, sizeof call);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData, unsigned flags)
{
    return finish(flags ? cudaErrorInvalidValue : submit_host_call((HostCall){callback, NULL, stream, userData}));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    return finish(submit_host_call((HostCall){NULL, fn, stream, userData}));
}
