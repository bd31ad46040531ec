/* Replaces a call by a copy of its callee. */
#include "middle/opt/calls.h"

#include "middle/opt/clone.h"

IrFunc *call_direct_callee(const IrInst *inst)
{
    return inst->op == IR_CALL && ir_arg(inst, 0)->op == IR_FUNC ? ir_arg(inst, 0)->as.func : NULL;
}

bool call_fits(const IrInst *call, const IrFunc *callee)
{
    if (call->arg_count != callee->params.count + 1 || call->type != callee->result)
        return false;
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (ir_arg(call, i + 1)->type != callee->params.items[i].value->type)
            return false;
    return true;
}

/* Turns the returns of a copied body into jumps to `rest`, and gives the value that they return. */
static IrInst *join_returns(const IrInst *call, IrBlock *body, IrBlock *rest)
{
    IrFunc *fn = rest->func;
    IrInst *result = call->uses ? ir_phi(rest, call->type, call->loc) : NULL;
    for (IrBlock *block = body; block != rest; block = block->next) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_ALLOCA)
                ir_place(inst, fn->first, fn->first->first);
            if (inst->op != IR_RETURN)
                continue;
            if (result)
                ir_add_arg(fn, result, inst->arg_count ? ir_arg(inst, 0) : ir_undef(fn, call->type));
            IrBuilder b = ir_builder_at_end(block, inst->loc);
            ir_remove(inst);
            ir_jump(&b, rest);
        }
    }
    return result;
}

static void record_inlining(Sources *sources, const IrInst *call, IrBlock *body, const IrBlock *rest)
{
    SourceInlining last = {0, call->loc, call_direct_callee(call)->source_name};
    SourceLoc inlined = call->loc;
    for (IrBlock *block = body; block != rest; block = block->next) {
        IR_EACH_INST(inst, block) {
            if (inst->loc && inst->loc != last.inner) {
                last.inner = inst->loc;
                inlined = sources_add_inlining(sources, last);
            }
            inst->loc = inlined;
        }
    }
}

IrBlock *call_inline(IrInst *call, IrBlockVec order, const PassContext *context, Arena *scratch)
{
    const IrFunc *callee = call_direct_callee(call);
    IrBlock *head = call->block, *rest = ir_split_block(call);
    Copy copy = {.scratch = scratch, .fn = head->func, .is_import = true};
    for (uint32_t i = 0; i < callee->params.count; i++)
        copy_set_value(&copy, callee->params.items[i].value, ir_arg(call, i + 1));
    copy_blocks(&copy, order, NULL, head);
    if (callee->module->records_inlining && call->loc)
        record_inlining(context->diags->sources, call, head->next, rest);
    IrBuilder b = ir_builder_at_end(head, call->loc);
    ir_jump(&b, head->next);
    IrInst *result = join_returns(call, head->next, rest);
    if (result)
        ir_replace_uses(call, result);
    ir_remove(call);
    return rest;
}
