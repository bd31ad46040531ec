/* verdict.c - reads a kernel's modelled time: what limits it, and what to try.
 *
 * A resource that is busy most of the time is the limit. If none is, the waves mostly wait. That is put down to
 * occupancy if there are too few of them to take turns, and otherwise to latency. */
#include "sim/profile/profile.h"

#include <inttypes.h>
#include <stdarg.h>

enum { SATURATED_PERCENT = 60, STRAINED_PERCENT = 20, FEW_WAVES = MAX_WAVES_PER_WGP / 2, FEW_LANES = 24 };

const ResourceName resource_names[RESOURCE_COUNT] = {
#define RESOURCE(name, ...) {__VA_ARGS__},
#include "sim/timing/resources.def"
};

const ActivityName activity_names[ACTIVITY_COUNT] = {
#define ACTIVITY(name, ...) {__VA_ARGS__},
#include "sim/timing/activities.def"
};

uint64_t profile_percent(uint64_t part, uint64_t whole)
{
    return whole ? (uint64_t)(100.0 * (double)part / (double)whole + 0.5) : 0;
}

uint64_t profile_cycles_from(const Counts *counts, Activity first)
{
    uint64_t cycles = 0;
    for (unsigned activity = first; activity < ACTIVITY_COUNT; activity++)
        cycles += counts->cycles[activity];
    return cycles;
}

static unsigned largest_of(const uint64_t *amounts, unsigned first, unsigned end)
{
    unsigned largest = first;
    for (unsigned i = first; i < end; i++)
        if (amounts[i] > amounts[largest])
            largest = i;
    return largest;
}

Activity profile_main_stall(const Counts *counts)
{
    return (Activity)largest_of(counts->cycles, FIRST_STALL, ACTIVITY_COUNT);
}

PRINTF_LIKE(3, 4) static Verdict verdict_of(const char *limit, const char *advice, const char *reason, ...)
{
    Verdict verdict = {.limit = limit, .advice = advice};
    va_list arguments;
    va_start(arguments, reason);
    vsnprintf(verdict.reason, sizeof verdict.reason, reason, arguments);
    va_end(arguments);
    return verdict;
}

/* Advice against a waste of the resource that the counts show, or NULL. */
static const char *cure_for_waste(const KernelProfile *kernel, Resource resource)
{
    const uint64_t *of = kernel->total.of;
    if (resource == RESOURCE_ATOMICS)
        return "Combine values within the warp or the block first, so that fewer atomics meet on one address.";
    if (resource == RESOURCE_LDS && 2 * of[COUNT_BANK_CONFLICTS] > of[COUNT_SHARED_REQUESTS])
        return "Pad or rearrange the shared array, so that the lanes of a warp use different banks.";
    if (resource == RESOURCE_VALU && of[COUNT_ACTIVE_LANES] < FEW_LANES * of[COUNT_VECTOR_INSTRUCTIONS])
        return "Give the work to neighbouring threads, so that warps are full and do not diverge.";
    if (resource == RESOURCE_VALU || resource == RESOURCE_SALU || resource == RESOURCE_LDS)
        return NULL;
    if (resource == RESOURCE_MEMORY && kernel->time.sums.memory_bytes <= 2 * of[COUNT_GLOBAL_BYTES])
        return NULL;
    if (of[COUNT_LOCAL_REQUESTS] > of[COUNT_GLOBAL_REQUESTS])
        return "Keep fewer values alive, and index local arrays by constants, so that they stay in registers.";
    /* A request that wants a single word needs a line all the same. */
    if (of[COUNT_GLOBAL_TRANSACTIONS] > 2 * MAX(of[COUNT_GLOBAL_REQUESTS], of[COUNT_GLOBAL_BYTES] / CACHE_LINE_BYTES))
        return "Let neighbouring threads access neighbouring addresses, so that each request needs fewer cache lines.";
    return NULL;
}

/* Waste is the easiest thing to cure, so it comes first if it strains any resource: that of the busiest. */
static const char *best_cure(const KernelProfile *kernel, const char *otherwise)
{
    const TimeSums *sums = &kernel->time.sums;
    uint64_t most = sums->cycles * STRAINED_PERCENT / 100;
    const char *best = otherwise;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++) {
        const char *cure = cure_for_waste(kernel, (Resource)resource);
        if (cure && sums->busy_cycles[resource] > most) {
            most = sums->busy_cycles[resource];
            best = cure;
        }
    }
    return best;
}

static const char *cure_for_demand(Resource resource)
{
    switch (resource) {
    case RESOURCE_VALU:
        return "Do less arithmetic, or cheaper: floats for doubles, fast intrinsics, WMMA for matrices.";
    case RESOURCE_SALU: return "Unroll loops and merge conditions, so that less goes on counting and branching.";
    case RESOURCE_LDS: return "Give each thread several results, so that it uses a shared value more than once.";
    case RESOURCE_MEMORY: return "Move fewer bytes: use smaller types, or fuse kernels that share their data.";
    default: return "Keep the data that is used again in shared memory or registers, rather than fetch it anew.";
    }
}

static Verdict judge_waiting(const KernelProfile *kernel)
{
    static const char *const cures[ACTIVITY_COUNT] = {
        [ACTIVITY_MEMORY] = "Have each thread ask for more at once, with wider or unrolled loads, before it uses any.",
        [ACTIVITY_LDS] = "Read several shared values before using any, or pass them between lanes with shuffles.",
        [ACTIVITY_ALU] = "Give each thread independent chains of arithmetic, such as several partial sums.",
        [ACTIVITY_BARRIER] = "Use fewer barriers or smaller blocks, and share the work between barriers evenly.",
        [ACTIVITY_BRANCH] = "Unroll the short loops, so that waves take fewer branches."};
    const Counts *counts = &kernel->total;
    Activity stall = profile_main_stall(counts);
    return verdict_of("latency", best_cure(kernel, cures[stall]),
                      "no unit is saturated, and waves wait for %s %" PRIu64 "%% of the time",
                      activity_names[stall].words,
                      profile_percent(counts->cycles[stall], profile_cycles_from(counts, ACTIVITY_ISSUE)));
}

static const char *cure_for_occupancy(const char *limit)
{
    if (!strcmp(limit, "registers"))
        return "Keep fewer values alive in each thread, or set __launch_bounds__, so that more waves fit.";
    return "Use less shared memory for each thread, so that more waves fit.";
}

Verdict profile_verdict(const KernelProfile *kernel)
{
    const KernelTime *time = &kernel->time;
    Resource busiest = (Resource)largest_of(time->sums.busy_cycles, 0, RESOURCE_COUNT);
    uint64_t percent = profile_percent(time->sums.busy_cycles[busiest], time->sums.cycles);
    Verdict saturated = verdict_of(resource_names[busiest].limit, best_cure(kernel, cure_for_demand(busiest)),
                                   "the %s is busy %" PRIu64 "%% of the time", resource_names[busiest].words, percent);
    /* More blocks would bring more of any other resource into use. */
    bool is_of_card = busiest == RESOURCE_MEMORY || busiest == RESOURCE_ATOMICS;
    if (percent >= SATURATED_PERCENT && (is_of_card || cure_for_waste(kernel, busiest)))
        return saturated;
    if (time->spread.is_uneven)
        return verdict_of("occupancy", "Share the work evenly among the blocks.", "one block far outlasts the others");
    if (2 * time->spread.wgps <= time->card->wgps)
        return verdict_of("occupancy", "Launch more blocks, with less work in each.",
                          "its blocks reach only %" PRIu32 " of %" PRIu32 " workgroup processors", time->spread.wgps,
                          time->card->wgps);
    if (percent >= SATURATED_PERCENT)
        return saturated;
    if (time->spread.waves > FEW_WAVES)
        return judge_waiting(kernel);
    if (time->spread.lacks_blocks)
        return verdict_of("occupancy", "Launch more threads, so that some waves can run while others wait.",
                          "the grid gives a workgroup processor only %" PRIu32 " of %d waves", time->spread.waves,
                          MAX_WAVES_PER_WGP);
    return verdict_of("occupancy", cure_for_occupancy(time->occupancy.limit),
                      "only %" PRIu32 " of %d waves fit on a workgroup processor, for want of %s", time->spread.waves,
                      MAX_WAVES_PER_WGP, time->occupancy.limit);
}
