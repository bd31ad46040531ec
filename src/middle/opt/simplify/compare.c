/* Rules for comparisons of integers and pointers. */
#include "middle/opt/simplify/rules.h"

enum { ANY_ORDER = IR_LESS | IR_EQUAL | IR_GREATER };

static bool is_equality(uint32_t predicate)
{
    return predicate == IR_EQUAL || predicate == IR_NOT_EQUAL;
}

static IrInst *compare_with(Simplifier *s, uint32_t predicate, IrInst *x, uint64_t bits)
{
    return ir_compare(s->b, predicate, x, constant_like(s, x, bits));
}

static IrInst *equals_constant(Simplifier *s, uint32_t predicate, IrInst *x, uint64_t bits)
{
    if (x->type == IR_I1)
        return (predicate == IR_EQUAL) == bits ? x : build_not(s, x);
    if (!ir_has_one_use(x))
        return NULL;
    if (has_constant(x, IR_ADD))
        return compare_with(s, predicate, left(x), bits - constant_of(x));
    if (has_constant(x, IR_XOR))
        return compare_with(s, predicate, left(x), bits ^ constant_of(x));
    if (!bits && (x->op == IR_SUB || x->op == IR_XOR))
        return ir_compare(s->b, predicate, left(x), right(x));
    if (!bits && has_constant(x, IR_SREM) && is_power_of_two(constant_of(x)))
        return compare_with(s, predicate, ir_binary_const(s->b, IR_AND, left(x), constant_of(x) - 1), 0);
    return NULL;
}

static IrInst *orders_constant(Simplifier *s, uint32_t predicate, IrInst *x, IrInst *y)
{
    /* This cannot wrap, or the comparison would always hold. */
    if (predicate & IR_EQUAL)
        return compare_with(s, predicate & ~IR_EQUAL, x, predicate & IR_LESS ? y->as.bits + 1 : y->as.bits - 1);
    if (predicate == IR_LESS && y->as.bits == 1)
        return compare_with(s, IR_EQUAL, x, 0);
    if (predicate == IR_GREATER && y->as.bits == 0)
        return compare_with(s, IR_NOT_EQUAL, x, 0);
    uint32_t exact = predicate & IR_SIGNED ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    if (!has_constant(x, IR_ADD) || !(x->flags & exact) || !ir_has_one_use(x))
        return NULL;
    IrInst *bound = ir_binary(s->b, IR_SUB, y, right(x));
    if (ir_wrap_flags(&s->facts, bound) & exact)
        return ir_compare(s->b, predicate, left(x), bound);
    ir_remove(bound);
    return NULL;
}

static bool is_cheap_to_narrow(const IrInst *value)
{
    return is_constant(value) || (is_extension(value) && width(left(value)) <= 32);
}

static IrInst *compare_narrower(Simplifier *s, uint32_t predicate, IrInst *x, IrInst *y)
{
    bool is_flag = x->op == IR_ZEXT && left(x)->type == IR_I1 && is_equality(predicate) &&
                   (is_constant(y) || (y->op == IR_ZEXT && left(y)->type == IR_I1));
    if (!is_flag && (x->type != IR_I64 || (!is_cheap_to_narrow(x) && !is_cheap_to_narrow(y))))
        return NULL;
    IrType type = is_flag ? IR_I1 : IR_I32;
    unsigned bits = ir_type_bits(type);
    if (ir_fits_unsigned(&s->facts, x, bits) && ir_fits_unsigned(&s->facts, y, bits))
        predicate &= ~IR_SIGNED;
    else if (!ir_fits_signed(&s->facts, x, bits) || !ir_fits_signed(&s->facts, y, bits))
        return NULL;
    IrInst *narrow_x = ir_convert(s->b, IR_TRUNC, type, x);
    return ir_compare(s->b, predicate, narrow_x, ir_convert(s->b, IR_TRUNC, type, y));
}

static bool is_never_null(const IrInst *pointer)
{
    while ((pointer->op == IR_PTRADD && pointer->flags & IR_IN_BOUNDS) ||
           (pointer->op == IR_SPACECAST && !(pointer->flags & IR_NOT_NULL)))
        pointer = left(pointer);
    return pointer->op == IR_SPACECAST || pointer->op == IR_ALLOCA || pointer->op == IR_GLOBAL ||
           pointer->op == IR_FUNC;
}

static IrInst *compare_pointers(Simplifier *s, uint32_t predicate, IrInst *x, IrInst *y)
{
    if (!is_equality(predicate))
        return NULL;
    if ((y == ir_null(s->fn, y->type) && is_never_null(x)) || (x->op == IR_FUNC && y->op == IR_FUNC))
        return ir_const(s->fn, IR_I1, predicate == IR_NOT_EQUAL);
    if (x->op == IR_PTRADD && y->op == IR_PTRADD && left(x) == left(y))
        return ir_compare(s->b, predicate, right(x), right(y));
    if (x->op == IR_PTRADD && left(x) == y)
        return compare_with(s, predicate, right(x), 0);
    return y->op == IR_PTRADD && left(y) == x ? compare_with(s, predicate, right(y), 0) : NULL;
}

/* x + a against x + b, where a missing addition counts as one of zero. */
static IrInst *compare_offsets(Simplifier *s, uint32_t predicate, IrInst *x, IrInst *y)
{
    uint32_t no_wrap = predicate & IR_SIGNED ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    uint32_t exact = is_equality(predicate) ? 0 : no_wrap;
    bool x_adds = x->op == IR_ADD && (x->flags & exact) == exact,
         y_adds = y->op == IR_ADD && (y->flags & exact) == exact;
    if (x_adds && y_adds && left(x) == left(y) && is_constant(right(x)) && is_constant(right(y)))
        return ir_compare(s->b, predicate, right(x), right(y));
    if (x_adds && left(x) == y)
        return compare_with(s, predicate, right(x), 0);
    return y_adds && left(y) == x ? compare_with(s, ir_swapped_predicate(predicate), right(y), 0) : NULL;
}

IrInst *simplify_comparison(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst), *value;
    uint32_t predicate = inst->as.predicate;
    if (x == y)
        return constant_like(s, inst, (predicate & IR_EQUAL) != 0);
    if (ir_is_pointer(x->type))
        return compare_pointers(s, predicate, x, y);
    uint32_t orders = ir_possible_orders(ir_known(&s->facts, x), ir_known(&s->facts, y), predicate & IR_SIGNED);
    if (!(orders & predicate) || !(orders & ~predicate))
        return constant_like(s, inst, (orders & predicate) != 0);
    if ((value = compare_narrower(s, predicate, x, y)))
        return value;
    if (is_constant(y))
        return is_equality(predicate) ? equals_constant(s, predicate, x, y->as.bits)
                                      : orders_constant(s, predicate, x, y);
    if (x->type == IR_I1 && is_equality(predicate)) {
        IrInst *differ = ir_binary(s->b, IR_XOR, x, y);
        return predicate == IR_EQUAL ? build_not(s, differ) : differ;
    }
    return compare_offsets(s, predicate, x, y);
}

static IrInst *join_predicates(Simplifier *s, IrOp op, const IrInst *x, uint32_t other)
{
    uint32_t first = x->as.predicate, all = x->op == IR_FCMP ? ANY_ORDER | IR_UNORDERED : ANY_ORDER;
    if ((first ^ other) & IR_SIGNED && !is_equality(first) && !is_equality(other))
        return NULL;
    uint32_t either = op == IR_OR ? first | other : first ^ other;
    uint32_t orders = (op == IR_AND ? first & other : either) & all;
    if (!orders || orders == all)
        return constant_like(s, x, orders != 0);
    return ir_compare(s->b, is_equality(orders) ? orders : orders | ((first | other) & IR_SIGNED), left(x), right(x));
}

/* low < v && v < high takes one unsigned comparison, as does its negation. */
static IrInst *range_check(Simplifier *s, IrOp op, const IrInst *x, const IrInst *y)
{
    bool is_inside = op == IR_AND;
    uint32_t low = is_inside ? x->as.predicate : ir_inverse_predicate(x);
    uint32_t high = is_inside ? y->as.predicate : ir_inverse_predicate(y);
    if (op == IR_XOR || (low & ~IR_EQUAL) != (IR_SIGNED | IR_GREATER) || (high & ~IR_EQUAL) != (IR_SIGNED | IR_LESS))
        return NULL;
    if (!ir_is_const(right(x), low & IR_EQUAL ? 0 : UINT64_MAX) || !ir_is_non_negative(&s->facts, right(y)))
        return NULL;
    return ir_compare(s->b, y->as.predicate & ~IR_SIGNED, left(x), right(y));
}

IrInst *simplify_joined_comparisons(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst), *value;
    if (x->op != y->op || (x->op != IR_ICMP && x->op != IR_FCMP))
        return NULL;
    if (left(x) == left(y) && right(x) == right(y))
        return join_predicates(s, inst->op, x, y->as.predicate);
    if (left(x) == right(y) && right(x) == left(y))
        return join_predicates(s, inst->op, x, ir_swapped_predicate(y->as.predicate));
    if (x->op != IR_ICMP || left(x) != left(y) || !ir_is_int(left(x)->type))
        return NULL;
    return (value = range_check(s, inst->op, x, y)) ? value : range_check(s, inst->op, y, x);
}
