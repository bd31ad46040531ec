/* What one wave's access costs. Nothing is remembered between accesses: the caches are the timing model's. */
#include "sim/profile/profile.h"

/* How many aligned units of this size the ranges touch. */
static uint64_t units_touched(const uint64_t *sorted, unsigned count, unsigned bytes, unsigned unit)
{
    uint64_t touched = 0, done = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t first = sorted[i] / unit, end = first + (sorted[i] % unit + bytes - 1) / unit + 1;
        touched += end - MAX(first, done);
        done = end;
    }
    return touched;
}

static void count_global(Counts *counts, const MemoryAccess *access)
{
    uint64_t sorted[WAVE_LANES];
    unsigned count = sorted_addresses(access, access->lanes, sorted);
    counts->of[COUNT_GLOBAL_REQUESTS]++;
    counts->of[COUNT_GLOBAL_TRANSACTIONS] += units_touched(sorted, count, access->bytes, CACHE_LINE_BYTES);
    counts->of[COUNT_GLOBAL_SECTORS] += units_touched(sorted, count, access->bytes, SECTOR_BYTES);
    counts->of[COUNT_GLOBAL_BYTES] += units_touched(sorted, count, access->bytes, 1);
}

static void count_shared(Counts *counts, const MemoryAccess *access)
{
    counts->of[COUNT_SHARED_REQUESTS]++;
    counts->of[COUNT_BANK_CONFLICTS] += bank_use(access).conflicts;
}

void profile_count_access(Counts *counts, const MemoryAccess *access)
{
    if (access->is_scalar)
        counts->of[COUNT_SCALAR_LOADS]++;
    else if (access->space == SPACE_GLOBAL)
        count_global(counts, access);
    else if (access->space == SPACE_SHARED)
        count_shared(counts, access);
    else
        counts->of[COUNT_LOCAL_REQUESTS]++;
}
