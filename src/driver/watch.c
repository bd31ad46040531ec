/* After each pass, charges its time, prints its result and shows it to the explainer, as the options ask. */
#include "driver/watch.h"
#include "middle/ir/text.h"

#include <stdio.h>

bool watch_is_needed(const Driver *driver)
{
    const Options *options = &driver->options;
    return options->time_passes || options->dump_machine_ir || options->dumped_passes.count || driver->explainer;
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

static void dump_ir(Driver *driver, const char *pass, const IrModule *module, const IrFunc *fn)
{
    Arena scratch = {0};
    Buffer text = begin_dump(&scratch, pass);
    if (fn)
        ir_print_func(&text, fn, NULL);
    else
        ir_print_module(&text, module, NULL);
    end_dump(driver, &text);
}

static void explain_function(Driver *driver, Turn turn, const IrFunc *fn)
{
    if (driver->explainer && !driver->diags->error_count && fn->first) {
        explain_ir(driver->explainer, turn, fn);
        driver_end_stage(driver, "explain");
    }
}

void watch_ir_pass(Driver *driver, Turn turn, bool changed, const IrModule *module, const IrFunc *fn)
{
    if (turn.ran && turn.phase != PHASE_LOWER)
        driver_end_stage(driver, turn.pass);
    if (changed && is_dumped(driver, turn.pass))
        dump_ir(driver, turn.pass, module, fn);
    else if (turn.ran && options_lists(&driver->options.dumped_passes, turn.pass))
        fprintf(stderr, "; %s changed nothing in %s\n", turn.pass, fn ? fn->name : "the module");
    if (fn)
        explain_function(driver, turn, fn);
    for (uint32_t i = 0; !fn && i < module->funcs.count; i++)
        explain_function(driver, turn, module->funcs.items[i]);
}

void watch_interruption(Driver *driver, Turn turn, const IrFunc *fn)
{
    driver_end_stage(driver, turn.pass);
    turn.is_unfinished = true;
    explain_function(driver, turn, fn);
}

void watch_before_allocation(Driver *driver, const MirFunc *fn, OperandKind bank)
{
    if (driver->explainer) {
        explain_before_allocation(driver->explainer, fn, bank);
        driver_end_stage(driver, "explain");
    }
}

void watch_machine_pass(Driver *driver, Turn turn, const MirFunc *fn)
{
    if (turn.ran)
        driver_end_stage(driver, turn.pass);
    if (turn.ran && (driver->options.dump_machine_ir || is_dumped(driver, turn.pass))) {
        Arena scratch = {0};
        Buffer text = begin_dump(&scratch, turn.pass);
        mir_print(&text, fn);
        end_dump(driver, &text);
    }
    if (driver->explainer) {
        explain_machine_ir(driver->explainer, turn, fn);
        driver_end_stage(driver, "explain");
    }
}

void watch_emit_pass(Driver *driver, Turn turn, const EmitModule *module, uint32_t function)
{
    if (turn.ran)
        driver_end_stage(driver, turn.pass);
    if (turn.ran && is_dumped(driver, turn.pass)) {
        Arena scratch = {0};
        Buffer text = begin_dump(&scratch, turn.pass);
        buffer_printf(&text, "%s:\n", module->functions.items[function].name);
        emit_print_code(&(EmitListing){.module = module, .out = &text, .function = function});
        end_dump(driver, &text);
    }
    if (driver->explainer) {
        explain_code(driver->explainer, turn, module, function);
        driver_end_stage(driver, "explain");
    }
}
