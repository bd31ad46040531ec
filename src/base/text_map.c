/* Interning gives each key a number, which indexes the values. */
#include "base/text_map.h"

void *text_map_get(const TextMap *map, const char *key)
{
    const Name *name = names_find(&map->keys, key, strlen(key));
    return name ? map->values.items[name->id] : NULL;
}

void **text_map_slot(TextMap *map, const char *key)
{
    return text_map_slot_for_bytes(map, key, strlen(key));
}

void **text_map_slot_for_bytes(TextMap *map, const void *key, size_t size)
{
    uint32_t id = names_intern(&map->keys, key, size)->id;
    if (id == map->values.count)
        VEC_PUSH(map->keys.arena, &map->values, NULL);
    return &map->values.items[id];
}
