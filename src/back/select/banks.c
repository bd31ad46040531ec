/* Predicts which values will live in VGPRs, since a phi needs its bank before its arguments are selected.
 *
 * Divergent values do. So does a uniform one that only the vector unit can compute, such as a double, and whatever
 * is computed from that. A wrong guess about a uniform value costs a move between the banks, and nothing worse. */
#include "back/select/selector.h"

/* Whether its result is scalar wherever its arguments are. */
static bool leaves_vgprs(const IrInst *inst)
{
    switch (inst->op) {
    case IR_FTOS:
    case IR_FTOU:
    case IR_SHUFFLE:
    case IR_FIRST_LANE: return true;
    case IR_LOAD: return legal_is_scalar_load(inst);
    default: return inst->type == IR_I1 || inst->type == IR_VOID;
    }
}

static bool lacks_scalar_form(const Selector *s, const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD:
    case IR_TO_HALF:

    case IR_PERMUTE: return true;
    case IR_PHI:
    case IR_SELECT:
    case IR_BITCAST:
    case IR_PACK:
    case IR_EXTRACT: return false;
    default: return ir_op_is(inst, OP_PACKED) || (ir_is_float(inst->type) && !sel_has_scalar_float_form(s, inst));
    }
}

bool *sel_predict_vgprs(const Selector *s)
{
    bool *needs_vgprs = ARENA_ARRAY(s->scratch, bool, s->ir->value_ids);
    IrInstVec pending = {0};
    IR_EACH_BLOCK(block, s->ir) {
        IR_EACH_INST(inst, block) {
            if (!is_uniform(inst)) {
                needs_vgprs[inst->id] = inst->type != IR_I1;
            } else if (!leaves_vgprs(inst) && lacks_scalar_form(s, inst)) {
                needs_vgprs[inst->id] = true;
                VEC_PUSH(s->scratch, &pending, inst);
            }
        }
    }
    while (pending.count) {
        const IrInst *value = VEC_POP(&pending);
        IR_EACH_USE(use, value) {
            if (is_uniform(use->user) && !needs_vgprs[use->user->id] && !leaves_vgprs(use->user)) {
                needs_vgprs[use->user->id] = true;
                VEC_PUSH(s->scratch, &pending, use->user);
            }
        }
    }
    return needs_vgprs;
}
