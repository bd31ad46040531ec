/* calls.c - work for the host in the order of a ring. The ring passes one fence and waits for another, and between the
 * two a thread of the ring's own does the work.
 *
 * What a steered command runs goes to a side ring, which is that thread's alone: any other may be waiting for it. */
#include "runtime/hsa/gpu.h"

#include <stdlib.h>

typedef struct Call {
    struct Call *next;
    Command *command;
    GpuFence *ready, *done;
} Call;

typedef struct Caller {
    Runner runner;
    Gpu *gpu;
    Ring side;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Call *first, *last;
    bool is_ending;
} Caller;

static void free_call(Call *call)
{
    command_release(call->command);
    fence_release((Fence *)call->ready);
    fence_release((Fence *)call->done);
    free(call);
}

static BarracudaStatus finish_side_ring(Caller *caller)
{
    GpuFence *end;
    BarracudaStatus status = ring_add_marker(&caller->side, &end);
    if (status)
        return status;
    ring_announce(&caller->side);
    hsa_wait(&end->fence);
    fence_release(&end->fence);
    return gpu_failure(caller->gpu);
}

/* A steered launch or a transfer, while the thread waits. */
static BarracudaStatus do_on_host(Caller *caller, const Command *command)
{
    if (command->steering.steer)
        return command->steering.steer(command, &caller->runner);
    return hsa_transfer(&caller->gpu->hsa->backend, NULL, &command->as.transfer);
}

static BarracudaStatus run_steered(Runner *runner, Command *const *commands, size_t count)
{
    Caller *caller = (Caller *)runner;
    BarracudaStatus status = ring_open(&caller->side);
    for (size_t i = 0; i < count && !status; i++) {
        if (commands[i]->kind == COMMAND_LAUNCH && !commands[i]->steering.steer)
            status = ring_add_launch(&caller->side, commands[i]);
        else if (!(status = finish_side_ring(caller)))
            status = do_on_host(caller, commands[i]);
    }
    return status ? status : finish_side_ring(caller);
}

static void make_call(Caller *caller, Call *call)
{
    Gpu *gpu = caller->gpu;
    hsa_wait(&call->ready->fence);
    BarracudaStatus failure = gpu_failure(gpu);
    if (call->command->kind == COMMAND_CALL)
        command_call(call->command, failure);
    else if (!failure && do_on_host(caller, call->command))
        gpu_note_failure(ROCR_STATUS_ERROR_OUT_OF_RESOURCES, NULL, gpu);
    if (!gpu_failure(gpu))
        gpu_pass_fence(call->done);
    free_call(call);
}

static void *serve(void *data)
{
    Caller *caller = data;
    pthread_mutex_lock(&caller->lock);
    while (caller->first || !caller->is_ending) {
        Call *call = caller->first;
        if (!call) {
            pthread_cond_wait(&caller->changed, &caller->lock);
            continue;
        }
        caller->first = call->next;
        pthread_mutex_unlock(&caller->lock);
        make_call(caller, call);
        pthread_mutex_lock(&caller->lock);
    }
    pthread_mutex_unlock(&caller->lock);
    return NULL;
}

static void free_caller(Ring *ring)
{
    pthread_cond_destroy(&ring->caller->changed);
    pthread_mutex_destroy(&ring->caller->lock);
    free(ring->caller);
    ring->caller = NULL;
}

static BarracudaStatus start_caller(Ring *ring)
{
    Caller *caller = ring->caller = calloc(1, sizeof *caller);
    if (!caller)
        return FAIL_NO_MEMORY();
    caller->runner.run = run_steered;
    caller->gpu = caller->side.gpu = ring->gpu;
    pthread_mutex_init(&caller->lock, NULL);
    pthread_cond_init(&caller->changed, NULL);
    if (backend_start_thread(&caller->thread, serve, caller))
        return BARRACUDA_OK;
    free_caller(ring);
    return FAIL(BARRACUDA_OUT_OF_MEMORY, "the host cannot start another thread");
}

BarracudaStatus ring_add_call(Ring *ring, Command *command)
{
    Call *call = calloc(1, sizeof *call);
    if (!call)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = ring->caller ? BARRACUDA_OK : start_caller(ring);
    if (status || (status = ring_add_marker(ring, &call->ready)) ||
        (status = gpu_create_fence(ring->gpu, &call->done)) || (status = ring_add_wait(ring, call->done))) {
        if (call->done)
            gpu_pass_fence(call->done);
        free_call(call);
        return status;
    }
    Caller *caller = ring->caller;
    call->command = command_retain(command);
    pthread_mutex_lock(&caller->lock);
    *(caller->first ? &caller->last->next : &caller->first) = call;
    caller->last = call;
    pthread_cond_signal(&caller->changed);
    pthread_mutex_unlock(&caller->lock);
    return BARRACUDA_OK;
}

void ring_end_calls(Ring *ring)
{
    Caller *caller = ring->caller;
    if (!caller)
        return;
    pthread_mutex_lock(&caller->lock);
    caller->is_ending = true;
    pthread_cond_signal(&caller->changed);
    pthread_mutex_unlock(&caller->lock);
    pthread_join(caller->thread, NULL);
    ring_abandon(&caller->side);
    ring_pass_markers(&caller->side);
    ring_close(&caller->side);
    free_caller(ring);
}
