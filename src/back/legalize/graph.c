/* The control-flow graph gets the form that legalize.h promises. */
#include "back/legalize/graph.h"
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/loops.h"
#include "middle/ir/ssa.h"
#include "middle/ir/straighten.h"

/* Turns a branch with a constant condition or equal targets into a jump. Returns whether it was one. */
static bool fold_branch(IrBlock *block)
{
    IrInst *branch = block->last;
    if (branch->op != IR_BRANCH)
        return false;
    const IrInst *condition = ir_arg(branch, 0);
    if (condition->op != IR_CONST && condition->op != IR_UNDEF && block->succs.items[0] != block->succs.items[1])
        return false;
    ir_remove_edge(block, ir_is_const(condition, 1));
    ir_remove_arg(branch, 0);
    branch->op = IR_JUMP;
    return true;
}

IrBlock *graph_gather_edges(IrBlock *block, const IrBlockVec *preds, Arena *scratch)
{
    IrFunc *fn = block->func;
    IrBuilder b = ir_builder_at_end(ir_add_block(fn, VEC_LAST(preds)), VEC_LAST(preds)->last->loc);
    IrInstVec merged = {0};
    IR_EACH_PHI(phi, block) {
        IrInst *part = ir_phi(b.block, phi->type, phi->loc);
        for (uint32_t i = 0; i < preds->count; i++)
            ir_add_arg(fn, part, ir_arg(phi, ir_pred_index(block, preds->items[i])));
        IrInst *only = ir_phi_only_value(part);
        if (only)
            ir_remove(part);
        VEC_PUSH(scratch, &merged, only ? only : part);
    }
    for (uint32_t i = 0; i < preds->count; i++)
        ir_redirect_edge(preds->items[i], preds->items[i]->succs.items[0] != block, b.block);
    ir_jump(&b, block);
    IrInst *phi = block->first;
    for (uint32_t i = 0; i < merged.count; i++, phi = phi->next)
        ir_add_arg(fn, phi, merged.items[i]);
    return b.block;
}

/* Lanes that reach `unreachable` may do anything, so they return too. */
static void unify_returns(IrFunc *fn, Arena *scratch)
{
    IrBlockVec ends = {0};
    IR_EACH_BLOCK(block, fn) {
        if (block->last->op == IR_UNREACHABLE) {
            block->last->op = IR_RETURN;
            if (fn->result != IR_VOID)
                ir_add_arg(fn, block->last, ir_undef(fn, fn->result));
        }
        if (block->last->op == IR_RETURN)
            VEC_PUSH(scratch, &ends, block);
    }
    if (ends.count < 2)
        return;
    IrBuilder b = ir_builder_at_end(ir_add_block(fn, NULL), VEC_LAST(&ends)->last->loc);
    IrInst *result = fn->result == IR_VOID ? NULL : ir_phi(b.block, fn->result, b.loc);
    ir_build(&b, IR_RETURN, IR_VOID, result != NULL, &result);
    for (uint32_t i = 0; i < ends.count; i++) {
        IrInst *end = ends.items[i]->last;
        if (result) {
            ir_add_arg(fn, result, ir_arg(end, 0));
            ir_remove_arg(end, 0);
        }
        end->op = IR_JUMP;
        ir_add_edge(end->block, b.block);
    }
}

/* Leaves a header with one edge from inside its loop or from outside, which does not come straight from another loop:
 * else that loop's divergence would spread to this one's phis. */
static void gather_header_edges(const IrLoops *loops, const IrLoop *loop, bool from_inside, Arena *scratch)
{
    IrBlockVec preds = {0};
    for (uint32_t i = 0; i < loop->header->preds.count; i++) {
        IrBlock *pred = loop->header->preds.items[i];
        if (ir_loop_contains(loops, loop, pred) == from_inside)
            VEC_PUSH(scratch, &preds, pred);
    }
    ASSERT(preds.count);
    if (preds.count > 1 || ir_loop_of(loops, preds.items[0]) != (from_inside ? loop : loop->parent))
        graph_gather_edges(loop->header, &preds, scratch);
}

static void shape_loops(IrFunc *fn, Arena *scratch)
{
    IrDominators dominators = ir_dominators(fn, scratch);
    IrLoops loops = ir_find_loops(&dominators, scratch);
    for (uint32_t i = 0; i < loops.all.count; i++) {
        /* A new block counts as outside every loop, so the entry goes first. */
        gather_header_edges(&loops, loops.all.items[i], false, scratch);
        gather_header_edges(&loops, loops.all.items[i], true, scratch);
    }
}

/* Every block can cost instructions that handle the EXEC mask, so those that do nothing go. */
static void straighten(IrFunc *fn, Arena *scratch)
{
    IrBlockVec order = ir_block_order(fn, scratch);
    while (ir_straighten(fn, order, scratch))
        continue;
}

static bool fold_branches(IrFunc *fn)
{
    bool changed = false;
    IR_EACH_BLOCK(block, fn)
        changed |= fold_branch(block);
    return changed;
}

/* Any step can reveal a constant condition, by removing a phi that has only one value left. */
bool legalize_graph(IrFunc *fn, const PassContext *context)
{
    fold_branches(fn);
    do {
        ir_remove_unreachable_blocks(fn, context->scratch);
        unify_returns(fn, context->scratch);
        graph_make_reducible(fn, context);
        straighten(fn, context->scratch);
    } while (fold_branches(fn));
    shape_loops(fn, context->scratch);
    graph_order(fn, context->scratch);
    return true;
}
