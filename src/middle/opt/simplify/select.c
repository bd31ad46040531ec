/* Rules for selects and phis. */
#include "middle/ir/fold.h"
#include "middle/ir/ssa.h"
#include "middle/opt/simplify/rules.h"

static IrInst *select_of_flags(Simplifier *s, IrInst *condition, IrInst *x, IrInst *y)
{
    if (x == condition || ir_is_const(x, 1))
        return ir_binary(s->b, IR_OR, condition, y);
    if (y == condition || ir_is_const(y, 0))
        return ir_binary(s->b, IR_AND, condition, x);
    if (is_constant(x))
        return ir_binary(s->b, IR_AND, build_not(s, condition), y);
    return is_constant(y) ? ir_binary(s->b, IR_OR, build_not(s, condition), x) : NULL;
}

/* Whether comparing with `bound` is as good as comparing with `value`, when equal ones may go either way. */
static bool is_same_bound(uint32_t predicate, const IrInst *bound, const IrInst *value)
{
    if (bound == value || !is_constant(bound) || !is_constant(value) || predicate & IR_EQUAL)
        return bound == value;
    return ir_is_const(value, predicate & IR_LESS ? bound->as.bits - 1 : bound->as.bits + 1) &&
           ir_compare_integers(predicate, width(value), value->as.bits, bound->as.bits);
}

/* Recognises minima, maxima and absolute values, where the condition compares one arm, `own`. */
static IrInst *extreme(Simplifier *s, uint32_t predicate, const IrInst *bound, IrInst *own, IrInst *other,
                       bool own_if_true)
{
    bool is_signed = predicate & IR_SIGNED, is_min = (predicate & IR_LESS) ? own_if_true : !own_if_true;
    bool is_absolute = is_signed && is_negation(other) && right(other) == own &&
                       is_same_bound(predicate, bound, constant_like(s, own, 0));
    if (!is_absolute && !is_same_bound(predicate, bound, other))
        return NULL;
    IrOp min = is_signed ? IR_SMIN : IR_UMIN, max = is_signed ? IR_SMAX : IR_UMAX;
    return ir_binary(s->b, is_min ? min : max, own, other);
}

static IrInst *select_by_comparison(Simplifier *s, const IrInst *compare, IrInst *x, IrInst *y)
{
    uint32_t predicate = compare->as.predicate;
    IrInst *a = left(compare), *b = right(compare);
    if (predicate == IR_EQUAL || predicate == IR_NOT_EQUAL) {
        IrInst *if_unequal = predicate == IR_EQUAL ? y : x;
        return (a == x && b == y) || (a == y && b == x) ? if_unequal : NULL;
    }
    if (a == x)
        return extreme(s, predicate, b, x, y, true);
    return a == y ? extreme(s, predicate, b, y, x, false) : NULL;
}

static IrInst *select_of_select(Simplifier *s, IrInst *condition, IrInst *x, IrInst *y)
{
    if (x->op == IR_SELECT && left(x) == condition)
        return ir_select(s->b, condition, ir_arg(x, 1), y);
    if (y->op == IR_SELECT && left(y) == condition)
        return ir_select(s->b, condition, x, ir_arg(y, 2));
    if (x->op == IR_SELECT && ir_has_one_use(x) && ir_arg(x, 2) == y)
        return ir_select(s->b, ir_binary(s->b, IR_AND, condition, left(x)), ir_arg(x, 1), y);
    if (y->op == IR_SELECT && ir_has_one_use(y) && ir_arg(y, 1) == x)
        return ir_select(s->b, ir_binary(s->b, IR_OR, condition, left(y)), x, ir_arg(y, 2));
    return NULL;
}

/* The i1 that an integer is the extension of, or NULL. */
static IrInst *as_flag(const Simplifier *s, const IrInst *value)
{
    if (is_constant(value) && ir_is_int(value->type) && value->as.bits <= 1)
        return ir_const(s->fn, IR_I1, value->as.bits);
    return value->op == IR_ZEXT && left(value)->type == IR_I1 && ir_has_one_use(value) ? left(value) : NULL;
}

IrInst *simplify_select(Simplifier *s, IrInst *inst)
{
    IrInst *condition = left(inst), *x = ir_arg(inst, 1), *y = ir_arg(inst, 2), *value;
    if (x == y || y->op == IR_UNDEF || ir_is_const(condition, 1))
        return x;
    if (x->op == IR_UNDEF || !condition->block)
        return condition->op == IR_PARAM && x->op != IR_UNDEF ? NULL : y;
    if (is_not(condition))
        return ir_select(s->b, left(condition), y, x);
    if (inst->type == IR_I1)
        return select_of_flags(s, condition, x, y);
    if (as_flag(s, x) && as_flag(s, y))
        return ir_convert(s->b, IR_ZEXT, inst->type, ir_select(s->b, condition, as_flag(s, x), as_flag(s, y)));
    if (ir_is_int(inst->type) && condition->op == IR_ICMP && (value = select_by_comparison(s, condition, x, y)))
        return value;
    if (inst->type == IR_I32 && has_constant(x, IR_ADD) && left(x) == y && ir_has_one_use(x) && constant_of(x) == 1)
        return with_flags(ir_binary(s->b, IR_ADD, y, ir_convert(s->b, IR_ZEXT, IR_I32, condition)), x->flags);
    return select_of_select(s, condition, x, y);
}

IrInst *simplify_through_select(Simplifier *s, IrInst *inst)
{
    if (!ir_op_is(inst, OP_PURE) || !inst->arg_count || inst->arg_count > 2 || left(inst)->op != IR_SELECT)
        return NULL;
    const IrInst *choice = left(inst);
    if ((inst->arg_count == 2 && !is_constant(right(inst))) || (inst->type != IR_I1 && !ir_has_one_use(choice)))
        return NULL;
    IrInst *results[2];
    for (uint32_t arm = 0; arm < 2; arm++) {
        uint64_t args[2] = {ir_arg(choice, arm + 1)->as.bits, ir_arg(inst, inst->arg_count - 1)->as.bits}, bits;
        if (!is_constant(ir_arg(choice, arm + 1)) || !ir_evaluate(inst, args, &bits))
            return NULL;
        results[arm] = constant_like(s, inst, bits);
    }
    return ir_select(s->b, left(choice), results[0], results[1]);
}

/* The bitcast, or extension of an i1, that all of a phi's arguments are, constants aside. */
static const IrInst *common_conversion(const IrInst *phi)
{
    const IrInst *model = NULL;
    bool has_large_constant = false;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        const IrInst *value = ir_arg(phi, i);
        if (is_constant(value) || value->op == IR_UNDEF) {
            has_large_constant |= value->as.bits > 1;
            continue;
        }
        bool qualifies = value->op == IR_BITCAST || (value->op == IR_ZEXT && left(value)->type == IR_I1);
        if (!qualifies || !ir_has_one_use(value) || (model && left(model)->type != left(value)->type))
            return NULL;
        model = value;
    }
    return model && model->op == IR_ZEXT && has_large_constant ? NULL : model;
}

/* Merging a value with nothing gives the value only where that is at hand on every path. */
static IrInst *only_defined_value(const IrInst *phi)
{
    IrInst *only = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        IrInst *value = ir_arg(phi, i);
        if (value == phi || value == only || value->op == IR_UNDEF)
            continue;
        if (only || (value->block && value->block != phi->block->func->first))
            return NULL;
        only = value;
    }
    return only;
}

IrInst *simplify_phi(Simplifier *s, IrInst *phi)
{
    IrInst *only = ir_phi_only_value(phi);
    if (only || (only = only_defined_value(phi)))
        return only;
    const IrInst *model = common_conversion(phi);
    if (!model)
        return NULL;
    IrType type = left(model)->type;
    IrInst *merged = ir_build(s->b, IR_PHI, type, 0, NULL);
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        const IrInst *value = ir_arg(phi, i);
        ir_add_arg(s->fn, merged, value->block ? left(value) : ir_const(s->fn, type, value->as.bits));
    }
    s->b->before = ir_first_after_phis(phi->block);
    return ir_convert(s->b, model->op, phi->type, merged);
}
