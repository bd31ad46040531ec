/* bus.c - keeps a device's map of the memory across PCIe. A word is copied only when a new block needs it changed. */
#include "runtime/loader/bus.h"

#include "target/hsaco/bus_map.h"

#include <stdlib.h>

struct BusWords {
    uint32_t blocks[BUS_MAP_WORDS];    /* how many that are not the device's own touch the granule */
    uint32_t published[BUS_MAP_WORDS]; /* what the device has */
};

BarracudaStatus bus_map_open(BusMap *map, Backend *backend, unsigned device)
{
    struct BusWords *words = calloc(1, sizeof *words);
    if (!words)
        return FAIL_NO_MEMORY();
    map->table = (Block){.kind = MEMORY_DEVICE,
                         .owner = OWNER_RUNTIME,
                         .device = device,
                         .access = {1U << device, 1U << device},
                         .size = sizeof words->published};
    BarracudaStatus status = backend->calls->allocate(backend, &map->table);
    if (status)
        free(words);
    else
        map->words = words;
    return status;
}

void bus_map_close(BusMap *map, Backend *backend)
{
    if (map->words)
        backend->calls->release(backend, &map->table);
    free(map->words);
    map->words = NULL;
}

typedef struct {
    size_t first, count;
} Granules;

static Granules granules_of(const Block *block)
{
    size_t start = (uintptr_t)block->device_address, first = start >> BUS_GRANULE_BITS;
    return (Granules){first, MIN(((start + block->size - 1) >> BUS_GRANULE_BITS) - first + 1, BUS_MAP_WORDS)};
}

void bus_map_count(BusMap *map, const Block *block, int change)
{
    if (!map->words || (!is_host_kind(block->kind) && block->device == map->table.device))
        return;
    Granules granules = granules_of(block);
    for (size_t i = 0; i < granules.count; i++)
        map->words->blocks[(granules.first + i) % BUS_MAP_WORDS] += (uint32_t)change;
}

BarracudaStatus bus_map_publish(BusMap *map, Backend *backend, const Block *block)
{
    struct BusWords *words = map->words;
    if (!words)
        return BARRACUDA_OK;
    Granules granules = block ? granules_of(block) : (Granules){0, BUS_MAP_WORDS};
    size_t low = BUS_MAP_WORDS, high = 0;
    for (size_t i = 0; i < granules.count; i++) {
        size_t index = (granules.first + i) % BUS_MAP_WORDS;
        if (block && words->published[index] == (words->blocks[index] != 0))
            continue;
        words->published[index] = words->blocks[index] != 0;
        low = MIN(low, index);
        high = MAX(high, index + 1);
    }
    if (!high)
        return BARRACUDA_OK;
    uint32_t *table = (void *)map->table.device_address;
    Transfer copy = linear_transfer(table + low, words->published + low, (high - low) * sizeof *table);
    copy.from.host = copy.from.address;
    copy.to.kind = MEMORY_DEVICE;
    copy.to.device = map->table.device;
    copy.to.reach = map->table.access.writers;
    BarracudaStatus status = backend->calls->transfer(backend, NULL, &copy);
    /* What the device has is now unknown, so it must compare equal to nothing. */
    if (status)
        memset(words->published + low, 0xff, (high - low) * sizeof *table);
    return status;
}
