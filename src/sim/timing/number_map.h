/* number_map.h - a hash table from numbers to numbers. A zeroed one is empty. */
#ifndef BARRACUDA_SIM_TIMING_NUMBER_MAP_H
#define BARRACUDA_SIM_TIMING_NUMBER_MAP_H
#include "base/base.h"

typedef struct {
    uint64_t key, value; /* the slot is free while its value is 0 */
} NumberSlot;

typedef struct {
    NumberSlot *slots;
    size_t count, capacity;
} NumberMap;

/* The key's value. A new key's is 0, which the caller must change. NULL without memory. */
uint64_t *number_map_at(NumberMap *map, uint64_t key);
void number_map_free(NumberMap *map);

static inline uint64_t scramble(uint64_t number)
{
    return number * 0x9e3779b97f4a7c15 >> 32;
}
#endif
