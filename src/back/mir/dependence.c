/* Builds the dependence graph. Registers give edges from a writer to its readers and, where one is written again, from
 * those to the next writer. Stores, atomics, volatile accesses and barriers keep their order. A load follows the last
 * of those that could change what it reads, and precedes the next. */
#include "back/mir/dependence.h"

/* Cycles until a loaded value arrives, on a processor that is busy. */
enum { SCALAR_LOAD_LATENCY = 40, SHARED_LATENCY = 64, MEMORY_LATENCY = 350 };
/* A load is compared with at most this many earlier stores. */
enum { MOST_PASSED = 48 };
/* Stands for the mode that s_denorm_mode sets. No operand names this register. */
enum { SGPR_MODE = FIRST_VIRTUAL - 1 };

DepGraph dependence_start(MirFunc *fn, Arena *arena)
{
    return (DepGraph){.fn = fn,
                      .arena = arena,
                      .aliases = {.fn = fn->source, .scratch = arena},
                      .liveness = {mir_liveness(fn, OPERAND_SGPR, arena), mir_liveness(fn, OPERAND_VGPR, arena)},
                      .registers = ARENA_ARRAY(arena, DepRegister, mir_slot_count(fn)),
                      .writes_left = mir_count_writes(fn, arena)};
}

uint32_t dependence_node_end(const MirBlock *block, uint32_t first)
{
    MirInst *const *insts = block->insts.items;
    uint32_t end = first + 1;
    for (uint32_t at = end; at < block->insts.count && mir_writes_scc(insts[first]); at++) {
        if (mir_reads_scc(insts[at]))
            end = at + 1;
        else if (mir_writes_scc(insts[at]))
            break;
    }
    return end;
}

static void prepend(DepGraph *g, uint32_t *list, uint32_t node, uint32_t latency)
{
    VEC_PUSH(g->arena, &g->links, ((DepLink){node, *list, latency}));
    *list = g->links.count - 1;
}

static void add_edge(DepGraph *g, uint32_t from, uint32_t to, uint32_t latency)
{
    if (!from || from == to)
        return;
    DepLink *latest = &g->links.items[g->nodes.items[from].successors];
    if (latest->node == to) {
        latest->latency = MAX(latest->latency, latency);
        return;
    }
    prepend(g, &g->nodes.items[from].successors, to, latency);
    g->nodes.items[to].predecessor_count++;
}

/* Registers. */

static bool is_known(const DepGraph *g, uint32_t slot)
{
    return g->registers[slot].graph == g->serial;
}

static void bind(DepGraph *g, uint32_t slot, uint32_t value)
{
    if (!is_known(g, slot))
        VEC_PUSH(g->arena, &g->slots, slot);
    g->registers[slot].graph = g->serial;
    g->registers[slot].value = value;
}

static void bind_new_value(DepGraph *g, uint32_t slot, uint32_t writer)
{
    VEC_PUSH(g->arena, &g->values, ((DepValue){.writer = writer, .bank = slot % 2 ? BANK_VECTOR : BANK_SCALAR}));
    bind(g, slot, g->values.count - 1);
}

static uint32_t value_in(DepGraph *g, uint32_t slot)
{
    if (!is_known(g, slot))
        bind_new_value(g, slot, 0);
    return g->registers[slot].value;
}

static void read_slot(DepGraph *g, uint32_t node, uint32_t slot)
{
    uint32_t number = value_in(g, slot);
    DepValue *value = &g->values.items[number];
    if (value->writer == node || g->links.items[value->readers].node == node)
        return;
    add_edge(g, value->writer, node, g->nodes.items[value->writer].latency);
    prepend(g, &value->readers, node, 0);
    value->reader_count++;
    VEC_PUSH(g->arena, &g->reads, number);
}

static void follow_readers(DepGraph *g, uint32_t node, uint32_t value)
{
    for (uint32_t link = g->values.items[value].readers; link; link = g->links.items[link].next)
        if (g->links.items[link].node < node)
            add_edge(g, g->links.items[link].node, node, 0);
}

static void write_slot(DepGraph *g, uint32_t node, uint32_t slot)
{
    if (is_known(g, slot)) {
        add_edge(g, g->values.items[g->registers[slot].value].writer, node, 0);
        follow_readers(g, node, g->registers[slot].value);
    }
    bind_new_value(g, slot, node);
    g->writes_left[slot]--;
}

/* Nothing here changes EXEC or the other special registers. */
static unsigned tracked_words(const Operand *operand)
{
    bool is_special = operand->kind == OPERAND_SGPR && operand->reg > SGPR_VCC && operand->reg < FIRST_VIRTUAL;
    return operand_is_register(*operand) && !is_special ? operand->width : 0;
}

static void add_operands(DepGraph *g, uint32_t node, MirInst *inst)
{
    uint32_t mode = mir_slot(operand_sgpr(SGPR_MODE, 1), 0);
    MIR_EACH_SRC(src, inst)
        for (unsigned word = 0, words = tracked_words(src); word < words; word++)
            read_slot(g, node, mir_slot(*src, word));
    if (g->fn->flushes_denormals && mir_computes_floats(inst))
        read_slot(g, node, mode);
    MIR_EACH_DST(dst, inst)
        for (unsigned word = 0, words = tracked_words(dst); word < words; word++)
            write_slot(g, node, mir_slot(*dst, word));
    if (inst->isa.op == ISA_s_denorm_mode)
        write_slot(g, node, mode);
}

/* It can run at any later time if its source does not change again. */
static bool try_as_alias(DepGraph *g, MirInst *inst)
{
    Operand dst = inst->isa.dst[0], src = inst->isa.src[0];
    if (inst->kind != MIR_COPY || dst.kind != src.kind || !mir_is_virtual(dst) || !mir_is_virtual(src) ||
        g->writes_left[mir_slot(src, 0)] || is_known(g, mir_slot(dst, 0)))
        return false;
    bind(g, mir_slot(dst, 0), value_in(g, mir_slot(src, 0)));
    g->writes_left[mir_slot(dst, 0)]--;
    g->registers[mir_slot(dst, 0)].copy = inst;
    VEC_PUSH(g->arena, &g->copies, inst);
    return true;
}

/* Memory. */

static bool is_volatile(const MirInst *inst)
{
    return inst->origin && inst->origin->flags & IR_VOLATILE;
}

static bool is_shared_access(const MirInst *inst)
{
    return isa_info(inst->isa.op)->unit == UNIT_LDS;
}

static bool origins_overlap(IrAliases *aliases, const IrInst *a, const IrInst *b)
{
    if (!a || !b)
        return false;
    IrLocation location = ir_accessed_location(aliases, a);
    return ir_may_write(aliases, b, &location) || ir_may_read(aliases, b, &location);
}

bool mir_accesses_overlap(IrAliases *aliases, const MirInst *a, const MirInst *b)
{
    bool is_flat = isa_info(a->isa.op)->format == FORMAT_FLAT || isa_info(b->isa.op)->format == FORMAT_FLAT;
    if (!is_flat && is_shared_access(a) != is_shared_access(b))
        return false;
    return !a->origin || !b->origin || origins_overlap(aliases, a->origin, b->origin) ||
           origins_overlap(aliases, a->origin, b->second_origin) ||
           origins_overlap(aliases, a->second_origin, b->origin) ||
           origins_overlap(aliases, a->second_origin, b->second_origin);
}

static bool may_pass(DepGraph *g, const MirInst *load, const MirInst *earlier)
{
    if (earlier->kind != MIR_MACHINE || is_volatile(earlier))
        return false;
    return !isa_has(load->isa.op, ISA_LOADS) || !mir_accesses_overlap(&g->aliases, load, earlier);
}

static const MirInst *access_of(const DepGraph *g, uint32_t node)
{
    return g->insts[g->nodes.items[node].first];
}

/* An exchange between lanes counts as a load, which keeps it between the same barriers. */
static void add_load(DepGraph *g, uint32_t node, const MirInst *load)
{
    bool is_unchanging =
        isa_info(load->isa.op)->unit == UNIT_SMEM || (load->origin && load->origin->flags & IR_INVARIANT);
    for (uint32_t passed = 0; !is_unchanging && passed < g->ordered.count; passed++) {
        uint32_t earlier = g->ordered.items[g->ordered.count - 1 - passed];
        if (passed == MOST_PASSED || g->nodes.items[earlier].count > 1 || !may_pass(g, load, access_of(g, earlier))) {
            add_edge(g, earlier, node, 0);
            break;
        }
    }
    VEC_PUSH(g->arena, &g->loads, node);
}

/* A barrier or a fence waits until the accesses before it are done. */
static void add_ordered(DepGraph *g, uint32_t node, const MirInst *inst)
{
    bool drains = inst->kind == MIR_BARRIER || inst->kind == MIR_FENCE;
    if (g->ordered.count)
        VEC_PUSH(g->arena, &g->loads, VEC_LAST(&g->ordered));
    while (g->loads.count) {
        uint32_t earlier = VEC_POP(&g->loads);
        add_edge(g, earlier, node,
                 drains && !access_of(g, earlier)->is_read_only ? g->nodes.items[earlier].latency : 0);
    }
    VEC_PUSH(g->arena, &g->ordered, node);
}

static void add_memory(DepGraph *g, uint32_t node, const MirInst *inst)
{
    if (mir_is_boundary(inst) || is_volatile(inst) || isa_has(inst->isa.op, ISA_STORES | ISA_ATOMIC))
        add_ordered(g, node, inst);
    else if (mir_uses_memory_unit(inst) || isa_has(inst->isa.op, ISA_CROSS_LANE))
        add_load(g, node, inst);
}

/* Nodes. */

static uint32_t latency_of(const MirInst *inst)
{
    if (inst->kind == MIR_COPY)
        return isa_latency(inst->isa.dst[0].kind == OPERAND_VGPR ? ISA_v_mov_b32 : ISA_s_mov_b32);
    switch (isa_info(inst->isa.op)->unit) {
    case UNIT_SMEM: return SCALAR_LOAD_LATENCY;
    case UNIT_LDS: return SHARED_LATENCY;
    case UNIT_VMEM: return MEMORY_LATENCY;
    default: return inst->kind == MIR_MACHINE ? isa_latency(inst->isa.op) : 0;
    }
}

static void add_node(DepGraph *g, uint32_t first, uint32_t end)
{
    uint32_t number = g->nodes.count;
    DepNode node = {first, end - first, .first_read = g->reads.count, .unit = isa_info(g->insts[first]->isa.op)->unit};
    for (uint32_t i = first; i < end; i++) {
        node.latency = MAX(node.latency, node.issue + latency_of(g->insts[i]));
        node.issue += g->insts[i]->kind == MIR_MACHINE ? isa_issue_cycles(g->insts[i]->isa.op) : 1;
    }
    VEC_PUSH(g->arena, &g->nodes, node);
    for (uint32_t i = first; i < end; i++) {
        add_operands(g, number, g->insts[i]);
        add_memory(g, number, g->insts[i]);
    }
    VEC_LAST(&g->nodes).read_count = g->reads.count - node.first_read;
}

static void count_results(DepGraph *g, uint32_t end_point)
{
    for (uint32_t i = 0; i < g->slots.count; i++) {
        uint32_t slot = g->slots.items[i];
        DepValue *value = &g->values.items[g->registers[slot].value];
        value->is_live_out |= live_range_has(&g->liveness[value->bank].ranges[slot / 2], end_point);
    }
    for (const DepValue *value = g->values.items + 1; value < g->values.items + g->values.count; value++) {
        g->nodes.items[value->writer].results[value->bank] += value->readers || value->is_live_out;
        g->nodes.items[value->writer].has_live_out |= value->is_live_out;
    }
}

/* A phi can share a register with its next value only if that is not made too early. */
static void keep_phis_in_place(DepGraph *g, const MirBlock *block)
{
    for (MirPassed passed = {.from = block}; mir_next_passed(&passed);) {
        uint32_t old = mir_slot(passed.phi->isa.dst[0], 0);
        if (mir_is_virtual(*passed.argument) && is_known(g, mir_slot(*passed.argument, 0)) && is_known(g, old)) {
            uint32_t writer = g->values.items[g->registers[mir_slot(*passed.argument, 0)].value].writer;
            follow_readers(g, writer, g->registers[old].value);
        }
    }
}

void dependence_skip(DepGraph *graph, MirInst *inst)
{
    MIR_EACH_DST(dst, inst)
        for (unsigned word = 0; word < tracked_words(dst); word++)
            graph->writes_left[mir_slot(*dst, word)]--;
}

void dependence_build(DepGraph *graph, const MirBlock *block, uint32_t first, uint32_t end)
{
    DepGraph *g = graph;
    g->serial++;
    g->insts = block->insts.items;
    g->nodes.count = g->values.count = g->links.count = g->reads.count = g->slots.count = 0;
    g->ordered.count = g->loads.count = g->copies.count = 0;
    VEC_PUSH(g->arena, &g->nodes, (DepNode){0});
    VEC_PUSH(g->arena, &g->values, (DepValue){0});
    VEC_PUSH(g->arena, &g->links, (DepLink){0});
    for (uint32_t at = first, next; at < end; at = next) {
        next = dependence_node_end(block, at);
        if (!try_as_alias(g, g->insts[at]))
            add_node(g, at, next);
    }
    count_results(g, g->liveness->block_starts[block->index] + 2 * end);
    keep_phis_in_place(g, block);
}
