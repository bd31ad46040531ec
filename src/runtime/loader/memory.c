/* memory.c - the map from addresses to blocks. The static functions expect its lock to be held. */
#include "runtime/loader/memory.h"

#include <unistd.h>

void memory_open(Memory *memory, Backend *backend)
{
    *memory =
        (Memory){.backend = backend, .host_limit = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    pthread_rwlock_init(&memory->lock, NULL);
}

static bool is_any(const Region *region, const void *data)
{
    (void)region;
    (void)data;
    return true;
}

void memory_close(Memory *memory)
{
    memory_remove_each(memory, is_any, NULL);
    pthread_rwlock_destroy(&memory->lock);
}

size_t memory_used_bytes(Memory *memory, unsigned device)
{
    pthread_rwlock_rdlock(&memory->lock);
    size_t bytes = memory->devices[device].used_bytes;
    pthread_rwlock_unlock(&memory->lock);
    return bytes;
}

size_t memory_free_bytes(Memory *memory, unsigned device)
{
    Backend *backend = memory->backend;
    size_t ours = backend->facts[device].memory_bytes - memory_used_bytes(memory, device);
    size_t anyones = backend->calls->available_bytes(backend, device);
    return MIN(ours, anyones);
}

static BarracudaStatus no_room(size_t size)
{
    return FAIL(BARRACUDA_OUT_OF_MEMORY, "there is no room for %zu bytes", size);
}

static size_t room_on(const Memory *memory, unsigned device)
{
    return memory->backend->facts[device].memory_bytes - memory->devices[device].used_bytes;
}

BarracudaStatus memory_charge(Memory *memory, unsigned device, size_t size)
{
    pthread_rwlock_wrlock(&memory->lock);
    bool fits = size <= room_on(memory, device);
    memory->devices[device].used_bytes += fits ? size : 0;
    pthread_rwlock_unlock(&memory->lock);
    return fits ? BARRACUDA_OK : no_room(size);
}

void memory_refund(Memory *memory, unsigned device, size_t size)
{
    pthread_rwlock_wrlock(&memory->lock);
    memory->devices[device].used_bytes -= size;
    pthread_rwlock_unlock(&memory->lock);
}

static Region *region_at(const Memory *memory, const void *address)
{
    return ranges_find(&memory->regions, (uintptr_t)address);
}

bool memory_find(Memory *memory, const void *address, size_t size, Region *region)
{
    pthread_rwlock_rdlock(&memory->lock);
    const Region *found = ranges_touching(&memory->regions, (uintptr_t)address, size);
    if (found)
        *region = *found;
    pthread_rwlock_unlock(&memory->lock);
    return found != NULL;
}

static bool has_second_address(const Block *block)
{
    return block->host_address && block->host_address != block->device_address;
}

static void count_on_bus(Memory *memory, const Block *block, int change)
{
    for (unsigned device = 0; device < memory->backend->device_count; device++)
        bus_map_count(&memory->devices[device].bus_map, block, change);
}

/* A device that has failed runs nothing more, so its map does not matter. */
static BarracudaStatus publish_on_bus(Memory *memory, const Block *block)
{
    Backend *backend = memory->backend;
    for (unsigned device = 0; device < backend->device_count; device++) {
        BarracudaStatus status = bus_map_publish(&memory->devices[device].bus_map, backend, block);
        if (status && !backend->calls->failure(backend, device))
            return status;
    }
    return BARRACUDA_OK;
}

static bool insert(Memory *memory, const Block *block, Label label)
{
    Region region = {{(uintptr_t)block->device_address, block->size}, *block, label};
    if (!ranges_insert(&memory->regions, &region, sizeof region))
        return false;
    region.range.start = (uintptr_t)block->host_address;
    if (has_second_address(block) && !ranges_insert(&memory->regions, &region, sizeof region)) {
        ranges_remove(&memory->regions, (uintptr_t)block->device_address);
        return false;
    }
    __atomic_add_fetch(&memory->second_addresses, has_second_address(block), __ATOMIC_RELAXED);
    memory->devices[block->device].used_bytes += block->kind == MEMORY_DEVICE ? block->size : 0;
    count_on_bus(memory, block, 1);
    return true;
}

static void release(Memory *memory, const Block *block)
{
    if (block->kind != MEMORY_VARIABLE)
        memory->backend->calls->release(memory->backend, block);
}

static void erase(Memory *memory, Block block)
{
    ranges_remove(&memory->regions, (uintptr_t)block.device_address);
    if (has_second_address(&block))
        ranges_remove(&memory->regions, (uintptr_t)block.host_address);
    __atomic_sub_fetch(&memory->second_addresses, has_second_address(&block), __ATOMIC_RELAXED);
    __atomic_add_fetch(&memory->removals, 1, __ATOMIC_RELAXED);
    memory->devices[block.device].used_bytes -= block.kind == MEMORY_DEVICE ? block.size : 0;
    count_on_bus(memory, &block, -1);
    release(memory, &block);
}

static Rights usual_access(const Memory *memory, const Block *block)
{
    DeviceSet devices = 1U << block->device;
    if (is_host_kind(block->kind))
        devices = (DeviceSet)low_mask(memory->backend->device_count);
    else if (block->kind == MEMORY_DEVICE)
        devices |= memory->devices[block->device].peers;
    else if (block->kind == MEMORY_MAPPED)
        devices = 0;
    return (Rights){devices, devices};
}

static BarracudaStatus add(Memory *memory, Block *block, Label label)
{
    if (block->kind == MEMORY_DEVICE ? block->size > room_on(memory, block->device)
                                     : is_host_kind(block->kind) && block->size > memory->host_limit)
        return no_room(block->size);
    if (!block->access.readers)
        block->access = usual_access(memory, block);
    BarracudaStatus status =
        block->kind == MEMORY_VARIABLE ? BARRACUDA_OK : memory->backend->calls->allocate(memory->backend, block);
    if (status)
        return status;
    if (!insert(memory, block, label)) {
        release(memory, block);
        return FAIL_NO_MEMORY();
    }
    if ((status = publish_on_bus(memory, block)))
        erase(memory, *block);
    return status;
}

BarracudaStatus memory_add(Memory *memory, Block *block, Label label)
{
    pthread_rwlock_wrlock(&memory->lock);
    BarracudaStatus status = add(memory, block, label);
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

BarracudaStatus memory_remove(Memory *memory, const void *address, unsigned kinds)
{
    pthread_rwlock_wrlock(&memory->lock);
    const Region *region = region_at(memory, address);
    bool is_found = region && !region_offset(region, address) && kinds >> region->block.kind & 1;
    if (is_found)
        erase(memory, region->block);
    pthread_rwlock_unlock(&memory->lock);
    return is_found ? BARRACUDA_OK
                    : FAIL(BARRACUDA_INVALID_ARGUMENT, "no allocation of this kind starts at %p", address);
}

void memory_remove_each(Memory *memory, bool (*is_doomed)(const Region *, const void *), const void *data)
{
    const Region *region;
    pthread_rwlock_wrlock(&memory->lock);
    for (uint64_t next = 0; (region = ranges_from(&memory->regions, next));) {
        next = range_end(region->range);
        if (is_doomed(region, data))
            erase(memory, region->block);
    }
    pthread_rwlock_unlock(&memory->lock);
}

static BarracudaStatus open_bus_map(Memory *memory, unsigned device, BusMap *map)
{
    BarracudaStatus status = bus_map_open(map, memory->backend, device);
    for (const Region *region = ranges_from(&memory->regions, 0); region && !status;
         region = ranges_from(&memory->regions, range_end(region->range)))
        if (region->range.start == (uintptr_t)region->block.device_address)
            bus_map_count(map, &region->block, 1);
    if (status || (status = bus_map_publish(map, memory->backend, NULL)))
        bus_map_close(map, memory->backend);
    return status;
}

BarracudaStatus memory_open_bus_map(Memory *memory, unsigned device, char **address)
{
    BusMap *map = &memory->devices[device].bus_map;
    pthread_rwlock_wrlock(&memory->lock);
    BarracudaStatus status = map->words ? BARRACUDA_OK : open_bus_map(memory, device, map);
    *address = map->table.device_address;
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

void memory_close_bus_map(Memory *memory, unsigned device)
{
    pthread_rwlock_wrlock(&memory->lock);
    bus_map_close(&memory->devices[device].bus_map, memory->backend);
    pthread_rwlock_unlock(&memory->lock);
}

static BarracudaStatus permit(Memory *memory, Block *block, Rights access)
{
    BarracudaStatus status = memory->backend->calls->permit(memory->backend, block, access);
    if (!status)
        block->access = access;
    __atomic_or_fetch(&memory->devices[block->device].visitors, access.readers, __ATOMIC_RELAXED);
    return status;
}

BarracudaStatus memory_permit(Memory *memory, const void *address, Rights access)
{
    pthread_rwlock_wrlock(&memory->lock);
    Region *region = region_at(memory, address);
    BarracudaStatus status = region ? permit(memory, &region->block, access) : FAIL_NULL();
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

BarracudaStatus memory_share(Memory *memory, unsigned owner, unsigned peer, bool is_shared)
{
    BarracudaStatus status = BARRACUDA_OK;
    DeviceMemory *device = &memory->devices[owner];
    pthread_rwlock_wrlock(&memory->lock);
    DeviceSet before = device->peers;
    device->peers = (before & ~(1U << peer)) | (DeviceSet)is_shared << peer;
    __atomic_or_fetch(&device->visitors, device->peers, __ATOMIC_RELAXED);
    for (Region *region = ranges_from(&memory->regions, 0); region && !status && device->peers != before;
         region = ranges_from(&memory->regions, range_end(region->range)))
        if (region->block.kind == MEMORY_DEVICE && region->block.device == owner)
            status = permit(memory, &region->block, usual_access(memory, &region->block));
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

DeviceSet memory_users(Memory *memory, const Block *block)
{
    DeviceSet visitors = __atomic_load_n(&memory->devices[block->device].visitors, __ATOMIC_RELAXED);
    return block->access.readers | visitors | 1U << block->device;
}

/* How many bytes from `address` on may be used. Mappings that follow each other count as one, for those who reach all.
 */
static size_t room_from(const Memory *memory, const Region *region, size_t span, bool is_written, TransferSide *side)
{
    size_t room = region->block.size - region_offset(region, side->address);
    for (side->reach = UINT32_MAX;; room += region->block.size) {
        side->reach &= is_written ? region->block.access.writers : region->block.access.readers;
        if (room >= span || region->block.kind != MEMORY_MAPPED)
            return room;
        region = ranges_find(&memory->regions, range_end(region->range));
        if (!region || region->block.kind != MEMORY_MAPPED)
            return room;
    }
}

static BarracudaStatus resolve(Memory *memory, unsigned device, const Transfer *transfer, TransferSide *side)
{
    size_t span = saturating_add_product(transfer->height - 1, side->row_pitch, transfer->width);
    span = saturating_add_product(transfer->depth - 1, side->slice_pitch, span);
    const Region *region = region_at(memory, side->address);
    if (!side->address || (!region && side->must_be_known))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%p is not in the device's memory", (void *)side->address);
    size_t room = region ? room_from(memory, region, span, side == &transfer->to, side) : 0;
    /* Only a part of the caller's array may be registered. */
    if (region && span > room && !side->must_be_known && region->block.kind == MEMORY_REGISTERED &&
        region->range.start == (uintptr_t)region->block.host_address)
        region = NULL;
    if (span > (region ? room : memory->host_limit))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%zu bytes at %p run past the end of their allocation", span,
                    (void *)side->address);
    if (!region) {
        *side = (TransferSide){side->address, side->row_pitch, side->slice_pitch, .host = side->address};
        return BARRACUDA_OK;
    }
    if (!side->reach)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "the memory at %p does not allow this", (void *)side->address);
    const Block *block = &region->block;
    side->kind = block->kind;
    side->device = block->device;
    side->host = block->host_address ? block->host_address + region_offset(region, side->address) : NULL;
    side->address = region_device_address(region, side->address);
    if (device != block->device)
        __atomic_or_fetch(&memory->devices[block->device].visitors, 1U << device, __ATOMIC_RELAXED);
    return BARRACUDA_OK;
}

BarracudaStatus memory_resolve(Memory *memory, unsigned device, Transfer *box)
{
    size_t alignment = (uintptr_t)box->to.address | (box->height > 1 ? box->to.row_pitch : 0);
    if (box->pattern_bytes && alignment % box->pattern_bytes)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "the memory to fill is not aligned for its pattern");
    pthread_rwlock_rdlock(&memory->lock);
    BarracudaStatus status = resolve(memory, device, box, &box->to);
    if (!status && !box->pattern_bytes)
        status = resolve(memory, device, box, &box->from);
    pthread_rwlock_unlock(&memory->lock);
    if (!status && box->to.row_pitch == box->width && (box->pattern_bytes || box->from.row_pitch == box->width)) {
        box->to.row_pitch = box->from.row_pitch = box->width *= box->height;
        box->height = 1;
    }
    return status;
}

BarracudaStatus memory_copy(Memory *memory, void *to, const void *from, size_t size)
{
    Region region;
    Transfer transfer = linear_transfer(to, from, size);
    if (!size)
        return BARRACUDA_OK;
    if (!memory_find(memory, to, 1, &region) && !memory_find(memory, from, 1, &region))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "neither %p nor %p is in the device's memory", to, from);
    BarracudaStatus status = memory_resolve(memory, region.block.device, &transfer);
    return status ? status : memory->backend->calls->transfer(memory->backend, NULL, &transfer);
}
