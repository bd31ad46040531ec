#include "driver/passes.h"
#include "back/legalize/legalize.h"
#include "driver/watch.h"
#include "middle/ir/pass.h"
#include "middle/ir/verify.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

typedef enum { ROW_PHASE, ROW_MODULE, ROW_FUNCTION, ROW_REPEAT, ROW_END, ROW_LAST } RowKind;
enum { ALWAYS, VERIFYING, OPTIMISING, CLEANING_UP };

typedef struct {
    RowKind kind;
    int detail; /* the phase, the number of rounds, or when the pass runs */
    const char *name;
    ModulePass *on_module;
    FunctionPass *on_function;
} Row;

static const Row rows[] = {
#define PHASE(phase) {ROW_PHASE, (phase), NULL, NULL, NULL},
#define MODULE(name, function, when) {ROW_MODULE, (when), (name), (function), NULL},
#define FUNCTION(name, function, when) {ROW_FUNCTION, (when), (name), NULL, (function)},
#define REPEAT(rounds) {ROW_REPEAT, (rounds), NULL, NULL, NULL},
#define END {ROW_END, 0, NULL, NULL, NULL},
#include "driver/passes.def"
    {ROW_LAST, 0, NULL, NULL, NULL}};

typedef struct {
    Driver *driver;
    IrModule *module;
    PassContext context;
    Phase phase;
    bool is_watched;
    bool has_changed; /* the current function, in this run of function passes */
} Runner;

static Phase phase_of(const Row *row)
{
    while (row->kind != ROW_PHASE)
        row--;
    return (Phase)row->detail;
}

PassVec passes_list(Arena *arena)
{
    PassVec list = {0};
    VEC_PUSH(arena, &list, ((Pass){"lowering", PHASE_LOWER, false}));
    for (const Row *row = rows; row->kind != ROW_LAST; row++)
        if (row->name)
            VEC_PUSH(arena, &list, ((Pass){row->name, phase_of(row), row->detail >= OPTIMISING}));
    Pass pass = {.phase = PHASE_MACHINE};
    for (size_t i = 0; (pass.name = amdgpu_pass_name(i, &pass.is_optional)); i++)
        VEC_PUSH(arena, &list, pass);
    pass.phase = PHASE_EMIT;
    for (size_t i = 0; (pass.name = emit_pass_name(i, &pass.is_optional)); i++)
        VEC_PUSH(arena, &list, pass);
    return list;
}

static void verify(Runner *runner, IrFunc *fn)
{
    Arena *scratch = runner->context.scratch;
    const char *fault = fn ? ir_verify_func(fn, scratch) : ir_verify_module(runner->module, scratch);
    if (fault)
        internal_error("%s", fault);
    driver_end_stage(runner->driver, "verify");
}

static bool is_wanted(const Runner *runner, const Row *row)
{
    const Options *options = &runner->driver->options;
    if (row->detail < OPTIMISING)
        return row->detail == ALWAYS || options->verify;
    return options->optimise && !options_lists(&options->disabled_passes, row->name) &&
           (row->detail == OPTIMISING || runner->has_changed);
}

static bool apply(Runner *runner, const Row *row, IrFunc *fn)
{
    Driver *driver = runner->driver;
    internal_error_context(row->name, fn ? fn->name : NULL);
    uint32_t errors_before = driver->diags->error_count;
    bool changed = fn ? row->on_function(fn, &runner->context) : row->on_module(runner->module, &runner->context);
    runner->has_changed |= changed;
    if (runner->is_watched)
        watch_ir_pass(driver, (IrStep){row->name, runner->phase, true, changed, runner->module, fn});
    if (driver->options.verify && driver->diags->error_count == errors_before)
        verify(runner, fn);
    arena_reset(runner->context.scratch);
    return changed;
}

static bool run_pass(Runner *runner, const Row *row, IrFunc *fn)
{
    if (is_wanted(runner, row))
        return apply(runner, row, fn);
    if (runner->is_watched && row->detail != VERIFYING)
        watch_ir_pass(runner->driver, (IrStep){row->name, runner->phase, false, false, runner->module, fn});
    return false;
}

/* Runs the function passes from `row` on, and returns the row after them. With no `fn` it only finds that row. */
static const Row *run_function_passes(Runner *runner, const Row *row, IrFunc *fn, bool *changed)
{
    for (uint32_t errors_before = runner->driver->diags->error_count;; row++) {
        if (runner->driver->diags->error_count > errors_before)
            fn = NULL;
        if (row->kind == ROW_FUNCTION) {
            *changed |= fn && run_pass(runner, row, fn);
        } else if (row->kind == ROW_REPEAT) {
            const Row *first = row + 1;
            bool again = true;
            for (int rounds = row->detail; again && rounds > 0; rounds--) {
                again = false;
                row = run_function_passes(runner, first, fn, &again);
                *changed |= again;
            }
        } else {
            return row;
        }
    }
}

static const Row *run_row(Runner *runner, const Row *row)
{
    if (row->kind == ROW_MODULE) {
        run_pass(runner, row, NULL);
        return row + 1;
    }
    bool changed = false;
    for (uint32_t i = 0; i < runner->module->funcs.count; i++) {
        runner->has_changed = false;
        if (runner->module->funcs.items[i]->first)
            run_function_passes(runner, row, runner->module->funcs.items[i], &changed);
    }
    return run_function_passes(runner, row, NULL, &changed);
}

static Runner start(Driver *driver, Phase phase, IrModule *module, const Processor *processor, Arena *scratch)
{
    PassContext context = {
        .scratch = scratch, .diags = driver->diags, .processor = processor, .optimise = driver->options.optimise};
    Runner runner = {driver, module, context, phase, watch_is_needed(driver), false};
    if (phase == PHASE_OPTIMISE) {
        internal_error_context("lower", NULL);
        if (runner.is_watched)
            watch_ir_pass(driver, (IrStep){"lowering", PHASE_LOWER, true, true, module, NULL});
        if (driver->options.verify)
            verify(&runner, NULL);
    }
    return runner;
}

static bool finish(Runner *runner)
{
    internal_error_context(NULL, NULL);
    arena_free(runner->context.scratch);
    return !runner->driver->diags->error_count;
}

bool passes_run(Driver *driver, Phase phase, IrModule *module, const Processor *processor)
{
    Arena scratch = {0};
    Runner runner = start(driver, phase, module, processor, &scratch);
    const Row *row = rows;
    while (row->kind != ROW_PHASE || row->detail != (int)phase)
        row++;
    for (row++; row->kind != ROW_PHASE && row->kind != ROW_LAST && !driver->diags->error_count;)
        row = run_row(&runner, row);
    return finish(&runner);
}

static const Row *row_named(const char *name)
{
    const Row *row = rows;
    while (!row->name || strcmp(row->name, name) != 0)
        row++;
    return row;
}

static void apply_everywhere(Runner *runner, const Row *row)
{
    const IrModule *module = runner->module;
    if (row->kind == ROW_MODULE)
        apply(runner, row, NULL);
    for (uint32_t i = 0; row->kind == ROW_FUNCTION && i < module->funcs.count; i++)
        if (module->funcs.items[i]->first && !runner->driver->diags->error_count)
            apply(runner, row, module->funcs.items[i]);
}

/* From the shaping of the graph on, a pass relies on all that legalisation has done before it. */
static void meet_needs(Runner *runner, const Row *wanted)
{
    for (const Row *row = rows; wanted >= row_named("shape-graph") && row < wanted; row++)
        if (row->kind == ROW_FUNCTION && row->detail == ALWAYS)
            apply_everywhere(runner, row);
}

bool passes_run_alone(Driver *driver, IrModule *module, const Processor *processor)
{
    Arena scratch = {0};
    Runner runner = start(driver, PHASE_OPTIMISE, module, processor, &scratch);
    /* Inlining, which is otherwise always first, leaves functions in this state. */
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        if (module->funcs.items[i]->first) {
            opt_gather_allocas(module->funcs.items[i]);
            ir_remove_unreachable_blocks(module->funcs.items[i], &scratch);
        }
    }
    const TextVec *names = &driver->options.lone_passes;
    for (uint32_t i = 0; i < names->count && !driver->diags->error_count; i++) {
        meet_needs(&runner, row_named(names->items[i]));
        apply_everywhere(&runner, row_named(names->items[i]));
    }
    return finish(&runner);
}
