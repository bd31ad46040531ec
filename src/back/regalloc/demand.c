/* Measures the demand for registers. A wave walks the blocks in order, so the next use of a word is the next one in
 * that order, unless a loop leads back to an earlier one. That needs no data-flow analysis. */
#include "back/regalloc/demand.h"

/* In points. */
enum { DISTANCE_PAST_LOOP = 1 << 20 };

static void number_words(Demand *d, Arena *arena)
{
    const Liveness *liveness = &d->bundles->liveness;
    d->word_of = ARENA_ARRAY(arena, uint32_t, liveness->register_count);
    d->words = ARENA_ARRAY(arena, Word, liveness->register_count);
    for (uint32_t reg = FIRST_VIRTUAL; reg < liveness->register_count; reg++) {
        if (!d->bundles->places[reg].bundle)
            continue;
        BundlePlace place = bundle_place(d->bundles, reg);
        d->word_of[reg] = (uint32_t)(place.bundle->words - liveness->ranges) + place.offset;
        d->words[d->word_of[reg]].bundle = place.bundle;
    }
}

bool demand_is_idle(const Demand *demand, const MirInst *inst, uint32_t point)
{
    Operand dst = inst->isa.dst[0], src = inst->isa.src[0];
    if (!demand_tracks(demand, dst))
        return false;
    uint32_t word = demand->word_of[dst.reg];
    if (inst->kind == MIR_UNDEF)
        return demand_is_live(demand, word, point) || !demand_is_live(demand, word, point + 1);
    return inst->kind == MIR_COPY && demand_tracks(demand, src) && demand->word_of[src.reg] == word;
}

static void note_accesses(const Demand *d, MirInst *inst, uint32_t point, Arena *arena)
{
    MIR_EACH_SRC(src, inst)
        for (unsigned i = 0; demand_tracks(d, *src) && i < src->width; i++)
            VEC_PUSH(arena, &d->words[d->word_of[src->reg + i]].reads, point);
    MIR_EACH_DST(dst, inst) {
        for (unsigned i = 0; demand_tracks(d, *dst) && i < dst->width; i++) {
            Word *word = &d->words[d->word_of[dst->reg + i]];
            bool is_constant = inst->kind == MIR_COPY && inst->isa.src[0].kind == OPERAND_CONSTANT;
            word->constant = is_constant && !word->writes.count ? inst : NULL;
            VEC_PUSH(arena, &word->writes, point + 1);
        }
    }
}

static uint32_t capacity_across(MirInst *call, OperandKind bank, const BankSet *reserved)
{
    BankSet unusable = *reserved;
    bank_set_unite(&unusable, clobbers_in(call->clobbers, bank));
    MIR_EACH_DST(dst, call)
        for (unsigned i = 0; dst->kind == bank && i < dst->width; i++)
            bank_set_add(&unusable, dst->reg + i);
    return bank_set_count_free(&unusable);
}

static void scan_instructions(Demand *d, const MirFunc *fn, const BankSet *reserved, Arena *arena)
{
    const Liveness *liveness = &d->bundles->liveness;
    uint32_t available = bank_set_count_free(reserved);
    d->capacity = liveness_pressure(liveness, 0, FIRST_VIRTUAL, arena);
    for (uint32_t point = 0; point < liveness->point_count; point++)
        d->capacity[point] = available - MIN(d->capacity[point], available);
    for (uint32_t b = 0, point = 0; b < fn->blocks.count; b++) {
        const MirInstVec *insts = &fn->blocks.items[b]->insts;
        for (uint32_t i = 0; i < insts->count; i++, point += 2) {
            if (insts->items[i]->kind == MIR_CALL)
                d->capacity[point + 1] = capacity_across(insts->items[i], liveness->bank, reserved);
            if (!demand_is_idle(d, insts->items[i], point))
                note_accesses(d, insts->items[i], point, arena);
        }
    }
}

static void find_loops(Demand *d, const MirFunc *fn, Arena *arena)
{
    const uint32_t *starts = d->bundles->liveness.block_starts;
    VEC(Loop *) open = {0};
    d->loop_of = ARENA_ARRAY(arena, const Loop *, fn->blocks.count);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirBlockVec *preds = &fn->blocks.items[b]->preds;
        uint32_t end = 0;
        for (uint32_t p = 0; p < preds->count; p++)
            end = MAX(end, starts[preds->items[p]->index + 1]);
        while (open.count && VEC_LAST(&open)->end <= starts[b])
            open.count--;
        if (end > starts[b]) {
            Loop loop = {open.count ? VEC_LAST(&open) : NULL, b, starts[b], end, open.count, INT32_MAX};
            Loop *kept = arena_copy(arena, &loop, sizeof loop);
            VEC_PUSH(arena, &open, kept);
        }
        d->loop_of[b] = open.count ? VEC_LAST(&open) : NULL;
        int32_t room = INT32_MAX;
        for (uint32_t point = starts[b]; point < starts[b + 1]; point++)
            room = MIN(room, (int32_t)d->capacity[point] - (int32_t)d->pressure[point]);
        for (uint32_t i = open.count; i-- > 0 && room < open.items[i]->least_room;)
            open.items[i]->least_room = room;
    }
}

Demand demand_measure(const MirFunc *fn, const Bundles *bundles, const BankSet *reserved, const uint32_t *pressure,
                      Arena *arena)
{
    Demand d = {.bundles = bundles, .pressure = pressure};
    number_words(&d, arena);
    scan_instructions(&d, fn, reserved, arena);
    find_loops(&d, fn, arena);
    return d;
}

/* The first of the points that is `point` or later. */
static uint32_t first_from(const IndexVec *points, uint32_t point)
{
    uint32_t low = 0, high = points->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (points->items[middle] < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low < points->count ? points->items[low] : NEVER_USED;
}

uint32_t demand_next_use(const Demand *demand, uint32_t word, const Loop *loop, uint32_t point, uint32_t carried)
{
    const IndexVec *reads = &demand->words[word].reads;
    uint64_t next = first_from(reads, point), detour = 0;
    for (; loop && next >= loop->end; loop = loop->outer, detour += DISTANCE_PAST_LOOP) {
        uint32_t again = carried & loop_bit(loop) ? first_from(reads, loop->start) : NEVER_USED;
        if (again < point) {
            next = loop->end + (again - loop->start);
            break;
        }
    }
    return (uint32_t)MIN(next + detour, NEVER_USED);
}

bool demand_is_written_in(const Demand *demand, uint32_t word, const Loop *loop)
{
    return first_from(&demand->words[word].writes, loop->start) < loop->end;
}
