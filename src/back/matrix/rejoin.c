/* A local that is ever written a half at a time, as `half2 sums[4] = {{0, 0}}` is, becomes two variables.
 *
 *     low = phi(0, trunc(w));  high = phi(0, trunc(w >> 16));  x = low | high << 16;    =>    x = phi(0, w);
 */
#include "back/matrix/rejoin.h"
#include "middle/ir/build.h"

static IrInst *extended_half(const IrInst *value)
{
    return value->op == IR_ZEXT && ir_arg(value, 0)->type == IR_I16 ? ir_arg(value, 0) : NULL;
}

bool joins_halves(const IrInst *word, IrInst **low, IrInst **high)
{
    if (word->op != IR_OR || word->type != IR_I32)
        return false;
    uint32_t side = ir_arg(word, 1)->op == IR_SHL;
    const IrInst *shift = ir_arg(word, side);
    if (shift->op != IR_SHL || !ir_is_const(ir_arg(shift, 1), 16))
        return false;
    *low = extended_half(ir_arg(word, !side));
    *high = extended_half(ir_arg(shift, 0));
    return *low && *high;
}

/* The word that both were cut from, or NULL. */
static IrInst *word_of(const IrInst *low, const IrInst *high)
{
    if (low->op != IR_TRUNC || high->op != IR_TRUNC || ir_arg(low, 0)->type != IR_I32)
        return NULL;
    const IrInst *shift = ir_arg(high, 0);
    bool is_above = shift->op == IR_LSHR && ir_arg(shift, 0) == ir_arg(low, 0) && ir_is_const(ir_arg(shift, 1), 16);
    return is_above ? ir_arg(low, 0) : NULL;
}

static IrInst *join(IrBuilder *b, IrInst *low, IrInst *high)
{
    if (word_of(low, high))
        return word_of(low, high);
    if (low->op == IR_CONST && high->op == IR_CONST)
        return ir_const(b->fn, IR_I32, low->as.bits | high->as.bits << 16);
    IrInst *above = ir_binary_const(b, IR_SHL, ir_convert(b, IR_ZEXT, IR_I32, high), 16);
    return ir_binary(b, IR_OR, ir_convert(b, IR_ZEXT, IR_I32, low), above);
}

/* A phi that gets the high half of a word by an edge on which `low` gets the low one. */
static IrInst *find_high_phi(const IrInst *low)
{
    for (uint32_t i = 0; i < low->arg_count; i++)
        IR_EACH_PHI(high, low->block)
            if (high->type == IR_I16 && word_of(ir_arg(low, i), ir_arg(high, i)))
                return high;
    return NULL;
}

static void join_phis(IrInst *low, IrInst *high)
{
    IrBlock *block = low->block;
    IrInst *word = ir_phi(block, IR_I32, low->loc);
    for (uint32_t i = 0; i < block->preds.count; i++) {
        IrBuilder at_end = ir_builder_before(block->preds.items[i]->last);
        ir_add_arg(block->func, word, join(&at_end, ir_arg(low, i), ir_arg(high, i)));
    }
    IrBuilder b = ir_builder_before(ir_first_after_phis(block));
    ir_replace_uses(low, ir_convert(&b, IR_TRUNC, IR_I16, word));
    ir_replace_uses(high, ir_convert(&b, IR_TRUNC, IR_I16, ir_binary_const(&b, IR_LSHR, word, 16)));
}

void rejoin_halves(IrFunc *fn)
{
    IrInst *low, *high;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_PHI(phi, block)
            if (phi->type == IR_I16 && phi->uses && (high = find_high_phi(phi)))
                join_phis(phi, high);
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (joins_halves(inst, &low, &high) && word_of(low, high))
                ir_replace(inst, word_of(low, high));
}
