/* watch.h - what the options ask for after each pass: its time, a dump, a place on the page of --explain. */
#ifndef BARRACUDA_DRIVER_WATCH_H
#define BARRACUDA_DRIVER_WATCH_H
#include "driver/driver.h"
#include "explain/explain.h"

/* False in an ordinary compile, which then calls nothing here. */
bool watch_is_needed(const Driver *driver);
/* `fn` is NULL after a pass over the whole module. */
void watch_ir_pass(Driver *driver, Turn turn, bool changed, const IrModule *module, const IrFunc *fn);
/* The pass of `turn` is about to run another on `fn`. */
void watch_interruption(Driver *driver, Turn turn, const IrFunc *fn);
void watch_before_allocation(Driver *driver, const MirFunc *fn, OperandKind bank);
void watch_machine_pass(Driver *driver, Turn turn, const MirFunc *fn);
void watch_emit_pass(Driver *driver, Turn turn, const EmitModule *module, uint32_t function);
#endif
