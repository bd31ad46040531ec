/* What C++ leaves undefined, done as NVIDIA's hardware does it, since programs come to rely on that.
 *
 * The IR follows AMD's instructions, so each of these adds a choice, which the optimiser removes where it can prove
 * that the edge is never reached. `(1u << n) - 1` becomes `(n < 32 ? 1u << n : 0) - 1`, and is all ones at 32. */
#include "front/lower/emitter.h"

IrInst *emit_clamped_shift(Emitter *e, IrOp op, IrInst *x, IrInst *count)
{
    unsigned width = ir_type_bits(x->type);
    if (count->op == IR_CONST && count->as.bits < width)
        return emit_binary(e, op, x, count, 0);
    if (op == IR_ASHR)
        return emit_binary(e, op, x, emit_binary_const(e, IR_UMIN, count, width - 1), 0);
    if (count->op == IR_CONST)
        return emit_const(e, x->type, 0);
    IrInst *is_within = ir_compare(&e->b, IR_LESS, count, emit_const(e, IR_I32, width));
    return ir_select(&e->b, is_within, ir_binary(&e->b, op, x, count), emit_const(e, x->type, 0));
}

IrInst *emit_float_to_integer(Emitter *e, IrInst *x, IrType type, bool is_signed)
{
    IrInst *integer = emit_convert(e, is_signed ? IR_FTOS : IR_FTOU, type, x);
    if (x->type == IR_F32 && type == IR_I32)
        return integer;
    IrInst *is_nan = emit_folded(ir_compare(&e->b, IR_UNORDERED, x, x));
    return emit_folded(ir_select(&e->b, is_nan, emit_const(e, type, (uint64_t)1 << (ir_type_bits(type) - 1)), integer));
}
