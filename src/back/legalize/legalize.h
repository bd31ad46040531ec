/* legalize.h - bring IR into the form that instruction selection takes, at every optimisation level.
 *
 * Operations
 * - There is no switch, memcpy, memset, in_bank, integer division or remainder, fsqrt, 64-bit min, max or mulhi, and no
 *   conversion between i64 and a float.
 * - There is no match, reduce, converge, named barrier, mma or tile_lane. A mask only serves debug information.
 * - An atomic has 32 or 64 bits, is not an f64 add, and is not on private memory.
 * - i8 and i16 occur only on load, store, trunc, zext, sext, phi, select, param, call and return. Such a trunc is from
 *   i32, and such an extension is to i32.
 * - i1 occurs only on and, or, xor, select, phi, zext, sext, ballot, branch, param, call and return, and as the result
 *   of a comparison.
 * - A callee is uniform.
 * - A shared access of 2 words may be just 4-aligned, and one of 4 words just 8-aligned; one of 3 words is 16-aligned.
 *   Only scalar loads (legal_is_scalar_load) have more than 4 words, and on GFX11 they never have 3.
 *
 * The graph
 * - Every block is reachable. A branch has two different targets, and a condition that is not a constant.
 * - Every cycle is a loop. A header has two predecessors: one outside the loop, and the latch, which is in no inner
 *   loop. An edge that leaves a loop does not lead to a header.
 * - There is no `unreachable`, and at most one return, in the last block.
 * - Blocks are in the order that a wave walks them, and ids count up in that order. Only a latch's edge to its header
 *   leads backwards. A loop's blocks are adjacent, from header to latch. As far as that allows, the blocks that a block
 *   dominates follow it directly.
 *
 * Divergence, as ir/uniformity.h defines it
 * - IR_DIVERGENT is set on exactly the divergent values. A branch is divergent if its condition is.
 * - A uniform value or an i1 leaves a divergent loop only through the phis of its exit blocks, which are all divergent.
 */
#ifndef BARRACUDA_LEGALIZE_LEGALIZE_H
#define BARRACUDA_LEGALIZE_LEGALIZE_H
#include "middle/ir/pass.h"

/* The variable that legalize_bus_atomics reads. It is made on first use, which must come before any threads start. */
IrGlobal *legalize_bus_map(IrModule *module);

/* The passes, in their order. First the expansions, after which the optimiser may run again. */
FunctionPass legalize_copies; /* memcpy and memset */
FunctionPass legalize_bus_atomics;
FunctionPass legalize_atomics;
FunctionPass legalize_constant_tests; /* in_bank */
FunctionPass legalize_switches;
FunctionPass legalize_division;
FunctionPass legalize_floats;   /* square roots, and conversions from and to i64 */
FunctionPass legalize_divisors; /* these two only make the code faster */
FunctionPass legalize_double_tests;
FunctionPass legalize_int64; /* min, max and mulhi; again after the optimiser, which may form them anew */

/* Then the graph gets its form, which the later passes need and keep. */
FunctionPass legalize_graph;
FunctionPass legalize_turns;       /* independent thread scheduling */
FunctionPass legalize_collectives; /* match and reduce */
FunctionPass legalize_calls;
FunctionPass legalize_merge_accesses; /* does nothing unless optimising */
FunctionPass legalize_narrow;         /* i1, i8 and i16 */
FunctionPass legalize_divergence;

/* NULL if a function that passes ir_verify_func is in the form above, or else a description of the first fault. */
const char *legalize_verify(IrFunc *fn, const PassContext *context);
/* The same as a pass, for which a fault is an internal error. */
FunctionPass legalize_check;

/* Whether legalize_atomics replaces this instruction, and whether PCIe can carry this atomic. */
bool legal_atomic_is_expanded(const IrInst *inst);
bool legal_atomic_crosses_any_bus(const IrInst *atomic);

static inline bool legal_is_unchanging(const IrInst *load)
{
    IrType space = ir_arg(load, 0)->type;
    return space == IR_PTR_CONSTANT || (space == IR_PTR_GLOBAL && load->flags & IR_INVARIANT);
}

/* Whether the scalar unit can do this load. It needs IR_DIVERGENT to be valid. */
static inline bool legal_is_scalar_load(const IrInst *load)
{
    return legal_is_unchanging(load) && !(load->flags & (IR_DIVERGENT | IR_VOLATILE)) && load->as.memory.align >= 4;
}
#endif
