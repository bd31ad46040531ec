/* regions.h - the memory that kernels may reach. */
#ifndef BARRACUDA_SIM_REGIONS_H
#define BARRACUDA_SIM_REGIONS_H
#include "base/ranges.h"

typedef struct Code Code;

typedef struct {
    Range range;    /* as kernels see it */
    uint8_t *bytes; /* as the host does */
    unsigned access;
    Code *code; /* if it is executable */
} Region;

typedef Ranges Regions;

/* The region that holds this byte, or NULL. */
static inline const Region *regions_find(const Regions *regions, uint64_t address)
{
    return ranges_find(regions, address);
}

/* Where these bytes are, if they are mapped and allow the access; otherwise NULL. They lie in one region, unless it
 * has SIM_JOINS_NEXT. */
uint8_t *regions_reach(const Regions *regions, uint64_t address, uint64_t size, unsigned access);
#endif
