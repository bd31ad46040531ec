/* The heap of device malloc, in the form of include/barracuda/common/heap_format.h. Only kernels allocate from it. */
#include "runtime/loader/device.h"

#include "barracuda/common/heap_format.h"

#include <stdlib.h>

enum { HEAP_UNIT = 16 };

size_t device_heap_bytes(BarracudaDevice *device)
{
    pthread_mutex_lock(&device->lock);
    size_t bytes = device->heap_bytes;
    pthread_mutex_unlock(&device->lock);
    return bytes;
}

BarracudaStatus device_set_heap_bytes(BarracudaDevice *device, size_t bytes)
{
    if (bytes > device_facts(device)->memory_bytes || bytes / HEAP_UNIT > INT32_MAX)
        return FAIL(BARRACUDA_OUT_OF_MEMORY, "there is no room for a heap of %zu bytes", bytes);
    pthread_mutex_lock(&device->lock);
    bool is_possible = !device->heap || bytes == device->heap_bytes;
    if (is_possible)
        device->heap_bytes = bytes;
    pthread_mutex_unlock(&device->lock);
    return is_possible ? BARRACUDA_OK : FAIL(BARRACUDA_INVALID_ARGUMENT, "the heap cannot change once it is in use");
}

static BarracudaStatus zero(BarracudaDevice *device, char *address, size_t bytes)
{
    void *zeros = calloc(1, bytes);
    BarracudaStatus status = zeros ? memory_copy(device->memory, address, zeros, bytes) : FAIL_NO_MEMORY();
    free(zeros);
    return status;
}

/* Rounding to a size class costs up to a quarter, which is added to what the program asked for. */
static BarracudaStatus create_heap(BarracudaDevice *device)
{
    size_t units = device->heap_bytes / HEAP_UNIT;
    struct __barracuda_heap_header header = {.capacity = units + units / 4 + 1};
    size_t gaps_offset = sizeof header + header.capacity * HEAP_UNIT;
    size_t gaps_bytes = sizeof(struct __barracuda_heap_gaps) + align_up(header.capacity, 64) / 8;
    Block block = {.kind = MEMORY_DEVICE,
                   .device = device->ordinal,
                   .owner = OWNER_DEVICE_MALLOC,
                   .size = gaps_offset + gaps_bytes};
    BarracudaStatus status = memory_add(device->memory, &block, (Label){0});
    if (status || (status = memory_copy(device->memory, block.device_address, &header, sizeof header)) ||
        (status = zero(device, block.device_address + gaps_offset, gaps_bytes)))
        return status;
    device->heap = block.device_address;
    return BARRACUDA_OK;
}

BarracudaStatus device_heap(BarracudaDevice *device, char **address)
{
    pthread_mutex_lock(&device->lock);
    BarracudaStatus status = device->heap ? BARRACUDA_OK : create_heap(device);
    *address = device->heap;
    pthread_mutex_unlock(&device->lock);
    return status;
}
