/* Rules that see through the front end's form of a shift by a count that may be too large:
 *
 *     x << n    is    select (n < 32), (shl x, n), 0
 */
#include "middle/opt/simplify/rules.h"

IrInst *simplify_without_zero(IrInst *value)
{
    return value->op == IR_SELECT && ir_is_const(ir_arg(value, 2), 0) ? ir_arg(value, 1) : value;
}

/* A shift forgets a mask on its count that the hardware applies anyway. */
static bool is_same_count(const IrInst *count, const IrInst *exact)
{
    return count == exact || (has_constant(exact, IR_AND) && left(exact) == count && !(~constant_of(exact) & 31));
}

/* Whether it shifts a word by `count`, and gives zero if that is 32 or more. */
static bool shifts_by(Simplifier *s, IrInst *value, const IrInst *count)
{
    const IrInst *shift = simplify_without_zero(value);
    if (!is_same_count(right(shift), count))
        return false;
    if (shift == value)
        return ir_known(&s->facts, count).max < 32;
    const IrInst *test = left(value);
    return test->op == IR_ICMP && test->as.predicate == IR_LESS && left(test) == count && ir_is_const(right(test), 32);
}

/* x << n | x >> (32 - n) rotates for every n up to 32, and beyond that both sides are zero. */
IrInst *simplify_clamped_rotation(Simplifier *s, const IrInst *inst, IrInst *by_count, IrInst *by_rest)
{
    const IrInst *first = simplify_without_zero(by_count), *second = simplify_without_zero(by_rest);
    bool goes_left = first->op == IR_SHL && second->op == IR_LSHR;
    bool goes_right = first->op == IR_LSHR && second->op == IR_SHL;
    if (inst->type != IR_I32 || inst->op == IR_AND || !(goes_left || goes_right) || left(first) != left(second))
        return NULL;
    IrInst *x = left(first), *rest = right(second);
    if (rest->op != IR_SUB || !ir_is_const(left(rest), 32))
        return NULL;
    IrInst *count = right(rest);
    if (!shifts_by(s, by_count, count) || !shifts_by(s, by_rest, rest))
        return NULL;
    IrInst *rotated = ir_ternary(s->b, IR_FUNNEL, x, x, goes_left ? rest : count);
    return ir_select(s->b, ir_compare(s->b, IR_LESS, count, constant_like(s, count, 33)), rotated,
                     constant_like(s, x, 0));
}
