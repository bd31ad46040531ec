/* observer.c - follows the waves of a launch, on all its threads, and has the estimate made at its end. */
#include "sim/coalescing.h"
#include "sim/timing/estimate.h"

enum { LINES_PER_KEY = 64, SCRATCH_WORD_BITS = 16, MAX_BLOCK_WAVES = MAX_BLOCK_THREADS / WAVE_LANES };

typedef struct {
    Evidence evidence;
    Estimate estimate;
    bool is_estimated;
} LaunchTiming;

static LaunchTiming *timing_of(const Launch *launch)
{
    return launch_state(launch, OBSERVER_timing);
}

static Census *census_of(const Workgroup *group)
{
    return thread_state(group->launch, group->thread_state, OBSERVER_timing);
}

/* It holds NULL after a failure. */
static BlockTrace **trace_of(const Workgroup *group)
{
    return group_state(group, OBSERVER_timing);
}

static void require_memory(Launch *launch, bool has_memory)
{
    if (!has_memory)
        launch_fail(launch, SIM_OUT_OF_MEMORY, "the host has no memory for the timing model");
}

static void start_launch(Launch *launch)
{
    evidence_plan(&timing_of(launch)->evidence, launch);
}

static void start_group(Workgroup *group)
{
    Launch *launch = group->launch;
    const uint32_t *id = group->id, *counts = launch->group_counts;
    uint64_t number = ((uint64_t)id[2] * counts[1] + id[1]) * counts[0] + id[0];
    *trace_of(group) = evidence_start_block(&timing_of(launch)->evidence, number, group->wave_count);
    require_memory(launch, *trace_of(group));
}

static void end_group(Workgroup *group)
{
    if (*trace_of(group))
        evidence_end_block(&timing_of(group->launch)->evidence, census_of(group), *trace_of(group));
}

static void end_thread(Launch *launch, char *states)
{
    Census *census = thread_state(launch, states, OBSERVER_timing);
    require_memory(launch, evidence_add_census(&timing_of(launch)->evidence, census));
}

static void end_launch(Launch *launch)
{
    LaunchTiming *timing = timing_of(launch);
    if (launch_is_running(launch) && timing->evidence.census.work) {
        timing->is_estimated = true;
        require_memory(launch, evidence_estimate(&timing->evidence, &timing->estimate));
    }
    evidence_free(&timing->evidence);
}

const Estimate *timing_estimate(const Launch *launch)
{
    bool is_timed = launch->monitor->wanted & MONITOR_TIME && timing_of(launch)->is_estimated;
    return is_timed ? &timing_of(launch)->estimate : NULL;
}

/* Instructions. */

static unsigned prepare(Wave *wave, const Step *step, const Image *image)
{
    (void)image;
    Cost *cost = step_state(step, OBSERVER_timing);
    if (!cost_of(cost, step, wave->launch->processor->generation))
        return 0;
    return HOOK_BEFORE | HOOK_ACCESS | (cost->is_branch ? HOOK_AFTER : 0);
}

static void record_instruction(Wave *wave, const Step *step)
{
    Cost *cost = step_state(step, OBSERVER_timing);
    BlockTrace *block = *trace_of(wave->group);
    require_memory(wave->launch, block && trace_instruction(block, &block->waves[wave->index], cost));
    if (cost->operations) {
        Census *census = census_of(wave->group);
        uint64_t lanes = count_ones(wave_exec(wave));
        census->operations += lanes * cost->operations;
        census->float_operations += lanes * cost->float_operations;
    }
}

static void record_branch(Wave *wave, const Step *step, Flow flow)
{
    (void)step;
    if (flow != FLOW_NEXT && *trace_of(wave->group))
        trace_pause(&(*trace_of(wave->group))->waves[wave->index]);
}

/* Accesses. */

typedef struct {
    uint64_t lines[MAX_EVENT_LINES];
    uint8_t repeats[MAX_EVENT_LINES]; /* the most lanes that have one address in each */
    unsigned count;
} Touched;

/* The units of 2 to the `shift` bytes that the lanes touch, counted from `origin`. */
static void find_lines(Touched *touched, const MemoryAccess *access, uint64_t origin, unsigned shift)
{
    uint64_t sorted[WAVE_LANES], done = 0;
    unsigned lanes = sorted_addresses(access, access->lanes, sorted), repeats = 0;
    touched->count = 0;
    for (unsigned i = 0; i < lanes; i++) {
        uint64_t first = (sorted[i] - origin) >> shift, last = (sorted[i] - origin + access->bytes - 1) >> shift;
        for (done = MAX(first, done); done <= last && touched->count < MAX_EVENT_LINES; done++) {
            touched->repeats[touched->count] = 1;
            touched->lines[touched->count++] = done;
        }
        repeats = i && sorted[i] == sorted[i - 1] ? repeats + 1 : 1;
        if (touched->count && repeats > touched->repeats[touched->count - 1])
            touched->repeats[touched->count - 1] = (uint8_t)repeats;
    }
}

static bool mark_line(NumberMap *lines, uint64_t line)
{
    uint64_t *bits = number_map_at(lines, line / LINES_PER_KEY);
    if (bits)
        *bits |= (uint64_t)1 << line % LINES_PER_KEY;
    return bits;
}

static bool count_global_lines(Census *census, AccessKind kind, const Touched *touched)
{
    for (unsigned i = 0; i < touched->count; i++) {
        uint64_t line = touched->lines[i];
        if ((kind != ACCESS_WRITE && !mark_line(&census->read, line)) ||
            (kind != ACCESS_READ && !mark_line(&census->written, line)))
            return false;
        if (kind != ACCESS_ATOMIC)
            continue;
        uint64_t *turns = number_map_at(&census->atomics, line);
        if (!turns)
            return false;
        *turns += touched->repeats[i];
    }
    return true;
}

/* Owner 0 is the kernel's arguments, and each wave is another. */
static void make_private(Touched *touched, uint64_t owner)
{
    for (unsigned i = 0; i < touched->count; i++)
        touched->lines[i] |= PRIVATE_LINE | owner << SCRATCH_WORD_BITS;
}

static void record_access(Wave *wave, const Step *step, MemoryAccess *access)
{
    (void)step;
    Launch *launch = wave->launch;
    BlockTrace *block = *trace_of(wave->group);
    if (!block)
        return;
    if (access->space == SPACE_SHARED) {
        trace_turns(block, &block->waves[wave->index], bank_use(access).turns);
        return;
    }
    Touched touched;
    uint64_t kernarg = launch->dispatch.kernarg;
    if (access->space == SPACE_LOCAL) {
        /* The same word of all the lanes' scratch lies in one line. */
        find_lines(&touched, access, 0, trailing_zeros(sizeof(uint32_t)));
        make_private(&touched, 1 + block->number * MAX_BLOCK_WAVES + wave->index);
    } else if (access->address[trailing_zeros(access->lanes)] - kernarg < launch->descriptor.kernarg_bytes) {
        find_lines(&touched, access, kernarg, trailing_zeros(CACHE_LINE_BYTES));
        make_private(&touched, 0);
    } else {
        find_lines(&touched, access, 0, trailing_zeros(CACHE_LINE_BYTES));
        require_memory(launch, count_global_lines(census_of(wave->group), access->kind, &touched));
    }
    require_memory(launch, trace_lines(block, &block->waves[wave->index], touched.lines, touched.count));
}

const Observer timing_observer = {.launch_bytes = sizeof(LaunchTiming),
                                  .thread_bytes = sizeof(Census),
                                  .group_bytes = sizeof(BlockTrace *),
                                  .step_bytes = sizeof(Cost),
                                  .is_concurrent = true,
                                  .start_launch = start_launch,
                                  .end_launch = end_launch,
                                  .end_thread = end_thread,
                                  .start_group = start_group,
                                  .end_group = end_group,
                                  .prepare = prepare,
                                  .before = record_instruction,
                                  .access = record_access,
                                  .after = record_branch};
