/* bus.h - one device's map of the memory that lies across PCIe, in the form of target/hsaco/bus_map.h. */
#ifndef BARRACUDA_RUNTIME_BUS_H
#define BARRACUDA_RUNTIME_BUS_H
#include "runtime/loader/backend.h"

/* It starts as zeros, and is empty until a module needs it. Its user keeps calls from overlapping. */
typedef struct {
    Block table;
    struct BusWords *words;
} BusMap;

BarracudaStatus bus_map_open(BusMap *map, Backend *backend, unsigned device);
void bus_map_close(BusMap *map, Backend *backend);
/* Notes that a block has come (1) or gone (-1). */
void bus_map_count(BusMap *map, const Block *block, int change);
/* Brings the device's copy up to date for the addresses of a block or, with NULL, for the first time. */
BarracudaStatus bus_map_publish(BusMap *map, Backend *backend, const Block *block);
#endif
