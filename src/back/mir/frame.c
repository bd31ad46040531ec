/* Adds the parts of the calling convention that had to wait for the frame's size: moving the stack pointer around a
 * call, and reaching offsets that are too large for an instruction.
 *
 * It also saves the holders, which are the VGPRs whose lanes hold spilled SGPRs. Those are written whatever EXEC
 * holds. So a callable function saves all their lanes, which may belong to its caller, and a caller saves their
 * active lanes, which any callee may overwrite. */
#include "back/mir/passes.h"

typedef struct {
    MirFunc *fn;
    MirBuilder out;
    Operand holders;                       /* of the spilled SGPRs */
    uint32_t callers_holders, own_holders; /* offsets in the frame */
} Framer;

static Operand stack_pointer(void)
{
    return operand_sgpr(CALL_STACK_POINTER, 1);
}

static void move_holders(Framer *f, MirInst *(*move)(MirBuilder *, Operand, uint32_t), uint32_t offset)
{
    for (unsigned i = 0; i < f->holders.width; i++)
        mir_note_move(f->fn, move(&f->out, operand_part(f->holders, i, 1), offset + 4 * i), DEBUG_CALL_FRAME, 1);
}

/* Saves or restores all lanes of the holders. Meanwhile EXEC is kept in VCC_HI, which is free at a function's entry
 * and exit. */
static void move_callers_holders(Framer *f, MirInst *(*move)(MirBuilder *, Operand, uint32_t))
{
    Operand saved_exec = operand_sgpr(SGPR_VCC_HI, 1);
    if (f->fn->source->is_kernel || !f->holders.width)
        return;
    mir_emit(&f->out, ISA_s_or_saveexec_b32, saved_exec, operand_word(UINT32_MAX), NO_OPERAND);
    move_holders(f, move, f->callers_holders);
    mir_copy(&f->out, operand_exec(), saved_exec);
}

static void wrap_call(Framer *f, MirInst *call)
{
    Operand size = operand_word(f->fn->frame_bytes);
    move_holders(f, mir_frame_store, f->own_holders);
    if (f->fn->source->is_kernel)
        mir_copy(&f->out, stack_pointer(), size);
    else
        mir_emit(&f->out, ISA_s_add_i32, stack_pointer(), stack_pointer(), size);
    VEC_PUSH(f->fn->arena, f->out.insts, call);
    if (!f->fn->source->is_kernel)
        mir_emit(&f->out, ISA_s_sub_i32, stack_pointer(), stack_pointer(), size);
    move_holders(f, mir_frame_load, f->own_holders);
}

static void add_convention(Framer *f, MirInst *inst)
{
    if (inst->kind == MIR_CALL) {
        wrap_call(f, inst);
        return;
    }
    if (inst->kind == MIR_RETURN)
        move_callers_holders(f, mir_frame_load);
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
    if (block->index == 0 && rewrite == add_convention)
        move_callers_holders(f, mir_frame_store);
    for (uint32_t i = 0; i < old.count; i++) {
        f->out.loc = old.items[i]->loc;
        rewrite(f, old.items[i]);
    }
}

void mir_finish_frame(MirFunc *fn, Arena *scratch)
{
    (void)scratch;
    Framer f = {fn, {fn, NULL, fn->source->loc}, operand_vgpr(fn->vgprs, mir_total_vgprs(fn) - fn->vgprs), 0, 0};
    if (!fn->source->is_kernel)
        f.callers_holders = mir_reserve_frame(fn, 4 * f.holders.width, 4);
    if (fn->has_calls) {
        f.own_holders = mir_reserve_frame(fn, 4 * f.holders.width, 4);
        mir_reserve_frame(fn, 0, fn->stack_alignment);
    }
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        if (fn->has_calls || !fn->source->is_kernel)
            rewrite_block(&f, fn->blocks.items[b], add_convention);
        if (fn->frame_bytes || fn->has_calls)
            rewrite_block(&f, fn->blocks.items[b], reach_far_offset);
    }
}
