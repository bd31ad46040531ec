/* Integers of one dword, lane masks among them. */
#include "back/select/patterns.h"

typedef struct {
    IsaOp scalar, vector;
    bool takes_count_first; /* the vector form */
} Forms;

static const Forms binary_forms[IR_OP_COUNT] = {
    [IR_ADD] = {ISA_s_add_i32, ISA_v_add_nc_u32, false},
    [IR_SUB] = {ISA_s_sub_i32, ISA_v_sub_nc_u32, false},
    [IR_MUL] = {ISA_s_mul_i32, ISA_v_mul_lo_u32, false},
    [IR_SMULHI] = {ISA_s_mul_hi_i32, ISA_v_mul_hi_i32, false},
    [IR_UMULHI] = {ISA_s_mul_hi_u32, ISA_v_mul_hi_u32, false},
    [IR_AND] = {ISA_s_and_b32, ISA_v_and_b32, false},
    [IR_OR] = {ISA_s_or_b32, ISA_v_or_b32, false},
    [IR_XOR] = {ISA_s_xor_b32, ISA_v_xor_b32, false},
    [IR_SHL] = {ISA_s_lshl_b32, ISA_v_lshlrev_b32, true},
    [IR_LSHR] = {ISA_s_lshr_b32, ISA_v_lshrrev_b32, true},
    [IR_ASHR] = {ISA_s_ashr_i32, ISA_v_ashrrev_i32, true},
    [IR_SMIN] = {ISA_s_min_i32, ISA_v_min_i32, false},
    [IR_SMAX] = {ISA_s_max_i32, ISA_v_max_i32, false},
    [IR_UMIN] = {ISA_s_min_u32, ISA_v_min_u32, false},
    [IR_UMAX] = {ISA_s_max_u32, ISA_v_max_u32, false},
};

/* Each computes outer(inner(a, b), c) from a, b and c. */
static const struct {
    IrOp outer, inner;
    IsaOp fused;
} fusions[] = {
    {IR_ADD, IR_SHL, ISA_v_lshl_add_u32}, {IR_ADD, IR_ADD, ISA_v_add3_u32},     {IR_ADD, IR_XOR, ISA_v_xad_u32},
    {IR_SHL, IR_ADD, ISA_v_add_lshl_u32}, {IR_OR, IR_SHL, ISA_v_lshl_or_b32},   {IR_OR, IR_AND, ISA_v_and_or_b32},
    {IR_OR, IR_OR, ISA_v_or3_b32},        {IR_XOR, IR_XOR, ISA_v_xor3_b32},     {IR_SMIN, IR_SMIN, ISA_v_min3_i32},
    {IR_SMAX, IR_SMAX, ISA_v_max3_i32},   {IR_UMIN, IR_UMIN, ISA_v_min3_u32},   {IR_UMAX, IR_UMAX, ISA_v_max3_u32},
    {IR_SMIN, IR_SMAX, ISA_v_maxmin_i32}, {IR_SMAX, IR_SMIN, ISA_v_minmax_i32}, {IR_UMIN, IR_UMAX, ISA_v_maxmin_u32},
    {IR_UMAX, IR_UMIN, ISA_v_minmax_u32},
};

/* The result, if a constant on the right decides it. Splitting wide values and addresses makes many such. */
static Operand trivial_result(IrOp op, Operand x, Operand y)
{
    if (y.kind != OPERAND_CONSTANT)
        return NO_OPERAND;
    if (op == IR_ADD && x.kind == OPERAND_CONSTANT)
        return operand_word((uint32_t)(x.bits + y.bits));
    if (op == IR_AND || op == IR_MUL) {
        uint64_t identity = op == IR_AND ? UINT32_MAX : 1;
        if (!y.bits)
            return y;
        return y.bits == identity ? x : NO_OPERAND;
    }
    bool has_identity_zero =
        op == IR_ADD || op == IR_SUB || op == IR_OR || op == IR_XOR || binary_forms[op].takes_count_first;
    return has_identity_zero && !y.bits ? x : NO_OPERAND;
}

Operand sel_word_op(Selector *s, IrOp op, Operand x, Operand y)
{
    const Forms *forms = &binary_forms[op];
    ASSERT(forms->scalar);
    if (x.kind == OPERAND_CONSTANT && y.kind != OPERAND_CONSTANT && ir_ops[op].properties & OP_COMMUTES)
        SWAP(Operand, x, y);
    if (forms->takes_count_first && y.kind == OPERAND_CONSTANT)
        y.bits %= 32;
    Operand trivial = trivial_result(op, x, y);
    if (trivial.kind)
        return trivial;
    if (x.kind != OPERAND_VGPR && y.kind != OPERAND_VGPR)
        return sel_alu2(s, forms->scalar, x, y);
    return forms->takes_count_first ? sel_alu2(s, forms->vector, y, x) : sel_alu2(s, forms->vector, x, y);
}

Operand sel_word_field(Selector *s, Operand word, unsigned offset, unsigned bits, bool is_signed)
{
    if (offset + bits == 32)
        return sel_word_op(s, is_signed ? IR_ASHR : IR_LSHR, word, operand_word(offset));
    if (!offset && !is_signed)
        return sel_word_op(s, IR_AND, word, operand_word((uint32_t)low_mask(bits)));
    if (word.kind == OPERAND_VGPR)
        return sel_alu3(s, is_signed ? ISA_v_bfe_i32 : ISA_v_bfe_u32, word, operand_word(offset), operand_word(bits));
    return sel_alu2(s, is_signed ? ISA_s_bfe_i32 : ISA_s_bfe_u32, word, operand_word(bits << 16 | offset));
}

/* The low bits of `value`, extended. If it was shifted down, they come straight from where they were. */
static Operand low_field(Selector *s, const IrInst *value, unsigned bits, bool is_signed)
{
    if (value->op == IR_TRUNC && sel_can_look_through(s, value))
        value = ir_arg(value, 0);
    bool is_shift = (value->op == IR_LSHR || value->op == IR_ASHR) && ir_arg(value, 1)->op == IR_CONST;
    if (is_shift && sel_can_look_through(s, value)) {
        unsigned offset = (unsigned)(ir_arg(value, 1)->as.bits % ir_type_bits(value->type));
        if (offset % 32 + bits <= 32)
            return sel_word_field(s, sel_word(s, ir_arg(value, 0), offset / 32), offset % 32, bits, is_signed);
    }
    return sel_word_field(s, sel_word(s, value, 0), 0, bits, is_signed);
}

void select_extension(Selector *s, const IrInst *inst)
{
    const IrInst *narrow = ir_arg(inst, 0);
    bool is_signed = inst->op == IR_SEXT;
    Operand words[2] = {sel_word(s, narrow, 0), operand_word(0)};
    if (narrow->type == IR_I1)
        words[0] = sel_choose_word(s, narrow, operand_word(is_signed ? UINT32_MAX : 1), operand_word(0));
    else if (narrow->type != IR_I32 && !sel_loads_extended(narrow, is_signed))
        words[0] = low_field(s, narrow, ir_type_bits(narrow->type), is_signed);
    if (inst->type == IR_I64 && is_signed)
        words[1] = sel_word_op(s, IR_ASHR, words[0], operand_word(31));
    sel_define_words(s, inst, words);
}

static Operand arg_word(Selector *s, const IrInst *inst, uint32_t index)
{
    return sel_word(s, ir_arg(inst, index), 0);
}

/* What `value` is the complement of, or NULL. */
static const IrInst *complement_of(const Selector *s, const IrInst *value)
{
    bool is_not = value->op == IR_XOR && ir_is_const(ir_arg(value, 1), UINT64_MAX);
    return is_not && sel_can_look_through(s, value) ? ir_arg(value, 0) : NULL;
}

/* The full-rate multiply or multiply-add that serves for this product, if any. */
static IsaOp short_multiply(Selector *s, const IrInst *product, IsaOp if_unsigned, IsaOp if_signed)
{
    const IrInst *x = ir_arg(product, 0), *y = ir_arg(product, 1);
    if (ir_fits_unsigned(&s->facts, x, 24) && ir_fits_unsigned(&s->facts, y, 24))
        return if_unsigned;
    return ir_fits_signed(&s->facts, x, 24) && ir_fits_signed(&s->facts, y, 24) ? if_signed : ISA_NONE;
}

static IsaOp fused_op(Selector *s, IrOp outer, const IrInst *inner)
{
    if (!inner->block || !sel_can_absorb(s, inner, inner->op))
        return ISA_NONE;
    if (outer == IR_ADD && inner->op == IR_MUL)
        return short_multiply(s, inner, ISA_v_mad_u32_u24, ISA_v_mad_i32_i24);
    for (size_t i = 0; i < COUNT_OF(fusions); i++)
        if (fusions[i].outer == outer && fusions[i].inner == (inner->op == IR_PTRADD ? IR_ADD : inner->op))
            return fusions[i].fused;
    return ISA_NONE;
}

static Operand try_fusion(Selector *s, IrOp op, const IrInst *inst)
{
    for (uint32_t side = 0; side < (ir_ops[op].properties & OP_COMMUTES ? 2 : 1); side++) {
        const IrInst *inner = ir_arg(inst, side);
        if (op == IR_ADD && sel_can_absorb(s, inner, IR_POPCOUNT) && inner->type == IR_I32 &&
            !sel_is_in_sgprs(s, inner))
            return sel_count_bits(s, ir_arg(inner, 0), arg_word(s, inst, !side));
        IsaOp fused = fused_op(s, op, inner);
        if (!fused)
            continue;
        Operand a = arg_word(s, inner, 0), b = arg_word(s, inner, 1), c = arg_word(s, inst, !side);
        if (sel_sources_fit(fused, a, b, c))
            return sel_alu3(s, fused, a, b, c);
    }
    return NO_OPERAND;
}

/* The 64-bit multiply-add takes no longer than a full product alone. Its high word goes unused. */
static Operand try_multiply_add(Selector *s, const IrInst *sum)
{
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *product = ir_arg(sum, side);
        if (!sel_can_absorb(s, product, IR_MUL) || sel_is_in_sgprs(s, product) || ir_arg(product, 1)->op == IR_CONST)
            continue;
        Operand x = arg_word(s, product, 0), y = arg_word(s, product, 1), addend = arg_word(s, sum, !side);
        if (addend.kind != OPERAND_VGPR || !ir_has_one_use(ir_arg(sum, !side)))
            continue;
        Operand pair = mir_new_register(s->fn, OPERAND_VGPR, 2);
        mir_copy(&s->out, operand_part(pair, 0, 1), addend);
        mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = operand_part(pair, 1, 1);
        return operand_part(sel_alu3(s, ISA_v_mad_u64_u32, x, y, pair), 0, 1);
    }
    return NO_OPERAND;
}

/* Adding or subtracting a condition takes it as the carry. */
static Operand try_carrying(Selector *s, const IrInst *inst)
{
    for (uint32_t side = inst->op == IR_SUB; side < 2; side++) {
        const IrInst *flag = ir_arg(inst, side);
        if (!sel_can_absorb(s, flag, IR_ZEXT) || ir_arg(flag, 0)->type != IR_I1)
            continue;
        Operand other = arg_word(s, inst, !side), zero = operand_word(0);
        if (!sel_is_scalar(s, inst))
            return sel_alu3(s, inst->op == IR_ADD ? ISA_v_add_co_ci_u32 : ISA_v_sub_co_ci_u32, other, zero,
                            arg_word(s, flag, 0));
        bool is_inverted = false;
        sel_set_scc(s, ir_arg(flag, 0), &is_inverted);
        /* x + !c is x - (-1) - c. */
        IsaOp op = (inst->op == IR_ADD) != is_inverted ? ISA_s_addc_u32 : ISA_s_subb_u32;
        return sel_alu2(s, op, other, is_inverted ? operand_word(UINT32_MAX) : zero);
    }
    return NO_OPERAND;
}

/* The scalar unit has an absolute value, and adds after a short shift. */
static Operand try_scalar_fusion(Selector *s, IrOp op, const IrInst *inst)
{
    static const IsaOp shifted_sums[] = {ISA_NONE, ISA_s_lshl1_add_u32, ISA_s_lshl2_add_u32, ISA_s_lshl3_add_u32,
                                         ISA_s_lshl4_add_u32};
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *inner = ir_arg(inst, side), *other = ir_arg(inst, !side);
        if (op == IR_SMAX && inner->op == IR_SUB && ir_is_const(ir_arg(inner, 0), 0) && ir_arg(inner, 1) == other)
            return sel_alu1(s, ISA_s_abs_i32, sel_word(s, other, 0));
        if (op != IR_ADD || !sel_can_absorb(s, inner, IR_SHL) || !sel_is_scalar(s, inner))
            continue;
        uint64_t count = ir_arg(inner, 1)->op == IR_CONST ? ir_arg(inner, 1)->as.bits : 0;
        if (count && count < COUNT_OF(shifted_sums))
            return sel_alu2(s, shifted_sums[count], arg_word(s, inner, 0), sel_word(s, other, 0));
    }
    return NO_OPERAND;
}

/* The argument of `inst` beside `known`, or NULL if that is not one. */
static const IrInst *other_arg(const IrInst *inst, const IrInst *known)
{
    if (ir_arg(inst, 0) == known)
        return ir_arg(inst, 1);
    return ir_arg(inst, 1) == known ? ir_arg(inst, 0) : NULL;
}

/* Bits of x where the mask is set and of y elsewhere: (mask & x) | (~mask & y), or ((x ^ y) & mask) ^ y. */
static Operand try_bit_choice(Selector *s, const IrInst *inst)
{
    for (uint32_t choice = 0; choice < 4; choice++) {
        const IrInst *masked = ir_arg(inst, choice & 1), *rest = ir_arg(inst, !(choice & 1)), *mask = NULL, *x = NULL,
                     *y = NULL;
        if (!sel_can_absorb(s, masked, IR_AND))
            continue;
        const IrInst *first = ir_arg(masked, choice >> 1), *second = ir_arg(masked, !(choice >> 1));
        if (inst->op == IR_XOR && sel_can_absorb(s, first, IR_XOR)) {
            mask = second;
            x = other_arg(first, rest);
            y = rest;
        }
        if (!x && sel_can_absorb(s, rest, IR_AND) && (mask = complement_of(s, first)) != NULL) {
            x = other_arg(rest, mask);
            y = second;
        }
        if (!x)
            continue;
        Operand chooser = sel_word(s, mask, 0), where_set = sel_word(s, x, 0);
        return sel_alu3(s, ISA_v_bfi_b32, chooser, where_set, sel_word(s, y, 0));
    }
    return NO_OPERAND;
}

static Operand try_complemented(Selector *s, const IrInst *inst, bool is_scalar)
{
    for (uint32_t side = 0; side < 2; side++) {
        const IrInst *negated = complement_of(s, ir_arg(inst, side));
        if (!negated)
            continue;
        Operand plain = arg_word(s, inst, !side), other = sel_word(s, negated, 0);
        if (is_scalar && other.kind != OPERAND_VGPR)
            return sel_alu2(s, inst->op == IR_AND ? ISA_s_and_not1_b32 : ISA_s_or_not1_b32, plain, other);
        if (inst->op == IR_AND && other.kind == OPERAND_VGPR)
            return sel_alu3(s, ISA_v_bfi_b32, other, operand_word(0), plain);
    }
    return NO_OPERAND;
}

static Operand try_field(Selector *s, const IrInst *inst)
{
    const IrInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    if (y->op != IR_CONST || inst->type != IR_I32)
        return NO_OPERAND;
    if (inst->op == IR_AND && y->as.bits && y->as.bits < UINT32_MAX && is_power_of_two(y->as.bits + 1))
        return low_field(s, x, bit_length(y->as.bits), false);
    if ((inst->op == IR_ASHR || inst->op == IR_LSHR) && sel_can_absorb(s, x, IR_SHL) && ir_arg(x, 1)->op == IR_CONST) {
        unsigned up = (unsigned)(ir_arg(x, 1)->as.bits % 32), down = (unsigned)(y->as.bits % 32);
        if (up && down >= up)
            return sel_word_field(s, arg_word(s, x, 0), down - up, 32 - down, inst->op == IR_ASHR);
    }
    return NO_OPERAND;
}

/* A full multiply takes four times as long as a shift or an addition. */
static Operand vector_multiply(Selector *s, const IrInst *product, Operand x, Operand y)
{
    IsaOp op = short_multiply(s, product, ISA_v_mul_u32_u24, ISA_v_mul_i32_i24);
    if (op)
        return sel_alu2(s, op, x, y);
    uint32_t factor = y.kind == OPERAND_CONSTANT ? (uint32_t)y.bits : 0;
    Operand lowest = operand_word(trailing_zeros(factor));
    if (count_ones(factor) == 2)
        return sel_alu3(s, ISA_v_lshl_add_u32, x, operand_word(bit_length(factor) - 1),
                        sel_word_op(s, IR_SHL, x, lowest));
    if (factor > 1 && is_power_of_two(factor + 1))
        return sel_word_op(s, IR_SUB, sel_word_op(s, IR_SHL, x, operand_word(bit_length(factor))), x);
    return sel_word_op(s, IR_MUL, x, y);
}

static Operand select_binary(Selector *s, const IrInst *inst)
{
    IrOp op = inst->op == IR_PTRADD ? IR_ADD : inst->op;
    Operand x = arg_word(s, inst, 0), y = arg_word(s, inst, 1), result = try_field(s, inst);
    bool is_scalar = x.kind != OPERAND_VGPR && y.kind != OPERAND_VGPR;
    if (!result.kind)
        result = sel_try_joining_bytes(s, inst);
    if (!result.kind && !is_scalar)
        result = sel_try_with_shuffle(s, binary_forms[op].vector, inst);
    if (!result.kind && (inst->op == IR_ADD || inst->op == IR_SUB))
        result = try_carrying(s, inst);
    if (!result.kind && is_scalar)
        result = try_scalar_fusion(s, op, inst);
    if (!result.kind && !is_scalar && (op == IR_OR || op == IR_XOR))
        result = try_bit_choice(s, inst);
    if (!result.kind && (op == IR_AND || op == IR_OR))
        result = try_complemented(s, inst, is_scalar);
    if (!result.kind && !is_scalar && !trivial_result(op, x, y).kind && !(op == IR_ADD && operand_is(x, 0)))
        result = try_fusion(s, op, inst);
    if (!result.kind && !is_scalar && op == IR_ADD)
        result = try_multiply_add(s, inst);
    if (result.kind)
        return result;
    return op == IR_MUL && !is_scalar ? vector_multiply(s, inst, x, y) : sel_word_op(s, op, x, y);
}

/* The instructions give -1 for zero. */
static Operand count_zeros(Selector *s, const IrInst *inst, IsaOp scalar, IsaOp vector)
{
    Operand x = arg_word(s, inst, 0), count = sel_alu1(s, x.kind == OPERAND_VGPR ? vector : scalar, x);
    return ir_known(&s->facts, ir_arg(inst, 0)).min ? count : sel_word_op(s, IR_UMIN, count, operand_word(32));
}

static Operand funnel_shift(Selector *s, const IrInst *inst)
{
    Operand words[2] = {arg_word(s, inst, 1), arg_word(s, inst, 0)}, count = arg_word(s, inst, 2);
    if (!sel_is_scalar(s, inst))
        return sel_alu3(s, ISA_v_alignbit_b32, words[1], words[0], count);
    count = count.kind == OPERAND_CONSTANT ? operand_word(count.bits % 32)
                                           : sel_word_op(s, IR_AND, count, operand_word(31));
    return operand_part(sel_alu2(s, ISA_s_lshr_b64, sel_gather(s, words, 2, OPERAND_SGPR), count), 0, 1);
}

static Operand integer_result(Selector *s, const IrInst *inst)
{
    Operand x = arg_word(s, inst, 0);
    bool is_vector = x.kind == OPERAND_VGPR;
    switch (inst->op) {
    case IR_POPCOUNT:
        return is_vector ? sel_count_bits(s, ir_arg(inst, 0), operand_word(0)) : sel_alu1(s, ISA_s_bcnt1_i32_b32, x);
    case IR_BITREVERSE: return sel_alu1(s, is_vector ? ISA_v_bfrev_b32 : ISA_s_brev_b32, x);
    case IR_CLZ: return count_zeros(s, inst, ISA_s_clz_i32_u32, ISA_v_clz_i32_u32);
    case IR_CTZ: return count_zeros(s, inst, ISA_s_ctz_i32_b32, ISA_v_ctz_i32_b32);
    case IR_FUNNEL: return funnel_shift(s, inst);
    case IR_PERMUTE: {
        Operand low = arg_word(s, inst, 1);
        return sel_alu3(s, ISA_v_perm_b32, x, low, arg_word(s, inst, 2));
    }
    default: return select_binary(s, inst);
    }
}

void select_integer(Selector *s, const IrInst *inst)
{
    if (word_count(inst->type) == 2)
        select_wide_integer(s, inst);
    else
        sel_define(s, inst, integer_result(s, inst));
}
