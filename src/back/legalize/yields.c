/* Independent thread scheduling: in each region of regions.h, lanes yield in waits and at meetings, as turns.h says. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "back/legalize/regions.h"
#include "back/legalize/turns.h"
#include "middle/opt/clone.h"
#include "middle/opt/opt.h"

/* How many times a wait goes round before it yields. Lanes that get a turn run ahead alone, so a loop that is likely
 * to end by itself should keep them back. */
static const uint32_t patience[] = {[IR_WAIT_SPINS] = 1, [IR_WAIT_SEARCHES] = 32, [IR_WAIT_UNLOCKS] = 1024};

/* The most instructions between two meetings that share one test. */
enum { LONGEST_GAP = 32 };

/* Neighbouring meetings with one mask, as in a reduction. An aligned operation is a run by itself. */
typedef struct {
    IrInst *first, *last;
    IrInst *mask;
    bool is_mask_agreed;
} Run;

typedef struct {
    IrBlock *header, *latch;
    uint32_t patience;
} Wait;

/* What a region holds. It is noted for all regions first, while the analyses are still valid. */
typedef struct {
    Region region;
    IrBlock *latch; /* if the region starts with a loop */
    VEC(Run) runs;
    VEC(Wait) waits;
    bool has_contest; /* a wait that one lane may win at the cost of another, inside one that lets it come back */
} Plan;

static void add_yield(Turns *turns, Yield yield)
{
    VEC_PUSH(turns->scratch, &turns->yields, yield);
}

static IrBlock *split_edge(IrBlock *from, const IrBlock *to)
{
    return ir_split_edge(from, from->succs.items[0] != to);
}

/* Splits the block before the instruction, and returns the second half. */
static IrBlock *split_before(IrInst *inst)
{
    IrBuilder b = ir_builder_at_end(inst->block, inst->loc);
    IrBlock *rest = ir_split_block(inst);
    ir_jump(&b, rest);
    return rest;
}

/* Waits. */

/* Sends the edge into a loop through a new block, which lies just ahead of the header. */
static IrBlock *split_entry(IrBlock *header, const IrBlock *latch)
{
    IrBlock *entry = split_edge(header->preds.items[header->preds.items[0] == latch], header);
    ir_move_block(entry, header->prev);
    return entry;
}

/* Makes the loop leave after so many trips too, and returns the empty block that lanes then come to. Where the latch
 * has a branch, one comparison serves both: the trips left exceed 0 in a lane that stays, and never all ones in
 * another. */
static IrBlock *limit_trips(const Wait *wait)
{
    IrBlock *latch = wait->latch, *header = wait->header;
    IrBuilder b = ir_builder_before(latch->last);
    IrInst *zero = ir_const(b.fn, IR_I32, 0), *all_ones = ir_const(b.fn, IR_I32, UINT32_MAX);
    IrInst *start = ir_const(b.fn, IR_I32, wait->patience), *trips = expand_phi(header, start, start, b.loc);
    IrInst *trips_left = ir_binary(&b, IR_ADD, trips, all_ones), *leaves = zero;
    IrBlock *tired = ir_add_block(b.fn, latch);
    uint32_t back = latch->succs.items[0] != header;
    ir_set_arg(trips, ir_pred_index(header, latch), trips_left);
    if (latch->succs.count == 1) {
        ir_add_edge(latch, tired);
    } else {
        leaves = ir_select(&b, ir_arg(latch->last, 0), back ? all_ones : zero, back ? zero : all_ones);
        IrBuilder out = ir_builder_at_end(ir_split_edge(latch, !back), b.loc);
        ir_remove(out.block->last);
        ir_convert(&out, IR_BRANCH, IR_VOID, expand_compare_const(&out, IR_NOT_EQUAL, leaves, 0));
        ir_add_edge(out.block, tired);
    }
    IrInst *condition = ir_compare(&b, back ? IR_GREATER | IR_EQUAL : IR_LESS, leaves, trips_left);
    ir_remove(latch->last);
    b.before = NULL;
    ir_convert(&b, IR_BRANCH, IR_VOID, condition);
    return tired;
}

/* The loop stays. After too many trips its lanes yield, and later enter it anew. */
static void yield_when_tired(Turns *turns, const Wait *wait)
{
    IrBlock *header = wait->header, *again = split_entry(header, wait->latch);
    uint32_t entry = ir_pred_index(header, again);
    IrBuilder b = ir_builder_at_end(limit_trips(wait), header->first->loc);
    ir_jump(&b, again);
    for (IrInst *phi = header->first->next; phi->op == IR_PHI; phi = phi->next) /* the first counts the trips */
        ir_set_arg(phi, entry, expand_phi(again, ir_arg(phi, entry), ir_arg(phi, !entry), phi->loc));
    add_yield(turns, (Yield){.from = b.block});
}

static void yield_in_wait(Turns *turns, const Wait *wait)
{
    if (wait->patience == 1)
        add_yield(turns, (Yield){.from = split_edge(wait->latch, wait->header)});
    else
        yield_when_tired(turns, wait);
}

/* Meetings. */

/* Replaces a meeting of the slow copy. Returns the block that has what followed it. */
static IrBlock *yield_at_meeting(Turns *turns, IrInst *meeting)
{
    IrBuilder b = ir_builder_before(meeting);
    Yield yield = {meeting->block, exchange_request(turns, &b, meeting), NULL};
    IrBlock *rest = split_before(meeting);
    if (meeting->uses) {
        yield.answer = ir_phi(rest, meeting->type, meeting->loc);
        ir_add_arg(turns->fn, yield.answer, ir_undef(turns->fn, meeting->type));
        ir_replace_uses(meeting, yield.answer);
    }
    ir_remove(meeting);
    add_yield(turns, yield);
    return rest;
}

/* Makes `block`, which ends in a jump, go to `slow` instead unless the run's partners are all here. */
static void test_for_partners(const Turns *turns, const Run *run, IrBlock *block, IrBlock *slow)
{
    IrBuilder b = ir_builder_at_end(block, run->first->loc);
    IrInst *mask = ir_named_lanes(run->first);
    ir_remove(block->last);
    IrInst *is_possible = exchange_is_possible(turns, &b, mask ? mask : run->mask, run->is_mask_agreed);
    ir_build(&b, IR_BRANCH, IR_VOID, 1, &is_possible);
    ir_add_edge(block, slow);
}

/* The operation itself stays where it is, since that is where all the lanes will be. */
static void gather_before(Turns *turns, const Run *run)
{
    IrBlock *head = run->first->block, *rest = split_before(run->first), *slow = ir_add_block(turns->fn, head);
    IrBuilder b = ir_builder_at_end(slow, run->first->loc);
    add_yield(turns, (Yield){slow, exchange_request(turns, &b, run->first), NULL});
    ir_jump(&b, rest);
    test_for_partners(turns, run, head, slow);
}

/* Nearly always the partners are here, and the run goes as it is. Otherwise a copy of it yields at each meeting. */
static void yield_in_run(Turns *turns, const Run *run)
{
    IrBlock *head = run->first->block;
    split_before(run->last->next);
    IrBlock *fast = split_before(run->first);
    IrBlockVec blocks = {&fast, 1, 1};
    Copy copy = {.scratch = turns->scratch, .fn = turns->fn};
    IrBlock *slow = copy_blocks(&copy, blocks, NULL, fast);
    test_for_partners(turns, run, head, slow);
    copy_mend_uses(&copy, 1, blocks);
    for (IrInst *inst = slow->first; inst;)
        inst = ir_named_lanes(inst) ? yield_at_meeting(turns, inst)->first : inst->next;

    /* The `sync` check should not miss the lanes that have left the region. */
    IrBuilder b = ir_builder_before(fast->first);
    IrInst *members = ir_binary(&b, IR_AND, ir_named_lanes(run->first), turns->present);
    IR_EACH_INST(inst, fast)
        if (ir_named_lanes(inst) && turns->fn->module->has_line_info)
            ir_set_arg(inst, inst->arg_count - 1, members);
}

/* Planning. */

static void plan_runs(Plan *plan, IrFacts *facts, IrInst *first, const IrInst *last)
{
    bool is_gathered = false; /* all the lanes of the region are known to be here */
    Run *open = NULL;
    for (IrInst *inst = first; inst != last->next; inst = inst->next) {
        IrInst *mask = ir_is_aligned(inst) ? ir_const(inst->block->func, IR_I32, UINT32_MAX) : ir_named_lanes(inst);
        /* The lanes that an operation without a mask sees must not part inside a copy. */
        if (!mask && ir_op_is(inst, OP_CONVERGENT))
            open = NULL;
        bool is_mask_agreed = mask && region_mask_is_agreed(facts, mask);
        if (!mask || (is_gathered && is_mask_agreed))
            continue;
        is_gathered = ir_is_aligned(inst);
        if (open && !is_gathered && open->mask == mask && inst->id - open->last->id <= LONGEST_GAP) {
            open->last = inst;
            continue;
        }
        VEC_PUSH(facts->scratch, &plan->runs, ((Run){inst, inst, mask, is_mask_agreed}));
        open = is_gathered ? NULL : &VEC_LAST(&plan->runs);
    }
}

/* NULL if the block is no header. */
static IrBlock *latch_of(const IrBlock *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        if (block->preds.items[i]->id >= block->id)
            return block->preds.items[i];
    return NULL;
}

static Plan plan_region(Region region, const IrWait *waits, IrFacts *facts)
{
    Plan plan = {.region = region};
    uint32_t end_of_waits = 0; /* the id of the first block past those seen so far */
    if (!region.first->prev)
        plan.latch = latch_of(region.first->block);
    for (IrBlock *block = region.first->block; block != region.last->block->next; block = block->next) {
        IrInst *first = block == region.first->block ? region.first : block->first;
        plan_runs(&plan, facts, first, block == region.last->block ? region.last : block->last);
        const IrWait *wait = &waits[block->id];
        if (!wait->kind || first != block->first)
            continue;
        bool is_nested = block->id < end_of_waits;
        end_of_waits = MAX(end_of_waits, latch_of(block)->id + 1);
        VEC_PUSH(facts->scratch, &plan.waits, ((Wait){block, latch_of(block), patience[wait->kind]}));
        for (uint32_t i = 0; i < wait->polls.count; i++) {
            IrInst *poll = wait->polls.items[i];
            plan.has_contest |= is_nested && poll->op != IR_LOAD && wait->kind != IR_WAIT_UNLOCKS;
            /* A flag that a lane waits for is no sign of relying on lockstep, so the race check should not warn. */
            if (poll->op == IR_LOAD && poll->flags & IR_VOLATILE)
                poll->purpose = IR_FOR_ATOMIC;
        }
    }
    return plan;
}

/* Gives the region blocks of its own. It may start with a loop's header only if that loop is a wait. */
static void set_apart(Turns *turns, const Plan *plan)
{
    IrInst *first = plan->region.first, *last = plan->region.last;
    IrBlock *block = first->block;
    turns->end = last->next ? split_before(last->next) : last->block->next;
    turns->entry = plan->latch ? split_entry(block, plan->latch) : block;
    if (!plan->latch)
        split_before(first->op == IR_PHI ? ir_first_after_phis(block) : first);
    else if (!plan->waits.count || plan->waits.items[0].header != block)
        split_entry(block, plan->latch);
    turns->header = ir_add_block(turns->fn, turns->entry);
}

static void build_region(IrFunc *fn, const Plan *plan, bool is_final, Arena *scratch)
{
    Turns turns = {fn, scratch, .loc = plan->region.first->loc, .must_be_fair = is_final && plan->has_contest};
    set_apart(&turns, plan);
    IrBuilder b = ir_builder_at_end(turns.header, turns.loc);
    turns.present = ir_active_lanes(&b);
    for (uint32_t i = 0; i < plan->waits.count; i++)
        yield_in_wait(&turns, &plan->waits.items[i]);
    for (uint32_t i = plan->runs.count; i--;) {
        if (ir_is_aligned(plan->runs.items[i].first))
            gather_before(&turns, &plan->runs.items[i]);
        else
            yield_in_run(&turns, &plan->runs.items[i]);
    }
    turns_build(&turns);
}

static bool build_regions(IrFunc *fn, const PassContext *context, Regions found, bool is_final)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    Plan *plans = ARENA_ARRAY(context->scratch, Plan, found.regions.count);
    if (!found.regions.count)
        return false;
    for (uint32_t i = 0; i < found.regions.count; i++)
        plans[i] = plan_region(found.regions.items[i], found.waits, &facts);
    Arena work = {0};
    for (uint32_t i = found.regions.count; i--; arena_reset(&work))
        build_region(fn, &plans[i], is_final, &work);
    arena_free(&work);
    ir_remove_unreachable_blocks(fn, context->scratch);
    opt_remove_dead_code(fn, context);
    pass_run(context, legalize_switches, fn);
    pass_run(context, legalize_graph, fn);
    return true;
}

static bool has_meeting(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (ir_named_lanes(inst))
                return true;
    return false;
}

/* A lock first gets a small loop of its own, after which the lanes are together again. The second step then finds
 * that loop to be a patient wait, and makes sure of progress whatever the guess about the lock was worth. */
bool legalize_turns(IrFunc *fn, const PassContext *context)
{
    if (!fn->is_kernel)
        return false;
    bool has_wait = fn->first->next && ir_has_wait(fn, context->scratch), changed = false;
    if (has_wait && context->optimise)
        changed = build_regions(fn, context, regions_around_locks(fn, context->scratch), false);
    if (has_wait || has_meeting(fn))
        changed |= build_regions(fn, context, regions_of_conflicts(fn, has_wait, context->scratch), true);
    return changed;
}
