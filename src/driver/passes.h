/* passes.h - runs the table of passes.def, with the dumps, timing and checks that the options ask for. */
#ifndef BARRACUDA_DRIVER_PASSES_H
#define BARRACUDA_DRIVER_PASSES_H
#include "driver/driver.h"
#include "ir/ir.h"

typedef enum { PHASE_OPTIMISE, PHASE_LEGALIZE } Phase;

/* Whether the passes that the options name exist, and may be left out. Reports those that do not. */
bool passes_check_options(Driver *driver);
/* Returns false if a pass reported an error. */
bool passes_run(Driver *driver, Phase phase, IrModule *module, const Processor *processor);
#endif
