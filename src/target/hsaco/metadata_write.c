/* Writes the metadata that the HSA runtime needs for each kernel, as MessagePack. */
#include "target/hsaco/metadata.h"

static const struct {
    const char *name;
    uint32_t offset, size;
} kinds[] = {
#define ARGUMENT_KIND(kind, name, offset, size) [kind] = {name, offset, size},
#include "target/hsaco/argument_kinds.def"
#undef ARGUMENT_KIND
};

/* Writes `value` in the narrowest form that holds it, given the tag of the form that is `width` bytes wide. */
static void put_wide(Buffer *out, unsigned tag, unsigned width, uint32_t value)
{
    for (; value > low_mask(8 * width); width *= 2)
        tag++;
    buffer_put_le(out, tag, 1);
    while (width--)
        buffer_put_le(out, value >> 8 * width, 1);
}

static void put_number(Buffer *out, uint32_t value)
{
    if (value < PACK_SMALL_MAP)
        buffer_put_le(out, value, 1);
    else
        put_wide(out, PACK_UINT8, 1, value);
}

static void put_text(Buffer *out, const char *text)
{
    uint32_t length = (uint32_t)strlen(text);
    if (length < 32)
        buffer_put_le(out, PACK_SMALL_TEXT + length, 1);
    else
        put_wide(out, PACK_TEXT8, 1, length);
    buffer_puts(out, text);
}

static void begin_array(Buffer *out, uint32_t count)
{
    if (count < 16)
        buffer_put_le(out, PACK_SMALL_ARRAY + count, 1);
    else
        put_wide(out, PACK_ARRAY16, 2, count);
}

static void begin_map(Buffer *out, uint32_t count)
{
    if (count < 16)
        buffer_put_le(out, PACK_SMALL_MAP + count, 1);
    else
        put_wide(out, PACK_MAP16, 2, count);
}

static void put_number_field(Buffer *out, const char *key, uint32_t value)
{
    put_text(out, key);
    put_number(out, value);
}

static void put_text_field(Buffer *out, const char *key, const char *value)
{
    put_text(out, key);
    put_text(out, value);
}

static void put_argument(Buffer *out, HsacoArgument argument)
{
    bool is_buffer = argument.kind == ARGUMENT_GLOBAL_BUFFER;
    begin_map(out, is_buffer ? 4 : 3);
    if (is_buffer)
        put_text_field(out, ".address_space", "global");
    put_number_field(out, ".offset", argument.offset);
    put_number_field(out, ".size", argument.size);
    put_text_field(out, ".value_kind", kinds[argument.kind].name);
}

static void put_arguments(Buffer *out, const HsacoKernelInput *kernel)
{
    uint32_t hidden_count = kernel->has_hidden_block ? ARGUMENT_OTHER_HIDDEN - ARGUMENT_BLOCK_COUNT_X : 0;
    begin_array(out, kernel->argument_count + hidden_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        put_argument(out, kernel->arguments[i]);
    for (uint32_t i = 0; i < hidden_count; i++) {
        ArgumentKind kind = (ArgumentKind)(ARGUMENT_BLOCK_COUNT_X + i);
        put_argument(out, (HsacoArgument){hsaco_hidden_offset(kernel) + kinds[kind].offset, kinds[kind].size, kind});
    }
}

static void put_kernel(Buffer *out, const HsacoKernelInput *kernel, const char *name)
{
    begin_map(out, 16);
    put_text(out, ".args");
    put_arguments(out, kernel);
    put_number_field(out, ".group_segment_fixed_size", kernel->lds_bytes);
    put_number_field(out, ".kernarg_segment_align", 16);
    put_number_field(out, ".kernarg_segment_size", hsaco_kernarg_bytes(kernel));
    put_number_field(out, ".max_flat_workgroup_size", kernel->max_block_threads);
    put_text_field(out, ".name", name);
    put_number_field(out, ".private_segment_fixed_size", kernel->scratch_bytes);
    put_number_field(out, ".sgpr_count", kernel->sgprs);
    put_number_field(out, ".sgpr_spill_count", kernel->spilled_sgprs);
    put_text_field(out, ".symbol", arena_printf(out->arena, "%s.kd", name));
    put_number_field(out, ".uniform_work_group_size", 1);
    put_text(out, ".uses_dynamic_stack");
    buffer_put_le(out, kernel->has_dynamic_stack ? PACK_TRUE : PACK_FALSE, 1);
    put_number_field(out, ".vgpr_count", kernel->vgprs);
    put_number_field(out, ".vgpr_spill_count", kernel->spilled_vgprs);
    put_number_field(out, ".wavefront_size", WAVE_LANES);
    put_number_field(out, ".workgroup_processor_mode", 1);
}

void metadata_write(Buffer *out, const HsacoInput *input)
{
    begin_map(out, 3);
    put_text(out, "amdhsa.kernels");
    begin_array(out, input->kernels.count);
    for (uint32_t i = 0; i < input->kernels.count; i++) {
        const HsacoKernelInput *kernel = &input->kernels.items[i];
        put_kernel(out, kernel, input->functions.items[kernel->function].name);
    }
    put_text_field(out, "amdhsa.target", arena_printf(out->arena, "amdgcn-amd-amdhsa--%s", input->processor->name));
    put_text(out, "amdhsa.version");
    begin_array(out, 2);
    put_number(out, 1);
    put_number(out, 2);
}
