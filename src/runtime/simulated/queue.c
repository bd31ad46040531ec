/* queue.c - the simulator's queues, which worker threads run while the caller goes on.
 *
 * Waking a thread takes longer than a small kernel does. So a brief command wakes none: it is run by the thread that
 * waits for it or, failing that, by a worker that dozes and looks for work several times a millisecond.
 *
 * One lock guards the queues and fences of all the devices; the static functions expect it to be held. */
#include "runtime/simulated/simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_QUEUED_TASKS = 1 << 16,
    CANCEL_RETRY_NANOSECONDS = 2000000,
    DOZE_NANOSECONDS = 200000,
    POLLS_BEFORE_WAKING = 32
};

typedef struct {
    Fence fence;
    SimQueue *queue; /* until it is passed */
    bool is_passed;
    double time;
    History history;
} SimFence;

typedef enum { TASK_COMMAND, TASK_SIGNAL, TASK_WAIT } TaskKind;

typedef struct Task {
    struct Task *next;
    TaskKind kind;
    Command *command;
    SimFence *fence;
    TaskOrder order; /* of a launch or a transfer */
    History history; /* of a call */
} Task;

struct SimQueue {
    Queue queue;
    SimQueue *next_busy;
    Task *first, *last; /* a task stays here until it has finished */
    size_t task_count;
    History history;
    History released; /* what the host came after when the latest host function returned */
    bool is_running, is_closed;
};

static void *work(void *argument);

static SimDevice *device_of(const SimQueue *queue)
{
    return &((Simulator *)queue->queue.backend)->devices[queue->queue.device];
}

BarracudaStatus simulator_failure(Backend *backend, unsigned device)
{
    const SimDevice *simulated = &((Simulator *)backend)->devices[device];
    BarracudaStatus failure = __atomic_load_n(&simulated->failure, __ATOMIC_ACQUIRE);
    return failure ? FAIL(failure, "%s", simulated->failure_text) : BARRACUDA_OK;
}

/* Records the first failure, with the calling thread's text, and stops the kernels that are running. One that is just
 * starting misses a cancellation, which is why that is repeated. */
static void abandon(Simulator *simulator, SimDevice *device, BarracudaStatus status)
{
    if (!device->failure) {
        snprintf(device->failure_text, sizeof device->failure_text, "%s", barracuda_last_error());
        __atomic_store_n(&device->failure, status, __ATOMIC_RELEASE);
    }
    while (device->running_count) {
        pthread_mutex_unlock(&simulator->lock);
        sim_cancel(device->sim);
        nanosleep(&(struct timespec){0, CANCEL_RETRY_NANOSECONDS}, NULL);
        pthread_mutex_lock(&simulator->lock);
    }
}

static void retire_first(SimQueue *queue)
{
    Task *task = queue->first;
    queue->first = task->next;
    queue->task_count--;
    device_of(queue)->task_count--;
    command_release(task->command);
    fence_release((Fence *)task->fence);
    free(task);
}

/* Retires the signals and the satisfied waits at the head of a queue. Returns whether there were any. */
static bool pass_fences(SimQueue *queue)
{
    size_t before = queue->task_count;
    for (const Task *task; (task = queue->first) && task->kind != TASK_COMMAND; retire_first(queue)) {
        if (task->kind == TASK_SIGNAL) {
            task->fence->time = backend_seconds();
            __atomic_store_n(&task->fence->is_passed, true, __ATOMIC_RELEASE);
        }
        if (!task->fence->is_passed && !device_of(queue)->failure)
            break;
    }
    return queue->task_count != before;
}

static bool is_cooperative(const Command *command)
{
    return command->kind == COMMAND_LAUNCH && command->as.dispatch.is_cooperative;
}

static bool is_ready(const SimQueue *queue)
{
    const Command *command = queue->first->command;
    return !queue->is_running && command && !(is_cooperative(command) && device_of(queue)->is_cooperating);
}

static void add_worker(Simulator *simulator)
{
    simulator->worker_count += backend_start_thread(&simulator->workers[simulator->worker_count], work, simulator);
}

/* Does all that needs no worker. Gives the number of queues that need one. */
static unsigned advance(Simulator *simulator)
{
    unsigned ready_count = 0;
    for (bool has_passed = true; has_passed;) {
        has_passed = false;
        ready_count = 0;
        for (SimQueue **link = &simulator->busy, *queue; (queue = *link);) {
            has_passed |= pass_fences(queue);
            if (queue->first) {
                ready_count += is_ready(queue);
                link = &queue->next_busy;
                continue;
            }
            *link = queue->next_busy;
            if (queue->is_closed)
                free(queue);
        }
        if (has_passed)
            pthread_cond_broadcast(&simulator->work_finished);
    }
    return ready_count;
}

static bool is_brief(const Simulator *simulator, const SimQueue *queue)
{
    return !simulator->monitor && brevity_expects(&simulator->brevity, queue->first->command);
}

static bool has_long_work(const Simulator *simulator)
{
    for (const SimQueue *queue = simulator->busy; queue; queue = queue->next_busy)
        if (is_ready(queue) && !is_brief(simulator, queue))
            return true;
    return false;
}

static void find_worker(Simulator *simulator)
{
    unsigned ready_count = advance(simulator);
    if (simulator->running_count + ready_count > simulator->worker_count && simulator->worker_count < MAX_WORKERS)
        add_worker(simulator);
    if (ready_count && (!simulator->has_dozer || has_long_work(simulator)))
        pthread_cond_signal(&simulator->work_arrived);
}

static void run(Simulator *simulator, SimQueue *queue, Task *task, Block *kernarg)
{
    SimDevice *device = device_of(queue);
    const Command *command = task->command;
    BarracudaStatus failure = simulator_failure(&simulator->backend, queue->queue.device), status = BARRACUDA_OK;
    bool is_launch = command->kind == COMMAND_LAUNCH && !failure;
    if (command->kind == COMMAND_CALL) /* it may tell the rest of the program how far its queue is */
        history_join(&simulator->ordering.host, task->history);
    task->order.overtaken = history_overtakers(queue->released, task->order.serial);
    device->running_count += is_launch;
    pthread_mutex_unlock(&simulator->lock);
    double start = backend_seconds();
    if (command->kind == COMMAND_CALL)
        command_call(command, failure);
    else if (is_launch && command->steering.steer)
        status = simulator_steer(simulator, queue->queue.device, command, task->order, kernarg);
    else if (is_launch)
        status = simulator_launch(simulator, queue->queue.device, command, task->order, kernarg);
    else if (!failure)
        simulator_move_bytes(simulator, &command->as.transfer, task->order);
    pthread_mutex_lock(&simulator->lock);
    device->running_count -= is_launch;
    if (command->kind == COMMAND_CALL)
        queue->released = simulator->ordering.host;
    if (is_launch)
        brevity_record(&simulator->brevity, &command->as.dispatch, backend_seconds() - start);
    if (status)
        abandon(simulator, device, status);
}

static void run_head(Simulator *simulator, SimQueue *queue, Block *kernarg)
{
    SimDevice *device = device_of(queue);
    bool cooperates = is_cooperative(queue->first->command);
    queue->is_running = true;
    simulator->running_count++;
    device->is_cooperating |= cooperates;
    find_worker(simulator);
    run(simulator, queue, queue->first, kernarg);
    device->is_cooperating &= !cooperates;
    retire_first(queue);
    queue->is_running = false;
    simulator->running_count--;
    if (!device->task_count || queue->task_count == MAX_QUEUED_TASKS / 2)
        pthread_cond_broadcast(&simulator->work_finished);
    advance(simulator);
}

/* One worker does this in place of sleeping, for as long as tasks keep coming. */
static void doze(Simulator *simulator)
{
    struct timespec end = {0};
    clock_gettime(CLOCK_MONOTONIC, &end);
    long nanoseconds = end.tv_nsec + DOZE_NANOSECONDS;
    end = (struct timespec){end.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    simulator->has_new_tasks = false;
    simulator->has_dozer = true;
    pthread_cond_timedwait(&simulator->work_arrived, &simulator->lock, &end);
    simulator->has_dozer = false;
}

static void *work(void *argument)
{
    Simulator *simulator = argument;
    Block kernarg = {.size = 0};
    pthread_mutex_lock(&simulator->lock);
    while (!simulator->is_closing) {
        SimQueue *queue = simulator->busy;
        while (queue && !is_ready(queue))
            queue = queue->next_busy;
        if (queue)
            run_head(simulator, queue, &kernarg);
        else if (simulator->has_new_tasks && !simulator->has_dozer)
            doze(simulator);
        else
            pthread_cond_wait(&simulator->work_arrived, &simulator->lock);
    }
    pthread_mutex_unlock(&simulator->lock);
    if (kernarg.size)
        simulator_release(&simulator->backend, &kernarg);
    return NULL;
}

bool simulator_start_workers(Simulator *simulator)
{
    add_worker(simulator);
    return simulator->worker_count > 0;
}

void simulator_end_workers(Simulator *simulator)
{
    pthread_mutex_lock(&simulator->lock);
    simulator->is_closing = true;
    pthread_cond_broadcast(&simulator->work_arrived);
    pthread_mutex_unlock(&simulator->lock);
    for (unsigned i = 0; i < simulator->worker_count; i++)
        pthread_join(simulator->workers[i], NULL);
    if (simulator->guest_kernarg.size)
        simulator_release(&simulator->backend, &simulator->guest_kernarg);
}

bool simulator_is_idle(void *data)
{
    Simulator *simulator = data;
    pthread_mutex_lock(&simulator->lock);
    bool is_idle = !simulator->busy;
    pthread_mutex_unlock(&simulator->lock);
    return is_idle;
}

void simulator_stop(Backend *backend, unsigned device)
{
    Simulator *simulator = (Simulator *)backend;
    SimDevice *stopped = &simulator->devices[device];
    pthread_mutex_lock(&simulator->lock);
    abandon(simulator, stopped, BARRACUDA_LAUNCH_FAILED);
    find_worker(simulator);
    while (stopped->task_count)
        pthread_cond_wait(&simulator->work_finished, &simulator->lock);
    __atomic_store_n(&stopped->failure, BARRACUDA_OK, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&simulator->lock);
}

Queue *simulator_open_queue(Backend *backend, unsigned device)
{
    Simulator *simulator = (Simulator *)backend;
    SimQueue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (SimQueue){.queue = {backend, device}};
    pthread_mutex_lock(&simulator->lock);
    simulator->ordering.is_on |= ++simulator->opened_count > 1;
    pthread_mutex_unlock(&simulator->lock);
    return &queue->queue;
}

void simulator_close_queue(Queue *closed)
{
    Simulator *simulator = (Simulator *)closed->backend;
    SimQueue *queue = (SimQueue *)closed;
    pthread_mutex_lock(&simulator->lock);
    if (queue->first)
        queue->is_closed = true;
    else
        free(queue);
    pthread_mutex_unlock(&simulator->lock);
}

static bool append(Simulator *simulator, SimQueue *queue, Task model)
{
    Task *task = malloc(sizeof *task);
    if (!task)
        return false;
    *task = model;
    command_retain(task->command);
    fence_retain((Fence *)task->fence);
    if (queue->first) {
        queue->last->next = task;
    } else {
        SimQueue **link = &simulator->busy;
        while (*link)
            link = &(*link)->next_busy;
        *link = queue;
        queue->next_busy = NULL;
        queue->first = task;
    }
    queue->last = task;
    queue->task_count++;
    device_of(queue)->task_count++;
    return true;
}

static bool append_command(Simulator *simulator, SimQueue *queue, Command *command, uint64_t unlinked)
{
    Task task = {.kind = TASK_COMMAND, .command = command, .history = queue->history};
    if (command->kind != COMMAND_CALL)
        task.order = ordering_add(&simulator->ordering, &queue->history);
    task.order.unlinked = unlinked;
    return append(simulator, queue, task);
}

static bool append_signal(Simulator *simulator, SimQueue *queue, Fence **signal)
{
    SimFence *fence = malloc(sizeof *fence);
    if (!fence)
        return false;
    *fence =
        (SimFence){.fence = {&simulator->backend, queue->queue.device, 1}, .queue = queue, .history = queue->history};
    if (!append(simulator, queue, (Task){.kind = TASK_SIGNAL, .fence = fence})) {
        free(fence);
        return false;
    }
    *signal = &fence->fence;
    return true;
}

BarracudaStatus simulator_submit(Queue *target, const Submission *submission)
{
    Simulator *simulator = (Simulator *)target->backend;
    SimQueue *queue = (SimQueue *)target;
    SimFence *awaited = (SimFence *)submission->wait;
    pthread_mutex_lock(&simulator->lock);
    while (queue->task_count >= MAX_QUEUED_TASKS)
        pthread_cond_wait(&simulator->work_finished, &simulator->lock);
    bool is_added = !awaited || append(simulator, queue, (Task){.kind = TASK_WAIT, .fence = awaited});
    if (awaited)
        history_join(&queue->history, awaited->history);
    const uint64_t *unlinked = submission->unlinked;
    simulator->ordering.is_on |= unlinked != NULL;
    for (size_t i = 0; i < submission->count && is_added; i++)
        is_added = append_command(simulator, queue, submission->commands[i], unlinked ? unlinked[i] : 0);
    if (submission->signal && is_added)
        is_added = append_signal(simulator, queue, submission->signal);
    simulator->has_new_tasks = true;
    __atomic_store_n(&simulator->failed_polls, 0, __ATOMIC_RELAXED);
    find_worker(simulator);
    pthread_mutex_unlock(&simulator->lock);
    return is_added ? BARRACUDA_OK : FAIL_NO_MEMORY();
}

BarracudaStatus simulator_transfer(Backend *backend, Queue *queue, const Transfer *transfer)
{
    Simulator *simulator = (Simulator *)backend;
    if (!queue) {
        simulator_move_bytes(simulator, transfer, (TaskOrder){0});
        return BARRACUDA_OK;
    }
    pthread_mutex_lock(&simulator->lock);
    TaskOrder order = ordering_add(&simulator->ordering, &((SimQueue *)queue)->history);
    History history = ((SimQueue *)queue)->history;
    pthread_mutex_unlock(&simulator->lock);
    simulator_move_bytes(simulator, transfer, order);
    pthread_mutex_lock(&simulator->lock);
    history_join(&simulator->ordering.host, history);
    pthread_mutex_unlock(&simulator->lock);
    return BARRACUDA_OK;
}

/* A program that asks again and again is waiting, and should not wait for a doze to end. */
bool simulator_is_passed(Fence *fence)
{
    Simulator *simulator = (Simulator *)fence->backend;
    if (__atomic_load_n(&((SimFence *)fence)->is_passed, __ATOMIC_ACQUIRE))
        return true;
    if (__atomic_add_fetch(&simulator->failed_polls, 1, __ATOMIC_RELAXED) == POLLS_BEFORE_WAKING)
        pthread_cond_signal(&simulator->work_arrived);
    return false;
}

/* Runs the queue's next command on the caller's thread, if it is brief. Returns whether it did. */
static bool run_as_guest(Simulator *simulator, SimQueue *queue)
{
    if (simulator->has_guest || !is_ready(queue) || !is_brief(simulator, queue))
        return false;
    simulator->has_guest = true;
    run_head(simulator, queue, &simulator->guest_kernarg);
    simulator->has_guest = false;
    find_worker(simulator);
    return true;
}

void simulator_wait(Fence *fence)
{
    Simulator *simulator = (Simulator *)fence->backend;
    const SimFence *awaited = (SimFence *)fence;
    pthread_mutex_lock(&simulator->lock);
    while (!awaited->is_passed) {
        if (run_as_guest(simulator, awaited->queue))
            continue;
        if (advance(simulator))
            pthread_cond_signal(&simulator->work_arrived);
        if (!awaited->is_passed)
            pthread_cond_wait(&simulator->work_finished, &simulator->lock);
    }
    history_join(&simulator->ordering.host, awaited->history);
    pthread_mutex_unlock(&simulator->lock);
}

double simulator_time_of(Fence *fence)
{
    return ((SimFence *)fence)->time;
}

void simulator_free_fence(Fence *fence)
{
    free(fence);
}
