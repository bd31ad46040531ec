/* What one wave's access costs. Nothing is remembered between accesses: there is no model of the caches. */
#include "sim/profile/profile.h"

/* Returns how many there are. They mostly come in order already, which suits an insertion sort. */
static unsigned sorted_addresses(const MemoryAccess *access, uint32_t lanes, uint64_t sorted[WAVE_LANES])
{
    unsigned count = 0;
    EACH_LANE(lane) {
        if (!(lanes & lane_bits[lane]))
            continue;
        unsigned at = count++;
        for (; at && sorted[at - 1] > access->address[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = access->address[lane];
    }
    return count;
}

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

/* A bank serves one word at a time, to all the lanes that want it. Atomics on one word still take turns. */
static unsigned turns_for(const MemoryAccess *access, uint32_t lanes)
{
    uint64_t sorted[WAVE_LANES], done = 0;
    unsigned count = sorted_addresses(access, lanes, sorted), words[BANK_COUNT] = {0}, most = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t first = sorted[i] / BANK_BYTES, end = (sorted[i] + access->bytes - 1) / BANK_BYTES + 1;
        for (uint64_t word = access->kind == ACCESS_ATOMIC ? first : MAX(first, done); word < end; word++) {
            unsigned waiting = ++words[word % BANK_COUNT];
            most = MAX(most, waiting);
        }
        done = end;
    }
    return most;
}

/* The lanes go in groups that could just fill the banks, and only those of one group can conflict. */
static void count_shared(Counts *counts, const MemoryAccess *access)
{
    unsigned group = access->bytes <= BANK_BYTES ? WAVE_LANES : access->bytes <= 2 * BANK_BYTES ? 16 : 8;
    counts->of[COUNT_SHARED_REQUESTS]++;
    for (unsigned first = 0; first < WAVE_LANES; first += group) {
        unsigned turns = turns_for(access, access->lanes & (uint32_t)(low_mask(group) << first));
        counts->of[COUNT_BANK_CONFLICTS] += turns ? turns - 1 : 0;
    }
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
