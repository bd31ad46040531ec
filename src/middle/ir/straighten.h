/* straighten.h - the clean-up of the graph that the optimiser and legalisation share.
 *
 *     a -> b, and nothing else leads to b     b's instructions move to the end of a
 *     a -> b -> c, and b only jumps           a leads straight to c
 *
 * Two loops never come to share a header, nor does a loop gain a back edge: either would change where lanes meet. */
#ifndef BARRACUDA_IR_STRAIGHTEN_H
#define BARRACUDA_IR_STRAIGHTEN_H
#include "middle/ir/ir.h"

/* One round, which returns whether it changed anything. `order` is from ir_block_order, and every block must be in it.
 * It stays good for further rounds; the blocks that go are left in it, empty. A branch may end up with equal targets.
 */
bool ir_straighten(const IrFunc *fn, IrBlockVec order, Arena *scratch);
#endif
