/* One lock guards a device's streams, tasks and fences; the static functions expect it to be held. */
#include "runtime/loader/stream.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_WORKERS = 32, MAX_BATCH = 64, MAX_QUEUED_TASKS = 1 << 16, CANCEL_RETRY_NANOSECONDS = 2000000 };

struct Fence {
    Scheduler *scheduler;
    unsigned references;
    bool is_passed;
    double time;
    History history;
};

struct Stream {
    Scheduler *scheduler;
    Stream *next_busy;
    Task *first, *last; /* a task stays here until it has finished */
    size_t task_count;
    History history;
    bool is_blocking, is_running, is_destroyed;
};

struct Scheduler {
    Backend *backend;
    Memory *memory;
    Output *output;
    pthread_mutex_t lock;
    pthread_cond_t work_arrived, work_finished;
    Stream default_stream;
    Stream *busy; /* the streams that hold tasks */
    pthread_t workers[MAX_WORKERS];
    unsigned worker_count, running_count, batch_count; /* a batch is a run of launches */
    bool is_closing, is_cooperating, has_streams;
    uint64_t serial;        /* of the last launch or transfer, once there are streams */
    History host, blocking; /* the second joins those of all the blocking streams */
    BarracudaStatus failure;
    char failure_text[STATUS_TEXT_BYTES];
};

static THREAD_LOCAL bool is_calling;

static void *work(void *argument);

static BarracudaStatus failure_of(const Scheduler *scheduler)
{
    return scheduler->failure ? FAIL(scheduler->failure, "%s", scheduler->failure_text) : BARRACUDA_OK;
}

/* Records the first failure, with the calling thread's text, and stops the kernels that are running. */
static void abandon(Scheduler *scheduler, BarracudaStatus status)
{
    if (!scheduler->failure) {
        scheduler->failure = status;
        snprintf(scheduler->failure_text, sizeof scheduler->failure_text, "%s", barracuda_last_error());
    }
    while (scheduler->batch_count) {
        pthread_mutex_unlock(&scheduler->lock);
        scheduler->backend->cancel(scheduler->backend);
        nanosleep(&(struct timespec){0, CANCEL_RETRY_NANOSECONDS}, NULL);
        pthread_mutex_lock(&scheduler->lock);
    }
}

static void drop(Fence *fence)
{
    if (!--fence->references)
        free(fence);
}

static bool is_fence_task(const Task *task)
{
    return task->kind == TASK_SIGNAL || task->kind == TASK_WAIT;
}

static void retire_first(Stream *stream)
{
    Task *task = stream->first;
    stream->first = task->next;
    stream->task_count--;
    if (is_fence_task(task))
        drop(task->as.fence);
    free(task);
}

/* Retires the signals and the satisfied waits at the head of a stream. Returns whether there was a signal. */
static bool pass_fences(Stream *stream)
{
    bool has_signalled = false;
    while (stream->first && is_fence_task(stream->first)) {
        Fence *fence = stream->first->as.fence;
        if (stream->first->kind == TASK_SIGNAL) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            fence->time = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
            fence->is_passed = has_signalled = true;
        }
        if (!fence->is_passed)
            break;
        retire_first(stream);
    }
    return has_signalled;
}

static bool is_cooperative(const Task *task)
{
    return task->kind == TASK_LAUNCH && task->as.dispatch.is_cooperative;
}

static bool is_ready(const Stream *stream)
{
    return !stream->is_running && !is_fence_task(stream->first) &&
           !(is_cooperative(stream->first) && stream->scheduler->is_cooperating);
}

/* Workers take no signals, so that the program's handlers run on its own threads. */
static void add_worker(Scheduler *scheduler)
{
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    if (!pthread_create(&scheduler->workers[scheduler->worker_count], NULL, work, scheduler))
        scheduler->worker_count++;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

/* Does all that needs no worker, and finds a worker for each stream that needs one. */
static void advance(Scheduler *scheduler)
{
    unsigned ready_count = 0;
    for (bool has_signalled = true; has_signalled;) {
        has_signalled = false;
        ready_count = 0;
        for (Stream **link = &scheduler->busy, *stream; (stream = *link);) {
            if (pass_fences(stream)) {
                has_signalled = true;
                pthread_cond_broadcast(&scheduler->work_finished);
            }
            if (stream->first) {
                ready_count += is_ready(stream);
                link = &stream->next_busy;
                continue;
            }
            *link = stream->next_busy;
            if (stream->is_destroyed)
                free(stream);
        }
    }
    if (scheduler->running_count + ready_count > scheduler->worker_count && scheduler->worker_count < MAX_WORKERS &&
        !scheduler->is_closing)
        add_worker(scheduler);
    if (ready_count)
        pthread_cond_signal(&scheduler->work_arrived);
}

/* Links the launches at the head of the stream, so that the device gets them without a pause. Returns how many. */
static unsigned gather_launches(Task *task)
{
    unsigned count = 1;
    for (Task *next; count < MAX_BATCH && (next = task->next) && next->kind == TASK_LAUNCH; count++, task = next) {
        if (is_cooperative(next) != is_cooperative(task))
            break;
        task->as.dispatch.next = &next->as.dispatch;
    }
    return count;
}

static BarracudaStatus run_launches(Scheduler *scheduler, const Dispatch *first)
{
    scheduler->batch_count++;
    pthread_mutex_unlock(&scheduler->lock);
    output_begin_kernels(scheduler->output);
    BarracudaStatus status = scheduler->backend->run(scheduler->backend, first);
    status = output_end_kernels(scheduler->output, status);
    pthread_mutex_lock(&scheduler->lock);
    scheduler->batch_count--;
    return status;
}

static BarracudaStatus run_on_host(Scheduler *scheduler, Task *task)
{
    BarracudaStatus failure = failure_of(scheduler), status = BARRACUDA_OK;
    if (task->kind == TASK_CALL) /* it may tell the rest of the program how far its stream is */
        history_join(&scheduler->host, task->as.call.history);
    pthread_mutex_unlock(&scheduler->lock);
    if (task->kind == TASK_CALL) {
        output_flush(scheduler->output);
        is_calling = true;
        task->as.call.function(task + 1, failure);
        is_calling = false;
    } else if (!failure) {
        status = memory_transfer(scheduler->memory, &task->as.transfer);
    }
    pthread_mutex_lock(&scheduler->lock);
    return status;
}

static void run_head(Scheduler *scheduler, Stream *stream)
{
    Task *task = stream->first;
    unsigned count = task->kind == TASK_LAUNCH ? gather_launches(task) : 1;
    BarracudaStatus status = BARRACUDA_OK;
    stream->is_running = true;
    scheduler->running_count++;
    scheduler->is_cooperating |= is_cooperative(task);
    advance(scheduler);
    if (task->kind != TASK_LAUNCH)
        status = run_on_host(scheduler, task);
    else if (!scheduler->failure)
        status = run_launches(scheduler, &task->as.dispatch);
    if (status)
        abandon(scheduler, is_kernel_failure(status) ? status : BARRACUDA_LAUNCH_FAILED);
    scheduler->is_cooperating &= !is_cooperative(task);
    while (count--)
        retire_first(stream);
    stream->is_running = false;
    scheduler->running_count--;
    advance(scheduler);
    pthread_cond_broadcast(&scheduler->work_finished);
}

static void *work(void *argument)
{
    Scheduler *scheduler = argument;
    pthread_mutex_lock(&scheduler->lock);
    while (scheduler->busy || !scheduler->is_closing) {
        Stream *stream = scheduler->busy;
        while (stream && !is_ready(stream))
            stream = stream->next_busy;
        if (stream)
            run_head(scheduler, stream);
        else
            pthread_cond_wait(&scheduler->work_arrived, &scheduler->lock);
    }
    pthread_cond_broadcast(&scheduler->work_arrived);
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static void append(Stream *stream, Task *task)
{
    if (stream->first) {
        stream->last->next = task;
    } else {
        Stream **link = &stream->scheduler->busy;
        while (*link)
            link = &(*link)->next_busy;
        *link = stream;
        stream->next_busy = NULL;
        stream->first = task;
    }
    stream->last = task;
    stream->task_count++;
}

static bool append_fence(Stream *stream, TaskKind kind, Fence *fence)
{
    Task *task = task_create(kind, 0);
    if (!task)
        return false;
    task->as.fence = fence;
    fence->references++;
    append(stream, task);
    return true;
}

/* A fence after all that the stream holds, for the caller to drop; NULL without memory. */
static Fence *mark_end(Stream *stream)
{
    Fence *fence = malloc(sizeof *fence);
    if (!fence)
        return NULL;
    *fence = (Fence){.scheduler = stream->scheduler, .references = 1, .history = stream->history};
    if (append_fence(stream, TASK_SIGNAL, fence))
        return fence;
    free(fence);
    return NULL;
}

static bool follow(Stream *stream, Stream *earlier)
{
    Fence *fence = mark_end(earlier);
    if (!fence)
        return false;
    bool is_added = append_fence(stream, TASK_WAIT, fence);
    drop(fence);
    return is_added;
}

static bool waits_for(const Stream *stream, const Stream *other)
{
    const Stream *default_stream = &stream->scheduler->default_stream;
    return stream == default_stream ? other->is_blocking : stream->is_blocking && other == default_stream;
}

/* Adds to what the stream's next task comes after. */
static void inherit(Stream *stream, History history)
{
    history_join(&stream->history, history);
    if (stream->is_blocking)
        history_join(&stream->scheduler->blocking, stream->history);
}

static void inherit_implicitly(Stream *stream)
{
    const Scheduler *scheduler = stream->scheduler;
    inherit(stream, scheduler->host);
    if (!stream_is_independent(stream))
        inherit(stream, stream->is_blocking ? scheduler->default_stream.history : scheduler->blocking);
}

static TaskOrder next_order(Stream *stream)
{
    Scheduler *scheduler = stream->scheduler;
    if (!scheduler->has_streams)
        return (TaskOrder){0};
    uint64_t serial = ++scheduler->serial, unknown = history_unknown_at(stream->history, serial);
    inherit(stream, (History){serial, unknown & ~(uint64_t)1});
    return (TaskOrder){serial, ~unknown, history_unknown_at(scheduler->host, serial) == 1};
}

/* Readies a stream for one more task, which then follows the work that it implicitly depends on. */
static BarracudaStatus prepare(Stream *stream)
{
    Scheduler *scheduler = stream->scheduler;
    while (stream->task_count >= MAX_QUEUED_TASKS && !is_calling)
        pthread_cond_wait(&scheduler->work_finished, &scheduler->lock);
    if (scheduler->failure)
        return failure_of(scheduler);
    inherit_implicitly(stream);
    for (Stream *other = scheduler->busy; other; other = other->next_busy)
        if (waits_for(stream, other) && !follow(stream, other))
            return FAIL_NO_MEMORY();
    return BARRACUDA_OK;
}

static BarracudaStatus advance_and_unlock(Scheduler *scheduler, BarracudaStatus status)
{
    advance(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

Scheduler *scheduler_open(Backend *backend, Memory *memory, Output *output)
{
    Scheduler *scheduler = malloc(sizeof *scheduler);
    if (!scheduler)
        return NULL;
    *scheduler = (Scheduler){.backend = backend, .memory = memory, .output = output};
    scheduler->default_stream.scheduler = scheduler;
    pthread_mutex_init(&scheduler->lock, NULL);
    pthread_cond_init(&scheduler->work_arrived, NULL);
    pthread_cond_init(&scheduler->work_finished, NULL);
    add_worker(scheduler);
    if (scheduler->worker_count)
        return scheduler;
    scheduler_close(scheduler);
    return NULL;
}

void scheduler_close(Scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    scheduler->is_closing = true;
    abandon(scheduler, BARRACUDA_LAUNCH_FAILED);
    pthread_cond_broadcast(&scheduler->work_arrived);
    pthread_mutex_unlock(&scheduler->lock);
    for (unsigned i = 0; i < scheduler->worker_count; i++)
        pthread_join(scheduler->workers[i], NULL);
    pthread_cond_destroy(&scheduler->work_finished);
    pthread_cond_destroy(&scheduler->work_arrived);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

BarracudaStatus scheduler_status(Scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    BarracudaStatus status = failure_of(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

BarracudaStatus scheduler_wait(Scheduler *scheduler)
{
    Stream gatherer = {.scheduler = scheduler};
    bool is_complete = true;
    pthread_mutex_lock(&scheduler->lock);
    History everything = {scheduler->serial, 0};
    for (Stream *other = scheduler->busy; other && other != &gatherer; other = other->next_busy)
        is_complete = follow(&gatherer, other) && is_complete;
    while (gatherer.first)
        pthread_cond_wait(&scheduler->work_finished, &scheduler->lock);
    history_join(&scheduler->host, everything);
    BarracudaStatus status = is_complete ? failure_of(scheduler) : FAIL_NO_MEMORY();
    pthread_mutex_unlock(&scheduler->lock);
    output_flush(scheduler->output);
    return status;
}

bool scheduler_is_idle(Scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    bool is_idle = !scheduler->busy;
    pthread_mutex_unlock(&scheduler->lock);
    return is_idle;
}

Stream *scheduler_default_stream(Scheduler *scheduler)
{
    return &scheduler->default_stream;
}

bool scheduler_is_calling(void)
{
    return is_calling;
}

Stream *stream_create(Scheduler *scheduler, bool is_blocking)
{
    Stream *stream = malloc(sizeof *stream);
    if (stream)
        *stream = (Stream){.scheduler = scheduler, .is_blocking = is_blocking};
    pthread_mutex_lock(&scheduler->lock);
    scheduler->has_streams = true;
    pthread_mutex_unlock(&scheduler->lock);
    return stream;
}

bool stream_is_independent(const Stream *stream)
{
    return !stream->is_blocking && stream != &stream->scheduler->default_stream;
}

void stream_destroy(Stream *stream)
{
    Scheduler *scheduler = stream->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    if (stream->first)
        stream->is_destroyed = true;
    else
        free(stream);
    pthread_mutex_unlock(&scheduler->lock);
}

Task *task_create(TaskKind kind, size_t data_bytes)
{
    Task *task = calloc(1, sizeof *task + data_bytes);
    if (task)
        task->kind = kind;
    return task;
}

BarracudaStatus stream_submit(Stream *stream, Task *task)
{
    pthread_mutex_lock(&stream->scheduler->lock);
    BarracudaStatus status = prepare(stream);
    if (task->kind == TASK_CALL)
        task->as.call.history = stream->history;
    else
        *(task->kind == TASK_LAUNCH ? &task->as.dispatch.order : &task->as.transfer.order) = next_order(stream);
    if (status)
        free(task);
    else
        append(stream, task);
    return advance_and_unlock(stream->scheduler, status);
}

BarracudaStatus stream_signal(Stream *stream, Fence **fence)
{
    pthread_mutex_lock(&stream->scheduler->lock);
    BarracudaStatus status = prepare(stream);
    *fence = status ? NULL : mark_end(stream);
    return advance_and_unlock(stream->scheduler, status || *fence ? status : FAIL_NO_MEMORY());
}

BarracudaStatus stream_await(Stream *stream, Fence *fence)
{
    pthread_mutex_lock(&stream->scheduler->lock);
    BarracudaStatus status = prepare(stream);
    inherit(stream, fence->history);
    if (!status && !append_fence(stream, TASK_WAIT, fence))
        status = FAIL_NO_MEMORY();
    return advance_and_unlock(stream->scheduler, status);
}

BarracudaStatus stream_wait(Stream *stream)
{
    Fence *fence;
    BarracudaStatus status = stream_signal(stream, &fence);
    if (!fence)
        return is_kernel_failure(status) ? scheduler_wait(stream->scheduler) : status;
    status = fence_wait(fence);
    fence_release(fence);
    return status;
}

BarracudaStatus stream_transfer_now(Stream *stream, const Transfer *transfer)
{
    Scheduler *scheduler = stream->scheduler;
    Transfer ordered = *transfer;
    BarracudaStatus status = stream_wait(stream);
    if (status)
        return status;
    pthread_mutex_lock(&scheduler->lock);
    inherit_implicitly(stream);
    ordered.order = next_order(stream);
    History history = stream->history;
    pthread_mutex_unlock(&scheduler->lock);
    status = memory_transfer(scheduler->memory, &ordered);
    pthread_mutex_lock(&scheduler->lock);
    history_join(&scheduler->host, history);
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

BarracudaStatus stream_query(Stream *stream, bool *is_idle)
{
    Scheduler *scheduler = stream->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    *is_idle = !stream->first;
    if (stream == &scheduler->default_stream)
        for (const Stream *other = scheduler->busy; other; other = other->next_busy)
            *is_idle = *is_idle && !other->is_blocking;
    if (*is_idle)
        history_join(&scheduler->host, stream->history);
    if (*is_idle && stream == &scheduler->default_stream)
        history_join(&scheduler->host, scheduler->blocking);
    BarracudaStatus status = failure_of(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

BarracudaStatus fence_wait(Fence *fence)
{
    Scheduler *scheduler = fence->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    while (!fence->is_passed)
        pthread_cond_wait(&scheduler->work_finished, &scheduler->lock);
    history_join(&scheduler->host, fence->history);
    BarracudaStatus status = failure_of(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    output_flush(scheduler->output);
    return status;
}

BarracudaStatus fence_query(Fence *fence, bool *is_passed, double *time)
{
    pthread_mutex_lock(&fence->scheduler->lock);
    *is_passed = fence->is_passed;
    *time = fence->time;
    if (fence->is_passed)
        history_join(&fence->scheduler->host, fence->history);
    BarracudaStatus status = failure_of(fence->scheduler);
    pthread_mutex_unlock(&fence->scheduler->lock);
    return status;
}

Fence *fence_retain(Fence *fence)
{
    pthread_mutex_lock(&fence->scheduler->lock);
    fence->references++;
    pthread_mutex_unlock(&fence->scheduler->lock);
    return fence;
}

void fence_release(Fence *fence)
{
    Scheduler *scheduler = fence->scheduler;
    pthread_mutex_lock(&scheduler->lock);
    drop(fence);
    pthread_mutex_unlock(&scheduler->lock);
}
