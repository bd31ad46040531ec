/* The one place where passes are run. Around each run it decides whether the pass is wanted, names it for internal
 * errors, shows its result to watch.c, and checks the result under --verify. */
#include "driver/passes.h"
#include "back/regalloc/check_allocation.h"
#include "driver/watch.h"
#include "middle/ir/move.h"
#include "middle/ir/verify.h"
#include "middle/opt/edit.h"

static bool is_wanted(const Runner *runner, const Pass *pass, When when)
{
    const Options *options = &runner->driver->options;
    if (when == ALWAYS)
        return true;
    if (when == VERIFYING)
        return options->verify;
    if (when == CLEANING_UP && !runner->has_changed)
        return false;
    return options->optimise && !options_lists(&options->disabled_passes, pass->name);
}

static Turn turn_of(const Step *step, bool ran)
{
    return (Turn){.pass = step->pass->name, .summary = step->pass->summary, .phase = step->phase, .ran = ran};
}

static uint32_t error_count(const Runner *runner)
{
    const Diags *diags = runner->context.diags;
    uint32_t count = diags->error_count;
    for (uint32_t i = 0; diags->held && i < diags->held->list.count; i++)
        count += diags->held->list.items[i].level == DIAG_ERROR;
    return count;
}

/* Checks one function, or with NULL the whole module. */
static void verify(Runner *runner, IrFunc *fn)
{
    if (!runner->driver->options.verify || error_count(runner))
        return;
    Arena scratch = {0};
    const char *fault = fn ? ir_verify_func(fn, &scratch) : ir_verify_module(runner->module, &scratch);
    if (fault)
        internal_error("%s", fault);
    arena_free(&scratch);
    driver_end_stage(runner->driver, "verify");
}

/* This is pass_run. The outer pass is shown first, so that its work so far is not put down to the inner one. */
static bool run_inner(const PassContext *context, FunctionPass *function, IrFunc *fn)
{
    Runner *runner = context->runner;
    const Pass *pass = pass_with_function(function);
    if (!is_wanted(runner, pass, pass->when))
        return false;
    Turn outer = runner->turn;
    if (runner->is_watched)
        watch_interruption(runner->driver, outer, fn);

    runner->turn = turn_of(&(Step){pass, pass->when, outer.phase}, true);
    runner->turn.within = outer.within ? outer.within : outer.pass;
    internal_error_context(pass->name, fn->name);
    bool changed = function(fn, context);
    if (runner->is_watched)
        watch_ir_pass(runner->driver, runner->turn, changed, runner->module, fn);
    if (changed)
        verify(runner, fn);

    runner->turn = outer;
    internal_error_context(outer.pass, fn->name);
    return changed;
}

/* `fn` is NULL for a pass over the module. */
static void apply(Runner *runner, const Step *step, IrFunc *fn)
{
    const Pass *pass = step->pass;
    runner->turn = turn_of(step, true);
    internal_error_context(pass->name, fn ? fn->name : NULL);
    bool changed = fn ? pass->on_function(fn, &runner->context) : pass->on_module(runner->module, &runner->context);
    runner->has_changed |= changed;
    if (runner->is_watched)
        watch_ir_pass(runner->driver, runner->turn, changed, runner->module, fn);
    verify(runner, fn);
    arena_reset(&runner->scratch);
}

static void take_step(Runner *runner, const Step *step, IrFunc *fn)
{
    if (step->when == ON_REQUEST)
        return;
    if (is_wanted(runner, step->pass, step->when))
        apply(runner, step, fn);
    else if (runner->is_watched && step->when != VERIFYING)
        watch_ir_pass(runner->driver, turn_of(step, false), false, runner->module, fn);
}

/* Passes leave a large function scattered among dead instructions, so that walking it misses the cache at every step.
 * Whenever it has doubled its memory, it is therefore moved to fresh memory, in order. --verify tries that often. */
static void keep_compact(Runner *runner, IrFunc *fn)
{
    enum { FITS_IN_CACHE = 2000 }; /* values */
    bool is_large = fn->value_ids > FITS_IN_CACHE || runner->driver->options.verify;
    if (fn->arena != &runner->body || !is_large || arena_size(&runner->body) < 2 * runner->compact_size)
        return;
    Arena old = runner->body;
    runner->body = (Arena){0};
    ir_move_body(fn, &runner->body, &runner->scratch);
    runner->compact_size = arena_size(&runner->body);
    arena_free(&old);
    arena_reset(&runner->scratch);
}

/* The function goes through them all while it is in the cache. An error ends that function's turn only. */
static bool run_series(Runner *runner, const Step *first, const Step *end, IrFunc *fn)
{
    uint32_t errors_before = error_count(runner);
    for (const Step *step = first; fn->first && step < end && error_count(runner) == errors_before; step++) {
        if (step == first || step->phase != step[-1].phase)
            runner->has_changed = false;
        keep_compact(runner, fn);
        take_step(runner, step, fn);
    }
    return error_count(runner) == errors_before;
}

void passes_start(Runner *runner, Driver *driver, IrModule *module, const Processor *processor)
{
    *runner = (Runner){.driver = driver,
                       .steps = pass_steps(driver->arena),
                       .is_watched = watch_is_needed(driver),
                       .module = module,
                       .context = {.scratch = &runner->scratch,
                                   .diags = driver->diags,
                                   .processor = processor,
                                   .optimise = driver->options.optimise,
                                   .runner = runner,
                                   .run_inner = run_inner}};
}

bool passes_finish(Runner *runner)
{
    internal_error_context(NULL, NULL);
    arena_free(&runner->scratch);
    arena_free(&runner->body);
    return !error_count(runner);
}

static const Step *first_step_in(const Runner *runner, Phase phase)
{
    const Step *step = runner->steps.items;
    while (step->phase != phase)
        step++;
    return step;
}

/* The front end has done the work of this step. */
static void show_lowering(Runner *runner)
{
    const Step *step = first_step_in(runner, PHASE_LOWER);
    internal_error_context(step->pass->name, NULL);
    if (runner->is_watched)
        watch_ir_pass(runner->driver, turn_of(step, true), true, runner->module, NULL);
    verify(runner, NULL);
}

/* The step after the last one that needs the whole module. */
static const Step *first_separate_step(const Runner *runner)
{
    const Step *step = first_step_in(runner, PHASE_MACHINE);
    while (!step[-1].pass->on_module)
        step--;
    return step;
}

static bool run_up_to(Runner *runner, const Step *end)
{
    show_lowering(runner);
    const Step *step = first_step_in(runner, PHASE_OPTIMISE);
    while (step < end && !error_count(runner)) {
        if (step->pass->on_module) {
            take_step(runner, step++, NULL);
            continue;
        }
        const Step *first = step;
        while (step < end && step->pass->on_function)
            step++;
        for (uint32_t i = 0; i < runner->module->funcs.count; i++)
            run_series(runner, first, step, runner->module->funcs.items[i]);
    }
    return !error_count(runner);
}

bool passes_optimise(Driver *driver, IrModule *module, const Processor *processor)
{
    Runner runner;
    passes_start(&runner, driver, module, processor);
    run_up_to(&runner, first_step_in(&runner, PHASE_LEGALIZE));
    return passes_finish(&runner);
}

bool passes_on_module(Runner *runner)
{
    return run_up_to(runner, first_separate_step(runner));
}

bool passes_on_function(Runner *runner, IrFunc *fn)
{
    return run_series(runner, first_separate_step(runner), first_step_in(runner, PHASE_MACHINE), fn);
}

void passes_take_body(Runner *runner, IrFunc *fn)
{
    runner->compact_size = 0;
    if (ir_may_move(fn))
        fn->arena = &runner->body;
}

void passes_drop_body(Runner *runner, IrFunc *fn)
{
    if (fn->arena == &runner->body)
        ir_drop_body(fn);
    arena_reset(&runner->body);
}

static void apply_to_machine_ir(Runner *runner, const Pass *pass, MirFunc *fn)
{
    OperandKind bank = pass->allocates;
    internal_error_context(pass->name, fn->source->name);
    if (bank && runner->is_watched)
        watch_before_allocation(runner->driver, fn, bank);
    const AllocationRecord *record = bank && runner->driver->options.verify ? mir_record_operands(fn, fn->arena) : NULL;
    pass->on_machine_ir(fn, &runner->scratch);
    const char *fault = record ? mir_check_allocation(fn, bank, record, &runner->scratch) : NULL;
    if (fault)
        internal_error("%s", fault);
}

void passes_on_machine_ir(Runner *runner, MirFunc *fn)
{
    for (const Step *step = first_step_in(runner, PHASE_MACHINE); step->phase == PHASE_MACHINE; step++) {
        bool runs = is_wanted(runner, step->pass, step->when);
        if (runs)
            apply_to_machine_ir(runner, step->pass, fn);
        if (runner->is_watched)
            watch_machine_pass(runner->driver, turn_of(step, runs), fn);
        arena_reset(&runner->scratch);
    }
    internal_error_context(NULL, NULL);
}

void passes_on_code(Runner *runner, EmitModule *code, uint32_t function, Arena *lasting)
{
    Emitter emitter = {.module = code,
                       .processor = code->object.processor,
                       .scratch = &runner->scratch,
                       .lasting = lasting,
                       .function = &code->functions.items[function]};
    for (const Step *step = first_step_in(runner, PHASE_EMIT); step <= &VEC_LAST(&runner->steps); step++) {
        bool runs = is_wanted(runner, step->pass, step->when);
        internal_error_context(step->pass->name, emitter.function->name);
        if (runs)
            step->pass->on_code(&emitter);
        if (runner->is_watched)
            watch_emit_pass(runner->driver, turn_of(step, runs), code, function);
    }
    arena_reset(&runner->scratch);
}

static void apply_everywhere(Runner *runner, const Step *step)
{
    const IrModule *module = runner->module;
    if (step->pass->on_module)
        apply(runner, step, NULL);
    for (uint32_t i = 0; step->pass->on_function && i < module->funcs.count; i++)
        if (module->funcs.items[i]->first && !error_count(runner))
            apply(runner, step, module->funcs.items[i]);
}

/* From the shaping of the graph on, a pass relies on all that legalisation has done before it. */
static void meet_needs(Runner *runner, const Step *wanted)
{
    if (wanted < pass_first_step(&runner->steps, "shape-graph"))
        return;
    for (const Step *step = first_step_in(runner, PHASE_LEGALIZE); step < wanted; step++)
        if (step->when == ALWAYS)
            apply_everywhere(runner, step);
}

bool passes_run_alone(Driver *driver, IrModule *module, const Processor *processor)
{
    Runner runner;
    passes_start(&runner, driver, module, processor);
    show_lowering(&runner);
    /* Inlining, which is otherwise always first, leaves functions in this state. */
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        if (module->funcs.items[i]->first) {
            opt_gather_allocas(module->funcs.items[i]);
            ir_remove_unreachable_blocks(module->funcs.items[i], &runner.scratch);
        }
    }
    const TextVec *names = &driver->options.lone_passes;
    for (uint32_t i = 0; i < names->count && !error_count(&runner); i++) {
        const Step *step = pass_first_step(&runner.steps, names->items[i]);
        meet_needs(&runner, step);
        apply_everywhere(&runner, step);
    }
    return passes_finish(&runner);
}
