/* fold.h - the values of pure operations on known arguments.
 *
 * Values are bit patterns, zero-extended to 64 bits. Where the IR promises only "some value", or an approximation,
 * the result is one that it allows, and the hardware's may differ. */
#ifndef BARRACUDA_IR_FOLD_H
#define BARRACUDA_IR_FOLD_H
#include "middle/ir/ir.h"

/* `args` holds a value for each of inst's arguments. Fails for operations that are not pure or that read the launch,
 * for runs of words, and for a spacecast of a shared or private pointer other than null. */
bool ir_evaluate(const IrInst *inst, const uint64_t *args, uint64_t *result);
/* The constant that inst equals if its arguments are all constants, or NULL. */
IrInst *ir_fold(IrFunc *fn, const IrInst *inst);
bool ir_compare_integers(uint32_t predicate, unsigned bits, uint64_t x, uint64_t y);
/* The high 64 bits of the unsigned product. */
uint64_t ir_multiply_high(uint64_t x, uint64_t y);
/* The number that the bits of an f32 or f64 stand for. */
double ir_float_value(IrType type, uint64_t bits);
#endif
