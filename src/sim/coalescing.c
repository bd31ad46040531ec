/* coalescing.c - sorts the addresses of an access, and counts its turns at the banks. */
#include "sim/coalescing.h"

/* They mostly come in order already, which suits an insertion sort. */
unsigned sorted_addresses(const MemoryAccess *access, uint32_t lanes, uint64_t sorted[WAVE_LANES])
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
BankUse bank_use(const MemoryAccess *access)
{
    unsigned group = 8;
    if (access->bytes <= 2 * BANK_BYTES)
        group = access->bytes <= BANK_BYTES ? WAVE_LANES : 16;
    BankUse use = {0, 0};
    for (unsigned first = 0; first < WAVE_LANES; first += group) {
        unsigned turns = turns_for(access, access->lanes & (uint32_t)(low_mask(group) << first));
        use.turns += turns;
        use.conflicts += turns ? turns - 1 : 0;
    }
    return use;
}
