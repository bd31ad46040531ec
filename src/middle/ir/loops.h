/* loops.h - natural loops: a header, with the blocks that it dominates and that can get back to it.
 *
 * A cycle with several entries is not a loop here; its blocks belong to whatever loop surrounds it. */
#ifndef BARRACUDA_IR_LOOPS_H
#define BARRACUDA_IR_LOOPS_H
#include "middle/ir/dominators.h"

typedef struct IrLoop IrLoop;
struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t index, depth; /* in `all`; 1 for an outermost loop */
    bool has_inner_loop;
    IrBlockVec blocks; /* in reverse postorder, those of inner loops too */
};

typedef struct {
    VEC(IrLoop *) all;  /* a loop comes before those around it */
    IrLoop **innermost; /* by block id */
    uint32_t block_count;
    bool is_irreducible; /* some cycle is not a loop */
} IrLoops;

IrLoops ir_find_loops(const IrDominators *dominators, Arena *arena);
/* The only block outside the loop that leads to its header, if it leads nowhere else; otherwise NULL. */
IrBlock *ir_loop_preheader(const IrLoops *loops, const IrLoop *loop);
/* The source of the only edge back to the header; otherwise NULL. */
IrBlock *ir_loop_latch(const IrLoops *loops, const IrLoop *loop);

/* NULL outside every loop, and for a block that was added later. */
static inline IrLoop *ir_loop_of(const IrLoops *loops, const IrBlock *block)
{
    return block->id < loops->block_count ? loops->innermost[block->id] : NULL;
}

/* `block` may be NULL, as it is for a constant. */
static inline bool ir_loop_contains(const IrLoops *loops, const IrLoop *loop, const IrBlock *block)
{
    const IrLoop *around = block ? ir_loop_of(loops, block) : NULL;
    while (around && around->depth > loop->depth)
        around = around->parent;
    return around == loop;
}
#endif
