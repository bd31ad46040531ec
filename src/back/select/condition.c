/* Comparisons, and what uses their results. SCC never outlives the few instructions that need it: a scalar
 * comparison is made again for each user, which costs no more than keeping its result would. */
#include "back/select/selector.h"

/* Both are indexed by the predicate's outcomes. */
#define INTEGER_COMPARES(unit, type, unequal)                                                                     \
    {                                                                                                             \
        ISA_NONE, ISA_##unit##_cmp_lt_##type, ISA_##unit##_cmp_eq_##type, ISA_##unit##_cmp_le_##type,             \
            ISA_##unit##_cmp_gt_##type, ISA_##unit##_cmp_##unequal##_##type, ISA_##unit##_cmp_ge_##type, ISA_NONE \
    }
#define FLOAT_COMPARES(unit, type)                                                                    \
    {                                                                                                 \
        ISA_NONE, ISA_##unit##_cmp_lt_##type, ISA_##unit##_cmp_eq_##type, ISA_##unit##_cmp_le_##type, \
            ISA_##unit##_cmp_gt_##type, ISA_##unit##_cmp_lg_##type, ISA_##unit##_cmp_ge_##type,       \
            ISA_##unit##_cmp_o_##type, ISA_##unit##_cmp_u_##type, ISA_##unit##_cmp_nge_##type,        \
            ISA_##unit##_cmp_nlg_##type, ISA_##unit##_cmp_ngt_##type, ISA_##unit##_cmp_nle_##type,    \
            ISA_##unit##_cmp_neq_##type, ISA_##unit##_cmp_nlt_##type, ISA_NONE                        \
    }

enum { ORDERS = IR_LESS | IR_EQUAL | IR_GREATER };

static bool is_compare(const IrInst *inst)
{
    return inst->op == IR_ICMP || inst->op == IR_FCMP;
}

/* Whether the low dwords decide it. */
static bool is_narrow(Selector *s, const IrInst *compare)
{
    const IrInst *x = ir_arg(compare, 0), *y = ir_arg(compare, 1);
    if (word_count(x->type) == 1)
        return true;
    return x->type == IR_I64 && ir_fits_signed(&s->facts, x, 32) && ir_fits_signed(&s->facts, y, 32);
}

/* ISA_NONE where the scalar unit cannot do it. */
static IsaOp scalar_op(Selector *s, const IrInst *compare)
{
    static const IsaOp integers[2][8] = {INTEGER_COMPARES(s, u32, lg), INTEGER_COMPARES(s, i32, lg)};
    static const IsaOp floats[16] = FLOAT_COMPARES(s, f32);
    uint32_t predicate = compare->as.predicate;
    if (!is_compare(compare) || !sel_is_scalar(s, compare))
        return ISA_NONE;
    if (compare->op == IR_FCMP)
        return is_narrow(s, compare) && s->fn->processor->traits & FEATURE_SALU_FLOAT ? floats[predicate] : ISA_NONE;
    if (is_narrow(s, compare))
        return integers[!!(predicate & IR_SIGNED)][predicate & ORDERS];
    switch (predicate) {
    case IR_EQUAL: return ISA_s_cmp_eq_u64;
    case IR_NOT_EQUAL: return ISA_s_cmp_lg_u64;
    default: return ISA_NONE;
    }
}

static Operand integer_source(Selector *s, const IrInst *compare, uint32_t index)
{
    return is_narrow(s, compare) ? sel_word(s, ir_arg(compare, index), 0) : sel_whole(s, ir_arg(compare, index));
}

static Operand vector_compare(Selector *s, const IrInst *compare, uint32_t predicate)
{
    static const IsaOp integers[2][2][8] = {{INTEGER_COMPARES(v, u64, ne), INTEGER_COMPARES(v, i64, ne)},
                                            {INTEGER_COMPARES(v, u32, ne), INTEGER_COMPARES(v, i32, ne)}};
    static const IsaOp floats[2][16] = {FLOAT_COMPARES(v, f64), FLOAT_COMPARES(v, f32)};
    bool is_float = compare->op == IR_FCMP, narrow = is_narrow(s, compare);
    IsaOp op = is_float ? floats[narrow][predicate] : integers[narrow][!!(predicate & IR_SIGNED)][predicate & ORDERS];
    if (!op) /* it holds for every outcome, or for none */
        return operand_word(predicate & ORDERS ? UINT32_MAX : 0);
    Operand x = is_float ? sel_float_source(s, ir_arg(compare, 0)) : integer_source(s, compare, 0);
    Operand y = is_float ? sel_float_source(s, ir_arg(compare, 1)) : integer_source(s, compare, 1);
    return sel_alu2(s, op, x, y);
}

static void scalar_compare(Selector *s, IsaOp op, const IrInst *compare)
{
    Operand x = integer_source(s, compare, 0), y = integer_source(s, compare, 1);
    sel_alu_inst(s, op, x, y, NO_OPERAND);
}

void select_compare(Selector *s, const IrInst *inst)
{
    IsaOp scalar = scalar_op(s, inst);
    if (scalar) {
        scalar_compare(s, scalar, inst);
        sel_define(s, inst, sel_alu2(s, ISA_s_cselect_b32, operand_word(UINT32_MAX), operand_word(0)));
    } else if (inst->op == IR_FCLASS) {
        IsaOp op = ir_arg(inst, 0)->type == IR_F64 ? ISA_v_cmp_class_f64 : ISA_v_cmp_class_f32;
        Operand value = sel_float_source(s, ir_arg(inst, 0));
        sel_define(s, inst, sel_alu2(s, op, value, sel_whole(s, ir_arg(inst, 1))));
    } else {
        sel_define(s, inst, vector_compare(s, inst, inst->as.predicate));
    }
}

static const IrInst *strip_nots(const Selector *s, const IrInst *condition, bool *is_inverted)
{
    while (condition->op == IR_XOR && ir_is_const(ir_arg(condition, 1), 1) && sel_can_look_through(s, condition)) {
        condition = ir_arg(condition, 0);
        *is_inverted = !*is_inverted;
    }
    return condition;
}

/* The scalar unit cannot order 64-bit numbers, but a subtraction borrows if the first is less. */
static bool try_borrowing(Selector *s, const IrInst *compare, bool *is_inverted)
{
    if (compare->op != IR_ICMP || !sel_is_scalar(s, compare))
        return false;
    const IrInst *x = ir_arg(compare, 0), *y = ir_arg(compare, 1);
    uint32_t predicate = compare->as.predicate;
    if (predicate & IR_SIGNED && !(ir_is_non_negative(&s->facts, x) && ir_is_non_negative(&s->facts, y)))
        return false;
    if (predicate & IR_EQUAL) {
        predicate ^= ORDERS;
        *is_inverted = !*is_inverted;
    }
    if (predicate & IR_GREATER)
        SWAP(const IrInst *, x, y);
    Operand low[] = {sel_word(s, x, 0), sel_word(s, y, 0)}, high[] = {sel_word(s, x, 1), sel_word(s, y, 1)};
    sel_alu2(s, ISA_s_sub_u32, low[0], low[1]);
    sel_alu2(s, ISA_s_subb_u32, high[0], high[1]);
    return true;
}

void sel_set_scc(Selector *s, const IrInst *condition, bool *is_inverted)
{
    condition = strip_nots(s, condition, is_inverted);
    bool is_visible = sel_can_look_through(s, condition);
    IsaOp scalar = is_visible ? scalar_op(s, condition) : ISA_NONE;
    if (scalar)
        scalar_compare(s, scalar, condition);
    else if (!is_visible || !try_borrowing(s, condition, is_inverted))
        sel_alu2(s, ISA_s_and_b32, sel_word(s, condition, 0), operand_exec());
}

enum { DEEPEST_CONJUNCTION = 4 };

/* Whether the condition, or its opposite, is a conjunction of comparisons that nothing else uses. */
static bool is_own_conjunction(const Selector *s, const IrInst *condition, bool is_inverted, unsigned depth)
{
    if (is_compare(condition))
        return sel_can_absorb(s, condition, condition->op);
    return depth && sel_can_absorb(s, condition, is_inverted ? IR_OR : IR_AND) &&
           is_own_conjunction(s, ir_arg(condition, 0), is_inverted, depth - 1) &&
           is_own_conjunction(s, ir_arg(condition, 1), is_inverted, depth - 1);
}

static Operand conjunction_mask(Selector *s, const IrInst *condition, bool is_inverted)
{
    if (is_compare(condition))
        return vector_compare(s, condition, is_inverted ? ir_inverse_predicate(condition) : condition->as.predicate);
    Operand first = conjunction_mask(s, ir_arg(condition, 0), is_inverted);
    return sel_word_op(s, IR_AND, first, conjunction_mask(s, ir_arg(condition, 1), is_inverted));
}

/* Each comparison of a conjunction may then narrow EXEC by itself; see emit/masks.c. */
Operand sel_branch_mask(Selector *s, const IrInst *condition, bool prefers_inverted, bool *is_inverted)
{
    condition = strip_nots(s, condition, is_inverted);
    bool inverts = *is_inverted != prefers_inverted;
    if (!is_own_conjunction(s, condition, inverts, DEEPEST_CONJUNCTION))
        return sel_sgprs(s, condition);
    *is_inverted = prefers_inverted;
    return sel_in_bank(s, conjunction_mask(s, condition, inverts), OPERAND_SGPR);
}

/* Overwrites `if_true` with the result. */
static void choose_words(Selector *s, const IrInst *condition, Operand *if_true, const Operand *if_false,
                         unsigned count)
{
    bool is_scalar = is_uniform(condition), is_inverted = false;
    for (unsigned i = 0; i < count; i++)
        is_scalar &= if_true[i].kind != OPERAND_VGPR && if_false[i].kind != OPERAND_VGPR;
    Operand mask = NO_OPERAND;
    if (is_scalar)
        sel_set_scc(s, condition, &is_inverted);
    else
        mask = sel_word(s, strip_nots(s, condition, &is_inverted), 0);
    for (unsigned i = 0; i < count; i++) {
        Operand set = is_inverted ? if_false[i] : if_true[i], clear = is_inverted ? if_true[i] : if_false[i];
        if (operands_equal(set, clear) && !set.modifiers && !clear.modifiers)
            continue;
        if_true[i] =
            is_scalar ? sel_alu2(s, ISA_s_cselect_b32, set, clear) : sel_alu3(s, ISA_v_cndmask_b32, clear, set, mask);
    }
}

Operand sel_choose_word(Selector *s, const IrInst *condition, Operand if_true, Operand if_false)
{
    choose_words(s, condition, &if_true, &if_false, 1);
    return if_true;
}

static Operand choose_masks(Selector *s, Operand condition, Operand if_true, Operand if_false)
{
    if (operand_is(if_true, UINT32_MAX))
        return sel_word_op(s, IR_OR, condition, if_false);
    Operand taken = sel_word_op(s, IR_AND, condition, if_true);
    return operand_is(if_false, 0) ? taken
                                   : sel_word_op(s, IR_OR, taken, sel_alu2(s, ISA_s_and_not1_b32, if_false, condition));
}

static Operand choice_source(Selector *s, const IrInst *value, unsigned word)
{
    bool takes_modifiers = value->type == IR_F32 && sel_word(s, value, 0).kind == OPERAND_VGPR;
    Operand source = takes_modifiers ? sel_float_source(s, value) : NO_OPERAND;
    return source.kind == OPERAND_VGPR ? source : sel_word(s, value, word);
}

void select_choice(Selector *s, const IrInst *inst)
{
    Operand if_true[MOST_WORDS] = {{0}}, if_false[MOST_WORDS] = {{0}};
    for (unsigned i = 0; i < word_count(inst->type); i++) {
        if_true[i] = choice_source(s, ir_arg(inst, 1), i);
        if_false[i] = choice_source(s, ir_arg(inst, 2), i);
    }
    if (inst->type == IR_I1 && !is_uniform(ir_arg(inst, 0)))
        if_true[0] = choose_masks(s, sel_word(s, ir_arg(inst, 0), 0), if_true[0], if_false[0]);
    else
        choose_words(s, ir_arg(inst, 0), if_true, if_false, word_count(inst->type));
    sel_define_words(s, inst, if_true);
}
