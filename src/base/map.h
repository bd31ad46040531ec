/* map.h - a hash map from 64-bit keys to pointers. A zeroed one is empty.
 * It offers no iteration, so that no output can depend on addresses. */
#ifndef BARRACUDA_BASE_MAP_H
#define BARRACUDA_BASE_MAP_H
#include "base/arena.h"

typedef struct {
    uint64_t key;
    void *value;
    bool used;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

#define POINTER_KEY(pointer) ((uint64_t)(uintptr_t)(pointer))

/* NULL if the key is absent. */
void *map_get(const Map *map, uint64_t key);
/* Where the key's value is kept, NULL at first; valid until the next insertion. */
void **map_slot(Arena *arena, Map *map, uint64_t key);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    do
        hash = hash_mix(hash, (unsigned char)*text + 1u);
    while (*text++);
    return hash;
}
#endif
