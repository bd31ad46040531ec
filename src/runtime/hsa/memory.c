/* memory.c - allocating through ROCr. All memory that the host shares is fine-grained, so it is coherent while kernels
 * run. Managed memory is the host's own pages, which the driver maps and can move, where it has SVM; else it is pinned.
 */
#define _DEFAULT_SOURCE /* NOLINT: for anonymous mappings */
#include "runtime/hsa/gpu.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The driver takes two calls for each allocation of the host's memory, so small ones share slabs. */
enum { SMALLEST_BYTES = 256, LARGEST_SMALL_BYTES = SMALLEST_BYTES << (SIZE_CLASSES - 1), SLAB_BYTES = 1 << 20 };

BarracudaStatus hsa_allocate_host(Hsa *hsa, HsaHandle pool, size_t size, char **address)
{
    void *memory;
    BarracudaStatus status = ROCR_CALL(&hsa->api, amd_memory_pool_allocate, pool, size, 0, &memory);
    if (status)
        return status;
    status = ROCR_CALL(&hsa->api, amd_agents_allow_access, hsa->backend.device_count, hsa->agents, NULL, memory);
    if (status)
        hsa->api.amd_memory_pool_free(memory);
    else
        *address = memory;
    return status;
}

static BarracudaStatus allocate_shared(Hsa *hsa, bool can_move, size_t size, char **address)
{
    if (!can_move)
        return hsa_allocate_host(hsa, hsa->host_pool, size, address);
    HsaSvmAttribute attributes[MAX_DEVICES + 1] = {
        {ROCR_AMD_SVM_ATTRIB_GLOBAL_FLAG, ROCR_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED}};
    size_t count = hsa->backend.device_count;
    for (size_t i = 0; i < count; i++)
        attributes[i + 1] = (HsaSvmAttribute){ROCR_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE, hsa->agents[i].handle};
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = ROCR_CALL(&hsa->api, amd_svm_attributes_set, pages, size, attributes, count + 1);
    if (status)
        munmap(pages, size);
    else
        *address = pages;
    return status;
}

static void free_shared(Hsa *hsa, bool can_move, size_t size, char *address)
{
    if (can_move)
        munmap(address, size);
    else
        hsa->api.amd_memory_pool_free(address);
}

static bool can_move(const Hsa *hsa, const Block *block)
{
    return block->kind == MEMORY_MANAGED && hsa->has_svm;
}

static unsigned class_number(const Block *block)
{
    return bit_length((block->size - 1) / SMALLEST_BYTES);
}

static SizeClass *class_of(Hsa *hsa, const Block *block)
{
    return &(can_move(hsa, block) ? hsa->small_managed : hsa->small_pinned)[class_number(block)];
}

static bool resize(char ***array, size_t count)
{
    char **resized = (char **)realloc((void *)*array, count * sizeof *resized);
    if (resized)
        *array = resized;
    return resized != NULL;
}

static BarracudaStatus add_slab(Hsa *hsa, const Block *block, SizeClass *sized)
{
    size_t size = (size_t)SMALLEST_BYTES << class_number(block), count = sized->slab_count + 1;
    char *slab;
    if (is_power_of_two(count) &&
        (!resize(&sized->slabs, 2 * count) || !resize(&sized->free, 2 * count * (SLAB_BYTES / size))))
        return FAIL_NO_MEMORY();
    BarracudaStatus status = allocate_shared(hsa, can_move(hsa, block), SLAB_BYTES, &slab);
    if (status)
        return status;
    sized->slabs[sized->slab_count++] = slab;
    for (size_t end = SLAB_BYTES; end; end -= size)
        sized->free[sized->free_count++] = slab + end - size;
    return BARRACUDA_OK;
}

static void free_classes(Hsa *hsa, SizeClass *classes, bool can_move)
{
    for (SizeClass *sized = classes; sized < classes + SIZE_CLASSES; sized++) {
        for (size_t i = 0; i < sized->slab_count; i++)
            free_shared(hsa, can_move, SLAB_BYTES, sized->slabs[i]);
        free((void *)sized->slabs);
        free((void *)sized->free);
    }
}

void hsa_free_slabs(Hsa *hsa)
{
    free_classes(hsa, hsa->small_pinned, false);
    free_classes(hsa, hsa->small_managed, true);
}

static BarracudaStatus allocate_on_host(Hsa *hsa, Block *block)
{
    if (block->size > LARGEST_SMALL_BYTES)
        return allocate_shared(hsa, can_move(hsa, block), block->size, &block->host_address);
    SizeClass *sized = class_of(hsa, block);
    BarracudaStatus status = sized->free_count ? BARRACUDA_OK : add_slab(hsa, block, sized);
    if (!status)
        block->host_address = sized->free[--sized->free_count];
    return status;
}

static BarracudaStatus allocate_on_gpu(Hsa *hsa, Block *block)
{
    void *address = NULL;
    BarracudaStatus status =
        ROCR_CALL(&hsa->api, amd_memory_pool_allocate, hsa->gpus[block->device].pool, block->size, 0, &address);
    block->device_address = address;
    bool has_peers = block->access.readers != 1U << block->device;
    if (!status && has_peers && (status = hsa_permit(&hsa->backend, block, block->access)))
        hsa->api.amd_memory_pool_free(address);
    return status;
}

static HsaHandle physical_of(const void *handle)
{
    return (HsaHandle){(uintptr_t)handle};
}

static char *hold_addresses(char *wanted, size_t size)
{
    return mmap(wanted, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static void hold_again(const Block *block)
{
    char *held = hold_addresses(block->device_address, block->size);
    if (held != MAP_FAILED && held != block->device_address)
        munmap(held, block->size);
}

/* ROCr commits the host's memory for all that it reserves, and programs reserve more than the host has. So we hold the
 * addresses ourselves, and hand it only the piece that is being mapped. */
static BarracudaStatus map_physical(Hsa *hsa, const Block *block)
{
    void *piece = NULL;
    munmap(block->device_address, block->size);
    BarracudaStatus status =
        ROCR_CALL(&hsa->api, amd_vmem_address_reserve, &piece, block->size, (uintptr_t)block->device_address, 0);
    if (!status && piece != block->device_address)
        status = FAIL(BARRACUDA_OUT_OF_MEMORY, "ROCr would not reserve the address %p", (void *)block->device_address);
    if (!status)
        status = ROCR_CALL(&hsa->api, amd_vmem_map, piece, block->size, 0, physical_of(block->handle), 0);
    if (status && piece)
        hsa->api.amd_vmem_address_free(piece, block->size);
    if (status)
        hold_again(block);
    return status;
}

static void unmap_physical(Hsa *hsa, const Block *block)
{
    hsa->api.amd_vmem_unmap(block->device_address, block->size);
    hsa->api.amd_vmem_address_free(block->device_address, block->size);
    hold_again(block);
}

BarracudaStatus hsa_allocate(Backend *backend, Block *block)
{
    Hsa *hsa = (Hsa *)backend;
    void *address = NULL;
    BarracudaStatus status;
    switch (block->kind) {
    case MEMORY_DEVICE: return allocate_on_gpu(hsa, block);
    case MEMORY_MAPPED: return map_physical(hsa, block);
    case MEMORY_REGISTERED:
        status = ROCR_CALL(&hsa->api, amd_memory_lock_to_pool, block->host_address, block->size, hsa->agents,
                           (int)backend->device_count, hsa->host_pool, 0, &address);
        block->device_address = address;
        return status;
    default:
        status = allocate_on_host(hsa, block);
        block->device_address = block->host_address;
        return status;
    }
}

void hsa_release(Backend *backend, const Block *block)
{
    Hsa *hsa = (Hsa *)backend;
    if (block->kind == MEMORY_DEVICE)
        hsa->api.amd_memory_pool_free(block->device_address);
    else if (block->kind == MEMORY_MAPPED)
        unmap_physical(hsa, block);
    else if (block->kind == MEMORY_REGISTERED)
        hsa->api.amd_memory_unlock(block->host_address);
    else if (block->size > LARGEST_SMALL_BYTES)
        free_shared(hsa, can_move(hsa, block), block->size, block->host_address);
    else
        class_of(hsa, block)->free[class_of(hsa, block)->free_count++] = block->host_address;
}

/* ROCr takes access away from any GPU that a call leaves out, so each call names them all. */
BarracudaStatus hsa_permit(Backend *backend, const Block *block, Rights access)
{
    Hsa *hsa = (Hsa *)backend;
    HsaHandle agents[MAX_DEVICES];
    HsaAccess accesses[MAX_DEVICES];
    uint32_t count = 0;
    for (unsigned device = 0; device < backend->device_count; device++) {
        uint32_t permission = set_has(access.writers, device) ? ROCR_ACCESS_PERMISSION_RW : ROCR_ACCESS_PERMISSION_RO;
        bool reads = set_has(access.readers, device);
        if (!reads && !(block->kind == MEMORY_MAPPED && set_has(block->access.readers, device)))
            continue;
        agents[count] = hsa->agents[device];
        accesses[count++] = (HsaAccess){reads ? permission : 0, hsa->agents[device]};
    }
    if (block->kind != MEMORY_MAPPED)
        return ROCR_CALL(&hsa->api, amd_agents_allow_access, count, agents, NULL, block->device_address);
    return count ? ROCR_CALL(&hsa->api, amd_vmem_set_access, block->device_address, block->size, accesses, count)
                 : BARRACUDA_OK;
}

/* This is a hint, so a failure only leaves the memory where it was. */
void hsa_migrate(Backend *backend, void *address, size_t size, unsigned device)
{
    Hsa *hsa = (Hsa *)backend;
    GpuFence *done;
    if (!hsa->has_svm || gpu_create_fence(&hsa->gpus[device == THE_HOST ? 0 : device], &done))
        return;
    HsaHandle agent = device == THE_HOST ? hsa->cpu : hsa->agents[device];
    if (!hsa->api.amd_svm_prefetch_async(address, size, agent, 0, NULL, done->signal))
        for (double start = 0; !hsa_is_passed(&done->fence);)
            pause_politely(&start);
    fence_release(&done->fence);
}

size_t hsa_available_bytes(Backend *backend, unsigned device)
{
    Hsa *hsa = (Hsa *)backend;
    uint64_t bytes;
    return hsa->api.agent_get_info(hsa->agents[device], ROCR_AMD_AGENT_INFO_MEMORY_AVAIL, &bytes) ? SIZE_MAX : bytes;
}

/* Far below where the kernel places other mappings, so that no thread takes a piece while it changes hands. */
BarracudaStatus hsa_reserve(Backend *backend, size_t size, char **address)
{
    static uint64_t used; /* atomic */
    const uint64_t start = 1ULL << 44, span = 1ULL << 45;
    (void)backend;
    *address = hold_addresses(pointer_to(start + __atomic_fetch_add(&used, size, __ATOMIC_RELAXED) % span), size);
    return *address == MAP_FAILED ? FAIL_NO_MEMORY() : BARRACUDA_OK;
}

void hsa_unreserve(Backend *backend, char *address, size_t size)
{
    (void)backend;
    munmap(address, size);
}

BarracudaStatus hsa_create_physical(Backend *backend, unsigned device, size_t size, void **physical)
{
    Hsa *hsa = (Hsa *)backend;
    HsaHandle created = {0};
    BarracudaStatus status = ROCR_CALL(&hsa->api, amd_vmem_handle_create, hsa->gpus[device].pool, size, 0, 0, &created);
    *physical = pointer_to(created.handle);
    return status;
}

void hsa_destroy_physical(Backend *backend, void *physical)
{
    ((Hsa *)backend)->api.amd_vmem_handle_release(physical_of(physical));
}
