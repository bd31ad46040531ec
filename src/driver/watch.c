#include "driver/watch.h"
#include "explain/explain.h"
#include "middle/ir/text.h"

#include <stdio.h>

bool watch_is_needed(const Driver *driver)
{
    const Options *options = &driver->options;
    return options->time_passes || options->dump_machine_ir || options->dumped_passes.count ||
           options->disabled_passes.count || driver->explainer;
}

static bool is_dumped(const Driver *driver, const char *pass)
{
    return options_lists(&driver->options.dumped_passes, pass) || options_lists(&driver->options.dumped_passes, "all");
}

static Buffer begin_dump(Arena *scratch, const char *pass)
{
    Buffer text = {.arena = scratch};
    buffer_printf(&text, "; after %s\n", pass);
    return text;
}

static void end_dump(Driver *driver, Buffer *text)
{
    fputs(buffer_text(text), stderr);
    arena_free(text->arena);
    driver_end_stage(driver, "print");
}

static void dump_ir(Driver *driver, IrStep step)
{
    Arena scratch = {0};
    Buffer text = begin_dump(&scratch, step.pass);
    if (step.fn)
        ir_print_func(&text, step.fn, NULL);
    else
        ir_print_module(&text, step.module, NULL);
    end_dump(driver, &text);
}

static void explain_step(Driver *driver, IrStep step)
{
    Turn turn = {step.pass, step.phase, step.ran};
    if (step.fn)
        explain_ir(driver->explainer, turn, step.fn);
    for (uint32_t i = 0; !step.fn && i < step.module->funcs.count; i++)
        if (step.module->funcs.items[i]->first)
            explain_ir(driver->explainer, turn, step.module->funcs.items[i]);
    driver_end_stage(driver, "explain");
}

void watch_ir_pass(Driver *driver, IrStep step)
{
    if (step.ran && step.phase != PHASE_LOWER)
        driver_end_stage(driver, step.pass);
    if (step.changed && is_dumped(driver, step.pass))
        dump_ir(driver, step);
    else if (step.ran && options_lists(&driver->options.dumped_passes, step.pass))
        fprintf(stderr, "; %s changed nothing in %s\n", step.pass, step.fn ? step.fn->name : "the module");
    if (driver->explainer && !driver->diags->error_count)
        explain_step(driver, step);
}

static bool skips(void *context, const char *pass)
{
    const Driver *driver = context;
    return options_lists(&driver->options.disabled_passes, pass);
}

static void before_allocation(void *context, const MirFunc *fn, OperandKind bank)
{
    Driver *driver = context;
    if (driver->explainer) {
        explain_before_allocation(driver->explainer, fn, bank);
        driver_end_stage(driver, "explain");
    }
}

static void after_machine_pass(void *context, const char *pass, bool ran, const MirFunc *fn)
{
    Driver *driver = context;
    if (ran)
        driver_end_stage(driver, pass);
    if (ran && (driver->options.dump_machine_ir || is_dumped(driver, pass))) {
        Arena scratch = {0};
        Buffer text = begin_dump(&scratch, pass);
        mir_print(&text, fn);
        end_dump(driver, &text);
    }
    if (driver->explainer) {
        explain_machine_ir(driver->explainer, (Turn){pass, PHASE_MACHINE, ran}, fn);
        driver_end_stage(driver, "explain");
    }
}

static void after_emit_pass(void *context, const char *pass, bool ran, const EmitModule *module, uint32_t function)
{
    Driver *driver = context;
    if (ran)
        driver_end_stage(driver, pass);
    if (ran && is_dumped(driver, pass)) {
        Arena scratch = {0};
        Buffer text = begin_dump(&scratch, pass);
        buffer_printf(&text, "%s:\n", module->functions.items[function].name);
        emit_print_code(&(EmitListing){.module = module, .out = &text, .function = function});
        end_dump(driver, &text);
    }
    if (driver->explainer) {
        explain_code(driver->explainer, (Turn){pass, PHASE_EMIT, ran}, module, function);
        driver_end_stage(driver, "explain");
    }
}

const AmdgpuWatcher *watch_back_end(Driver *driver, AmdgpuWatcher *watcher)
{
    *watcher = (AmdgpuWatcher){{driver, skips, after_emit_pass}, before_allocation, after_machine_pass};
    return watch_is_needed(driver) ? watcher : NULL;
}
