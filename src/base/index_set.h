/* index_set.h - sets of numbers, kept as sorted vectors. They suit sets that are small beside their range. */
#ifndef BARRACUDA_BASE_INDEX_SET_H
#define BARRACUDA_BASE_INDEX_SET_H
#include "base/vec.h"

/* Adds those of `count` sorted numbers that are greater than `floor`. Returns whether any is new. */
bool index_set_add_above(Arena *arena, IndexVec *set, const uint32_t *numbers, uint32_t count, uint32_t floor);
#endif
