/* regions.c - checks an access against the memory map. */
#include "sim/regions.h"
#include "sim/sim.h"

uint8_t *regions_reach(const Regions *regions, uint64_t address, uint64_t size, unsigned access)
{
    const Region *region = regions_find(regions, address);
    if (!region || (region->access & access) != access)
        return NULL;
    uint64_t room = range_end(region->range) - address;
    uint8_t *place = region->bytes + (address - region->range.start);
    if (size <= room)
        return place;
    bool goes_on =
        region->access & SIM_JOINS_NEXT && regions_reach(regions, address + room, size - room, access) == place + room;
    return goes_on ? place : NULL;
}
