/* The spiller's walk through the instructions of each block. See spiller.h. */
#include "back/regalloc/spiller.h"

/* A VGPR takes hundreds of cycles to reload, so that starts up to this many instructions before its use. At most one
 * register in so many waits for its use in that way. */
enum { RELOAD_LOOK_AHEAD = 96, REGISTERS_PER_EARLY_WORD = 12 };

Held *spill_find(const Spiller *s, uint32_t word)
{
    return s->words[word].position ? &s->held.items[s->words[word].position - 1] : NULL;
}

uint32_t spill_capacity(const Spiller *s, uint32_t point)
{
    return s->demand->capacity[point] - MIN(s->slack, s->demand->capacity[point]);
}

static uint32_t next_use_from(const Spiller *s, uint32_t word, uint32_t point)
{
    return demand_next_use(s->demand, word, s->demand->loop_of[s->block->index], point, s->words[word].carried);
}

static void hold(Spiller *s, Held held)
{
    VEC_PUSH(s->arena, &s->held, held);
    s->words[held.word].position = s->held.count;
}

static void release(Spiller *s, uint32_t word)
{
    Held *held = spill_find(s, word);
    if (!held)
        return;
    s->early_words -= held->is_early;
    *held = VEC_POP(&s->held);
    s->words[held->word].position = s->words[word].position;
    s->words[word].position = 0;
}

void spill_move_to(Spiller *s, MirBlock *block, HeldVec held)
{
    for (uint32_t i = 0; i < s->held.count; i++)
        s->words[s->held.items[i].word].position = 0;
    for (uint32_t i = 0; i < held.count; i++)
        s->words[held.items[i].word].position = i + 1;
    s->held = held;
    s->block = block;
    s->out.insts = &block->insts;
}

/* The held word beside `held` in its bundle, if they got there together. */
static Held *neighbour(const Spiller *s, const Held *held, int step)
{
    uint32_t word = held->word + (uint32_t)step;
    Held *other = word < s->demand->bundles->liveness.register_count ? spill_find(s, word) : NULL;
    return other && other->stay == held->stay ? other : NULL;
}

/* Its dirty neighbours go along, since one instruction can store them all. */
void spill_store(Spiller *s, uint32_t word)
{
    Held *first = spill_find(s, word), *next;
    if (!first->is_dirty)
        return;
    while ((next = neighbour(s, first, -1)) && next->is_dirty)
        first = next;
    unsigned count = 0;
    for (next = first; next && next->is_dirty; next = neighbour(s, next, 1), count++)
        next->is_dirty = false;
    mir_pseudo(&s->out, MIR_SPILL)->isa.src[0] = stay_operand(s, first->stay, first->word, count);
}

/* Evicts the word that is needed last, if that is after `point`, and its neighbours that are needed with it. */
static bool evict_one(Spiller *s, uint32_t point)
{
    const Held *victim = NULL, *next;
    for (uint32_t i = 0; i < s->held.count; i++) {
        if (s->held.items[i].next_use > point) {
            victim = &s->held.items[i];
            point = victim->next_use;
        }
    }
    if (!victim)
        return false;
    while ((next = neighbour(s, victim, -1)) && next->next_use == point)
        victim = next;
    uint32_t first = victim->word, end = first;
    for (; victim && victim->next_use == point; victim = neighbour(s, victim, 1))
        spill_store(s, end++);
    while (first < end)
        release(s, first++);
    return true;
}

void spill_make_room(Spiller *s, uint32_t wanted, uint32_t capacity)
{
    while (s->held.count + wanted > capacity && evict_one(s, s->point))
        continue;
}

void spill_reload(Spiller *s, uint32_t first, uint32_t count)
{
    MirInst *load = NULL;
    uint32_t stay = NO_STAY;
    for (uint32_t word = first; word < first + count; word++) {
        const MirInst *constant = s->demand->words[word].constant;
        if (spill_find(s, word)) {
            load = NULL;
            continue;
        }
        stay = stay ? stay : stay_new(s, word);
        hold(s, (Held){word, stay, next_use_from(s, word, s->point), false, false});
        s->words[word].is_reloaded |= !constant;
        Operand operand = stay_operand(s, stay, word, 1);
        if (constant) {
            mir_copy(&s->out, operand, constant->isa.src[0]);
            load = NULL;
        } else if (load) {
            load->isa.dst[0].width++;
        } else {
            load = mir_pseudo(&s->out, MIR_RELOAD);
            load->isa.dst[0] = operand;
        }
    }
}

/* The words of an instruction's operands. */
typedef struct {
    struct {
        Operand *operand;
        uint32_t first, end;
    } items[4];
    unsigned count;
} Runs;

static Runs runs_of(const Spiller *s, Operand *operands, size_t count)
{
    Runs runs = {.count = 0};
    for (Operand *operand = operands; operand < operands + count; operand++) {
        if (!demand_tracks(s->demand, *operand))
            continue;
        runs.items[runs.count].operand = operand;
        runs.items[runs.count].first = s->demand->word_of[operand->reg];
        runs.items[runs.count++].end = s->demand->word_of[operand->reg] + operand->width;
    }
    return runs;
}

#define EACH_WORD(word, runs)                          \
    for (unsigned run = 0; run < (runs)->count; run++) \
        for (uint32_t word = (runs)->items[run].first; word < (runs)->items[run].end; word++)

static uint32_t count_missing(const Spiller *s, uint32_t first, uint32_t end)
{
    uint32_t missing = 0;
    for (uint32_t word = first; word < end; word++)
        missing += !spill_find(s, word);
    return missing;
}

/* Unites the stays of those words that are held. */
static uint32_t common_stay(Spiller *s, uint32_t first, uint32_t end)
{
    uint32_t stay = NO_STAY;
    for (uint32_t word = first; word < end; word++)
        if (spill_find(s, word))
            stay = stay_unite(s, stay, spill_find(s, word)->stay);
    return stay;
}

static void read_sources(Spiller *s, const Runs *sources)
{
    spill_make_room(s, 0, spill_capacity(s, s->point));
    for (unsigned i = 0; i < sources->count; i++) {
        uint32_t first = sources->items[i].first, end = sources->items[i].end;
        spill_make_room(s, count_missing(s, first, end), spill_capacity(s, s->point));
        spill_reload(s, first, end - first);
        sources->items[i].operand->reg = stay_operand(s, common_stay(s, first, end), first, end - first).reg;
    }
    EACH_WORD(word, sources)
    {
        Held *held = spill_find(s, word);
        s->early_words -= held->is_early;
        held->is_early = false;
        held->next_use = next_use_from(s, word, s->point + 1);
    }
}

static void release_dead(Spiller *s, const Runs *runs, uint32_t point)
{
    EACH_WORD(word, runs)
    if (!demand_is_live(s->demand, word, point))
        release(s, word);
}

/* A result that replaces a held word remains in its stay, as an accumulator must. */
static void write_results(Spiller *s, const MirInst *inst, const Runs *results)
{
    uint32_t stays[COUNT_OF(inst->isa.dst)] = {NO_STAY}, wanted = 0;
    for (unsigned i = 0; i < results->count; i++) {
        uint32_t first = results->items[i].first, end = results->items[i].end;
        stays[i] = common_stay(s, first, end);
        stays[i] = stays[i] ? stays[i] : stay_new(s, first);
        results->items[i].operand->reg = stay_operand(s, stays[i], first, end - first).reg;
    }
    EACH_WORD(word, results)
    {
        release(s, word);
        wanted++;
    }
    spill_make_room(s, wanted, spill_capacity(s, s->point + 1));
    EACH_WORD(word, results)
    {
        bool is_dirty = inst->kind != MIR_UNDEF && !s->demand->words[word].constant;
        hold(s, (Held){word, stays[run], next_use_from(s, word, s->point + 1), is_dirty, false});
    }
}

static void spill_around(Spiller *s, MirInst *inst)
{
    Runs sources = runs_of(s, inst->isa.src, COUNT_OF(inst->isa.src));
    Runs results = runs_of(s, inst->isa.dst, COUNT_OF(inst->isa.dst));
    if (!demand_is_idle(s->demand, inst, s->point)) {
        read_sources(s, &sources);
        release_dead(s, &sources, s->point + 1);
        write_results(s, inst, &results);
        VEC_PUSH(s->fn->arena, s->out.insts, inst);
    }
    release_dead(s, &sources, s->point + 2);
    release_dead(s, &results, s->point + 2);
}

/* Reloads what a later instruction reads, if that evicts only words that are needed much later still. Returns false
 * if there is no room yet. */
static bool reload_early(Spiller *s, MirInst *later, uint32_t later_point)
{
    Runs sources = runs_of(s, later->isa.src, COUNT_OF(later->isa.src));
    uint32_t capacity = spill_capacity(s, s->point);
    for (unsigned i = 0; i < sources.count; i++) {
        uint32_t first = sources.items[i].first, end = sources.items[i].end, missing = count_missing(s, first, end);
        bool is_ready = missing && !s->demand->words[first].constant;
        for (uint32_t word = first; is_ready && word < end; word++)
            is_ready = demand_is_live(s->demand, word, s->point);
        if (!is_ready)
            continue;
        if (s->early_words + missing > capacity / REGISTERS_PER_EARLY_WORD)
            return false;
        while (s->held.count + missing > capacity)
            if (!evict_one(s, later_point + (later_point - s->point)))
                return false;
        uint32_t old_count = s->held.count;
        spill_reload(s, first, end - first);
        for (uint32_t added = old_count; added < s->held.count; added++, s->early_words++)
            s->held.items[added].is_early = true;
    }
    return true;
}

/* Returns the first instruction from `ahead` on whose sources it has not dealt with. */
static uint32_t look_ahead(Spiller *s, const BlockState *state, uint32_t now, uint32_t ahead)
{
    for (; ahead < MIN(state->body_count, now + RELOAD_LOOK_AHEAD); ahead++) {
        MirInst *later = state->old.items[ahead];
        uint32_t point = s->point + 2 * (ahead - now);
        if (later->kind == MIR_CALL || (!demand_is_idle(s->demand, later, point) && !reload_early(s, later, point)))
            break;
    }
    return ahead;
}

static bool is_branch(const MirInst *inst)
{
    return inst->kind == MIR_JUMP || inst->kind == MIR_BRANCH || inst->target;
}

/* Its final branches are left off for now, so that its successors can add to its end. They read no tracked word. */
static void spill_in_block(Spiller *s, MirBlock *block)
{
    const Liveness *liveness = &s->demand->bundles->liveness;
    BlockState *state = &s->blocks[block->index];
    while (state->body_count && is_branch(state->old.items[state->body_count - 1]))
        state->body_count--;
    spill_move_to(s, block, spill_choose_entry(s, block));
    s->point = liveness->block_starts[block->index];
    s->early_words = 0;
    for (uint32_t i = 0; i < s->held.count; i++)
        s->held.items[i].next_use = next_use_from(s, s->held.items[i].word, s->point);
    for (uint32_t i = 0, ahead = 0; i < state->body_count; i++, s->point += 2) {
        s->out.loc = state->old.items[i]->loc;
        if (liveness->bank == OPERAND_VGPR)
            ahead = look_ahead(s, state, i, MAX(ahead, i));
        spill_around(s, state->old.items[i]);
    }
    if (block->succs.count) {
        spill_make_room(s, 0, spill_capacity(s, s->point));
        spill_prepare_loops(s);
    }
    state->at_exit = s->held;
}

SpillResult mir_spill(MirFunc *fn, const Demand *demand, uint32_t slack, Arena *arena)
{
    Spiller s = {.fn = fn,
                 .demand = demand,
                 .arena = arena,
                 .slack = slack,
                 .words = ARENA_ARRAY(arena, WordState, demand->bundles->liveness.register_count),
                 .blocks = ARENA_ARRAY(arena, BlockState, fn->blocks.count),
                 .out.fn = fn};
    VEC_PUSH(arena, &s.stays, (Stay){0});
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        s.blocks[b].old = fn->blocks.items[b]->insts;
        s.blocks[b].body_count = s.blocks[b].old.count;
        fn->blocks.items[b]->insts = (MirInstVec){0};
    }
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        spill_in_block(&s, fn->blocks.items[b]);
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        for (uint32_t i = s.blocks[b].body_count; i < s.blocks[b].old.count; i++)
            VEC_PUSH(fn->arena, &fn->blocks.items[b]->insts, s.blocks[b].old.items[i]);
    return stays_finish(&s);
}
