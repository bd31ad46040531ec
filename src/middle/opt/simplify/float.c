/* Rules for floats. Each gives the same result for every input, but for which NaN it is. */
#include "middle/ir/fold.h"
#include "middle/ir/magnitude.h"
#include "middle/opt/simplify/rules.h"

#include <float.h>
#include <math.h>

static bool is_float(Simplifier *s, const IrInst *value, double number)
{
    return is_constant(value) && value == ir_float(s->fn, value->type, number);
}

static double number_of(const IrInst *constant)
{
    return ir_float_value(constant->type, constant->as.bits);
}

static IrInst *rebuild(Simplifier *s, const IrInst *inst, IrOp op, IrInst *x, IrInst *y)
{
    return with_flags(ir_binary(s->b, op, x, y), inst->flags);
}

static IrInst *sum(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    if (y->op == IR_FNEG)
        return rebuild(s, inst, inst->op == IR_FADD ? IR_FSUB : IR_FADD, x, left(y));
    if (inst->op == IR_FSUB && is_constant(y))
        return rebuild(s, inst, IR_FADD, x, ir_unary(s->b, IR_FNEG, y));
    if (inst->op == IR_FSUB)
        return is_float(s, x, -0.0) ? ir_unary(s->b, IR_FNEG, y) : NULL;
    if (x->op == IR_FNEG)
        return rebuild(s, inst, IR_FSUB, y, left(x));
    return is_float(s, y, -0.0) ? x : NULL;
}

static IrInst *product(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *y = right(inst);
    if (is_float(s, y, 1))
        return x;
    if (is_float(s, y, -1))
        return ir_unary(s->b, IR_FNEG, x);
    if (x->op == IR_FNEG && (y->op == IR_FNEG || is_constant(y)))
        return rebuild(s, inst, inst->op, left(x), ir_unary(s->b, IR_FNEG, y));
    int exponent;
    if (inst->op == IR_FDIV && is_constant(y) && fabs(frexp(number_of(y), &exponent)) == 0.5 && exponent > -125 &&
        exponent < 127)
        return ir_binary(s->b, IR_FMUL, x, ir_float(s->fn, y->type, 1 / number_of(y)));
    return NULL;
}

/* The f32 that an f64 equals, or NULL. */
static IrInst *as_single(Simplifier *s, const IrInst *value)
{
    if (value->op == IR_FCONVERT && left(value)->type == IR_F32)
        return left(value);
    if (!is_constant(value) || value->type != IR_F64)
        return NULL;
    IrInst *single = ir_float(s->fn, IR_F32, number_of(value));
    return number_of(single) == number_of(value) ? single : NULL;
}

/* Whether, on floats, doing it in double and rounding gives what doing it in float does. */
static bool survives_narrowing(IrOp op)
{
    return op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FDIV || op == IR_FSQRT || op == IR_FNEG ||
           op == IR_FABS || op == IR_FMIN || op == IR_FMAX || op == IR_FLOOR || op == IR_CEIL || op == IR_FTRUNC ||
           op == IR_RINT;
}

static IrInst *narrow(Simplifier *s, IrInst *wide)
{
    IrInst *args[2] = {as_single(s, wide)};
    if (args[0] || !survives_narrowing(wide->op) || !ir_has_one_use(wide))
        return args[0];
    for (uint32_t i = 0; i < wide->arg_count; i++)
        if (!(args[i] = as_single(s, ir_arg(wide, i))))
            return NULL;
    return ir_build(s->b, wide->op, IR_F32, wide->arg_count, args);
}

static bool is_finite_constant(const IrInst *value)
{
    return is_constant(value) && isfinite(number_of(value));
}

/* A value that is NaN just when this one is, and as early as can be found; NULL if this one never is. */
static IrInst *source_of_nan(IrInst *value, unsigned depth)
{
    if (is_constant(value))
        return isnan(number_of(value)) ? value : NULL;
    if (!depth)
        return value;
    switch (value->op) {
    case IR_STOF:
    case IR_UTOF: return NULL;
    case IR_FNEG:
    case IR_FABS:
    case IR_COPYSIGN:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT:
    case IR_FCONVERT: return source_of_nan(left(value), depth - 1);
    case IR_FADD: return is_finite_constant(right(value)) ? source_of_nan(left(value), depth - 1) : value;
    case IR_FMUL:
    case IR_FDIV: /* but an f32 denormal may count as zero, and infinity times zero is NaN */
        return is_finite_constant(right(value)) && fabs(number_of(right(value))) >= FLT_MIN
                   ? source_of_nan(left(value), depth - 1)
                   : value;
    case IR_FMIN:
    case IR_FMAX: return source_of_nan(left(value), depth - 1) && source_of_nan(right(value), depth - 1) ? value : NULL;
    default: return value;
    }
}

/* Conversions to integers ask this, mostly of values that cannot be NaN or that come from a cheaper f32. */
static IrInst *test_for_nan(Simplifier *s, IrInst *inst)
{
    enum { MAX_DEPTH = 6 };
    IrInst *source = source_of_nan(left(inst), MAX_DEPTH);
    if (!source)
        return constant_like(s, inst, 0);
    return width(source) < width(left(inst)) ? ir_compare(s->b, IR_UNORDERED, source, source) : NULL;
}

static IrInst *compare(Simplifier *s, IrInst *inst)
{
    if (inst->as.predicate == IR_UNORDERED && left(inst) == right(inst))
        return test_for_nan(s, inst);
    IrInst *x = as_single(s, left(inst)), *y = x ? as_single(s, right(inst)) : NULL;
    return y ? ir_compare(s->b, inst->as.predicate, x, y) : NULL;
}

static IrInst *from_integer(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst);
    if (x->type != IR_I64)
        return NULL;
    bool is_unsigned = ir_fits_unsigned(&s->facts, x, 32);
    if (!is_unsigned && (inst->op == IR_UTOF || !ir_fits_signed(&s->facts, x, 32)))
        return NULL;
    return ir_convert(s->b, is_unsigned ? IR_UTOF : IR_STOF, inst->type, ir_convert(s->b, IR_TRUNC, IR_I32, x));
}

static IrInst *to_integer(Simplifier *s, IrInst *inst)
{
    IrInst *x = left(inst), *single = as_single(s, x);
    if (single)
        return ir_convert(s->b, inst->op, inst->type, single);
    if ((x->op != IR_STOF && x->op != IR_UTOF) || left(x)->type != inst->type)
        return NULL;
    unsigned digits = MIN(x->type == IR_F32 ? 24u : 53u, width(inst));
    bool is_signed = x->op == IR_STOF, signs_agree = is_signed == (inst->op == IR_FTOS);
    bool is_exact =
        is_signed ? ir_fits_signed(&s->facts, left(x), digits) : ir_fits_unsigned(&s->facts, left(x), digits);
    return is_exact && (signs_agree || ir_is_non_negative(&s->facts, left(x))) ? left(x) : NULL;
}

IrInst *simplify_float(Simplifier *s, IrInst *inst)
{
    IrInst *x = inst->arg_count ? left(inst) : inst;
    switch (inst->op) {
    case IR_FADD:
    case IR_FSUB: return sum(s, inst);
    case IR_FMUL:
    case IR_FDIV: return product(s, inst);
    case IR_FMA: return is_float(s, right(inst), 1) ? ir_binary(s->b, IR_FADD, x, ir_arg(inst, 2)) : NULL;
    case IR_FNEG: return x->op == IR_FNEG ? left(x) : NULL;
    case IR_FABS:
        return x->op == IR_FNEG || x->op == IR_FABS || x->op == IR_COPYSIGN ? ir_unary(s->b, IR_FABS, left(x)) : NULL;
    case IR_LDEXP: return ir_is_const(right(inst), 0) ? x : NULL;
    case IR_FCMP: return compare(s, inst);
    case IR_FCLASS:
        return ir_is_const(right(inst), IR_CLASS_DENORMAL) && ir_least_magnitude(x) > FLT_MIN
                   ? constant_like(s, inst, 0)
                   : NULL;
    case IR_FCONVERT: return inst->type == IR_F32 ? narrow(s, x) : NULL;
    case IR_FTOS:
    case IR_FTOU: return to_integer(s, inst);
    case IR_STOF:
    case IR_UTOF: return from_integer(s, inst);
    default: return NULL;
    }
}
