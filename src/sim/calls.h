/* calls.h - the calls that a wave is inside, so that a report can show those that were not inlined. */
#ifndef BARRACUDA_SIM_CALLS_H
#define BARRACUDA_SIM_CALLS_H
#include "sim/observer.h"

typedef struct {
    uint64_t *pcs; /* of the calls, outermost first */
    uint32_t count, capacity;
} Calls;

/* The monitor runs a check. */
static inline Calls *calls_of(const Wave *wave)
{
    return wave_state(wave, OBSERVER_calls);
}
#endif
