/* edit.h - small changes to a function, and estimates, that several passes need. */
#ifndef BARRACUDA_OPT_EDIT_H
#define BARRACUDA_OPT_EDIT_H
#include "middle/ir/build.h"

/* Removes an unused instruction, and then the operands that nothing else needs. It does not go on through a phi, so
 * all that goes came before `inst`. */
void opt_remove_with_operands(IrInst *inst, Arena *scratch);
/* Ends the block with a jump along one of its edges, and drops the others. */
void opt_keep_only_edge(IrBlock *block, uint32_t succ_index);
/* Does so if a branch or switch can go only one way. Blocks may become unreachable. */
bool opt_fold_terminator(IrBlock *block);
/* The edge that a branch or switch takes for this value. */
uint32_t opt_edge_for(const IrInst *terminator, uint64_t value);
uint32_t opt_succ_index(const IrBlock *block, const IrBlock *succ);
/* The address plus a constant; the address itself for zero. */
IrInst *opt_offset_address(IrBuilder *b, IrInst *address, int64_t offset);
/* A place just after the value is defined, or at the function's start if it is in no block. */
IrBuilder opt_builder_after(IrFunc *fn, IrInst *value);
/* Removes the blocks that `order`, or a dominator tree made with it, lacks. Both stay valid. */
bool opt_remove_unordered_blocks(IrFunc *fn, IrBlockVec order, Arena *scratch);
/* Moves the allocas to the front, so that splitting the entry block leaves them in it. */
void opt_gather_allocas(IrFunc *fn);
/* Roughly how many machine instructions it takes. */
uint32_t opt_cost(const IrInst *inst);
/* The registers that the phis of a loop's header take, up to some hundreds. */
uint32_t opt_carried_words(const IrBlock *header);
/* Whether it matters which lanes and waves run it when: convergent, volatile and atomic operations. */
bool opt_synchronises(const IrInst *inst);

static inline IrInst *opt_incoming(const IrInst *phi, const IrBlock *pred)
{
    return ir_arg(phi, ir_pred_index(phi->block, pred));
}

static inline void opt_set_use(IrUse *use, IrInst *value)
{
    ir_set_arg(use->user, (uint32_t)(use - use->user->args), value);
}

/* The alignment of an address `offset` bytes past one that is aligned to `align`. */
static inline uint32_t opt_align_at(uint32_t align, uint64_t offset)
{
    return (uint32_t)1 << trailing_zeros(offset | align);
}

/* Whether the use is the address, or one of the two, of a memory access. */
static inline bool opt_is_address(const IrUse *use)
{
    const IrInst *user = use->user;
    return ir_op_is(user, OP_READS | OP_WRITES) && !ir_op_is(user, OP_CONVERGENT) &&
           (use == user->args || (user->op == IR_MEMCPY && use == user->args + 1));
}
#endif
