/* exits.c - turns `exit`, which ends a thread wherever it is, into returns.
 *
 * The lanes of a wave share their calls, so one lane cannot simply stop inside a callee. Each function that may exit
 * gets a first parameter more: the address of a flag in the kernel's frame. Its callers test the flag, and pass it on:
 *
 *     void f() { ...; exit; }               void f(bool *gone) { ...; *gone = true; return; }
 *     kernel() { f(); rest; }       =>      kernel() { bool gone = false; f(&gone); if (gone) return; rest; }
 *
 * Once the calls are inlined, the flag is an ordinary local and folds away. It needs the whole program. */
#include "middle/ir/build.h"
#include "middle/opt/opt.h"

typedef VEC(IrFunc *) FuncVec;

typedef struct {
    Arena *scratch;
    /* These go by a function's index. The place after the last stands for whatever a pointer may call. */
    bool *may_exit, *has_address_taken;
    FuncVec *callers;
    uint32_t unknown;
    FuncVec found;
} Exits;

static bool has_exit(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn)
        if (block->last->op == IR_EXIT)
            return true;
    return false;
}

static uint32_t callee_index(const Exits *exits, const IrInst *call)
{
    const IrInst *callee = ir_arg(call, 0);
    return callee->op == IR_FUNC ? callee->as.func->index : exits->unknown;
}

static void note_calls(Exits *exits, IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            if (inst->op == IR_CALL)
                VEC_PUSH(exits->scratch, &exits->callers[callee_index(exits, inst)], fn);
            for (uint32_t i = inst->op == IR_CALL; i < inst->arg_count; i++)
                if (ir_arg(inst, i)->op == IR_FUNC)
                    exits->has_address_taken[ir_arg(inst, i)->as.func->index] = true;
        }
    }
}

static void note_pointers(Exits *exits, const IrGlobal *global)
{
    for (uint32_t i = 0; i < global->pointers.count; i++)
        if (global->pointers.items[i].func)
            exits->has_address_taken[global->pointers.items[i].func->index] = true;
}

static void mark(Exits *exits, IrFunc *fn)
{
    if (!exits->may_exit[fn->index])
        VEC_PUSH(exits->scratch, &exits->found, fn);
    exits->may_exit[fn->index] = true;
}

static void mark_callers(Exits *exits, uint32_t callee)
{
    for (uint32_t i = 0; i < exits->callers[callee].count; i++)
        mark(exits, exits->callers[callee].items[i]);
}

/* If one function that a pointer may lead to takes the flag, all must, since they are called alike. */
static void mark_pointer_calls(Exits *exits, const IrModule *module)
{
    exits->may_exit[exits->unknown] = true;
    mark_callers(exits, exits->unknown);
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (exits->has_address_taken[i])
            mark(exits, module->funcs.items[i]);
}

static void find_all_that_may_exit(Exits *exits, const IrModule *module)
{
    for (uint32_t i = 0; i < module->funcs.count; i++)
        note_calls(exits, module->funcs.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        note_pointers(exits, module->globals.items[i]);
    for (uint32_t i = 0; i < exits->found.count; i++) {
        uint32_t index = exits->found.items[i]->index;
        mark_callers(exits, index);
        if (exits->has_address_taken[index] && !exits->may_exit[exits->unknown])
            mark_pointer_calls(exits, module);
    }
}

/* Rewriting. */

static IrInst *add_flag(IrFunc *fn)
{
    if (fn->is_kernel) {
        IrBuilder b = ir_builder_before(fn->first->first);
        IrInst *slot = ir_alloca(&b, 1, 1);
        ir_store(&b, slot, ir_const(fn, IR_I8, 0), 1);
        return slot;
    }
    IrParam flag = *ir_add_param(fn, IR_PTR_PRIVATE), *params = fn->params.items;
    memmove(params + 1, params, (fn->params.count - 1) * sizeof *params);
    params[0] = flag;
    for (uint32_t i = 0; i < fn->params.count; i++)
        params[i].value->as.index = i;
    return flag.value;
}

static void build_return(IrBuilder *b)
{
    IrInst *result = b->fn->result == IR_VOID ? NULL : ir_const(b->fn, b->fn->result, 0);
    ir_build(b, IR_RETURN, IR_VOID, result != NULL, &result);
}

static void rewrite_exit(IrInst *exit, IrInst *flag)
{
    IrBuilder b = ir_builder_at_end(exit->block, exit->loc);
    ir_remove(exit);
    ir_store(&b, flag, ir_const(b.fn, IR_I8, 1), 1);
    build_return(&b);
}

static void rewrite_call(IrInst *call, IrInst *flag)
{
    IrFunc *fn = call->block->func;
    ir_add_arg(fn, call, flag);
    for (uint32_t i = call->arg_count - 1; i > 1; i--)
        ir_set_arg(call, i, ir_arg(call, i - 1));
    ir_set_arg(call, 1, flag);

    IrBlock *rest = ir_split_block(call->next), *leave = ir_add_block(fn, NULL);
    IrBuilder b = ir_builder_at_end(call->block, call->loc);
    ir_branch(&b, ir_compare(&b, IR_NOT_EQUAL, ir_load(&b, IR_I8, flag, 1), ir_const(fn, IR_I8, 0)), leave, rest);
    b.block = leave;
    build_return(&b);
}

/* From the last to the first, so that splitting a block moves each instruction once. */
static void rewrite(const Exits *exits, IrFunc *fn)
{
    IrInstVec sites = {0};
    IrInst *flag = add_flag(fn);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->op == IR_EXIT || (inst->op == IR_CALL && exits->may_exit[callee_index(exits, inst)]))
                VEC_PUSH(exits->scratch, &sites, inst);
    for (uint32_t i = sites.count; i--;) {
        if (sites.items[i]->op == IR_EXIT)
            rewrite_exit(sites.items[i], flag);
        else
            rewrite_call(sites.items[i], flag);
    }
}

bool opt_lower_exits(IrModule *module, const PassContext *context)
{
    uint32_t count = module->funcs.count;
    Exits exits = {.scratch = context->scratch, .unknown = count};
    exits.may_exit = ARENA_ARRAY(exits.scratch, bool, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (has_exit(module->funcs.items[i]))
            mark(&exits, module->funcs.items[i]);
    if (!exits.found.count)
        return false;
    exits.has_address_taken = ARENA_ARRAY(exits.scratch, bool, count);
    exits.callers = ARENA_ARRAY(exits.scratch, FuncVec, count + 1);
    find_all_that_may_exit(&exits, module);
    for (uint32_t i = 0; i < exits.found.count; i++)
        rewrite(&exits, exits.found.items[i]);
    return true;
}
