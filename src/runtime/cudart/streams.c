/* streams.c - the runtime API's streams and host functions. */
#include "runtime/cudart/streams.h"

#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/handles.h"
#include "runtime/cudart/pools.h"

#include <stdlib.h>

static THREAD_LOCAL struct {
    bool defaults_to_own;
    cudaStream_t own[MAX_DEVICES]; /* for cudaStreamPerThread */
} thread;

/* Its destructor runs when a thread that has a stream of its own ends. */
static struct {
    pthread_once_t once;
    pthread_key_t key;
    bool exists;
} thread_ending = {.once = PTHREAD_ONCE_INIT};

static void destroy_stream(void *object)
{
    CudaStream *stream = object;
    capture_leave(stream);
    stream_destroy(stream->stream);
    free(stream);
}

static const HandleKind stream_kind = {destroy_stream};

static void destroy_own_streams(void *own)
{
    for (int ordinal = 0; ordinal < MAX_DEVICES && !context_is_inherited(); ordinal++)
        handle_destroy(&stream_kind, ((cudaStream_t *)own)[ordinal]);
}

static void create_key(void)
{
    thread_ending.exists = !pthread_key_create(&thread_ending.key, destroy_own_streams);
}

void streams_forget_threads(void)
{
    if (thread_ending.exists)
        pthread_key_delete(thread_ending.key);
    thread_ending.exists = false;
}

unsigned long long stream_next_id(void)
{
    static unsigned long long last;
    return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

static cudaStream_t create(Context *context, unsigned flags)
{
    CudaStream *created = malloc(sizeof *created);
    Stream *stream = created ? stream_create(context->device, flags != cudaStreamNonBlocking) : NULL;
    if (!stream) {
        free(created);
        return NULL;
    }
    *created = (CudaStream){.context = context, .stream = stream, .flags = flags, .id = stream_next_id()};
    return handle_create(&stream_kind, created, context);
}

static CudaStream *own_stream(Context *context)
{
    cudaStream_t *handle = &thread.own[context->ordinal];
    CudaStream *stream = handle_object(&stream_kind, *handle);
    if (stream)
        return stream;
    pthread_once(&thread_ending.once, create_key);
    if (thread_ending.exists)
        pthread_setspecific(thread_ending.key, (void *)thread.own);
    *handle = create(context, cudaStreamDefault);
    return handle_object(&stream_kind, *handle);
}

void stream_default_to_own(bool is_own)
{
    thread.defaults_to_own = is_own;
}

cudaStream_t stream_handle_meant(cudaStream_t handle)
{
    return !handle && thread.defaults_to_own ? cudaStreamPerThread : handle;
}

cudaError_t stream_find(cudaStream_t handle, CudaStream **stream)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    handle = stream_handle_meant(handle);
    if (!handle || handle == cudaStreamLegacy)
        *stream = &context->legacy_stream;
    else
        *stream = handle == cudaStreamPerThread ? own_stream(context) : handle_object(&stream_kind, handle);
    return *stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t stream_enter(cudaStream_t handle, CudaStream **stream)
{
    cudaError_t error = stream_find(handle, stream);
    return error || *stream != &(*stream)->context->legacy_stream ? error : capture_forbid_legacy((*stream)->context);
}

cudaError_t stream_enqueue(CudaStream *stream, Work *work)
{
    if (stream_is_captured(stream))
        return capture_add(stream, work);
    return error_from(stream_send(stream->stream, work->command));
}

cudaError_t stream_call(CudaStream *stream, HostFunction *function, const void *data, size_t size)
{
    return error_from(stream_send(stream->stream, command_to_call(function, data, size)));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    Context *context;
    cudaError_t error = stream && flags <= cudaStreamNonBlocking ? context_enter(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    *stream = create(context, flags);
    return *stream ? cudaSuccess : cudaErrorMemoryAllocation;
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
    return context_check();
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    CudaStream *found;
    cudaError_t error = priority ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (!error)
        *priority = 0;
    return error;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    CudaStream *found;
    cudaError_t error = flags ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (!error)
        *flags = found->flags;
    return error;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *streamId)
{
    CudaStream *found;
    cudaError_t error = streamId ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (!error)
        *streamId = found->id;
    return error;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    cudaError_t error = context_check();
    return error || handle_destroy(&stream_kind, stream) ? error : cudaErrorInvalidResourceHandle;
}

/* For the calls that make no sense in a graph. */
static cudaError_t enter_uncaptured(cudaStream_t handle, CudaStream **stream)
{
    cudaError_t error = stream_enter(handle, stream);
    return error || !stream_is_captured(*stream) ? error : capture_refuse(*stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    CudaStream *found;
    cudaError_t error = enter_uncaptured(stream, &found);
    if (!error && !(error = error_from(stream_wait(found->stream))))
        pools_settle(found->context);
    return error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    CudaStream *found;
    bool is_idle = false;
    cudaError_t error = enter_uncaptured(stream, &found);
    if (!error)
        error = error_from(stream_query(found->stream, &is_idle));
    return error || is_idle ? error : cudaErrorNotReady;
}

typedef struct {
    cudaStreamCallback_t callback;
    cudaHostFn_t function;
    cudaStream_t stream;
    void *data;
    int ordinal; /* of the device whose kernels' output comes first */
} HostCall;

/* A callback hears of a failure; a host function is not called after one. */
static void call_host(const void *data, BarracudaStatus status)
{
    const HostCall *call = data;
    const Context *context = context_if_open(call->ordinal);
    if (context) {
        output_print(&context->device->output);
        status = status == BARRACUDA_TRAP ? device_status(context->device) : status;
    }
    if (call->callback)
        call->callback(call->stream, error_from(status), call->data);
    else if (!status)
        call->function(call->data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData, unsigned flags)
{
    CudaStream *found;
    cudaError_t error = callback && !flags ? enter_uncaptured(stream, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    HostCall call = {callback, NULL, stream, userData, found->context->ordinal};
    return stream_call(found, call_host, &call, sizeof call);
}

cudaError_t host_function_work(cudaHostFn_t function, void *data, Work *work)
{
    HostCall call = {NULL, function, NULL, data, context_current().ordinal};
    *work = (Work){.type = cudaGraphNodeTypeHost, .as.host = {function, data}};
    if (!function)
        return cudaErrorInvalidValue;
    work->command = command_to_call(call_host, &call, sizeof call);
    return work->command ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    CudaStream *found;
    Work work;
    cudaError_t error = stream_enter(stream, &found);
    if (error || (error = host_function_work(fn, userData, &work)))
        return error;
    return stream_enqueue(found, &work);
}
