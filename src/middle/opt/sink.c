/* Moves a computation down into the branch that alone uses it, or out of a loop, but never into one.
 *
 *     t = a * b;  if (c) *p = t;    =>    if (c) *p = a * b;
 *
 * Loads stay where they are, since the earlier one starts, the shorter the wait for it. */
#include "middle/ir/loops.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

typedef struct {
    IrDominators dominators, post_dominators;
    IrLoops loops;
} Shape;

static IrBlock *lowest_place(const Shape *shape, const IrInst *inst)
{
    IrBlock *place = NULL;
    for (const IrUse *use = inst->uses; use && place != inst->block; use = use->next)
        place = place ? ir_common_dominator(&shape->dominators, place, ir_use_block(use)) : ir_use_block(use);
    if (!place)
        return inst->block;
    for (const IrLoop *loop = ir_loop_of(&shape->loops, place);
         loop && !ir_loop_contains(&shape->loops, loop, inst->block); loop = ir_loop_of(&shape->loops, place))
        place = ir_immediate_dominator(&shape->dominators, loop->header);
    return place;
}

/* Within a loop, a move pays if some path then skips the instruction. Out of one, its operands must live until the
 * exit in place of its result, so they may cost no more. An i1 counts double: it needs a mask kept up to date. */
static bool is_worth_moving(const Shape *shape, const IrInst *inst, const IrBlock *place)
{
    if (ir_loop_of(&shape->loops, place) == ir_loop_of(&shape->loops, inst->block))
        return !ir_dominates(&shape->post_dominators, place, inst->block);
    uint32_t carried = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *arg = ir_arg(inst, i);
        if (ir_loop_contains(&shape->loops, ir_loop_of(&shape->loops, inst->block), arg->block))
            carried += arg->type == IR_I1 ? 2 : 1;
    }
    return carried <= (inst->type == IR_I1 ? 2 : 1);
}

bool opt_sink(IrFunc *fn, const PassContext *context)
{

    Shape shape = {ir_dominators(fn, context->scratch), .post_dominators = ir_post_dominators(fn, context->scratch)};
    bool changed = opt_remove_unordered_blocks(fn, shape.dominators.order, context->scratch);
    shape.loops = ir_find_loops(&shape.dominators, context->scratch);
    for (uint32_t i = shape.loops.is_irreducible ? 0 : shape.dominators.order.count; i--;) {
        const IrBlock *block = shape.dominators.order.items[i];
        for (IrInst *inst = block->last, *previous; inst; inst = previous) {
            previous = inst->prev;
            IrBlock *place = ir_op_is(inst, OP_PURE) ? lowest_place(&shape, inst) : inst->block;
            if (place != block && is_worth_moving(&shape, inst, place)) {
                ir_place(inst, place, ir_first_after_phis(place));
                changed = true;
            }
        }
    }
    return changed;
}
