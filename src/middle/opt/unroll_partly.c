/* Unrolls an innermost loop several times over, because a pragma says so, so that its loads can merge or be in flight
 * together, or to spend less on counting. Where a counter shows that enough iterations are left, a new loop runs that
 * many at a time without tests, and the original finishes.
 *
 *     for (; i < n; i++) f(i);    =>    for (; i < n - 1; i += 2) { f(i); f(i + 1); }
 *                                       for (; i < n; i++) f(i);
 *
 * That would change which lanes meet, so a loop that synchronises keeps a test in each copy instead. */
#include "middle/ir/alias.h"
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/guard.h"
#include "middle/opt/opt.h"
#include "middle/opt/trips.h"

/* Costs are in units of opt_cost, and loads in words, both for the unrolled body. */
enum { AUTO_FACTOR = 4, AUTO_COST = 96, AUTO_LOADED_WORDS = 12, MAX_FACTOR = 64, PRAGMA_COST = 20000, MAX_WRITES = 8 };
enum { PLAIN_FACTOR = 8, COUNTED_FACTOR = 16, PLAIN_COST = 160, BRANCHING_COST = 96, PLAIN_LOADED_WORDS = 32 };
enum { MOST_COUNTED_TRIPS = 4096, SEARCH_DEPTH = 10, SHORT_RANGE = 1024 };

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    LoopNest nest;
    IrFacts facts;
    IrAliases aliases;
    bool *is_divergent; /* by id, for the values that there were at first */
    uint32_t value_count;
} Unroller;

typedef struct {
    const IrLoop *loop;
    IrBlock *preheader, *latch;
    uint32_t factor, exit; /* the latch's edge out of the loop */
    uint32_t peeled;       /* iterations that go ahead of the loop */
    bool is_counted;       /* the latch makes `test` */
    bool divides_evenly;   /* the trip count, less `peeled`, is a multiple of the factor */
    bool has_small_step;   /* certainly above zero, and safe to multiply by the factor */
    CounterTest test;
} Plan;

/* Whether a value may depend on what an earlier iteration loaded. */
static bool follows_loads(const Unroller *u, const IrLoop *loop, const IrInst *value, unsigned depth)
{
    if (loop_is_invariant(&u->nest.loops, loop, value))
        return false;
    if (value->op == IR_PHI && value->block == loop->header) {
        const IrInst *next = opt_incoming(value, ir_loop_latch(&u->nest.loops, loop));
        bool steps = next->op == IR_ADD || next->op == IR_SUB || next->op == IR_PTRADD;
        return !steps || !loop_is_invariant(&u->nest.loops, loop, ir_arg(next, ir_arg(next, 0) == value));
    }
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!depth || follows_loads(u, loop, ir_arg(value, i), depth - 1))
            return true;
    return false;
}

/* Whether the body is one block, or blocks with only bounds checks between them. */
static bool is_straight(const Unroller *u, const IrLoop *loop)
{
    IrBlock *block = loop->header;
    uint32_t count = 1;
    for (Guard guard; count < loop->blocks.count && guard_find(block, &guard); block = guard.join, count += 2)
        if (follows_loads(u, loop, ir_arg(block->last, 0), SEARCH_DEPTH))
            return false;
    return count == loop->blocks.count;
}

/* The words loaded in each iteration, or 0 unless the next iteration's loads could be issued with them. */
static uint32_t independent_words(Unroller *u, const IrLoop *loop)
{
    IrInstVec loads = {0}, writes = {0};
    uint32_t words = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        IR_EACH_INST(inst, loop->blocks.items[i]) {
            IrInstVec *list = inst->op == IR_LOAD ? &loads : &writes;
            if (ir_op_is(inst, OP_READS | OP_WRITES))
                VEC_PUSH(u->scratch, list, inst);
        }
    }
    for (uint32_t at = 0; at < loads.count; at++) {
        const IrInst *load = loads.items[at];
        IrLocation location = ir_anywhere_near(ir_accessed_location(&u->aliases, load));
        if (writes.count > MAX_WRITES || follows_loads(u, loop, ir_arg(load, 0), SEARCH_DEPTH))
            return 0;
        for (uint32_t i = 0; i < writes.count; i++)
            if (ir_may_write(&u->aliases, writes.items[i], &location))
                return 0;
        words += (ir_type_bytes(load->type) + 3) / 4;
    }
    return words;
}

static uint32_t factor_for_loads(Unroller *u, const IrLoop *loop)
{
    uint32_t cost = loop_cost(loop), factor = AUTO_FACTOR;
    uint32_t words = 2 * cost <= AUTO_COST && is_straight(u, loop) ? independent_words(u, loop) : 0;
    while (factor * cost > AUTO_COST || factor * words > AUTO_LOADED_WORDS)
        factor /= 2;
    return words ? factor : 1;
}

static bool falls(const CounterTest *test)
{
    const IrInst *step = test->counter.step;
    return test->counter.subtracts || (step->op == IR_CONST && ir_signed_value(step) < 0);
}

static bool find_test(Unroller *u, Plan *plan)
{
    const IrInst *branch = plan->latch->last;
    int exit = loop_exit_index(&u->nest.loops, plan->loop, plan->latch);
    plan->exit = (uint32_t)exit;
    if (exit < 0 || branch->op != IR_BRANCH ||
        !trips_find_test(&u->nest.loops, plan->loop, ir_arg(branch, 0), exit, &plan->test))
        return false;
    uint32_t order = plan->test.predicate & IR_NOT_EQUAL;
    return ir_type_bits(plan->test.phi->type) >= 32 && order & (falls(&plan->test) ? IR_GREATER : IR_LESS);
}

/* As when a block's threads share out a small array between them. */
static bool is_probably_short(Unroller *u, const CounterTest *test)
{
    return test->counter.step->op == IR_BLOCK_DIM && ir_known(&u->facts, test->limit).max <= SHORT_RANGE;
}

static bool is_divergent(const Unroller *u, const IrInst *value)
{
    return value->id < u->value_count ? u->is_divergent[value->id] : value->op != IR_CONST;
}

/* Lanes would come to the remainder with different counts, and its scalar loads would become vector ones. */
static bool would_lose_scalar_loads(const Unroller *u, const Plan *plan)
{
    for (uint32_t i = 0; i < plan->loop->blocks.count && is_divergent(u, plan->test.limit); i++)
        IR_EACH_INST(inst, plan->loop->blocks.items[i])
            if (inst->op == IR_LOAD && inst->flags & IR_INVARIANT && !is_divergent(u, inst))
                return true;
    return false;
}

static uint32_t loaded_words(const IrLoop *loop)
{
    uint32_t words = 0;
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            words += inst->op == IR_LOAD ? (ir_type_bytes(inst->type) + 3) / 4 : 0;
    return words;
}

/* A loop that every lane counts through alike is seldom short, and each round of it costs several scalar instructions
 * and a jump. Accesses of neighbouring iterations can often merge too. */
static uint32_t factor_for_counting(const Unroller *u, const Plan *plan, bool has_known_count)
{
    const CounterTest *test = &plan->test;
    if (!has_known_count &&
        (is_divergent(u, test->counter.start) || is_divergent(u, test->limit) || test->counter.step->op != IR_CONST))
        return 1;
    uint32_t cost = loop_cost(plan->loop), words = loaded_words(plan->loop);
    uint32_t factor = has_known_count ? COUNTED_FACTOR : PLAIN_FACTOR;
    while (factor * cost > (plan->loop->blocks.count > 1 ? BRANCHING_COST : PLAIN_COST) ||
           factor * words > PLAIN_LOADED_WORDS)
        factor /= 2;
    return factor;
}

static bool has_fixed_range(const Plan *plan)
{
    const CounterTest *test = &plan->test;
    return test->counter.start->op == IR_CONST && test->counter.step->op == IR_CONST && test->limit->op == IR_CONST;
}

static bool leaves_only_at_latch(const Unroller *u, const Plan *plan)
{
    for (uint32_t i = 0; i < plan->loop->blocks.count; i++) {
        const IrBlock *block = plan->loop->blocks.items[i];
        if (block != plan->latch && loop_exit_index(&u->nest.loops, plan->loop, block) >= 0)
            return false;
    }
    return true;
}

/* With a known count, what the factor leaves over needs no loop. */
static void fit_to_count(const Unroller *u, Plan *plan, uint32_t count)
{
    plan->divides_evenly = count % plan->factor == 0;
    if (!plan->divides_evenly && count > plan->factor && leaves_only_at_latch(u, plan)) {
        plan->peeled = count % plan->factor;
        plan->divides_evenly = true;
    }
}

static uint64_t largest_step(const Plan *plan)
{
    return low_mask(ir_type_bits(plan->test.phi->type) - 1) / plan->factor;
}

static Plan make_plan(Unroller *u, const IrLoop *loop)
{
    Plan plan = {loop, ir_loop_preheader(&u->nest.loops, loop), .latch = ir_loop_latch(&u->nest.loops, loop)};
    uint32_t hint = loop->header->unroll;
    if (loop->has_inner_loop || hint == IR_UNROLL_NEVER)
        return plan;
    plan.is_counted = !loop_has(loop, opt_synchronises) && find_test(u, &plan);
    Trips trips = trips_count(&u->nest, &u->facts, loop, MOST_COUNTED_TRIPS);
    bool has_known_count = trips.is_exact && trips.exiting == plan.latch;
    if (hint != IR_UNROLL_AUTO && hint != IR_UNROLL_FULL)
        plan.factor = MIN(MIN(hint, MAX_FACTOR), PRAGMA_COST / (loop_cost(loop) + 1));
    else if (plan.is_counted && !is_probably_short(u, &plan.test) && !would_lose_scalar_loads(u, &plan))
        plan.factor =
            MAX(factor_for_loads(u, loop), factor_for_counting(u, &plan, has_known_count || has_fixed_range(&plan)));
    if (plan.factor < 2)
        return plan;
    if (has_known_count)
        fit_to_count(u, &plan, trips.count);
    plan.exit = (uint32_t)loop_exit_index(&u->nest.loops, loop, plan.latch);
    if (plan.is_counted) {
        IrKnown step = ir_known(&u->facts, plan.test.counter.step);
        plan.has_small_step = step.min > 0 && step.max <= largest_step(&plan);
    }
    return plan;
}

/* Puts copies of the loop one after another on the edge from `from` to the header, and returns the last one's latch.
 * That edge itself is left for the caller to redirect. */
static IrBlock *chain_copies(Unroller *u, const Plan *plan, Copy *copies, uint32_t count, IrBlock *from,
                             bool drops_tests)
{
    IrBlock *after = from, *header = plan->loop->header;
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = (Copy){.scratch = u->scratch, .fn = u->fn};
        after = copy_blocks(&copies[i], plan->loop->blocks, from, after);
        if (i)
            ir_redirect_edge(from, opt_succ_index(from, header), copy_of_block(&copies[i], header));
        if (i && drops_tests)
            opt_keep_only_edge(from, !plan->exit);
        from = copy_of_block(&copies[i], plan->latch);
    }
    return from;
}

static void peel(Unroller *u, const Plan *plan)
{
    Copy *copies = ARENA_ARRAY(u->scratch, Copy, plan->peeled);
    IrBlock *latch = chain_copies(u, plan, copies, plan->peeled, plan->preheader, true);
    ir_redirect_edge(plan->preheader, 0, copy_of_block(copies, plan->loop->header));
    opt_keep_only_edge(latch, !plan->exit);
}

static void unroll_in_place(Unroller *u, const Plan *plan)
{
    IrBlock *header = plan->loop->header;
    Copy *copies = ARENA_ARRAY(u->scratch, Copy, plan->factor);
    chain_copies(u, plan, copies, plan->factor - 1, plan->latch, plan->divides_evenly);
    ir_redirect_edge(plan->latch, opt_succ_index(plan->latch, header), copy_of_block(copies, header));
    if (plan->divides_evenly)
        opt_keep_only_edge(plan->latch, !plan->exit);
    copy_mend_uses(copies, plan->factor - 1, plan->loop->blocks);
}

/* While the counter is strictly on the near side of this, the next factor - 1 tests pass and nothing wraps. */
static IrInst *build_bound(IrBuilder *b, const Plan *plan)
{
    const CounterTest *test = &plan->test;
    IrType type = test->phi->type;
    bool is_signed = test->predicate & IR_SIGNED, down = falls(test);
    uint64_t lowest = is_signed ? ~low_mask(ir_type_bits(type) - 1) : 0;
    IrInst *never = ir_const(b->fn, type, down ? ~lowest : lowest), *step = test->counter.step;
    if (down && !test->counter.subtracts)
        step = ir_const(b->fn, type, -step->as.bits);
    IrInst *span = ir_binary_const(b, IR_MUL, step, plan->factor - 1);
    if (test->predicate & IR_EQUAL)
        span = ir_binary_const(b, IR_ADD, span, UINT64_MAX);
    IrOp min = is_signed ? IR_SMIN : IR_UMIN, max = is_signed ? IR_SMAX : IR_UMAX, clamp = down ? min : max;
    IrInst *clamped = ir_binary(b, clamp, test->limit, ir_binary(b, down ? IR_SUB : IR_ADD, never, span));
    IrInst *bound = ir_binary(b, down ? IR_ADD : IR_SUB, clamped, span);
    if (plan->has_small_step)
        return bound;
    IrInst *less_one = ir_binary_const(b, IR_ADD, step, UINT64_MAX);
    return ir_select(b, ir_compare(b, IR_LESS, less_one, ir_const(b->fn, type, largest_step(plan))), bound, never);
}

/* Ends `from`, which leads to `rest`, with a branch to the new loop if there is room for a round of it. */
static void enter_if_room(const Plan *plan, IrBlock *from, IrBlock *top, IrInst *counter, IrInst *bound)
{
    IrBuilder b = ir_builder_at_end(from, from->last->loc);
    uint32_t predicate = (plan->test.predicate & IR_SIGNED) | (falls(&plan->test) ? IR_GREATER : IR_LESS);
    ir_remove(from->last);
    ir_add_edge(from, top);
    SWAP(IrBlock *, from->succs.items[0], from->succs.items[1]);
    ir_build(&b, IR_BRANCH, IR_VOID, 1, (IrInst *[]){ir_compare(&b, predicate, counter, bound)});
}

/* Within a round the counter cannot wrap, which lets the copies' addresses be compared. The next round's counter is
 * one long step away, so the short ones may then go unused. */
static void step_by_rounds(const Plan *plan, const Copy *copies)
{
    const Counter *counter = &plan->test.counter;
    IrInst *first = copy_of_value(copies, plan->test.phi),
           *last = copy_of_value(&copies[plan->factor - 1], counter->next);
    if (falls(&plan->test))
        return;
    for (uint32_t i = 0; i + 1 < plan->factor; i++)
        copy_of_value(&copies[i], counter->next)->flags |=
            plan->test.predicate & IR_SIGNED ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    IrBuilder b = ir_builder_before(last);
    ir_set_arg(last, 0, first);
    ir_set_arg(last, 1, ir_binary_const(&b, IR_MUL, counter->step, plan->factor));
}

static void unroll_with_remainder(Unroller *u, const Plan *plan)
{
    IrBlock *header = plan->loop->header, *top = ir_add_block(u->fn, plan->preheader);
    IrBuilder b = ir_builder_before(plan->preheader->last);
    IrInst *bound = build_bound(&b, plan);
    enter_if_room(plan, plan->preheader, top, opt_incoming(plan->test.phi, plan->preheader), bound);
    b = ir_builder_at_end(top, header->first->loc);
    IR_EACH_PHI(phi, header)
        ir_add_arg(u->fn, phi, ir_build(&b, IR_PHI, phi->type, 1, (IrInst *[]){opt_incoming(phi, plan->preheader)}));
    ir_jump(&b, header);
    Copy *copies = ARENA_ARRAY(u->scratch, Copy, plan->factor);
    IrBlock *latch = chain_copies(u, plan, copies, plan->factor, top, true);
    ir_redirect_edge(top, 0, copy_of_block(copies, header));
    step_by_rounds(plan, copies);
    IrBlock *last_test = ir_split_block(latch->last);
    b = ir_builder_at_end(latch, last_test->last->loc);
    ir_jump(&b, last_test);
    enter_if_room(plan, latch, top, opt_incoming(plan->test.phi, last_test), bound);
    IrInst *top_phi = top->first;
    IR_EACH_PHI(phi, header) {
        ir_add_arg(u->fn, top_phi, opt_incoming(phi, last_test));
        top_phi = top_phi->next;
    }
    copy_mend_uses(copies, plan->factor, plan->loop->blocks);
    top->unroll = IR_UNROLL_NEVER;
}

bool opt_unroll_partly(IrFunc *fn, const PassContext *context)
{
    Arena *scratch = context->scratch;
    Unroller u = {fn,
                  scratch,
                  loop_prepare(fn, scratch),
                  {.fn = fn, .scratch = scratch},
                  .aliases = {.fn = fn, .scratch = scratch}};
    u.value_count = u.nest.loops.all.count ? fn->value_ids : 0;
    u.is_divergent = u.value_count ? loop_guess_divergence(fn, &u.nest.loops, scratch) : NULL;
    bool changed = false;
    for (uint32_t i = 0; i < u.nest.loops.all.count; i++) {
        Plan plan = make_plan(&u, u.nest.loops.all.items[i]);
        if (plan.factor < 2)
            continue;
        if (plan.peeled)
            peel(&u, &plan);
        if (plan.is_counted && !plan.divides_evenly)
            unroll_with_remainder(&u, &plan);
        else
            unroll_in_place(&u, &plan);
        plan.loop->header->unroll = IR_UNROLL_NEVER;
        changed = true;
    }
    /* The copies' addresses now differ by constants. */
    if (changed) {
        pass_run(context, opt_simplify, fn);
        pass_run(context, opt_shape_addresses, fn);
        pass_run(context, opt_hoist, fn);
    }
    return changed || u.nest.changed;
}
