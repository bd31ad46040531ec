/* text_map.h - a hash map from text, or any bytes, to pointers. Start one as `TextMap map = text_map_new(arena)`. */
#ifndef BARRACUDA_BASE_TEXT_MAP_H
#define BARRACUDA_BASE_TEXT_MAP_H
#include "base/names.h"
#include "base/vec.h"

typedef struct {
    Names keys;
    VEC(void *) values; /* by the id of the key */
} TextMap;

static inline TextMap text_map_new(Arena *arena)
{
    return (TextMap){.keys.arena = arena};
}

/* NULL if the key is absent. */
void *text_map_get(const TextMap *map, const char *key);
/* Where the key's value is kept, NULL at first; valid until the next insertion. These copy the key. */
void **text_map_slot(TextMap *map, const char *key);
void **text_map_slot_for_bytes(TextMap *map, const void *key, size_t size);
#endif
