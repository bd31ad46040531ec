/* observer.c - hooks the isa check into the simulator. */
#include "sim/findings.h"
#include "sim/isa_check/isa_check.h"

typedef struct {
    WaveWaits waits;
    WaveHazards hazards;
} WaveState;

void isa_check_report(const Wave *wave, const char *kind, const Step *step, const char *flaw, const Step *origin)
{
    Finding finding = {.check = "isa",
                       .kind = kind,
                       .wave = wave,
                       .lane = wave_first_lane(wave),
                       .pc = step->pc,
                       .other_pc = origin ? origin->pc : 0,
                       .other = "the earlier instruction is here"};
    if (findings_fold(wave->launch->monitor, &finding))
        return;
    char text[ISA_MAX_TEXT], earlier[ISA_MAX_TEXT] = "";
    isa_print(wave->launch->processor->generation, step->inst, text);
    if (origin)
        isa_print(wave->launch->processor->generation, origin->inst, earlier);
    findings_report(wave->launch->monitor, &finding, "'%s' %s%s%s%s. This is a fault of the compiler.", text, flaw,
                    origin ? " '" : "", earlier, origin ? "'" : "");
}

static void note_registers(StepFacts *facts, const IsaInst *inst)
{
    Footprint footprint;
    isa_footprint(inst, &footprint);
    /* A d16 load reads the other half of its destination only as it writes. */
    bool merges_late = isa_has(inst->op, ISA_LOADS) && isa_has(inst->op, ISA_TIED);
    for (unsigned i = 0; !merges_late && i < footprint.read_count; i++)
        register_set_add(&facts->reads, footprint.reads[i]);
    for (unsigned i = 0; merges_late && i < 3; i++)
        register_set_add(&facts->reads, registers_of(inst->src[i]));
    for (unsigned i = 0; i < footprint.write_count; i++)
        register_set_add(&facts->writes, footprint.writes[i]);
}

static unsigned prepare(Wave *wave, const Step *step, const Image *image)
{
    (void)wave, (void)image;
    StepFacts *facts = step_state(step, OBSERVER_isa);
    facts->info = isa_info(step->inst->op);
    facts->result = registers_of(step->inst->dst[0]);
    facts->wait = counter_wait_of(step->inst);
    facts->is_wait = memcmp(&facts->wait, &COUNTER_WAIT_NONE, sizeof facts->wait) != 0;
    facts->counters = waits_counters_raised(step);
    for (unsigned half = 0; half <= step->inst->is_dual; half++)
        note_registers(facts, &step->inst[half]);
    facts->named = facts->reads;
    register_set_unite(&facts->named, &facts->writes);
    bool may_write_global = facts->info->unit == UNIT_VMEM && isa_has(step->inst->op, ISA_STORES | ISA_ATOMIC);
    return HOOK_BEFORE | (may_write_global || facts->info->unit == UNIT_SMEM ? HOOK_ACCESS : 0);
}

static void start_wave(Wave *wave)
{
    wave->varies_approximations = true;
}

static void before(Wave *wave, const Step *step)
{
    WaveState *state = wave_state(wave, OBSERVER_isa);
    if (!state->hazards.previous)
        hazards_check_descriptor(wave, step);
    waits_follow(&state->waits, wave, step);
    hazards_follow(&state->hazards, wave, step);
}

static void access(Wave *wave, const Step *step, MemoryAccess *accessed)
{
    WaveState *state = wave_state(wave, OBSERVER_isa);
    waits_follow_access(&state->waits, wave, step, accessed);
}

const Observer isa_observer = {.wave_bytes = sizeof(WaveState),
                               .step_bytes = sizeof(StepFacts),
                               .joins_trials = true,
                               .start_wave = start_wave,
                               .prepare = prepare,
                               .before = before,
                               .access = access};
