/* What C++ leaves undefined, done as NVIDIA's hardware does it, since programs come to rely on that.
 *
 * The IR follows AMD's instructions, so each of these adds a choice, which the optimiser removes where it can prove
 * that the edge is never reached. `(1u << n) - 1` becomes `(n < 32 ? 1u << n : 0) - 1`, and is all ones at 32. */
#include "front/lower/emitter.h"

enum { REPEAT_DEPTH = 6 };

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

/* Whether two instructions of one expression must give the same value. Variables are still in memory here. */
static bool is_repeated(const IrInst *x, const IrInst *y, unsigned depth)
{
    bool is_plain = ir_op_is(x, OP_PURE) || (x->op == IR_LOAD && !((x->flags | y->flags) & IR_VOLATILE));
    if (x == y || !depth || !is_plain || x->op != y->op || x->type != y->type || x->arg_count != y->arg_count)
        return x == y;
    if (x->op != IR_LOAD && x->as.bits != y->as.bits)
        return false;
    for (uint32_t i = 0; i < x->arg_count; i++)
        if (!is_repeated(ir_arg(x, i), ir_arg(y, i), depth - 1))
            return false;
    return true;
}

static const IrInst *without_resizing(const IrInst *count)
{
    while (ir_type_bits(count->type) >= 32 && (count->op == IR_TRUNC || count->op == IR_ZEXT || count->op == IR_SEXT) &&
           ir_type_bits(ir_arg(count, 0)->type) >= 32)
        count = ir_arg(count, 0);
    return count;
}

/* Whether `rest` is 32 - count. A rotation by `|` may also mask it, as in -count & 31. */
static bool is_rest_of_word(const IrInst *rest, const IrInst *count, IrOp op)
{
    rest = without_resizing(rest);
    bool is_masked = op == IR_OR && rest->op == IR_AND && ir_is_const(ir_arg(rest, 1), 31);
    rest = is_masked ? ir_arg(rest, 0) : rest;
    return rest->op == IR_SUB && (ir_is_const(ir_arg(rest, 0), 32) || (is_masked && ir_is_const(ir_arg(rest, 0), 0))) &&
           is_repeated(without_resizing(ir_arg(rest, 1)), without_resizing(count), REPEAT_DEPTH);
}

/* The shift of a word that emit_clamped_shift made, or NULL. */
static IrInst *clamped_shift_in(const IrInst *value, IrOp op)
{
    if (value->op != IR_SELECT || value->type != IR_I32 || !ir_is_const(ir_arg(value, 2), 0))
        return NULL;
    IrInst *shift = ir_arg(value, 1);
    return shift->op == op && shift->next == value ? shift : NULL;
}

static bool only_reads_after(const IrInst *start, const IrBuilder *b)
{
    for (const IrInst *inst = b->block->last; inst != start; inst = inst->prev)
        if (!inst || ir_op_is(inst, OP_WRITES))
            return false;
    return true;
}

IrInst *emit_rotation(Emitter *e, IrOp op, IrInst *x, IrInst *y, const IrInst *start)
{
    if (!clamped_shift_in(x, IR_SHL))
        SWAP(IrInst *, x, y);
    IrInst *up = clamped_shift_in(x, IR_SHL), *down = clamped_shift_in(y, IR_LSHR);
    if ((op != IR_OR && op != IR_ADD) || !up || !down || !is_repeated(ir_arg(up, 0), ir_arg(down, 0), REPEAT_DEPTH))
        return NULL;
    IrInst *left = ir_arg(up, 1), *right = ir_arg(down, 1);
    if ((!is_rest_of_word(left, right, op) && !is_rest_of_word(right, left, op)) || !only_reads_after(start, &e->b))
        return NULL;
    return ir_ternary(&e->b, IR_FUNNEL, ir_arg(up, 0), ir_arg(up, 0), right);
}

IrInst *emit_float_to_integer(Emitter *e, IrInst *x, IrType type, bool is_signed)
{
    IrInst *integer = emit_convert(e, is_signed ? IR_FTOS : IR_FTOU, type, x);
    if (x->type == IR_F32 && type == IR_I32)
        return integer;
    IrInst *is_nan = emit_folded(ir_compare(&e->b, IR_UNORDERED, x, x));
    return emit_folded(ir_select(&e->b, is_nan, emit_const(e, type, (uint64_t)1 << (ir_type_bits(type) - 1)), integer));
}
