/* A kernel's descriptor, and the size of its arguments. */
#include "target/hsaco/write.h"

enum { PREFETCH_LINE_BYTES = 128 };

static uint32_t explicit_bytes(const HsacoKernelInput *kernel)
{
    if (!kernel->argument_count)
        return 0;
    const HsacoArgument *last = &kernel->arguments[kernel->argument_count - 1];
    return last->offset + last->size;
}

uint32_t hsaco_hidden_offset(const HsacoKernelInput *kernel)
{
    return (uint32_t)align_up(explicit_bytes(kernel), 8);
}

uint32_t hsaco_kernarg_bytes(const HsacoKernelInput *kernel)
{
    if (kernel->has_hidden_block)
        return hsaco_hidden_offset(kernel) + HIDDEN_BYTES;
    return (uint32_t)align_up(explicit_bytes(kernel), 4);
}

static uint32_t make_rsrc1(const Processor *processor, const HsacoKernelInput *kernel)
{
    uint32_t rsrc1 = (MAX(kernel->vgprs, 1) - 1) / RSRC1_VGPR_UNIT;
    rsrc1 |= RSRC1_KEEP_F16_F64_DENORMALS | RSRC1_WGP_MODE | RSRC1_ORDERED_MEMORY | RSRC1_FORWARD_PROGRESS;
    if (!kernel->flushes_f32_denormals)
        rsrc1 |= RSRC1_KEEP_F32_DENORMALS;
    /* IEEE mode stays off, so that a number beats a signalling NaN in min and max, as on GFX12 and in CUDA. */
    if (processor->generation == GFX11)
        rsrc1 |= RSRC1_GFX11_DX10_CLAMP;
    return rsrc1;
}

static uint32_t make_rsrc2(const HsacoKernelInput *kernel)
{
    return (kernel->scratch_bytes || kernel->has_dynamic_stack ? RSRC2_SCRATCH : 0) |
           kernel->user_sgprs << RSRC2_USER_SGPR_SHIFT | kernel->workgroup_ids << RSRC2_WORKGROUP_ID_SHIFT |
           (MAX(kernel->workitem_dimensions, 1) - 1) << RSRC2_WORKITEM_ID_SHIFT;
}

KernelDescriptor hsaco_descriptor(const HsacoInput *input, const HsacoKernelInput *kernel)
{
    ASSERT(kernel->vgprs <= MAX_VGPRS && kernel->user_sgprs >= 2 && kernel->user_sgprs <= 16);
    ASSERT(kernel->workgroup_ids < 8 && kernel->workitem_dimensions <= 3);
    uint32_t lines = (input->functions.items[kernel->function].size + PREFETCH_LINE_BYTES - 1) / PREFETCH_LINE_BYTES;
    uint32_t most_lines = input->processor->generation == GFX11 ? 63 : 255;
    return (KernelDescriptor){
        .lds_bytes = kernel->lds_bytes,
        .scratch_bytes = kernel->scratch_bytes,
        .kernarg_bytes = hsaco_kernarg_bytes(kernel),
        .rsrc3 = MIN(lines, most_lines) << RSRC3_PREFETCH_SHIFT,
        .rsrc1 = make_rsrc1(input->processor, kernel),
        .rsrc2 = make_rsrc2(kernel),
        .properties = KD_KERNARG_POINTER | KD_WAVE32 | (kernel->has_dynamic_stack ? KD_DYNAMIC_STACK : 0),
    };
}
