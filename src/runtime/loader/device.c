/* Opening a device, and the public calls that act on it as a whole. */
#include "runtime/loader/device.h"

#include "runtime/loader/monitoring.h"

#include <stdlib.h>

static pthread_once_t fallback_notice = PTHREAD_ONCE_INIT;

static void announce_fallback(void)
{
    fprintf(stderr, "barracuda: running on the simulator (BARRACUDA_DEVICE=sim hides this): %s\n",
            barracuda_last_error());
}

static BarracudaStatus kind_from_environment(BarracudaDeviceKind *kind)
{
    const char *name = getenv("BARRACUDA_DEVICE");
    if (!name || !*name || !strcmp(name, "auto"))
        return BARRACUDA_OK;
    if (strcmp(name, "hsa") != 0 && strcmp(name, "sim") != 0)
        return FAIL(BARRACUDA_NO_DEVICE, "BARRACUDA_DEVICE is '%s', but must be auto, hsa or sim", name);
    *kind = name[0] == 'h' ? BARRACUDA_DEVICE_HSA : BARRACUDA_DEVICE_SIMULATOR;
    return BARRACUDA_OK;
}

static BarracudaStatus open_backend(BarracudaOptions options, Backend **backend)
{
    const Processor *processor = options.processor ? processor_named(options.processor) : NULL;
    if (options.processor && !processor)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "there is no processor named '%s'", options.processor);
    if ((unsigned)options.kind > BARRACUDA_DEVICE_SIMULATOR)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "there is no such kind of device");
    BarracudaStatus status = options.kind ? BARRACUDA_OK : kind_from_environment(&options.kind);
    unsigned monitored;
    const char *variable;
    if (status || (status = monitoring_wanted(&monitored, &variable)))
        return status;
    if (monitored && options.kind == BARRACUDA_DEVICE_HSA)
        return FAIL(BARRACUDA_NO_DEVICE, "%s works only on the simulator, but a GPU was asked for", variable);
    if (monitored && options.kind != BARRACUDA_DEVICE_SIMULATOR) {
        status_explain("%s works only there", variable);
        pthread_once(&fallback_notice, announce_fallback);
    } else if (options.kind != BARRACUDA_DEVICE_SIMULATOR) {
        status = hsa_backend_open(options.index, backend);
        if (status != BARRACUDA_NO_DEVICE || options.kind == BARRACUDA_DEVICE_HSA || options.index)
            return status;
        pthread_once(&fallback_notice, announce_fallback);
    }
    if (options.index)
        return FAIL(BARRACUDA_NO_DEVICE, "the simulator is device 0, and there is no device %u", options.index);
    return sim_backend_open(processor, monitored, backend);
}

BarracudaStatus barracuda_open(const BarracudaOptions *options, BarracudaDevice **device)
{
    if (!device)
        return FAIL_NULL();
    *device = NULL;
    BarracudaDevice *opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = open_backend(options ? *options : (BarracudaOptions){0}, &opened->backend);
    if (status) {
        free(opened);
        return status;
    }
    opened->stack_bytes = DEFAULT_STACK_BYTES;
    opened->heap_bytes = DEFAULT_HEAP_BYTES;
    pthread_mutex_init(&opened->lock, NULL);
    memory_open(&opened->memory, opened->backend);
    output_open(&opened->output, opened->backend);
    opened->scheduler = scheduler_open(opened->backend, &opened->memory, &opened->output);
    if (!opened->scheduler) {
        barracuda_close(opened);
        return FAIL(BARRACUDA_OUT_OF_MEMORY, "the host cannot start another thread");
    }
    monitoring_await(opened->backend->monitor, opened->scheduler);
    *device = opened;
    return BARRACUDA_OK;
}

void barracuda_close(BarracudaDevice *device)
{
    if (!device)
        return;
    monitoring_await(device->backend->monitor, NULL);
    if (device->scheduler)
        scheduler_close(device->scheduler);
    for (BarracudaModule *module = device->modules, *next; module; module = next) {
        next = module->next;
        module_destroy(module);
    }
    output_close(&device->output);
    memory_close(&device->memory);
    device->backend->close(device->backend);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

BarracudaStatus barracuda_describe(BarracudaDevice *device, BarracudaDeviceInfo *info)
{
    if (!device || !info)
        return FAIL_NULL();
    device->backend->describe(device->backend, info);
    info->allocated_bytes = memory_device_bytes(&device->memory);
    return BARRACUDA_OK;
}

const Processor *device_processor(BarracudaDevice *device)
{
    return device->backend->processor(device->backend);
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
    Block block = {.kind = kind, .size = size};
    BarracudaStatus status = scheduler_status(device->scheduler);
    if (!status && size)
        status = memory_add(&device->memory, &block, 0);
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
    return memory_remove(&device->memory, address, 1 << MEMORY_DEVICE | 1 << MEMORY_HOST);
}

BarracudaStatus barracuda_copy(BarracudaDevice *device, void *to, const void *from, size_t size)
{
    Region region;
    BarracudaStatus status = barracuda_wait(device);
    if (status || !size)
        return status;
    Transfer transfer = linear_transfer(to, from, size);
    transfer.to.must_be_known = !memory_find(&device->memory, from, 1, &region);
    return memory_transfer(&device->memory, &transfer);
}

BarracudaStatus barracuda_wait(BarracudaDevice *device)
{
    return device ? scheduler_wait(device->scheduler) : FAIL_NULL();
}
