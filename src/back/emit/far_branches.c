/* far_branches.c - replaces each branch that cannot reach its label by a computed jump.
 *
 * Distances are measured as if every branch had to grow, so one round is enough.
 *
 *     s_cbranch_scc1 far    =>    s_cbranch_scc0 next;  s_getpc_b64;  add the distance;  s_setpc_b64;  next:
 */
#include "back/emit/pass.h"
#include "back/mir/mir.h"
#include "target/isa/codec.h"
#include "target/isa/counters.h"

enum { BRANCH_REACH = INT16_MAX * 4, MAX_FAR_BRANCH_BYTES = 32 };

static IsaOp opposite_branch(IsaOp op)
{
    static const IsaOp pairs[][2] = {{ISA_s_cbranch_scc0, ISA_s_cbranch_scc1},
                                     {ISA_s_cbranch_vccz, ISA_s_cbranch_vccnz},
                                     {ISA_s_cbranch_execz, ISA_s_cbranch_execnz}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (op == pairs[i][0] || op == pairs[i][1])
            return pairs[i][op == pairs[i][0]];
    return ISA_NONE;
}

/* The hazards pass has already run, so the sequence brings its own wait for the SGPRs that it writes. */
static void settle_sgpr_writes(Emitter *emitter, SourceLoc loc)
{
    if (emitter->processor->generation == GFX12)
        rewrite_add(emitter, loc, with_immediate(ISA_s_waitcnt_depctr, DEPCTR_NO_WAIT ^ DEPCTR_SA_SDST));
}

static void add_far_branch(Emitter *emitter, const EmitInst *branch, bool is_backward)
{
    Operand target = operand_sgpr(SGPR_SPARE, 2);
    uint32_t not_taken = emitter->function->label_count++, first = emitter->rewritten.count;
    if (branch->isa.op != ISA_s_branch)
        rewrite_add(emitter, branch->loc, with_immediate(opposite_branch(branch->isa.op), 0))->label = not_taken;
    rewrite_add(emitter, branch->loc, (IsaInst){.op = ISA_s_getpc_b64, .dst = {target}});
    settle_sgpr_writes(emitter, branch->loc);
    EmitInst *add = rewrite_add(emitter, branch->loc, scalar_update(ISA_s_add_u32, target.reg, FIXUP_PLACEHOLDER));
    add->fixup = FIXUP_LABEL_LOW;
    add->label = branch->label;
    rewrite_add(emitter, branch->loc, scalar_update(ISA_s_addc_u32, target.reg + 1, is_backward ? UINT32_MAX : 0));
    settle_sgpr_writes(emitter, branch->loc);
    rewrite_add(emitter, branch->loc, (IsaInst){.op = ISA_s_setpc_b64, .src = {target}});
    rewrite_add_label(emitter, not_taken);
    emitter->rewritten.items[first].notes = branch->notes;
}

void emit_far_branches(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    if (code->count < BRANCH_REACH / (ISA_MAX_WORDS * sizeof(uint32_t)))
        return;
    int64_t *offsets = ARENA_ARRAY(emitter->scratch, int64_t, code->count);
    int64_t *label_offsets = ARENA_ARRAY(emitter->scratch, int64_t, emitter->function->label_count);
    int64_t offset = 0;
    for (uint32_t i = 0; i < code->count; i += emit_span(&code->items[i])) {
        const EmitInst *inst = &code->items[i];
        if (inst->kind == EMIT_LABEL)
            label_offsets[inst->label] = offset;
        offset += emit_has(inst, ISA_BRANCHES) ? MAX_FAR_BRANCH_BYTES : emit_size(emitter->processor->generation, inst);
        offsets[i] = offset;
    }
    for (uint32_t i = 0; i < code->count; i++) {
        const EmitInst *inst = &code->items[i];
        int64_t distance = emit_has(inst, ISA_BRANCHES) ? label_offsets[inst->label] - offsets[i] : 0;
        if (distance < -BRANCH_REACH || distance > BRANCH_REACH)
            add_far_branch(emitter, inst, distance < 0);
        else
            rewrite_keep(emitter, inst);
    }
    rewrite_finish(emitter);
}
