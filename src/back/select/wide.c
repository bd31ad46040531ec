/* 64-bit integers and pointers, mostly as two dwords, so that a half that is constant or unused costs nothing. */
#include "back/select/selector.h"

static void fetch(Selector *s, const IrInst *value, Operand words[2])
{
    words[0] = sel_word(s, value, 0);
    words[1] = sel_word(s, value, 1);
}

static void split(Operand pair, Operand words[2])
{
    words[0] = operand_part(pair, 0, 1);
    words[1] = operand_part(pair, 1, 1);
}

static bool any_in_vgprs(const Operand x[2], const Operand y[2])
{
    return x[0].kind == OPERAND_VGPR || x[1].kind == OPERAND_VGPR || y[0].kind == OPERAND_VGPR ||
           y[1].kind == OPERAND_VGPR;
}

/* Whether a 64-bit scalar instruction can take it with no moves. */
static bool is_scalar_pair(const Operand words[2])
{
    if (words[0].kind == OPERAND_CONSTANT)
        return words[0].bits <= INT32_MAX && operand_is(words[1], 0);
    return words[0].kind == OPERAND_SGPR && words[1].kind == OPERAND_SGPR;
}

static void add_or_subtract(Selector *s, IrOp op, const Operand x[2], const Operand y[2], Operand result[2])
{
    bool adds = op == IR_ADD;
    if (operand_is(y[0], 0) || (adds && operand_is(x[0], 0))) {
        result[0] = operand_is(y[0], 0) ? x[0] : y[0];
        result[1] = sel_word_op(s, op, x[1], y[1]);
    } else if (any_in_vgprs(x, y)) {
        MirInst *low = sel_alu_inst(s, adds ? ISA_v_add_co_u32 : ISA_v_sub_co_u32, x[0], y[0], NO_OPERAND);
        low->isa.dst[1] = mir_new_register(s->fn, OPERAND_SGPR, 1);
        result[0] = low->isa.dst[0];
        result[1] = sel_alu3(s, adds ? ISA_v_add_co_ci_u32 : ISA_v_sub_co_ci_u32, x[1], y[1], low->isa.dst[1]);
    } else if (isa_exists(ISA_s_add_nc_u64, s->fn->processor) && is_scalar_pair(x) && is_scalar_pair(y)) {
        Operand left = sel_gather(s, x, 2, OPERAND_NONE), right = sel_gather(s, y, 2, OPERAND_NONE);
        split(sel_alu2(s, adds ? ISA_s_add_nc_u64 : ISA_s_sub_nc_u64, left, right), result);
    } else {
        result[0] = sel_alu2(s, adds ? ISA_s_add_u32 : ISA_s_sub_u32, x[0], y[0]);
        result[1] = sel_alu2(s, adds ? ISA_s_addc_u32 : ISA_s_subb_u32, x[1], y[1]);
    }
}

void sel_add_wide(Selector *s, const Operand x[2], const Operand y[2], Operand sum[2])
{
    add_or_subtract(s, IR_ADD, x, y, sum);
}

static bool both_fit(Selector *s, const IrInst *inst, bool (*fits)(IrFacts *, const IrInst *, unsigned), unsigned bits)
{
    return fits(&s->facts, ir_arg(inst, 0), bits) && fits(&s->facts, ir_arg(inst, 1), bits);
}

/* A vector product can take an addend at no cost; a scalar one gets NULL. */
static void multiply(Selector *s, const IrInst *product, const IrInst *addend, Operand result[2])
{
    Operand x[2], y[2];
    fetch(s, ir_arg(product, 0), x);
    fetch(s, ir_arg(product, 1), y);
    bool is_signed = !both_fit(s, product, ir_fits_unsigned, 32) && both_fit(s, product, ir_fits_signed, 32);
    if (!is_signed && !addend && isa_exists(ISA_s_mul_u64, s->fn->processor) && is_scalar_pair(x) &&
        is_scalar_pair(y)) {
        Operand left = sel_gather(s, x, 2, OPERAND_NONE);
        split(sel_alu2(s, ISA_s_mul_u64, left, sel_gather(s, y, 2, OPERAND_NONE)), result);
        return;
    }
    if (!addend && x[0].kind != OPERAND_VGPR && y[0].kind != OPERAND_VGPR) {
        result[0] = sel_word_op(s, IR_MUL, x[0], y[0]);
        result[1] = sel_word_op(s, is_signed ? IR_SMULHI : IR_UMULHI, x[0], y[0]);
    } else if (!addend && both_fit(s, product, ir_fits_unsigned, 24)) {
        result[0] = sel_alu2(s, ISA_v_mul_u32_u24, x[0], y[0]);
        result[1] = sel_alu2(s, ISA_v_mul_hi_u32_u24, x[0], y[0]);
    } else {
        Operand extra = addend ? sel_whole(s, addend) : operand_constant(0, 2);
        split(sel_alu3(s, is_signed ? ISA_v_mad_i64_i32 : ISA_v_mad_u64_u32, x[0], y[0], extra), result);
    }
    if (is_signed)
        return;
    Operand first = sel_word_op(s, IR_MUL, x[0], y[1]), second = sel_word_op(s, IR_MUL, y[0], x[1]);
    if (first.kind == OPERAND_VGPR && second.kind == OPERAND_VGPR)
        result[1] = sel_alu3(s, ISA_v_add3_u32, result[1], first, second);
    else
        result[1] = sel_word_op(s, IR_ADD, result[1], sel_word_op(s, IR_ADD, first, second));
}

static bool try_multiply_add(Selector *s, const IrInst *sum, Operand result[2])
{
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *product = ir_arg(sum, side);
        if (sel_can_absorb(s, product, IR_MUL) && !sel_is_in_sgprs(s, product)) {
            multiply(s, product, ir_arg(sum, !side), result);
            return true;
        }
    }
    return false;
}

static void shift_whole(Selector *s, const IrInst *inst, Operand result[2])
{
    static const IsaOp scalar[] = {ISA_s_lshl_b64, ISA_s_lshr_b64, ISA_s_ashr_i64};
    static const IsaOp vector[] = {ISA_v_lshlrev_b64, ISA_v_lshrrev_b64, ISA_v_ashrrev_i64};
    unsigned right_form = inst->op == IR_LSHR ? 1 : 2, form = inst->op == IR_SHL ? 0 : right_form;
    Operand value = sel_whole(s, ir_arg(inst, 0)), count = sel_word(s, ir_arg(inst, 1), 0);
    split(sel_is_scalar(s, inst) ? sel_alu2(s, scalar[form], value, count) : sel_alu2(s, vector[form], count, value),
          result);
}

static void shift_left(Selector *s, const IrInst *inst, const Operand x[2], uint32_t count, Operand result[2])
{
    const IrInst *value = ir_arg(inst, 0);
    bool is_unsigned = operand_is(x[1], 0), is_narrow = is_unsigned || ir_fits_signed(&s->facts, value, 32);
    if (count < 32 && !is_narrow && sel_is_scalar(s, inst)) {
        shift_whole(s, inst, result);
        return;
    }
    result[0] = count < 32 ? sel_word_op(s, IR_SHL, x[0], operand_word(count)) : operand_word(0);
    if (count >= 32)
        result[1] = sel_word_op(s, IR_SHL, x[0], operand_word(count - 32));
    else if (is_narrow)
        result[1] = sel_word_op(s, is_unsigned ? IR_LSHR : IR_ASHR, x[0], operand_word(32 - count));
    else
        result[1] = sel_alu3(s, ISA_v_alignbit_b32, x[1], x[0], operand_word(32 - count));
}

static void shift_right(Selector *s, const IrInst *inst, const Operand x[2], uint32_t count, Operand result[2])
{
    if (count >= 32) {
        result[0] = sel_word_op(s, inst->op, x[1], operand_word(count - 32));
        result[1] = inst->op == IR_ASHR ? sel_word_op(s, IR_ASHR, x[1], operand_word(31)) : operand_word(0);
    } else if (operand_is(x[1], 0)) {
        result[0] = sel_word_op(s, IR_LSHR, x[0], operand_word(count));
        result[1] = x[1];
    } else if (sel_is_scalar(s, inst)) {
        shift_whole(s, inst, result);
    } else {
        result[0] = sel_alu3(s, ISA_v_alignbit_b32, x[1], x[0], operand_word(count));
        result[1] = sel_word_op(s, inst->op, x[1], operand_word(count));
    }
}

static void shift(Selector *s, const IrInst *inst, const Operand x[2], Operand result[2])
{
    const IrInst *count = ir_arg(inst, 1);
    if (count->op != IR_CONST || count->as.bits % 64 == 0)
        shift_whole(s, inst, result);
    else if (inst->op == IR_SHL)
        shift_left(s, inst, x, count->as.bits % 64, result);
    else
        shift_right(s, inst, x, count->as.bits % 64, result);
}

void select_wide_integer(Selector *s, const IrInst *inst)
{
    Operand x[2], y[2], result[2];
    fetch(s, ir_arg(inst, 0), x);
    if (inst->op == IR_SHL || inst->op == IR_LSHR || inst->op == IR_ASHR) {
        shift(s, inst, x, result);
        sel_define_words(s, inst, result);
        return;
    }
    fetch(s, ir_arg(inst, 1), y);
    switch (inst->op) {
    case IR_ADD:
    case IR_PTRADD:
        if (!try_multiply_add(s, inst, result))
            add_or_subtract(s, IR_ADD, x, y, result);
        break;
    case IR_SUB: add_or_subtract(s, IR_SUB, x, y, result); break;
    case IR_MUL: multiply(s, inst, NULL, result); break;
    default:
        ASSERT(inst->op == IR_AND || inst->op == IR_OR || inst->op == IR_XOR);
        result[0] = sel_word_op(s, inst->op, x[0], y[0]);
        result[1] = sel_word_op(s, inst->op, x[1], y[1]);
    }
    sel_define_words(s, inst, result);
}
