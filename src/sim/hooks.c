/* hooks.c - calls the observers' hooks, with the monitor's lock where they need it. */
#include "sim/hooks.h"

#include "sim/findings.h"
#include "sim/trial.h"

#include <stdlib.h>

#define EACH_OBSERVER(observer, list) for (const Observer *const *observer = (list); *observer; observer++)

/* A launch that goes on for this many pauses may never end, so what it has found is printed. */
enum { PAUSES_PER_FLUSH = 1 << 14 };

static void lock_if_concurrent(Monitor *monitor)
{
    if (monitor->is_concurrent)
        monitor_lock(monitor);
}

static void unlock_if_concurrent(Monitor *monitor)
{
    if (monitor->is_concurrent)
        monitor_unlock(monitor);
}

static char *allocate_state(Launch *launch, const StateLayout *layout)
{
    char *state = calloc(1, layout->size + 1);
    if (!state)
        launch_fail(launch, SIM_OUT_OF_MEMORY, "the host is out of memory");
    return state;
}

/* The lock is held before and after. */
static void run_once(Launch *launch)
{
    Monitor *monitor = launch->monitor;
    memset(launch->state, 0, monitor->of_launch.size);
    EACH_OBSERVER(observer, monitor->observers)
        if ((*observer)->start_launch)
            (*observer)->start_launch(launch);
    unlock_if_concurrent(monitor);
    launch_share(launch);
    lock_if_concurrent(monitor);
    monitor->tried = NULL;
    EACH_OBSERVER(observer, monitor->observers)
        if ((*observer)->end_launch)
            (*observer)->end_launch(launch);
}

void hooks_run_launch(Launch *launch)
{
    Monitor *monitor = launch->monitor;
    if (!(launch->state = allocate_state(launch, &monitor->of_launch)))
        return;
    monitor_lock(monitor);
    bool is_tried = trial_start(launch);
    run_once(launch);
    if (is_tried && trial_end(launch))
        run_once(launch);
    findings_flush(monitor);
    monitor_unlock(monitor);
    free(launch->state);
}

void hooks_pause(Launch *launch)
{
    if (launch->monitor->is_concurrent || launch->trial)
        return;
    if (++launch->pauses % PAUSES_PER_FLUSH == 0)
        findings_flush(launch->monitor);
    monitor_unlock(launch->monitor);
    monitor_lock(launch->monitor);
}

char *hooks_start_thread(Launch *launch)
{
    return allocate_state(launch, &launch->monitor->of_thread);
}

void hooks_end_thread(Launch *launch, char *state)
{
    Monitor *monitor = launch->monitor;
    lock_if_concurrent(monitor);
    trial_lock(launch);
    EACH_OBSERVER(observer, monitor->observers)
        if ((*observer)->end_thread)
            (*observer)->end_thread(launch, state);
    trial_unlock(launch);
    unlock_if_concurrent(monitor);
    trial_end_thread(launch);
    free(state);
}

size_t hooks_group_bytes(const Launch *launch)
{
    return launch->monitor->of_group.size + launch->waves_per_group * launch->monitor->of_wave.size;
}

void hooks_start_group(Workgroup *group)
{
    const Monitor *monitor = group->launch->monitor;
    memset(group->state, 0, hooks_group_bytes(group->launch));
    for (uint32_t i = 0; i < group->wave_count; i++)
        group->waves[i].state = group->state + monitor->of_group.size + i * monitor->of_wave.size;
    EACH_OBSERVER(observer, monitor->observers) {
        if ((*observer)->start_group)
            (*observer)->start_group(group);
        for (uint32_t i = 0; (*observer)->start_wave && i < group->wave_count; i++)
            (*observer)->start_wave(&group->waves[i]);
    }
}

void hooks_end_turn(Wave *wave, Flow flow)
{
    EACH_OBSERVER(observer, wave->launch->monitor->observers) {
        if (flow == FLOW_END && (*observer)->end_wave)
            (*observer)->end_wave(wave);
        else if (flow != FLOW_END && (*observer)->end_turn)
            (*observer)->end_turn(wave, flow);
    }
}

void hooks_end_group(Workgroup *group)
{
    for (uint32_t i = 0; i < group->wave_count; i++)
        if (!group->waves[i].has_ended)
            hooks_end_turn(&group->waves[i], FLOW_END);
    EACH_OBSERVER(observer, group->launch->monitor->observers)
        if ((*observer)->end_group)
            (*observer)->end_group(group);
    trial_end_group(group);
}

/* Returns the lanes that must skip the instruction. */
static uint32_t show_accesses(Wave *wave, const Step *step)
{
    MemoryAccess accesses[MAX_ACCESSES];
    unsigned count = memory_describe(wave, step, accesses);
    uint32_t skipped = 0;
    for (MemoryAccess *access = accesses; access < accesses + count; access++) {
        uint32_t lanes = access->lanes;
        EACH_OBSERVER(observer, step->hooks->access)
            if (access->lanes)
                (*observer)->access(wave, step, access);
        skipped |= lanes & ~access->lanes;
    }
    return skipped;
}

static Flow run_without(Wave *wave, const Step *step, uint32_t skipped)
{
    static const Row zeros;
    const Operand *result = &step->inst->dst[0];
    if (isa_info(step->inst->op)->unit == UNIT_SMEM) {
        memset(&wave->sgpr[result->reg], 0, result->width * sizeof(uint32_t));
        return FLOW_NEXT;
    }
    uint32_t exec = wave_exec(wave);
    wave->sgpr[SGPR_EXEC] = exec & ~skipped;
    Flow flow = step->hooks->run(wave, step);
    wave->sgpr[SGPR_EXEC] = exec;
    for (unsigned i = 0; result->kind == OPERAND_VGPR && i < result->width; i++)
        row_merge(&wave->vgpr[result->reg + i], &zeros, skipped);
    return flow;
}

static Flow run_observed(Wave *wave, const Step *step)
{
    const StepHooks *hooks = step->hooks;
    EACH_OBSERVER(observer, hooks->before)
        (*observer)->before(wave, step);
    uint32_t skipped = hooks->access[0] ? show_accesses(wave, step) : 0;
    if (!launch_is_running(wave->launch))
        return FLOW_FAULT;
    Flow flow = skipped ? run_without(wave, step, skipped) : hooks->run(wave, step);
    if (flow != FLOW_FAULT)
        EACH_OBSERVER(observer, hooks->after)
            (*observer)->after(wave, step, flow);
    return flow;
}

bool hooks_prepare(Wave *wave, Step *step)
{
    Monitor *monitor = wave->launch->monitor;
    size_t head = align_up(sizeof(StepHooks), STATE_ALIGNMENT);
    StepHooks *hooks = step->hooks = calloc(1, head + monitor->of_step.size);
    if (!hooks)
        return false;
    *hooks = (StepHooks){.run = step->run, .monitor = monitor, .state = (char *)hooks + head};
    lock_if_concurrent(monitor);
    trial_lock(wave->launch);
    const Image *image = monitor_image_at(monitor, step->pc);
    unsigned before = 0, access = 0, after = 0;
    EACH_OBSERVER(observer, monitor->observers) {
        unsigned wanted = (*observer)->prepare ? (*observer)->prepare(wave, step, image) : 0;
        if (wanted & HOOK_BEFORE)
            hooks->before[before++] = *observer;
        if (wanted & HOOK_ACCESS && memory_bytes(step))
            hooks->access[access++] = *observer;
        if (wanted & HOOK_AFTER)
            hooks->after[after++] = *observer;
    }
    trial_unlock(wave->launch);
    unlock_if_concurrent(monitor);
    if (before || access || after)
        step->run = run_observed;
    return true;
}
