/* nvml.c - the management library, answered from what CUDA's APIs know. A handle is the device's ordinal plus one. */
#include "nvml.h"
#include "cuda.h"
#include "cuda_runtime_api.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int users; /* calls of nvmlInit, less those of nvmlShutdown; atomic */

static nvmlReturn_t check(const void *argument)
{
    if (!__atomic_load_n(&users, __ATOMIC_RELAXED))
        return NVML_ERROR_UNINITIALIZED;
    return argument ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

static unsigned device_count(void)
{
    int count = 0;
    cuDeviceGetCount(&count);
    return (unsigned)count;
}

static int ordinal_of(nvmlDevice_t device)
{
    return (int)((uintptr_t)device - 1);
}

static nvmlReturn_t check_device(nvmlDevice_t device, const void *result)
{
    return check(device && (uintptr_t)device <= device_count() ? result : NULL);
}

static nvmlReturn_t describe(nvmlDevice_t device, const void *result, struct cudaDeviceProp *properties)
{
    nvmlReturn_t status = check_device(device, result);
    if (status)
        return status;
    return cudaGetDeviceProperties(properties, ordinal_of(device)) ? NVML_ERROR_UNKNOWN : NVML_SUCCESS;
}

static nvmlReturn_t give_text(const char *text, char *buffer, unsigned length)
{
    if (strlen(text) >= length)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    memcpy(buffer, text, strlen(text) + 1);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlInit(void)
{
    if (cuInit(0))
        return NVML_ERROR_DRIVER_NOT_LOADED;
    __atomic_add_fetch(&users, 1, __ATOMIC_RELAXED);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void)
{
    int seen = __atomic_load_n(&users, __ATOMIC_RELAXED);
    while (seen && !__atomic_compare_exchange_n(&users, &seen, seen - 1, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return seen ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
    switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    default: return "Unknown Error";
    }
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version)
{
    return cuDriverGetVersion(version) ? NVML_ERROR_INVALID_ARGUMENT : NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned length)
{
    nvmlReturn_t status = check(version);
    return status ? status : give_text("barracuda", version, length);
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count)
{
    nvmlReturn_t status = check(count);
    if (!status)
        *count = device_count();
    return status;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device)
{
    nvmlDevice_t handle = (nvmlDevice_t)((uintptr_t)index + 1);
    nvmlReturn_t status = check_device(handle, device);
    if (!status)
        *device = handle;
    return status;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *busId, nvmlDevice_t *device)
{
    CUdevice ordinal;
    nvmlReturn_t status = check(busId ? device : NULL);
    if (status)
        return status;
    if (cuDeviceGetByPCIBusId(&ordinal, busId))
        return NVML_ERROR_NOT_FOUND;
    return nvmlDeviceGetHandleByIndex((unsigned)ordinal, device);
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device)
{
    nvmlReturn_t status = check(uuid ? device : NULL);
    for (unsigned i = 0; !status && i < device_count(); i++) {
        char text[NVML_DEVICE_UUID_BUFFER_SIZE];
        nvmlDevice_t candidate;
        if (!nvmlDeviceGetHandleByIndex(i, &candidate) && !nvmlDeviceGetUUID(candidate, text, sizeof text) &&
            !strcmp(text, uuid)) {
            *device = candidate;
            return NVML_SUCCESS;
        }
    }
    return status ? status : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index)
{
    nvmlReturn_t status = check_device(device, index);
    if (!status)
        *index = (unsigned)ordinal_of(device);
    return status;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length)
{
    struct cudaDeviceProp properties;
    nvmlReturn_t status = describe(device, name, &properties);
    return status ? status : give_text(properties.name, name, length);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length)
{
    struct cudaDeviceProp properties;
    nvmlReturn_t status = describe(device, uuid, &properties);
    if (status)
        return status;
    char text[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU";
    for (size_t i = 0; i < sizeof properties.uuid.bytes; i++) {
        const char *dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "";
        size_t end = strlen(text);
        snprintf(text + end, sizeof text - end, "%s%02x", dash, (unsigned char)properties.uuid.bytes[i]);
    }
    return give_text(text, uuid, length);
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    struct cudaDeviceProp properties;
    nvmlReturn_t status = describe(device, pci, &properties);
    if (status)
        return status;
    uint16_t domain = (uint16_t)properties.pciDomainID;
    uint8_t bus = (uint8_t)properties.pciBusID, slot = (uint8_t)properties.pciDeviceID;
    *pci = (nvmlPciInfo_t){.domain = domain, .bus = bus, .device = slot};
    snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, "%04X:%02X:%02X.0", domain, bus, slot);
    snprintf(pci->busId, sizeof pci->busId, "%08X:%02X:%02X.0", domain, bus, slot);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    nvmlReturn_t status = check_device(device, major ? minor : NULL);
    if (status)
        return status;
    return cuDeviceComputeCapability(major, minor, ordinal_of(device)) ? NVML_ERROR_UNKNOWN : NVML_SUCCESS;
}

/* The thread's current device stays as it was. */
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    CUcontext context;
    size_t free_bytes, total_bytes;
    nvmlReturn_t status = check_device(device, memory);
    if (status)
        return status;
    if (cuDevicePrimaryCtxRetain(&context, ordinal_of(device)))
        return NVML_ERROR_UNKNOWN;
    CUresult result = cuCtxPushCurrent(context);
    if (!result) {
        result = cuMemGetInfo(&free_bytes, &total_bytes);
        cuCtxPopCurrent(&context);
    }
    cuDevicePrimaryCtxRelease(ordinal_of(device));
    if (result)
        return NVML_ERROR_UNKNOWN;
    *memory = (nvmlMemory_t){total_bytes, free_bytes, total_bytes - free_bytes};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock)
{
    struct cudaDeviceProp properties;
    nvmlReturn_t status = describe(device, (unsigned)type <= NVML_CLOCK_VIDEO ? clock : NULL, &properties);
    if (status)
        return status;
    if (type == NVML_CLOCK_VIDEO)
        return NVML_ERROR_NOT_SUPPORTED;
    *clock = (unsigned)(type == NVML_CLOCK_MEM ? properties.memoryClockRate : properties.clockRate) / 1000;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock)
{
    return nvmlDeviceGetMaxClockInfo(device, type, clock);
}

/* What remains would read sensors. NVML's programs expect that a device may have none. */
static nvmlReturn_t unsupported(nvmlDevice_t device, const void *result)
{
    nvmlReturn_t status = check_device(device, result);
    return status ? status : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *degrees)
{
    (void)sensor;
    return unsupported(device, degrees);
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t type, unsigned *degrees)
{
    (void)type;
    return unsupported(device, degrees);
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts)
{
    return unsupported(device, milliwatts);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *milliwatts)
{
    return unsupported(device, milliwatts);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *millijoules)
{
    return unsupported(device, millijoules);
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned *percent)
{
    return unsupported(device, percent);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization)
{
    return unsupported(device, utilization);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long *reasons)
{
    return unsupported(device, reasons);
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t type, unsigned long long lastSeenTimeStamp,
                                  nvmlValueType_t *valueType, unsigned *count, nvmlSample_t *samples)
{
    (void)type, (void)lastSeenTimeStamp, (void)valueType, (void)samples;
    return unsupported(device, count);
}
