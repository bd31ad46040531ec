/* Every block can cost instructions that handle the EXEC mask, so those that do nothing go. Loops stay as they are. */
#include "back/legalize/expand.h"
#include "back/legalize/graph.h"
#include "base/bitset.h"
#include "middle/ir/dominators.h"
#include "middle/ir/ssa.h"

static void remove_needless_phis(IrBlock *block)
{
    IR_EACH_PHI(phi, block) {
        IrInst *only = ir_phi_only_value(phi);
        if (only)
            ir_replace(phi, only);
    }
}

static bool absorb_successor(IrBlock *block)
{
    IrBlock *next = block->last->op == IR_JUMP ? block->succs.items[0] : NULL;
    if (!next || next->preds.count > 1)
        return false;
    remove_needless_phis(next);
    ir_remove(block->last);
    ir_remove_edge(block, 0);
    while (next->first)
        ir_place(next->first, block, NULL);
    ir_move_edges(next, block);
    ir_remove_block(next);
    return true;
}

/* What a phi of the next block gets from the lanes that come to `empty` by its edge `index`. */
static IrInst *value_through(const IrInst *phi, uint32_t edge, const IrBlock *empty, uint32_t index)
{
    IrInst *value = ir_arg(phi, edge);
    return value->block == empty ? ir_arg(value, index) : value;
}

static bool only_feeds_next_phis(const IrBlock *block)
{
    IR_EACH_PHI(phi, block)
        IR_EACH_USE(use, phi)
            if (use->user->op != IR_PHI || ir_use_block(use) != block)
                return false;
    return true;
}

/* A branch whose other target is the next block can only be redirected if both ways bring the same values. */
static bool phis_allow_bypass(const IrBlock *empty, const IrBlock *next, uint32_t edge)
{
    for (uint32_t i = 0; i < empty->preds.count; i++) {
        const IrBlock *pred = empty->preds.items[i];
        if (pred->succs.items[0] != next && VEC_LAST(&pred->succs) != next)
            continue;
        IR_EACH_PHI(phi, next)
            if (value_through(phi, edge, empty, i) != ir_arg(phi, ir_pred_index(next, pred)))
                return false;
    }
    return only_feeds_next_phis(empty);
}

static bool bypass(IrBlock *empty, const Bitset *headers)
{
    if (!empty->preds.count || ir_first_after_phis(empty)->op != IR_JUMP || bitset_has(headers, empty->id))
        return false;
    IrBlock *next = empty->succs.items[0];
    uint32_t edge = ir_pred_index(next, empty);
    if ((bitset_has(headers, next->id) && empty->preds.count > 1) || !phis_allow_bypass(empty, next, edge))
        return false;
    while (empty->preds.count) {
        IrBlock *pred = VEC_LAST(&empty->preds);
        IR_EACH_PHI(phi, next)
            ir_add_arg(next->func, phi, value_through(phi, edge, empty, empty->preds.count - 1));
        ir_redirect_edge(pred, pred->succs.items[0] != empty, next);
        if (pred->succs.items[0] == VEC_LAST(&pred->succs))
            graph_fold_branch(pred);
        edge = ir_pred_index(next, empty);
    }
    ir_remove_block(empty);
    return true;
}

static Bitset find_headers(const IrFunc *fn, Arena *scratch)
{
    Bitset headers = bitset_new(scratch, fn->block_ids), seen = bitset_new(scratch, fn->block_ids);
    IrBlockVec order = ir_block_order(fn, scratch);
    for (uint32_t at = 0; at < order.count; at++) {
        const IrBlock *block = order.items[at];
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (!bitset_has(&seen, block->preds.items[i]->id))
                bitset_insert(&headers, block->id);
        bitset_insert(&seen, block->id);
    }
    return headers;
}

void graph_tidy(IrFunc *fn, Arena *scratch)
{
    Bitset headers = find_headers(fn, scratch);
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK(block, fn) {
            remove_needless_phis(block);
            while (absorb_successor(block))
                changed = true;
        }
        for (IrBlock *block = fn->last, *earlier; block; block = earlier) {
            earlier = block->prev;
            changed |= bypass(block, &headers);
        }
    }
}
