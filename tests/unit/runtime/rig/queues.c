/* queues.c - making and destroying queues. Each is a thread, which learns of packets only from its doorbell. */
#define _GNU_SOURCE /* NOLINT: for pthread_tryjoin_np */
#include "tests/unit/runtime/rig/rig.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

enum { MAX_QUEUES = 128, EAGER_ROUNDS = 20, PAUSE_STEP_NANOSECONDS = 10000, MAX_PAUSE_STEPS = 100 };

static RigQueue queues[MAX_QUEUES];

void rig_hold(int is_held)
{
    __atomic_store_n(&driver.is_held, is_held != 0, __ATOMIC_RELEASE);
}

bool queue_may_run(void)
{
    return !__atomic_load_n(&driver.is_held, __ATOMIC_ACQUIRE) &&
           !__atomic_load_n(&driver.is_evicted, __ATOMIC_ACQUIRE);
}

bool queue_pause(const RigQueue *queue, unsigned *rounds)
{
    if (++*rounds < EAGER_ROUNDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){0, (long)MIN(*rounds - EAGER_ROUNDS, MAX_PAUSE_STEPS) * PAUSE_STEP_NANOSECONDS},
                  NULL);
    return !__atomic_load_n(&queue->is_stopping, __ATOMIC_ACQUIRE);
}

/* A compute queue's doorbell is given the index of its last packet, and an SDMA queue's the bytes written so far. */
static int create(QueueRequest *request)
{
    bool is_compute = request->queue_type == QUEUE_OF_AQL;
    uint32_t id = 0, gpu = request->gpu_id - FIRST_GPU_ID;
    sigset_t all, saved;
    while (id < MAX_QUEUES && queues[id].is_used)
        id++;
    if (id == MAX_QUEUES)
        return ENOMEM;
    request->queue_id = id;
    request->doorbell_offset = (uint64_t)gpu * DOORBELL_BYTES + id * sizeof(uint64_t);
    RigQueue *queue = &queues[id];
    *queue = (RigQueue){*request, &driver.gpus[gpu], driver.doorbells + request->doorbell_offset / sizeof(uint64_t),
                        .is_used = true};
    *queue->doorbell = is_compute ? UINT64_MAX : 0;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    int error = pthread_create(&queue->thread, NULL, is_compute ? serve_compute : serve_sdma, queue);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return error;
}

/* The simulator can only cancel all of a GPU's kernels, which is right only because they are all being abandoned. */
static int destroy(RigQueue *queue)
{
    unsigned rounds = 0;
    __atomic_store_n(&queue->is_stopping, true, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&driver.lock);
    while (pthread_tryjoin_np(queue->thread, NULL)) {
        if (__atomic_load_n(&queue->is_in_kernel, __ATOMIC_ACQUIRE))
            sim_cancel(queue->gpu->sim);
        queue_pause(queue, &rounds);
    }
    pthread_mutex_lock(&driver.lock);
    queue->is_used = false;
    return 0;
}

int queues_ioctl(unsigned number, void *argument)
{
    switch (number) {
    case KFD_CREATE_QUEUE: return create(argument);
    case KFD_DESTROY_QUEUE: return destroy(&queues[*(uint32_t *)argument]);
    case KFD_UPDATE_QUEUE:
    case KFD_SET_CU_MASK: return 0;
    default: return ENOTTY;
    }
}
