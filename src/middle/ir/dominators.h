/* dominators.h - the order of a function's blocks, and which of them lie on every path to or from another.
 *
 * A result describes the graph as it was: blocks that were added later, like unreachable ones, are in no tree. */
#ifndef BARRACUDA_IR_DOMINATORS_H
#define BARRACUDA_IR_DOMINATORS_H
#include "middle/ir/ir.h"

typedef struct {
    IrBlock *parent;       /* the immediate dominator, or NULL */
    uint32_t position;     /* in `order` */
    uint32_t enter, leave; /* the blocks that this one dominates are preorder[enter] to preorder[leave - 1] */
    uint32_t depth;
} IrDomNode;

typedef struct {
    IrBlockVec order;    /* reverse postorder: only the edges that close cycles lead backwards */
    IrBlockVec preorder; /* a walk of the tree, with siblings as in `order` */
    IrDomNode *nodes;    /* by block id */
    uint32_t node_count;
} IrDominators;

/* The reachable blocks in reverse postorder, with a branch's first successor ahead of its second where possible. */
IrBlockVec ir_block_order(const IrFunc *fn, Arena *arena);
IrDominators ir_dominators(const IrFunc *fn, Arena *arena);
/* The same for the reversed graph. A block has no parent if only the function's end post-dominates it.
 * A loop that never ends counts as ending after its last block. */
IrDominators ir_post_dominators(const IrFunc *fn, Arena *arena);
/* NULL if they have none, which only happens with post-dominators. */
IrBlock *ir_common_dominator(const IrDominators *tree, IrBlock *a, const IrBlock *b);

static inline bool ir_is_reachable(const IrDominators *tree, const IrBlock *block)
{
    return block->id < tree->node_count && tree->nodes[block->id].leave;
}

static inline IrBlock *ir_immediate_dominator(const IrDominators *tree, const IrBlock *block)
{
    return tree->nodes[block->id].parent;
}

/* A block dominates itself. */
static inline bool ir_dominates(const IrDominators *tree, const IrBlock *a, const IrBlock *b)
{
    if (!ir_is_reachable(tree, a) || !ir_is_reachable(tree, b))
        return false;
    uint32_t at = tree->nodes[b->id].enter;
    return tree->nodes[a->id].enter <= at && at < tree->nodes[a->id].leave;
}

/* Where a use needs its value: for a phi, at the end of the matching predecessor. */
static inline IrBlock *ir_use_block(const IrUse *use)
{
    IrBlock *block = use->user->block;
    return use->user->op == IR_PHI ? block->preds.items[use - use->user->args] : block;
}
#endif
