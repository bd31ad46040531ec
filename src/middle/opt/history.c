/* Answers whether a write can have come between two points. Where paths join, the blocks on the way are searched
 * only if someone asks, and only up to a limit. */
#include "middle/opt/history.h"

enum { MAX_REGION_BLOCKS = 48, MAX_WRITES = 96 };

typedef struct {
    const IrBlock *top, *bottom;
    bool is_searched, is_too_large;
    IrInstVec writes;
} Region;

/* One write, or else a region, which is searched when it first matters. */
struct History {
    const History *before;
    const IrInst *write;
    Region *region;
};

const History *history_add_write(Arena *arena, const History *before, const IrInst *write)
{
    return arena_copy(arena, &(History){before, write, NULL}, sizeof(History));
}

const History *history_enter_block(Arena *arena, const History *before, const IrDominators *dominators, IrBlock *block)
{
    if (block->preds.count < 2)
        return before;
    Region region = {.top = ir_immediate_dominator(dominators, block), .bottom = block};
    return arena_copy(arena, &(History){before, NULL, arena_copy(arena, &region, sizeof region)}, sizeof(History));
}

/* Lists the blocks between top and bottom after bottom itself, which comes again if it is on a cycle. */
static uint32_t list_blocks(Region *region, const IrBlock **blocks)
{
    uint32_t count = 1;
    blocks[0] = region->bottom;
    for (uint32_t at = 0; at < count; at++) {
        for (uint32_t i = 0; i < blocks[at]->preds.count; i++) {
            const IrBlock *pred = blocks[at]->preds.items[i];
            uint32_t seen = 1;
            while (seen < count && blocks[seen] != pred)
                seen++;
            if (pred == region->top || seen < count)
                continue;
            region->is_too_large = count == MAX_REGION_BLOCKS;
            if (region->is_too_large)
                return 0;
            blocks[count++] = pred;
        }
    }
    return count;
}

static void search(Arena *arena, Region *region)
{
    const IrBlock *blocks[MAX_REGION_BLOCKS];
    uint32_t count = list_blocks(region, blocks);
    for (uint32_t i = 1; i < count; i++)
        IR_EACH_INST(inst, blocks[i])
            if (ir_op_is(inst, OP_WRITES))
                VEC_PUSH(arena, &region->writes, inst);
    region->is_searched = true;
}

static bool region_preserves(IrAliases *aliases, Region *region, const IrLocation *location, uint32_t *work)
{
    if (!region->is_searched)
        search(aliases->scratch, region);
    *work += region->writes.count;
    if (region->is_too_large || *work > MAX_WRITES)
        return false;
    for (uint32_t i = 0; i < region->writes.count; i++)
        if (region->writes.items[i]->block && ir_may_write(aliases, region->writes.items[i], location))
            return false;
    return true;
}

bool history_preserves(IrAliases *aliases, const History *then, const History *now, const IrLocation *location)
{
    if (then == now || ir_is_read_only(aliases, location))
        return true;
    for (uint32_t work = 0; now != then; now = now->before) {
        if (!now || ++work > MAX_WRITES)
            return false;
        if (now->write ? ir_may_write(aliases, now->write, location)
                       : !region_preserves(aliases, now->region, location, &work))
            return false;
    }
    return true;
}
