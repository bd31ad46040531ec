/* approximate.c - the instructions with .approx or .full, within the bounds that PTX gives them.
 *
 * AMD's approximations flush denormals. So with .ftz they serve as they are, and otherwise the library scales. */
#include "front/ptx/ptx.h"

IrInst *ptx_approximate(Ptx *p, IrInst *x)
{
    static const IrOp flushing_ops[] = {IR_APPROX_EXP2, IR_APPROX_LOG2, IR_APPROX_RCP, IR_APPROX_RSQRT, IR_APPROX_SQRT};
    int op = ptx_position(p->name, "ex2 lg2 rcp rsqrt sqrt");
    if (op >= 0 && p->flushes)
        return ir_unary(&p->e->b, flushing_ops[op], x);
    if (ptx_is(p, "rcp sqrt"))
        return ptx_root_or_reciprocal(p, x);
    return PTX_CALL(p, arena_printf(p->e->arena, "__ptx_%s_approx", p->name), x);
}

static void translate_function(Ptx *p)
{
    const char *types = ptx_is(p, "rcp rsqrt") ? "f32 f64" : "f32";
    IrType type = ptx_require(p, types) ? IR_F64 : IR_F32;
    ptx_take_ftz(p);
    IrInst *x = ptx_read_operand(p, ptx_operand(p, 1), type);
    IrInst *result = type == IR_F32 ? ptx_approximate(p, x)
                                    : PTX_CALL(p, arena_printf(p->e->arena, "__ptx_%s_approx_f64", p->name), x,
                                               ptx_word(p, p->flushes));
    ptx_write_operand(p, ptx_operand(p, 0), result, false);
}

/* An exact quotient is within the bounds of .full. */
static void translate_quotient(Ptx *p, bool is_full)
{
    ptx_require(p, "f32");
    ptx_take_ftz(p);
    IrInst *x = ptx_read(p, 1, IR_F32), *y = ptx_read(p, 2, IR_F32);
    ptx_write(p, is_full ? ptx_quotient(p, x, y)
                         : PTX_CALL(p, "__ptx_approx_div", x, y, ptx_word(p, ptx_must_undo_flushing(p, IR_F32))));
}

bool ptx_approximation(Ptx *p)
{
    int quotient = ptx_is(p, "div") ? ptx_choose(p, "approx full") : -1;
    if (quotient >= 0) {
        translate_quotient(p, quotient);
    } else if (ptx_is(p, "ex2 lg2 sin cos tanh rsqrt")) {
        ptx_require(p, "approx");
        translate_function(p);
    } else if (ptx_is(p, "rcp sqrt") && ptx_has(p, "approx")) {
        translate_function(p);
    } else {
        return false;
    }
    return true;
}
