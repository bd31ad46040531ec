/* Helpers that the expansions share: listing instructions, signs, the halves of an i64, and the sizes of accesses. */
#include "back/legalize/expand.h"

IrInstVec expand_collect(const IrFunc *fn, Arena *arena, bool (*wanted)(const IrInst *inst))
{
    IrInstVec found = {0};
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (wanted(inst))
                VEC_PUSH(arena, &found, inst);
    return found;
}

void expand_sweep(IrFunc *fn)
{
    for (IrBlock *block = fn->last; block; block = block->prev) {
        for (IrInst *inst = block->last, *earlier; inst; inst = earlier) {
            earlier = inst->prev;
            if (!inst->uses && !ir_has_side_effect(inst))
                ir_remove(inst);
        }
    }
}

IrInst *expand_compare_const(IrBuilder *b, uint32_t predicate, IrInst *x, uint64_t bits)
{
    return ir_compare(b, predicate, x, ir_const(b->fn, x->type, bits));
}

IrInst *expand_negate(IrBuilder *b, IrInst *x)
{
    return ir_binary(b, IR_SUB, ir_const(b->fn, x->type, 0), x);
}

IrInst *expand_apply_sign(IrBuilder *b, IrInst *x, IrInst *sign)
{
    return ir_binary(b, IR_SUB, ir_binary(b, IR_XOR, x, sign), sign);
}

IrInst *expand_low(IrBuilder *b, IrInst *x)
{
    return x->op == IR_CONST ? ir_const(b->fn, IR_I32, x->as.bits) : ir_convert(b, IR_TRUNC, IR_I32, x);
}

IrInst *expand_high(IrBuilder *b, IrInst *x)
{
    return x->op == IR_CONST ? ir_const(b->fn, IR_I32, x->as.bits >> 32) : ir_extract(b, IR_I32, x, 1);
}

IrInst *expand_pair(IrBuilder *b, IrInst *low, IrInst *high)
{
    if (low->op == IR_CONST && high->op == IR_CONST)
        return ir_const(b->fn, IR_I64, high->as.bits << 32 | low->as.bits);
    return ir_build(b, IR_PACK, IR_I64, 2, (IrInst *[]){low, high});
}

IrInst *expand_offset(IrBuilder *b, IrInst *address, int64_t bytes)
{
    if (!bytes)
        return address;
    IrInst *sum = ir_binary_const(b, IR_PTRADD, address, (uint64_t)bytes);
    sum->flags |= IR_IN_BOUNDS;
    return sum;
}

IrInst *expand_phi(IrBlock *block, IrInst *first, IrInst *second, SourceLoc loc)
{
    IrInst *phi = ir_phi(block, first->type, loc);
    ir_add_arg(block->func, phi, first);
    ir_add_arg(block->func, phi, second);
    return phi;
}

IrType expand_type_of_size(uint64_t bytes)
{
    static const IrType types[] = {IR_I8, IR_I16, IR_I32, IR_I64, IR_WORDS3, IR_WORDS4, IR_WORDS8, IR_WORDS16};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (ir_type_bytes(types[i]) == bytes)
            return types[i];
    return IR_VOID;
}

bool expand_access_fits(IrType space, uint32_t bytes, uint32_t align)
{
    if (bytes > 16 || expand_type_of_size(bytes) == IR_VOID)
        return false;
    if (space != IR_PTR_SHARED || bytes <= 4)
        return true;
    /* Two halves can go in one two-address instruction, which needs only each half to be aligned. Three words
     * cannot. */
    return align >= (bytes == 12 ? 16 : bytes / 2);
}
