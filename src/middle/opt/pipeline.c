/* Starts the next iteration's loads during this one (software pipelining), in a loop that fills a tile, waits at a
 * barrier and then computes. They go just before that barrier, where their registers have become free.
 *
 *     do {                                    x = a[i];
 *         tile[t] = a[i];                     do {
 *         __syncthreads();              =>        tile[t] = x;
 *         ...                                     if (i + 16 < n) x = a[i + 16];
 *     } while ((i += 16) < n);                    __syncthreads();  ...
 *
 * A load behind a bounds check takes that along. Only invariant loads move, since no write can come before those. */
#include "middle/opt/clone.h"
#include "middle/opt/edit.h"
#include "middle/opt/guard.h"
#include "middle/opt/loop.h"
#include "middle/opt/opt.h"

/* Words are those that stay in registers all round the loop; costs are in units of opt_cost. */
enum { DEEPEST_USE = 4, MOST_LOADS = 32, MOST_WORDS = 112, LARGEST_SLICE = 32, LEAST_COST_PER_CHECK = 40 };

/* The first iteration's copy of a load, or the next one's. */
typedef struct {
    IrInst *address, *condition; /* the second is NULL if it always runs */
} Attempt;

typedef struct {
    IrInst *load, *check; /* the second may be NULL */
    bool outcome;         /* of the check, for which the load runs */
    Attempt first, next;
    bool is_stored_at_once; /* before the barrier, so that no later write can overtake the load */
} Stage;

typedef struct {
    const IrDominators *dominators;
    const IrLoops *loops;
    const IrLoop *loop;
    IrBlock *latch;
    IrInst *entry, *barrier; /* the loads go before these two */
    uint32_t back_edge;      /* among the header's predecessors */
    Stage stages[MOST_LOADS];
    uint32_t count;
} Pipeline;

static bool is_carried(const Pipeline *p, const IrInst *value)
{
    return value->op == IR_PHI && value->block == p->loop->header;
}

/* Whether arithmetic on the header's phis gives the value, `ahead` iterations from now. */
static bool is_predictable(const Pipeline *p, const IrInst *value, bool ahead, uint32_t *budget)
{
    if (loop_is_invariant(p->loops, p->loop, value))
        return true;
    if (is_carried(p, value))
        return !ahead || is_predictable(p, ir_arg(value, p->back_edge), false, budget);
    if (!ir_op_is(value, OP_PURE) || !*budget)
        return false;
    --*budget;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_predictable(p, ir_arg(value, i), ahead, budget))
            return false;
    return true;
}

static bool can_look_ahead(const Pipeline *p, const IrInst *value)
{
    return is_predictable(p, value, true, &(uint32_t){LARGEST_SLICE});
}

typedef enum { IN_FIRST, IN_THIS, IN_NEXT } Iteration;

/* Builds the value as it is in an iteration. `number` merges what this repeats. */
static IrInst *predict(const Pipeline *p, IrBuilder *b, IrInst *value, Iteration when)
{
    if (loop_is_invariant(p->loops, p->loop, value) || (is_carried(p, value) && when == IN_THIS))
        return value;
    if (is_carried(p, value))
        return when == IN_FIRST ? ir_arg(value, !p->back_edge) : predict(p, b, ir_arg(value, p->back_edge), IN_THIS);
    IrInst *copy = ir_new_inst(b->fn, value->op, value->type, value->arg_count);
    for (uint32_t i = 0; i < value->arg_count; i++)
        ir_add_arg(b->fn, copy, predict(p, b, ir_arg(value, i), when));
    return copy_place_like(b, copy, value);
}

static IrInst *predict_outcome(const Pipeline *p, IrBuilder *b, IrInst *condition, bool outcome, Iteration when)
{
    IrInst *value = predict(p, b, condition, when);
    return outcome ? value : ir_binary_const(b, IR_XOR, value, 1);
}

/* Lists the block's loads up to any barrier. */
static void scan(Pipeline *p, const IrBlock *block, IrInst *check, bool outcome, const bool *is_divergent)
{
    for (IrInst *inst = block->first; inst && !p->barrier; inst = inst->next) {
        if (inst->op == IR_BARRIER && p->count && !check)
            p->barrier = inst;
        if (guard_slow_words(inst) && ir_type_bits(inst->type) >= 32 && !ir_is_pointer(inst->type) &&
            inst->flags & IR_INVARIANT && is_divergent[inst->id] && p->count < MOST_LOADS &&
            can_look_ahead(p, ir_arg(inst, 0)) && (!check || can_look_ahead(p, check)))
            p->stages[p->count++] = (Stage){inst, check, .outcome = outcome};
    }
}

static bool precedes_barrier(const Pipeline *p, const IrInst *inst)
{
    if (inst->block != p->barrier->block)
        return ir_loop_contains(p->loops, p->loop, inst->block) &&
               !ir_dominates(p->dominators, p->barrier->block, inst->block);
    while (inst && inst != p->barrier)
        inst = inst->next;
    return inst;
}

/* Whether all that is made from the value ends in stores before the barrier. */
static bool is_stored_at_once(const Pipeline *p, const IrInst *value, unsigned depth)
{
    IR_EACH_USE(use, value) {
        const IrInst *user = use->user;
        bool passes_on = (ir_op_is(user, OP_PURE) || user->op == IR_PHI) && !is_carried(p, user);
        if (user->op == IR_STORE ? !precedes_barrier(p, user)
                                 : !passes_on || !depth || !is_stored_at_once(p, user, depth - 1))
            return false;
    }
    return true;
}

static bool may_stop_early(const IrInst *inst)
{
    return inst->op == IR_CALL;
}

/* From the header to the first barrier after a load, there may only be bounds checks. */
static bool find_stages(Pipeline *p, const bool *is_divergent)
{
    IrBlock *block = p->loop->header;
    Guard guard;
    for (scan(p, block, NULL, true, is_divergent); !p->barrier; scan(p, block = guard.join, NULL, true, is_divergent)) {
        if (!guard_find_branch(block, &guard) || !ir_loop_contains(p->loops, p->loop, guard.join))
            return false;
        scan(p, guard.side, ir_arg(block->last, 0), !guard.side_index, is_divergent);
    }
    uint32_t words = opt_carried_words(p->loop->header), checks = 1;
    for (uint32_t i = 0; i < p->count; i++) {
        words += guard_slow_words(p->stages[i].load);
        checks += p->stages[i].check && (!i || p->stages[i].check != p->stages[i - 1].check);
    }
    return words <= MOST_WORDS && (p->loop->has_inner_loop || loop_cost(p->loop) >= checks * LEAST_COST_PER_CHECK);
}

static bool plan(Pipeline *p, const LoopNest *nest, const bool *is_divergent)
{
    p->latch = ir_loop_latch(p->loops, p->loop);
    p->entry = ir_loop_preheader(p->loops, p->loop)->last;
    p->back_edge = ir_pred_index(p->loop->header, p->latch);
    if (p->latch->last->op != IR_BRANCH || !find_stages(p, is_divergent) || loop_has(p->loop, may_stop_early) ||
        loop_last_certain_block(nest, p->loop) != p->latch ||
        !is_predictable(p, ir_arg(p->latch->last, 0), false, &(uint32_t){LARGEST_SLICE}))
        return false;
    IrBuilder before = ir_builder_before(p->entry), inside = ir_builder_before(p->barrier);
    bool stays = p->latch->succs.items[0] == p->loop->header;
    IrInst *goes_on = predict_outcome(p, &inside, ir_arg(p->latch->last, 0), stays, IN_THIS);
    for (Stage *stage = p->stages; stage < p->stages + p->count; stage++) {
        if (stage > p->stages && stage->check == stage[-1].check && stage->outcome == stage[-1].outcome) {
            stage->first = stage[-1].first;
            stage->next = stage[-1].next;
        } else if (stage->check) {
            IrInst *passes = predict_outcome(p, &inside, stage->check, stage->outcome, IN_NEXT);
            stage->first.condition = predict_outcome(p, &before, stage->check, stage->outcome, IN_FIRST);
            stage->next.condition = ir_binary(&inside, IR_AND, goes_on, passes);
        } else {
            stage->next.condition = goes_on;
        }
        stage->is_stored_at_once = is_stored_at_once(p, stage->load, DEEPEST_USE);
        stage->first.address = predict(p, &before, ir_arg(stage->load, 0), IN_FIRST);
        stage->next.address = predict(p, &inside, ir_arg(stage->load, 0), IN_NEXT);
    }
    return true;
}

/* `guard` is that of the attempt before, which this one shares if it has the same condition. */
static IrInst *attempt(const IrInst *model, Attempt attempt, IrInst *otherwise, IrInst *before, Guard *guard)
{
    if (attempt.condition && !(guard->head && ir_arg(guard->head->last, 0) == attempt.condition))
        *guard = guard_insert(before, attempt.condition, true);
    IrBuilder b = ir_builder_before(attempt.condition ? guard->side->last : before);
    IrInst *load = copy_place_like(&b, ir_new_inst(b.fn, IR_LOAD, model->type, 1), model);
    ir_add_arg(b.fn, load, attempt.address);
    if (!attempt.condition)
        return load;
    b = ir_builder_before(guard->join->first);
    return ir_build(&b, IR_PHI, load->type, 2, (IrInst *[]){otherwise, load});
}

/* For `check ? a[i] : 0`, the phi that chooses; otherwise NULL. The choice can then go ahead with the load. */
static IrInst *choice_of_constant(const Stage *stage)
{
    IrInst *phi = stage->check && ir_has_one_use(stage->load) ? stage->load->uses->user : NULL;
    if (!phi || phi->op != IR_PHI || phi->block != stage->load->block->succs.items[0])
        return NULL;
    return ir_arg(phi, ir_arg(phi, 0) == stage->load)->op == IR_CONST ? phi : NULL;
}

static void rewrite(const Pipeline *p)
{
    Guard before = {0}, inside = {0};
    for (const Stage *stage = p->stages; stage < p->stages + p->count; stage++) {
        IrBuilder b = ir_builder_before(p->loop->header->first);
        IrInst *load = stage->load, *choice = choice_of_constant(stage), *values[2];
        IrInst *otherwise = choice ? ir_arg(choice, ir_arg(choice, 0) == load) : ir_undef(b.fn, load->type);
        values[!p->back_edge] = attempt(load, stage->first, otherwise, p->entry, &before);
        load->flags |= stage->is_stored_at_once ? IR_AHEAD : 0;
        values[p->back_edge] = attempt(load, stage->next, otherwise, p->barrier, &inside);
        IrInst *carried = ir_build(&b, IR_PHI, load->type, 2, values);
        ir_replace(load, carried);
        if (choice)
            ir_replace(choice, carried);
    }
}

static bool has_barrier(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_BARRIER)
                return true;
    return false;
}

bool opt_pipeline_loads(IrFunc *fn, const PassContext *context)
{
    if (!has_barrier(fn))
        return false;
    LoopNest nest = loop_prepare(fn, context->scratch);
    const bool *is_divergent = loop_guess_divergence(fn, &nest.loops, context->scratch);
    VEC(Pipeline) planned = {0};
    for (uint32_t i = 0; i < nest.loops.all.count; i++) {
        Pipeline p = {&nest.dominators, &nest.loops, .loop = nest.loops.all.items[i]};
        if (plan(&p, &nest, is_divergent))
            VEC_PUSH(context->scratch, &planned, p);
    }
    /* The new checks split blocks, which the analyses would not know. */
    if (planned.count)
        opt_gather_allocas(fn);
    for (uint32_t i = 0; i < planned.count; i++)
        rewrite(&planned.items[i]);
    return planned.count || nest.changed;
}
