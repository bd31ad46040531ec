/* From each loop's exits, a search goes back through values, branches and memory to the polls that decide them. */
#include "middle/ir/waits.h"

enum { DEEPEST_FORMULA = 6 };

typedef struct {
    IrAliases *aliases;
    const IrDominators *dominators;
    const IrLoops *loops;
    IrInstVec *controls;      /* by block id: the branches that decide whether it runs; made when first needed */
    const IrLoop **last_seen; /* by value id: the loop whose search last came there */

    /* Of the current loop. */
    const IrLoop *loop;
    bool refreshes; /* it has a fence or the like, after which a plain load may see something new */
    IrInstVec writes, pending;
    bool awaits_ticket;
} Search;

static bool is_private(const IrInst *access)
{
    return ir_arg(access, 0)->type == IR_PTR_PRIVATE;
}

bool ir_polls(const IrInst *inst)
{
    if (inst->flags & IR_LOCKSTEP)
        return false;
    if (inst->op == IR_ATOMIC)
        return inst->uses;
    if (inst->op == IR_LOAD)
        return inst->flags & IR_VOLATILE && !is_private(inst);
    return (inst->op == IR_CALL || inst->op == IR_MEMCPY) && inst->flags & IR_VOLATILE;
}

/* `while (!*flag) __threadfence();` is a race by the rules, but works on NVIDIA's GPUs, and is common. A warp_sync
 * without a mask is an asm statement that clobbers memory. */
static bool refreshes_memory(const IrInst *inst)
{
    return inst->op == IR_FENCE || inst->op == IR_SLEEP || (inst->op == IR_WARP_SYNC && !ir_named_lanes(inst));
}

static bool may_start_wait(const IrInst *inst)
{
    return ir_polls(inst) || refreshes_memory(inst);
}

static bool has_polls(const IrFunc *fn)
{
    if (fn->is_lock_free)
        return false;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (may_start_wait(inst))
                return true;
    return false;
}

static bool is_inside(const Search *s, const IrInst *value)
{
    return ir_loop_contains(s->loops, s->loop, value->block);
}

static bool are_equal(const IrInst *a, const IrInst *b, unsigned depth)
{
    if (a == b)
        return true;
    if (!depth || a->op != b->op || !ir_op_is(a, OP_PURE) || a->as.bits != b->as.bits || a->arg_count != b->arg_count)
        return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!are_equal(ir_arg(a, i), ir_arg(b, i), depth - 1))
            return false;
    return true;
}

static bool share_address(const IrInst *a, const IrInst *b)
{
    return are_equal(ir_arg(a, 0), ir_arg(b, 0), DEEPEST_FORMULA);
}

static bool is_atomic(const IrInst *inst, IrAtomic kind)
{
    return inst->op == IR_ATOMIC && inst->as.memory.atomic == kind;
}

/* Loops that retry a compare-and-swap. */

static const IrInst *without_casts(const IrInst *value)
{
    while (value->op == IR_BITCAST)
        value = ir_arg(value, 0);
    return value;
}

/* Whether the comparand is always what the place was last seen to hold. */
static bool expects_last_seen(const Search *s, const IrInst *swap)
{
    const IrInst *expected = without_casts(ir_arg(swap, 2));
    bool is_carried = expected->op == IR_PHI && expected->block == s->loop->header;
    for (uint32_t i = 0; i < (is_carried ? expected->arg_count : 1); i++) {
        if (is_carried && !ir_loop_contains(s->loops, s->loop, expected->block->preds.items[i]))
            continue;
        const IrInst *seen = is_carried ? without_casts(ir_arg(expected, i)) : expected;
        if ((seen->op != IR_LOAD && seen->op != IR_ATOMIC) || !is_inside(s, seen) || !share_address(seen, swap))
            return false;
    }
    return true;
}

/* Whether this outcome means that another thread has just changed the place under a compare-and-swap. */
static bool means_overtaken(const Search *s, const IrInst *condition, bool outcome, unsigned depth)
{
    if (condition->op == (outcome ? IR_AND : IR_OR) && depth)
        return means_overtaken(s, ir_arg(condition, 0), outcome, depth - 1) ||
               means_overtaken(s, ir_arg(condition, 1), outcome, depth - 1);
    if ((condition->op != IR_ICMP && condition->op != IR_FCMP) || !(condition->as.predicate & IR_EQUAL) != outcome)
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *swap = without_casts(ir_arg(condition, side)), *other = without_casts(ir_arg(condition, !side));
        if (is_atomic(swap, IR_ATOMIC_CAS) && is_inside(s, swap) && other == without_casts(ir_arg(swap, 2)))
            return expects_last_seen(s, swap);
    }
    return false;
}

static bool repeats_only_if_overtaken(const Search *s, const IrBlock *latch)
{
    const IrBlock *next = s->loop->header;
    for (const IrBlock *block = latch;; next = block, block = ir_immediate_dominator(s->dominators, block)) {
        bool is_only_way = block == latch || next->preds.count == 1;
        if (is_only_way && block->last->op == IR_BRANCH && block->succs.items[0] != block->succs.items[1] &&
            means_overtaken(s, ir_arg(block->last, 0), block->succs.items[0] == next, DEEPEST_FORMULA))
            return true;
        if (block == s->loop->header)
            return false;
    }
}

static bool only_retries(const Search *s)
{
    const IrBlockVec *preds = &s->loop->header->preds;
    for (uint32_t i = 0; i < preds->count; i++)
        if (ir_loop_contains(s->loops, s->loop, preds->items[i]) && !repeats_only_if_overtaken(s, preds->items[i]))
            return false;
    return true;
}

/* The search. */

/* A branch controls the blocks that follow one of its edges for certain, but do not follow both. */
static IrInstVec *find_controls(const IrFunc *fn, Arena *scratch)
{
    IrDominators tree = ir_post_dominators(fn, scratch);
    IrInstVec *controls = ARENA_ARRAY(scratch, IrInstVec, fn->block_ids);
    IR_EACH_BLOCK(block, fn) {
        const IrBlock *rejoin = ir_immediate_dominator(&tree, block);
        for (uint32_t i = 0; block->succs.count > 1 && i < block->succs.count; i++)
            for (const IrBlock *on = block->succs.items[i]; on && on != rejoin; on = ir_immediate_dominator(&tree, on))
                VEC_PUSH(scratch, &controls[on->id], block->last);
    }
    return controls;
}

/* As the thread's turn is, in a ticket lock. */
static bool comes_from_counter(const IrInst *value, unsigned depth)
{
    if (is_atomic(value, IR_ATOMIC_ADD) || is_atomic(value, IR_ATOMIC_INC))
        return true;
    for (uint32_t i = 0; depth && i < MIN(value->arg_count, 2); i++)
        if (comes_from_counter(ir_arg(value, i), depth - 1))
            return true;
    return false;
}

static void reach(Search *s, IrInst *value)
{
    if (!is_inside(s, value) || s->last_seen[value->id] == s->loop)
        return;
    s->last_seen[value->id] = s->loop;
    VEC_PUSH(s->aliases->scratch, &s->pending, value);
}

static void reach_controls(Search *s, const IrBlock *block)
{
    for (uint32_t i = 0; i < s->controls[block->id].count; i++)
        reach(s, s->controls[block->id].items[i]);
}

/* A write that has been reached is not asked about again. */
static void reach_writers(Search *s, const IrInst *reader)
{
    bool has_place = reader->op == IR_LOAD;
    IrLocation location = has_place ? ir_anywhere_near(ir_accessed_location(s->aliases, reader)) : (IrLocation){0};
    for (uint32_t i = s->writes.count; i--;) {
        if (!has_place || ir_may_write(s->aliases, s->writes.items[i], &location)) {
            reach(s, s->writes.items[i]);
            s->writes.items[i] = VEC_LAST(&s->writes);
            s->writes.count--;
        }
    }
}

static void follow(Search *s, IrInst *inst, IrWait *wait)
{
    bool is_plain_load = inst->op == IR_LOAD && !(inst->flags & (IR_INVARIANT | IR_LOCKSTEP)) && !ir_polls(inst);
    if (ir_polls(inst) ||
        (is_plain_load && s->refreshes && ir_accessed_location(s->aliases, inst).space != IR_PTR_PRIVATE)) {
        VEC_PUSH(s->aliases->scratch, &wait->polls, inst);
        return;
    }
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        reach(s, ir_arg(inst, i));
        if (inst->op == IR_PHI)
            reach(s, inst->block->preds.items[i]->last);
        if (inst->op == IR_ICMP && !is_inside(s, ir_arg(inst, i)))
            s->awaits_ticket |= comes_from_counter(ir_arg(inst, i), DEEPEST_FORMULA);
    }
    if (ir_has_side_effect(inst))
        reach_controls(s, inst->block);
    if (is_plain_load || inst->op == IR_MEMCPY || inst->op == IR_CALL)
        reach_writers(s, inst);
}

/* Returns whether the loop has anything that could make it a wait. */
static bool start_search(Search *s, const IrLoop *loop)
{
    bool may_wait = false;
    s->loop = loop;
    s->refreshes = s->awaits_ticket = false;
    s->writes.count = s->pending.count = 0;
    for (uint32_t at = 0; at < loop->blocks.count; at++) {
        const IrBlock *block = loop->blocks.items[at];
        IR_EACH_INST(inst, block) {
            may_wait |= may_start_wait(inst);
            s->refreshes |= refreshes_memory(inst);
            if (ir_op_is(inst, OP_WRITES) && inst->arg_count)
                VEC_PUSH(s->aliases->scratch, &s->writes, inst);
        }
        for (uint32_t i = 0; i < block->succs.count; i++)
            if (!ir_loop_contains(s->loops, loop, block->succs.items[i]))
                reach(s, block->last);
    }
    return may_wait;
}

/* Telling the kinds apart. */

static bool sets_value(const IrInst *write)
{
    return write->op == IR_STORE || is_atomic(write, IR_ATOMIC_SWAP) || is_atomic(write, IR_ATOMIC_CAS);
}

bool ir_frees_lock(const IrInst *inst, const IrInst *poll)
{
    if ((inst->op != IR_STORE && inst->op != IR_ATOMIC) || inst == poll || !share_address(inst, poll))
        return false;
    if (!sets_value(inst) || poll->op != IR_ATOMIC)
        return true;
    return is_atomic(poll, IR_ATOMIC_CAS) ? ir_arg(inst, 1) == ir_arg(poll, 2) : ir_arg(inst, 1) != ir_arg(poll, 1);
}

static bool takes_lock(const Search *s, const IrInst *poll)
{
    if (poll->op != IR_LOAD && poll->op != IR_ATOMIC)
        return false;
    return s->awaits_ticket || sets_value(poll) || is_atomic(poll, IR_ATOMIC_OR);
}

static bool is_freed_inside(const Search *s, const IrInst *lock)
{
    for (uint32_t at = 0; at < s->loop->blocks.count; at++)
        IR_EACH_INST(inst, s->loop->blocks.items[at])
            if (ir_frees_lock(inst, lock))
                return true;
    return false;
}

static bool watches_lock_freed_inside(const Search *s, const IrWait *wait, const IrInst *poll)
{
    for (uint32_t i = 0; poll->op != IR_CALL && i < wait->locks.count; i++)
        if (share_address(poll, wait->locks.items[i]))
            return is_freed_inside(s, wait->locks.items[i]);
    return false;
}

static bool is_fixed(const Search *s, const IrInst *value, unsigned depth)
{
    if (!is_inside(s, value))
        return true;
    bool has_fixed_operands = depth && ir_op_is(value, OP_PURE);
    for (uint32_t i = 0; has_fixed_operands && i < value->arg_count; i++)
        has_fixed_operands = is_fixed(s, ir_arg(value, i), depth - 1);
    return has_fixed_operands;
}

static bool watches_one_place(const Search *s, const IrInst *poll)
{
    bool counts =
        (is_atomic(poll, IR_ATOMIC_ADD) || is_atomic(poll, IR_ATOMIC_SUB) || is_atomic(poll, IR_ATOMIC_INC)) &&
        !ir_is_const(ir_arg(poll, 1), 0);
    return poll->op != IR_CALL && !counts && is_fixed(s, ir_arg(poll, 0), DEEPEST_FORMULA);
}

static IrWaitKind kind_of(const Search *s, const IrWait *wait)
{
    bool unlocks = true, spins = false;
    for (uint32_t i = 0; i < wait->polls.count; i++) {
        unlocks = unlocks && watches_lock_freed_inside(s, wait, wait->polls.items[i]);
        spins |= watches_one_place(s, wait->polls.items[i]);
    }
    if (unlocks)
        return IR_WAIT_UNLOCKS;
    return spins ? IR_WAIT_SPINS : IR_WAIT_SEARCHES;
}

IrWait *ir_find_waits(IrAliases *aliases, const IrDominators *dominators, const IrLoops *loops)
{
    Arena *scratch = aliases->scratch;
    Search s = {aliases, dominators, loops, .last_seen = ARENA_ARRAY(scratch, const IrLoop *, aliases->fn->value_ids)};
    IrWait *waits = ARENA_ARRAY(scratch, IrWait, loops->all.count);
    for (uint32_t i = 0; i < loops->all.count; i++) {
        IrWait *wait = &waits[i];
        if (!start_search(&s, loops->all.items[i]) || only_retries(&s))
            continue;
        if (!s.controls)
            s.controls = find_controls(aliases->fn, scratch);
        while (s.pending.count)
            follow(&s, VEC_POP(&s.pending), wait);
        for (uint32_t k = 0; k < wait->polls.count; k++)
            if (takes_lock(&s, wait->polls.items[k]))
                VEC_PUSH(scratch, &wait->locks, wait->polls.items[k]);
        wait->kind = wait->polls.count ? kind_of(&s, wait) : IR_NO_WAIT;
    }
    return waits;
}

bool ir_has_wait(const IrFunc *fn, Arena *scratch)
{
    if (!has_polls(fn))
        return false;
    IrAliases aliases = {.fn = fn, .scratch = scratch};
    IrDominators dominators = ir_dominators(fn, scratch);
    IrLoops loops = ir_find_loops(&dominators, scratch);
    const IrWait *waits = ir_find_waits(&aliases, &dominators, &loops);
    for (uint32_t i = 0; i < loops.all.count; i++)
        if (waits[i].kind)
            return true;
    return loops.is_irreducible;
}
