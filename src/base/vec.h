/* vec.h - growing arrays in an arena. A zeroed one is empty. The macros evaluate `vec` more than once. */
#ifndef BARRACUDA_BASE_VEC_H
#define BARRACUDA_BASE_VEC_H
#include "base/arena.h"

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

#define VEC_RESERVE(arena, vec, wanted)                                                                             \
    ((wanted) > (vec)->capacity                                                                                     \
         ? (void)((vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items)) \
         : (void)0)
/* `item` must not itself push to `vec`. */
#define VEC_PUSH(arena, vec, item) \
    (VEC_RESERVE(arena, vec, (vec)->count + 1), (vec)->items[(vec)->count] = (item), (void)(vec)->count++)
#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
/* Keeps the order of the other items. */
#define VEC_REMOVE(vec, index) vec_remove((vec)->items, &(vec)->count, (index), sizeof *(vec)->items)

typedef VEC(uint32_t) IndexVec;

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size);
void vec_remove(void *items, uint32_t *count, uint32_t index, size_t item_size);
#endif
