/* stream.h - ordered queues of work, which a device's worker threads run while the caller goes on.
 *
 * The default stream and the blocking streams wait for each other, as in CUDA. After a failure no more work is run,
 * and every call here returns that failure. */
#ifndef BARRACUDA_RUNTIME_STREAM_H
#define BARRACUDA_RUNTIME_STREAM_H
#include "runtime/loader/history.h"
#include "runtime/loader/memory.h"
#include "runtime/loader/output.h"

typedef struct Scheduler Scheduler;
typedef struct Stream Stream;
/* A point in a stream. */
typedef struct Fence Fence;

typedef enum { TASK_LAUNCH, TASK_TRANSFER, TASK_CALL, TASK_SIGNAL, TASK_WAIT } TaskKind;

/* Comes from malloc, perhaps with data after it, and belongs to the stream once submitted. */
typedef struct Task {
    struct Task *next;
    TaskKind kind;
    union {
        Dispatch dispatch;
        Transfer transfer;
        struct {
            /* Runs even after a failure, with that status. Its data is what follows the task. */
            void (*function)(void *data, BarracudaStatus status);
            History history;
        } call;
        Fence *fence;
    } as;
} Task;

/* NULL without memory. */
Scheduler *scheduler_open(Backend *backend, Memory *memory, Output *output);
/* Abandons the work that is left. The caller has destroyed its streams and released its fences. */
void scheduler_close(Scheduler *scheduler);
BarracudaStatus scheduler_status(Scheduler *scheduler);
/* Waits for what every stream holds now. */
BarracudaStatus scheduler_wait(Scheduler *scheduler);
bool scheduler_is_idle(Scheduler *scheduler);
Stream *scheduler_default_stream(Scheduler *scheduler);
/* Whether the calling thread is inside a TASK_CALL, where waiting for a stream could never end. */
bool scheduler_is_calling(void);

Stream *stream_create(Scheduler *scheduler, bool is_blocking);
/* Whether it is neither the default stream nor a blocking one. */
bool stream_is_independent(const Stream *stream);
/* The stream's work still runs. */
void stream_destroy(Stream *stream);
/* A zeroed task with `data_bytes` after it, or NULL. */
Task *task_create(TaskKind kind, size_t data_bytes);
BarracudaStatus stream_submit(Stream *stream, Task *task);
BarracudaStatus stream_wait(Stream *stream);
/* Waits for the stream, then transfers on the calling thread. */
BarracudaStatus stream_transfer_now(Stream *stream, const Transfer *transfer);
BarracudaStatus stream_query(Stream *stream, bool *is_idle);

/* The caller releases the fence. */
BarracudaStatus stream_signal(Stream *stream, Fence **fence);
/* Makes the stream's later work wait for the fence. */
BarracudaStatus stream_await(Stream *stream, Fence *fence);
BarracudaStatus fence_wait(Fence *fence);
/* Whether the stream has passed the fence, and when, in seconds of a monotonic clock. */
BarracudaStatus fence_query(Fence *fence, bool *is_passed, double *time);
Fence *fence_retain(Fence *fence);
void fence_release(Fence *fence);
#endif
