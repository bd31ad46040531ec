/* guard.h - the shape that a bounds check leaves: a branch around one block. */
#ifndef BARRACUDA_OPT_GUARD_H
#define BARRACUDA_OPT_GUARD_H
#include "middle/ir/ir.h"

typedef struct {
    IrBlock *head, *side, *join; /* the join has no other predecessors */
    uint32_t side_index;         /* among the head's successors */
} Guard;

bool guard_find_branch(IrBlock *head, Guard *guard);
/* The same, if the side loads, and otherwise only computes. */
bool guard_find(IrBlock *head, Guard *guard);
/* Makes one with an empty side, just before an instruction. The head is the join's first predecessor. */
Guard guard_insert(IrInst *before, IrInst *condition, bool outcome);

/* The words that an instruction loads from global memory. */
static inline uint32_t guard_slow_words(const IrInst *inst)
{
    bool is_slow = inst->op == IR_LOAD && (ir_arg(inst, 0)->type == IR_PTR_GLOBAL || ir_arg(inst, 0)->type == IR_PTR);
    return is_slow ? (ir_type_bytes(inst->type) + 3) / 4 : 0;
}

/* Whether it widens the result of a byte or short load. The hardware does both in one instruction, so they stay
 * together. */
static inline bool guard_extends_load(const IrInst *inst)
{
    return (inst->op == IR_ZEXT || inst->op == IR_SEXT) && inst->type == IR_I32 && guard_slow_words(ir_arg(inst, 0)) &&
           ir_has_one_use(ir_arg(inst, 0));
}
#endif
