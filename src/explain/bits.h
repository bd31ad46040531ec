/* bits.h - an encoded instruction, cut into the fields of isa/formats.def and isa/bit_fields.def. */
#ifndef BARRACUDA_EXPLAIN_BITS_H
#define BARRACUDA_EXPLAIN_BITS_H
#include "base/vec.h"
#include "target/isa/codec.h"

typedef struct {
    const char *name, *purpose; /* the name is empty for bits that the format leaves unused */
    unsigned position, bits;
    Operand operand;     /* the one that it holds, if any */
    const char *meaning; /* what it says in this instruction, or "" if its number says it all */
} BitField;
typedef VEC(BitField) BitFields;

/* They cover each bit of each word once, in order from the lowest. `inst` is as isa_encode takes it. */
BitFields bit_fields_of(Arena *arena, Generation generation, const IsaInst *inst);
#endif
