/* expand.h - what the passes that replace one instruction by several have in common. */
#ifndef BARRACUDA_LEGALIZE_EXPAND_H
#define BARRACUDA_LEGALIZE_EXPAND_H
#include "middle/ir/build.h"

/* The instructions that `wanted` picks, in list order: a list that stays valid while blocks are split. */
IrInstVec expand_collect(const IrFunc *fn, Arena *arena, bool (*wanted)(const IrInst *inst));
/* Removes what has no use and no effect, in one sweep from the last instruction to the first. */
void expand_sweep(IrFunc *fn);

IrInst *expand_compare_const(IrBuilder *b, uint32_t predicate, IrInst *x, uint64_t bits);
IrInst *expand_negate(IrBuilder *b, IrInst *x);
/* x where `sign` is zero, and -x where it is all ones. */
IrInst *expand_apply_sign(IrBuilder *b, IrInst *x, IrInst *sign);
/* The halves of an i64, and the reverse. */
IrInst *expand_low(IrBuilder *b, IrInst *x);
IrInst *expand_high(IrBuilder *b, IrInst *x);
IrInst *expand_pair(IrBuilder *b, IrInst *low, IrInst *high);
IrInst *expand_offset(IrBuilder *b, IrInst *address, int64_t bytes);
/* A phi for a block whose two predecessors bring these values, in their order. */
IrInst *expand_phi(IrBlock *block, IrInst *first, IrInst *second, SourceLoc loc);

/* The integer or the run of words that has this size, or IR_VOID. */
IrType expand_type_of_size(uint64_t bytes);
/* Whether one vector instruction should move this many bytes at this alignment, through a pointer of this type. */
bool expand_access_fits(IrType space, uint32_t bytes, uint32_t align);

/* The alignment of an address that lies `offset` bytes from an aligned one. */
static inline uint32_t expand_align_at(uint32_t align, uint64_t offset)
{
    return (uint32_t)1 << trailing_zeros(align | offset);
}
#endif
