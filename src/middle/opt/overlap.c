/* Lets loads that stand behind bounds checks be in flight together. The scheduler cannot move a load out of its branch,
 * so this moves whatever would wait for one below the next check:
 *
 *     if (p) s += a[i];          if (p) x = a[i];
 *     if (q) s += a[j];    =>    if (q) y = a[j];
 *                                s = p ? s + x : s;  s = q ? s + y : s;
 *
 * Neighbouring checks of one condition then become one. */
#include "middle/ir/alias.h"
#include "middle/ir/loops.h"
#include "middle/opt/edit.h"
#include "middle/opt/guard.h"
#include "middle/opt/opt.h"

/* Counted in dwords of registers. A batch of loads gets those that are left, at full occupancy, beside the values
 * that the loops around it carry. */
enum { AVAILABLE_WORDS = 80, LEAST_WORDS = 16, MOST_WORDS = 64, WORDS_PER_CONDITION = 3 };
enum { MOST_DELAYED = 256, MOST_DELAYED_WRITES = 32, LARGEST_TAIL = 24 };

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrAliases aliases;
    IndexVec batch_of; /* by id: the latest batch of loads that the value depends on */
    uint32_t batch, words, budget;
    IrInstVec delayed, delayed_writes, tail;
    bool delays_access;
    IrBlock *first_head; /* where the batch's constant loads go */
} Overlapper;

static bool is_pending(const Overlapper *o, const IrInst *value)
{
    return value->id < o->batch_of.capacity && o->batch_of.items[value->id] == o->batch;
}

static void set_pending(Overlapper *o, const IrInst *value)
{
    VEC_RESERVE(o->scratch, &o->batch_of, o->fn->value_ids);
    ASSERT(value->id < o->batch_of.capacity);
    o->batch_of.items[value->id] = o->batch;
}

static bool has_pending_arg(const Overlapper *o, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (is_pending(o, ir_arg(inst, i)))
            return true;
    return false;
}

static void forget_delays(Overlapper *o)
{
    o->delayed.count = o->delayed_writes.count = 0;
    o->delays_access = false;
}

static void start_batch(Overlapper *o)
{
    o->batch++;
    o->words = 0;
    o->first_head = NULL;
    forget_delays(o);
}

static bool must_wait(Overlapper *o, const IrInst *inst)
{
    if (has_pending_arg(o, inst) || (ir_op_is(inst, OP_WRITES) && o->delays_access))
        return true;
    if (inst->op != IR_LOAD || !o->delayed_writes.count)
        return false;
    IrLocation location = ir_accessed_location(&o->aliases, inst);
    for (uint32_t i = 0; i < o->delayed_writes.count; i++)
        if (ir_may_write(&o->aliases, o->delayed_writes.items[i], &location))
            return true;
    return false;
}

static bool is_part_of_load(const IrInst *inst)
{
    return guard_extends_load(inst) && ir_arg(inst, 0)->block == inst->block;
}

static void scan_head(Overlapper *o, const IrBlock *head)
{
    forget_delays(o);
    for (IrInst *inst = ir_first_after_phis(head); inst != head->last; inst = inst->next) {
        bool is_full = o->delayed.count == MOST_DELAYED || o->delayed_writes.count == MOST_DELAYED_WRITES;
        if (opt_synchronises(inst) || inst->op == IR_MEMCPY || is_full) {
            start_batch(o);
        } else if (must_wait(o, inst)) {
            set_pending(o, inst);
            if (!is_part_of_load(inst) || (o->delayed.count && o->delays_access))
                VEC_PUSH(o->scratch, &o->delayed, inst);
            if (ir_op_is(inst, OP_WRITES))
                VEC_PUSH(o->scratch, &o->delayed_writes, inst);
            o->delays_access |= ir_op_is(inst, OP_READS | OP_WRITES);
        } else if (guard_slow_words(inst)) {
            set_pending(o, inst);
            o->words += guard_slow_words(inst);
        }
    }
}

/* Loads that cannot fault go ahead of all the checks, where neighbours can merge. */
static void lift_constant_loads(Overlapper *o, const Guard *guard)
{
    IR_EACH_INST(inst, guard->side) {
        if (inst->op != IR_LOAD)
            continue;
        IrLocation location = ir_accessed_location(&o->aliases, inst);
        if (!ir_is_dereferenceable(&o->aliases, &location) || !ir_is_read_only(&o->aliases, &location))
            continue;
        IrBuilder b = ir_builder_before((o->first_head ? o->first_head : guard->head)->last);
        ir_set_arg(inst, 0, opt_offset_address(&b, location.base, location.offset));
        ir_place(inst, b.block, b.before);
        o->first_head = b.block;
    }
}

/* Lists the tail: the instructions of the side that wait for a load. Returns the dwords that must be held if the
 * tail moves below the join, or 0 if it cannot move. */
static uint32_t scan_side(Overlapper *o, const Guard *guard)
{
    uint32_t words = 0, cost = 0;
    bool has_slow_load = false;
    o->tail.count = 0;
    for (IrInst *inst = guard->side->first; inst != guard->side->last; inst = inst->next) {
        bool waits = must_wait(o, inst), is_load = inst->op == IR_LOAD;
        if (is_load && waits)
            return 0;
        if (waits || is_load)
            set_pending(o, inst);
        if (waits && !is_part_of_load(inst)) {
            VEC_PUSH(o->scratch, &o->tail, inst);
            cost += opt_cost(inst);
        } else if (is_load) {
            words += (ir_type_bytes(inst->type) + 3) / 4;
            has_slow_load |= guard_slow_words(inst) != 0;
        }
    }
    if (!has_slow_load || cost > LARGEST_TAIL || is_pending(o, ir_arg(guard->head->last, 0)))
        return 0;
    return words + (o->tail.count ? WORDS_PER_CONDITION : 0);
}

/* The value at the join, for the lanes that took the side. */
static IrInst *bring_out(Overlapper *o, const Guard *guard, IrInst *value)
{
    if (value->block != guard->side)
        return value;
    IrInst *undefined = ir_undef(o->fn, value->type);
    IR_EACH_USE(use, value)
        if (use->user->op == IR_PHI && opt_incoming(use->user, guard->head) == undefined)
            return use->user;
    IrInst *phi = ir_phi(guard->join, value->type, value->loc);
    for (uint32_t i = 0; i < 2; i++)
        ir_add_arg(o->fn, phi, guard->join->preds.items[i] == guard->side ? value : undefined);
    return phi;
}

static void move_below(Overlapper *o, const Guard *guard)
{
    IrBuilder b = ir_builder_before(ir_first_after_phis(guard->join));
    for (uint32_t i = 0; i < o->delayed.count; i++)
        ir_place(o->delayed.items[i], b.block, b.before);
    for (uint32_t i = 0; i < o->tail.count; i++) {
        IrInst *inst = o->tail.items[i];
        ir_place(inst, b.block, b.before);
        for (uint32_t j = 0; j < inst->arg_count; j++)
            ir_set_arg(inst, j, bring_out(o, guard, ir_arg(inst, j)));
    }
    IR_EACH_PHI(phi, guard->join) {
        IrInst *taken = opt_incoming(phi, guard->side), *skipped = opt_incoming(phi, guard->head);
        if (taken->block != guard->join && skipped->block != guard->join && !is_pending(o, skipped))
            continue;
        IrInst *values[] = {taken, skipped}, *condition = ir_arg(guard->head->last, 0);
        ir_set_arg(phi, ir_pred_index(guard->join, guard->side), skipped);
        values[0] = bring_out(o, guard, taken);
        ir_replace(phi, ir_select(&b, condition, values[guard->side_index], values[!guard->side_index]));
    }
}

static bool is_independent_of_phis(const IrBlock *block)
{
    IR_EACH_PHI(phi, block)
        IR_EACH_USE(use, phi)
            if (use->user->block == block ||
                (use->user->block->preds.count == 1 && use->user->block->preds.items[0] == block))
                return false;
    for (const IrInst *inst = ir_first_after_phis(block); inst != block->last; inst = inst->next)
        if (!ir_op_is(inst, OP_PURE))
            return false;
    return true;
}

/* Puts the first guard's side into the second's, if they check the same and nothing between them needs the first. */
static void fuse(const Guard *first, Guard *second)
{
    if (first->join != second->head || first->side_index != second->side_index ||
        ir_arg(first->head->last, 0) != ir_arg(second->head->last, 0) || !is_independent_of_phis(second->head))
        return;
    IR_EACH_PHI(phi, second->join)
        for (uint32_t i = 0; i < 2; i++)
            if (ir_arg(phi, i)->op == IR_PHI && ir_arg(phi, i)->block == second->head)
                return;
    while (first->side->last->prev)
        ir_place(first->side->last->prev, second->side, second->side->first);
    IR_EACH_PHI(phi, second->head) {
        IrInst *taken = opt_incoming(phi, first->side), *skipped = opt_incoming(phi, first->head);
        ir_place(phi, second->join, second->join->first);
        for (uint32_t i = 0; i < 2; i++)
            ir_set_arg(phi, i, second->join->preds.items[i] == second->side ? taken : skipped);
    }
    opt_keep_only_edge(first->head, !first->side_index);
    ir_remove_block(first->side);
}

static uint32_t budget_in(const IrLoop *loop)
{
    uint32_t carried = 0;
    for (; loop; loop = loop->parent)
        carried = MAX(carried, opt_carried_words(loop->header));
    return MIN(AVAILABLE_WORDS - MIN(carried, AVAILABLE_WORDS - LEAST_WORDS), MOST_WORDS);
}

static void add_to_batch(Overlapper *o, const Guard *guard)
{
    Guard next;
    lift_constant_loads(o, guard);
    scan_head(o, guard->head);
    uint32_t words = scan_side(o, guard);
    if (!words || o->words + words > o->budget) {
        start_batch(o);
        words = scan_side(o, guard);
    }
    if (!words || (!o->words && !guard_find(guard->join, &next)))
        return;
    move_below(o, guard);
    IR_EACH_PHI(phi, guard->join)
        set_pending(o, phi);
    o->words += words;
}

bool opt_overlap_loads(IrFunc *fn, const PassContext *context)
{
    Overlapper o = {fn, context->scratch, .aliases = {.fn = fn, .scratch = context->scratch}};
    IrDominators dominators = ir_dominators(fn, o.scratch);
    IrLoops loops = ir_find_loops(&dominators, o.scratch);
    Guard previous = {0}, guard;

    for (uint32_t i = 0; i < dominators.order.count; i++) {
        IrBlock *head = dominators.order.items[i];
        if (!head->first || !guard_find(head, &guard))
            continue;
        if (head != previous.join) {
            start_batch(&o);
            o.budget = budget_in(ir_loop_of(&loops, head));
        }
        add_to_batch(&o, &guard);
        fuse(&previous, &guard);
        previous = guard;
    }
    if (previous.head)
        pass_run(context, opt_remove_dead_code, fn);
    return previous.head;
}
