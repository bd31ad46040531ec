/* Half the work of a correctly rounded division is to find the divisor's reciprocal. Where that half can be folded,
 * shared or hoisted, this pass makes it an instruction of its own; the clean-up that follows does the rest.
 *
 *     x / d,  y / d,  z / d    =>    k = divisor_key(d);  fdiv_keyed(x, d, k),  fdiv_keyed(y, d, k),  ...
 *
 * The results are the same to the last bit. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/loops.h"

enum { MOST_USES_SEEN = 64 };

static bool is_division(const IrInst *inst)
{
    return inst->op == IR_FDIV;
}

static bool is_worth_a_key(const IrLoops *loops, const IrInst *division)
{
    const IrInst *divisor = ir_arg(division, 1);
    const IrLoop *loop = ir_loop_of(loops, division->block);
    if (divisor->op == IR_CONST || (loop && !ir_loop_contains(loops, loop, divisor->block)))
        return true;
    unsigned seen = 0, sharers = 0;
    for (const IrUse *use = divisor->uses; use && seen < MOST_USES_SEEN; use = use->next, seen++) {
        const IrInst *user = use->user;
        sharers +=
            (is_division(user) || user->op == IR_FDIV_KEYED) && use == user->args + 1 && user->block == division->block;
    }
    return sharers > 1;
}

bool legalize_divisors(IrFunc *fn, const PassContext *context)
{
    IrInstVec divisions = expand_collect(fn, context->scratch, is_division);
    if (!divisions.count)
        return false;
    IrDominators dominators = ir_dominators(fn, context->scratch);
    IrLoops loops = ir_find_loops(&dominators, context->scratch);
    bool changed = false;
    for (uint32_t i = 0; i < divisions.count; i++) {
        IrInst *division = divisions.items[i], *divisor = ir_arg(division, 1);
        if (!is_worth_a_key(&loops, division))
            continue;
        IrBuilder b = ir_builder_before(division);
        IrInst *key = ir_unary(&b, IR_DIVISOR_KEY, divisor);
        ir_replace(division, ir_ternary(&b, IR_FDIV_KEYED, ir_arg(division, 0), divisor, key));
        changed = true;
    }
    return changed;
}
