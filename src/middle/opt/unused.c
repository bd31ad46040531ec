/* Drops the functions and variables that no kernel, and nothing that the host can name, leads to.
 * The module is the whole program by now, so external linkage alone keeps nothing. */
#include "middle/opt/opt.h"

typedef struct {
    Arena *scratch;
    bool *func_is_used, *global_is_used;
    VEC(const IrFunc *) funcs;
    VEC(const IrGlobal *) globals;
} Search;

static void reach_func(Search *search, const IrFunc *fn)
{
    if (!search->func_is_used[fn->index])
        VEC_PUSH(search->scratch, &search->funcs, fn);
    search->func_is_used[fn->index] = true;
}

static void reach_global(Search *search, const IrGlobal *global)
{
    if (!search->global_is_used[global->index])
        VEC_PUSH(search->scratch, &search->globals, global);
    search->global_is_used[global->index] = true;
}

static void follow_func(Search *search, const IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (value->uses && value->op == IR_FUNC)
            reach_func(search, value->as.func);
        else if (value->uses && value->op == IR_GLOBAL)
            reach_global(search, value->as.global);
    }
}

static void follow_global(Search *search, const IrGlobal *global)
{
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        if (global->pointers.items[i].func)
            reach_func(search, global->pointers.items[i].func);
        else
            reach_global(search, global->pointers.items[i].global);
    }
}

static bool keep_used(IrModule *module, const Search *search)
{
    uint32_t func_count = module->funcs.count, global_count = module->globals.count;
    module->funcs.count = module->globals.count = 0;
    for (uint32_t i = 0; i < func_count; i++) {
        if (search->func_is_used[i]) {
            module->funcs.items[i]->index = module->funcs.count;
            module->funcs.items[module->funcs.count++] = module->funcs.items[i];
        }
    }
    for (uint32_t i = 0; i < global_count; i++) {
        if (search->global_is_used[i]) {
            module->globals.items[i]->index = module->globals.count;
            module->globals.items[module->globals.count++] = module->globals.items[i];
        }
    }
    return module->funcs.count < func_count || module->globals.count < global_count;
}

bool opt_remove_unused(IrModule *module, const PassContext *context)
{
    Search search = {context->scratch, ARENA_ARRAY(context->scratch, bool, module->funcs.count),
                     .global_is_used = ARENA_ARRAY(context->scratch, bool, module->globals.count)};
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (module->funcs.items[i]->is_kernel && module->funcs.items[i]->first)
            reach_func(&search, module->funcs.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->is_host_visible)
            reach_global(&search, module->globals.items[i]);
    while (search.funcs.count || search.globals.count) {
        if (search.funcs.count)
            follow_func(&search, VEC_POP(&search.funcs));
        else
            follow_global(&search, VEC_POP(&search.globals));
    }
    return keep_used(module, &search);
}
