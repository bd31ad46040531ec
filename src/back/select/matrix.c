/* Products of matrices, as WMMA instructions. */
#include "back/select/selector.h"

static const struct {
    IsaOp op;
    bool is_signed[2];
} products[IR_MATRIX_COUNT] = {[IR_MATRIX_HALF] = {ISA_v_wmma_f32_16x16x16_f16, {false, false}},
                               [IR_MATRIX_BFLOAT] = {ISA_v_wmma_f32_16x16x16_bf16, {false, false}},
                               [IR_MATRIX_SIGNED] = {ISA_v_wmma_i32_16x16x16_iu8, {true, true}},
                               [IR_MATRIX_UNSIGNED] = {ISA_v_wmma_i32_16x16x16_iu8, {false, false}},
                               [IR_MATRIX_SIGNED_A] = {ISA_v_wmma_i32_16x16x16_iu8, {true, false}},
                               [IR_MATRIX_SIGNED_B] = {ISA_v_wmma_i32_16x16x16_iu8, {false, true}},
                               [IR_MATRIX_HALF_SUMS] = {ISA_v_wmma_f16_16x16x16_f16, {false, false}}};

static unsigned source_width(const Selector *s, const IrInst *product, uint32_t index)
{
    return isa_type(isa_info(products[product->as.index].op)->src[index])->width[s->fn->processor->generation];
}

/* On bytes, the modifier that would negate means "signed". */
static Operand factor(Selector *s, const IrInst *product, uint32_t index)
{
    Operand words = sel_vgpr_words(s, ir_arg(product, index), 0, source_width(s, product, index));
    words.modifiers = products[product->as.index].is_signed[index] ? MODIFIER_NEG : 0;
    return words;
}

/* The result must be the addend's registers or none of them, so it is made in place. */
void select_matrix(Selector *s, const IrInst *inst)
{
    Operand a = factor(s, inst, 0), b = factor(s, inst, 1), words[MOST_WORDS];
    Operand sum = mir_new_register(s->fn, OPERAND_VGPR, source_width(s, inst, 2));
    for (unsigned i = 0; i < sum.width; i++)
        mir_copy(&s->out, operand_part(sum, i, 1), sel_word(s, ir_arg(inst, 2), i));
    mir_emit(&s->out, products[inst->as.index].op, sum, a, b)->isa.src[2] = sum;
    for (unsigned i = 0; i < word_count(inst->type); i++)
        words[i] = i < sum.width ? operand_part(sum, i, 1) : operand_word(0);
    sel_define_words(s, inst, words);
}
