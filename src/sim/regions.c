#include "sim/regions.h"
#include <stdlib.h>

static size_t count_starting_by(const Regions *regions, uint64_t address)
{
    size_t low = 0, high = regions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (region_start(&regions->items[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(Regions *regions)
{
    if (regions->count < regions->capacity)
        return true;
    size_t capacity = 2 * regions->capacity + 16;
    Region *items = realloc(regions->items, capacity * sizeof *items);
    if (!items)
        return false;
    regions->items = items;
    regions->capacity = capacity;
    return true;
}

bool regions_insert(Regions *regions, Region region)
{
    uint64_t start = region_start(&region), last = start + region.size - 1;
    size_t place = count_starting_by(regions, start);
    if (!region.size || last < start || regions_find(regions, start) || count_starting_by(regions, last) != place ||
        !make_room(regions))
        return false;
    memmove(regions->items + place + 1, regions->items + place, (regions->count++ - place) * sizeof region);
    regions->items[place] = region;
    return true;
}

void regions_remove(Regions *regions, const Region *region)
{
    size_t place = (size_t)(region - regions->items);
    memmove(regions->items + place, region + 1, (--regions->count - place) * sizeof *region);
}

bool regions_copy(Regions *copy, const Regions *regions)
{
    *copy = (Regions){calloc(regions->count + 1, sizeof(Region)), regions->count, regions->count + 1};
    if (copy->items && regions->count)
        memcpy(copy->items, regions->items, regions->count * sizeof(Region));
    return copy->items != NULL;
}

const Region *regions_find(const Regions *regions, uint64_t address)
{
    size_t place = count_starting_by(regions, address);
    const Region *region = place ? &regions->items[place - 1] : NULL;
    return region && address - region_start(region) < region->size ? region : NULL;
}

uint8_t *regions_reach(const Regions *regions, uint64_t address, uint64_t size, unsigned access)
{
    const Region *region = regions_find(regions, address);
    if (!region || (region->access & access) != access)
        return NULL;
    uint64_t offset = address - region_start(region);
    return size <= region->size - offset ? region->base + offset : NULL;
}
