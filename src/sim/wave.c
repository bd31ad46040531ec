/* wave.c - the loop that runs one wave. */
#include "sim/translator.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Only taken branches are counted, since nothing else can keep a wave running for ever. */
enum { BRANCHES_PER_TURN = 64 };

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
const uint32_t lane_bits[WAVE_LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                        FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

void wave_thread(const Wave *wave, unsigned lane, uint32_t thread[3])
{
    const uint32_t *size = wave->group->size;
    uint32_t item = wave->index * WAVE_LANES + lane;
    thread[0] = item % size[0];
    thread[1] = item / size[0] % size[1];
    thread[2] = item / size[0] / size[1];
}

Flow wave_fault(Wave *wave, uint64_t pc, unsigned lane, SimStatus status, const char *format, ...)
{
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const uint32_t *id = wave->group->id;
    uint32_t thread[3];
    wave_thread(wave, lane, thread);
    if (launch_fail(wave->launch, status,
                    "%s, in block (%" PRIu32 ",%" PRIu32 ",%" PRIu32 "), thread (%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")",
                    text, id[0], id[1], id[2], thread[0], thread[1], thread[2])) {
        SimFault *fault = wave->launch->fault;
        fault->pc = pc;
        memcpy(fault->block, id, sizeof fault->block);
        memcpy(fault->thread, thread, sizeof fault->thread);
    }
    return FLOW_FAULT;
}

static Step *step_anywhere(Wave *wave, uint64_t address)
{
    uint64_t pc = host_address(address);
    const Region *region = workgroup_region(wave->group, pc);
    return code_step_at(region ? region->code : NULL, wave, pc);
}

/* Links stay inside one region, so that none outlives the code that it leads to. */
static inline Step *follow(Wave *wave, const Step *from, Step **link)
{
    Step *step = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    if (!step) {
        step = code_step_at(from->code, wave, link == &from->next ? from->pc + from->size : step_branch_target(from));
        if (step)
            __atomic_store_n(link, step, __ATOMIC_RELEASE);
    }
    return step;
}

/* Counts one more visit of a step that has no translation for this wave, and translates it once that would pay. */
static const Translation *warm(Wave *wave, Step *step)
{
    const Launch *launch = wave->launch;
    uint32_t heat = __atomic_load_n(&step->heat, __ATOMIC_RELAXED);
    __atomic_store_n(&step->heat, heat < launch->cold_runs ? heat + 1 : 0, __ATOMIC_RELAXED);
    if (heat < launch->cold_runs)
        return NULL;
    translator_translate(launch->translator, wave, step);
    return translation_for(step, wave);
}

/* Runs the step, or the whole block that it starts. Leaves `step` at the last one that ran. */
static inline Flow run_from(Wave *wave, Step **step)
{
    const Launch *launch = wave->launch;
    Step *first = *step;
    const Translation *translation = translation_for(first, wave);
    if (translation || (launch->translator && (translation = warm(wave, first)))) {
        *step = translation->last;
        return translation->run(wave);
    }
    if (first->vgpr_end > launch->vgprs)
        return wave_fault(wave, first->pc, 0, SIM_ILLEGAL_INSTRUCTION,
                          "v%" PRIu32 " is used, but the descriptor grants %" PRIu32 " VGPRs", first->vgpr_end - 1,
                          launch->vgprs);
    return first->run(wave, first);
}

Flow wave_advance(Wave *wave)
{
    Step *step = wave->step ? wave->step : step_anywhere(wave, wave->jump_address);
    for (wave->branches_left = BRANCHES_PER_TURN; step;) {
        Flow flow = run_from(wave, &step);
        if (flow == FLOW_NEXT) {
            step = follow(wave, step, &step->next);
            continue;
        }
        if (flow == FLOW_BRANCH)
            step = follow(wave, step, &step->target);
        else if (flow == FLOW_JUMP)
            step = step_anywhere(wave, wave->jump_address);
        else if (flow == FLOW_YIELD)
            step = follow(wave, step, &step->next);
        if (step && ((flow != FLOW_BRANCH && flow != FLOW_JUMP) || !--wave->branches_left)) {
            wave->step = step;
            return flow;
        }
    }
    return FLOW_FAULT;
}
