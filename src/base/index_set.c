/* One walk counts what is new, and a second merges it in from the back. */
#include "base/index_set.h"

bool index_set_add_above(Arena *arena, IndexVec *set, const uint32_t *numbers, uint32_t count, uint32_t floor)
{
    uint32_t added = 0;
    for (uint32_t i = 0, at = 0; i < count; i++) {
        while (at < set->count && set->items[at] < numbers[i])
            at++;
        added += numbers[i] > floor && (at == set->count || set->items[at] != numbers[i]);
    }
    if (!added)
        return false;
    VEC_RESERVE(arena, set, set->count + added);
    uint32_t old = set->count;
    set->count += added;
    for (uint32_t end = set->count; end > old;) {
        bool takes_old = old && set->items[old - 1] >= numbers[count - 1];
        uint32_t largest = takes_old ? set->items[--old] : numbers[count - 1];
        count -= largest == numbers[count - 1];
        set->items[--end] = largest;
    }
    return true;
}
