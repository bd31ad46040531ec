/* operand.c - reading and writing the operands of an instruction. */
#include "front/ptx/ptx.h"

/* A predicate takes a byte, since an i1 is never in memory. */
static IrType stored_type(const PtxOperand *reg)
{
    return reg->type == IR_I1 ? IR_I8 : reg->type;
}

PtxOperand ptx_new_register(Ptx *p, IrType type)
{
    IrInst *slot = ir_alloca(&p->e->b, ir_type_bytes(type), ir_type_bytes(type));
    return (PtxOperand){.kind = PTX_REGISTER, .type = type, .slot = slot};
}

IrInst *ptx_coerce(Emitter *e, IrInst *value, IrType type)
{
    if (value->type == type)
        return value;
    if (type == IR_I1)
        return emit_is_nonzero(e, value);
    value = emit_convert(e, IR_BITCAST, ir_int_type(ir_type_bits(value->type)), value);
    return emit_convert(e, IR_BITCAST, type, emit_resize(e, value, ir_int_type(ir_type_bits(type)), false));
}

const PtxOperand *ptx_operand(Ptx *p, uint32_t index)
{
    if (index >= p->operands.count)
        ptx_fail(p, "it has too few operands");
    p->operands_used = MAX(p->operands_used, index + 1);
    return &p->operands.items[index];
}

const PtxOperand *ptx_elements(Ptx *p, uint32_t index, uint32_t count)
{
    const PtxOperand *operand = ptx_operand(p, index);
    bool is_vector = operand->kind == PTX_VECTOR;
    if ((is_vector ? operand->parts.count : 1) != count)
        ptx_fail(p, "its operand %u needs %u register%s", index + 1, count, count == 1 ? "" : "s");
    return is_vector ? operand->parts.items : operand;
}

const PtxOperand *ptx_second_result(Ptx *p)
{
    const PtxOperand *first = ptx_operand(p, 0);
    return first->kind != PTX_VECTOR && first->parts.count ? first->parts.items : NULL;
}

/* A vector may stand for one wider value, as in `mov.b64 {low, high}, whole`. */
static IrType type_of_parts(Ptx *p, PtxOperands parts, IrType whole)
{
    unsigned bits = ir_type_bits(whole) / parts.count;
    if (parts.count == 3 || parts.count > 4 || bits < 8)
        ptx_fail(p, "this vector does not fit its type");
    return ir_int_type(bits);
}

static IrInst *read_vector(Ptx *p, PtxOperands parts, IrType type)
{
    IrType part_type = type_of_parts(p, parts, type);
    IrInst *whole = emit_const(p->e, ir_int_type(ir_type_bits(type)), 0);
    for (uint32_t i = 0; i < parts.count; i++) {
        IrInst *part = ptx_coerce(p->e, ptx_read_operand(p, &parts.items[i], part_type), whole->type);
        whole = ptx_binary(p, IR_OR, ptx_binary_const(p, IR_SHL, part, (uint64_t)i * ir_type_bits(part_type)), whole);
    }
    return whole;
}

static void write_vector(Ptx *p, PtxOperands parts, IrInst *value)
{
    IrType part_type = type_of_parts(p, parts, value->type);
    value = ptx_coerce(p->e, value, ir_int_type(ir_type_bits(value->type)));
    for (uint32_t i = 0; i < parts.count; i++) {
        IrInst *part = ptx_binary_const(p, IR_LSHR, value, (uint64_t)i * ir_type_bits(part_type));
        ptx_write_operand(p, &parts.items[i], ptx_coerce(p->e, part, part_type), false);
    }
}

/* The instructions that take these marks remove them first. */
static void require_plain(Ptx *p, const PtxOperand *operand)
{
    if (operand->has_minus)
        ptx_fail(p, "it takes no minus sign before a register");
    if (operand->selector && operand->kind != PTX_NAME)
        ptx_fail(p, "it takes no '.%s' after a register", operand->selector);
}

IrInst *ptx_read_operand(Ptx *p, const PtxOperand *operand, IrType type)
{
    Emitter *e = p->e;
    IrInst *value = operand->value;
    require_plain(p, operand);
    if (operand->is_negated && type != IR_I1)
        ptx_fail(p, "only a predicate takes '!'");
    if (operand->kind == PTX_REGISTER) {
        IrType stored = stored_type(operand);
        value = ir_load(&e->b, stored, operand->slot, ir_type_bytes(stored));
    } else if (operand->kind == PTX_NAME) {
        value = ptx_special_register(p, operand->name, operand->selector);
    } else if (operand->kind == PTX_VECTOR) {
        value = read_vector(p, operand->parts, type);
    } else if (operand->kind != PTX_VALUE) {
        ptx_fail(p, "an operand is not a value");
    } else if (operand->is_literal && ir_is_float(type)) {
        value = emit_convert(e, ir_is_float(value->type) ? IR_FCONVERT : IR_STOF, type, value);
    } else if (operand->is_literal && value->type == IR_F64 && type == IR_I32) {
        value = emit_convert(e, IR_FCONVERT, IR_F32, value);
    }
    value = ptx_coerce(e, value, type);
    return operand->is_negated ? ptx_binary_const(p, IR_XOR, value, 1) : value;
}

void ptx_write_operand(Ptx *p, const PtxOperand *operand, IrInst *value, bool is_signed)
{
    Emitter *e = p->e;
    require_plain(p, operand);
    if (operand->kind == PTX_VECTOR) {
        write_vector(p, operand->parts, value);
    } else if (operand->kind == PTX_REGISTER) {
        IrType stored = stored_type(operand);
        value = is_signed ? emit_resize(e, value, ir_int_type(ir_type_bits(stored)), true) : value;
        ir_store(&e->b, operand->slot, ptx_coerce(e, value, stored), ir_type_bytes(stored));
    } else if (operand->kind != PTX_SINK) {
        ptx_fail(p, "its result must go to an output or a declared register");
    }
}

/* With .ftz, a denormal float counts as zero both going in and coming out. */
static IrInst *flushed(Ptx *p, IrInst *value)
{
    Emitter *e = p->e;
    if (!p->flushes || value->type != IR_F32)
        return value;
    IrInst *is_denormal = ir_build(&e->b, IR_FCLASS, IR_I1, 2, (IrInst *[]){value, ptx_word(p, IR_CLASS_DENORMAL)});
    return ir_select(&e->b, is_denormal, ir_binary(&e->b, IR_COPYSIGN, emit_const(e, IR_F32, 0), value), value);
}

IrInst *ptx_read(Ptx *p, uint32_t index, IrType type)
{
    return flushed(p, ptx_read_operand(p, ptx_operand(p, index), type));
}

void ptx_write(Ptx *p, IrInst *value)
{
    ptx_write_operand(p, ptx_operand(p, 0), flushed(p, value), false);
}

uint64_t ptx_read_constant(Ptx *p, uint32_t index)
{
    const PtxOperand *operand = ptx_operand(p, index);
    if (!operand->is_literal || operand->value->type != IR_I64)
        ptx_fail(p, "its operand %u must be an integer constant", index + 1);
    return operand->value->as.bits;
}

/* A global address is also the generic one, so a pointer that comes from C++ stays as it is. */
Place ptx_address(Ptx *p, uint32_t index, IrType space, uint32_t align)
{
    const PtxOperand *operand = ptx_operand(p, index);
    if (operand->kind != PTX_ADDRESS || operand->parts.count != 1)
        ptx_fail(p, "it needs an address in brackets");
    const PtxOperand *given = operand->parts.items;
    bool is_variable = given->kind == PTX_VALUE && !given->is_literal;
    IrInst *base = is_variable ? emit_generic(p->e, given->value)
                               : ptx_read_operand(p, given, ir_type_bits(space) == 64 ? IR_PTR : space);
    base = emit_convert(p->e, IR_SPACECAST, space, base);
    IrInst *offset = emit_const(p->e, ir_int_type(ir_type_bits(space)), (uint64_t)operand->offset);
    return (Place){ptx_binary(p, IR_PTRADD, base, offset), align, NULL};
}
