/* float.c - PTX's exact arithmetic on .f32 and .f64. The device library has the modes other than to nearest. */
#include "front/ptx/ptx.h"

static IrType take_type(Ptx *p)
{
    IrType type = ptx_type(p).ir;
    if (type == IR_F32)
        ptx_take_ftz(p);
    return type;
}

static IrInst *directed(Ptx *p, PtxRounding rounding, const char *name, IrInst **arguments, size_t count)
{
    IrType type = arguments[0]->type;
    for (size_t i = 0; i < count; i++)
        arguments[i] = ptx_unflushed(p, arguments[i]);
    const char *operation = arena_printf(p->e->arena, "%s_f%u", name, ir_type_bits(arguments[0]->type));
    return ptx_rounded(p, ptx_call_directed(p, rounding, operation, arguments, count), type, rounding);
}

IrInst *ptx_quotient(Ptx *p, IrInst *x, IrInst *y)
{
    IrInst *dividend = ptx_unflushed(p, x);
    return ptx_rounded(p, ptx_binary(p, IR_FDIV, dividend, ptx_unflushed(p, y)), x->type, PTX_ROUND_NEAREST);
}

IrInst *ptx_root_or_reciprocal(Ptx *p, IrInst *x)
{
    if (ptx_is(p, "rcp"))
        return ptx_quotient(p, ir_float(p->e->b.fn, x->type, 1), x);
    return ptx_rounded(p, ir_unary(&p->e->b, IR_FSQRT, ptx_unflushed(p, x)), x->type, PTX_ROUND_NEAREST);
}

IrInst *ptx_saturate(Ptx *p, IrInst *x)
{
    IrFunc *fn = p->e->b.fn;
    IrInst *exact = ptx_unflushed(p, x), *positive = ptx_binary(p, IR_FMAX, exact, ir_float(fn, exact->type, 0));
    return ptx_rounded(p, ptx_binary(p, IR_FMIN, positive, ir_float(fn, exact->type, 1)), x->type, PTX_ROUND_NEAREST);
}

void ptx_write_float(Ptx *p, IrInst *x)
{
    ptx_write(p, ptx_has(p, "sat") ? ptx_saturate(p, x) : x);
}

static IrInst *by_ieee_fma(Ptx *p, IrOp op, IrInst *x, IrInst *y)
{
    IrBuilder *b = &p->e->b;
    if (op == IR_FMUL)
        return ir_ternary(b, IR_IEEE_FMA, x, y, ir_float(b->fn, IR_F32, -0.0));
    return ir_ternary(b, IR_IEEE_FMA, y, ir_float(b->fn, IR_F32, op == IR_FSUB ? -1 : 1), x);
}

/* Only an operation with no rounding mode may be fused. */
static void translate_binary(Ptx *p)
{
    static const IrOp ops[] = {IR_FADD, IR_FSUB, IR_FMUL, IR_FDIV};
    IrOp op = ops[ptx_position(p->name, "add sub mul div")];
    IrType type = take_type(p);
    PtxRounding rounding = ptx_rounding(p);
    bool may_fuse = rounding == PTX_ROUND_UNSAID && !p->e->lowering->options.never_contracts;
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    if (ptx_is_directed(rounding))
        ptx_write_float(p, directed(p, rounding, p->name, (IrInst *[]){x, y}, 2));
    else if (op == IR_FDIV)
        ptx_write_float(p, ptx_quotient(p, x, y));
    else if (ptx_must_undo_flushing(p, type))
        ptx_write_float(p, by_ieee_fma(p, op, x, y));
    else
        ptx_write_float(p, emit_binary(p->e, op, x, y, may_fuse ? IR_CONTRACT : 0));
}

IrInst *ptx_fma(Ptx *p, PtxRounding rounding, IrInst *x, IrInst *y, IrInst *z)
{
    if (ptx_is_directed(rounding))
        return directed(p, rounding, "fma", (IrInst *[]){x, y, z}, 3);
    return ir_ternary(&p->e->b, IR_FMA, x, y, z);
}

static void translate_fma(Ptx *p)
{
    IrType type = take_type(p);
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type), *z = ptx_read(p, 3, type);
    PtxRounding rounding = ptx_rounding(p);
    if (!ptx_is_directed(rounding) && ptx_must_undo_flushing(p, type))
        ptx_write_float(p, ir_ternary(&p->e->b, IR_IEEE_FMA, x, y, z));
    else
        ptx_write_float(p, ptx_fma(p, rounding, x, y, z));
}

static void translate_root_or_reciprocal(Ptx *p)
{
    IrInst *x = ptx_read(p, 1, take_type(p));
    PtxRounding rounding = ptx_rounding(p);
    if (ptx_is_directed(rounding))
        ptx_write(p, directed(p, rounding, p->name, &x, 1));
    else
        ptx_write(p, ptx_root_or_reciprocal(p, x));
}

IrInst *ptx_float_extreme(Ptx *p, IrInst *x, IrInst *y, bool keeps_nan)
{
    IrBuilder *b = &p->e->b;
    IrInst *first = ptx_unflushed(p, x),
           *exact = ptx_binary(p, ptx_is(p, "min") ? IR_FMIN : IR_FMAX, first, ptx_unflushed(p, y));
    IrInst *result = ptx_rounded(p, exact, x->type, PTX_ROUND_NEAREST);
    return keeps_nan ? ir_select(b, ir_compare(b, IR_UNORDERED, x, y), emit_const(p->e, IR_F32, INT32_MAX), result)
                     : result;
}

static void translate_extreme(Ptx *p)
{
    IrType type = take_type(p);
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    ptx_write(p, ptx_float_extreme(p, x, y, type == IR_F32 && ptx_has(p, "NaN")));
}

static void translate_sign(Ptx *p)
{
    ptx_write(p, ir_unary(&p->e->b, ptx_is(p, "neg") ? IR_FNEG : IR_FABS, ptx_read(p, 1, take_type(p))));
}

static void translate_copysign(Ptx *p)
{
    IrInst *sign = ptx_read(p, 1, ptx_type(p).ir);
    ptx_write(p, ptx_binary(p, IR_COPYSIGN, ptx_read(p, 2, sign->type), sign));
}

/* PTX counts zero as normal. */
static void translate_testp(Ptx *p)
{
    enum {
        INFINITE = IR_CLASS_MINUS_INFINITY | IR_CLASS_PLUS_INFINITY,
        NORMAL = IR_CLASS_NORMAL | IR_CLASS_ZERO,
        FINITE = NORMAL | IR_CLASS_DENORMAL
    };
    static const uint32_t classes[] = {FINITE, INFINITE, FINITE | INFINITE, IR_CLASS_NAN, NORMAL, IR_CLASS_DENORMAL};
    IrInst *class = ptx_word(p, classes[ptx_require(p, "finite infinite number notanumber normal subnormal")]);
    ptx_write(p, ir_build(&p->e->b, IR_FCLASS, IR_I1, 2, (IrInst *[]){ptx_read(p, 1, ptx_type(p).ir), class}));
}

bool ptx_float(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"add sub mul div", translate_binary},
        {"fma mad", translate_fma},
        {"rcp sqrt", translate_root_or_reciprocal},
        {"min max", translate_extreme},
        {"abs neg", translate_sign},
        {"copysign", translate_copysign},
        {"testp", translate_testp},
    };
    return ptx_last_type_is(p, PTX_FLOAT) && ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
