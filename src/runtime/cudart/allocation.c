/* Device, pinned and managed memory. Managed memory is pinned host memory, which both sides may use at any time. */
#include "runtime/cudart/registry.h"
#include "runtime/cudart/streams.h"

enum { PITCH_ALIGNMENT = 256, FREED_BY_CUDA_FREE = 1 << MEMORY_DEVICE | 1 << MEMORY_MANAGED };

static cudaError_t allocate(void **address, MemoryKind kind, size_t size, unsigned flags)
{
    BarracudaDevice *device;
    Block block = {.kind = kind, .size = size};
    if (!address)
        return cudaErrorInvalidValue;
    cudaError_t error = context_enter(&device);
    if (!error && size)
        error = error_from(memory_add(&device->memory, &block, flags));
    *address = error ? NULL : block.device_address;
    return error;
}

static cudaError_t release(void *address, unsigned kinds)
{
    BarracudaDevice *device;
    cudaError_t error = context_enter(&device);
    if (error || !address || (error = error_from(barracuda_wait(device))))
        return error;
    return error_from(memory_remove(&device->memory, address, kinds));
}

/* Fails with `absent` if the device cannot reach the address. */
static cudaError_t find_region(const void *address, Region *region, cudaError_t absent)
{
    BarracudaDevice *device;
    cudaError_t error = context_enter(&device);
    return error || memory_find(&device->memory, address, 1, region) ? error : absent;
}

static bool is_managed(const Region *region)
{
    return region->block.kind == MEMORY_MANAGED || region->flags & REGION_MANAGED_VARIABLE;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return finish(allocate(devPtr, MEMORY_DEVICE, size, 0));
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    if (!pitch)
        return finish(cudaErrorInvalidValue);
    *pitch = align_up(width, PITCH_ALIGNMENT);
    return cudaMalloc(devPtr, saturating_add_product(MAX(*pitch, width), height, 0));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent)
{
    if (!pitchedDevPtr)
        return finish(cudaErrorInvalidValue);
    *pitchedDevPtr = (struct cudaPitchedPtr){NULL, 0, extent.width, extent.height};
    size_t rows = saturating_add_product(extent.height, extent.depth, 0);
    return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    bool is_valid = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
    return finish(is_valid ? allocate(devPtr, MEMORY_MANAGED, size, 0) : cudaErrorInvalidValue);
}

cudaError_t cudaFree(void *devPtr)
{
    return finish(release(devPtr, FREED_BY_CUDA_FREE));
}

/* The memory exists from now, which is no later than the stream needs it. */
cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream)
{
    Stream *queue;
    cudaError_t error = stream_enter(stream, &queue);
    return error ? finish(error) : cudaMalloc(devPtr, size);
}

typedef struct {
    Memory *memory;
    void *address;
} Release;

static void release_in_stream(void *data, BarracudaStatus status)
{
    const Release *pending = data;
    if (!status)
        memory_remove(pending->memory, pending->address, FREED_BY_CUDA_FREE);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream)
{
    BarracudaDevice *device;
    Stream *queue;
    Region region;
    cudaError_t error = context_enter(&device);
    if (error || (error = stream_for(device, stream, &queue)) || !devPtr)
        return finish(error);
    if (!memory_find(&device->memory, devPtr, 1, &region) || region.start != (uintptr_t)devPtr ||
        !(FREED_BY_CUDA_FREE >> region.block.kind & 1))
        return finish(cudaErrorInvalidValue);
    Release pending = {&device->memory, devPtr};
    return finish(stream_call(queue, release_in_stream, &pending, sizeof pending));
}

/* The one pool keeps no freed memory, which is within any threshold and leaves nothing to trim. */
static char default_pool;

static cudaError_t check_pool(cudaMemPool_t pool)
{
    return pool == (cudaMemPool_t)(void *)&default_pool ? context_check() : cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    if (!memPool)
        return finish(cudaErrorInvalidValue);
    *memPool = (cudaMemPool_t)(void *)&default_pool;
    return finish(context_check_ordinal(device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    return cudaDeviceGetDefaultMemPool(memPool, device);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
{
    cudaError_t error = check_pool(memPool);
    return error ? finish(error) : cudaMallocAsync(ptr, size, stream);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    cudaError_t error = value && attr == cudaMemPoolAttrReleaseThreshold ? check_pool(memPool) : cudaErrorInvalidValue;
    if (!error)
        *(uint64_t *)value = context_preference(PREFERENCE_RELEASE_THRESHOLD);
    return finish(error);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    cudaError_t error = value && attr == cudaMemPoolAttrReleaseThreshold ? check_pool(memPool) : cudaErrorInvalidValue;
    if (!error)
        context_set_preference(PREFERENCE_RELEASE_THRESHOLD, *(const uint64_t *)value);
    return finish(error);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    (void)minBytesToKeep;
    return finish(check_pool(memPool));
}

cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned flags)
{
    bool is_valid = flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    return finish(is_valid ? allocate(ptr, MEMORY_HOST, size, flags) : cudaErrorInvalidValue);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return finish(release(ptr, 1 << MEMORY_HOST));
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    BarracudaDevice *device;
    Region region;
    Block block = {.kind = MEMORY_REGISTERED, .size = size, .host_address = ptr};
    bool is_valid = ptr && size && flags <= (cudaHostRegisterPortable | cudaHostRegisterMapped);
    cudaError_t error = is_valid ? context_enter(&device) : cudaErrorInvalidValue;
    if (error)
        return finish(error);
    if (memory_find(&device->memory, ptr, size, &region))
        return finish(region.block.kind == MEMORY_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered
                                                             : cudaErrorInvalidValue);
    return finish(error_from(memory_add(&device->memory, &block, flags)));
}

cudaError_t cudaHostUnregister(void *ptr)
{
    Region region;
    cudaError_t error = ptr ? find_region(ptr, &region, cudaErrorHostMemoryNotRegistered) : cudaErrorInvalidValue;
    if (!error)
        error = is_managed(&region) ? cudaErrorInvalidValue : release(ptr, 1 << MEMORY_REGISTERED);
    return finish(error);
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
    return finish(error);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPtr)
{
    Region region;
    cudaError_t error = flags ? find_pinned(hostPtr, &region) : cudaErrorInvalidValue;
    if (!error)
        *flags = (region.flags & ~(unsigned)REGION_MANAGED_VARIABLE) | cudaHostAllocMapped;
    return finish(error);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    BarracudaDevice *device;
    BarracudaDeviceInfo info;
    cudaError_t error = context_enter(&device);
    if (error || (error = error_from(barracuda_describe(device, &info))))
        return finish(error);
    if (free)
        *free = info.memory_bytes - info.allocated_bytes;
    if (total)
        *total = info.memory_bytes;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    BarracudaDevice *device;
    Region region;
    cudaError_t error = attributes ? context_enter(&device) : cudaErrorInvalidValue;
    if (error)
        return finish(error);
    *attributes = (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, (void *)ptr};
    if (!memory_find(&device->memory, ptr, 1, &region))
        return cudaSuccess;
    char *host = region.block.host_address;
    attributes->type = is_managed(&region) ? cudaMemoryTypeManaged : host ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    attributes->device = 0;
    attributes->devicePointer = region_device_address(&region, ptr);
    attributes->hostPointer = host ? host + ((uintptr_t)ptr - region.start) : NULL;
    return cudaSuccess;
}

/* Managed memory never moves, so a hint about its place is only checked. */
static cudaError_t check_hint(const void *address, size_t size, int device, cudaStream_t stream)
{
    Stream *queue;
    Region region;
    cudaError_t error = stream_enter(stream, &queue);
    if (error || (error = find_region(address, &region, cudaErrorInvalidValue)))
        return error;
    if (!is_managed(&region) || size > region.block.size - ((uintptr_t)address - region.start))
        return cudaErrorInvalidValue;
    return device == 0 || device == cudaCpuDeviceId ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice, cudaStream_t stream)
{
    return finish(check_hint(devPtr, count, dstDevice, stream));
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice, int device)
{
    bool is_valid = advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy;
    bool names_device = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return finish(is_valid ? check_hint(devPtr, count, names_device ? device : 0, NULL) : cudaErrorInvalidValue);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length, unsigned flags)
{
    bool is_valid = is_power_of_two(flags) && flags <= cudaMemAttachSingle;
    return finish(is_valid ? check_hint(devPtr, length, 0, stream) : cudaErrorInvalidValue);
}
