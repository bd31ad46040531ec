/* Joins straight runs of blocks, and bypasses empty ones. */
#include "middle/ir/straighten.h"
#include "middle/ir/dominators.h"
#include "middle/ir/ssa.h"

static bool remove_needless_phis(const IrBlock *block)
{
    bool changed = false;
    IR_EACH_PHI(phi, block) {
        IrInst *only = ir_phi_only_value(phi);
        if (only)
            ir_replace(phi, only);
        changed |= only != NULL;
    }
    return changed;
}

static bool absorb_successor(IrBlock *block)
{
    IrBlock *succ = block->last->op == IR_JUMP ? block->succs.items[0] : block;
    if (succ == block || succ->preds.count != 1)
        return false;
    remove_needless_phis(succ);
    ir_remove(block->last);
    ir_remove_edge(block, 0);
    while (succ->first)
        ir_place(succ->first, block, NULL);
    ir_move_edges(succ, block);
    ir_remove_block(succ);
    return true;
}

/* What the phi gets from the lanes that come from `pred`. */
static IrInst *incoming(const IrInst *phi, const IrBlock *pred)
{
    return ir_arg(phi, ir_pred_index(phi->block, pred));
}

/* Whether `pred` could lead straight to `target`: if it does already, the phis must want the same values. */
static bool can_bypass(const IrBlock *pred, const IrBlock *empty, const IrBlock *target)
{
    for (uint32_t i = 0; i < pred->succs.count && target->first->op == IR_PHI; i++) {
        if (pred->succs.items[i] != target)
            continue;
        IR_EACH_PHI(phi, target) {
            const IrInst *value = incoming(phi, empty);
            if (incoming(phi, pred) != (value->block == empty ? incoming(value, pred) : value))
                return false;
        }
        break;
    }
    return true;
}

static bool has_only_passing_phis(const IrBlock *block)
{
    IR_EACH_PHI(phi, block)
        IR_EACH_USE(use, phi)
            if (use->user->op != IR_PHI || ir_use_block(use) != block)
                return false;
    return ir_first_after_phis(block)->op == IR_JUMP;
}

static bool bypass(IrBlock *empty, const bool *is_header)
{
    if (!empty->preds.count || is_header[empty->id] || !has_only_passing_phis(empty))
        return false;
    IrBlock *target = empty->succs.items[0];
    if (is_header[target->id] && empty->preds.count > 1)
        return false;
    for (uint32_t i = 0; i < empty->preds.count; i++)
        if (!can_bypass(empty->preds.items[i], empty, target))
            return false;
    uint32_t index = ir_pred_index(target, empty);
    while (empty->preds.count) {
        IrBlock *pred = VEC_LAST(&empty->preds);
        IR_EACH_PHI(phi, target) {
            IrInst *value = ir_arg(phi, index);
            ir_add_arg(empty->func, phi, value->block == empty ? ir_arg(value, empty->preds.count - 1) : value);
        }
        uint32_t edge = 0;
        while (pred->succs.items[edge] != empty)
            edge++;
        ir_redirect_edge(pred, edge, target);
    }
    ir_remove_block(empty);
    return true;
}

/* The blocks that an edge leads back to. */
static bool *find_headers(const IrFunc *fn, IrBlockVec order, Arena *scratch)
{
    bool *is_header = ARENA_ARRAY(scratch, bool, fn->block_ids), *is_seen = ARENA_ARRAY(scratch, bool, fn->block_ids);
    for (uint32_t at = 0; at < order.count; at++) {
        const IrBlock *block = order.items[at];
        is_seen[block->id] = true;
        for (uint32_t i = 0; i < block->succs.count; i++)
            is_header[block->succs.items[i]->id] |= is_seen[block->succs.items[i]->id];
    }
    return is_header;
}

bool ir_straighten(const IrFunc *fn, IrBlockVec order, Arena *scratch)
{
    bool changed = false;
    const bool *is_header = find_headers(fn, order, scratch);
    for (uint32_t i = 0; i < order.count; i++) {
        IrBlock *block = order.items[i];
        if (!block->first)
            continue;
        changed |= remove_needless_phis(block);
        while (absorb_successor(block))
            changed = true;
    }
    /* From the end, so that the edges into a chain of empty blocks move once. */
    for (uint32_t i = order.count; i--;)
        changed |= order.items[i]->first && bypass(order.items[i], is_header);
    return changed;
}
