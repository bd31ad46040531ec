/* Allocates the registers of one bank: coalesce.c groups the virtual ones into bundles, this file colours them
 * (gives each a run of physical registers that is free for all its life), and spill.c deals with any that get none.
 *
 * Taking bundles in the order that they start is optimal for SSA values of one width, and close to it here. If that
 * runs out of registers, the bundles that matter most go first instead, those left over are spilled, and all is done
 * again. */
#include "back/mir/passes.h"
#include "back/regalloc/bundle.h"
#include "back/regalloc/register_map.h"

#include <stdlib.h>

/* Short encodings can name only VCC as their mask, so a mask prefers VCC. One that lives longer than this would keep
 * too many others out of it. */
enum { LONGEST_LIFE_IN_VCC = 24, WIDEST_BUNDLE = 16, VGPR_BANKS = 4, VGPR_COUNT_UNIT = 8 };

typedef struct {
    const MirFunc *fn;
    OperandKind bank;
    Bundles bundles;
    BankSet reserved;
    RegisterMap map;
    Arena *scratch;
    uint32_t affordable; /* registers below this cost nothing, since as many are needed somewhere anyway */
} Allocator;

static BankSet reserved_registers(const MirFunc *fn, OperandKind bank)
{
    BankSet set = {{0}};
    for (uint32_t reg = bank == OPERAND_VGPR ? fn->vgpr_limit : SGPR_SPARE; reg < MAX_VGPRS; reg++)
        if (bank == OPERAND_VGPR || reg != SGPR_VCC)
            bank_set_add(&set, reg);
    if (bank == OPERAND_SGPR && (fn->has_calls || !fn->source->is_kernel))
        bank_set_add(&set, CALL_STACK_POINTER);
    return set;
}

/* Physical registers keep their places, and a call takes what its callee may overwrite. */
static void take_fixed(Allocator *a)
{
    a->map = register_map_new(a->scratch, a->bundles.liveness.point_count);
    BankSet clobbered = {{0}};
    for (uint32_t reg = 0; reg < FIRST_VIRTUAL; reg++) {
        register_map_take(&a->map, &a->bundles.liveness.ranges[reg], reg);
        if (mir_call_clobbers(a->fn, a->bank, reg))
            bank_set_add(&clobbered, reg);
    }
    for (uint32_t b = 0, point = 0; a->fn->has_calls && b < a->fn->blocks.count; b++) {
        const MirInstVec *insts = &a->fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++, point += 2)
            if (insts->items[i]->kind == MIR_CALL)
                register_map_take_at(&a->map, point + 1, &clobbered);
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

static float lost_pairs(const Allocator *a, const Bundle *bundle, uint32_t first)
{
    float weight = 0;
    for (uint32_t i = 0; i < bundle->rivals.count; i++) {
        const Rival *rival = &bundle->rivals.items[i];
        BundlePlace other = bundle_place(&a->bundles, rival->other);
        uint32_t difference = ((uint32_t)other.bundle->assigned + other.offset) ^ (first + rival->offset);
        if (other.bundle->assigned != NO_REGISTER && !(difference & rival->bank_mask))
            weight += rival->weight;
    }
    return weight;
}

/* `lowest` fits. Only the bank matters to pairs, so the lowest register of each is tried. */
static uint32_t best_for_pairs(const Allocator *a, const Bundle *bundle, const BankSet *taken, uint32_t lowest)
{
    uint32_t best = lowest, tried_banks = 1U << lowest % VGPR_BANKS;
    float least = lost_pairs(a, bundle, lowest);
    for (uint32_t first = lowest + 1; least > 0 && first + bundle->width <= a->affordable; first++) {
        if (tried_banks >> first % VGPR_BANKS & 1 || !fits(bundle, taken, first))
            continue;
        tried_banks |= 1U << first % VGPR_BANKS;
        float lost = lost_pairs(a, bundle, first);
        best = lost < least ? first : best;
        least = MIN(lost, least);
    }
    return best;
}

static int32_t choose_register(const Allocator *a, const Bundle *bundle)
{
    BankSet taken[WIDEST_BUNDLE];
    ASSERT(bundle->width <= WIDEST_BUNDLE);
    for (uint32_t word = 0; word < bundle->width; word++) {
        taken[word] = a->reserved;
        register_map_collect(&a->map, &bundle->words[word], &taken[word]);
    }
    if (bundle->hint != NO_REGISTER && fits(bundle, taken, (uint32_t)bundle->hint))
        return bundle->hint;
    if (bundle->is_lane_mask && bundle->end - bundle->start <= LONGEST_LIFE_IN_VCC && fits(bundle, taken, SGPR_VCC))
        return SGPR_VCC;
    for (uint32_t first = 0; first < MAX_VGPRS; first++)
        if (fits(bundle, taken, first))
            return (int32_t)best_for_pairs(a, bundle, taken, first);
    return NO_REGISTER;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Hinted bundles go first, then wide ones, then early ones. Addresses break the remaining ties, so that the order
 * does not depend on qsort. */
static int by_shape_then_start(const void *left, const void *right)
{
    const Bundle *a = *(Bundle *const *)left, *b = *(Bundle *const *)right;
    int order = COMPARE(b->hint != NO_REGISTER, a->hint != NO_REGISTER);
    order = order ? order : COMPARE(b->width, a->width);
    order = order ? order : COMPARE(a->start, b->start);
    return order ? order : COMPARE(a->words, b->words);
}

static float density(const Bundle *bundle)
{
    return bundle->weight / (float)(bundle->end - bundle->start + 1);
}

static int by_importance(const void *left, const void *right)
{
    const Bundle *a = *(Bundle *const *)left, *b = *(Bundle *const *)right;
    int order = COMPARE(b->is_temporary, a->is_temporary);
    if (!order && !a->is_temporary)
        order = COMPARE(density(b), density(a));
    return order ? order : by_shape_then_start(left, right);
}

/* Returns whether every bundle got a register. */
static bool colour(Allocator *a, int (*order)(const void *, const void *))
{
    bool is_complete = true;
    take_fixed(a);
    for (uint32_t i = 0; i < a->bundles.list.count; i++)
        a->bundles.list.items[i]->assigned = NO_REGISTER;
    if (a->bundles.list.count)
        qsort(a->bundles.list.items, a->bundles.list.count, sizeof(Bundle *), order);
    for (uint32_t i = 0; i < a->bundles.list.count; i++) {
        Bundle *bundle = a->bundles.list.items[i];
        bundle->assigned = choose_register(a, bundle);
        is_complete &= bundle->assigned != NO_REGISTER;
        for (uint32_t word = 0; bundle->assigned != NO_REGISTER && word < bundle->width; word++)
            register_map_take(&a->map, &bundle->words[word], (uint32_t)bundle->assigned + word);
    }
    return is_complete;
}

static void assign(const Allocator *a, Operand *operand, uint32_t *used)
{
    if (operand->kind != a->bank)
        return;
    if (mir_is_virtual(*operand)) {
        BundlePlace place = bundle_place(&a->bundles, operand->reg);
        uint32_t first = (uint32_t)place.bundle->assigned + place.offset;
        for (unsigned word = 0; a->fn->notes && word < operand->width; word++)
            a->fn->notes->homes[operand->reg + word] = first + word + 1;
        operand->reg = first;
    }
    if (a->bank == OPERAND_VGPR || operand->reg < SGPR_COUNT)
        *used = MAX(*used, operand->reg + operand->width);
}

/* Returns how many registers the function uses. */
static uint32_t rewrite(const Allocator *a)
{
    uint32_t used = 1;
    if (a->fn->notes)
        a->fn->notes->homes = ARENA_ARRAY(a->scratch, uint32_t, mir_register_count(a->fn, a->bank));
    for (uint32_t b = 0; b < a->fn->blocks.count; b++) {
        MirInstVec *insts = &a->fn->blocks.items[b]->insts;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < insts->count; i++) {
            MirInst *inst = insts->items[i];
            MIR_EACH_DST(dst, inst)
                assign(a, dst, &used);
            MIR_EACH_SRC(src, inst)
                assign(a, src, &used);
            bool does_nothing = inst->kind == MIR_UNDEF ||
                                (inst->kind == MIR_COPY && operands_equal(inst->isa.dst[0], inst->isa.src[0]));
            if (!does_nothing || inst->isa.dst[0].kind != a->bank)
                insts->items[kept++] = inst;
        }
        insts->count = kept;
    }
    return used;
}

static uint32_t highest_pressure(const Bundles *bundles, Arena *scratch)
{
    int32_t *change = ARENA_ARRAY(scratch, int32_t, bundles->liveness.point_count + 1), live = 0, highest = 0;
    for (uint32_t i = 0; i < bundles->list.count; i++) {
        const Bundle *bundle = bundles->list.items[i];
        for (const LiveRange *range = bundle->words; range < bundle->words + bundle->width; range++) {
            for (uint32_t n = 0; n < range->count; n++) {
                change[range->items[n].start]++;
                change[range->items[n].end + 1]--;
            }
        }
    }
    for (uint32_t point = 0; point < bundles->liveness.point_count; point++) {
        live += change[point];
        highest = MAX(highest, live);
    }
    return (uint32_t)highest;
}

static uint32_t allocate(MirFunc *fn, OperandKind bank, Arena *scratch)
{
    Allocator a = {.fn = fn, .bank = bank, .reserved = reserved_registers(fn, bank), .scratch = scratch};
    for (uint32_t first_temporary = mir_register_count(fn, bank);; arena_reset(scratch)) {
        a.bundles = mir_coalesce(fn, bank, first_temporary, scratch);

        uint32_t pressure = highest_pressure(&a.bundles, scratch);
        a.affordable = (uint32_t)align_up(pressure, VGPR_COUNT_UNIT);
        bool may_fit = pressure <= (bank == OPERAND_VGPR ? fn->vgpr_limit : SGPR_SPARE);
        if ((may_fit && colour(&a, by_shape_then_start)) || colour(&a, by_importance))
            return rewrite(&a);
        mir_spill(fn, &a.bundles, scratch);
    }
}

void mir_allocate_vgprs(MirFunc *fn, Arena *scratch)
{
    fn->vgprs = allocate(fn, OPERAND_VGPR, scratch);
}

void mir_allocate_sgprs(MirFunc *fn, Arena *scratch)
{
    fn->sgprs = allocate(fn, OPERAND_SGPR, scratch);
}
