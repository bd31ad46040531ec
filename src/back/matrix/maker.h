/* maker.h - makes instructions for a pass that no clean-up follows. It makes each only once, folds the obvious, and
 * puts what a loop does not change before that loop. */
#ifndef BARRACUDA_MATRIX_MAKER_H
#define BARRACUDA_MATRIX_MAKER_H
#include "middle/ir/build.h"
#include "middle/ir/loops.h"
#include "target/isa/processor.h"

#define EACH_LANE(lane) for (uint32_t lane = 0; lane < WAVE_LANES; lane++)

enum { LANE_BITS = 5, MOST_ARGS = 3 };

/* A number for each lane. */
typedef struct {
    uint64_t of[WAVE_LANES];
} LaneTable;

typedef struct {
    IrInst *before;
    const void *scope;  /* sites with one scope share their values, so a later one must not lie above an earlier one */
    bool stays_in_loop; /* only what depends on nothing but the lane may leave the loop */
} Site;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    const IrLoops *loops;
    Site site;
    Map made, lane_formulas, block_starts;
} Maker;

static inline Site site_before(IrInst *inst)
{
    return (Site){inst, inst, false};
}

/* An instruction that only marks a place, and goes with the dead code. */
IrInst *make_marker(IrInst *before);
/* A marker that follows the block's phis and the formulas that were put there. */
IrInst *make_block_start(Maker *m, IrBlock *block);

/* The operation of `model` on other arguments. Loads are shared only if they have the same `epoch`. */
IrInst *make_like(Maker *m, const IrInst *model, IrInst *const *args, const void *epoch);
IrInst *make_binary(Maker *m, IrOp op, IrInst *x, IrInst *y);
IrInst *make_scaled(Maker *m, IrInst *x, uint64_t factor);
IrInst *make_convert(Maker *m, IrOp op, IrType type, IrInst *x);
IrInst *make_permute(Maker *m, IrInst *high, IrInst *low, IrInst *selectors);

IrInst *make_lane_id(Maker *m);
/* `matching` in the lanes whose id has this bit equal to `value`, and `other` in the rest. */
IrInst *make_by_lane_bit(Maker *m, unsigned bit, bool value, IrInst *matching, IrInst *other);
/* In each lane, the value that `picks` numbers. */
IrInst *make_choice(Maker *m, IrInst *const *values, const LaneTable *picks);
IrInst *make_table(Maker *m, IrType type, const LaneTable *table);
/* In each lane, the 32-bit value of the lane that `sources` names. */
IrInst *make_shuffle(Maker *m, IrInst *value, const LaneTable *sources);
#endif
