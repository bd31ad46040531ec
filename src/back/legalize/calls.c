/* A wave can only call one function at a time, so lanes that disagree about the callee take turns.
 *
 *     f(x);    =>    do { g = the first lane's f;  if (f == g) g(x); } while (f != g);
 */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/uniformity.h"

static bool is_indirect_call(const IrInst *inst)
{
    return inst->op == IR_CALL && ir_arg(inst, 0)->op != IR_FUNC;
}

/* Lanes leave only after the join, which keeps the call inside the loop, where the chosen callee is uniform. */
static void take_turns(IrInst *call)
{
    IrFunc *fn = call->block->func;
    IrBlock *before = call->block, *turn = ir_split_block(call), *after = ir_split_block(call->next);
    IrBlock *header = ir_add_block(fn, before), *latch = ir_add_block(fn, turn);
    IrBuilder b = ir_builder_at_end(before, call->loc);
    ir_jump(&b, header);

    b.block = header;
    IrInst *chosen = ir_unary(&b, IR_FIRST_LANE, ir_arg(call, 0)),
           *is_mine = ir_compare(&b, IR_EQUAL, ir_arg(call, 0), chosen);
    ir_branch(&b, is_mine, turn, latch);
    ir_set_arg(call, 0, chosen);

    b.block = turn;
    ir_jump(&b, latch);
    if (call->uses) {
        IrInst *none = ir_undef(fn, call->type), *result = expand_phi(latch, none, none, call->loc);
        ir_replace_uses(call, result);
        ir_set_arg(result, 1, call);
    }
    b.block = latch;
    ir_branch(&b, is_mine, after, header);
}

bool legalize_calls(IrFunc *fn, const PassContext *context)
{
    IrInstVec calls = expand_collect(fn, context->scratch, is_indirect_call);
    if (!calls.count)
        return false;
    IrUniformity uniformity = ir_find_divergence(fn, context->scratch);
    IrInstVec divergent = {0};
    for (uint32_t i = 0; i < calls.count; i++) {
        IrInst *call = calls.items[i];
        IrBuilder b = ir_builder_before(call);
        /* Reading the first lane keeps a uniform callee so, whatever becomes of the graph. */
        if (ir_arg(call, 0)->flags & IR_DIVERGENT || ir_use_needs_exit_phi(&uniformity, call->args))
            VEC_PUSH(context->scratch, &divergent, call);
        else
            ir_set_arg(call, 0, ir_unary(&b, IR_FIRST_LANE, ir_arg(call, 0)));
    }
    while (divergent.count)
        take_turns(VEC_POP(&divergent));
    pass_run(context, legalize_graph, fn);
    return true;
}
