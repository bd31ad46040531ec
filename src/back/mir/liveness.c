/* Computes live ranges: first which registers are live at the end of each block, then the segments, in one backward
 * walk. It also tests ranges for interference, and joins them. */
#include "back/mir/liveness.h"

enum { NOT_LIVE = 0 };

typedef struct {
    IndexVec exposed_in; /* blocks that read it before they write it */
    IndexVec written_in;
    uint32_t write_count;
    uint32_t value;      /* the register that it is a copy of, or itself */
    uint32_t live_until; /* during the walk of a block: the point after its last read, or NOT_LIVE */
} Register;

typedef struct {
    const MirFunc *fn;
    Arena *arena;
    Liveness result;
    Register *registers;
    IndexVec *live_out; /* by block */
    IndexVec live;      /* those that have been live during the walk of a block */
} Analysis;

static bool ends_with(const IndexVec *indices, uint32_t index)
{
    return indices->count && VEC_LAST(indices) == index;
}

/* EXEC and the other special registers are not allocated. */
static unsigned tracked_words(const Analysis *a, Operand operand)
{
    if (operand.kind != a->result.bank)
        return 0;
    bool is_special = operand.kind == OPERAND_SGPR && operand.reg > SGPR_VCC && operand.reg < FIRST_VIRTUAL;
    return is_special ? 0 : operand.width;
}

static void note_accesses(Analysis *a, MirInst *inst, uint32_t block)
{
    MIR_EACH_SRC(src, inst) {
        for (unsigned word = 0, words = tracked_words(a, *src); word < words; word++) {
            Register *r = &a->registers[src->reg + word];
            if (!ends_with(&r->written_in, block) && !ends_with(&r->exposed_in, block))
                VEC_PUSH(a->arena, &r->exposed_in, block);
        }
    }
    MIR_EACH_DST(dst, inst) {
        for (unsigned word = 0, words = tracked_words(a, *dst); word < words; word++) {
            Register *r = &a->registers[dst->reg + word];
            r->write_count++;
            if (!ends_with(&r->written_in, block))
                VEC_PUSH(a->arena, &r->written_in, block);
        }
    }
}

static bool is_written_once(const Analysis *a, Operand operand)
{
    return operand.kind == a->result.bank && mir_is_virtual(operand) && a->registers[operand.reg].write_count == 1;
}

static uint32_t value_written(const Analysis *a, const MirInst *inst, uint32_t reg)
{
    bool is_plain_copy = inst->kind == MIR_COPY && is_written_once(a, inst->isa.src[0]);
    return is_plain_copy ? a->registers[inst->isa.src[0].reg].value : reg;
}

static void scan_function(Analysis *a)
{
    const MirBlockVec *blocks = &a->fn->blocks;
    MirInstVec copies = {0};
    for (uint32_t b = 0; b < blocks->count; b++) {
        const MirInstVec *insts = &blocks->items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++) {
            note_accesses(a, insts->items[i], b);
            if (insts->items[i]->kind == MIR_COPY)
                VEC_PUSH(a->arena, &copies, insts->items[i]);
        }
        a->result.point_count += 2 * insts->count;
    }
    for (uint32_t reg = 0; reg < a->result.register_count; reg++)
        a->registers[reg].value = reg;
    for (uint32_t i = 0; i < copies.count; i++) {
        Operand dst = copies.items[i]->isa.dst[0];
        if (is_written_once(a, dst))
            a->registers[dst.reg].value = value_written(a, copies.items[i], dst.reg);
    }
}

/* Walks back from each exposed read to the writes that reach it. The marks hold the register last seen in a block. */
static void find_live_out(Analysis *a)
{
    uint32_t block_count = a->fn->blocks.count;
    uint32_t *writes = ARENA_ARRAY(a->arena, uint32_t, block_count),
             *entered = ARENA_ARRAY(a->arena, uint32_t, block_count);
    IndexVec pending = {0};
    for (uint32_t reg = FIRST_VIRTUAL; reg < a->result.register_count; reg++) {
        const Register *r = &a->registers[reg];
        for (uint32_t i = 0; i < r->written_in.count; i++)
            writes[r->written_in.items[i]] = reg;
        for (uint32_t i = 0; i < r->exposed_in.count; i++) {
            entered[r->exposed_in.items[i]] = reg;
            VEC_PUSH(a->arena, &pending, r->exposed_in.items[i]);
        }
        while (pending.count) {
            const MirBlock *block = a->fn->blocks.items[VEC_POP(&pending)];
            if (block->index == 0)
                internal_error("%%%c%u is read before it is written", a->result.bank == OPERAND_SGPR ? 's' : 'v',
                               reg - FIRST_VIRTUAL);
            for (uint32_t p = 0; p < block->preds.count; p++) {
                uint32_t pred = block->preds.items[p]->index;
                if (!ends_with(&a->live_out[pred], reg))
                    VEC_PUSH(a->arena, &a->live_out[pred], reg);
                if (writes[pred] != reg && entered[pred] != reg) {
                    entered[pred] = reg;
                    VEC_PUSH(a->arena, &pending, pred);
                }
            }
        }
    }
}

static void make_live(Analysis *a, uint32_t reg, uint32_t point)
{
    if (a->registers[reg].live_until != NOT_LIVE)
        return;
    a->registers[reg].live_until = point + 1;
    VEC_PUSH(a->arena, &a->live, reg);
}

/* The walk goes backwards, so a range gets its last segment first. */
static void end_life(Analysis *a, uint32_t reg, uint32_t start, uint32_t value)
{
    LiveRange *range = &a->result.ranges[reg];
    Segment segment = {start, a->registers[reg].live_until - 1, value};
    a->registers[reg].live_until = NOT_LIVE;
    if (range->count && VEC_LAST(range).start <= segment.end + 1 && VEC_LAST(range).value == value)
        VEC_LAST(range).start = start;
    else
        VEC_PUSH(a->arena, range, segment);
}

/* How many of its first sources must not share registers with its result. */
static unsigned sources_kept_apart(const MirFunc *fn, const MirInst *inst)
{
    bool is_wide_multiply = inst->isa.op == ISA_v_mad_u64_u32 || inst->isa.op == ISA_v_mad_i64_i32;
    if (is_wide_multiply && fn->processor->traits & ERRATUM_MAD_FORWARD)
        return 3;
    return isa_info(inst->isa.op)->cost == COST_MATRIX ? 2 : 0;
}

static void read_sources(Analysis *a, const MirInst *inst, unsigned count, uint32_t point)
{
    for (const Operand *src = inst->isa.src; src < inst->isa.src + count; src++)
        for (unsigned word = 0, words = tracked_words(a, *src); word < words; word++)
            make_live(a, src->reg + word, point);
}

/* Takes the point after the block's last, and returns its first. */
static uint32_t walk_block(Analysis *a, const MirBlock *block, uint32_t point)
{
    a->live.count = 0;
    for (uint32_t i = 0; i < a->live_out[block->index].count; i++)
        make_live(a, a->live_out[block->index].items[i], point - 1);
    for (uint32_t i = block->insts.count; i-- > 0;) {
        MirInst *inst = block->insts.items[i];
        point -= 2;
        read_sources(a, inst, sources_kept_apart(a->fn, inst), point + 1);
        MIR_EACH_DST(dst, inst) {
            for (uint32_t reg = dst->reg, end = reg + tracked_words(a, *dst); reg < end; reg++) {
                make_live(a, reg, point + 1);
                end_life(a, reg, point + 1, value_written(a, inst, reg));
            }
        }
        read_sources(a, inst, COUNT_OF(inst->isa.src), point);
    }
    for (uint32_t i = 0; i < a->live.count; i++) {
        uint32_t reg = a->live.items[i];
        if (a->registers[reg].live_until != NOT_LIVE)
            end_life(a, reg, point, a->registers[reg].value);
    }
    return point;
}

Liveness mir_liveness(const MirFunc *fn, OperandKind bank, Arena *arena)
{
    uint32_t count = mir_register_count(fn, bank);
    Analysis a = {.fn = fn,
                  .arena = arena,
                  .result = {bank, count, 0, ARENA_ARRAY(arena, LiveRange, count)},
                  .registers = ARENA_ARRAY(arena, Register, count),
                  .live_out = ARENA_ARRAY(arena, IndexVec, fn->blocks.count)};
    scan_function(&a);
    find_live_out(&a);
    uint32_t point = a.result.point_count;
    for (uint32_t b = fn->blocks.count; b-- > 0;)
        point = walk_block(&a, fn->blocks.items[b], point);
    for (const LiveRange *range = a.result.ranges; range < a.result.ranges + count; range++)
        for (uint32_t i = 0; i < range->count / 2; i++)
            SWAP(Segment, range->items[i], range->items[range->count - 1 - i]);
    return a.result;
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
    for (uint32_t i = own; i < total; i++) {
        if (into->count && into->items[i].start <= VEC_LAST(into).end)
            VEC_LAST(into).end = MAX(VEC_LAST(into).end, into->items[i].end);
        else
            into->items[into->count++] = into->items[i];
    }
}
