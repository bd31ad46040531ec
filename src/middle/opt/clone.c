/* Copies blocks within a function or into another, and repairs SSA form where a value then has several definitions. */
#include "middle/opt/clone.h"

#include "middle/ir/dominators.h"
#include "middle/ir/fold.h"
#include "middle/ir/forks.h"
#include "middle/ir/ssa.h"
#include "middle/opt/edit.h"

void copy_set_value(Copy *copy, const IrInst *original, IrInst *value)
{
    *map_slot(copy->scratch, &copy->values, original->id) = value;
    if (!copy->is_import)
        ir_note_fork(copy->fn, (IrFork){original, value, NULL});
}

IrInst *copy_of_value(const Copy *copy, IrInst *original)
{
    if (!original->block && original->op != IR_PARAM)
        return copy->is_import ? ir_import(copy->fn, original) : original;
    IrInst *value = map_get(&copy->values, original->id);
    return value ? value : original;
}

IrBlock *copy_of_block(const Copy *copy, IrBlock *original)
{
    IrBlock *block = map_get(&copy->blocks, original->id);
    return block ? block : original;
}

IrInst *copy_place_like(const IrBuilder *b, IrInst *inst, const IrInst *model)
{
    inst->flags = model->flags;
    inst->loc = model->loc;
    inst->purpose = model->purpose;
    inst->as = model->as;
    ir_place(inst, b->block, b->before);
    return inst;
}

/* A phi gets its arguments with its edges. */
static void copy_inst(Copy *copy, const IrInst *original, IrBlock *block)
{
    IrInst *inst = ir_new_inst(copy->fn, original->op, original->type, original->arg_count), *constant = NULL;
    for (uint32_t i = 0; original->op != IR_PHI && i < original->arg_count; i++)
        ir_add_arg(copy->fn, inst, copy_of_value(copy, ir_arg(original, i)));
    copy_place_like(&(IrBuilder){.block = block}, inst, original);
    if ((constant = ir_fold(copy->fn, inst)))
        ir_remove(inst);
    if (original->detail && !constant)
        ir_set_detail(inst, ir_detail(original));
    if (original->uses)
        copy_set_value(copy, original, constant ? constant : inst);
}

static void copy_edges(const Copy *copy, IrBlock *original, const IrBlock *entry)
{
    for (uint32_t i = 0; i < original->succs.count; i++) {
        IrBlock *succ = original->succs.items[i], *target = succ == entry ? succ : copy_of_block(copy, succ);
        ir_add_edge(copy_of_block(copy, original), target);
        uint32_t index = succ->first->op == IR_PHI ? ir_pred_index(succ, original) : 0;
        IrInst *target_phi = target->first;
        IR_EACH_PHI(phi, succ) {
            ir_add_arg(copy->fn, target_phi, copy_of_value(copy, ir_arg(phi, index)));
            target_phi = target_phi->next;
        }
    }
}

IrBlock *copy_blocks(Copy *copy, IrBlockVec blocks, const IrBlock *from, IrBlock *after)
{
    for (uint32_t i = 0; i < blocks.count; i++) {
        const IrBlock *original = blocks.items[i];
        after = ir_add_block(copy->fn, after);
        after->unroll = i ? original->unroll : IR_UNROLL_AUTO;
        *map_slot(copy->scratch, &copy->blocks, original->id) = after;
        IR_EACH_INST(inst, original) {
            if (i == 0 && inst->op == IR_PHI)
                copy_set_value(copy, inst, opt_incoming(inst, from));
            else
                copy_inst(copy, inst, after);
        }
    }
    for (uint32_t i = 0; i < blocks.count; i++)
        copy_edges(copy, blocks.items[i], blocks.items[0]);
    return after;
}

typedef struct {
    IrUse *use;
    IrVariable *variable;
} StaleUse;

static IrVariable *variable_for(const Copy *copies, uint32_t count, IrInst *inst)
{
    IrVariable *variable = ARENA_NEW(copies->scratch, IrVariable);
    *variable = (IrVariable){.scratch = copies->scratch, .type = inst->type};
    ir_variable_define(variable, inst->block, inst);
    for (uint32_t i = 0; i < count; i++)
        ir_variable_define(variable, copy_of_block(&copies[i], inst->block), copy_of_value(&copies[i], inst));
    return variable;
}

/* The uses are all listed first, since mending adds more. Those in the copies, which are newer than any other block
 * that uses an original, are right already. */
void copy_mend_uses(const Copy *copies, uint32_t count, IrBlockVec blocks)
{
    VEC(StaleUse) stale = {0};
    uint32_t first_copy = copy_of_block(copies, blocks.items[0])->id;
    for (uint32_t i = 0; i < blocks.count; i++) {
        IR_EACH_INST(inst, blocks.items[i]) {
            IrVariable *variable = NULL;
            IR_EACH_USE(use, inst) {
                IrBlock *block = ir_use_block(use);
                if (block->id >= first_copy || copy_of_block(copies, block) != block)
                    continue;
                variable = variable ? variable : variable_for(copies, count, inst);
                VEC_PUSH(copies->scratch, &stale, ((StaleUse){use, variable}));
            }
        }
    }
    for (uint32_t i = 0; i < stale.count; i++)
        ir_variable_rewrite(stale.items[i].variable, stale.items[i].use);
}
