#include "driver/device.h"
#include "amdgpu/amdgpu.h"
#include "base/file.h"
#include "driver/front.h"
#include "driver/passes.h"
#include "ir/text.h"
#include "ir/verify.h"

#include <stdio.h>

static bool read_ir(Driver *driver, const SourceFile *file, IrModule *module)
{
    if (!ir_parse(module, file, driver->diags))
        return false;
    const char *fault = ir_verify_module(module, driver->arena);
    if (fault)
        diag_error(driver->diags, 0, "%s: %s", file->path, fault);
    driver_end_stage(driver, "read");
    return !fault;
}

static bool run_back_end(Driver *driver, const IrModule *module, const Processor *processor, Buffer *out)
{
    const Options *options = &driver->options;
    Buffer trace = {.arena = driver->arena};
    AmdgpuOptions back_end = {.processor = processor,
                              .optimise = options->optimise,
                              .verify = options->verify,
                              .flush_denormals = options->flush_denormals,
                              .max_vgprs = options->max_vgprs,
                              .trace = options->dump_machine_ir ? &trace : NULL};
    EmitModule code;
    bool is_compiled = amdgpu_compile(module, &back_end, driver->diags, &code);
    fputs(buffer_text(&trace), stderr);
    driver_end_stage(driver, "back end");
    if (is_compiled && options->action == ACTION_ASSEMBLY)
        emit_print(&code, out);
    else if (is_compiled)
        *out = hsaco_write(driver->arena, &code.object);
    return is_compiled;
}

static bool run_middle_and_back(Driver *driver, IrModule *module, Buffer *out)
{
    if (!passes_run(driver, PHASE_OPTIMISE, module, driver->options.processors.items[0]))
        return false;
    if (driver->options.action == ACTION_IR) {
        ir_print_module(out, module, NULL);
        return true;
    }
    return passes_run(driver, PHASE_LEGALIZE, module, driver->options.processors.items[0]) &&
           run_back_end(driver, module, driver->options.processors.items[0], out);
}

static bool compile_cuda(Driver *driver, const SourceFile *file, Buffer *out)
{
    FrontEnd front = {.names.arena = driver->arena};
    if (driver->options.action == ACTION_LEX) {
        pp_print_tokens(out, driver->diags->sources, pp_tokenize(&front.names, driver->diags, file).items);
        return !driver->diags->error_count;
    }
    if (!front_preprocess(driver, &front, file))
        return false;
    if (driver->options.action == ACTION_PP) {
        pp_print_source(out, front.text.tokens.items + front.text.first_user_token);
        return true;
    }
    diag_error(driver->diags, 0, "this build has no parser");
    return false;
}

static bool compile_ir(Driver *driver, const SourceFile *file, Buffer *out)
{
    IrModule module = {.arena = driver->arena};
    if (driver->options.action >= ACTION_IR)
        return read_ir(driver, file, &module) && run_middle_and_back(driver, &module, out);
    diag_error(driver->diags, 0, "'%s' is IR, which is past the stage asked for", file->path);
    return false;
}

void device_run_action(Driver *driver, const char *input)
{
    const Options *options = &driver->options;
    const SourceFile *file = driver_read_source(driver, input);
    Buffer out = {.arena = driver->arena};
    bool is_ir = !strcmp(driver_language_of(driver, input), "ir");
    if (!file || !(is_ir ? compile_ir : compile_cuda)(driver, file, &out))
        return;
    const char *by_default = "-";
    if (options->action == ACTION_CODE_OBJECT)
        by_default = arena_printf(driver->arena, "%s.hsaco", path_stem(driver->arena, input));
    driver_write(driver, options->output ? options->output : by_default, &out);
    driver_end_stage(driver, "write");
}
