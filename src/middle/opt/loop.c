/* Gives loops a preheader and one latch, finds their counters, and estimates their cost and divergence. */
#include "middle/opt/loop.h"

#include "middle/opt/edit.h"

/* Leads the header's edges from inside, or from outside, through one new block. */
static void gather_edges(const IrLoops *loops, const IrLoop *loop, bool inside, Arena *scratch)
{
    IrBlock *header = loop->header;
    IrBlockVec sources = {0};
    for (uint32_t i = 0; i < header->preds.count; i++)
        if (ir_loop_contains(loops, loop, header->preds.items[i]) == inside)
            VEC_PUSH(scratch, &sources, header->preds.items[i]);
    ASSERT(sources.count);
    IrBlock *middle = ir_add_block(header->func, inside ? VEC_LAST(&loop->blocks) : header->prev);
    IrBuilder b = ir_builder_at_end(middle, header->first->loc);
    IR_EACH_PHI(phi, header) {
        IrInst *value =
            sources.count > 1 ? ir_build(&b, IR_PHI, phi->type, 0, NULL) : opt_incoming(phi, sources.items[0]);
        for (uint32_t i = 0; sources.count > 1 && i < sources.count; i++)
            ir_add_arg(b.fn, value, opt_incoming(phi, sources.items[i]));
        ir_add_arg(b.fn, phi, value);
    }
    ir_jump(&b, header);
    for (uint32_t i = 0; i < sources.count; i++)
        ir_redirect_edge(sources.items[i], opt_succ_index(sources.items[i], header), middle);
}

static void analyse(LoopNest *nest, const IrFunc *fn, Arena *scratch)
{
    nest->dominators = ir_dominators(fn, scratch);
    nest->loops = ir_find_loops(&nest->dominators, scratch);
}

LoopNest loop_prepare(IrFunc *fn, Arena *scratch)
{
    LoopNest nest;
    uint32_t block_ids = fn->block_ids;
    analyse(&nest, fn, scratch);
    nest.changed = opt_remove_unordered_blocks(fn, nest.dominators.order, scratch);
    for (uint32_t i = 0; i < nest.loops.all.count; i++) {
        const IrLoop *loop = nest.loops.all.items[i];
        bool has_latch = ir_loop_latch(&nest.loops, loop);
        if (!ir_loop_preheader(&nest.loops, loop))
            gather_edges(&nest.loops, loop, false, scratch);
        if (!has_latch)
            gather_edges(&nest.loops, loop, true, scratch);
    }
    if (fn->block_ids != block_ids)
        analyse(&nest, fn, scratch);
    return nest;
}

int loop_exit_index(const IrLoops *loops, const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++)
        if (!ir_loop_contains(loops, loop, block->succs.items[i]))
            return (int)i;
    return -1;
}

IrBlock *loop_last_certain_block(const LoopNest *nest, const IrLoop *loop)
{
    IrBlock *last = ir_loop_latch(&nest->loops, loop);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        if (loop_exit_index(&nest->loops, loop, loop->blocks.items[i]) >= 0)
            last = ir_common_dominator(&nest->dominators, last, loop->blocks.items[i]);
    return last;
}

bool loop_find_counter(const IrLoops *loops, const IrLoop *loop, const IrInst *phi, Counter *counter)
{
    if (phi->op != IR_PHI || phi->block != loop->header || phi->arg_count != 2)
        return false;
    uint32_t back = ir_loop_contains(loops, loop, loop->header->preds.items[1]);
    IrInst *next = ir_arg(phi, back);
    if (next->op != IR_ADD && next->op != IR_SUB)
        return false;
    uint32_t side = next->op == IR_ADD && ir_arg(next, 1) == phi;
    *counter = (Counter){ir_arg(phi, !back), ir_arg(next, !side), next, next->op == IR_SUB};
    return ir_arg(next, side) == phi && loop_is_invariant(loops, loop, counter->step);
}

bool loop_has(const IrLoop *loop, bool (*test)(const IrInst *))
{
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            if (test(inst))
                return true;
    return false;
}

uint32_t loop_cost(const IrLoop *loop)
{
    uint32_t cost = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            cost += opt_cost(inst);
    return cost;
}

static bool starts_divergence(const IrLoops *loops, const IrInst *inst)
{
    const IrLoop *loop = ir_loop_of(loops, inst->block);
    if (inst->op == IR_PHI)
        return !loop || loop->header != inst->block;
    return inst->op == IR_THREAD_ID || inst->op == IR_LANE_ID || inst->op == IR_ALLOCA || inst->op == IR_ATOMIC ||
           inst->op == IR_CALL || inst->op == IR_SHUFFLE || inst->op == IR_MATCH || inst->op == IR_TILE_LANE;
}

bool *loop_guess_divergence(const IrFunc *fn, const IrLoops *loops, Arena *scratch)
{
    IrInstVec pending = {0};
    bool *is_divergent = ARENA_ARRAY(scratch, bool, fn->value_ids);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (starts_divergence(loops, inst))
                VEC_PUSH(scratch, &pending, inst);
    while (pending.count) {
        const IrInst *inst = VEC_POP(&pending);
        if (is_divergent[inst->id])
            continue;
        is_divergent[inst->id] = true;
        IR_EACH_USE(use, inst)
            VEC_PUSH(scratch, &pending, use->user);
    }
    return is_divergent;
}
