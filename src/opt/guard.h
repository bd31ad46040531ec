/* guard.h - the shape that a bounds check leaves: a branch around a block that only loads and computes. */
#ifndef BARRACUDA_OPT_GUARD_H
#define BARRACUDA_OPT_GUARD_H
#include "ir/ir.h"

typedef struct {
    IrBlock *head, *side, *join; /* the join has no other predecessors */
    uint32_t side_index;         /* among the head's successors */
} Guard;

bool guard_find(IrBlock *head, Guard *guard);
#endif
