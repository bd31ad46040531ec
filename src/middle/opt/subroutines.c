/* A frame holds a copy's locals, and then the values that it saves during a call. The stack grows upwards. */
#include "middle/opt/subroutines.h"

#include "middle/ir/dominators.h"
#include "middle/ir/resume.h"
#include "middle/opt/calls.h"
#include "middle/opt/edit.h"

struct Subroutine {
    IrBlock *entry;
    IrInstVec parameters;        /* phis, as the next two are */
    IrInst *base, *number;       /* where its frame starts in the stack, and which call it serves */
    IrInst *result, *final_base; /* at the exit */
    IrInstVec locals;
    uint32_t local_bytes, frame_bytes;
};

typedef struct SubroutineCall {
    IrInst *call;
    Subroutine *caller, *callee;
    IrInst *base;   /* the caller's, just before the call */
    IrBlock *after; /* if the call has a result, this starts with a phi for it */
} Call;

typedef struct {
    Subroutines *all;
    IrInst *stack;
    uint32_t align;
    IrRestored restored;
} Linker;

/* The copy is an inlined call between its entry and its exit. */
static void copy_body(const Subroutines *all, Subroutine *copy, IrFunc *callee)
{
    IrFunc *kernel = all->kernel;
    Arena *scratch = all->context->scratch;
    IrBuilder b = ir_builder_at_end(copy->entry, callee->loc);
    IrInst *call = ir_convert(&b, IR_CALL, IR_VOID, ir_func_address(kernel, callee)), *old_start = kernel->first->first;
    call->type = callee->result;
    for (uint32_t i = 0; i < callee->params.count; i++) {
        VEC_PUSH(scratch, &copy->parameters, ir_phi(copy->entry, callee->params.items[i].value->type, b.loc));
        ir_add_arg(kernel, call, VEC_LAST(&copy->parameters));
    }
    IrInst *result_user = call->type == IR_VOID ? NULL : ir_unary(&b, IR_BITCAST, call);
    copy->final_base = ir_binary_const(&b, IR_ADD, copy->base, 0);
    ir_build(&b, IR_SWITCH, IR_VOID, 1, &copy->number);
    call_inline(call, ir_block_order(callee, scratch), all->context, scratch);
    if (result_user) {
        copy->result = ir_arg(result_user, 0);
        ir_remove(result_user);
    }
    for (IrInst *local = kernel->first->first; local != old_start; local = local->next)
        VEC_PUSH(scratch, &copy->locals, local);
}

Subroutine *subroutine_for(Subroutines *all, IrFunc *callee, IrBlock **first)
{
    Arena *scratch = all->context->scratch;
    Subroutine *copy = map_get(&all->by_callee, callee->index);
    *first = NULL;
    if (copy)
        return copy;
    copy = *map_slot(scratch, &all->by_callee, callee->index) = ARENA_NEW(scratch, Subroutine);
    VEC_PUSH(scratch, &all->copies, copy);
    *first = copy->entry = ir_add_block(all->kernel, NULL);
    copy->base = ir_phi(copy->entry, IR_I32, callee->loc);
    copy->number = ir_phi(copy->entry, IR_I32, callee->loc);
    copy_body(all, copy, callee);
    return copy;
}

/* For now control passes straight on, so that liveness is that of the function as it was written. */
void subroutine_call(Subroutines *all, IrInst *call, Subroutine *caller, Subroutine *callee)
{
    IrBuilder b = ir_builder_before(call);
    IrInst *base = caller ? ir_binary_const(&b, IR_ADD, caller->base, 0) : ir_const(b.fn, IR_I32, 0);
    IrBlock *after = ir_split_block(call->next);
    b.before = NULL;
    ir_jump(&b, after);
    if (call->uses) {
        IrInst *result = ir_phi(after, call->type, call->loc);
        ir_replace_uses(call, result);
        ir_add_arg(b.fn, result, ir_undef(b.fn, call->type));
    }
    VEC_PUSH(all->context->scratch, &all->calls, ((Call){call, caller, callee, base, after}));
}

static IrInst *address_at(const Linker *linker, IrBuilder *b, IrInst *base, uint32_t offset)
{
    return ir_binary(b, IR_PTRADD, linker->stack, ir_binary_const(b, IR_ADD, base, offset));
}

static void move_locals(const Linker *linker, Subroutine *copy)
{
    IrBuilder b = ir_builder_before(ir_first_after_phis(copy->entry));
    for (uint32_t i = 0; i < copy->locals.count; i++) {
        IrInst *local = copy->locals.items[i];
        uint32_t offset = (uint32_t)align_up(copy->local_bytes, local->as.slot.align);
        copy->local_bytes = offset + local->as.slot.size;
        ir_replace(local, address_at(linker, &b, copy->base, offset));
    }
    copy->frame_bytes = (uint32_t)align_up(copy->local_bytes, linker->align);
}

static IrType stored_type(const IrInst *value)
{
    return value->type == IR_I1 ? IR_I8 : value->type;
}

/* Saves the values before the call, and restores them after it. Returns the size of the caller's frame meanwhile. */
static uint32_t keep_across(Linker *linker, const Call *call, const IrInstVec *live)
{
    uint32_t end = call->caller ? call->caller->local_bytes : 0;
    IrBuilder before = ir_builder_before(call->call), after = ir_builder_before(ir_first_after_phis(call->after));
    IrInst *base = ir_binary_const(&after, IR_SUB, call->callee->final_base, 0);
    for (uint32_t i = 0; i < live->count; i++) {
        IrInst *value = live->items[i];
        IrType type = stored_type(value);
        uint32_t bytes = ir_type_bytes(type), offset = (uint32_t)align_up(end, bytes);
        end = offset + bytes;
        ir_store(&before, address_at(linker, &before, call->base, offset), ir_convert(&before, IR_ZEXT, type, value),
                 bytes);
        IrInst *copy = ir_load(&after, type, address_at(linker, &after, base, offset), bytes);
        ir_note_restored(&linker->restored, value, call->after, ir_convert(&after, IR_TRUNC, value->type, copy));
    }
    end = (uint32_t)align_up(end, linker->align);
    ir_set_arg(base, 1, ir_const(after.fn, IR_I32, end));
    return end;
}

static void join(const Call *call, uint32_t frame_bytes)
{
    const Subroutine *callee = call->callee;
    IrBuilder b = ir_builder_before(call->call);
    IrInst *number = ir_const(b.fn, IR_I32, callee->entry->preds.count);
    IrBlock *exit = callee->final_base->block;
    ir_redirect_edge(b.block, 0, callee->entry);
    ir_add_arg(b.fn, callee->base, ir_binary_const(&b, IR_ADD, call->base, frame_bytes));
    ir_add_arg(b.fn, callee->number, number);
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        ir_add_arg(b.fn, callee->parameters.items[i], ir_arg(call->call, i + 1));
    ir_remove(call->call);

    if (exit->succs.count)
        ir_add_arg(b.fn, exit->last, number);
    ir_add_edge(exit, call->after);
    IR_EACH_PHI(result, call->after)
        ir_add_arg(b.fn, result, callee->result);
}

static void check_for_room(const Linker *linker, const Subroutine *copy)
{
    IrInst *start = ir_first_after_phis(copy->entry);
    IrBuilder b = ir_builder_at_end(copy->entry, start->loc);
    IrBlock *body = ir_split_block(start), *overflow = ir_add_block(b.fn, copy->entry);
    IrInst *highest = ir_const(b.fn, IR_I32, linker->stack->as.slot.size - copy->frame_bytes);
    ir_branch(&b, ir_compare(&b, IR_GREATER, copy->base, highest), overflow, body);
    b.block = overflow;
    ir_build(&b, IR_TRAP, IR_VOID, 0, NULL);
}

/* What the kernel's first block defines is there wherever a lane goes. */
static IrInstVec *find_live_values(const Subroutines *all)
{
    Arena *scratch = all->context->scratch;
    bool *is_asked = ARENA_ARRAY(scratch, bool, all->kernel->block_ids);
    IrBlockVec sources = {0};
    for (uint32_t i = 0; i < all->calls.count; i++)
        is_asked[all->calls.items[i].after->id] = true;
    for (IrBlock *block = all->kernel->first->next; block; block = block->next)
        VEC_PUSH(scratch, &sources, block);
    return ir_live_values(all->kernel, &sources, is_asked, scratch);
}

static uint32_t strictest_alignment(const Subroutines *all)
{
    uint32_t align = 8;
    for (uint32_t i = 0; i < all->copies.count; i++)
        for (uint32_t k = 0; k < all->copies.items[i]->locals.count; k++)
            align = MAX(align, all->copies.items[i]->locals.items[k]->as.slot.align);
    return align;
}

void subroutines_finish(Subroutines *all)
{
    IrBuilder b = ir_builder_before(all->kernel->first->first);
    Linker linker = {all, .align = strictest_alignment(all), .restored = {.scratch = all->context->scratch}};
    linker.stack = ir_alloca(&b, 0, linker.align);
    for (uint32_t i = 0; i < all->copies.count; i++)
        move_locals(&linker, all->copies.items[i]);

    const IrInstVec *live = find_live_values(all);
    uint32_t kernel_bytes = 0;
    for (uint32_t i = 0; i < all->calls.count; i++) {
        const Call *call = &all->calls.items[i];
        uint32_t bytes = keep_across(&linker, call, &live[call->after->id]);
        uint32_t *most = call->caller ? &call->caller->frame_bytes : &kernel_bytes;
        *most = MAX(*most, bytes);
        join(call, bytes);
    }
    ir_use_restored(&linker.restored);

    uint64_t size = (uint64_t)kernel_bytes + (all->is_recursive ? SUBROUTINE_STACK_BYTES : 0);
    for (uint32_t i = 0; i < all->copies.count; i++)
        size += all->copies.items[i]->frame_bytes;
    linker.stack->as.slot.size = (uint32_t)MIN(size, INT32_MAX);
    for (uint32_t i = 0; all->is_recursive && i < all->copies.count; i++)
        check_for_room(&linker, all->copies.items[i]);
}
