/* The functions behind the macros of vec.h. A vector doubles when it is full, and leaves its old room in the arena. */
#include "base/vec.h"

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(wanted, 2 * (size_t)*capacity + 2);
    if (grown > UINT32_MAX)
        out_of_memory();
    size_t kept = items ? *capacity * item_size : 0;
    char *larger = arena_take(arena, grown * item_size);
    if (items)
        memcpy(larger, items, kept);
    memset(larger + kept, 0, grown * item_size - kept);
    *capacity = (uint32_t)grown;
    return larger;
}

void vec_remove(void *items, uint32_t *count, uint32_t index, size_t item_size)
{
    char *hole = (char *)items + index * item_size;
    memmove(hole, hole + item_size, (--*count - index) * item_size);
}
