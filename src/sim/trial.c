/* trial.c - whether a launch is tried, and whose turn it is. See trial.h. */
#include "sim/trial.h"

#include <stdlib.h>

enum { MAX_TRIED_GROUPS = 1 << 24 };

struct Trial {
    pthread_mutex_t lock;
    pthread_cond_t group_ended;
    bool takes_turns; /* atomic */
    uint64_t oldest;  /* the first block that has not ended */
    bool has_ended[]; /* for each block, and false for one more */
};

/* Holds the kernel's descriptor if its last trial was given up, as its next would probably be. */
static uint64_t *grudge_of(const Launch *launch)
{
    return &launch->monitor->given_up[launch->dispatch.descriptor % COUNT_OF(launch->monitor->given_up)];
}

bool trial_start(Launch *launch)
{
    if (!launch->monitor->allows_trials || launch->threads == 1 || launch->group_count == 1 ||
        launch->group_count > MAX_TRIED_GROUPS || *grudge_of(launch) == launch->dispatch.descriptor)
        return false;
    Trial *trial = launch->trial = calloc(1, sizeof *trial + launch->group_count + 1);
    if (!trial)
        return false;
    pthread_mutex_init(&trial->lock, NULL);
    pthread_cond_init(&trial->group_ended, NULL);
    launch->monitor->tried = launch;
    return true;
}

bool trial_end(Launch *launch)
{
    pthread_cond_destroy(&launch->trial->group_ended);
    pthread_mutex_destroy(&launch->trial->lock);
    free(launch->trial);
    launch->trial = NULL;
    SimStatus status = __atomic_load_n(&launch->status, __ATOMIC_RELAXED);
    if (status == SIM_OK || status == SIM_CANCELLED)
        return false;
    *grudge_of(launch) = launch->dispatch.descriptor;
    *launch->fault = (SimFault){0};
    launch->groups_claimed = 0;
    __atomic_store_n(&launch->status, SIM_OK, __ATOMIC_RELEASE);
    return true;
}

bool trial_give_up(Launch *launch)
{
    if (!launch || !launch->trial)
        return false;
    launch_fail(launch, SIM_TRAP, "the trial was given up"); /* any fault does it, and none is seen */
    return true;
}

bool trial_await_turn(const Workgroup *group)
{
    Trial *trial = group->launch->trial;
    if (!trial)
        return true;
    __atomic_store_n(&trial->takes_turns, true, __ATOMIC_RELAXED);
    pthread_mutex_lock(&trial->lock);
    while (trial->oldest != group->number && launch_is_running(group->launch))
        pthread_cond_wait(&trial->group_ended, &trial->lock);
    bool has_turn = trial->oldest == group->number;
    pthread_mutex_unlock(&trial->lock);
    return has_turn;
}

void trial_end_group(const Workgroup *group)
{
    Trial *trial = group->launch->trial;
    if (!trial)
        return;
    pthread_mutex_lock(&trial->lock);
    trial->has_ended[group->number] = true;
    while (trial->has_ended[trial->oldest])
        trial->oldest++;
    pthread_mutex_unlock(&trial->lock);
    pthread_cond_broadcast(&trial->group_ended);
}

void trial_end_thread(const Launch *launch)
{
    if (!launch->trial)
        return;
    pthread_mutex_lock(&launch->trial->lock);
    pthread_cond_broadcast(&launch->trial->group_ended);
    pthread_mutex_unlock(&launch->trial->lock);
}

bool trial_takes_turns(const Launch *launch)
{
    return launch->trial && __atomic_load_n(&launch->trial->takes_turns, __ATOMIC_RELAXED);
}

void trial_lock(const Launch *launch)
{
    if (launch->trial)
        pthread_mutex_lock(&launch->trial->lock);
}

void trial_unlock(const Launch *launch)
{
    if (launch->trial)
        pthread_mutex_unlock(&launch->trial->lock);
}
