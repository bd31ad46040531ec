/* waits.c - waits for memory, as late and for as little as is safe.
 *
 * Nothing stops an instruction from using a register that a load has yet to write. The hardware only counts what is
 * outstanding, and a wait blocks until a counter has fallen to a limit. Operations of one kind finish in order, so the
 * limit for one of them is the number of that kind issued since: its age. Where paths join, the lowest age holds.
 * Scalar loads and flat accesses finish in any order. They stay at age 0, and add nothing to the age of others.
 *
 *     global_load_b32 v1, ...      its age is 1 at the addition
 *     global_load_b32 v2, ...
 *     s_waitcnt vmcnt(1)           so one load may stay in flight
 *     v_add_f32 v3, v1, v1
 */
#include "back/emit/flow.h"
#include "back/emit/pass.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

/* Two imaginary registers let a fence wait as a read would. Every memory operation counts as writing the first, and
 * those that a fence orders as writing both. */
static const RegisterRange any_operation = {REGISTER_NUMBERS, 1}, shared_access = {REGISTER_NUMBERS + 1, 1};

typedef struct {
    RegisterRange target;
    uint8_t counter, age;
    bool is_ordered;
} Pending;

typedef VEC(Pending) PendingList;

typedef struct {
    Emitter *emitter;
    Generation generation;
    Flow flow;
    PendingList *at_start; /* of each block */
    PendingList now;
    CounterWait *before; /* each instruction */
    CounterWait *at_end; /* of each block */
} Waits;

/* Returns whether the list changed. */
static bool add_pending(Arena *arena, PendingList *list, Pending added)
{
    for (uint32_t i = 0; i < list->count; i++) {
        Pending *old = &list->items[i];
        if (old->target.first != added.target.first || old->target.count != added.target.count ||
            old->counter != added.counter || old->is_ordered != added.is_ordered)
            continue;
        bool is_younger = added.age < old->age;
        old->age = MIN(old->age, added.age);
        return is_younger;
    }
    VEC_PUSH(arena, list, added);
    return true;
}

static void issue(Waits *waits, Counter counter, bool is_ordered, RegisterRange result, bool is_shared)
{
    Arena *arena = waits->emitter->scratch;
    for (uint32_t i = 0; is_ordered && i < waits->now.count; i++) {
        Pending *pending = &waits->now.items[i];
        if (pending->counter == counter && pending->is_ordered && pending->age < COUNTER_MAX - 1)
            pending->age++;
    }
    add_pending(arena, &waits->now, (Pending){any_operation, counter, 0, is_ordered});
    if (is_shared)
        add_pending(arena, &waits->now, (Pending){shared_access, counter, 0, is_ordered});
    if (result.count)
        add_pending(arena, &waits->now, (Pending){result, counter, 0, is_ordered});
}

/* Other functions leave stores outstanding, but nothing else. */
static void assume_stores(Waits *waits)
{
    issue(waits, COUNTER_STORE, false, (RegisterRange){0}, true);
}

static void issue_vector_memory(Waits *waits, const EmitInst *inst, RegisterRange result, bool is_shared)
{
    IsaOp op = inst->isa.op;
    IsaFormat format = isa_info(op)->format;
    if (op == ISA_global_wb || op == ISA_global_inv) {
        bool is_beyond_block = inst->isa.cache >> CACHE_SCOPE_SHIFT > CACHE_SCOPE_SE;
        issue(waits, op == ISA_global_wb ? COUNTER_STORE : COUNTER_LOAD, false, result, is_beyond_block);
    } else if (format != FORMAT_BUFFER) {
        issue(waits, result.count ? COUNTER_LOAD : COUNTER_STORE, format != FORMAT_FLAT, result,
              is_shared && format != FORMAT_SCRATCH);
        if (format == FORMAT_FLAT)
            issue(waits, COUNTER_LDS, false, result, is_shared);
    }
}

static void note_effects(Waits *waits, const EmitInst *inst)
{
    const IsaInfo *info = isa_info(inst->isa.op);
    RegisterRange result = registers_of(inst->isa.dst[0]);
    bool is_shared = emit_has(inst, ISA_ACCESSES_MEMORY) && inst->access != EMIT_INVARIANT;
    if (info->unit == UNIT_VMEM)
        issue_vector_memory(waits, inst, result, is_shared);
    else if (info->unit == UNIT_LDS)
        issue(waits, COUNTER_LDS, true, result, is_shared);
    else if (info->cost == COST_SCALAR_LOAD || inst->isa.op == ISA_s_sendmsg)
        issue(waits, COUNTER_SCALAR, false, result, is_shared);
    else if (info->properties & ISA_CALLS)
        assume_stores(waits);
}

static void require(CounterWait *wait, const Pending *pending)
{
    wait->limit[pending->counter] = MIN(wait->limit[pending->counter], pending->age);
}

static void require_all(const Waits *waits, CounterWait *wait, RegisterRange target, unsigned counters)
{
    for (uint32_t i = 0; i < waits->now.count; i++)
        if (counters >> waits->now.items[i].counter & 1 && waits->now.items[i].target.first == target.first)
            require(wait, &waits->now.items[i]);
}

/* Whether the instruction's result is sure to be written after the pending one. */
static bool writes_after(const Waits *waits, const IsaInfo *info, const Pending *pending)
{
    if (pending->counter == COUNTER_LDS)
        return pending->is_ordered && info->unit == UNIT_LDS;
    return pending->is_ordered && waits->generation == GFX11 &&
           (info->format == FORMAT_GLOBAL || info->format == FORMAT_SCRATCH);
}

static void require_registers(const Waits *waits, CounterWait *wait, const IsaInst *inst)
{
    Footprint footprint;
    isa_footprint(inst, &footprint);
    for (uint32_t i = 0; i < waits->now.count; i++) {
        const Pending *pending = &waits->now.items[i];
        if (pending->target.first >= REGISTER_NUMBERS)
            continue;
        for (unsigned k = 0; k < footprint.read_count; k++)
            if (ranges_overlap(footprint.reads[k], pending->target))
                require(wait, pending);
        for (unsigned k = 0; k < footprint.write_count; k++)
            if (ranges_overlap(footprint.writes[k], pending->target) &&
                !writes_after(waits, isa_info(inst->op), pending))
                require(wait, pending);
    }
}

static void require_order(const Waits *waits, CounterWait *wait, const EmitInst *inst)
{
    const IsaInfo *info = isa_info(inst->isa.op);
    if (inst->isa.op == ISA_s_swappc_b64 || inst->isa.op == ISA_s_setpc_b64)
        require_all(waits, wait, any_operation, ~(1U << COUNTER_STORE));
    if (!emit_has(inst, ISA_STORES | ISA_ATOMIC) || (info->format != FORMAT_GLOBAL && info->format != FORMAT_FLAT))
        return;
    /* A store could overtake a scalar load of the same address. */
    require_all(waits, wait, shared_access, 1U << COUNTER_SCALAR);
    /* An erratum of GFX12's stores of system scope. */
    if (waits->generation == GFX12 && emit_has(inst, ISA_STORES) &&
        inst->isa.cache >> CACHE_SCOPE_SHIFT == CACHE_SCOPE_SYSTEM)
        require_all(waits, wait, any_operation, ~(1U << COUNTER_LDS));
}

/* GFX11 counts LDS accesses and scalar loads together. */
static void share_counter(const Waits *waits, CounterWait *wait)
{
    if (wait->limit[COUNTER_LDS] != COUNTER_NO_WAIT)
        require_all(waits, wait, any_operation, 1U << COUNTER_SCALAR);
    wait->limit[COUNTER_LDS] = wait->limit[COUNTER_SCALAR] = MIN(wait->limit[COUNTER_LDS], wait->limit[COUNTER_SCALAR]);
}

static CounterWait perform(Waits *waits, CounterWait wait)
{
    if (!memcmp(&wait, &COUNTER_WAIT_NONE, sizeof wait))
        return wait;
    if (waits->generation == GFX11)
        share_counter(waits, &wait);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waits->now.count; i++)
        if (waits->now.items[i].age < wait.limit[waits->now.items[i].counter])
            waits->now.items[kept++] = waits->now.items[i];
    waits->now.count = kept;
    return wait;
}

static CounterWait needed_before(const Waits *waits, const EmitInst *inst)
{
    CounterWait wait = COUNTER_WAIT_NONE;
    if (inst->kind == EMIT_DRAIN)
        require_all(waits, &wait, shared_access, (unsigned)inst->isa.imm);
    if (inst->kind != EMIT_INST || !waits->now.count)
        return wait;
    for (unsigned half = 0; half < emit_span(inst); half++)
        require_registers(waits, &wait, &inst[half].isa);
    require_order(waits, &wait, inst);
    return wait;
}

static void visit_block(void *context, uint32_t index)
{
    Waits *waits = context;
    const FlowBlock *block = &waits->flow.blocks.items[index];
    const EmitInst *code = waits->emitter->function->code.items;
    waits->now.count = 0;
    for (uint32_t i = 0; i < waits->at_start[index].count; i++)
        VEC_PUSH(waits->emitter->scratch, &waits->now, waits->at_start[index].items[i]);
    if (index == 0 && !waits->emitter->function->is_kernel)
        assume_stores(waits);
    for (uint32_t i = block->start; i < block->end; i += emit_span(&code[i])) {
        waits->before[i] = perform(waits, needed_before(waits, &code[i]));
        if (code[i].kind == EMIT_INST)
            note_effects(waits, &code[i]);
    }
    /* A wait for a scalar load is a wait for zero, which inside a loop would stall every round. */
    CounterWait wait = COUNTER_WAIT_NONE;
    if (block->successor_count && block->successors[0] == index + 1 && block[1].is_loop_header &&
        !emit_has(&code[block->end - 1], ISA_BRANCHES))
        require_all(waits, &wait, any_operation, 1U << COUNTER_SCALAR);
    waits->at_end[index] = perform(waits, wait);
}

static bool merge_into_block(void *context, uint32_t index)
{
    Waits *waits = context;
    bool has_changed = false;
    for (uint32_t i = 0; i < waits->now.count; i++)
        has_changed |= add_pending(waits->emitter->scratch, &waits->at_start[index], waits->now.items[i]);
    return has_changed;
}

static void add_wait(Emitter *emitter, SourceLoc loc, CounterWait wait)
{
    IsaInst insts[COUNTER_COUNT];
    unsigned count = counter_wait_instructions(emitter->processor->generation, wait, insts);
    for (unsigned i = 0; i < count; i++)
        rewrite_add(emitter, loc, insts[i]);
}

void emit_waits(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    Waits waits = {emitter, emitter->processor->generation, .flow = flow_build(emitter->scratch, emitter->function)};
    waits.at_start = ARENA_ARRAY(emitter->scratch, PendingList, waits.flow.blocks.count);
    waits.at_end = ARENA_ARRAY(emitter->scratch, CounterWait, waits.flow.blocks.count);
    waits.before = ARENA_ARRAY(emitter->scratch, CounterWait, code->count);
    flow_solve(&waits.flow, (FlowProblem){&waits, visit_block, merge_into_block});
    for (uint32_t index = 0; index < waits.flow.blocks.count; index++) {
        const FlowBlock *block = &waits.flow.blocks.items[index];
        for (uint32_t i = block->start; i < block->end; i += emit_span(&code->items[i])) {
            const EmitInst *inst = &code->items[i];
            add_wait(emitter, inst->loc, waits.before[i]);
            for (unsigned half = 0; inst->kind != EMIT_DRAIN && half < emit_span(inst); half++)
                rewrite_keep(emitter, &inst[half]);
        }
        add_wait(emitter, code->items[block->end - 1].loc, waits.at_end[index]);
    }
    rewrite_finish(emitter);
}
