/* Names what the spiller has decided: each stay gets a run of new virtual registers, and each bundle that is ever
 * reloaded gets slots. Stays are united, by union-find, where one operand reads from several and where paths join.
 * That never needs a copy, since a word is in only one stay at a time. See spiller.h. */
#include "back/regalloc/spiller.h"

#include <stdlib.h>

static uint32_t first_word_of(const Spiller *s, const Bundle *bundle)
{
    return (uint32_t)(bundle->words - s->demand->bundles->liveness.ranges);
}

uint32_t stay_new(Spiller *s, uint32_t word)
{
    Stay stay = {s->demand->words[word].bundle, s->stays.count, WIDEST_BUNDLE, 0, 0};
    VEC_PUSH(s->arena, &s->stays, stay);
    return stay.parent;
}

static Stay *root_of(const Spiller *s, uint32_t stay)
{
    Stay *stays = s->stays.items;
    while (stays[stay].parent != stay)
        stay = stays[stay].parent = stays[stays[stay].parent].parent;
    return &stays[stay];
}

uint32_t stay_unite(Spiller *s, uint32_t a, uint32_t b)
{
    if (a == NO_STAY || b == NO_STAY)
        return a + b;
    Stay *root = root_of(s, a), *other = root_of(s, b);
    root->low = MIN(root->low, other->low);
    root->high = MAX(root->high, other->high);
    return other->parent = root->parent;
}

Operand stay_operand(Spiller *s, uint32_t stay, uint32_t word, unsigned width)
{
    Stay *root = root_of(s, stay);
    uint32_t offset = word - first_word_of(s, root->bundle);
    root->low = MIN(root->low, offset);
    root->high = MAX(root->high, offset + width);
    return (Operand){.kind = (uint8_t)s->demand->bundles->liveness.bank,
                     .width = (uint8_t)width,
                     .reg = FIRST_VIRTUAL + stay * WIDEST_BUNDLE + offset};
}

static Stay *stay_in(const Spiller *s, Operand provisional)
{
    return root_of(s, (provisional.reg - FIRST_VIRTUAL) / WIDEST_BUNDLE);
}

static uint32_t offset_in(Operand provisional)
{
    return (provisional.reg - FIRST_VIRTUAL) % WIDEST_BUNDLE;
}

static int by_start(const void *left, const void *right)
{
    const Bundle *a = *(const Bundle *const *)left, *b = *(const Bundle *const *)right;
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

static bool is_any_reloaded(const Spiller *s, uint32_t first, uint32_t count)
{
    for (uint32_t word = first; word < first + count; word++)
        if (s->words[word].is_reloaded)
            return true;
    return false;
}

/* Returns how many there are. `slots` is by a bundle's first word. */
static uint32_t assign_slots(const Spiller *s, uint32_t *slots)
{
    const Bundles *bundles = s->demand->bundles;
    VEC(const Bundle *) spilled = {0};
    for (uint32_t i = 0; i < bundles->list.count; i++)
        if (is_any_reloaded(s, first_word_of(s, bundles->list.items[i]), bundles->list.items[i]->width))
            VEC_PUSH(s->arena, &spilled, bundles->list.items[i]);
    if (spilled.count)
        qsort(spilled.items, spilled.count, sizeof(Bundle *), by_start);
    IndexVec busy_until = {0};
    for (uint32_t i = 0; i < spilled.count; i++)
        slots[first_word_of(s, spilled.items[i])] = claim_slots(s->arena, &busy_until, spilled.items[i]);
    return busy_until.count;
}

/* Returns false for a store of something that nothing reloads. */
static bool give_slot(const Spiller *s, MirInst *inst, const uint32_t *slots)
{
    Operand moved = inst->kind == MIR_SPILL ? inst->isa.src[0] : inst->isa.dst[0];
    uint32_t first = first_word_of(s, stay_in(s, moved)->bundle);
    inst->isa.imm = (int32_t)(slots[first] + offset_in(moved));
    return is_any_reloaded(s, first + offset_in(moved), moved.width);
}

/* The new run is aligned as the same words of the bundle are. */
static void give_registers(const Spiller *s, Operand *operand)
{
    if (!demand_tracks(s->demand, *operand))
        return;
    Stay *stay = stay_in(s, *operand);
    if (!stay->first) {
        uint32_t skew = (stay->bundle->residue + stay->low) % stay->bundle->alignment;
        stay->first = mir_new_register(s->fn, operand->kind, skew + stay->high - stay->low).reg + skew - stay->low;
    }
    operand->reg = stay->first + offset_in(*operand);
}

static uint32_t *find_heirs(const Spiller *s)
{
    uint32_t count = s->demand->bundles->liveness.register_count, *heirs = ARENA_ARRAY(s->arena, uint32_t, count);
    for (const Stay *stay = s->stays.items; stay < s->stays.items + s->stays.count; stay++)
        for (uint32_t offset = stay->low; stay->first && offset < stay->high; offset++)
            heirs[first_word_of(s, stay->bundle) + offset] = stay->first + offset;
    for (uint32_t reg = FIRST_VIRTUAL; reg < count; reg++)
        heirs[reg] = s->words[s->demand->word_of[reg]].is_reloaded ? 0 : heirs[s->demand->word_of[reg]];
    return heirs;
}

SpillResult stays_finish(Spiller *s)
{
    uint32_t *slots = ARENA_ARRAY(s->arena, uint32_t, s->demand->bundles->liveness.register_count);
    uint32_t slot_count = assign_slots(s, slots);
    for (uint32_t b = 0; b < s->fn->blocks.count; b++) {
        MirInstVec *insts = &s->fn->blocks.items[b]->insts;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < insts->count; i++) {
            MirInst *inst = insts->items[i];
            bool is_own = demand_tracks(s->demand, inst->isa.src[0]) || demand_tracks(s->demand, inst->isa.dst[0]);
            if ((inst->kind == MIR_SPILL || inst->kind == MIR_RELOAD) && is_own && !give_slot(s, inst, slots))
                continue;
            MIR_EACH_SRC(src, inst)
                give_registers(s, src);
            MIR_EACH_DST(dst, inst)
                give_registers(s, dst);
            insts->items[kept++] = inst;
        }
        insts->count = kept;
    }
    return (SpillResult){slot_count, s->fn->notes ? find_heirs(s) : NULL};
}
