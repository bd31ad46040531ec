/* share.c - spreads the workgroups of a launch over threads.
 *
 * The caller starts alone, and calls for helpers once the launch has proved long enough to be worth waking them.
 *
 * A thread runs one workgroup at a time while they end soon. When one does not, it may be waiting for another, so the
 * thread starts one more and takes them in turn, up to about as many as a large GPU holds at once. Under the
 * sanitizer, a workgroup that shows no sign of waiting runs on alone, which is the order that a trial stands for. */
#include "sim/hooks.h"
#include "sim/trial.h"
#include <fenv.h>
#include <unistd.h>

enum { MAX_RESIDENT_WAVES = 3072, MAX_RESIDENT_BYTES = 256 << 20 };
enum { ROUNDS_PER_TURN = 64, ROUNDS_PER_LOOK = 32, TURNS_PER_POSTPONEMENT = 64, MAX_CLAIM = 32 };
enum { MAX_TURNS_ALONE = 1024 };

/* In nanoseconds. An atomic costs several times as much when another core has just had its cache line, so a launch
 * that does little else is quicker on one thread. That takes longer to tell, as its first blocks are interpreted. */
enum { TIME_ALONE = 30000, TIME_ALONE_WITH_ATOMICS = 500000, CROWDED_ATOMIC_TIME = 40 };

/* One thread's part of a launch. */
typedef struct {
    Launch *launch;
    unsigned threads;    /* of the whole launch */
    Workgroup *previous; /* in the ring of those that it has started; the one after it runs next */
    Workgroup *spare;
    uint64_t count, limit;
    uint64_t next_number, end_number; /* of the workgroups that it has claimed and not started */
    uint64_t turns, rounds, next_look, ended_count, shared_updates;
    Job *job;    /* until it has called for help */
    char *state; /* the observers' */
} Share;

static uint64_t resident_limit(const Launch *launch)
{
    uint64_t wave_bytes = launch->vgprs * sizeof(Row) + (uint64_t)WAVE_LANES * launch->scratch_bytes;
    uint64_t fitting = MAX_RESIDENT_BYTES / (launch->waves_per_group * wave_bytes + launch->lds_bytes);
    return MAX(1, MIN(fitting, MAX_RESIDENT_WAVES / launch->waves_per_group));
}

static uint64_t unclaimed_groups(const Launch *launch)
{
    uint64_t claimed = __atomic_load_n(&launch->groups_claimed, __ATOMIC_RELAXED);
    return launch->group_count - MIN(claimed, launch->group_count);
}

/* Several at once, to spare the counter, but never more than it could hold: another may be waiting for them. */
static bool claim(Share *share)
{
    Launch *launch = share->launch;
    uint64_t fair = unclaimed_groups(launch) / (16 * share->threads);
    uint64_t count = share->count || trial_takes_turns(launch) ? 1 : MAX(1, MIN(fair, MIN(MAX_CLAIM, share->limit)));
    uint64_t first = __atomic_fetch_add(&launch->groups_claimed, count, __ATOMIC_RELAXED);
    share->next_number = MIN(first, launch->group_count);
    share->end_number = MIN(first + count, launch->group_count);
    return first < launch->group_count;
}

/* Starts another workgroup, if there is one and room for it, to run next. */
static void admit(Share *share)
{
    bool has_claim = share->next_number < share->end_number;
    if (share->count == share->limit || (!has_claim && !unclaimed_groups(share->launch)))
        return;
    if (!share->spare)
        share->spare = workgroup_create(share->launch);
    Workgroup *group = share->spare;
    if (!group || (!has_claim && !claim(share)))
        return;
    group->thread_state = share->state;
    workgroup_start(group, share->next_number++);
    share->spare = NULL;
    if (!share->count++)
        share->previous = group->next = group;
    group->next = share->previous->next;
    share->previous->next = group;
}

static void retire_next(Share *share)
{
    Workgroup *group = share->previous->next;
    share->previous->next = group->next;
    share->count--;
    share->ended_count++;
    if (group->state)
        hooks_end_group(group);
    workgroup_destroy(share->spare);
    share->spare = group;
}

static bool wants_help(const Share *share, uint64_t elapsed)
{
    if (!share->shared_updates)
        return elapsed > TIME_ALONE;
    return elapsed > TIME_ALONE_WITH_ATOMICS && share->shared_updates * CROWDED_ATOMIC_TIME < elapsed;
}

static void call_for_help(Share *share)
{
    Launch *launch = share->launch;
    unsigned count = (unsigned)MIN(share->threads - 1, unclaimed_groups(launch));
    if (count)
        pool_offer(launch->pool, share->job, count);
    share->job = NULL;
}

/* Reading the clock costs as much as a short wave, so it is done ever more rarely. */
static void look_at_clock(Share *share)
{
    Launch *launch = share->launch;
    uint64_t now = host_nanoseconds();
    share->next_look = share->rounds + MIN(share->rounds, ROUNDS_PER_LOOK);
    progress_count_blocks(&launch->progress, share->ended_count);
    share->ended_count = 0;
    progress_update(&launch->progress, now / NANOSECONDS_PER_MILLISECOND);
    if (share->job && wants_help(share, now - launch->start_time))
        call_for_help(share);
}

/* Returns whether the workgroup has ended. */
static bool take_rounds(Share *share, Workgroup *group)
{
    bool has_ended = false;
    for (unsigned round = 0; round < ROUNDS_PER_TURN && !has_ended && launch_is_running(share->launch); round++) {
        has_ended = workgroup_advance(group);
        share->shared_updates += group->shared_updates;
        group->shared_updates = 0;
        if (++share->rounds >= share->next_look)
            look_at_clock(share);
    }
    return has_ended;
}

/* The same. A workgroup that may have begun to wait still gets a whole turn in which to end. */
static bool take_turn(Share *share, Workgroup *group)
{
    Launch *launch = share->launch;
    for (unsigned turns = 0; group->is_self_contained && launch_is_running(launch); hooks_pause(launch)) {
        if (take_rounds(share, group))
            return true;
        group->is_self_contained &= ++turns < MAX_TURNS_ALONE;
    }
    if (take_rounds(share, group))
        return true;
    trial_give_up(launch);
    return false;
}

static void work(Launch *launch, Job *job)
{
    /* A launch that must keep to one thread still holds all the workgroups that the device is said to. */
    bool is_alone = launch->monitor && !launch->monitor->is_concurrent && !launch->trial;
    uint64_t promised = is_alone ? (uint64_t)launch->threads * MAX_WAVES_PER_WGP / launch->waves_per_group : 0;
    Share share = {.launch = launch,
                   .threads = is_alone ? 1 : launch->threads,
                   .limit = MAX(resident_limit(launch), promised),
                   .job = job};
    if (launch->monitor && !(share.state = hooks_start_thread(launch)))
        return;
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV); /* the host program may flush denormals, round otherwise, or trap */
    for (admit(&share); share.count && launch_is_running(launch);) {
        Workgroup *group = share.previous->next;
        bool has_ended = take_turn(&share, group);
        /* A workgroup that ran alone hands its additions on to the next, which has its memory, but not for long. */
        if (!has_ended || share.count > 1 || ++share.turns % TURNS_PER_POSTPONEMENT == 0)
            postponed_make(group->postponed);
        if (has_ended)
            retire_next(&share);
        else
            share.previous = group;
        if (!has_ended && share.job && share.count == share.limit)
            call_for_help(&share);
        if (!has_ended || !share.count)
            admit(&share);
        if (launch->monitor)
            hooks_pause(launch);
    }
    while (share.count)
        retire_next(&share);
    workgroup_destroy(share.spare);
    if (launch->monitor)
        hooks_end_thread(launch, share.state);
    fesetenv(&callers);
}

static void help(void *launch)
{
    work(launch, NULL);
}

void launch_share(Launch *launch)
{
    Job job = {.help = help, .argument = launch};
    launch->start_time = host_nanoseconds();
    launch->progress =
        progress_start(STDERR_FILENO, launch->group_count, launch->start_time / NANOSECONDS_PER_MILLISECOND);
    work(launch, &job);
    pool_withdraw(launch->pool, &job);
    progress_end(&launch->progress);
    if (unclaimed_groups(launch))
        launch_fail(launch, SIM_OUT_OF_MEMORY, "the host has no memory for a block");
}
