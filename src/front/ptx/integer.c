/* integer.c - PTX's arithmetic on integers. */
#include "front/ptx/ptx.h"

IrInst *ptx_clamp_integer(Ptx *p, IrInst *x, unsigned bits, bool is_signed)
{
    uint64_t highest = low_mask(bits - is_signed);
    return ptx_binary_const(p, IR_SMIN, ptx_binary_const(p, IR_SMAX, x, is_signed ? ~highest : 0), highest);
}

IrInst *ptx_distance(Ptx *p, IrInst *x, IrInst *y, bool is_signed)
{
    IrInst *larger = ptx_binary(p, is_signed ? IR_SMAX : IR_UMAX, x, y);
    return ptx_binary(p, IR_SUB, larger, ptx_binary(p, is_signed ? IR_SMIN : IR_UMIN, x, y));
}

/* Adding. */

/* NVIDIA subtracts by adding the complement, so the flag is set where a subtraction does not borrow. That shows when a
 * program passes it from a subtraction to an addition, as libraries of big numbers do. */
static IrInst *between_flag_and_carry(Ptx *p, IrOp op, IrInst *truth)
{
    return ptx_binary_const(p, IR_XOR, truth, op == IR_SUB);
}

static IrInst *sum_with_carries(Ptx *p, IrOp op, IrInst *x, IrInst *y)
{
    IrInst *partial = ptx_binary(p, op, x, y), *sum = partial;
    if (ptx_is(p, "addc subc madc")) {
        IrInst *carry = between_flag_and_carry(p, op, ptx_read_operand(p, ptx_carry(p), IR_I1));
        sum = ptx_binary(p, op, partial, ptx_coerce(p->e, carry, x->type));
    }
    if (ptx_has(p, "cc")) {
        uint32_t wrapped = op == IR_ADD ? IR_LESS : IR_GREATER;
        IrInst *carry = ir_compare(&p->e->b, wrapped, partial, x);
        if (sum != partial)
            carry = ptx_binary(p, IR_OR, carry, ir_compare(&p->e->b, wrapped, sum, partial));
        ptx_write_operand(p, ptx_carry(p), between_flag_and_carry(p, op, carry), false);
    }
    return sum;
}

static void write_sum(Ptx *p, PtxType type, IrInst *x, IrInst *y)
{
    IrOp op = ptx_is(p, "sub subc") ? IR_SUB : IR_ADD;
    if (x->type == IR_I32 && type.is_signed && ptx_is(p, "add sub mad mad24") && ptx_has(p, "sat"))
        ptx_write(p, PTX_CALL(p, op == IR_SUB ? "__ptx_sat_sub" : "__ptx_sat_add", x, y));
    else
        ptx_write(p, sum_with_carries(p, op, x, y));
}

static void translate_add(Ptx *p)
{
    PtxType type = ptx_integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir);
    write_sum(p, type, x, ptx_read(p, 2, type.ir));
}

static void translate_sad(Ptx *p)
{
    PtxType type = ptx_integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir), *y = ptx_read(p, 2, type.ir);
    IrInst *distance = ptx_distance(p, x, y, type.is_signed);
    ptx_write(p, ptx_binary(p, IR_ADD, distance, ptx_read(p, 3, type.ir)));
}

/* Multiplying. */

static IrInst *product(Ptx *p, PtxType type)
{
    enum { LOW, HIGH, WIDE };
    bool uses_24_bits = ptx_is(p, "mul24 mad24");
    if (uses_24_bits && type.ir != IR_I32)
        ptx_fail(p, "it needs .u32 or .s32");
    unsigned part = ptx_require(p, type.ir == IR_I64 || uses_24_bits ? "lo hi" : "lo hi wide");
    bool widens = part == WIDE || (part == HIGH && (type.ir == IR_I16 || uses_24_bits));
    IrInst *factors[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrInst *x = ptx_read(p, 1 + i, type.ir);
        if (uses_24_bits)
            x = ptx_field(p, x, 24, 0, type.is_signed);
        factors[i] = widens ? emit_resize(p->e, x, ir_int_type(2 * ir_type_bits(type.ir)), type.is_signed) : x;
    }
    if (part == HIGH && !widens)
        return ptx_binary(p, type.is_signed ? IR_SMULHI : IR_UMULHI, factors[0], factors[1]);
    IrInst *whole = ptx_binary(p, IR_MUL, factors[0], factors[1]);
    return part == HIGH ? ptx_coerce(p->e, ptx_binary_const(p, IR_LSHR, whole, 16), type.ir) : whole;
}

static void translate_mul(Ptx *p)
{
    ptx_write(p, product(p, ptx_integer_type(p)));
}

static void translate_mad(Ptx *p)
{
    PtxType type = ptx_integer_type(p);
    IrInst *x = product(p, type);
    write_sum(p, type, x, ptx_read(p, 3, x->type));
}

IrInst *ptx_dot_bytes(Ptx *p, IrInst *x, bool x_is_signed, IrInst *y, bool y_is_signed, IrInst *sum)
{
    if (x_is_signed == y_is_signed)
        return ir_ternary(&p->e->b, x_is_signed ? IR_SDOT4 : IR_UDOT4, x, y, sum);
    /* A signed byte is the unsigned one with its top bit flipped, less 128. */
    IrInst *tops = ptx_word(p, 0x80808080), *with_sign = x_is_signed ? x : y, *without_sign = x_is_signed ? y : x;
    sum = ir_ternary(&p->e->b, IR_UDOT4, ptx_binary(p, IR_XOR, with_sign, tops), without_sign, sum);
    return ptx_binary(p, IR_SUB, sum, ir_ternary(&p->e->b, IR_UDOT4, tops, without_sign, ptx_word(p, 0)));
}

/* dp2a multiplies two halves with the low or the high two bytes. */
static void translate_dot(Ptx *p)
{
    bool x_is_signed = ptx_require(p, "u32 s32"), y_is_signed = ptx_require(p, "u32 s32");
    IrInst *x = ptx_read(p, 1, IR_I32), *y = ptx_read(p, 2, IR_I32), *sum = ptx_read(p, 3, IR_I32);
    if (ptx_is(p, "dp4a")) {
        ptx_write(p, ptx_dot_bytes(p, x, x_is_signed, y, y_is_signed, sum));
        return;
    }
    unsigned first_byte = 2 * ptx_require(p, "lo hi");
    for (unsigned i = 0; i < 2; i++) {
        IrInst *half = ptx_field(p, x, 16, i, x_is_signed), *byte = ptx_field(p, y, 8, first_byte + i, y_is_signed);
        sum = ptx_binary(p, IR_ADD, ptx_binary(p, IR_MUL, half, byte), sum);
    }
    ptx_write(p, sum);
}

/* The rest. */

static void translate_by_sign(Ptx *p)
{
    static const IrOp ops[][2] = {{IR_UDIV, IR_SDIV}, {IR_UREM, IR_SREM}, {IR_UMIN, IR_SMIN}, {IR_UMAX, IR_SMAX}};
    PtxType type = ptx_integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir), *y = ptx_read(p, 2, type.ir);
    ptx_write(p, ptx_binary(p, ops[ptx_position(p->name, "div rem min max")][type.is_signed], x, y));
}

static void translate_sign(Ptx *p)
{
    IrInst *x = ptx_read(p, 1, ptx_integer_type(p).ir);
    IrInst *negated = ptx_binary(p, IR_SUB, emit_const(p->e, x->type, 0), x);
    ptx_write(p, ptx_is(p, "neg") ? negated : ptx_binary(p, IR_SMAX, x, negated));
}

bool ptx_integer(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"add sub addc subc", translate_add},   {"mul mul24", translate_mul}, {"mad madc mad24", translate_mad},
        {"div rem min max", translate_by_sign}, {"abs neg", translate_sign},  {"sad", translate_sad},
        {"dp2a dp4a", translate_dot},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
