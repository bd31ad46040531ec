/* The runtime API's calls on devices as a whole. */
#include "cuda_profiler_api.h"
#include "runtime/cudart/arrays.h"
#include "runtime/cudart/capability.h"
#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/pools.h"

#include <stdlib.h>

enum { CONSTANT_BYTES = 64 << 10, REGISTERS_PER_BLOCK = 64 << 10, ALLOCATION_ALIGNMENT = 256, MAX_FETCH_BYTES = 128 };

/* What the device lacks, or what is not known of it, is zero. */
static void fill_properties(struct cudaDeviceProp *properties, const Platform *platform, unsigned ordinal)
{
    Backend *backend = platform->backend;
    const DeviceFacts *facts = &backend->facts[ordinal];
    int capability = capability_reported();
    int waves = SIMDS_PER_WGP * MAX_WAVES_PER_SIMD;
    int registers = SIMDS_PER_WGP * WAVE_LANES * (int)backend->calls->processor(backend, ordinal)->vgprs_per_simd;
    *properties = (struct cudaDeviceProp){.major = capability / 10,
                                          .minor = capability % 10,
                                          .multiProcessorCount = (int)wgp_count(facts),
                                          .warpSize = WAVE_LANES,
                                          .clockRate = (int)facts->clock_khz,
                                          .memoryClockRate = (int)facts->memory_clock_khz,
                                          .memoryBusWidth = (int)facts->bus_bits,
                                          .l2CacheSize = (int)facts->l2_bytes,
                                          .integrated = facts->is_integrated,
                                          .pciDomainID = (int)facts->pci_domain,
                                          .pciBusID = (int)facts->pci_bus,
                                          .pciDeviceID = (int)facts->pci_device,
                                          .maxThreadsPerBlock = MAX_BLOCK_THREADS,
                                          .maxThreadsDim = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH},
                                          .maxGridSize = {INT32_MAX, MAX_GRID_YZ, MAX_GRID_YZ},
                                          .maxThreadsPerMultiProcessor = waves * WAVE_LANES,
                                          .maxBlocksPerMultiProcessor = waves,
                                          .regsPerBlock = REGISTERS_PER_BLOCK,
                                          .regsPerMultiprocessor = registers,
                                          .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
                                          .sharedMemPerBlockOptin = MAX_LDS_BYTES,
                                          .sharedMemPerMultiprocessor = LDS_BYTES_PER_WGP,
                                          .totalGlobalMem = facts->memory_bytes,
                                          .totalConstMem = CONSTANT_BYTES,
                                          .memPitch = INT32_MAX,
                                          .globalL1CacheSupported = 1,
                                          .localL1CacheSupported = 1,
                                          .unifiedAddressing = 1,
                                          .canMapHostMemory = 1,
                                          .hostRegisterSupported = 1,
                                          .canUseHostPointerForRegisteredMem = backend->keeps_host_addresses,
                                          .managedMemory = 1,
                                          .concurrentManagedAccess = 1,
                                          .directManagedMemAccessFromHost = 1,
                                          .memoryPoolsSupported = 1,
                                          .deviceOverlap = 1,
                                          .asyncEngineCount = 2,
                                          .concurrentKernels = 1,
                                          .cooperativeLaunch = 1,
                                          .maxTexture1D = MAX_ARRAY_SIDE,
                                          .maxTexture1DLinear = INT32_MAX,
                                          .maxTexture2D = {MAX_ARRAY_SIDE, MAX_ARRAY_SIDE},
                                          .maxTexture3D = {MAX_ARRAY_SIDE, MAX_ARRAY_SIDE, MAX_ARRAY_SIDE},
                                          .maxTexture1DLayered = {MAX_ARRAY_SIDE, MAX_ARRAY_SIDE},
                                          .maxTexture2DLayered = {MAX_ARRAY_SIDE, MAX_ARRAY_SIDE, MAX_ARRAY_SIDE},
                                          .textureAlignment = ALLOCATION_ALIGNMENT,
                                          .texturePitchAlignment = ALLOCATION_ALIGNMENT,
                                          .surfaceAlignment = ALLOCATION_ALIGNMENT};
    platform_name_device(platform, ordinal, properties->name, sizeof properties->name);
    memcpy(properties->uuid.bytes, facts->uuid, sizeof facts->uuid);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    Platform *platform;
    cudaError_t error = prop ? context_platform_with(device, &platform) : cudaErrorInvalidValue;
    if (!error)
        fill_properties(prop, platform, (unsigned)device);
    return error;
}

/* Fills in `answers->attributes`. */
static void list_attributes(const Platform *platform, unsigned ordinal, DeviceAnswers *answers)
{
    struct cudaDeviceProp properties;
    fill_properties(&properties, platform, ordinal);
    memset(answers->attributes, -1, sizeof answers->attributes);
#define __BC_ATTRIBUTE(number, name, driver_name, answer) answers->attributes[number] = (int)(answer);
#include "barracuda/common/device_attributes.h"
#undef __BC_ATTRIBUTE
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    Platform *platform;
    DeviceAnswers answers;
    cudaError_t error = value ? context_platform_with(device, &platform) : cudaErrorInvalidValue;
    if (error)
        return error;
    list_attributes(platform, (unsigned)device, &answers);
    if ((unsigned)attr >= COUNT_OF(answers.attributes) || answers.attributes[attr] == -1)
        return cudaErrorInvalidValue;
    *value = answers.attributes[attr];
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    Platform *platform;
    if (!count)
        return cudaErrorInvalidValue;
    cudaError_t error = context_platform_with(0, &platform);
    *count = error ? 0 : (int)platform->backend->device_count;
    return error;
}

cudaError_t cudaGetDevice(int *device)
{
    if (!device)
        return cudaErrorInvalidValue;
    *device = context_current().ordinal;
    return context_check_ordinal(*device);
}

/* The devices differ in nothing that a program could ask for but their size, and the first is the largest. */
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop)
{
    if (!device || !prop)
        return cudaErrorInvalidValue;
    *device = 0;
    return context_check_ordinal(0);
}

cudaError_t cudaSetDevice(int device)
{
    Context *context;
    cudaError_t error = context_open_ordinal(device, &context);
    if (error)
        return error;
    context_pop();
    return context_push(context_primary(device));
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device)
{
    Platform *platform;
    cudaError_t error = pciBusId && len > 0 ? context_platform_with(device, &platform) : cudaErrorInvalidValue;
    if (error)
        return error;
    const DeviceFacts *facts = &platform->backend->facts[device];
    int length =
        snprintf(pciBusId, (size_t)len, "%04X:%02X:%02X.0", facts->pci_domain, facts->pci_bus, facts->pci_device);
    return length < len ? cudaSuccess : cudaErrorInvalidValue;
}

/* The forms are domain:bus:device and bus:device, and either may end in .function. */
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId)
{
    Platform *platform;
    unsigned long numbers[3] = {0};
    cudaError_t error = device && pciBusId ? context_platform_with(0, &platform) : cudaErrorInvalidValue;
    if (error)
        return error;
    char *end = (char *)pciBusId;
    for (size_t i = 0; i < COUNT_OF(numbers) && (!i || *end++ == ':'); i++) {
        memmove(numbers, numbers + 1, 2 * sizeof *numbers);
        numbers[2] = strtoul(end, &end, 16);
    }
    for (unsigned i = 0; i < platform->backend->device_count; i++) {
        const DeviceFacts *facts = &platform->backend->facts[i];
        if (facts->pci_domain == numbers[0] && facts->pci_bus == numbers[1] && facts->pci_device == numbers[2]) {
            *device = (int)i;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidDevice;
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    if (!runtimeVersion)
        return cudaErrorInvalidValue;
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    return cudaRuntimeGetVersion(driverVersion);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    Context *context;
    unsigned schedule = flags & cudaDeviceScheduleMask;
    bool is_known = flags <= (cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
    cudaError_t error =
        is_known && (!schedule || is_power_of_two(schedule)) ? context_enter(&context) : cudaErrorInvalidValue;
    if (!error)
        context_set_hint(context, HINT_DEVICE_FLAGS, flags);
    return error;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    Context *context;
    cudaError_t error = flags ? context_enter(&context) : cudaErrorInvalidValue;
    if (!error)
        *flags = (unsigned)context_hint(context, HINT_DEVICE_FLAGS) | cudaDeviceMapHost;
    return error;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    Context *context;
    cudaError_t error =
        (unsigned)cacheConfig <= cudaFuncCachePreferEqual ? context_enter(&context) : cudaErrorInvalidValue;
    if (!error)
        context_set_hint(context, HINT_CACHE, cacheConfig);
    return error;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *cacheConfig)
{
    Context *context;
    cudaError_t error = cacheConfig ? context_enter(&context) : cudaErrorInvalidValue;
    if (!error)
        *cacheConfig = (enum cudaFuncCache)context_hint(context, HINT_CACHE);
    return error;
}

/* Banks are always four bytes wide, as on NVIDIA's current GPUs. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return (unsigned)config <= cudaSharedMemBankSizeEightByte ? context_check() : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    if (!config)
        return cudaErrorInvalidValue;
    *config = cudaSharedMemBankSizeFourByte;
    return context_check();
}

static cudaError_t read_limit(const Context *context, enum cudaLimit limit, size_t *value)
{
    switch (limit) {
    case cudaLimitStackSize: *value = device_stack_bytes(context->device); break;
    case cudaLimitPrintfFifoSize: *value = output_capacity(&context->device->output); break;
    case cudaLimitMallocHeapSize: *value = device_heap_bytes(context->device); break;
    case cudaLimitDevRuntimeSyncDepth: *value = context_hint(context, HINT_SYNC_DEPTH); break;
    case cudaLimitDevRuntimePendingLaunchCount: *value = context_hint(context, HINT_PENDING_LAUNCHES); break;
    case cudaLimitMaxL2FetchGranularity: *value = context_hint(context, HINT_FETCH_BYTES); break;
    case cudaLimitPersistingL2CacheSize: *value = 0; break;
    default: return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    Context *context;
    cudaError_t error = value ? context_enter(&context) : cudaErrorInvalidValue;
    return error ? error : read_limit(context, limit, value);
}

size_t context_answer_kernels(const void *owner, DeviceAnswers *answers)
{
    const Context *context = owner;
    list_attributes(context->device->platform, context->device->ordinal, answers);
    for (size_t i = 0, value; i < COUNT_OF(answers->limits); i++)
        answers->limits[i] = read_limit(context, (enum cudaLimit)i, &value) ? -1 : (long long)value;
    answers->ordinal = context->ordinal;
    answers->device_count = (int)context->device->backend->device_count;
    answers->cache_config = (int)context_hint(context, HINT_CACHE);
    return context_hint(context, HINT_PENDING_LAUNCHES);
}

/* No part of the cache can be set aside, and CUDA clamps that limit to what can. */
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    switch (limit) {
    case cudaLimitStackSize: return error_from(device_set_stack_bytes(context->device, value));
    case cudaLimitPrintfFifoSize: return error_from(output_set_capacity(&context->device->output, value));
    case cudaLimitMallocHeapSize: return error_from(device_set_heap_bytes(context->device, value));
    case cudaLimitDevRuntimeSyncDepth: context_set_hint(context, HINT_SYNC_DEPTH, value); break;
    case cudaLimitDevRuntimePendingLaunchCount:
        if (value > MAX_PENDING_LAUNCHES)
            return cudaErrorMemoryAllocation;
        context_set_hint(context, HINT_PENDING_LAUNCHES, value);
        break;
    case cudaLimitMaxL2FetchGranularity:
        if (value > MAX_FETCH_BYTES)
            return cudaErrorInvalidValue;
        context_set_hint(context, HINT_FETCH_BYTES, value);
        break;
    case cudaLimitPersistingL2CacheSize: break;
    default: return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    Context *context;
    cudaError_t error = context_open(&context);
    if (error || (error = capture_forbid_waiting(context)) || (error = error_from(streams_wait(context->device))))
        return error;
    pools_settle(context);
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    return context_reset(context_current().ordinal);
}

cudaError_t cudaProfilerStart(void)
{
    return context_check();
}

cudaError_t cudaProfilerStop(void)
{
    return context_check();
}

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *cacheConfig)
{
    return cudaDeviceGetCacheConfig(cacheConfig);
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    return cudaDeviceSetCacheConfig(cacheConfig);
}
