/* regions.h - finds runs of blocks that a walk backwards through the graph can step over at once.
 *
 * A block's region is a run that ends just before it, is entered only at its first block, and leads to it. A value
 * that is live at the block, and that the region does not mention, is live throughout the region. */
#ifndef BARRACUDA_AMDGPU_MIR_REGIONS_H
#define BARRACUDA_AMDGPU_MIR_REGIONS_H
#include "back/mir/mir.h"

/* By block. Regions form chains, since the first block of one may have another. */
typedef struct {
    uint32_t first;       /* the block's own index if it has no region */
    uint32_t depth, leap; /* its place in its chain, and a block further along that */
    uint32_t lowest_pred, highest_pred, lowest_succ;
} MirRegion;

const MirRegion *mir_find_regions(const MirFunc *fn, Arena *arena);
/* The earliest block, from `floor` on, that the chain from `block` reaches. It takes logarithmic time. */
uint32_t mir_climb_regions(const MirRegion *regions, uint32_t block, uint32_t floor);
#endif
