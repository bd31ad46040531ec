/* The simulator as a device. Its memory is the host's. */
#include "runtime/loader/backend.h"

#include "runtime/loader/monitoring.h"
#include "sim/sanitizer/host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_ALIGNMENT = 256, IMAGE_ALIGNMENT = 4096, NOMINAL_CLOCK_KHZ = 1000000 };

typedef struct Mapping {
    struct Mapping *previous, *next;
    struct Mapping *next_spare;
    void *allocation; /* NULL for the caller's memory, and for the sanitizer's */
    char *base;
    size_t size;
} Mapping;

typedef struct {
    Backend backend;
    pthread_mutex_t lock;
    Sim *sim;
    const Processor *processor;
    bool is_settled; /* neither of those two changes any more */
    bool is_cancelled;
    Mapping *mappings;
    Mapping *spare_kernargs; /* kept mapped, since unmapping waits for other streams' kernels */
} Simulator;

typedef struct {
    const Hsaco *object;
    char *base;
    uint32_t mapped_count;
} Image;

static char *aligned(void *allocation, size_t alignment)
{
    return (char *)allocation + (align_up((uintptr_t)allocation, alignment) - (uintptr_t)allocation);
}

static AllocationKind allocation_kind(const Block *block)
{
    static const AllocationKind kinds[] = {[MEMORY_DEVICE] = ALLOCATION_DEVICE,
                                           [MEMORY_HOST] = ALLOCATION_PINNED,
                                           [MEMORY_MANAGED] = ALLOCATION_MANAGED,
                                           [MEMORY_REGISTERED] = ALLOCATION_REGISTERED};
    if (block->owner != OWNER_PROGRAM)
        return block->owner == OWNER_RUNTIME ? ALLOCATION_RUNTIME : ALLOCATION_HEAP;
    return kinds[block->kind];
}

static void find_memory(Monitor *monitor, Mapping *mapping, const Block *block)
{
    char *own = block->host_address;
    mapping->size = own ? block->size : align_up(block->size, BLOCK_ALIGNMENT);
    if (sanitizer_is_on(monitor)) {
        mapping->base = sanitizer_allocate(monitor, allocation_kind(block), own, block->size);
        return;
    }
    mapping->allocation = own ? NULL : calloc(1, mapping->size + BLOCK_ALIGNMENT);
    mapping->base = mapping->allocation ? aligned(mapping->allocation, BLOCK_ALIGNMENT) : own;
}

static void free_mapping(Monitor *monitor, Mapping *mapping)
{
    if (mapping->base && sanitizer_is_on(monitor))
        sanitizer_release(monitor, mapping->base);
    free(mapping->allocation);
    free(mapping);
}

/* Maps the caller's memory if the block has a host address, or else new memory. As on a GPU, that comes in whole units.
 */
static Mapping *map(Simulator *simulator, const Block *block)
{
    Mapping *mapping = calloc(1, sizeof *mapping);
    if (!mapping)
        return NULL;
    find_memory(simulator->backend.monitor, mapping, block);
    pthread_mutex_lock(&simulator->lock);
    if (mapping->base && sim_map(simulator->sim, mapping->base, mapping->size, SIM_READ | SIM_WRITE)) {
        mapping->next = simulator->mappings;
        if (mapping->next)
            mapping->next->previous = mapping;
        simulator->mappings = mapping;
    } else {
        free_mapping(simulator->backend.monitor, mapping);
        mapping = NULL;
    }
    pthread_mutex_unlock(&simulator->lock);
    return mapping;
}

static void unmap(Simulator *simulator, Mapping *mapping)
{
    pthread_mutex_lock(&simulator->lock);
    *(mapping->previous ? &mapping->previous->next : &simulator->mappings) = mapping->next;
    if (mapping->next)
        mapping->next->previous = mapping->previous;
    bool may_wait = simulator->is_settled;
    if (!may_wait)
        sim_unmap(simulator->sim, mapping->base);
    pthread_mutex_unlock(&simulator->lock);
    if (may_wait)
        sim_unmap(simulator->sim, mapping->base);
    free_mapping(simulator->backend.monitor, mapping);
}

/* A kernel's use of memory that the process does not have would crash it. */
static bool is_host_memory(char *address, size_t size)
{
    size_t offset = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    return !msync(pointer_to((uintptr_t)address - offset), offset + size, MS_ASYNC);
}

static BarracudaStatus allocate(Backend *backend, Block *block)
{
    if (block->kind == MEMORY_REGISTERED && !is_host_memory(block->host_address, block->size))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%p is not the host's memory", (void *)block->host_address);
    Mapping *mapping = map((Simulator *)backend, block);
    if (!mapping)
        return FAIL_NO_MEMORY();
    block->handle = mapping;
    block->device_address = mapping->base;
    block->host_address = block->kind == MEMORY_DEVICE ? NULL : mapping->base;
    return BARRACUDA_OK;
}

static void release(Backend *backend, const Block *block)
{
    unmap((Simulator *)backend, block->handle);
}

static BarracudaStatus copy(Backend *backend, void *to, const void *from, size_t size)
{
    (void)backend;
    memmove(to, from, size);
    return BARRACUDA_OK;
}

static BarracudaStatus fill(Backend *backend, uint32_t *to, uint32_t word, size_t count)
{
    (void)backend;
    for (size_t i = 0; i < count; i++)
        to[i] = word;
    return BARRACUDA_OK;
}

/* No kernel has run yet, so the memory can move to a new simulator. */
static BarracudaStatus become(Simulator *simulator, const Processor *processor)
{
    Sim *sim = sim_create(processor, 0);
    if (!sim)
        return FAIL_NO_MEMORY();
    sim_attach(sim, simulator->backend.monitor);
    for (Mapping *mapping = simulator->mappings; mapping; mapping = mapping->next) {
        if (!sim_map(sim, mapping->base, mapping->size, SIM_READ | SIM_WRITE)) {
            sim_destroy(sim);
            return FAIL_NO_MEMORY();
        }
    }
    if (simulator->sim)
        sim_destroy(simulator->sim);
    simulator->sim = sim;
    simulator->processor = processor;
    return BARRACUDA_OK;
}

static BarracudaStatus settle(Simulator *simulator, const Processor *processor)
{
    BarracudaStatus status = BARRACUDA_OK;
    pthread_mutex_lock(&simulator->lock);
    if (!simulator->is_settled && simulator->processor != processor)
        status = become(simulator, processor);
    simulator->is_settled = !status;
    pthread_mutex_unlock(&simulator->lock);
    return status;
}

static void unload(Backend *backend, void *handle)
{
    Image *image = handle;
    if (backend->monitor)
        monitor_remove_image(backend->monitor, (uintptr_t)image->base);
    for (uint32_t i = 0; i < image->mapped_count; i++)
        if (image->object->segments[i].size)
            sim_unmap(((Simulator *)backend)->sim, image->base + image->object->segments[i].address);
    free(image);
}

static bool map_segment(Sim *sim, const Image *image, uint32_t index)
{
    const Hsaco *object = image->object;
    const HsacoSegment *segment = &object->segments[index];
    unsigned access = SIM_READ | (segment->is_executable ? SIM_EXECUTE : segment->is_writable ? SIM_WRITE : 0);
    /* A wide scalar load may read past the last variable. */
    uint64_t end = segment->address + segment->size + (segment->is_executable ? 0 : KERNARG_PADDING);
    if (index + 1 < object->segment_count)
        end = MIN(end, segment[1].address);
    return !segment->size || sim_map(sim, image->base + segment->address, end - segment->address, access);
}

static size_t memory_bytes(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE);
}

static BarracudaStatus load(Backend *backend, const Hsaco *object, void **handle)
{
    Simulator *simulator = (Simulator *)backend;
    BarracudaStatus status = settle(simulator, object->processor);
    if (status || (status = backend_check_processor(object, simulator->processor)))
        return status;
    size_t size = sizeof(Image) + IMAGE_ALIGNMENT + object->image_size + KERNARG_PADDING;
    Image *image = size <= memory_bytes() ? calloc(1, size) : NULL;
    if (!image)
        return FAIL_NO_MEMORY();
    *image = (Image){object, aligned(image + 1, IMAGE_ALIGNMENT), 0};
    hsaco_load_image(object, (uint8_t *)image->base, (uintptr_t)image->base);
    for (; image->mapped_count < object->segment_count; image->mapped_count++) {
        if (!map_segment(simulator->sim, image, image->mapped_count)) {
            unload(backend, image);
            return FAIL_NO_MEMORY();
        }
    }
    if (backend->monitor && !monitor_add_image(backend->monitor, object, (uintptr_t)image->base)) {
        unload(backend, image);
        return FAIL_NO_MEMORY();
    }
    *handle = image;
    return BARRACUDA_OK;
}

static BarracudaStatus locate(Backend *backend, void *image, const HsacoDefinition *definition, uint64_t *address)
{
    (void)backend;
    *address = (uintptr_t)((Image *)image)->base + definition->address;
    return BARRACUDA_OK;
}

static BarracudaStatus status_for(SimStatus status)
{
    switch (status) {
    case SIM_OK: return BARRACUDA_OK;
    case SIM_BAD_ADDRESS: return BARRACUDA_ILLEGAL_ADDRESS;
    case SIM_MISALIGNED: return BARRACUDA_MISALIGNED_ADDRESS;
    case SIM_STACK_OVERFLOW: return BARRACUDA_STACK_OVERFLOW;
    case SIM_ILLEGAL_INSTRUCTION: return BARRACUDA_ILLEGAL_INSTRUCTION;
    case SIM_TRAP: return BARRACUDA_TRAP;
    default: return BARRACUDA_LAUNCH_FAILED;
    }
}

static BarracudaStatus run_one(Simulator *simulator, const Dispatch *dispatch, char *kernarg)
{
    pthread_mutex_lock(&simulator->lock);
    bool is_cancelled = simulator->is_cancelled;
    pthread_mutex_unlock(&simulator->lock);
    if (is_cancelled)
        return FAIL(BARRACUDA_LAUNCH_FAILED, "the launch was abandoned");
    SimDispatch packet = {.descriptor = dispatch->descriptor,
                          .kernarg = (uintptr_t)kernarg,
                          .lds_bytes = dispatch->lds_bytes,
                          .scratch_bytes = dispatch->scratch_bytes};
    memcpy(packet.grid, dispatch->grid, sizeof packet.grid);
    memcpy(packet.block, dispatch->block, sizeof packet.block);
    memcpy(kernarg, dispatch->kernarg, dispatch->kernarg_bytes);
    SimFault fault = {0};
    BarracudaStatus status = status_for(sim_run_in_order(simulator->sim, &packet, dispatch->order, &fault));
    return status ? FAIL(status, "kernel %s: %s", dispatch->kernel_name, fault.text) : BARRACUDA_OK;
}

static BarracudaStatus run(Backend *backend, const Dispatch *first)
{
    Simulator *simulator = (Simulator *)backend;
    pthread_mutex_lock(&simulator->lock);
    Mapping *kernarg = simulator->spare_kernargs;
    if (kernarg)
        simulator->spare_kernargs = kernarg->next_spare;
    pthread_mutex_unlock(&simulator->lock);
    const Block block = {.kind = MEMORY_HOST, .owner = OWNER_RUNTIME, .size = MAX_KERNARG_BYTES + KERNARG_PADDING};
    if (!kernarg && !(kernarg = map(simulator, &block)))
        return FAIL_NO_MEMORY();

    BarracudaStatus status = BARRACUDA_OK;
    for (const Dispatch *dispatch = first; dispatch && !status; dispatch = dispatch->next)
        status = run_one(simulator, dispatch, kernarg->base);

    pthread_mutex_lock(&simulator->lock);
    kernarg->next_spare = simulator->spare_kernargs;
    simulator->spare_kernargs = kernarg;
    pthread_mutex_unlock(&simulator->lock);
    return status;
}

static void cancel(Backend *backend)
{
    Simulator *simulator = (Simulator *)backend;
    pthread_mutex_lock(&simulator->lock);
    simulator->is_cancelled = true;
    sim_cancel(simulator->sim);
    pthread_mutex_unlock(&simulator->lock);
}

static const Processor *current_processor(Backend *backend)
{
    Simulator *simulator = (Simulator *)backend;
    pthread_mutex_lock(&simulator->lock);
    const Processor *processor = simulator->processor;
    pthread_mutex_unlock(&simulator->lock);
    return processor;
}

static void describe(Backend *backend, BarracudaDeviceInfo *info)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *info = (BarracudaDeviceInfo){.kind = BARRACUDA_DEVICE_SIMULATOR,
                                  .processor = current_processor(backend)->name,
                                  .compute_units = 2 * (unsigned)MAX(cores, 1), /* a thread stands for a WGP */
                                  .clock_khz = NOMINAL_CLOCK_KHZ,
                                  .memory_bytes = memory_bytes()};
    snprintf(info->name, sizeof info->name, "barracuda simulator (%s)", info->processor);
}

static void close_simulator(Backend *backend)
{
    Simulator *simulator = (Simulator *)backend;
    sim_destroy(simulator->sim);
    monitoring_close(simulator->backend.monitor);
    for (Mapping *mapping = simulator->mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        free(mapping->allocation);
        free(mapping);
    }
    pthread_mutex_destroy(&simulator->lock);
    free(simulator);
}

BarracudaStatus sim_backend_open(const Processor *processor, unsigned monitored, Backend **backend)
{
    Simulator *simulator = calloc(1, sizeof *simulator);
    if (!simulator)
        return FAIL_NO_MEMORY();
    Monitor *monitor = monitored ? monitoring_open(monitored) : NULL;
    simulator->backend = (Backend){
        close_simulator, describe, current_processor, allocate, release, copy, fill, load, unload, locate, run,
        cancel,          monitor};
    if ((monitored && !monitor) || become(simulator, processor ? processor : processor_at(0))) {
        monitoring_close(monitor);
        free(simulator);
        return FAIL_NO_MEMORY();
    }
    simulator->is_settled = processor != NULL;
    pthread_mutex_init(&simulator->lock, NULL);
    *backend = &simulator->backend;
    return BARRACUDA_OK;
}
