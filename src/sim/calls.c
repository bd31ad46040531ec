/* calls.c - an observer that keeps the calls that each wave is inside, for reports to show. */
#include "sim/calls.h"

#include <stdlib.h>

enum { CALL_BYTES = 4 };

static unsigned prepare(Wave *wave, const Step *step, const Image *image)
{
    (void)wave, (void)image;
    return step->inst->op == ISA_s_swappc_b64 || step->inst->op == ISA_s_setpc_b64 ? HOOK_AFTER : 0;
}

static void after(Wave *wave, const Step *step, Flow flow)
{
    Calls *calls = calls_of(wave);
    (void)flow;
    if (step->inst->op == ISA_s_setpc_b64) { /* a return, or else a far branch */
        calls->count -= calls->count && calls->pcs[calls->count - 1] + CALL_BYTES == host_address(wave->jump_address);
        return;
    }
    if (calls->count == calls->capacity) {
        uint32_t capacity = 2 * calls->capacity + 8;
        uint64_t *pcs = realloc(calls->pcs, capacity * sizeof *pcs);
        if (!pcs) {
            launch_fail(wave->launch, SIM_OUT_OF_MEMORY, "the host is out of memory");
            return;
        }
        calls->pcs = pcs;
        calls->capacity = capacity;
    }
    calls->pcs[calls->count++] = step->pc;
}

static void end_wave(Wave *wave)
{
    free(calls_of(wave)->pcs);
    *calls_of(wave) = (Calls){0};
}

const Observer calls_observer = {
    .wave_bytes = sizeof(Calls), .joins_trials = true, .end_wave = end_wave, .prepare = prepare, .after = after};
