/* Floating-point arithmetic and conversions. */
#include "back/select/patterns.h"
#include "middle/ir/fold.h"

#include <math.h>

#define SIGN_BIT 0x80000000U

/* `wide` is for an f64 argument or result. */
typedef struct {
    IsaOp scalar, vector, wide;
} Forms;

static const Forms forms[IR_OP_COUNT] = {
    [IR_FADD] = {ISA_s_add_f32, ISA_v_add_f32, ISA_v_add_f64},
    [IR_FSUB] = {ISA_s_sub_f32, ISA_v_sub_f32, ISA_v_add_f64},
    [IR_FMUL] = {ISA_s_mul_f32, ISA_v_mul_f32, ISA_v_mul_f64},
    [IR_FMA] = {ISA_s_fmac_f32, ISA_v_fma_f32, ISA_v_fma_f64},
    [IR_IEEE_FMA] = {ISA_NONE, ISA_v_fma_f32, ISA_NONE},
    [IR_FMIN] = {ISA_s_min_f32, ISA_v_min_f32, ISA_v_min_f64},
    [IR_FMAX] = {ISA_s_max_f32, ISA_v_max_f32, ISA_v_max_f64},
    [IR_FLOOR] = {ISA_s_floor_f32, ISA_v_floor_f32, ISA_v_floor_f64},
    [IR_CEIL] = {ISA_s_ceil_f32, ISA_v_ceil_f32, ISA_v_ceil_f64},
    [IR_FTRUNC] = {ISA_s_trunc_f32, ISA_v_trunc_f32, ISA_v_trunc_f64},
    [IR_RINT] = {ISA_s_rndne_f32, ISA_v_rndne_f32, ISA_v_rndne_f64},
    [IR_LDEXP] = {ISA_NONE, ISA_v_ldexp_f32, ISA_v_ldexp_f64},
    [IR_APPROX_RCP] = {ISA_NONE, ISA_v_rcp_f32, ISA_v_rcp_f64},
    [IR_APPROX_RSQRT] = {ISA_NONE, ISA_v_rsq_f32, ISA_v_rsq_f64},
    [IR_APPROX_SQRT] = {ISA_NONE, ISA_v_sqrt_f32, ISA_v_sqrt_f64},
    [IR_APPROX_EXP2] = {ISA_NONE, ISA_v_exp_f32, ISA_NONE},
    [IR_APPROX_LOG2] = {ISA_NONE, ISA_v_log_f32, ISA_NONE},
    [IR_APPROX_SIN] = {ISA_NONE, ISA_v_sin_f32, ISA_NONE},
    [IR_APPROX_COS] = {ISA_NONE, ISA_v_cos_f32, ISA_NONE},
    [IR_FTOS] = {ISA_s_cvt_i32_f32, ISA_v_cvt_i32_f32, ISA_v_cvt_i32_f64},
    [IR_FTOU] = {ISA_s_cvt_u32_f32, ISA_v_cvt_u32_f32, ISA_v_cvt_u32_f64},
    [IR_STOF] = {ISA_s_cvt_f32_i32, ISA_v_cvt_f32_i32, ISA_v_cvt_f64_i32},
    [IR_UTOF] = {ISA_s_cvt_f32_u32, ISA_v_cvt_f32_u32, ISA_v_cvt_f64_u32},
};

static bool is_wide(const IrInst *inst)
{
    return inst->type == IR_F64 || ir_arg(inst, 0)->type == IR_F64;
}

static bool changes_only_sign(const IrInst *inst)
{
    return inst->op == IR_FNEG || inst->op == IR_FABS || inst->op == IR_COPYSIGN;
}

bool sel_has_scalar_float_form(const Selector *s, const IrInst *inst)
{
    return changes_only_sign(inst) ||
           (forms[inst->op].scalar && !is_wide(inst) && s->fn->processor->traits & FEATURE_SALU_FLOAT);
}

static Operand negated(Operand x)
{
    if (x.kind == OPERAND_CONSTANT)
        x.bits ^= (uint64_t)SIGN_BIT << 32 * (x.width - 1);
    else
        x.modifiers ^= MODIFIER_NEG;
    return x;
}

unsigned sel_strip_signs(const Selector *s, const IrInst **value)
{
    unsigned modifiers = 0;
    for (; ((*value)->op == IR_FNEG || (*value)->op == IR_FABS) && sel_can_look_through(s, *value);
         *value = ir_arg(*value, 0)) {
        if ((*value)->op == IR_FABS)
            modifiers |= MODIFIER_ABS;
        else if (!(modifiers & MODIFIER_ABS))
            modifiers ^= MODIFIER_NEG;
    }
    return modifiers;
}

Operand sel_float_source(Selector *s, const IrInst *value)
{
    unsigned signs = sel_strip_signs(s, &value);
    Operand source = sel_whole(s, value);
    if (signs & MODIFIER_ABS && source.kind == OPERAND_CONSTANT)
        source.bits &= low_mask(32U * source.width - 1);
    else if (signs & MODIFIER_ABS)
        source.modifiers = MODIFIER_ABS;
    return signs & MODIFIER_NEG ? negated(source) : source;
}

static void change_sign(Selector *s, const IrInst *inst)
{
    unsigned top = word_count(inst->type) - 1;
    Operand words[2] = {sel_word(s, ir_arg(inst, 0), 0), sel_word(s, ir_arg(inst, 0), top)};
    if (inst->op == IR_FNEG) {
        words[top] = sel_word_op(s, IR_XOR, words[top], operand_word(SIGN_BIT));
    } else if (inst->op == IR_COPYSIGN && !sel_is_scalar(s, inst)) {
        words[top] = sel_alu3(s, ISA_v_bfi_b32, operand_word(~SIGN_BIT), words[top], sel_word(s, ir_arg(inst, 1), top));
    } else {
        words[top] = sel_word_op(s, IR_AND, words[top], operand_word(~SIGN_BIT));
        if (inst->op == IR_COPYSIGN) {
            Operand sign = sel_word_op(s, IR_AND, sel_word(s, ir_arg(inst, 1), top), operand_word(SIGN_BIT));
            words[top] = sel_word_op(s, IR_OR, words[top], sign);
        }
    }
    sel_define_words(s, inst, words);
}

/* One Newton step towards target / divisor, given an estimate of it and of the divisor's reciprocal. */
static Operand refine(Selector *s, IsaOp fma, Operand divisor, Operand target, Operand estimate, Operand reciprocal)
{
    return sel_alu3(s, fma, sel_alu3(s, fma, negated(divisor), estimate, target), reciprocal, estimate);
}

/* Removes a switch of mode that nothing follows but changes of sign, which no mode affects. */
static bool undo_last_switch(MirInstVec *insts)
{
    uint32_t end = insts->count;
    while (end && insts->items[end - 1]->isa.op == ISA_v_xor_b32)
        end--;
    if (!end || insts->items[end - 1]->isa.op != ISA_s_denorm_mode)
        return false;
    memmove(insts->items + end - 1, insts->items + end, (insts->count - end) * sizeof(MirInst *));
    insts->count--;
    return true;
}

/* The steps of an f32 division, and ieee_fma, need denormals even in a kernel that flushes them. */
static void keep_denormals(Selector *s, const IrInst *inst, bool keeps)
{
    enum { KEEP_F32 = 3, KEEP_F64 = 12 };
    if (s->fn->flushes_denormals && inst->type == IR_F32 && !(keeps && undo_last_switch(s->out.insts)))
        mir_emit(&s->out, ISA_s_denorm_mode, NO_OPERAND, NO_OPERAND, NO_OPERAND)->isa.imm =
            KEEP_F64 | (keeps ? KEEP_F32 : 0);
}

typedef struct {
    IsaOp scale, significand, rcp, mul, fma, fmas, fixup;
} DivisionOps;

static const DivisionOps *division_ops(const IrInst *inst)
{
    static const DivisionOps ops[] = {{ISA_v_div_scale_f32, ISA_v_frexp_mant_f32, ISA_v_rcp_f32, ISA_v_mul_f32,
                                       ISA_v_fma_f32, ISA_v_div_fmas_f32, ISA_v_div_fixup_f32},
                                      {ISA_v_div_scale_f64, ISA_v_frexp_mant_f64, ISA_v_rcp_f64, ISA_v_mul_f64,
                                       ISA_v_fma_f64, ISA_v_div_fmas_f64, ISA_v_div_fixup_f64}};
    return &ops[is_wide(inst)];
}

static Operand float_constant(const IrInst *inst, double value)
{
    return is_wide(inst) ? operand_constant(double_to_bits(value), 2) : operand_word(float_to_bits((float)value));
}

static Operand refine_reciprocal(Selector *s, const IrInst *inst, Operand divisor, Operand reciprocal)
{
    for (int step = 0; step < (is_wide(inst) ? 2 : 1); step++)
        reciprocal = refine(s, division_ops(inst)->fma, divisor, float_constant(inst, 1), reciprocal, reciprocal);
    return reciprocal;
}

static Operand top_word(Operand x)
{
    return operand_part(x, x.width - 1U, 1);
}

/* Scaling a number by a power of two moves its exponent one way and its reciprocal's the other. So the sum of their
 * top words is the same for every scale: that is the divisor's key. */
static void make_divisor_key(Selector *s, const IrInst *inst)
{
    const DivisionOps *ops = division_ops(inst);
    Operand significand = sel_alu1(s, ops->significand, sel_whole(s, ir_arg(inst, 0)));
    Operand reciprocal = refine_reciprocal(s, inst, significand, sel_alu1(s, ops->rcp, significand));
    Operand words[2] = {operand_part(reciprocal, 0, 1)};
    words[reciprocal.width - 1] = sel_word_op(s, IR_ADD, top_word(reciprocal), top_word(significand));
    sel_define_words(s, inst, words);
}

static Operand reciprocal_from_key(Selector *s, const IrInst *key, Operand divisor)
{
    unsigned top = divisor.width - 1U;
    Operand words[2] = {sel_word(s, key, 0)};
    words[top] = sel_word_op(s, IR_SUB, sel_word(s, key, top), top_word(divisor));
    return sel_gather(s, words, divisor.width, OPERAND_VGPR);
}

/* Dividing by one of these needs no scaling: every remainder is exact, and no quotient overflows or ends in a tie. */
static bool is_small_odd_integer(const IrInst *value)
{
    double size = value->op == IR_CONST ? fabs(ir_float_value(value->type, value->as.bits)) : 0;
    return size < 0x1p20 && fmod(size, 2) == 1;
}

/* One step from the correctly rounded reciprocal is enough (Brisebarre, Muller and Raina, 2004). */
static Operand divide_by_odd_integer(Selector *s, const IrInst *inst, Operand numerator, Operand denominator)
{
    const DivisionOps *ops = division_ops(inst);
    Operand reciprocal = float_constant(inst, 1 / ir_float_value(inst->type, denominator.bits));
    keep_denormals(s, inst, true);
    Operand estimate = sel_alu2(s, ops->mul, numerator, reciprocal);
    Operand quotient = refine(s, ops->fma, denominator, numerator, estimate, reciprocal);
    keep_denormals(s, inst, false);
    return sel_alu3(s, ops->fixup, quotient, denominator, numerator);
}

/* Correctly rounded. v_div_scale moves both sides to where no step overflows or loses bits, and v_div_fmas undoes that.
 * v_div_fixup then deals with signs, zeros, infinities and NaNs. */
static Operand divide(Selector *s, const IrInst *inst)
{
    const DivisionOps *ops = division_ops(inst);
    Operand numerator = sel_whole(s, ir_arg(inst, 0)), denominator = sel_whole(s, ir_arg(inst, 1));
    if (is_small_odd_integer(ir_arg(inst, 1)))
        return divide_by_odd_integer(s, inst, numerator, denominator);

    bool has_key = inst->op == IR_FDIV_KEYED;
    Operand divisor = sel_alu3(s, ops->scale, denominator, denominator, numerator);
    Operand reciprocal = has_key ? reciprocal_from_key(s, ir_arg(inst, 2), divisor) : sel_alu1(s, ops->rcp, divisor);
    MirInst *scaling = sel_alu_inst(s, ops->scale, numerator, denominator, numerator);
    Operand dividend = scaling->isa.dst[0];
    scaling->isa.dst[1] = mir_new_register(s->fn, OPERAND_SGPR, 1);
    keep_denormals(s, inst, true);
    if (!has_key)
        reciprocal = refine_reciprocal(s, inst, divisor, reciprocal);
    Operand quotient = sel_alu2(s, ops->mul, dividend, reciprocal);
    if (!is_wide(inst))
        quotient = refine(s, ops->fma, divisor, dividend, quotient, reciprocal);

    Operand error = sel_alu3(s, ops->fma, negated(divisor), quotient, dividend), vcc = operand_sgpr(SGPR_VCC, 1);
    keep_denormals(s, inst, false);
    mir_copy(&s->out, vcc, scaling->isa.dst[1]);
    MirInst *last_step = sel_alu_inst(s, ops->fmas, error, reciprocal, quotient);
    last_step->isa.src[3] = vcc;
    return sel_alu3(s, ops->fixup, last_step->isa.dst[0], denominator, numerator);
}

static Operand try_converting_byte(Selector *s, const IrInst *inst)
{
    static const IsaOp ops[] = {ISA_v_cvt_f32_ubyte0, ISA_v_cvt_f32_ubyte1, ISA_v_cvt_f32_ubyte2, ISA_v_cvt_f32_ubyte3};
    bool fits = ir_fits_unsigned(&s->facts, ir_arg(inst, 0), 8);
    ByteSource source = fits ? sel_byte_source(s, ir_arg(inst, 0), 0) : (ByteSource){0};
    return source.value ? sel_alu1(s, ops[source.byte % 4], sel_source_word(s, source)) : NO_OPERAND;
}

/* A minimum or maximum of three, or a clamp. */
static Operand try_two_extremes(Selector *s, const IrInst *inst)
{
    static const IsaOp ops[2][2] = {{ISA_v_min3_f32, ISA_v_maxmin_f32}, {ISA_v_minmax_f32, ISA_v_max3_f32}};
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *inner = ir_arg(inst, side);
        if ((inner->op != IR_FMIN && inner->op != IR_FMAX) || !sel_can_absorb(s, inner, inner->op))
            continue;
        IsaOp op = ops[inst->op == IR_FMAX][inner->op == IR_FMAX];
        Operand x = sel_float_source(s, ir_arg(inner, 0)), y = sel_float_source(s, ir_arg(inner, 1));
        return sel_alu3(s, op, x, y, sel_float_source(s, ir_arg(inst, !side)));
    }
    return NO_OPERAND;
}

/* An f32 instruction that does the work of an argument too, or NO_OPERAND. */
static Operand try_fusion(Selector *s, const IrInst *inst)
{
    if (inst->op == IR_STOF || inst->op == IR_UTOF)
        return try_converting_byte(s, inst);
    Operand result = sel_try_with_shuffle(s, forms[inst->op].vector, inst);
    if (result.kind)
        return result;
    return inst->op == IR_FMIN || inst->op == IR_FMAX ? try_two_extremes(s, inst) : sel_try_mixed_precision(s, inst);
}

static Operand on_scalar_unit(Selector *s, const IrInst *inst)
{
    Operand x = sel_whole(s, ir_arg(inst, 0)), y = inst->arg_count > 1 ? sel_whole(s, ir_arg(inst, 1)) : NO_OPERAND;
    if (inst->op != IR_FMA)
        return sel_alu2(s, forms[inst->op].scalar, x, y);
    Operand sum = mir_new_register(s->fn, OPERAND_SGPR, 1);
    mir_copy(&s->out, sum, sel_whole(s, ir_arg(inst, 2)));
    sel_alu_inst(s, ISA_s_fmac_f32, x, y, sum)->isa.dst[0] = sum;
    return sum;
}

static Operand on_vector_unit(Selector *s, const IrInst *inst)
{
    Operand sources[3] = {{0}}, fused = inst->type == IR_F32 ? try_fusion(s, inst) : NO_OPERAND;
    if (fused.kind)
        return fused;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        sources[i] = sel_float_source(s, ir_arg(inst, i));
    IsaOp op = is_wide(inst) ? forms[inst->op].wide : forms[inst->op].vector;
    if (inst->op == IR_FCONVERT)
        op = inst->type == IR_F64 ? ISA_v_cvt_f64_f32 : ISA_v_cvt_f32_f64;
    if (inst->op == IR_FSUB && is_wide(inst))
        sources[1] = negated(sources[1]);
    if (!op)
        internal_error("'%s' was not legalised", ir_ops[inst->op].name);
    if (inst->op == IR_IEEE_FMA)
        keep_denormals(s, inst, true);
    Operand result = sel_alu3(s, op, sources[0], sources[1], sources[2]);
    if (inst->op == IR_IEEE_FMA)
        keep_denormals(s, inst, false);
    /* Uniform integers become addresses and loop bounds, which belong on the scalar unit. */
    return is_uniform(inst) && ir_is_int(inst->type) ? sel_in_bank(s, result, OPERAND_SGPR) : result;
}

void select_float(Selector *s, const IrInst *inst)
{
    if (changes_only_sign(inst))
        change_sign(s, inst);
    else if (inst->op == IR_DIVISOR_KEY)
        make_divisor_key(s, inst);
    else if (inst->op == IR_FDIV || inst->op == IR_FDIV_KEYED)
        sel_define(s, inst, divide(s, inst));
    else if (sel_has_scalar_float_form(s, inst) && sel_is_scalar(s, inst))
        sel_define(s, inst, on_scalar_unit(s, inst));
    else
        sel_define(s, inst, on_vector_unit(s, inst));
}
