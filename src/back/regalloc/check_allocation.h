/* check_allocation.h - proves that register allocation and spilling kept the data flow of one bank.
 *
 * It shares nothing with the allocator, not even liveness. It runs the allocated code symbolically, tracking which
 * virtual registers' current values each register and spill slot holds on every path. */
#ifndef BARRACUDA_AMDGPU_CHECK_ALLOCATION_H
#define BARRACUDA_AMDGPU_CHECK_ALLOCATION_H
#include "back/mir/mir.h"

typedef struct AllocationRecord AllocationRecord;

/* Call this before allocation, which must keep the instructions' identity and order. */
const AllocationRecord *mir_record_operands(const MirFunc *fn, Arena *arena);
/* NULL if every instruction still reads the values that it did, or else a description of one that does not. */
const char *mir_check_allocation(const MirFunc *fn, OperandKind bank, const AllocationRecord *record, Arena *arena);
#endif
