/* Marks the parameters of callable functions that all lanes of every call agree on, so that they can travel in SGPRs.
 *
 * Later passes may bring lanes from different branches or iterations to one call. So only what agrees whatever path a
 * lane took counts: pure functions of constants, of addresses of variables, of the launch, and of such parameters. */
#include "middle/opt/opt.h"

typedef struct {
    const IrFunc *fn;
    const IrInst *value;
} Varying;

typedef struct {
    Arena *scratch;
    bool **varies; /* by function and value; NULL until one of the function's values does */
    VEC(Varying) pending;
} Search;

static void mark(Search *search, const IrFunc *fn, const IrInst *value)
{
    if (!search->varies[fn->index])
        search->varies[fn->index] = ARENA_ARRAY(search->scratch, bool, fn->value_ids);
    if (!search->varies[fn->index][value->id])
        VEC_PUSH(search->scratch, &search->pending, ((Varying){fn, value}));
    search->varies[fn->index][value->id] = true;
}

/* Its callers are unknown. */
static void note_pointer_to(Search *search, const IrFunc *fn)
{
    for (uint32_t i = 0; !fn->is_kernel && i < fn->params.count; i++)
        mark(search, fn, fn->params.items[i].value);
}

static bool may_vary_by_itself(const IrInst *inst)
{
    return inst->op == IR_THREAD_ID || inst->op == IR_LANE_ID || (inst->op != IR_ALLOCA && !ir_op_is(inst, OP_PURE));
}

static void mark_sources(Search *search, const IrFunc *fn)
{
    bool calls_by_name = false;
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        const IrInst *value = fn->constants.items[i];
        if (value->op != IR_FUNC)
            continue;
        IR_EACH_USE(use, value) {
            if (ir_is_callee(use))
                calls_by_name = true;
            else
                note_pointer_to(search, value->as.func);
        }
    }
    if (!calls_by_name)
        return;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (may_vary_by_itself(inst))
                mark(search, fn, inst);
}

static void spread(Search *search, Varying varying)
{
    IR_EACH_USE(use, varying.value) {
        mark(search, varying.fn, use->user);
        const IrInst *callee = use->user->op == IR_CALL ? ir_arg(use->user, 0) : NULL;
        if (callee && callee->op == IR_FUNC)
            mark(search, callee->as.func, callee->as.func->params.items[use - use->user->args - 1].value);
    }
}

bool opt_find_uniform_params(IrModule *module, const PassContext *context)
{
    Search search = {context->scratch, ARENA_ARRAY(context->scratch, bool *, module->funcs.count), {0}};
    for (uint32_t g = 0; g < module->globals.count; g++)
        for (uint32_t i = 0; i < module->globals.items[g]->pointers.count; i++)
            if (module->globals.items[g]->pointers.items[i].func)
                note_pointer_to(&search, module->globals.items[g]->pointers.items[i].func);
    for (uint32_t f = 0; f < module->funcs.count; f++)
        mark_sources(&search, module->funcs.items[f]);
    while (search.pending.count)
        spread(&search, VEC_POP(&search.pending));
    for (uint32_t f = 0; f < module->funcs.count; f++) {
        const IrFunc *fn = module->funcs.items[f];
        for (uint32_t i = 0; !fn->is_kernel && i < fn->params.count; i++) {
            IrParam *param = &fn->params.items[i];
            param->is_uniform =
                param->value->type != IR_I1 && !(search.varies[f] && search.varies[f][param->value->id]);
        }
    }
    return false;
}
