/* Each region is found by stepping back over the smaller ones inside it. The leaps are those of a skew-binary list
 * (Myers, 1983). See regions.h. */
#include "back/mir/regions.h"

/* The search gives up after so many steps for each predecessor, which keeps it linear. */
enum { MOST_STEPS = 16 };

static MirRegion describe(const MirBlock *block)
{
    MirRegion region = {block->index, 0, block->index, block->index, 0, block->succs.count ? UINT32_MAX : 0};
    for (uint32_t i = 0; i < block->preds.count; i++) {
        region.lowest_pred = MIN(region.lowest_pred, block->preds.items[i]->index);
        region.highest_pred = MAX(region.highest_pred, block->preds.items[i]->index);
    }
    for (uint32_t i = 0; i < block->succs.count; i++)
        region.lowest_succ = MIN(region.lowest_succ, block->succs.items[i]->index);
    return region;
}

static uint32_t find_first(const MirRegion *regions, const MirBlock *block)
{
    uint32_t end = block->index, first = regions[end].lowest_pred;
    for (uint32_t at = end - 1, steps = 0; first < end && steps < MOST_STEPS * block->preds.count; steps++) {
        const MirRegion *inner = &regions[at];
        if (inner->highest_pred >= end || inner->lowest_succ > end)
            break;
        if (at == first)
            return first;
        first = MIN(first, MIN(inner->first, inner->lowest_pred));
        at = MIN(inner->first, at - 1);
    }
    return end;
}

const MirRegion *mir_find_regions(const MirFunc *fn, Arena *arena)
{
    MirRegion *regions = ARENA_ARRAY(arena, MirRegion, fn->blocks.count);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        MirRegion *region = &regions[b];
        *region = describe(fn->blocks.items[b]);
        region->first = find_first(regions, fn->blocks.items[b]);
        if (region->first == b)
            continue;
        const MirRegion *next = &regions[region->first], *further = &regions[next->leap];
        bool joins_leaps = next->depth - further->depth == further->depth - regions[further->leap].depth;
        region->depth = next->depth + 1;
        region->leap = joins_leaps ? further->leap : region->first;
    }
    return regions;
}

uint32_t mir_climb_regions(const MirRegion *regions, uint32_t block, uint32_t floor)
{
    while (regions[block].first != block && regions[block].first >= floor)
        block = regions[block].leap >= floor ? regions[block].leap : regions[block].first;
    return block;
}
