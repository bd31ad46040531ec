/* hazards.c - the hazards and errata of docs/isa.md, on the instructions that a wave runs. */
#include "sim/isa_check/isa_check.h"

#define HAZARD "hardware hazard"

enum { LEAST_PRELOADED_SGPRS = 16, VALUS_AFTER_TRANSCENDENTAL = 6, MAX_CLAUSE = 32 };
enum { MESSAGE_DEALLOC_VGPRS = 3, TRAP_ABORT = 2 };

static const uint64_t vcc_bits = (uint64_t)3 << (SGPR_VCC - 64);

static bool has_erratum(const Wave *wave, uint32_t erratum)
{
    return (wave->launch->processor->traits & erratum) != 0;
}

void hazards_check_descriptor(const Wave *wave, const Step *first)
{
    uint32_t rsrc2 = wave->launch->descriptor.rsrc2;
    unsigned preloaded = (rsrc2 >> RSRC2_USER_SGPR_SHIFT & 31) + count_ones(rsrc2 >> RSRC2_WORKGROUP_ID_SHIFT & 15);
    if (has_erratum(wave, ERRATUM_INIT16) && preloaded < LEAST_PRELOADED_SGPRS)
        isa_check_report(wave, HAZARD, first, "starts a kernel that preloads fewer than 16 SGPRs", NULL);
}

/* GFX12's SGPR hazard. */

static void settle(WaveHazards *hazards, unsigned fields)
{
    if (fields & DEPCTR_VA_VDST)
        hazards->transcendentals[0].step = hazards->transcendentals[1].step = NULL;
    if (fields & DEPCTR_SA_SDST)
        hazards->by_salu.sgprs[0] = hazards->by_salu.sgprs[1] = 0;
    if (fields & DEPCTR_VA_VCC)
        hazards->by_valu.sgprs[1] &= ~vcc_bits;
    if (fields & DEPCTR_VA_SDST) {
        hazards->by_valu.sgprs[0] = 0;
        hazards->by_valu.sgprs[1] &= vcc_bits;
    }
}

static unsigned awaited_fields(const IsaInst *inst)
{
    static const unsigned fields[] = {DEPCTR_SA_SDST, DEPCTR_VA_VCC, DEPCTR_VA_SDST, DEPCTR_VA_VDST};
    unsigned awaited = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        awaited |= (unsigned)inst->imm & fields[i] ? 0 : fields[i];
    return awaited;
}

static bool reads_any(const StepFacts *facts, const uint64_t sgprs[2])
{
    return facts->reads.words[0] & sgprs[0] || facts->reads.words[1] & sgprs[1];
}

static void follow_sgprs(WaveHazards *hazards, const Wave *wave, const Step *step, bool is_valu)
{
    const StepFacts *facts = facts_of(step);
    if (reads_any(facts, hazards->by_salu.sgprs))
        isa_check_report(wave, HAZARD, step, "needs an s_wait_alu after", hazards->by_salu.newest);
    if (is_valu && reads_any(facts, hazards->by_valu.sgprs))
        isa_check_report(wave, HAZARD, step, "needs an s_wait_alu after", hazards->by_valu.newest);
    /* A SALU that reads any SGPR waits for all of the VALU's writes of that kind. */
    if (!is_valu && reads_any(facts, (uint64_t[]){UINT64_MAX, low_mask(SGPR_COUNT - 64)}))
        settle(hazards, DEPCTR_VA_SDST);
    if (!is_valu && facts->reads.words[1] & vcc_bits)
        settle(hazards, DEPCTR_VA_VCC);
    /* LLVM takes the return address to be settled by the jump. */
    if (step->inst->op == ISA_s_swappc_b64)
        return;
    UnsettledWrites *writes = is_valu ? &hazards->by_valu : &hazards->by_salu;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t reads = is_valu ? facts->reads.words[i] & low_mask(i ? HAZARDOUS_SGPRS - 64 : 64) : 0;
        hazards->marked[i] |= ((reads | reads >> 1) & 0x5555555555555555) * 3;
        writes->sgprs[i] |= facts->writes.words[i] & hazards->marked[i];
        if (facts->writes.words[i] & hazards->marked[i])
            writes->newest = step;
    }
}

/* Its zero-extended result will do for a jump, but for no address of data. */
static void follow_program_counter(WaveHazards *hazards, const Wave *wave, const Step *step)
{
    const StepFacts *facts = facts_of(step);
    RegisterRange high = {(uint16_t)(hazards->getpc->inst->dst[0].reg + 1), 1};
    IsaOp op = step->inst->op;
    if (!register_set_meets(&facts->named, high) || op == ISA_s_addc_u32)
        return;
    if (register_set_meets(&facts->reads, high) && op != ISA_s_sext_i32_i16 && op != ISA_s_setpc_b64)
        isa_check_report(wave, HAZARD, step, "needs the sign extended after", hazards->getpc);
    hazards->getpc = NULL;
}

/* The vector unit. */

static void follow_transcendentals(WaveHazards *hazards, const Wave *wave, const Step *step)
{
    for (unsigned i = 0; i < 2; i++) {
        const Step *slow = hazards->transcendentals[i].step;
        if (slow && hazards->valu_count - hazards->transcendentals[i].valu_count <= VALUS_AFTER_TRANSCENDENTAL &&
            register_set_meets(&facts_of(step)->reads, facts_of(slow)->result))
            isa_check_report(wave, HAZARD, step, "comes too soon after", slow);
    }
    if (isa_has(step->inst->op, ISA_TRANSCENDENTAL)) {
        hazards->transcendentals[1] = hazards->transcendentals[0];
        hazards->transcendentals[0].step = step;
        hazards->transcendentals[0].valu_count = hazards->valu_count;
    }
}

/* Compilers let the result overlap the addend's high half where they have no use for its own. */
static bool overwrites_source(const IsaInst *inst)
{
    return operands_overlap(inst->dst[0], inst->src[0]) || operands_overlap(inst->dst[0], inst->src[1]) ||
           operands_overlap(inst->dst[0], (Operand){.kind = inst->src[2].kind, .width = 1, .reg = inst->src[2].reg});
}

static void follow_valu(WaveHazards *hazards, const Wave *wave, const Step *step)
{
    const StepFacts *facts = facts_of(step);
    const IsaInst *inst = step->inst;
    const Step *last = hazards->last_valu;
    hazards->valu_count++;
    if (has_erratum(wave, ERRATUM_TRANS_USE))
        follow_transcendentals(hazards, wave, step);
    if ((inst->op == ISA_v_mad_u64_u32 || inst->op == ISA_v_mad_i64_i32) && has_erratum(wave, ERRATUM_MAD_FORWARD) &&
        overwrites_source(inst))
        isa_check_report(wave, HAZARD, step, "overwrites one of its sources", NULL);
    if (hazards->cmpx && (inst->op == ISA_v_permlane16_b32 || inst->op == ISA_v_permlanex16_b32))
        isa_check_report(wave, HAZARD, step, "needs a VALU between it and", hazards->cmpx);
    if (facts->info->cost == COST_MATRIX && last && facts_of(last)->info->cost == COST_MATRIX &&
        (operands_overlap(last->inst->dst[0], inst->src[0]) || operands_overlap(last->inst->dst[0], inst->src[1])))
        isa_check_report(wave, HAZARD, step, "needs a VALU between it and", last);
    if (facts->info->cost == COST_SCALAR_TRANS && facts->writes.words[1] & vcc_bits)
        isa_check_report(wave, HAZARD, step, "must not write VCC", NULL);
    if (inst->op != ISA_v_nop)
        hazards->cmpx = register_set_meets(&facts->writes, (RegisterRange){SGPR_EXEC, 1}) ? step : NULL;
    hazards->last_valu = step;
}

/* Memory instructions. */

static void check_gfx11_scratch(const Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    bool has_vector = inst->src[0].kind == OPERAND_VGPR, has_both = has_vector && inst->src[2].kind == OPERAND_SGPR;
    uint32_t scalar = (uint32_t)wave_read(wave, &inst->src[2]), signs = 0, low_sums = 0;
    EACH_LANE(i) {
        uint32_t vector = has_vector ? wave->vgpr[inst->src[0].reg].lane[i] : 0;
        uint32_t active = wave_exec(wave) & lane_bits[i] ? UINT32_MAX : 0;
        signs |= (vector | scalar) & active;
        low_sums |= (vector % 4 + (scalar + (uint32_t)inst->imm) % 4) & active;
    }
    /* Without an offset, a negative address is the program's own fault. */
    if (signs >> 31 && (has_both || inst->imm))
        isa_check_report(wave, HAZARD, step, "has a negative address register", NULL);
    else if (has_both && low_sums & 4)
        isa_check_report(wave, HAZARD, step, "has address registers whose sum carries out of bit 1", NULL);
}

/* 0 for what no clause may hold. */
static uint32_t clause_class(const Step *step)
{
    const IsaInfo *info = facts_of(step)->info;
    if (info->unit == UNIT_LDS || !isa_has(step->inst->op, ISA_ACCESSES_MEMORY))
        return 0;
    return (info->properties & ISA_ACCESSES_MEMORY) + (info->format == FORMAT_SCRATCH ? FORMAT_GLOBAL : info->format);
}

static void follow_clause(WaveHazards *hazards, const Wave *wave, const Step *step)
{
    const Step *previous = hazards->previous;
    if (!clause_class(step) || (previous != hazards->clause && clause_class(step) != clause_class(previous)))
        isa_check_report(wave, HAZARD, step, "does not belong in", hazards->clause);
    hazards->clause_left--;
}

static void follow_salu(WaveHazards *hazards, Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    if (inst->op == ISA_s_waitcnt_depctr) {
        settle(hazards, awaited_fields(inst));
    } else if (inst->op == ISA_s_clause) {
        hazards->clause = step;
        hazards->clause_left = (inst->imm & 63) + 1U;
        if (hazards->clause_left > MAX_CLAUSE)
            isa_check_report(wave, HAZARD, step, "is too long", NULL);
    } else if (inst->op == ISA_s_sendmsg && inst->imm == MESSAGE_DEALLOC_VGPRS) {
        if (!hazards->previous || hazards->previous->inst->op != ISA_s_nop)
            isa_check_report(wave, HAZARD, step, "needs an s_nop before it", NULL);
    } else if (inst->op == ISA_s_trap && inst->imm == TRAP_ABORT && has_erratum(wave, ERRATUM_TRAP2)) {
        const Step *next = code_step_at(step->code, wave, step->pc + step->size);
        if (next && next->inst->op != ISA_s_sendmsg_rtn_b32)
            isa_check_report(wave, HAZARD, step, "may fall through", NULL);
    }
}

void hazards_follow(WaveHazards *hazards, Wave *wave, const Step *step)
{
    const IsaInfo *info = facts_of(step)->info;
    bool is_gfx12 = wave->launch->processor->generation == GFX12;
    if (hazards->clause_left)
        follow_clause(hazards, wave, step);
    if (hazards->getpc)
        follow_program_counter(hazards, wave, step);
    if (is_gfx12 && (info->unit == UNIT_VALU || info->unit == UNIT_SALU))
        follow_sgprs(hazards, wave, step, info->unit == UNIT_VALU);
    if (info->unit == UNIT_VALU)
        follow_valu(hazards, wave, step);
    else if (info->unit == UNIT_SALU)
        follow_salu(hazards, wave, step);
    else if (info->unit == UNIT_SMEM)
        settle(hazards, DEPCTR_SA_SDST | DEPCTR_VA_SDST | DEPCTR_VA_VCC);
    else if (facts_of(step)->counters)
        settle(hazards, DEPCTR_VA_VDST);
    if (!is_gfx12 && info->format == FORMAT_SCRATCH)
        check_gfx11_scratch(wave, step);
    if (is_gfx12 && step->inst->op == ISA_s_getpc_b64)
        hazards->getpc = step;
    hazards->previous = step;
}
