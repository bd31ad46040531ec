/* Constant propagation and algebraic simplification, in one walk that meets each value before its uses.
 * A branch on a constant loses its other edge at once, so the phis below it fold in the same walk. */
#include "middle/ir/dominators.h"
#include "middle/ir/fold.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"
#include "middle/opt/simplify/rules.h"

static void move_constant_right(IrInst *inst)
{
    bool is_comparison = inst->op == IR_ICMP || inst->op == IR_FCMP;
    if (!(is_comparison || inst->op == IR_FMA || ir_op_is(inst, OP_COMMUTES)) || !is_constant(left(inst)))
        return;
    IrInst *constant = left(inst);
    ir_set_arg(inst, 0, right(inst));
    ir_set_arg(inst, 1, constant);
    if (is_comparison)
        inst->as.predicate = ir_swapped_predicate(inst->as.predicate);
}

static IrInst *apply_rules(Simplifier *s, IrInst *inst)
{
    switch (inst->op) {
    case IR_PHI: return simplify_phi(s, inst);
    case IR_GENERATION: return constant_like(s, inst, processor_major(s->processor));
    case IR_SELECT: return simplify_select(s, inst);
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return simplify_arithmetic(s, inst);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_FUNNEL: return simplify_bitwise(s, inst);
    case IR_ICMP: return simplify_comparison(s, inst);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_BITCAST:
    case IR_SPACECAST:
    case IR_PACK:
    case IR_EXTRACT: return simplify_conversion(s, inst);
    case IR_PTRADD:
    case IR_LOAD: return simplify_memory(s, inst);
    default: return simplify_float(s, inst);
    }
}

static IrInst *known_constant(Simplifier *s, IrInst *inst)
{
    if (!ir_is_int(inst->type))
        return NULL;
    IrKnown known = ir_known(&s->facts, inst);
    return known.min == known.max ? constant_like(s, inst, known.min) : NULL;
}

static IrInst *simpler_value(Simplifier *s, IrInst *inst)
{
    IrInst *value = NULL;
    if (!ir_op_is(inst, OP_PURE) && inst->op != IR_PHI && (inst->op != IR_LOAD || inst->flags & IR_VOLATILE))
        return NULL;
    if (inst->type >= IR_WORDS3 || (inst->arg_count && left(inst)->type >= IR_WORDS3))
        return NULL;
    if ((value = ir_fold(s->fn, inst)))
        return value;
    move_constant_right(inst);
    if ((value = known_constant(s, inst)) || (value = apply_rules(s, inst)) ||
        (value = simplify_through_select(s, inst)) || (value = simplify_wide_arithmetic(s, inst)))
        return value;
    if (inst->op == IR_ADD || inst->op == IR_SUB || inst->op == IR_MUL || inst->op == IR_SHL)
        inst->flags |= ir_wrap_flags(&s->facts, inst);
    return NULL;
}

static bool does_nothing(const IrInst *inst)
{
    if (inst->flags & IR_VOLATILE)
        return false;
    if (inst->op == IR_MEMCPY || inst->op == IR_MEMSET)
        return ir_is_const(ir_arg(inst, 2), 0) || left(inst) == right(inst);
    return inst->op == IR_STORE ? right(inst)->op == IR_UNDEF : !inst->uses && !ir_has_side_effect(inst);
}

static bool simplify_instructions(Simplifier *s, IrBlock *block)
{
    bool changed = false;
    for (IrInst *inst = block->first; inst != block->last;) {
        IrInst *previous = inst->prev, *next = inst->next, *value = NULL;
        *s->b = ir_builder_before(inst);
        if (does_nothing(inst) || (value = simpler_value(s, inst))) {
            IrInst *first_new = previous ? previous->next : block->first;
            next = first_new != inst ? first_new : inst->next;
            if (value)
                ir_replace_uses(inst, value);
            opt_remove_with_operands(inst, s->facts.scratch);
            changed = true;
        }
        inst = next;
    }
    return changed;
}

static bool uninvert_branch(IrBlock *block)
{
    IrInst *branch = block->last;
    if (branch->op != IR_BRANCH || !is_not(left(branch)))
        return false;
    ir_set_arg(branch, 0, left(left(branch)));
    SWAP(IrBlock *, block->succs.items[0], block->succs.items[1]);
    return true;
}

bool opt_simplify(IrFunc *fn, const PassContext *context)
{
    IrBuilder builder;
    Simplifier s = {fn, context->processor, {.fn = fn, .scratch = context->scratch}, &builder};
    IrBlockVec order = ir_block_order(fn, context->scratch);
    bool changed = opt_remove_unordered_blocks(fn, order, context->scratch), lost_edges = false;
    bool *is_reached = ARENA_ARRAY(context->scratch, bool, fn->block_ids);
    is_reached[fn->first->id] = true;
    for (uint32_t at = 0; at < order.count; at++) {
        IrBlock *block = order.items[at];
        if (!is_reached[block->id]) {
            while (!block->preds.count && block->succs.count)
                ir_remove_edge(block, block->succs.count - 1);
            continue;
        }
        changed |= simplify_instructions(&s, block);
        changed |= uninvert_branch(block);
        lost_edges |= opt_fold_terminator(block);
        for (uint32_t i = 0; i < block->succs.count; i++)
            is_reached[block->succs.items[i]->id] = true;
    }
    if (lost_edges)
        ir_remove_unreachable_blocks(fn, context->scratch);
    return changed || lost_edges;
}
