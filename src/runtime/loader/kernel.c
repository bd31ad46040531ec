/* What a kernel needs, and launching it. Neither ROCr nor the hardware checks a launch, so all checks are here. */
#include "runtime/loader/device.h"

static uint32_t vgprs_of(const BarracudaKernel *kernel)
{
    return ((kernel->code->descriptor.rsrc1 & RSRC1_VGPR_MASK) + 1) * RSRC1_VGPR_UNIT;
}

static uint32_t waves_per_wgp(const BarracudaKernel *kernel)
{
    return SIMDS_PER_WGP * processor_waves_for_vgprs(device_processor(kernel->module->device), vgprs_of(kernel));
}

uint32_t kernel_max_block_threads(const BarracudaKernel *kernel)
{
    uint32_t waves = waves_per_wgp(kernel) / (kernel->code->descriptor.rsrc1 & RSRC1_WGP_MODE ? 1 : 2);
    return MIN(MIN(kernel->code->max_block_threads, MAX_BLOCK_THREADS), waves * WAVE_LANES);
}

static bool shared_memory_fits(const BarracudaKernel *kernel, size_t dynamic_bytes)
{
    return dynamic_bytes <= MAX_LDS_BYTES && kernel->code->descriptor.lds_bytes + dynamic_bytes <= MAX_LDS_BYTES;
}

uint32_t kernel_resident_blocks(const BarracudaKernel *kernel, uint32_t block_threads, size_t dynamic_shared_bytes)
{
    if (!block_threads || block_threads > kernel_max_block_threads(kernel) ||
        !shared_memory_fits(kernel, dynamic_shared_bytes))
        return 0;
    uint32_t lds_bytes = kernel->code->descriptor.lds_bytes + (uint32_t)dynamic_shared_bytes;
    BlockNeeds needs = {block_threads, vgprs_of(kernel), lds_bytes, false};
    return processor_occupancy(device_processor(kernel->module->device), needs).blocks;
}

static BarracudaStatus check_shape(const BarracudaLaunch *launch)
{
    const uint32_t *grid = launch->grid, *block = launch->block;
    for (int axis = 0; axis < 3; axis++) {
        if (!grid[axis] || grid[axis] > (axis ? MAX_GRID_YZ : INT32_MAX))
            return FAIL(BARRACUDA_INVALID_LAUNCH, "a grid cannot be %u by %u by %u blocks", grid[0], grid[1], grid[2]);
        if (!block[axis] || block[axis] > MAX_BLOCK_THREADS)
            return FAIL(BARRACUDA_INVALID_LAUNCH, "a block cannot be %u by %u by %u threads", block[0], block[1],
                        block[2]);
        if ((uint64_t)grid[axis] * block[axis] > UINT32_MAX)
            return FAIL(BARRACUDA_INVALID_LAUNCH, "a grid must have fewer than 2^32 threads along each axis");
    }
    if (block[0] * block[1] * block[2] > MAX_BLOCK_THREADS)
        return FAIL(BARRACUDA_INVALID_LAUNCH, "a block has at most %d threads, not %u", MAX_BLOCK_THREADS,
                    block[0] * block[1] * block[2]);
    return BARRACUDA_OK;
}

static uint64_t scratch_bytes(const BarracudaKernel *kernel)
{
    const KernelDescriptor *descriptor = &kernel->code->descriptor;
    uint64_t stack = descriptor->properties & KD_DYNAMIC_STACK ? device_stack_bytes(kernel->module->device) : 0;
    return descriptor->scratch_bytes + stack;
}

static BarracudaStatus check_resources(const BarracudaKernel *kernel, const BarracudaLaunch *launch)
{
    const HsacoKernel *code = kernel->code;
    uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
    if (threads > kernel_max_block_threads(kernel))
        return FAIL(BARRACUDA_OUT_OF_RESOURCES, "kernel %s takes at most %u threads in a block, not %u", code->name,
                    kernel_max_block_threads(kernel), threads);
    if (!shared_memory_fits(kernel, launch->shared_bytes))
        return FAIL(BARRACUDA_OUT_OF_RESOURCES,
                    "kernel %s needs %u and %zu more bytes of shared memory; a block has %d", code->name,
                    code->descriptor.lds_bytes, launch->shared_bytes, MAX_LDS_BYTES);
    if (scratch_bytes(kernel) > MAX_SCRATCH_BYTES)
        return FAIL(BARRACUDA_OUT_OF_RESOURCES, "kernel %s needs more than %d bytes of local memory for each thread",
                    code->name, MAX_SCRATCH_BYTES);
    if (code->descriptor.kernarg_bytes > MAX_KERNARG_BYTES)
        return FAIL(BARRACUDA_OUT_OF_RESOURCES, "kernel %s has more than %d bytes of arguments", code->name,
                    MAX_KERNARG_BYTES - HIDDEN_BYTES);
    return BARRACUDA_OK;
}

static BarracudaStatus check_arguments(const HsacoKernel *code, KernelCall call)
{
    for (uint32_t i = 0; i < code->explicit_count; i++) {
        const HsacoArgument *argument = &code->arguments[i];
        if (call.each ? !call.each[i] : argument->offset + argument->size > call.size)
            return FAIL(BARRACUDA_INVALID_ARGUMENT, "argument %u of kernel %s is missing", i + 1, code->name);
    }
    return BARRACUDA_OK;
}

static uint32_t dimensions_of(const BarracudaLaunch *launch)
{
    if (launch->grid[2] * launch->block[2] > 1)
        return 3;
    return launch->grid[1] * launch->block[1] > 1 ? 2 : 1;
}

static uint64_t hidden_value(ArgumentKind kind, const BarracudaLaunch *launch, bool is_cooperative)
{
    if (kind >= ARGUMENT_BLOCK_COUNT_X && kind <= ARGUMENT_BLOCK_COUNT_Z)
        return launch->grid[kind - ARGUMENT_BLOCK_COUNT_X];
    if (kind >= ARGUMENT_GROUP_SIZE_X && kind <= ARGUMENT_GROUP_SIZE_Z)
        return launch->block[kind - ARGUMENT_GROUP_SIZE_X];
    if (kind == ARGUMENT_GRID_DIMS)
        return dimensions_of(launch);
    if (kind == ARGUMENT_GRID_SYNC)
        return is_cooperative;
    return kind == ARGUMENT_DYNAMIC_LDS_SIZE ? launch->shared_bytes : 0;
}

/* A GPU may see registered memory at an address of its own. */
static void translate_pointer(Memory *memory, uint8_t *slot)
{
    char *pointer;
    Region region;
    memcpy(&pointer, slot, sizeof pointer);
    if (!__atomic_load_n(&memory->second_addresses, __ATOMIC_RELAXED) || !memory_find(memory, pointer, 1, &region))
        return;
    pointer = region_device_address(&region, pointer);
    memcpy(slot, &pointer, sizeof pointer);
}

static void fill_kernarg(uint8_t *kernarg, const BarracudaKernel *kernel, const BarracudaLaunch *launch,
                         KernelCall call)
{
    const HsacoKernel *code = kernel->code;
    for (uint32_t i = 0; i < code->explicit_count; i++) {
        const HsacoArgument *argument = &code->arguments[i];
        const void *value = call.each ? call.each[i] : (const char *)call.packed + argument->offset;
        memcpy(kernarg + argument->offset, value, argument->size);
        if (argument->kind == ARGUMENT_GLOBAL_BUFFER && argument->size == sizeof(void *))
            translate_pointer(kernel->module->device->memory, kernarg + argument->offset);
    }
    for (uint32_t i = code->explicit_count; i < code->argument_count; i++) {
        uint64_t value = hidden_value(code->arguments[i].kind, launch, call.is_cooperative);
        memcpy(kernarg + code->arguments[i].offset, &value, MIN(sizeof value, code->arguments[i].size));
    }
}

BarracudaStatus kernel_command(const BarracudaKernel *kernel, const BarracudaLaunch *launch, KernelCall call,
                               Command **command)
{
    const HsacoKernel *code = kernel->code;
    BarracudaStatus status = check_shape(launch);
    if (status || (status = check_resources(kernel, launch)) || (status = check_arguments(code, call)))
        return status;
    *command = command_create(COMMAND_LAUNCH, code->descriptor.kernarg_bytes);
    if (!*command)
        return FAIL_NO_MEMORY();
    Dispatch *dispatch = &(*command)->as.dispatch;
    *dispatch = (Dispatch){.descriptor = kernel->descriptor,
                           .dimensions = dimensions_of(launch),
                           .lds_bytes = code->descriptor.lds_bytes + (uint32_t)launch->shared_bytes,
                           .scratch_bytes = (uint32_t)scratch_bytes(kernel),
                           .is_cooperative = call.is_cooperative};
    for (int axis = 0; axis < 3; axis++) {
        dispatch->block[axis] = launch->block[axis];
        dispatch->grid[axis] = launch->grid[axis] * launch->block[axis];
    }
    fill_kernarg((uint8_t *)(*command)->data, kernel, launch, call);
    if (kernel->is_parent)
        (*command)->steering = (Steering){.steer = children_steer, .subject = kernel};
    return BARRACUDA_OK;
}

void kernel_set_nursery(const BarracudaKernel *kernel, Command *launch, unsigned number)
{
    const HsacoKernel *code = kernel->code;
    for (uint32_t i = code->explicit_count; i < code->argument_count; i++)
        if (code->arguments[i].kind == ARGUMENT_GRID_SYNC && code->arguments[i].size)
            ((uint8_t *)launch->data)[code->arguments[i].offset] |= (uint8_t)(number << 1);
}

bool kernel_fits_at_once(const BarracudaKernel *kernel, const BarracudaLaunch *launch)
{
    uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
    size_t room = (size_t)wgp_count(device_facts(kernel->module->device)) *
                  kernel_resident_blocks(kernel, threads, launch->shared_bytes);
    return saturating_add_product((size_t)launch->grid[0] * launch->grid[1], launch->grid[2], 0) <= room;
}

/* This interface has one kind of launch, whose blocks may wait for each other if they can all run together. */
BarracudaStatus barracuda_launch(BarracudaKernel *kernel, const BarracudaLaunch *launch, void *const *arguments)
{
    if (!kernel || !launch)
        return FAIL_NULL();
    BarracudaDevice *device = kernel->module->device;
    KernelCall call = {.each = arguments, .is_cooperative = kernel_fits_at_once(kernel, launch)};
    Command *command;
    BarracudaStatus status = device_status(device);
    if (status || (status = kernel_command(kernel, launch, call, &command)))
        return status;
    command->as.dispatch.is_cooperative = false; /* with one stream, it has no other to take turns with */
    return stream_send(device->streams.default_stream, command);
}

BarracudaStatus barracuda_describe_kernel(const BarracudaKernel *kernel, BarracudaKernelInfo *info)
{
    if (!kernel || !info)
        return FAIL_NULL();
    const HsacoKernel *code = kernel->code;
    *info = (BarracudaKernelInfo){.name = code->name,
                                  .argument_count = code->explicit_count,
                                  .max_block_threads = kernel_max_block_threads(kernel),
                                  .vgprs = code->vgprs,
                                  .sgprs = code->sgprs,
                                  .shared_bytes = code->descriptor.lds_bytes,
                                  .scratch_bytes = code->descriptor.scratch_bytes};
    return BARRACUDA_OK;
}

size_t barracuda_argument_size(const BarracudaKernel *kernel, unsigned index)
{
    return kernel && index < kernel->code->explicit_count ? kernel->code->arguments[index].size : 0;
}
