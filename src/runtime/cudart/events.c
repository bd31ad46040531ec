/* events.c - an event is the fence that was last recorded in it or, during a capture, a set of nodes. */
#include "runtime/cudart/events.h"

#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/handles.h"
#include "runtime/cudart/pools.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

typedef struct {
    const Context *context;
    bool is_timed;
    Fence *fence; /* NULL until the first record */
    CapturePoint captured;
} Event;

static pthread_mutex_t record_lock = PTHREAD_MUTEX_INITIALIZER;

static void destroy_event(void *object)
{
    Event *event = object;
    fence_release(event->fence);
    list_free(&event->captured.after);
    free(event);
}

static const HandleKind event_kind = {destroy_event};

static cudaError_t find_event(cudaEvent_t handle, Event **event)
{
    cudaError_t error = context_check();
    *event = error ? NULL : handle_object(&event_kind, handle);
    return error || *event ? error : cudaErrorInvalidResourceHandle;
}

cudaError_t event_work(enum cudaGraphNodeType type, cudaEvent_t event, Work *work)
{
    *work = (Work){.type = type, .as.event = event};
    return handle_object(&event_kind, event) ? cudaSuccess : cudaErrorInvalidValue;
}

static void set_fence(Event *event, Fence *fence)
{
    pthread_mutex_lock(&record_lock);
    SWAP(Fence *, event->fence, fence);
    event->captured.capture_id = 0;
    pthread_mutex_unlock(&record_lock);
    fence_release(fence);
}

cudaError_t event_set_fence(cudaEvent_t handle, Fence *fence)
{
    Event *event = handle_object(&event_kind, handle);
    if (event)
        set_fence(event, fence);
    else
        fence_release(fence);
    return event ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t event_get_fence(cudaEvent_t handle, Fence **fence)
{
    const Event *event = handle_object(&event_kind, handle);
    pthread_mutex_lock(&record_lock);
    *fence = event ? fence_retain(event->fence) : NULL;
    pthread_mutex_unlock(&record_lock);
    return event ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

/* What the host can ask about: the event as it is now, whatever is recorded later. */
typedef struct {
    Fence *fence; /* the caller releases it */
    Context *context;
    bool is_timed;
} Record;

static cudaError_t latest_record(cudaEvent_t handle, Record *record)
{
    Event *event;
    cudaError_t error = find_event(handle, &event);
    *record = (Record){NULL, NULL, false};
    if (error)
        return error;
    pthread_mutex_lock(&record_lock);
    if (event->captured.capture_id)
        error = capture_refuse_point(&event->captured);
    else if (event->fence && (record->context = context_if_open((int)event->fence->device)))
        record->fence = fence_retain(event->fence);
    record->is_timed = event->is_timed;
    pthread_mutex_unlock(&record_lock);
    return error;
}

static cudaError_t query(const Record *record)
{
    bool is_passed;
    cudaError_t error = error_from(fence_query(record->context->device, record->fence, &is_passed));
    return error || is_passed ? error : cudaErrorNotReady;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    Context *context;
    bool is_valid = event && flags <= (cudaEventBlockingSync | cudaEventDisableTiming);
    cudaError_t error = is_valid ? context_enter(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    Event *created = malloc(sizeof *created);
    if (!created)
        return cudaErrorMemoryAllocation;
    *created = (Event){.context = context, .is_timed = !(flags & cudaEventDisableTiming)};
    *event = handle_create(&event_kind, created, context);
    return *event ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    cudaError_t error = context_check();
    return error || handle_destroy(&event_kind, event) ? error : cudaErrorInvalidResourceHandle;
}

/* An external record or wait becomes a node. Any other only shapes the graph. */
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    Event *target;
    CudaStream *found;
    Fence *fence;
    cudaError_t error = flags > cudaEventRecordExternal ? cudaErrorInvalidValue : find_event(event, &target);
    if (error || (error = stream_enter(stream, &found)))
        return error;
    if (found->context != target->context)
        return cudaErrorInvalidResourceHandle;
    if (flags)
        return stream_is_captured(found)
                   ? capture_add(found, &(Work){.type = cudaGraphNodeTypeEventRecord, .as.event = event})
                   : cudaErrorIllegalState;
    if (stream_is_captured(found)) {
        pthread_mutex_lock(&record_lock);
        error = capture_mark(found, &target->captured);
        pthread_mutex_unlock(&record_lock);
    } else if (!(error = error_from(stream_submit(found->stream, (Submission){.signal = &fence})))) {
        set_fence(target, fence);
    }
    return error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    CudaStream *found;
    Event *awaited;
    Fence *fence = NULL;
    cudaError_t error = flags > cudaEventWaitExternal ? cudaErrorInvalidValue : stream_enter(stream, &found);
    if (error || (error = find_event(event, &awaited)))
        return error;
    if (flags)
        return stream_is_captured(found)
                   ? capture_add(found, &(Work){.type = cudaGraphNodeTypeWaitEvent, .as.event = event})
                   : cudaErrorIllegalState;
    pthread_mutex_lock(&record_lock);
    if (awaited->captured.capture_id || (awaited->fence && stream_is_captured(found)))
        error = capture_follow(found, &awaited->captured);
    else
        fence = fence_retain(awaited->fence);
    pthread_mutex_unlock(&record_lock);
    if (fence)
        error = error_from(stream_submit(found->stream, (Submission){.wait = fence}));
    fence_release(fence);
    return error;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    Record record;
    cudaError_t error = latest_record(event, &record);
    if (record.fence)
        error = query(&record);
    fence_release(record.fence);
    return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    Record record;
    cudaError_t error = latest_record(event, &record);
    if (record.fence && !(error = error_from(fence_wait(record.context->device, record.fence))))
        pools_settle(record.context);
    fence_release(record.fence);
    return error;
}

static cudaError_t time_of(cudaEvent_t event, double *time)
{
    Record record;
    cudaError_t error = latest_record(event, &record);
    if (!error && !(error = record.fence && record.is_timed ? query(&record) : cudaErrorInvalidResourceHandle))
        *time = record.fence->backend->calls->time_of(record.fence);
    fence_release(record.fence);
    return error;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    double start_time = 0, end_time = 0;
    cudaError_t error = ms ? time_of(start, &start_time) : cudaErrorInvalidValue;
    if (!error && !(error = time_of(end, &end_time)))
        *ms = (float)((end_time - start_time) * 1000);
    return error;
}
