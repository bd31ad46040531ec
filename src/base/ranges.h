/* ranges.h - a map from addresses to the ranges that hold them, for the runtime and the simulator.
 *
 * An item is any structure that starts with a Range. Finding, adding and removing take logarithmic time, and a frozen
 * copy takes none: the two maps share their nodes until one of them changes. Threads may read at once, but changing,
 * sharing or clearing maps that share nodes needs one lock. Memory comes from malloc, and running out is not fatal. */
#ifndef BARRACUDA_BASE_RANGES_H
#define BARRACUDA_BASE_RANGES_H
#include "base/base.h"

typedef struct {
    uint64_t start, size;
} Range;

/* A zeroed one is empty. */
typedef struct {
    struct RangeNode *root;
} Ranges;

/* Adds a copy of the item. Fails if its range is empty, wraps or overlaps another, or without memory. */
bool ranges_insert(Ranges *ranges, const void *item, size_t item_bytes);
/* Fails if no range starts here or, in a map that shares nodes, without memory. */
bool ranges_remove(Ranges *ranges, uint64_t start);
Ranges ranges_share(const Ranges *ranges);
void ranges_clear(Ranges *ranges);

/* These give NULL if there is no such item. An item of a map that was never shared stays put, and may be changed. */
void *ranges_find(const Ranges *ranges, uint64_t address);
/* The item that holds the address, or else the next one. */
void *ranges_from(const Ranges *ranges, uint64_t address);
/* The first item that holds any of the `size` bytes. */
void *ranges_touching(const Ranges *ranges, uint64_t address, uint64_t size);

static inline uint64_t range_end(Range range)
{
    return range.start + range.size;
}
#endif
