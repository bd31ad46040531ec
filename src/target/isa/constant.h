/* constant.h - how the value of a constant operand becomes a source code or a literal, and back. */
#ifndef BARRACUDA_ISA_CONSTANT_H
#define BARRACUDA_ISA_CONSTANT_H
#include "target/isa/isa.h"

/* Codes in a source field, beside those of the scalar registers. */
enum {
    SOURCE_ZERO = 128,
    SOURCE_MINUS_ONE = 193,
    SOURCE_MINUS_16 = 208,
    SOURCE_DPP8 = 233,
    SOURCE_DPP8_FETCH_INACTIVE = 234,
    SOURCE_FIRST_FLOAT = 240,
    SOURCE_LAST_FLOAT = 248,
    SOURCE_DPP16 = 250,
    SOURCE_LITERAL = 255,
    SOURCE_VGPR = 256
};

/* The type of source `index`, with ISA_MIX resolved by its modifiers. */
IsaType isa_source_type(const IsaInst *inst, unsigned index);

/* The code of the inline constant with these bits, or SOURCE_LITERAL. */
unsigned constant_code(IsaType type, uint64_t bits);
/* False if the code is not that of an inline constant. */
bool constant_from_code(IsaType type, unsigned code, uint64_t *bits);
/* `type` is that of the source, from isa_source_type. */
bool takes_literal(IsaOp op, unsigned index, IsaType type);
uint32_t constant_to_literal(IsaType type, uint64_t bits);
uint64_t constant_from_literal(IsaType type, uint32_t literal);
#endif
