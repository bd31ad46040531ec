/* Value numbering, in a walk down the dominator tree. Whatever is known in a block is known in all that it
 * dominates.
 *
 *     x = a + b;  y = a + b;                    y is x
 *     *p = v;  y = *p;                          y is v, if nothing in between can write there
 *     if (c) f(a * b); else g(a * b);           the product moves above the branch
 *     if (i < n) { if (i < n) ... }             the inner condition is true
 */
#include "middle/ir/known.h"
#include "middle/opt/edit.h"
#include "middle/opt/history.h"
#include "middle/opt/opt.h"

enum { MAX_CONDITIONS = 8, MAX_CONTENTS = 12, MAX_PREDS = 4, FAR_BLOCKS = 32 };

/* A load or store of a location, or a phi that stands for a load, with the earlier ones on any path. */
typedef struct Contents Contents;
struct Contents {
    IrInst *access;
    IrLocation location;
    const History *history;
    const Contents *older;
};

/* A condition that holds throughout `block` and below, listed under itself and under what it compares. */
typedef struct Condition Condition;
struct Condition {
    const IrInst *value;
    bool outcome;
    const IrBlock *block;
    Condition *older;
};

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrDominators dominators;
    IrAliases aliases;
    IrFacts facts;
    Map values, contents, conditions;
    const History *history, *history_at_start, **history_at_end;
    bool changed;
} Numbering;

static uint64_t hash_of(const IrInst *inst)
{
    uint64_t hash =
        hash_mix((uint64_t)inst->op << 8 | inst->type, inst->op == IR_PHI ? inst->block->id : inst->as.bits << 16);
    if (ir_op_is(inst, OP_COMMUTES))
        return hash_mix(hash, hash_mix(1, ir_arg(inst, 0)->id) + hash_mix(1, ir_arg(inst, 1)->id));
    for (uint32_t i = 0; i < inst->arg_count; i++)
        hash = hash_mix(hash, ir_arg(inst, i)->id);
    return hash;
}

static bool are_equal(const IrInst *a, const IrInst *b)
{
    if (a->op != b->op || a->type != b->type || a->as.bits != b->as.bits || a->arg_count != b->arg_count ||
        (a->op == IR_PHI && a->block != b->block))
        return false;
    if (ir_op_is(a, OP_COMMUTES) && ir_arg(a, 0) == ir_arg(b, 1) && ir_arg(a, 1) == ir_arg(b, 0))
        return true;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (ir_arg(a, i) != ir_arg(b, i))
            return false;
    return true;
}

/* Whether the block heads a loop that only one side of its branch goes round. */
static bool is_loop_test(const Numbering *n, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        for (uint32_t side = 0; side < 2; side++)
            if (ir_dominates(&n->dominators, block->succs.items[side], block->preds.items[i]))
                return true;
    return false;
}

/* The block whose branch has these two as its only ways on, or NULL. What moved above a loop's test would keep the loop
 * from being rotated, so that does not count. */
static IrBlock *common_branch(const Numbering *n, const IrBlock *a, const IrBlock *b)
{
    bool are_sides = a != b && a->preds.count == 1 && b->preds.count == 1 && a->preds.items[0] == b->preds.items[0];
    IrBlock *branch = are_sides ? a->preds.items[0] : NULL;
    return branch && branch->succs.count == 2 && !is_loop_test(n, branch) ? branch : NULL;
}

static void replace(Numbering *n, IrInst *inst, IrInst *value)
{
    ir_replace(inst, value);
    n->changed = true;
}

/* Adding a constant again is cheaper than holding the sum in a register for a long way. */
static bool is_better_repeated(const Numbering *n, const IrInst *earlier, const IrInst *inst)
{
    const IrDomNode *nodes = n->dominators.nodes;
    return inst->op == IR_ADD && ir_arg(inst, 1)->op == IR_CONST &&
           nodes[inst->block->id].depth > nodes[earlier->block->id].depth + FAR_BLOCKS;
}

/* The walk never comes back to a subtree, so an entry that does not dominate is of no more use. */
static void number_value(Numbering *n, IrInst *inst)
{
    void **slot = map_slot(n->scratch, &n->values, hash_of(inst));
    IrInst *earlier = *slot;
    if (earlier && are_equal(earlier, inst) && !is_better_repeated(n, earlier, inst)) {
        IrBlock *branch = common_branch(n, earlier->block, inst->block);
        if (branch)
            ir_place(earlier, branch, branch->last);
        if (ir_dominates(&n->dominators, earlier->block, inst->block)) {
            if (earlier->flags & ~inst->flags)
                ir_forget_facts(&n->facts);
            earlier->flags &= inst->flags;
            replace(n, inst, earlier);
            return;
        }
    }
    *slot = inst;
}

static IrInst *value_in_memory(const IrInst *access)
{
    return access->op == IR_STORE ? ir_arg(access, 1) : (IrInst *)access;
}

static bool is_same_location(const IrLocation *a, const IrLocation *b)
{
    return a->base == b->base && a->offset == b->offset && a->size == b->size;
}

/* Moves a load that both sides of a branch start with above it. */
static void hoist_shared_load(Numbering *n, const Contents *known, const IrInst *load)
{
    IrBlock *branch = known->access->op == IR_LOAD ? common_branch(n, known->access->block, load->block) : NULL;
    if (branch && ir_arg(load, 0) == ir_arg(known->access, 0) && known->history == n->history)
        ir_place(known->access, branch, branch->last);
}

/* What the location holds in `block`, whose history has got as far as `now`; or NULL. */
static IrInst *known_contents(Numbering *n, const Contents *known, const IrLocation *location, const IrBlock *block,
                              const History *now)
{
    for (uint32_t i = 0; known && i < MAX_CONTENTS; i++, known = known->older)
        if (is_same_location(&known->location, location) && ir_dominates(&n->dominators, known->access->block, block))
            return history_preserves(&n->aliases, known->history, now, location) ? value_in_memory(known->access)
                                                                                 : NULL;
    return NULL;
}

/* A phi of what the location holds on each way into the load's block, if all are known. */
static IrInst *merged_contents(Numbering *n, const Contents *known, const IrLocation *location, const IrInst *load)
{
    IrBlock *block = load->block;
    IrInst *values[MAX_PREDS];
    uint32_t count = block->preds.count;
    if (count < 2 || count > MAX_PREDS || !history_preserves(&n->aliases, n->history_at_start, n->history, location))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const IrBlock *pred = block->preds.items[i];
        bool is_visited = n->dominators.nodes[pred->id].enter < n->dominators.nodes[block->id].enter;
        values[i] = is_visited ? known_contents(n, known, location, pred, n->history_at_end[pred->id]) : NULL;
        if (!values[i] || values[i]->type != load->type)
            return NULL;
    }
    return ir_build(&(IrBuilder){n->fn, block, block->first, load->loc}, IR_PHI, load->type, count, values);
}

static bool can_reinterpret(IrType from, IrType to)
{
    return from == to || (!ir_is_pointer(from) && !ir_is_pointer(to) && from < IR_WORDS3);
}

static void number_access(Numbering *n, IrInst *access)
{
    IrLocation location = ir_accessed_location(&n->aliases, access);
    uint64_t key = hash_mix(hash_mix(location.size << 32, location.base->id), (uint64_t)location.offset);
    const Contents *known = map_get(&n->contents, key);
    bool is_load = access->op == IR_LOAD;
    if (known && is_load)
        hoist_shared_load(n, known, access);
    IrInst *value = known_contents(n, known, &location, access->block, n->history);
    if (value && is_load && can_reinterpret(value->type, access->type)) {
        IrBuilder b = ir_builder_before(access);
        replace(n, access, ir_convert(&b, IR_BITCAST, access->type, value));
        return;
    }
    if (!is_load && value == ir_arg(access, 1)) {
        ir_remove(access);
        n->changed = true;
        return;
    }
    if (!is_load) {
        n->history = history_add_write(n->scratch, n->history, access);
    } else if (known && (value = merged_contents(n, known, &location, access))) {
        replace(n, access, value);
        access = value;
    }
    Contents contents = {access, location, n->history, known};
    *map_slot(n->scratch, &n->contents, key) = arena_copy(n->scratch, &contents, sizeof contents);
}

/* The conditions about a value that hold in `block`, newest first. */
static Condition *conditions_on(Numbering *n, const IrInst *value, const IrBlock *block)
{
    Condition *newest = map_get(&n->conditions, value->id), *condition = newest;
    while (condition && !ir_dominates(&n->dominators, condition->block, block))
        condition = condition->older;
    if (condition != newest)
        *map_slot(n->scratch, &n->conditions, value->id) = condition;
    return condition;
}

static void list_condition(Numbering *n, const IrInst *subject, Condition condition)
{
    if (subject->op == IR_CONST)
        return;
    condition.older = conditions_on(n, subject, condition.block);
    *map_slot(n->scratch, &n->conditions, subject->id) = arena_copy(n->scratch, &condition, sizeof condition);
}

static void assume(Numbering *n, const IrInst *value, bool outcome, const IrBlock *block, uint32_t depth)
{
    Condition condition = {value, outcome, block, NULL};
    list_condition(n, value, condition);
    for (uint32_t i = 0; i < value->arg_count; i++) {
        if (value->op == IR_ICMP)
            list_condition(n, ir_arg(value, i), condition);
        else if (value->op == (outcome ? IR_AND : IR_OR) && depth)
            assume(n, ir_arg(value, i), outcome, block, depth - 1);
    }
}

static IrKnown known_here(Numbering *n, const IrInst *value, const IrBlock *block)
{
    IrKnown known = ir_known(&n->facts, value);
    const Condition *condition = conditions_on(n, value, block);
    for (uint32_t i = 0; condition && i < MAX_CONDITIONS; i++, condition = condition->older)
        known = ir_known_given(&n->facts, value, known, condition->value, condition->outcome);
    return known;
}

/* Which of less, equal, greater and unordered are still possible for the two values, given an earlier comparison of
 * them. */
static uint32_t orders_left_by(const Condition *condition, const IrInst *compare)
{
    const IrInst *earlier = condition->value;
    bool is_swapped = earlier->op == IR_ICMP && ir_arg(earlier, 0) != ir_arg(compare, 0);
    if (earlier->op != IR_ICMP || ir_arg(earlier, is_swapped) != ir_arg(compare, 0) ||
        ir_arg(earlier, !is_swapped) != ir_arg(compare, 1))
        return UINT32_MAX;
    uint32_t orders = condition->outcome ? earlier->as.predicate : ir_inverse_predicate(earlier);
    if ((orders ^ compare->as.predicate) & IR_SIGNED && orders != IR_EQUAL)
        return orders & IR_EQUAL ? UINT32_MAX : IR_NOT_EQUAL;
    return is_swapped ? ir_swapped_predicate(orders) : orders;
}

static IrInst *decided_comparison(Numbering *n, const IrInst *compare)
{
    const IrInst *x = ir_arg(compare, 0), *y = ir_arg(compare, 1);
    const Condition *condition = conditions_on(n, x, compare->block);
    if (!condition && !conditions_on(n, y, compare->block))
        return NULL;
    uint32_t predicate = compare->as.predicate;
    uint32_t orders =
        ir_possible_orders(known_here(n, x, compare->block), known_here(n, y, compare->block), predicate & IR_SIGNED);
    for (uint32_t i = 0; condition && i < MAX_CONDITIONS; i++, condition = condition->older)
        orders &= orders_left_by(condition, compare);
    return orders & predicate && orders & ~predicate ? NULL : ir_const(n->fn, IR_I1, (orders & predicate) != 0);
}

static void substitute_decided_flags(Numbering *n, IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count && inst->op != IR_PHI; i++) {
        const IrInst *arg = ir_arg(inst, i);
        const Condition *condition = arg->type == IR_I1 ? conditions_on(n, arg, inst->block) : NULL;
        if (condition && condition->value == arg) {
            ir_set_arg(inst, i, ir_const(n->fn, IR_I1, condition->outcome));
            n->changed = true;
        }
    }
}

static void number_inst(Numbering *n, IrInst *inst)
{
    substitute_decided_flags(n, inst);
    IrInst *decided = inst->op == IR_ICMP ? decided_comparison(n, inst) : NULL;
    if (decided)
        replace(n, inst, decided);
    else if (ir_op_is(inst, OP_PURE) || inst->op == IR_PHI)
        number_value(n, inst);
    else if ((inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & IR_VOLATILE))
        number_access(n, inst);
    else if (ir_op_is(inst, OP_WRITES))
        n->history = history_add_write(n->scratch, n->history, inst);
}

static void number_block(Numbering *n, IrBlock *block)
{
    const IrBlock *above = ir_immediate_dominator(&n->dominators, block);
    n->history = above ? history_enter_block(n->scratch, n->history_at_end[above->id], &n->dominators, block) : NULL;
    n->history_at_start = n->history;
    if (above && block->preds.count == 1 && above->last->op == IR_BRANCH)
        assume(n, ir_arg(above->last, 0), above->succs.items[0] == block, block, 4);
    IR_EACH_INST(inst, block)
        number_inst(n, inst);
    n->history_at_end[block->id] = n->history;
}

bool opt_number_values(IrFunc *fn, const PassContext *context)
{
    Arena *scratch = context->scratch;
    Numbering n = {fn, scratch, .dominators = ir_dominators(fn, scratch)};
    n.changed = opt_remove_unordered_blocks(fn, n.dominators.order, scratch);
    n.aliases = (IrAliases){.fn = fn, .scratch = scratch, .facts = &n.facts};
    n.facts = (IrFacts){.fn = fn, .scratch = scratch};
    n.history_at_end = ARENA_ARRAY(scratch, const History *, fn->block_ids);
    for (uint32_t i = 0; i < n.dominators.preorder.count; i++)
        number_block(&n, n.dominators.preorder.items[i]);
    return n.changed;
}
