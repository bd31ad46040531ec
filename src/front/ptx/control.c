/* control.c - PTX's jumps, and the ways in which a thread pauses or stops. */
#include "front/ptx/ptx.h"

static const char *read_name(Ptx *p, uint32_t index)
{
    const PtxOperand *name = ptx_operand(p, index);
    if (name->kind != PTX_NAME || name->selector)
        ptx_fail(p, "it needs a label");
    return name->name;
}

static void translate_branch(Ptx *p)
{
    ptx_has(p, "uni");
    ir_jump(&p->e->b, ptx_label(p, read_name(p, 0)));
    start_block(p->e, new_block(p->e));
}

/* An index beyond the table is undefined, and takes its first entry. */
static void translate_indexed_branch(Ptx *p)
{
    Emitter *e = p->e;
    ptx_require(p, "idx");
    ptx_has(p, "uni");
    IrBlockVec targets = ptx_branch_targets(p, read_name(p, 1));
    IrInst *index = ptx_read(p, 0, IR_I32), *choice = ir_build(&e->b, IR_SWITCH, IR_VOID, 1, &index);
    for (uint32_t i = 0; i < targets.count; i++) {
        if (i)
            ir_add_arg(e->b.fn, choice, ptx_word(p, i));
        ir_add_edge(e->b.block, targets.items[i]);
    }
    start_block(e, new_block(e));
}

static void translate_exit(Ptx *p)
{
    emit_stop(p->e, p->e->b.fn->is_kernel ? IR_RETURN : IR_EXIT, NULL);
}

/* nvcc inlines the text, so elsewhere it would leave whichever function it ends up in. */
static void translate_return(Ptx *p)
{
    const Function *function = p->e->function;
    if (!p->e->b.fn->is_kernel && !(function->is_noinline && function->type->target->kind == TYPE_VOID))
        ptx_fail(p, "it is supported only in a kernel, or in a __noinline__ function that returns nothing");
    ptx_has(p, "uni");
    emit_stop(p->e, IR_RETURN, NULL);
}

static void translate_trap(Ptx *p)
{
    emit_stop(p->e, IR_TRAP, NULL);
}

/* A sleep may be as short as it likes. */
static void translate_sleep(Ptx *p)
{
    ptx_require(p, "u32");
    ptx_read(p, 0, IR_I32);
    ir_build(&p->e->b, IR_SLEEP, IR_VOID, 0, NULL);
}

/* Only NVIDIA's profiler can see such an event. */
static void translate_event(Ptx *p)
{
    ptx_has(p, "mask");
    ptx_read_constant(p, 0);
}

bool ptx_control(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"bra", translate_branch},    {"brx", translate_indexed_branch}, {"exit", translate_exit},
        {"ret", translate_return},    {"trap brkpt", translate_trap},    {"nanosleep", translate_sleep},
        {"pmevent", translate_event},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
