/* Allocates the registers of one bank, in three steps:
 *
 *   coalesce.c  groups the virtual registers into bundles, so that copies vanish;
 *   spill.c     lets values wait in memory wherever more are live than there are registers;
 *   colour.c    gives each bundle a run of physical registers.
 *
 * Wide values and loops can leave gaps that colouring cannot fill. So the spiller keeps a few registers free, and if
 * that is not enough, its work is undone and it tries again with more. */
#include "back/mir/passes.h"
#include "back/regalloc/spiller.h"

/* At first, one register in so many is kept free. */
enum { REGISTERS_PER_SLACK = 64 };

typedef struct {
    MirFunc *fn;
    OperandKind bank;
    BankSet reserved;
    Arena *scratch;
    Bundles bundles;
    const uint32_t *pressure; /* of the bundles, by point */
} Allocator;

/* What the spiller changes. */
typedef struct {
    MirInstVec *lists; /* by block */
    IndexVec registers;
    uint32_t register_count;
} Snapshot;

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

static bool try_to_colour(Allocator *a, Arena *arena)
{
    a->bundles = mir_coalesce(a->fn, a->bank, arena);
    const Liveness *liveness = &a->bundles.liveness;
    a->pressure = liveness_pressure(liveness, FIRST_VIRTUAL, liveness->register_count, arena);
    uint32_t highest = liveness_highest(liveness, a->pressure);
    return highest <= bank_set_count_free(&a->reserved) && mir_colour(a->fn, &a->bundles, &a->reserved, highest, arena);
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
            if (inst->kind == MIR_UNDEF && inst->isa.dst[0].kind == a->bank)
                continue;
            MIR_EACH_DST(dst, inst)
                assign(a, dst, &used);
            MIR_EACH_SRC(src, inst)
                assign(a, src, &used);
            if (inst->kind != MIR_COPY || !operands_equal(inst->isa.dst[0], inst->isa.src[0]) ||
                inst->isa.dst[0].kind != a->bank)
                insts->items[kept++] = inst;
        }
        insts->count = kept;
    }
    return used;
}

static uint32_t *register_counter(const Allocator *a)
{
    return a->bank == OPERAND_SGPR ? &a->fn->virtual_sgprs : &a->fn->virtual_vgprs;
}

static Snapshot take_snapshot(const Allocator *a)
{
    Snapshot snapshot = {ARENA_ARRAY(a->scratch, MirInstVec, a->fn->blocks.count), {0}, *register_counter(a)};
    for (uint32_t b = 0; b < a->fn->blocks.count; b++) {
        snapshot.lists[b] = a->fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < snapshot.lists[b].count; i++) {
            MIR_EACH_DST(dst, snapshot.lists[b].items[i])
                VEC_PUSH(a->scratch, &snapshot.registers, dst->reg);
            MIR_EACH_SRC(src, snapshot.lists[b].items[i])
                VEC_PUSH(a->scratch, &snapshot.registers, src->reg);
        }
    }
    return snapshot;
}

static void restore(const Allocator *a, const Snapshot *snapshot)
{
    *register_counter(a) = snapshot->register_count;
    for (uint32_t b = 0, next = 0; b < a->fn->blocks.count; b++) {
        a->fn->blocks.items[b]->insts = snapshot->lists[b];
        for (uint32_t i = 0; i < snapshot->lists[b].count; i++) {
            MIR_EACH_DST(dst, snapshot->lists[b].items[i])
                dst->reg = snapshot->registers.items[next++];
            MIR_EACH_SRC(src, snapshot->lists[b].items[i])
                src->reg = snapshot->registers.items[next++];
        }
    }
}

static uint32_t spill_and_colour(Allocator *a)
{
    Bundles original = a->bundles;
    Demand demand = demand_measure(a->fn, &original, &a->reserved, a->pressure, a->scratch);
    Snapshot snapshot = take_snapshot(a);
    Arena attempt = {0};
    uint32_t available = bank_set_count_free(&a->reserved), slack = available / REGISTERS_PER_SLACK;
    SpillResult spilled = mir_spill(a->fn, &demand, slack, &attempt);
    while (!try_to_colour(a, &attempt)) {
        /* With nothing left to evict, one instruction needs more than the limit. The caller reports that. */
        if (slack >= available) {
            ASSERT(a->bank == OPERAND_VGPR && bank_set_count_free(&a->reserved) < MAX_VGPRS);
            a->reserved = (BankSet){{0}};
        }
        slack += 1 + slack / 2;
        restore(a, &snapshot);
        arena_reset(&attempt);
        spilled = mir_spill(a->fn, &demand, slack, &attempt);
    }
    *(a->bank == OPERAND_SGPR ? &a->fn->spilled_sgprs : &a->fn->spilled_vgprs) = spilled.slots;
    uint32_t used = rewrite(a);
    for (uint32_t reg = FIRST_VIRTUAL; spilled.heirs && reg < snapshot.register_count; reg++)
        a->fn->notes->homes[reg] = a->fn->notes->homes[spilled.heirs[reg]];
    arena_free(&attempt);
    return used;
}

static uint32_t allocate(MirFunc *fn, OperandKind bank, Arena *scratch)
{
    Allocator a = {.fn = fn, .bank = bank, .reserved = reserved_registers(fn, bank), .scratch = scratch};
    return try_to_colour(&a, scratch) ? rewrite(&a) : spill_and_colour(&a);
}

void mir_allocate_vgprs(MirFunc *fn, Arena *scratch)
{
    fn->vgprs = allocate(fn, OPERAND_VGPR, scratch);
}

void mir_allocate_sgprs(MirFunc *fn, Arena *scratch)
{
    fn->sgprs = allocate(fn, OPERAND_SGPR, scratch);
}
