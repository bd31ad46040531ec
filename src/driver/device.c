/* device.c - the actions that make only device code: a stage's text, or a code object. */
#include "driver/device.h"
#include "base/file.h"
#include "driver/back.h"
#include "driver/halves.h"
#include "front/sema/print.h"
#include "host/depend.h"
#include "host/relocatable.h"
#include "target/hsaco/abi.h"
#include "target/hsaco/armour.h"

/* A module for the driver API has no host half to tell the runtime its compute capability, so a variable does. */
static bool make_with_capability(Driver *driver, IrModule *module, Buffer *out)
{
    const uint32_t *capability = &driver->options.compute_capability;
    IrGlobal *variable = ir_add_global(module, CAPABILITY_VARIABLE, IR_PTR_GLOBAL);
    variable->size = variable->align = sizeof *capability;
    variable->bytes = (const uint8_t *)capability;
    variable->linkage = IR_LINK_EXTERNAL;
    variable->is_host_visible = true;
    return back_make_image(driver, module, out);
}

static bool needs_other_files(const IrModule *module)
{
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (!module->funcs.items[i]->first)
            return true;
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->is_declaration && module->globals.items[i]->pointer_type != IR_PTR_SHARED)
            return true;
    return false;
}

bool device_make_module(Driver *driver, IrModule *module, const char *input, Buffer *out)
{
    if (!driver->options.is_relocatable)
        return make_with_capability(driver, module, out);
    RelocatableUnit unit = relocatable_export(driver_host(driver), module, input);
    /* Whether a kernel reaches what is missing shows only on trying. If one does, the errors are left to the link. */
    Diags before = *driver->diags;
    Buffer unshown = {.arena = driver->arena};
    bool may_fail = needs_other_files(module);
    if (may_fail)
        driver->diags->capture = &unshown;
    if (!make_with_capability(driver, module, out))
        *out = (Buffer){.arena = driver->arena};
    if (may_fail)
        *driver->diags = before;
    relocatable_append(out, &unit);
    return !driver->diags->error_count;
}

static bool make_driver_module(Driver *driver, IrModule *module, const SourceFile *file, Buffer *out)
{
    if (!device_make_module(driver, module, file->path, out))
        return false;
    if (!strcmp(driver->options.module_extension, "ptx"))
        *out = armour_write(driver->arena, out);
    return true;
}

static bool finish_module(Driver *driver, IrModule *module, const SourceFile *file, const FrontEnd *front, Buffer *out)
{
    if (driver->options.module_extension)
        return make_driver_module(driver, module, file, out);
    switch (driver->options.action) {
    case ACTION_IR: return back_print_ir(driver, module, out);
    case ACTION_ASSEMBLY: return back_print_assembly(driver, module, out);
    case ACTION_EXPLAIN: return back_explain(driver, module, file, front, out);
    default: return back_make_image(driver, module, out);
    }
}

static bool is_named_by_option(const FrontEnd *front, uint32_t request_count, const Template *template)
{
    for (uint32_t i = 0; i < request_count; i++)
        if (front->requests[i].kernel && front->requests[i].kernel->decl.template == template)
            return true;
    return false;
}

/* The first use of a kernel template that neither we nor --instantiate can account for, or NULL. */
static const UnresolvedUse *unresolved_use(const Driver *driver, const FrontEnd *front)
{
    for (uint32_t i = 0; i < front->unit->unresolved.count; i++)
        if (!is_named_by_option(front, driver->options.instances.count, front->unit->unresolved.items[i].template))
            return &front->unit->unresolved.items[i];
    return NULL;
}

/* The second reading would repeat the first one's warnings, and the host's are beside the point. */
static bool read_with_host_compiler(Driver *driver, HostHalf *half, FrontEnd *front)
{
    WarningPolicy policy = driver->diags->warnings;
    driver->diags->warnings = WARNINGS_HIDDEN;
    *half = (HostHalf){driver_host(driver), .wants_only_instances = true};
    bool succeeded = halves_compile(driver, front->file, (TextVec){0}, half, front, NULL);
    driver->diags->warnings = policy;
    return succeeded;
}

/* If the host compiler is absent or cannot compile the host code, the instances that we found stand. */
static bool confirm_instances(Driver *driver, FrontEnd *front)
{
    Diags *diags = driver->diags, before = *diags;
    Buffer messages = {.arena = driver->arena};
    FrontEnd first = *front;
    HostHalf half;
    diags->capture = &messages;
    bool succeeded = read_with_host_compiler(driver, &half, front);
    diags->capture = before.capture;
    if (half.assembly.text) {
        io_show_messages(diags, buffer_text(&messages));
        return succeeded;
    }
    *diags = before;
    *front = first;
    return true;
}

/* Asks the host compiler only if there is no other way to learn which instances exist. */
static bool check_with_instances(Driver *driver, FrontEnd *front)
{
    if (!front_check(driver, front, NULL))
        return false;
    const UnresolvedUse *use = unresolved_use(driver, front);
    if (!use)
        return !front->unit->has_guessed_instances || driver->options.instances.count ||
               confirm_instances(driver, front);
    HostHalf half;
    bool succeeded = read_with_host_compiler(driver, &half, front);
    if (!half.assembly.text) {
        const char *name = decl_text(driver->arena, &use->template->decl);
        diag_error(driver->diags, use->loc,
                   "only the host compiler can tell which instance of kernel template '%s' this is", name);
        diag_note(driver->diags, 0, "name each instance yourself, as in --instantiate '%s<ARGUMENTS>'", name);
    }
    return succeeded;
}

static bool compile_cuda(Driver *driver, const SourceFile *file, FrontEnd *front, Buffer *out)
{
    Action action = driver->options.action;
    if (action == ACTION_LEX) {
        pp_print_tokens(out, driver->diags->sources, pp_tokenize(&front->names, driver->diags, file).items);
        return !driver->diags->error_count;
    }
    if (!front_preprocess(driver, front, file, HEADERS_SMALL))
        return false;
    if (action == ACTION_PP) {
        pp_print_source(out, front->text.tokens.items + front->text.first_user_token);
        return true;
    }
    if (!check_with_instances(driver, front))
        return false;
    if (action == ACTION_PARSE || action == ACTION_SEMA) {
        print_unit(out, front->unit, action == ACTION_SEMA, NULL);
        return true;
    }
    IrModule module;
    return front_lower(driver, front, &module) && finish_module(driver, &module, file, front, out);
}

static bool compile_ir(Driver *driver, const SourceFile *file, Buffer *out)
{
    IrModule module = {.arena = driver->arena};
    if (!action_shows_source(driver->options.action))
        return back_read_ir(driver, file, &module) && finish_module(driver, &module, file, &(FrontEnd){0}, out);
    diag_error(driver->diags, 0, "'%s' is IR, which is past the stage asked for", file->path);
    return false;
}

static const char *default_output(const Driver *driver, const char *input)
{
    const Options *options = &driver->options;
    const char *extension = options->action == ACTION_EXPLAIN ? "html" : "hsaco";
    if (options->module_extension)
        extension = options->module_extension;
    return options_default_path(options, driver->arena,
                                arena_printf(driver->arena, "%s.%s", path_stem(driver->arena, input), extension));
}

void device_run_action(Driver *driver, const char *input)
{
    const Options *options = &driver->options;
    const SourceFile *file = driver_read_source(driver, input);
    FrontEnd front = {.names.arena = driver->arena};
    Buffer out = {.arena = driver->arena};
    bool is_ir = driver_language_of(driver, input) == LANGUAGE_IR;
    if (!file || !(is_ir ? compile_ir(driver, file, &out) : compile_cuda(driver, file, &front, &out)))
        return;
    const char *target = options->output ? options->output : default_output(driver, input);
    depend_write(driver->diags, depend_flags(driver->arena, options->dependency_flags, target), input,
                 front.text.dependencies);
    bool makes_file = options->action == ACTION_EXPLAIN || options->action == ACTION_CODE_OBJECT;
    if (!driver->diags->error_count)
        driver_write(driver, options->output || makes_file ? target : "-", &out);
    driver_end_stage(driver, "write");
}
