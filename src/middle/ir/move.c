/* Everything is copied first, with its old pointers. A second round then replaces each pointer, by way of the id of
 * what it points to. */
#include "middle/ir/move.h"

typedef struct {
    Arena *arena;
    IrInst **values; /* the copies, by id */
    IrBlock **blocks;
} Mover;

static IrInst *copy_value(const Mover *m, const IrInst *old)
{
    IrInst *copy = arena_take(m->arena, sizeof *copy + old->arg_capacity * sizeof(IrUse));
    *copy = *old;
    copy->args = (IrUse *)(copy + 1);
    for (uint32_t i = 0; i < old->arg_count; i++)
        copy->args[i] = old->args[i];
    return m->values[old->id] = copy;
}

static IrInst *moved_value(const Mover *m, const IrInst *old)
{
    return old ? m->values[old->id] : NULL;
}

static IrBlock *moved_block(const Mover *m, const IrBlock *old)
{
    return old ? m->blocks[old->id] : NULL;
}

static void mend_uses(const Mover *m, IrInst *value)
{
    const IrUse *old = value->uses;
    IrUse **link = &value->uses;
    for (; old; old = old->next) {
        IrInst *user = moved_value(m, old->user);
        ASSERT(user);
        IrUse *use = &user->args[old - old->user->args];
        *use = (IrUse){value, user, NULL, link};
        *link = use;
        link = &use->next;
    }
}

static void mend_edges(const Mover *m, IrBlockVec *edges)
{
    IrBlock **items = arena_take(m->arena, edges->count * sizeof(IrBlock *));
    for (uint32_t i = 0; i < edges->count; i++)
        items[i] = moved_block(m, edges->items[i]);
    *edges = (IrBlockVec){items, edges->count, edges->count};
}

static void copy_body(const Mover *m, IrFunc *fn)
{
    const IrBlock *old = fn->first;
    IrBlock **next_block = &fn->first;
    for (fn->last = NULL; old; old = old->next) {
        IrBlock *block = m->blocks[old->id] = arena_copy(m->arena, old, sizeof *old);
        block->prev = fn->last;
        fn->last = *next_block = block;
        next_block = &block->next;
        IrInst **next_inst = &block->first;
        block->last = NULL;
        IR_EACH_INST(inst, old) {
            IrInst *copy = copy_value(m, inst);
            copy->block = block;
            copy->prev = block->last;
            block->last = *next_inst = copy;
            next_inst = &copy->next;
        }
    }
}

static void copy_values_outside_blocks(const Mover *m, IrFunc *fn)
{
    fn->params.items = arena_copy(m->arena, fn->params.items, fn->params.count * sizeof(IrParam));
    fn->params.capacity = fn->params.count;
    for (uint32_t i = 0; i < fn->params.count; i++)
        fn->params.items[i].value = copy_value(m, fn->params.items[i].value);
    IrInstVec constants = {0};
    VEC_RESERVE(m->arena, &constants, fn->constants.count);
    for (uint32_t i = 0; i < fn->constants.count; i++)
        VEC_PUSH(m->arena, &constants, copy_value(m, fn->constants.items[i]));
    fn->constants = constants;
}

static void move_constant_index(const Mover *m, IrFunc *fn)
{
    Map *index = &fn->constant_index;
    index->entries = arena_copy(m->arena, index->entries, index->capacity * sizeof(MapEntry));
    for (uint32_t i = 0; i < index->capacity; i++)
        index->entries[i].value = moved_value(m, index->entries[i].value);
    for (uint32_t i = 0; i < fn->constants.count; i++)
        fn->constants.items[i]->next = moved_value(m, fn->constants.items[i]->next);
}

static void move_details(Arena *arena, IrFunc *fn)
{
    const IrDetail **details = arena_take(arena, fn->details.count * sizeof(IrDetail *));
    for (uint32_t i = 0; i < fn->details.count; i++) {
        IrDetail *detail = arena_copy(arena, fn->details.items[i], sizeof *detail);
        detail->name = detail->name ? arena_text(arena, detail->name, strlen(detail->name)) : NULL;
        detail->parts.items = arena_copy(arena, detail->parts.items, detail->parts.count * sizeof(IrPart));
        detail->parts.capacity = detail->parts.count;
        details[i] = detail;
    }
    fn->details.items = details;
    fn->details.capacity = fn->details.count;
}

void ir_move_body(IrFunc *fn, Arena *arena, Arena *scratch)
{
    Mover m = {arena, ARENA_ARRAY(scratch, IrInst *, fn->value_ids), ARENA_ARRAY(scratch, IrBlock *, fn->block_ids)};
    fn->arena = arena;
    copy_values_outside_blocks(&m, fn);
    copy_body(&m, fn);
    move_constant_index(&m, fn);
    move_details(arena, fn);
    for (uint32_t i = 0; i < fn->params.count; i++)
        mend_uses(&m, fn->params.items[i].value);
    for (uint32_t i = 0; i < fn->constants.count; i++)
        mend_uses(&m, fn->constants.items[i]);
    IR_EACH_BLOCK(block, fn) {
        mend_edges(&m, &block->preds);
        mend_edges(&m, &block->succs);
        IR_EACH_INST(inst, block)
            mend_uses(&m, inst);
    }
}
