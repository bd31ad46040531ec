/* The order in which a wave walks the blocks.
 *
 * A block is ready once all its forward edges come from blocks that are placed. Of the ready ones, that which is
 * deepest in the dominator tree goes first, so a region is finished before what follows it; a block that lies beyond a
 * loop counts as just less deep than that loop's body. Ties keep the order of the source. */
#include "back/legalize/graph.h"
#include "middle/ir/loops.h"

typedef struct {
    uint64_t priority;
    uint32_t edges_missing;
} Candidate;

static uint32_t nesting(const IrDominators *dominators, const IrLoops *loops, const IrBlock *block)
{
    const IrBlock *parent = ir_immediate_dominator(dominators, block);
    if (!parent || block->last->op == IR_RETURN)
        return 0;
    uint32_t depth = 2 * dominators->nodes[parent->id].depth + 2;
    for (const IrLoop *left = ir_loop_of(loops, parent); left && !ir_loop_contains(loops, left, block);
         left = left->parent)
        depth = 2 * dominators->nodes[left->header->id].depth + 1;
    return depth;
}

static Candidate *rank_blocks(const IrFunc *fn, const IrDominators *dominators, Arena *scratch)
{
    IrLoops loops = ir_find_loops(dominators, scratch);
    Candidate *candidates = ARENA_ARRAY(scratch, Candidate, fn->block_ids);
    uint32_t earliness = UINT32_MAX;
    IR_EACH_BLOCK(block, fn) {
        const IrLoop *loop = ir_loop_of(&loops, block);
        candidates[block->id].priority = (uint64_t)nesting(dominators, &loops, block) << 32 | earliness--;
        candidates[block->id].edges_missing = block->preds.count - (loop && loop->header == block);
    }
    return candidates;
}

/* The list stays sorted, with the next block last. A new block nearly always belongs near that end. */
static void make_ready(IrBlockVec *ready, IrBlock *block, const Candidate *candidates, Arena *scratch)
{
    VEC_PUSH(scratch, ready, block);
    for (uint32_t i = ready->count - 1;
         i && candidates[ready->items[i - 1]->id].priority > candidates[block->id].priority; i--)
        SWAP(IrBlock *, ready->items[i - 1], ready->items[i]);
}

void graph_order(IrFunc *fn, Arena *scratch)
{
    IrDominators dominators = ir_dominators(fn, scratch);
    Candidate *candidates = rank_blocks(fn, &dominators, scratch);
    IrBlockVec ready = {0};
    VEC_PUSH(scratch, &ready, fn->first);
    for (IrBlock *placed = fn->first; ready.count;) {
        IrBlock *block = VEC_POP(&ready);
        ir_move_block(block, placed);
        placed = block;
        for (uint32_t i = 0; i < block->succs.count; i++) {
            IrBlock *succ = block->succs.items[i];
            if (!ir_dominates(&dominators, succ, block) && !--candidates[succ->id].edges_missing)
                make_ready(&ready, succ, candidates, scratch);
        }
    }
    ir_renumber(fn);
}
