/* Adds what had to wait for both banks to be allocated: the places of spilled values, the saving of registers for the
 * caller, moving the stack pointer around a call, and reaching offsets that are too large for an instruction.
 *
 * A spilled VGPR lives in the frame. A spilled SGPR lives in one lane of a further VGPR, a holder, which is written
 * whatever EXEC holds. So a callable function saves all lanes of its holders, which may belong to its caller, and a
 * caller saves the active lanes of those that a callee overwrites. None of this code touches SCC. */
#include "back/mir/passes.h"

typedef enum { SAVE, RESTORE } Direction;

typedef struct {
    MirFunc *fn;
    MirBuilder out;
    Clobbers by_callees, saved;
    Operand holders;
    uint32_t spills, saved_vgprs, callers_holders, own_holders; /* offsets in the frame */
} Framer;

static Operand stack_pointer(void)
{
    return operand_sgpr(CALL_STACK_POINTER, 1);
}

static void move_vgprs(Framer *f, Direction direction, Operand vgprs, uint32_t offset, DebugKind why)
{
    for (unsigned word = 0; word < vgprs.width; word += WIDEST_VECTOR_ACCESS) {
        Operand part = operand_part(vgprs, word, MIN(WIDEST_VECTOR_ACCESS, vgprs.width - word));
        MirInst *access = (direction == SAVE ? mir_frame_store : mir_frame_load)(&f->out, part, offset + 4 * word);
        mir_note_move(f->fn, access, why, part.width);
    }
}

static void move_sgprs(Framer *f, Direction direction, Operand sgprs, uint32_t slot, DebugKind why)
{
    for (unsigned word = 0; word < sgprs.width; word++, slot++) {
        Operand sgpr = operand_part(sgprs, word, 1), holder = operand_part(f->holders, slot / WAVE_LANES, 1);
        Operand lane = operand_word(slot % WAVE_LANES);
        if (direction == SAVE)
            mir_emit(&f->out, ISA_v_writelane_b32, holder, sgpr, lane)->isa.src[2] = holder;
        else
            mir_emit(&f->out, ISA_v_readlane_b32, sgpr, holder, lane);
        mir_note_move(f->fn, VEC_LAST(f->out.insts), why, 1);
    }
}

static void move_spilled(Framer *f, Direction direction, Operand registers, uint32_t slot)
{
    DebugKind why = direction == SAVE ? DEBUG_SPILL : DEBUG_RELOAD;
    if (registers.kind == OPERAND_VGPR)
        move_vgprs(f, direction, registers, f->spills + 4 * slot, why);
    else
        move_sgprs(f, direction, registers, slot, why);
}

/* The SGPRs take the last lanes of the holders. */
static void move_callee_saved(Framer *f, Direction direction)
{
    for (uint32_t reg = 0, slot = f->fn->spilled_sgprs; reg < SGPR_SPARE; reg++)
        if (bank_set_has(&f->saved.sgprs, reg))
            move_sgprs(f, direction, operand_sgpr(reg, 1), --slot, DEBUG_CALL_FRAME);
    for (uint32_t reg = 0, offset = f->saved_vgprs; reg < MAX_VGPRS; reg++) {
        Operand run = operand_vgpr(reg, bank_set_next_free(&f->saved.vgprs, reg) - reg);
        move_vgprs(f, direction, run, offset, DEBUG_CALL_FRAME);
        offset += 4 * run.width;
        reg += run.width;
    }
}

/* Meanwhile EXEC is kept in VCC_HI, which is free at a function's entry and exit. */
static void move_callers_holders(Framer *f, Direction direction)
{
    Operand saved_exec = operand_sgpr(SGPR_VCC_HI, 1);
    if (!f->holders.width)
        return;
    mir_emit(&f->out, ISA_s_or_saveexec_b32, saved_exec, operand_word(UINT32_MAX), NO_OPERAND);
    move_vgprs(f, direction, f->holders, f->callers_holders, DEBUG_CALL_FRAME);
    mir_copy(&f->out, operand_exec(), saved_exec);
}

static bool overwrites_any(const BankSet *clobbered, Operand run)
{
    for (unsigned word = 0; word < run.width; word++)
        if (bank_set_has(clobbered, run.reg + word))
            return true;
    return false;
}

static void wrap_call(Framer *f, MirInst *call)
{
    Operand size = operand_word(f->fn->frame_bytes);
    Operand endangered = overwrites_any(&call->clobbers->vgprs, f->holders) ? f->holders : NO_OPERAND;
    bool moves_stack = !f->fn->source->is_kernel && f->fn->frame_bytes;
    move_vgprs(f, SAVE, endangered, f->own_holders, DEBUG_CALL_FRAME);
    if (f->fn->source->is_kernel)
        mir_copy(&f->out, stack_pointer(), size);
    if (moves_stack)
        mir_emit(&f->out, ISA_s_add_i32, stack_pointer(), stack_pointer(), size);
    VEC_PUSH(f->fn->arena, f->out.insts, call);
    if (moves_stack)
        mir_emit(&f->out, ISA_s_sub_i32, stack_pointer(), stack_pointer(), size);
    move_vgprs(f, RESTORE, endangered, f->own_holders, DEBUG_CALL_FRAME);
}

static void add_frame_code(Framer *f, MirInst *inst)
{
    switch (inst->kind) {
    case MIR_SPILL: move_spilled(f, SAVE, inst->isa.src[0], (uint32_t)inst->isa.imm); return;
    case MIR_RELOAD: move_spilled(f, RESTORE, inst->isa.dst[0], (uint32_t)inst->isa.imm); return;
    case MIR_CALL: wrap_call(f, inst); return;
    default: break;
    }
    if (inst->kind == MIR_RETURN && !f->fn->source->is_kernel) {
        move_callee_saved(f, RESTORE);
        move_callers_holders(f, RESTORE);
    }
    if (inst->is_outgoing)
        inst->isa.imm += (int32_t)f->fn->frame_bytes;
    VEC_PUSH(f->fn->arena, f->out.insts, inst);
}

/* Puts an offset that does not fit its instruction in a spare SGPR. Adding it sets SCC, and spill code can stand
 * where SCC is live, so SCC is saved and restored. */
static void reach_far_offset(Framer *f, MirInst *inst)
{
    Operand address = operand_sgpr(SGPR_SPARE, 1), saved_scc = operand_sgpr(SGPR_SPARE + 1, 1);
    if (isa_info(inst->isa.op)->format == FORMAT_SCRATCH &&
        !isa_offset_fits(inst->isa.op, f->fn->processor->generation, inst->isa.imm)) {
        if (f->fn->source->is_kernel) {
            mir_copy(&f->out, address, operand_word((uint32_t)inst->isa.imm));
        } else {
            mir_emit(&f->out, ISA_s_cselect_b32, saved_scc, operand_word(1), operand_word(0));
            mir_emit(&f->out, ISA_s_add_i32, address, stack_pointer(), operand_word((uint32_t)inst->isa.imm));
            mir_emit(&f->out, ISA_s_cmp_lg_u32, NO_OPERAND, saved_scc, operand_word(0));
        }
        inst->isa.src[2] = address;
        inst->isa.imm = 0;
    }
    VEC_PUSH(f->fn->arena, f->out.insts, inst);
}

static void rewrite_block(Framer *f, MirBlock *block, void (*rewrite)(Framer *, MirInst *))
{
    MirInstVec old = block->insts;
    block->insts = (MirInstVec){0};
    f->out.insts = &block->insts;
    if (block->index == 0 && rewrite == add_frame_code && !f->fn->source->is_kernel) {
        move_callers_holders(f, SAVE);
        move_callee_saved(f, SAVE);
    }
    for (uint32_t i = 0; i < old.count; i++) {
        f->out.loc = old.items[i]->loc;
        rewrite(f, old.items[i]);
    }
}

/* What the function and its callees overwrite. */
static void find_clobbers(Framer *f)
{
    MirFunc *fn = f->fn;
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        for (uint32_t i = 0; i < fn->blocks.items[b]->insts.count; i++) {
            MirInst *inst = fn->blocks.items[b]->insts.items[i];
            if (inst->kind == MIR_CALL)
                clobbers_unite(&f->by_callees, inst->clobbers);
            MIR_EACH_DST(dst, inst)
                for (uint32_t reg = dst->reg; reg < dst->reg + dst->width; reg++)
                    bank_set_add(dst->kind == OPERAND_SGPR ? &fn->clobbers.sgprs : &fn->clobbers.vgprs, reg);
        }
    }
    clobbers_unite(&fn->clobbers, &f->by_callees);
    bank_set_add(&fn->clobbers.sgprs, SGPR_VCC); /* short encodings write it unasked */
}

/* Moves the callee-saved registers from `clobbered` to `saved`, and counts them. */
static uint32_t choose_saved(OperandKind bank, BankSet *clobbered, BankSet *saved)
{
    uint32_t count = 0;
    for (uint32_t reg = 0; reg < MAX_VGPRS; reg++) {
        if (is_callee_saved(bank, reg) && bank_set_has(clobbered, reg)) {
            bank_set_remove(clobbered, reg);
            bank_set_add(saved, reg);
            count++;
        }
    }
    return count;
}

/* Above the other VGPRs, and out of the callees' way if there is room. */
static Operand place_holders(const Framer *f)
{
    const MirFunc *fn = f->fn;
    Operand holders = operand_vgpr(fn->vgprs, mir_holder_count(fn));
    for (Operand higher = holders; higher.reg + higher.width <= fn->vgpr_limit; higher.reg++)
        if (!overwrites_any(&f->by_callees.vgprs, higher))
            return higher;
    return holders;
}

static void lay_out_frame(Framer *f)
{
    MirFunc *fn = f->fn;
    if (fn->has_calls || !fn->source->is_kernel)
        find_clobbers(f);
    if (fn->keeps_standard) {
        fn->spilled_sgprs += choose_saved(OPERAND_SGPR, &fn->clobbers.sgprs, &f->saved.sgprs);
        f->saved_vgprs = mir_reserve_frame(fn, 4 * choose_saved(OPERAND_VGPR, &fn->clobbers.vgprs, &f->saved.vgprs), 4);
    }
    f->holders = place_holders(f);
    fn->vgprs = f->holders.reg + f->holders.width;
    if (fn->spilled_vgprs)
        f->spills = mir_reserve_frame(fn, 4 * fn->spilled_vgprs, 4);
    if (!fn->source->is_kernel)
        f->callers_holders = mir_reserve_frame(fn, 4 * f->holders.width, 4);
    if (overwrites_any(&f->by_callees.vgprs, f->holders))
        f->own_holders = mir_reserve_frame(fn, 4 * f->holders.width, 4);
    if (fn->has_calls)
        mir_reserve_frame(fn, 0, fn->stack_alignment);
}

void mir_finish_frame(MirFunc *fn, Arena *scratch)
{
    (void)scratch;
    Framer f = {.fn = fn, .out = {fn, NULL, fn->source->loc}};
    lay_out_frame(&f);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        if (fn->has_calls || !fn->source->is_kernel || fn->spilled_sgprs || fn->spilled_vgprs)
            rewrite_block(&f, fn->blocks.items[b], add_frame_code);
        if (fn->frame_bytes || fn->has_calls)
            rewrite_block(&f, fn->blocks.items[b], reach_far_offset);
    }
}
