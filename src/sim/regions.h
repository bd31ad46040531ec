/* regions.h - the memory that kernels may reach, as a table sorted by address. */
#ifndef BARRACUDA_SIM_REGIONS_H
#define BARRACUDA_SIM_REGIONS_H
#include "base/base.h"

typedef struct Code Code;

typedef struct {
    uint8_t *base;
    uint64_t size;
    unsigned access;
    Code *code; /* if it is executable */
} Region;

typedef struct {
    Region *items;
    size_t count, capacity;
} Regions;

/* Fails on an overlap, or without memory. */
bool regions_insert(Regions *regions, Region region);
void regions_remove(Regions *regions, const Region *region);
bool regions_copy(Regions *copy, const Regions *regions);
/* The region that holds this byte, or NULL. */
const Region *regions_find(const Regions *regions, uint64_t address);
/* Where these bytes are, if one region holds them all and allows the access; otherwise NULL. */
uint8_t *regions_reach(const Regions *regions, uint64_t address, uint64_t size, unsigned access);

static inline uint64_t region_start(const Region *region)
{
    return (uintptr_t)region->base;
}
#endif
