/* Rules for conversions, and for doing 64-bit work in 32 bits. */
#include "middle/opt/simplify/rules.h"

enum { NARROWING_DEPTH = 6 };

static IrInst *resize(Simplifier *s, IrOp extension, IrType type, IrInst *x)
{
    return ir_convert(s->b, ir_type_bits(type) < width(x) ? IR_TRUNC : extension, type, x);
}

static IrInst *extend(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    if (inst->op == IR_SEXT && ir_is_non_negative(&s->facts, x))
        return ir_convert(s->b, IR_ZEXT, inst->type, x);
    if (x->op == inst->op)
        return ir_convert(s->b, x->op, inst->type, left(x));
    if (x->op != IR_TRUNC)
        return NULL;
    IrInst *source = left(x);
    if (inst->op == IR_ZEXT ? ir_fits_unsigned(&s->facts, source, width(x))
                            : ir_fits_signed(&s->facts, source, width(x)))
        return resize(s, inst->op, inst->type, source);
    if (inst->op == IR_ZEXT && source->type == inst->type)
        return ir_binary_const(s->b, IR_AND, source, low_mask(width(x)));
    return NULL;
}

/* Whether the low 32 bits of the result depend only on those of the arguments. */
static bool keeps_low_bits(const IrInst *value)
{
    IrOp op = value->op;
    return op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR ||
           (has_constant(value, IR_SHL) && constant_of(value) < 32);
}

/* Whether it is computed from 32-bit values alone. */
static bool has_narrow_sources(const IrInst *value, unsigned depth)
{
    if (is_constant(value) || is_extension(value))
        return true;
    return depth && keeps_low_bits(value) && has_narrow_sources(left(value), depth - 1) &&
           has_narrow_sources(right(value), depth - 1);
}

static IrInst *low_half_of(Simplifier *s, IrOp op, const IrInst *wide)
{
    IrInst *x = ir_convert(s->b, IR_TRUNC, IR_I32, left(wide));
    return ir_binary(s->b, op, x, ir_convert(s->b, IR_TRUNC, IR_I32, right(wide)));
}

static IrInst *truncate(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    uint64_t kept = low_mask(width(inst));
    if (x->op == IR_TRUNC || is_extension(x))
        return resize(s, x->op, inst->type, left(x));
    if (x->op == IR_PACK && left(x)->type == IR_I32)
        return ir_convert(s->b, IR_TRUNC, inst->type, left(x));
    if (has_constant(x, IR_AND) && !(kept & ~constant_of(x)))
        return ir_convert(s->b, IR_TRUNC, inst->type, left(x));
    for (uint32_t side = 0; side < 2 && (x->op == IR_OR || x->op == IR_XOR || x->op == IR_ADD); side++)
        if (ir_low_zeros(&s->facts, ir_arg(x, side)) >= width(inst))
            return ir_convert(s->b, IR_TRUNC, inst->type, ir_arg(x, !side));
    if (inst->type == IR_I32 && keeps_low_bits(x) && (ir_has_one_use(x) || has_narrow_sources(x, NARROWING_DEPTH)))
        return low_half_of(s, x->op, x);
    return NULL;
}

static IrInst *bitcast(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    if (x->type == inst->type)
        return x;
    if (x->op != IR_BITCAST)
        return NULL;
    bool has_integer_end = ir_is_int(inst->type) || ir_is_int(left(x)->type);
    bool is_direct = has_integer_end || left(x)->type == inst->type;
    if (inst->type == IR_PTR && (left(x)->type == IR_PTR_GLOBAL || left(x)->type == IR_PTR_CONSTANT))
        return ir_convert(s->b, IR_SPACECAST, IR_PTR, left(x));
    return is_direct ? ir_convert(s->b, IR_BITCAST, inst->type, left(x)) : NULL;
}

IrInst *simplify_conversion(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    if (x->op == IR_UNDEF && inst->op != IR_PACK)
        return is_extension(inst) ? constant_like(s, inst, 0) : ir_undef(s->fn, inst->type);
    switch (inst->op) {
    case IR_ZEXT:
    case IR_SEXT: return extend(s, inst);
    case IR_TRUNC: return truncate(s, inst);
    case IR_BITCAST: return bitcast(s, inst);
    case IR_SPACECAST: return x->op == IR_SPACECAST && left(x)->type == inst->type ? left(x) : NULL;
    case IR_EXTRACT:
        if (x->op == IR_PACK && x->arg_count == 2 && ir_arg(x, inst->as.index)->type == inst->type)
            return ir_arg(x, inst->as.index);
        return NULL;
    default: return NULL;
    }
}

static bool is_division(IrOp op)
{
    return op == IR_UDIV || op == IR_UREM || op == IR_SDIV || op == IR_SREM;
}

static bool both_fit_unsigned(Simplifier *s, const IrInst *inst)
{
    return ir_fits_unsigned(&s->facts, left(inst), 32) && ir_fits_unsigned(&s->facts, right(inst), 32);
}

static bool has_narrow_division(Simplifier *s, const IrInst *inst)
{
    if (inst->op == IR_UDIV || inst->op == IR_UREM)
        return both_fit_unsigned(s, inst);
    /* The least integer over minus one has a quotient that does not fit. */
    return ir_fits_signed(&s->facts, left(inst), 32) && ir_fits_signed(&s->facts, right(inst), 32) &&
           (ir_known(&s->facts, left(inst)).signed_min > INT32_MIN || ir_is_non_negative(&s->facts, right(inst)));
}

IrInst *simplify_wide_arithmetic(Simplifier *s, IrInst *inst)
{
    IrOp op = inst->op;
    if (inst->type != IR_I64)
        return NULL;
    if (is_division(op) && has_narrow_division(s, inst))
        return ir_convert(s->b, op == IR_UDIV || op == IR_UREM ? IR_ZEXT : IR_SEXT, IR_I64, low_half_of(s, op, inst));
    bool shifts_narrow = has_constant(inst, IR_LSHR) && constant_of(inst) < 32 && left(inst)->op == IR_ZEXT;
    if (shifts_narrow || (keeps_low_bits(inst) && has_narrow_sources(inst, 1) && ir_fits_unsigned(&s->facts, inst, 32)))
        return ir_convert(s->b, IR_ZEXT, IR_I64, low_half_of(s, op, inst));
    return NULL;
}
