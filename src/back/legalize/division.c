/* Integer division, from the hardware's approximate reciprocal.
 *
 * The method is Rodeheffer's ("Software Integer Division", 2008): take z just below 2^N / y, refine it by Newton steps
 * that stay below, and the high half of x z is then at most two short of the quotient. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/known.h"

/* Scaling a float reciprocal by this outweighs all its errors, which come to at most 3 * 2^-23. */
#define JUST_BELOW_ONE (1 - 0x1p-21)
/* Below 2^21, x + 1/2 over y is further from an integer than the error of computing it in floats. */
enum { FLOAT_EXACT_BITS = 21 };

typedef struct {
    IrInst *quotient, *remainder;
} Division;

/* An operand without its sign, which is all ones or zero; NULL if it cannot be negative. */
typedef struct {
    IrInst *value, *sign;
    uint64_t max;
} Magnitude;

static IrInst *to_float(IrBuilder *b, IrInst *x)
{
    return ir_convert(b, IR_UTOF, IR_F32, x);
}

static IrInst *from_float(IrBuilder *b, IrInst *x)
{
    return ir_convert(b, IR_FTOU, IR_I32, x);
}

static IrInst *scale(IrBuilder *b, IrInst *x, double factor)
{
    return ir_binary(b, IR_FMUL, x, ir_float(b->fn, IR_F32, factor));
}

static Division with_remainder(IrBuilder *b, IrInst *x, IrInst *y, IrInst *quotient)
{
    return (Division){quotient, ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y))};
}

static Division divide_small(IrBuilder *b, IrInst *x, IrInst *y)
{
    IrInst *reciprocal = ir_unary(b, IR_APPROX_RCP, to_float(b, y));
    IrInst *middle = ir_binary(b, IR_FADD, to_float(b, x), ir_float(b->fn, IR_F32, 0.5));
    return with_remainder(b, x, y, from_float(b, ir_binary(b, IR_FMUL, middle, reciprocal)));
}

static Division divide_by_reciprocal(IrBuilder *b, IrInst *x, IrInst *y, IrInst *z, int newton_steps, int corrections)
{
    IrInst *minus_y = expand_negate(b, y);
    while (newton_steps--)
        z = ir_binary(b, IR_ADD, z, ir_binary(b, IR_UMULHI, z, ir_binary(b, IR_MUL, minus_y, z)));
    Division d = with_remainder(b, x, y, ir_binary(b, IR_UMULHI, x, z));
    while (corrections--) {
        IrInst *is_short = ir_compare(b, IR_GREATER | IR_EQUAL, d.remainder, y);
        IrInst *less = ir_binary(b, IR_SUB, d.remainder, y);
        d.quotient = ir_binary(b, IR_ADD, d.quotient, ir_convert(b, IR_ZEXT, x->type, is_short));
        /* A subtraction that wraps gives more than it started from. */
        d.remainder =
            x->type == IR_I32 ? ir_binary(b, IR_UMIN, less, d.remainder) : ir_select(b, is_short, less, d.remainder);
    }
    return d;
}

/* One Newton step leaves z less than 2 short of 2^32 / y. Up to 2^31, which takes in every signed dividend, that makes
 * the quotient at most one short. */
static Division divide_32(IrBuilder *b, IrInst *x, IrInst *y, uint64_t x_max)
{
    if (x_max <= low_mask(FLOAT_EXACT_BITS))
        return divide_small(b, x, y);
    IrInst *reciprocal = ir_unary(b, IR_APPROX_RCP, to_float(b, y));
    IrInst *z = from_float(b, scale(b, reciprocal, 0x1p32 * JUST_BELOW_ONE));
    return divide_by_reciprocal(b, x, y, z, 1, x_max <= 0x80000000 ? 1 : 2);
}

static Division divide_64(IrBuilder *b, IrInst *x, IrInst *y)
{
    IrInst *y_low = to_float(b, expand_low(b, y)), *y_high = to_float(b, expand_high(b, y));
    IrInst *divisor = ir_ternary(b, IR_FMA, y_high, ir_float(b->fn, IR_F32, 0x1p32), y_low);
    IrInst *z = scale(b, ir_unary(b, IR_APPROX_RCP, divisor), 0x1p64 * JUST_BELOW_ONE);
    IrInst *high = ir_unary(b, IR_FTRUNC, scale(b, z, 0x1p-32));
    IrInst *low = from_float(b, ir_ternary(b, IR_FMA, high, ir_float(b->fn, IR_F32, -0x1p32), z));
    return divide_by_reciprocal(b, x, y, expand_pair(b, low, from_float(b, high)), 2, 2);
}

static Division divide_low_halves(IrBuilder *b, IrInst *x, IrInst *y, uint64_t x_max)
{
    IrInst *x_low = expand_low(b, x);
    Division d = divide_32(b, x_low, expand_low(b, y), x_max);
    d.quotient = ir_convert(b, IR_ZEXT, IR_I64, d.quotient);
    d.remainder = ir_convert(b, IR_ZEXT, IR_I64, d.remainder);
    return d;
}

static Magnitude magnitude(IrBuilder *b, IrFacts *facts, IrInst *x, bool is_signed)
{
    if (x->type != IR_I64)
        x = ir_convert(b, is_signed ? IR_SEXT : IR_ZEXT, IR_I32, x);
    if (!is_signed || ir_is_non_negative(facts, x))
        return (Magnitude){x, NULL, ir_known(facts, x).max};
    unsigned bits = ir_type_bits(x->type);
    IrInst *sign = ir_binary_const(b, IR_ASHR, x, bits - 1);
    IrInst *value = bits == 32 ? ir_binary(b, IR_SMAX, x, expand_negate(b, x)) : expand_apply_sign(b, x, sign);
    return (Magnitude){value, sign, (uint64_t)1 << (bits - ir_sign_bits(facts, x))};
}

static bool is_signed(const IrInst *inst)
{
    return inst->op == IR_SDIV || inst->op == IR_SREM;
}

static Division with_signs(IrBuilder *b, Division d, Magnitude x, Magnitude y)
{
    IrInst *sign = x.sign ? x.sign : y.sign;
    if (x.sign && y.sign)
        sign = ir_binary(b, IR_XOR, x.sign, y.sign);
    d.quotient = sign ? expand_apply_sign(b, d.quotient, sign) : d.quotient;
    d.remainder = x.sign ? expand_apply_sign(b, d.remainder, x.sign) : d.remainder;
    return d;
}

static IrInst *high_word(IrBuilder *b, IrFacts *facts, IrInst *x)
{
    return ir_fits_unsigned(facts, x, 32) ? ir_const(b->fn, IR_I32, 0) : expand_high(b, x);
}

static IrBuilder add_side(const IrBuilder *b, IrBlock *after, IrBlock *join)
{
    IrBuilder side = ir_builder_at_end(ir_add_block(b->fn, after), b->loc);
    ir_jump(&side, join);
    return ir_builder_before(side.block->last);
}

/* Most 64-bit operands are sizes and indices that fit in 32 bits, so a branch that asks is worth its cost. Where one
 * may be negative, their magnitudes are asked again. */
static Division divide_by_size(IrBuilder *b, IrFacts *facts, IrInst *x, IrInst *y, bool has_signs)
{
    IrInst *x_high = high_word(b, facts, x), *either = ir_binary(b, IR_OR, x_high, high_word(b, facts, y));
    IrInst *is_wide = expand_compare_const(b, IR_NOT_EQUAL, either, 0);
    uint64_t x_max = MIN(ir_known(facts, x).max, UINT32_MAX);
    IrBuilder test = ir_builder_at_end(b->block, b->loc);
    b->block = ir_split_block(b->before);
    IrBuilder wide = add_side(b, test.block, b->block), narrow = add_side(b, wide.block, b->block);
    ir_branch(&test, is_wide, wide.block, narrow.block);
    Division fast = divide_low_halves(&narrow, x, y, x_max), slow;
    Magnitude x_size = magnitude(&wide, facts, x, has_signs), y_size = magnitude(&wide, facts, y, has_signs);
    if (x_size.sign || y_size.sign)
        slow = with_signs(&wide, divide_by_size(&wide, facts, x_size.value, y_size.value, false), x_size, y_size);
    else
        slow = divide_64(&wide, x, y);
    IrInst *quotient = expand_phi(b->block, slow.quotient, fast.quotient, b->loc);
    return (Division){quotient, expand_phi(b->block, slow.remainder, fast.remainder, b->loc)};
}

static bool has_small_magnitude(IrFacts *facts, const IrInst *inst, uint32_t index)
{
    const IrInst *x = ir_arg(inst, index);
    return ir_fits_unsigned(facts, x, 32) || (is_signed(inst) && ir_fits_signed(facts, x, 32));
}

static Division divide(IrInst *inst, IrFacts *facts, bool may_branch)
{
    IrBuilder b = ir_builder_before(inst);
    bool is_wide =
        inst->type == IR_I64 && !(has_small_magnitude(facts, inst, 0) && has_small_magnitude(facts, inst, 1));
    if (is_wide && may_branch)
        return divide_by_size(&b, facts, ir_arg(inst, 0), ir_arg(inst, 1), is_signed(inst));
    Magnitude x = magnitude(&b, facts, ir_arg(inst, 0), is_signed(inst));
    Magnitude y = magnitude(&b, facts, ir_arg(inst, 1), is_signed(inst));
    Division d;
    if (is_wide)
        d = divide_64(&b, x.value, y.value);
    else if (inst->type == IR_I64)
        d = divide_low_halves(&b, x.value, y.value, x.max);
    else
        d = divide_32(&b, x.value, y.value, x.max);
    d = with_signs(&b, d, x, y);
    d.quotient = ir_convert(&b, IR_TRUNC, inst->type, d.quotient);
    d.remainder = ir_convert(&b, IR_TRUNC, inst->type, d.remainder);
    return d;
}

static bool is_division(const IrInst *inst)
{
    return is_signed(inst) || inst->op == IR_UDIV || inst->op == IR_UREM;
}

static IrInst *result_of(const IrInst *inst, Division d)
{
    return inst->op == IR_SDIV || inst->op == IR_UDIV ? d.quotient : d.remainder;
}

/* A quotient and a remainder usually come close together, and then share one expansion. */
static void serve_partners(const IrInst *inst, Division d, IrInst **later, uint32_t count)
{
    enum { MAX_DISTANCE = 8 };
    for (uint32_t i = 0; i < MIN(count, MAX_DISTANCE); i++) {
        IrInst *other = later[i];
        if (other->block == inst->block && is_signed(other) == is_signed(inst) && ir_arg(other, 0) == ir_arg(inst, 0) &&
            ir_arg(other, 1) == ir_arg(inst, 1))
            ir_replace(other, result_of(other, d));
    }
}

bool legalize_division(IrFunc *fn, const PassContext *context)
{
    IrInstVec divisions = expand_collect(fn, context->scratch, is_division);
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    /* An expansion hides the range of its result, so ask first. */
    for (uint32_t i = 0; i < divisions.count; i++)
        ir_known(&facts, divisions.items[i]);
    for (uint32_t i = 0; i < divisions.count; i++) {
        IrInst *inst = divisions.items[i];
        if (!inst->block)
            continue;
        Division d = divide(inst, &facts, context->optimise);
        serve_partners(inst, d, divisions.items + i + 1, divisions.count - i - 1);
        ir_replace(inst, result_of(inst, d));
    }
    if (divisions.count)
        expand_sweep(fn);
    return divisions.count;
}
