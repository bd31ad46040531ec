/* cost.c - reads an instruction's cost from the tables of isa/. */
#include "sim/timing/cost.h"

#include "sim/isa_check/isa_check.h"

enum { SLEEP_CYCLES = 64, SLEEP_MASK = 0x7f, MATRIX_DRAIN_CYCLES = 4 };

/* Counted as the makers count their peaks: comparisons, conversions and moves are no float operations. */
static unsigned float_operations(IsaOp op)
{
    static const struct {
        const char *word;
        unsigned operations;
    } words[] = {{"wmma", MATRIX_OPERATIONS / WAVE_LANES},
                 {"dot2", 4},
                 {"pk_fma", 4},
                 {"pk_add", 2},
                 {"pk_mul", 2},
                 {"fma", 2},
                 {"add", 1},
                 {"sub", 1},
                 {"mul", 1}};
    const char *name = isa_info(op)->name;
    if (!strstr(name, "_f16") && !strstr(name, "_bf16") && !strstr(name, "_f32") && !strstr(name, "_f64"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(name, words[i].word))
            return words[i].operations;
    return isa_has(op, ISA_TRANSCENDENTAL);
}

static unsigned element_bits(const char *matrix_name)
{
    if (strstr(matrix_name, "iu4"))
        return 4;
    return strstr(matrix_name, "f16") ? 16 : 8;
}

static void describe_vector(Cost *cost, const Step *step, Generation generation)
{
    const IsaInfo *info = isa_info(step->inst->op);
    for (unsigned half = 0; half <= step->inst->is_dual; half++) {
        unsigned operations = float_operations(step->inst[half].op);
        cost->float_operations += operations;
        cost->operations += MAX(operations, 1);
    }
    if (info->cost == COST_MATRIX) {
        cost->operations = MATRIX_OPERATIONS / WAVE_LANES;
        cost->issue_cycles = matrix_cycles(generation, element_bits(info->name));
        cost->latency = cost->issue_cycles + MATRIX_DRAIN_CYCLES;
    } else if (info->cost == COST_TRANS) {
        cost->transcendental_cycles = cost->issue_cycles;
        cost->issue_cycles = 1;
    }
}

static void describe_memory(Cost *cost, const Step *step, Generation generation)
{
    const IsaInst *inst = step->inst;
    bool is_coherent = generation == GFX11 ? inst->cache & CACHE_GLC : inst->cache >> CACHE_SCOPE_SHIFT;
    cost->reads = isa_has(inst->op, ISA_LOADS | ISA_ATOMIC);
    cost->writes = isa_has(inst->op, ISA_STORES | ISA_ATOMIC);
    cost->is_scalar_load = isa_info(inst->op)->unit == UNIT_SMEM;
    cost->skips_l0 = cost->writes || is_coherent;
    cost->l0_cycles = MAX(memory_bytes(step), sizeof(uint32_t)) * WAVE_LANES / L0_BYTES_PER_CYCLE;
}

static void describe_control(Cost *cost, const IsaInst *inst)
{
    cost->signals_barrier = inst->op == ISA_s_barrier || inst->op == ISA_s_barrier_signal;
    cost->awaits_barrier = inst->op == ISA_s_barrier || inst->op == ISA_s_barrier_wait;
    cost->is_branch = isa_info(inst->op)->cost == COST_BRANCH;
    if (cost->is_branch) {
        cost->pause = cost->latency;
        cost->issue_cycles = 1;
    } else if (inst->op == ISA_s_sleep) {
        cost->pause = SLEEP_CYCLES * ((unsigned)inst->imm & SLEEP_MASK);
    }
    /* A wave keeps its place until its stores have arrived. */
    cost->wait = inst->op == ISA_s_endpgm ? (CounterWait){{0}} : counter_wait_of(inst);
    cost->is_wait = memcmp(&cost->wait, &COUNTER_WAIT_NONE, sizeof cost->wait) != 0;
}

bool cost_of(Cost *cost, const Step *step, Generation generation)
{
    static const Port ports[] = {[UNIT_SALU] = PORT_SALU,
                                 [UNIT_SMEM] = PORT_SALU,
                                 [UNIT_VALU] = PORT_VALU,
                                 [UNIT_LDS] = PORT_LDS,
                                 [UNIT_VMEM] = PORT_MEMORY};
    IsaOp op = step->inst->op;
    *cost = (Cost){.port = isa_issue_cycles(op) ? ports[isa_info(op)->unit] : PORT_NONE,
                   .issue_cycles = isa_issue_cycles(op),
                   .latency = isa_latency(op),
                   .counters = waits_counters_raised(step),
                   .charge = {.step = step}};
    for (unsigned half = 0; half <= step->inst->is_dual; half++)
        isa_footprint(&step->inst[half], &cost->registers[half]);
    describe_control(cost, step->inst);
    if (cost->port == PORT_VALU)
        describe_vector(cost, step, generation);
    if (memory_bytes(step))
        describe_memory(cost, step, generation);
    return cost->port != PORT_NONE || cost->is_wait;
}
