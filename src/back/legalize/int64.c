/* The 64-bit minimum, maximum and high product. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"

static IrInst *widen(IrBuilder *b, IrInst *word)
{
    return word->op == IR_CONST ? ir_const(b->fn, IR_I64, word->as.bits) : ir_convert(b, IR_ZEXT, IR_I64, word);
}

/* x y + addend for three words, which cannot overflow and is one vector instruction. */
static IrInst *multiply_add(IrBuilder *b, IrInst *x, IrInst *y, IrInst *addend)
{
    IrInst *wide_x = widen(b, x), *product = ir_binary(b, IR_MUL, wide_x, widen(b, y));
    return ir_binary(b, IR_ADD, product, widen(b, addend));
}

static IrInst *unsigned_high_product(IrBuilder *b, IrInst *x, IrInst *y)
{
    IrInst *x0 = expand_low(b, x), *x1 = expand_high(b, x), *y0 = expand_low(b, y), *y1 = expand_high(b, y);
    IrInst *first = multiply_add(b, x1, y0, ir_binary(b, IR_UMULHI, x0, y0));
    IrInst *second = multiply_add(b, x0, y1, expand_low(b, first));
    IrInst *top = multiply_add(b, x1, y1, expand_high(b, first));
    return ir_binary(b, IR_ADD, top, widen(b, expand_high(b, second)));
}

/* Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high product. */
static IrInst *correct_for_sign(IrBuilder *b, IrInst *product, IrInst *factor, IrInst *other)
{
    return ir_binary(b, IR_SUB, product, ir_binary(b, IR_AND, ir_binary_const(b, IR_ASHR, factor, 63), other));
}

static IrInst *expand(IrInst *inst)
{
    IrBuilder b = ir_builder_before(inst);
    IrInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    switch (inst->op) {
    case IR_UMULHI: return unsigned_high_product(&b, x, y);
    case IR_SMULHI: return correct_for_sign(&b, correct_for_sign(&b, unsigned_high_product(&b, x, y), x, y), y, x);
    case IR_SMIN: return ir_select(&b, ir_compare(&b, IR_SIGNED | IR_LESS, x, y), x, y);
    case IR_SMAX: return ir_select(&b, ir_compare(&b, IR_SIGNED | IR_GREATER, x, y), x, y);
    case IR_UMIN: return ir_select(&b, ir_compare(&b, IR_LESS, x, y), x, y);
    default: return ir_select(&b, ir_compare(&b, IR_GREATER, x, y), x, y);
    }
}

static bool needs_expansion(const IrInst *inst)
{
    IrOp op = inst->op;
    return inst->type == IR_I64 &&
           (op == IR_UMULHI || op == IR_SMULHI || op == IR_SMIN || op == IR_SMAX || op == IR_UMIN || op == IR_UMAX);
}

bool legalize_int64(IrFunc *fn, const PassContext *context)
{
    IrInstVec insts = expand_collect(fn, context->scratch, needs_expansion);
    for (uint32_t i = 0; i < insts.count; i++)
        ir_replace(insts.items[i], expand(insts.items[i]));
    return insts.count;
}
