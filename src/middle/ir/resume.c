/* Liveness is found a value at a time, by walking back from each use to the definition. */
#include "middle/ir/resume.h"

#include "middle/ir/dominators.h"
#include "middle/ir/ssa.h"

typedef struct {
    Arena *scratch;
    const bool *is_asked;
    IrInstVec *live;
    const IrInst **last_seen; /* by block id: the value whose walk last came there */
    IrBlockVec pending;
} Walk;

static void reach(Walk *walk, IrInst *value, IrBlock *block)
{
    if (block == value->block || walk->last_seen[block->id] == value)
        return;
    walk->last_seen[block->id] = value;
    VEC_PUSH(walk->scratch, &walk->pending, block);
    if (walk->is_asked[block->id])
        VEC_PUSH(walk->scratch, &walk->live[block->id], value);
}

IrInstVec *ir_live_values(const IrFunc *fn, const IrBlockVec *sources, const bool *is_asked, Arena *scratch)
{
    Walk walk = {scratch, is_asked, ARENA_ARRAY(scratch, IrInstVec, fn->block_ids),
                 .last_seen = ARENA_ARRAY(scratch, const IrInst *, fn->block_ids)};
    for (uint32_t at = 0; at < sources->count; at++) {
        IR_EACH_INST(value, sources->items[at]) {
            IR_EACH_USE(use, value)
                reach(&walk, value, ir_use_block(use));
            while (walk.pending.count) {
                const IrBlock *block = VEC_POP(&walk.pending);
                for (uint32_t i = 0; i < block->preds.count; i++)
                    reach(&walk, value, block->preds.items[i]);
            }
        }
    }
    return walk.live;
}

void ir_note_restored(IrRestored *restored, IrInst *original, const IrBlock *block, IrInst *copy)
{
    void **slot = map_slot(restored->scratch, &restored->variables, original->id);
    if (!*slot) {
        IrVariable *variable = *slot = ARENA_NEW(restored->scratch, IrVariable);
        *variable = (IrVariable){.scratch = restored->scratch, .type = original->type};
        ir_variable_define(variable, original->block, original);
        VEC_PUSH(restored->scratch, &restored->originals, original);
    }
    ir_variable_define(*slot, block, copy);
}

/* A value's uses are listed first, since rewriting them adds more. */
void ir_use_restored(const IrRestored *restored)
{
    VEC(IrUse *) uses = {0};
    for (uint32_t i = 0; i < restored->originals.count; i++) {
        const IrInst *original = restored->originals.items[i];
        IR_EACH_USE(use, original)
            VEC_PUSH(restored->scratch, &uses, use);
        while (uses.count)
            ir_variable_rewrite(map_get(&restored->variables, original->id), VEC_POP(&uses));
    }
}
