/* Halves and bytes that share a dword. */
#include "back/select/patterns.h"

enum { FEW_USES = 2, LOW_SIGN = 0x8000 };
#define BOTH_SIGNS 0x80008000U

/* The v_fma_mix instructions multiply and add in f32, but any source, and the result, may be a half. */

/* Where an instruction that reads one half finds the low half of `value`. */
static Operand half_operand(Selector *s, const IrInst *value)
{
    ByteSource source = sel_half_source(s, value, 0);
    Operand word = sel_source_word(s, source);
    if (word.kind == OPERAND_CONSTANT)
        word = sel_in_bank(s, word, OPERAND_SGPR);
    word.modifiers = source.byte % 4 ? MODIFIER_HIGH_HALF : 0;
    return word;
}

/* A half with many uses is better converted once, since plain f32 operations can issue in pairs. */
static bool is_read_as_half(const Selector *s, const IrInst *value)
{
    unsigned uses = 0;
    sel_strip_signs(s, &value);
    for (const IrUse *use = value->uses; use && uses <= FEW_USES; use = use->next)
        uses++;
    return value->op == IR_FROM_HALF && uses <= FEW_USES && value->block->id == s->block->index;
}

/* An inline constant would be ambiguous, unless it is zero. */
static Operand mixed_constant(Selector *s, Operand constant)
{
    return constant.kind == OPERAND_CONSTANT && constant.bits ? sel_in_bank(s, constant, OPERAND_SGPR) : constant;
}

static Operand mixed_source(Selector *s, const IrInst *value)
{
    if (!is_read_as_half(s, value))
        return mixed_constant(s, sel_float_source(s, value));
    unsigned signs = sel_strip_signs(s, &value);
    Operand half = half_operand(s, ir_arg(value, 0));
    half.modifiers |= MODIFIER_F16 | signs;
    return half;
}

static bool is_multiply_or_add(const IrInst *inst)
{
    return inst->type == IR_F32 &&
           (inst->op == IR_FMA || inst->op == IR_FMUL || inst->op == IR_FADD || inst->op == IR_FSUB);
}

/* Adding this changes nothing, not even a zero's sign. */
static Operand minus_zero(void)
{
    Operand zero = operand_word(0);
    zero.modifiers = MODIFIER_NEG;
    return zero;
}

static MirInst *emit_mixed_copy(Selector *s, IsaOp op, Operand source)
{
    return sel_alu_inst(s, op, minus_zero(), operand_word(0), source);
}

static MirInst *emit_mixed(Selector *s, IsaOp op, const IrInst *inst)
{
    bool multiplies = inst->op == IR_FMA || inst->op == IR_FMUL;
    Operand x = mixed_source(s, ir_arg(inst, 0));
    Operand y = multiplies ? mixed_source(s, ir_arg(inst, 1)) : mixed_constant(s, operand_word(float_to_bits(1)));
    Operand z = inst->op == IR_FMUL ? minus_zero() : mixed_source(s, ir_arg(inst, inst->arg_count - 1));
    if (inst->op == IR_FSUB)
        z.modifiers ^= MODIFIER_NEG;
    return sel_alu_inst(s, op, x, y, z);
}

/* The plain conversion can name a high half too, but disassemblers differ over how to read that. */
static Operand convert_from_half(Selector *s, const IrInst *conversion)
{
    Operand half = half_operand(s, ir_arg(conversion, 0));
    if (!half.modifiers)
        return sel_alu1(s, ISA_v_cvt_f32_f16, half);
    half.modifiers |= MODIFIER_F16;
    return emit_mixed_copy(s, ISA_v_fma_mix_f32, half)->isa.dst[0];
}

Operand sel_try_mixed_precision(Selector *s, const IrInst *inst)
{
    for (uint32_t i = 0; is_multiply_or_add(inst) && i < inst->arg_count; i++)
        if (is_read_as_half(s, ir_arg(inst, i)))
            return emit_mixed(s, ISA_v_fma_mix_f32, inst)->isa.dst[0];
    return NO_OPERAND;
}

/* The hardware may round only once, straight to a half, so this counts as a contraction. */
static bool can_round_to_half(const Selector *s, const IrInst *value)
{
    return is_multiply_or_add(value) && value->flags & IR_CONTRACT && sel_can_absorb(s, value, value->op);
}

static Operand convert_to_half(Selector *s, const IrInst *conversion)
{
    const IrInst *value = ir_arg(conversion, 0);
    Operand *half = sel_remembered(s, RECIPE_HALF, NO_OPERAND, conversion->id);
    if (!half->kind && can_round_to_half(s, value))
        *half = emit_mixed(s, ISA_v_fma_mixlo_f16, value)->isa.dst[0];
    else if (!half->kind)
        *half = sel_alu1(s, ISA_v_cvt_f16_f32, sel_float_source(s, value));
    return *half;
}

Operand sel_convert_into_high_half(Selector *s, Operand low, const IrInst *conversion)
{
    const IrInst *value = ir_arg(conversion, 0);
    Operand pair = mir_new_register(s->fn, OPERAND_VGPR, 1);
    mir_copy(&s->out, pair, low);
    MirInst *inst = can_round_to_half(s, value) ? emit_mixed(s, ISA_v_fma_mixhi_f16, value)
                                                : emit_mixed_copy(s, ISA_v_fma_mixhi_f16, mixed_source(s, value));
    inst->isa.dst[0] = inst->isa.src[3] = pair;
    return pair;
}

static bool keeps_only_low_half(const IrInst *inst)
{
    return inst->op == IR_AND && ir_is_const(ir_arg(inst, 1), UINT16_MAX);
}

Operand sel_low_half(Selector *s, const IrInst *value)
{
    if (!sel_can_look_through(s, value))
        return sel_word(s, value, 0);
    if (value->op == IR_TO_HALF)
        return convert_to_half(s, value);
    bool keeps_low_half = (value->op == IR_ZEXT && ir_arg(value, 0)->type == IR_I16) || keeps_only_low_half(value);
    return sel_word(s, keeps_low_half ? ir_arg(value, 0) : value, 0);
}

/* As when a single half is computed as the low one of a pair. */
static bool ignores_high_half(const IrInst *inst)
{
    IR_EACH_USE(use, inst)
        if (use->user->op != IR_TRUNC && use->user->op != IR_FROM_HALF && !keeps_only_low_half(use->user))
            return false;
    return true;
}

/* An inline constant would mean another value in each half, so constants come from registers. */
static Operand packed_source(Selector *s, const IrInst *value)
{
    return mixed_constant(s, sel_word(s, value, 0));
}

/* Each half of the result may take either half of a source, and change its sign. */
static Operand pair_source(Selector *s, const IrInst *value, bool is_single)
{
    unsigned signs = 0;
    const IrInst *mask = value->op == IR_XOR && sel_can_look_through(s, value) ? ir_arg(value, 1) : NULL;
    if (mask && mask->op == IR_CONST && !(mask->as.bits & ~(uint64_t)BOTH_SIGNS)) {
        signs = (mask->as.bits & LOW_SIGN ? MODIFIER_NEG : 0) | (mask->as.bits >> 31 ? MODIFIER_NEG_HIGH : 0);
        value = ir_arg(value, 0);
    }
    ByteSource low = sel_half_source(s, value, 0), high = is_single ? low : sel_half_source(s, value, 1);
    if (low.value != high.value || low.byte / 4 != high.byte / 4) {
        low = (ByteSource){value, 0};
        high = (ByteSource){value, 2};
    }
    Operand word = mixed_constant(s, sel_source_word(s, low.byte > high.byte ? low : high));
    word.modifiers =
        (uint8_t)(signs | (low.byte % 4 ? MODIFIER_HIGH_HALF : 0) | (high.byte % 4 ? 0 : MODIFIER_HIGH_FROM_LOW));
    return word;
}

static Operand packed_result(Selector *s, const IrInst *inst)
{
    static const IsaOp ops[IR_OP_COUNT] = {
        [IR_HALF2_ADD] = ISA_v_pk_add_f16, [IR_HALF2_MUL] = ISA_v_pk_mul_f16, [IR_HALF2_FMA] = ISA_v_pk_fma_f16,
        [IR_HALF2_MIN] = ISA_v_pk_min_f16, [IR_HALF2_MAX] = ISA_v_pk_max_f16, [IR_SDOT4] = ISA_v_dot4_i32_iu8,
        [IR_UDOT4] = ISA_v_dot4_u32_u8};
    if (inst->op == IR_TO_HALF)
        return sel_word_field(s, convert_to_half(s, inst), 0, 16, false);
    if (inst->op == IR_FROM_HALF)
        return convert_from_half(s, inst);
    Operand sources[3] = {{0}};
    bool takes_bytes = inst->op == IR_SDOT4 || inst->op == IR_UDOT4;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        sources[i] =
            takes_bytes ? packed_source(s, ir_arg(inst, i)) : pair_source(s, ir_arg(inst, i), ignores_high_half(inst));
    if (inst->op == IR_SDOT4)
        sources[0].modifiers = sources[1].modifiers = MODIFIER_NEG;
    return sel_alu3(s, ops[inst->op], sources[0], sources[1], sources[2]);
}

void select_packed(Selector *s, const IrInst *inst)
{
    sel_define(s, inst, packed_result(s, inst));
}
