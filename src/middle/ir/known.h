/* known.h - what is certain about an integer or a pointer wherever it is used: bits and ranges.
 *
 * Answers are worked out on demand and remembered, so a pass may add and replace instructions between questions, but
 * must not change what an existing one computes. Asking in the order of the program gives the best answers. */
#ifndef BARRACUDA_IR_KNOWN_H
#define BARRACUDA_IR_KNOWN_H
#include "middle/ir/ir.h"

typedef struct {
    uint64_t zeros, ones; /* the bits that are certainly clear and set, within the type's width */
    uint64_t min, max;
    int64_t signed_min, signed_max;
} IrKnown;

/* Start one as `IrFacts facts = {.fn = fn, .scratch = scratch}`. */
typedef struct {
    const IrFunc *fn;
    Arena *scratch;
    VEC(IrKnown *) by_id;
    IndexVec remembered;
    unsigned depth;
} IrFacts;

/* Call this after taking a promise from an instruction: any answer may have relied on it. */
void ir_forget_facts(IrFacts *facts);
/* Of a value that has at most 64 bits. */
IrKnown ir_known(IrFacts *facts, const IrInst *value);
/* `known`, which describes `value`, narrowed by the i1 `condition` being `outcome`. */
IrKnown ir_known_given(IrFacts *facts, const IrInst *value, IrKnown known, const IrInst *condition, bool outcome);
/* How many of the top bits are equal; at least 1. */
unsigned ir_sign_bits(IrFacts *facts, const IrInst *value);
/* IR_NO_SIGNED_WRAP and IR_NO_UNSIGNED_WRAP, as far as an add, sub, mul or shl has them or its ranges imply them. */
uint32_t ir_wrap_flags(IrFacts *facts, const IrInst *inst);
/* Which of IR_LESS, IR_EQUAL and IR_GREATER a comparison can find. */
uint32_t ir_possible_orders(IrKnown x, IrKnown y, bool is_signed);

static inline bool ir_is_non_negative(IrFacts *facts, const IrInst *value)
{
    return ir_known(facts, value).signed_min >= 0;
}

static inline bool ir_fits_unsigned(IrFacts *facts, const IrInst *value, unsigned bits)
{
    return ir_known(facts, value).max <= low_mask(bits);
}

static inline bool ir_fits_signed(IrFacts *facts, const IrInst *value, unsigned bits)
{
    return ir_sign_bits(facts, value) + bits > ir_type_bits(value->type);
}

/* How many of the low bits are zero. */
static inline unsigned ir_low_zeros(IrFacts *facts, const IrInst *value)
{
    return trailing_zeros(~ir_known(facts, value).zeros);
}
#endif
