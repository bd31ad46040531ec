/* watch.h - what the options ask for after each pass: its time, a dump, a place on the page of --explain. */
#ifndef BARRACUDA_DRIVER_WATCH_H
#define BARRACUDA_DRIVER_WATCH_H
#include "back/amdgpu.h"
#include "driver/driver.h"
#include "explain/summary.h"

typedef struct {
    const char *pass;
    Phase phase;
    bool ran, changed;
    const IrModule *module;
    const IrFunc *fn; /* NULL after a pass over the whole module */
} IrStep;

/* False in an ordinary compile, which then calls nothing here. */
bool watch_is_needed(const Driver *driver);
void watch_ir_pass(Driver *driver, IrStep step);
/* Fills in `watcher` and returns it, or returns NULL if none is needed. */
const AmdgpuWatcher *watch_back_end(Driver *driver, AmdgpuWatcher *watcher);
#endif
