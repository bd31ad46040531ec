/* Allocates the registers of one bank, in three steps:
 *
 *   coalesce.c  groups the virtual registers into bundles, so that copies vanish;
 *   spill.c     lets values wait in memory wherever more are live than there are registers;
 *   colour.c    gives each bundle a run of physical registers, or several in turn (split.c).
 *
 * Wide values and loops can leave gaps that nothing fills. So the spiller keeps a few registers free, and if that is
 * not enough, its work is undone and it tries again with more. */
#include "back/mir/passes.h"
#include "back/regalloc/spiller.h"

#include <stdlib.h>

/* At first, one register in so many is kept free. */
enum { REGISTERS_PER_SLACK = 64 };
/* So many VGPRs are seldom lost to gaps, and so many SGPRs seldom taken by the masks of branches. */
enum { MOST_GAPS = 24, MOST_MASKS = 16 };

typedef struct {
    MirFunc *fn;
    OperandKind bank;
    BankSet reserved;
    Arena *scratch;
    Bundles bundles;
    const uint32_t *pressure; /* of the bundles, by point */
    uint32_t highest;
} Allocator;

/* What the spiller changes. */
typedef struct {
    MirInstVec *lists; /* by block */
    IsaInst *insts;
    uint32_t register_count;
} Snapshot;

static BankSet registers_from(uint32_t first)
{
    BankSet set = {{0}};
    for (uint32_t word = first / 64; word < COUNT_OF(set.bits); word++)
        set.bits[word] = word == first / 64 ? ~low_mask(first % 64) : UINT64_MAX;
    return set;
}

static void coalesce(Allocator *a, Arena *arena)
{
    a->bundles = mir_coalesce(a->fn, a->bank, arena);
    const Liveness *liveness = &a->bundles.liveness;
    a->pressure = liveness_pressure(liveness, FIRST_VIRTUAL, liveness->register_count, arena);
    a->highest = liveness_highest(liveness, a->pressure);
}

static bool try_to_colour(Allocator *a, BankSet reserved, Arena *arena)
{
    return a->highest <= bank_set_count_free(&reserved) && mir_colour(a->fn, &a->bundles, &reserved, a->highest, arena);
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

/* A bundle's own moves keep their order: if two are at one instruction, only the second copies. */
static int by_instruction(const void *left, const void *right)
{
    const BundleMove *a = left, *b = right;
    if (a->inst != b->inst)
        return a->inst < b->inst ? -1 : 1;
    if (a->bundle != b->bundle)
        return a->bundle->words < b->bundle->words ? -1 : 1;
    return a->words - b->words;
}

static void make_move(const BundleMove *move, MirBuilder *out, uint32_t *used)
{
    for (uint32_t word = 0; word < move->bundle->width; word++) {
        if (!(move->words >> word & 1))
            continue;
        mir_copy(out, operand_vgpr(move->place + word, 1), operand_vgpr((uint32_t)move->bundle->assigned + word, 1));
        *used = MAX(*used, move->place + word + 1);
    }
    move->bundle->assigned = (int32_t)move->place;
}

/* Returns whether the instruction is still needed. */
static bool assign_operands(const Allocator *a, MirInst *inst, uint32_t *used)
{
    bool is_own = inst->isa.dst[0].kind == a->bank;
    if (is_own && inst->kind == MIR_UNDEF)
        return false;
    MIR_EACH_DST(dst, inst)
        assign(a, dst, used);
    MIR_EACH_SRC(src, inst)
        assign(a, src, used);
    return !is_own || inst->kind != MIR_COPY || !operands_equal(inst->isa.dst[0], inst->isa.src[0]);
}

/* Returns how many registers the function uses. */
static uint32_t rewrite(const Allocator *a)
{
    uint32_t used = 1, number = 0, next_move = 0, move_count = a->bundles.moves.count;
    BundleMove *moves = a->bundles.moves.items;
    if (move_count)
        qsort(moves, move_count, sizeof *moves, by_instruction);
    if (a->fn->notes)
        a->fn->notes->homes = ARENA_ARRAY(a->scratch, uint32_t, mir_register_count(a->fn, a->bank));
    for (uint32_t b = 0; b < a->fn->blocks.count; b++) {
        MirInstVec *insts = &a->fn->blocks.items[b]->insts, old = *insts;
        insts->count = 0;
        if (move_count) /* otherwise the list only shrinks, and can be rewritten in place */
            *insts = (MirInstVec){0};
        for (uint32_t i = 0; i < old.count; i++, number++) {
            while (next_move < move_count && moves[next_move].inst == number)
                make_move(&moves[next_move++], &(MirBuilder){a->fn, insts, old.items[i]->loc}, &used);
            if (assign_operands(a, old.items[i], &used))
                VEC_PUSH(a->fn->arena, insts, old.items[i]);
        }
    }
    return used;
}

static uint32_t *register_counter(const Allocator *a)
{
    return a->bank == OPERAND_SGPR ? &a->fn->virtual_sgprs : &a->fn->virtual_vgprs;
}

static Snapshot take_snapshot(const Allocator *a)
{
    Snapshot snapshot = {ARENA_ARRAY(a->scratch, MirInstVec, a->fn->blocks.count),
                         ARENA_ARRAY(a->scratch, IsaInst, a->bundles.liveness.point_count / 2), *register_counter(a)};
    for (uint32_t b = 0, next = 0; b < a->fn->blocks.count; b++) {
        snapshot.lists[b] = a->fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < snapshot.lists[b].count; i++)
            snapshot.insts[next++] = snapshot.lists[b].items[i]->isa;
    }
    return snapshot;
}

static void restore(const Allocator *a, const Snapshot *snapshot)
{
    *register_counter(a) = snapshot->register_count;
    for (uint32_t b = 0, next = 0; b < a->fn->blocks.count; b++) {
        a->fn->blocks.items[b]->insts = snapshot->lists[b];
        for (uint32_t i = 0; i < snapshot->lists[b].count; i++)
            snapshot->lists[b].items[i]->isa = snapshot->insts[next++];
    }
}

static uint32_t spill_and_colour(Allocator *a)
{
    Bundles original = a->bundles;
    Demand demand = demand_measure(a->fn, &original, &a->reserved, a->pressure, a->scratch);
    Snapshot snapshot = take_snapshot(a);
    Arena attempt = {0};
    uint32_t available = bank_set_count_free(&a->reserved), slack = available / REGISTERS_PER_SLACK;
    SpillResult spilled;
    for (;; slack += 1 + slack / 2) {
        spilled = mir_spill(a->fn, &demand, slack, &attempt);
        coalesce(a, &attempt);
        if (try_to_colour(a, a->reserved, &attempt))
            break;
        /* With nothing left to evict, one instruction needs more than the limit. The caller reports that. */
        if (slack >= available) {
            ASSERT(a->bank == OPERAND_VGPR && bank_set_count_free(&a->reserved) < MAX_VGPRS);
            a->reserved = (BankSet){{0}};
        }
        restore(a, &snapshot);
        arena_reset(&attempt);
    }
    *(a->bank == OPERAND_SGPR ? &a->fn->spilled_sgprs : &a->fn->spilled_vgprs) = spilled.slots;
    uint32_t used = rewrite(a);
    for (uint32_t reg = FIRST_VIRTUAL; spilled.heirs && reg < snapshot.register_count; reg++)
        a->fn->notes->homes[reg] = a->fn->notes->homes[spilled.heirs[reg]];
    arena_free(&attempt);
    return used;
}

static uint32_t allocate(Allocator *a)
{
    return try_to_colour(a, a->reserved, a->scratch) ? rewrite(a) : spill_and_colour(a);
}

/* A guess at how many VGPRs will hold spilled SGPRs. If it is too low, the function is compiled again. */
static uint32_t expected_holders(const MirFunc *fn, Arena *scratch)
{
    Liveness liveness = mir_liveness(fn, OPERAND_SGPR, scratch);
    uint32_t sgprs = liveness_highest(&liveness, liveness_pressure(&liveness, 0, liveness.register_count, scratch));
    uint32_t excess = MAX(sgprs + MOST_MASKS, SGPR_SPARE) - SGPR_SPARE;
    /* Different ones are spilled at different times, so they take more slots than that. */
    return (2 * excess + WAVE_LANES - 1) / WAVE_LANES;
}

void mir_allocate_vgprs(MirFunc *fn, Arena *scratch)
{
    Allocator a = {.fn = fn, .bank = OPERAND_VGPR, .scratch = scratch};
    coalesce(&a, scratch);
    uint32_t limit = fn->vgpr_limit;
    if (a.highest + MOST_GAPS > limit && limit > 2 * MOST_GAPS)
        limit -= MIN(expected_holders(fn, scratch), MOST_GAPS);
    a.reserved = registers_from(limit);
    /* A few moves are a fair price for more waves. A callee would take those registers anyway. */
    uint32_t thrifty = fn->has_calls ? limit : mir_vgprs_at_no_cost(fn, a.highest);
    bool is_done = thrifty < limit && try_to_colour(&a, registers_from(thrifty), scratch);
    fn->vgprs = is_done ? rewrite(&a) : allocate(&a);
}

void mir_allocate_sgprs(MirFunc *fn, Arena *scratch)
{
    Allocator a = {.fn = fn, .bank = OPERAND_SGPR, .reserved = registers_from(SGPR_SPARE), .scratch = scratch};
    bank_set_remove(&a.reserved, SGPR_VCC);
    if (fn->has_calls || !fn->source->is_kernel)
        bank_set_add(&a.reserved, CALL_STACK_POINTER);
    coalesce(&a, scratch);
    fn->sgprs = allocate(&a);
}
