/* Starts a load in an earlier block that always leads to its own, so that it is in flight while the branches, loops and
 * barriers between them run. The scheduler does the same within a block.
 *
 *     if (c) f(); else g();          y = a[i];
 *     y = a[i];                =>    if (c) f(); else g();
 *
 * Only invariant loads move, since no write can come before those. Each holds registers on its way, so only a few pass
 * any one place, and none passes a loop that carries many values. */
#include "middle/ir/loops.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { MOST_WORDS = 12, MOST_CARRIED_WORDS = 40, MOST_STEPS = 24, LARGEST_SLICE = 32 };

typedef struct {
    IrDominators dominators, post_dominators;
    IrLoops loops;
    uint32_t *words; /* by block id: of the loads that pass its end */
} Lifter;

/* The nearest block that runs just as often as this one, and before it; or NULL. */
static IrBlock *earlier_twin(const Lifter *l, const IrBlock *block, uint32_t *steps)
{
    const IrLoop *loop = ir_loop_of(&l->loops, block);
    for (IrBlock *at = ir_immediate_dominator(&l->dominators, block); at && ++*steps < MOST_STEPS;
         at = ir_immediate_dominator(&l->dominators, at)) {
        const IrLoop *passed = ir_loop_of(&l->loops, at);
        if (passed == loop)
            return ir_dominates(&l->post_dominators, block, at) ? at : NULL;
        if ((loop && !ir_loop_contains(&l->loops, loop, at)) || opt_carried_words(passed->header) > MOST_CARRIED_WORDS)
            break;
    }
    return NULL;
}

static bool is_ready(const Lifter *l, const IrInst *value, const IrBlock *place)
{
    return !value->block || ir_dominates(&l->dominators, value->block, place);
}

static bool can_compute_in(const Lifter *l, const IrInst *value, const IrBlock *place, uint32_t *budget)
{
    if (is_ready(l, value, place))
        return true;
    if (!ir_op_is(value, OP_PURE) || !*budget)
        return false;
    --*budget;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!can_compute_in(l, ir_arg(value, i), place, budget))
            return false;
    return true;
}

static void move_to(const Lifter *l, IrInst *value, IrBlock *place)
{
    if (is_ready(l, value, place))
        return;
    for (uint32_t i = 0; i < value->arg_count; i++)
        move_to(l, ir_arg(value, i), place);
    ir_place(value, place, place->last);
}

static bool lift(const Lifter *l, IrInst *load)
{
    uint32_t words = (ir_type_bytes(load->type) + 3) / 4, steps = 0;
    IrBlock *place = load->block;
    for (IrBlock *twin; (twin = earlier_twin(l, place, &steps)) != NULL; place = twin) {
        if (l->words[twin->id] + words > MOST_WORDS ||
            !can_compute_in(l, ir_arg(load, 0), twin, &(uint32_t){LARGEST_SLICE}))
            break;
        l->words[twin->id] += words;
    }
    if (place == load->block)
        return false;
    move_to(l, load, place);
    return true;
}

bool opt_load_early(IrFunc *fn, const PassContext *context)
{
    IrInstVec loads = {0};
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_CALL) /* it may trap, and so guard a load */
                return false;
            if (inst->op == IR_LOAD && inst->flags & IR_INVARIANT && block != fn->first)
                VEC_PUSH(context->scratch, &loads, inst);
        }
    }
    if (!loads.count)
        return false;
    Lifter l = {ir_dominators(fn, context->scratch), ir_post_dominators(fn, context->scratch),
                .words = ARENA_ARRAY(context->scratch, uint32_t, fn->block_ids)};
    l.loops = ir_find_loops(&l.dominators, context->scratch);
    bool changed = false;
    for (uint32_t i = 0; i < loads.count && !l.loops.is_irreducible; i++)
        changed |= ir_is_reachable(&l.dominators, loads.items[i]->block) && lift(&l, loads.items[i]);
    return changed;
}
