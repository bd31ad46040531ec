/* A search backwards from each question, after Braun and others (2013), with a work list in place of recursion. */
#include "middle/ir/ssa.h"

#include "middle/ir/build.h"
#include "middle/ir/dominators.h"
#include "middle/ir/forks.h"

IrInst *ir_phi_only_value(const IrInst *phi)
{
    IrInst *only = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        IrInst *value = ir_arg(phi, i);
        if (value == phi || value == only)
            continue;
        if (only)
            return NULL;
        only = value;
    }
    return only ? only : ir_undef(phi->block->func, phi->type);
}

void ir_variable_define(IrVariable *variable, const IrBlock *block, IrInst *value)
{
    *map_slot(variable->scratch, &variable->at_end, block->id) = value;
}

static IrInst *current(const IrVariable *variable, IrInst *value)
{
    while (value->op == IR_PHI && !value->block)
        value = map_get(&variable->replacements, value->id);
    return value;
}

/* Goes up through blocks with one predecessor, and leaves an empty phi in a block with several. */
static IrInst *find_at_start(IrVariable *variable, IrBlock *block)
{
    IrBlock *top = block;
    IrInst *value = map_get(&variable->at_start, top->id);
    /* An unreachable cycle of such blocks has no top. */
    for (uint32_t steps = block->func->block_ids; !value && top->preds.count == 1 && steps; steps--) {
        value = map_get(&variable->at_end, top->preds.items[0]->id);
        if (!value) {
            top = top->preds.items[0];
            value = map_get(&variable->at_start, top->id);
        }
    }
    if (!value && top->preds.count > 1) {
        value = ir_phi(top, variable->type, top->first ? top->first->loc : top->func->loc);
        VEC_PUSH(variable->scratch, &variable->new_phis, value);
    }
    value = value ? current(variable, value) : ir_undef(block->func, variable->type);
    for (;; block = block->preds.items[0]) {
        *map_slot(variable->scratch, &variable->at_start, block->id) = value;
        if (block == top)
            return value;
    }
}

static void fill_new_phis(IrVariable *variable)
{
    for (uint32_t at = 0; at < variable->new_phis.count; at++) {
        IrInst *phi = variable->new_phis.items[at];
        for (uint32_t i = 0; i < phi->block->preds.count; i++) {
            IrBlock *pred = phi->block->preds.items[i];
            IrInst *value = map_get(&variable->at_end, pred->id);
            ir_add_arg(pred->func, phi, value ? value : find_at_start(variable, pred));
        }
    }
}

/* Only new phis use new phis. */
static void remove_needless_phis(IrVariable *variable)
{
    while (variable->new_phis.count) {
        IrInst *phi = VEC_POP(&variable->new_phis), *only = phi->block ? ir_phi_only_value(phi) : NULL;
        if (!only)
            continue;
        IR_EACH_USE(use, phi)
            VEC_PUSH(variable->scratch, &variable->new_phis, use->user);
        *map_slot(variable->scratch, &variable->replacements, phi->id) = only;
        ir_replace(phi, only);
    }
}

IrInst *ir_variable_at_start(IrVariable *variable, IrBlock *block)
{
    IrInst *value = find_at_start(variable, block);
    fill_new_phis(variable);
    remove_needless_phis(variable);
    return current(variable, value);
}

IrInst *ir_variable_at_end(IrVariable *variable, IrBlock *block)
{
    IrInst *value = map_get(&variable->at_end, block->id);
    return value ? value : ir_variable_at_start(variable, block);
}

void ir_variable_rewrite(IrVariable *variable, IrUse *use)
{
    IrBlock *block = ir_use_block(use);
    IrInst *value = ir_variable_at_end(variable, block);
    ir_note_fork(block->func, (IrFork){use->value, value, use->user});
    ir_set_arg(use->user, (uint32_t)(use - use->user->args), value);
}
