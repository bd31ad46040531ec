/* The check keeps facts of the form "this place holds that virtual register's value". A write makes and ends facts,
 * a copy or a spill passes them on, and where paths join only the common ones remain. Every read must find its fact.
 *
 * Within a block, tokens stand for the facts: a place holds one token, and a value is a list of them. At first each
 * place holds its own number, and every result is a new token. So each instruction takes constant time. */
#include "back/regalloc/check_allocation.h"

/* Places are physical registers, then spill slots, then constants. An undefined value counts as held anywhere. */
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
typedef VEC(Fact) Facts; /* those of one value are together */

/* These two mean something only while `run` is the current one. */
typedef struct {
    uint32_t run, token;
    uint32_t next; /* one more than another place with that token, or 0 */
} Place;

typedef struct {
    uint32_t run, first, count; /* in the checker's `tokens` */
    uint32_t last_block;        /* that reads it; this always holds */
} Value;

typedef struct {
    Facts at_entry;
    bool is_reached, is_stale;
    uint32_t earliest; /* no path leads from it to a block before this one */
} Block;

typedef struct {
    const MirFunc *fn;
    OperandKind bank;
    const AllocationRecord *record;
    Arena *arena;
    Block *blocks;
    Value *values;
    Place *places;
    uint32_t slots_end, place_count;
    Map constants; /* their places, by their bits */
    /* For the block that is running. */
    uint32_t run, token_count;
    IndexVec tokens, known_values, written_places;
    IndexVec holders; /* by token: one more than a written place that holds it, or 0 */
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

static uint32_t token_in(const Checker *c, uint32_t place)
{
    return c->places[place].run == c->run ? c->places[place].token : place;
}

static void set_place(Checker *c, uint32_t place, uint32_t token)
{
    if (c->places[place].run != c->run)
        VEC_PUSH(c->arena, &c->written_places, place);
    c->places[place] = (Place){c->run, token, 0};
}

static Value value_of(const Checker *c, uint32_t value)
{
    return c->values[value].run == c->run ? c->values[value] : (Value){0};
}

static void set_value(Checker *c, uint32_t value, uint32_t first, uint32_t count)
{
    if (c->values[value].run != c->run)
        VEC_PUSH(c->arena, &c->known_values, value);
    c->values[value] = (Value){c->run, first, count, c->values[value].last_block};
}

static void define(Checker *c, uint32_t value, uint32_t token)
{
    set_value(c, value, c->tokens.count, 1);
    VEC_PUSH(c->arena, &c->tokens, token);
}

static bool holds(const Checker *c, uint32_t place, uint32_t value)
{
    Value known = value_of(c, value);
    uint32_t token = place == ANYWHERE ? ANYWHERE : token_in(c, place);
    for (uint32_t i = known.first; i < known.first + known.count; i++)
        if (c->tokens.items[i] == token || c->tokens.items[i] == ANYWHERE)
            return true;
    return false;
}

static bool sets_constant(const Checker *c, const MirInst *inst)
{
    return inst->kind == MIR_COPY && is_tracked(c, inst->isa.dst[0]) && inst->isa.src[0].kind == OPERAND_CONSTANT;
}

static uint32_t place_of_constant(Checker *c, const MirInst *copy)
{
    void **slot = map_slot(c->arena, &c->constants, copy->isa.src[0].bits);
    if (!*slot) {
        *slot = arena_copy(c->arena, &c->place_count, sizeof c->place_count);
        c->place_count++;
    }
    return *(const uint32_t *)*slot;
}

/* What an instruction means for values, if that is all it means: the allocator is free to drop such a one. */
static bool rename_values(Checker *c, const Original *original)
{
    Operand dst = original->operands.dst[0], src = original->operands.src[0];
    if (original->inst->kind == MIR_COPY && is_tracked(c, dst) && is_tracked(c, src)) {
        set_value(c, dst.reg, value_of(c, src.reg).first, value_of(c, src.reg).count);
        return true;
    }
    if (original->inst->kind != MIR_UNDEF || !is_tracked(c, dst))
        return false;
    for (unsigned word = 0; word < dst.width; word++)
        define(c, dst.reg + word, ANYWHERE);
    return true;
}

static void run_original(Checker *c, const Original *original, const MirBlock *block)
{
    const MirInst *inst = original->inst;
    const IsaInst *before = &original->operands, *after = &inst->isa;
    if (rename_values(c, original)) {
        if (inst->kind == MIR_COPY)
            set_place(c, after->dst[0].reg, token_in(c, after->src[0].reg));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(before->src); i++) {
        for (unsigned word = 0; is_tracked(c, before->src[i]) && word < before->src[i].width; word++)
            if (!holds(c, after->src[i].reg + word, before->src[i].reg + word) && !c->fault)
                c->fault = arena_printf(c->arena, "in block %u, register %u does not hold value %u", block->index,
                                        after->src[i].reg + word, before->src[i].reg + word - FIRST_VIRTUAL);
        if (operands_equal(before->src[i], before->dst[0]) && !operands_equal(after->src[i], after->dst[0]))
            c->fault = arena_printf(c->arena, "in block %u, an accumulator has left its place", block->index);
    }
    for (uint32_t reg = 0; inst->kind == MIR_CALL && reg < FIRST_SLOT; reg++)
        if (bank_set_has(clobbers_in(inst->clobbers, c->bank), reg))
            set_place(c, reg, c->token_count++);
    for (size_t i = 0; i < COUNT_OF(before->dst); i++) {
        for (unsigned word = 0; is_tracked(c, before->dst[i]) && word < before->dst[i].width; word++) {
            define(c, before->dst[i].reg + word, c->token_count);
            set_place(c, after->dst[i].reg + word, c->token_count++);
        }
    }
    /* The register's token stays its own, or every zero would count as held wherever another one is. */
    if (sets_constant(c, inst)) {
        VEC_PUSH(c->arena, &c->tokens, place_of_constant(c, inst));
        c->values[before->dst[0].reg].count++;
    }
}

static void run_spill_code(Checker *c, const MirInst *inst)
{
    bool is_reload = inst->kind == MIR_RELOAD;
    Operand registers = is_reload ? inst->isa.dst[0] : inst->isa.src[0];
    uint32_t slot = FIRST_SLOT + (uint32_t)inst->isa.imm;
    if (sets_constant(c, inst)) {
        set_place(c, inst->isa.dst[0].reg, place_of_constant(c, inst));
    } else if (inst->kind == MIR_COPY && is_tracked(c, inst->isa.dst[0]) && is_tracked(c, registers)) {
        set_place(c, inst->isa.dst[0].reg, token_in(c, registers.reg));
    } else if ((!is_reload && inst->kind != MIR_SPILL) || slot + registers.width > c->slots_end) {
        c->fault = "the allocator has added something that is no move between its registers and slots";
    } else {
        for (unsigned word = 0; word < registers.width; word++)
            set_place(c, (is_reload ? registers.reg : slot) + word,
                      token_in(c, (is_reload ? slot : registers.reg) + word));
    }
}

static void enter(Checker *c, const Facts *facts)
{
    c->run++;
    c->token_count = c->place_count;
    c->tokens.count = c->known_values.count = c->written_places.count = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        Value known = value_of(c, facts->items[i].value);
        set_value(c, facts->items[i].value, i - known.count, known.count + 1);
        VEC_PUSH(c->arena, &c->tokens, facts->items[i].place);
    }
}

static void run_block(Checker *c, const MirBlock *block)
{
    const Original *next = &c->record->insts.items[c->record->block_starts[block->index]];
    for (uint32_t i = 0; i < block->insts.count; i++) {
        const MirInst *inst = block->insts.items[i];
        const Original *original = next->inst == inst ? next : map_get(&c->record->by_inst, POINTER_KEY(inst));
        if (!original) {
            run_spill_code(c, inst);
            continue;
        }
        for (; next < original; next++)
            if (!rename_values(c, next))
                c->fault = arena_printf(c->arena, "block %u has lost an instruction", block->index);
        run_original(c, next++, block);
    }
}

static void list_holders(Checker *c)
{
    VEC_RESERVE(c->arena, &c->holders, c->token_count);
    for (uint32_t i = 0; i < c->written_places.count; i++) {
        Place *place = &c->places[c->written_places.items[i]];
        place->next = c->holders.items[place->token];
        c->holders.items[place->token] = c->written_places.items[i] + 1;
    }
}

static void forget_holders(Checker *c)
{
    for (uint32_t i = 0; i < c->written_places.count; i++)
        c->holders.items[c->places[c->written_places.items[i]].token] = 0;
}

static void add_facts_of(Checker *c, uint32_t value, Facts *facts)
{
    Value known = value_of(c, value);
    for (uint32_t i = known.first; i < known.first + known.count; i++) {
        uint32_t token = c->tokens.items[i];
        if (token == ANYWHERE || (token < c->place_count && c->places[token].run != c->run))
            VEC_PUSH(c->arena, facts, ((Fact){value, token}));
        for (uint32_t holder = token == ANYWHERE ? 0 : c->holders.items[token]; holder;
             holder = c->places[holder - 1].next)
            VEC_PUSH(c->arena, facts, ((Fact){value, holder - 1}));
    }
}

/* Keeps at the block's entry what also holds on this edge. */
static void flow_into(Checker *c, Block *block)
{
    Facts *facts = &block->at_entry;
    uint32_t old_count = facts->count, kept = 0;
    for (uint32_t i = 0; !block->is_reached && i < c->known_values.count; i++)
        if (c->values[c->known_values.items[i]].last_block >= block->earliest)
            add_facts_of(c, c->known_values.items[i], facts);
    for (uint32_t i = 0; i < facts->count; i++) {
        Fact fact = facts->items[i];
        if (i >= old_count || holds(c, fact.place, fact.value)) {
            facts->items[kept++] = fact;
            continue;
        }
        block->is_stale = true;
        if (fact.place == ANYWHERE)
            add_facts_of(c, fact.value, facts);
    }
    facts->count = kept;
    block->is_stale |= !block->is_reached;
    block->is_reached = true;
}

/* Finds what lets the facts about dead values be dropped. A mistake here could only raise a false alarm. */
static void survey_block(Checker *c, uint32_t index, uint32_t end)
{
    const MirBlock *block = c->fn->blocks.items[index];
    for (uint32_t i = c->record->block_starts[index]; i < end; i++) {
        const Operand *sources = c->record->insts.items[i].operands.src;
        for (const Operand *src = sources; src < sources + COUNT_OF(c->record->insts.items[i].operands.src); src++)
            for (unsigned word = 0; is_tracked(c, *src) && word < src->width; word++)
                c->values[src->reg + word].last_block = MAX(c->values[src->reg + word].last_block, index);
    }
    for (uint32_t i = 0; i < block->insts.count; i++)
        if (sets_constant(c, block->insts.items[i]))
            place_of_constant(c, block->insts.items[i]);
    c->blocks[index].earliest = index + 1 < c->fn->blocks.count ? MIN(c->blocks[index + 1].earliest, index) : index;
    for (uint32_t i = 0; i < block->succs.count; i++)
        c->blocks[index].earliest = MIN(c->blocks[index].earliest, block->succs.items[i]->index);
}

static void survey(Checker *c)
{
    for (uint32_t b = c->fn->blocks.count, end = c->record->insts.count; b-- > 0; end = c->record->block_starts[b])
        survey_block(c, b, end);
    for (uint32_t b = 0; b < c->fn->blocks.count; b++)
        c->blocks[b].earliest = c->blocks[c->blocks[b].earliest].earliest;
    c->places = ARENA_ARRAY(c->arena, Place, c->place_count);
}

const char *mir_check_allocation(const MirFunc *fn, OperandKind bank, const AllocationRecord *record, Arena *arena)
{
    uint32_t count = fn->blocks.count, slots = bank == OPERAND_SGPR ? fn->spilled_sgprs : fn->spilled_vgprs;
    Checker c = {fn,
                 bank,
                 record,
                 arena,
                 ARENA_ARRAY(arena, Block, count),
                 ARENA_ARRAY(arena, Value, mir_register_count(fn, bank)),
                 .slots_end = FIRST_SLOT + slots,
                 .place_count = FIRST_SLOT + slots};
    survey(&c);
    for (uint32_t reg = 0; reg <= CALL_STACK_POINTER; reg++)
        VEC_PUSH(arena, &c.blocks->at_entry, ((Fact){reg, reg}));
    c.blocks->is_reached = c.blocks->is_stale = true;
    for (uint32_t b = 0; b < count && !c.fault;) {
        const MirBlock *block = fn->blocks.items[b++];
        if (!c.blocks[block->index].is_stale)
            continue;
        c.blocks[block->index].is_stale = false;
        enter(&c, &c.blocks[block->index].at_entry);
        run_block(&c, block);
        list_holders(&c);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            flow_into(&c, &c.blocks[block->succs.items[i]->index]);
            b = MIN(b, block->succs.items[i]->index);
        }
        forget_holders(&c);
    }
    return c.fault;
}
