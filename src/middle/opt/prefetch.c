/* Starts the loads of later bounds checks ahead of an earlier one that has to wait for its own, as when a tile is
 * filled:
 *
 *     if (p) t[0] = a[i];          if (q) y = a[j];
 *     if (q) t[1] = a[j];    =>    if (p) t[0] = a[i];
 *                                  if (q) t[1] = y;
 *
 * Each costs one more branch, and saves a trip to memory. */
#include "middle/ir/alias.h"
#include "middle/ir/dominators.h"
#include "middle/opt/edit.h"
#include "middle/opt/guard.h"
#include "middle/opt/opt.h"

enum { MOST_WORDS = 16, MOST_WRITES = 32, MOST_CHECKS = 16, LARGEST_SLICE = 24 };

typedef struct {
    Arena *scratch;
    IrAliases aliases;
    IrInst *first_branch; /* of the run of checks; new ones go just before it */
    IrBlockVec passed;    /* the blocks from there on */
    IrInstVec writes;     /* in those */
    IrInstVec loads;
    uint32_t words;
} Prefetcher;

static bool is_passed(const Prefetcher *p, const IrInst *value)
{
    for (uint32_t i = 0; i < p->passed.count; i++)
        if (p->passed.items[i] == value->block)
            return true;
    return false;
}

static bool can_compute_early(const Prefetcher *p, const IrInst *value, uint32_t *budget)
{
    if (!is_passed(p, value))
        return true;
    if (!ir_op_is(value, OP_PURE) || *budget <= opt_cost(value))
        return false;
    *budget -= MAX(opt_cost(value), 1);
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!can_compute_early(p, ir_arg(value, i), budget))
            return false;
    return true;
}

static void compute_early(const Prefetcher *p, IrInst *value)
{
    if (!is_passed(p, value))
        return;
    for (uint32_t i = 0; i < value->arg_count; i++)
        compute_early(p, ir_arg(value, i));
    ir_place(value, p->first_branch->block, p->first_branch);
}

static bool can_load_early(Prefetcher *p, const IrInst *load)
{
    IrLocation location = ir_accessed_location(&p->aliases, load);
    for (uint32_t i = 0; i < p->writes.count; i++)
        if (ir_may_write(&p->aliases, p->writes.items[i], &location))
            return false;
    return p->words + guard_slow_words(load) <= MOST_WORDS &&
           can_compute_early(p, ir_arg(load, 0), &(uint32_t){LARGEST_SLICE});
}

/* Notes the block's writes, and if it is a side, the loads that could go early. Fails if none may pass it. */
static bool pass_block(Prefetcher *p, IrBlock *block, bool is_side)
{
    VEC_PUSH(p->scratch, &p->passed, block);
    p->loads.count = 0;
    IR_EACH_INST(inst, block) {
        if (opt_synchronises(inst) || p->writes.count == MOST_WRITES)
            return false;
        if (ir_op_is(inst, OP_WRITES))
            VEC_PUSH(p->scratch, &p->writes, inst);
        if (is_side && guard_slow_words(inst) && can_load_early(p, inst)) {
            VEC_PUSH(p->scratch, &p->loads, inst);
            p->words += guard_slow_words(inst);
        }
    }
    return true;
}

static void load_early(const Prefetcher *p, const Guard *guard)
{
    compute_early(p, ir_arg(guard->head->last, 0));
    for (uint32_t i = 0; i < p->loads.count; i++)
        compute_early(p, ir_arg(p->loads.items[i], 0));
    Guard early = guard_insert(p->first_branch, ir_arg(guard->head->last, 0), !guard->side_index);
    IrBlock *side = early.side, *join = early.join;
    IrFunc *fn = side->func;
    for (uint32_t i = 0; i < p->loads.count; i++) {
        IrInst *load = p->loads.items[i], *value = load;
        ir_place(load, side, side->last);
        if (ir_has_one_use(load) && guard_extends_load(load->uses->user))
            ir_place(value = load->uses->user, side, side->last);
        IrInst *phi = ir_phi(join, value->type, load->loc);
        ir_replace_uses(value, phi);
        ir_add_arg(fn, phi, ir_undef(fn, value->type));
        ir_add_arg(fn, phi, value);
    }
}

static bool loads_and_writes(const IrBlock *block)
{
    bool loads = false, writes = false;
    IR_EACH_INST(inst, block) {
        loads |= guard_slow_words(inst) != 0;
        writes |= loads && inst->op == IR_STORE;
    }
    return writes;
}

/* Moves the loads of the checks that follow `guard` ahead of it, and marks the heads of those checks in `is_done`. */
static bool prefetch_run(Prefetcher *p, Guard guard, bool *is_done)
{
    bool changed = false;
    p->first_branch = guard.head->last;
    p->passed.count = p->writes.count = p->words = 0;
    if (!pass_block(p, guard.side, false))
        return false;
    for (uint32_t checks = 1; checks < MOST_CHECKS && guard_find_branch(guard.join, &guard); checks++) {
        if (!pass_block(p, guard.head, false) ||
            !can_compute_early(p, ir_arg(guard.head->last, 0), &(uint32_t){LARGEST_SLICE}) ||
            !pass_block(p, guard.side, true) || !p->loads.count)
            break;
        load_early(p, &guard);
        is_done[guard.head->id] = changed = true;
    }
    return changed;
}

bool opt_prefetch(IrFunc *fn, const PassContext *context)
{
    Prefetcher p = {context->scratch, .aliases = {.fn = fn, .scratch = context->scratch}};
    IrBlockVec order = ir_block_order(fn, p.scratch);
    bool *is_done = ARENA_ARRAY(p.scratch, bool, fn->block_ids), changed = false;
    for (uint32_t i = 0; i < order.count; i++) {
        Guard guard;
        if (!is_done[order.items[i]->id] && guard_find_branch(order.items[i], &guard) && loads_and_writes(guard.side))
            changed |= prefetch_run(&p, guard, is_done);
    }
    return changed;
}
