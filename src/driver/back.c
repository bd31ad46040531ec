/* Takes an IR module through the passes to the output that was asked for: IR text, assembly, a page, or code
 * objects. */
#include "driver/back.h"
#include "driver/generate.h"
#include "driver/passes.h"
#include "explain/explain.h"
#include "middle/ir/text.h"
#include "middle/ir/verify.h"
#include "target/hsaco/bundle.h"

bool back_read_ir(Driver *driver, const SourceFile *file, IrModule *module)
{
    if (!ir_parse(module, file, driver->diags))
        return false;
    const char *fault = ir_verify_module(module, driver->arena);
    if (fault)
        diag_error(driver->diags, 0, "%s: %s", file->path, fault);
    driver_end_stage(driver, "read IR");
    return !fault;
}

/* IR that was compiled with -lineinfo keeps it, whatever the options say now. */
static void settle_line_info(const Driver *driver, IrModule *module)
{
    module->has_line_info |= driver->options.line_info;
    module->records_inlining |= module->has_line_info;
}

bool back_print_ir(Driver *driver, IrModule *module, Buffer *out)
{
    const Processor *processor = driver->options.processors.items[0];
    settle_line_info(driver, module);
    if (driver->options.lone_passes.count ? !passes_run_alone(driver, module, processor)
                                          : !passes_optimise(driver, module, processor))
        return false;
    ir_print_module(out, module, module->has_line_info ? driver->diags->sources : NULL);
    return true;
}

static void print_resources(Driver *driver, const HsacoInput *object)
{
    Buffer text = {.arena = driver->arena};
    for (uint32_t i = 0; i < object->kernels.count; i++) {
        const HsacoKernelInput *kernel = &object->kernels.items[i];
        buffer_printf(
            &text,
            "barracuda: %s on %s: %u VGPRs, %u SGPRs, %u bytes of LDS, %u%s bytes of scratch for each thread, "
            "%u VGPRs spilled, occupancy %u of %d waves\n",
            object->functions.items[kernel->function].name, object->processor->name, kernel->vgprs, kernel->sgprs,
            kernel->lds_bytes, kernel->scratch_bytes, kernel->has_dynamic_stack ? " or more" : "",
            kernel->spilled_vgprs, processor_waves_for_vgprs(object->processor, kernel->vgprs), MAX_WAVES_PER_SIMD);
    }
    io_show_messages(driver->diags, buffer_text(&text));
}

static bool generate(Driver *driver, IrModule *module, const Processor *processor, EmitModule *code)
{
    settle_line_info(driver, module);
    if (!generate_code(driver, PHASE_OPTIMISE, module, processor, code))
        return false;
    if (driver->options.print_resources)
        print_resources(driver, &code->object);
    return true;
}

bool back_print_assembly(Driver *driver, IrModule *module, Buffer *out)
{
    EmitModule code;
    if (!generate(driver, module, driver->options.processors.items[0], &code))
        return false;
    emit_print(&code, out);
    return true;
}

bool back_explain(Driver *driver, IrModule *module, const SourceFile *input, const FrontEnd *front, Buffer *page)
{
    EmitModule code;
    driver->explainer = explain_begin(module, driver->diags->sources, input);
    if (!generate(driver, module, driver->options.processors.items[0], &code))
        return false;
    Buffer object = hsaco_write(driver->arena, &code.object);
    explain_write(driver->explainer, &(Compiled){front->text.tokens.items, front->unit, &code, &object}, page);
    driver_end_stage(driver, "explain");
    return true;
}

static bool make_object(Driver *driver, IrModule *module, const Processor *processor, Buffer *object)
{
    EmitModule code;
    if (!generate(driver, module, processor, &code))
        return false;
    *object = hsaco_write(driver->arena, &code.object);
    driver_end_stage(driver, "code object");
    return true;
}

bool back_make_image(Driver *driver, IrModule *module, Buffer *image)
{
    uint32_t count = driver->options.processors.count;
    if (count == 1)
        return make_object(driver, module, driver->options.processors.items[0], image);

    /* Each processor gets its own copy, by way of the text. */
    Buffer text = {.arena = driver->arena};
    settle_line_info(driver, module);
    ir_print_module(&text, module, driver->diags->sources);
    const char *terminated = buffer_text(&text);
    const SourceFile *file = sources_add(driver->diags->sources, "<IR>", terminated, (uint32_t)text.size);
    BundleMember *members = ARENA_ARRAY(driver->arena, BundleMember, count);
    for (uint32_t i = 0; i < count; i++) {
        IrModule copy = {.arena = driver->arena};
        if (i && !back_read_ir(driver, file, &copy))
            return false;
        if (!make_object(driver, i ? &copy : module, driver->options.processors.items[i], image))
            return false;
        members[i] = (BundleMember){image->data, image->size};
    }
    *image = bundle_write(driver->arena, members, count);
    return true;
}
