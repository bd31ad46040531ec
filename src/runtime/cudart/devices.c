/* The runtime API's calls on the device as a whole. A process has one device, whose ordinal is 0. */
#include "cuda_profiler_api.h"
#include "runtime/cudart/arrays.h"

enum { CONSTANT_BYTES = 64 << 10, REGISTERS_PER_BLOCK = 64 << 10, ALLOCATION_ALIGNMENT = 256 };

/* What the device lacks, or what is not known of it, is zero. */
static void fill_properties(struct cudaDeviceProp *properties, const BarracudaDeviceInfo *info)
{
    int waves = SIMDS_PER_WGP * MAX_WAVES_PER_SIMD;
    int registers = SIMDS_PER_WGP * WAVE_LANES * (int)processor_named(info->processor)->vgprs_per_simd;
    *properties = (struct cudaDeviceProp){.major = COMPUTE_MAJOR,
                                          .minor = COMPUTE_MINOR,
                                          .multiProcessorCount = multiprocessor_count(info),
                                          .warpSize = WAVE_LANES,
                                          .clockRate = (int)info->clock_khz,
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
                                          .totalGlobalMem = info->memory_bytes,
                                          .totalConstMem = CONSTANT_BYTES,
                                          .memPitch = INT32_MAX,
                                          .globalL1CacheSupported = 1,
                                          .localL1CacheSupported = 1,
                                          .unifiedAddressing = 1,
                                          .canMapHostMemory = 1,
                                          .hostRegisterSupported = 1,
                                          .canUseHostPointerForRegisteredMem = info->kind == BARRACUDA_DEVICE_SIMULATOR,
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
    memcpy(properties->name, info->name, sizeof info->name);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    BarracudaDevice *opened;
    BarracudaDeviceInfo info;
    cudaError_t error = prop ? context_check_ordinal(device) : cudaErrorInvalidValue;
    if (!error && !(error = context_open(&opened)) && !(error = error_from(barracuda_describe(opened, &info))))
        fill_properties(prop, &info);
    return finish(error);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    struct cudaDeviceProp properties = {.major = 0};
    cudaError_t error = cudaGetDeviceProperties(value ? &properties : NULL, device);
    if (error || !value)
        return error;
    switch ((int)attr) {
#define __BC_ATTRIBUTE(number, name, driver_name, field) \
    case number:                                         \
        *value = (int)properties.field;                  \
        return cudaSuccess;
#include "barracuda/common/device_attributes.h"
#undef __BC_ATTRIBUTE
    default: return finish(cudaErrorInvalidValue);
    }
}

/* Answers a question whose answer is known, if there is a device to ask. */
static cudaError_t answer(int *place, int value, int ordinal)
{
    cudaError_t error = place ? context_check_ordinal(ordinal) : cudaErrorInvalidValue;
    if (place)
        *place = error ? 0 : value;
    return finish(error);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return answer(count, 1, 0);
}

cudaError_t cudaGetDevice(int *device)
{
    return answer(device, 0, 0);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop)
{
    return answer(prop ? device : NULL, 0, 0);
}

cudaError_t cudaSetDevice(int device)
{
    return finish(context_check_ordinal(device));
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    return answer(canAccessPeer, 0, device ? device : peerDevice);
}

/* No ordinal names another device. */
cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    (void)peerDevice;
    return finish(flags ? cudaErrorInvalidValue : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice)
{
    return finish(peerDevice ? cudaErrorInvalidDevice : cudaErrorPeerAccessNotEnabled);
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    if (!runtimeVersion)
        return finish(cudaErrorInvalidValue);
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    return cudaRuntimeGetVersion(driverVersion);
}

static cudaError_t prefer(Preference which, unsigned value, bool is_valid)
{
    cudaError_t error = is_valid ? context_check() : cudaErrorInvalidValue;
    if (!error)
        context_set_preference(which, value);
    return finish(error);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    bool is_known = flags <= (cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
    return prefer(PREFERENCE_DEVICE_FLAGS, flags, is_known && (!schedule || is_power_of_two(schedule)));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    if (!flags)
        return finish(cudaErrorInvalidValue);
    *flags = (unsigned)context_preference(PREFERENCE_DEVICE_FLAGS) | cudaDeviceMapHost;
    return finish(context_check());
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    return prefer(PREFERENCE_CACHE, cacheConfig, (unsigned)cacheConfig <= cudaFuncCachePreferEqual);
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *cacheConfig)
{
    if (!cacheConfig)
        return finish(cudaErrorInvalidValue);
    *cacheConfig = (enum cudaFuncCache)context_preference(PREFERENCE_CACHE);
    return finish(context_check());
}

/* Banks are always four bytes wide, as on NVIDIA's current GPUs. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return finish((unsigned)config <= cudaSharedMemBankSizeEightByte ? context_check() : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    if (!config)
        return finish(cudaErrorInvalidValue);
    *config = cudaSharedMemBankSizeFourByte;
    return finish(context_check());
}

static cudaError_t refuse_limit(enum cudaLimit limit)
{
    return finish((unsigned)limit <= cudaLimitPersistingL2CacheSize ? cudaErrorUnsupportedLimit
                                                                    : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    BarracudaDevice *device;
    cudaError_t error = value ? context_enter(&device) : cudaErrorInvalidValue;
    if (error)
        return finish(error);
    switch (limit) {
    case cudaLimitStackSize: *value = device_stack_bytes(device); return cudaSuccess;
    case cudaLimitPrintfFifoSize: *value = output_capacity(&device->output); return cudaSuccess;
    case cudaLimitMallocHeapSize: *value = device_heap_bytes(device); return cudaSuccess;
    default: return refuse_limit(limit);
    }
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    BarracudaDevice *device;
    cudaError_t error = context_enter(&device);
    if (error)
        return finish(error);
    switch (limit) {
    case cudaLimitStackSize: return finish(error_from(device_set_stack_bytes(device, value)));
    case cudaLimitPrintfFifoSize: return finish(error_from(output_set_capacity(&device->output, value)));
    case cudaLimitMallocHeapSize: return finish(error_from(device_set_heap_bytes(device, value)));
    default: return refuse_limit(limit);
    }
}

cudaError_t cudaDeviceSynchronize(void)
{
    BarracudaDevice *device;
    cudaError_t error = context_open(&device);
    return finish(error ? error : error_from(barracuda_wait(device)));
}

cudaError_t cudaDeviceReset(void)
{
    return finish(context_reset());
}

cudaError_t cudaProfilerStart(void)
{
    return finish(context_check());
}

cudaError_t cudaProfilerStop(void)
{
    return finish(context_check());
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
