/* number_map.c - open addressing, in a table that is at most half full. */
#include "sim/timing/number_map.h"

#include <stdlib.h>

static NumberSlot *slot_for(const NumberMap *map, uint64_t key)
{
    size_t at = (size_t)scramble(key) & (map->capacity - 1);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static bool grow(NumberMap *map)
{
    NumberMap larger = {NULL, map->count, MAX(64, 2 * map->capacity)};
    if (!(larger.slots = calloc(larger.capacity, sizeof *larger.slots)))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

uint64_t *number_map_at(NumberMap *map, uint64_t key)
{
    NumberSlot *slot = map->capacity ? slot_for(map, key) : NULL;
    if (slot && slot->value)
        return &slot->value;
    if (2 * map->count >= map->capacity && !grow(map))
        return NULL;
    slot = slot_for(map, key);
    slot->key = key;
    map->count++;
    return &slot->value;
}

void number_map_free(NumberMap *map)
{
    free(map->slots);
    *map = (NumberMap){NULL, 0, 0};
}
