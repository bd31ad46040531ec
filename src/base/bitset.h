/* bitset.h - sets of small integers, with a size fixed at creation. */
#ifndef BARRACUDA_BASE_BITSET_H
#define BARRACUDA_BASE_BITSET_H
#include "base/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t size;
} Bitset;

static inline Bitset bitset_new(Arena *arena, uint32_t size)
{
    return (Bitset){ARENA_ARRAY(arena, uint64_t, size / 64 + 1), size};
}

static inline bool bitset_has(const Bitset *set, uint32_t member)
{
    return member < set->size && set->words[member / 64] >> member % 64 & 1;
}

/* Returns whether the member is new. */
static inline bool bitset_insert(Bitset *set, uint32_t member)
{
    ASSERT(member < set->size);
    bool is_new = !bitset_has(set, member);
    set->words[member / 64] |= (uint64_t)1 << member % 64;
    return is_new;
}
#endif
