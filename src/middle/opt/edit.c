/* Small changes to instructions and edges, and the estimate of what an instruction costs. */
#include "middle/opt/edit.h"

void opt_remove_with_operands(IrInst *inst, Arena *scratch)
{
    IrInstVec pending = {0};
    while (inst) {
        IrInst *next = NULL;
        while (inst->op != IR_PHI && inst->arg_count) {
            IrInst *operand = ir_arg(inst, inst->arg_count - 1);
            ir_remove_arg(inst, inst->arg_count - 1);
            if (operand->uses || !operand->block || ir_has_side_effect(operand))
                continue;
            if (next)
                VEC_PUSH(scratch, &pending, next);
            next = operand;
        }
        ir_remove(inst);
        inst = next || !pending.count ? next : VEC_POP(&pending);
    }
}

void opt_keep_only_edge(IrBlock *block, uint32_t succ_index)
{
    for (uint32_t i = block->succs.count; i--;)
        if (i != succ_index)
            ir_remove_edge(block, i);
    IrBuilder b = ir_builder_at_end(block, block->last->loc);
    ir_remove(block->last);
    ir_build(&b, IR_JUMP, IR_VOID, 0, NULL);
}

uint32_t opt_edge_for(const IrInst *terminator, uint64_t value)
{
    if (terminator->op == IR_BRANCH)
        return !value;
    for (uint32_t i = 1; i < terminator->arg_count; i++)
        if (ir_arg(terminator, i)->as.bits == value)
            return i;
    return 0;
}

bool opt_fold_terminator(IrBlock *block)
{
    const IrInst *last = block->last;
    if (last->op != IR_BRANCH && last->op != IR_SWITCH)
        return false;
    const IrInst *value = ir_arg(last, 0);
    if (value->op != IR_CONST && value->op != IR_UNDEF)
        for (uint32_t i = 1; i < block->succs.count; i++)
            if (block->succs.items[i] != block->succs.items[0])
                return false;
    opt_keep_only_edge(block, value->op == IR_CONST ? opt_edge_for(last, value->as.bits) : block->succs.count - 1);
    return true;
}

uint32_t opt_succ_index(const IrBlock *block, const IrBlock *succ)
{
    for (uint32_t i = 0; i < block->succs.count; i++)
        if (block->succs.items[i] == succ)
            return i;
    internal_error("block %u does not follow block %u", succ->id, block->id);
}

IrInst *opt_offset_address(IrBuilder *b, IrInst *address, int64_t offset)
{
    return offset ? ir_binary_const(b, IR_PTRADD, address, (uint64_t)offset) : address;
}

IrBuilder opt_builder_after(IrFunc *fn, IrInst *value)
{
    if (!value->block)
        return ir_builder_before(fn->first->first);
    return (IrBuilder){fn, value->block, value->op == IR_PHI ? ir_first_after_phis(value->block) : value->next,
                       value->loc};
}

bool opt_remove_unordered_blocks(IrFunc *fn, IrBlockVec order, Arena *scratch)
{
    uint32_t count = order.count == fn->block_ids ? order.count : 0;
    for (const IrBlock *block = count ? NULL : fn->first; block; block = block->next)
        count++;
    return count != order.count && ir_remove_unreachable_blocks(fn, scratch);
}

void opt_gather_allocas(IrFunc *fn)
{
    IrInst *first_other = NULL;
    IR_EACH_INST(inst, fn->first) {
        if (inst->op == IR_ALLOCA && first_other)
            ir_place(inst, fn->first, first_other);
        else if (inst->op != IR_ALLOCA && !first_other)
            first_other = inst;
    }
}

uint32_t opt_cost(const IrInst *inst)
{
    uint32_t words = ir_type_bits(inst->type) > 32 ? 2 : 1;
    switch (inst->op) {
    case IR_PHI:
    case IR_ALLOCA:
    case IR_BITCAST:
    case IR_TRUNC:
    case IR_FNEG:
    case IR_FABS:
    case IR_JUMP:
    case IR_CONVERGE:
    case IR_THREAD_ID:
    case IR_BLOCK_ID:
    case IR_BLOCK_DIM:
    case IR_GRID_DIM: return 0;
    case IR_PTRADD: return ir_arg(inst, 1)->op == IR_CONST ? 0 : words;
    case IR_FMUL: { /* one that is added to something will share its instruction */
        const IrInst *user = ir_has_one_use(inst) ? inst->uses->user : inst;
        return inst->flags & IR_CONTRACT && (user->op == IR_FADD || user->op == IR_FSUB) ? 0 : words;
    }
    case IR_ZEXT:
    case IR_SEXT: return 1;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM: return (ir_arg(inst, 1)->op == IR_CONST ? 4 : 24) * words * words;
    case IR_FDIV:
    case IR_FSQRT: return 12 * words;
    case IR_MEMCPY:
    case IR_MEMSET:
    case IR_MATCH:
    case IR_REDUCE:
    case IR_CALL: return 12;
    default: return words;
    }
}

uint32_t opt_carried_words(const IrBlock *header)
{
    enum { ENOUGH = 256 };
    uint32_t words = 0;
    for (const IrInst *phi = header->first; phi->op == IR_PHI && words < ENOUGH; phi = phi->next)
        words += (ir_type_bytes(phi->type) + 3) / 4;
    return words;
}

bool opt_synchronises(const IrInst *inst)
{
    return ir_op_is(inst, OP_CONVERGENT) || inst->op == IR_ATOMIC || inst->op == IR_FENCE || inst->flags & IR_VOLATILE;
}
