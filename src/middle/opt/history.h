/* history.h - the writes that may have run on the way to a point, for a walk down the dominator tree. */
#ifndef BARRACUDA_OPT_HISTORY_H
#define BARRACUDA_OPT_HISTORY_H
#include "middle/ir/alias.h"
#include "middle/ir/dominators.h"

/* A list from the newest event back; NULL at the function's entry. */
typedef struct History History;

const History *history_add_write(Arena *arena, const History *before, const IrInst *write);
/* Adds whatever can run between the end of the block's immediate dominator and its own start. */
const History *history_enter_block(Arena *arena, const History *before, const IrDominators *dominators, IrBlock *block);
/* Whether the location certainly holds at `now` what it held at `then`, an earlier state of the same list.
 * It gives up on long histories. */
bool history_preserves(IrAliases *aliases, const History *then, const History *now, const IrLocation *location);
#endif
