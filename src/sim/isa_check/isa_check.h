/* isa_check.h - BARRACUDA_CHECK=isa: reports the waits and cures of hazards that a GPU would have needed.
 *
 * The simulator finishes each instruction before the next, so the results would not show them. This follows what
 * would still be in flight, on the path that a wave takes. It shares no logic with the compiler or its audit. */
#ifndef BARRACUDA_SIM_ISA_CHECK_H
#define BARRACUDA_SIM_ISA_CHECK_H
#include "sim/observer.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

/* Worked out once for each instruction. */
typedef struct {
    const IsaInfo *info;
    RegisterSet reads, writes, named; /* the last holds both */
    RegisterRange result;
    CounterWait wait;
    unsigned counters; /* a bit for each that it raises */
    bool is_wait;
} StepFacts;

enum { QUEUE_LENGTH = COUNTER_MAX + 1 };

/* The operations that a counter counts, in a ring. */
typedef struct {
    const Step *steps[QUEUE_LENGTH];
    unsigned oldest, count;
} Outstanding;

typedef struct {
    Outstanding queues[COUNTER_COUNT];
    uint64_t scalar_addresses[QUEUE_LENGTH]; /* beside COUNTER_SCALAR's steps */
    uint8_t writes_to_come[REGISTER_NUMBERS];
    RegisterSet awaited; /* the registers that have any */
} WaveWaits;

enum { HAZARDOUS_SGPRS = SGPR_NULL };

/* The writes to SGPRs that a reader would overtake. */
typedef struct {
    uint64_t sgprs[2];
    const Step *newest;
} UnsettledWrites;

typedef struct {
    const Step *previous, *last_valu, *cmpx, *getpc, *clause;
    unsigned clause_left;
    uint64_t valu_count;
    struct {
        const Step *step;
        uint64_t valu_count;
    } transcendentals[2]; /* the newest, and the one before */
    uint64_t marked[2];   /* the SGPRs of each pair that a VALU has read */
    UnsettledWrites by_salu, by_valu;
} WaveHazards;

static inline const StepFacts *facts_of(const Step *step)
{
    return step_state(step, OBSERVER_isa);
}

/* Reports that `step` has the `flaw`. If there is an `origin`, that instruction completes the sentence. */
void isa_check_report(const Wave *wave, const char *kind, const Step *step, const char *flaw, const Step *origin);

unsigned waits_counters_raised(const Step *step);
void waits_follow(WaveWaits *waits, const Wave *wave, const Step *step);
void waits_follow_access(WaveWaits *waits, const Wave *wave, const Step *step, const MemoryAccess *access);

void hazards_check_descriptor(const Wave *wave, const Step *first);
void hazards_follow(WaveHazards *hazards, Wave *wave, const Step *step);
#endif
