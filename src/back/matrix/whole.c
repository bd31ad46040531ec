/* A program promises the whole wave at each `mma` and `tile_lane`. That spreads to the blocks that the same lanes run,
 * and along the edges that lanes take all together. It does not spread back over a branch: the last warp of a block may
 * be short of lanes, and go round the products. */
#include "back/matrix/whole.h"

bool whole_is_uniform(const Wholeness *w, const IrInst *value, const IrBlock *block)
{
    const IrLoops *loops = &w->uniformity.loops;
    const IrLoop *loop = value->block ? ir_loop_of(loops, value->block) : NULL;
    for (; loop && !ir_loop_contains(loops, loop, block); loop = loop->parent)
        if (w->uniformity.is_loop_divergent[loop->index])
            return false;
    return !(value->flags & IR_DIVERGENT);
}

/* An earlier block that the same lanes run, equally often; or NULL. */
static const IrBlock *earlier_twin(const Wholeness *w, const IrDominators *post, const IrBlock *block)
{
    const IrDominators *dominators = &w->uniformity.dominators;
    const IrLoops *loops = &w->uniformity.loops;
    const IrLoop *loop = ir_loop_of(loops, block);
    const IrBlock *above = ir_immediate_dominator(dominators, block);
    if (loop && loop->header == block)
        return NULL;
    while (above && ir_loop_of(loops, above) != loop)
        above = ir_immediate_dominator(dominators, above);
    /* If the loop's only way out is through the block, lanes may come to it in a later iteration. */
    if (loop && ir_dominates(post, block, loop->header) && !ir_dominates(dominators, block, ir_loop_latch(loops, loop)))
        return NULL;
    return above && ir_dominates(post, block, above) ? above : NULL;
}

static bool is_whole_edge(const Wholeness *w, const IrBlock *from, const IrBlock *to)
{
    if (!whole_block(w, from))
        return false;
    if (from->last->op != IR_BRANCH || whole_is_uniform(w, ir_arg(from->last, 0), from))
        return true;
    /* The other way takes all the lanes or none, unless it also gets lanes from elsewhere. */
    const IrBlock *other = from->succs.items[from->succs.items[0] == to];
    return whole_block(w, other) && (other->preds.count == 1 || other->id <= from->id);
}

static bool has_whole_edges(const Wholeness *w, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        if (!is_whole_edge(w, block->preds.items[i], block))
            return false;
    return block->preds.count;
}

static bool mark(Wholeness *w, const IrBlock *block)
{
    if (!block || whole_block(w, block))
        return false;
    w->is_whole[block->id] = true;
    return true;
}

static bool spread_at(Wholeness *w, const IrBlock *block, const IrBlock *twin)
{
    const IrLoop *loop = ir_loop_of(&w->uniformity.loops, block);
    if (!whole_block(w, block))
        return ((twin && whole_block(w, twin)) || has_whole_edges(w, block)) && mark(w, block);
    return mark(w, loop && loop->header == block ? ir_loop_preheader(&w->uniformity.loops, loop) : twin);
}

Wholeness whole_find_blocks(IrFunc *fn, Arena *scratch)
{
    Wholeness w = {ir_find_divergence(fn, scratch), ARENA_ARRAY(scratch, bool, fn->block_ids)};
    IrDominators post = ir_post_dominators(fn, scratch);
    const IrBlock **twins = ARENA_ARRAY(scratch, const IrBlock *, fn->block_ids);
    IR_EACH_BLOCK(block, fn) {
        twins[block->id] = earlier_twin(&w, &post, block);
        IR_EACH_INST(inst, block)
            w.is_whole[block->id] |= inst->op == IR_MMA || inst->op == IR_TILE_LANE;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const IrBlock *block = fn->last; block; block = block->prev)
            changed |= spread_at(&w, block, twins[block->id]);
        IR_EACH_BLOCK(block, fn)
            changed |= spread_at(&w, block, twins[block->id]);
    }
    return w;
}

bool whole_entry(const Wholeness *w, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        if (!whole_block(w, block->preds.items[i]))
            return false;
    return whole_block(w, block);
}
