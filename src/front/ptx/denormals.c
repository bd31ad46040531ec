/* denormals.c - keeping PTX's denormals in a file that is compiled with -ftz=true.
 *
 * That option makes the hardware flush in the whole kernel, but means nothing to PTX, which says .ftz where it wants
 * to. So an instruction without .ftz works in doubles, where no float is denormal. A double has more than twice the
 * bits, so rounding twice gives what rounding once would. */
#include "front/ptx/ptx.h"

bool ptx_must_undo_flushing(const Ptx *p, IrType type)
{
    return type == IR_F32 && !p->flushes && p->e->lowering->options.flushes_denormals;
}

IrInst *ptx_unflushed(Ptx *p, IrInst *x)
{
    return ptx_must_undo_flushing(p, x->type) ? PTX_CALL(p, "__ptx_f32_widen", x) : x;
}

IrInst *ptx_rounded(Ptx *p, IrInst *x, IrType type, PtxRounding rounding)
{
    if (x->type == type)
        return x;
    bool keeps = ptx_must_undo_flushing(p, type);
    if (ptx_is_directed(rounding))
        return ptx_call_directed(p, rounding, keeps ? "narrow" : "f32_from_f64", &x, 1);
    return keeps ? PTX_CALL(p, "__ptx_f32_narrow", x) : emit_convert(p->e, IR_FCONVERT, IR_F32, x);
}
