/* jobs.h - what cuRAND's host half hands to its kernels. */
#ifndef BARRACUDA_CURAND_JOBS_H
#define BARRACUDA_CURAND_JOBS_H
#include "libraries/common/operands.h"

enum { PHILOX_TURN = 4, SEQUENCE_BYTES = 80, SOBOL_BITS = 64 };

typedef enum { LAW_BITS, LAW_UNIFORM, LAW_NORMAL, LAW_LOG_NORMAL, LAW_POISSON } Law;

/* How far a generator has come. It is on the device, so that each launch of a graph gets new numbers.
 * A new seed or offset starts a new epoch, and whatever on the device bears an older one counts as not yet begun. */
typedef struct {
    uint64_t epoch, steps;
} Progress;

/* Poisson's probabilities, summed from the count `first` on, up to some factor. */
typedef struct {
    double *sums;
    unsigned first, count;
} PoissonTable;

typedef struct {
    uint64_t seed, offset, epoch;
    Progress *progress;
    void *sequences; /* SEQUENCE_BYTES for each */
    const unsigned long long *directions;
    uint32_t sequence_count, dimensions;

    int64_t steps;         /* by which this call moves the generator on */
    int64_t started_count; /* of sequences that take part */
    Law law;
    bool is_wide; /* the values are made from 64 bits */
    double mean, deviation;
    PoissonTable poisson;
    void *output;
} DrawJob;
#endif
