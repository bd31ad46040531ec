/* The structure of functions and modules. Each check relies on those before it. */
#include "middle/ir/verify.h"
#include "base/names.h"
#include "middle/ir/dominators.h"
#include "middle/ir/text.h"

typedef struct {
    IrFunc *fn;
    Arena *scratch;
    const IrInst **values;  /* by id */
    const IrBlock **blocks; /* by id */
    uint32_t *positions;    /* of instructions in their blocks, by id */
    uint32_t *use_counts;   /* as the arguments have them, by id */
    IrDominators dominators;
} Verifier;

const char *ir_describe_fault(Arena *arena, const IrInst *inst, const char *fault)
{
    Buffer text = {.arena = arena};
    buffer_printf(&text, "in '%s', at '", inst->block->func->name);
    ir_print_inst(&text, inst);
    buffer_printf(&text, "': %s", fault);
    return buffer_text(&text);
}

static const char *function_fault(const Verifier *v, const char *fault)
{
    return arena_printf(v->scratch, "in '%s': %s", v->fn->name, fault);
}

static const char *block_fault(const Verifier *v, const IrBlock *block, const char *fault)
{
    uint32_t number = 0;
    for (const IrBlock *earlier = v->fn->first; earlier != block; earlier = earlier->next)
        number++;
    return arena_printf(v->scratch, "in '%s', at b%u: %s", v->fn->name, number, fault);
}

static bool claim_id(Verifier *v, const IrInst *value)
{
    if (value->id >= v->fn->value_ids || v->values[value->id])
        return false;
    v->values[value->id] = value;
    return true;
}

static bool is_own_value(const Verifier *v, const IrInst *value)
{
    return value && value->id < v->fn->value_ids && v->values[value->id] == value;
}

static bool is_own_block(const Verifier *v, const IrBlock *block)
{
    return block && block->id < v->fn->block_ids && v->blocks[block->id] == block;
}

static const char *check_outside_values(Verifier *v)
{
    const IrFunc *fn = v->fn;
    if (fn->is_kernel && fn->result != IR_VOID)
        return "a kernel returns nothing";
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const IrParam *param = &fn->params.items[i];
        if (!claim_id(v, param->value) || param->value->op != IR_PARAM || param->value->as.index != i)
            return "a parameter is misnumbered";
        if (param->value->type == IR_VOID || ir_type_bits(param->value->type) > 64)
            return "a parameter must be a scalar or a pointer";
        if (fn->is_kernel && !is_power_of_two(param->align))
            return "a parameter's alignment must be a power of two";
    }
    for (uint32_t i = 0; i < fn->constants.count; i++)
        if (!claim_id(v, fn->constants.items[i]))
            return "a constant's id is not its own";
    return NULL;
}

static const char *check_block_list(Verifier *v, const IrBlock *block)
{
    const IrInst *previous = NULL;
    if (block->func != v->fn || (block->next ? block->next->prev : v->fn->last) != block)
        return "the list of blocks is broken";
    if (block->id >= v->fn->block_ids || v->blocks[block->id])
        return "the block's id is not its own";
    v->blocks[block->id] = block;
    for (const IrInst *inst = block->first; inst; previous = inst, inst = inst->next) {
        if (inst->block != block || inst->prev != previous)
            return "the list of instructions is broken";
        if (!claim_id(v, inst))
            return "an instruction's id is not its own";
        if (previous && inst->op == IR_PHI && previous->op != IR_PHI)
            return "phis must come first";
        if (previous && ir_op_is(previous, OP_TERMINATES))
            return "an instruction follows the terminator";
        v->positions[inst->id] = previous ? v->positions[previous->id] + 1 : 0;
    }
    if (block->last != previous)
        return "the list of instructions is broken";
    return previous && ir_op_is(previous, OP_TERMINATES) ? NULL : "the block has no terminator";
}

/* The two lists of edges agree if they have the same hash, whatever their order. */
static const char *check_edges(const Verifier *v)
{
    uint64_t *balance = ARENA_ARRAY(v->scratch, uint64_t, v->fn->block_ids);
    IR_EACH_BLOCK(block, v->fn) {
        for (uint32_t i = 0; i < block->succs.count; i++) {
            if (!is_own_block(v, block->succs.items[i]))
                return block_fault(v, block, "a successor is not in the function");
            balance[block->succs.items[i]->id] += hash_mix(hash_mix(1, block->id), 2);
        }
        for (uint32_t i = 0; i < block->preds.count; i++) {
            if (!is_own_block(v, block->preds.items[i]))
                return block_fault(v, block, "a predecessor is not in the function");
            balance[block->id] -= hash_mix(hash_mix(1, block->preds.items[i]->id), 2);
        }
    }
    IR_EACH_BLOCK(block, v->fn)
        if (balance[block->id])
            return block_fault(v, block, "the predecessors differ from the edges that lead here");
    return v->fn->first->preds.count ? function_fault(v, "an edge leads to the entry block") : NULL;
}

static const char *check_links(Verifier *v, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrUse *use = &inst->args[i];
        if (!is_own_value(v, use->value))
            return "an argument is not a value of this function";
        if (use->user != inst || !use->link || *use->link != use)
            return "an argument is not linked to its value";
        v->use_counts[use->value->id]++;
    }
    return NULL;
}

/* `incoming`, by block id, is empty between calls. */
static const char *check_phi(const IrInst *phi, const IrInst **incoming)
{
    const IrBlockVec *preds = &phi->block->preds;
    bool agree = true;
    if (phi->arg_count != preds->count)
        return "a phi needs one argument for each predecessor";
    for (uint32_t i = 0; i < preds->count; i++) {
        const IrInst **value = &incoming[preds->items[i]->id];
        agree &= !*value || *value == ir_arg(phi, i);
        *value = ir_arg(phi, i);
    }
    for (uint32_t i = 0; i < preds->count; i++)
        incoming[preds->items[i]->id] = NULL;
    return agree ? NULL : "two edges from one block bring different values";
}

static const char *check_cases(const Verifier *v, const IrInst *inst)
{
    Map seen = {0};
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        void **slot = map_slot(v->scratch, &seen, ir_arg(inst, i)->as.bits);
        if (*slot)
            return "two cases have one value";
        *slot = ir_arg(inst, i);
    }
    return NULL;
}

static const char *check_dominance(const Verifier *v, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *value = ir_arg(inst, i);
        const IrBlock *needed_in = ir_use_block(&inst->args[i]);
        if (!value->block || !ir_is_reachable(&v->dominators, needed_in))
            continue;
        bool is_late =
            value->block == inst->block && inst->op != IR_PHI && v->positions[value->id] >= v->positions[inst->id];
        if (is_late || !ir_dominates(&v->dominators, value->block, needed_in))
            return "an argument's definition does not dominate its use";
    }
    return NULL;
}

static const char *check_inst(Verifier *v, const IrInst *inst, const IrInst **incoming)
{
    const char *fault = check_links(v, inst);
    if (!fault)
        fault = ir_verify_types(inst);
    if (!fault && inst->op == IR_PHI)
        fault = check_phi(inst, incoming);
    if (!fault && inst->op == IR_SWITCH)
        fault = check_cases(v, inst);
    return fault ? fault : check_dominance(v, inst);
}

static bool is_in_module(const IrModule *module, const IrGlobal *global, const IrFunc *func)
{
    if (global)
        return global->index < module->globals.count && module->globals.items[global->index] == global;
    return func && func->index < module->funcs.count && module->funcs.items[func->index] == func;
}

static const char *check_uses(const Verifier *v, const IrInst *value)
{
    uint32_t count = 0;
    for (const IrUse *use = value->uses; use && count <= v->use_counts[value->id]; use = use->next)
        count++;
    if (count != v->use_counts[value->id])
        return "a value is used by an instruction that is in no block";
    if (count && value->op == IR_GLOBAL && !is_in_module(v->fn->module, value->as.global, NULL))
        return "it uses a variable that is not in the module";
    if (count && value->op == IR_GLOBAL && value->type != value->as.global->pointer_type)
        return "an address is not in its variable's space";
    if (count && value->op == IR_FUNC && !is_in_module(v->fn->module, NULL, value->as.func))
        return "it uses a function that is not in the module";
    return NULL;
}

static const char *check_body(Verifier *v)
{
    const IrInst **incoming = ARENA_ARRAY(v->scratch, const IrInst *, v->fn->block_ids);
    const char *fault;
    IR_EACH_BLOCK(block, v->fn)
        if ((fault = check_block_list(v, block)))
            return block_fault(v, block, fault);
    if ((fault = check_edges(v)))
        return fault;
    v->dominators = ir_dominators(v->fn, v->scratch);
    IR_EACH_BLOCK(block, v->fn)
        IR_EACH_INST(inst, block)
            if ((fault = check_inst(v, inst, incoming)))
                return ir_describe_fault(v->scratch, inst, fault);
    for (uint32_t id = 0; id < v->fn->value_ids; id++) {
        const IrInst *value = v->values[id];
        if (value && (fault = check_uses(v, value)))
            return value->block ? ir_describe_fault(v->scratch, value, fault) : function_fault(v, fault);
    }
    return NULL;
}

const char *ir_verify_func(IrFunc *fn, Arena *scratch)
{
    Verifier v = {.fn = fn,
                  .scratch = scratch,
                  .values = ARENA_ARRAY(scratch, const IrInst *, fn->value_ids),
                  .blocks = ARENA_ARRAY(scratch, const IrBlock *, fn->block_ids),
                  .positions = ARENA_ARRAY(scratch, uint32_t, fn->value_ids),
                  .use_counts = ARENA_ARRAY(scratch, uint32_t, fn->value_ids)};
    const char *fault = check_outside_values(&v);
    if (fault)
        return function_fault(&v, fault);
    return fn->first ? check_body(&v) : NULL;
}

static const char *check_variable(const IrModule *module, const IrGlobal *global)
{
    if (global->pointer_type < IR_PTR_GLOBAL || global->pointer_type > IR_PTR_SHARED)
        return "a variable lives in global, constant or shared memory";
    if (!is_power_of_two(global->align))
        return "the alignment must be a power of two";
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        if (pointer->offset > global->size || global->size - pointer->offset < 8)
            return "an initial pointer lies outside the variable";
        if (!is_in_module(module, pointer->global, pointer->func))
            return "an initial pointer's target is not in the module";
    }
    return NULL;
}

static const char *check_symbol(Names *names, const char *name, bool is_numbered)
{
    uint32_t known = names->count;
    names_get(names, name);
    return names->count == known ? "two symbols have this name"
           : is_numbered         ? NULL
                                 : "its index is not its place in the module";
}

const char *ir_verify_module(const IrModule *module, Arena *scratch)
{
    Names names = {.arena = scratch};
    const char *fault;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if ((fault = check_symbol(&names, global->name, global->index == i)) ||
            (fault = check_variable(module, global)))
            return arena_printf(scratch, "in '%s': %s", global->name, fault);
    }
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        IrFunc *fn = module->funcs.items[i];
        if ((fault = check_symbol(&names, fn->name, fn->index == i && fn->module == module)))
            return arena_printf(scratch, "in '%s': %s", fn->name, fault);
        if ((fault = ir_verify_func(fn, scratch)))
            return fault;
    }
    return NULL;
}
