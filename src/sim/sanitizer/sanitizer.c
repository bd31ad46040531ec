/* sanitizer.c - the observer that hands what the simulator does to the checks that are on. */
#include "sim/sanitizer/checks.h"
#include "sim/sanitizer/pages.h"

#include <sys/resource.h>
#include <unistd.h>

enum { TURNS_PER_MEMORY_CHECK = 1024 };

static const Instruction **instruction_of(const Step *step)
{
    return (const Instruction **)step_state(step, OBSERVER_sanitizer);
}

static bool add_image(Monitor *monitor, const Image *image)
{
    return allocations_add(&sanitizer_of(monitor)->allocations, ALLOCATION_IMAGE, bytes_at(image->base),
                           image->object->image_size);
}

static void remove_image(Monitor *monitor, const Image *image)
{
    Sanitizer *sanitizer = sanitizer_of(monitor);
    Allocation *allocation = allocations_near(&sanitizer->allocations, image->base);
    if (allocation && allocation->kind == ALLOCATION_IMAGE)
        allocations_free(&sanitizer->allocations, allocation);
    sites_forget(&sanitizer->sites, image);
    tasks_forget(sanitizer);
}

static void finish(Monitor *monitor)
{
    const Sanitizer *sanitizer = sanitizer_of(monitor);
    failures_drop_all(monitor, true);
    if (monitor->wanted & MONITOR_MEM)
        bounds_report_leaks(monitor);
    if (sanitizer->has_run_without_lines && !sanitizer->has_run_with_lines)
        findings_ask_for_lines(monitor->findings);
}

static void close_sanitizer(Monitor *monitor)
{
    Sanitizer *sanitizer = sanitizer_of(monitor);
    sites_forget(&sanitizer->sites, NULL);
    tasks_forget(sanitizer);
    failures_drop_all(monitor, false);
    allocations_close(&sanitizer->allocations);
}

static void start_launch(Launch *launch)
{
    LaunchChecks *checks = launch_state(launch, OBSERVER_sanitizer);
    const Image *image = monitor_image_at(launch->monitor, launch->dispatch.descriptor);
    Sanitizer *sanitizer = checks->sanitizer = sanitizer_of(launch->monitor);
    *(image && image->debug.is_present ? &sanitizer->has_run_with_lines : &sanitizer->has_run_without_lines) = true;
    checks->tried = launch->trial ? launch : NULL;
    checks->wanted = launch->monitor->wanted;
    if (checks->wanted & MONITOR_RACE)
        order_start_launch(launch, checks);
}

static void end_launch(Launch *launch)
{
    LaunchChecks *checks = launch_state(launch, OBSERVER_sanitizer);
    bool stands = !checks->tried || launch_is_running(launch);
    if (checks->tried)
        undo_end_trial(checks, stands);
    pages_forget(checks);
    order_end_launch(checks);
    checks->sanitizer->busy_turns++;
    if (stands)
        tasks_end(launch->monitor, launch, launch->order, &checks->footprint);
    footprint_clear(&checks->footprint);
}

static void end_thread(Launch *launch, char *states)
{
    LaunchChecks *checks = launch_state(launch, OBSERVER_sanitizer);
    ThreadChecks *thread = thread_state(launch, states, OBSERVER_sanitizer);
    table_clear(&thread->pages, NULL);
    if (!footprint_merge(&checks->footprint, &checks->sanitizer->sites, &thread->footprint))
        wording_out_of_memory(launch->monitor, launch);
}

static void start_group(Workgroup *group)
{
    group->is_self_contained = true;
    order_start_block(group, group_state(group, OBSERVER_sanitizer));
}

static void end_group(Workgroup *group)
{
    BlockChecks *block = group_state(group, OBSERVER_sanitizer);
    race_end_block(block);
    order_end_block(group, block);
}

static void start_wave(Wave *wave)
{
    WaveChecks *checks = checks_of(wave);
    checks->launch = launch_state(wave->launch, OBSERVER_sanitizer);
    checks->thread = thread_state(wave->launch, wave->group->thread_state, OBSERVER_sanitizer);
    checks->block = group_state(wave->group, OBSERVER_sanitizer);
    checks->lanes = wave_exec(wave);
    if (!checks->launch->tried)
        checks->launch->spin.live_waves++;
}

/* Linux promises more memory than it has, and kills a process that takes it up. So malloc seldom fails in time. */
static bool is_host_nearly_full(void)
{
    struct rusage usage;
    uint64_t kilobytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 1024;
    return !getrusage(RUSAGE_SELF, &usage) && (uint64_t)usage.ru_maxrss > kilobytes / 5 * 4;
}

static void end_turn(Wave *wave, Flow flow)
{
    LaunchChecks *launch = checks_of(wave)->launch;
    (void)flow;
    if (launch->wanted & MONITOR_RACE && ++checks_of(wave)->thread->turns % TURNS_PER_MEMORY_CHECK == 0 &&
        is_host_nearly_full())
        wording_out_of_memory(wave->launch->monitor, wave->launch);
    if (launch->wanted & MONITOR_SYNC && launch_is_running(wave->launch)) {
        sync_end_turn(wave);
        spin_end_turn(wave);
    }
}

static void end_wave(Wave *wave)
{
    WaveChecks *checks = checks_of(wave);
    if (!checks->launch->tried)
        checks->launch->spin.live_waves--;
    spin_note_effect(checks);
    end_turn(wave, FLOW_END);
}

static unsigned prepare(Wave *wave, const Step *step, const Image *image)
{
    Monitor *monitor = wave->launch->monitor;
    const Instruction *instruction = *instruction_of(step) =
        sites_describe(&sanitizer_of(monitor)->sites, wave, step, image);
    if (!instruction) {
        wording_out_of_memory(monitor, wave->launch);
        return 0;
    }
    bool is_for_sync = instruction->is_barrier || instruction->is_loop_end || instruction->reads_clock;
    bool acts_before = instruction->has_events_before || (is_for_sync && monitor->wanted & MONITOR_SYNC) ||
                       (instruction->may_be_fence && monitor->wanted & MONITOR_RACE);
    return (acts_before ? HOOK_BEFORE : 0) | (instruction->site_count ? HOOK_ACCESS : 0) |
           (instruction->has_events_after ? HOOK_AFTER : 0);
}

/* Fails if the program gave no mask. */
static bool read_masks(const Wave *wave, DebugValue mask, Row *masks)
{
    if (mask.holder == DEBUG_IN_VGPR && mask.number < wave->launch->vgprs)
        *masks = wave->vgpr[mask.number];
    else if (mask.holder == DEBUG_IN_SGPR || mask.holder == DEBUG_IN_NUMBER)
        row_fill(masks, mask.holder == DEBUG_IN_SGPR ? wave->sgpr[mask.number] : mask.number);
    else
        return false;
    return true;
}

static void run_warp_operation(Wave *wave, const Step *step, const DebugNote *note, unsigned wanted)
{
    Row masks;
    if (!read_masks(wave, note->mask, &masks))
        row_fill(&masks, wave_exec(wave));
    else if (wanted & MONITOR_SYNC)
        sync_warp_operation(wave, step, note, &masks);
    for (uint32_t left = wanted & MONITOR_RACE ? wave_exec(wave) : 0; left;) {
        unsigned first = (unsigned)__builtin_ctz(left);
        uint32_t lanes = (masks.lane[first] | 1U << first) & left;
        order_meet(wave, lanes);
        left &= ~lanes;
    }
}

static void run_events(Wave *wave, const Step *step, bool is_after)
{
    const Instruction *instruction = *instruction_of(step);
    unsigned wanted = checks_of(wave)->launch->wanted;
    const DebugNote *barrier = NULL;
    if (wanted & MONITOR_RACE)
        order_catch_up(wave);
    for (uint32_t i = 0; i < instruction->note_count; i++) {
        const DebugNote *note = &instruction->notes[i];
        if (debug_is_access(note->kind) || note->is_after != is_after)
            continue;
        if (note->kind == DEBUG_FENCE && note->scope != DEBUG_SCOPE_BLOCK) /* a plain read beside it may be a poll */
            wave->group->is_self_contained = false;
        if (note->kind == DEBUG_BARRIER)
            barrier = note;
        else if (note->kind == DEBUG_FENCE && wanted & MONITOR_RACE)
            order_fence(wave, note->scope);
        else if (note->kind == DEBUG_REJOIN && wanted & MONITOR_SYNC)
            sync_rejoin(wave, note);
        else if (note->kind != DEBUG_FENCE && note->kind != DEBUG_REJOIN)
            run_warp_operation(wave, step, note, wanted);
    }
    if (!is_after && instruction->is_barrier && wanted & MONITOR_SYNC)
        sync_arrive(wave, step, barrier);
    if (instruction->may_be_fence && wanted & MONITOR_RACE)
        order_fence(wave, DEBUG_SCOPE_DEVICE);
}

static void before(Wave *wave, const Step *step)
{
    const Instruction *instruction = *instruction_of(step);
    WaveChecks *checks = checks_of(wave);
    if (instruction->is_loop_end && checks->launch->wanted & MONITOR_SYNC)
        spin_note_loop(wave, step);
    if (instruction->is_barrier || instruction->reads_clock)
        spin_note_effect(checks);
    if (wave_exec(wave) && (instruction->has_events_before || instruction->is_barrier || instruction->may_be_fence))
        run_events(wave, step, false);
}

static void after(Wave *wave, const Step *step, Flow flow)
{
    (void)flow;
    if (wave_exec(wave))
        run_events(wave, step, true);
}

static void check_access(Wave *wave, const Step *step, MemoryAccess *access)
{
    access_check(wave, step, *instruction_of(step), access);
}

const Observer sanitizer_observer = {.monitor_bytes = sizeof(Sanitizer),
                                     .launch_bytes = sizeof(LaunchChecks),
                                     .thread_bytes = sizeof(ThreadChecks),
                                     .group_bytes = sizeof(BlockChecks),
                                     .wave_bytes = sizeof(WaveChecks),
                                     .step_bytes = sizeof(const Instruction *),
                                     .joins_trials = true,
                                     .finish = finish,
                                     .close = close_sanitizer,
                                     .add_image = add_image,
                                     .remove_image = remove_image,
                                     .start_launch = start_launch,
                                     .end_launch = end_launch,
                                     .end_thread = end_thread,
                                     .start_group = start_group,
                                     .end_group = end_group,
                                     .start_wave = start_wave,
                                     .end_wave = end_wave,
                                     .end_turn = end_turn,
                                     .prepare = prepare,
                                     .before = before,
                                     .access = check_access,
                                     .after = after};
