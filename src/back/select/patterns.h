/* patterns.h - how the files of patterns recognise what an instruction can do for free: pick a byte or a half of a
 * register, change a sign, or read another lane. */
#ifndef BARRACUDA_AMDGPU_SELECT_PATTERNS_H
#define BARRACUDA_AMDGPU_SELECT_PATTERNS_H
#include "back/select/selector.h"

/* bytes.c */
typedef struct {
    const IrInst *value; /* NULL if the byte is zero */
    unsigned byte;
} ByteSource;
/* Follows one byte of a value back through shifts, masks and joins. */
ByteSource sel_byte_source(Selector *s, const IrInst *value, unsigned byte);
/* Likewise the low (0) or high (1) half of a word. The result's byte is even, and is the first of the two. */
ByteSource sel_half_source(Selector *s, const IrInst *value, unsigned half);
/* The register or constant in which that is byte number `byte % 4`. */
Operand sel_source_word(Selector *s, ByteSource source);
/* For an operation that joins whole bytes of its two arguments; otherwise NO_OPERAND. */
Operand sel_try_joining_bytes(Selector *s, const IrInst *inst);

/* float.c. Strips the fneg and fabs from around `*value`, and returns them as modifiers. */
unsigned sel_strip_signs(const Selector *s, const IrInst **value);

/* packed.c. A float operation that reads halves as they are, or NO_OPERAND if that would not pay. */
Operand sel_try_mixed_precision(Selector *s, const IrInst *inst);
/* The low half of `low`, under the result of a to_half. */
Operand sel_convert_into_high_half(Selector *s, Operand low, const IrInst *conversion);

/* warp.c. `addend` plus the number of set bits, in each lane. Counting those below the lane's own is one instruction.
 */
Operand sel_count_bits(Selector *s, const IrInst *value, Operand addend);
/* `op`, for a commutative `inst` that can do an argument's shuffle itself; otherwise NO_OPERAND. */
Operand sel_try_with_shuffle(Selector *s, IsaOp op, const IrInst *inst);
#endif
