/* passes.h - runs the passes of passes.def, as the options say. Each function returns false after an error. */
#ifndef BARRACUDA_DRIVER_PASSES_H
#define BARRACUDA_DRIVER_PASSES_H
#include "driver/driver.h"
#include "driver/pass_table.h"

/* The phase is PHASE_OPTIMISE or PHASE_LEGALIZE. */
bool passes_run(Driver *driver, Phase phase, IrModule *module, const Processor *processor);
/* The phases after those: from legal IR to `code`, which is then ready for emit_print and hsaco_write. */
bool passes_generate(Driver *driver, const IrModule *module, const Processor *processor, EmitModule *code);
/* PHASE_EMIT alone, which is the second half of passes_generate. */
void passes_encode(Driver *driver, EmitModule *code);
/* Runs the passes that --run-pass names, which study_check_options has accepted. */
bool passes_run_alone(Driver *driver, IrModule *module, const Processor *processor);
#endif
