/* simulator.h - the simulator as a backend: what the files of this folder share. Its memory is the host's. */
#ifndef BARRACUDA_RUNTIME_SIMULATOR_H
#define BARRACUDA_RUNTIME_SIMULATOR_H
#include "runtime/loader/backend.h"
#include "runtime/simulated/brevity.h"
#include "runtime/simulated/history.h"

enum { MAX_WORKERS = 32 };

typedef struct Allocation Allocation;
typedef struct SimQueue SimQueue;

typedef struct SimImage {
    struct SimImage *next;
    const Hsaco *object;
    unsigned device;
    char *base;
    uint32_t mapped_count;
} SimImage;

/* The lock of the queues guards all but `sim`. */
typedef struct {
    Sim *sim;               /* each device has its own, so that it reaches only the memory that it was given */
    unsigned running_count; /* of its kernels */
    size_t task_count;
    bool is_cooperating;
    BarracudaStatus failure; /* also read without the lock */
    char failure_text[STATUS_TEXT_BYTES];
} SimDevice;

typedef struct {
    Backend backend;
    Monitor *monitor; /* NULL unless it is being checked or profiled */
    SimDevice devices[MAX_DEVICES];

    pthread_mutex_t memory_lock; /* guards the next four */
    const Processor *processor;  /* also read without the lock */
    bool is_settled;             /* the processor changes no more */
    SimImage *images;
    Allocation *released; /* but still in reach of a running kernel */

    pthread_mutex_t lock; /* of the queues; guards the rest */
    pthread_cond_t work_arrived, work_finished;
    SimQueue *busy; /* the queues that hold tasks */
    pthread_t workers[MAX_WORKERS];
    unsigned worker_count, running_count, opened_count;
    bool is_closing;
    Brevity brevity;
    bool has_new_tasks, has_dozer; /* see doze, in queue.c */
    unsigned failed_polls;         /* since the last submission; atomic, and used without the lock */
    bool has_guest;                /* a thread of the program is running a task */
    Block guest_kernarg;
    Ordering ordering;
} Simulator;

/* memory.c */
BarracudaStatus simulator_allocate(Backend *backend, Block *block);
void simulator_release(Backend *backend, const Block *block);
/* Frees what was released and is now out of every kernel's reach. */
void simulator_collect(Simulator *simulator);
BarracudaStatus simulator_permit(Backend *backend, const Block *block, Rights access);
BarracudaStatus simulator_reserve(Backend *backend, size_t size, char **address);
void simulator_unreserve(Backend *backend, char *address, size_t size);
BarracudaStatus simulator_create_physical(Backend *backend, unsigned device, size_t size, void **physical);
void simulator_destroy_physical(Backend *backend, void *physical);

/* execute.c. `kernarg` is a worker's own block for arguments, which is allocated when first needed. */
BarracudaStatus simulator_launch(Simulator *simulator, unsigned device, const Command *launch, TaskOrder order,
                                 Block *kernarg);
BarracudaStatus simulator_steer(Simulator *simulator, unsigned device, const Command *command, TaskOrder order,
                                Block *kernarg);
void simulator_move_bytes(Simulator *simulator, const Transfer *box, TaskOrder order);

/* queue.c */
bool simulator_start_workers(Simulator *simulator);
void simulator_end_workers(Simulator *simulator);
bool simulator_is_idle(void *simulator);
Queue *simulator_open_queue(Backend *backend, unsigned device);
void simulator_close_queue(Queue *closed);
BarracudaStatus simulator_submit(Queue *target, const Submission *submission);
BarracudaStatus simulator_transfer(Backend *backend, Queue *queue, const Transfer *transfer);
bool simulator_is_passed(Fence *fence);
void simulator_wait(Fence *fence);
double simulator_time_of(Fence *fence);
void simulator_free_fence(Fence *fence);
BarracudaStatus simulator_failure(Backend *backend, unsigned device);
void simulator_stop(Backend *backend, unsigned device);

static inline char *aligned_pointer(void *allocation, size_t alignment)
{
    return (char *)allocation + (align_up((uintptr_t)allocation, alignment) - (uintptr_t)allocation);
}
#endif
