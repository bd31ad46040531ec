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
    static const IrOrder orders[] = {IR_ORDER_RELAXED, IR_ORDER_ACQUIRE, IR_ORDER_RELEASE, IR_ORDER_ACQ_REL,
                                     IR_ORDER_SEQ_CST};
    int order = ptx_choose(p, "relaxed acquire release acq_rel sc");
    bool is_volatile = ptx_has(p, "volatile cv cg wt");
    return (PtxOrdering){order < 0 ? IR_ORDER_DEFAULT : orders[order], take_scope(p), is_volatile};
}

void ptx_set_order(Ptx *p, IrInst *access, PtxOrdering ordering)
{
    if (!ir_allows_order(access->op, ordering.order))
        ptx_fail(p, "it cannot have this memory order");
    access->as.memory.order = (uint8_t)ordering.order;
    if (ordering.order || access->op == IR_ATOMIC || access->op == IR_FENCE)
        access->as.memory.scope = (uint8_t)ordering.scope;
    else if (ordering.is_volatile)
        access->flags |= IR_VOLATILE;
}

static void translate_fence(Ptx *p)
{
    /* A proxy is another path to the same memory, and these GPUs have just one. */
    if (ptx_has(p, "proxy"))
        ptx_has(p, "alias");
    ptx_set_order(p, ir_fence(&p->e->b, IR_SCOPE_DEVICE, IR_ORDER_DEFAULT), ptx_ordering(p));
}

/* Lanes. Each makes the same meetings as its twin in barracuda/device/warp.h, which a partner may be calling. */

static IrInst *ballot(Emitter *e, IrInst *truth, IrInst *members)
{
    IrInst *votes = ir_among(ir_convert(&e->b, IR_BALLOT, IR_I32, truth), members);
    return members ? emit_binary(e, IR_AND, votes, members, 0) : votes;
}

/* The mask, which is operand `index`. The old forms without .sync have none. */
static IrInst *take_members(Ptx *p, uint32_t index)
{
    return ptx_has(p, "sync") ? ptx_read(p, index, IR_I32) : NULL;
}

/* The `p` of `d|p`. */
static void write_second_result(Ptx *p, IrInst *truth)
{
    const PtxOperand *second = ptx_second_result(p);
    if (second)
        ptx_write_operand(p, second, truth, false);
}

static void translate_shfl(Ptx *p)
{
    enum { UP, DOWN, BUTTERFLY, INDEX };
    static const IrOp steps[] = {[UP] = IR_SUB, [DOWN] = IR_ADD, [BUTTERFLY] = IR_XOR};
    Emitter *e = p->e;
    int mode = ptx_choose(p, "up down bfly idx");
    if (mode < 0 || !ptx_has(p, "b32"))
        ptx_fail(p, "it needs a mode and .b32");
    IrInst *members = take_members(p, 4);
    IrInst *value = ptx_read(p, 1, IR_I32), *step = emit_binary_const(e, IR_AND, ptx_read(p, 2, IR_I32), 31);
    IrInst *control = ptx_read(p, 3, IR_I32), *lane = ir_build(&e->b, IR_LANE_ID, IR_I32, 0, NULL);
    IrInst *segment = emit_binary_const(e, IR_AND, emit_binary_const(e, IR_LSHR, control, 8), 31);
    IrInst *within = emit_binary_const(e, IR_XOR, segment, 31), *first = emit_binary(e, IR_AND, lane, segment, 0);
    IrInst *bound = emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, control, within, 0), 0);
    IrInst *source = mode == INDEX ? emit_binary(e, IR_OR, first, emit_binary(e, IR_AND, step, within, 0), 0)
                                   : emit_binary(e, steps[mode], lane, step, 0);
    IrInst *is_valid = ir_compare(&e->b, (mode == UP ? IR_GREATER : IR_LESS) | IR_EQUAL | IR_SIGNED, source, bound);
    ptx_write(p, ir_among(ir_binary(&e->b, IR_SHUFFLE, value, ir_select(&e->b, is_valid, source, lane)), members));
    write_second_result(p, is_valid);
}

static void translate_vote(Ptx *p)
{
    enum { BALLOT, ANY, ALL, UNIFORM };
    Emitter *e = p->e;
    int mode = ptx_choose(p, "ballot any all uni");
    if (mode < 0 || !ptx_has(p, "b32 pred"))
        ptx_fail(p, "it needs a mode and a type");
    IrInst *members = take_members(p, 2), *truth = ptx_read(p, 1, IR_I1);
    if (mode == BALLOT || mode == ANY) {
        IrInst *yes = ballot(e, truth, members);
        ptx_write(p, mode == BALLOT ? yes : emit_is_nonzero(e, yes));
        return;
    }
    IrInst *no = ballot(e, emit_binary_const(e, IR_XOR, truth, 1), members);
    IrInst *fails = emit_is_nonzero(e, no);
    if (mode == UNIFORM)
        fails = ir_binary(&e->b, IR_AND, fails, emit_is_nonzero(e, ballot(e, truth, members)));
    ptx_write(p, emit_binary_const(e, IR_XOR, fails, 1));
}

static void translate_activemask(Ptx *p)
{
    ptx_has(p, "b32");
    ptx_write(p, ir_active_lanes(&p->e->b));
}

static void translate_match(Ptx *p)
{
    Emitter *e = p->e;
    int needs_all = ptx_choose(p, "any all"), is_wide = ptx_choose(p, "b32 b64");
    IrInst *members = take_members(p, 2);
    if (needs_all < 0 || is_wide < 0 || !members)
        ptx_fail(p, "it needs a mode, .sync, and .b32 or .b64");
    IrInst *value = ptx_read(p, 1, is_wide ? IR_I64 : IR_I32);
    if (!needs_all) {
        ptx_write(p, ir_build(&e->b, IR_MATCH, IR_I32, 2, (IrInst *[]){value, members}));
        return;
    }
    IrInst *present = ballot(e, emit_const(e, IR_I1, 1), members), *first = ir_unary(&e->b, IR_CTZ, present);
    IrInst *differences = emit_const(e, IR_I32, 0);
    for (uint32_t i = 0; i <= (uint32_t)is_wide; i++) {
        IrInst *own = is_wide ? ir_extract(&e->b, IR_I32, value, i) : value;
        IrInst *other = ir_among(ir_binary(&e->b, IR_SHUFFLE, own, first), members);
        differences = emit_binary(e, IR_OR, differences, ir_binary(&e->b, IR_XOR, own, other), 0);
    }
    IrInst *dissenters = ballot(e, emit_is_nonzero(e, differences), members);
    IrInst *all_agree = ir_compare(&e->b, IR_EQUAL, dissenters, emit_const(e, IR_I32, 0));
    ptx_write(p, ir_select(&e->b, all_agree, present, emit_const(e, IR_I32, 0)));
    write_second_result(p, all_agree);
}

static void translate_redux(Ptx *p)
{
    static const IrAtomic ways[][2] = {{IR_ATOMIC_ADD, IR_ATOMIC_ADD},   {IR_ATOMIC_UMIN, IR_ATOMIC_SMIN},
                                       {IR_ATOMIC_UMAX, IR_ATOMIC_SMAX}, {IR_ATOMIC_AND, IR_ATOMIC_AND},
                                       {IR_ATOMIC_OR, IR_ATOMIC_OR},     {IR_ATOMIC_XOR, IR_ATOMIC_XOR}};
    int way = ptx_choose(p, "add min max and or xor");
    PtxType type = ptx_type(p);
    IrInst *members = take_members(p, 2);
    if (way < 0 || type.ir != IR_I32 || !members)
        ptx_fail(p, "it needs .sync, an operation, and an integer type of 32 bits");
    IrInst *total = ir_binary(&p->e->b, IR_REDUCE, ptx_read(p, 1, IR_I32), members);
    total->as.index = ways[way][type.is_signed];
    ptx_write(p, total);
}

/* Barriers. */

/* `bar.sync 1, 64`, `bar.arrive 1, 64` and `bar.red.popc.u32 d, 1, 64, p`; only the second needs its count. */
static void translate_barrier(Ptx *p)
{
    enum { SYNC, ARRIVE, REDUCE };
    enum { COUNT, ALL, ANY };
    Emitter *e = p->e;
    int mode = ptx_choose(p, "sync arrive red");
    if (mode == SYNC && ptx_has(p, "warp")) {
        ir_convert(&e->b, IR_WARP_SYNC, IR_VOID, ptx_read(p, 0, IR_I32));
        return;
    }
    int reduction = mode == REDUCE ? ptx_choose(p, "popc and or") : COUNT;
    if (mode < 0 || reduction < 0 || (mode == REDUCE && !ptx_has(p, reduction == COUNT ? "u32" : "pred")))
        ptx_fail(p, "it needs .sync, .arrive, or .red with an operation and its type");
    ptx_has(p, "cta");
    bool is_aligned = ptx_has(p, "aligned") || ptx_is(p, "bar");

    uint32_t next = mode == REDUCE;
    IrInst *number = ptx_read(p, next++, IR_I32);
    bool has_count = mode == ARRIVE || p->operands.count > next + (mode == REDUCE);
    IrInst *threads = has_count ? ptx_read(p, next++, IR_I32) : emit_const(e, IR_I32, 0);
    IrInst *vote = mode == REDUCE ? ptx_read(p, next, IR_I1) : emit_const(e, IR_I1, 0);
    if (number->op == IR_CONST && number->as.bits > 15)
        ptx_fail(p, "barriers are numbered from 0 to 15");
    if (threads->op == IR_CONST && threads->as.bits % 32)
        ptx_fail(p, "its count of threads must be a multiple of 32");
    if (reduction == ALL)
        vote = emit_binary_const(e, IR_XOR, vote, 1);

    IrInst *operands[] = {emit_binary_const(e, IR_AND, number, 15), threads, vote, emit_const(e, IR_I32, UINT32_MAX)};
    IrInst *votes = ir_build(&e->b, IR_NAMED_BARRIER, IR_I32, is_aligned ? 3 : 4, operands);
    votes->as.index = mode == ARRIVE ? IR_ARRIVE_ONLY : IR_ARRIVE_AND_WAIT;
    if (mode == REDUCE && reduction == COUNT)
        ptx_write(p, votes);
    else if (mode == REDUCE)
        ptx_write(p, ir_compare(&e->b, reduction == ALL ? IR_EQUAL : IR_NOT_EQUAL, votes, emit_const(e, IR_I32, 0)));
}

bool ptx_sync(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"activemask", translate_activemask},
        {"bar barrier", translate_barrier},
        {"fence membar", translate_fence},
        {"match", translate_match},
        {"redux", translate_redux},
        {"shfl", translate_shfl},
        {"vote", translate_vote},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
