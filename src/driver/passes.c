#include "driver/passes.h"
#include "ir/pass.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "legalize/legalize.h"
#include "opt/opt.h"

#include <stdio.h>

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
    bool has_changed; /* the current function, in this run of function passes */
} Runner;

static bool is_listed(const TextVec *names, const char *name)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (!strcmp(names->items[i], name))
            return true;
    return false;
}

static void check_names(Driver *driver, const TextVec *names, bool must_be_optional)
{
    if (!names->count)
        return;
    TextVec choices = {0};
    Buffer text = {.arena = driver->arena};
    if (!must_be_optional)
        VEC_PUSH(driver->arena, &choices, "all");
    for (const Row *row = rows; row->kind != ROW_LAST; row++)
        if (row->name && (!must_be_optional || row->detail >= OPTIMISING) && !is_listed(&choices, row->name))
            VEC_PUSH(driver->arena, &choices, row->name);
    for (uint32_t i = 0; i < choices.count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", choices.items[i]);
    for (uint32_t i = 0; i < names->count; i++)
        if (!is_listed(&choices, names->items[i]))
            diag_error(driver->diags, 0, "'%s' is not %s; the choices are %s", names->items[i],
                       must_be_optional ? "a pass that can be left out" : "a pass", buffer_text(&text));
}

bool passes_check_options(Driver *driver)
{
    check_names(driver, &driver->options.dumped_passes, false);
    check_names(driver, &driver->options.disabled_passes, true);
    return !driver->diags->error_count;
}

/* `fn` is NULL for the whole module. */
static void dump(Runner *runner, const char *pass, const IrFunc *fn)
{
    const TextVec *wanted = &runner->driver->options.dumped_passes;
    if (!is_listed(wanted, pass) && !is_listed(wanted, "all"))
        return;
    Buffer text = {.arena = runner->context.scratch};
    buffer_printf(&text, "; after %s\n", pass);
    if (fn)
        ir_print_func(&text, fn, NULL);
    else
        ir_print_module(&text, runner->module, NULL);
    fputs(buffer_text(&text), stderr);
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
    return options->optimise && !is_listed(&options->disabled_passes, row->name) &&
           (row->detail == OPTIMISING || runner->has_changed);
}

static bool run_pass(Runner *runner, const Row *row, IrFunc *fn)
{
    Driver *driver = runner->driver;
    if (!is_wanted(runner, row))
        return false;
    internal_error_context(row->name, fn ? fn->name : NULL);
    uint32_t errors_before = driver->diags->error_count;
    bool changed = fn ? row->on_function(fn, &runner->context) : row->on_module(runner->module, &runner->context);
    driver_end_stage(driver, row->name);
    runner->has_changed |= changed;
    if (changed)
        dump(runner, row->name, fn);
    if (driver->options.verify && driver->diags->error_count == errors_before)
        verify(runner, fn);
    arena_reset(runner->context.scratch);
    return changed;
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

bool passes_run(Driver *driver, Phase phase, IrModule *module, const Processor *processor)
{
    Arena scratch = {0};
    PassContext context = {
        .scratch = &scratch, .diags = driver->diags, .processor = processor, .optimise = driver->options.optimise};
    Runner runner = {driver, module, context, false};
    if (phase == PHASE_OPTIMISE) {
        internal_error_context("lower", NULL);
        dump(&runner, "lowering", NULL);
        if (driver->options.verify)
            verify(&runner, NULL);
    }
    const Row *row = rows;
    while (row->kind != ROW_PHASE || row->detail != (int)phase)
        row++;
    for (row++; row->kind != ROW_PHASE && row->kind != ROW_LAST && !driver->diags->error_count;)
        row = run_row(&runner, row);
    internal_error_context(NULL, NULL);
    arena_free(&scratch);
    return !driver->diags->error_count;
}
