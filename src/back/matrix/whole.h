/* whole.h - which blocks the wave runs only with all of its 32 lanes. Only there may elements move between lanes. */
#ifndef BARRACUDA_MATRIX_WHOLE_H
#define BARRACUDA_MATRIX_WHOLE_H
#include "middle/ir/uniformity.h"

typedef struct {
    IrUniformity uniformity;
    bool *is_whole; /* by block id */
} Wholeness;

/* Needs the graph of legalize.h, and sets IR_DIVERGENT. */
Wholeness whole_find_blocks(IrFunc *fn, Arena *scratch);
/* Whether all the lanes in `block` see the same value. */
bool whole_is_uniform(const Wholeness *w, const IrInst *value, const IrBlock *block);

static inline bool whole_block(const Wholeness *w, const IrBlock *block)
{
    return w->is_whole[block->id];
}

/* Whether the whole wave enters the block by one edge, so that its phis can hold tiles in any layout. */
bool whole_entry(const Wholeness *w, const IrBlock *block);
#endif
