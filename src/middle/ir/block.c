/* Blocks and the edges between them. */
#include "middle/ir/build.h"

static void link_block(IrBlock *block, IrBlock *after)
{
    IrFunc *fn = block->func;
    block->prev = after ? after : fn->last;
    block->next = after ? after->next : NULL;
    *(block->prev ? &block->prev->next : &fn->first) = block;
    *(block->next ? &block->next->prev : &fn->last) = block;
}

static void unlink_block(const IrBlock *block)
{
    *(block->prev ? &block->prev->next : &block->func->first) = block->next;
    *(block->next ? &block->next->prev : &block->func->last) = block->prev;
}

IrBlock *ir_add_block(IrFunc *fn, IrBlock *after)
{
    IrBlock *block = ARENA_NEW(fn->arena, IrBlock);
    block->id = fn->block_ids++;
    block->func = fn;
    link_block(block, after);
    return block;
}

void ir_move_block(IrBlock *block, IrBlock *after)
{
    if (block == after)
        return;
    unlink_block(block);
    link_block(block, after);
}

void ir_remove_block(IrBlock *block)
{
    while (block->succs.count)
        ir_remove_edge(block, block->succs.count - 1);
    while (block->last) {
        if (block->last->uses)
            ir_replace_uses(block->last, ir_undef(block->func, block->last->type));
        ir_remove(block->last);
    }
    unlink_block(block);
}

IrInst *ir_first_after_phis(const IrBlock *block)
{
    IrInst *inst = block->first;
    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}

uint32_t ir_pred_index(const IrBlock *block, const IrBlock *pred)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        if (block->preds.items[i] == pred)
            return i;
    internal_error("block %u does not precede block %u", pred->id, block->id);
}

void ir_add_edge(IrBlock *from, IrBlock *to)
{
    VEC_PUSH(from->func->arena, &from->succs, to);
    VEC_PUSH(from->func->arena, &to->preds, from);
}

static void remove_pred(IrBlock *block, const IrBlock *pred)
{
    uint32_t index = ir_pred_index(block, pred);
    VEC_REMOVE(&block->preds, index);
    IR_EACH_PHI(phi, block)
        ir_remove_arg(phi, index);
}

void ir_remove_edge(IrBlock *from, uint32_t succ_index)
{
    remove_pred(from->succs.items[succ_index], from);
    VEC_REMOVE(&from->succs, succ_index);
}

void ir_redirect_edge(IrBlock *from, uint32_t succ_index, IrBlock *to)
{
    remove_pred(from->succs.items[succ_index], from);
    from->succs.items[succ_index] = to;
    VEC_PUSH(from->func->arena, &to->preds, from);
}

IrBlock *ir_split_edge(IrBlock *from, uint32_t succ_index)
{
    Arena *arena = from->func->arena;
    IrBlock *to = from->succs.items[succ_index], *middle = ir_add_block(from->func, from);
    IrBuilder builder = ir_builder_at_end(middle, from->last->loc);
    ir_build(&builder, IR_JUMP, IR_VOID, 0, NULL);
    from->succs.items[succ_index] = middle;
    to->preds.items[ir_pred_index(to, from)] = middle;
    VEC_PUSH(arena, &middle->preds, from);
    VEC_PUSH(arena, &middle->succs, to);
    return middle;
}

void ir_move_edges(IrBlock *from, IrBlock *to)
{
    ASSERT(!to->succs.count);
    SWAP(IrBlockVec, from->succs, to->succs);
    for (uint32_t i = 0; i < to->succs.count; i++) {
        IrBlock *succ = to->succs.items[i];
        succ->preds.items[ir_pred_index(succ, from)] = to;
    }
}

IrBlock *ir_split_block(IrInst *inst)
{
    IrBlock *head = inst->block, *tail = ir_add_block(head->func, head);
    while (inst->block == head)
        ir_place(head->last, tail, tail->first);
    ir_move_edges(head, tail);
    return tail;
}

bool ir_remove_unreachable_blocks(IrFunc *fn, Arena *scratch)
{
    bool *reached = ARENA_ARRAY(scratch, bool, fn->block_ids), changed = false;
    IrBlockVec pending = {0};
    reached[fn->first->id] = true;
    VEC_PUSH(scratch, &pending, fn->first);
    while (pending.count) {
        const IrBlock *block = VEC_POP(&pending);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            IrBlock *succ = block->succs.items[i];
            if (!reached[succ->id])
                VEC_PUSH(scratch, &pending, succ);
            reached[succ->id] = true;
        }
    }
    /* Edges go first, while the phis of unreachable blocks still have their arguments. */
    IR_EACH_BLOCK(block, fn)
        while (!reached[block->id] && block->succs.count)
            ir_remove_edge(block, block->succs.count - 1);
    IR_EACH_BLOCK(block, fn) {
        if (!reached[block->id])
            ir_remove_block(block);
        changed |= !reached[block->id];
    }
    return changed;
}
