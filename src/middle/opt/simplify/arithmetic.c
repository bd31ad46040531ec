/* Rules for sums, products, quotients and extremes. */
#include "middle/opt/simplify/rules.h"

enum { MAX_POINTER_STEPS = 8 };

/* The flags that survive when (x op a) op b becomes x op (a op b): those that a op b itself deserves. */
static IrInst *join_constants(Simplifier *s, const IrInst *inst, IrInst *x, IrInst *a, uint32_t inner_flags)
{
    IrInst *joined = ir_binary(s->b, inst->op, a, right(inst));
    uint32_t flags = inst->flags & inner_flags & ir_wrap_flags(&s->facts, joined);
    return with_flags(ir_binary(s->b, inst->op, x, joined), flags);
}

static IrInst *add_constant(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    if (!y->as.bits)
        return x;
    if (has_constant(x, IR_ADD))
        return join_constants(s, inst, left(x), right(x), x->flags);
    if (x->op == IR_SUB && is_constant(left(x)))
        return ir_binary(s->b, IR_SUB, constant_like(s, x, left(x)->as.bits + y->as.bits), right(x));
    if (is_not(x))
        return ir_binary(s->b, IR_SUB, constant_like(s, x, y->as.bits - 1), left(x));
    return NULL;
}

static IrInst *add_ordered(Simplifier *s, IrInst *inst, IrInst *x, IrInst *y)
{
    if (is_negation(y))
        return with_flags(ir_binary(s->b, IR_SUB, x, right(y)), inst->flags & y->flags & IR_NO_SIGNED_WRAP);
    return y->op == IR_SUB && right(y) == x ? left(y) : NULL;
}

static IrInst *add(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst), *value;
    if (is_constant(y))
        return add_constant(s, inst);
    if (x == y)
        return with_flags(ir_binary_const(s->b, IR_SHL, x, 1), inst->flags);
    return (value = add_ordered(s, inst, x, y)) ? value : add_ordered(s, inst, y, x);
}

static const IrInst *pointer_root(const IrInst *pointer)
{
    for (unsigned steps = 0; pointer->op == IR_PTRADD && steps < MAX_POINTER_STEPS; steps++)
        pointer = left(pointer);
    return pointer;
}

static IrInst *offset_from_root(Simplifier *s, const IrInst *pointer)
{
    const IrInst *root = pointer_root(pointer);
    IrInst *sum = ir_const(s->fn, ir_int_type(width(pointer)), 0);
    for (; pointer != root; pointer = left(pointer))
        sum = ir_binary(s->b, IR_ADD, sum, right(pointer));
    return sum;
}

/* Besides saving work, this keeps the object's address from escaping as an integer. */
static IrInst *pointer_difference(Simplifier *s, const IrInst *p, const IrInst *q)
{
    const IrInst *a = pointer_root(p), *b = pointer_root(q);
    if (!ir_is_pointer(p->type) || (a != b && (a->op != IR_SPACECAST || b->op != IR_SPACECAST || left(a) != left(b))))
        return NULL;
    IrInst *first = offset_from_root(s, p);
    return ir_binary(s->b, IR_SUB, first, offset_from_root(s, q));
}

static IrInst *subtract(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    if (x == y)
        return constant_like(s, x, 0);
    if (is_constant(y)) {
        bool can_negate = y->as.bits != low_mask(width(y) - 1) + 1;
        return with_flags(ir_binary_const(s->b, IR_ADD, x, -y->as.bits),
                          can_negate ? inst->flags & IR_NO_SIGNED_WRAP : 0);
    }
    if (x->op == IR_BITCAST && y->op == IR_BITCAST)
        return pointer_difference(s, left(x), left(y));
    if (is_negation(y))
        return with_flags(ir_binary(s->b, IR_ADD, x, right(y)), inst->flags & y->flags & IR_NO_SIGNED_WRAP);
    if (x->op == IR_ADD && (left(x) == y || right(x) == y))
        return ir_arg(x, left(x) == y);
    if (y->op == IR_ADD && (left(y) == x || right(y) == x))
        return build_negation(s, ir_arg(y, left(y) == x));
    if (y->op == IR_SUB && left(y) == x)
        return right(y);
    if (x->op == IR_ADD && y->op == IR_ADD && left(x) == left(y))
        return ir_binary(s->b, IR_SUB, right(x), right(y));
    if (is_constant(x) && has_constant(y, IR_ADD))
        return ir_binary(s->b, IR_SUB, constant_like(s, x, x->as.bits - constant_of(y)), left(y));
    if (has_constant(y, IR_AND) && left(y) == x)
        return ir_binary_const(s->b, IR_AND, x, ~constant_of(y));
    return NULL;
}

static IrInst *multiply(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *factor = ir_arg(inst, side);
        if (factor->op == IR_ZEXT && left(factor)->type == IR_I1)
            return ir_select(s->b, left(factor), ir_arg(inst, !side), constant_like(s, x, 0));
    }
    if (!is_constant(y))
        return NULL;
    if (has_constant(x, IR_MUL))
        return join_constants(s, inst, left(x), right(x), x->flags);
    if (has_constant(x, IR_SHL) && constant_of(x) + 1 < width(x))
        return join_constants(s, inst, left(x), constant_like(s, x, (uint64_t)1 << constant_of(x)), x->flags);
    /* Steps of a hash collapse into one. An index keeps its shape, and with it the promise not to wrap. */
    if (!inst->flags && has_constant(x, IR_ADD) && ir_has_one_use(x) && has_constant(left(x), IR_MUL))
        return ir_binary_const(s->b, IR_ADD, ir_binary(s->b, IR_MUL, left(x), y), constant_of(x) * y->as.bits);
    if (is_power_of_two(y->as.bits))
        return with_flags(ir_binary_const(s->b, IR_SHL, x, trailing_zeros(y->as.bits)),
                          ir_signed_value(y) > 0 ? inst->flags : 0);
    return ir_is_const(y, UINT64_MAX) ? build_negation(s, x) : NULL;
}

/* The exponent of a power of two, or NULL. */
static IrInst *exponent_of(Simplifier *s, const IrInst *value)
{
    if (is_constant(value) && is_power_of_two(value->as.bits))
        return ir_const(s->fn, IR_I32, trailing_zeros(value->as.bits));
    return value->op == IR_SHL && ir_is_const(left(value), 1) ? right(value) : NULL;
}

static IrInst *divide_unsigned(Simplifier *s, IrInst *inst)
{
    /* Dividing by zero may give any value, so a divisor that is zero or a power of two counts as the latter. */
    IrInst *x = left(inst), *y = right(inst), *exponent = exponent_of(s, simplify_without_zero(y));
    bool is_remainder = inst->op == IR_UREM;
    if (exponent && is_remainder)
        return ir_binary(s->b, IR_AND, x, ir_binary_const(s->b, IR_ADD, y, UINT64_MAX));
    if (exponent)
        return ir_binary(s->b, IR_LSHR, x, exponent);
    return is_remainder && ir_known(&s->facts, x).max < ir_known(&s->facts, y).min ? x : NULL;
}

static IrInst *divide_signed(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    bool is_remainder = inst->op == IR_SREM;
    if (ir_is_non_negative(&s->facts, x) && ir_is_non_negative(&s->facts, y))
        return ir_binary(s->b, is_remainder ? IR_UREM : IR_UDIV, x, y);
    if (ir_is_const(y, UINT64_MAX))
        return is_remainder ? constant_like(s, x, 0) : build_negation(s, x);
    if (!is_constant(y) || !is_power_of_two(y->as.bits) || ir_signed_value(y) < 0)
        return NULL;
    unsigned exponent = trailing_zeros(y->as.bits);
    if (ir_low_zeros(&s->facts, x) < exponent)
        return NULL;
    return is_remainder ? constant_like(s, x, 0) : ir_binary_const(s->b, IR_ASHR, x, exponent);
}

static IrInst *extreme(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    bool is_signed = inst->op == IR_SMIN || inst->op == IR_SMAX, is_min = inst->op == IR_SMIN || inst->op == IR_UMIN;
    uint32_t orders = ir_possible_orders(ir_known(&s->facts, x), ir_known(&s->facts, y), is_signed);
    if (x == y || !(orders & IR_GREATER))
        return is_min ? x : y;
    if (!(orders & IR_LESS))
        return is_min ? y : x;
    if (is_constant(y) && has_constant(x, inst->op))
        return ir_binary(s->b, inst->op, left(x), ir_binary(s->b, inst->op, right(x), y));
    return NULL;
}

IrInst *simplify_arithmetic(Simplifier *s, IrInst *inst)
{
    if (inst->type == IR_I1)
        return NULL;
    switch (inst->op) {
    case IR_ADD: return add(s, inst);
    case IR_SUB: return subtract(s, inst);
    case IR_MUL: return multiply(s, inst);
    case IR_UDIV:
    case IR_UREM: return divide_unsigned(s, inst);
    case IR_SDIV:
    case IR_SREM: return divide_signed(s, inst);
    default: return extreme(s, inst);
    }
}
