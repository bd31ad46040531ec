/* Reorders the instructions of each block so that the wave seldom stalls: a list scheduler on a dependence graph.
 *
 *     x = load a;  use x;  y = load b + 4;  use y    =>    x = load a;  y = load b + 4;  use x;  use y
 *
 * Each node is due at the cycle when it would have to start for the old order to run without a stall. At each step the
 * scheduler takes the node that is due first, of those that need not wait. So a result is made just in time, and holds
 * its register no longer than it must.
 *
 * What moves up needs registers sooner. The scheduler keeps the pressure that the old order would have at each of the
 * places still to come, and allows no move that takes any of them past the budget. So it never paints itself into a
 * corner, and the budget can be what keeps the most waves on the processor. */
#include "back/mir/dependence.h"
#include "back/mir/passes.h"
#include "back/mir/profile.h"

/* Longer blocks are taken in stretches, and only the first few ready nodes are considered, to keep the time linear. */
enum { LONGEST_STRETCH = 2000, MOST_CANDIDATES = 48 };
/* Memory may take far longer than usual, so a load from it is due this many cycles earlier still. */
enum { MEMORY_MARGIN = 1000 };
/* To have several loads in flight is worth this many VGPRs, even at the cost of some waves. */
enum { ROOM_FOR_LOADS = 16 };
/* The SGPRs that are left over hold the masks of branches. */
enum { SGPR_BUDGET = 80 };
/* A dual issue is worth a stall of this many cycles. */
enum { LONGEST_WAIT_FOR_PAIR = 4 };

typedef struct {
    int32_t due;
    uint32_t earliest;    /* the cycle when its operands will have arrived */
    uint32_t scalar_load; /* the last that it needs, counted in the order that they start */
    bool is_placed, can_pair;
    bool leads_to_memory; /* it is a load into VGPRs, or one waits for it */
} Entry;

typedef struct {
    const uint32_t *pressure; /* in the old order, by point */
    int32_t budget, most;     /* the second is all that there are */
    int32_t load_budget;      /* in the current stretch, for loads and their addresses */
    bool is_tight;            /* the current stretch might exceed the budget, and so has a profile */
    Profile profile;          /* by node: the pressure just before it */
} Bank;

typedef struct {
    DepGraph graph;
    Arena stretch_arena;
    Bank banks[BANK_COUNT];
    Entry *entries;
    uint32_t *ready, ready_count; /* the nodes whose predecessors are placed; the one that is due first is last */
    uint32_t oldest;              /* the first node that is not placed */
    uint32_t now;
    /* Scalar loads return in any order, so a wait for one is a wait for all. */
    uint32_t scalar_loads, arrived_scalar_loads, scalar_arrival;
    MirInstVec out;
} Scheduler;

static const DepNode *node_at(const Scheduler *s, uint32_t node)
{
    return &s->graph.nodes.items[node];
}

static MirInst *inst_of(const Scheduler *s, uint32_t node)
{
    return s->graph.insts[node_at(s, node)->first];
}

static DepValue *value_read(const Scheduler *s, const DepNode *node, uint32_t index)
{
    return &s->graph.values.items[s->graph.reads.items[node->first_read + index]];
}

static uint32_t last_reader(const Scheduler *s, const DepValue *value)
{
    return s->graph.links.items[value->readers].node;
}

/* Preparing a stretch. */

static void set_due_times(Scheduler *s)
{
    const DepGraph *g = &s->graph;
    int32_t end = 0;
    for (uint32_t n = 1; n < g->nodes.count; end += (int32_t)node_at(s, n++)->issue)
        s->entries[n].due = end;
    for (uint32_t n = g->nodes.count - 1; n; n--) {
        const DepNode *node = node_at(s, n);
        int32_t due = node->has_live_out ? MIN(s->entries[n].due, end - (int32_t)node->latency) : s->entries[n].due;
        bool is_load = (node->unit == UNIT_VMEM || node->unit == UNIT_LDS) && node->results[BANK_VECTOR];
        s->entries[n].leads_to_memory = is_load;
        for (const DepLink *edge = &g->links.items[node->successors]; edge->node; edge = &g->links.items[edge->next]) {
            due = MIN(due, s->entries[edge->node].due - (int32_t)MAX(edge->latency, 1));
            s->entries[n].leads_to_memory |= s->entries[edge->node].leads_to_memory && edge->latency;
        }
        s->entries[n].due = is_load && node->unit == UNIT_VMEM ? due - MEMORY_MARGIN : due;
    }
}

static void measure_pressure(Scheduler *s, unsigned index, uint32_t start_point)
{
    const DepGraph *g = &s->graph;
    Bank *bank = &s->banks[index];
    int32_t most = (int32_t)bank->pressure[start_point];
    for (uint32_t n = 1; n < g->nodes.count; n++)
        most += node_at(s, n)->results[index];
    bank->is_tight = most > bank->budget && g->nodes.count > 2;
    if (!bank->is_tight)
        return;
    int32_t *before = ARENA_ARRAY(&s->stretch_arena, int32_t, g->nodes.count + 1);
    for (const DepValue *value = g->values.items; value < g->values.items + g->values.count; value++)
        before[last_reader(s, value) + 1] -= value->bank == index && value->readers && !value->is_live_out;
    before[1] = (int32_t)bank->pressure[start_point];
    for (uint32_t n = 1; n < g->nodes.count; n++)
        before[n + 1] += before[n] + node_at(s, n)->results[index];
    bank->profile = profile_new(&s->stretch_arena, before, g->nodes.count);
    int32_t crowded = profile_highest(&bank->profile, 1, g->nodes.count - 1) + ROOM_FOR_LOADS;
    bank->load_budget = MAX(bank->budget, MIN(crowded, bank->most));
}

/* Of two that are due together, the earlier goes first. */
static void make_ready(Scheduler *s, uint32_t node)
{
    uint32_t at = s->ready_count++;
    for (int32_t due = s->entries[node].due; at; at--) {
        uint32_t other = s->ready[at - 1];
        if (s->entries[other].due > due || (s->entries[other].due == due && other > node))
            break;
        s->ready[at] = other;
    }
    s->ready[at] = node;
    s->entries[node].can_pair = node_at(s, node)->count == 1 && mir_has_dual_form(inst_of(s, node));
}

/* Choosing. */

static bool fits_budget(const Scheduler *s, uint32_t number)
{
    const DepNode *node = node_at(s, number);
    for (unsigned index = 0; index < BANK_COUNT && number != s->oldest; index++) {
        const Bank *bank = &s->banks[index];
        int32_t growth = node->results[index];
        if (!growth || !bank->is_tight)
            continue;
        for (uint32_t i = 0; i < node->read_count; i++) {
            const DepValue *value = value_read(s, node, i);
            growth -= value->bank == index && value->reader_count == 1 && !value->is_live_out;
        }
        int32_t budget = s->entries[number].leads_to_memory ? bank->load_budget : bank->budget;
        if (growth > 0 && profile_highest(&bank->profile, s->oldest, number) + growth > budget)
            return false;
    }
    return true;
}

static uint32_t start_of(const Scheduler *s, uint32_t node)
{
    const Entry *entry = &s->entries[node];
    uint32_t start = MAX(entry->earliest, s->now);
    return entry->scalar_load > s->arrived_scalar_loads ? MAX(start, s->scalar_arrival) : start;
}

/* The node that is due first among those that can start soonest. The oldest is always a candidate. */
static uint32_t choose(const Scheduler *s)
{
    uint32_t best = s->oldest, soonest = start_of(s, best) + 1;
    for (uint32_t i = 1; i <= MIN(s->ready_count, MOST_CANDIDATES) && soonest > s->now; i++) {
        uint32_t node = s->ready[s->ready_count - i], start = start_of(s, node);
        if (start < soonest && fits_budget(s, node)) {
            best = node;
            soonest = start;
        }
    }
    return best;
}

/* A node that could issue together with `first`, or 0. */
static uint32_t choose_partner(const Scheduler *s, uint32_t first)
{
    uint32_t best = 0, soonest = s->now + LONGEST_WAIT_FOR_PAIR + 1;
    for (uint32_t i = 1; i <= MIN(s->ready_count, MOST_CANDIDATES) && soonest > s->now; i++) {
        uint32_t node = s->ready[s->ready_count - i], start = start_of(s, node);
        if (start < soonest && s->entries[node].can_pair && mir_can_pair(inst_of(s, first), inst_of(s, node)) &&
            fits_budget(s, node)) {
            best = node;
            soonest = start;
        }
    }
    return best;
}

/* Placing. */

static void update_pressure(Scheduler *s, uint32_t number)
{
    const DepNode *node = node_at(s, number);
    for (unsigned index = 0; index < BANK_COUNT && number != s->oldest; index++)
        if (s->banks[index].is_tight && node->results[index])
            profile_add(&s->banks[index].profile, s->oldest, number, node->results[index]);
    for (uint32_t i = 0; i < node->read_count; i++) {
        DepValue *value = value_read(s, node, i);
        const Bank *bank = &s->banks[value->bank];
        if (!--value->reader_count && !value->is_live_out && bank->is_tight && last_reader(s, value) > s->oldest)
            profile_add(&bank->profile, s->oldest, last_reader(s, value), -1);
    }
}

/* Takes it off the list, and lets the time come when it can start. */
static void take(Scheduler *s, uint32_t node)
{
    uint32_t at = s->ready_count - 1;
    while (s->ready[at] != node)
        at--;
    memmove(s->ready + at, s->ready + at + 1, (--s->ready_count - at) * sizeof *s->ready);
    s->now = start_of(s, node);
    if (s->entries[node].scalar_load > s->arrived_scalar_loads)
        s->arrived_scalar_loads = s->scalar_loads;
    update_pressure(s, node);
    s->entries[node].is_placed = true;
    while (s->entries[s->oldest].is_placed)
        s->oldest++;
}

static void release_successors(Scheduler *s, uint32_t number)
{
    const DepNode *node = node_at(s, number);
    const DepLink *links = s->graph.links.items;
    if (node->unit == UNIT_SMEM) {
        s->scalar_loads++;
        s->scalar_arrival = s->now + node->latency;
    }
    for (const DepLink *edge = &links[node->successors]; edge->node; edge = &links[edge->next]) {
        Entry *successor = &s->entries[edge->node];
        successor->earliest = MAX(successor->earliest, s->now + edge->latency);
        if (node->unit == UNIT_SMEM && edge->latency)
            successor->scalar_load = s->scalar_loads;
        if (!--s->graph.nodes.items[edge->node].predecessor_count)
            make_ready(s, edge->node);
    }
}

/* A copy goes as late as it can, since if it does not vanish it must wait for its source. */
static void emit_copy_to(Scheduler *s, uint32_t slot)
{
    MirInst *copy = s->graph.registers[slot].copy;
    if (!copy)
        return;
    s->graph.registers[slot].copy = NULL;
    emit_copy_to(s, mir_slot(copy->isa.src[0], 0));
    VEC_PUSH(s->graph.arena, &s->out, copy);
}

static void emit_copies_for(Scheduler *s, uint32_t number)
{
    const DepNode *node = node_at(s, number);
    for (uint32_t i = 0; i < node->count && s->graph.copies.count; i++) {
        MirInst *inst = s->graph.insts[node->first + i];
        MIR_EACH_SRC(src, inst)
            for (unsigned word = 0; mir_is_virtual(*src) && word < src->width; word++)
                emit_copy_to(s, mir_slot(*src, word));
        MIR_EACH_DST(dst, inst)
            for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++)
                emit_copy_to(s, mir_slot(*dst, word));
    }
}

static void emit(Scheduler *s, uint32_t number)
{
    const DepNode *node = node_at(s, number);
    for (uint32_t i = 0; i < node->count; i++)
        VEC_PUSH(s->graph.arena, &s->out, s->graph.insts[node->first + i]);
    release_successors(s, number);
}

static void place_next(Scheduler *s)
{
    uint32_t node = choose(s);
    take(s, node);
    emit_copies_for(s, node);
    uint32_t partner = s->entries[node].can_pair ? choose_partner(s, node) : 0;
    if (partner) {
        take(s, partner);
        emit_copies_for(s, partner);
        inst_of(s, node)->starts_pair = true;
    }
    emit(s, node);
    if (partner)
        emit(s, partner);
    s->now += node_at(s, node)->issue;
}

static void schedule_stretch(Scheduler *s, MirBlock *block, uint32_t first, uint32_t end)
{
    DepGraph *g = &s->graph;
    dependence_build(g, block, first, end);
    arena_reset(&s->stretch_arena);
    s->entries = ARENA_ARRAY(&s->stretch_arena, Entry, g->nodes.count + 1);
    s->ready = ARENA_ARRAY(&s->stretch_arena, uint32_t, g->nodes.count);
    s->oldest = 1;
    s->now = s->scalar_loads = s->arrived_scalar_loads = s->out.count = 0;
    set_due_times(s);
    for (unsigned bank = 0; bank < BANK_COUNT; bank++)
        measure_pressure(s, bank, g->liveness->block_starts[block->index] + 2 * first);
    for (uint32_t node = g->nodes.count - 1; node; node--)
        if (!node_at(s, node)->predecessor_count)
            make_ready(s, node);
    while (s->ready_count)
        place_next(s);
    for (uint32_t i = 0; i < g->copies.count; i++)
        emit_copy_to(s, mir_slot(g->copies.items[i]->isa.dst[0], 0));
    ASSERT(s->out.count == end - first);
    memcpy(block->insts.items + first, s->out.items, s->out.count * sizeof(MirInst *));
}

/* Stretches. */

/* Whether nothing may pass it. That goes for the copies that the calling convention asks for, too. */
static bool is_fixed(const MirInst *inst)
{
    Operand dst = inst->isa.dst[0], src = inst->isa.src[0];
    switch (inst->kind) {
    case MIR_MACHINE:
        return isa_has(inst->isa.op, ISA_SIDE_EFFECT | ISA_WRITES_EXEC) && inst->isa.op != ISA_s_denorm_mode;
    case MIR_COPY:
        if (!mir_is_virtual(dst))
            return !operands_equal(dst, operand_sgpr(SGPR_VCC, 1));
        return src.kind == OPERAND_VGPR ? !mir_is_virtual(src) : src.kind == OPERAND_SGPR && src.reg < SGPR_COUNT;
    case MIR_UNDEF:
    case MIR_ADDRESS:
    case MIR_FENCE:
    case MIR_BARRIER:
    case MIR_ORDER: return false;
    default: return true;
    }
}

/* A comparison just before a divergent branch may come to write EXEC itself. */
static bool must_stay(const MirBlock *block, uint32_t first, uint32_t end)
{
    const MirInst *exit = VEC_LAST(&block->insts);
    for (uint32_t i = first; i < end; i++)
        if (is_fixed(block->insts.items[i]))
            return true;
    const IsaInst *inst = &block->insts.items[first]->isa;
    return first + 2 == block->insts.count && isa_writing_exec(inst->op) &&
           operands_equal(inst->dst[0], exit->isa.src[0]);
}

static void schedule_block(Scheduler *s, MirBlock *block)
{
    for (uint32_t first = 0, at = 0, next; at < block->insts.count; at = next) {
        next = dependence_node_end(block, at);
        bool stays = must_stay(block, at, next);
        if (!stays && at - first < LONGEST_STRETCH)
            continue;
        if (first < at)
            schedule_stretch(s, block, first, at);
        first = stays ? next : at;
        for (uint32_t i = at; i < first; i++)
            dependence_skip(&s->graph, block->insts.items[i]);
    }
}

void mir_schedule(MirFunc *fn, Arena *scratch)
{
    Scheduler s = {.graph = dependence_start(fn, scratch)};
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        const Liveness *liveness = &s.graph.liveness[bank];
        s.banks[bank].pressure = liveness_pressure(liveness, 0, liveness->register_count, scratch);
    }
    Bank *scalar = &s.banks[BANK_SCALAR], *vector = &s.banks[BANK_VECTOR];
    scalar->budget = scalar->most = SGPR_BUDGET;
    vector->budget = (int32_t)mir_pressure_at_no_cost(fn, liveness_highest(s.graph.liveness, vector->pressure));
    vector->most = (int32_t)mir_pressure_at_no_cost(fn, fn->vgpr_limit);
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        schedule_block(&s, fn->blocks.items[b]);
    arena_free(&s.stretch_arena);
}
