/* Spells memory orders out as fences, so that no later pass has to know of them:
 *
 *     store %p, %v scope device order release        fence scope device order release
 *                                                    store %p, %v volatile
 */
#include "middle/ir/build.h"
#include "middle/opt/opt.h"

static void spell_out(IrInst *access)
{
    IrOrder order = access->as.memory.order;
    IrScope scope = access->as.memory.scope;
    IrBuilder b = ir_builder_before(access);
    if (order == IR_ORDER_SEQ_CST)
        ir_fence(&b, scope, order);
    else if (order == IR_ORDER_RELEASE || order == IR_ORDER_ACQ_REL)
        ir_fence(&b, scope, IR_ORDER_RELEASE);
    b.before = access->next;
    if (order != IR_ORDER_RELAXED && order != IR_ORDER_RELEASE && access->op != IR_STORE)
        ir_fence(&b, scope, IR_ORDER_ACQUIRE);

    access->as.memory.order = IR_ORDER_DEFAULT;
    if (access->op != IR_ATOMIC)
        ir_make_relaxed(access);
}

bool opt_expand_orders(IrFunc *fn, const PassContext *context)
{
    bool changed = false;
    (void)context;
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if ((inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_ATOMIC) && inst->as.memory.order) {
                spell_out(inst);
                changed = true;
            }
        }
    }
    return changed;
}
