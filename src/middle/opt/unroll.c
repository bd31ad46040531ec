/* Unrolls a loop completely where its trip count is known and either a pragma asks for it or the result is small.
 * One that indexes a local array may grow more, since that lets the array live in registers.
 *
 *     for (i = 0; i < 3; i++) s += a[i];    =>    s += a[0];  s += a[1];  s += a[2];
 */
#include "middle/ir/alias.h"
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"
#include "middle/opt/trips.h"

/* Budgets for the unrolled loop, in units of opt_cost. */
enum { PLAIN_BUDGET = 400, SHARED_BUDGET = 1200, LOCAL_ARRAY_BUDGET = 3000, PRAGMA_BUDGET = 60000 };
enum { MOST_TRIPS = 256, MOST_PRAGMA_TRIPS = 4096, MOST_UNCERTAIN_TRIPS = 4, MOST_UNCERTAIN_PRAGMA_TRIPS = 32 };
enum { LARGEST_FUNCTION = 400000, LARGEST_LOCAL_ARRAY = 1024, MAX_ROUNDS = 16 };

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    LoopNest nest;
    IrFacts facts;
    IrAliases aliases;
    bool *folds; /* by id: the value will be a constant in each copy */
} Unroller;

typedef struct {
    uint32_t cost, budget; /* of one iteration; of all */
} Estimate;

static bool steps_from_constant(const IrInst *phi, uint32_t back)
{
    const IrInst *next = ir_arg(phi, back);
    return ir_arg(phi, !back)->op == IR_CONST && ir_op_is(next, OP_PURE) && next->arg_count == 2 &&
           ir_arg(next, 0) == phi && ir_arg(next, 1)->op == IR_CONST;
}

static bool is_known_in_copies(const Unroller *u, const IrLoop *loop, const IrInst *value)
{
    return value->op == IR_CONST || (!loop_is_invariant(&u->nest.loops, loop, value) && u->folds[value->id]);
}

static bool will_fold(const Unroller *u, const IrLoop *loop, const IrInst *inst)
{
    if (inst->op == IR_PHI)
        return inst->block == loop->header && (steps_from_constant(inst, 0) || steps_from_constant(inst, 1));
    for (uint32_t i = inst->op == IR_PTRADD; i < inst->arg_count; i++) {
        if (!is_known_in_copies(u, loop, ir_arg(inst, i)))
            return false;
    }
    return ir_op_is(inst, OP_PURE | OP_TERMINATES);
}

static uint32_t budget_for(Unroller *u, const IrLoop *loop, const IrInst *access)
{
    IrLocation location = ir_accessed_location(&u->aliases, access);
    if (!location.object || loop_is_invariant(&u->nest.loops, loop, location.base))
        return 0;
    if (location.object->op == IR_ALLOCA && location.object->as.slot.size <= LARGEST_LOCAL_ARRAY)
        return LOCAL_ARRAY_BUDGET;
    return location.space == IR_PTR_SHARED && !loop->has_inner_loop ? SHARED_BUDGET : 0;
}

/* Whether the phi counts an inner loop whose start and limit the outer loop's counter decides. */
static bool becomes_countable(const Unroller *u, const IrLoop *outer, const IrInst *phi)
{
    const IrLoop *inner = ir_loop_of(&u->nest.loops, phi->block);
    if (inner == outer || inner->header != phi->block)
        return false;
    const IrBlock *latch = ir_loop_latch(&u->nest.loops, inner);
    const IrInst *start = opt_incoming(phi, ir_loop_preheader(&u->nest.loops, inner)), *next = opt_incoming(phi, latch);
    const IrInst *test = latch->last->op == IR_BRANCH ? ir_arg(latch->last, 0) : NULL;
    return test && test->op == IR_ICMP && (ir_arg(test, 0) == phi || ir_arg(test, 0) == next) &&
           is_known_in_copies(u, outer, start) && is_known_in_copies(u, outer, ir_arg(test, 1)) &&
           (start->op != IR_CONST || ir_arg(test, 1)->op != IR_CONST);
}

static Estimate estimate(Unroller *u, const IrLoop *loop)
{
    Estimate estimate = {1, loop->has_inner_loop ? 0 : PLAIN_BUDGET};
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        IR_EACH_INST(inst, loop->blocks.items[i]) {
            bool folds = will_fold(u, loop, inst);
            u->folds[inst->id] = folds && inst->op != IR_PTRADD;
            estimate.cost += folds ? 0 : opt_cost(inst);
            uint32_t budget = inst->op == IR_LOAD || inst->op == IR_STORE ? budget_for(u, loop, inst) : 0;
            if (inst->op == IR_PHI && becomes_countable(u, loop, inst))
                budget = PLAIN_BUDGET;
            estimate.budget = MAX(estimate.budget, budget);
        }
    }
    return estimate;
}

static Trips trips_to_unroll(Unroller *u, const IrLoop *loop)
{
    uint32_t hint = loop->header->unroll, limit = hint ? MIN(hint, MOST_PRAGMA_TRIPS) : MOST_TRIPS;
    Trips trips = trips_count(&u->nest, &u->facts, loop, limit);
    if (trips.count <= 1)
        return trips;
    Estimate size = estimate(u, loop);
    uint32_t most_uncertain =
        hint || size.budget == LOCAL_ARRAY_BUDGET ? MOST_UNCERTAIN_PRAGMA_TRIPS : MOST_UNCERTAIN_TRIPS;
    uint64_t total = (uint64_t)size.cost * trips.count;
    bool is_wanted = total <= (hint ? PRAGMA_BUDGET : size.budget) && (trips.is_exact || trips.count <= most_uncertain);
    return is_wanted && u->fn->value_ids + total <= LARGEST_FUNCTION ? trips : (Trips){0};
}

/* Peels all iterations but the last off the front; the original is the last. */
static void unroll(Unroller *u, const IrLoop *loop, Trips trips)
{
    IrBlock *from = ir_loop_preheader(&u->nest.loops, loop), *latch = ir_loop_latch(&u->nest.loops, loop),
            *after = from;
    uint32_t exit = (uint32_t)loop_exit_index(&u->nest.loops, loop, trips.exiting);
    Copy *copies = ARENA_ARRAY(u->scratch, Copy, trips.count);
    for (uint32_t i = 0; i + 1 < trips.count; i++) {
        copies[i] = (Copy){.scratch = u->scratch, .fn = u->fn};
        after = copy_blocks(&copies[i], loop->blocks, from, after);
        ir_redirect_edge(from, opt_succ_index(from, loop->header), copy_of_block(&copies[i], loop->header));
        if (trips.is_exact)
            opt_keep_only_edge(copy_of_block(&copies[i], trips.exiting), !exit);
        from = copy_of_block(&copies[i], latch);
    }
    if (trips.count > 1)
        copy_mend_uses(copies, trips.count - 1, loop->blocks);
    opt_keep_only_edge(trips.exiting, exit);
    loop->header->unroll = IR_UNROLL_AUTO;
}

/* A loop around one that changed waits for the next round. All are chosen before any changes. */
static bool unroll_once(IrFunc *fn, Arena *scratch, bool *has_waiting)
{
    Unroller u = {fn,
                  scratch,
                  loop_prepare(fn, scratch),
                  {.fn = fn, .scratch = scratch},
                  .aliases = {.fn = fn, .scratch = scratch}};
    uint32_t count = u.nest.loops.all.count;
    bool *waits = ARENA_ARRAY(scratch, bool, count), changed = false;
    Trips *chosen = ARENA_ARRAY(scratch, Trips, count);
    u.folds = ARENA_ARRAY(scratch, bool, fn->value_ids);
    for (uint32_t i = 0; i < count; i++) {
        const IrLoop *loop = u.nest.loops.all.items[i];
        if (!waits[i])
            chosen[i] = trips_to_unroll(&u, loop);
        if (loop->parent && (waits[i] || chosen[i].exiting))
            *has_waiting = waits[loop->parent->index] = true;
    }
    for (uint32_t i = 0; i < count && fn->value_ids <= LARGEST_FUNCTION; i++) {
        if (chosen[i].exiting)
            unroll(&u, u.nest.loops.all.items[i], chosen[i]);
        changed |= chosen[i].exiting != NULL;
    }
    return changed;
}

bool opt_unroll(IrFunc *fn, const PassContext *context)
{
    uint32_t rounds = 0;
    for (bool has_waiting = false; rounds < MAX_ROUNDS && unroll_once(fn, context->scratch, &has_waiting); rounds++) {
        opt_tidy(fn, context);
        /* What the copies repeat would make the loop around them look larger than it is. */
        if (has_waiting)
            pass_run(context, opt_number_values, fn);
        has_waiting = false;
    }
    return rounds;
}
