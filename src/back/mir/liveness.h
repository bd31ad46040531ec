/* liveness.h - where each register of one bank holds a value that is still needed.
 *
 * The function's instructions are numbered in order. Number n reads at point 2n and writes at point 2n + 1. A phi
 * reads at the end of each predecessor. */
#ifndef BARRACUDA_AMDGPU_LIVENESS_H
#define BARRACUDA_AMDGPU_LIVENESS_H
#include "back/mir/mir.h"

/* From `start` to `end` inclusive. Segments with the same `value` hold the same bits, so they may share a register. */
typedef struct {
    uint32_t start, end;
    uint64_t value;
} Segment;

/* In order, and disjoint. */
typedef VEC(Segment) LiveRange;

typedef struct {
    OperandKind bank;
    uint32_t register_count, point_count;
    LiveRange *ranges;      /* for physical registers too */
    uint32_t *block_starts; /* the first point of each block, and then point_count */
} Liveness;

Liveness mir_liveness(const MirFunc *fn, OperandKind bank, Arena *arena);
/* For each point, how many of the registers from `first` up to `end` are live. */
uint32_t *liveness_pressure(const Liveness *liveness, uint32_t first, uint32_t end, Arena *arena);
uint32_t liveness_highest(const Liveness *liveness, const uint32_t *pressure);

bool live_range_has(const LiveRange *range, uint32_t point);
/* Whether two different values would be live at once. */
bool live_ranges_interfere(const LiveRange *a, const LiveRange *b);
/* They must not interfere. `from` is empty afterwards. */
void live_range_absorb(Arena *arena, LiveRange *into, LiveRange *from);
#endif
