/* library.c - what inline PTX reaches by name: the device library's functions, and the program's variables. */
#include "front/ptx/ptx.h"
#include "front/sema/scope.h"

static Decl *find_global(const Ptx *p, const char *name, DeclKind kind)
{
    const Sema *s = p->e->lowering->unit->sema;
    const Binding *binding = scope_find(s->global->scope, names_get(s->names, name));
    return binding && binding->decl->kind == kind ? binding->decl : NULL;
}

IrInst *ptx_call(Ptx *p, const char *name, IrInst *const *arguments, size_t count)
{
    Emitter *e = p->e;
    Function *function = (Function *)find_global(p, name, DECL_FUNCTION);
    if (!function)
        ptx_fail(p, "its opcode must be written out in the statement's text");
    TypeVec parameters = function->type->parameters;
    ASSERT(parameters.count == count);
    IrInst **values = ARENA_ARRAY(e->arena, IrInst *, count + 1);
    values[0] = lower_function_address(e, function);
    for (size_t i = 0; i < count; i++)
        values[i + 1] = ptx_coerce(e, arguments[i], ir_type_of(parameters.items[i]));
    return ir_build(&e->b, IR_CALL, result_type_of(function->type), (uint32_t)count + 1, values);
}

IrInst *ptx_call_directed(Ptx *p, PtxRounding rounding, const char *operation, IrInst *const *arguments, size_t count)
{
    static const char *const modes[] = {[PTX_ROUND_ZERO] = "rz", [PTX_ROUND_DOWN] = "rm", [PTX_ROUND_UP] = "rp"};
    return ptx_call(p, arena_printf(p->e->arena, "__ptx_%s_%s", modes[rounding], operation), arguments, count);
}

IrInst *ptx_variable(Ptx *p, const char *name)
{
    Variable *variable = (Variable *)find_global(p, name, DECL_VARIABLE);
    if (!variable || variable->storage <= STORAGE_HOST || variable->storage == STORAGE_MANAGED)
        return NULL;
    return ir_global_address(p->e->b.fn, variable_symbol(p->e->lowering, variable));
}
