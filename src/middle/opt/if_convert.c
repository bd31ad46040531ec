/* If-conversion. A wave runs both sides of a divergent branch anyway, and pays for the masks too, so short sides that
 * are safe to run become selects, and chains of && and || become one branch.
 *
 *     if (c) x = a + 1; else x = b;    =>    t = a + 1;  x = c ? t : b;
 *     if (i < n) if (j < m) f();       =>    if ((i < n) & (j < m)) f();
 */
#include "middle/ir/alias.h"
#include "middle/ir/dominators.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

/* In units of opt_cost. */
enum { SIDES_BUDGET = 14, CONDITION_BUDGET = 8, LONE_SIDE_BUDGET = 3, TOO_COSTLY = 1000 };

static bool is_safe_anywhere(IrAliases *aliases, const IrInst *inst)
{
    if (inst->op != IR_LOAD || inst->flags & IR_VOLATILE)
        return ir_op_is(inst, OP_PURE);
    IrLocation location = ir_accessed_location(aliases, inst);
    return ir_is_dereferenceable(aliases, &location) && ir_is_read_only(aliases, &location);
}

/* Arithmetic on doubles takes longer than the branch that could skip it. */
static uint32_t time_of(const IrInst *inst)
{
    enum { DOUBLE_CYCLES = 16 };
    bool reads_double = inst->arg_count && ir_arg(inst, 0)->type == IR_F64;
    bool is_slow = (inst->type == IR_F64 || reads_double) && inst->op != IR_SELECT && inst->op != IR_LOAD &&
                   inst->op != IR_COPYSIGN && (opt_cost(inst) || inst->op == IR_FMUL) && inst->op != IR_FCLASS &&
                   !(inst->op == IR_FCMP && ir_arg(inst, 1)->op == IR_CONST);
    return is_slow ? DOUBLE_CYCLES + opt_cost(inst) : opt_cost(inst);
}

/* What it costs to run the block up to `end` in the lanes that did not ask for it. TOO_COSTLY if that is unsafe. */
static uint32_t speculation_cost(IrAliases *aliases, const IrBlock *block, const IrInst *end)
{
    uint32_t cost = block->preds.count == 1 ? 0 : TOO_COSTLY;
    for (const IrInst *inst = block->first; inst != end && cost <= SIDES_BUDGET; inst = inst->next)
        cost += is_safe_anywhere(aliases, inst) ? time_of(inst) : TOO_COSTLY;
    return cost;
}

static uint32_t selection_cost(const IrBlock *join, const IrBlock *a, const IrBlock *b)
{
    uint32_t cost = 0;
    IR_EACH_PHI(phi, join)
        if (opt_incoming(phi, a) != opt_incoming(phi, b))
            cost += ir_type_bits(phi->type) > 32 ? 2 : 1;
    /* Only half count, since with a branch about half of the phis would need a move anyway. */
    return cost / 2;
}

static void hoist_body(const IrBlock *block, IrBlock *head)
{
    while (block->first != block->last)
        ir_place(block->first, head, head->last);
}

static IrInst *choose(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    return if_true == if_false ? if_true : ir_select(b, condition, if_true, if_false);
}

static IrBlock *jump_target(const IrBlock *block)
{
    return block->preds.count == 1 && block->last->op == IR_JUMP ? block->succs.items[0] : NULL;
}

static bool end_with_like_stores(const IrBlock *a, const IrBlock *b)
{
    const IrInst *x = a->last->prev, *y = b->last->prev;
    return x && y && x->op == IR_STORE && y->op == IR_STORE && !x->flags && !y->flags && ir_arg(x, 0) == ir_arg(y, 0) &&
           ir_arg(x, 1)->type == ir_arg(y, 1)->type;
}

/* Two sides that end by storing to one place leave that to the block where they meet. */
static bool merge_stores(const IrBlock *a, const IrBlock *b, IrBlock *join)
{
    bool changed = false;
    for (; join->preds.count == 2 && end_with_like_stores(a, b); changed = true) {
        IrInst *store = a->last->prev, *other = b->last->prev;
        IrInst *phi = ir_phi(join, ir_arg(store, 1)->type, store->loc);
        for (uint32_t i = 0; i < 2; i++)
            ir_add_arg(join->func, phi, ir_arg(join->preds.items[i]->last->prev, 1));
        ir_set_arg(store, 1, phi);
        store->as.memory.align = MIN(store->as.memory.align, other->as.memory.align);
        ir_place(store, join, ir_first_after_phis(join));
        ir_remove(other);
    }
    return changed;
}

/* Turns an if, with or without an else, into selects. For a side that is missing, pass the head itself. */
static bool convert_sides(IrAliases *aliases, IrBlock *head, IrBlock *if_true, IrBlock *if_false, IrBlock *join)
{
    IrBlock *sides[] = {if_true, if_false};
    uint32_t cost = selection_cost(join, if_true, if_false);
    for (uint32_t i = 0; i < 2; i++)
        cost += sides[i] == head ? 0 : speculation_cost(aliases, sides[i], sides[i]->last);
    if (cost > SIDES_BUDGET)
        return false;
    for (uint32_t i = 0; i < 2; i++)
        if (sides[i] != head)
            hoist_body(sides[i], head);
    IrBuilder b = ir_builder_before(head->last);
    IrInst *condition = ir_arg(head->last, 0);
    IR_EACH_PHI(phi, join)
        ir_add_arg(b.fn, phi, choose(&b, condition, opt_incoming(phi, if_true), opt_incoming(phi, if_false)));
    ir_add_edge(head, join);
    opt_keep_only_edge(head, 2);
    for (uint32_t i = 0; i < 2; i++)
        if (sides[i] != head)
            ir_remove_block(sides[i]);
    return true;
}

/* Makes one branch of `a && b` or `a || b`. The head tests a, and goes to `second` or to `shared`. `second` tests b,
 * and goes to `shared` or onward. */
static bool merge_conditions(IrAliases *aliases, IrBlock *head, uint32_t side)
{
    IrBlock *second = head->succs.items[side], *shared = head->succs.items[!side];
    if (second->last->op != IR_BRANCH || second == head ||
        (second->succs.items[0] == shared) == (second->succs.items[1] == shared))
        return false;
    if (speculation_cost(aliases, second, second->last) + selection_cost(shared, head, second) > CONDITION_BUDGET)
        return false;
    uint32_t onward = second->succs.items[0] == shared;
    IrBlock *target = second->succs.items[onward];
    hoist_body(second, head);
    IrBuilder b = ir_builder_before(head->last);
    IrInst *first = ir_arg(head->last, 0), *condition = ir_arg(second->last, 0);
    IR_EACH_PHI(phi, shared) {
        IrInst *values[] = {opt_incoming(phi, second), opt_incoming(phi, head)};
        ir_set_arg(phi, ir_pred_index(shared, head), choose(&b, first, values[side], values[!side]));
    }
    if (onward != side)
        condition = ir_binary_const(&b, IR_XOR, condition, 1);
    ir_set_arg(head->last, 0, ir_binary(&b, side ? IR_OR : IR_AND, first, condition));
    IR_EACH_PHI(phi, target)
        ir_add_arg(b.fn, phi, opt_incoming(phi, second));
    ir_redirect_edge(head, side, target);
    ir_remove_block(second);
    return true;
}

/* With one side run regardless, the wave need not switch masks between the two. */
static bool drop_side(IrAliases *aliases, IrBlock *head, uint32_t index)
{
    IrBlock *side = head->succs.items[index], *join = side->succs.items[0];
    if (speculation_cost(aliases, side, side->last) > LONE_SIDE_BUDGET)
        return false;
    hoist_body(side, head);
    IR_EACH_PHI(phi, join)
        ir_add_arg(head->func, phi, opt_incoming(phi, side));
    ir_redirect_edge(head, index, join);
    ir_remove_block(side);
    return true;
}

static bool convert(IrAliases *aliases, IrBlock *head)
{
    if (head->last->op != IR_BRANCH || head->succs.items[0] == head->succs.items[1])
        return false;
    IrBlock *a = head->succs.items[0], *b = head->succs.items[1];
    IrBlock *after_a = jump_target(a), *after_b = jump_target(b);
    if (after_a && after_a == after_b)
        return merge_stores(a, b, after_a) || convert_sides(aliases, head, a, b, after_a) ||
               drop_side(aliases, head, 0) || drop_side(aliases, head, 1);
    if (after_a && after_a == b)
        return convert_sides(aliases, head, a, head, b);
    if (after_b && after_b == a)
        return convert_sides(aliases, head, head, b, a);
    return merge_conditions(aliases, head, 0) || merge_conditions(aliases, head, 1);
}

/* From the end, so that inner ifs go before those around them. */
static bool convert_once(IrAliases *aliases, IrFunc *fn)
{
    IrBlockVec order = ir_block_order(fn, aliases->scratch);
    bool changed = false;
    for (uint32_t i = order.count; i--;)
        while (order.items[i]->first && convert(aliases, order.items[i]))
            changed = true;
    return changed;
}

bool opt_convert_ifs(IrFunc *fn, const PassContext *context)
{
    enum { MAX_ROUNDS = 8 };
    IrAliases aliases = {.fn = fn, .scratch = context->scratch};
    bool changed = pass_run(context, opt_simplify_cfg, fn);
    for (uint32_t round = 0; round < MAX_ROUNDS && convert_once(&aliases, fn); round++) {
        pass_run(context, opt_simplify_cfg, fn);
        changed = true;
    }
    return changed;
}
