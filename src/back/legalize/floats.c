/* Correctly rounded square roots, and conversions between floats and i64. */
#include "back/legalize/expand.h"
#include "back/legalize/legalize.h"
#include "middle/ir/known.h"
#include "middle/ir/magnitude.h"

enum { EXPONENT_UNIT = 1 << 20, EXPONENT_BIAS = 1023 }; /* in a double's high word */

static IrInst *with_constant(IrBuilder *b, IrOp op, IrInst *x, double value)
{
    return ir_binary(b, op, x, ir_float(b->fn, x->type, value));
}

static IrInst *compare_with(IrBuilder *b, uint32_t predicate, IrInst *x, double value)
{
    return ir_compare(b, predicate, x, ir_float(b->fn, x->type, value));
}

/* addend - x y, rounded once. */
static IrInst *residual(IrBuilder *b, IrInst *x, IrInst *y, IrInst *addend)
{
    return ir_ternary(b, IR_FMA, ir_unary(b, IR_FNEG, x), y, addend);
}

/* The estimate is within one ulp, and the signs of two residuals tell whether a neighbour is closer.
 * For a zero or an infinity a neighbour is a NaN or has no effect, so they pass through. */
static IrInst *root_f32(IrBuilder *b, IrInst *x)
{
    IrInst *estimate = ir_unary(b, IR_APPROX_SQRT, x), *bits = ir_convert(b, IR_BITCAST, IR_I32, estimate);
    IrInst *below = ir_convert(b, IR_BITCAST, IR_F32, ir_binary_const(b, IR_ADD, bits, UINT32_MAX));
    IrInst *above = ir_convert(b, IR_BITCAST, IR_F32, ir_binary_const(b, IR_ADD, bits, 1));
    IrInst *root =
        ir_select(b, compare_with(b, IR_LESS | IR_EQUAL, residual(b, below, estimate, x), 0), below, estimate);
    return ir_select(b, compare_with(b, IR_GREATER, residual(b, above, estimate, x), 0), above, root);
}

/* Scales a normal double by a power of two, in a sixteenth of the time that a multiplication takes. */
static IrInst *add_to_exponent(IrBuilder *b, IrInst *x, IrInst *units)
{
    IrInst *low = ir_extract(b, IR_I32, x, 0), *high = ir_binary(b, IR_ADD, ir_extract(b, IR_I32, x, 1), units);
    return ir_convert(b, IR_BITCAST, IR_F64, expand_pair(b, low, high));
}

/* One Goldschmidt step for the root and half its reciprocal, then two Newton steps on exact residuals. */
static IrInst *root_f64(IrBuilder *b, IrInst *x)
{
    IrInst *estimate = ir_unary(b, IR_APPROX_RSQRT, x);
    IrInst *root = ir_binary(b, IR_FMUL, x, estimate);
    IrInst *half = add_to_exponent(b, estimate, ir_const(b->fn, IR_I32, (uint64_t)-EXPONENT_UNIT));
    IrInst *error = residual(b, half, root, ir_float(b->fn, IR_F64, 0.5));
    root = ir_ternary(b, IR_FMA, root, error, root);
    half = ir_ternary(b, IR_FMA, half, error, half);
    for (int i = 0; i < 2; i++)
        root = ir_ternary(b, IR_FMA, residual(b, root, root, x), half, root);
    return root;
}

static IrInst *word_if(IrBuilder *b, IrInst *condition, int value)
{
    return ir_select(b, condition, ir_const(b->fn, IR_I32, (uint64_t)value), ir_const(b->fn, IR_I32, 0));
}

/* In both types a tiny argument is scaled up first, so that no residual underflows. */
static IrInst *scaled_root_f32(IrBuilder *b, IrInst *x)
{
    if (ir_least_magnitude(x) >= 0x1p-96)
        return root_f32(b, x);
    IrInst *is_tiny = compare_with(b, IR_LESS, x, 0x1p-96);
    IrInst *root = root_f32(b, ir_binary(b, IR_LDEXP, x, word_if(b, is_tiny, 32)));
    return ir_binary(b, IR_LDEXP, root, word_if(b, is_tiny, -16));
}

static IrInst *scaled_root_f64(IrBuilder *b, IrInst *x)
{
    IrInst *root;
    if (ir_least_magnitude(x) >= 0x1p-767) {
        root = root_f64(b, x);
    } else {
        uint64_t least_plain = (uint64_t)(EXPONENT_BIAS - 767) * EXPONENT_UNIT;
        IrInst *is_tiny = expand_compare_const(b, IR_LESS, ir_extract(b, IR_I32, x, 1), least_plain);
        root = root_f64(b, ir_binary(b, IR_LDEXP, x, word_if(b, is_tiny, 256)));
        root = add_to_exponent(b, root, word_if(b, is_tiny, -128 * EXPONENT_UNIT));
    }
    IrInst *own_roots = ir_const(b->fn, IR_I32, IR_CLASS_ZERO | IR_CLASS_PLUS_INFINITY);
    return ir_select(b, ir_build(b, IR_FCLASS, IR_I1, 2, (IrInst *[]){x, own_roots}), x, root);
}

/* Keeps the top 32 significant bits, with any bit below them folded into the last, so that it rounds only once. */
static IrInst *unsigned_to_f32(IrBuilder *b, IrInst *x)
{
    IrInst *shift = ir_unary(b, IR_CLZ, expand_high(b, x)), *normal = ir_binary(b, IR_SHL, x, shift);
    IrInst *sticky = ir_binary_const(b, IR_UMIN, expand_low(b, normal), 1);
    IrInst *rounded = ir_convert(b, IR_UTOF, IR_F32, ir_binary(b, IR_OR, expand_high(b, normal), sticky));
    return ir_binary(b, IR_LDEXP, rounded, ir_binary(b, IR_SUB, ir_const(b->fn, IR_I32, 32), shift));
}

static IrInst *integer_to_float(IrBuilder *b, IrFacts *facts, IrOp op, IrType type, IrInst *x)
{
    if (ir_fits_unsigned(facts, x, 32))
        return ir_convert(b, IR_UTOF, type, expand_low(b, x));
    if (op == IR_STOF && ir_fits_signed(facts, x, 32))
        return ir_convert(b, IR_STOF, type, expand_low(b, x));
    if (type == IR_F64) {
        IrInst *high = ir_convert(b, op, type, expand_high(b, x)),
               *low = ir_convert(b, IR_UTOF, type, expand_low(b, x));
        return ir_ternary(b, IR_FMA, high, ir_float(b->fn, type, 0x1p32), low);
    }
    if (op == IR_UTOF || ir_is_non_negative(facts, x))
        return unsigned_to_f32(b, x);
    IrInst *size = unsigned_to_f32(b, expand_apply_sign(b, x, ir_binary_const(b, IR_ASHR, x, 63)));
    return ir_binary(b, IR_COPYSIGN, size, ir_convert(b, IR_BITCAST, IR_F32, expand_high(b, x)));
}

/* What the high word leaves is exact. Both words saturate, except that the f32 2^64 leaves nothing for the low one. */
static IrInst *convert_words(IrBuilder *b, IrInst *x)
{
    IrInst *high = ir_convert(b, IR_FTOU, IR_I32, with_constant(b, IR_FMUL, x, 0x1p-32));
    IrInst *rest = ir_ternary(b, IR_FMA, ir_convert(b, IR_UTOF, x->type, high), ir_float(b->fn, x->type, -0x1p32), x);
    return expand_pair(b, ir_convert(b, IR_FTOU, IR_I32, rest), high);
}

static IrInst *float_to_unsigned(IrBuilder *b, IrInst *x)
{
    IrInst *result = convert_words(b, x);
    if (x->type == IR_F64)
        return result;
    return ir_select(b, compare_with(b, IR_EQUAL, x, 0x1p64), ir_const(b->fn, IR_I64, UINT64_MAX), result);
}

static IrInst *float_to_signed(IrBuilder *b, IrInst *x)
{
    IrInst *size = ir_unary(b, IR_FABS, x);
    IrInst *top = x->type == IR_F32 ? ir_convert(b, IR_BITCAST, IR_I32, x) : ir_extract(b, IR_I32, x, 1);
    IrInst *sign_word = ir_binary_const(b, IR_ASHR, top, 31), *sign = expand_pair(b, sign_word, sign_word);
    IrInst *exact = expand_apply_sign(b, convert_words(b, size), sign),
           *limit = ir_binary_const(b, IR_XOR, sign, INT64_MAX);
    return ir_select(b, compare_with(b, IR_GREATER | IR_EQUAL, size, 0x1p63), limit, exact);
}

static IrInst *expand(IrInst *inst, IrFacts *facts)
{
    IrBuilder b = ir_builder_before(inst);
    IrInst *x = ir_arg(inst, 0);
    switch (inst->op) {
    case IR_FSQRT: return x->type == IR_F32 ? scaled_root_f32(&b, x) : scaled_root_f64(&b, x);
    case IR_FTOS: return float_to_signed(&b, x);
    case IR_FTOU: return float_to_unsigned(&b, x);
    default: return integer_to_float(&b, facts, inst->op, inst->type, x);
    }
}

static bool needs_expansion(const IrInst *inst)
{
    switch (inst->op) {
    case IR_FSQRT: return true;
    case IR_FTOS:
    case IR_FTOU: return inst->type == IR_I64;
    case IR_STOF:
    case IR_UTOF: return ir_arg(inst, 0)->type == IR_I64;
    default: return false;
    }
}

bool legalize_floats(IrFunc *fn, const PassContext *context)
{
    IrInstVec insts = expand_collect(fn, context->scratch, needs_expansion);
    IrFacts facts = {.fn = fn, .scratch = context->scratch};
    for (uint32_t i = 0; i < insts.count; i++)
        ir_replace(insts.items[i], expand(insts.items[i], &facts));
    return insts.count;
}
