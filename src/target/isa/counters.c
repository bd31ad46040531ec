/* counters.c - packs the limits of a wait into the instructions of each generation, and reads them back. */
#include "target/isa/counters.h"

enum { VMCNT_SHIFT = 10, LGKMCNT_SHIFT = 4, NO_EXPORT_WAIT = 7, PAIRED_SHIFT = 8 };

static const IsaOp gfx12_waits[COUNTER_COUNT] = {ISA_s_wait_loadcnt, ISA_s_wait_storecnt, ISA_s_wait_dscnt,
                                                 ISA_s_wait_kmcnt};

static uint8_t limit_in(int32_t imm, unsigned shift)
{
    unsigned limit = (uint32_t)imm >> shift & COUNTER_MAX;
    return (uint8_t)(limit == COUNTER_MAX ? COUNTER_NO_WAIT : limit);
}

CounterWait counter_wait_of(const IsaInst *inst)
{
    CounterWait wait = COUNTER_WAIT_NONE;
    switch (inst->op) {
    case ISA_s_wait_idle: return (CounterWait){{0}};
    case ISA_s_waitcnt:
        wait.limit[COUNTER_LOAD] = limit_in(inst->imm, VMCNT_SHIFT);
        wait.limit[COUNTER_LDS] = wait.limit[COUNTER_SCALAR] = limit_in(inst->imm, LGKMCNT_SHIFT);
        break;
    case ISA_s_wait_loadcnt: wait.limit[COUNTER_LOAD] = limit_in(inst->imm, 0); break;
    case ISA_s_waitcnt_vscnt:
    case ISA_s_wait_storecnt: wait.limit[COUNTER_STORE] = limit_in(inst->imm, 0); break;
    case ISA_s_wait_dscnt: wait.limit[COUNTER_LDS] = limit_in(inst->imm, 0); break;
    case ISA_s_wait_kmcnt: wait.limit[COUNTER_SCALAR] = limit_in(inst->imm, 0); break;
    case ISA_s_wait_loadcnt_dscnt:
    case ISA_s_wait_storecnt_dscnt:
        wait.limit[inst->op == ISA_s_wait_loadcnt_dscnt ? COUNTER_LOAD : COUNTER_STORE] =
            limit_in(inst->imm, PAIRED_SHIFT);
        wait.limit[COUNTER_LDS] = limit_in(inst->imm, 0);
        break;
    default: break;
    }
    return wait;
}

static unsigned gfx11_instructions(const uint8_t *limit, IsaInst *insts)
{
    unsigned count = 0;
    int vmcnt = MIN(limit[COUNTER_LOAD], COUNTER_MAX);
    int lgkmcnt = MIN(MIN(limit[COUNTER_LDS], limit[COUNTER_SCALAR]), COUNTER_MAX);
    if (vmcnt < COUNTER_MAX || lgkmcnt < COUNTER_MAX)
        insts[count++] =
            (IsaInst){.op = ISA_s_waitcnt, .imm = vmcnt << VMCNT_SHIFT | lgkmcnt << LGKMCNT_SHIFT | NO_EXPORT_WAIT};
    if (limit[COUNTER_STORE] != COUNTER_NO_WAIT)
        insts[count++] =
            (IsaInst){.op = ISA_s_waitcnt_vscnt, .imm = limit[COUNTER_STORE], .src = {operand_sgpr(SGPR_NULL, 1)}};
    return count;
}

static unsigned gfx12_instructions(uint8_t *limit, IsaInst *insts)
{
    unsigned count = 0;
    Counter partner = limit[COUNTER_LOAD] != COUNTER_NO_WAIT ? COUNTER_LOAD : COUNTER_STORE;
    if (limit[COUNTER_LDS] != COUNTER_NO_WAIT && limit[partner] != COUNTER_NO_WAIT) {
        insts[count++] = (IsaInst){.op = partner == COUNTER_LOAD ? ISA_s_wait_loadcnt_dscnt : ISA_s_wait_storecnt_dscnt,
                                   .imm = limit[partner] << PAIRED_SHIFT | limit[COUNTER_LDS]};
        limit[partner] = limit[COUNTER_LDS] = COUNTER_NO_WAIT;
    }
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (limit[counter] != COUNTER_NO_WAIT)
            insts[count++] = (IsaInst){.op = (uint16_t)gfx12_waits[counter], .imm = limit[counter]};
    return count;
}

unsigned counter_wait_instructions(Generation generation, CounterWait wait, IsaInst insts[COUNTER_COUNT])
{
    return generation == GFX11 ? gfx11_instructions(wait.limit, insts) : gfx12_instructions(wait.limit, insts);
}
