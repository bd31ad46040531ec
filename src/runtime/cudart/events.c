/* An event is the fence that was last recorded in it. */
#include "runtime/cudart/handles.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

typedef struct {
    Fence *fence; /* NULL until the first record */
    bool is_timed;
} Event;

static pthread_mutex_t record_lock = PTHREAD_MUTEX_INITIALIZER;

static void release_fence(Event *event)
{
    if (event->fence)
        fence_release(event->fence);
}

static void destroy_event(void *event)
{
    release_fence(event);
    free(event);
}

static const HandleKind event_kind = {destroy_event};

static cudaError_t find_event(cudaEvent_t handle, Event **event)
{
    cudaError_t error = context_check();
    *event = handle_object(&event_kind, handle);
    return error || *event ? error : cudaErrorInvalidResourceHandle;
}

/* The event as it is now, whatever is recorded later. The caller releases the fence, after a failure too. */
static cudaError_t snapshot(cudaEvent_t handle, Event *copy)
{
    Event *event;
    cudaError_t error = find_event(handle, &event);
    *copy = (Event){NULL, false};
    if (error)
        return error;
    pthread_mutex_lock(&record_lock);
    *copy = (Event){event->fence ? fence_retain(event->fence) : NULL, event->is_timed};
    pthread_mutex_unlock(&record_lock);
    return cudaSuccess;
}

static cudaError_t query(Fence *fence, double *time)
{
    bool is_passed;
    cudaError_t error = error_from(fence_query(fence, &is_passed, time));
    return error || is_passed ? error : cudaErrorNotReady;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    bool is_valid = event && flags <= (cudaEventBlockingSync | cudaEventDisableTiming);
    cudaError_t error = is_valid ? context_check() : cudaErrorInvalidValue;
    if (error)
        return finish(error);
    Event *created = malloc(sizeof *created);
    if (!created)
        return finish(cudaErrorMemoryAllocation);
    *created = (Event){NULL, !(flags & cudaEventDisableTiming)};
    *event = handle_create(&event_kind, created);
    return finish(*event ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    cudaError_t error = context_check();
    return finish(error || handle_destroy(&event_kind, event) ? error : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    Event *target;
    Stream *queue;
    Fence *fence;
    cudaError_t error = find_event(event, &target);
    if (error || (error = stream_enter(stream, &queue)) || (error = error_from(stream_signal(queue, &fence))))
        return finish(error);
    pthread_mutex_lock(&record_lock);
    release_fence(target);
    target->fence = fence;
    pthread_mutex_unlock(&record_lock);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    return flags ? finish(cudaErrorInvalidValue) : cudaEventRecord(event, stream);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    Event now;
    double time;
    cudaError_t error = snapshot(event, &now);
    if (now.fence)
        error = query(now.fence, &time);
    release_fence(&now);
    return finish(error);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    Event now;
    cudaError_t error = snapshot(event, &now);
    if (now.fence)
        error = error_from(fence_wait(now.fence));
    release_fence(&now);
    return finish(error);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    Stream *queue;
    Event now;
    cudaError_t error = flags ? cudaErrorInvalidValue : stream_enter(stream, &queue);
    if (error)
        return finish(error);
    error = snapshot(event, &now);
    if (now.fence)
        error = error_from(stream_await(queue, now.fence));
    release_fence(&now);
    return finish(error);
}

static cudaError_t time_of(cudaEvent_t event, double *time)
{
    Event now;
    cudaError_t error = snapshot(event, &now);
    if (!error)
        error = now.fence && now.is_timed ? query(now.fence, time) : cudaErrorInvalidResourceHandle;
    release_fence(&now);
    return error;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    double start_time = 0, end_time = 0;
    cudaError_t error = ms ? time_of(start, &start_time) : cudaErrorInvalidValue;
    if (!error && !(error = time_of(end, &end_time)))
        *ms = (float)((end_time - start_time) * 1000);
    return finish(error);
}
