/* stream.c - a stream gets a fence only when something has to wait for it, so a run of launches needs none.
 *
 * The static functions expect the device's lock on its streams to be held. */
#include "runtime/loader/device.h"

#include <stdlib.h>

/* With fewer busy streams than this, none is forgotten until the program waits for it. So the backend hears of every
 * order that the program asks for, whether or not the earlier work has ended, which the race check needs. */
enum { MIN_TIDY_COUNT = 64 };

struct Stream {
    BarracudaDevice *device;
    Queue *queue;
    Fence *end;                   /* after all its work, or NULL if nothing has needed one */
    Stream *next, **link;         /* among the busy streams; the link is NULL if it is not one */
    uint64_t default_submissions; /* how many of the default stream's it has waited for */
    bool is_blocking, is_destroyed;
    bool is_joined; /* the default stream has waited for all its work */
};

static void free_stream(Stream *stream)
{
    stream->queue->backend->calls->close_queue(stream->queue);
    free(stream);
}

static void retire(Stream *stream)
{
    *stream->link = stream->next;
    if (stream->next)
        stream->next->link = stream->link;
    stream->link = NULL;
    stream->device->streams.busy_count--;
    fence_release(stream->end);
    stream->end = NULL;
    if (stream->is_destroyed)
        free_stream(stream);
}

static bool has_ended(const Stream *stream)
{
    return stream->end && fence_is_passed(stream->end);
}

/* The wait returns at once, and tells the backend what the host now knows. */
static void retire_if_ended(Stream *stream)
{
    if (!stream->link || !has_ended(stream))
        return;
    stream->end->backend->calls->wait(stream->end);
    retire(stream);
}

static void retire_all_ended(Streams *streams)
{
    for (Stream *stream = streams->busy, *next; stream; stream = next) {
        next = stream->next;
        retire_if_ended(stream);
    }
    streams->tidy_count = MAX(2 * streams->busy_count, MIN_TIDY_COUNT);
}

static BarracudaStatus submit(Stream *stream, const Submission *submission)
{
    Streams *streams = &stream->device->streams;
    BarracudaStatus status = stream->queue->backend->calls->submit(stream->queue, submission);
    fence_release(stream->end);
    stream->end = !status && submission->signal ? fence_retain(*submission->signal) : NULL;
    stream->is_joined = false;
    streams->default_submissions += stream == streams->default_stream;
    if (!stream->link) {
        stream->next = streams->busy;
        if (stream->next)
            stream->next->link = &stream->next;
        stream->link = &streams->busy;
        streams->busy = stream;
        streams->busy_count++;
    }
    return status;
}

static BarracudaStatus mark_end(Stream *stream)
{
    if (stream->end)
        return BARRACUDA_OK;
    return stream->queue->backend->calls->submit(stream->queue, &(Submission){.signal = &stream->end});
}

static BarracudaStatus follow(Stream *stream, Stream *earlier)
{
    BarracudaStatus status = mark_end(earlier);
    return status ? status : submit(stream, &(Submission){.wait = earlier->end});
}

/* Makes the stream wait for the work that its next command implicitly comes after. */
static BarracudaStatus prepare(Stream *stream)
{
    Streams *streams = &stream->device->streams;
    BarracudaStatus status = device_status(stream->device);
    if (stream == streams->default_stream) {
        for (Stream *other = streams->busy; other && !status; other = other->next) {
            if (other->is_blocking && !other->is_joined)
                status = follow(stream, other);
            other->is_joined = !status;
        }
    } else if (!status && stream->is_blocking && stream->default_submissions != streams->default_submissions) {
        status = streams->default_stream->link ? follow(stream, streams->default_stream) : BARRACUDA_OK;
        stream->default_submissions = status ? 0 : streams->default_submissions;
    }
    return status;
}

bool streams_open(BarracudaDevice *device)
{
    device->streams = (Streams){.default_stream = stream_create(device, false), .tidy_count = MIN_TIDY_COUNT};
    pthread_mutex_init(&device->streams.lock, NULL);
    return device->streams.default_stream != NULL;
}

void streams_close(BarracudaDevice *device)
{
    Streams *streams = &device->streams;
    for (Stream *stream = streams->busy, *next; stream; stream = next) {
        next = stream->next;
        retire(stream);
    }
    if (streams->default_stream)
        free_stream(streams->default_stream);
    pthread_mutex_destroy(&streams->lock);
}

Stream *stream_create(BarracudaDevice *device, bool is_blocking)
{
    Stream *stream = malloc(sizeof *stream);
    Queue *queue = stream ? device->backend->calls->open_queue(device->backend, device->ordinal) : NULL;
    if (!queue) {
        free(stream);
        return NULL;
    }
    *stream = (Stream){.device = device, .queue = queue, .is_blocking = is_blocking};
    return stream;
}

void stream_destroy(Stream *stream)
{
    Streams *streams = &stream->device->streams;
    pthread_mutex_lock(&streams->lock);
    stream->is_destroyed = true;
    if (stream->link)
        mark_end(stream); /* if this fails, whoever waits for the stream tries again */
    else
        free_stream(stream);
    if (streams->busy_count >= streams->tidy_count)
        retire_all_ended(streams);
    pthread_mutex_unlock(&streams->lock);
}

BarracudaStatus stream_submit(Stream *stream, Submission submission)
{
    Streams *streams = &stream->device->streams;
    pthread_mutex_lock(&streams->lock);
    BarracudaStatus status = prepare(stream);
    if (!status)
        status = submit(stream, &submission);
    pthread_mutex_unlock(&streams->lock);
    return status;
}

BarracudaStatus stream_send(Stream *stream, Command *command)
{
    if (!command)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = stream_submit(stream, (Submission){.commands = &command, .count = 1});
    command_release(command);
    return status;
}

/* The buffer of printf can start afresh only while no kernel runs, which holding the lock makes sure of. */
static BarracudaStatus conclude_wait(BarracudaDevice *device)
{
    if (output_print(&device->output)) {
        pthread_mutex_lock(&device->streams.lock);
        const Stream *stream = device->streams.busy;
        while (stream && has_ended(stream))
            stream = stream->next;
        if (!stream)
            output_rewind(&device->output);
        pthread_mutex_unlock(&device->streams.lock);
    }
    return device_status(device);
}

BarracudaStatus streams_wait(BarracudaDevice *device)
{
    Streams *streams = &device->streams;
    size_t count = 0;
    if (platform_is_inherited(device->platform))
        return device_status(device);
    pthread_mutex_lock(&streams->lock);
    Fence **ends = (Fence **)calloc(streams->busy_count + 1, sizeof(Fence *));
    BarracudaStatus status = ends ? BARRACUDA_OK : FAIL_NO_MEMORY();
    for (Stream *stream = streams->busy; stream && !status; stream = stream->next)
        if (!(status = mark_end(stream)))
            ends[count++] = fence_retain(stream->end);
    pthread_mutex_unlock(&streams->lock);
    for (size_t i = 0; i < count; i++) {
        device->backend->calls->wait(ends[i]);
        fence_release(ends[i]);
    }
    free((void *)ends);
    pthread_mutex_lock(&streams->lock);
    retire_all_ended(streams);
    pthread_mutex_unlock(&streams->lock);
    BarracudaStatus failure = conclude_wait(device);
    return failure ? failure : status;
}

BarracudaStatus stream_wait(Stream *stream)
{
    BarracudaDevice *device = stream->device;
    pthread_mutex_lock(&device->streams.lock);
    BarracudaStatus status = prepare(stream);
    if (!status && stream->link)
        status = mark_end(stream);
    Fence *end = status ? NULL : fence_retain(stream->end);
    pthread_mutex_unlock(&device->streams.lock);
    if (end) {
        device->backend->calls->wait(end);
        pthread_mutex_lock(&device->streams.lock);
        if (stream->end == end)
            retire_if_ended(stream);
        pthread_mutex_unlock(&device->streams.lock);
        fence_release(end);
    }
    BarracudaStatus failure = conclude_wait(device);
    return failure ? failure : status;
}

BarracudaStatus stream_transfer_now(Stream *stream, const Transfer *transfer)
{
    Backend *backend = stream->device->backend;
    BarracudaStatus status = stream_wait(stream);
    return status ? status : backend->calls->transfer(backend, stream->queue, transfer);
}

/* Clears `*is_idle` if the stream has work. */
static BarracudaStatus look_at(Stream *stream, bool *is_idle)
{
    BarracudaStatus status = stream->link ? mark_end(stream) : BARRACUDA_OK;
    if (status || (stream->link && !has_ended(stream)))
        *is_idle = false;
    else
        retire_if_ended(stream);
    return status;
}

BarracudaStatus stream_query(Stream *stream, bool *is_idle)
{
    Streams *streams = &stream->device->streams;
    *is_idle = true;
    pthread_mutex_lock(&streams->lock);
    BarracudaStatus status = look_at(stream, is_idle);
    for (Stream *other = streams->busy, *next; other && stream == streams->default_stream && !status; other = next) {
        next = other->next;
        status = other->is_blocking ? look_at(other, is_idle) : BARRACUDA_OK;
    }
    pthread_mutex_unlock(&streams->lock);
    return status ? status : device_status(stream->device);
}

BarracudaStatus fence_wait(BarracudaDevice *device, Fence *fence)
{
    device->backend->calls->wait(fence);
    return conclude_wait(device);
}

BarracudaStatus fence_query(BarracudaDevice *device, Fence *fence, bool *is_passed)
{
    *is_passed = fence_is_passed(fence);
    if (*is_passed)
        device->backend->calls->wait(fence);
    return device_status(device);
}
