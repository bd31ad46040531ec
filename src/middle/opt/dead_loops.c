/* Removes a loop that has no effect and whose values nothing uses. C++ lets a compiler assume that such a loop ends. */
#include "middle/opt/edit.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

static bool matters(const IrLoops *loops, const IrLoop *loop, const IrInst *inst)
{
    IR_EACH_USE(use, inst)
        if (!ir_loop_contains(loops, loop, use->user->block))
            return true;
    return ir_has_side_effect(inst) && !ir_op_is(inst, OP_TERMINATES);
}

/* The block with the only edge out of a loop in which nothing matters, or NULL. */
static IrBlock *only_way_out(const IrLoops *loops, const IrLoop *loop)
{
    IrBlock *exiting = NULL;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        IrBlock *block = loop->blocks.items[i];
        IR_EACH_INST(inst, block)
            if (matters(loops, loop, inst))
                return NULL;
        if (loop_exit_index(loops, loop, block) < 0)
            continue;
        if (exiting || block->last->op != IR_BRANCH)
            return NULL;
        exiting = block;
    }
    return exiting;
}

/* Outer loops go first. The blocks of one that is bypassed stay as they are until the end. */
bool opt_remove_dead_loops(IrFunc *fn, const PassContext *context)
{
    LoopNest nest = loop_prepare(fn, context->scratch);
    bool changed = false;
    for (uint32_t i = nest.loops.all.count; i--;) {
        const IrLoop *loop = nest.loops.all.items[i];
        const IrBlock *exiting = only_way_out(&nest.loops, loop);
        if (!exiting)
            continue;
        IrBlock *exit = exiting->succs.items[loop_exit_index(&nest.loops, loop, exiting)];
        IR_EACH_PHI(phi, exit)
            ir_add_arg(fn, phi, opt_incoming(phi, exiting));
        ir_redirect_edge(ir_immediate_dominator(&nest.dominators, loop->header), 0, exit);
        changed = true;
    }
    return (changed && ir_remove_unreachable_blocks(fn, context->scratch)) || nest.changed;
}
