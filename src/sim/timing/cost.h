/* cost.h - what the model needs to know of an instruction, worked out once. */
#ifndef BARRACUDA_SIM_TIMING_COST_H
#define BARRACUDA_SIM_TIMING_COST_H
#include "sim/timing/timing.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

/* Each SIMD can start one instruction a cycle at each of these, from different waves. */
typedef enum { PORT_NONE, PORT_SALU, PORT_VALU, PORT_LDS, PORT_MEMORY, PORT_COUNT } Port;

typedef struct {
    Port port;
    unsigned issue_cycles, latency; /* how long it holds the port; how long until its result */
    unsigned transcendental_cycles; /* on a unit beside the VALU */
    unsigned pause;                 /* before its wave goes on; for a branch, if it is taken */
    Footprint registers[2];         /* of each half of a dual issue */

    CounterWait wait;
    unsigned counters; /* a bit for each that it raises */
    bool is_wait, is_branch, signals_barrier, awaits_barrier;

    bool is_scalar_load, reads, writes, skips_l0;
    unsigned l0_cycles; /* to move its lanes' data */

    unsigned float_operations, operations; /* for each active lane */
    Charge charge;                         /* only changed under the monitor's lock */
} Cost;

/* Returns false for a hint, which costs nothing. */
bool cost_of(Cost *cost, const Step *step, Generation generation);
#endif
