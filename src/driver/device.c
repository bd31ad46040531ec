#include "driver/device.h"
#include "base/file.h"
#include "driver/back.h"
#include "front/sema/print.h"
#include "host/depend.h"
#include "host/translate.h"

static bool finish_module(Driver *driver, IrModule *module, const SourceFile *file, const FrontEnd *front, Buffer *out)
{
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
        if (front->requests[i].kernel->decl.template == template)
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

/* Asks the host compiler only if there is no other way to learn which instances exist. */
static bool check_with_instances(Driver *driver, const SourceFile *file, FrontEnd *front)
{
    if (!front_check(driver, front, (TextVec){0}))
        return false;
    const UnresolvedUse *use = unresolved_use(driver, front);
    if (!use)
        return true;
    /* The second reading would repeat the first one's warnings, and the host's are beside the point. */
    WarningPolicy policy = driver->options.warnings;
    driver->options.warnings = driver->diags->warnings = WARNINGS_HIDDEN;
    driver->options.host_optimisation = NULL;
    HostCode host;
    bool was_answered = host_compile(driver, file->path, (TextVec){0}, &host);
    if (!was_answered) {
        const char *name = decl_text(driver->arena, &use->template->decl);
        diag_error(driver->diags, use->loc,
                   "only the host compiler can tell which instance of kernel template '%s' this is", name);
        diag_note(driver->diags, 0, "name each instance yourself, as in --instantiate '%s<ARGUMENTS>'", name);
    }
    bool succeeded = was_answered && front_preprocess(driver, front, file, HEADERS_OF_HOST) &&
                     host_check_device_half(driver, &host, front);
    driver->options.warnings = driver->diags->warnings = policy;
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
    if (!check_with_instances(driver, file, front))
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
    if (driver->options.action >= ACTION_IR)
        return back_read_ir(driver, file, &module) && finish_module(driver, &module, file, &(FrontEnd){0}, out);
    diag_error(driver->diags, 0, "'%s' is IR, which is past the stage asked for", file->path);
    return false;
}

void device_run_action(Driver *driver, const char *input)
{
    const Options *options = &driver->options;
    const SourceFile *file = driver_read_source(driver, input);
    FrontEnd front = {.names.arena = driver->arena};
    Buffer out = {.arena = driver->arena};
    bool is_ir = !strcmp(driver_language_of(driver, input), "ir");
    if (!file || !(is_ir ? compile_ir(driver, file, &out) : compile_cuda(driver, file, &front, &out)))
        return;
    const char *named_after_input = arena_printf(driver->arena, "%s.%s", path_stem(driver->arena, input),
                                                 options->action == ACTION_EXPLAIN ? "html" : "hsaco");
    const char *target = options->output ? options->output : named_after_input;
    depend_write(driver, depend_flags(driver, target), input, front.text.dependencies);
    if (!driver->diags->error_count)
        driver_write(driver, options->output || options->action >= ACTION_EXPLAIN ? target : "-", &out);
    driver_end_stage(driver, "write");
}
