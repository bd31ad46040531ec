/* PTX by which threads work together: memory orders, fences, barriers, and exchanges between lanes. */
#include "front/ptx/ptx.h"

/* Memory orders. */

static IrScope take_scope(Ptx *p)
{
    int scope = ptx_choose(p, "cta gpu sys gl");
    return scope < 0 || scope > IR_SCOPE_SYSTEM ? IR_SCOPE_DEVICE : (IrScope)scope;
}

PtxOrdering ptx_ordering(Ptx *p)
{
    enum { ACQUIRE, RELEASE, BOTH, RELAXED };
    int choice = ptx_choose(p, "acquire release acq_rel relaxed volatile cv cg wt");
    return (PtxOrdering){choice >= 0, choice >= 0 && choice <= RELAXED, choice == ACQUIRE || choice == BOTH,
                         choice == RELEASE || choice == BOTH, take_scope(p)};
}

void ptx_fence_if(Ptx *p, bool is_needed, IrScope scope)
{
    if (is_needed)
        ir_build(&p->e->b, IR_FENCE, IR_VOID, 0, NULL)->as.memory.scope = (uint8_t)scope;
}

static void translate_fence(Ptx *p, uint32_t detail)
{
    (void)detail;
    ptx_has(p, "sc acq_rel acquire release");
    ptx_fence_if(p, true, take_scope(p));
}

/* Lanes. */

static IrInst *ballot(Emitter *e, IrInst *truth)
{
    return ir_build(&e->b, IR_BALLOT, IR_I32, 1, &truth);
}

/* Under -lineinfo a warp operation keeps the mask that is operand `index`. */
static IrInst *members_to_keep(Ptx *p, bool has_members, uint32_t index)
{
    return has_members && p->e->b.fn->module->has_line_info ? ptx_read(p, index, IR_I32) : NULL;
}

static IrInst *among(IrInst *operation, IrInst *members)
{
    if (members)
        ir_add_arg(operation->block->func, operation, members);
    return operation;
}

static void translate_shfl(Ptx *p, uint32_t detail)
{
    enum { UP, DOWN, BUTTERFLY, INDEX };
    static const IrOp steps[] = {[UP] = IR_SUB, [DOWN] = IR_ADD, [BUTTERFLY] = IR_XOR};
    Emitter *e = p->e;
    int mode = ptx_choose(p, "up down bfly idx");
    (void)detail;
    if (mode < 0 || !ptx_has(p, "b32"))
        ptx_fail(p, "it needs a mode and .b32");
    bool is_sync = ptx_has(p, "sync");
    if (is_sync)
        ptx_operand(p, 4);
    IrInst *members = members_to_keep(p, is_sync, 4);
    IrInst *value = ptx_read(p, 1, IR_I32), *step = emit_binary_const(e, IR_AND, ptx_read(p, 2, IR_I32), 31);
    IrInst *control = ptx_read(p, 3, IR_I32), *lane = ir_build(&e->b, IR_LANE_ID, IR_I32, 0, NULL);
    IrInst *segment = emit_binary_const(e, IR_AND, emit_binary_const(e, IR_LSHR, control, 8), 31);
    IrInst *within = emit_binary_const(e, IR_XOR, segment, 31), *first = emit_binary(e, IR_AND, lane, segment, 0);
    IrInst *bound = emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, control, within, 0), 0);
    IrInst *source = mode == INDEX ? emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, step, within, 0), 0)
                                   : emit_binary(e, steps[mode], lane, step, 0);
    IrInst *is_valid = ir_compare(&e->b, (mode == UP ? IR_GREATER : IR_LESS) | IR_EQUAL | IR_SIGNED, source, bound);
    ptx_write(p, among(ir_binary(&e->b, IR_SHUFFLE, value, ir_select(&e->b, is_valid, source, lane)), members));
    if (p->operands.items[0].parts.count)
        ptx_write_operand(p, &p->operands.items[0].parts.items[0], is_valid, false);
}

static void translate_vote(Ptx *p, uint32_t detail)
{
    enum { BALLOT, ANY, ALL, UNIFORM };
    Emitter *e = p->e;
    int mode = ptx_choose(p, "ballot any all uni");
    (void)detail;
    if (mode < 0 || !ptx_has(p, "b32 pred"))
        ptx_fail(p, "it needs a mode and a type");
    bool is_sync = ptx_has(p, "sync");
    IrInst *members = is_sync ? ptx_read(p, 2, IR_I32) : emit_const(e, IR_I32, UINT32_MAX);
    IrInst *kept = members_to_keep(p, is_sync, 2), *truth = ptx_read(p, 1, IR_I1);
    IrInst *yes = emit_binary(e, IR_AND, among(ballot(e, truth), kept), members, 0);
    if (mode == BALLOT || mode == ANY) {
        ptx_write(p, mode == BALLOT ? yes : emit_is_nonzero(e, yes));
        return;
    }
    IrInst *no = emit_binary(e, IR_AND, ballot(e, emit_binary_const(e, IR_XOR, truth, 1)), members, 0);
    IrInst *fails = emit_is_nonzero(e, no);
    if (mode == UNIFORM)
        fails = ir_binary(&e->b, IR_AND, fails, emit_is_nonzero(e, yes));
    ptx_write(p, emit_binary_const(e, IR_XOR, fails, 1));
}

static void translate_activemask(Ptx *p, uint32_t detail)
{
    (void)detail;
    ptx_has(p, "b32");
    ptx_write(p, ballot(p->e, emit_const(p->e, IR_I1, 1)));
}

/* A barrier that every thread of the block takes part in is the same whatever its number. */
static void translate_barrier(Ptx *p, uint32_t detail)
{
    (void)detail;
    if (!ptx_has(p, "sync") || p->operands.count != 1)
        ptx_fail(p, "only a barrier for a warp or the whole block is supported");
    ptx_has(p, "cta");
    ptx_has(p, "aligned");
    ptx_operand(p, 0);
    bool is_of_warp = ptx_has(p, "warp");
    IrInst *members = members_to_keep(p, is_of_warp, 0);
    among(ir_build(&p->e->b, is_of_warp ? IR_WARP_SYNC : IR_BARRIER, IR_VOID, 0, NULL), members);
}

bool ptx_sync(Ptx *p, const char *name)
{
    static const PtxInstruction instructions[] = {
        {"activemask", translate_activemask, 0},
        {"bar", translate_barrier, 0},
        {"barrier", translate_barrier, 0},
        {"fence", translate_fence, 0},
        {"membar", translate_fence, 0},
        {"shfl", translate_shfl, 0},
        {"vote", translate_vote, 0},
    };
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
