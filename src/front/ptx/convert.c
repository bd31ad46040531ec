/* convert.c - PTX's mov and cvt.
 *
 * A half is widened to a float first, which is exact. A result that is a half goes through a float that is rounded to
 * odd, which then rounds as the exact value would in any mode. */
#include "front/ptx/ptx.h"

/* Moving. */

static IrInst *read_element(Ptx *p, uint32_t count, uint32_t index, IrType type)
{
    static const char *const selectors[] = {"x", "y", "z", "w"};
    const PtxOperand *source = ptx_operand(p, 1);
    if (source->kind == PTX_NAME)
        return ptx_coerce(p->e, ptx_special_register(p, source->name, selectors[index]), type);
    return ptx_read_operand(p, &ptx_elements(p, 1, count)[index], type);
}

static void translate_mov(Ptx *p)
{
    IrInst *values[PTX_LONGEST_VECTOR];
    PtxData data = ptx_data(p);
    if (data.count == 1) {
        ptx_write(p, ptx_read(p, 1, data.type.ir));
        return;
    }
    for (uint32_t i = 0; i < data.count; i++)
        values[i] = read_element(p, data.count, i, data.type.ir);
    for (uint32_t i = 0; i < data.count; i++)
        ptx_write_operand(p, &ptx_elements(p, 0, data.count)[i], values[i], false);
}

/* To integers. */

static IrInst *saturated(Ptx *p, IrInst *x, bool is_signed, PtxType to)
{
    unsigned bits = ir_type_bits(to.ir);
    x = emit_resize(p->e, x, MAX(MAX(x->type, to.ir), IR_I32), is_signed);
    if (!is_signed)
        return ptx_binary_const(p, IR_UMIN, x, low_mask(bits - to.is_signed));
    if (bits < ir_type_bits(x->type))
        return ptx_clamp_integer(p, x, bits, to.is_signed);
    return to.is_signed ? x : ptx_binary_const(p, IR_SMAX, x, 0);
}

/* A float always saturates. What NaN gives in 32 bits, it gives in the top bits of a narrower integer. */
static IrInst *integer_from_float(Ptx *p, IrInst *x, PtxType to)
{
    IrBuilder *b = &p->e->b;
    IrInst *whole = emit_float_to_integer(p->e, x, MAX(to.ir, IR_I32), to.is_signed);
    ptx_has(p, "sat");
    if (to.ir >= IR_I32)
        return whole;
    IrInst *result = saturated(p, whole, to.is_signed, to);
    if (x->type == IR_F64)
        result = ir_select(b, ir_compare(b, IR_UNORDERED, x, x), ptx_word(p, 1u << (ir_type_bits(to.ir) - 1)), result);
    return result;
}

static void write_integer(Ptx *p, IrInst *x, PtxType from, PtxType to)
{
    if (from.kind != PTX_INTEGER)
        x = integer_from_float(p, x, to);
    else if (ptx_has(p, "sat"))
        x = saturated(p, x, from.is_signed, to);
    ptx_write_operand(p, ptx_operand(p, 0), emit_resize(p->e, x, to.ir, from.is_signed), to.is_signed);
}

/* `cvt.pack.sat.u8.s32.b32 d, a, b, c` puts b lowest, then a, then what fits of c. */
static void translate_pack(Ptx *p)
{
    unsigned choice = ptx_require(p, "u2 s2 u4 s4 u8 s8 u16 s16"), bits = 2u << choice / 2;
    ptx_require(p, "sat");
    ptx_require(p, "s32");
    IrInst *result = ptx_word(p, 0);
    if (bits < 16) {
        ptx_require(p, "b32");
        result = ptx_read(p, 3, IR_I32);
    }
    for (uint32_t i = 1; i <= 2; i++) {
        IrInst *field = ptx_clamp_integer(p, ptx_read(p, i, IR_I32), bits, choice % 2);
        result = ptx_binary(p, IR_OR, ptx_binary_const(p, IR_SHL, result, bits), ptx_field(p, field, bits, 0, false));
    }
    ptx_write(p, result);
}

/* To floats. */

/* As the library's functions name it: "s32" or "f64", say. */
static const char *type_name(Ptx *p, IrType type, bool is_signed)
{
    char integer_letter = is_signed ? 's' : 'u';
    return arena_printf(p->e->arena, "%c%u", ir_is_float(type) ? 'f' : integer_letter, ir_type_bits(type));
}

/* `x` is a float, or an integer of 32 or 64 bits. */
static IrInst *to_float(Ptx *p, IrInst *x, bool is_signed, IrType type, PtxRounding rounding)
{
    if (x->type == IR_F64)
        return ptx_rounded(p, x, type, rounding);
    x = type == IR_F64 ? ptx_unflushed(p, x) : x;
    bool is_exact = x->type == type || (type == IR_F64 && x->type != IR_I64);
    if (ptx_is_directed(rounding) && !is_exact) {
        const char *from = type_name(p, x->type, is_signed);
        return ptx_call_directed(p, rounding, arena_printf(p->e->arena, "f%u_from_%s", ir_type_bits(type), from), &x,
                                 1);
    }
    IrOp from_integer = is_signed ? IR_STOF : IR_UTOF;
    return emit_convert(p->e, ir_is_float(x->type) ? IR_FCONVERT : from_integer, type, x);
}

/* The modifiers of a conversion to .f16, .bf16 or .tf32. */
typedef struct {
    PtxKind kind;
    PtxRounding rounding;
    bool is_relu, is_finite, saturates;
} Narrowing;

static Narrowing take_narrowing(Ptx *p, PtxKind kind)
{
    Narrowing narrowing = {.kind = kind, .rounding = ptx_rounding(p)};
    narrowing.is_relu = ptx_has(p, "relu");
    narrowing.is_finite = ptx_has(p, "satfinite");
    narrowing.saturates = ptx_has(p, "sat");
    return narrowing;
}

/* The limits are values of the narrow type, so it is the same to apply them before rounding. */
static IrInst *limited(Ptx *p, IrInst *x, Narrowing narrowing)
{
    static const uint32_t largest[] = {[PTX_HALF] = 0x477fe000, [PTX_BFLOAT] = 0x7f7f0000, [PTX_TF32] = 0x7f7fe000};
    if (narrowing.is_relu)
        x = PTX_CALL(p, "__ptx_relu", x);
    if (narrowing.is_finite)
        x = PTX_CALL(p, "__ptx_satfinite", x, ptx_word(p, largest[narrowing.kind]));
    return narrowing.saturates ? ptx_saturate(p, x) : x;
}

static IrInst *to_half(Ptx *p, IrInst *x, bool is_signed, Narrowing narrowing)
{
    if (x->type == IR_I32 && narrowing.kind == PTX_HALF) {
        /* Every integer that a float cannot hold is beyond a half's range. */
        x = to_float(p, x, is_signed, IR_F32, PTX_ROUND_NEAREST);
    } else if (x->type != IR_F32) {
        x = x->type == IR_I32 ? to_float(p, x, is_signed, IR_F64, PTX_ROUND_NEAREST) : x;
        x = PTX_CALL(p, arena_printf(p->e->arena, "__ptx_cvt_odd_from_%s", type_name(p, x->type, is_signed)), x);
    }
    x = limited(p, x, narrowing);
    IrInst *nearest = ptx_narrow_half(p, narrowing.kind, x, 0);
    if (!ptx_is_directed(narrowing.rounding))
        return nearest;
    IrInst *arguments[] = {nearest, ptx_widen_half(p, narrowing.kind, nearest, 0), x};
    return ptx_call_directed(p, narrowing.rounding, "redirect_half", arguments, COUNT_OF(arguments));
}

static IrInst *to_tf32(Ptx *p, IrInst *x)
{
    enum { AWAY, EVEN };
    unsigned ties = ptx_require(p, "rna rn");
    Narrowing narrowing = {.kind = PTX_TF32, .is_finite = ptx_has(p, "satfinite")};
    return PTX_CALL(p, "__ptx_tf32_from_f32", limited(p, x, narrowing), ptx_word(p, ties == EVEN));
}

static IrInst *read_source(Ptx *p, PtxType from, PtxType to)
{
    static const IrOp roundings[] = {IR_RINT, IR_FTRUNC, IR_FLOOR, IR_CEIL};
    IrInst *x = ptx_read(p, 1, from.ir);
    if (from.kind == PTX_INTEGER)
        return emit_resize(p->e, x, MAX(from.ir, IR_I32), from.is_signed);
    if (from.kind != PTX_FLOAT)
        x = ptx_widen_half(p, from.kind, ptx_coerce(p->e, x, IR_I32), 0);
    int rounding = ptx_choose(p, "rni rzi rmi rpi");
    if (rounding < 0 || (roundings[rounding] == IR_FTRUNC && to.kind == PTX_INTEGER))
        return x;
    if (roundings[rounding] == IR_RINT || roundings[rounding] == IR_FTRUNC)
        return ir_unary(&p->e->b, roundings[rounding], x);
    return emit_convert(p->e, IR_FCONVERT, x->type, ir_unary(&p->e->b, roundings[rounding], ptx_unflushed(p, x)));
}

static void translate_cvt(Ptx *p)
{
    if (ptx_has(p, "pack")) {
        translate_pack(p);
        return;
    }
    PtxType to = ptx_any_type(p), from = ptx_any_type(p);
    bool needs_f32 = to.is_pair || to.kind == PTX_TF32;
    if (to.kind == PTX_PREDICATE || from.kind == PTX_PREDICATE || from.kind == PTX_TF32 || from.is_pair ||
        (needs_f32 && from.ir != IR_F32))
        ptx_fail(p, "these types are not supported");
    if (to.ir == IR_F32 || from.ir == IR_F32)
        ptx_take_ftz(p);
    /* NVIDIA's conversion to a half keeps denormals even so. */
    p->flushes &= to.kind != PTX_HALF;
    IrInst *x = read_source(p, from, to);
    if (to.kind == PTX_INTEGER) {
        write_integer(p, x, from, to);
    } else if (to.kind == PTX_FLOAT) {
        ptx_write_float(p, to_float(p, x, from.is_signed, to.ir, ptx_rounding(p)));
    } else if (to.kind == PTX_TF32) {
        ptx_write(p, to_tf32(p, x));
    } else {
        Narrowing narrowing = take_narrowing(p, to.kind);
        IrInst *result = to_half(p, x, from.is_signed, narrowing);
        if (to.is_pair) {
            IrInst *low = to_half(p, ptx_read(p, 2, IR_F32), false, narrowing);
            result = ptx_binary(p, IR_OR, ptx_binary_const(p, IR_SHL, result, 16), low);
        }
        ptx_write(p, ptx_coerce(p->e, result, to.ir));
    }
}

bool ptx_convert(Ptx *p)
{
    static const PtxInstruction instructions[] = {{"mov", translate_mov}, {"cvt", translate_cvt}};
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
