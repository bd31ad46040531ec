#include "middle/ir/ir.h"

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define OP(name, ...) {__VA_ARGS__},
#include "middle/ir/ops.def"
#undef OP
};

IrType ir_int_type(unsigned bits)
{
    for (IrType type = IR_I1; type <= IR_I64; type++)
        if (ir_type_bits(type) == bits)
            return type;
    internal_error("no integer type has %u bits", bits);
}

IrFunc *ir_add_func(IrModule *module, const char *name, IrType result)
{
    IrFunc *fn = ARENA_NEW(module->arena, IrFunc);
    *fn = (IrFunc){.module = module,
                   .arena = module->arena,
                   .name = name,
                   .source_name = name,
                   .index = module->funcs.count,
                   .result = result};
    VEC_PUSH(module->arena, &module->funcs, fn);
    return fn;
}

IrGlobal *ir_add_global(IrModule *module, const char *name, IrType pointer_type)
{
    IrGlobal *global = ARENA_NEW(module->arena, IrGlobal);
    *global = (IrGlobal){
        .name = name, .source_name = name, .index = module->globals.count, .pointer_type = pointer_type, .align = 1};
    VEC_PUSH(module->arena, &module->globals, global);
    return global;
}

IrParam *ir_add_param(IrFunc *fn, IrType type)
{
    IrParam param = {ir_new_inst(fn, IR_PARAM, type, 0), .size = ir_type_bytes(type), .align = ir_type_bytes(type)};
    param.value->as.index = fn->params.count;
    VEC_PUSH(fn->arena, &fn->params, param);
    return &VEC_LAST(&fn->params);
}

void ir_drop_body(IrFunc *fn)
{
    fn->first = fn->last = NULL;
    fn->constants = (IrInstVec){0};
    fn->constant_index = (Map){0};
    fn->params.count = 0;
    fn->arena = fn->module->arena;
}

void ir_renumber(IrFunc *fn)
{
    fn->value_ids = fn->block_ids = 0;
    for (uint32_t i = 0; i < fn->params.count; i++)
        fn->params.items[i].value->id = fn->value_ids++;
    for (uint32_t i = 0; i < fn->constants.count; i++)
        fn->constants.items[i]->id = fn->value_ids++;
    IR_EACH_BLOCK(block, fn) {
        block->id = fn->block_ids++;
        IR_EACH_INST(inst, block)
            inst->id = fn->value_ids++;
    }
}

/* Values with one hash are chained through `next`, which a value outside a block has no other use for. */
static IrInst *intern(IrFunc *fn, IrOp op, IrType type, IrAttribute as)
{
    Arena *arena = fn->arena;
    void **chain = map_slot(arena, &fn->constant_index, hash_mix(hash_mix(0, (uint64_t)op << 8 | type), as.bits));
    for (IrInst *value = *chain; value; value = value->next)
        if (value->op == op && value->type == type && value->as.bits == as.bits)
            return value;
    IrInst *value = ir_new_inst(fn, op, type, 0);
    value->as = as;
    value->next = *chain;
    *chain = value;
    VEC_PUSH(arena, &fn->constants, value);
    return value;
}

IrInst *ir_const(IrFunc *fn, IrType type, uint64_t bits)
{
    return intern(fn, IR_CONST, type, (IrAttribute){bits & low_mask(ir_type_bits(type))});
}

IrInst *ir_float(IrFunc *fn, IrType type, double value)
{
    return ir_const(fn, type, type == IR_F32 ? float_to_bits((float)value) : double_to_bits(value));
}

IrInst *ir_null(IrFunc *fn, IrType pointer_type)
{
    return ir_const(fn, pointer_type, ir_type_bits(pointer_type) == 32 ? UINT32_MAX : 0);
}

IrInst *ir_undef(IrFunc *fn, IrType type)
{
    return intern(fn, IR_UNDEF, type, (IrAttribute){0});
}

IrInst *ir_global_address(IrFunc *fn, IrGlobal *global)
{
    IrAttribute as = {0};
    as.global = global;
    return intern(fn, IR_GLOBAL, global->pointer_type, as);
}

IrInst *ir_func_address(IrFunc *fn, IrFunc *target)
{
    IrAttribute as = {0};
    as.func = target;
    return intern(fn, IR_FUNC, IR_PTR, as);
}

IrInst *ir_import(IrFunc *fn, const IrInst *value)
{
    ASSERT(!value->block && value->op != IR_PARAM);
    return intern(fn, value->op, value->type, value->as);
}

IrInst *ir_new_inst(IrFunc *fn, IrOp op, IrType type, uint32_t arg_capacity)
{
    IrInst *inst = arena_alloc(fn->arena, sizeof *inst + arg_capacity * sizeof(IrUse));
    inst->op = op;
    inst->type = type;
    inst->id = fn->value_ids++;
    inst->args = (IrUse *)(inst + 1);
    inst->arg_capacity = arg_capacity;
    return inst;
}

static void link_use(IrUse *use, IrInst *user, IrInst *value)
{
    *use = (IrUse){value, user, value->uses, &value->uses};
    if (use->next)
        use->next->link = &use->next;
    value->uses = use;
}

static void unlink_use(const IrUse *use)
{
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
}

void ir_add_arg(IrFunc *fn, IrInst *inst, IrInst *value)
{
    if (inst->arg_count == inst->arg_capacity) {
        const IrUse *old = inst->args;
        inst->arg_capacity = 2 * inst->arg_capacity + 2;
        inst->args = ARENA_ARRAY(fn->arena, IrUse, inst->arg_capacity);
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            unlink_use(&old[i]);
            link_use(&inst->args[i], inst, old[i].value);
        }
    }
    link_use(&inst->args[inst->arg_count++], inst, value);
}

void ir_set_arg(IrInst *inst, uint32_t index, IrInst *value)
{
    unlink_use(&inst->args[index]);
    link_use(&inst->args[index], inst, value);
}

void ir_remove_arg(IrInst *inst, uint32_t index)
{
    for (; index + 1 < inst->arg_count; index++)
        ir_set_arg(inst, index, ir_arg(inst, index + 1));
    unlink_use(&inst->args[--inst->arg_count]);
}

void ir_replace_uses(IrInst *inst, IrInst *replacement)
{
    ASSERT(inst != replacement);
    const IrModule *module = inst->block ? inst->block->func->module : NULL;
    if (module && module->replacements)
        *map_slot(module->arena, module->replacements, POINTER_KEY(inst)) = replacement;
    while (inst->uses) {
        IrUse *use = inst->uses;
        unlink_use(use);
        link_use(use, use->user, replacement);
    }
}

static void unlink_inst(IrInst *inst)
{
    if (!inst->block)
        return;
    *(inst->prev ? &inst->prev->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &inst->block->last) = inst->prev;
    inst->block = NULL;
}

void ir_place(IrInst *inst, IrBlock *block, IrInst *before)
{
    if (inst == before)
        return;
    unlink_inst(inst);
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
}

void ir_remove(IrInst *inst)
{
    unlink_inst(inst);
    while (inst->arg_count)
        unlink_use(&inst->args[--inst->arg_count]);
}

void ir_replace(IrInst *inst, IrInst *replacement)
{
    ir_replace_uses(inst, replacement);
    ir_remove(inst);
}

bool ir_has_side_effect(const IrInst *inst)
{
    if (ir_op_is(inst, OP_WRITES | OP_TERMINATES) || inst->flags & IR_VOLATILE)
        return true;
    /* A lane that ignores the result of a meeting still has partners who wait for it. */
    return inst->op == IR_CONVERGE || (ir_named_lanes(inst) && !inst->block->func->is_scheduled);
}

bool ir_allows_order(IrOp op, IrOrder order)
{
    switch (order) {
    case IR_ORDER_DEFAULT: return true;
    case IR_ORDER_RELAXED: return op == IR_LOAD || op == IR_STORE || op == IR_ATOMIC;
    case IR_ORDER_ACQUIRE: return op == IR_LOAD || op == IR_ATOMIC || op == IR_FENCE;
    case IR_ORDER_RELEASE: return op == IR_STORE || op == IR_ATOMIC || op == IR_FENCE;
    case IR_ORDER_ACQ_REL: return op == IR_ATOMIC || op == IR_FENCE;
    case IR_ORDER_SEQ_CST: return op != IR_MEMCPY && op != IR_MEMSET;
    default: return false;
    }
}

uint32_t ir_swapped_predicate(uint32_t predicate)
{
    uint32_t order = predicate & IR_NOT_EQUAL;
    return order == IR_LESS || order == IR_GREATER ? predicate ^ IR_NOT_EQUAL : predicate;
}

uint32_t ir_inverse_predicate(const IrInst *compare)
{
    return compare->as.predicate ^ (IR_LESS | IR_EQUAL | IR_GREATER | (compare->op == IR_FCMP ? IR_UNORDERED : 0));
}

const IrDetail *ir_detail(const IrInst *inst)
{
    return inst->detail ? inst->block->func->details.items[inst->detail - 1] : NULL;
}

void ir_set_detail(IrInst *inst, const IrDetail *detail)
{
    IrFunc *fn = inst->block->func;
    VEC_PUSH(fn->arena, &fn->details, detail);
    inst->detail = fn->details.count;
}

void ir_name_slot(IrInst *slot, const char *name)
{
    const IrFunc *fn = slot->block->func;
    if (!fn->module->has_line_info)
        return;
    IrDetail *detail = ARENA_NEW(fn->arena, IrDetail);
    detail->name = arena_text(fn->arena, name, strlen(name));
    ir_set_detail(slot, detail);
}
