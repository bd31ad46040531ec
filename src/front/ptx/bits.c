/* bits.c - PTX's logic, shifts, bit fields and permutations. */
#include "front/ptx/ptx.h"

IrInst *ptx_field(Ptx *p, IrInst *word, unsigned bits, unsigned index, bool is_signed)
{
    if (!is_signed)
        return ptx_binary_const(p, IR_AND, ptx_binary_const(p, IR_LSHR, word, (uint64_t)bits * index), low_mask(bits));
    return ptx_binary_const(p, IR_ASHR, ptx_binary_const(p, IR_SHL, word, 32 - bits * (index + 1)), 32 - bits);
}

static PtxType word_type(Ptx *p)
{
    PtxType type = ptx_integer_type(p);
    if (type.ir == IR_I16)
        ptx_fail(p, "it needs 32 or 64 bits");
    return type;
}

static IrInst *read_word(Ptx *p, uint32_t index)
{
    return ptx_read(p, index, IR_I32);
}

static IrInst *take_wrap(Ptx *p)
{
    return ptx_word(p, ptx_require(p, "clamp wrap"));
}

/* Logic. */

static IrType logic_type(Ptx *p)
{
    IrType type = ptx_type(p).ir;
    if (!ir_is_int(type))
        ptx_fail(p, "it needs a type of bits");
    return type;
}

static void translate_logic(Ptx *p)
{
    static const IrOp ops[] = {IR_AND, IR_OR, IR_XOR};
    IrInst *x = ptx_read(p, 1, logic_type(p));
    ptx_write(p, ptx_binary(p, ops[ptx_position(p->name, "and or xor")], x, ptx_read(p, 2, x->type)));
}

static void translate_not(Ptx *p)
{
    IrInst *x = ptx_read(p, 1, logic_type(p));
    ptx_write(p, ptx_is(p, "cnot") ? ptx_compare_const(p, IR_EQUAL, x, 0) : ptx_binary_const(p, IR_XOR, x, UINT64_MAX));
}

/* Splits a truth table on its first input, as `low ^ (input & (low ^ high))`. */
static IrInst *from_truth_table(Ptx *p, IrInst **inputs, unsigned rows, uint64_t table)
{
    if (rows == 1)
        return ptx_word(p, 0 - (table & 1));
    uint64_t low = table & low_mask(rows / 2), change = (low ^ table >> rows / 2) & low_mask(rows / 2);
    IrInst *result = from_truth_table(p, inputs + 1, rows / 2, low);
    if (!change)
        return result;
    IrInst *flipped = ptx_binary(p, IR_AND, inputs[0], from_truth_table(p, inputs + 1, rows / 2, change));
    return low ? ptx_binary(p, IR_XOR, flipped, result) : flipped;
}

/* `lop3.or.b32 d|p, a, b, c, table, q` also sets p to `d != 0 || q`. */
static void translate_lop3(Ptx *p)
{
    enum { INPUTS = 3 };
    IrInst *inputs[INPUTS + 1] = {0};
    ptx_require(p, "b32");
    for (uint32_t i = 0; i < INPUTS; i++)
        inputs[i] = read_word(p, 1 + i);
    IrInst *result = from_truth_table(p, inputs, 1 << INPUTS, ptx_read_constant(p, 4));
    const PtxOperand *predicate = ptx_second_result(p);
    if (predicate) {
        IrOp op = ptx_require(p, "and or") ? IR_OR : IR_AND;
        IrInst *is_nonzero = emit_is_nonzero(p->e, result);
        ptx_write_operand(p, predicate, ptx_binary(p, op, is_nonzero, ptx_read(p, 5, IR_I1)), false);
    }
    ptx_write(p, result);
}

/* Shifts. In PTX, a count beyond the width shifts everything out. */

static void translate_shift(Ptx *p)
{
    PtxType type = ptx_integer_type(p);
    IrOp rightwards = type.is_signed ? IR_ASHR : IR_LSHR;
    IrInst *x = ptx_read(p, 1, type.ir);
    ptx_write(p, emit_clamped_shift(p->e, ptx_is(p, "shl") ? IR_SHL : rightwards, x, read_word(p, 2)));
}

static void translate_funnel(Ptx *p)
{
    IrInst *is_right = ptx_word(p, ptx_require(p, "l r")), *wraps = take_wrap(p);
    ptx_require(p, "b32");
    IrInst *low = read_word(p, 1), *high = read_word(p, 2);
    ptx_write(p, PTX_CALL(p, "__ptx_shf", low, high, read_word(p, 3), is_right, wraps));
}

/* Fields. */

static IrInst *low_bits(Ptx *p, IrType type, IrInst *count)
{
    IrInst *ones = emit_const(p->e, type, UINT64_MAX);
    return ptx_binary(p, IR_XOR, emit_clamped_shift(p->e, IR_SHL, ones, count), ones);
}

/* Only the low byte of a position or a length counts. */
static IrInst *read_byte(Ptx *p, uint32_t index)
{
    return ptx_binary_const(p, IR_AND, read_word(p, index), UINT8_MAX);
}

static void translate_bfe(Ptx *p)
{
    PtxType type = word_type(p);
    IrInst *x = ptx_read(p, 1, type.ir), *position = read_byte(p, 2), *mask = low_bits(p, type.ir, read_byte(p, 3));
    IrInst *field =
        ptx_binary(p, IR_AND, emit_clamped_shift(p->e, type.is_signed ? IR_ASHR : IR_LSHR, x, position), mask);
    if (type.is_signed) {
        IrInst *sign = ptx_binary(p, IR_XOR, mask, ptx_binary_const(p, IR_LSHR, mask, 1));
        field = ptx_binary(p, IR_SUB, ptx_binary(p, IR_XOR, field, sign), sign);
    }
    ptx_write(p, field);
}

static void translate_bfi(Ptx *p)
{
    IrType type = word_type(p).ir;
    IrInst *field = ptx_read(p, 1, type), *whole = ptx_read(p, 2, type), *position = read_byte(p, 3);
    IrInst *mask = emit_clamped_shift(p->e, IR_SHL, low_bits(p, type, read_byte(p, 4)), position);
    IrInst *change = ptx_binary(p, IR_XOR, ptx_binary(p, IR_SHL, field, position), whole);
    ptx_write(p, ptx_binary(p, IR_XOR, whole, ptx_binary(p, IR_AND, change, mask)));
}

static void translate_bmsk(Ptx *p)
{
    ptx_require(p, "b32");
    IrInst *position = read_word(p, 1), *width = read_word(p, 2);
    ptx_write(p, PTX_CALL(p, "__ptx_bmsk", position, width, take_wrap(p)));
}

static void translate_szext(Ptx *p)
{
    IrInst *is_signed = ptx_word(p, ptx_require(p, "u32 s32")), *x = read_word(p, 1), *width = read_word(p, 2);
    ptx_write(p, PTX_CALL(p, "__ptx_szext", x, width, is_signed, take_wrap(p)));
}

/* Counting and finding. */

static void translate_count(Ptx *p)
{
    ptx_write(p, emit_bit_count(p->e, ptx_is(p, "clz") ? IR_CLZ : IR_POPCOUNT, ptx_read(p, 1, word_type(p).ir)));
}

static void translate_bfind(Ptx *p)
{
    PtxType type = word_type(p);
    unsigned last = ir_type_bits(type.ir) - 1;
    IrInst *x = ptx_read(p, 1, type.ir);
    if (type.is_signed)
        x = ptx_binary(p, IR_XOR, x, ptx_binary_const(p, IR_ASHR, x, last));
    IrInst *zeros = emit_bit_count(p->e, IR_CLZ, x);
    if (ptx_has(p, "shiftamt"))
        ptx_write(p, ir_select(&p->e->b, ptx_compare_const(p, IR_EQUAL, x, 0), ptx_word(p, UINT32_MAX), zeros));
    else
        ptx_write(p, ptx_binary(p, IR_SUB, ptx_word(p, last), zeros));
}

static void translate_fns(Ptx *p)
{
    ptx_require(p, "b32");
    IrInst *mask = read_word(p, 1), *base = read_word(p, 2);
    ptx_write(p, PTX_CALL(p, "__ptx_fns", mask, base, read_word(p, 3)));
}

/* Rearranging. */

static void translate_brev(Ptx *p)
{
    IrInst *x = ptx_read(p, 1, word_type(p).ir);
    ptx_write(p, x->type == IR_I64 ? PTX_CALL(p, "__ptx_brev", x) : ir_unary(&p->e->b, IR_BITREVERSE, x));
}

/* A mode stands for four lists of selectors, of which the low bits of the last operand choose one. */
static void translate_prmt(Ptx *p)
{
    static const uint64_t lists[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                     0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    int mode = ptx_choose(p, "f4e b4e rc8 ecl ecr rc16");
    ptx_require(p, "b32");
    IrInst *low = read_word(p, 1), *high = read_word(p, 2), *selectors = read_word(p, 3);
    if (mode >= 0) {
        IrInst *position = ptx_binary_const(p, IR_SHL, ptx_binary_const(p, IR_AND, selectors, 3), 4);
        IrInst *list = ptx_binary(p, IR_LSHR, emit_const(p->e, IR_I64, lists[mode]), position);
        selectors = ptx_binary_const(p, IR_AND, ptx_coerce(p->e, list, IR_I32), 0x7777);
    }
    ptx_write(p, PTX_CALL(p, "__ptx_prmt", low, high, selectors));
}

bool ptx_bits(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"and or xor", translate_logic}, {"not cnot", translate_not}, {"lop3", translate_lop3},
        {"shl shr", translate_shift},    {"shf", translate_funnel},   {"bfe", translate_bfe},
        {"bfi", translate_bfi},          {"bmsk", translate_bmsk},    {"szext", translate_szext},
        {"clz popc", translate_count},   {"bfind", translate_bfind},  {"fns", translate_fns},
        {"brev", translate_brev},        {"prmt", translate_prmt},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}
