/* notes.c - finds an instruction to carry each event of the debug information that has none of its own.
 *
 * An event must keep its EXEC, and its place among the memory accesses. So it goes before the next instruction of its
 * block or after the one before, passing over those that pairing might move. Only a block that has neither gets an
 * instruction for the purpose. */
#include "back/emit/pass.h"

/* The notes that wait for an instruction. */
typedef struct {
    HsacoNote *first, *last;
} Waiting;

/* v_fma_f32 has no dual form itself, but the forms that it shrinks to have. */
static bool may_move(const EmitInst *inst)
{
    return inst->kind == EMIT_INST && (isa_info(inst->isa.op)->has_dual || inst->isa.op == ISA_v_fma_f32);
}

HsacoNote *emit_offer_notes(EmitInst *inst, HsacoNote *notes)
{
    if (!notes || inst->kind != EMIT_INST || may_move(inst))
        return notes;
    for (HsacoNote *note = notes; note; note = note->next)
        note->is_after = false;
    inst->notes = hsaco_join_notes(notes, inst->notes);
    return NULL;
}

static bool can_precede_event(const EmitInst *inst)
{
    return inst->kind == EMIT_INST &&
           !emit_has(inst, ISA_BRANCHES | ISA_CALLS | ISA_NO_FALL_THROUGH | ISA_WRITES_EXEC) &&
           !operands_overlap(inst->isa.dst[0], operand_sgpr(SGPR_EXEC, 1));
}

static void settle_at_end(Emitter *emitter, HsacoNote *notes)
{
    EmitCode *code = &emitter->rewritten;
    uint32_t end = code->count, at = end;
    while (at && (may_move(&code->items[at - 1]) || code->items[at - 1].kind == EMIT_DRAIN))
        at--;
    if (!at || !can_precede_event(&code->items[at - 1]))
        at = end;
    if (!at || !can_precede_event(&code->items[at - 1])) {
        rewrite_add(emitter, notes->loc, (IsaInst){.op = ISA_s_nop})->notes = notes;
        return;
    }
    for (HsacoNote *note = notes; note; note = note->next)
        note->is_after = true;
    code->items[at - 1].notes = hsaco_join_notes(code->items[at - 1].notes, notes);
}

void emit_attach_notes(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    Waiting waiting = {0};
    for (uint32_t i = 0; i < code->count; i++) {
        const EmitInst *inst = &code->items[i];
        if (inst->kind == EMIT_FENCE) {
            *(waiting.first ? &waiting.last->next : &waiting.first) = inst->notes;
            for (waiting.last = inst->notes; waiting.last->next;)
                waiting.last = waiting.last->next;
            continue;
        }
        if (waiting.first && inst->kind == EMIT_LABEL) {
            settle_at_end(emitter, waiting.first);
            waiting.first = NULL;
        }
        EmitInst *kept = rewrite_keep(emitter, inst);
        if (waiting.first && inst->kind == EMIT_INST && !may_move(inst)) {
            waiting.last->next = kept->notes;
            kept->notes = waiting.first;
            waiting.first = NULL;
        }
    }
    if (waiting.first)
        settle_at_end(emitter, waiting.first);
    rewrite_finish(emitter);
}
