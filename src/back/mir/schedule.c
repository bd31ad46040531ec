/* Moves loads up, so that several are in flight at once. Other instructions keep their order. Whenever the wave is
 * about to wait for a result, the later loads that could already start move ahead of the wait, each with the
 * arithmetic that forms its address (its slice).
 *
 *     x = load a;  use x;  y = load b + 4;  use y    =>    x = load a;  y = load b + 4;  use x;  use y
 *
 * A load that moves holds its registers for longer, so this stops before fewer waves would fit on the processor. */
#include "back/mir/liveness.h"
#include "back/mir/passes.h"
#include "middle/ir/alias.h"

#include <stdlib.h>

enum { LOOK_AHEAD_INSTRUCTIONS = 400, LOOK_AHEAD_ACCESSES = 48, LARGEST_SLICE = 48, SPARE_VGPRS = 4 };

/* Loads of one queue are taken to return in order. */
typedef enum { QUEUE_SCALAR, QUEUE_SHARED, QUEUE_VECTOR, QUEUE_COUNT, NO_QUEUE = QUEUE_COUNT } Queue;

/* Dwords that moved loads may hold before their turn. More would hide no more latency. */
static const uint32_t most_early_words[QUEUE_COUNT] = {[QUEUE_SCALAR] = 32, [QUEUE_SHARED] = 16, [QUEUE_VECTOR] = 48};

typedef struct {
    MirInst *inst;
    bool is_placed, is_pinned;
    bool holds_scc;  /* SCC is live after it */
    uint32_t ticket; /* of a placed load: its position in its queue, from 1 */
    uint32_t source; /* of a copy: the node that made its value, so that a wait shows through */
    uint32_t visit;
} Node;

typedef struct {
    MirFunc *fn;
    Arena *scratch;
    IrAliases aliases;
    const uint32_t *writes;
    uint32_t *writer;   /* by mir_slot: the node, if it is in this block or an earlier one */
    uint32_t *pressure; /* VGPRs, by node */
    uint32_t budget;
    Node *nodes; /* all the function's, from 1 */
    uint32_t first, end, visit;
    IndexVec accesses, slice; /* the block's memory accesses and barriers; those that a load takes along */
    uint32_t next_access;
    uint32_t issued[QUEUE_COUNT], arrived[QUEUE_COUNT], early_words[QUEUE_COUNT];
    MirInstVec *out;
} Scheduler;

static Queue queue_of(const MirInst *inst)
{
    if (inst->kind != MIR_MACHINE || !inst->isa.dst[0].kind)
        return NO_QUEUE;
    switch (isa_info(inst->isa.op)->unit) {
    case UNIT_SMEM: return QUEUE_SCALAR;
    case UNIT_LDS: return QUEUE_SHARED;
    case UNIT_VMEM: return QUEUE_VECTOR;
    default: return NO_QUEUE;
    }
}

/* The node in this block that writes the word, or 0. */
static uint32_t writer_of(const Scheduler *s, Operand operand, unsigned word)
{
    uint32_t node =
        mir_is_virtual(operand) && s->writes[mir_slot(operand, word)] == 1 ? s->writer[mir_slot(operand, word)] : 0;
    return node >= s->first && node < s->end ? node : 0;
}

/* Raises `tickets` to the last load of each queue that the instruction would wait for. Returns whether there is one. */
static bool find_waits(const Scheduler *s, MirInst *inst, uint32_t tickets[QUEUE_COUNT])
{
    bool must_wait = false;
    if (inst->kind == MIR_COPY && inst->isa.dst[0].kind == inst->isa.src[0].kind)
        return false;
    MIR_EACH_SRC(src, inst) {
        for (unsigned word = 0; word < src->width; word++) {
            const Node *load = &s->nodes[s->nodes[writer_of(s, *src, word)].source];
            Queue queue = load->ticket ? queue_of(load->inst) : NO_QUEUE;
            if (queue != NO_QUEUE && load->ticket > tickets[queue]) {
                tickets[queue] = load->ticket;
                must_wait = true;
            }
        }
    }
    return must_wait;
}

static void place(Scheduler *s, Node *node)
{
    Queue queue = queue_of(node->inst);
    node->is_placed = true;
    node->ticket = queue == NO_QUEUE ? 0 : ++s->issued[queue];
    VEC_PUSH(s->fn->arena, s->out, node->inst);
}

/* Adds what must move for the node to run now. Returns false if something cannot. */
static bool collect_slice(Scheduler *s, uint32_t index, bool is_root)
{
    Node *node = &s->nodes[index];
    if (!index || node->is_placed || node->visit == s->visit)
        return true;
    uint32_t tickets[QUEUE_COUNT];
    memcpy(tickets, s->arrived, sizeof tickets);
    if (node->is_pinned || (!is_root && queue_of(node->inst) != NO_QUEUE) || s->slice.count == LARGEST_SLICE ||
        find_waits(s, node->inst, tickets))
        return false;
    node->visit = s->visit;
    VEC_PUSH(s->scratch, &s->slice, index);
    /* A sequence that passes SCC along moves as one. */
    if ((node->holds_scc && !collect_slice(s, index + 1, false)) ||
        (node[-1].holds_scc && !collect_slice(s, index - 1, false)))
        return false;
    MIR_EACH_SRC(src, node->inst)
        for (unsigned word = 0; word < src->width; word++)
            if (!collect_slice(s, writer_of(s, *src, word), false))
                return false;
    return true;
}

static bool is_shared_access(const MirInst *inst)
{
    return isa_info(inst->isa.op)->unit == UNIT_LDS;
}

static bool may_pass(Scheduler *s, const MirInst *load, const MirInst *earlier)
{
    if (earlier->kind == MIR_CALL)
        return false;
    if (queue_of(load) == QUEUE_SCALAR || (load->origin && load->origin->flags & IR_INVARIANT))
        return true;
    if (earlier->kind != MIR_MACHINE || (earlier->origin && earlier->origin->flags & IR_VOLATILE))
        return false;
    if (!isa_has(load->isa.op, ISA_LOADS) || !isa_has(earlier->isa.op, ISA_STORES | ISA_ATOMIC))
        return true;
    if (!load->origin || !earlier->origin) {
        bool is_flat =
            isa_info(load->isa.op)->format == FORMAT_FLAT || isa_info(earlier->isa.op)->format == FORMAT_FLAT;
        return !is_flat && is_shared_access(load) != is_shared_access(earlier);
    }
    IrLocation location = ir_accessed_location(&s->aliases, load->origin);
    return !ir_may_write(&s->aliases, earlier->origin, &location);
}

static int by_index(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Returns whether there are registers to hold the result from `now` on, and takes them. */
static bool reserve_registers(Scheduler *s, uint32_t now, uint32_t load)
{
    Operand result = s->nodes[load].inst->isa.dst[0];
    Queue queue = queue_of(s->nodes[load].inst);
    uint32_t vgprs = result.kind == OPERAND_VGPR ? result.width : 0;
    ASSERT(queue < QUEUE_COUNT);
    if (s->early_words[queue] + result.width > most_early_words[queue])
        return false;
    for (uint32_t i = now; vgprs && i < load; i++)
        if (s->pressure[i] + vgprs > s->budget)
            return false;
    for (uint32_t i = now; vgprs && i < load; i++)
        s->pressure[i] += vgprs;
    s->early_words[queue] += result.width;
    return true;
}

static bool try_to_move(Scheduler *s, uint32_t now, uint32_t position)
{
    uint32_t load = s->accesses.items[position];
    s->visit++;
    s->slice.count = 0;
    if (!collect_slice(s, load, true))
        return false;
    for (uint32_t i = s->next_access; i < position; i++) {
        const Node *earlier = &s->nodes[s->accesses.items[i]];
        if (!earlier->is_placed && !may_pass(s, s->nodes[load].inst, earlier->inst))
            return false;
    }
    if (!reserve_registers(s, now, load))
        return false;
    qsort(s->slice.items, s->slice.count, sizeof(uint32_t), by_index);
    for (uint32_t i = 0; i < s->slice.count; i++)
        place(s, &s->nodes[s->slice.items[i]]);
    return true;
}

static void move_loads_up(Scheduler *s, uint32_t now)
{
    while (s->next_access < s->accesses.count && s->accesses.items[s->next_access] < now)
        s->next_access++;
    for (uint32_t i = s->next_access; i < MIN(s->accesses.count, s->next_access + LOOK_AHEAD_ACCESSES); i++) {
        const Node *node = &s->nodes[s->accesses.items[i]];
        if (s->accesses.items[i] > now + LOOK_AHEAD_INSTRUCTIONS)
            return;
        if (!node->is_placed && !node->is_pinned && queue_of(node->inst) != NO_QUEUE)
            try_to_move(s, now, i);
    }
}

/* What needs no result that is still on its way goes first, then what needs only those that arrive sooner. */
static void fill_wait(Scheduler *s, uint32_t now, const uint32_t tickets[QUEUE_COUNT])
{
    move_loads_up(s, now);
    for (Queue queue = 0; queue < QUEUE_COUNT; queue++) {
        if (tickets[queue] == s->arrived[queue])
            continue;
        if (tickets[queue] - 1 > s->arrived[queue] && queue != QUEUE_SCALAR) {
            s->arrived[queue] = tickets[queue] - 1;
            move_loads_up(s, now);
        }
        s->arrived[queue] = queue == QUEUE_SCALAR ? s->issued[queue] : tickets[queue];
    }
    move_loads_up(s, now);
}

static bool is_pinned(const Scheduler *s, MirInst *inst)
{
    if (mir_has_side_effect(inst) || inst->kind == MIR_UNDEF)
        return true;
    MIR_EACH_DST(dst, inst)
        if (mir_is_virtual(*dst) && s->writes[mir_slot(*dst, 0)] > 1)
            return true;
    MIR_EACH_SRC(src, inst) {
        bool is_allocatable = src->kind == OPERAND_VGPR || (src->kind == OPERAND_SGPR && src->reg <= SGPR_VCC);
        bool is_rewritten = mir_is_virtual(*src) && s->writes[mir_slot(*src, 0)] > 1 && inst->kind != MIR_COPY;
        if (is_rewritten || (is_allocatable && !mir_is_virtual(*src)))
            return true;
    }
    return false;
}

static void describe_block(Scheduler *s, const MirInstVec *insts)
{
    bool is_in_other_mode = false; /* between two s_denorm_mode, where arithmetic must stay */
    s->accesses.count = s->next_access = 0;
    for (uint32_t index = s->first; index < s->end; index++) {
        MirInst *inst = insts->items[index - s->first];
        is_in_other_mode ^= inst->isa.op == ISA_s_denorm_mode;
        bool is_plain_copy = inst->kind == MIR_COPY && inst->isa.dst[0].kind == inst->isa.src[0].kind;
        s->nodes[index] = (Node){.inst = inst,
                                 .is_pinned = is_in_other_mode || is_pinned(s, inst),
                                 .source = is_plain_copy ? s->nodes[writer_of(s, inst->isa.src[0], 0)].source : index};
        MIR_EACH_DST(dst, inst)
            for (unsigned word = 0; mir_is_virtual(*dst) && word < dst->width; word++)
                s->writer[mir_slot(*dst, word)] = index;
        if (mir_is_boundary(inst) || mir_uses_memory_unit(inst))
            VEC_PUSH(s->scratch, &s->accesses, index);
    }
    for (uint32_t index = s->end - 1; index > s->first; index--) {
        const Node *node = &s->nodes[index];
        s->nodes[index - 1].holds_scc = mir_reads_scc(node->inst) || (node->holds_scc && !mir_writes_scc(node->inst));
    }
}

static void schedule_block(Scheduler *s, MirBlock *block)
{
    s->first = s->end;
    s->end += block->insts.count;
    describe_block(s, &block->insts);
    block->insts.count = 0;
    s->out = &block->insts;
    memcpy(s->arrived, s->issued, sizeof s->arrived);
    bool has_new_chance = true;
    for (uint32_t now = s->first; now < s->end; now++) {
        Node *node = &s->nodes[now];
        if (node->is_placed && node->ticket)
            s->early_words[queue_of(node->inst)] -= node->inst->isa.dst[0].width;
        if (node->is_placed)
            continue;
        uint32_t tickets[QUEUE_COUNT];
        memcpy(tickets, s->arrived, sizeof tickets);
        bool must_wait = find_waits(s, node->inst, tickets), is_interruptible = !node[-1].holds_scc;
        if (is_interruptible && (must_wait || (has_new_chance && !node->is_pinned && node->inst->kind != MIR_COPY))) {
            fill_wait(s, now, tickets);
            has_new_chance = false;
        }
        has_new_chance |= mir_is_boundary(node->inst);
        if (!node->is_placed)
            place(s, node);
        else if (node->ticket)
            s->early_words[queue_of(node->inst)] -= node->inst->isa.dst[0].width;
    }
}

/* Sets the pressure at each node, and a budget that keeps the occupancy which the highest pressure allows. */
static void measure_pressure(Scheduler *s, const Liveness *liveness)
{
    uint32_t node_count = liveness->point_count / 2, highest = 0;
    s->pressure = ARENA_ARRAY(s->scratch, uint32_t, node_count + 2);
    for (uint32_t reg = 0; reg < liveness->register_count; reg++) {
        for (uint32_t i = 0; i < liveness->ranges[reg].count; i++) {
            s->pressure[liveness->ranges[reg].items[i].start / 2 + 1]++;
            s->pressure[(liveness->ranges[reg].items[i].end + 1) / 2 + 1]--;
        }
    }
    for (uint32_t node = 1; node <= node_count; node++) {
        s->pressure[node] += s->pressure[node - 1];
        highest = MAX(highest, s->pressure[node]);
    }
    const Processor *processor = s->fn->processor;
    uint32_t ceiling =
        processor_vgprs_for_waves(processor, processor_waves_for_vgprs(processor, highest + SPARE_VGPRS));
    s->budget = MIN(ceiling, s->fn->vgpr_limit) - SPARE_VGPRS;
}

void mir_schedule(MirFunc *fn, Arena *scratch)
{
    Liveness liveness = mir_liveness(fn, OPERAND_VGPR, scratch);
    Scheduler s = {.fn = fn,
                   .scratch = scratch,
                   .aliases = {.fn = fn->source, .scratch = scratch},
                   .writes = mir_count_writes(fn, scratch),
                   .writer = ARENA_ARRAY(scratch, uint32_t, mir_slot_count(fn)),
                   .nodes = ARENA_ARRAY(scratch, Node, liveness.point_count / 2 + 1),
                   .end = 1};
    measure_pressure(&s, &liveness);
    for (uint32_t b = 0; b < fn->blocks.count; b++)
        schedule_block(&s, fn->blocks.items[b]);
}
