/* Computes cheap values again where they are used, if keeping them would leave too few VGPRs. The optimiser lifts
 * such values out of loops, and reuses them from afar, without knowing what that costs in registers.
 *
 *     a = base + 4;  b = base + 8;  loop { use a;  use b }    =>    loop { use base + 4;  use base + 8 }
 *
 * First it chooses values, the cheapest first, until the pressure would fit. Then it gives each use of one a copy of
 * its instructions, unless a recent copy will do. The originals are left for mir_remove_dead. */
#include "back/mir/liveness.h"
#include "back/mir/passes.h"
#include "back/mir/profile.h"

/* In issue cycles. The second is about what a reload costs. */
enum { CHEAP = 2, DEAREST = 8 };
enum { DEEPEST_RECIPE = 8, MOST_DOMINATORS = 8 };
/* In points: a value is kept for another use this soon. */
enum { SOON = 128 };
/* A value with this many readers is worth its register. */
enum { MANY_READERS = 5 };
/* VGPRs to leave for the scheduler, which hides latency with them. */
enum { LEAST_ROOM = 8, WANTED_ROOM = 16 };

/* By mir_slot. */
typedef struct {
    MirInst *recipe; /* its only write as it was at first, if that can be repeated */
    const MirBlock *block;
    uint32_t end; /* the last point where it is live */
    bool is_chosen;
    /* Its latest copy. */
    uint32_t name, last_used;
    const MirBlock *named_in;
} Value;

typedef struct {
    MirFunc *fn;
    Arena *scratch;
    Liveness liveness;
    Profile pressure;
    const uint32_t *reads, *writes;
    Value *values;
    IndexVec slots; /* of the VGPRs that have recipes, in order */
    const MirBlock *block;
    uint32_t point;
    MirBuilder out;
} Rematerialiser;

static bool is_repeatable(const Rematerialiser *r, MirInst *inst)
{
    const IsaInfo *info = isa_info(inst->isa.op);
    if (inst->isa.dst[0].kind != OPERAND_VGPR || mir_has_side_effect(inst) || inst->isa.dpp.kind)
        return false;
    if (inst->kind != MIR_COPY && (info->unit != UNIT_VALU || isa_has(inst->isa.op, ISA_CROSS_LANE) ||
                                   (r->fn->flushes_denormals && mir_computes_floats(inst))))
        return false;
    MIR_EACH_SRC(src, inst)
        for (unsigned word = 0; operand_is_register(*src) && word < src->width; word++)
            if (!mir_is_virtual(*src) || r->writes[mir_slot(*src, word)] != 1)
                return false;
    return r->writes[mir_slot(inst->isa.dst[0], 0)] == 1;
}

static void note_recipe(Rematerialiser *r, const MirBlock *block, const MirInst *inst)
{
    MirInst *recipe = arena_copy(r->scratch, inst, sizeof *inst);
    MIR_EACH_DST(dst, recipe) {
        for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++) {
            r->values[mir_slot(*dst, word)].recipe = recipe;
            r->values[mir_slot(*dst, word)].block = block;
            if (dst->kind == OPERAND_VGPR)
                VEC_PUSH(r->scratch, &r->slots, mir_slot(*dst, word));
        }
    }
}

static void find_recipes(Rematerialiser *r)
{
    for (uint32_t b = 0; b < r->fn->blocks.count; b++) {
        const MirBlock *block = r->fn->blocks.items[b];
        for (uint32_t i = 0; i < block->insts.count; i++)
            if (is_repeatable(r, block->insts.items[i]))
                note_recipe(r, block, block->insts.items[i]);
        for (MirPassed passed = {.from = block}; mir_next_passed(&passed);)
            if (mir_is_virtual(*passed.argument))
                r->values[mir_slot(*passed.argument, 0)].recipe = NULL;
    }
    for (uint32_t reg = FIRST_VIRTUAL; reg < r->liveness.register_count; reg++)
        if (r->liveness.ranges[reg].count)
            r->values[mir_slot(operand_vgpr(reg, 1), 0)].end = VEC_LAST(&r->liveness.ranges[reg]).end;
}

/* Choosing. */

/* Whether a recipe that is used up to `end` can simply read this source. SGPRs are seldom short, but for carries. */
static bool is_at_hand(const Rematerialiser *r, uint32_t slot, uint32_t end)
{
    const Value *value = &r->values[slot];
    if (slot % 2 == 0)
        return !value->recipe;
    return value->end >= end || r->reads[slot] >= MANY_READERS;
}

static uint32_t cost_of(const Rematerialiser *r, uint32_t slot, uint32_t end, unsigned depth)
{
    MirInst *recipe = r->values[slot].recipe;
    if (!recipe || depth == DEEPEST_RECIPE)
        return DEAREST + 1;
    uint32_t cost =
        recipe->kind == MIR_COPY ? recipe->isa.src[0].kind != OPERAND_VGPR : isa_issue_cycles(recipe->isa.op);
    MIR_EACH_SRC(src, recipe)
        for (unsigned word = 0; mir_is_virtual(*src) && word < src->width && cost <= DEAREST; word++)
            if (!is_at_hand(r, mir_slot(*src, word), end))
                cost += cost_of(r, mir_slot(*src, word), end, depth + 1);
    return cost;
}

static void choose(Rematerialiser *r, uint32_t slot, uint32_t end)
{
    r->values[slot].is_chosen = true;
    MIR_EACH_SRC(src, r->values[slot].recipe) {
        for (unsigned word = 0; mir_is_virtual(*src) && word < src->width; word++) {
            Value *source = &r->values[mir_slot(*src, word)];
            if (!is_at_hand(r, mir_slot(*src, word), end)) {
                choose(r, mir_slot(*src, word), end);
            } else if (src->kind == OPERAND_VGPR && source->end < end) {
                profile_add(&r->pressure, source->end + 1, end, 1);
                source->end = end;
            }
        }
    }
}

static bool is_in_the_way(const Rematerialiser *r, const LiveRange *range, int32_t target)
{
    for (const Segment *segment = range->items; segment < range->items + range->count; segment++)
        if (profile_highest(&r->pressure, segment->start, segment->end) > target)
            return true;
    return false;
}

/* Its first use would still find it recent. */
static bool is_short(const Rematerialiser *r, uint32_t slot)
{
    const Value *value = &r->values[slot];
    return value->end < r->liveness.block_starts[value->block->index + 1] &&
           value->end - r->liveness.ranges[slot / 2].items->start <= SOON;
}

/* Backwards, so that a chain of values, each made from the one before, can go as a whole. */
static bool choose_values(Rematerialiser *r, int32_t target, uint32_t dearest)
{
    bool has_chosen = false;
    for (uint32_t i = r->slots.count; i-- > 0;) {
        uint32_t slot = r->slots.items[i], end = r->values[slot].end;
        LiveRange *range = &r->liveness.ranges[slot / 2];
        if (!range->count || is_short(r, slot) || r->reads[slot] >= MANY_READERS || !is_in_the_way(r, range, target) ||
            cost_of(r, slot, end, 0) > dearest)
            continue;
        choose(r, slot, end);
        while (range->count) {
            Segment segment = VEC_POP(range);
            profile_add(&r->pressure, segment.start, segment.end, -1);
        }
        has_chosen = true;
    }
    return has_chosen;
}

/* Rewriting. */

static bool is_recent(const Rematerialiser *r, const Value *value)
{
    const MirBlock *block = r->block;
    for (unsigned step = 0; block && block != value->named_in && step < MOST_DOMINATORS; step++)
        block = block->anchor;
    return block && block == value->named_in && block->loop == r->block->loop && r->point - value->last_used <= SOON;
}

static void name_results(const Rematerialiser *r, MirInst *recipe, const MirInst *copy)
{
    for (size_t i = 0; i < COUNT_OF(recipe->isa.dst); i++) {
        for (unsigned word = 0; mir_is_virtual(recipe->isa.dst[i]) && word < recipe->isa.dst[i].width; word++) {
            Value *value = &r->values[mir_slot(recipe->isa.dst[i], word)];
            value->name = copy->isa.dst[i].reg + word;
            value->named_in = r->block;
            value->last_used = r->point;
        }
    }
}

static void rewrite_sources(Rematerialiser *r, MirInst *inst, unsigned depth);

/* Outside the recipe's loop, an SGPR that it reads may have changed since a lane left. */
static uint32_t current_name(Rematerialiser *r, Operand word, unsigned depth)
{
    Value *value = &r->values[mir_slot(word, 0)];
    if (!value->is_chosen)
        return word.reg;
    if (!is_recent(r, value)) {
        if (depth == DEEPEST_RECIPE || !mir_loop_contains(value->block->loop, r->block))
            return word.reg;
        MirInst *copy = arena_copy(r->fn->arena, value->recipe, sizeof(MirInst));
        rewrite_sources(r, copy, depth + 1);
        MIR_EACH_DST(dst, copy)
            if (mir_is_virtual(*dst))
                dst->reg = mir_new_register(r->fn, dst->kind, dst->width).reg;
        VEC_PUSH(r->fn->arena, r->out.insts, copy);
        name_results(r, value->recipe, copy);
    }
    value->last_used = r->point;
    return value->name;
}

static void rewrite_sources(Rematerialiser *r, MirInst *inst, unsigned depth)
{
    MIR_EACH_SRC(src, inst) {
        if (!mir_is_virtual(*src))
            continue;
        Operand words[WIDEST_OPERAND] = {{0}};
        bool is_run = true;
        for (unsigned i = 0; i < src->width; i++) {
            words[i] = operand_part(*src, i, 1);
            words[i].reg = current_name(r, words[i], depth);
            is_run &= !i || (words[i].reg == words[0].reg + i && mir_continues_run(r->fn, words[i]));
        }
        src->reg = is_run ? words[0].reg : mir_new_register(r->fn, src->kind, src->width).reg;
        for (unsigned i = 0; !is_run && i < src->width; i++)
            mir_copy(&r->out, operand_part(*src, i, 1), words[i]);
    }
}

static void rewrite_block(Rematerialiser *r, MirBlock *block)
{
    MirInstVec old = block->insts;
    block->insts = (MirInstVec){0};
    r->block = block;
    r->out.insts = &block->insts;
    for (uint32_t i = 0; i < old.count; i++, r->point += 2) {
        MirInst *inst = old.items[i];
        r->out.loc = inst->loc;
        rewrite_sources(r, inst, 0);
        VEC_PUSH(r->fn->arena, &block->insts, inst);
        if (mir_is_virtual(inst->isa.dst[0]) && r->values[mir_slot(inst->isa.dst[0], 0)].block)
            name_results(r, inst, inst);
    }
}

void mir_rematerialise(MirFunc *fn, Arena *scratch)
{
    int32_t most = (int32_t)mir_pressure_at_no_cost(fn, fn->vgpr_limit);
    if ((int32_t)(fn->virtual_vgprs - FIRST_VIRTUAL) <= most)
        return;
    Rematerialiser r = {fn, scratch, mir_liveness(fn, OPERAND_VGPR, scratch), .out.fn = fn};
    uint32_t points = r.liveness.point_count;
    const uint32_t *pressure = liveness_pressure(&r.liveness, 0, r.liveness.register_count, scratch);
    if ((int32_t)liveness_highest(&r.liveness, pressure) <= most - LEAST_ROOM)
        return;
    r.pressure = profile_new(scratch, (const int32_t *)pressure, points);
    r.reads = mir_count_reads(fn, scratch);
    r.writes = mir_count_writes(fn, scratch);
    r.values = ARENA_ARRAY(scratch, Value, mir_slot_count(fn));
    find_recipes(&r);
    bool has_chosen = choose_values(&r, most - WANTED_ROOM, CHEAP);
    has_chosen |= choose_values(&r, most - LEAST_ROOM, DEAREST);
    if (!has_chosen)
        return;
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        rewrite_block(&r, fn->blocks.items[b]);
    mir_remove_dead(fn, scratch);
}
