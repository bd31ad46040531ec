/* calls.h - what the passes that put a callee into its caller share. */
#ifndef BARRACUDA_OPT_CALLS_H
#define BARRACUDA_OPT_CALLS_H
#include "middle/ir/pass.h"

/* NULL for a call through a pointer, and for any other instruction. */
IrFunc *call_direct_callee(const IrInst *inst);
/* Whether the types agree. They may not, if a pointer was cast. */
bool call_fits(const IrInst *call, const IrFunc *callee);
/* `order` has the callee's blocks in reverse postorder. The copies follow the call's block, and their allocas go to the
 * very start of the caller. Returns the block after the copies, which has what followed the call. */
IrBlock *call_inline(IrInst *call, IrBlockVec order, const PassContext *context, Arena *scratch);
#endif
