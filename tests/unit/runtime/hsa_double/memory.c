/* Pools and memory. New memory holds garbage. */
#include "tests/unit/runtime/hsa_double/double.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POOL_BYTES = 1 << 30, GARBAGE = 0xcd };
enum { FINE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, COARSE = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED };

/* A pool's handle is its place here, from 1. Those that the loader must pass over come first. */
static const struct {
    uint64_t agent;
    hsa_amd_segment_t segment;
    uint32_t flags;
    bool can_allocate, is_usable;
    SpanKind kind;
} pools[] = {
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, COARSE, true, false, SPAN_HOST},
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, FINE, true, true, SPAN_HOST},
    {AGENT_CPU, HSA_AMD_SEGMENT_GLOBAL, FINE | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, true, true, SPAN_KERNARG},
    {AGENT_OLD_GPU, HSA_AMD_SEGMENT_GLOBAL, COARSE, true, false, SPAN_DEVICE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GROUP, COARSE, true, false, SPAN_DEVICE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GLOBAL, COARSE, false, false, SPAN_DEVICE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GLOBAL, FINE, true, false, SPAN_DEVICE},
    {AGENT_GPU, HSA_AMD_SEGMENT_GLOBAL, COARSE, true, true, SPAN_DEVICE},
};

static size_t whole_pages(size_t size)
{
    return align_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

static void protect(const Span *span, bool is_exposed)
{
    if (span->kind == SPAN_DEVICE || span->kind == SPAN_IMAGE)
        REQUIRE(!mprotect(span->base, whole_pages(span->size), is_exposed ? PROT_READ | PROT_WRITE : PROT_NONE));
}

void expose_device_memory(void)
{
    if (!state.exposures++)
        for (const Span *span = state.spans; span; span = span->next)
            protect(span, true);
}

void hide_device_memory(void)
{
    if (!--state.exposures)
        for (const Span *span = state.spans; span; span = span->next)
            protect(span, false);
}

/* Without a base, the span gets pages of its own. */
Span *span_create(SpanKind kind, char *base, size_t size)
{
    Span *span = object_create(sizeof *span);
    if (!base) {
        int zeros = open("/dev/zero", O_RDWR);
        REQUIRE(zeros >= 0);
        base = mmap(NULL, whole_pages(size), PROT_READ | PROT_WRITE, MAP_PRIVATE, zeros, 0);
        close(zeros);
        REQUIRE(base != MAP_FAILED);
        memset(base, kind == SPAN_IMAGE ? 0 : GARBAGE, size);
    }
    *span = (Span){state.spans, kind, base, size, false};
    protect(span, state.exposures > 0);
    return state.spans = span;
}

void span_give_to_gpu(Span *span)
{
    size_t size = span->kind == SPAN_LOCKED ? span->size : whole_pages(span->size);
    REQUIRE(!span->is_for_gpu && sim_map(state.sim, span->base, size, SIM_READ | SIM_WRITE));
    span->is_for_gpu = true;
}

void span_destroy(Span *span)
{
    Span **link = &state.spans;
    while (*link != span)
        link = &(*link)->next;
    *link = span->next;
    leave(HSA_STATUS_SUCCESS);
    if (span->is_for_gpu)
        sim_unmap(state.sim, span->base);
    enter();
    if (span->kind != SPAN_LOCKED)
        munmap(span->base, whole_pages(span->size));
    object_destroy(span);
}

Span *span_holding(const void *address, size_t size)
{
    for (Span *span = state.spans; span; span = span->next)
        if ((uintptr_t)address - (uintptr_t)span->base < span->size)
            return size <= span->size - ((uintptr_t)address - (uintptr_t)span->base) ? span : NULL;
    return NULL;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
                                                hsa_status_t (*callback)(hsa_amd_memory_pool_t memory_pool, void *data),
                                                void *data)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    hsa_status_t status = leave(HSA_STATUS_SUCCESS);
    for (size_t i = 0; i < COUNT_OF(pools) && !status; i++)
        if (pools[i].agent == agent.handle)
            status = callback((hsa_amd_memory_pool_t){i + 1}, data);
    return status;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t memory_pool, hsa_amd_memory_pool_info_t attribute,
                                          void *value)
{
    size_t index = memory_pool.handle - 1;
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(index < COUNT_OF(pools));
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT: *(hsa_amd_segment_t *)value = pools[index].segment; break;
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS: *(uint32_t *)value = pools[index].flags; break;
    case HSA_AMD_MEMORY_POOL_INFO_SIZE: *(size_t *)value = POOL_BYTES; break;
    default:
        REQUIRE(attribute == HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED);
        *(bool *)value = pools[index].can_allocate;
    }
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t memory_pool, size_t size, uint32_t flags, void **ptr)
{
    size_t index = memory_pool.handle - 1;
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(index < COUNT_OF(pools) && pools[index].is_usable && size && !flags);
    if (size >= POOL_BYTES)
        return leave(HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    Span *span = span_create(pools[index].kind, NULL, size);
    if (span->kind == SPAN_DEVICE)
        span_give_to_gpu(span);
    *ptr = span->base;
    return leave(HSA_STATUS_SUCCESS);
}

static Span *span_starting_at(const void *address)
{
    Span *span = span_holding(address, 1);
    REQUIRE(span && span->base == address);
    return span;
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr)
{
    enter();
    Span *span = span_starting_at(ptr);
    REQUIRE(span->kind != SPAN_LOCKED && span->kind != SPAN_IMAGE);
    span_destroy(span);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t num_agents, const hsa_agent_t *agents, const uint32_t *flags,
                                         const void *ptr)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(num_agents == 1 && agents->handle == AGENT_GPU && !flags);
    span_give_to_gpu(span_starting_at(ptr));
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size, hsa_agent_t *agents, int num_agent, void **agent_ptr)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(host_ptr && size && num_agent == 1 && agents->handle == AGENT_GPU);
    span_give_to_gpu(span_create(SPAN_LOCKED, host_ptr, size));
    *agent_ptr = host_ptr;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_memory_unlock(void *host_ptr)
{
    enter();
    Span *span = span_starting_at(host_ptr);
    REQUIRE(span->kind == SPAN_LOCKED);
    span_destroy(span);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_memory_copy(void *dst, const void *src, size_t size)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(span_holding(dst, size) || span_holding(src, size));
    expose_device_memory();
    memmove(dst, src, size);
    hide_device_memory();
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_memory_fill(void *ptr, uint32_t value, size_t count)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE((uintptr_t)ptr % sizeof value == 0 && span_holding(ptr, count * sizeof value));
    expose_device_memory();
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)ptr)[i] = value;
    hide_device_memory();
    return leave(HSA_STATUS_SUCCESS);
}
