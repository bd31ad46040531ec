/* A GPU as a device: finding it, its memory and its code. */
#include "runtime/hsa/gpu.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    HsaHandle reader, executable;
} Image;

BarracudaStatus gpu_allocate_host(Gpu *gpu, HsaHandle pool, size_t size, char **address)
{
    void *memory;
    BarracudaStatus status = ROCR_CALL(&gpu->api, amd_memory_pool_allocate, pool, size, 0, &memory);
    if (status)
        return status;
    status = ROCR_CALL(&gpu->api, amd_agents_allow_access, 1, &gpu->agent, NULL, memory);
    if (status)
        gpu->api.amd_memory_pool_free(memory);
    else
        *address = memory;
    return status;
}

static BarracudaStatus allocate(Backend *backend, Block *block)
{
    Gpu *gpu = (Gpu *)backend;
    void *address = NULL;
    BarracudaStatus status;
    if (block->kind == MEMORY_DEVICE) {
        status = ROCR_CALL(&gpu->api, amd_memory_pool_allocate, gpu->device_pool, block->size, 0, &address);
    } else if (block->kind == MEMORY_REGISTERED) {
        status = ROCR_CALL(&gpu->api, amd_memory_lock, block->host_address, block->size, &gpu->agent, 1, &address);
    } else {
        status = gpu_allocate_host(gpu, gpu->host_pool, block->size, &block->host_address);
        address = block->host_address;
    }
    block->device_address = address;
    return status;
}

static void release(Backend *backend, const Block *block)
{
    Gpu *gpu = (Gpu *)backend;
    if (block->kind == MEMORY_REGISTERED)
        gpu->api.amd_memory_unlock(block->host_address);
    else
        gpu->api.amd_memory_pool_free(block->device_address);
}

static BarracudaStatus copy(Backend *backend, void *to, const void *from, size_t size)
{
    return ROCR_CALL(&((Gpu *)backend)->api, memory_copy, to, from, size);
}

static BarracudaStatus fill(Backend *backend, uint32_t *to, uint32_t word, size_t count)
{
    return ROCR_CALL(&((Gpu *)backend)->api, amd_memory_fill, to, word, count);
}

static void unload(Backend *backend, void *handle)
{
    Gpu *gpu = (Gpu *)backend;
    Image *image = handle;
    if (image->executable.handle)
        gpu->api.executable_destroy(image->executable);
    if (image->reader.handle)
        gpu->api.code_object_reader_destroy(image->reader);
    free(image);
}

static BarracudaStatus fill_image(Gpu *gpu, const Hsaco *object, Image *image)
{
    const HsaApi *api = &gpu->api;
    BarracudaStatus status =
        ROCR_CALL(api, code_object_reader_create_from_memory, object->file, object->file_size, &image->reader);
    if (!status)
        status = ROCR_CALL(api, executable_create_alt, gpu->profile, ROCR_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                           &image->executable);
    if (!status)
        status =
            ROCR_CALL(api, executable_load_agent_code_object, image->executable, gpu->agent, image->reader, NULL, NULL);
    return status ? status : ROCR_CALL(api, executable_freeze, image->executable, NULL);
}

static BarracudaStatus load(Backend *backend, const Hsaco *object, void **handle)
{
    Gpu *gpu = (Gpu *)backend;
    BarracudaStatus status = backend_check_processor(object, gpu->processor);
    if (status)
        return status;
    Image *image = calloc(1, sizeof *image);
    if (!image)
        return FAIL_NO_MEMORY();
    status = fill_image(gpu, object, image);
    if (status)
        unload(backend, image);
    else
        *handle = image;
    return status;
}

static BarracudaStatus locate(Backend *backend, void *image, const HsacoDefinition *definition, uint64_t *address)
{
    Gpu *gpu = (Gpu *)backend;
    HsaHandle symbol;
    uint32_t attribute = hsaco_is_descriptor(definition) ? ROCR_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT
                                                         : ROCR_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS;
    BarracudaStatus status = ROCR_CALL(&gpu->api, executable_get_symbol_by_name, ((Image *)image)->executable,
                                       definition->name, &gpu->agent, &symbol);
    return status ? status : ROCR_CALL(&gpu->api, executable_symbol_get_info, symbol, attribute, address);
}

static void describe(Backend *backend, BarracudaDeviceInfo *info)
{
    *info = ((Gpu *)backend)->info;
}

static const Processor *processor_of(Backend *backend)
{
    return ((Gpu *)backend)->processor;
}

static void close_gpu(Backend *backend)
{
    Gpu *gpu = (Gpu *)backend;
    gpu_close_queues(gpu);
    gpu->api.shut_down();
    free(gpu);
}

typedef struct {
    Gpu *gpu;
    unsigned gpus_to_skip;
    HsaHandle cpu;
    char unsupported[ROCR_NAME_BYTES + 1];
} AgentSearch;

static HsaStatus visit_agent(HsaHandle agent, void *data)
{
    AgentSearch *search = data;
    Gpu *gpu = search->gpu;
    char name[ROCR_NAME_BYTES + 1] = "";
    uint32_t type;
    HsaStatus status = gpu->api.agent_get_info(agent, ROCR_AGENT_INFO_DEVICE, &type);
    if (status || (status = gpu->api.agent_get_info(agent, ROCR_AGENT_INFO_NAME, name)))
        return status;
    if (type == ROCR_DEVICE_TYPE_CPU && !search->cpu.handle)
        search->cpu = agent;
    if (type != ROCR_DEVICE_TYPE_GPU || gpu->processor)
        return 0;
    if (!processor_named(name)) {
        memcpy(search->unsupported, name, sizeof name);
    } else if (search->gpus_to_skip) {
        search->gpus_to_skip--;
    } else {
        gpu->agent = agent;
        gpu->processor = processor_named(name);
    }
    return 0;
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

static BarracudaStatus find_gpu(Gpu *gpu, unsigned index)
{
    AgentSearch search = {.gpu = gpu, .gpus_to_skip = index};
    BarracudaStatus status = ROCR_CALL(&gpu->api, iterate_agents, visit_agent, &search);
    if (status)
        return status;
    if (!gpu->processor && !index && search.unsupported[0])
        return FAIL(BARRACUDA_NO_DEVICE, "the GPU is a %s, which is neither GFX11 nor GFX12", search.unsupported);
    if (!gpu->processor || !search.cpu.handle)
        return FAIL(BARRACUDA_NO_DEVICE, "ROCr finds no GFX11 or GFX12 GPU with the index %u", index);
    status = find_pool(&gpu->api, gpu->agent, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, &gpu->device_pool);
    if (!status)
        status = find_pool(&gpu->api, search.cpu, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, &gpu->host_pool);
    if (!status)
        status = find_pool(&gpu->api, search.cpu, ROCR_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, &gpu->kernarg_pool);
    return status;
}

static BarracudaStatus read_properties(Gpu *gpu)
{
    const HsaApi *api = &gpu->api;
    BarracudaDeviceInfo *info = &gpu->info;
    char product[ROCR_NAME_BYTES + 1] = "";
    uint32_t megahertz = 0;
    const struct {
        uint32_t attribute;
        void *value;
    } queries[] = {{ROCR_AGENT_INFO_PROFILE, &gpu->profile},
                   {ROCR_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &info->compute_units},
                   {ROCR_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, &megahertz},
                   {ROCR_AMD_AGENT_INFO_PRODUCT_NAME, product}};
    BarracudaStatus status =
        ROCR_CALL(api, amd_memory_pool_get_info, gpu->device_pool, ROCR_AMD_MEMORY_POOL_INFO_SIZE, &info->memory_bytes);
    for (size_t i = 0; i < COUNT_OF(queries) && !status; i++)
        status = ROCR_CALL(api, agent_get_info, gpu->agent, queries[i].attribute, queries[i].value);
    info->kind = BARRACUDA_DEVICE_HSA;
    info->processor = gpu->processor->name;
    info->clock_khz = megahertz * 1000;
    snprintf(info->name, sizeof info->name, "%.63s", product[0] ? product : info->processor);
    return status ? status
                  : ROCR_CALL(api, system_get_info, ROCR_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &gpu->ticks_per_second);
}

BarracudaStatus hsa_backend_open(unsigned index, Backend **backend)
{
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return FAIL_NO_MEMORY();
    BarracudaStatus status = hsa_api_start(&gpu->api);
    if (!status && ((status = find_gpu(gpu, index)) || (status = read_properties(gpu))))
        gpu->api.shut_down();
    if (status) {
        free(gpu);
        return status;
    }
    gpu->backend = (Backend){close_gpu, describe, processor_of, allocate, release,    copy, fill,
                             load,      unload,   locate,       gpu_run,  gpu_cancel, NULL};
    gpu_open_queues(gpu);
    *backend = &gpu->backend;
    return BARRACUDA_OK;
}
