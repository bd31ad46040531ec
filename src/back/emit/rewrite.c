/* rewrite.c - building a function's code anew, for the passes that add instructions. */
#include "back/emit/pass.h"

EmitInst *rewrite_keep(Emitter *emitter, const EmitInst *inst)
{
    VEC_PUSH(emitter->scratch, &emitter->rewritten, *inst);
    return &VEC_LAST(&emitter->rewritten);
}

EmitInst *rewrite_add(Emitter *emitter, SourceLoc loc, IsaInst inst)
{
    return rewrite_keep(emitter, &(EmitInst){.isa = inst, .loc = loc});
}

void rewrite_add_label(Emitter *emitter, uint32_t label)
{
    rewrite_keep(emitter, &(EmitInst){.kind = EMIT_LABEL, .label = label});
}

void rewrite_finish(Emitter *emitter)
{
    SWAP(EmitCode, emitter->function->code, emitter->rewritten);
    emitter->rewritten.count = 0;
}
