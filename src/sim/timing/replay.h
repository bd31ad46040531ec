/* replay.h - runs the traces of some blocks on one workgroup processor. */
#ifndef BARRACUDA_SIM_TIMING_REPLAY_H
#define BARRACUDA_SIM_TIMING_REPLAY_H
#include "sim/timing/caches.h"

typedef struct {
    double cycles, busy_cycles[RESOURCE_COUNT]; /* where there are several of a resource, those of the busiest */
    double repeated_lines;                      /* see Caches */
} Replayed;

/* Charges the instructions, and adds them to the list. False without memory. */
bool replay(const Sample *sample, Replayed *result, Charge **charges);
#endif
