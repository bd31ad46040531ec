/* Removes stores that a later one in the block overwrites unread, and stores to local variables that nothing reads.
 *
 *     *p = 0; *p = x;    =>    *p = x;
 */
#include "middle/ir/alias.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

enum { WINDOW = 32 };

/* The latest few stores below the current place, with no read of them in between. */
typedef struct {
    IrLocation items[WINDOW];
    uint32_t count;
} Overwritten;

static bool is_plain_write(const IrInst *inst)
{
    return (inst->op == IR_STORE || inst->op == IR_MEMCPY || inst->op == IR_MEMSET) && !(inst->flags & IR_VOLATILE);
}

static bool is_covered(const Overwritten *later, const IrLocation *location)
{
    for (uint32_t i = 0; i < MIN(later->count, WINDOW); i++) {
        const IrLocation *cover = &later->items[i];
        uint64_t start = (uint64_t)location->offset - (uint64_t)cover->offset;
        if (cover->base == location->base && start <= cover->size && location->size <= cover->size - start)
            return true;
    }
    return false;
}

static void forget_what_is_read(IrAliases *aliases, Overwritten *later, const IrInst *reader)
{
    uint32_t count = opt_synchronises(reader) ? 0 : MIN(later->count, WINDOW);
    later->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!ir_may_read(aliases, reader, &later->items[i]))
            later->items[later->count++] = later->items[i];
}

static bool remove_overwritten(IrAliases *aliases, const IrBlock *block)
{
    Overwritten later;
    bool changed = false;
    later.count = 0;
    for (IrInst *inst = block->last, *previous; inst; inst = previous) {
        previous = inst->prev;
        if (is_plain_write(inst)) {
            IrLocation location = ir_accessed_location(aliases, inst);
            if (is_covered(&later, &location)) {
                ir_remove(inst);
                changed = true;
                continue;
            }
            if (location.size != IR_UNKNOWN_SIZE)
                later.items[later.count++ % WINDOW] = location;
        }
        if (ir_op_is(inst, OP_READS) || inst->flags & IR_VOLATILE)
            forget_what_is_read(aliases, &later, inst);
    }
    return changed;
}

/* Lists the writes through a pointer; fails if anything else is done with it. */
static bool find_only_writes(Arena *scratch, const IrInst *pointer, IrInstVec *writes)
{
    IR_EACH_USE(use, pointer) {
        IrInst *user = use->user;
        if (is_plain_write(user) && use == user->args)
            VEC_PUSH(scratch, writes, user);
        else if ((user->op != IR_PTRADD && user->op != IR_SPACECAST) || !find_only_writes(scratch, user, writes))
            return false;
    }
    return true;
}

bool opt_remove_dead_stores(IrFunc *fn, const PassContext *context)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    IrAliases aliases = {fn, context->scratch, .facts = &facts};
    IrInstVec writes = {0};
    bool changed = false;
    IR_EACH_BLOCK(block, fn)
        changed |= remove_overwritten(&aliases, block);
    IR_EACH_INST(inst, fn->first) {
        uint32_t count = writes.count;
        if (inst->op == IR_ALLOCA && !find_only_writes(context->scratch, inst, &writes))
            writes.count = count;
    }
    for (uint32_t i = 0; i < writes.count; i++)
        ir_remove(writes.items[i]);
    return changed || writes.count;
}
