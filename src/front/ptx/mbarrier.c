/* PTX's mbarrier: a barrier that is an object in shared memory, and counts single threads. Here it is one word:
 *
 *     bit 63: the phase      bits 32 to 51: the arrivals that a phase needs      bits 0 to 19: those still pending
 *
 * An arrival counts down, and the last one refills the count and flips the phase. The state that an arrival returns
 * is the word as it was before. The program writes the loop that waits. */
#include "front/ptx/ptx.h"

enum { COUNT_MASK = (1 << 20) - 1, EXPECTED_SHIFT = 32, PHASE_SHIFT = 63 };

static IrInst *read_address(Ptx *p, uint32_t index)
{
    IrType space = ptx_has(p, "shared shared::cta") ? IR_PTR_SHARED : IR_PTR;
    return emit_convert(p->e, IR_SPACECAST, IR_PTR_SHARED, ptx_address(p, index, space, 8).address);
}

static IrInst *read_count(Ptx *p, uint32_t index)
{
    return ptx_coerce(p->e, ptx_read(p, index, IR_I32), IR_I64);
}

static IrInst *field(Emitter *e, IrInst *word, uint32_t shift)
{
    return emit_binary_const(e, IR_AND, emit_binary_const(e, IR_LSHR, word, shift), COUNT_MASK);
}

static IrInst *in_both_fields(Emitter *e, IrInst *count)
{
    return emit_binary(e, IR_OR, count, emit_binary_const(e, IR_SHL, count, EXPECTED_SHIFT), 0);
}

/* A thread that drops out is not expected in later phases. */
static IrInst *arrive(Emitter *e, IrInst *address, IrInst *count, bool drops_out)
{
    IrInst *step = drops_out ? in_both_fields(e, count) : count;
    IrInst *before = ir_atomic(&e->b, IR_ATOMIC_SUB, IR_SCOPE_BLOCK, address, step, NULL);
    before->as.memory.order = IR_ORDER_RELEASE;
    IrInst *after = emit_binary(e, IR_SUB, before, step, 0);
    IrBlock *completion = new_block(e), *done = new_block(e);
    emit_branch(e, emit_is_nonzero(e, field(e, after, 0)), done, completion);
    start_block(e, completion);
    IrInst *refill = emit_binary_const(e, IR_OR, field(e, after, EXPECTED_SHIFT), (uint64_t)1 << PHASE_SHIFT);
    ir_atomic(&e->b, IR_ATOMIC_ADD, IR_SCOPE_BLOCK, address, refill, NULL);
    enter_block(e, done);
    return before;
}

static void translate_arrive(Ptx *p, bool drops_out)
{
    ptx_has(p, "noComplete");
    ptx_has(p, "release");
    IrInst *count = p->operands.count > 2 ? read_count(p, 2) : emit_const(p->e, IR_I64, 1);
    ptx_write(p, arrive(p->e, read_address(p, 1), count, drops_out));
}

/* A phase is over once the barrier is in another. */
static void translate_test(Ptx *p)
{
    Emitter *e = p->e;
    ptx_has(p, "acquire");
    IrInst *awaited = ptx_has(p, "parity") ? emit_binary_const(e, IR_AND, read_count(p, 2), 1)
                                           : field(e, ptx_read(p, 2, IR_I64), PHASE_SHIFT);
    IrInst *word = ir_load(&e->b, IR_I64, read_address(p, 1), 8);
    ptx_set_order(p, word, (PtxOrdering){IR_ORDER_ACQUIRE, IR_SCOPE_BLOCK, false});
    ptx_write(p, ir_compare(&e->b, IR_NOT_EQUAL, field(e, word, PHASE_SHIFT), awaited));
}

/* `cp.async.mbarrier.arrive` arrives when the thread's copies are done, which they are already. Without .noinc it
 * would first add the arrival that it then makes. */
static void translate_copies_done(Ptx *p)
{
    if (!ptx_has(p, "async") || !ptx_has(p, "arrive"))
        ptx_fail(p, "this instruction is not supported");
    IrInst *address = read_address(p, 0);
    if (ptx_has(p, "noinc"))
        arrive(p->e, address, emit_const(p->e, IR_I64, 1), false);
    else
        ir_fence(&p->e->b, IR_SCOPE_BLOCK, IR_ORDER_RELEASE);
}

static void translate_mbarrier(Ptx *p)
{
    enum { INIT, INVALIDATE, ARRIVE, DROP, TEST, PENDING };
    Emitter *e = p->e;
    ptx_has(p, "cta");
    switch (ptx_choose(p, "init inval arrive arrive_drop test_wait pending_count")) {
    case INIT: ir_store(&e->b, read_address(p, 0), in_both_fields(e, read_count(p, 1)), 8); break;
    case INVALIDATE: read_address(p, 0); break;
    case ARRIVE: translate_arrive(p, false); break;
    case DROP: translate_arrive(p, true); break;
    case TEST: translate_test(p); break;
    case PENDING: ptx_write(p, ptx_coerce(e, field(e, ptx_read(p, 1, IR_I64), 0), IR_I32)); break;
    default: ptx_fail(p, "this instruction is not supported");
    }
}

bool ptx_mbarrier(Ptx *p)
{
    if (ptx_is(p, "mbarrier"))
        translate_mbarrier(p);
    else if (ptx_is(p, "cp") && ptx_has(p, "mbarrier"))
        translate_copies_done(p);
    else
        return false;
    if (!ptx_has(p, "b64"))
        ptx_fail(p, "it needs .b64");
    return true;
}
