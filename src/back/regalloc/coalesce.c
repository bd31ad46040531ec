/* Groups virtual registers into bundles, so that copies vanish.
 *
 *     %v1 = add %v0, 1
 *     %v2 = copy %v1       %v1 and %v2 join one bundle, get one register, and the copy goes
 *
 * Two bundles merge if they never hold different values at the same time. The copies in the deepest loops are tried
 * first. On the way, each bundle learns what colouring needs to know: its alignment, a register that it would like,
 * and its rivals for a bank. */
#include "back/regalloc/bundle.h"

enum { DEEPEST_WEIGHED_LOOP = 6, LOOP_WEIGHT_LOG2 = 3 };

/* Two registers that would best be one. */
typedef struct {
    uint32_t to, from;
} Affinity;
typedef VEC(Affinity) AffinityVec;

typedef struct {
    const MirFunc *fn;
    Arena *arena;
    OperandKind bank;
    Bundles result;
    AffinityVec copies[DEEPEST_WEIGHED_LOOP + 1], accumulators;
} Coalescer;

BundlePlace bundle_place(const Bundles *bundles, uint32_t reg)
{
    BundlePlace *place = &bundles->places[reg];
    while (place->bundle->parent) {
        Bundle *bundle = place->bundle, *parent = bundle->parent;
        place->offset += bundle->parent_offset;
        place->bundle = parent;
        if (parent->parent) { /* shortens the path for the next walk */
            bundle->parent_offset += parent->parent_offset;
            bundle->parent = parent->parent;
        }
    }
    return *place;
}

static bool is_allocated(const Coalescer *c, Operand operand)
{
    return operand.kind == c->bank && mir_is_virtual(operand);
}

static void join_words(const Coalescer *c, bool *joins_previous, Operand operand)
{
    for (unsigned word = 1; is_allocated(c, operand) && word < operand.width; word++)
        joins_previous[operand.reg + word] = true;
}

static void make_bundles(Coalescer *c)
{
    const Liveness *liveness = &c->result.liveness;
    bool *joins_previous = ARENA_ARRAY(c->arena, bool, liveness->register_count);
    for (uint32_t b = 0; b < c->fn->blocks.count; b++) {
        const MirInstVec *insts = &c->fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++) {
            MIR_EACH_DST(dst, insts->items[i])
                join_words(c, joins_previous, *dst);
            MIR_EACH_SRC(src, insts->items[i])
                join_words(c, joins_previous, *src);
        }
    }
    for (uint32_t reg = FIRST_VIRTUAL; reg < liveness->register_count; reg++) {
        LiveRange *range = &liveness->ranges[reg];
        if (!range->count)
            continue;
        if (!joins_previous[reg] || !c->result.list.count) {
            Bundle *fresh = ARENA_NEW(c->arena, Bundle);
            *fresh = (Bundle){.words = range, .alignment = 1, .residue = reg, .start = UINT32_MAX, .hint = NO_REGISTER};
            VEC_PUSH(c->arena, &c->result.list, fresh);
        }
        Bundle *bundle = VEC_LAST(&c->result.list);
        c->result.places[reg] = (BundlePlace){bundle, bundle->width++};
        bundle->start = MIN(bundle->start, range->items[0].start);
        bundle->end = MAX(bundle->end, VEC_LAST(range).end);
    }
}

static float weight_at(uint32_t depth)
{
    return (float)(1U << LOOP_WEIGHT_LOG2 * MIN(depth, DEEPEST_WEIGHED_LOOP));
}

static void note_operand(const Coalescer *c, Operand operand)
{
    if (!is_allocated(c, operand))
        return;
    Bundle *bundle = c->result.places[operand.reg].bundle;
    bundle->alignment = MAX(bundle->alignment, mir_alignment(operand));
}

static void note_hint(const Coalescer *c, Operand own, Operand physical)
{
    if (!is_allocated(c, own) || physical.kind != c->bank || mir_is_virtual(physical))
        return;
    BundlePlace place = c->result.places[own.reg];
    if (physical.reg >= place.offset)
        place.bundle->hint = (int32_t)(physical.reg - place.offset);
}

static void note_inst(Coalescer *c, MirInst *inst, uint32_t depth)
{
    if (inst->kind == MIR_UNDEF) /* if nothing reads its register, that has no bundle */
        return;
    MIR_EACH_SRC(src, inst)
        note_operand(c, *src);
    MIR_EACH_DST(dst, inst) {
        note_operand(c, *dst);
        if (c->bank == OPERAND_SGPR && is_allocated(c, *dst) && inst->isa.is_vop3)
            c->result.places[dst->reg].bundle->is_lane_mask = true;
    }
    Operand dst = inst->isa.dst[0], src = inst->isa.src[0], addend = inst->isa.src[2];
    if (inst->kind == MIR_COPY) {
        note_hint(c, dst, src);
        note_hint(c, src, dst);
        if (is_allocated(c, dst) && is_allocated(c, src))
            VEC_PUSH(c->arena, &c->copies[depth], ((Affinity){dst.reg, src.reg}));
    } else if (inst->isa.op == ISA_v_fma_f32 && is_allocated(c, dst) && is_allocated(c, addend)) {
        /* In place it becomes v_fmac_f32, which is shorter and can issue in pairs. */
        VEC_PUSH(c->arena, &c->accumulators, ((Affinity){dst.reg, addend.reg}));
    }
}

static bool can_merge(const Bundle *outer, const Bundle *inner, uint32_t offset)
{
    if (outer == inner || offset + inner->width > outer->width)
        return false;
    if ((outer->residue + offset - inner->residue) % MIN(outer->alignment, inner->alignment))
        return false;
    for (uint32_t word = 0; word < inner->width; word++)
        if (live_ranges_interfere(&outer->words[offset + word], &inner->words[word]))
            return false;
    return true;
}

static void merge(Arena *arena, Bundle *outer, Bundle *inner, uint32_t offset)
{
    for (uint32_t word = 0; word < inner->width; word++)
        live_range_absorb(arena, &outer->words[offset + word], &inner->words[word]);
    if (inner->alignment > outer->alignment) {
        outer->alignment = inner->alignment;
        outer->residue = inner->residue - offset;
    }
    if (outer->hint == NO_REGISTER && inner->hint >= (int32_t)offset)
        outer->hint = inner->hint - (int32_t)offset;
    outer->start = MIN(outer->start, inner->start);
    outer->end = MAX(outer->end, inner->end);
    outer->is_lane_mask |= inner->is_lane_mask;
    inner->parent = outer;
    inner->parent_offset = offset;
}

/* One bundle must fit inside the other: wider runs would fragment the register file. */
static void merge_each(const Coalescer *c, const AffinityVec *affinities)
{
    for (uint32_t i = 0; i < affinities->count; i++) {
        BundlePlace outer = bundle_place(&c->result, affinities->items[i].from);
        BundlePlace inner = bundle_place(&c->result, affinities->items[i].to);
        if (outer.bundle->width < inner.bundle->width)
            SWAP(BundlePlace, outer, inner);
        if (outer.offset >= inner.offset && can_merge(outer.bundle, inner.bundle, outer.offset - inner.offset))
            merge(c->arena, outer.bundle, inner.bundle, outer.offset - inner.offset);
    }
}

static void note_rivals(const Coalescer *c, Operand a, Operand b, uint32_t bank_mask, uint32_t depth)
{
    for (int side = 0; side < 2 && is_allocated(c, a) && is_allocated(c, b); side++) {
        BundlePlace own = bundle_place(&c->result, a.reg);
        VEC_PUSH(c->arena, &own.bundle->rivals, ((Rival){own.offset, b.reg, bank_mask, weight_at(depth)}));
        SWAP(Operand, a, b);
    }
}

/* The results must differ in parity, and the sources in each place in bank. Emission may swap one half's sources. */
static void note_pair(const Coalescer *c, const IsaInst *x, const IsaInst *y, uint32_t depth)
{
    unsigned x_swaps = x->src[1].kind != OPERAND_VGPR && x->src[1].kind;
    unsigned y_swaps = y->src[1].kind != OPERAND_VGPR && y->src[1].kind;
    for (unsigned i = 0; i < 2; i++) {
        if (x->src[i ^ x_swaps].kind == OPERAND_VGPR && operands_equal(x->src[i ^ x_swaps], y->src[i ^ y_swaps])) {
            y_swaps = !y_swaps;
            break;
        }
    }
    note_rivals(c, x->dst[0], y->dst[0], 1, depth);
    for (unsigned i = 0; i < 2; i++)
        note_rivals(c, x->src[i ^ x_swaps], y->src[i ^ y_swaps], 3, depth);
}

static void note_pairs(const Coalescer *c)
{
    for (uint32_t b = 0; c->bank == OPERAND_VGPR && b < c->fn->blocks.count; b++) {
        const MirBlock *block = c->fn->blocks.items[b];
        for (uint32_t i = 0; i + 1 < block->insts.count; i++)
            if (block->insts.items[i]->starts_pair)
                note_pair(c, &block->insts.items[i]->isa, &block->insts.items[i + 1]->isa, block->loop_depth);
    }
}

Bundles mir_coalesce(const MirFunc *fn, OperandKind bank, Arena *arena)
{
    Coalescer c = {.fn = fn, .arena = arena, .bank = bank, .result.liveness = mir_liveness(fn, bank, arena)};
    c.result.places = ARENA_ARRAY(arena, BundlePlace, c.result.liveness.register_count);
    make_bundles(&c);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirBlock *block = fn->blocks.items[b];
        for (uint32_t i = 0; i < block->insts.count; i++)
            note_inst(&c, block->insts.items[i], MIN(block->loop_depth, DEEPEST_WEIGHED_LOOP));
    }
    for (uint32_t depth = DEEPEST_WEIGHED_LOOP + 1; depth-- > 0;)
        merge_each(&c, &c.copies[depth]);
    merge_each(&c, &c.accumulators);
    note_pairs(&c);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < c.result.list.count; i++)
        if (!c.result.list.items[i]->parent)
            c.result.list.items[kept++] = c.result.list.items[i];
    c.result.list.count = kept;
    return c.result;
}
