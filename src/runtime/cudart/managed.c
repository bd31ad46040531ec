/* managed.c - hints about where managed memory should be. Only a prefetch moves any; the others are just checked. */
#include "runtime/cudart/streams.h"

static cudaError_t find_managed(const Context *context, const void *address, size_t size, Region *region)
{
    bool is_managed = memory_find(context->memory, address, 1, region) && region_is_managed(region);
    return is_managed && size <= region->block.size - region_offset(region, address) ? cudaSuccess
                                                                                     : cudaErrorInvalidValue;
}

static cudaError_t check_hint(const Context *context, const void *address, size_t size, int device, Region *region)
{
    cudaError_t error = size ? find_managed(context, address, size, region) : cudaErrorInvalidValue;
    return error || device == cudaCpuDeviceId ? error : context_check_ordinal(device);
}

typedef struct {
    Backend *backend;
    void *address;
    size_t size;
    unsigned device;
} Migration;

static void migrate(const void *data, BarracudaStatus status)
{
    const Migration *migration = data;
    if (!status)
        migration->backend->calls->migrate(migration->backend, migration->address, migration->size, migration->device);
}

/* A __managed__ variable shares its pages with the rest of the program's data, and stays there. */
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice, cudaStream_t stream)
{
    CudaStream *found;
    Region region;
    cudaError_t error = stream_enter(stream, &found);
    if (error || (error = check_hint(found->context, devPtr, count, dstDevice, &region)))
        return error;
    Migration migration = {found->context->device->backend, (void *)devPtr, count,
                           dstDevice == cudaCpuDeviceId ? THE_HOST : (unsigned)dstDevice};
    if (!migration.backend->calls->migrate || region.block.kind != MEMORY_MANAGED || stream_is_captured(found))
        return cudaSuccess;
    return stream_call(found, migrate, &migration, sizeof migration);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice, int device)
{
    Context *context;
    Region region;
    bool is_valid = advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy;
    bool names_device = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    cudaError_t error = is_valid ? context_enter(&context) : cudaErrorInvalidValue;
    return error ? error : check_hint(context, devPtr, count, names_device ? device : 0, &region);
}

/* It takes a whole allocation, and the legacy stream cannot have one to itself. */
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length, unsigned flags)
{
    CudaStream *found;
    Region region;
    cudaError_t error =
        is_power_of_two(flags) && flags <= cudaMemAttachSingle ? stream_enter(stream, &found) : cudaErrorInvalidValue;
    if (error || (error = find_managed(found->context, devPtr, length, &region)))
        return error;
    bool is_legacy = found == &found->context->legacy_stream;
    return (length && length != region.block.size) || (is_legacy && flags == cudaMemAttachSingle)
               ? cudaErrorInvalidValue
               : cudaSuccess;
}
