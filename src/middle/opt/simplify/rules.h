/* rules.h - what the files of rewrite rules share.
 *
 * A rule returns a value that equals the instruction, or NULL. What it builds is simplified in its turn, so each rule
 * must lead towards one canonical form: constants on the right, subtraction of a constant as addition, multiplication
 * by a power of two as a shift, not as xor with all ones, and strict comparisons with constants. */
#ifndef BARRACUDA_OPT_SIMPLIFY_RULES_H
#define BARRACUDA_OPT_SIMPLIFY_RULES_H
#include "middle/ir/build.h"
#include "middle/ir/known.h"
#include "target/isa/processor.h"

typedef struct {
    IrFunc *fn;
    const Processor *processor;
    IrFacts facts;
    IrBuilder *b; /* just before the instruction */
} Simplifier;

IrInst *simplify_arithmetic(Simplifier *s, IrInst *inst);
IrInst *simplify_bitwise(Simplifier *s, IrInst *inst);
IrInst *simplify_comparison(Simplifier *s, IrInst *inst);
IrInst *simplify_conversion(Simplifier *s, IrInst *inst);
IrInst *simplify_float(Simplifier *s, IrInst *inst);
IrInst *simplify_memory(Simplifier *s, IrInst *inst);
IrInst *simplify_phi(Simplifier *s, IrInst *phi);
IrInst *simplify_select(Simplifier *s, IrInst *inst);
/* Does 64-bit arithmetic in 32 bits where the result fits. */
IrInst *simplify_wide_arithmetic(Simplifier *s, IrInst *inst);
/* Two comparisons of the same values, joined by and or by or, as one. */
IrInst *simplify_joined_comparisons(Simplifier *s, IrInst *inst);
/* An operation on a choice between constants, as a choice between results. */
IrInst *simplify_through_select(Simplifier *s, IrInst *inst);
/* The first arm of a choice whose other is zero, or else the value itself. */
IrInst *simplify_without_zero(IrInst *value);
IrInst *simplify_clamped_rotation(Simplifier *s, const IrInst *inst, IrInst *by_count, IrInst *by_rest);

enum { NO_WRAP = IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP };

static inline IrInst *left(const IrInst *inst)
{
    return ir_arg(inst, 0);
}

static inline IrInst *right(const IrInst *inst)
{
    return ir_arg(inst, 1);
}

static inline unsigned width(const IrInst *value)
{
    return ir_type_bits(value->type);
}

static inline bool is_constant(const IrInst *value)
{
    return value->op == IR_CONST;
}

/* Whether it is `op` with a constant on the right. */
static inline bool has_constant(const IrInst *value, IrOp op)
{
    return value->op == op && is_constant(right(value));
}

static inline uint64_t constant_of(const IrInst *value)
{
    return right(value)->as.bits;
}

static inline bool is_not(const IrInst *value)
{
    return value->op == IR_XOR && ir_is_const(right(value), UINT64_MAX);
}

static inline bool is_negation(const IrInst *value)
{
    return value->op == IR_SUB && ir_is_const(left(value), 0);
}

static inline bool is_extension(const IrInst *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT;
}

static inline IrInst *constant_like(const Simplifier *s, const IrInst *model, uint64_t bits)
{
    return ir_const(s->fn, model->type, bits);
}

static inline IrInst *with_flags(IrInst *inst, uint32_t flags)
{
    inst->flags = flags;
    return inst;
}

static inline IrInst *build_not(Simplifier *s, IrInst *value)
{
    return ir_binary_const(s->b, IR_XOR, value, UINT64_MAX);
}

static inline IrInst *build_negation(Simplifier *s, IrInst *value)
{
    return ir_binary(s->b, IR_SUB, constant_like(s, value, 0), value);
}
#endif
