#include "front/lower/emitter.h"
#include "middle/ir/fold.h"

IrType ir_type_of(const Type *type)
{
    type = type_underlying(type);
    switch (type_format(type)) {
    case TYPE_VOID: return IR_VOID;
    case TYPE_BOOL: return IR_I1;
    case TYPE_FLOAT: return IR_F32;
    case TYPE_DOUBLE:
    case TYPE_LONG_DOUBLE: return IR_F64;
    case TYPE_MEMBER_POINTER: return type_is_method_pointer(type) ? IR_PTR : IR_I64;
    default:
        return type_is_integer(type) && !type_is_int128(type) ? ir_int_type(8 * type_scalar_size(type->kind)) : IR_PTR;
    }
}

IrType result_type_of(const Type *function)
{
    return lives_in_memory(function->target) ? IR_VOID : ir_type_of(function->target);
}

IrInst *refuse_arithmetic(Emitter *e, const Type *type)
{
    if (!e->has_refused_type)
        lower_error(e, "arithmetic on '%s' is not supported in device code", type_text(e->arena, type->unqualified));
    e->has_refused_type = true;
    return ir_undef(e->b.fn, IR_F32);
}

IrInst *emit_const(Emitter *e, IrType type, uint64_t bits)
{
    return ir_const(e->b.fn, type, bits);
}

IrInst *emit_folded(IrInst *inst)
{
    IrInst *constant = ir_arg(inst, 0)->op == IR_CONST ? ir_fold(inst->block->func, inst) : NULL;
    if (constant)
        ir_remove(inst);
    return constant ? constant : inst;
}

static bool is_identity(IrOp op, const IrInst *y)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
    case IR_PTRADD: return ir_is_const(y, 0);
    case IR_MUL:
    case IR_SDIV:
    case IR_UDIV: return ir_is_const(y, 1);
    case IR_AND: return ir_is_const(y, UINT64_MAX);
    default: return false;
    }
}

IrInst *emit_binary(Emitter *e, IrOp op, IrInst *x, IrInst *y, uint32_t flags)
{
    if (is_identity(op, y))
        return x;
    IrInst *inst = ir_binary(&e->b, op, x, y);
    inst->flags = flags;
    return emit_folded(inst);
}

IrInst *emit_binary_const(Emitter *e, IrOp op, IrInst *x, uint64_t bits)
{
    bool is_shift = op == IR_SHL || op == IR_LSHR || op == IR_ASHR;
    return emit_binary(e, op, x, emit_const(e, is_shift ? IR_I32 : x->type, bits), 0);
}

IrInst *emit_convert(Emitter *e, IrOp op, IrType type, IrInst *x)
{
    return x->type == type ? x : emit_folded(ir_convert(&e->b, op, type, x));
}

IrInst *emit_resize(Emitter *e, IrInst *x, IrType type, bool is_signed)
{
    return emit_convert(e, type < x->type ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT, type, x);
}

IrInst *emit_is_nonzero(Emitter *e, IrInst *x)
{
    if (x->op == IR_ZEXT)
        x = ir_arg(x, 0);
    if (x->type == IR_I1)
        return x;
    uint32_t predicate = IR_NOT_EQUAL | (ir_is_float(x->type) ? IR_UNORDERED : 0);
    return emit_folded(ir_compare(&e->b, predicate, x, emit_const(e, x->type, 0)));
}

IrInst *emit_bit_count(Emitter *e, IrOp op, IrInst *value)
{
    if (value->type == IR_I32)
        return ir_unary(&e->b, op, value);
    IrInst *first = ir_unary(&e->b, op, ir_extract(&e->b, IR_I32, value, op == IR_CLZ));
    IrInst *second = ir_unary(&e->b, op, ir_extract(&e->b, IR_I32, value, op != IR_CLZ));
    IrInst *sum = ir_binary(&e->b, IR_ADD, first, second);
    if (op == IR_POPCOUNT)
        return sum;
    return ir_select(&e->b, ir_compare(&e->b, IR_EQUAL, first, emit_const(e, IR_I32, 32)), sum, first);
}

IrInst *emit_generic(Emitter *e, IrInst *address)
{
    if (address->type == IR_PTR)
        return address;
    IrInst *generic = ir_convert(&e->b, IR_SPACECAST, IR_PTR, address);
    generic->flags = IR_NOT_NULL;
    return generic;
}

IrInst *emit_offset_unless_null(IrBuilder *b, IrInst *pointer, int64_t offset)
{
    if (!offset)
        return pointer;
    bool is_member = pointer->type == IR_I64;
    IrInst *is_null = ir_compare(b, IR_EQUAL, pointer, ir_const(b->fn, pointer->type, is_member ? UINT64_MAX : 0));
    return ir_select(b, is_null, pointer,
                     ir_binary_const(b, is_member ? IR_ADD : IR_PTRADD, pointer, (uint64_t)offset));
}

IrBlock *new_block(Emitter *e)
{
    return ir_add_block(e->b.fn, NULL);
}

void start_block(Emitter *e, IrBlock *block)
{
    ir_move_block(block, e->b.block);
    e->b.block = block;
}

void enter_block(Emitter *e, IrBlock *block)
{
    ir_jump(&e->b, block);
    start_block(e, block);
}

void emit_branch(Emitter *e, IrInst *condition, IrBlock *if_true, IrBlock *if_false)
{
    if (condition->op == IR_CONST)
        ir_jump(&e->b, condition->as.bits ? if_true : if_false);
    else
        ir_branch(&e->b, condition, if_true, if_false);
}

void emit_stop(Emitter *e, IrOp op, IrInst *value)
{
    ir_build(&e->b, op, IR_VOID, value != NULL, &value);
    start_block(e, new_block(e));
}
