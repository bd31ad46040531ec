/* clone.h - copies of blocks, for inlining, unrolling, rotation and jump threading. */
#ifndef BARRACUDA_OPT_CLONE_H
#define BARRACUDA_OPT_CLONE_H
#include "middle/ir/build.h"

/* Start one as `Copy copy = {.scratch = scratch, .fn = the function that gets the copy}`. */
typedef struct {
    Arena *scratch;
    IrFunc *fn;
    bool is_import; /* the originals are in another function */
    Map values, blocks;
} Copy;

void copy_set_value(Copy *copy, const IrInst *original, IrInst *value);
/* These two return the original if it was not copied. */
IrInst *copy_of_value(const Copy *copy, IrInst *original);
IrBlock *copy_of_block(const Copy *copy, IrBlock *original);
/* Copies blocks, given in reverse postorder, to just behind `after`, folding constants; returns the last new one.
 * Nothing leads to the first yet, and its phis stand for their values on the edge from `from`, which may be NULL if
 * it has none. Edges to the first block, and out of the set, go to the original targets. */
IrBlock *copy_blocks(Copy *copy, IrBlockVec blocks, const IrBlock *from, IrBlock *after);
/* Gives a new instruction, which has its arguments, all else that `model` has. Puts it at the builder and returns it.
 */
IrInst *copy_place_like(const IrBuilder *b, IrInst *inst, const IrInst *model);
/* Once the edges are as they should be, makes each use outside `blocks` take the original or one of its copies,
 * whichever ran last. */
void copy_mend_uses(const Copy *copies, uint32_t count, IrBlockVec blocks);
#endif
