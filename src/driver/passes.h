/* passes.h - runs the passes of passes.def, as the options say. Each function returns false after an error. */
#ifndef BARRACUDA_DRIVER_PASSES_H
#define BARRACUDA_DRIVER_PASSES_H
#include "driver/driver.h"
#include "driver/pass_table.h"
#include "explain/explain.h"

/* Each thread that runs passes has one. */
typedef struct Runner {
    Driver *driver;
    StepVec steps;
    bool is_watched;
    Arena scratch;
    /* For the passes over the IR. */
    IrModule *module;
    Arena body; /* see passes_take_body */
    size_t compact_size;
    PassContext context;
    Turn turn;        /* of the innermost pass that is running */
    bool has_changed; /* the current function, in this series of function passes */
} Runner;

void passes_start(Runner *runner, Driver *driver, IrModule *module, const Processor *processor);
/* The whole table, in four parts. The first goes up to the last MODULE row, and the second on to legal IR. */
bool passes_on_module(Runner *runner);
bool passes_on_function(Runner *runner, IrFunc *fn);
void passes_on_machine_ir(Runner *runner, MirFunc *fn);
void passes_on_code(Runner *runner, EmitModule *code, uint32_t function, Arena *lasting);
bool passes_finish(Runner *runner);
/* Between these two, the function grows in memory that the next one will use again. */
void passes_take_body(Runner *runner, IrFunc *fn);
void passes_drop_body(Runner *runner, IrFunc *fn);

/* PHASE_OPTIMISE alone, on every function. */
bool passes_optimise(Driver *driver, IrModule *module, const Processor *processor);
/* Runs the passes that --run-pass names, which study_check_options has accepted. */
bool passes_run_alone(Driver *driver, IrModule *module, const Processor *processor);
#endif
