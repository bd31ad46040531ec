/* capture.c - one lock guards all captures; the static functions expect it to be held. */
#include "runtime/cudart/graph/capture.h"

#include "runtime/cudart/graph/graph.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

typedef struct Capture {
    struct Capture *next;
    unsigned long long id;
    Graph *graph;
    cudaGraph_t lent; /* its handle, if the graph is not the capture's own. The program may destroy it */
    List streams;     /* the first is where it began */
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    bool is_spoilt;
} Capture;

static struct {
    pthread_mutex_t lock;
    Capture *first;
    unsigned count; /* also read without the lock */
} captures = {.lock = PTHREAD_MUTEX_INITIALIZER};

static THREAD_LOCAL enum cudaStreamCaptureMode thread_mode;

static cudaError_t unlock(cudaError_t error)
{
    pthread_mutex_unlock(&captures.lock);
    return error;
}

static cudaError_t spoil(Capture *capture, cudaError_t error)
{
    if (capture)
        capture->is_spoilt = true;
    return error;
}

static cudaError_t check_active(const CudaStream *stream)
{
    if (!stream->capture)
        return cudaErrorIllegalState;
    if (stream->capture->lent && !graph_find(stream->capture->lent))
        stream->capture->is_spoilt = true;
    return stream->capture->is_spoilt ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

static bool join(Capture *capture, CudaStream *stream)
{
    if (!list_add(&capture->streams, stream))
        return false;
    __atomic_store_n(&stream->capture, capture, __ATOMIC_RELEASE);
    return true;
}

static void part(CudaStream *stream)
{
    list_free(&stream->after);
    __atomic_store_n(&stream->capture, NULL, __ATOMIC_RELEASE);
}

static void end(Capture *capture)
{
    Capture **link = &captures.first;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    __atomic_sub_fetch(&captures.count, 1, __ATOMIC_RELAXED);
    for (size_t i = 0; i < capture->streams.count; i++)
        part(capture->streams.items[i]);
    list_free(&capture->streams);
    if (!capture->lent)
        graph_destroy(capture->graph);
    free(capture);
}

static Capture *capture_numbered(unsigned long long id)
{
    Capture *capture = captures.first;
    while (capture && capture->id != id)
        capture = capture->next;
    return capture;
}

cudaError_t capture_add(CudaStream *stream, Work *work)
{
    cudaGraphNode_t node;
    pthread_mutex_lock(&captures.lock);
    cudaError_t error = check_active(stream);
    if (error) {
        work_release(work);
        return unlock(error);
    }
    error = graph_add_node(stream->capture->graph, (cudaGraphNode_t *)stream->after.items, stream->after.count, work,
                           &node);
    if (!error && !list_assign(&stream->after, (void *[]){node}, 1))
        error = cudaErrorMemoryAllocation;
    return unlock(error ? spoil(stream->capture, error) : error);
}

cudaError_t capture_mark(CudaStream *stream, CapturePoint *point)
{
    pthread_mutex_lock(&captures.lock);
    cudaError_t error = check_active(stream);
    if (error)
        return unlock(error);
    point->capture_id = stream->capture->id;
    if (!list_assign(&point->after, stream->after.items, stream->after.count))
        error = spoil(stream->capture, cudaErrorMemoryAllocation);
    return unlock(error);
}

static cudaError_t depend_on(CudaStream *stream, void *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list_has(&stream->after, nodes[i]) && !list_add(&stream->after, nodes[i]))
            return spoil(stream->capture, cudaErrorMemoryAllocation);
    return cudaSuccess;
}

cudaError_t capture_follow(CudaStream *stream, const CapturePoint *point)
{
    pthread_mutex_lock(&captures.lock);
    Capture *capture = capture_numbered(point->capture_id);
    if (!point->capture_id)
        return unlock(spoil(stream->capture, cudaErrorStreamCaptureIsolation));
    if (!capture)
        return unlock(cudaErrorInvalidValue);
    if (stream == &stream->context->legacy_stream)
        return unlock(spoil(capture, cudaErrorStreamCaptureImplicit));
    if (stream->capture && stream->capture != capture)
        return unlock(spoil(capture, spoil(stream->capture, cudaErrorStreamCaptureMerge)));
    if (!stream->capture && !join(capture, stream))
        return unlock(spoil(capture, cudaErrorMemoryAllocation));
    cudaError_t error = check_active(stream);
    return unlock(error ? error : depend_on(stream, point->after.items, point->after.count));
}

void capture_leave(CudaStream *stream)
{
    pthread_mutex_lock(&captures.lock);
    Capture *capture = stream->capture;
    if (capture && capture->streams.items[0] == stream) {
        end(capture);
    } else if (capture) {
        list_remove(&capture->streams, stream);
        part(stream);
    }
    pthread_mutex_unlock(&captures.lock);
}

cudaError_t capture_refuse(CudaStream *stream)
{
    pthread_mutex_lock(&captures.lock);
    return unlock(spoil(stream->capture, cudaErrorStreamCaptureUnsupported));
}

cudaError_t capture_refuse_point(const CapturePoint *point)
{
    pthread_mutex_lock(&captures.lock);
    Capture *capture = capture_numbered(point->capture_id);
    return unlock(capture ? spoil(capture, cudaErrorCapturedEvent) : cudaErrorInvalidValue);
}

/* Takes the lock itself, if there is any capture. */
static cudaError_t forbid(bool (*is_met)(const Capture *, const CudaStream *, const Context *), const Context *context,
                          cudaError_t if_met)
{
    cudaError_t error = cudaSuccess;
    if (!__atomic_load_n(&captures.count, __ATOMIC_RELAXED))
        return error;
    pthread_mutex_lock(&captures.lock);
    for (Capture *capture = captures.first; capture; capture = capture->next)
        for (size_t i = 0; i < capture->streams.count; i++)
            if (is_met(capture, capture->streams.items[i], context))
                error = spoil(capture, if_met);
    return unlock(error);
}

static bool is_in_context(const Capture *capture, const CudaStream *stream, const Context *context)
{
    (void)capture;
    return stream->context == context;
}

static bool is_blocking_in_context(const Capture *capture, const CudaStream *stream, const Context *context)
{
    return is_in_context(capture, stream, context) && stream->flags != cudaStreamNonBlocking;
}

static bool restricts_this_thread(const Capture *capture, const CudaStream *stream, const Context *context)
{
    (void)stream;
    (void)context;
    if (pthread_equal(capture->thread, pthread_self()))
        return capture->mode != cudaStreamCaptureModeRelaxed && thread_mode != cudaStreamCaptureModeRelaxed;
    return capture->mode == cudaStreamCaptureModeGlobal && thread_mode == cudaStreamCaptureModeGlobal;
}

cudaError_t capture_forbid_legacy(const Context *context)
{
    return forbid(is_blocking_in_context, context, cudaErrorStreamCaptureImplicit);
}

cudaError_t capture_forbid_waiting(const Context *context)
{
    return forbid(is_in_context, context, cudaErrorStreamCaptureUnsupported);
}

cudaError_t capture_forbid_unsafe(void)
{
    return forbid(restricts_this_thread, NULL, cudaErrorStreamCaptureUnsupported);
}

/* Takes the lock itself. Without a graph that is lent, it makes one. */
static cudaError_t begin(cudaStream_t stream, enum cudaStreamCaptureMode mode, Graph *lent,
                         const cudaGraphNode_t *after, size_t after_count)
{
    CudaStream *origin;
    cudaError_t error =
        (unsigned)mode <= cudaStreamCaptureModeRelaxed ? stream_find(stream, &origin) : cudaErrorInvalidValue;
    if (error)
        return error;
    if (origin == &origin->context->legacy_stream)
        return cudaErrorStreamCaptureUnsupported;
    pthread_mutex_lock(&captures.lock);
    if (origin->capture)
        return unlock(cudaErrorIllegalState);
    Capture *capture = malloc(sizeof *capture);
    if (!capture)
        return unlock(cudaErrorMemoryAllocation);
    *capture =
        (Capture){captures.first, stream_next_id(),        lent ? lent : graph_create(), lent ? lent->handle : NULL,
                  .mode = mode,   .thread = pthread_self()};
    captures.first = capture;
    __atomic_add_fetch(&captures.count, 1, __ATOMIC_RELAXED);
    if (capture->graph && join(capture, origin) && !depend_on(origin, (void *const *)after, after_count))
        return unlock(cudaSuccess);
    end(capture);
    return unlock(cudaErrorMemoryAllocation);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    return begin(stream, mode, NULL, NULL, 0);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t afterCount,
                                          enum cudaStreamCaptureMode mode)
{
    Graph *lent = graph_find(graph);
    (void)edges;
    for (size_t i = 0; i < afterCount; i++)
        if (!after || !graph_node(lent, after[i]))
            return cudaErrorInvalidValue;
    return lent ? begin(stream, mode, lent, after, afterCount) : cudaErrorInvalidValue;
}

/* Whatever another stream captured must come before the end of the first. */
static cudaError_t check_joined(const Capture *capture)
{
    const CudaStream *origin = capture->streams.items[0];
    graph_mark_earlier(capture->graph, &origin->after);
    for (size_t i = 1; i < capture->streams.count; i++) {
        const List *after = &((const CudaStream *)capture->streams.items[i])->after;
        for (size_t j = 0; j < after->count; j++) {
            const Node *node = node_find(after->items[j]);
            if (node && !node->is_marked)
                return cudaErrorStreamCaptureUnjoined;
        }
    }
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    CudaStream *origin;
    cudaError_t error = stream_find(stream, &origin);
    if (graph)
        *graph = NULL;
    if (error)
        return error;
    pthread_mutex_lock(&captures.lock);
    Capture *capture = origin->capture;
    if (!capture)
        return unlock(cudaErrorIllegalState);
    if (capture->streams.items[0] != origin)
        return unlock(spoil(capture, cudaErrorStreamCaptureUnmatched));
    if (capture->mode != cudaStreamCaptureModeRelaxed && !pthread_equal(capture->thread, pthread_self()))
        error = cudaErrorStreamCaptureWrongThread;
    if (!error && !(error = check_active(origin)) && !(error = check_joined(capture)) && graph) {
        *graph = capture->lent ? capture->lent : graph_hand_over(capture->graph, origin->context);
        capture->graph = NULL;
    }
    end(capture);
    return unlock(error);
}

/* With the lock held. Asking about the legacy stream is then an error, but spoils nothing. */
static bool has_blocking_capture(const Context *context)
{
    for (const Capture *capture = captures.first; capture; capture = capture->next)
        for (size_t i = 0; i < capture->streams.count; i++)
            if (is_blocking_in_context(capture, capture->streams.items[i], context))
                return true;
    return false;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **after, size_t *afterCount)
{
    CudaStream *found;
    cudaError_t error = status ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    pthread_mutex_lock(&captures.lock);
    if (found == &found->context->legacy_stream && has_blocking_capture(found->context))
        return unlock(cudaErrorStreamCaptureImplicit);
    const Capture *capture = found->capture;
    *status = capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    if (capture && capture->is_spoilt)
        *status = cudaStreamCaptureStatusInvalidated;
    if (id)
        *id = capture ? capture->id : 0;
    if (graph)
        *graph = capture ? capture->lent : NULL;
    if (graph && capture && !capture->lent)
        *graph = capture->graph->handle;
    if (after)
        *after = (const cudaGraphNode_t *)found->after.items;
    if (afterCount)
        *afterCount = found->after.count;
    return unlock(cudaSuccess);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after, size_t afterCount,
                                                unsigned flags)
{
    CudaStream *found;
    bool is_valid = flags <= cudaStreamSetCaptureDependencies && (after || !afterCount);
    cudaError_t error = is_valid ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    pthread_mutex_lock(&captures.lock);
    if ((error = check_active(found)))
        return unlock(error);
    for (size_t i = 0; i < afterCount; i++)
        if (!graph_node(found->capture->graph, after[i]))
            return unlock(cudaErrorInvalidValue);
    if (flags == cudaStreamSetCaptureDependencies)
        found->after.count = 0;
    return unlock(depend_on(found, (void *const *)after, afterCount));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
        return cudaErrorInvalidValue;
    SWAP(enum cudaStreamCaptureMode, *mode, thread_mode);
    return cudaSuccess;
}
