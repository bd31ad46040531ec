/* Each worker takes the next job until none is left. Whenever it does, it also tries to start more workers, since make
 * may have a processor free by now. */
#include "driver/workers.h"
#include "base/signals.h"
#include "driver/jobserver.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* A build tool without a jobserver runs a compiler on every processor already, and each worker needs memory. */
enum { MOST_BY_DEFAULT = 8 };

typedef struct Team Team;

typedef struct {
    Team *team;
    pthread_t thread;
    char token;
} Worker;

struct Team {
    WorkerJob *job;
    void *context;
    uint32_t job_count;
    Jobserver server;
    pthread_mutex_t lock; /* of what follows */
    uint32_t next_job, started, wanted;
    Worker workers[MOST_WORKERS];
};

uint32_t workers_by_default(void)
{
    /* Under a limit on address space, further stacks would take the room that the work needs. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) || space.rlim_cur != RLIM_INFINITY)
        return 1;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MAX(MIN(processors, MOST_BY_DEFAULT), 1);
}

static void *help(void *argument);

bool workers_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    sigset_t mask = signals_hold();
    bool has_started =
        !pthread_attr_setstacksize(&attributes, STACK_BYTES) && !pthread_create(thread, &attributes, run, argument);
    signals_release(&mask);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void recruit(Team *team)
{
    for (uint32_t job = team->next_job; job < team->job_count && team->started < team->wanted; job++) {
        Worker *worker = &team->workers[team->started];
        worker->team = team;
        if (!jobserver_take(&team->server, &worker->token))
            return;
        if (!workers_start_thread(&worker->thread, help, worker)) {
            jobserver_give_back(&team->server, worker->token);
            team->wanted = team->started;
            return;
        }
        team->started++;
    }
}

static void work(Team *team, uint32_t worker)
{
    for (;;) {
        pthread_mutex_lock(&team->lock);
        uint32_t job = team->next_job++;
        recruit(team);
        pthread_mutex_unlock(&team->lock);
        if (job >= team->job_count)
            return;
        team->job(team->context, worker, job);
    }
}

static void *help(void *argument)
{
    const Worker *worker = argument;
    work(worker->team, (uint32_t)(worker - worker->team->workers));
    jobserver_give_back(&worker->team->server, worker->token);
    return NULL;
}

void workers_run(uint32_t worker_count, uint32_t job_count, WorkerJob *job, void *context)
{
    ASSERT(worker_count <= MOST_WORKERS);
    Jobserver server = jobserver_open(worker_count > 1 ? getenv("MAKEFLAGS") : NULL);
    Team team = {job, context, job_count, server, PTHREAD_MUTEX_INITIALIZER, .started = 1, .wanted = worker_count};
    work(&team, 0);
    /* No job is left, so no more workers will start. */
    for (uint32_t i = 1; i < team.started; i++)
        pthread_join(team.workers[i].thread, NULL);
    jobserver_close(&server);
}
