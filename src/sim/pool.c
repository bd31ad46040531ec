/* pool.c - the helpers' threads, and the list of jobs that want them. */
#include "sim/pool.h"
#include "base/signals.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Helper {
    struct Helper *next;
    pthread_t thread;
} Helper;

struct Pool {
    pid_t owner;
    pthread_mutex_t lock; /* guards the rest, and the jobs */
    pthread_cond_t job_arrived, helper_left;
    Helper *helpers;
    Job *jobs;
    long spare; /* idle helpers, less those that the jobs still want */
    bool is_closing;
};

Pool *pool_create(void)
{
    Pool *pool = malloc(sizeof *pool);
    if (pool)
        *pool = (Pool){.owner = getpid(),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .job_arrived = PTHREAD_COND_INITIALIZER,
                       .helper_left = PTHREAD_COND_INITIALIZER};
    return pool;
}

void pool_destroy(Pool *pool)
{
    if (!pool || pool->owner != getpid())
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->job_arrived);
    pthread_mutex_unlock(&pool->lock);
    for (Helper *helper; (helper = pool->helpers); free(helper)) {
        pthread_join(helper->thread, NULL);
        pool->helpers = helper->next;
    }
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->job_arrived);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void *serve(void *argument)
{
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        Job *job = pool->jobs;
        while (job && !job->wanted)
            job = job->next;
        if (!job) {
            pthread_cond_wait(&pool->job_arrived, &pool->lock);
            continue;
        }
        job->wanted--;
        job->working++;
        pthread_mutex_unlock(&pool->lock);
        job->help(job->argument);
        pthread_mutex_lock(&pool->lock);
        pool->spare++;
        if (!--job->working)
            pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool add_helper(Pool *pool)
{
    Helper *helper = malloc(sizeof *helper);
    sigset_t signals = signals_hold();
    bool has_started = helper && !pthread_create(&helper->thread, NULL, serve, pool);
    signals_release(&signals);
    if (!has_started) {
        free(helper);
        return false;
    }
    helper->next = pool->helpers;
    pool->helpers = helper;
    return true;
}

void pool_offer(Pool *pool, Job *job, unsigned count)
{
    if (pool->owner != getpid())
        return;
    pthread_mutex_lock(&pool->lock);
    job->is_offered = true;
    job->wanted = count;
    job->next = pool->jobs;
    pool->jobs = job;
    for (pool->spare -= count; pool->spare < 0 && add_helper(pool);)
        pool->spare++;
    pthread_mutex_unlock(&pool->lock);
    while (count--)
        pthread_cond_signal(&pool->job_arrived);
}

void pool_withdraw(Pool *pool, Job *job)
{
    if (!job->is_offered)
        return;
    pthread_mutex_lock(&pool->lock);
    Job **link = &pool->jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    pool->spare += job->wanted;
    while (job->working)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
