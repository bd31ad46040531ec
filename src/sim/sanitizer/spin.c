/* spin.c - ends a launch in which every wave waits for something that none of them can do.
 *
 * Now and then a wave's registers are compared at two passes of a loop. It spins if they are the same, and the pass
 * wrote nothing and read nothing that the host can change. Once only spinning waves have had turns, for long enough
 * that all of them have, nothing will ever change. */
#include "sim/sanitizer/checks.h"

#include <time.h>

/* A loop around a lock counts its passes, to give the wave's other lanes a turn now and then. So one that makes
 * atomics is also compared at passes this far apart, which is a multiple of every such period. */
enum { STRIDE = 1024 };
enum { BRANCHES_PER_SAMPLE = 256, MAX_TRIES = 3, MAX_INNER_BRANCHES = 64, IDLE_TURNS_PER_WAVE = 256 };
/* Another stream may yet bring what the launch waits for, so a program that has streams gets longer. */
enum { PATIENCE_SECONDS = 10 };

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at >= sizeof word ? sizeof word : size - at);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

void spin_note_effect(WaveChecks *checks)
{
    if (checks->spin.pc)
        memset(&checks->spin, 0, sizeof checks->spin);
}

/* The vector state is large, so it is looked at only once the scalar state repeats. */
static bool repeats(const Wave *wave, WaveChecks *checks)
{
    const Launch *launch = wave->launch;
    uint64_t scalars = mix(checks->spin.inputs, wave->sgpr, sizeof wave->sgpr), vectors = 0;
    if (scalars == checks->spin.scalars) {
        vectors = mix(1, wave->vgpr, launch->vgprs * sizeof(Row));
        vectors = mix(vectors, wave->scratch, (size_t)WAVE_LANES * launch->scratch_bytes);
    }
    bool is_same = scalars == checks->spin.scalars && vectors == checks->spin.vectors;
    checks->spin.scalars = scalars;
    checks->spin.vectors = vectors;
    checks->spin.inputs = 0;
    return is_same;
}

void spin_note_loop(Wave *wave, const Step *step)
{
    WaveChecks *checks = checks_of(wave);
    if (!checks->spin.pc && ++checks->spin.branches < BRANCHES_PER_SAMPLE)
        return;
    if (checks->spin.pc && checks->spin.pc != step->pc) {
        if (++checks->spin.branches == MAX_INNER_BRANCHES)
            spin_note_effect(checks);
        return;
    }
    checks->spin.pc = step->pc;
    checks->spin.branches = 0;
    if (checks->spin.takes_strides && ++checks->spin.passes % STRIDE)
        return;
    bool has_atomics = checks->spin.inputs;
    if (repeats(wave, checks)) {
        checks->spin.is_spinning = true;
        checks->spin.lanes = wave_exec(wave);
        if (!checks->spin.takes_strides)
            wave->branches_left = 1;
    } else if (checks->spin.is_spinning || checks->spin.tries++ == MAX_TRIES) {
        bool tries_again = has_atomics && !checks->spin.is_spinning && !checks->spin.takes_strides;
        spin_note_effect(checks);
        checks->spin.takes_strides = tries_again;
        checks->spin.pc = tries_again ? step->pc : 0;
    }
}

/* An atomic that finds the same values at each pass changes nothing. */
void spin_note_access(const Touch *touch)
{
    WaveChecks *checks = touch->checks;
    bool may_change = touch->allocation && (allocation_is_host_visible(touch->allocation) ||
                                            (checks->launch->tried && touch->kind == ACCESS_ATOMIC));
    if (touch->kind == ACCESS_WRITE || may_change)
        spin_note_effect(checks);
    else if (touch->kind == ACCESS_ATOMIC)
        EACH_BIT(lane, touch->lanes)
            checks->spin.inputs =
                mix(checks->spin.inputs + 1, touch_bytes(touch, touch_address(touch, lane)), touch->site->size);
}

static void report(Wave *wave, const WaveChecks *checks)
{
    Finding finding = {.check = "sync",
                       .kind = "endless loop",
                       .wave = wave,
                       .lane = trailing_zeros(checks->spin.lanes) % WAVE_LANES,
                       .pc = checks->spin.pc};
    findings_report(wave->launch->monitor, &finding,
                    "This loop can never end, so the launch was stopped.\n"
                    "  Every thread that is still running waits for a change that none of them makes.");
    wave_fault(wave, finding.pc, finding.lane, SIM_CANCELLED, "a loop can never end");
}

static bool has_waited_enough(LaunchChecks *launch)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!launch->spin.deadline)
        launch->spin.deadline = (uint64_t)now.tv_sec + PATIENCE_SECONDS;
    return (uint64_t)now.tv_sec >= launch->spin.deadline;
}

void spin_end_turn(Wave *wave)
{
    const WaveChecks *checks = checks_of(wave);
    LaunchChecks *launch = checks->launch;
    wave->group->is_self_contained &= !checks->spin.is_spinning;
    if (launch->tried)
        return;
    launch->sanitizer->busy_turns += !checks->spin.is_spinning;
    if (launch->spin.busy_turns != launch->sanitizer->busy_turns) {
        launch->spin.busy_turns = launch->sanitizer->busy_turns;
        launch->spin.idle_turns = launch->spin.deadline = 0;
        return;
    }
    if (++launch->spin.idle_turns < IDLE_TURNS_PER_WAVE * launch->spin.live_waves)
        return;
    if (!wave->launch->order.serial || has_waited_enough(launch))
        report(wave, checks);
}
