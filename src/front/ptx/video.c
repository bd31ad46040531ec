/* PTX's scalar video instructions on whole words: an operation that cannot overflow, and perhaps a second one. */
#include "front/ptx/ptx.h"

static bool take_sign(Ptx *p)
{
    PtxType type = ptx_type(p);
    if (type.ir != IR_I32)
        ptx_fail(p, "its types must be .u32 or .s32");
    return type.is_signed;
}

static IrInst *read_wide(Ptx *p, uint32_t index, bool is_signed)
{
    return emit_resize(p->e, ptx_read(p, index, IR_I32), IR_I64, is_signed);
}

static IrInst *limit_shift(Ptx *p, IrInst *count)
{
    int mode = ptx_choose(p, "clamp wrap");
    if (mode < 0)
        ptx_fail(p, "it needs .clamp or .wrap");
    return mode ? emit_binary_const(p->e, IR_AND, count, 31) : emit_binary_const(p->e, IR_UMIN, count, 32);
}

static void translate_video(Ptx *p, uint32_t op)
{
    Emitter *e = p->e;
    take_sign(p);
    IrInst *a = read_wide(p, 1, take_sign(p)), *b = read_wide(p, 2, take_sign(p));
    if (op == IR_SHL || op == IR_ASHR)
        b = limit_shift(p, ptx_read(p, 2, IR_I32));
    IrInst *result = emit_resize(e, ir_binary(&e->b, (IrOp)op, a, b), IR_I32, false);
    if (ptx_has(p, "add"))
        result = ir_binary(&e->b, IR_ADD, result, ptx_read(p, 3, IR_I32));
    ptx_write(p, result);
}

bool ptx_video(Ptx *p, const char *name)
{
    static const PtxInstruction instructions[] = {
        {"vadd", translate_video, IR_ADD}, {"vmax", translate_video, IR_SMAX}, {"vmin", translate_video, IR_SMIN},
        {"vshl", translate_video, IR_SHL}, {"vshr", translate_video, IR_ASHR}, {"vsub", translate_video, IR_SUB},
    };
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
