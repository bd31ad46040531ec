/* control.c - branches, calls, barriers, traps, hardware registers, and the instructions that only affect timing. */
#include "sim/wave.h"

enum { HW_MODE = 1, HW_ID1 = 23, HW_ID2 = 24, HW_CYCLES = 29, HW_CYCLES_HIGH = 30 };
enum { MESSAGE_INTERRUPT = 1, MESSAGE_DEALLOC_VGPRS = 3, MESSAGE_GET_DOORBELL = 128, MESSAGE_GET_REALTIME = 131 };

static Flow unsupported(Wave *wave, const Step *step)
{
    return wave_fault(wave, step->pc, 0, SIM_ILLEGAL_INSTRUCTION, "%s with operand 0x%x is not simulated",
                      isa_name(step->inst->op, wave->launch->processor->generation), (uint16_t)step->inst->imm);
}

static Flow run_nothing(Wave *wave, const Step *step)
{
    (void)wave, (void)step;
    return FLOW_NEXT;
}

/* Every access is complete when its instruction ends, but the host may still reorder them between threads. */
static Flow run_wait(Wave *wave, const Step *step)
{
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return run_nothing(wave, step);
}

static Flow run_store_wait(Wave *wave, const Step *step)
{
    postponed_make(wave->group->postponed);
    return run_wait(wave, step);
}

static Flow run_cache_control(Wave *wave, const Step *step)
{
    postponed_make(wave->group->postponed);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return run_nothing(wave, step);
}

BranchTest control_branch_test(IsaOp op)
{
    switch (op) {
    case ISA_s_cbranch_scc0: return (BranchTest){true, true, SGPR_SCC};
    case ISA_s_cbranch_scc1: return (BranchTest){true, false, SGPR_SCC};
    case ISA_s_cbranch_vccz: return (BranchTest){true, true, SGPR_VCC};
    case ISA_s_cbranch_vccnz: return (BranchTest){true, false, SGPR_VCC};
    case ISA_s_cbranch_execz: return (BranchTest){true, true, SGPR_EXEC};
    case ISA_s_cbranch_execnz: return (BranchTest){true, false, SGPR_EXEC};
    default: return (BranchTest){false, false, 0};
    }
}

static Flow run_branch(Wave *wave, const Step *step)
{
    BranchTest test = control_branch_test(step->inst->op);
    return !test.is_conditional || (wave->sgpr[test.sgpr] == 0) == test.wants_zero ? FLOW_BRANCH : FLOW_NEXT;
}

/* s_getpc_b64, s_setpc_b64 and s_swappc_b64 differ in which operands they have. */
static Flow run_exchange_pc(Wave *wave, const Step *step)
{
    wave->jump_address = wave_read(wave, &step->inst->src[0]);
    wave_write(wave, &step->inst->dst[0], step->pc + step->size);
    return step->inst->op == ISA_s_getpc_b64 ? FLOW_NEXT : FLOW_JUMP;
}

static Flow run_barrier(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    if ((inst->op == ISA_s_barrier_signal && (uint32_t)wave_read(wave, &inst->src[0]) != UINT32_MAX) ||
        (inst->op == ISA_s_barrier_wait && (uint16_t)inst->imm != UINT16_MAX))
        return unsupported(wave, step);
    if (inst->op != ISA_s_barrier_wait)
        workgroup_signal_barrier(wave);
    if (inst->op == ISA_s_barrier_signal)
        return FLOW_NEXT;
    wave->awaited_barrier = MAX(wave->signalled_barrier, wave->awaited_barrier + 1);
    return FLOW_YIELD;
}

static Flow run_stop(Wave *wave, const Step *step)
{
    unsigned lane = wave_first_lane(wave);
    switch (step->inst->op) {
    case ISA_s_endpgm: return FLOW_END;
    case ISA_s_sleep: return FLOW_YIELD;
    case ISA_s_code_end:
        return wave_fault(wave, step->pc, lane, SIM_ILLEGAL_INSTRUCTION, "ran past the end of the code");
    default: return wave_fault(wave, step->pc, lane, SIM_TRAP, "the kernel trapped");
    }
}

/* The shader clock runs at 1 GHz and the constant-rate clock at 100 MHz, both in the host's time. */
static Flow run_message(Wave *wave, const Step *step)
{
    switch (step->inst->imm & 0xff) {
    case MESSAGE_DEALLOC_VGPRS: break;
    case MESSAGE_INTERRUPT: return run_stop(wave, step);
    case MESSAGE_GET_DOORBELL: wave_write(wave, &step->inst->dst[0], 0); break;
    case MESSAGE_GET_REALTIME: wave_write(wave, &step->inst->dst[0], host_nanoseconds() / 10); break;
    default: return unsupported(wave, step);
    }
    return FLOW_NEXT;
}

static void set_mode_bits(Wave *wave, unsigned offset, unsigned width, uint64_t value)
{
    uint64_t field = low_mask(width) << offset;
    wave->mode = (uint32_t)((wave->mode & ~field) | (value << offset & field));
}

static Flow run_float_mode(Wave *wave, const Step *step)
{
    set_mode_bits(wave, step->inst->op == ISA_s_round_mode ? MODE_ROUND_SHIFT : MODE_DENORMAL_SHIFT, 4,
                  (uint32_t)step->inst->imm);
    return FLOW_NEXT;
}

static Flow run_hardware_register(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    unsigned id = inst->imm & 63, offset = inst->imm >> 6 & 31, width = (inst->imm >> 11 & 31) + 1;
    bool is_gfx12 = wave->launch->processor->generation == GFX12;
    if (inst->op != ISA_s_getreg_b32) {
        if (id != HW_MODE)
            return unsupported(wave, step);
        set_mode_bits(wave, offset, width, wave_read(wave, &inst->src[0]));
        return FLOW_NEXT;
    }
    uint64_t value = 0;
    if (id == HW_MODE)
        value = wave->mode;
    else if (id == HW_CYCLES)
        value = host_nanoseconds() & low_mask(is_gfx12 ? 32 : 20);
    else if (id == HW_CYCLES_HIGH && is_gfx12)
        value = host_nanoseconds() >> 32;
    else if (id != HW_ID1 && id != HW_ID2)
        return unsupported(wave, step);
    wave_write(wave, &inst->dst[0], value >> offset & low_mask(width));
    return FLOW_NEXT;
}

/* A move whose source or destination is M0 registers further on. */
static Flow run_relative_move(Wave *wave, const Step *step)
{
    Operand result = step->inst->dst[0], source = step->inst->src[0];
    IsaOp op = step->inst->op;
    Operand *moved = op == ISA_s_movreld_b32 || op == ISA_s_movreld_b64 || op == ISA_v_movreld_b32 ? &result : &source;
    uint64_t first = (uint64_t)moved->reg + wave->sgpr[SGPR_M0];
    uint32_t count = moved->kind == OPERAND_VGPR ? wave->launch->vgprs : SGPR_COUNT;
    if (!operand_is_register(*moved) || first + moved->width > count)
        return FLOW_NEXT; /* compilers index with lanes' dead values, so this is no fault; the result is garbage */
    moved->reg = (uint32_t)first;
    if (result.kind == OPERAND_VGPR) {
        Row spare[2], value = *wave_rows(wave, &source, spare);
        row_merge(&wave->vgpr[result.reg], &value, wave_exec(wave));
    } else {
        wave_write(wave, &result, wave_read(wave, &source));
    }
    return FLOW_NEXT;
}

static Handler *handler_of(IsaOp op)
{
    if (isa_has(op, ISA_BRANCHES))
        return run_branch;
    /* clang-format off */
    switch (op) {
    case ISA_s_nop: case ISA_v_nop: case ISA_s_clause: case ISA_s_delay_alu: case ISA_s_waitcnt_depctr:
    case ISA_s_setprio: case ISA_s_set_inst_prefetch_distance: case ISA_s_icache_inv:
        return run_nothing;
    case ISA_s_waitcnt: case ISA_s_wait_loadcnt: case ISA_s_wait_samplecnt: case ISA_s_wait_bvhcnt:
    case ISA_s_wait_expcnt: case ISA_s_wait_dscnt: case ISA_s_wait_kmcnt: case ISA_s_wait_loadcnt_dscnt:
        return run_wait;
    case ISA_s_waitcnt_vscnt: case ISA_s_wait_storecnt: case ISA_s_wait_storecnt_dscnt: case ISA_s_wait_idle:
        return run_store_wait;
    case ISA_buffer_gl0_inv: case ISA_buffer_gl1_inv: case ISA_global_inv: case ISA_global_wb: case ISA_s_dcache_inv:
        return run_cache_control;
    case ISA_s_getpc_b64: case ISA_s_setpc_b64: case ISA_s_swappc_b64:
        return run_exchange_pc;
    case ISA_s_barrier: case ISA_s_barrier_signal: case ISA_s_barrier_wait:
        return run_barrier;
    case ISA_s_endpgm: case ISA_s_sleep: case ISA_s_code_end: case ISA_s_trap: case ISA_s_sethalt:
        return run_stop;
    case ISA_s_sendmsg: case ISA_s_sendmsg_rtn_b32: case ISA_s_sendmsg_rtn_b64:
        return run_message;
    case ISA_s_round_mode: case ISA_s_denorm_mode:
        return run_float_mode;
    case ISA_s_getreg_b32: case ISA_s_setreg_b32: case ISA_s_setreg_imm32_b32:
        return run_hardware_register;
    case ISA_s_movrels_b32: case ISA_s_movrels_b64: case ISA_s_movreld_b32: case ISA_s_movreld_b64:
    case ISA_v_movrels_b32: case ISA_v_movreld_b32:
        return run_relative_move;
    default:
        return NULL;
    }
    /* clang-format on */
}

bool control_prepare(Step *step)
{
    step->run = step->inst->dpp.kind ? NULL : handler_of(step->inst->op);
    if (step->run == run_nothing || step->run == run_wait)
        step->family = FAMILY_TIMING;
    else if (step->run == run_store_wait || step->run == run_cache_control)
        step->family = FAMILY_FENCE;
    return step->run != NULL;
}
