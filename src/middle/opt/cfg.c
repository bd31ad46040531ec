/* Simplifies the graph: folds decided branches, drops the blocks that nothing reaches, and straightens the rest. */
#include "middle/ir/dominators.h"
#include "middle/ir/straighten.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

/* A branch never goes to a block that starts with `unreachable`. */
static bool skip_impossible_edge(IrBlock *block)
{
    for (uint32_t i = 0; block->last->op == IR_BRANCH && i < 2; i++) {
        if (block->succs.items[i]->first->op == IR_UNREACHABLE) {
            opt_keep_only_edge(block, !i);
            return true;
        }
    }
    return false;
}

static bool simplify_once(IrFunc *fn, Arena *scratch)
{
    bool changed = false;
    IR_EACH_BLOCK(block, fn)
        changed |= opt_fold_terminator(block) || skip_impossible_edge(block);
    IrBlockVec order = ir_block_order(fn, scratch);
    changed |= opt_remove_unordered_blocks(fn, order, scratch);
    changed |= ir_straighten(fn, order, scratch);
    /* The blocks that are left are listed in that order. */
    for (uint32_t i = 1, last = 0; i < order.count; i++) {
        if (order.items[i]->first) {
            ir_move_block(order.items[i], order.items[last]);
            last = i;
        }
    }
    return changed;
}

bool opt_simplify_cfg(IrFunc *fn, const PassContext *context)
{
    enum { MAX_ROUNDS = 4 };
    uint32_t rounds = 0;
    while (fn->first->next && rounds < MAX_ROUNDS && simplify_once(fn, context->scratch))
        rounds++;
    return rounds;
}
