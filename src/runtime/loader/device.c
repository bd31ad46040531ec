/* Opening a device, and the public calls that act on it as a whole. */
#include "runtime/loader/device.h"

#include <stdlib.h>

BarracudaStatus device_open(Platform *platform, unsigned ordinal, BarracudaDevice **device)
{
    BarracudaStatus status = platform->backend->calls->failure(platform->backend, ordinal);
    if (status)
        return status;
    platform_announce_fallback(platform);
    BarracudaDevice *opened = malloc(sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY();
    *opened = (BarracudaDevice){.platform = platform,
                                .backend = platform->backend,
                                .memory = &platform->memory,
                                .ordinal = ordinal,
                                .stack_bytes = DEFAULT_STACK_BYTES,
                                .heap_bytes = DEFAULT_HEAP_BYTES};
    pthread_mutex_init(&opened->lock, NULL);
    output_open(&opened->output, opened->memory, ordinal);
    if (!streams_open(opened)) {
        device_close(opened);
        return FAIL_NO_MEMORY();
    }
    *device = opened;
    return BARRACUDA_OK;
}

static bool belongs_to(const Region *region, const void *data)
{
    const BarracudaDevice *device = data;
    return region->block.device == device->ordinal && region->label.context != device->platform;
}

void device_close(BarracudaDevice *device)
{
    streams_close(device);
    device->backend->calls->stop(device->backend, device->ordinal);
    for (BarracudaModule *module = device->modules, *next; module; module = next) {
        next = module->next;
        module_destroy(module);
    }
    output_close(&device->output);
    children_close(&device->children);
    memory_close_bus_map(device->memory, device->ordinal);
    memory_remove_each(device->memory, belongs_to, device);
    for (unsigned other = 0; other < device->backend->device_count; other++) {
        memory_share(device->memory, device->ordinal, other, false);
        memory_share(device->memory, other, device->ordinal, false);
    }
    pthread_mutex_destroy(&device->lock);
    free(device);
}

BarracudaStatus device_status(BarracudaDevice *device)
{
    if (platform_is_inherited(device->platform))
        return FAIL(BARRACUDA_NO_DEVICE, "the device belongs to the process that this one was forked from");
    BarracudaStatus status = device->backend->calls->failure(device->backend, device->ordinal);
    if (status == BARRACUDA_TRAP && output_has_failed_assertion(&device->output))
        return FAIL(BARRACUDA_ASSERTION_FAILED, "an assertion failed in a kernel");
    return status;
}

BarracudaStatus barracuda_open(const BarracudaOptions *options, BarracudaDevice **device)
{
    BarracudaOptions given = options ? *options : (BarracudaOptions){0};
    const Processor *processor = given.processor ? processor_named(given.processor) : NULL;
    Platform *platform;
    if (!device)
        return FAIL_NULL();
    *device = NULL;
    if (given.processor && !processor)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "there is no processor named '%s'", given.processor);
    if ((unsigned)given.kind > BARRACUDA_DEVICE_SIMULATOR)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "there is no such kind of device");
    BarracudaStatus status = platform_open(given.kind, &(DeviceChoice){1, {given.index}}, processor, &platform);
    if (!status && (status = device_open(platform, 0, device)))
        platform_close(platform);
    return status;
}

void barracuda_close(BarracudaDevice *device)
{
    if (!device || platform_is_inherited(device->platform))
        return;
    Platform *platform = device->platform;
    device_close(device);
    platform_close(platform);
}

const DeviceFacts *device_facts(const BarracudaDevice *device)
{
    return &device->backend->facts[device->ordinal];
}

const Processor *device_processor(BarracudaDevice *device)
{
    return device->backend->calls->processor(device->backend, device->ordinal);
}

BarracudaStatus barracuda_describe(BarracudaDevice *device, BarracudaDeviceInfo *info)
{
    if (!device || !info)
        return FAIL_NULL();
    const DeviceFacts *facts = device_facts(device);
    *info = (BarracudaDeviceInfo){.kind = device->backend->kind,
                                  .processor = device_processor(device)->name,
                                  .compute_units = facts->compute_units,
                                  .clock_khz = facts->clock_khz,
                                  .memory_bytes = facts->memory_bytes,
                                  .allocated_bytes = memory_used_bytes(device->memory, device->ordinal)};
    platform_name_device(device->platform, device->ordinal, info->name, sizeof info->name);
    return BARRACUDA_OK;
}

uint32_t device_stack_bytes(BarracudaDevice *device)
{
    pthread_mutex_lock(&device->lock);
    uint32_t bytes = device->stack_bytes;
    pthread_mutex_unlock(&device->lock);
    return bytes;
}

BarracudaStatus device_set_stack_bytes(BarracudaDevice *device, size_t bytes)
{
    if (bytes > MAX_SCRATCH_BYTES)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "a thread's stack can be at most %d bytes", MAX_SCRATCH_BYTES);
    pthread_mutex_lock(&device->lock);
    device->stack_bytes = (uint32_t)align_up(bytes, 16);
    pthread_mutex_unlock(&device->lock);
    return BARRACUDA_OK;
}

static BarracudaStatus allocate(BarracudaDevice *device, MemoryKind kind, size_t size, void **address)
{
    if (!device || !address)
        return FAIL_NULL();
    Block block = {.kind = kind, .device = device->ordinal, .size = size};
    BarracudaStatus status = device_status(device);
    if (!status && size)
        status = memory_add(device->memory, &block, (Label){0});
    *address = status ? NULL : block.device_address;
    return status;
}

BarracudaStatus barracuda_allocate(BarracudaDevice *device, size_t size, void **address)
{
    return allocate(device, MEMORY_DEVICE, size, address);
}

BarracudaStatus barracuda_allocate_host(BarracudaDevice *device, size_t size, void **address)
{
    return allocate(device, MEMORY_HOST, size, address);
}

BarracudaStatus barracuda_free(BarracudaDevice *device, void *address)
{
    BarracudaStatus status = barracuda_wait(device);
    if (status || !address)
        return status;
    return memory_remove(device->memory, address, 1 << MEMORY_DEVICE | 1 << MEMORY_HOST);
}

BarracudaStatus barracuda_copy(BarracudaDevice *device, void *to, const void *from, size_t size)
{
    BarracudaStatus status = barracuda_wait(device);
    return status ? status : memory_copy(device->memory, to, from, size);
}

BarracudaStatus barracuda_wait(BarracudaDevice *device)
{
    return device ? streams_wait(device) : FAIL_NULL();
}
