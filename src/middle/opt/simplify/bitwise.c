/* Rules for and, or, xor and shifts. */
#include "middle/opt/simplify/rules.h"

static IrInst *invert(Simplifier *s, IrInst *x)
{
    if ((x->op == IR_ICMP || x->op == IR_FCMP) && ir_has_one_use(x))
        return ir_compare(s->b, ir_inverse_predicate(x), left(x), right(x));
    return NULL;
}

/* A value that agrees with `x` in the bits of `mask` and takes less work, or NULL. */
static IrInst *masked_source(Simplifier *s, IrInst *x, uint64_t mask)
{
    if (x->op == IR_OR || x->op == IR_XOR || x->op == IR_ADD) {
        uint64_t relevant = x->op == IR_ADD ? low_mask(bit_length(mask)) : mask;
        for (uint32_t side = 0; side < 2; side++)
            if (!(relevant & ~ir_known(&s->facts, ir_arg(x, side)).zeros))
                return ir_arg(x, !side);
    }
    if (x->op == IR_SEXT && ir_has_one_use(x) && mask <= low_mask(width(left(x))))
        return ir_convert(s->b, IR_ZEXT, x->type, left(x));
    if (has_constant(x, IR_ASHR) && ir_has_one_use(x) && constant_of(x) < width(x) &&
        mask <= low_mask(width(x)) >> constant_of(x))
        return ir_binary(s->b, IR_LSHR, left(x), right(x));
    return NULL;
}

static IrInst *with_constant(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst), *source;
    if (has_constant(x, inst->op))
        return ir_binary(s->b, inst->op, left(x), ir_binary(s->b, inst->op, right(x), y));
    if (inst->op == IR_AND && (source = masked_source(s, x, y->as.bits)))
        return ir_binary(s->b, IR_AND, source, y);
    /* Rounding down commutes with adding what is round already. Outermost, a constant can fold into an address. */
    uint64_t unit = -y->as.bits & low_mask(width(y));
    if (inst->op == IR_AND && has_constant(x, IR_ADD) && is_power_of_two(unit) && constant_of(x) % unit == 0)
        return ir_binary(s->b, IR_ADD, ir_binary(s->b, IR_AND, left(x), y), right(x));
    return is_not(inst) ? invert(s, x) : NULL;
}

/* Whether a shift's count is minus another's, modulo 32. */
static bool is_opposite_count(const IrInst *count, const IrInst *other)
{
    return count->op == IR_SUB && is_constant(left(count)) && left(count)->as.bits % 32 == 0 && right(count) == other;
}

static IrInst *funnel_shift(Simplifier *s, const IrInst *inst, const IrInst *high, const IrInst *low)
{
    if (inst->type != IR_I32 || high->op != IR_SHL || low->op != IR_LSHR || inst->op == IR_AND)
        return NULL;
    IrInst *up = right(high), *down = right(low);
    bool is_fixed = is_constant(up) && is_constant(down) && up->as.bits < 32 && up->as.bits + down->as.bits == 32;
    bool is_rotation =
        inst->op == IR_OR && left(high) == left(low) && (is_opposite_count(up, down) || is_opposite_count(down, up));
    return is_fixed || is_rotation ? ir_ternary(s->b, IR_FUNNEL, left(high), left(low), down) : NULL;
}

/* The rules that are not symmetrical; they are tried both ways round. */
static IrInst *logic_ordered(Simplifier *s, IrInst *inst, IrInst *x, IrInst *y)
{
    IrOp op = inst->op, dual = op == IR_AND ? IR_OR : IR_AND;
    IrKnown known_x = ir_known(&s->facts, x), known_y = ir_known(&s->facts, y);
    uint64_t harmless = op == IR_AND ? known_x.zeros | known_y.ones : known_y.zeros;
    if (op == IR_OR)
        harmless |= known_x.ones;
    if (harmless == low_mask(width(x)))
        return x;
    if (is_not(y) && left(y) == x)
        return constant_like(s, x, op == IR_AND ? 0 : UINT64_MAX);
    if (y->op == op && (left(y) == x || right(y) == x))
        return op == IR_XOR ? ir_arg(y, left(y) == x) : y;
    if (op != IR_XOR && y->op == dual && (left(y) == x || right(y) == x))
        return x;
    IrInst *joined = funnel_shift(s, inst, x, y);
    return joined ? joined : simplify_clamped_rotation(s, inst, x, y);
}

/* (a & b) | (a & c) is a & (b | c), and likewise with xor. */
static IrInst *factor_mask(Simplifier *s, const IrInst *inst, const IrInst *x, const IrInst *y)
{
    if (inst->op == IR_AND || x->op != IR_AND || y->op != IR_AND || !ir_has_one_use(x) || !ir_has_one_use(y))
        return NULL;
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t j = 0; j < 2; j++)
            if (ir_arg(x, i) == ir_arg(y, j))
                return ir_binary(s->b, IR_AND, ir_arg(x, i), ir_binary(s->b, inst->op, ir_arg(x, !i), ir_arg(y, !j)));
    return NULL;
}

static IrInst *logic(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst), *value;
    if (x == y)
        return inst->op == IR_XOR ? constant_like(s, x, 0) : x;
    if ((value = logic_ordered(s, inst, x, y)) || (value = logic_ordered(s, inst, y, x)))
        return value;
    if (is_constant(y))
        return with_constant(s, inst);
    if (x->op == IR_ZEXT && y->op == IR_ZEXT && left(x)->type == IR_I1 && left(y)->type == IR_I1)
        return ir_convert(s->b, IR_ZEXT, inst->type, ir_binary(s->b, inst->op, left(x), left(y)));
    if (inst->op != IR_XOR && is_not(x) && is_not(y) && ir_has_one_use(x) && ir_has_one_use(y))
        return build_not(s, ir_binary(s->b, inst->op == IR_AND ? IR_OR : IR_AND, left(x), left(y)));
    return (value = factor_mask(s, inst, x, y)) ? value : simplify_joined_comparisons(s, inst);
}

static IrInst *shift_of_shift(Simplifier *s, IrInst *inst, IrInst *inner)
{
    IrInst *x = left(inner);
    uint64_t first = constant_of(inner), second = constant_of(inst), all = low_mask(width(x));
    if (inner->op == inst->op && first + second < width(x))
        return with_flags(ir_binary_const(s->b, inst->op, x, first + second), inst->flags & inner->flags);
    if (inner->op == inst->op)
        return inst->op == IR_ASHR ? ir_binary_const(s->b, IR_ASHR, x, width(x) - 1) : constant_like(s, x, 0);
    if (inst->op == IR_SHL && first == second)
        return ir_binary_const(s->b, IR_AND, x, all << second);
    if (inner->op != IR_SHL)
        return NULL;
    if (inner->flags & (inst->op == IR_ASHR ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP))
        return first > second ? with_flags(ir_binary_const(s->b, IR_SHL, x, first - second), inner->flags)
                              : ir_binary_const(s->b, inst->op, x, second - first);
    return inst->op == IR_LSHR && first == second ? ir_binary_const(s->b, IR_AND, x, all >> second) : NULL;
}

static bool is_constant_shift(const IrInst *value)
{
    return (has_constant(value, IR_SHL) || has_constant(value, IR_LSHR) || has_constant(value, IR_ASHR)) &&
           constant_of(value) < width(value);
}

static IrInst *shift_by_constant(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    uint64_t count = constant_of(inst);
    if (!count)
        return x;
    if (count >= width(x))
        return ir_binary_const(s->b, inst->op, x, count % width(x));
    if (is_constant_shift(x))
        return shift_of_shift(s, inst, x);
    if (inst->op == IR_SHL && has_constant(x, IR_MUL) && ir_has_one_use(x) && count + 1 < width(x))
        return with_flags(ir_binary_const(s->b, IR_MUL, x, (uint64_t)1 << count), inst->flags);
    uint32_t exact = inst->op == IR_LSHR ? IR_NO_UNSIGNED_WRAP : IR_NO_SIGNED_WRAP;
    if (inst->op != IR_SHL && has_constant(x, IR_ADD) && x->flags & exact && trailing_zeros(constant_of(x)) >= count) {
        IrInst *shifted = ir_binary(s->b, inst->op, left(x), right(inst));
        return with_flags(ir_binary(s->b, IR_ADD, shifted, ir_binary(s->b, inst->op, right(x), right(inst))), exact);
    }
    /* A mask that clears only bits that are shifted out, as when the low one of two bfloat16 becomes a float. */
    if (inst->op == IR_SHL && has_constant(x, IR_AND) && !(~constant_of(x) & low_mask(width(x) - (unsigned)count)))
        return ir_binary(s->b, IR_SHL, left(x), right(inst));
    /* A field that goes back to where it came from. */
    if (inst->op == IR_SHL && has_constant(x, IR_AND) && has_constant(left(x), IR_LSHR) &&
        constant_of(left(x)) == count)
        return ir_binary_const(s->b, IR_AND, left(left(x)), constant_of(x) << count);
    for (uint32_t side = 0; side < 2 && inst->op == IR_LSHR && x->op == IR_OR; side++)
        if (ir_fits_unsigned(&s->facts, ir_arg(x, side), (unsigned)count))
            return ir_binary(s->b, IR_LSHR, ir_arg(x, !side), right(inst));
    return NULL;
}

static IrInst *shift(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *count = right(inst);
    if (inst->op == IR_ASHR && ir_is_non_negative(&s->facts, x))
        return ir_binary(s->b, IR_LSHR, x, count);
    if (has_constant(count, IR_AND) && !(~constant_of(count) & (width(x) - 1)))
        return with_flags(ir_binary(s->b, inst->op, x, left(count)), inst->flags);
    return is_constant(count) ? shift_by_constant(s, inst) : NULL;
}

static IrInst *funnel(Simplifier *s, IrInst *inst)
{
    const IrInst *count = ir_arg(inst, 2);
    if (has_constant(count, IR_AND) && !(~constant_of(count) & 31))
        return ir_ternary(s->b, IR_FUNNEL, left(inst), right(inst), left(count));
    return is_constant(count) && count->as.bits % 32 == 0 ? right(inst) : NULL;
}

IrInst *simplify_bitwise(Simplifier *s, IrInst *inst)
{
    if (inst->op == IR_FUNNEL)
        return funnel(s, inst);
    return ir_op_is(inst, OP_COMMUTES) ? logic(s, inst) : shift(s, inst);
}
