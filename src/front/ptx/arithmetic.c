/* PTX instructions that compute a value from registers. */
#include "front/ptx/ptx.h"

#include <math.h>

enum { WITH_CARRY = 1, SUBTRACTS = 2, ADDS = 4, USES_24_BITS = 8 };

static IrInst *binary(Ptx *p, IrOp op, IrInst *x, IrInst *y)
{
    return emit_binary(p->e, op, x, y, 0);
}

static IrInst *binary_const(Ptx *p, IrOp op, IrInst *x, uint64_t bits)
{
    return emit_binary_const(p->e, op, x, bits);
}

static IrInst *compare_const(Ptx *p, uint32_t predicate, IrInst *x, uint64_t bits)
{
    return emit_folded(ir_compare(&p->e->b, predicate, x, emit_const(p->e, x->type, bits)));
}

static PtxType integer_type(Ptx *p)
{
    PtxType type = ptx_type(p);
    if (type.ir < IR_I16 || type.ir > IR_I64)
        ptx_fail(p, "it needs an integer type");
    return type;
}

static PtxType number_type(Ptx *p)
{
    PtxType type = ptx_type(p);
    if (type.ir < IR_I16)
        ptx_fail(p, "it needs an integer or floating type");
    return type;
}

static IrType float_type(Ptx *p)
{
    IrType type = ptx_type(p).ir;
    if (!ir_is_float(type))
        ptx_fail(p, "it needs a floating type");
    return type;
}

static void write_float(Ptx *p, IrInst *value)
{
    IrFunc *fn = p->e->b.fn;
    if (ptx_has(p, "sat"))
        value =
            binary(p, IR_FMIN, binary(p, IR_FMAX, value, ir_float(fn, value->type, 0)), ir_float(fn, value->type, 1));
    ptx_write(p, value);
}

/* Only an operation with no rounding mode may be fused. */
static void float_operation(Ptx *p, IrOp op, IrType type)
{
    uint32_t flags = ptx_has(p, "rn") || p->e->lowering->options.never_contracts ? 0 : IR_CONTRACT;
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    write_float(p, emit_binary(p->e, op, x, y, flags));
}

/* Adding and multiplying. */

static void write_sum(Ptx *p, IrInst *x, IrInst *y, uint32_t detail)
{
    IrOp op = detail & SUBTRACTS ? IR_SUB : IR_ADD;
    IrInst *partial = binary(p, op, x, y), *sum = partial;
    bool sets_carry = ptx_has(p, "cc");
    PtxOperand flag = sets_carry || detail & WITH_CARRY ? ptx_carry(p) : (PtxOperand){.kind = PTX_SINK};
    if (detail & WITH_CARRY)
        sum = binary(p, op, partial, ptx_coerce(p->e, ptx_read_operand(p, &flag, IR_I1), x->type));
    if (sets_carry) {
        uint32_t wrapped = op == IR_ADD ? IR_LESS : IR_GREATER;
        IrInst *carry = ir_compare(&p->e->b, wrapped, partial, x);
        if (sum != partial)
            carry = binary(p, IR_OR, carry, ir_compare(&p->e->b, wrapped, sum, partial));
        ptx_write_operand(p, &flag, carry, false);
    }
    ptx_write(p, sum);
}

static void translate_add(Ptx *p, uint32_t detail)
{
    PtxType type = number_type(p);
    if (ir_is_float(type.ir)) {
        float_operation(p, detail & SUBTRACTS ? IR_FSUB : IR_FADD, type.ir);
        return;
    }
    IrInst *x = ptx_read(p, 1, type.ir);
    write_sum(p, x, ptx_read(p, 2, type.ir), detail);
}

static void fused(Ptx *p, IrType type)
{
    ptx_has(p, "rn");
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    write_float(p, ir_ternary(&p->e->b, IR_FMA, x, y, ptx_read(p, 3, type)));
}

static void translate_fma(Ptx *p, uint32_t detail)
{
    (void)detail;
    fused(p, float_type(p));
}

static IrInst *integer_product(Ptx *p, PtxType type, bool uses_24_bits)
{
    enum { LOW, HIGH, WIDE };
    int part = ptx_choose(p, "lo hi wide");
    IrInst *factors[2];
    if (part < 0 || (part == WIDE && (type.ir == IR_I64 || uses_24_bits)))
        ptx_fail(p, "it needs .lo, .hi or .wide, as its type allows");
    bool widens = part == WIDE || (part == HIGH && (type.ir == IR_I16 || uses_24_bits));
    for (uint32_t i = 0; i < 2; i++) {
        IrInst *x = ptx_read(p, 1 + i, type.ir);
        if (uses_24_bits)
            x = binary_const(p, type.is_signed ? IR_ASHR : IR_LSHR, binary_const(p, IR_SHL, x, 8), 8);
        factors[i] = widens ? emit_resize(p->e, x, (IrType)(type.ir + 1), type.is_signed) : x;
    }
    if (part == HIGH && !widens)
        return binary(p, type.is_signed ? IR_SMULHI : IR_UMULHI, factors[0], factors[1]);
    IrInst *product = binary(p, IR_MUL, factors[0], factors[1]);
    return part == HIGH ? ptx_coerce(p->e, binary_const(p, IR_LSHR, product, 16), type.ir) : product;
}

static void translate_multiply(Ptx *p, uint32_t detail)
{
    PtxType type = number_type(p);
    if (ir_is_float(type.ir) && detail & ADDS) {
        fused(p, type.ir);
    } else if (ir_is_float(type.ir)) {
        float_operation(p, IR_FMUL, type.ir);
    } else {
        IrInst *product = integer_product(p, type, detail & USES_24_BITS);
        if (detail & ADDS)
            write_sum(p, product, ptx_read(p, 3, product->type), detail);
        else
            ptx_write(p, product);
    }
}

static IrInst *byte_of(Ptx *p, IrInst *word, unsigned index, bool is_signed)
{
    return binary_const(p, is_signed ? IR_ASHR : IR_LSHR, binary_const(p, IR_SHL, word, 24 - 8 * index), 24);
}

static IrInst *absolute_difference(Ptx *p, IrInst *x, IrInst *y, bool is_signed)
{
    IrInst *larger = binary(p, is_signed ? IR_SMAX : IR_UMAX, x, y);
    return binary(p, IR_SUB, larger, binary(p, is_signed ? IR_SMIN : IR_UMIN, x, y));
}

/* dp4a sums the products of bytes, and vabsdiff4.add their distances. */
static void translate_byte_sum(Ptx *p, uint32_t is_distance)
{
    if (is_distance && (integer_type(p).ir != IR_I32 || !ptx_has(p, "add")))
        ptx_fail(p, "only the form with .add is supported");
    bool x_is_signed = integer_type(p).is_signed, y_is_signed = integer_type(p).is_signed;
    IrInst *x = ptx_read(p, 1, IR_I32), *y = ptx_read(p, 2, IR_I32), *sum = ptx_read(p, 3, IR_I32);
    if (!is_distance && x_is_signed == y_is_signed) {
        ptx_write(p, ir_ternary(&p->e->b, x_is_signed ? IR_SDOT4 : IR_UDOT4, x, y, sum));
        return;
    }
    for (unsigned i = 0; i < 4; i++) {
        IrInst *a = byte_of(p, x, i, x_is_signed), *b = byte_of(p, y, i, y_is_signed);
        sum = binary(p, IR_ADD, is_distance ? absolute_difference(p, a, b, true) : binary(p, IR_MUL, a, b), sum);
    }
    ptx_write(p, sum);
}

static void translate_sad(Ptx *p, uint32_t detail)
{
    PtxType type = integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir), *y = ptx_read(p, 2, type.ir);
    IrInst *distance = absolute_difference(p, x, y, type.is_signed);
    write_sum(p, distance, ptx_read(p, 3, type.ir), detail);
}

/* The detail is the signed operation. An exact division is within the bounds of the approximate ones. */
static void translate_by_type(Ptx *p, uint32_t detail)
{
    static const IrOp rows[][3] = {{IR_SDIV, IR_UDIV, IR_FDIV},
                                   {IR_SREM, IR_UREM, IR_UNDEF},
                                   {IR_SMIN, IR_UMIN, IR_FMIN},
                                   {IR_SMAX, IR_UMAX, IR_FMAX}};
    PtxType type = detail == IR_SREM ? integer_type(p) : number_type(p);
    size_t row = 0;
    while (rows[row][0] != (IrOp)detail)
        row++;
    if (detail == IR_SDIV)
        ptx_choose(p, "rn approx full");
    IrInst *x = ptx_read(p, 1, type.ir), *y = ptx_read(p, 2, type.ir);
    ptx_write(p, binary(p, rows[row][ir_is_float(type.ir) ? 2 : !type.is_signed], x, y));
}

static void translate_sign(Ptx *p, uint32_t float_op)
{
    IrInst *x = ptx_read(p, 1, number_type(p).ir);
    if (ir_is_float(x->type)) {
        ptx_write(p, ir_unary(&p->e->b, (IrOp)float_op, x));
        return;
    }
    IrInst *negated = binary(p, IR_SUB, emit_const(p->e, x->type, 0), x);
    ptx_write(p, float_op == IR_FNEG ? negated : binary(p, IR_SMAX, x, negated));
}

static void translate_copysign(Ptx *p, uint32_t op)
{
    IrType type = float_type(p);
    IrInst *sign = ptx_read(p, 1, type);
    ptx_write(p, binary(p, (IrOp)op, ptx_read(p, 2, type), sign));
}

/* The hardware's approximations flush denormals, so they serve only with .ftz. */
static void translate_root(Ptx *p, uint32_t approximation)
{
    IrType type = float_type(p);
    bool is_fast = ptx_choose(p, "approx rn") == 0 && p->flushes && type == IR_F32;
    p->flushes &= !is_fast;
    IrInst *x = ptx_read(p, 1, type);
    if (is_fast) {
        ptx_write(p, ir_unary(&p->e->b, (IrOp)approximation, x));
        return;
    }
    x = approximation == IR_APPROX_RCP ? x : ir_unary(&p->e->b, IR_FSQRT, x);
    ptx_write(p, approximation == IR_APPROX_SQRT ? x : binary(p, IR_FDIV, ir_float(p->e->b.fn, type, 1), x));
}

static IrInst *with_float(Ptx *p, IrOp op, IrInst *x, double constant)
{
    return binary(p, op, x, ir_float(p->e->b.fn, IR_F32, constant));
}

/* Without .ftz, scaling keeps a denormal argument or result away from the hardware. */
static IrInst *exponential_or_logarithm(Ptx *p, IrOp op, IrInst *x)
{
    IrBuilder *b = &p->e->b;
    if (p->flushes)
        return ir_unary(b, op, x);
    bool is_exponential = op == IR_APPROX_EXP2;
    IrInst *is_tiny = ir_compare(b, IR_LESS, x, ir_float(b->fn, IR_F32, is_exponential ? -126 : 0x1p-126));
    IrInst *scaled = is_exponential ? with_float(p, IR_FADD, x, 64) : with_float(p, IR_FMUL, x, 0x1p64);
    IrInst *y = ir_unary(b, op, ir_select(b, is_tiny, scaled, x));
    return ir_select(b, is_tiny, is_exponential ? with_float(p, IR_FMUL, y, 0x1p-64) : with_float(p, IR_FADD, y, -64),
                     y);
}

/* Below 1/64, x itself is within 2^-13 of the tangent; above, (1 - e) / (1 + e) for e = exp(-2|x|) is. */
static IrInst *hyperbolic_tangent(Ptx *p, IrInst *x)
{
    IrBuilder *b = &p->e->b;
    IrInst *size = ir_unary(b, IR_FABS, x);
    IrInst *power = ir_unary(b, IR_APPROX_EXP2, with_float(p, IR_FMUL, size, -2 * M_LOG2E));
    IrInst *inverse = ir_unary(b, IR_APPROX_RCP, with_float(p, IR_FADD, power, 1));
    IrInst *ratio = binary(p, IR_FMUL, with_float(p, IR_FSUB, power, 1), inverse);
    IrInst *is_small = ir_compare(b, IR_LESS, size, ir_float(b->fn, IR_F32, 0x1p-6));
    return ir_select(b, is_small, x, binary(p, IR_COPYSIGN, ratio, x));
}

IrInst *ptx_approximate(Ptx *p, const char *name, IrInst *x)
{
    if (!strcmp(name, "sin") || !strcmp(name, "cos"))
        return ir_unary(&p->e->b, name[0] == 's' ? IR_APPROX_SIN : IR_APPROX_COS,
                        with_float(p, IR_FMUL, x, M_1_PI / 2));
    return !strcmp(name, "tanh") ? hyperbolic_tangent(p, x)
                                 : exponential_or_logarithm(p, name[0] == 'e' ? IR_APPROX_EXP2 : IR_APPROX_LOG2, x);
}

static void translate_approximation(Ptx *p, uint32_t name_length)
{
    if (float_type(p) != IR_F32 || !ptx_has(p, "approx"))
        ptx_fail(p, "it needs .approx and .f32");
    IrInst *x = ptx_read_operand(p, ptx_operand(p, 1), IR_F32);
    ptx_write_operand(p, ptx_operand(p, 0), ptx_approximate(p, arena_text(p->e->arena, p->opcode, name_length), x),
                      false);
}

/* Bits. */

static IrType bits_type(Ptx *p)
{
    IrType type = ptx_type(p).ir;
    if (!ir_is_int(type))
        ptx_fail(p, "it needs a type of bits");
    return type;
}

static void translate_logic(Ptx *p, uint32_t op)
{
    IrInst *x = ptx_read(p, 1, bits_type(p));
    ptx_write(p, binary(p, (IrOp)op, x, ptx_read(p, 2, x->type)));
}

static void translate_not(Ptx *p, uint32_t is_logical)
{
    IrInst *x = ptx_read(p, 1, bits_type(p));
    ptx_write(p, is_logical ? compare_const(p, IR_EQUAL, x, 0) : binary_const(p, IR_XOR, x, UINT64_MAX));
}

/* Splits a truth table on its first input, as `low ^ (input & (low ^ high))`. */
static IrInst *from_truth_table(Ptx *p, IrInst **inputs, unsigned rows, uint64_t table)
{
    if (rows == 1)
        return emit_const(p->e, IR_I32, 0 - (table & 1));
    uint64_t low = table & low_mask(rows / 2), change = (low ^ table >> rows / 2) & low_mask(rows / 2);
    IrInst *result = from_truth_table(p, inputs + 1, rows / 2, low);
    if (!change)
        return result;
    IrInst *flipped = binary(p, IR_AND, inputs[0], from_truth_table(p, inputs + 1, rows / 2, change));
    return low ? binary(p, IR_XOR, flipped, result) : flipped;
}

static void translate_lop3(Ptx *p, uint32_t rows)
{
    IrInst *inputs[4];
    bits_type(p);
    for (uint32_t i = 0; i < 4; i++)
        inputs[i] = ptx_read(p, 1 + i, IR_I32);
    if (inputs[3]->op != IR_CONST)
        ptx_fail(p, "its truth table must be a constant");
    ptx_write(p, from_truth_table(p, inputs, rows, inputs[3]->as.bits));
}

/* In PTX, a count beyond the width shifts everything out. */
static IrInst *clamped_shift(Ptx *p, IrOp op, IrInst *x, IrInst *count)
{
    unsigned last = ir_type_bits(x->type) - 1;
    if (op == IR_ASHR)
        return binary(p, op, x, binary_const(p, IR_UMIN, count, last));
    IrInst *is_beyond = compare_const(p, IR_GREATER, count, last);
    return ir_select(&p->e->b, is_beyond, emit_const(p->e, x->type, 0), binary(p, op, x, count));
}

static void translate_shift(Ptx *p, uint32_t op)
{
    PtxType type = integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir);
    ptx_write(p, clamped_shift(p, op == IR_LSHR && type.is_signed ? IR_ASHR : (IrOp)op, x, ptx_read(p, 2, IR_I32)));
}

static void translate_funnel(Ptx *p, uint32_t width)
{
    int is_right = ptx_choose(p, "l r"), wraps = ptx_choose(p, "clamp wrap");
    if (bits_type(p) != IR_I32 || is_right < 0 || wraps < 0)
        ptx_fail(p, "it needs a direction, a mode and .b32");
    IrInst *low = ptx_read(p, 1, IR_I32), *high = ptx_read(p, 2, IR_I32), *count = ptx_read(p, 3, IR_I32);
    count = wraps ? binary_const(p, IR_AND, count, width - 1) : binary_const(p, IR_UMIN, count, width);
    count = is_right ? count : binary(p, IR_SUB, emit_const(p->e, IR_I32, width), count);
    IrInst *is_whole = compare_const(p, IR_EQUAL, count, width);
    ptx_write(p, ir_select(&p->e->b, is_whole, high, ir_ternary(&p->e->b, IR_FUNNEL, high, low, count)));
}

static IrInst *low_bits(Ptx *p, IrType type, IrInst *count)
{
    return binary_const(p, IR_XOR, clamped_shift(p, IR_SHL, emit_const(p->e, type, UINT64_MAX), count), UINT64_MAX);
}

static void translate_bfe(Ptx *p, uint32_t byte_mask)
{
    PtxType type = integer_type(p);
    IrInst *x = ptx_read(p, 1, type.ir), *position = binary_const(p, IR_AND, ptx_read(p, 2, IR_I32), byte_mask);
    IrInst *mask = low_bits(p, type.ir, binary_const(p, IR_AND, ptx_read(p, 3, IR_I32), byte_mask));
    IrInst *field = binary(p, IR_AND, clamped_shift(p, type.is_signed ? IR_ASHR : IR_LSHR, x, position), mask);
    if (type.is_signed) {
        IrInst *sign = binary(p, IR_XOR, mask, binary_const(p, IR_LSHR, mask, 1));
        field = binary(p, IR_SUB, binary(p, IR_XOR, field, sign), sign);
    }
    ptx_write(p, field);
}

static void translate_bfi(Ptx *p, uint32_t byte_mask)
{
    IrType type = integer_type(p).ir;
    IrInst *field = ptx_read(p, 1, type), *whole = ptx_read(p, 2, type);
    IrInst *position = binary_const(p, IR_AND, ptx_read(p, 3, IR_I32), byte_mask);
    IrInst *mask = low_bits(p, type, binary_const(p, IR_AND, ptx_read(p, 4, IR_I32), byte_mask));
    mask = clamped_shift(p, IR_SHL, mask, position);
    IrInst *change = binary(p, IR_AND, binary(p, IR_XOR, binary(p, IR_SHL, field, position), whole), mask);
    ptx_write(p, binary(p, IR_XOR, whole, change));
}

static PtxType word_type(Ptx *p)
{
    PtxType type = integer_type(p);
    if (type.ir == IR_I16)
        ptx_fail(p, "it needs 32 or 64 bits");
    return type;
}

static void translate_count(Ptx *p, uint32_t op)
{
    ptx_write(p, emit_bit_count(p->e, (IrOp)op, ptx_read(p, 1, word_type(p).ir)));
}

static void translate_bfind(Ptx *p, uint32_t op)
{
    PtxType type = word_type(p);
    unsigned last = ir_type_bits(type.ir) - 1;
    IrInst *x = ptx_read(p, 1, type.ir);
    x = type.is_signed ? binary(p, IR_XOR, x, binary_const(p, IR_ASHR, x, last)) : x;
    IrInst *zeros = emit_bit_count(p->e, (IrOp)op, x);
    if (ptx_has(p, "shiftamt"))
        ptx_write(p,
                  ir_select(&p->e->b, compare_const(p, IR_EQUAL, x, 0), emit_const(p->e, IR_I32, UINT32_MAX), zeros));
    else
        ptx_write(p, binary(p, IR_SUB, emit_const(p->e, IR_I32, last), zeros));
}

static void translate_brev(Ptx *p, uint32_t op)
{
    IrBuilder *b = &p->e->b;
    IrInst *x = ptx_read(p, 1, word_type(p).ir), *words[2];
    for (uint32_t i = 0; x->type == IR_I64 && i < 2; i++)
        words[i] = ir_unary(b, (IrOp)op, ir_extract(b, IR_I32, x, 1 - i));
    ptx_write(p, x->type == IR_I64 ? ir_build(b, IR_PACK, IR_I64, 2, words) : ir_unary(b, (IrOp)op, x));
}

/* Each selector is four bits, of which the highest asks for the byte's sign. */
static void translate_prmt(Ptx *p, uint32_t op)
{
    bits_type(p);
    IrInst *low = ptx_read(p, 1, IR_I32), *high = ptx_read(p, 2, IR_I32);
    IrInst *spread = binary_const(p, IR_AND, ptx_read(p, 3, IR_I32), 0xffff);
    spread = binary_const(p, IR_AND, binary(p, IR_OR, spread, binary_const(p, IR_SHL, spread, 8)), 0x00ff00ff);
    spread = binary(p, IR_OR, spread, binary_const(p, IR_SHL, spread, 4));
    IrInst *bytes = ir_ternary(&p->e->b, (IrOp)op, high, low, binary_const(p, IR_AND, spread, 0x07070707));
    IrInst *wants_sign =
        binary_const(p, IR_MUL, binary_const(p, IR_AND, binary_const(p, IR_LSHR, spread, 3), 0x01010101), 0xff);
    IrInst *signs =
        binary_const(p, IR_MUL, binary_const(p, IR_AND, binary_const(p, IR_LSHR, bytes, 7), 0x01010101), 0xff);
    ptx_write(p, binary(p, IR_XOR, bytes, binary(p, IR_AND, binary(p, IR_XOR, bytes, signs), wants_sign)));
}

static void translate_bmsk(Ptx *p, uint32_t detail)
{
    int wraps = ptx_choose(p, "clamp wrap");
    (void)detail;
    if (bits_type(p) != IR_I32 || wraps < 0)
        ptx_fail(p, "it needs a mode and .b32");
    IrInst *position = ptx_read(p, 1, IR_I32), *width = ptx_read(p, 2, IR_I32);
    ptx_write(p, PTX_CALL(p, "__ptx_bmsk", position, width, emit_const(p->e, IR_I1, (uint64_t)wraps)));
}

/* Comparing and choosing. */

static IrInst *comparison(Ptx *p, PtxType type)
{
    static const uint8_t orders[] = {IR_EQUAL,           IR_NOT_EQUAL, IR_LESS,
                                     IR_LESS | IR_EQUAL, IR_GREATER,   IR_GREATER | IR_EQUAL};
    bool is_float = ir_is_float(type.ir);
    int choice = ptx_choose(p, is_float ? "eq ne lt le gt ge equ neu ltu leu gtu geu num nan"
                                        : "eq ne lt le gt ge . . lo ls hi hs");
    if (choice < 0)
        ptx_fail(p, "it needs a comparison");
    uint32_t predicate = orders[choice % 6];
    if (choice >= 12)
        predicate = choice == 12 ? IR_NOT_EQUAL | IR_EQUAL : IR_UNORDERED;
    else if (is_float ? choice >= 6 : type.is_signed && choice >= 2 && choice < 6)
        predicate |= is_float ? IR_UNORDERED : IR_SIGNED;
    IrInst *x = ptx_read(p, 1, type.ir);
    return ir_compare(&p->e->b, predicate, x, ptx_read(p, 2, type.ir));
}

static IrInst *combined(Ptx *p, int logic, IrInst *truth)
{
    static const IrOp ops[] = {IR_AND, IR_OR, IR_XOR};
    return logic < 0 ? truth : binary(p, ops[logic], truth, ptx_read(p, 3, IR_I1));
}

static void translate_set(Ptx *p, uint32_t is_predicate)
{
    IrType result = is_predicate ? IR_I1 : number_type(p).ir;
    int logic = ptx_choose(p, "and or xor");
    IrInst *raw = comparison(p, number_type(p)), *truth = combined(p, logic, raw);
    const PtxOperand *target = ptx_operand(p, 0);
    if (target->parts.count)
        ptx_write_operand(p, &target->parts.items[0], combined(p, logic, binary_const(p, IR_XOR, raw, 1)), false);
    IrInst *yes = ir_is_float(result) ? ir_float(p->e->b.fn, result, 1) : emit_const(p->e, result, UINT64_MAX);
    ptx_write(p, is_predicate ? truth : ir_select(&p->e->b, truth, yes, emit_const(p->e, result, 0)));
}

static void translate_select(Ptx *p, uint32_t is_by_sign)
{
    IrType type = number_type(p).ir;
    IrInst *condition = ptx_read(p, 3, is_by_sign ? number_type(p).ir : IR_I1);
    p->flushes = false;
    if (is_by_sign)
        condition =
            compare_const(p, IR_GREATER | IR_EQUAL | (ir_is_int(condition->type) ? IR_SIGNED : 0), condition, 0);
    IrInst *x = ptx_read(p, 1, type), *y = ptx_read(p, 2, type);
    ptx_write(p, ir_select(&p->e->b, condition, x, y));
}

/* Moving and converting. */

static void translate_mov(Ptx *p, uint32_t detail)
{
    (void)detail;
    ptx_write(p, ptx_read(p, 1, ptx_type(p).ir));
}

static IrInst *saturated(Ptx *p, IrInst *x, bool is_signed, PtxType to)
{
    uint64_t highest = low_mask(ir_type_bits(to.ir) - to.is_signed);
    x = emit_resize(p->e, x, IR_I64, is_signed);
    if (is_signed)
        x = binary_const(p, IR_SMAX, x, to.is_signed ? ~highest : 0);
    return binary_const(p, is_signed && to.is_signed ? IR_SMIN : IR_UMIN, x, highest);
}

static void translate_cvt(Ptx *p, uint32_t detail)
{
    static const IrOp roundings[] = {IR_RINT, IR_FTRUNC, IR_FLOOR, IR_CEIL};
    Emitter *e = p->e;
    PtxType to = ptx_type(p), from = ptx_type(p);
    IrInst *x = ptx_read(p, 1, from.ir);
    int rounding = ir_is_float(from.ir) ? ptx_choose(p, "rni rzi rmi rpi") : -1;
    (void)detail;
    if (rounding >= 0 && (rounding != 1 || ir_is_float(to.ir)))
        x = ir_unary(&e->b, roundings[rounding], x);
    if (ir_is_float(to.ir)) {
        ptx_has(p, "rn");
        x = ir_is_int(from.ir) ? emit_resize(e, x, MAX(from.ir, IR_I32), from.is_signed) : x;
        write_float(p, emit_convert(e,
                                    ir_is_float(from.ir) ? IR_FCONVERT
                                    : from.is_signed     ? IR_STOF
                                                         : IR_UTOF,
                                    to.ir, x));
        return;
    }
    bool saturates = ptx_has(p, "sat");
    if (ir_is_float(from.ir)) {
        x = emit_convert(e, to.is_signed ? IR_FTOS : IR_FTOU, MAX(to.ir, IR_I32), x);
        from.is_signed = to.is_signed;
        saturates = to.ir < IR_I32;
    }
    x = emit_resize(e, saturates ? saturated(p, x, from.is_signed, to) : x, to.ir, from.is_signed);
    ptx_write_operand(p, ptx_operand(p, 0), x, to.is_signed);
}

bool ptx_arithmetic(Ptx *p, const char *name)
{
    static const PtxInstruction instructions[] = {
        {"abs", translate_sign, IR_FABS},
        {"add", translate_add, 0},
        {"addc", translate_add, WITH_CARRY},
        {"and", translate_logic, IR_AND},
        {"bfe", translate_bfe, 0xff},
        {"bfi", translate_bfi, 0xff},
        {"bfind", translate_bfind, IR_CLZ},
        {"bmsk", translate_bmsk, 0},
        {"brev", translate_brev, IR_BITREVERSE},
        {"clz", translate_count, IR_CLZ},
        {"cnot", translate_not, true},
        {"copysign", translate_copysign, IR_COPYSIGN},
        {"cos", translate_approximation, 3},
        {"cvt", translate_cvt, 0},
        {"div", translate_by_type, IR_SDIV},
        {"dp4a", translate_byte_sum, false},
        {"ex2", translate_approximation, 3},
        {"fma", translate_fma, 0},
        {"lg2", translate_approximation, 3},
        {"lop3", translate_lop3, 8},
        {"mad", translate_multiply, ADDS},
        {"mad24", translate_multiply, ADDS | USES_24_BITS},
        {"madc", translate_multiply, ADDS | WITH_CARRY},
        {"max", translate_by_type, IR_SMAX},
        {"min", translate_by_type, IR_SMIN},
        {"mov", translate_mov, 0},
        {"mul", translate_multiply, 0},
        {"mul24", translate_multiply, USES_24_BITS},
        {"neg", translate_sign, IR_FNEG},
        {"not", translate_not, false},
        {"or", translate_logic, IR_OR},
        {"popc", translate_count, IR_POPCOUNT},
        {"prmt", translate_prmt, IR_PERMUTE},
        {"rcp", translate_root, IR_APPROX_RCP},
        {"rem", translate_by_type, IR_SREM},
        {"rsqrt", translate_root, IR_APPROX_RSQRT},
        {"sad", translate_sad, 0},
        {"selp", translate_select, false},
        {"set", translate_set, false},
        {"setp", translate_set, true},
        {"shf", translate_funnel, 32},
        {"shl", translate_shift, IR_SHL},
        {"shr", translate_shift, IR_LSHR},
        {"sin", translate_approximation, 3},
        {"slct", translate_select, true},
        {"sqrt", translate_root, IR_APPROX_SQRT},
        {"sub", translate_add, SUBTRACTS},
        {"subc", translate_add, SUBTRACTS | WITH_CARRY},
        {"tanh", translate_approximation, 4},
        {"vabsdiff4", translate_byte_sum, true},
        {"xor", translate_logic, IR_XOR},
    };
    return ptx_dispatch(p, name, instructions, COUNT_OF(instructions));
}
