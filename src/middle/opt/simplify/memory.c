/* Rules for addresses, and for loads from variables that never change. */
#include "middle/ir/alias.h"
#include "middle/opt/simplify/rules.h"

static IrInst *address(Simplifier *s, IrInst *inst)
{
    IrInst *base = left(inst), *offset = right(inst);
    if (ir_is_const(offset, 0))
        return base;
    if (!is_constant(offset) || !has_constant(base, IR_PTRADD))
        return NULL;
    return with_flags(ir_binary_const(s->b, IR_PTRADD, left(base), constant_of(base) + offset->as.bits),
                      inst->flags & base->flags);
}

static IrInst *initial_pointer(Simplifier *s, const IrPointerInit *pointer)
{
    IrInst *target = pointer->func ? ir_func_address(s->fn, pointer->func) : ir_global_address(s->fn, pointer->global);
    return ir_binary_const(s->b, IR_PTRADD, ir_convert(s->b, IR_SPACECAST, IR_PTR, target), (uint64_t)pointer->addend);
}

static IrInst *initial_value(Simplifier *s, const IrGlobal *global, uint64_t offset, IrType type)
{
    uint64_t size = ir_type_bytes(type), bits = 0;
    if (!global->is_immutable || global->is_declaration || offset > global->size || size > global->size - offset)
        return NULL;
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        const IrPointerInit *pointer = &global->pointers.items[i];
        if (pointer->offset < offset + size && offset < pointer->offset + 8)
            return pointer->offset == offset && type == IR_PTR ? initial_pointer(s, pointer) : NULL;
    }
    for (uint64_t i = 0; global->bytes && i < size; i++)
        bits |= (uint64_t)global->bytes[offset + i] << 8 * i;
    return ir_const(s->fn, type, bits);
}

static IrInst *load(Simplifier *s, IrInst *inst)
{
    int64_t offset = 0;
    IrInst *base = ir_strip_offsets(left(inst), &offset);
    while (base->op == IR_SPACECAST)
        base = ir_strip_offsets(left(base), &offset);
    return base->op == IR_GLOBAL ? initial_value(s, base->as.global, (uint64_t)offset, inst->type) : NULL;
}

IrInst *simplify_memory(Simplifier *s, IrInst *inst)
{
    return inst->op == IR_LOAD ? load(s, inst) : address(s, inst);
}
