/* block.c - finds the steps of a block, and writes the function that runs them. */
#include "sim/translate/block.h"
#include "sim/translate/quick.h"
#include "sim/vector.h"

/* How far it looks for a register's next use. */
enum { LOOKAHEAD = 24 };
#define CALLERS_STACK R12

static bool uses_lanes(const Step *step)
{
    IsaUnit unit = isa_info(step->inst->op)->unit;
    return unit != UNIT_SALU && unit != UNIT_SMEM;
}

static bool writes_exec(const Step *step)
{
    const IsaInst *inst = step->inst;
    Operand exec = operand_sgpr(SGPR_EXEC, 1);
    return isa_has(inst->op, ISA_WRITES_EXEC) || operands_overlap(inst->dst[0], exec) ||
           operands_overlap(inst->dst[1], exec);
}

/* After EXEC changes, only scalar steps may follow: the key says nothing of the new lanes. */
static void find_steps(Block *block, Step *step, unsigned limit)
{
    bool has_new_exec = false;
    block->count = 0;
    while (step && block->count < limit && step->vgpr_end <= block->wave->launch->vgprs &&
           !(has_new_exec && uses_lanes(step))) {
        block->steps[block->count++] = step;
        has_new_exec |= writes_exec(step);
        step = step->family == FAMILY_CONTROL ? NULL : code_step_after(step);
    }
}

/* Whether its results owe nothing to what their registers held, unless those are among its sources. */
static bool replaces_results(const Step *step)
{
    if (step->family == FAMILY_VECTOR)
        return !step->inst->dpp.kind && !has_half_result(step->inst);
    return step->family == FAMILY_SCALAR || step->family == FAMILY_MEMORY;
}

static bool is_among(const Operand *operands, size_t count, Operand reg)
{
    for (size_t i = 0; i < count; i++)
        if (operands_overlap(operands[i], reg))
            return true;
    return false;
}

bool block_needs(const Block *block, unsigned from, Operand reg)
{
    bool is_scc = operands_overlap(reg, operand_sgpr(SGPR_SCC, 1));
    if (operands_overlap(reg, operand_sgpr(SGPR_EXEC, 1)))
        return true;
    for (unsigned i = from; i < MIN(block->count, from + LOOKAHEAD); i++) {
        const Step *step = block->steps[i];
        bool is_written = false;
        if (step->family == FAMILY_CONTROL)
            return step->inst->op != ISA_s_endpgm;
        for (const IsaInst *inst = step->inst; inst <= step->inst + step->inst->is_dual; inst++) {
            if (is_among(inst->src, COUNT_OF(inst->src), reg) || (is_scc && isa_has(inst->op, ISA_READS_SCC)))
                return true;
            is_written |=
                is_among(inst->dst, COUNT_OF(inst->dst), reg) || (is_scc && isa_has(inst->op, ISA_WRITES_SCC));
        }
        if (is_written)
            return !replaces_results(step);
    }
    return true;
}

static void write_entry(Assembler *as)
{
    x86_push(as, WAVE);
    x86_push(as, VGPRS);
    x86_push(as, CALLERS_STACK);
    x86_op(as, X86_MOV, BITS_64, CALLERS_STACK, in_register(RSP));
    x86_number_op(as, X86_SUB_NUMBER, BITS_64, in_register(RSP), sizeof(Frame));
    x86_number_op(as, X86_AND_NUMBER, BITS_64, in_register(RSP), -2 * YMM_BYTES);
    x86_op(as, X86_MOV, BITS_64, WAVE, in_register(RDI));
    x86_op(as, X86_MOV, BITS_64, VGPRS, in_memory(WAVE, NO_REGISTER, offsetof(Wave, vgpr)));
}

/* The flow is in RAX. */
static void write_exit(Assembler *as)
{
    x86_op(as, X86_MOV, BITS_64, RSP, in_register(CALLERS_STACK));
    x86_pop(as, CALLERS_STACK);
    x86_pop(as, VGPRS);
    x86_pop(as, WAVE);
    x86_return(as);
}

static void write_flow(Assembler *as, Flow flow)
{
    x86_load_number(as, RAX, flow);
    write_exit(as);
}

/* The code starts with an exit, for the handlers that do not go on. */
static void write_call(Assembler *as, const Step *step)
{
    Handler *quick = quick_handler(step);
    x86_op(as, X86_MOV, BITS_64, RDI, in_register(WAVE));
    x86_load_number(as, RSI, (uintptr_t)step);
    x86_call(as, (uintptr_t)(quick ? quick : step->run));
    x86_op(as, X86_TEST, BITS_32, RAX, in_register(RAX));
    x86_jump(as, IF_NOT_EQUAL, as->start);
}

/* A block that branches to its own start goes round without leaving, while the turn lasts and its key holds. */
static void write_loop(Block *block, const uint8_t *top)
{
    Assembler *as = &block->as;
    Place branches_left = in_memory(WAVE, NO_REGISTER, offsetof(Wave, branches_left));
    x86_number_op(as, X86_CMP_NUMBER, BITS_32, sgpr_place(SGPR_EXEC), -1);
    uint8_t *has_other_key = x86_leap(as, wave_exec(block->wave) == UINT32_MAX ? IF_NOT_EQUAL : IF_EQUAL);
    x86_number_op(as, X86_CMP_NUMBER, BITS_32, branches_left, 1);
    uint8_t *ends_turn = x86_leap(as, IF_EQUAL);
    x86_number_op(as, X86_SUB_NUMBER, BITS_32, branches_left, 1);
    x86_jump(as, ALWAYS, top);
    x86_land(as, has_other_key);
    x86_land(as, ends_turn);
}

static void write_branch(Block *block, const Step *step, const uint8_t *top)
{
    Assembler *as = &block->as;
    BranchTest test = control_branch_test(step->inst->op);
    uint8_t *not_taken = NULL;
    if (test.is_conditional) {
        x86_number_op(as, X86_CMP_NUMBER, BITS_32, sgpr_place(test.sgpr), 0);
        not_taken = x86_leap(as, test.wants_zero ? IF_NOT_EQUAL : IF_EQUAL);
    }
    if (step_branch_target(step) == block->steps[0]->pc)
        write_loop(block, top);
    write_flow(as, FLOW_BRANCH);
    if (not_taken)
        x86_land(as, not_taken);
}

/* Lets a step that touches only SGPRs go before the run. */
static void overtake_run(Block *block, const IsaInst *inst)
{
    for (unsigned i = 0; i < COUNT_OF(inst->src); i++)
        run_settle(block, inst->src[i]);
    if (isa_has(inst->op, ISA_READS_EXEC | ISA_WRITES_EXEC))
        run_end(block);
    run_yield(block, inst->dst[0]);
    if (isa_has(inst->op, ISA_WRITES_SCC))
        run_yield(block, operand_sgpr(SGPR_SCC, 1));
}

static void translate_step(Block *block, const Step *step, const uint8_t *top)
{
    const IsaInst *inst = step->inst;
    if (step->family == FAMILY_TIMING || (step->family == FAMILY_VECTOR && vector_step_translate(block, step)))
        return;
    if (step->family == FAMILY_CONTROL || uses_lanes(step)) {
        run_end(block);
        run_yield(block, inst->dst[1]);
    }
    overtake_run(block, inst);
    if (isa_has(inst->op, ISA_BRANCHES))
        write_branch(block, step, top);
    else if (inst->op == ISA_s_endpgm)
        write_flow(&block->as, FLOW_END);
    else if (step->family != FAMILY_SCALAR || !scalar_step_translate(block, step))
        write_call(&block->as, step);
}

const uint8_t *block_translate(Block *block, Step *first, unsigned step_limit)
{
    Assembler *as = &block->as;
    block->lanewise.graph = &block->graph;
    block->lanewise.terms = &block->terms;
    memset(block->sgprs, 0, sizeof block->sgprs);
    find_steps(block, first, step_limit);
    run_begin(block);

    write_exit(as);
    const uint8_t *entry = as->next;
    write_entry(as);
    const uint8_t *top = as->next;
    for (block->now = 0; block->now < block->count; block->now++)
        translate_step(block, block->steps[block->now], top);
    run_end(block);
    write_flow(as, FLOW_NEXT);
    return entry;
}
