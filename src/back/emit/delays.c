/* delays.c - tells the hardware, with s_delay_alu, which recent result a vector instruction needs.
 *
 * Without the hint the instruction enters the ALU and stalls it; with it, another wave runs meanwhile. Hints affect
 * only speed, so this pass reads the code from top to bottom and ignores where branches go. */
#include "back/emit/pass.h"
#include "target/isa/counters.h"
#include "target/isa/registers.h"

/* A hint names the nth previous VALU or transcendental, or n cycles of the SALU. */
typedef enum { PRODUCER_VALU, PRODUCER_TRANSCENDENTAL, PRODUCER_SALU, PRODUCER_COUNT } Producer;
static const struct {
    uint8_t base, reach;
} hints[PRODUCER_COUNT] = {{0, 4}, {4, 3}, {8, 3}};

enum { SKIP_SHIFT = 4, SECOND_HINT_SHIFT = 7, MAX_SKIP = 5 };

typedef struct {
    uint32_t ready_cycle;
    uint32_t number; /* among its producer's instructions, from 1 */
    Producer producer;
} Result;

typedef struct {
    Emitter *emitter;
    Result results[REGISTER_NUMBERS];
    uint32_t cycle, issued[PRODUCER_COUNT], finished[PRODUCER_COUNT];
    /* The last s_delay_alu, if it has room for a second hint, and the instructions since. */
    bool has_room;
    uint32_t open_index, open_distance;
} Delays;

static void add_hint(Delays *delays, SourceLoc loc, unsigned hint)
{
    EmitCode *rewritten = &delays->emitter->rewritten;
    if (delays->has_room && delays->open_distance <= MAX_SKIP) {
        rewritten->items[delays->open_index].isa.imm |=
            (int32_t)(delays->open_distance << SKIP_SHIFT | hint << SECOND_HINT_SHIFT);
        delays->has_room = false;
        return;
    }
    delays->has_room = true;
    delays->open_index = rewritten->count;
    delays->open_distance = 0;
    rewrite_add(delays->emitter, loc, with_immediate(ISA_s_delay_alu, (int32_t)hint));
}

static void hint_sources(Delays *delays, const EmitInst *inst, const Footprint *footprints)
{
    Result newest[PRODUCER_COUNT] = {{0}};
    for (const Footprint *footprint = footprints; footprint < footprints + emit_span(inst); footprint++)
        for (const RegisterRange *range = footprint->reads; range < footprint->reads + footprint->read_count; range++)
            for (const Result *result = &delays->results[range->first];
                 result < &delays->results[range->first + range->count]; result++)
                if (result->ready_cycle > delays->cycle && result->number > newest[result->producer].number)
                    newest[result->producer] = *result;
    unsigned needed[PRODUCER_COUNT], count = 0;
    /* The instruction stalls until each result is ready, which may make a hint for the next one needless. */
    for (unsigned producer = 0; producer < PRODUCER_COUNT; producer++) {
        const Result *result = &newest[producer];
        if (result->number <= delays->finished[producer] || result->ready_cycle <= delays->cycle)
            continue;
        uint32_t distance = producer == PRODUCER_SALU ? result->ready_cycle - delays->cycle
                                                      : delays->issued[producer] - result->number + 1;
        if (distance > hints[producer].reach)
            continue;
        delays->cycle = result->ready_cycle;
        needed[count++] = hints[producer].base + distance;
        delays->finished[producer] = result->number;
    }
    /* Two hints for one instruction must share an s_delay_alu. */
    delays->has_room &= count < 2;
    for (unsigned i = 0; i < MIN(count, 2); i++)
        add_hint(delays, inst->loc, needed[i]);
}

static Producer producer_of(IsaOp op)
{
    if (isa_info(op)->unit == UNIT_SALU)
        return PRODUCER_SALU;
    return isa_has(op, ISA_TRANSCENDENTAL) ? PRODUCER_TRANSCENDENTAL : PRODUCER_VALU;
}

static void step_alu(Delays *delays, const EmitInst *inst)
{
    IsaOp op = inst->isa.op;
    Producer producer = producer_of(op);
    Footprint footprints[2];
    for (unsigned half = 0; half < emit_span(inst); half++)
        isa_footprint(&inst[half].isa, &footprints[half]);
    if (producer != PRODUCER_SALU)
        hint_sources(delays, inst, footprints);
    Result result = {delays->cycle + isa_latency(op), ++delays->issued[producer], producer};
    for (const Footprint *footprint = footprints; footprint < footprints + emit_span(inst); footprint++)
        for (const RegisterRange *range = footprint->writes; range < footprint->writes + footprint->write_count;
             range++)
            for (unsigned i = 0; i < range->count; i++)
                delays->results[range->first + i] = result;
    delays->cycle += producer == PRODUCER_TRANSCENDENTAL ? 1 : MAX(isa_issue_cycles(op), 1);
}

static bool drains_vector_alu(const IsaInst *inst)
{
    IsaUnit unit = isa_info(inst->op)->unit;
    return unit == UNIT_VMEM || unit == UNIT_LDS || (inst->op == ISA_s_waitcnt_depctr && !(inst->imm & DEPCTR_VA_VDST));
}

void emit_delays(Emitter *emitter)
{
    const EmitCode *code = &emitter->function->code;
    Delays delays = {.emitter = emitter};
    for (uint32_t i = 0; i < code->count; i += emit_span(&code->items[i])) {
        const EmitInst *inst = &code->items[i];
        if (inst->kind == EMIT_LABEL || emit_has(inst, ISA_BRANCHES | ISA_CALLS))
            delays.has_room = false;
        else if (drains_vector_alu(&inst->isa))
            memcpy(delays.finished, delays.issued, sizeof delays.finished);
        else if (isa_info(inst->isa.op)->unit != UNIT_SMEM)
            step_alu(&delays, inst);
        delays.open_distance++;
        for (unsigned half = 0; half < emit_span(inst); half++)
            rewrite_keep(emitter, &inst[half]);
    }
    rewrite_finish(emitter);
}
