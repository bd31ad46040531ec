/* driver_pools.c - the driver API's memory pools, which are the runtime API's, and what it tells of a pointer. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/pools.h"

static struct cudaMemLocation same_location(CUmemLocation location)
{
    return (struct cudaMemLocation){(enum cudaMemLocationType)location.type, location.id};
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice dev)
{
    return AFTER_INIT(cudaDeviceGetDefaultMemPool(pool, dev));
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice dev)
{
    return AFTER_INIT(cudaDeviceGetMemPool(pool, dev));
}

CUresult cuDeviceSetMemPool(CUdevice dev, CUmemoryPool pool)
{
    return AFTER_INIT(cudaDeviceSetMemPool(dev, pool));
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *props)
{
    if (!props)
        return CUDA_ERROR_INVALID_VALUE;
    struct cudaMemPoolProps same = {.allocType = (enum cudaMemAllocationType)props->allocType,
                                    .handleTypes = (enum cudaMemAllocationHandleType)props->handleTypes,
                                    .location = same_location(props->location),
                                    .maxSize = props->maxSize};
    return AFTER_INIT(cudaMemPoolCreate(pool, &same));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool)
{
    return AFTER_INIT(cudaMemPoolDestroy(pool));
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep)
{
    return AFTER_INIT(cudaMemPoolTrimTo(pool, minBytesToKeep));
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value)
{
    return AFTER_INIT(cudaMemPoolGetAttribute(pool, (enum cudaMemPoolAttr)attr, value));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value)
{
    return AFTER_INIT(cudaMemPoolSetAttribute(pool, (enum cudaMemPoolAttr)attr, value));
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location)
{
    if (!flags || !location)
        return CUDA_ERROR_INVALID_VALUE;
    enum cudaMemAccessFlags found = cudaMemAccessFlagsProtNone;
    struct cudaMemLocation same = same_location(*location);
    CUresult result = AFTER_INIT(cudaMemPoolGetAccess(&found, pool, &same));
    *flags = (CUmemAccess_flags)found;
    return result;
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *map, size_t count)
{
    CUresult result = map || !count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count && !result; i++) {
        struct cudaMemAccessDesc same = {same_location(map[i].location), (enum cudaMemAccessFlags)map[i].flags};
        result = AFTER_INIT(cudaMemPoolSetAccess(pool, &same, 1));
    }
    return result;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *dptr, size_t bytesize, CUmemoryPool pool, CUstream stream)
{
    void *address = NULL;
    CUresult result =
        AFTER_INIT(dptr ? cudaMallocFromPoolAsync(&address, bytesize, pool, stream) : cudaErrorInvalidValue);
    if (!result && dptr)
        *dptr = (uintptr_t)address;
    return result;
}

/* Of memory that CUDA does not know, each attribute is zero. */
typedef struct {
    struct cudaPointerAttributes runtime;
    bool is_known;
    CUcontext context;
    CUmemoryPool pool;
    CUdeviceptr start;
    size_t size;
} PointerFacts;

static cudaError_t examine(CUdeviceptr pointer, PointerFacts *facts)
{
    Context *context;
    Region region;
    *facts = (PointerFacts){.is_known = false};
    cudaError_t error = context_enter(&context);
    if (error || !memory_find(context->memory, pointer_to(pointer), 1, &region))
        return error;
    facts->is_known = true;
    facts->context = (CUcontext)region.label.context;
    if (driver_ordinal_of(facts->context) < 0)
        facts->context = context_primary((int)region.block.device).name;
    if (region.label.flags & REGION_OF_POOL) {
        facts->pool = pool_handle_of(&region);
        facts->context = NULL;
    }
    facts->start = pointer - region_offset(&region, pointer_to(pointer));
    facts->size = region.block.size;
    return cudaPointerGetAttributes(&facts->runtime, pointer_to(pointer));
}

static cudaError_t give(const PointerFacts *facts, CUpointer_attribute attribute, void *data)
{
    enum cudaMemoryType type = facts->runtime.type;
    if (!data)
        return cudaErrorInvalidValue;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *)data = facts->context; break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)data = type == cudaMemoryTypeManaged ? CU_MEMORYTYPE_DEVICE : (unsigned)type;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)data = (uintptr_t)facts->runtime.devicePointer; break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: *(void **)data = facts->runtime.hostPointer; break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)data = type == cudaMemoryTypeManaged; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)data = facts->runtime.device; break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(CUdeviceptr *)data = facts->start; break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)data = facts->size; break;
    case CU_POINTER_ATTRIBUTE_MAPPED: *(bool *)data = facts->is_known; break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: *(CUmemoryPool *)data = facts->pool; break;
    default: return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr ptr)
{
    PointerFacts facts = {.is_known = false};
    CUresult result = AFTER_INIT(examine(ptr, &facts));
    bool has_answer = facts.is_known && (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || facts.runtime.hostPointer);
    return result ? result : driver_result(has_answer ? give(&facts, attribute, data) : cudaErrorInvalidValue);
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes, void **data, CUdeviceptr ptr)
{
    PointerFacts facts = {.is_known = false};
    if (!attributes || !data)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult result = AFTER_INIT(examine(ptr, &facts));
    for (unsigned i = 0; i < numAttributes && !result; i++)
        result = driver_result(give(&facts, attributes[i], data[i]));
    return result;
}
