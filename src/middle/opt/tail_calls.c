/* Turns the calls that a function makes to itself, as the last thing that it does, into a loop. That needs no stack,
 * and can be inlined.
 *
 *     gcd(a, b) { return b ? gcd(b, a % b) : a; }    =>    gcd(a, b) { while (b) (a, b) = (b, a % b);  return a; }
 *
 * The function must have no locals in memory, which the calls could point to. Nor may it synchronise, since lanes at
 * different depths would come to meet. */
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

static bool calls_itself(const IrInst *inst)
{
    const IrFunc *fn = inst->block->func;
    if (inst->op != IR_CALL || ir_arg(inst, 0)->op != IR_FUNC || ir_arg(inst, 0)->as.func != fn ||
        inst->arg_count != fn->params.count + 1)
        return false;
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (ir_arg(inst, i + 1)->type != fn->params.items[i].value->type || fn->params.items[i].is_restrict)
            return false;
    return true;
}

/* Whether its result is returned at once, or through a block that does nothing else. */
static bool is_last_thing(const IrInst *call)
{
    const IrInst *end = call->next;
    if (end->op == IR_JUMP)
        end = ir_first_after_phis(call->block->succs.items[0]);
    if (end->op != IR_RETURN || !end->arg_count)
        return end->op == IR_RETURN;
    const IrInst *result = ir_arg(end, 0);
    bool is_merged = result->op == IR_PHI && result->block == end->block && end->block != call->block;
    return (is_merged ? opt_incoming(result, call->block) : result) == call;
}

static IrBlock *add_loop_header(IrFunc *fn)
{
    IrBlock *header = ir_split_block(fn->first->first);
    IrBuilder b = ir_builder_at_end(fn->first, fn->loc);
    ir_jump(&b, header);
    for (uint32_t i = fn->params.count; i--;) {
        IrInst *param = fn->params.items[i].value, *phi = ir_phi(header, param->type, fn->loc);
        ir_replace_uses(param, phi);
        ir_add_arg(fn, phi, param);
    }
    return header;
}

static void jump_back(IrInst *call, IrBlock *header)
{
    IrBuilder b = ir_builder_at_end(call->block, call->loc);
    uint32_t index = 1;
    IR_EACH_PHI(phi, header)
        ir_add_arg(b.fn, phi, ir_arg(call, index++));
    if (b.block->succs.count)
        ir_remove_edge(b.block, 0);
    ir_remove(call->next);
    if (call->uses)
        ir_replace_uses(call, ir_undef(b.fn, call->type));
    ir_remove(call);
    ir_jump(&b, header);
}

bool opt_loop_tail_calls(IrFunc *fn, const PassContext *context)
{
    IrInstVec calls = {0};
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (calls_itself(inst) && is_last_thing(inst))
                VEC_PUSH(context->scratch, &calls, inst);
            else if (inst->op == IR_ALLOCA || opt_synchronises(inst))
                return false;
        }
    }
    IrBlock *header = calls.count ? add_loop_header(fn) : NULL;
    for (uint32_t i = 0; i < calls.count; i++)
        jump_back(calls.items[i], header);
    if (calls.count)
        ir_remove_unreachable_blocks(fn, context->scratch);
    return calls.count;
}
