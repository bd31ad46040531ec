/* backend.c - finding the GPUs, and what each of them is. */
#include "runtime/hsa/gpu.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LINK_HOPS = 8 };

static const Processor *processor_of(Backend *backend, unsigned device)
{
    return ((Hsa *)backend)->gpus[device].processor;
}

/* ROCr 6.1 locks a mutex that it has freed when it shuts down, which at times hangs. ROCr 6.3 does not. */
static bool can_shut_down(const HsaApi *api)
{
    enum { INTERFACE_OF_6_3 = 6 };
    uint16_t minor = 0;
    return !api->system_get_info(ROCR_AMD_SYSTEM_INFO_EXT_VERSION_MINOR, &minor) && minor >= INTERFACE_OF_6_3;
}

/* After a loss, shutting ROCr down would not return, and its queues still point to the GPUs. */
static void close_hsa(Backend *backend)
{
    Hsa *hsa = (Hsa *)backend;
    for (unsigned device = 0; device < backend->device_count; device++)
        hsa_stop(backend, device);
    if (hsa_is_lost())
        return;
    hsa_close_transfers(hsa);
    hsa_free_slabs(hsa);
    hsa_free_spare_fences(hsa);
    if (can_shut_down(&hsa->api))
        hsa->api.shut_down();
    for (Gpu *gpu = hsa->gpus; gpu < hsa->gpus + backend->device_count; gpu++) {
        pthread_mutex_destroy(&gpu->lock);
        pthread_mutex_destroy(&gpu->service_lock);
    }
    pthread_mutex_destroy(&hsa->spares_lock);
    pthread_mutex_destroy(&hsa->transfer_lock);
    free(hsa);
}

static const BackendCalls calls = {.close = close_hsa,
                                   .processor = processor_of,
                                   .available_bytes = hsa_available_bytes,
                                   .allocate = hsa_allocate,
                                   .release = hsa_release,
                                   .permit = hsa_permit,
                                   .migrate = hsa_migrate,
                                   .reserve = hsa_reserve,
                                   .unreserve = hsa_unreserve,
                                   .create_physical = hsa_create_physical,
                                   .destroy_physical = hsa_destroy_physical,
                                   .load = hsa_load,
                                   .unload = hsa_unload,
                                   .locate = hsa_locate,
                                   .open_queue = hsa_open_queue,
                                   .close_queue = hsa_close_queue,
                                   .submit = hsa_submit,
                                   .transfer = hsa_transfer,
                                   .is_passed = hsa_is_passed,
                                   .wait = hsa_wait,
                                   .time_of = hsa_time_of,
                                   .free_fence = hsa_free_fence,
                                   .failure = hsa_failure,
                                   .stop = hsa_stop};

typedef struct {
    HsaHandle agent;
    const Processor *processor;
    uint32_t compute_units;
} Found;

typedef struct {
    Hsa *hsa;
    Found gpus[MAX_DEVICES]; /* the one with the most compute units first, so an integrated GPU is not device 0 */
    unsigned count;
    char unsupported[ROCR_NAME_BYTES + 1];
} AgentSearch;

static HsaStatus visit_agent(HsaHandle agent, void *data)
{
    AgentSearch *search = data;
    Hsa *hsa = search->hsa;
    char name[ROCR_NAME_BYTES + 1] = "";
    uint32_t type;
    HsaStatus status = hsa->api.agent_get_info(agent, ROCR_AGENT_INFO_DEVICE, &type);
    if (status || (status = hsa->api.agent_get_info(agent, ROCR_AGENT_INFO_NAME, name)))
        return status;
    if (type == ROCR_DEVICE_TYPE_CPU && !hsa->cpu.handle)
        hsa->cpu = agent;
    if (type != ROCR_DEVICE_TYPE_GPU || search->count == MAX_DEVICES)
        return 0;
    Found found = {agent, processor_named(name), 0};
    if (!found.processor) {
        memcpy(search->unsupported, name, sizeof name);
        return 0;
    }
    status = hsa->api.agent_get_info(agent, ROCR_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &found.compute_units);
    unsigned place = search->count++;
    for (; place && search->gpus[place - 1].compute_units < found.compute_units; place--)
        search->gpus[place] = search->gpus[place - 1];
    search->gpus[place] = found;
    return status;
}

typedef struct {
    const HsaApi *api;
    uint32_t flag;
    HsaHandle pool;
} PoolSearch;

static HsaStatus visit_pool(HsaHandle pool, void *data)
{
    PoolSearch *search = data;
    uint32_t segment, flags;
    bool can_allocate;
    HsaStatus status = search->api->amd_memory_pool_get_info(pool, ROCR_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
    if (status || segment != ROCR_AMD_SEGMENT_GLOBAL)
        return status;
    status = search->api->amd_memory_pool_get_info(pool, ROCR_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    if (status || !(flags & search->flag))
        return status;
    status =
        search->api->amd_memory_pool_get_info(pool, ROCR_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, &can_allocate);
    if (status || !can_allocate)
        return status;
    search->pool = pool;
    return ROCR_STATUS_INFO_BREAK;
}

static BarracudaStatus find_pool(const HsaApi *api, HsaHandle agent, uint32_t flag, HsaHandle *pool)
{
    PoolSearch search = {api, flag, {0}};
    BarracudaStatus status = ROCR_CALL(api, amd_agent_iterate_memory_pools, agent, visit_pool, &search);
    *pool = search.pool;
    return status || pool->handle ? status
                                  : FAIL(BARRACUDA_DRIVER_ERROR, "ROCr lacks a memory pool with flag %u", flag);
}

static BarracudaStatus find_gpus(Hsa *hsa, const DeviceChoice *choice)
{
    AgentSearch search = {.hsa = hsa};
    BarracudaStatus status = ROCR_CALL(&hsa->api, iterate_agents, visit_agent, &search);
    if (status)
        return status;
    if (!search.count && search.unsupported[0])
        return FAIL(BARRACUDA_NO_DEVICE, "the GPU is a %s, which is neither GFX11 nor GFX12", search.unsupported);
    unsigned count = choice_count_present(choice, search.count);
    if (!count || !hsa->cpu.handle)
        return FAIL(BARRACUDA_NO_DEVICE, "ROCr finds no GFX11 or GFX12 GPU with the index %u", choice->indices[0]);
    for (unsigned i = 0; i < count; i++) {
        const Found *found = &search.gpus[choice->indices[i]];
        Gpu *gpu = &hsa->gpus[i];
        *gpu = (Gpu){.hsa = hsa, .ordinal = i, .agent = found->agent, .processor = found->processor};
        for (Ring *ring = gpu->rings; ring < gpu->rings + RING_COUNT; ring++)
            ring->gpu = gpu;
        pthread_mutex_init(&gpu->lock, NULL);
        pthread_mutex_init(&gpu->service_lock, NULL);
        hsa->agents[i] = found->agent;
        hsa->backend.facts[i].compute_units = found->compute_units;
    }
    hsa->backend.device_count = count;
    return BARRACUDA_OK;
}

static BarracudaStatus find_pools(Hsa *hsa)
{
    const HsaApi *api = &hsa->api;
    BarracudaStatus status = find_pool(api, hsa->cpu, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, &hsa->host_pool);
    if (!status)
        status = find_pool(api, hsa->cpu, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, &hsa->kernarg_pool);
    for (Gpu *gpu = hsa->gpus; gpu < hsa->gpus + hsa->backend.device_count && !status; gpu++)
        status = find_pool(api, gpu->agent, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, &gpu->pool);
    return status;
}

static bool is_integrated(const Processor *processor)
{
    return !strcmp(processor->name, "gfx1103") || !strncmp(processor->name, "gfx115", strlen("gfx115"));
}

/* ROCr gives "GPU-" and sixteen hexadecimal digits, which are the bytes of ours. */
static BarracudaStatus read_facts(const Gpu *gpu, DeviceFacts *facts, uint32_t *profile)
{
    const HsaApi *api = &gpu->hsa->api;
    char product[ROCR_NAME_BYTES + 1] = "", uuid[ROCR_NAME_BYTES] = "";
    uint32_t megahertz = 0, memory_megahertz = 0, location = 0, caches[4] = {0};
    const struct {
        uint32_t attribute;
        void *value;
    } queries[] = {{ROCR_AGENT_INFO_PROFILE, profile},
                   {ROCR_AGENT_INFO_CACHE_SIZE, caches},
                   {ROCR_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, &megahertz},
                   {ROCR_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY, &memory_megahertz},
                   {ROCR_AMD_AGENT_INFO_MEMORY_WIDTH, &facts->bus_bits},
                   {ROCR_AMD_AGENT_INFO_DOMAIN, &facts->pci_domain},
                   {ROCR_AMD_AGENT_INFO_BDFID, &location},
                   {ROCR_AMD_AGENT_INFO_UUID, uuid},
                   {ROCR_AMD_AGENT_INFO_PRODUCT_NAME, product}};
    BarracudaStatus status =
        ROCR_CALL(api, amd_memory_pool_get_info, gpu->pool, ROCR_AMD_MEMORY_POOL_INFO_SIZE, &facts->memory_bytes);
    for (size_t i = 0; i < COUNT_OF(queries) && !status; i++)
        status = ROCR_CALL(api, agent_get_info, gpu->agent, queries[i].attribute, queries[i].value);
    snprintf(facts->name, sizeof facts->name, "%.63s", product);
    memcpy(facts->uuid, uuid + strlen("GPU-"), sizeof facts->uuid);
    facts->clock_khz = megahertz * 1000;
    facts->memory_clock_khz = memory_megahertz * 1000;
    facts->l2_bytes = caches[1];
    facts->pci_bus = location >> 8 & 0xff;
    facts->pci_device = location >> 3 & 0x1f;
    facts->is_integrated = is_integrated(gpu->processor);
    return status;
}

/* A query that fails leaves the cautious answer. */
static void read_links(const Gpu *gpu, DeviceFacts *facts)
{
    const Hsa *hsa = gpu->hsa;
    HsaLink links[MAX_LINK_HOPS] = {{.type = 0}};
    uint32_t hops = 0;
    hsa->api.amd_agent_memory_pool_get_info(gpu->agent, hsa->host_pool, ROCR_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS,
                                            &hops);
    if (hops && hops <= MAX_LINK_HOPS)
        hsa->api.amd_agent_memory_pool_get_info(gpu->agent, hsa->host_pool, ROCR_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO,
                                                links);
    facts->has_bus_atomics = links[0].has_64_bit_atomics;
    for (const Gpu *peer = hsa->gpus; peer < hsa->gpus + hsa->backend.device_count; peer++) {
        uint32_t access = ROCR_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
        if (peer != gpu)
            hsa->api.amd_agent_memory_pool_get_info(gpu->agent, peer->pool, ROCR_AMD_AGENT_MEMORY_POOL_INFO_ACCESS,
                                                    &access);
        facts->peers |= (DeviceSet)(access != ROCR_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED) << peer->ordinal;
    }
}

static bool system_has(const HsaApi *api, uint32_t attribute)
{
    bool has = false;
    return !api->system_get_info(attribute, &has) && has;
}

static BarracudaStatus describe_all(Hsa *hsa)
{
    Backend *backend = &hsa->backend;
    hsa->has_svm = backend->keeps_host_addresses = system_has(&hsa->api, ROCR_AMD_SYSTEM_INFO_SVM_SUPPORTED);
    backend->maps_memory =
        hsa->api.amd_vmem_map && system_has(&hsa->api, ROCR_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED);
    BarracudaStatus status =
        ROCR_CALL(&hsa->api, system_get_info, ROCR_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &hsa->ticks_per_second);
    for (unsigned i = 0; i < backend->device_count && !status; i++) {
        status = read_facts(&hsa->gpus[i], &backend->facts[i], &hsa->gpus[i].profile);
        read_links(&hsa->gpus[i], &backend->facts[i]);
    }
    return status;
}

BarracudaStatus hsa_backend_open(const DeviceChoice *choice, Backend **backend, bool *has_gpu)
{
    Hsa *hsa = calloc(1, sizeof *hsa);
    *has_gpu = false;
    if (!hsa)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = hsa_api_start(&hsa->api, has_gpu);
    if (status) {
        free(hsa);
        return status;
    }
    hsa->backend = (Backend){.calls = &calls, .kind = BARRACUDA_DEVICE_HSA};
    pthread_mutex_init(&hsa->spares_lock, NULL);
    pthread_mutex_init(&hsa->transfer_lock, NULL);
    if ((status = find_gpus(hsa, choice)) || (status = find_pools(hsa)) || (status = describe_all(hsa))) {
        close_hsa(&hsa->backend);
        return status;
    }
    hsa_watch_for_faults(&hsa->api);
    *backend = &hsa->backend;
    return BARRACUDA_OK;
}
