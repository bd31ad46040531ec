/* Runs the loop's exit test at compile time, which handles halving and doubling as well as counting. Failing that,
 * the ranges of a counter and its limit may give a bound. */
#include "middle/opt/trips.h"

#include "middle/ir/fold.h"
#include "middle/opt/edit.h"

enum { MAX_PHIS = 4, MAX_DEPTH = 6, NO_WRAP = IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP | IR_IN_BOUNDS };

/* An invariant, or nothing, plus a number. `flags` are those of every addition that went into it. */
typedef struct {
    const IrInst *base;
    uint64_t bits;
    uint32_t flags;
} Value;

typedef struct {
    const IrLoops *loops;
    const IrLoop *loop;
    const IrBlock *preheader, *latch;
    const IrInst *phis[MAX_PHIS];
    Value values[MAX_PHIS];
    uint32_t phi_count;
    bool has_started;
} Run;

static bool evaluate(Run *run, const IrInst *inst, unsigned depth, Value *value);

static bool evaluate_phi(Run *run, const IrInst *phi, Value *value)
{
    uint32_t i = 0;
    while (i < run->phi_count && run->phis[i] != phi)
        i++;
    if (i == run->phi_count) {
        if (i == MAX_PHIS || run->has_started ||
            !evaluate(run, opt_incoming(phi, run->preheader), MAX_DEPTH, &run->values[i]))
            return false;
        run->phis[run->phi_count++] = phi;
    }
    *value = run->values[i];
    return true;
}

static bool compare_relative(const IrInst *compare, Value x, Value y, Value *value)
{
    uint32_t predicate = compare->as.predicate;
    IrType type = ir_arg(compare, 0)->type;
    /* base + 1 < base + 2 holds only if neither sum wraps. */
    uint32_t no_wrap = predicate & IR_SIGNED ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP;
    uint32_t needed = ir_is_pointer(type) ? IR_IN_BOUNDS : no_wrap;
    *value = (Value){.bits = ir_compare_integers(predicate | (ir_is_pointer(type) ? IR_SIGNED : 0), ir_type_bits(type),
                                                 x.bits, y.bits)};
    return x.base == y.base && (predicate == IR_EQUAL || predicate == IR_NOT_EQUAL || x.flags & y.flags & needed);
}

static bool evaluate_operation(Run *run, const IrInst *inst, unsigned depth, Value *value)
{
    Value args[3] = {{0}};
    if (!depth || !ir_op_is(inst, OP_PURE) || inst->arg_count > COUNT_OF(args))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!evaluate(run, ir_arg(inst, i), depth - 1, &args[i]))
            return false;
    *value = (Value){.flags = NO_WRAP};
    if (!args[0].base && !args[1].base && !args[2].base)
        return ir_evaluate(inst, (uint64_t[]){args[0].bits, args[1].bits, args[2].bits}, &value->bits);
    if (inst->op == IR_ICMP)
        return compare_relative(inst, args[0], args[1], value);
    if ((inst->op != IR_ADD && inst->op != IR_PTRADD) || args[1].base)
        return false;
    unsigned bits = ir_type_bits(inst->type);
    uint64_t sum = (args[0].bits + args[1].bits) & low_mask(bits);
    bool overflows = sign_extend((args[0].bits ^ sum) & (args[1].bits ^ sum), bits) < 0;
    *value = (Value){args[0].base, sum, overflows ? 0 : args[0].flags & inst->flags};
    return true;
}

static bool evaluate(Run *run, const IrInst *inst, unsigned depth, Value *value)
{
    if (inst->op == IR_CONST) {
        *value = (Value){NULL, inst->as.bits, NO_WRAP};
        return true;
    }
    if (!loop_is_invariant(run->loops, run->loop, inst))
        return inst->op == IR_PHI && inst->block == run->loop->header ? evaluate_phi(run, inst, value)
                                                                      : evaluate_operation(run, inst, depth, value);
    bool adds_constant = (inst->op == IR_ADD || inst->op == IR_PTRADD) && ir_arg(inst, 1)->op == IR_CONST;
    if (!adds_constant || !evaluate_operation(run, inst, depth, value))
        *value = (Value){inst, 0, NO_WRAP};
    return true;
}

static bool advance(Run *run)
{
    Value next[MAX_PHIS];
    for (uint32_t i = 0; i < run->phi_count; i++)
        if (!evaluate(run, opt_incoming(run->phis[i], run->latch), MAX_DEPTH, &next[i]))
            return false;
    memcpy(run->values, next, run->phi_count * sizeof *next);
    run->has_started = true;
    return true;
}

/* The iteration in which `condition` first differs from `outcome`, or 0. */
static uint32_t run_until(Run run, const IrInst *condition, bool outcome, uint32_t limit)
{
    for (uint32_t count = 1; count <= limit; count++) {
        Value value;
        if (!evaluate(&run, condition, MAX_DEPTH, &value) || value.base)
            return 0;
        if (value.bits != outcome)
            return count;
        if (!advance(&run))
            return 0;
    }
    return 0;
}

bool trips_find_test(const IrLoops *loops, const IrLoop *loop, const IrInst *condition, bool outcome, CounterTest *test)
{
    if (condition->op != IR_ICMP)
        return false;
    uint32_t side = loop_is_invariant(loops, loop, ir_arg(condition, 0));
    uint32_t predicate = outcome ? condition->as.predicate : ir_inverse_predicate(condition);
    *test = (CounterTest){.tested = ir_arg(condition, side),
                          .limit = ir_arg(condition, !side),
                          .predicate = side ? ir_swapped_predicate(predicate) : predicate};
    IR_EACH_PHI(phi, loop->header) {
        test->phi = phi;
        if (loop_find_counter(loops, loop, phi, &test->counter) &&
            (test->tested == phi || test->tested == test->counter.next))
            return loop_is_invariant(loops, loop, test->limit);
    }
    return false;
}

/* For a counter that rises without wrapping towards a limit; otherwise 0. */
static uint64_t most_trips(IrFacts *facts, const CounterTest *test)
{
    bool is_signed = test->predicate & IR_SIGNED;
    IrKnown start = ir_known(facts, test->counter.start), step = ir_known(facts, test->counter.step);
    IrKnown limit = ir_known(facts, test->limit);
    if (test->predicate & IR_GREATER || !(test->predicate & IR_LESS) || test->counter.subtracts ||
        step.signed_min <= 0 ||
        !(ir_wrap_flags(facts, test->counter.next) & (is_signed ? IR_NO_SIGNED_WRAP : IR_NO_UNSIGNED_WRAP)))
        return 0;
    if (is_signed ? limit.signed_max <= start.signed_min : limit.max <= start.min)
        return 0;
    uint64_t distance = is_signed ? (uint64_t)limit.signed_max - (uint64_t)start.signed_min : limit.max - start.min;
    uint64_t steps = (distance - !(test->predicate & IR_EQUAL)) / step.min;
    return steps < UINT32_MAX ? steps + 1 + (test->tested == test->phi) : 0;
}

static void consider(Trips *best, Trips trips)
{
    if (trips.count && (!best->exiting || trips.count < best->count))
        *best = trips;
}

static void try_condition(const Run *run, IrFacts *facts, const IrInst *condition, bool outcome, Trips trips,
                          Trips *best)
{
    uint32_t limit = trips.count;
    CounterTest test;
    trips.count = run_until(*run, condition, outcome, limit);
    if (!trips.count && trips_find_test(run->loops, run->loop, condition, outcome, &test)) {
        uint64_t most = most_trips(facts, &test);
        trips = (Trips){trips.exiting, most <= limit ? (uint32_t)most : 0, false};
    }
    consider(best, trips);
    if (trips.is_exact && !trips.count && condition->op == (outcome ? IR_AND : IR_OR))
        for (uint32_t i = 0; i < 2; i++)
            try_condition(run, facts, ir_arg(condition, i), outcome, (Trips){trips.exiting, limit, false}, best);
}

Trips trips_count(const LoopNest *nest, IrFacts *facts, const IrLoop *loop, uint32_t limit)
{
    Run run = {&nest->loops, loop, ir_loop_preheader(&nest->loops, loop), .latch = ir_loop_latch(&nest->loops, loop)};
    Trips best = {0};
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        IrBlock *block = loop->blocks.items[i];
        int exit = loop_exit_index(&nest->loops, loop, block);
        if (exit >= 0 && block->last->op == IR_BRANCH && ir_loop_of(&nest->loops, block) == loop &&
            ir_dominates(&nest->dominators, block, run.latch))
            try_condition(&run, facts, ir_arg(block->last, 0), exit, (Trips){block, limit, true}, &best);
    }
    return best;
}
