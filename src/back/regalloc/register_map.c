/* Keeps a set of taken registers for each point, and for each span of points. A query takes whole spans where it
 * can, and single points at the ends. */
#include "back/regalloc/register_map.h"

enum { SPAN = 64 };

RegisterMap register_map_new(Arena *arena, uint32_t point_count)
{
    uint32_t spans = point_count / SPAN + 1;
    return (RegisterMap){ARENA_ARRAY(arena, BankSet, point_count), ARENA_ARRAY(arena, BankSet, spans),
                         ARENA_ARRAY(arena, BankSet, spans)};
}

/* The point after the part of `segment` that lies in the same span as `point`. */
static uint32_t end_of_part(const Segment *segment, uint32_t point)
{
    return MIN(segment->end + 1, (point / SPAN + 1) * SPAN);
}

void register_map_take(const RegisterMap *map, const LiveRange *range, uint32_t reg)
{
    for (uint32_t i = 0; i < range->count; i++) {
        for (uint32_t point = range->items[i].start, end; point <= range->items[i].end; point = end) {
            end = end_of_part(&range->items[i], point);
            bank_set_add(&map->somewhere_in_span[point / SPAN], reg);
            if (end - point == SPAN)
                bank_set_add(&map->throughout_span[point / SPAN], reg);
            else
                for (uint32_t at = point; at < end; at++)
                    bank_set_add(&map->at_point[at], reg);
        }
    }
}

void register_map_take_at(const RegisterMap *map, uint32_t point, const BankSet *set)
{
    bank_set_unite(&map->at_point[point], set);
    bank_set_unite(&map->somewhere_in_span[point / SPAN], set);
}

void register_map_collect(const RegisterMap *map, const LiveRange *range, BankSet *set)
{
    BankSet taken = *set;
    for (uint32_t i = 0; i < range->count; i++) {
        for (uint32_t point = range->items[i].start, end; point <= range->items[i].end; point = end) {
            end = end_of_part(&range->items[i], point);
            bool is_whole = end - point == SPAN;
            bank_set_unite(&taken, &(is_whole ? map->somewhere_in_span : map->throughout_span)[point / SPAN]);
            for (uint32_t at = point; !is_whole && at < end; at++)
                bank_set_unite(&taken, &map->at_point[at]);
        }
    }
    *set = taken;
}
