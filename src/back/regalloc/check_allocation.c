/* The check keeps facts of the form "this place holds that virtual register's value". A write makes and ends facts,
 * a copy or a spill passes them on, and where paths join only the common ones remain. Every read must find its fact. */
#include "back/regalloc/check_allocation.h"

#include <stdlib.h>

/* Places are physical registers, then spill slots. An undefined value counts as held anywhere. */
enum { FIRST_SLOT = FIRST_VIRTUAL, ANYWHERE = INT32_MAX };

typedef struct {
    const MirInst *inst;
    IsaInst operands;
} Original;

struct AllocationRecord {
    VEC(Original) insts;
    uint32_t *block_starts;
    Map by_inst;
};

typedef struct {
    uint32_t value, place;
} Fact;
typedef VEC(Fact) Facts;

typedef struct {
    const MirFunc *fn;
    OperandKind bank;
    const AllocationRecord *record;
    Arena *arena;
    Facts facts;
    Facts *at_entry; /* by block, in order */
    bool *is_reached, *is_stale;
    const char *fault;
} Checker;

const AllocationRecord *mir_record_operands(const MirFunc *fn, Arena *arena)
{
    AllocationRecord *record = ARENA_NEW(arena, AllocationRecord);
    record->block_starts = ARENA_ARRAY(arena, uint32_t, fn->blocks.count);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirInstVec *insts = &fn->blocks.items[b]->insts;
        record->block_starts[b] = record->insts.count;
        for (uint32_t i = 0; i < insts->count; i++)
            VEC_PUSH(arena, &record->insts, ((Original){insts->items[i], insts->items[i]->isa}));
    }
    for (uint32_t i = 0; i < record->insts.count; i++)
        *map_slot(arena, &record->by_inst, POINTER_KEY(record->insts.items[i].inst)) = &record->insts.items[i];
    return record;
}

static bool is_tracked(const Checker *c, Operand operand)
{
    return operand.kind == c->bank &&
           (operand.kind == OPERAND_VGPR || mir_is_virtual(operand) || operand.reg <= SGPR_VCC);
}

static void forget(Checker *c, bool by_place, uint32_t first, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < c->facts.count; i++)
        if ((by_place ? c->facts.items[i].place : c->facts.items[i].value) - first >= count)
            c->facts.items[kept++] = c->facts.items[i];
    c->facts.count = kept;
}

/* `to` becomes the same as `from`; both are places, or both are values. */
static void equate(Checker *c, bool by_place, uint32_t to, uint32_t from)
{
    if (to == from)
        return;
    forget(c, by_place, to, 1);
    for (uint32_t i = 0, count = c->facts.count; i < count; i++) {
        Fact fact = c->facts.items[i];
        uint32_t *side = by_place ? &fact.place : &fact.value;
        if (*side == from) {
            *side = to;
            VEC_PUSH(c->arena, &c->facts, fact);
        }
    }
}

static bool holds(const Checker *c, uint32_t place, uint32_t value)
{
    for (const Fact *fact = c->facts.items; fact && fact < c->facts.items + c->facts.count; fact++)
        if (fact->value == value && (fact->place == place || fact->place == ANYWHERE))
            return true;
    return false;
}

static bool is_plain_copy(const Checker *c, const Original *original)
{
    return original->inst->kind == MIR_COPY && is_tracked(c, original->operands.dst[0]) &&
           is_tracked(c, original->operands.src[0]);
}

/* What an instruction means for values, if that is all it means: the allocator is free to drop such a one. */
static bool rename_values(Checker *c, const Original *original)
{
    Operand dst = original->operands.dst[0];
    if (is_plain_copy(c, original)) {
        equate(c, false, dst.reg, original->operands.src[0].reg);
        return true;
    }
    if (original->inst->kind != MIR_UNDEF || !is_tracked(c, dst))
        return false;
    forget(c, false, dst.reg, dst.width);
    for (unsigned word = 0; word < dst.width; word++)
        VEC_PUSH(c->arena, &c->facts, ((Fact){dst.reg + word, ANYWHERE}));
    return true;
}

static void run_original(Checker *c, const Original *original, const MirBlock *block)
{
    const IsaInst *before = &original->operands, *after = &original->inst->isa;
    if (rename_values(c, original)) {
        if (original->inst->kind == MIR_COPY)
            equate(c, true, after->dst[0].reg, after->src[0].reg);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(before->src); i++) {
        for (unsigned word = 0; is_tracked(c, before->src[i]) && word < before->src[i].width; word++)
            if (!holds(c, after->src[i].reg + word, before->src[i].reg + word) && !c->fault)
                c->fault = arena_printf(c->arena, "in block %u, register %u does not hold value %u", block->index,
                                        after->src[i].reg + word, before->src[i].reg + word - FIRST_VIRTUAL);
    }
    for (uint32_t reg = 0; original->inst->kind == MIR_CALL && reg < FIRST_SLOT; reg++)
        if (mir_call_clobbers(c->fn, c->bank, reg))
            forget(c, true, reg, 1);
    for (size_t i = 0; i < COUNT_OF(before->dst); i++) {
        if (!is_tracked(c, before->dst[i]))
            continue;
        forget(c, false, before->dst[i].reg, before->dst[i].width);
        forget(c, true, after->dst[i].reg, after->dst[i].width);
        for (unsigned word = 0; word < before->dst[i].width; word++)
            VEC_PUSH(c->arena, &c->facts, ((Fact){before->dst[i].reg + word, after->dst[i].reg + word}));
    }
}

static void run_spill_code(Checker *c, const IsaInst *inst)
{
    bool is_scalar = c->bank == OPERAND_SGPR, is_reload = inst->dst[0].kind == c->bank;
    Operand stored = inst->src[is_scalar ? 0 : 1];
    Operand registers = is_reload ? inst->dst[0] : stored;
    Operand holder = is_reload ? inst->src[0] : inst->dst[0];
    uint32_t slot =
        FIRST_SLOT + (is_scalar ? holder.reg * WAVE_LANES + (uint32_t)inst->src[1].bits : (uint32_t)inst->imm / 4);
    for (unsigned word = 0; word < registers.width; word++)
        equate(c, true, (is_reload ? registers.reg : slot) + word, (is_reload ? slot : registers.reg) + word);
}

static void run_block(Checker *c, const MirBlock *block)
{
    const Original *next = &c->record->insts.items[c->record->block_starts[block->index]];
    for (uint32_t i = 0; i < block->insts.count; i++) {
        const Original *original = map_get(&c->record->by_inst, POINTER_KEY(block->insts.items[i]));
        if (!original) {
            run_spill_code(c, &block->insts.items[i]->isa);
            continue;
        }
        for (; next < original; next++)
            if (!rename_values(c, next))
                c->fault = arena_printf(c->arena, "block %u has lost an instruction", block->index);
        run_original(c, next++, block);
    }
}

static int by_value_then_place(const void *left, const void *right)
{
    const Fact *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? 1 : -1;
    return (a->place > b->place) - (a->place < b->place);
}

static bool contains(const Facts *facts, uint32_t value, uint32_t place)
{
    return facts->items &&
           bsearch(&(Fact){value, place}, facts->items, facts->count, sizeof(Fact), by_value_then_place);
}

static void sort(Facts *facts)
{
    if (facts->count)
        qsort(facts->items, facts->count, sizeof(Fact), by_value_then_place);
}

/* Keeps at the block's entry what also holds on this edge. */
static void flow_into(Checker *c, uint32_t block)
{
    Facts *old = &c->at_entry[block], common = {0};
    bool has_changed = !c->is_reached[block];
    for (const Fact *fact = old->items; fact && fact < old->items + old->count; fact++) {
        if (contains(&c->facts, fact->value, fact->place) || contains(&c->facts, fact->value, ANYWHERE))
            VEC_PUSH(c->arena, &common, *fact);
        else
            has_changed = true;
    }
    for (const Fact *fact = c->facts.items; fact && fact < c->facts.items + c->facts.count; fact++)
        if (!c->is_reached[block] ||
            (contains(old, fact->value, ANYWHERE) && !contains(&c->facts, fact->value, ANYWHERE)))
            VEC_PUSH(c->arena, &common, *fact);
    sort(&common);
    *old = common;
    c->is_reached[block] = true;
    c->is_stale[block] |= has_changed;
}

const char *mir_check_allocation(const MirFunc *fn, OperandKind bank, const AllocationRecord *record, Arena *arena)
{
    uint32_t count = fn->blocks.count;
    Checker c = {fn,
                 bank,
                 record,
                 arena,
                 .at_entry = ARENA_ARRAY(arena, Facts, count),
                 .is_reached = ARENA_ARRAY(arena, bool, count),
                 .is_stale = ARENA_ARRAY(arena, bool, count)};
    for (uint32_t reg = 0; reg <= CALL_STACK_POINTER; reg++)
        VEC_PUSH(arena, &c.facts, ((Fact){reg, reg}));
    flow_into(&c, 0);
    for (uint32_t b = 0; b < count && !c.fault;) {
        const MirBlock *block = fn->blocks.items[b++];
        if (!c.is_stale[block->index])
            continue;
        c.is_stale[block->index] = false;
        c.facts.count = 0;
        for (uint32_t i = 0; i < c.at_entry[block->index].count; i++)
            VEC_PUSH(arena, &c.facts, c.at_entry[block->index].items[i]);
        run_block(&c, block);
        sort(&c.facts);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            flow_into(&c, block->succs.items[i]->index);
            b = MIN(b, block->succs.items[i]->index);
        }
    }
    return c.fault;
}
