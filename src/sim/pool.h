/* pool.h - threads that wait to help with a job, so that no launch has to create any.
 *
 * The pool grows until every job has all the helpers that it wants, since one job may wait for another. Its threads
 * take no signals. The child of a fork has none of them: there, jobs get no help. */
#ifndef BARRACUDA_SIM_POOL_H
#define BARRACUDA_SIM_POOL_H
#include "base/base.h"

typedef struct Pool Pool;

typedef struct Job {
    void (*help)(void *argument);
    void *argument;
    /* The rest is the pool's, and starts as zeros. */
    struct Job *next;
    unsigned wanted, working;
    bool is_offered;
} Job;

/* NULL without memory. */
Pool *pool_create(void);
/* No job may be on offer. */
void pool_destroy(Pool *pool);

/* Has up to `count` threads call the job's function, once each. One that cannot be started is done without. */
void pool_offer(Pool *pool, Job *job, unsigned count);
/* Lets no more threads start on the job, and waits for those that have. It need not have been offered. */
void pool_withdraw(Pool *pool, Job *job);
#endif
