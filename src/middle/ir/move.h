/* move.h - moves a function's body to another arena, leaving behind what passes have removed.
 *
 * Only addresses change. Ids and the order of every list stay, so later passes do just what they would have done. */
#ifndef BARRACUDA_IR_MOVE_H
#define BARRACUDA_IR_MOVE_H
#include "middle/ir/ir.h"

/* --explain knows instructions by their addresses, so under it they stay where they are. */
static inline bool ir_may_move(const IrFunc *fn)
{
    return !fn->module->replacements;
}

/* `arena` becomes the function's. Its instructions then lie there in their order. */
void ir_move_body(IrFunc *fn, Arena *arena, Arena *scratch);
#endif
