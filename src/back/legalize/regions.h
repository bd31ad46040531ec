/* regions.h - the parts of a kernel whose lanes cannot run in lockstep. docs/scheduling.md tells the whole story.
 *
 * While a wave runs a block, some of its lanes may be *parked* at later ones. That does harm in two cases: a meeting
 * runs, and parked lanes could come to one like it; or a wait runs, and parked lanes could write what ends it. A
 * region holds the meeting or the wait, and the ways of those lanes as far as they matter. */
#ifndef BARRACUDA_LEGALIZE_REGIONS_H
#define BARRACUDA_LEGALIZE_REGIONS_H
#include "middle/ir/known.h"
#include "middle/ir/waits.h"

/* A run of instructions in the wave's order, which lanes enter only at the first. If that starts a block, the block is
 * a loop's header. A loop is either wholly inside, or its header is outside. */
typedef struct {
    IrInst *first, *last;
} Region;

typedef struct {
    VEC(Region) regions; /* in order */
    IrWait *waits;       /* by block id: of the loop that the block heads */
} Regions;

/* These two need the graph's legal form. The first gives regions that reach from taking a lock to freeing it. */
Regions regions_around_locks(IrFunc *kernel, Arena *scratch);
Regions regions_of_conflicts(IrFunc *kernel, bool has_wait, Arena *scratch);
/* Whether lanes that run together and name each other in this mask are sure to hold the same one. It needs
 * IR_DIVERGENT to be valid. */
bool region_mask_is_agreed(IrFacts *facts, const IrInst *mask);
#endif
