/* When every lane adds the same amount to the same place, as with a shared counter, one lane adds for all. Each then
 * gets the value that it would have seen had they gone in order. The memory system does one operation in place of 32.
 *
 *     old = atomicAdd(p, 1);    =>    rank = the number of active lanes below this one;
 *                                     if (rank == 0) first = atomicAdd(p, the number of active lanes);
 *                                     old = the first lane's `first` + rank;
 */
#include "middle/ir/dominators.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { MAX_DEPTH = 6, MAX_DOMINATORS = 8 };

/* Certainly the same in all of a kernel's lanes. */
static bool is_uniform(const IrInst *value, unsigned depth)
{
    if (!value->block)
        return value->op != IR_UNDEF;
    bool is_fixed_load = value->op == IR_LOAD && ir_arg(value, 0)->type == IR_PTR_CONSTANT;
    if (!depth || (!ir_op_is(value, OP_PURE) && !is_fixed_load) || value->op == IR_THREAD_ID || value->op == IR_LANE_ID)
        return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_uniform(ir_arg(value, i), depth - 1))
            return false;
    return true;
}

static bool is_lane_number(const IrInst *value)
{
    if (value->op == IR_AND && ir_is_const(ir_arg(value, 1), 31))
        value = ir_arg(value, 0);
    return value->op == IR_LANE_ID || (value->op == IR_THREAD_ID && value->as.index == 0);
}

static bool picks_one_lane(const IrInst *condition, bool outcome, unsigned depth)
{
    if (condition->op == (outcome ? IR_AND : IR_OR) && depth)
        return picks_one_lane(ir_arg(condition, 0), outcome, depth - 1) ||
               picks_one_lane(ir_arg(condition, 1), outcome, depth - 1);
    return condition->op == IR_ICMP && condition->as.predicate == (outcome ? IR_EQUAL : IR_NOT_EQUAL) &&
           is_lane_number(ir_arg(condition, 0)) && ir_arg(condition, 1)->op == IR_CONST;
}

/* As under `if (threadIdx.x == 0)`, where there is little or nothing to combine. */
static bool runs_in_one_lane(const IrDominators *dominators, const IrBlock *block)
{
    for (unsigned steps = 0; block && steps < MAX_DOMINATORS; steps++) {
        const IrBlock *above = ir_immediate_dominator(dominators, block);
        if (block->preds.count == 1 && above->last->op == IR_BRANCH &&
            picks_one_lane(ir_arg(above->last, 0), above->succs.items[0] == block, 2))
            return true;
        block = above;
    }
    return false;
}

static bool can_combine(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC || (inst->as.memory.atomic != IR_ATOMIC_ADD && inst->as.memory.atomic != IR_ATOMIC_SUB))
        return false;
    const IrInst *address = ir_arg(inst, 0), *amount = ir_arg(inst, 1);
    return (inst->type == IR_I32 || inst->type == IR_I64) &&
           (address->type == IR_PTR_GLOBAL || address->type == IR_PTR_SHARED) && !ir_is_const(amount, 0) &&
           is_uniform(address, MAX_DEPTH) && is_uniform(amount, MAX_DEPTH);
}

static IrInst *times_count(IrBuilder *b, IrInst *amount, IrInst *count)
{
    count = ir_convert(b, IR_ZEXT, amount->type, count);
    return ir_is_const(amount, 1) ? count : ir_binary(b, IR_MUL, count, amount);
}

static void combine(IrInst *atomic)
{
    IrBuilder b = ir_builder_before(atomic);
    IrInst *amount = ir_arg(atomic, 1), *lanes = ir_active_lanes(&b);
    IrInst *own_bit = ir_binary(&b, IR_SHL, ir_const(b.fn, IR_I32, 1), ir_build(&b, IR_LANE_ID, IR_I32, 0, NULL));
    IrInst *below = ir_binary(&b, IR_AND, lanes, ir_binary_const(&b, IR_ADD, own_bit, UINT32_MAX));
    IrInst *rank = ir_unary(&b, IR_POPCOUNT, below);
    IrInst *is_first = ir_compare(&b, IR_EQUAL, rank, ir_const(b.fn, IR_I32, 0));
    ir_set_arg(atomic, 1, times_count(&b, amount, ir_unary(&b, IR_POPCOUNT, lanes)));
    IrBlock *head = atomic->block, *join = ir_split_block(atomic->next), *side = ir_split_block(atomic);
    b = ir_builder_at_end(side, atomic->loc);
    ir_jump(&b, join);
    b.block = head;
    ir_branch(&b, is_first, side, join);
    if (!atomic->uses)
        return;
    b = ir_builder_before(join->first);
    IrInst *phi = ir_phi(join, atomic->type, atomic->loc), *old = ir_unary(&b, IR_FIRST_LANE, phi);
    IrOp op = atomic->as.memory.atomic == IR_ATOMIC_ADD ? IR_ADD : IR_SUB;
    ir_replace_uses(atomic, ir_binary(&b, op, old, times_count(&b, amount, rank)));
    ir_add_arg(b.fn, phi, atomic);
    ir_add_arg(b.fn, phi, ir_undef(b.fn, atomic->type));
}

bool opt_combine_atomics(IrFunc *fn, const PassContext *context)
{
    IrInstVec atomics = {0};
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (fn->is_kernel && can_combine(inst))
                VEC_PUSH(context->scratch, &atomics, inst);
    if (!atomics.count)
        return false;
    IrDominators dominators = ir_dominators(fn, context->scratch);
    uint32_t count = 0;
    for (uint32_t i = 0; i < atomics.count; i++)
        if (!runs_in_one_lane(&dominators, atomics.items[i]->block))
            atomics.items[count++] = atomics.items[i];
    opt_gather_allocas(fn);
    for (uint32_t i = count; i--;)
        combine(atomics.items[i]);
    return count;
}
