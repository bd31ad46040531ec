/* lockstep.h - warns of code that needs the lanes of a warp to make progress independently, as they do on NVIDIA GPUs
 * since Volta. It goes by evident patterns, so it misses some such code; the simulator reports the rest. */
#ifndef BARRACUDA_LOWER_LOCKSTEP_H
#define BARRACUDA_LOWER_LOCKSTEP_H
#include "front/sema/unit.h"

void warn_of_lane_independence(Unit *unit, const Stmt *body);
#endif
