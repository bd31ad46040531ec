/* workers.h - does a list of independent jobs on several threads, as far as make's jobserver allows. */
#ifndef BARRACUDA_DRIVER_WORKERS_H
#define BARRACUDA_DRIVER_WORKERS_H
#include "base/base.h"

#include <pthread.h>

/* The compiler recurses as deeply as its limits allow programs to nest. Only the pages that it touches cost anything,
 * but all count against `ulimit -v`. */
enum { STACK_BYTES = 512 << 20 };
enum { MOST_WORKERS = 64 };

/* A worker does one job at a time. Worker 0 is the calling thread. */
typedef void WorkerJob(void *context, uint32_t worker, uint32_t job);

/* With a stack for the compiler, and no signals: those stay with the first thread, which cleans up after them. */
bool workers_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);
/* How many workers are worth having on this machine. */
uint32_t workers_by_default(void);
/* Returns when jobs 0 to `job_count - 1` are done. They start in that order, on workers below `worker_count`. */
void workers_run(uint32_t worker_count, uint32_t job_count, WorkerJob *job, void *context);
#endif
