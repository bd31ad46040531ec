/* Code objects, bundles of them, their debug information, and the device code in relocatable objects.
 * What a reader accepts is used as its header promises that it can be, so a sanitizer sees any broken promise. */
#include "host/relocatable.h"
#include "middle/ir/verify.h"
#include "target/hsaco/bundle.h"
#include "target/hsaco/debug.h"
#include "target/hsaco/elf.h"
#include "tests/generated/fuzz/target.h"

enum { LARGEST_LOADED_IMAGE = 1 << 20 };

static void use_object(Trial *trial, const Hsaco *object)
{
    uint64_t size = object->image_size;
    EXPECT(hsaco_file_size(object->file) <= object->file_size, "the file seems longer than it is");
    if (size <= LARGEST_LOADED_IMAGE)
        hsaco_load_image(object, arena_alloc(&trial->arena, size), 0);
    for (uint32_t i = 0; i < object->definition_count; i++) {
        const HsacoDefinition *definition = &object->definitions[i];
        EXPECT(range_fits(definition->address, definition->size, size), "'%s' is outside the image", definition->name);
        if (definition->is_exported && !definition->is_function)
            EXPECT(hsaco_find_object(object, definition->name) == definition, "'%s' is not found", definition->name);
    }
    for (uint32_t i = 0; i < object->kernel_count; i++) {
        const HsacoKernel *kernel = &object->kernels[i];
        EXPECT(kernel->entry_address < size && kernel->explicit_count <= kernel->argument_count &&
                   range_fits(kernel->descriptor_address, sizeof kernel->descriptor, size),
               "kernel '%s' is misplaced", kernel->name);
        for (uint32_t k = 0; k < kernel->argument_count; k++)
            EXPECT(range_fits(kernel->arguments[k].offset, kernel->arguments[k].size, kernel->descriptor.kernarg_bytes),
                   "an argument of '%s' is misplaced", kernel->name);
    }
}

static void describe_frame(Buffer *out, const DebugFrame *frame)
{
    out->size = 0;
    if ((frame = debug_user_frame(frame)))
        buffer_printf(out, "%s %s %s", frame->function, frame->path, frame->text);
}

static void describe_variable(Buffer *out, const DebugVariable *variable)
{
    describe_frame(out, variable->frame);
    buffer_puts(out, variable->name);
}

static void use_debug_information(Trial *trial, const DebugInfo *info)
{
    Buffer text = {.arena = &trial->arena};
    for (uint32_t i = 0; i < info->row_count; i++)
        describe_frame(&text, debug_frame_at(info, info->rows[i].address));
    for (uint32_t i = 0, count; i < info->note_count; i++) {
        const DebugNote *note = &info->notes[i], *first = debug_notes_at(info, note->address, &count);
        EXPECT(first && first <= note && note < first + count, "a note is not found at its address");
        describe_frame(&text, note->frame);
        if (note->variable)
            describe_variable(&text, note->variable);
        if (note->source.holder == DEBUG_IN_TABLE)
            buffer_append(&text, note->source.table, WAVE_LANES);
    }
    for (uint32_t i = 0; i < info->function_count; i++) {
        const DebugFunction *function = debug_function_at(info, info->functions[i].address);
        for (uint32_t k = 0; function && k < function->variable_count; k++)
            describe_variable(&text, &function->variables[k]);
    }
}

static bool read_object(Trial *trial)
{
    BundleMember bytes = {trial->bytes, trial->size};
    Hsaco object;
    DebugInfo info;
    bundle_first_processor(bytes);
    if (bundle_choose(bytes, processor_named("gfx1200"), &bytes) || hsaco_read(&object, bytes.bytes, bytes.size))
        return false;
    use_object(trial, &object);
    bool is_read = !debug_read(&info, &object);
    hsaco_free(&object);
    use_debug_information(trial, &info);
    debug_free(&info);
    return is_read;
}

static bool link_relocatable(Trial *trial)
{
    Host host = {.arena = &trial->arena, .diags = &trial->diags};
    RelocatableUnits units = {0};
    IrModule module = {.arena = &trial->arena};
    const char *bytes = arena_text(&trial->arena, (const char *)trial->bytes, trial->size);
    if (!relocatable_find(&host, "input.o", bytes, trial->size, &units) || !units.count ||
        !relocatable_link(&host, units, &module))
        return false;
    const char *fault = ir_verify_module(&module, &trial->arena);
    EXPECT(!fault, "linking gave invalid IR: %s", fault);
    return true;
}

bool fuzz_code_object(Trial *trial)
{
    return read_object(trial) || link_relocatable(trial);
}
