/* Computes live ranges: it lists the bank's accesses, finds which registers are live at the end of each block, and
 * then makes the segments in one backward walk over that list. It also compares and joins ranges. */
#include "back/mir/liveness.h"
#include "back/mir/regions.h"

enum { NOT_LIVE = 0 };

/* Lists of blocks share one array of links, whose first is unused. */
typedef struct {
    uint32_t block, next;
    bool is_exposed; /* the block reads the register before it writes it */
} Link;

/* A point of zero means none. */
typedef struct {
    uint32_t used_in; /* a list of the blocks that read or write it, the last first */
    uint32_t last_write;
    uint32_t read_at, copied_at; /* during the walk: the earliest point so far at which it is read, and by a copy */
    uint32_t live_until;         /* during the walk of a block: the point after its last read, or NOT_LIVE */
    bool is_exposed;             /* in any block */
    bool is_unsettled;           /* it is written in several blocks, or read before the writes in its own */
} Register;

typedef enum { READ, READ_BY_COPY, WRITE, WRITE_BY_LOAD, WRITE_NOTHING } AccessKind;

typedef struct {
    uint32_t reg, point;
    uint8_t width, kind; /* AccessKind */
} Access;

typedef struct {
    uint32_t point, source;
    uint32_t source_write; /* the last one in the copy's block, or else that block's first point */
} Copy;

/* A register is live at the end of a block, and if that does not use it, back to the start of `through`. */
typedef struct {
    uint32_t reg, through;
} LiveOut;
typedef VEC(LiveOut) LiveOutVec;
#define USED_HERE UINT32_MAX

typedef struct {
    const MirFunc *fn;
    Arena *arena;
    Liveness result;
    Register *registers;
    Segment *first_segments; /* by register */
    VEC(Link) links;
    VEC(Access) accesses;
    VEC(Copy) copies;
    uint64_t *copied_values; /* by instruction; 0 for all but copies */
    LiveOutVec *live_out;    /* by block */
    IndexVec live;           /* those that have been live during the walk of a block */
} Analysis;

static void note_use(Analysis *a, Register *r, uint32_t block, bool is_read)
{
    if (a->links.items[r->used_in].block == block)
        return;
    VEC_PUSH(a->arena, &a->links, ((Link){block, r->used_in, is_read}));
    r->used_in = a->links.count - 1;
    r->is_exposed |= is_read;
}

/* EXEC and the other special registers are not allocated. */
static bool is_tracked(const Analysis *a, const Operand *operand)
{
    return operand->kind == a->result.bank &&
           (operand->reg >= FIRST_VIRTUAL || operand->reg <= SGPR_VCC || operand->kind == OPERAND_VGPR);
}

static void note_read(Analysis *a, const Operand *src, uint32_t block, uint32_t point, AccessKind kind)
{
    VEC_PUSH(a->arena, &a->accesses, ((Access){src->reg, point, src->width, (uint8_t)kind}));
    for (Register *r = &a->registers[src->reg], *end = r + src->width; r < end; r++)
        note_use(a, r, block, true);
}

static void note_write(Analysis *a, const Operand *dst, uint32_t block, uint32_t point, AccessKind kind)
{
    VEC_PUSH(a->arena, &a->accesses, ((Access){dst->reg, point, dst->width, (uint8_t)kind}));
    for (Register *r = &a->registers[dst->reg], *end = r + dst->width; r < end; r++) {
        r->is_unsettled |= r->is_exposed || (r->last_write && r->last_write < a->result.block_starts[block]);
        r->last_write = point;
        note_use(a, r, block, false);
    }
}

/* How many of its first sources must not share registers with its result. */
static unsigned sources_kept_apart(const MirFunc *fn, const MirInst *inst)
{
    bool is_wide_multiply = inst->isa.op == ISA_v_mad_u64_u32 || inst->isa.op == ISA_v_mad_i64_i32;
    if (is_wide_multiply && fn->processor->traits & ERRATUM_MAD_FORWARD)
        return 3;
    return isa_info(inst->isa.op)->cost == COST_MATRIX ? 2 : 0;
}

static void scan_results(Analysis *a, MirInst *inst, uint32_t block, uint32_t point)
{
    const Operand *src = inst->isa.src, *dst = inst->isa.dst;
    if (is_tracked(a, &dst[1]))
        note_write(a, &dst[1], block, point, WRITE);
    if (!is_tracked(a, dst))
        return;
    if (dst->width == 1) {
        note_write(a, dst, block, point, inst->kind == MIR_UNDEF ? WRITE_NOTHING : WRITE);
        return;
    }
    note_write(a, dst, block, point, isa_has(inst->isa.op, ISA_LOADS) ? WRITE_BY_LOAD : WRITE);
    for (unsigned i = 0; i < sources_kept_apart(a->fn, inst); i++)
        if (is_tracked(a, &src[i]))
            note_read(a, &src[i], block, point, READ);
}

static uint32_t scan_block(Analysis *a, const MirBlock *block, uint32_t start)
{
    uint32_t point = a->result.block_starts[block->index] = start;
    for (uint32_t i = 0; i < block->insts.count; i++, point += 2) {
        MirInst *inst = block->insts.items[i];
        const Operand *first = inst->isa.src;
        if (inst->kind == MIR_COPY && is_tracked(a, inst->isa.dst) && is_tracked(a, first) && mir_is_virtual(*first)) {
            VEC_PUSH(a->arena, &a->copies,
                     ((Copy){point, first->reg, MAX(a->registers[first->reg].last_write, start)}));
            note_read(a, first, block->index, point, READ_BY_COPY);
        } else {
            MIR_EACH_SRC(src, inst)
                if (is_tracked(a, src))
                    note_read(a, src, block->index, point, READ);
        }
        scan_results(a, inst, block->index, point + 1);
    }
    for (MirPassed passed = {.from = block}; mir_next_passed(&passed);)
        if (is_tracked(a, passed.argument))
            note_read(a, passed.argument, block->index, point - 1, READ);
    return point;
}

/* A value is named by a register and the point at which that got it, unless it got it from a copy. */
static uint64_t value_from(const Analysis *a, uint32_t reg, uint32_t point)
{
    bool is_write = point % 2;
    return is_write && a->copied_values[point / 2] ? a->copied_values[point / 2] : (uint64_t)reg << 32 | point;
}

/* Outside its own block, a settled register always holds what was last written there. */
static uint64_t value_at_entry(const Analysis *a, uint32_t reg, uint32_t block_start)
{
    const Register *r = &a->registers[reg];
    return value_from(a, reg, r->is_unsettled ? block_start : r->last_write);
}

static void number_copies(Analysis *a)
{
    a->copied_values = ARENA_ARRAY(a->arena, uint64_t, a->result.point_count / 2);
    for (uint32_t i = 0; i < a->copies.count; i++) {
        Copy copy = a->copies.items[i];
        a->copied_values[copy.point / 2] = copy.source_write % 2 ? value_from(a, copy.source, copy.source_write)
                                                                 : value_at_entry(a, copy.source, copy.source_write);
    }
}

/* Walks back from each exposed read to the writes that reach it. */
typedef struct {
    Analysis *analysis;
    const MirRegion *regions;
    uint32_t reg;
    IndexVec users, pending;  /* the blocks that use it, the last first; those at whose start it is live */
    uint32_t *used, *reached; /* by block: the last register that it used, and that was live at its end */
} Search;

static void note_live_out(Search *s, uint32_t block, uint32_t through)
{
    VEC_PUSH(s->analysis->arena, &s->analysis->live_out[block], ((LiveOut){s->reg, through}));
    if (through != USED_HERE && s->reached[through] != s->reg)
        VEC_PUSH(s->analysis->arena, &s->pending, through);
    s->reached[through == USED_HERE ? block : through] = s->reg;
}

/* The block after the last one before `block` that uses the register. */
static uint32_t after_last_user(const Search *s, uint32_t block)
{
    uint32_t low = 0, high = s->users.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (s->users.items[middle] >= block)
            low = middle + 1;
        else
            high = middle;
    }
    return low < s->users.count ? s->users.items[low] + 1 : 0;
}

static void search_before(Search *s, const MirBlock *block)
{
    uint32_t index = block->index, first = mir_climb_regions(s->regions, index, after_last_user(s, index));
    if (index == 0)
        internal_error("%%%c%u is read before it is written", s->analysis->result.bank == OPERAND_SGPR ? 's' : 'v',
                       s->reg - FIRST_VIRTUAL);
    if (first < index)
        note_live_out(s, index - 1, first);
    if (first < index && s->regions[index].highest_pred < index)
        return;
    for (uint32_t p = 0; p < block->preds.count; p++) {
        uint32_t pred = block->preds.items[p]->index;
        if (s->reached[pred] != s->reg && (first == index || pred >= index))
            note_live_out(s, pred, s->used[pred] == s->reg ? USED_HERE : pred);
    }
}

static void find_live_out(Analysis *a)
{
    Search s = {a, mir_find_regions(a->fn, a->arena), .used = ARENA_ARRAY(a->arena, uint32_t, a->fn->blocks.count),
                .reached = ARENA_ARRAY(a->arena, uint32_t, a->fn->blocks.count)};
    for (s.reg = FIRST_VIRTUAL; s.reg < a->result.register_count; s.reg++) {
        if (!a->registers[s.reg].is_exposed)
            continue;
        s.users.count = 0;
        for (uint32_t at = a->registers[s.reg].used_in; at; at = a->links.items[at].next) {
            Link link = a->links.items[at];
            s.used[link.block] = s.reg;
            VEC_PUSH(a->arena, &s.users, link.block);
            if (link.is_exposed)
                VEC_PUSH(a->arena, &s.pending, link.block);
        }
        while (s.pending.count)
            search_before(&s, a->fn->blocks.items[VEC_POP(&s.pending)]);
    }
}

static inline void make_live(Analysis *a, uint32_t reg, uint32_t point)
{
    if (a->registers[reg].live_until != NOT_LIVE)
        return;
    a->registers[reg].live_until = point + 1;
    VEC_PUSH(a->arena, &a->live, reg);
}

/* The walk goes backwards, so a range gets its last segment first. Most ranges get no other. */
static void end_life(Analysis *a, uint32_t reg, uint32_t start, uint64_t value)
{
    LiveRange *range = &a->result.ranges[reg];
    Segment segment = {start, a->registers[reg].live_until - 1, value};
    a->registers[reg].live_until = NOT_LIVE;
    if (!range->count) {
        *range = (LiveRange){&a->first_segments[reg], 1, 1};
        *range->items = segment;
    } else if (VEC_LAST(range).start <= segment.end + 1 && VEC_LAST(range).value == value) {
        VEC_LAST(range).start = MIN(VEC_LAST(range).start, start);
    } else {
        VEC_PUSH(a->arena, range, segment);
    }
}

/* To reuse a word that a load fills needlessly would mean waiting for the load. So it lives until that is done. */
static void hold_unused_words(Analysis *a, Access load, uint32_t block_end)
{
    uint32_t first_use = block_end - 1;
    for (uint32_t reg = load.reg; reg < load.reg + load.width; reg++)
        if (a->registers[reg].live_until != NOT_LIVE && a->registers[reg].read_at)
            first_use = MIN(first_use, a->registers[reg].read_at);
    for (uint32_t reg = load.reg; reg < load.reg + load.width; reg++)
        if (!a->result.ranges[reg].count)
            make_live(a, reg, first_use);
}

static void walk_access(Analysis *a, Access access)
{
    for (uint32_t reg = access.reg; reg < access.reg + access.width; reg++) {
        Register *r = &a->registers[reg];
        /* A result that nothing reads still overwrites a register. */
        if (access.kind != WRITE_NOTHING)
            make_live(a, reg, access.point);
        if (access.kind == READ_BY_COPY)
            r->copied_at = access.point;
        if (access.kind < WRITE)
            r->read_at = access.point;
        else if (r->live_until != NOT_LIVE)
            end_life(a, reg, access.point, value_from(a, reg, access.point));
    }
}

static void walk_block(Analysis *a, const MirBlock *block)
{
    uint32_t start = a->result.block_starts[block->index], end = a->result.block_starts[block->index + 1];
    a->live.count = 0;
    for (uint32_t i = 0; i < a->live_out[block->index].count; i++) {
        LiveOut out = a->live_out[block->index].items[i];
        make_live(a, out.reg, end - 1);
        if (out.through != USED_HERE)
            end_life(a, out.reg, a->result.block_starts[out.through], value_at_entry(a, out.reg, 0));
    }
    while (a->accesses.count && VEC_LAST(&a->accesses).point >= start) {
        Access access = VEC_POP(&a->accesses);
        if (access.kind == WRITE_BY_LOAD)
            hold_unused_words(a, access, end);
        walk_access(a, access);
    }
    for (uint32_t i = 0; i < a->live.count; i++) {
        uint32_t reg = a->live.items[i];
        const Register *r = &a->registers[reg];
        /* Where nothing copies it, one name will do for all blocks, which lets the segments join. */
        if (r->live_until != NOT_LIVE)
            end_life(a, reg, start, value_at_entry(a, reg, r->copied_at >= start && r->copied_at < end ? start : 0));
    }
}

Liveness mir_liveness(const MirFunc *fn, OperandKind bank, Arena *arena)
{
    uint32_t count = mir_register_count(fn, bank), block_count = fn->blocks.count;
    Analysis a = {
        .fn = fn,
        .arena = arena,
        .result = {bank, count, 0, ARENA_ARRAY(arena, LiveRange, count), ARENA_ARRAY(arena, uint32_t, block_count + 1)},
        .registers = ARENA_ARRAY(arena, Register, count),
        .first_segments = arena_take(arena, count * sizeof(Segment)),
        .live_out = ARENA_ARRAY(arena, LiveOutVec, block_count)};
    VEC_RESERVE(arena, &a.links, count);
    VEC_RESERVE(arena, &a.accesses, 3 * (count - FIRST_VIRTUAL));
    VEC_PUSH(arena, &a.links, ((Link){UINT32_MAX, 0, false}));
    for (uint32_t b = 0; b < block_count; b++)
        a.result.point_count = scan_block(&a, fn->blocks.items[b], a.result.point_count);
    a.result.block_starts[block_count] = a.result.point_count;
    number_copies(&a);
    find_live_out(&a);
    for (uint32_t b = block_count; b-- > 0;)
        walk_block(&a, fn->blocks.items[b]);
    for (const LiveRange *range = a.result.ranges; range < a.result.ranges + count; range++)
        for (uint32_t i = 0; i < range->count / 2; i++)
            SWAP(Segment, range->items[i], range->items[range->count - 1 - i]);
    return a.result;
}

uint32_t *liveness_pressure(const Liveness *liveness, uint32_t first, uint32_t end, Arena *arena)
{
    uint32_t *pressure = ARENA_ARRAY(arena, uint32_t, liveness->point_count + 1);
    for (const LiveRange *range = liveness->ranges + first; range < liveness->ranges + end; range++) {
        for (uint32_t i = 0; i < range->count; i++) {
            pressure[range->items[i].start]++;
            pressure[range->items[i].end + 1]--;
        }
    }
    for (uint32_t point = 1; point <= liveness->point_count; point++)
        pressure[point] += pressure[point - 1];
    return pressure;
}

uint32_t liveness_highest(const Liveness *liveness, const uint32_t *pressure)
{
    uint32_t highest = 0;
    for (uint32_t point = 0; point < liveness->point_count; point++)
        highest = MAX(highest, pressure[point]);
    return highest;
}

/* The index of the first segment that ends at `point` or later. */
static uint32_t first_reaching(const LiveRange *range, uint32_t point)
{
    uint32_t low = 0, high = range->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (range->items[middle].end < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool live_range_has(const LiveRange *range, uint32_t point)
{
    uint32_t at = first_reaching(range, point);
    return at < range->count && range->items[at].start <= point;
}

bool live_ranges_interfere(const LiveRange *a, const LiveRange *b)
{
    if (a->count > b->count)
        SWAP(const LiveRange *, a, b);
    for (uint32_t i = 0; i < a->count; i++) {
        Segment segment = a->items[i];
        for (uint32_t j = first_reaching(b, segment.start); j < b->count && b->items[j].start <= segment.end; j++)
            if (b->items[j].value != segment.value)
                return true;
    }
    return false;
}

/* Merges from the back, because what joins a long range usually lies near its end. */
void live_range_absorb(Arena *arena, LiveRange *into, LiveRange *from)
{
    if (into->count < from->count)
        SWAP(LiveRange, *into, *from);
    uint32_t total = into->count + from->count, own = into->count, other = from->count;
    VEC_RESERVE(arena, into, total);
    while (other) {
        bool take_own = own && into->items[own - 1].start > from->items[other - 1].start;
        Segment segment = take_own ? into->items[--own] : from->items[--other];
        into->items[own + other] = segment;
    }
    into->count = own;
    from->count = 0;
    for (uint32_t i = own; i < total; i++) {
        if (into->count && into->items[i].start <= VEC_LAST(into).end)
            VEC_LAST(into).end = MAX(VEC_LAST(into).end, into->items[i].end);
        else
            into->items[into->count++] = into->items[i];
    }
}
