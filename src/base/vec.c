/* The functions behind the macros of vec.h. A vector doubles when it is full, and leaves its old room in the arena. */
#include "base/vec.h"

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(wanted, 2 * (size_t)*capacity + 2);
    if (grown > UINT32_MAX)
        out_of_memory();
    void *larger = arena_reserve(arena, grown * item_size);
    if (items)
        memcpy(larger, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return larger;
}

void vec_remove(void *items, uint32_t *count, uint32_t index, size_t item_size)
{
    char *hole = (char *)items + index * item_size;
    memmove(hole, hole + item_size, (--*count - index) * item_size);
}
