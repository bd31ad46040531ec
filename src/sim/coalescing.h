/* coalescing.h - how the lanes of one access fall on cache lines and on the banks of shared memory. */
#ifndef BARRACUDA_SIM_COALESCING_H
#define BARRACUDA_SIM_COALESCING_H
#include "sim/observer.h"

enum { CACHE_LINE_BYTES = 128, BANK_COUNT = 32, BANK_BYTES = 4 };

/* The addresses of those lanes, from the lowest up. Returns how many there are. */
unsigned sorted_addresses(const MemoryAccess *access, uint32_t lanes, uint64_t sorted[WAVE_LANES]);

typedef struct {
    unsigned turns, conflicts; /* the second are the turns that a better layout would save */
} BankUse;

BankUse bank_use(const MemoryAccess *access);
#endif
