/* generate.h - takes a module from IR to machine code, one kernel at a time on each of several threads. */
#ifndef BARRACUDA_DRIVER_GENERATE_H
#define BARRACUDA_DRIVER_GENERATE_H
#include "back/emit/emit.h"
#include "driver/driver.h"
#include "explain/phase.h"
#include "middle/ir/ir.h"

/* Makes `code` ready for hsaco_write, and for emit_print if the options ask for a listing or for --verify. `from` is
 * PHASE_OPTIMISE, which uses the module up, or PHASE_MACHINE for IR that is legal. Returns false after an error. */
bool generate_code(Driver *driver, Phase from, IrModule *module, const Processor *processor, EmitModule *code);
/* PHASE_EMIT alone. */
void generate_bytes(Driver *driver, EmitModule *code);
#endif
