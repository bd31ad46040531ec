/* Jump threading: an edge that decides the branch of a small block goes straight to where that branch leads. Inlined
 * predicates leave many such edges.
 *
 *     if (p) ok = false; else ok = q;            if (p) goto skip;
 *     if (ok) work();                      =>    if (q) work();
 *                                                skip:
 *
 * Headers are never copied, which keeps the graph reducible. A loop that synchronises is left alone: threading `done
 * = true` would move a lock's critical section out of the loop that spins for it. */
#include "middle/ir/fold.h"
#include "middle/ir/loops.h"
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

enum { LARGEST_BLOCK = 4, MAX_DEPTH = 3, MAX_PREDS = 32 };

static bool value_on_edge(const IrInst *value, const IrBlock *block, uint32_t pred_index, unsigned depth,
                          uint64_t *bits)
{
    uint64_t args[3] = {0};
    if (value->block == block && value->op == IR_PHI)
        value = ir_arg(value, pred_index);
    *bits = value->as.bits;
    if (value->block != block || value->op == IR_PHI || !depth || value->arg_count > COUNT_OF(args))
        return value->op == IR_CONST;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!value_on_edge(ir_arg(value, i), block, pred_index, depth - 1, &args[i]))
            return false;
    return ir_evaluate(value, args, bits);
}

static bool is_small_fork(const IrBlock *block)
{
    uint32_t cost = 0;
    if (block->first->op != IR_PHI || block->succs.count < 2 || block->preds.count > MAX_PREDS)
        return false;
    IR_EACH_INST(inst, block) {
        cost += opt_cost(inst);
        if (cost > LARGEST_BLOCK || (inst->op != IR_PHI && !ir_op_is(inst, OP_PURE | OP_TERMINATES)))
            return false;
    }
    return true;
}

static void thread_edge(IrBlock *pred, IrBlock *block, uint32_t succ_index, Arena *scratch)
{
    Copy copy = {.scratch = scratch, .fn = block->func};
    IrBlockVec blocks = {&block, 1, 1};
    IrBlock *shortcut = copy_blocks(&copy, blocks, pred, pred);
    opt_keep_only_edge(shortcut, succ_index);
    ir_redirect_edge(pred, opt_succ_index(pred, block), shortcut);
    copy_mend_uses(&copy, 1, blocks);
}

static bool thread_through(IrBlock *block, Arena *scratch)
{
    bool changed = false;
    for (uint32_t i = block->preds.count; i-- && block->preds.count > 1;) {
        uint64_t bits;
        if (value_on_edge(ir_arg(block->last, 0), block, i, MAX_DEPTH, &bits)) {
            thread_edge(block->preds.items[i], block, opt_edge_for(block->last, bits), scratch);
            changed = true;
        }
    }
    return changed;
}

/* All threads of a block reach a barrier together, wherever it ends up. */
static bool depends_on_lanes(const IrInst *inst)
{
    return inst->op != IR_BARRIER && opt_synchronises(inst);
}

bool opt_thread_jumps(IrFunc *fn, const PassContext *context)
{
    IrDominators dominators = ir_dominators(fn, context->scratch);
    bool changed = opt_remove_unordered_blocks(fn, dominators.order, context->scratch);
    IrLoops loops = ir_find_loops(&dominators, context->scratch);
    bool *synchronises = ARENA_ARRAY(context->scratch, bool, loops.all.count);
    for (uint32_t i = 0; i < loops.all.count; i++)
        synchronises[i] = loop_has(loops.all.items[i], depends_on_lanes);
    for (uint32_t i = 0; i < dominators.order.count && !loops.is_irreducible; i++) {
        IrBlock *block = dominators.order.items[i];
        const IrLoop *loop = ir_loop_of(&loops, block);
        if (is_small_fork(block) && (!loop || (loop->header != block && !synchronises[loop->index])))
            changed |= thread_through(block, context->scratch);
    }
    return changed;
}
