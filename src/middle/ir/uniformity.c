/* Block ids follow the wave's order here, so comparing them compares positions. */
#include "middle/ir/uniformity.h"
#include "middle/ir/build.h"
#include "middle/ir/ssa.h"

typedef struct {
    IrBlockVec frontier; /* where forward edges leave the blocks that this one dominates */
    uint32_t furthest;   /* the last block that one of those has an edge to */
    bool is_join;
    const IrBlock *origin; /* while lanes wait here: the block where they were last all together */
} BlockInfo;

typedef struct {
    IrUniformity result;
    Arena *scratch;
    BlockInfo *blocks; /* by id */
    IrInstVec pending_values;
    VEC(const IrLoop *) pending_loops;
    IrBlockVec waiting; /* sorted, with the earliest last */
} Analysis;

static IrBlockVec loop_exits(const IrLoops *loops, const IrLoop *loop, Arena *scratch)
{
    IrBlockVec exits = {0};
    Map seen = {0};
    for (uint32_t at = 0; at < loop->blocks.count; at++) {
        const IrBlockVec *succs = &loop->blocks.items[at]->succs;
        for (uint32_t i = 0; i < succs->count; i++) {
            if (ir_loop_contains(loops, loop, succs->items[i]) || map_get(&seen, succs->items[i]->id))
                continue;
            *map_slot(scratch, &seen, succs->items[i]->id) = succs->items[i];
            VEC_PUSH(scratch, &exits, succs->items[i]);
        }
    }
    return exits;
}

static void find_frontiers(Analysis *a, const IrFunc *fn)
{
    const IrDominators *dominators = &a->result.dominators;
    for (IrBlock *block = fn->last; block; block = block->prev) {
        const IrBlock *parent = ir_immediate_dominator(dominators, block);
        BlockInfo *info = &a->blocks[block->id];
        for (uint32_t i = 0; i < block->succs.count; i++)
            info->furthest = MAX(info->furthest, block->succs.items[i]->id);
        if (parent)
            a->blocks[parent->id].furthest = MAX(a->blocks[parent->id].furthest, info->furthest);
        for (uint32_t i = 0; i < block->preds.count; i++) {
            const IrBlock *up = block->preds.items[i];
            for (; up != parent && up->id < block->id; up = ir_immediate_dominator(dominators, up)) {
                IrBlockVec *frontier = &a->blocks[up->id].frontier;
                if (frontier->count && VEC_LAST(frontier) == block)
                    break;
                VEC_PUSH(a->scratch, frontier, block);
            }
        }
    }
}

static void mark(Analysis *a, IrInst *inst)
{
    if (inst->flags & IR_DIVERGENT || (inst->type == IR_VOID && inst->op != IR_BRANCH))
        return;
    inst->flags |= IR_DIVERGENT;
    VEC_PUSH(a->scratch, &a->pending_values, inst);
}

static bool passes_divergence(const IrUse *use)
{
    switch (use->user->op) {
    case IR_BALLOT:
    case IR_FIRST_LANE: return false;
    case IR_SHUFFLE: /* by its lane */
    case IR_REDUCE: /* by its mask */ return use == use->user->args + 1;
    default: return true;
    }
}

static void mark_user(Analysis *a, const IrUse *use)
{
    if (passes_divergence(use))
        mark(a, use->user);
}

static void mark_join(Analysis *a, const IrBlock *block)
{
    if (a->blocks[block->id].is_join)
        return;
    a->blocks[block->id].is_join = true;
    IR_EACH_PHI(phi, block)
        mark(a, phi);
}

static void mark_loop(Analysis *a, const IrLoop *loop)
{
    if (!a->result.is_loop_divergent[loop->index])
        VEC_PUSH(a->scratch, &a->pending_loops, loop);
    a->result.is_loop_divergent[loop->index] = true;
}

static uint32_t latch_id(const IrLoop *loop)
{
    return loop ? loop->header->id + loop->blocks.count - 1 : UINT32_MAX;
}

/* Some of the lanes that run `loop`, which may be NULL, go to `block`. */
static void arrive(Analysis *a, const IrLoop *loop, IrBlock *block, const IrBlock *origin)
{
    BlockInfo *info = &a->blocks[block->id];
    IrBlockVec *waiting = &a->waiting;
    if (loop && (block == loop->header || block->id > latch_id(loop))) {
        mark_loop(a, loop);
    } else if (!info->origin) {
        info->origin = origin;
        VEC_PUSH(a->scratch, waiting, block);
        for (uint32_t i = waiting->count - 1; i && waiting->items[i - 1]->id < block->id; i--)
            SWAP(IrBlock *, waiting->items[i - 1], waiting->items[i]);
    } else if (info->origin != origin) {
        info->origin = block;
        mark_join(a, block);
    }
}

/* Follows lanes that part for `targets` until they are together again. The blocks that a waiting block dominates see
 * only its lanes, so the walk steps over them. Lanes that leave the loop are left to that loop's own walk. */
static void follow_split(Analysis *a, const IrLoop *loop, const IrBlockVec *targets)
{
    for (uint32_t i = 0; i < targets->count; i++)
        arrive(a, loop, targets->items[i], targets->items[i]);
    while (a->waiting.count) {
        BlockInfo *info = &a->blocks[VEC_POP(&a->waiting)->id];
        bool is_split = a->waiting.count;
        if (is_split && loop && info->furthest > latch_id(loop))
            mark_loop(a, loop);
        for (uint32_t i = 0; is_split && i < info->frontier.count; i++)
            arrive(a, loop, info->frontier.items[i], info->origin);
        info->origin = NULL;
    }
}

static void spread_from_loop(Analysis *a, const IrLoop *loop)
{
    const IrLoops *loops = &a->result.loops;
    IrBlockVec exits = loop_exits(loops, loop, a->scratch);
    for (uint32_t i = 0; i < exits.count; i++)
        mark_join(a, exits.items[i]);
    follow_split(a, loop->parent, &exits);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            IR_EACH_USE(use, inst)
                if (!ir_loop_contains(loops, loop, use->user->block))
                    mark_user(a, use);
}

static void spread_from_value(Analysis *a, const IrInst *value)
{
    if (value->op == IR_BRANCH)
        follow_split(a, ir_loop_of(&a->result.loops, value->block), &value->block->succs);
    IR_EACH_USE(use, value)
        mark_user(a, use);
}

static bool is_source(const IrInst *inst)
{
    switch (inst->op) {
    case IR_THREAD_ID:
    case IR_LANE_ID: return true;
    case IR_LOAD: return ir_arg(inst, 0)->type == IR_PTR || ir_arg(inst, 0)->type == IR_PTR_PRIVATE;
    case IR_PHI:
    case IR_ALLOCA:
    case IR_BALLOT:
    case IR_SHUFFLE:
    case IR_REDUCE:
    case IR_FIRST_LANE: return false;
    default: return inst->type != IR_VOID && !ir_op_is(inst, OP_PURE);
    }
}

static void mark_sources(Analysis *a, const IrFunc *fn, const bool *is_apart)
{
    for (uint32_t i = 0; i < fn->params.count; i++) {
        fn->params.items[i].value->flags &= ~(uint32_t)IR_DIVERGENT;
        if (!fn->is_kernel && !fn->params.items[i].is_uniform)
            mark(a, fn->params.items[i].value);
    }
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            inst->flags &= ~(uint32_t)IR_DIVERGENT;
            if (is_source(inst) || (is_apart && is_apart[inst->id]))
                mark(a, inst);
        }
    }
}

IrUniformity ir_find_divergence(IrFunc *fn, Arena *scratch)
{
    return ir_find_divergence_from(fn, NULL, scratch);
}

IrUniformity ir_find_divergence_from(IrFunc *fn, const bool *is_apart, Arena *scratch)
{
    Analysis a = {.scratch = scratch, .blocks = ARENA_ARRAY(scratch, BlockInfo, fn->block_ids)};
    a.result.dominators = ir_dominators(fn, scratch);
    a.result.loops = ir_find_loops(&a.result.dominators, scratch);
    a.result.is_loop_divergent = ARENA_ARRAY(scratch, bool, a.result.loops.all.count);
    find_frontiers(&a, fn);
    mark_sources(&a, fn, is_apart);
    while (a.pending_values.count || a.pending_loops.count) {
        if (a.pending_values.count)
            spread_from_value(&a, VEC_POP(&a.pending_values));
        else
            spread_from_loop(&a, VEC_POP(&a.pending_loops));
    }
    /* On a branch the flag only said that it had been followed. */
    IR_EACH_BLOCK(block, fn)
        block->last->flags &= ~(uint32_t)IR_DIVERGENT;
    return a.result;
}

/* Later iterations overwrite a scalar register or a lane mask for all lanes, but a vector register only for their own.
 */
static bool is_overwritten(const IrInst *value)
{
    return !(value->flags & IR_DIVERGENT) || value->type == IR_I1;
}

bool ir_use_needs_exit_phi(const IrUniformity *uniformity, const IrUse *use)
{
    const IrLoop *loop =
        use->value->block && is_overwritten(use->value) ? ir_loop_of(&uniformity->loops, use->value->block) : NULL;
    while (loop && !uniformity->is_loop_divergent[loop->index])
        loop = loop->parent;
    return loop && !ir_loop_contains(&uniformity->loops, loop, ir_use_block(use));
}

static bool is_used_beyond(const IrUniformity *uniformity, const IrInst *value)
{
    IR_EACH_USE(use, value)
        if (ir_use_needs_exit_phi(uniformity, use))
            return true;
    return false;
}

/* An exit's phi may get its value from another exit's, so all are made before any use is rewritten. */
static void route_through_exits(const IrUniformity *uniformity, IrInst *value, const IrBlockVec *exits, Arena *scratch)
{
    IrVariable variable = {.scratch = scratch, .type = value->type};
    IrInstVec phis = {0};
    for (uint32_t i = 0; i < exits->count; i++) {
        IrBlock *exit = exits->items[i];
        if (!ir_dominates(&uniformity->dominators, value->block, exit))
            continue;
        IrInst *phi = ir_phi(exit, value->type, value->loc);
        phi->flags |= IR_DIVERGENT;
        while (phi->arg_count < exit->preds.count)
            ir_add_arg(exit->func, phi, value);
        ir_variable_define(&variable, exit, phi);
        VEC_PUSH(scratch, &phis, phi);
    }
    IR_EACH_USE(use, value)
        if (ir_use_needs_exit_phi(uniformity, use))
            ir_variable_rewrite(&variable, use);
    for (uint32_t i = phis.count; i--;)
        if (!phis.items[i]->uses)
            ir_remove(phis.items[i]);
}

static bool close_loop(const IrUniformity *uniformity, const IrLoop *loop, Arena *scratch)
{
    IrBlockVec exits = loop_exits(&uniformity->loops, loop, scratch);
    uint32_t first_new_id = loop->header->func->value_ids;
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        IR_EACH_INST(inst, loop->blocks.items[i])
            if (is_used_beyond(uniformity, inst))
                route_through_exits(uniformity, inst, &exits, scratch);
    return loop->header->func->value_ids > first_new_id;
}

/* Inner loops go first, so the loop being closed is the innermost divergent one around any value that still needs it.
 */
void ir_close_divergent_loops(IrFunc *fn, Arena *scratch)
{
    IrUniformity uniformity = ir_find_divergence(fn, scratch);
    bool changed = false;
    for (uint32_t i = 0; i < uniformity.loops.all.count; i++)
        if (uniformity.is_loop_divergent[i])
            changed |= close_loop(&uniformity, uniformity.loops.all.items[i], scratch);
    if (changed)
        ir_find_divergence(fn, scratch);
}
