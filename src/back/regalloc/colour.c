/* Colours bundles: gives each the lowest run of physical registers that is free for all its life.
 *
 * Taking them in the order that they start is optimal for SSA values of one width. Those with less choice go first:
 * the ones that live across a call, then the ones that would like a certain register, then the wide ones. */
#include "back/regalloc/split.h"

/* Short encodings can name only VCC as their mask, so a mask prefers VCC. One that lives longer than this would keep
 * too many others out of it. */
enum { LONGEST_LIFE_IN_VCC = 24 };
enum { VGPR_BANKS = 4, VGPR_COUNT_UNIT = 8, RANK_COUNT = 4 * WIDEST_BUNDLE };

typedef struct {
    const MirFunc *fn;
    Bundles *bundles;
    const BankSet *reserved;
    Arena *arena;
    RegisterMap map;
    uint32_t *calls_before; /* by point, if there are calls */
    uint32_t affordable;    /* registers below this cost nothing, since as many are needed somewhere anyway */
} Colourer;

/* Physical registers keep their places, and a call takes what its callee may overwrite. */
static void take_fixed(Colourer *c)
{
    const Liveness *liveness = &c->bundles->liveness;
    for (uint32_t reg = 0; reg < FIRST_VIRTUAL; reg++)
        register_map_take(&c->map, &liveness->ranges[reg], reg);
    if (!c->fn->has_calls)
        return;
    c->calls_before = ARENA_ARRAY(c->arena, uint32_t, liveness->point_count + 1);
    for (uint32_t b = 0, point = 0; b < c->fn->blocks.count; b++) {
        const MirInstVec *insts = &c->fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++, point += 2) {
            bool is_call = insts->items[i]->kind == MIR_CALL;
            c->calls_before[point + 1] = c->calls_before[point + 2] = c->calls_before[point] + is_call;
            if (is_call)
                register_map_take_at(&c->map, point + 1, clobbers_in(insts->items[i]->clobbers, liveness->bank));
        }
    }
}

static bool fits(const Bundle *bundle, const BankSet *taken, uint32_t first)
{
    if ((first - bundle->residue) & (bundle->alignment - 1))
        return false;
    for (uint32_t word = 0; word < bundle->width; word++)
        if (bank_set_has(&taken[word], first + word))
            return false;
    return true;
}

/* The lowest place from `first` on, or MAX_VGPRS. */
static uint32_t next_fit(const Bundle *bundle, const BankSet *taken, uint32_t first)
{
    first = bank_set_next_free(taken, first);
    while (first < MAX_VGPRS && !fits(bundle, taken, first))
        first = bank_set_next_free(taken, first + 1);
    return first;
}

static float lost_pairs(const Colourer *c, const Bundle *bundle, uint32_t first)
{
    float weight = 0;
    for (uint32_t i = 0; i < bundle->rivals.count; i++) {
        const Rival *rival = &bundle->rivals.items[i];
        BundlePlace other = bundle_place(c->bundles, rival->other);
        uint32_t difference = ((uint32_t)other.bundle->assigned + other.offset) ^ (first + rival->offset);
        if (other.bundle->assigned != NO_REGISTER && !(difference & rival->bank_mask))
            weight += rival->weight;
    }
    return weight;
}

/* `lowest` fits. Only the bank matters to pairs, so the lowest register of each is tried. */
static uint32_t best_for_pairs(const Colourer *c, const Bundle *bundle, const BankSet *taken, uint32_t lowest)
{
    uint32_t best = lowest, tried_banks = 1U << lowest % VGPR_BANKS;
    float least = lost_pairs(c, bundle, lowest);
    for (uint32_t first = lowest; least > 0 && tried_banks != low_mask(VGPR_BANKS);) {
        first = next_fit(bundle, taken, first + 1);
        if (first + bundle->width > c->affordable)
            break;
        if (tried_banks >> first % VGPR_BANKS & 1)
            continue;
        tried_banks |= 1U << first % VGPR_BANKS;
        float lost = lost_pairs(c, bundle, first);
        best = lost < least ? first : best;
        least = MIN(lost, least);
    }
    return best;
}

static int32_t choose_register(const Colourer *c, const Bundle *bundle)
{
    BankSet taken[WIDEST_BUNDLE];
    ASSERT(bundle->width >= 1 && bundle->width <= WIDEST_BUNDLE);
    for (uint32_t word = 0; word < bundle->width; word++) {
        taken[word] = *c->reserved;
        register_map_collect(&c->map, &bundle->words[word], &taken[word]);
    }
    if (bundle->hint != NO_REGISTER && fits(bundle, taken, (uint32_t)bundle->hint))
        return bundle->hint;
    if (bundle->is_lane_mask && bundle->end - bundle->start <= LONGEST_LIFE_IN_VCC && fits(bundle, taken, SGPR_VCC))
        return SGPR_VCC;
    uint32_t lowest = next_fit(bundle, taken, 0);
    return lowest < MAX_VGPRS ? (int32_t)best_for_pairs(c, bundle, taken, lowest) : NO_REGISTER;
}

static uint32_t start_of(const Colourer *c, const Bundle *bundle)
{
    (void)c;
    return bundle->start;
}

static uint32_t rank_of(const Colourer *c, const Bundle *bundle)
{
    bool spans_call = c->calls_before && c->calls_before[bundle->end] > c->calls_before[bundle->start];
    return (2 * !spans_call + (bundle->hint == NO_REGISTER)) * WIDEST_BUNDLE + WIDEST_BUNDLE - bundle->width;
}

/* A counting sort, which is stable. */
static void sort_bundles(const Colourer *c, uint32_t (*key)(const Colourer *, const Bundle *), uint32_t key_count)
{
    Bundle **list = c->bundles->list.items;
    uint32_t count = c->bundles->list.count, *next = ARENA_ARRAY(c->arena, uint32_t, key_count + 1);
    Bundle **sorted = ARENA_ARRAY(c->arena, Bundle *, count);
    for (uint32_t i = 0; i < count; i++)
        next[key(c, list[i]) + 1]++;
    for (uint32_t i = 1; i < key_count; i++)
        next[i] += next[i - 1];
    for (uint32_t i = 0; i < count; i++)
        sorted[next[key(c, list[i])]++] = list[i];
    c->bundles->list.items = sorted;
    c->bundles->list.capacity = count;
}

bool mir_colour(const MirFunc *fn, Bundles *bundles, const BankSet *reserved, uint32_t pressure, Arena *arena)
{
    Colourer c = {fn,
                  bundles,
                  reserved,
                  arena,
                  register_map_new(arena, bundles->liveness.point_count),
                  .affordable = (uint32_t)align_up(pressure, VGPR_COUNT_UNIT)};
    bundles->moves.count = 0;
    for (uint32_t i = 0; i < bundles->list.count; i++)
        bundles->list.items[i]->assigned = NO_REGISTER;
    take_fixed(&c);
    sort_bundles(&c, start_of, bundles->liveness.point_count);
    sort_bundles(&c, rank_of, RANK_COUNT);
    for (uint32_t i = 0; i < bundles->list.count; i++) {
        Bundle *bundle = bundles->list.items[i];
        bundle->assigned = choose_register(&c, bundle);
        if (bundle->assigned != NO_REGISTER) {
            for (uint32_t word = 0; word < bundle->width; word++)
                register_map_take(&c.map, &bundle->words[word], (uint32_t)bundle->assigned + word);
        } else if (bundles->liveness.bank == OPERAND_SGPR || !split_bundle(bundles, bundle, &c.map, reserved, arena)) {
            return false;
        }
    }
    return true;
}
