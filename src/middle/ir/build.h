/* build.h - make instructions at a place. Nothing here folds or checks; the verifier does that later. */
#ifndef BARRACUDA_IR_BUILD_H
#define BARRACUDA_IR_BUILD_H
#include "middle/ir/ir.h"

typedef struct {
    IrFunc *fn;
    IrBlock *block;
    IrInst *before; /* NULL for the block's end */
    SourceLoc loc;
} IrBuilder;

static inline IrBuilder ir_builder_before(IrInst *inst)
{
    return (IrBuilder){inst->block->func, inst->block, inst, inst->loc};
}

static inline IrBuilder ir_builder_at_end(IrBlock *block, SourceLoc loc)
{
    return (IrBuilder){block->func, block, NULL, loc};
}

IrInst *ir_build(IrBuilder *b, IrOp op, IrType type, uint32_t arg_count, IrInst *const *args);
/* The result has the type of `x`. */
IrInst *ir_unary(IrBuilder *b, IrOp op, IrInst *x);
IrInst *ir_binary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y);
IrInst *ir_ternary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y, IrInst *z);
/* The constant gets the type that `op` wants beside `x`. */
IrInst *ir_binary_const(IrBuilder *b, IrOp op, IrInst *x, uint64_t bits);
/* Returns `x` itself if it has that type already. */
IrInst *ir_convert(IrBuilder *b, IrOp op, IrType type, IrInst *x);
/* An icmp or an fcmp, by the type. */
IrInst *ir_compare(IrBuilder *b, uint32_t predicate, IrInst *x, IrInst *y);
IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false);
IrInst *ir_extract(IrBuilder *b, IrType type, IrInst *whole, uint32_t word);
IrInst *ir_load(IrBuilder *b, IrType type, IrInst *address, uint32_t align);
IrInst *ir_store(IrBuilder *b, IrInst *address, IrInst *value, uint32_t align);
IrInst *ir_fence(IrBuilder *b, IrScope scope, IrOrder order);
/* On a value as wide as the operand, which it gives as it was. `comparand` is NULL but for a compare-and-swap. */
IrInst *ir_atomic(IrBuilder *b, IrAtomic kind, IrScope scope, IrInst *address, IrInst *operand, IrInst *comparand);
/* Makes a load or store atomic, and returns it. Volatile does that: it happens once, past every cache that is not
 * shared. */
IrInst *ir_make_relaxed(IrInst *access);
/* Makes the operation a meeting of the lanes in `mask`, unless that is NULL, and returns it. */
IrInst *ir_among(IrInst *operation, IrInst *mask);
/* A bit for each lane that runs together with this one. */
IrInst *ir_active_lanes(IrBuilder *b);
/* These two go to the front of the entry block and of `block`. The phi has no arguments yet. */
IrInst *ir_alloca(IrBuilder *b, uint32_t size, uint32_t align);
IrInst *ir_phi(IrBlock *block, IrType type, SourceLoc loc);
/* These add the edges too. */
IrInst *ir_jump(IrBuilder *b, IrBlock *target);
IrInst *ir_branch(IrBuilder *b, IrInst *condition, IrBlock *if_true, IrBlock *if_false);
#endif
