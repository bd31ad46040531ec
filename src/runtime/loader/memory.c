#include "runtime/loader/memory.h"

#include "sim/sanitizer/host.h"

#include <stdlib.h>
#include <unistd.h>

void memory_open(Memory *memory, Backend *backend)
{
    BarracudaDeviceInfo info;
    backend->describe(backend, &info);
    *memory = (Memory){.backend = backend,
                       .device_limit = info.memory_bytes,
                       .host_limit = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    pthread_rwlock_init(&memory->lock, NULL);
}

static void release(Memory *memory, const Block *block)
{
    if (block->kind != MEMORY_VARIABLE)
        memory->backend->release(memory->backend, block);
}

void memory_close(Memory *memory)
{
    for (size_t i = 0; i < memory->count; i++)
        if (memory->regions[i].start == (uintptr_t)memory->regions[i].block.device_address)
            release(memory, &memory->regions[i].block);
    free(memory->regions);
    pthread_rwlock_destroy(&memory->lock);
}

size_t memory_device_bytes(Memory *memory)
{
    pthread_rwlock_rdlock(&memory->lock);
    size_t bytes = memory->device_bytes;
    pthread_rwlock_unlock(&memory->lock);
    return bytes;
}

/* How many regions start at or before `address`. */
static size_t rank(const Memory *memory, uintptr_t address)
{
    size_t low = 0, high = memory->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (memory->regions[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const Region *region_touching(const Memory *memory, const void *address, size_t size)
{
    uintptr_t first = (uintptr_t)address;
    size_t before = rank(memory, first);
    if (before && first - memory->regions[before - 1].start < memory->regions[before - 1].block.size)
        return &memory->regions[before - 1];
    return before < memory->count && memory->regions[before].start - first < size ? &memory->regions[before] : NULL;
}

bool memory_find(Memory *memory, const void *address, size_t size, Region *region)
{
    pthread_rwlock_rdlock(&memory->lock);
    const Region *found = region_touching(memory, address, size);
    if (found)
        *region = *found;
    pthread_rwlock_unlock(&memory->lock);
    return found != NULL;
}

static bool has_second_address(const Block *block)
{
    return block->host_address && block->host_address != block->device_address;
}

static void insert(Memory *memory, Region region)
{
    size_t index = rank(memory, region.start);
    memmove(&memory->regions[index + 1], &memory->regions[index], (memory->count++ - index) * sizeof region);
    memory->regions[index] = region;
}

static void erase(Memory *memory, const char *start)
{
    size_t after = rank(memory, (uintptr_t)start);
    memmove(&memory->regions[after - 1], &memory->regions[after], (memory->count-- - after) * sizeof(Region));
}

static BarracudaStatus add_locked(Memory *memory, Block *block, unsigned flags)
{
    bool is_device = block->kind == MEMORY_DEVICE;
    if (block->size > (is_device ? memory->device_limit - memory->device_bytes : memory->host_limit))
        return FAIL(BARRACUDA_OUT_OF_MEMORY, "there is no room for %zu bytes", block->size);
    if (memory->count + 2 > memory->capacity) {
        Region *larger = realloc(memory->regions, 2 * (memory->count + 2) * sizeof *larger);
        if (!larger)
            return FAIL_NO_MEMORY();
        memory->regions = larger;
        memory->capacity = 2 * (memory->count + 2);
    }
    BarracudaStatus status =
        block->kind == MEMORY_VARIABLE ? BARRACUDA_OK : memory->backend->allocate(memory->backend, block);
    if (status)
        return status;
    insert(memory, (Region){*block, (uintptr_t)block->device_address, flags});
    if (has_second_address(block))
        insert(memory, (Region){*block, (uintptr_t)block->host_address, flags});
    memory->device_bytes += is_device ? block->size : 0;
    return BARRACUDA_OK;
}

BarracudaStatus memory_add(Memory *memory, Block *block, unsigned flags)
{
    pthread_rwlock_wrlock(&memory->lock);
    BarracudaStatus status = add_locked(memory, block, flags);
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

BarracudaStatus memory_remove(Memory *memory, const void *address, unsigned kinds)
{
    pthread_rwlock_wrlock(&memory->lock);
    const Region *region = region_touching(memory, address, 1);
    if (!region || region->start != (uintptr_t)address || !(kinds >> region->block.kind & 1)) {
        pthread_rwlock_unlock(&memory->lock);
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "no allocation of this kind starts at %p", address);
    }
    Block block = region->block;
    erase(memory, block.device_address);
    if (has_second_address(&block))
        erase(memory, block.host_address);
    memory->device_bytes -= block.kind == MEMORY_DEVICE ? block.size : 0;
    pthread_rwlock_unlock(&memory->lock);
    release(memory, &block);
    return BARRACUDA_OK;
}

/* Checks one side, and changes its address to the host's if it has one. */
static BarracudaStatus resolve(const Memory *memory, const Transfer *transfer, TransferSide *side, bool *is_host)
{
    size_t span = saturating_add_product(transfer->height - 1, side->row_pitch, transfer->width);
    span = saturating_add_product(transfer->depth - 1, side->slice_pitch, span);
    const Region *region = region_touching(memory, side->address, 1);
    *is_host = !region || region->block.host_address;
    if (!side->address || (!region && side->must_be_known))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%p is not in the device's memory", (void *)side->address);
    size_t offset = region ? (uintptr_t)side->address - region->start : 0;
    /* Only a part of the caller's array may be registered. */
    bool is_unbounded = !region || (region->block.kind == MEMORY_REGISTERED && !side->must_be_known &&
                                    region->start == (uintptr_t)region->block.host_address);
    if (span > (is_unbounded ? memory->host_limit : region->block.size - offset))
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "%zu bytes at %p run past the end of their allocation", span,
                    (void *)side->address);
    if (region && *is_host)
        side->address = region->block.host_address + offset;
    return BARRACUDA_OK;
}

static BarracudaStatus resolve_sides(const Memory *memory, Transfer *transfer, bool *is_on_host)
{
    bool from_is_host = true;
    if (transfer->pattern_bytes && ((uintptr_t)transfer->to.address | transfer->to.row_pitch) % transfer->pattern_bytes)
        return FAIL(BARRACUDA_INVALID_ARGUMENT, "the memory to fill is not aligned for its pattern");
    BarracudaStatus status = resolve(memory, transfer, &transfer->to, is_on_host);
    if (!status && !transfer->pattern_bytes)
        status = resolve(memory, transfer, &transfer->from, &from_is_host);
    *is_on_host = *is_on_host && from_is_host;
    return status;
}

static bool is_empty(const Transfer *transfer)
{
    return !transfer->width || !transfer->height || !transfer->depth;
}

BarracudaStatus memory_check(Memory *memory, const Transfer *transfer)
{
    Transfer resolved = *transfer;
    bool is_on_host;
    pthread_rwlock_rdlock(&memory->lock);
    BarracudaStatus status = is_empty(transfer) ? BARRACUDA_OK : resolve_sides(memory, &resolved, &is_on_host);
    pthread_rwlock_unlock(&memory->lock);
    return status;
}

/* A device fills whole words, so the ragged ends are copied. `to` is aligned for the pattern that `word` repeats. */
static BarracudaStatus fill_device(Backend *backend, char *to, size_t size, uint32_t word)
{
    size_t head = MIN(size, (0 - (uintptr_t)to) % 4), words = (size - head) / 4, tail = (size - head) % 4;
    BarracudaStatus status = head ? backend->copy(backend, to, &word, head) : BARRACUDA_OK;
    if (!status && words)
        status = backend->fill(backend, (uint32_t *)(void *)(to + head), word, words);
    return status || !tail ? status : backend->copy(backend, to + size - tail, &word, tail);
}

static BarracudaStatus transfer_row(Backend *backend, const Transfer *box, size_t y, size_t z, bool is_on_host)
{
    char *to = box->to.address + y * box->to.row_pitch + z * box->to.slice_pitch;
    const char *from =
        box->pattern_bytes ? NULL : box->from.address + y * box->from.row_pitch + z * box->from.slice_pitch;
    if (sanitizer_is_on(backend->monitor))
        sanitizer_transfer_row(backend->monitor, box->order, to, from, box->width);
    if (!box->pattern_bytes) {
        if (!is_on_host)
            return backend->copy(backend, to, from, box->width);
        memmove(to, from, box->width);
        return BARRACUDA_OK;
    }
    uint64_t mask = low_mask(8 * box->pattern_bytes);
    uint32_t word = (uint32_t)((box->pattern & mask) * (UINT32_MAX / mask));
    if (!is_on_host)
        return fill_device(backend, to, box->width, word);
    for (size_t at = 0; at < box->width; at += sizeof word)
        memcpy(to + at, &word, MIN(sizeof word, box->width - at));
    return BARRACUDA_OK;
}

static void join_adjacent_rows(Transfer *box)
{
    if (box->to.row_pitch == box->width && (box->pattern_bytes || box->from.row_pitch == box->width)) {
        box->width *= box->height;
        box->height = 1;
    }
}

BarracudaStatus memory_transfer(Memory *memory, const Transfer *transfer)
{
    if (is_empty(transfer))
        return BARRACUDA_OK;
    Transfer box = *transfer;
    bool is_on_host = false;
    pthread_rwlock_rdlock(&memory->lock);
    BarracudaStatus status = resolve_sides(memory, &box, &is_on_host);
    join_adjacent_rows(&box);
    for (size_t z = 0; z < box.depth && !status; z++)
        for (size_t y = 0; y < box.height && !status; y++)
            status = transfer_row(memory->backend, &box, y, z, is_on_host);
    if (sanitizer_is_on(memory->backend->monitor))
        sanitizer_end_transfer(memory->backend->monitor, box.order);
    pthread_rwlock_unlock(&memory->lock);
    return status;
}
