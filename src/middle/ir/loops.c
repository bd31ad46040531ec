#include "middle/ir/loops.h"

static void push_preds(Arena *arena, IrBlockVec *pending, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        VEC_PUSH(arena, pending, block->preds.items[i]);
}

/* Walks backwards from the latches in `pending`, stepping over the inner loops, which are known already. */
static void add_loop(IrLoops *loops, const IrDominators *dominators, IrBlock *header, IrBlockVec *pending, Arena *arena)
{
    IrLoop *loop = ARENA_NEW(arena, IrLoop);
    *loop = (IrLoop){header, .index = loops->all.count};
    VEC_PUSH(arena, &loops->all, loop);
    loops->innermost[header->id] = loop;
    while (pending->count) {
        IrBlock *block = VEC_POP(pending);
        if (!ir_is_reachable(dominators, block))
            continue;
        IrLoop *inner = loops->innermost[block->id];
        while (inner && inner->parent)
            inner = inner->parent;
        if (!inner) {
            loops->innermost[block->id] = loop;
            push_preds(arena, pending, block);
        } else if (inner != loop) {
            inner->parent = loop;
            loop->has_inner_loop = true;
            push_preds(arena, pending, inner->header);
        }
    }
}

IrLoops ir_find_loops(const IrDominators *dominators, Arena *arena)
{
    IrLoops loops = {.innermost = ARENA_ARRAY(arena, IrLoop *, dominators->node_count),
                     .block_count = dominators->node_count};
    IrBlockVec pending = {0};
    for (uint32_t at = dominators->order.count; at--;) {
        IrBlock *header = dominators->order.items[at];
        for (uint32_t i = 0; i < header->preds.count; i++) {
            IrBlock *pred = header->preds.items[i];
            if (ir_dominates(dominators, header, pred))
                VEC_PUSH(arena, &pending, pred);
            else if (dominators->nodes[pred->id].position > at)
                loops.is_irreducible = true;
        }
        if (pending.count)
            add_loop(&loops, dominators, header, &pending, arena);
    }
    for (uint32_t i = loops.all.count; i--;) {
        IrLoop *loop = loops.all.items[i];
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
    for (uint32_t i = 0; i < dominators->order.count; i++) {
        IrBlock *block = dominators->order.items[i];
        for (IrLoop *loop = loops.innermost[block->id]; loop; loop = loop->parent)
            VEC_PUSH(arena, &loop->blocks, block);
    }
    return loops;
}

static IrBlock *only_pred(const IrLoops *loops, const IrLoop *loop, bool inside)
{
    IrBlock *found = NULL;
    for (uint32_t i = 0; i < loop->header->preds.count; i++) {
        IrBlock *pred = loop->header->preds.items[i];
        if (ir_loop_contains(loops, loop, pred) != inside)
            continue;
        if (found)
            return NULL;
        found = pred;
    }
    return found;
}

IrBlock *ir_loop_preheader(const IrLoops *loops, const IrLoop *loop)
{
    IrBlock *block = only_pred(loops, loop, false);
    return block && block->succs.count == 1 ? block : NULL;
}

IrBlock *ir_loop_latch(const IrLoops *loops, const IrLoop *loop)
{
    return only_pred(loops, loop, true);
}
