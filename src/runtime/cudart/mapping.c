/* mapping.c - a mapping is a block like any other, whose keeper is its physical memory. One lock guards the rest. */
#include "runtime/cudart/mapping.h"

#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

typedef struct {
    Range range;
    char *whole; /* what the backend gave, which has room to align the range in */
    size_t whole_size;
} Reservation;

typedef struct {
    Platform *platform;
    void *memory, *handle;
    size_t size;
    CUmemAllocationProp properties;
    size_t holder_count, mapping_count; /* it lasts while it has either */
} Physical;

static pthread_mutex_t mapping_lock = PTHREAD_MUTEX_INITIALIZER;
static Ranges reservations;

static void destroy_physical(void *object)
{
    Physical *physical = object;
    Backend *backend = physical->platform->backend;
    backend->calls->destroy_physical(backend, physical->memory);
    memory_refund(&physical->platform->memory, (unsigned)physical->properties.location.id, physical->size);
    free(physical);
}

static const HandleKind physical_kind = {destroy_physical};

static void destroy_if_unused(const Physical *physical)
{
    if (!physical->holder_count && !physical->mapping_count)
        handle_destroy(&physical_kind, physical->handle);
}

static bool is_mapping(const Region *region, const void *data)
{
    (void)data;
    return region->block.kind == MEMORY_MAPPED;
}

static void unreserve(Backend *backend, const Reservation *reservation)
{
    backend->calls->unreserve(backend, reservation->whole, reservation->whole_size);
    ranges_remove(&reservations, reservation->range.start);
}

void mapping_close(Platform *platform)
{
    pthread_mutex_lock(&mapping_lock);
    memory_remove_each(&platform->memory, is_mapping, NULL);
    handles_destroy_owned(platform);
    for (const Reservation *reservation; (reservation = ranges_from(&reservations, 0));)
        unreserve(platform->backend, reservation);
    pthread_mutex_unlock(&mapping_lock);
}

/* Takes the lock, unless it fails. */
static cudaError_t begin(bool is_valid, Platform **platform)
{
    cudaError_t error = driver_check_init();
    if (error || (error = context_platform_with(0, platform)))
        return error;
    if (!is_valid || !(*platform)->backend->maps_memory)
        return is_valid ? cudaErrorNotSupported : cudaErrorInvalidValue;
    pthread_mutex_lock(&mapping_lock);
    return cudaSuccess;
}

static CUresult end(cudaError_t error)
{
    pthread_mutex_unlock(&mapping_lock);
    return driver_result(error);
}

static bool is_granular(uint64_t address, size_t size)
{
    return size && (address | size) % MAPPING_GRANULE == 0 && size <= INTPTR_MAX && address <= INTPTR_MAX;
}

static cudaError_t check_location(const CUmemLocation *location)
{
    return location->type == CU_MEM_LOCATION_TYPE_DEVICE ? context_check_ordinal(location->id) : cudaErrorInvalidValue;
}

static cudaError_t check_properties(const CUmemAllocationProp *properties)
{
    if (properties->type != CU_MEM_ALLOCATION_TYPE_PINNED)
        return cudaErrorInvalidValue;
    return properties->requestedHandleTypes ? cudaErrorNotSupported : check_location(&properties->location);
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *prop,
                                       CUmemAllocationGranularity_flags option)
{
    Platform *platform;
    cudaError_t error =
        begin(granularity && prop && (unsigned)option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED, &platform);
    if (error)
        return driver_result(error);
    *granularity = MAPPING_GRANULE;
    return end(check_properties(prop));
}

/* The address that the program would like is only a wish, and is not heeded. */
CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr addr,
                             unsigned long long flags)
{
    Platform *platform;
    bool is_valid = ptr && is_granular(addr, size) && (!alignment || is_power_of_two(alignment)) &&
                    alignment <= INTPTR_MAX && !flags;
    cudaError_t error = begin(is_valid, &platform);
    if (error)
        return driver_result(error);
    Backend *backend = platform->backend;
    alignment = MAX(alignment, MAPPING_GRANULE);
    Reservation reservation = {.whole_size = size + alignment};
    if ((error = error_from(backend->calls->reserve(backend, reservation.whole_size, &reservation.whole))))
        return end(error);
    reservation.range = (Range){align_up((uintptr_t)reservation.whole, alignment), size};
    if (!ranges_insert(&reservations, &reservation, sizeof reservation)) {
        unreserve(backend, &reservation);
        return end(cudaErrorMemoryAllocation);
    }
    *ptr = reservation.range.start;
    return end(cudaSuccess);
}

CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size)
{
    Platform *platform;
    Region region;
    cudaError_t error = begin(true, &platform);
    if (error)
        return driver_result(error);
    const Reservation *reservation = ranges_find(&reservations, ptr);
    if (!reservation || reservation->range.start != ptr || reservation->range.size != size ||
        memory_find(&platform->memory, pointer_to(ptr), size, &region))
        return end(cudaErrorInvalidValue);
    unreserve(platform->backend, reservation);
    return end(cudaSuccess);
}

static cudaError_t create(Platform *platform, size_t size, const CUmemAllocationProp *properties, Physical *physical)
{
    Backend *backend = platform->backend;
    unsigned device = (unsigned)properties->location.id;
    *physical = (Physical){.platform = platform, .size = size, .properties = *properties, .holder_count = 1};
    physical->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE; /* it was only a wish */
    BarracudaStatus status = memory_charge(&platform->memory, device, size);
    if (!status && (status = backend->calls->create_physical(backend, device, size, &physical->memory)))
        memory_refund(&platform->memory, device, size);
    return error_from(status);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size, const CUmemAllocationProp *prop,
                     unsigned long long flags)
{
    Platform *platform;
    cudaError_t error = begin(handle && is_granular(0, size) && prop && !flags, &platform);
    if (error)
        return driver_result(error);
    Physical *physical = malloc(sizeof *physical);
    error = physical ? check_properties(prop) : cudaErrorMemoryAllocation;
    if (error || (error = create(platform, size, prop, physical))) {
        free(physical);
        return end(error);
    }
    void *created = handle_create(&physical_kind, physical, platform);
    if (created)
        physical->handle = created;
    *handle = (uintptr_t)created;
    return end(created ? cudaSuccess : cudaErrorMemoryAllocation);
}

/* Begins a call on physical memory that the program holds. */
static cudaError_t begin_with(CUmemGenericAllocationHandle handle, bool is_valid, Physical **physical)
{
    Platform *platform;
    cudaError_t error = begin(is_valid, &platform);
    if (error)
        return error;
    *physical = handle_object(&physical_kind, pointer_to(handle));
    if (*physical && (*physical)->holder_count)
        return cudaSuccess;
    pthread_mutex_unlock(&mapping_lock);
    return cudaErrorInvalidValue;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    cudaError_t error = begin_with(handle, true, &physical);
    if (error)
        return driver_result(error);
    physical->holder_count--;
    destroy_if_unused(physical);
    return end(cudaSuccess);
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *prop, CUmemGenericAllocationHandle handle)
{
    Physical *physical;
    cudaError_t error = begin_with(handle, prop != NULL, &physical);
    if (error)
        return driver_result(error);
    *prop = physical->properties;
    return end(cudaSuccess);
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags)
{
    Physical *physical;
    Region region;
    cudaError_t error = begin_with(handle, is_granular(ptr, size) && !flags, &physical);
    if (error)
        return driver_result(error);
    Platform *platform = physical->platform;
    const Reservation *reservation = ranges_find(&reservations, ptr);
    if (!reservation || size > range_end(reservation->range) - ptr ||
        memory_find(&platform->memory, pointer_to(ptr), size, &region))
        return end(cudaErrorInvalidValue);
    if (offset || size != physical->size)
        return end(cudaErrorNotSupported);
    Block block = {.kind = MEMORY_MAPPED,
                   .device = (unsigned)physical->properties.location.id,
                   .size = size,
                   .device_address = pointer_to(ptr),
                   .handle = physical->memory};
    error = error_from(memory_add(&platform->memory, &block, (Label){0, platform, physical}));
    physical->mapping_count += !error;
    return end(error);
}

static bool find_mapping(Platform *platform, uint64_t address, Region *region)
{
    return memory_find(&platform->memory, pointer_to(address), 1, region) && is_mapping(region, NULL);
}

/* Whether the range is exactly some whole mappings. `users` gets the devices that may be using them. */
static bool is_mapped_whole(Platform *platform, uint64_t address, size_t size, DeviceSet *users)
{
    uint64_t next = address;
    Region region;
    *users = 0;
    for (; next - address < size && find_mapping(platform, next, &region) && region.range.start == next;
         next = range_end(region.range))
        *users |= memory_users(&platform->memory, &region.block);
    return next - address == size;
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size)
{
    Platform *platform;
    DeviceSet users;
    Region region;
    cudaError_t error = begin(is_granular(ptr, size), &platform);
    if (error)
        return driver_result(error);
    error = is_mapped_whole(platform, ptr, size, &users) ? context_wait_for(users) : cudaErrorInvalidValue;
    for (uint64_t next = ptr; !error && next - ptr < size && find_mapping(platform, next, &region);
         next = range_end(region.range)) {
        Physical *physical = region.label.keeper;
        error = error_from(memory_remove(&platform->memory, pointer_to(next), 1 << MEMORY_MAPPED));
        physical->mapping_count--;
        destroy_if_unused(physical);
    }
    return end(error);
}

static cudaError_t change_access(const Platform *platform, const Block *block, const CUmemAccessDesc *wanted,
                                 Rights *access)
{
    cudaError_t error = check_location(&wanted->location);
    if (error)
        return error;
    unsigned device = (unsigned)wanted->location.id;
    bool writes = wanted->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
         reads = writes || wanted->flags == CU_MEM_ACCESS_FLAGS_PROT_READ;
    if (!reads && wanted->flags)
        return cudaErrorInvalidValue;
    if (reads && device != block->device && !set_has(platform->backend->facts[device].peers, block->device))
        return cudaErrorInvalidDevice;
    access->readers = (access->readers & ~(1U << device)) | (DeviceSet)reads << device;
    access->writers = (access->writers & ~(1U << device)) | (DeviceSet)writes << device;
    return cudaSuccess;
}

CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *desc, size_t count)
{
    Platform *platform;
    DeviceSet users;
    Region region;
    cudaError_t error = begin(is_granular(ptr, size) && desc && count, &platform);
    if (error)
        return driver_result(error);
    error = is_mapped_whole(platform, ptr, size, &users) ? cudaSuccess : cudaErrorInvalidValue;
    for (uint64_t next = ptr; !error && next - ptr < size && find_mapping(platform, next, &region);
         next = range_end(region.range)) {
        Rights before = region.block.access, access = before;
        for (size_t i = 0; i < count && !error; i++)
            error = change_access(platform, &region.block, &desc[i], &access);
        if (error || !memcmp(&access, &before, sizeof access))
            continue;
        /* A change takes the pages away for a moment. */
        if (!(error = context_wait_for(before.readers)))
            error = error_from(memory_permit(&platform->memory, pointer_to(next), access));
    }
    return end(error);
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr ptr)
{
    Platform *platform;
    Region region;
    cudaError_t error = begin(flags && location, &platform);
    if (error)
        return driver_result(error);
    if ((error = find_mapping(platform, ptr, &region) ? check_location(location) : cudaErrorInvalidValue))
        return end(error);
    *flags = set_has(region.block.access.readers, (unsigned)location->id) ? CU_MEM_ACCESS_FLAGS_PROT_READ : 0;
    if (set_has(region.block.access.writers, (unsigned)location->id))
        *flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    return end(cudaSuccess);
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *addr)
{
    Platform *platform;
    Region region;
    cudaError_t error = begin(handle != NULL, &platform);
    if (error)
        return driver_result(error);
    if (!find_mapping(platform, (uintptr_t)addr, &region))
        return end(cudaErrorInvalidValue);
    Physical *physical = region.label.keeper;
    physical->holder_count++;
    *handle = (uintptr_t)physical->handle;
    return end(cudaSuccess);
}
