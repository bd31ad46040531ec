/* Open addressing with linear probing. The table doubles when it is three quarters full. */
#include "base/map.h"

static MapEntry *find(const Map *map, uint64_t key)
{
    uint64_t mask = map->capacity - 1, at = hash_mix(0, key) & mask;
    while (map->entries[at].used && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, uint64_t key)
{
    return map->count ? find(map, key)->value : NULL;
}

void **map_slot(Arena *arena, Map *map, uint64_t key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    MapEntry *entry = find(map, key);
    map->count += !entry->used;
    entry->used = true;
    entry->key = key;
    return &entry->value;
}
