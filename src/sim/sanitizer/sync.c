/* sync.c - barriers and warp operations that some of their threads miss.
 *
 * A thread that has returned is not missed, but a wave may run the last instructions of its returning lanes later than
 * the barrier. So an absence is only noted, and becomes a fault when the thread turns up somewhere else. */
#include "sim/sanitizer/checks.h"

#include <inttypes.h>

static Finding finding_at(const Wave *wave, uint32_t lanes, const Meeting *meeting)
{
    return (Finding){.check = "sync",
                     .kind = meeting->is_barrier ? "divergent barrier" : "mask names absent threads",
                     .wave = wave,
                     .lane = trailing_zeros(lanes),
                     .pc = meeting->pc,
                     .frame = meeting->frame,
                     .count = count_ones(lanes)};
}

/* `instead` is where they turned up, or NULL if they only went on with other work. */
static void report_absent(const Wave *wave, uint32_t lanes, const Meeting *missed, const Meeting *instead)
{
    Finding finding = finding_at(wave, lanes, missed);
    finding.is_elsewhere = true;
    if (instead && (instead->pc != missed->pc || instead->frame != missed->frame)) {
        finding.other = "it waits here instead";
        finding.other_pc = instead->pc;
        finding.other_frame = instead->frame;
    }
    findings_report(wave->launch->monitor, &finding, "%s",
                    missed->is_barrier
                        ? "Other threads of the block wait at this barrier, but this thread goes round it.\n"
                          "  Every thread that has not returned must reach the same __syncthreads()."
                        : "The mask of this warp operation names this thread, but the thread goes round it.\n"
                          "  Move the call out of the branch, or make the mask with __ballot_sync before the branch.");
}

static void note_absence(WaveChecks *checks, const Meeting *meeting, uint32_t absent, uint32_t present)
{
    checks->sync.ever_absent |= absent;
    for (unsigned i = 0; i < MIN(checks->sync.absence_count, SYNC_MEMORY); i++) {
        Absence *absence = &checks->sync.absences[i];
        if (absence->meeting.pc == meeting->pc) {
            absence->absent |= absent;
            absence->present |= present;
            return;
        }
    }
    checks->sync.absences[checks->sync.absence_count++ % SYNC_MEMORY] = (Absence){*meeting, absent, present};
}

/* The active lanes wait at `here` for the lanes in `awaited`. */
static void check_absences(const Wave *wave, const Meeting *here, uint32_t awaited)
{
    WaveChecks *checks = checks_of(wave);
    for (unsigned i = 0; checks->sync.ever_absent & wave_exec(wave) && i < SYNC_MEMORY; i++) {
        Absence *absence = &checks->sync.absences[i];
        uint32_t lanes = absence->absent & wave_exec(wave);
        if (lanes && (here->is_barrier || absence->present & awaited)) {
            report_absent(wave, lanes, &absence->meeting, here);
            absence->absent &= ~lanes;
        }
    }
}

static uint32_t lanes_past(const WaveChecks *checks, uint32_t rejoin)
{
    for (unsigned i = 0; rejoin && i < SYNC_MEMORY; i++)
        if (checks->sync.passed[i].rejoin == rejoin)
            return checks->sync.passed[i].lanes;
    return 0;
}

void sync_rejoin(Wave *wave, const DebugNote *note)
{
    WaveChecks *checks = checks_of(wave);
    uint32_t exec = wave_exec(wave);
    for (unsigned i = 0; checks->sync.ever_absent & exec && i < SYNC_MEMORY; i++) {
        Absence *absence = &checks->sync.absences[i];
        if (absence->absent & exec && absence->meeting.rejoin == note->rejoin) {
            report_absent(wave, absence->absent & exec, &absence->meeting, NULL);
            absence->absent &= ~exec;
        }
    }
    unsigned i = 0;
    while (i < SYNC_MEMORY && checks->sync.passed[i].rejoin != note->rejoin)
        i++;
    if (i == SYNC_MEMORY) {
        i = checks->sync.passed_count++ % SYNC_MEMORY;
        checks->sync.passed[i].rejoin = note->rejoin;
        checks->sync.passed[i].lanes = 0;
    }
    checks->sync.passed[i].lanes |= exec;
}

/* PTX's bar.sync and __barrier_sync let whole warps meet at different places, and compile to the same as this. */
static bool needs_one_place(const DebugFrame *frame)
{
    return frame && (strstr(frame->text, "__syncthreads") || strstr(frame->function, "__syncthreads"));
}

void sync_arrive(Wave *wave, const Step *step, const DebugNote *note)
{
    WaveChecks *checks = checks_of(wave);
    BlockChecks *block = checks->block;
    const Meeting *first = &block->sync.barrier;
    Meeting here = {step->pc, note ? note->frame : NULL, note ? note->rejoin : 0, true};
    uint32_t exec = wave_exec(wave);
    check_absences(wave, &here, UINT32_MAX);
    if (!first->pc)
        block->sync.barrier = here;
    else if (here.frame != first->frame && here.pc != first->pc && needs_one_place(here.frame) &&
             needs_one_place(first->frame))
        report_absent(wave, exec, first, &here);
    block->sync.is_rejoin_stale |= (lanes_past(checks, first->rejoin) & exec) != 0;
    for (unsigned i = 0; checks->sync.passed_count && i < SYNC_MEMORY; i++)
        checks->sync.passed[i].lanes &= ~exec;
    checks->sync.arrived = exec;
}

void sync_end_turn(Wave *wave)
{
    Workgroup *group = wave->group;
    BlockChecks *block = checks_of(wave)->block;
    const Meeting *barrier = &block->sync.barrier;
    if (block->sync.barriers == group->opened_barriers)
        return;
    for (const Wave *member = group->waves; barrier->pc && member < group->waves + group->wave_count; member++) {
        WaveChecks *checks = checks_of(member);
        uint32_t absent = checks->lanes & ~checks->sync.arrived;
        uint32_t gone = absent && !block->sync.is_rejoin_stale ? absent & lanes_past(checks, barrier->rejoin) : 0;
        if (gone)
            report_absent(member, gone, barrier, NULL);
        if (absent & ~gone && !member->has_ended)
            note_absence(checks, barrier, absent & ~gone, checks->sync.arrived);
        checks->sync.arrived = 0;
    }
    block->sync.barriers = group->opened_barriers;
    block->sync.barrier.pc = 0;
    block->sync.is_rejoin_stale = false;
}

void sync_warp_operation(Wave *wave, const Step *step, const DebugNote *note, const Row *masks)
{
    WaveChecks *checks = checks_of(wave);
    Meeting here = {step->pc, note->frame, note->rejoin, false};
    uint32_t exec = wave_exec(wave), named = 0, unnamed = 0;
    EACH_LANE(i) {
        named |= exec & lane_bits[i] ? masks->lane[i] : 0;
        unnamed |= exec & lane_bits[i] & ~masks->lane[i];
    }
    if (unnamed) {
        Finding finding = finding_at(wave, unnamed, &here);
        finding.kind = "mask leaves out its own thread";
        findings_report(wave->launch->monitor, &finding,
                        "This thread is lane %u of its warp, and passes the mask 0x%08" PRIx32
                        ", which lacks that bit.",
                        finding.lane, masks->lane[finding.lane]);
    }
    check_absences(wave, &here, named);
    if (named & checks->lanes & ~exec)
        note_absence(checks, &here, named & checks->lanes & ~exec, exec);
}
