/* waits.c - follows each memory operation, on each counter that it raises, until a wait proves it finished.
 * The state is the number of later operations on that counter. */
#include "back/audit/paths.h"
#include "target/isa/counters.h"

static bool raises(const Node *node, Counter counter)
{
    const IsaInfo *info = node->info;
    bool has_result = node->inst->dst[0].kind != OPERAND_NONE;
    bool is_vector = info->unit == UNIT_VMEM && node_has(node, ISA_ACCESSES_MEMORY);
    switch (counter) {
    case COUNTER_LOAD: return (is_vector && has_result) || node_is(node, ISA_global_inv);
    case COUNTER_STORE: return (is_vector && !has_result) || node_is(node, ISA_global_wb);
    case COUNTER_LDS: return info->unit == UNIT_LDS || info->format == FORMAT_FLAT;
    default: return info->cost == COST_SCALAR_LOAD && has_result;
    }
}

/* Whether the two write their results in the order of issue. */
static bool keeps_order(const Audit *audit, const Node *first, const Node *second, Counter counter)
{
    if (first->info->format == FORMAT_FLAT || second->info->format == FORMAT_FLAT || !raises(second, counter))
        return false;
    return counter == COUNTER_LDS || (counter == COUNTER_LOAD && audit->input.processor->generation == GFX11);
}

static bool needs_result(const Audit *audit, const Node *origin, const Node *node, Counter counter)
{
    RegisterRange result = registers_of(origin->inst->dst[0]);
    if (node->leaves && result.count)
        return true;
    if (register_set_meets(&node->writes, result) && !keeps_order(audit, origin, node, counter))
        return true;
    /* A d16 load merges with its old destination only when it writes. */
    if (node_has(node, ISA_LOADS) && node_has(node, ISA_TIED))
        return ranges_overlap(registers_of(node->inst->src[0]), result) ||
               ranges_overlap(registers_of(node->inst->src[2]), result);
    return register_set_meets(&node->reads, result);
}

/* Whether another wave could see the access, or change what it reads. */
static bool is_shared(const Node *node)
{
    return node->info->format != FORMAT_SCRATCH &&
           (node_has(node, ISA_STORES | ISA_ATOMIC) || node->access != AUDIT_UNKNOWN);
}

static bool may_be_global(const Node *node)
{
    return node->info->format == FORMAT_GLOBAL || node->info->format == FORMAT_FLAT;
}

/* A volatile access ends before the next one starts, and a store must not overtake a scalar load of its address. */
static bool must_follow(const Node *origin, const Node *node, Counter counter)
{
    if (!may_be_global(node))
        return false;
    if (counter == COUNTER_SCALAR)
        return is_shared(origin) && node_has(node, ISA_STORES | ISA_ATOMIC);
    return origin->access == AUDIT_VOLATILE && counter != COUNTER_LDS && may_be_global(origin);
}

/* A shared access must be over before any of these. */
static bool is_fence(const Node *node)
{
    bool invalidates = node_is(node, ISA_buffer_gl0_inv) || node_is(node, ISA_global_inv);
    return node_is(node, ISA_s_barrier) || node_is(node, ISA_s_barrier_signal) || invalidates;
}

/* On GFX12 nothing but LDS accesses may be outstanding at one of these. */
static bool is_system_store(const Audit *audit, const Node *node)
{
    return audit->input.processor->generation == GFX12 && node_has(node, ISA_STORES) &&
           node->inst->cache >> CACHE_SCOPE_SHIFT == CACHE_SCOPE_SYSTEM;
}

void audit_find_fences(Audit *audit)
{
    for (uint32_t i = 0; i < audit->nodes.count; i++) {
        audit->has_fence |= is_fence(&audit->nodes.items[i]);
        audit->has_system_store |= is_system_store(audit, &audit->nodes.items[i]);
    }
}

static int step(const Audit *audit, const Node *origin, const Node *node, int later, Counter counter)
{
    if (node->wait.limit[counter] <= later)
        return WALK_SAFE;
    if (needs_result(audit, origin, node, counter) || (is_shared(origin) && is_fence(node)) ||
        must_follow(origin, node, counter) ||
        (counter != COUNTER_LDS && node_has(origin, ISA_ACCESSES_MEMORY) && is_system_store(audit, node)))
        return WALK_FAULT;
    /* Scalar loads finish in any order, so only a wait for zero will do. Issue stalls while a counter is full. */
    later += counter != COUNTER_SCALAR && raises(node, counter);
    return later < COUNTER_MAX ? later : WALK_SAFE;
}

static int step_load(const Audit *audit, const Node *origin, const Node *node, int later)
{
    return step(audit, origin, node, later, COUNTER_LOAD);
}

static int step_store(const Audit *audit, const Node *origin, const Node *node, int later)
{
    return step(audit, origin, node, later, COUNTER_STORE);
}

static int step_lds(const Audit *audit, const Node *origin, const Node *node, int later)
{
    return step(audit, origin, node, later, COUNTER_LDS);
}

static int step_scalar(const Audit *audit, const Node *origin, const Node *node, int later)
{
    return step(audit, origin, node, later, COUNTER_SCALAR);
}

void audit_waits(Audit *audit, const Node *node)
{
    static WalkStep *const steps[COUNTER_COUNT] = {step_load, step_store, step_lds, step_scalar};
    bool matters = node->inst->dst[0].kind != OPERAND_NONE || audit->has_system_store ||
                   node->access == AUDIT_VOLATILE || (audit->has_fence && is_shared(node));
    audit->lower_is_worse = true;
    for (unsigned counter = 0; matters && counter < COUNTER_COUNT; counter++)
        if (raises(node, counter))
            audit_walk(audit, node, steps[counter], "does not wait for");
    audit->lower_is_worse = false;
}
