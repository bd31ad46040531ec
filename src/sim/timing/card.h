/* card.h - the constants of the timing model. No GPU has confirmed them: `make test-gpu` measures them under these
 * names. Those of single instructions are in isa/costs.def. */
#ifndef BARRACUDA_SIM_TIMING_CARD_H
#define BARRACUDA_SIM_TIMING_CARD_H
#include "target/isa/processor.h"

/* In cycles. A latency runs from the request to its data, when nothing else is queued. */
enum {
    LDS_LATENCY = 64,
    L0_LATENCY = 80,
    L2_LATENCY = 200,
    INFINITY_LATENCY = 375,
    MEMORY_LATENCY = 600,
    BARRIER_LATENCY = 16,
    ATOMIC_CYCLES = 1 /* between two on one address, from anywhere on the card */
};

enum {
    CUS_PER_WGP = 2, /* each has two SIMDs, an L0 cache and a set of banks */
    L0_BYTES = 32 << 10,
    SCALAR_CACHE_BYTES = 16 << 10,
    L0_BYTES_PER_CYCLE = 64, /* for each CU, which also looks up one line a cycle */
    L2_BYTES_PER_CYCLE = 64, /* for each WGP */
    INFINITY_SPEEDUP = 3     /* the Infinity Cache's bandwidth over the memory's */
};

typedef struct {
    const char *processor, *name;
    uint32_t wgps, megahertz, gigabytes_per_second, l2_mebibytes, infinity_mebibytes;
} Card;

const Card *card_for(const Processor *processor);

static inline double card_bytes_per_cycle(const Card *card)
{
    return 1000.0 * card->gigabytes_per_second / card->megahertz;
}

static inline uint64_t card_nanoseconds(const Card *card, uint64_t cycles)
{
    return (1000 * cycles + card->megahertz / 2) / card->megahertz;
}

/* Its best rates, in GFLOP/s: with dual multiply-adds of floats, and with WMMA on halves. */
uint64_t card_vector_gigaflops(const Card *card);
uint64_t card_matrix_gigaflops(const Card *card);

/* A WMMA is 16 by 16 by 16 multiply-adds. */
enum { MATRIX_OPERATIONS = 2 * 16 * 16 * 16 };
unsigned matrix_cycles(Generation generation, unsigned element_bits);
#endif
