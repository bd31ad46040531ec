/* Halves and bytes that share a dword. */
#include "back/select/selector.h"

static Operand convert_to_half(Selector *s, const IrInst *conversion)
{
    return sel_alu1(s, ISA_v_cvt_f16_f32, sel_float_source(s, ir_arg(conversion, 0)));
}

Operand sel_low_half(Selector *s, const IrInst *value)
{
    if (!sel_can_look_through(s, value))
        return sel_word(s, value, 0);
    if (value->op == IR_TO_HALF)
        return convert_to_half(s, value);
    bool keeps_low_half = (value->op == IR_ZEXT && ir_arg(value, 0)->type == IR_I16) ||
                          (value->op == IR_AND && ir_is_const(ir_arg(value, 1), UINT16_MAX));
    return sel_word(s, keeps_low_half ? ir_arg(value, 0) : value, 0);
}

/* An inline constant would mean another value in each half, so constants come from registers. */
static Operand packed_source(Selector *s, const IrInst *inst, uint32_t index)
{
    Operand source = index < inst->arg_count ? sel_word(s, ir_arg(inst, index), 0) : NO_OPERAND;
    return source.kind == OPERAND_CONSTANT && source.bits ? sel_in_bank(s, source, OPERAND_SGPR) : source;
}

static Operand packed_result(Selector *s, const IrInst *inst)
{
    static const IsaOp ops[IR_OP_COUNT] = {
        [IR_HALF2_ADD] = ISA_v_pk_add_f16, [IR_HALF2_MUL] = ISA_v_pk_mul_f16, [IR_HALF2_FMA] = ISA_v_pk_fma_f16,
        [IR_HALF2_MIN] = ISA_v_pk_min_f16, [IR_HALF2_MAX] = ISA_v_pk_max_f16, [IR_SDOT4] = ISA_v_dot4_i32_iu8,
        [IR_UDOT4] = ISA_v_dot4_u32_u8};
    if (inst->op == IR_TO_HALF)
        return sel_word_field(s, convert_to_half(s, inst), 0, 16, false);
    if (inst->op == IR_FROM_HALF) {
        Operand half = sel_low_half(s, ir_arg(inst, 0));
        return sel_alu1(s, ISA_v_cvt_f32_f16,
                        half.kind == OPERAND_CONSTANT ? sel_in_bank(s, half, OPERAND_SGPR) : half);
    }
    Operand x = packed_source(s, inst, 0), y = packed_source(s, inst, 1), z = packed_source(s, inst, 2);
    if (inst->op == IR_SDOT4)
        x.modifiers = y.modifiers = MODIFIER_NEG;
    return sel_alu3(s, ops[inst->op], x, y, z);
}

void select_packed(Selector *s, const IrInst *inst)
{
    sel_define(s, inst, packed_result(s, inst));
}
