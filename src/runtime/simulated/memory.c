/* memory.c - the simulator's memory. Physical memory is a shared mapping, so that it can be at two addresses. */
#define _GNU_SOURCE /* NOLINT: for mremap and anonymous mappings */
#include "runtime/simulated/simulator.h"

#include "sim/sanitizer/host.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_ALIGNMENT = 256 };

/* What is behind a block that the simulator found room for. The room follows, unless the sanitizer has it. */
struct Allocation {
    Allocation *next;
    char *base;
};

typedef struct {
    char *bytes;
    size_t size;
} Physical;

static AllocationKind allocation_kind(const Block *block)
{
    static const AllocationKind kinds[] = {[MEMORY_DEVICE] = ALLOCATION_DEVICE,
                                           [MEMORY_HOST] = ALLOCATION_PINNED,
                                           [MEMORY_MANAGED] = ALLOCATION_MANAGED,
                                           [MEMORY_REGISTERED] = ALLOCATION_REGISTERED};
    switch (block->owner) {
    case OWNER_RUNTIME: return ALLOCATION_RUNTIME;
    case OWNER_DEVICE_MALLOC: return ALLOCATION_HEAP;
    case OWNER_GRAPH: return ALLOCATION_GRAPH;
    default: return kinds[block->kind];
    }
}

/* As on a GPU, new memory comes in whole units. */
static size_t reachable_size(const Block *block)
{
    return block->kind == MEMORY_REGISTERED ? block->size : align_up(block->size, BLOCK_ALIGNMENT);
}

static unsigned rights_of(Rights access, unsigned device)
{
    return (set_has(access.readers, device) ? SIM_READ : 0) | (set_has(access.writers, device) ? SIM_WRITE : 0);
}

BarracudaStatus simulator_permit(Backend *backend, const Block *block, Rights access)
{
    unsigned joining = block->kind == MEMORY_MAPPED ? SIM_JOINS_NEXT : 0;
    Monitor *monitor = ((Simulator *)backend)->monitor;
    void *bytes = sanitizer_is_on(monitor) ? sanitizer_bytes(monitor, block->device_address) : block->device_address;
    bool is_done = true;
    for (unsigned device = 0; device < backend->device_count; device++) {
        Sim *sim = ((Simulator *)backend)->devices[device].sim;
        unsigned before = rights_of(block->access, device), after = rights_of(access, device);
        if (after == before)
            continue;
        if (!after)
            is_done &= sim_withdraw(sim, (uintptr_t)block->device_address);
        else if (before)
            is_done &= sim_protect(sim, (uintptr_t)block->device_address, after | joining);
        else
            is_done &= sim_map_at(sim, (uintptr_t)block->device_address, bytes, reachable_size(block), after | joining);
    }
    return is_done ? BARRACUDA_OK : FAIL_NO_MEMORY();
}

/* A kernel's use of memory that the process does not have would crash it. */
static bool is_host_memory(char *address, size_t size)
{
    size_t offset = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    return !msync(pointer_to((uintptr_t)address - offset), offset + size, MS_ASYNC);
}

static BarracudaStatus find_room(Simulator *simulator, Block *block)
{
    char *own = block->kind == MEMORY_REGISTERED ? block->host_address : NULL;
    if (own && !is_host_memory(own, block->size))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%p is not the host's memory", (void *)own);
    bool is_checked = sanitizer_is_on(simulator->monitor);
    Allocation *allocation =
        calloc(1, sizeof *allocation + (own || is_checked ? 0 : reachable_size(block) + BLOCK_ALIGNMENT));
    if (!allocation)
        return FAIL_NO_MEMORY();
    if (is_checked)
        allocation->base = sanitizer_allocate(simulator->monitor, allocation_kind(block), own, block->size);
    else
        allocation->base = own ? own : aligned_pointer(allocation + 1, BLOCK_ALIGNMENT);
    if (!allocation->base) {
        free(allocation);
        return FAIL_NO_MEMORY();
    }
    block->handle = allocation;
    block->device_address = allocation->base;
    block->host_address = is_host_kind(block->kind) ? allocation->base : NULL;
    return BARRACUDA_OK;
}

/* With an old size of 0, mremap leaves the pages where they are too. */
static BarracudaStatus map_physical(const Block *block)
{
    const Physical *physical = block->handle;
    void *mapped = mremap(physical->bytes, 0, block->size, MREMAP_MAYMOVE | MREMAP_FIXED, block->device_address);
    return mapped == MAP_FAILED ? FAIL_NO_MEMORY() : BARRACUDA_OK;
}

BarracudaStatus simulator_allocate(Backend *backend, Block *block)
{
    if (block->kind == MEMORY_MAPPED)
        return map_physical(block);
    BarracudaStatus status = find_room((Simulator *)backend, block);
    if (status)
        return status;
    Block unreachable = *block;
    unreachable.access = (Rights){0, 0};
    if ((status = simulator_permit(backend, &unreachable, block->access)))
        simulator_release(backend, block);
    return status;
}

static bool is_in_reach(Simulator *simulator, const void *address)
{
    for (unsigned device = 0; device < simulator->backend.device_count; device++)
        if (sim_can_reach(simulator->devices[device].sim, (uintptr_t)address))
            return true;
    return false;
}

void simulator_collect(Simulator *simulator)
{
    pthread_mutex_lock(&simulator->memory_lock);
    for (Allocation **link = &simulator->released, *allocation; (allocation = *link);) {
        if (is_in_reach(simulator, allocation->base)) {
            link = &allocation->next;
        } else {
            *link = allocation->next;
            free(allocation);
        }
    }
    pthread_mutex_unlock(&simulator->memory_lock);
}

/* Addresses that were mapped are left writable, so that a kernel that still uses one cannot crash the process. */
static void *reserve(void *address, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    return mmap(address, size, address ? PROT_READ | PROT_WRITE : PROT_NONE, flags, -1, 0);
}

/* This never waits for a kernel, which could be one that waits for the caller. */
void simulator_release(Backend *backend, const Block *block)
{
    Simulator *simulator = (Simulator *)backend;
    Allocation *allocation = block->handle;
    simulator_permit(backend, block, (Rights){0, 0});
    if (block->kind == MEMORY_MAPPED) {
        reserve(block->device_address, block->size);
        return;
    }
    if (sanitizer_is_on(simulator->monitor))
        sanitizer_release(simulator->monitor, allocation->base);
    pthread_mutex_lock(&simulator->memory_lock);
    if (is_in_reach(simulator, allocation->base)) {
        allocation->next = simulator->released;
        simulator->released = allocation;
    } else {
        free(allocation);
    }
    pthread_mutex_unlock(&simulator->memory_lock);
}

BarracudaStatus simulator_reserve(Backend *backend, size_t size, char **address)
{
    (void)backend;
    *address = reserve(NULL, size);
    return *address == MAP_FAILED ? FAIL(BARRACUDA_OUT_OF_MEMORY, "there are not that many addresses") : BARRACUDA_OK;
}

void simulator_unreserve(Backend *backend, char *address, size_t size)
{
    (void)backend;
    munmap(address, size);
}

BarracudaStatus simulator_create_physical(Backend *backend, unsigned device, size_t size, void **physical)
{
    (void)backend;
    (void)device;
    Physical *created = malloc(sizeof *created);
    void *bytes = created ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        free(created);
        return FAIL_NO_MEMORY();
    }
    *created = (Physical){bytes, size};
    *physical = created;
    return BARRACUDA_OK;
}

void simulator_destroy_physical(Backend *backend, void *physical)
{
    (void)backend;
    munmap(((Physical *)physical)->bytes, ((Physical *)physical)->size);
    free(physical);
}
