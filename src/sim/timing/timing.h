/* timing.h - BARRACUDA_PROFILE=time: how long a launch might take on a card. See docs/timing-model.md.
 *
 * The simulator runs waves in an order that no GPU would, so the model works afterwards, on what they did:
 *
 *   observer.c  records each wave's instructions (trace.c), and keeps those of a sample of the blocks
 *   replay.c    runs the sample on one workgroup processor, cycle by cycle, with the caches of caches.c
 *   estimate.c  scales that up to the whole launch
 *
 * The profiler reads the result as the launch ends. */
#ifndef BARRACUDA_SIM_TIMING_TIMING_H
#define BARRACUDA_SIM_TIMING_TIMING_H
#include "sim/observer.h"
#include "sim/timing/card.h"

typedef enum {
#define ACTIVITY(name, ...) ACTIVITY_##name,
#include "sim/timing/activities.def"
    ACTIVITY_COUNT,
    FIRST_STALL = ACTIVITY_ISSUE + 1
} Activity;

typedef enum {
#define RESOURCE(name, ...) RESOURCE_##name,
#include "sim/timing/resources.def"
    RESOURCE_COUNT
} Resource;

/* The cycles that all the waves of a launch spend on account of one instruction. A wait is the fault of the access
 * that it waits for. */
typedef struct Charge {
    struct Charge *next;
    const Step *step;
    double cycles[ACTIVITY_COUNT];
    bool is_listed;
} Charge;

/* These add up over launches. */
typedef struct {
    uint64_t cycles, busy_cycles[RESOURCE_COUNT];
    uint64_t float_operations, operations; /* of all lanes; a multiply-add is two */
    uint64_t memory_bytes;                 /* to and from the card's memory, behind the caches */
    uint64_t work, replayed_work;          /* see BlockTrace */
} TimeSums;

/* How a launch fills the card. */
typedef struct {
    uint32_t wgps, waves; /* those that have a block, and what the fullest holds at once */
    bool lacks_blocks;    /* more would fit */
    bool is_uneven;       /* one block outlasts the others by far */
} Spread;

typedef struct {
    TimeSums sums;
    Spread spread;
    Charge *charges;
} Estimate;

static inline BlockNeeds launch_needs(const Launch *launch)
{
    const uint32_t *block = launch->dispatch.block;
    return (BlockNeeds){block[0] * block[1] * block[2], launch->vgprs, launch->dispatch.lds_bytes,
                        !(launch->descriptor.rsrc1 & RSRC1_WGP_MODE)};
}

/* For the end_launch hook of a later observer, which must zero each charge. NULL unless the launch was timed. */
const Estimate *timing_estimate(const Launch *launch);
#endif
