/* A wave is in one function at a time, so a lane that waits inside a call would hold up the lanes outside it. This pass
 * therefore makes every function that waits or meets part of the kernels that reach it, __noinline__ or not.
 *
 * A call through a pointer first becomes a choice among the functions that it could mean. A direct call is inlined,
 * unless it is recursive or the kernel would grow too much. What is left becomes a subroutine. */
#include "middle/ir/waits.h"
#include "middle/opt/calls.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"
#include "middle/opt/subroutines.h"

/* What a function does, itself or through its calls. */
enum {
    POLLS = 1,
    NEEDS_TURNS = 2,                    /* it has a wait or a meeting */
    NEEDS_WARP = 4,                     /* it has an aligned operation, for which lanes that take turns must gather */
    ABSORBED = NEEDS_TURNS | NEEDS_WARP /* into a kernel that needs turns */
};

/* In instructions. */
enum { MOST_GROWTH = 30000 };

typedef VEC(IrFunc *) FuncVec;

typedef struct {
    unsigned traits;
    uint32_t size;
    FuncVec callees;
    bool has_address_taken;
    enum { UNKNOWN, RECURSIVE, NOT_RECURSIVE } recursion;
} Summary;

typedef struct {
    IrInst *call;
    Subroutine *caller; /* NULL in the kernel's own code */
} Pending;

typedef struct {
    IrModule *module;
    const PassContext *context;
    Arena *scratch;
    Summary *summaries;
    FuncVec pointees; /* the functions whose address is taken */

    /* For one kernel. */
    VEC(Pending) pending;
    uint32_t growth;
    Subroutines subroutines;
} Absorber;

static Summary *summary_of(const Absorber *a, const IrFunc *fn)
{
    return &a->summaries[fn->index];
}

/* Who calls whom. */

static void note_pointee(Absorber *a, IrFunc *fn)
{
    if (fn && !fn->is_kernel && !summary_of(a, fn)->has_address_taken) {
        summary_of(a, fn)->has_address_taken = true;
        VEC_PUSH(a->scratch, &a->pointees, fn);
    }
}

static void find_pointees(Absorber *a)
{
    for (uint32_t i = 0; i < a->module->globals.count; i++)
        for (uint32_t k = 0; k < a->module->globals.items[i]->pointers.count; k++)
            note_pointee(a, a->module->globals.items[i]->pointers.items[k].func);
    for (uint32_t i = 0; i < a->module->funcs.count; i++) {
        const IrInstVec *constants = &a->module->funcs.items[i]->constants;
        for (uint32_t k = 0; k < constants->count; k++)
            if (constants->items[k]->op == IR_FUNC)
                IR_EACH_USE(use, constants->items[k])
                    if (use->user->op != IR_CALL || use != use->user->args)
                        note_pointee(a, use->value->as.func);
    }
}

static FuncVec possible_callees(const Absorber *a, const IrInst *call)
{
    FuncVec found = {0};
    IrFunc *direct = call_direct_callee(call);
    for (uint32_t i = 0; i < (direct ? 1 : a->pointees.count); i++) {
        IrFunc *fn = direct ? direct : a->pointees.items[i];
        if (fn->first && !fn->is_kernel && call_fits(call, fn))
            VEC_PUSH(a->scratch, &found, fn);
    }
    return found;
}

static bool may_reach(const Absorber *a, const IrInst *call, unsigned traits)
{
    FuncVec callees = possible_callees(a, call);
    for (uint32_t i = 0; i < callees.count; i++)
        if (summary_of(a, callees.items[i])->traits & traits)
            return true;
    return false;
}

static bool is_recursive(const Absorber *a, IrFunc *fn)
{
    Summary *summary = summary_of(a, fn);
    if (summary->recursion == UNKNOWN) {
        bool *is_reached = ARENA_ARRAY(a->scratch, bool, a->module->funcs.count);
        FuncVec pending = {0};
        for (const IrFunc *caller = fn; caller; caller = pending.count ? VEC_POP(&pending) : NULL) {
            const FuncVec *callees = &summary_of(a, caller)->callees;
            for (uint32_t i = 0; i < callees->count; i++) {
                if (!is_reached[callees->items[i]->index])
                    VEC_PUSH(a->scratch, &pending, callees->items[i]);
                is_reached[callees->items[i]->index] = true;
            }
        }
        summary->recursion = is_reached[fn->index] ? RECURSIVE : NOT_RECURSIVE;
    }
    return summary->recursion == RECURSIVE;
}

/* Traits. */

/* A lock-free function is like an atomic: a program may wait for its result, as for malloc to succeed. */
static bool polls_by_result(const IrInst *inst)
{
    const IrFunc *callee = call_direct_callee(inst);
    return callee && callee->is_lock_free && inst->uses;
}

static unsigned traits_of(const IrInst *inst)
{
    if (ir_named_lanes(inst) || (inst->op == IR_NAMED_BARRIER && !ir_is_const(ir_arg(inst, 1), 0)))
        return NEEDS_TURNS;
    if (ir_op_is(inst, OP_ALIGNED))
        return NEEDS_WARP;
    return ir_polls(inst) || polls_by_result(inst) || inst->op == IR_FENCE ? POLLS : 0;
}

static void summarise(Absorber *a, const IrFunc *fn)
{
    Summary *summary = summary_of(a, fn);
    if (fn->is_lock_free)
        return;
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            FuncVec callees = inst->op == IR_CALL ? possible_callees(a, inst) : (FuncVec){0};
            for (uint32_t i = 0; i < callees.count; i++)
                VEC_PUSH(a->scratch, &summary->callees, callees.items[i]);
            summary->traits |= traits_of(inst);
            summary->size++;
        }
    }
}

static void spread_traits(const Absorber *a)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = a->module->funcs.count; i--;) {
            Summary *caller = &a->summaries[i];
            unsigned before = caller->traits;
            for (uint32_t k = 0; k < caller->callees.count; k++)
                caller->traits |= summary_of(a, caller->callees.items[k])->traits;
            changed |= caller->traits != before;
        }
    }
}

static void mark_polling_calls(const Absorber *a, const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_CALL && (polls_by_result(inst) || may_reach(a, inst, POLLS)))
                inst->flags |= IR_VOLATILE;
}

static void find_traits(Absorber *a)
{
    find_pointees(a);
    for (uint32_t i = 0; i < a->module->funcs.count; i++)
        summarise(a, a->module->funcs.items[i]);
    spread_traits(a);
    for (uint32_t i = 0; i < a->module->funcs.count; i++) {
        const IrFunc *fn = a->module->funcs.items[i];
        if (a->summaries[i].callees.count)
            mark_polling_calls(a, fn);
        if ((!fn->is_kernel || a->summaries[i].traits & NEEDS_WARP) && ir_has_wait(fn, a->scratch))
            a->summaries[i].traits |= NEEDS_TURNS;
    }
    spread_traits(a);
}

/* Absorbing. */

static void find_calls(Absorber *a, IrBlock *first, const IrBlock *end, Subroutine *caller)
{
    for (const IrBlock *block = first; block != end; block = block->next)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_CALL && may_reach(a, inst, ABSORBED))
                VEC_PUSH(a->scratch, &a->pending, ((Pending){inst, caller}));
}

/* Puts `if (pointer == &callee) callee(...); else` ahead of the call, and returns the new call. */
static IrInst *try_callee(IrInst *call, IrFunc *callee)
{
    IrBuilder b = ir_builder_at_end(call->block, call->loc);
    IrBlock *after = ir_split_block(call->next), *otherwise = ir_split_block(call),
            *chosen = ir_add_block(b.fn, b.block);
    IrInst *address = ir_func_address(b.fn, callee);
    ir_branch(&b, ir_compare(&b, IR_EQUAL, ir_arg(call, 0), address), chosen, otherwise);
    b.block = chosen;
    IrInst *direct = ir_build(&b, IR_CALL, call->type, 1, &address);
    for (uint32_t i = 1; i < call->arg_count; i++)
        ir_add_arg(b.fn, direct, ir_arg(call, i));
    ir_jump(&b, after);
    b.block = otherwise;
    ir_jump(&b, after);
    if (call->uses) {
        IrInst *result = ir_phi(after, call->type, call->loc);
        ir_replace_uses(call, result);
        ir_add_arg(b.fn, result, direct);
        ir_add_arg(b.fn, result, call);
    }
    return direct;
}

static void absorb(Absorber *a, Pending pending)
{
    IrFunc *callee = call_direct_callee(pending.call);
    IrBlock *block = pending.call->block;
    if (!callee) {
        FuncVec callees = possible_callees(a, pending.call);
        for (uint32_t i = 0; i < callees.count; i++)
            if (summary_of(a, callees.items[i])->traits & ABSORBED)
                VEC_PUSH(a->scratch, &a->pending,
                         ((Pending){try_callee(pending.call, callees.items[i]), pending.caller}));
    } else if (!is_recursive(a, callee) && a->growth + summary_of(a, callee)->size <= MOST_GROWTH) {
        a->growth += summary_of(a, callee)->size;
        const IrBlock *rest = call_inline(pending.call, ir_block_order(callee, a->scratch), a->context, a->scratch);
        find_calls(a, block->next, rest, pending.caller);
    } else {
        Subroutine *copy = subroutine_for(&a->subroutines, callee, &block);
        find_calls(a, block, NULL, copy);
        subroutine_call(&a->subroutines, pending.call, pending.caller, copy);
        a->subroutines.is_recursive |= is_recursive(a, callee);
    }
}

/* Lanes that share a subroutine no longer rejoin where the source says, so they must wait for each other. */
static void turn_aligned_into_meetings(IrFunc *kernel)
{
    IrInst *whole_warp = ir_const(kernel, IR_I32, UINT32_MAX);
    IR_EACH_BLOCK(block, kernel) {
        IR_EACH_INST(inst, block) {
            IrBuilder b = ir_builder_before(inst);
            if (ir_is_aligned(inst))
                ir_among(ir_op_is(inst, OP_MEETS) ? inst : ir_build(&b, IR_WARP_SYNC, IR_VOID, 0, NULL), whole_warp);
        }
    }
}

static bool absorb_into(Absorber *a, IrFunc *kernel)
{
    a->growth = 0;
    a->subroutines = (Subroutines){.kernel = kernel, .context = a->context};
    find_calls(a, kernel->first, NULL, NULL);
    if (!a->pending.count)
        return false;
    opt_gather_allocas(kernel);
    while (a->pending.count)
        absorb(a, VEC_POP(&a->pending));
    if (a->subroutines.calls.count) {
        subroutines_finish(&a->subroutines);
        turn_aligned_into_meetings(kernel);
    }
    Arena work = {0};
    PassContext context = *a->context;
    context.scratch = &work;
    ir_remove_unreachable_blocks(kernel, &work);
    if (context.optimise)
        opt_tidy(kernel, &context);
    arena_free(&work);
    return true;
}

bool opt_absorb_calls(IrModule *module, const PassContext *context)
{
    bool has_callee = false, changed = false;
    for (uint32_t i = 0; i < module->funcs.count; i++)
        has_callee |= !module->funcs.items[i]->is_kernel;
    if (!has_callee)
        return false;
    Absorber a = {module, context, context->scratch,
                  .summaries = ARENA_ARRAY(context->scratch, Summary, module->funcs.count)};
    find_traits(&a);
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (module->funcs.items[i]->is_kernel && a.summaries[i].traits & NEEDS_TURNS)
            changed |= absorb_into(&a, module->funcs.items[i]);
    if (changed)
        opt_remove_unused(module, context);
    return changed;
}
