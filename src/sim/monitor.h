/* monitor.h - the sanitizer, the profiler and whatever else observes a simulator, as the runtime sees them.
 *
 * A checked dispatch finds the same on any number of threads; see trial.h. Every function may be called from any
 * thread. To write an observer, see observer.h. */
#ifndef BARRACUDA_SIM_MONITOR_H
#define BARRACUDA_SIM_MONITOR_H
#include "sim/sim.h"
#include "target/hsaco/read.h"

#include <stdio.h>

enum {
    MONITOR_MEM = 1,
    MONITOR_RACE = 2,
    MONITOR_INIT = 4,
    MONITOR_SYNC = 8,
    MONITOR_ISA = 16,
    MONITOR_BENIGN = 32, /* warns of the races that are usually harmless */
    MONITOR_PROFILE = 64,
    MONITOR_TIME = 128, /* these two add to the profile: the timing model, and a page around the JSON */
    MONITOR_PAGE = 256,
    MONITOR_API = 1024,
    MONITOR_SANITIZER = MONITOR_MEM | MONITOR_RACE | MONITOR_INIT | MONITOR_SYNC | MONITOR_API,
    MONITOR_ALL_CHECKS = MONITOR_SANITIZER | MONITOR_ISA
};

/* Adds the checks that a list such as "mem,race" names. Returns NULL, or where the first unknown word starts. */
const char *monitor_parse_checks(const char *list, unsigned *wanted);

/* `wanted` is a set of the bits above. Reports go to `out`. NULL without memory. */
Monitor *monitor_create(unsigned wanted, FILE *out);
/* Makes the profile go to `json`, in that form, and not to `out` as a table. */
void monitor_profile_as_json(Monitor *monitor, FILE *json);
/* Its simulators have been destroyed. */
void monitor_destroy(Monitor *monitor);
/* The simulator must be new: nothing has been mapped. */
void sim_attach(Sim *sim, Monitor *monitor);

/* Says that `object`, which lasts until it is removed, was loaded at `base`. Code that lies in no image still runs and
 * is observed, but has no names. Fails without memory, and must then be removed too. */
bool monitor_add_image(Monitor *monitor, const Hsaco *object, uint64_t base);
void monitor_remove_image(Monitor *monitor, uint64_t base);

/* Prints what is left to say, once: at the program's exit, or when its device closes. */
void monitor_finish(Monitor *monitor);
/* How many distinct errors have been found. */
size_t monitor_errors(Monitor *monitor);
#endif
