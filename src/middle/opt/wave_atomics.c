/* When every lane adds the same amount to the same place, as with a shared counter, one lane adds for all. Each then
 * gets the value that it would have seen had they gone in order. The memory system does one operation in place of 32.
 *
 *     old = atomicAdd(p, 1);    =>    rank = the number of active lanes below this one;
 *                                     if (rank == 0) first = atomicAdd(p, the number of active lanes);
 *                                     old = the first lane's `first` + rank;
 *
 * Adding a double takes a compare-and-swap loop, which lanes with one address would go round 32 times. Here the wave
 * adds its lanes' values to the old one in turn, so every rounding is as if they had gone in order, and swaps once. */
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
    if (inst->op != IR_ATOMIC)
        return false;
    const IrInst *address = ir_arg(inst, 0), *amount = ir_arg(inst, 1);
    IrAtomic kind = inst->as.memory.atomic;
    if ((address->type != IR_PTR_GLOBAL && address->type != IR_PTR_SHARED) || !is_uniform(address, MAX_DEPTH))
        return false;
    if (kind == IR_ATOMIC_FADD)
        return inst->type == IR_F64;
    return (kind == IR_ATOMIC_ADD || kind == IR_ATOMIC_SUB) && (inst->type == IR_I32 || inst->type == IR_I64) &&
           !ir_is_const(amount, 0) && is_uniform(amount, MAX_DEPTH);
}

static IrInst *times_count(IrBuilder *b, IrInst *amount, IrInst *count)
{
    count = ir_convert(b, IR_ZEXT, amount->type, count);
    return ir_is_const(amount, 1) ? count : ir_binary(b, IR_MUL, count, amount);
}

static void combine_integers(IrInst *atomic)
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

/* For a block whose second predecessor is still to come. */
static IrInst *start_phi(IrBuilder *b, IrInst *first)
{
    return ir_build(b, IR_PHI, first->type, 2, (IrInst *[]){first, first});
}

static IrInst *double_from_lane(IrBuilder *b, IrInst *value, IrInst *lane)
{
    IrInst *words[2];
    for (uint32_t i = 0; i < 2; i++)
        words[i] = ir_binary(b, IR_SHUFFLE, ir_extract(b, IR_I32, value, i), lane);
    return ir_convert(b, IR_BITCAST, IR_F64, ir_build(b, IR_PACK, IR_I64, 2, words));
}

/* Ends the builder's block with a loop that adds each lane's value to `start`, and goes on in a new block after that.
 * Returns the total, and gives each lane in `before_own` the sum at its turn. */
static IrInst *add_in_turn(IrBuilder *b, IrInst *start, IrInst *value, IrInst *lanes, IrInst **before_own)
{
    IrBlock *loop = ir_add_block(b->fn, b->block), *after = ir_add_block(b->fn, loop);
    IrInst *own_lane = ir_build(b, IR_LANE_ID, IR_I32, 0, NULL);
    ir_jump(b, loop);
    b->block = loop;
    IrInst *left = start_phi(b, lanes), *sum = start_phi(b, start), *seen = start_phi(b, start);
    IrInst *lane = ir_unary(b, IR_CTZ, left);
    *before_own = ir_select(b, ir_compare(b, IR_EQUAL, own_lane, lane), sum, seen);
    ir_set_arg(seen, 1, *before_own);
    ir_set_arg(sum, 1, ir_binary(b, IR_FADD, sum, double_from_lane(b, value, lane)));
    ir_set_arg(left, 1, ir_binary(b, IR_AND, left, ir_binary_const(b, IR_ADD, left, UINT32_MAX)));
    ir_branch(b, ir_compare(b, IR_NOT_EQUAL, ir_arg(left, 1), ir_const(b->fn, IR_I32, 0)), loop, after);
    b->block = after;
    return ir_arg(sum, 1);
}

static void combine_doubles(IrInst *atomic)
{
    IrBlock *head = atomic->block, *tail = ir_split_block(atomic), *retry = ir_add_block(head->func, head);
    IrBuilder b = ir_builder_at_end(head, atomic->loc);
    IrInst *address = ir_arg(atomic, 0), *lanes = ir_active_lanes(&b), *old;
    IrInst *is_first = ir_compare(&b, IR_EQUAL, ir_build(&b, IR_LANE_ID, IR_I32, 0, NULL), ir_unary(&b, IR_CTZ, lanes));
    IrInst *guess = ir_load(&b, IR_I64, address, 8);
    guess->purpose = IR_FOR_GUESS;
    guess = ir_unary(&b, IR_FIRST_LANE, guess);
    ir_jump(&b, retry);

    b.block = retry;
    IrInst *expected = start_phi(&b, guess);
    IrInst *total = add_in_turn(&b, ir_convert(&b, IR_BITCAST, IR_F64, expected), ir_arg(atomic, 1), lanes, &old);
    IrBlock *swap = ir_add_block(b.fn, b.block), *join = ir_add_block(b.fn, swap);
    ir_branch(&b, is_first, swap, join);

    b.block = swap;
    IrInst *wanted = ir_convert(&b, IR_BITCAST, IR_I64, total);
    IrInst *swapped = ir_atomic(&b, IR_ATOMIC_CAS, atomic->as.memory.scope, address, wanted, expected);
    swapped->flags |= IR_LOCKSTEP;
    ir_jump(&b, join);

    b.block = join;
    IrInst *found = ir_build(&b, IR_PHI, IR_I64, 2, (IrInst *[]){ir_undef(b.fn, IR_I64), swapped});
    ir_set_arg(expected, 1, found = ir_unary(&b, IR_FIRST_LANE, found));
    ir_branch(&b, ir_compare(&b, IR_NOT_EQUAL, found, expected), retry, tail);
    ir_replace(atomic, old);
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
        (atomics.items[i]->type == IR_F64 ? combine_doubles : combine_integers)(atomics.items[i]);
    if (count)
        pass_run(context, opt_remove_dead_code, fn);
    return count;
}
