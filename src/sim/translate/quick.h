/* quick.h - handlers in AVX2 that translated code calls, for the steps that move data between lanes and memory.
 *
 * Each does the usual cases, and passes the rest to the interpreter's handler before it has changed anything. So the
 * interpreter alone finds and words the faults. */
#ifndef BARRACUDA_SIM_TRANSLATE_QUICK_H
#define BARRACUDA_SIM_TRANSLATE_QUICK_H
#include "sim/lanes.h"

/* Whether the host can run these, and translated code. If not, nothing else here may be called. */
bool quick_is_possible(void);
/* NULL if the step has none. */
Handler *quick_handler(const Step *step);
/* As lanes_gather. */
uint32_t quick_gather(const LanePattern *pattern, uint32_t exec, const Row *source, Row *moved);
#endif
