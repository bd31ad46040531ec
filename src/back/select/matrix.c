/* Products of matrices, as WMMA instructions, and the exchanges between lanes that convert their layouts. */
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

static bool is_zero(Selector *s, const IrInst *sums, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        if (!operand_is(sel_word(s, sums, i), 0))
            return false;
    return true;
}

/* The result must be the addend's registers or none of them, and must not overlap a factor. So it is made in place, or
 * in registers that are taken beforehand where the addend is the block's shared run of zeros. */
static void select_product(Selector *s, const IrInst *inst)
{
    Operand a = factor(s, inst, 0), b = factor(s, inst, 1), words[MOST_WORDS];
    Operand sum = mir_new_register(s->fn, OPERAND_VGPR, source_width(s, inst, 2));
    bool adds_zero = is_zero(s, ir_arg(inst, 2), sum.width);
    Operand zeros = adds_zero ? sel_in_bank(s, operand_constant(0, sum.width), OPERAND_VGPR) : NO_OPERAND;
    if (adds_zero)
        mir_pseudo(&s->out, MIR_UNDEF)->isa.dst[0] = sum;
    for (unsigned i = 0; !adds_zero && i < sum.width; i++)
        mir_copy(&s->out, operand_part(sum, i, 1), sel_word(s, ir_arg(inst, 2), i));
    MirInst *product = mir_emit(&s->out, products[inst->as.index].op, sum, a, b);
    product->isa.src[2] = adds_zero ? zeros : sum;
    product->isa.src[3] = adds_zero ? sum : NO_OPERAND;
    for (unsigned i = 0; i < word_count(inst->type); i++)
        words[i] = i < sum.width ? operand_part(sum, i, 1) : operand_word(0);
    sel_define_words(s, inst, words);
}

/* A factor's words are brought together once, however many products read them. */
static bool try_factor(Selector *s, const IrInst *pack)
{
    Operand words[MOST_WORDS];
    IR_EACH_USE(use, pack)
        if (use->user->op != IR_MATRIX || use == use->user->args + 2)
            return false;
    if (!pack->uses || pack->arg_count != word_count(pack->type))
        return false;
    for (unsigned i = 0; i < pack->arg_count; i++)
        words[i] = sel_word(s, ir_arg(pack, i), 0);
    Operand run = sel_gather(s, words, source_width(s, pack->uses->user, 0), OPERAND_VGPR);
    for (unsigned i = 0; i < run.width; i++)
        words[i] = operand_part(run, i, 1);
    sel_define_words(s, pack, words);
    return true;
}

/* For a shuffle of this block from the lane whose id differs in some of its low four bits, those bits; or else 0. */
static unsigned butterfly_of(const Selector *s, const IrInst *shuffle)
{
    enum { ROW_LANES = 16 };
    const IrInst *lane = shuffle->op == IR_SHUFFLE ? ir_arg(shuffle, 1) : NULL;
    if (!lane || shuffle->block->id != s->block->index || ir_named_lanes(shuffle) || lane->op != IR_XOR ||
        ir_arg(lane, 0)->op != IR_LANE_ID || ir_arg(lane, 1)->op != IR_CONST)
        return 0;
    return ir_arg(lane, 1)->as.bits < ROW_LANES ? (unsigned)ir_arg(lane, 1)->as.bits : 0;
}

/* `op` reads its first source from a neighbour by itself. The indexes are those of its sources among the arguments. */
static bool try_exchange(Selector *s, const IrInst *inst, IsaOp op, uint32_t moved, uint32_t third)
{
    unsigned bits = butterfly_of(s, ir_arg(inst, moved));
    if (!bits || is_uniform(ir_arg(inst, third)) || !operand_is_register(sel_word(s, ir_arg(inst, third), 0)))
        return false;
    Operand other = sel_vgpr_words(s, ir_arg(ir_arg(inst, moved), 0), 0, 1);
    Operand own = sel_vgpr_words(s, ir_arg(inst, 1), 0, 1);
    MirInst *exchange = sel_alu_inst(s, op, other, own, sel_word(s, ir_arg(inst, third), 0));
    exchange->isa.dpp = (Dpp){
        .kind = DPP_16, .control = (DPP_ROW_XMASK + bits) & 0x1ff, .bound_control = 1, .row_mask = 15, .bank_mask = 15};
    sel_define(s, inst, exchange->isa.dst[0]);
    return true;
}

bool select_matrix(Selector *s, const IrInst *inst)
{
    switch (inst->op) {
    case IR_MATRIX: select_product(s, inst); return true;
    case IR_PACK: return try_factor(s, inst);
    case IR_SELECT: return try_exchange(s, inst, ISA_v_cndmask_b32, 2, 0);
    case IR_PERMUTE: return try_exchange(s, inst, ISA_v_perm_b32, 0, 2);
    default: return false;
    }
}
