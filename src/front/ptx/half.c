/* PTX instructions on .f16 and .f16x2. A single half is computed as the low one of a pair.
 * Also the conversions between .f32 and its shortened forms, .bf16 and .tf32. */
#include "front/ptx/ptx.h"

static const uint32_t SIGNS = 0x80008000;

IrInst *ptx_widen_half(Emitter *e, IrInst *pair, uint32_t index)
{
    return ir_convert(&e->b, IR_FROM_HALF, IR_F32, emit_binary_const(e, IR_LSHR, pair, 16 * (uint64_t)index));
}

IrInst *ptx_narrow_half(Emitter *e, IrInst *value, uint32_t index)
{
    return emit_binary_const(e, IR_SHL, ir_convert(&e->b, IR_TO_HALF, IR_I32, value), 16 * (uint64_t)index);
}

static IrInst *convert(Ptx *p, bool is_pair, bool is_result)
{
    Emitter *e = p->e;
    if (!ptx_has(p, "f32") || (is_pair && !is_result))
        ptx_fail(p, "a half converts only to and from .f32");
    if (!is_result)
        return ptx_widen_half(e, ptx_read(p, 1, IR_I32), 0);
    IrInst *first = ptx_narrow_half(e, ptx_read(p, 1, IR_F32), is_pair);
    return is_pair ? emit_binary(e, IR_OR, first, ptx_narrow_half(e, ptx_read(p, 2, IR_F32), 0), 0) : first;
}

static IrInst *approximate(Ptx *p, const char *name, IrInst *pair, uint32_t count)
{
    IrInst *result = emit_const(p->e, IR_I32, 0);
    for (uint32_t i = 0; i < count; i++)
        result = emit_binary(
            p->e, IR_OR, ptx_narrow_half(p->e, ptx_approximate(p, name, ptx_widen_half(p->e, pair, i)), i), result, 0);
    return result;
}

static IrInst *compute(Ptx *p, const char *name, bool is_pair)
{
    static const struct {
        const char *name;
        IrOp op;
    } operations[] = {{"add", IR_HALF2_ADD}, {"sub", IR_HALF2_ADD}, {"mul", IR_HALF2_MUL},
                      {"min", IR_HALF2_MIN}, {"max", IR_HALF2_MAX}, {"fma", IR_HALF2_FMA}};
    Emitter *e = p->e;
    IrInst *arguments[3] = {ptx_read(p, 1, IR_I32)};
    if (!strcmp(name, "neg") || !strcmp(name, "abs"))
        return name[0] == 'n' ? emit_binary_const(e, IR_XOR, arguments[0], SIGNS)
                              : emit_binary_const(e, IR_AND, arguments[0], ~SIGNS);
    if ((!strcmp(name, "ex2") || !strcmp(name, "tanh")) && ptx_has(p, "approx"))
        return approximate(p, name, arguments[0], 1 + is_pair);
    for (size_t row = 0; row < COUNT_OF(operations); row++) {
        if (strcmp(operations[row].name, name) != 0)
            continue;
        uint32_t count = (uint32_t)ir_ops[operations[row].op].arg_count;
        for (uint32_t i = 1; i < count; i++)
            arguments[i] = emit_binary_const(e, IR_XOR, ptx_read(p, 1 + i, IR_I32), name[0] == 's' ? SIGNS : 0);
        return ir_build(&e->b, operations[row].op, IR_I32, count, arguments);
    }
    ptx_fail(p, "this instruction is not supported");
}

/* A float operand's bits, rounded to nearest so that the lowest are zeros. */
static IrInst *shortened(Ptx *p, uint32_t index, bool ties_to_even, uint32_t dropped_bits)
{
    Emitter *e = p->e;
    IrInst *bits = ptx_read(p, index, IR_I32), *magnitude = emit_binary_const(e, IR_AND, bits, INT32_MAX);
    IrInst *is_nan = ir_compare(&e->b, IR_GREATER, magnitude, emit_const(e, IR_I32, 0x7f800000));
    IrInst *rounded = emit_binary_const(e, IR_ADD, bits, (1u << (dropped_bits - 1)) - ties_to_even);
    if (ties_to_even)
        rounded = ir_binary(&e->b, IR_ADD, rounded,
                            emit_binary_const(e, IR_AND, emit_binary_const(e, IR_LSHR, bits, dropped_bits), 1));
    return emit_binary_const(e, IR_AND, ir_select(&e->b, is_nan, emit_const(e, IR_I32, INT32_MAX), rounded),
                             UINT32_MAX << dropped_bits);
}

static bool convert_shortened(Ptx *p)
{
    enum { BFLOAT, BFLOAT_PAIR, TENSOR_FLOAT };
    Emitter *e = p->e;
    int form = p->flushes ? -1 : ptx_choose(p, "bf16 bf16x2 tf32");
    if (form < 0)
        return false;
    if (!ptx_has(p, "f32"))
        ptx_fail(p, "this type converts only to and from .f32");
    if (form == BFLOAT && strstr(p->opcode, ".f32.bf16")) {
        ptx_write(p, emit_binary_const(e, IR_SHL, ptx_read(p, 1, IR_I32), 16));
        return true;
    }
    int rounding = ptx_choose(p, form == TENSOR_FLOAT ? "rn rna" : "rn");
    if (rounding < 0)
        ptx_fail(p, "it must round to nearest");
    IrInst *result = shortened(p, 1, !rounding, form == TENSOR_FLOAT ? 13 : 16);
    if (form == BFLOAT)
        result = emit_binary_const(e, IR_LSHR, result, 16);
    if (form == BFLOAT_PAIR)
        result = ir_binary(&e->b, IR_OR, result, emit_binary_const(e, IR_LSHR, shortened(p, 2, true, 16), 16));
    ptx_write(p, result);
    return true;
}

bool ptx_half(Ptx *p, const char *name)
{
    const char *half = strstr(p->opcode, ".f16"), *single = strstr(p->opcode, ".f32");
    if (!strcmp(name, "cvt") && convert_shortened(p))
        return true;
    int is_pair = ptx_choose(p, "f16 f16x2");
    if (is_pair < 0)
        return false;
    if (p->flushes)
        ptx_fail(p, "'.ftz' is not supported");
    ptx_has(p, "rn");
    IrInst *result = strcmp(name, "cvt") ? compute(p, name, is_pair) : convert(p, is_pair, single && half < single);
    ptx_write(p, is_pair || result->type == IR_F32 ? result : ptx_coerce(p->e, result, IR_I16));
    return true;
}
