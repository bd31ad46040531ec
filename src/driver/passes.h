/* passes.h - lists all the passes, and runs those of passes.def. */
#ifndef BARRACUDA_DRIVER_PASSES_H
#define BARRACUDA_DRIVER_PASSES_H
#include "driver/driver.h"
#include "explain/summary.h"
#include "middle/ir/ir.h"

typedef struct {
    const char *name;
    Phase phase;
    bool is_optional;
} Pass;
typedef VEC(Pass) PassVec;

/* From lowering to assembly, in order. A pass that runs several times appears that often. */
PassVec passes_list(Arena *arena);

/* These return false if a pass reported an error. The phase is PHASE_OPTIMISE or PHASE_LEGALIZE. */
bool passes_run(Driver *driver, Phase phase, IrModule *module, const Processor *processor);
/* Runs the passes that --run-pass names, which study_check_options has accepted. */
bool passes_run_alone(Driver *driver, IrModule *module, const Processor *processor);
#endif
