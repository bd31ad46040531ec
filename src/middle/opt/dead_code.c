/* Removes what cannot affect the function's result. It marks from the side effects rather than counting uses,
 * because a value that feeds only itself round a loop never runs out of uses. */
#include "middle/opt/opt.h"

typedef struct {
    Arena *scratch;
    bool *is_live;
    IrInstVec pending;
} Marker;

static void mark(Marker *marker, IrInst *inst)
{
    if (!marker->is_live[inst->id] && inst->arg_count)
        VEC_PUSH(marker->scratch, &marker->pending, inst);
    marker->is_live[inst->id] = true;
}

bool opt_remove_dead_code(IrFunc *fn, const PassContext *context)
{
    Marker marker = {context->scratch, .is_live = ARENA_ARRAY(context->scratch, bool, fn->value_ids)};
    bool changed = false;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (ir_has_side_effect(inst))
                mark(&marker, inst);
    while (marker.pending.count) {
        const IrInst *inst = VEC_POP(&marker.pending);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            mark(&marker, ir_arg(inst, i));
    }
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (!marker.is_live[inst->id]) {
                ir_remove(inst);
                changed = true;
            }
        }
    }
    return changed;
}
