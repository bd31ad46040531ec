/* demand.h - what the spiller asks about a function: where each value is needed next, and where registers run short.
 *
 * It speaks of words. A word is one dword of a coalesced bundle, and has the number of one of the virtual registers
 * that share it. So a phi and its arguments are one word, with one slot in memory, and spilling them needs no copies.
 * Points are those of liveness.h. */
#ifndef BARRACUDA_AMDGPU_DEMAND_H
#define BARRACUDA_AMDGPU_DEMAND_H
#include "back/regalloc/bundle.h"

#define NEVER_USED UINT32_MAX

typedef struct {
    const Bundle *bundle;
    IndexVec reads, writes;  /* their points, in order */
    const MirInst *constant; /* its only write, if that is a move of a constant */
} Word;

/* A range of points, from a block with a back edge to the last block that has one to it. */
typedef struct Loop Loop;
struct Loop {
    const Loop *outer;
    uint32_t header, start, end, depth;
    int32_t least_room; /* the fewest registers to spare anywhere in it, if nothing is spilled */
};

typedef struct {
    const Bundles *bundles;
    uint32_t *word_of; /* by virtual register */
    Word *words;
    const Loop **loop_of; /* by block: the innermost, or NULL */
    const uint32_t *pressure;
    uint32_t *capacity; /* by point: how many registers words may have there */
} Demand;

/* `pressure` is that of the words, by point. */
Demand demand_measure(const MirFunc *fn, const Bundles *bundles, const BankSet *reserved, const uint32_t *pressure,
                      Arena *arena);
/* Where a word that is live at `point` is next read. A use round a back edge or past a loop's exit counts as further
 * away, and the former only in those loops whose depths have their bits set in `carried`. */
uint32_t demand_next_use(const Demand *demand, uint32_t word, const Loop *loop, uint32_t point, uint32_t carried);
bool demand_is_written_in(const Demand *demand, uint32_t word, const Loop *loop);
/* Whether it copies a word to itself, or gives no value to one that has or needs none. */
bool demand_is_idle(const Demand *demand, const MirInst *inst, uint32_t point);

static inline uint32_t loop_bit(const Loop *loop)
{
    return (uint32_t)1 << loop->depth % 32;
}

static inline bool demand_tracks(const Demand *demand, Operand operand)
{
    return operand.kind == demand->bundles->liveness.bank && mir_is_virtual(operand);
}

static inline bool demand_is_live(const Demand *demand, uint32_t word, uint32_t point)
{
    return live_range_has(&demand->bundles->liveness.ranges[word], point);
}
#endif
