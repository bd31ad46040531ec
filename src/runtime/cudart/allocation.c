/* allocation.c - device, pinned and managed memory. Both sides may use managed memory at any time. */
#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/graph/memory.h"
#include "runtime/cudart/pools.h"
#include "runtime/cudart/streams.h"

enum { PITCH_ALIGNMENT = 256, FREED_BY_CUDA_FREE = 1 << MEMORY_DEVICE | 1 << MEMORY_MANAGED };

/* For the calls that a capture forbids, because a graph would not repeat them. */
static cudaError_t enter_outside_capture(Context **context)
{
    cudaError_t error = context_enter(context);
    return error ? error : capture_forbid_unsafe();
}

static cudaError_t allocate(void **address, MemoryKind kind, size_t size, unsigned flags)
{
    Context *context;
    Block block = {.kind = kind, .size = size};
    if (!address)
        return cudaErrorInvalidValue;
    cudaError_t error = enter_outside_capture(&context);
    if (!error && size)
        error = context_allocate(context, &block, (Label){.flags = flags});
    *address = error ? NULL : block.device_address;
    return error;
}

static bool find_start(const Context *context, const void *address, unsigned kinds, Region *region)
{
    return memory_find(context->memory, address, 1, region) && !region_offset(region, address) &&
           kinds >> region->block.kind & 1;
}

static cudaError_t release(void *address, unsigned kinds)
{
    Context *context;
    Region region;
    cudaError_t error = context_enter(&context);
    if (error || !address || (error = capture_forbid_unsafe()))
        return error;
    if (!find_start(context, address, kinds, &region))
        return cudaErrorInvalidValue;
    if ((error = context_wait_for(memory_users(context->memory, &region.block))))
        return error;
    if (region.label.flags & REGION_OF_POOL)
        return pool_free(&region, NULL);
    if (region.label.flags & REGION_OF_GRAPH)
        return graph_memory_free(region.label.keeper, NULL);
    return error_from(memory_remove(context->memory, address, kinds));
}

/* Fails with `absent` if the device cannot reach the address. */
static cudaError_t find_region(const void *address, Region *region, cudaError_t absent)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    return error || memory_find(context->memory, address, 1, region) ? error : absent;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return allocate(devPtr, MEMORY_DEVICE, size, 0);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    if (!pitch)
        return cudaErrorInvalidValue;
    *pitch = align_up(width, PITCH_ALIGNMENT);
    return cudaMalloc(devPtr, saturating_add_product(MAX(*pitch, width), height, 0));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent)
{
    if (!pitchedDevPtr)
        return cudaErrorInvalidValue;
    *pitchedDevPtr = (struct cudaPitchedPtr){NULL, 0, extent.width, extent.height};
    size_t rows = saturating_add_product(extent.height, extent.depth, 0);
    return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    bool is_valid = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
    return is_valid ? allocate(devPtr, MEMORY_MANAGED, size, 0) : cudaErrorInvalidValue;
}

cudaError_t cudaFree(void *devPtr)
{
    return release(devPtr, FREED_BY_CUDA_FREE);
}

typedef struct {
    Memory *memory;
    void *address;
} Release;

static void release_in_stream(const void *data, BarracudaStatus status)
{
    const Release *pending = data;
    if (!status)
        memory_remove(pending->memory, pending->address, FREED_BY_CUDA_FREE);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream)
{
    CudaStream *found;
    Region region;
    Work work;
    cudaError_t error = stream_enter(stream, &found);
    if (error || !devPtr)
        return error;
    if (stream_is_captured(found))
        return (error = graph_memory_free_work(devPtr, &work)) ? error : capture_add(found, &work);
    if (!find_start(found->context, devPtr, FREED_BY_CUDA_FREE, &region))
        return cudaErrorInvalidValue;
    if (region.label.flags & REGION_OF_POOL)
        return pool_free(&region, found);
    if (region.label.flags & REGION_OF_GRAPH)
        return graph_memory_free(region.label.keeper, found);
    Release pending = {found->context->memory, devPtr};
    return stream_call(found, release_in_stream, &pending, sizeof pending);
}

cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned flags)
{
    bool is_valid = flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    return is_valid ? allocate(ptr, MEMORY_HOST, size, flags) : cudaErrorInvalidValue;
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return release(ptr, 1 << MEMORY_HOST);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    Context *context;
    Region region;
    Block block = {.kind = MEMORY_REGISTERED, .size = size, .host_address = ptr};
    bool is_valid =
        ptr && size && !(flags & ~(cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly));
    cudaError_t error = is_valid ? enter_outside_capture(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    if (memory_find(context->memory, ptr, size, &region))
        return region.block.kind == MEMORY_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue;
    if (flags & cudaHostRegisterReadOnly)
        block.access.readers = (DeviceSet)low_mask(context->device->backend->device_count);
    return context_allocate(context, &block, (Label){.flags = flags});
}

cudaError_t cudaHostUnregister(void *ptr)
{
    Region region;
    cudaError_t error = ptr ? find_region(ptr, &region, cudaErrorHostMemoryNotRegistered) : cudaErrorInvalidValue;
    if (!error)
        error = region_is_managed(&region) ? cudaErrorInvalidValue : release(ptr, 1 << MEMORY_REGISTERED);
    return error;
}

static cudaError_t find_pinned(const void *address, Region *region)
{
    cudaError_t error = find_region(address, region, cudaErrorInvalidValue);
    return error || region->block.host_address ? error : cudaErrorInvalidValue;
}

cudaError_t cudaHostGetDevicePointer(void **devPtr, void *hostPtr, unsigned flags)
{
    Region region;
    cudaError_t error = devPtr && !flags ? find_pinned(hostPtr, &region) : cudaErrorInvalidValue;
    if (!error)
        *devPtr = region_device_address(&region, hostPtr);
    return error;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPtr)
{
    Region region;
    cudaError_t error = flags ? find_pinned(hostPtr, &region) : cudaErrorInvalidValue;
    if (!error)
        *flags = (region.label.flags & ~(unsigned)REGION_MANAGED_VARIABLE) | cudaHostAllocMapped;
    return error;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    if (free)
        *free = memory_free_bytes(context->memory, (unsigned)context->ordinal);
    if (total)
        *total = device_facts(context->device)->memory_bytes;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    Context *context;
    Region region;
    cudaError_t error = attributes ? context_enter(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    *attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, (void *)ptr};
    if (!memory_find(context->memory, ptr, 1, &region))
        return cudaSuccess;
    char *host = region.block.host_address;
    attributes->type = host ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    if (region_is_managed(&region))
        attributes->type = cudaMemoryTypeManaged;
    attributes->device = (int)region.block.device;
    attributes->devicePointer = region_device_address(&region, ptr);
    attributes->hostPointer = host ? host + region_offset(&region, ptr) : NULL;
    return cudaSuccess;
}
