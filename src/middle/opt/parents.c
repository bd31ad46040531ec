/* Marks each kernel that may launch others, by a variable that the loader looks for
 * (barracuda/common/children_format.h). Only those pay for the host's attention when they end. A call through a pointer
 * is taken to lead anywhere. */
#include "middle/opt/opt.h"

#include "barracuda/common/children_format.h"

static const IrGlobal *find_nurseries(const IrModule *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (!strcmp(module->globals.items[i]->name, __BC_NURSERIES_NAME))
            return module->globals.items[i];
    return NULL;
}

static bool may_use(const IrFunc *fn, const IrGlobal *nurseries, const bool *is_user)
{
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            const IrInst *callee = inst->op == IR_CALL ? ir_arg(inst, 0) : NULL;
            if (callee && (callee->op != IR_FUNC || is_user[callee->as.func->index]))
                return true;
        }
    }
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (value->uses && value->op == IR_GLOBAL && value->as.global == nurseries)
            return true;
    }
    return false;
}

static bool *find_users(const IrModule *module, const IrGlobal *nurseries, Arena *scratch)
{
    bool *is_user = ARENA_ARRAY(scratch, bool, module->funcs.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = module->funcs.count; i--;)
            if (!is_user[i] && may_use(module->funcs.items[i], nurseries, is_user))
                is_user[i] = has_grown = true;
    }
    return is_user;
}

static const IrGlobal *find_variable_of(const IrModule *module, const char *prefix, const IrFunc *kernel)
{
    size_t length = strlen(prefix);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (!strncmp(global->name, prefix, length) && !strcmp(global->name + length, kernel->name))
            return global;
    }
    return NULL;
}

static void add_mark(IrModule *module, const IrFunc *kernel)
{
    IrGlobal *mark =
        ir_add_global(module, arena_printf(module->arena, __BC_PARENT_PREFIX "%s", kernel->name), IR_PTR_GLOBAL);
    mark->source_name = mark->name;
    mark->size = mark->align = 1;
    mark->is_host_visible = true;
}

bool opt_mark_parents(IrModule *module, const PassContext *context)
{
    const IrGlobal *nurseries = find_nurseries(module);
    if (!nurseries)
        return false;
    const bool *is_user = find_users(module, nurseries, context->scratch);
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        const IrFunc *fn = module->funcs.items[i];
        if (fn->is_kernel && !fn->first && find_variable_of(module, __BC_HANDLE_PREFIX, fn))
            diag_error(context->diags, fn->loc, "the kernel '%s' is used in device code, but no file defines it",
                       fn->source_name);
        else if (fn->is_kernel && is_user[i] && !find_variable_of(module, __BC_PARENT_PREFIX, fn))
            add_mark(module, fn);
    }
    return true;
}
