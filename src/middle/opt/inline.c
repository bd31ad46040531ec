/* Inlining. A call costs far more on a GPU than on a CPU, and hides address spaces, so every call goes unless it is
 * recursive, indirect or to a __noinline__ function. Callees are finished and tidied first, so each is worked on once.
 */
#include "middle/ir/dominators.h"
#include "middle/ir/move.h"
#include "middle/opt/calls.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

/* In instructions. A function that calls the next one twice, many levels deep, must not double at each level. */
enum {
    TINY_FUNCTION = 16,
    SMALL_FUNCTION = 40,
    LARGE_FUNCTION = 4000,
    LARGE_FUNCTION_OF_LOCALS = 8000,
    LARGE_FORCED_FUNCTION = 30000,
    LARGEST_CALLER = 200000,
    WORTH_MOVING = 1000
};
enum { MAX_ROUNDS = 36, MAX_RECURSIONS = 64 };

typedef struct {
    uint32_t number, lowest; /* for Tarjan's search for cycles of calls; 0 until found */
    uint32_t size, call_count;
    bool is_on_stack, is_recursive, is_finished;
    IrBlockVec order;
} Callee;

typedef struct {
    const PassContext *context;
    Callee *callees;
    VEC(IrFunc *) stack;
    uint32_t found, recursions_left;
    Arena work, body; /* for one function */
} Inliner;

static bool has_constant_arguments(const IrInst *call)
{
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (ir_arg(call, i)->op != IR_CONST)
            return false;
    return call->arg_count > 1;
}

/* With constant arguments, as in a logarithm written for constexpr, the recursion usually folds away. */
static bool should_follow_recursion(Inliner *inliner, const IrInst *call, const Callee *callee)
{
    if (!inliner->context->optimise || callee->size > SMALL_FUNCTION || !inliner->recursions_left ||
        !has_constant_arguments(call))
        return false;
    inliner->recursions_left--;
    return true;
}

/* Such a variable has to stay in scratch memory unless the call is inlined. */
static bool passes_local_variable(const IrInst *call)
{
    for (uint32_t i = 1; i < call->arg_count; i++) {
        const IrInst *pointer = ir_arg(call, i);
        while (pointer->op == IR_PTRADD || pointer->op == IR_SPACECAST)
            pointer = ir_arg(pointer, 0);
        if (pointer->op == IR_ALLOCA)
            return true;
    }
    return false;
}

static bool should_inline(Inliner *inliner, const IrInst *call, uint32_t caller_size)
{
    const IrFunc *fn = call_direct_callee(call);
    const Callee *callee = fn ? &inliner->callees[fn->index] : NULL;
    if (!callee || !callee->is_finished || fn->is_kernel || fn->inlining == IR_INLINE_NEVER || !call_fits(call, fn))
        return false;
    if (callee->is_recursive)
        return should_follow_recursion(inliner, call, callee);
    bool is_forced = fn->inlining == IR_INLINE_ALWAYS;
    if (!is_forced && !inliner->context->optimise)
        return false;
    if (callee->size <= TINY_FUNCTION || callee->call_count == 1)
        return true;
    uint32_t largest = passes_local_variable(call) ? LARGE_FUNCTION_OF_LOCALS : LARGE_FUNCTION;
    return caller_size + callee->size <= LARGEST_CALLER &&
           callee->size <= (is_forced ? LARGE_FORCED_FUNCTION : largest);
}

/* From the last call to the first, so that splitting a block moves each instruction once. */
static bool inline_calls(Inliner *inliner, IrFunc *fn)
{
    IrInstVec calls = {0};
    uint32_t size = fn->value_ids;
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (should_inline(inliner, inst, size)) {
                VEC_PUSH(&inliner->work, &calls, inst);
                size += inliner->callees[call_direct_callee(inst)->index].size;
            }
        }
    }
    opt_gather_allocas(fn);
    for (uint32_t i = calls.count; i--;)
        call_inline(calls.items[i], inliner->callees[call_direct_callee(calls.items[i])->index].order, inliner->context,
                    &inliner->work);
    return calls.count;
}

static bool has_indirect_call(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_CALL && !call_direct_callee(inst))
                return true;
    return false;
}

/* Roughly, if all its calls were inlined. */
static uint64_t inlined_size(const Inliner *inliner, const IrFunc *fn)
{
    uint64_t size = fn->value_ids;
    for (uint32_t i = 0; i < fn->constants.count; i++)
        if (fn->constants.items[i]->op == IR_FUNC)
            IR_EACH_USE(use, fn->constants.items[i])
                size += inliner->callees[fn->constants.items[i]->as.func->index].size;
    return size;
}

static void finish(Inliner *inliner, IrFunc *fn)
{
    Callee *callee = &inliner->callees[fn->index];
    PassContext context = *inliner->context;
    context.scratch = &inliner->work;
    inliner->recursions_left = MAX_RECURSIONS;
    /* Tidying throws most of what is inlined away, so only the rest goes to the module's memory. */
    Arena *home = fn->arena;
    if (ir_may_move(fn) && inlined_size(inliner, fn) > WORTH_MOVING)
        fn->arena = &inliner->body;
    inline_calls(inliner, fn);
    ir_remove_unreachable_blocks(fn, context.scratch);
    /* Tidying can turn an indirect call into a direct one, and arguments into constants. */
    for (uint32_t round = 1; context.optimise; round++) {
        opt_tidy(fn, &context);
        /* An object that a virtual call lets escape stays in memory, so its table is found by forwarding the store. */
        if (has_indirect_call(fn) && pass_run(&context, opt_number_values, fn))
            opt_tidy(fn, &context);
        if (round == MAX_ROUNDS || !inline_calls(inliner, fn))
            break;
    }
    if (callee->is_recursive && context.optimise && pass_run(&context, opt_loop_tail_calls, fn))
        callee->is_recursive = false;
    if (fn->arena != home)
        ir_move_body(fn, home, &inliner->work);
    arena_reset(&inliner->body);
    arena_reset(&inliner->work);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            callee->size++;
    callee->order = ir_block_order(fn, inliner->context->scratch);
    callee->is_finished = true;
}

static void visit(Inliner *inliner, IrFunc *fn);

/* A function whose address is taken counts as called, since it may be once the pointer is known. */
static void visit_target(Inliner *inliner, Callee *caller, IrFunc *fn)
{
    Callee *target = &inliner->callees[fn->index];
    if (!fn->first)
        return;
    if (!target->number)
        visit(inliner, fn);
    if (target->is_on_stack) {
        caller->lowest = MIN(caller->lowest, target->lowest);
        caller->is_recursive = true;
    }
}

static void visit(Inliner *inliner, IrFunc *fn)
{
    Callee *callee = &inliner->callees[fn->index];
    callee->number = callee->lowest = ++inliner->found;
    callee->is_on_stack = true;
    VEC_PUSH(inliner->context->scratch, &inliner->stack, fn);
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (value->op == IR_FUNC && value->uses)
            visit_target(inliner, callee, value->as.func);
    }
    finish(inliner, fn);
    while (callee->lowest == callee->number && callee->is_on_stack)
        inliner->callees[VEC_POP(&inliner->stack)->index].is_on_stack = false;
}

static void count_calls(Inliner *inliner, const IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++)
        if (fn->constants.items[i]->op == IR_FUNC)
            IR_EACH_USE(use, fn->constants.items[i])
                inliner->callees[fn->constants.items[i]->as.func->index].call_count++;
}

bool opt_inline(IrModule *module, const PassContext *context)
{
    Inliner inliner = {.context = context, .callees = ARENA_ARRAY(context->scratch, Callee, module->funcs.count)};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        count_calls(&inliner, module->funcs.items[i]);
    /* Kernels go last, so that what they reach through tables of pointers is ready. */
    for (int kernels = 0; kernels < 2; kernels++) {
        for (uint32_t i = 0; i < module->funcs.count; i++) {
            IrFunc *fn = module->funcs.items[i];
            if (fn->first && fn->is_kernel == kernels && !inliner.callees[i].number)
                visit(&inliner, fn);
        }
    }
    arena_free(&inliner.work);
    arena_free(&inliner.body);
    return true;
}
