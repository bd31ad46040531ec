// NVML agrees with the runtime API about each device, sees its memory being used, and disturbs nothing.
#include <cassert>
#include <cstring>
#include <cuda_runtime.h>
#include <nvml.h>

static void compare(unsigned index)
{
    cudaDeviceProp properties;
    nvmlDevice_t device, again;
    nvmlPciInfo_t pci;
    char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
    unsigned number;
    assert(!cudaGetDeviceProperties(&properties, index) && !nvmlDeviceGetHandleByIndex(index, &device));
    assert(!nvmlDeviceGetIndex(device, &number) && number == index);
    assert(!nvmlDeviceGetName(device, text, sizeof text) && !strcmp(text, properties.name));
    assert(nvmlDeviceGetName(device, text, strlen(text)) == NVML_ERROR_INSUFFICIENT_SIZE);
    assert(!nvmlDeviceGetUUID(device, text, sizeof text) && strlen(text) == 40);
    assert(!nvmlDeviceGetHandleByUUID(text, &again) && again == device);
    assert(!nvmlDeviceGetPciInfo(device, &pci) && (int)pci.bus == properties.pciBusID);
    assert(!nvmlDeviceGetHandleByPciBusId(pci.busId, &again) && again == device);
    assert(!nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &number) && (int)number == properties.memoryClockRate / 1000);
    assert(nvmlDeviceGetPowerUsage(device, &number) == NVML_ERROR_NOT_SUPPORTED);

    nvmlMemory_t before, after;
    void *block;
    assert(!nvmlDeviceGetMemoryInfo(device, &before) && before.total == properties.totalGlobalMem);
    assert(!cudaSetDevice(index) && !cudaMalloc(&block, 8 << 20) && !cudaSetDevice(0));
    assert(!nvmlDeviceGetMemoryInfo(device, &after) && after.used >= before.used + (8 << 20));
    int current;
    assert(after.used + after.free == after.total && !cudaGetDevice(&current) && current == 0 && !cudaFree(block));
}

int main()
{
    unsigned count;
    nvmlDevice_t device;
    assert(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
    assert(!nvmlInit() && !nvmlDeviceGetCount(&count) && count == 2);
    compare(0);
    compare(1);
    assert(nvmlDeviceGetHandleByIndex(count, &device) == NVML_ERROR_INVALID_ARGUMENT);
    assert(nvmlDeviceGetHandleByPciBusId("ffff:ff:1f.0", &device) == NVML_ERROR_NOT_FOUND);
    assert(!nvmlShutdown() && nvmlShutdown() == NVML_ERROR_UNINITIALIZED);
    return cudaGetLastError();
}
