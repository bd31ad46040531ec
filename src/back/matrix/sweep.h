/* sweep.h - a walk down a block that can pull later instructions up to where it is. The whole wave must run the block.
 */
#ifndef BARRACUDA_MATRIX_SWEEP_H
#define BARRACUDA_MATRIX_SWEEP_H
#include "middle/ir/ir.h"

/* A stretch of a block in which nothing writes to memory or orders it, so that loads can move freely. */
typedef struct {
    IrInst *opener, *closer; /* the first is NULL at the block's start */
    bool is_read_across;     /* a lane now reads there what another lane did */
} Epoch;

typedef struct {
    Arena *scratch;
    uint32_t value_count; /* instructions that are made later count as passed */
    Epoch **epochs;       /* by id */
    VEC(Epoch *) all_epochs;
    bool *is_pinned; /* by id: it moves only when it is asked for by name */
    uint32_t *stamps, stamp;
    IrInstVec pulled;
    IrInst *cursor; /* the first instruction that is not passed; NULL at the end */
    Epoch *epoch;   /* at the cursor */
} Sweep;

/* Of the warp_syncs between one write and the next, keeps only the first and the last. Call it before sweep_new. */
void sweep_prune_syncs(IrBlock *block);
Sweep sweep_new(IrFunc *fn, Arena *scratch);
void sweep_start(Sweep *s, IrBlock *block);
void sweep_advance(Sweep *s);
bool sweep_has_passed(const Sweep *s, const IrInst *inst);
/* Moves the instructions above the cursor, with all that they need. Fails if that cannot move, or includes one of them.
 */
bool sweep_pull(Sweep *s, IrInst *const *insts, uint32_t count);
/* Puts a warp_sync at each end of the epochs that are read across, unless one is there. */
void sweep_guard_epochs(Sweep *s);
#endif
