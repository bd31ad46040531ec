/* Recognises, and makes, a branch around one block, for the passes that move loads. */
#include "middle/opt/guard.h"

#include "middle/ir/build.h"

static bool only_loads_and_computes(const IrBlock *block)
{
    bool loads = false;
    for (const IrInst *inst = block->first; inst != block->last; inst = inst->next) {
        if (inst->op == IR_LOAD ? inst->flags & IR_VOLATILE : !ir_op_is(inst, OP_PURE))
            return false;
        loads |= inst->op == IR_LOAD;
    }
    return loads;
}

bool guard_find_branch(IrBlock *head, Guard *guard)
{
    for (uint32_t i = 0; head->last->op == IR_BRANCH && i < 2; i++) {
        IrBlock *side = head->succs.items[i], *join = head->succs.items[!i];
        *guard = (Guard){head, side, join, i};
        if (side->preds.count == 1 && side->last->op == IR_JUMP && side->succs.items[0] == join)
            return join->preds.count == 2;
    }
    return false;
}

bool guard_find(IrBlock *head, Guard *guard)
{
    return guard_find_branch(head, guard) && only_loads_and_computes(guard->side);
}

Guard guard_insert(IrInst *before, IrInst *condition, bool outcome)
{
    IrBlock *head = before->block, *join = ir_split_block(before), *side = ir_add_block(head->func, head);
    IrBuilder b = ir_builder_at_end(head, condition->block ? condition->loc : before->loc);
    ir_branch(&b, condition, outcome ? side : join, outcome ? join : side);
    b.block = side;
    ir_jump(&b, join);
    return (Guard){head, side, join, !outcome};
}
