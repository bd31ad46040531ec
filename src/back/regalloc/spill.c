/* Keeps the bundles that got no register in memory. Each write is followed by a store, and each read follows a
 * reload, through new registers that live only that long.
 *
 *     %v7 = add %v7, 1    =>    %v20 = reload slot 3;  %v21 = add %v20, 1;  spill %v21 to slot 3
 *
 * Spilled VGPRs live in the frame, and spilled SGPRs in the lanes of extra VGPRs. Neither way touches SCC. */
#include "back/regalloc/bundle.h"

#include <stdlib.h>

typedef struct {
    const Bundles *bundles;
    MirBuilder out;
} Spiller;

static int by_start(const void *left, const void *right)
{
    const Bundle *a = *(Bundle *const *)left, *b = *(Bundle *const *)right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->words > b->words) - (a->words < b->words);
}

/* The first run of slots that is free when the bundle starts. `busy_until` holds the point where each is free again. */
static uint32_t claim_slots(Arena *arena, IndexVec *busy_until, const Bundle *bundle)
{
    uint32_t first = 0;
    for (uint32_t slot = 0; slot < first + bundle->width; slot++) {
        if (slot == busy_until->count)
            VEC_PUSH(arena, busy_until, 0);
        if (busy_until->items[slot] > bundle->start)
            first = slot + 1;
    }
    for (uint32_t word = 0; word < bundle->width; word++)
        busy_until->items[first + word] = bundle->end + 1;
    return first;
}

static void assign_slots(MirFunc *fn, const Bundles *bundles, Arena *scratch)
{
    VEC(Bundle *) spilled = {0};
    for (uint32_t i = 0; i < bundles->list.count; i++) {
        Bundle *bundle = bundles->list.items[i];
        if (bundle->assigned != NO_REGISTER)
            continue;
        if (bundle->is_temporary)
            internal_error("one instruction needs more registers than there are");
        VEC_PUSH(scratch, &spilled, bundle);
    }
    ASSERT(spilled.count);
    qsort(spilled.items, spilled.count, sizeof(Bundle *), by_start);

    bool is_scalar = bundles->liveness.bank == OPERAND_SGPR;
    uint32_t base = is_scalar ? fn->spilled_sgprs : mir_reserve_frame(fn, 0, 4) / 4;
    IndexVec busy_until = {0};
    for (uint32_t i = 0; i < spilled.count; i++)
        spilled.items[i]->slot = base + claim_slots(scratch, &busy_until, spilled.items[i]);
    *(is_scalar ? &fn->spilled_sgprs : &fn->spilled_vgprs) += busy_until.count;
    if (!is_scalar)
        mir_reserve_frame(fn, 4 * busy_until.count, 4);
}

static bool is_spilled(const Spiller *s, Operand operand)
{
    return operand.kind == s->bundles->liveness.bank && mir_is_virtual(operand) &&
           operand.reg < s->bundles->liveness.register_count &&
           bundle_place(s->bundles, operand.reg).bundle->assigned == NO_REGISTER;
}

static uint32_t slot_of(const Spiller *s, Operand operand)
{
    BundlePlace place = bundle_place(s->bundles, operand.reg);
    return place.bundle->slot + place.offset;
}

static Operand lane_holder(const Spiller *s, uint32_t slot)
{
    return operand_vgpr(s->out.fn->vgprs + slot / WAVE_LANES, 1);
}

static void reload(Spiller *s, Operand to, uint32_t slot)
{
    unsigned step = to.kind == OPERAND_VGPR ? WIDEST_VECTOR_ACCESS : 1;
    for (unsigned word = 0; word < to.width; word += step, slot += step) {
        Operand part = operand_part(to, word, MIN(step, to.width - word));
        if (to.kind == OPERAND_VGPR)
            mir_frame_load(&s->out, part, 4 * slot);
        else
            mir_emit(&s->out, ISA_v_readlane_b32, part, lane_holder(s, slot), operand_word(slot % WAVE_LANES));
        mir_note_move(s->out.fn, VEC_LAST(s->out.insts), DEBUG_RELOAD, part.width);
    }
}

static void store(Spiller *s, Operand from, uint32_t slot)
{
    unsigned step = from.kind == OPERAND_VGPR ? WIDEST_VECTOR_ACCESS : 1;
    for (unsigned word = 0; word < from.width; word += step, slot += step) {
        Operand part = operand_part(from, word, MIN(step, from.width - word)), holder = lane_holder(s, slot);
        if (from.kind == OPERAND_VGPR)
            mir_frame_store(&s->out, part, 4 * slot);
        else
            mir_emit(&s->out, ISA_v_writelane_b32, holder, part, operand_word(slot % WAVE_LANES))->isa.src[2] = holder;
        mir_note_move(s->out.fn, VEC_LAST(s->out.insts), DEBUG_SPILL, part.width);
    }
}

static bool is_plain_register(const Spiller *s, Operand operand)
{
    bool is_special = operand.kind == OPERAND_SGPR && operand.reg > SGPR_VCC && !mir_is_virtual(operand);
    return operand.kind == s->bundles->liveness.bank && !is_spilled(s, operand) && !is_special;
}

/* A copy to or from memory needs no register of its own. Returns whether it was one. */
static bool rewrite_copy(Spiller *s, Operand to, Operand from)
{
    if (is_spilled(s, to) && is_spilled(s, from))
        return slot_of(s, to) == slot_of(s, from);
    if (is_spilled(s, to) && is_plain_register(s, from))
        store(s, from, slot_of(s, to));
    else if (is_spilled(s, from) && is_plain_register(s, to))
        reload(s, to, slot_of(s, from));
    else
        return false;
    return true;
}

static void reload_sources(Spiller *s, MirInst *inst)
{
    MIR_EACH_SRC(src, inst) {
        if (!is_spilled(s, *src))
            continue;
        Operand spilled = *src, temporary = mir_new_register(s->out.fn, src->kind, src->width);
        reload(s, temporary, slot_of(s, spilled));
        /* A repeated SGPR must stay one register, or the constant bus would overflow. */
        MIR_EACH_SRC(same, inst)
            if (operands_equal(*same, spilled))
                same->reg = temporary.reg;
    }
}

static void rewrite_inst(Spiller *s, MirInst *inst)
{
    s->out.loc = inst->loc;
    if (inst->kind == MIR_UNDEF && is_spilled(s, inst->isa.dst[0]))
        return;
    if (inst->kind == MIR_COPY && rewrite_copy(s, inst->isa.dst[0], inst->isa.src[0]))
        return;
    /* An accumulator must stay in the result's registers. */
    const Operand *accumulator = NULL;
    MIR_EACH_SRC(src, inst)
        if (operands_equal(*src, inst->isa.dst[0]))
            accumulator = src;
    reload_sources(s, inst);
    VEC_PUSH(s->out.fn->arena, s->out.insts, inst);
    MIR_EACH_DST(dst, inst) {
        if (!is_spilled(s, *dst))
            continue;
        uint32_t slot = slot_of(s, *dst);
        *dst = accumulator && dst == inst->isa.dst ? *accumulator : mir_new_register(s->out.fn, dst->kind, dst->width);
        store(s, *dst, slot);
    }
}

void mir_spill(MirFunc *fn, const Bundles *bundles, Arena *scratch)
{
    assign_slots(fn, bundles, scratch);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        MirBlock *block = fn->blocks.items[b];
        MirInstVec old = block->insts;
        block->insts = (MirInstVec){0};
        Spiller s = {bundles, {fn, &block->insts, 0}};
        for (uint32_t i = 0; i < old.count; i++)
            rewrite_inst(&s, old.items[i]);
    }
}
