/* Division by a constant as a multiplication (Granlund and Montgomery, 1994), and a remainder by way of the quotient.
 * The fewer bits a dividend is known to have, the shorter the sequence.
 *
 *     x / 10    =>    umulhi(x, 0xcccccccd) >> 3      since 0xcccccccd is 2^35 / 10, rounded up
 *     x % 10    =>    x - x / 10 * 10
 */
#include "middle/ir/known.h"
#include "middle/opt/edit.h"
#include "middle/opt/opt.h"

/* 2^shift / divisor, rounded up, modulo 2^64. */
typedef struct {
    uint64_t multiplier;
    unsigned shift;
} Reciprocal;

/* The one with the least shift, not below `least_shift`, that is exact for dividends of `bits` bits. */
static Reciprocal find_reciprocal(uint64_t divisor, unsigned bits, unsigned least_shift)
{
    uint64_t quotient = 0, remainder = 1;
    for (unsigned shift = 1;; shift++) {
        bool carries = remainder >= divisor - remainder;
        quotient = 2 * quotient + carries;
        remainder = carries ? remainder - (divisor - remainder) : 2 * remainder;
        if (shift >= least_shift && shift >= bits && divisor - remainder - 1 <= low_mask(shift - bits))
            return (Reciprocal){quotient + 1, shift};
    }
}

/* The number of bits in the multiplier. The divisor is not a power of two. */
static unsigned multiplier_bits(Reciprocal reciprocal, uint64_t divisor)
{
    return reciprocal.shift + 1 - bit_length(divisor);
}

static IrInst *shift_right(IrBuilder *b, IrOp op, IrInst *x, unsigned count)
{
    return count ? ir_binary_const(b, op, x, count) : x;
}

static IrInst *unsigned_quotient(IrBuilder *b, IrInst *x, uint64_t divisor, unsigned bits)
{
    unsigned width = ir_type_bits(x->type);
    if (is_power_of_two(divisor))
        return shift_right(b, IR_LSHR, x, trailing_zeros(divisor));
    Reciprocal r = find_reciprocal(divisor, bits, bit_length(divisor));
    if (bits + multiplier_bits(r, divisor) <= width && r.shift < width)
        return shift_right(b, IR_LSHR, ir_binary_const(b, IR_MUL, x, r.multiplier), r.shift);
    r = find_reciprocal(divisor, bits, width);
    if (multiplier_bits(r, divisor) <= width)
        return shift_right(b, IR_LSHR, ir_binary_const(b, IR_UMULHI, x, r.multiplier), r.shift - width);
    unsigned twos = trailing_zeros(divisor);
    ASSERT(twos < 64);
    if (twos)
        return unsigned_quotient(b, shift_right(b, IR_LSHR, x, twos), divisor >> twos, bits - twos);
    /* The multiplier has one bit too many, which adds the dividend; this is that sum, halved without overflow. */
    IrInst *high = ir_binary_const(b, IR_UMULHI, x, r.multiplier);
    IrInst *half = shift_right(b, IR_LSHR, ir_binary(b, IR_SUB, x, high), 1);
    return shift_right(b, IR_LSHR, ir_binary(b, IR_ADD, half, high), r.shift - width - 1);
}

static IrInst *signed_quotient(IrBuilder *b, IrInst *x, uint64_t divisor)
{
    unsigned width = ir_type_bits(x->type), twos = trailing_zeros(divisor);
    if (divisor == 1)
        return x;
    if (is_power_of_two(divisor)) {
        IrInst *bias = shift_right(b, IR_LSHR, shift_right(b, IR_ASHR, x, twos > 1 ? width - 1 : 0), width - twos);
        return shift_right(b, IR_ASHR, ir_binary(b, IR_ADD, x, bias), twos);
    }
    Reciprocal r = find_reciprocal(divisor, width - 1, width);
    IrInst *high = ir_binary_const(b, IR_SMULHI, x, r.multiplier);
    if (multiplier_bits(r, divisor) == width)
        high = ir_binary(b, IR_ADD, high, x);
    IrInst *rounded_down = shift_right(b, IR_ASHR, high, r.shift - width);
    return ir_binary(b, IR_ADD, rounded_down, shift_right(b, IR_LSHR, x, width - 1));
}

static void expand(IrFacts *facts, IrInst *inst)
{
    IrBuilder b = ir_builder_before(inst);
    bool is_signed = inst->op == IR_SDIV || inst->op == IR_SREM,
         is_remainder = inst->op == IR_SREM || inst->op == IR_UREM;
    bool is_negative = is_signed && ir_signed_value(ir_arg(inst, 1)) < 0;
    uint64_t divisor = is_negative ? -(uint64_t)ir_signed_value(ir_arg(inst, 1)) : ir_arg(inst, 1)->as.bits;
    IrInst *x = ir_convert(&b, is_signed ? IR_SEXT : IR_ZEXT, MAX(inst->type, IR_I32), ir_arg(inst, 0));
    IrInst *result = is_signed ? signed_quotient(&b, x, divisor)
                               : unsigned_quotient(&b, x, divisor, bit_length(ir_known(facts, x).max | 1));
    if (is_remainder)
        result = ir_binary(&b, IR_SUB, x, ir_binary_const(&b, IR_MUL, result, divisor));
    else if (is_negative)
        result = ir_binary(&b, IR_SUB, ir_const(b.fn, x->type, 0), result);
    ir_replace(inst, ir_convert(&b, IR_TRUNC, inst->type, result));
}

bool opt_divide_by_constants(IrFunc *fn, const PassContext *context)
{
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    bool changed = false;
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            bool divides = inst->op == IR_SDIV || inst->op == IR_UDIV || inst->op == IR_SREM || inst->op == IR_UREM;
            if (divides && ir_arg(inst, 1)->op == IR_CONST && ir_arg(inst, 1)->as.bits) {
                expand(&facts, inst);
                changed = true;
            }
        }
    }
    return changed;
}
