/* Builds SSA form: a local variable that is only loaded and stored whole becomes plain values (Cytron and others,
 * 1991).
 *
 *     b0: store x, 1;  branch c -> b1, b2          b0: branch c -> b1, b2
 *     b1: store x, 2;  jump -> b2           =>     b1: jump -> b2
 *     b2: y = load x                               b2: y = phi [b0: 1], [b1: 2]
 *
 * A variable needs a phi wherever a path from one of its stores first meets a path that avoids that store. Those
 * blocks are the store's dominance frontier. So the pass
 *
 *     1. finds each block's frontier,
 *     2. places a phi in the frontier of each store, and of each phi that this adds, and
 *     3. walks down the dominator tree, replacing each load by the value that the variable holds there.
 *
 * Some of the phis are never used; dead-code takes them away. */
#include "middle/ir/dominators.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

typedef struct {
    IrInst *slot, *value; /* what it holds where the walk is; NULL if nothing yet */
    IrType type;
} Local;

/* An entry of the undo log: what a variable held before a block gave it a new value. */
typedef struct {
    Local *local;
    IrInst *value;
    const IrBlock *block; /* whose definition hid this value */
} Hidden;

typedef struct {
    const IrBlock *to;
    uint32_t pred_index;
} Edge;

typedef struct {
    IrBlockVec frontier;
    VEC(Edge) edges; /* to blocks that have several predecessors */
    const Local *has_phi, *is_queued;
} BlockState;

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    IrDominators dominators;
    VEC(Local *) local_by_id; /* for the allocas and their phis */
    BlockState *blocks;
    IrBlockVec pending;
    VEC(Hidden) hidden;
} Promoter;

/* IR_VOID if it must stay in memory. */
static IrType promoted_type(const IrInst *slot)
{
    IrType type = IR_VOID;
    IR_EACH_USE(use, slot) {
        const IrInst *user = use->user;
        if ((user->op != IR_LOAD && user->op != IR_STORE) || use != user->args || user->flags & IR_VOLATILE)
            return IR_VOID;
        IrType accessed = user->op == IR_LOAD ? user->type : ir_arg(user, 1)->type;
        if (type != IR_VOID && type != accessed)
            return IR_VOID;
        type = accessed;
    }
    return type;
}

static void attach(Promoter *p, const IrInst *inst, Local *local)
{
    VEC_RESERVE(p->scratch, &p->local_by_id, p->fn->value_ids);
    p->local_by_id.count = p->fn->value_ids;
    ASSERT(inst->id < p->local_by_id.count);
    p->local_by_id.items[inst->id] = local;
}

static Local *local_of(const Promoter *p, const IrInst *inst)
{
    return inst->id < p->local_by_id.count ? p->local_by_id.items[inst->id] : NULL;
}

static void find_frontiers(Promoter *p)
{
    IR_EACH_BLOCK(block, p->fn) {
        const IrBlock *dominator = ir_immediate_dominator(&p->dominators, block);
        for (uint32_t i = 0; i < block->preds.count && block->preds.count > 1; i++) {
            VEC_PUSH(p->scratch, &p->blocks[block->preds.items[i]->id].edges, ((Edge){block, i}));
            for (IrBlock *at = block->preds.items[i]; at != dominator;
                 at = ir_immediate_dominator(&p->dominators, at)) {
                IrBlockVec *frontier = &p->blocks[at->id].frontier;
                if (frontier->count && VEC_LAST(frontier) == block)
                    break;
                VEC_PUSH(p->scratch, frontier, block);
            }
        }
    }
}

static void queue_definition(Promoter *p, const Local *local, IrBlock *block)
{
    if (p->blocks[block->id].is_queued != local)
        VEC_PUSH(p->scratch, &p->pending, block);
    p->blocks[block->id].is_queued = local;
}

/* Whether a store in the one block that has any comes before every load. Ids follow the order of the instructions. */
static bool is_stored_before_use(const Promoter *p, const Local *local)
{
    const IrBlock *home = p->pending.items[0];
    uint32_t first_store = UINT32_MAX, first_load = UINT32_MAX;
    IR_EACH_USE(use, local->slot) {
        const IrInst *user = use->user;
        if (user->op == IR_STORE)
            first_store = MIN(first_store, user->id);
        else if (user->block == home)
            first_load = MIN(first_load, user->id);
        else if (!ir_dominates(&p->dominators, home, user->block))
            return false;
    }
    return first_store < first_load;
}

static void place_phis(Promoter *p, Local *local)
{
    IR_EACH_USE(use, local->slot)
        if (use->user->op == IR_STORE)
            queue_definition(p, local, use->user->block);
    if (p->pending.count == 1 && is_stored_before_use(p, local))
        p->pending.count = 0;
    while (p->pending.count) {
        const IrBlockVec *frontier = &p->blocks[VEC_POP(&p->pending)->id].frontier;
        for (uint32_t i = 0; i < frontier->count; i++) {
            IrBlock *block = frontier->items[i];
            if (p->blocks[block->id].has_phi == local)
                continue;
            p->blocks[block->id].has_phi = local;
            IrInst *phi = ir_phi(block, local->type, block->first->loc);
            for (uint32_t j = 0; j < block->preds.count; j++)
                ir_add_arg(p->fn, phi, phi);
            attach(p, phi, local);
            queue_definition(p, local, block);
        }
    }
}

static IrInst *value_of(const Promoter *p, const Local *local)
{
    return local->value ? local->value : ir_undef(p->fn, local->type);
}

static void define(Promoter *p, Local *local, const IrBlock *block, IrInst *value)
{
    VEC_PUSH(p->scratch, &p->hidden, ((Hidden){local, local->value, block}));
    local->value = value;
}

static void fill_phis(const Promoter *p, Edge edge)
{
    IR_EACH_PHI(phi, edge.to)
        if (local_of(p, phi))
            ir_set_arg(phi, edge.pred_index, value_of(p, local_of(p, phi)));
}

/* The variable that a load or store accesses, or that one of our phis stands for. NULL for any other instruction. */
static Local *local_behind(const Promoter *p, const IrInst *inst)
{
    if (inst->op == IR_PHI)
        return local_of(p, inst);
    bool is_access = (inst->op == IR_LOAD || inst->op == IR_STORE) && ir_arg(inst, 0)->op == IR_ALLOCA;
    return is_access ? local_of(p, ir_arg(inst, 0)) : NULL;
}

/* First restores the values that were hidden by blocks which do not dominate this one. */
static void rename_block(Promoter *p, const IrBlock *block)
{
    while (p->hidden.count && !ir_dominates(&p->dominators, VEC_LAST(&p->hidden).block, block)) {
        Hidden hidden = VEC_POP(&p->hidden);
        hidden.local->value = hidden.value;
    }
    IR_EACH_INST(inst, block) {
        Local *local = local_behind(p, inst);
        if (local && inst->op == IR_LOAD) {
            ir_replace(inst, value_of(p, local));
        } else if (local && inst->op == IR_STORE) {
            define(p, local, block, ir_arg(inst, 1));
            ir_remove(inst);
        } else if (local) {
            define(p, local, block, inst);
        }
    }
    for (uint32_t i = 0; i < p->blocks[block->id].edges.count; i++)
        fill_phis(p, p->blocks[block->id].edges.items[i]);
}

bool opt_mem2reg(IrFunc *fn, const PassContext *context)
{
    Promoter p = {.fn = fn, .scratch = context->scratch};
    VEC(Local) locals = {0};

    IR_EACH_INST(inst, fn->first) {
        IrType type = inst->op == IR_ALLOCA ? promoted_type(inst) : IR_VOID;
        if (type != IR_VOID)
            VEC_PUSH(p.scratch, &locals, ((Local){inst, NULL, type}));
    }
    if (!locals.count)
        return false;
    ir_remove_unreachable_blocks(fn, p.scratch);
    ir_renumber(fn);
    p.dominators = ir_dominators(fn, p.scratch);
    p.blocks = ARENA_ARRAY(p.scratch, BlockState, fn->block_ids);
    find_frontiers(&p);
    for (uint32_t i = 0; i < locals.count; i++) {
        attach(&p, locals.items[i].slot, &locals.items[i]);
        place_phis(&p, &locals.items[i]);
    }
    for (uint32_t i = 0; i < p.dominators.preorder.count; i++)
        rename_block(&p, p.dominators.preorder.items[i]);
    for (uint32_t i = 0; i < locals.count; i++)
        ir_remove(locals.items[i].slot);
    return true;
}
