#include "middle/ir/build.h"

IrInst *ir_build(IrBuilder *b, IrOp op, IrType type, uint32_t arg_count, IrInst *const *args)
{
    IrInst *inst = ir_new_inst(b->fn, op, type, arg_count);
    inst->loc = b->loc;
    for (uint32_t i = 0; i < arg_count; i++)
        ir_add_arg(b->fn, inst, args[i]);
    ir_place(inst, b->block, b->before);
    return inst;
}

IrInst *ir_unary(IrBuilder *b, IrOp op, IrInst *x)
{
    return ir_build(b, op, x->type, 1, &x);
}

IrInst *ir_binary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y)
{
    return ir_build(b, op, x->type, 2, (IrInst *[]){x, y});
}

IrInst *ir_ternary(IrBuilder *b, IrOp op, IrInst *x, IrInst *y, IrInst *z)
{
    return ir_build(b, op, x->type, 3, (IrInst *[]){x, y, z});
}

IrInst *ir_binary_const(IrBuilder *b, IrOp op, IrInst *x, uint64_t bits)
{
    bool takes_i32 = op == IR_SHL || op == IR_LSHR || op == IR_ASHR || op == IR_LDEXP;
    IrType type = takes_i32 ? IR_I32 : op == IR_PTRADD ? ir_int_type(ir_type_bits(x->type)) : x->type;
    return ir_binary(b, op, x, ir_const(b->fn, type, bits));
}

IrInst *ir_convert(IrBuilder *b, IrOp op, IrType type, IrInst *x)
{
    return x->type == type ? x : ir_build(b, op, type, 1, &x);
}

IrInst *ir_compare(IrBuilder *b, uint32_t predicate, IrInst *x, IrInst *y)
{
    IrInst *compare = ir_build(b, ir_is_float(x->type) ? IR_FCMP : IR_ICMP, IR_I1, 2, (IrInst *[]){x, y});
    compare->as.predicate = predicate;
    return compare;
}

IrInst *ir_select(IrBuilder *b, IrInst *condition, IrInst *if_true, IrInst *if_false)
{
    return ir_build(b, IR_SELECT, if_true->type, 3, (IrInst *[]){condition, if_true, if_false});
}

IrInst *ir_extract(IrBuilder *b, IrType type, IrInst *whole, uint32_t word)
{
    IrInst *part = ir_build(b, IR_EXTRACT, type, 1, &whole);
    part->as.index = word;
    return part;
}

IrInst *ir_load(IrBuilder *b, IrType type, IrInst *address, uint32_t align)
{
    IrInst *load = ir_build(b, IR_LOAD, type, 1, &address);
    load->as.memory.align = align;
    return load;
}

IrInst *ir_store(IrBuilder *b, IrInst *address, IrInst *value, uint32_t align)
{
    IrInst *store = ir_build(b, IR_STORE, IR_VOID, 2, (IrInst *[]){address, value});
    store->as.memory.align = align;
    return store;
}

IrInst *ir_fence(IrBuilder *b, IrScope scope, IrOrder order)
{
    IrInst *fence = ir_build(b, IR_FENCE, IR_VOID, 0, NULL);
    fence->as.memory.scope = (uint8_t)scope;
    fence->as.memory.order = (uint8_t)order;
    return fence;
}

IrInst *ir_atomic(IrBuilder *b, IrAtomic kind, IrScope scope, IrInst *address, IrInst *operand, IrInst *comparand)
{
    IrInst *atomic =
        ir_build(b, IR_ATOMIC, operand->type, comparand ? 3 : 2, (IrInst *[]){address, operand, comparand});
    atomic->as.memory.align = ir_type_bytes(operand->type);
    atomic->as.memory.atomic = (uint8_t)kind;
    atomic->as.memory.scope = (uint8_t)scope;
    return atomic;
}

IrInst *ir_make_relaxed(IrInst *access)
{
    access->flags = IR_VOLATILE;
    access->purpose = IR_FOR_ATOMIC;
    return access;
}

IrInst *ir_among(IrInst *operation, IrInst *mask)
{
    if (mask)
        ir_add_arg(operation->block->func, operation, mask);
    return operation;
}

IrInst *ir_active_lanes(IrBuilder *b)
{
    return ir_convert(b, IR_BALLOT, IR_I32, ir_const(b->fn, IR_I1, 1));
}

IrInst *ir_alloca(IrBuilder *b, uint32_t size, uint32_t align)
{
    IrBuilder entry = {b->fn, b->fn->first, b->fn->first->first, b->loc};
    IrInst *slot = ir_build(&entry, IR_ALLOCA, IR_PTR_PRIVATE, 0, NULL);
    slot->as.slot.size = size;
    slot->as.slot.align = align;
    return slot;
}

IrInst *ir_phi(IrBlock *block, IrType type, SourceLoc loc)
{
    IrInst *phi = ir_new_inst(block->func, IR_PHI, type, block->preds.count);
    phi->loc = loc;
    ir_place(phi, block, block->first);
    return phi;
}

IrInst *ir_jump(IrBuilder *b, IrBlock *target)
{
    ir_add_edge(b->block, target);
    return ir_build(b, IR_JUMP, IR_VOID, 0, NULL);
}

IrInst *ir_branch(IrBuilder *b, IrInst *condition, IrBlock *if_true, IrBlock *if_false)
{
    ir_add_edge(b->block, if_true);
    ir_add_edge(b->block, if_false);
    return ir_build(b, IR_BRANCH, IR_VOID, 1, &condition);
}
