/* register_map.h - which physical registers of one bank are taken at each point of a function.
 * Points are also summarised in spans, so that a long range costs little more than a short one. */
#ifndef BARRACUDA_AMDGPU_REGISTER_MAP_H
#define BARRACUDA_AMDGPU_REGISTER_MAP_H
#include "back/mir/liveness.h"

typedef struct {
    BankSet *at_point;
    BankSet *throughout_span, *somewhere_in_span;
} RegisterMap;

RegisterMap register_map_new(Arena *arena, uint32_t point_count);
void register_map_take(const RegisterMap *map, const LiveRange *range, uint32_t reg);
void register_map_take_at(const RegisterMap *map, uint32_t point, const BankSet *set);
/* Adds to `set` the registers that are taken anywhere in the range. */
void register_map_collect(const RegisterMap *map, const LiveRange *range, BankSet *set);
#endif
