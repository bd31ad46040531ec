/* masks.c - spends fewer instructions on switching lanes off.
 *
 * Comparisons whose only use is to narrow EXEC do that themselves, and EXEC is not saved where it was just restored:
 *
 *     v_cmp_lt_i32 s0, v0, s8;  v_cmp_lt_i32 s1, v1, s9          v_cmpx_lt_i32 v0, s8
 *     s_and_b32 s0, s0, s1;  s_and_b32 exec_lo, exec_lo, s0  =>  v_cmpx_lt_i32 v1, s9
 */
#include "back/emit/pass.h"
#include "back/emit/scalars.h"

enum { WINDOW = 32, MOST_PARTS = 8 };

/* An instruction that narrows EXEC, and the conjunction that it narrows it by. All are positions in the code. */
typedef struct {
    EmitInst *code;
    const Scalars *live_after;
    uint32_t first, at; /* the window, in which EXEC does not change */
    bool is_absorbed[WINDOW];
    uint32_t absorbed;
    struct Part {
        uint32_t at;  /* a comparison, or else where `mask` is read */
        Operand mask; /* OPERAND_NONE for a comparison */
    } parts[MOST_PARTS];
    uint32_t part_count;
} Narrowing;

static bool is_register(Operand operand, uint32_t reg)
{
    return operand.kind == OPERAND_SGPR && operand.reg == reg;
}

static bool is_gone(const EmitInst *inst)
{
    return inst->kind == EMIT_INST && inst->isa.op == ISA_NONE;
}

static bool ends_window(const EmitInst *inst)
{
    return inst->kind == EMIT_LABEL || emit_has(inst, ISA_BRANCHES | ISA_CALLS | ISA_NO_FALL_THROUGH) ||
           inst->isa.op == ISA_s_denorm_mode || scalars_have(scalar_use(inst).writes, SGPR_EXEC);
}

/* The instruction that makes what `reader` finds in `reg`, if nothing else reads that; otherwise n->at. */
static uint32_t sole_source(const Narrowing *n, uint32_t reg, uint32_t reader)
{
    bool is_overwritten = scalars_have(scalar_use(&n->code[reader]).writes, reg);
    if (!is_overwritten && scalars_have(n->live_after[reader], reg))
        return n->at;
    for (uint32_t i = reader; i-- > n->first;) {
        ScalarUse use = scalar_use(&n->code[i]);
        if (scalars_have(use.writes, reg))
            return i;
        if (scalars_have(use.reads, reg))
            break;
    }
    return n->at;
}

/* Whether an instruction that stays overwrites the operand between `from` and the narrowing. */
static bool changes_after(const Narrowing *n, uint32_t from, Operand operand)
{
    for (uint32_t i = from + 1; i < n->at; i++) {
        const IsaInst *inst = &n->code[i].isa;
        if (!n->is_absorbed[i - n->first] &&
            (operands_overlap(inst->dst[0], operand) || operands_overlap(inst->dst[1], operand)))
            return true;
    }
    return false;
}

static bool take_apart(Narrowing *n, Operand mask, uint32_t reader)
{
    uint32_t at = mask.kind == OPERAND_SGPR ? sole_source(n, mask.reg, reader) : n->at;
    const IsaInst *source = &n->code[at].isa;
    bool is_comparison = at != n->at && isa_writing_exec(source->op) && !source->dpp.kind &&
                         !changes_after(n, at, source->src[0]) && !changes_after(n, at, source->src[1]);
    bool is_conjunction = at != n->at && source->op == ISA_s_and_b32 && !scalars_have(n->live_after[at], SGPR_SCC) &&
                          !operands_overlap(source->src[0], source->src[1]);
    if (is_comparison || is_conjunction) {
        n->is_absorbed[at - n->first] = true;
        n->absorbed++;
    }
    if (is_conjunction)
        return take_apart(n, source->src[0], at) && take_apart(n, source->src[1], at);
    if (n->part_count == MOST_PARTS)
        return false;
    n->parts[n->part_count++] = is_comparison ? (struct Part){at, {0}} : (struct Part){reader, mask};
    return true;
}

/* Whether the window starts with EXEC restored from `saved`, which still holds it at the end. */
static bool is_saved_already(const Narrowing *n, Operand saved)
{
    const IsaInst *restoring = n->first ? &n->code[n->first - 1].isa : NULL;
    return restoring && restoring->op == ISA_s_mov_b32 && is_register(restoring->dst[0], SGPR_EXEC) &&
           is_register(restoring->src[0], saved.reg) && !changes_after(n, n->first - 1, saved);
}

/* Lists what replaces the narrowing and all that it absorbed. Returns how many, or 0 if that cannot be done. */
static uint32_t rebuild(const Narrowing *n, EmitInst *out)
{
    const EmitInst *narrowing = &n->code[n->at];
    Operand exec = operand_sgpr(SGPR_EXEC, 1), saved = narrowing->isa.dst[0];
    bool saves = !is_register(saved, SGPR_EXEC) && !is_saved_already(n, saved), must_save = saves;
    uint32_t count = 0;
    for (const struct Part *part = n->parts; part < n->parts + n->part_count; part++) {
        if (!part->mask.kind)
            continue;
        if (changes_after(n, part->at, part->mask) || (saves && count && operands_overlap(part->mask, saved)))
            return 0;
        out[count] = (EmitInst){.loc = narrowing->loc, .serial = narrowing->serial};
        out[count++].isa = must_save ? (IsaInst){ISA_s_and_saveexec_b32, .dst = {saved}, .src = {part->mask}}
                                     : (IsaInst){ISA_s_and_b32, .dst = {exec}, .src = {exec, part->mask}};
        must_save = false;
    }
    if (must_save)
        out[count++] = (EmitInst){
            {ISA_s_mov_b32, .dst = {saved}, .src = {exec}}, .serial = narrowing->serial, .loc = narrowing->loc};
    for (const struct Part *part = n->parts; part < n->parts + n->part_count; part++) {
        if (part->mask.kind)
            continue;
        out[count] = n->code[part->at];
        out[count].notes = NULL;
        IsaInst *compare = &out[count++].isa;
        if (saves && (operands_overlap(compare->src[0], saved) || operands_overlap(compare->src[1], saved)))
            return 0;
        compare->op = (uint16_t)isa_writing_exec(compare->op);
        compare->dst[0] = (Operand){0};
    }
    return count;
}

static void narrow_directly(EmitInst *code, const Scalars *live_after, uint32_t at)
{
    const IsaInst *inst = &code[at].isa;
    bool is_plain =
        inst->op == ISA_s_and_b32 && is_register(inst->dst[0], SGPR_EXEC) && is_register(inst->src[0], SGPR_EXEC);
    if ((!is_plain && inst->op != ISA_s_and_saveexec_b32) || scalars_have(live_after[at], SGPR_SCC))
        return;
    Narrowing n = {code, live_after, .first = at, .at = at};
    while (n.first && at - n.first < WINDOW && !ends_window(&code[n.first - 1]))
        n.first--;
    EmitInst built[MOST_PARTS + 1];
    uint32_t count = take_apart(&n, inst->src[is_plain], at) ? rebuild(&n, built) : 0, kept = n.first;
    if (!count || count > n.absorbed)
        return;
    HsacoNote *waiting = NULL;
    for (uint32_t i = n.first; i < at; i++) {
        if (n.is_absorbed[i - n.first]) {
            waiting = hsaco_join_notes(waiting, code[i].notes);
        } else {
            code[kept] = code[i];
            waiting = emit_offer_notes(&code[kept++], waiting);
        }
    }
    emit_offer_notes(built, hsaco_join_notes(waiting, code[at].notes));
    memset(code + kept, 0, (at + 1 - count - kept) * sizeof *code);
    memcpy(code + at + 1 - count, built, count * sizeof *code);
}

void emit_masks(Emitter *emitter)
{
    EmitCode *code = &emitter->function->code;
    if (!emitter->function->label_count)
        return;
    const Scalars *live_after = scalars_live_after(emitter->scratch, emitter->function);
    for (uint32_t i = 0; i < code->count; i++)
        if (code->items[i].kind == EMIT_INST)
            narrow_directly(code->items, live_after, i);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code->count; i++)
        if (!is_gone(&code->items[i]))
            code->items[kept++] = code->items[i];
    code->count = kept;
}
