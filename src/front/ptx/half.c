/* half.c - PTX's arithmetic on .f16, .bf16 and their pairs. A single one is computed as the low half of a pair.
 *
 * The hardware has packed instructions for .f16. For .bf16, each half goes through float. */
#include "front/ptx/ptx.h"

static const uint32_t SIGNS = 0x80008000, HALF_ONES = 0x3c003c00, BFLOAT_ONES = 0x3f803f80;
static const uint32_t HALF_INFINITY = 0x7c00, BFLOAT_INFINITY = 0x7f80;

IrInst *ptx_widen_half(Ptx *p, PtxKind kind, IrInst *pair, uint32_t index)
{
    if (kind == PTX_HALF)
        return ir_convert(&p->e->b, IR_FROM_HALF, IR_F32, ptx_binary_const(p, IR_LSHR, pair, 16 * (uint64_t)index));
    IrInst *bits = index ? ptx_binary_const(p, IR_AND, pair, 0xffff0000) : ptx_binary_const(p, IR_SHL, pair, 16);
    return ptx_coerce(p->e, bits, IR_F32);
}

IrInst *ptx_narrow_half(Ptx *p, PtxKind kind, IrInst *value, uint32_t index)
{
    IrInst *bits =
        kind == PTX_HALF ? ir_convert(&p->e->b, IR_TO_HALF, IR_I32, value) : PTX_CALL(p, "__ptx_bf16_from_f32", value);
    return ptx_binary_const(p, IR_SHL, bits, 16 * (uint64_t)index);
}

static IrInst *flushed(Ptx *p, IrInst *pair)
{
    return p->flushes ? PTX_CALL(p, "__ptx_ftz_halves", pair) : pair;
}

IrInst *ptx_read_halves(Ptx *p, uint32_t index, PtxType type)
{
    return flushed(p, ptx_coerce(p->e, ptx_read(p, index, type.ir), IR_I32));
}

static void write_halves(Ptx *p, PtxType type, IrInst *pair)
{
    ptx_write(p, ptx_coerce(p->e, flushed(p, pair), type.ir));
}

static PtxType take_type(Ptx *p)
{
    PtxType type = ptx_any_type(p);
    if (type.kind == PTX_HALF)
        ptx_take_ftz(p);
    return type;
}

static IrInst *infinity_of(Ptx *p, PtxType type)
{
    return ptx_word(p, type.kind == PTX_HALF ? HALF_INFINITY : BFLOAT_INFINITY);
}

static void write_result(Ptx *p, PtxType type, IrInst *pair)
{
    if (type.kind == PTX_HALF && ptx_has(p, "sat"))
        pair = ptx_binary_const(p, IR_HALF2_MIN, ptx_binary_const(p, IR_HALF2_MAX, pair, 0), HALF_ONES);
    else if (ptx_is(p, "fma") && ptx_has(p, "relu"))
        pair = PTX_CALL(p, "__ptx_relu_halves", pair, infinity_of(p, type));
    ptx_has(p, "rn");
    write_halves(p, type, pair);
}

static IrInst *bfloat_fma(Ptx *p, PtxType type, IrInst *x, IrInst *y, IrInst *z)
{
    IrInst *result = ptx_word(p, 0);
    for (uint32_t i = 0; i < 1u + type.is_pair; i++) {
        IrInst *a = ptx_widen_half(p, PTX_BFLOAT, x, i), *b = ptx_widen_half(p, PTX_BFLOAT, y, i);
        IrInst *sum = PTX_CALL(p, "__ptx_bf16_fma", a, b, ptx_widen_half(p, PTX_BFLOAT, z, i));
        result = ptx_binary(p, IR_OR, ptx_narrow_half(p, PTX_BFLOAT, sum, i), result);
    }
    return result;
}

static void translate_add(Ptx *p)
{
    PtxType type = take_type(p);
    IrInst *x = ptx_read_halves(p, 1, type);
    IrInst *y = ptx_binary_const(p, IR_XOR, ptx_read_halves(p, 2, type), ptx_is(p, "sub") ? SIGNS : 0);
    write_result(p, type,
                 type.kind == PTX_HALF ? ptx_binary(p, IR_HALF2_ADD, x, y)
                                       : bfloat_fma(p, type, x, ptx_word(p, BFLOAT_ONES), y));
}

/* Adding minus zero changes nothing. */
static void translate_mul(Ptx *p)
{
    PtxType type = take_type(p);
    IrInst *x = ptx_read_halves(p, 1, type), *y = ptx_read_halves(p, 2, type);
    write_result(p, type,
                 type.kind == PTX_HALF ? ptx_binary(p, IR_HALF2_MUL, x, y)
                                       : bfloat_fma(p, type, x, y, ptx_word(p, SIGNS)));
}

static void translate_fma(Ptx *p)
{
    PtxType type = take_type(p);
    IrInst *x = ptx_read_halves(p, 1, type), *y = ptx_read_halves(p, 2, type), *z = ptx_read_halves(p, 3, type);
    write_result(p, type,
                 type.kind == PTX_HALF ? ir_ternary(&p->e->b, IR_HALF2_FMA, x, y, z) : bfloat_fma(p, type, x, y, z));
}

static void translate_extreme(Ptx *p)
{
    PtxType type = take_type(p);
    IrInst *x = ptx_read_halves(p, 1, type), *y = ptx_read_halves(p, 2, type), *result = ptx_word(p, 0);
    bool keeps_nan = ptx_has(p, "NaN");
    if (type.kind == PTX_HALF && !keeps_nan) {
        write_halves(p, type, ptx_binary(p, ptx_is(p, "min") ? IR_HALF2_MIN : IR_HALF2_MAX, x, y));
        return;
    }
    for (uint32_t i = 0; i < 1u + type.is_pair; i++) {
        IrInst *a = ptx_widen_half(p, type.kind, x, i), *b = ptx_widen_half(p, type.kind, y, i);
        result = ptx_binary(p, IR_OR, ptx_narrow_half(p, type.kind, ptx_float_extreme(p, a, b, keeps_nan), i), result);
    }
    write_halves(p, type, result);
}

static void translate_sign(Ptx *p)
{
    PtxType type = take_type(p);
    IrInst *x = ptx_read_halves(p, 1, type);
    write_halves(p, type,
                 ptx_is(p, "neg") ? ptx_binary_const(p, IR_XOR, x, SIGNS) : ptx_binary_const(p, IR_AND, x, ~SIGNS));
}

static void translate_approximation(Ptx *p)
{
    PtxType type = ptx_any_type(p);
    IrInst *x = ptx_read_halves(p, 1, type), *result = ptx_word(p, 0);
    ptx_require(p, "approx");
    for (uint32_t i = 0; i < 1u + type.is_pair; i++) {
        IrInst *y = ptx_approximate(p, ptx_widen_half(p, type.kind, x, i));
        result = ptx_binary(p, IR_OR, ptx_narrow_half(p, type.kind, y, i), result);
    }
    write_halves(p, type, result);
}

bool ptx_half(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"add sub", translate_add},     {"mul", translate_mul},      {"fma", translate_fma},
        {"min max", translate_extreme}, {"abs neg", translate_sign}, {"ex2 tanh", translate_approximation},
    };
    return (ptx_last_type_is(p, PTX_HALF) || ptx_last_type_is(p, PTX_BFLOAT)) &&
           ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
