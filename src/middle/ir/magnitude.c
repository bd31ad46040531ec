/* Bounds a float from below, by looking a few steps back at how it was made. */
#include "middle/ir/magnitude.h"

#include "middle/ir/fold.h"

#include <math.h>

enum { MAX_DEPTH = 4 };

static double least(const IrInst *value, unsigned depth);

static double size_if_constant(const IrInst *value)
{
    double size = value->op == IR_CONST ? fabs(ir_float_value(value->type, value->as.bits)) : 0;
    return isfinite(size) ? size : 0;
}

/* What nearly cancels a constant is about as large, and has at most twice the type's digits, as in an fma. */
static double least_sum(const IrInst *sum, const IrInst *addend)
{
    return size_if_constant(addend) * (sum->type == IR_F32 ? 0x1p-50 : 0x1p-108);
}

static double least_before_rounding(const IrInst *value, unsigned depth)
{
    switch (value->op) {
    case IR_CONST: return size_if_constant(value);
    case IR_STOF:
    case IR_UTOF: return 1;
    case IR_FROM_HALF: return 0x1p-24;
    case IR_FNEG:
    case IR_FABS: return least(ir_arg(value, 0), depth);
    case IR_FCONVERT: return fmax(least(ir_arg(value, 0), depth), value->type == IR_F64 ? 0x1p-149 : 0);
    case IR_FADD:
    case IR_FSUB: return fmax(least_sum(value, ir_arg(value, 0)), least_sum(value, ir_arg(value, 1)));
    case IR_FMA: return least_sum(value, ir_arg(value, 2));
    case IR_FMUL: return least(ir_arg(value, 0), depth) * least(ir_arg(value, 1), depth) / 2;
    case IR_SELECT: return fmin(least(ir_arg(value, 1), depth), least(ir_arg(value, 2), depth));
    default: return 0;
    }
}

static double least(const IrInst *value, unsigned depth)
{
    return depth ? fmin(least_before_rounding(value, depth - 1), 1) : 0;
}

double ir_least_magnitude(const IrInst *value)
{
    return least(value, MAX_DEPTH);
}
