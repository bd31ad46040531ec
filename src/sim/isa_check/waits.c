/* waits.c - lets each memory operation stay outstanding for as long as the waits allow. */
#include "sim/isa_check/isa_check.h"

#define MISSING_WAIT "missing wait"

unsigned waits_counters_raised(const Step *step)
{
    IsaOp op = step->inst->op;
    const IsaInfo *info = isa_info(op);
    bool has_result = step->inst->dst[0].kind != OPERAND_NONE;
    if (op == ISA_global_inv || op == ISA_global_wb)
        return 1U << (op == ISA_global_inv ? COUNTER_LOAD : COUNTER_STORE);
    if (info->unit == UNIT_VMEM && isa_has(op, ISA_ACCESSES_MEMORY))
        return 1U << (has_result ? COUNTER_LOAD : COUNTER_STORE) | (info->format == FORMAT_FLAT) << COUNTER_LDS;
    if (info->unit == UNIT_LDS)
        return 1U << COUNTER_LDS;
    return info->cost == COST_SCALAR_LOAD && has_result ? 1U << COUNTER_SCALAR : 0;
}

static unsigned slot_of(const Outstanding *queue, unsigned index)
{
    return (queue->oldest + index) % QUEUE_LENGTH;
}

static void finish_oldest(WaveWaits *waits, Outstanding *queue)
{
    RegisterRange result = facts_of(queue->steps[queue->oldest])->result;
    for (unsigned reg = result.first; reg < result.first + result.count; reg++)
        if (!--waits->writes_to_come[reg])
            waits->awaited.words[reg / 64] &= ~((uint64_t)1 << reg % 64);
    queue->oldest = slot_of(queue, 1);
    queue->count--;
}

/* Issue stalls while a counter is full. */
static void issue(WaveWaits *waits, Outstanding *queue, const Step *step)
{
    if (queue->count == COUNTER_MAX)
        finish_oldest(waits, queue);
    queue->steps[slot_of(queue, queue->count++)] = step;
    RegisterRange result = facts_of(step)->result;
    register_set_add(&waits->awaited, result);
    for (unsigned reg = result.first; reg < result.first + result.count; reg++)
        waits->writes_to_come[reg]++;
}

/* Scalar loads finish in any order, so only a wait for all of them proves anything. */
static void perform(WaveWaits *waits, CounterWait wait)
{
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        while (waits->queues[counter].count > wait.limit[counter] &&
               (counter != COUNTER_SCALAR || !wait.limit[counter]))
            finish_oldest(waits, &waits->queues[counter]);
}

typedef bool Conflict(const Wave *wave, const Step *earlier, const Step *step);

static void report_conflict(const WaveWaits *waits, const Wave *wave, const Step *step, Conflict *conflicts,
                            unsigned counters)
{
    for (const Outstanding *queue = waits->queues; queue < waits->queues + COUNTER_COUNT; queue++) {
        for (unsigned i = 0; counters >> (queue - waits->queues) & 1 && i < queue->count; i++) {
            if (conflicts(wave, queue->steps[slot_of(queue, i)], step)) {
                isa_check_report(wave, MISSING_WAIT, step, "does not wait for", queue->steps[slot_of(queue, i)]);
                return;
            }
        }
    }
}

static bool uses_result(const Wave *wave, const Step *earlier, const Step *step)
{
    const StepFacts *first = facts_of(earlier), *second = facts_of(step);
    bool is_in_order = first->counters == second->counters &&
                       (first->counters == 1U << COUNTER_LDS ||
                        (first->counters == 1U << COUNTER_LOAD && wave->launch->processor->generation == GFX11));
    return register_set_meets(is_in_order ? &second->reads : &second->named, first->result);
}

/* A global load may be of memory that nothing writes, which the code does not say. */
static bool must_precede_barrier(const Wave *wave, const Step *earlier, const Step *step)
{
    (void)wave, (void)step;
    IsaFormat format = facts_of(earlier)->info->format;
    return format != FORMAT_SCRATCH &&
           isa_has(earlier->inst->op, format == FORMAT_DS ? ISA_ACCESSES_MEMORY : ISA_STORES | ISA_ATOMIC);
}

static bool must_precede_system_store(const Wave *wave, const Step *earlier, const Step *step)
{
    (void)wave, (void)step;
    return isa_has(earlier->inst->op, ISA_ACCESSES_MEMORY);
}

void waits_follow(WaveWaits *waits, const Wave *wave, const Step *step)
{
    const StepFacts *facts = facts_of(step);
    const IsaInst *inst = step->inst;
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(waits->awaited.words); i++)
        common |= waits->awaited.words[i] & facts->named.words[i];
    if (common)
        report_conflict(waits, wave, step, uses_result, ~0U);
    if (facts->is_wait)
        perform(waits, facts->wait);
    if (inst->op == ISA_s_barrier || inst->op == ISA_s_barrier_signal)
        report_conflict(waits, wave, step, must_precede_barrier, ~0U);
    if (!facts->counters)
        return;
    if (wave->launch->processor->generation == GFX12 && isa_has(inst->op, ISA_STORES) &&
        inst->cache >> CACHE_SCOPE_SHIFT == CACHE_SCOPE_SYSTEM)
        report_conflict(waits, wave, step, must_precede_system_store, ~(1U << COUNTER_LDS));
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (facts->counters >> counter & 1)
            issue(waits, &waits->queues[counter], step);
}

static bool touches(const MemoryAccess *access, uint64_t address, unsigned bytes)
{
    EACH_LANE(i)
        if (access->lanes >> i & 1 && access->address[i] < address + bytes &&
            address < access->address[i] + access->bytes)
            return true;
    return false;
}

/* Scalar loads take another way to memory, so a vector store can overtake them. */
void waits_follow_access(WaveWaits *waits, const Wave *wave, const Step *step, const MemoryAccess *access)
{
    const Outstanding *loads = &waits->queues[COUNTER_SCALAR];
    if (access->is_scalar) {
        waits->scalar_addresses[slot_of(loads, loads->count - 1)] = access->address[trailing_zeros(access->lanes)];
        return;
    }
    for (unsigned i = 0; access->space == SPACE_GLOBAL && i < loads->count; i++) {
        const Step *load = loads->steps[slot_of(loads, i)];
        if (touches(access, waits->scalar_addresses[slot_of(loads, i)], memory_bytes(load)))
            isa_check_report(wave, MISSING_WAIT, step, "may overtake", load);
    }
}
