/* registers.h - sets of registers, numbered as in a source field: the scalar ones below 256, VGPRs from there up. */
#ifndef BARRACUDA_ISA_REGISTERS_H
#define BARRACUDA_ISA_REGISTERS_H
#include "target/isa/isa.h"

enum { FIRST_VGPR_NUMBER = 256, REGISTER_NUMBERS = 512 };

typedef struct {
    uint64_t words[REGISTER_NUMBERS / 64];
} RegisterSet;

/* Consecutive registers. */
typedef struct {
    uint16_t first, count;
} RegisterRange;

/* Empty for a constant, and for null. */
static inline RegisterRange registers_of(Operand operand)
{
    if (operand.kind == OPERAND_VGPR)
        return (RegisterRange){(uint16_t)(FIRST_VGPR_NUMBER + operand.reg), operand.width};
    bool is_held = operand.kind == OPERAND_SGPR && operand.reg != SGPR_NULL;
    return (RegisterRange){(uint16_t)operand.reg, is_held ? operand.width : 0};
}

static inline bool ranges_overlap(RegisterRange a, RegisterRange b)
{
    return MAX(a.first, b.first) < MIN(a.first + a.count, b.first + b.count);
}

static inline void register_set_add(RegisterSet *set, RegisterRange range)
{
    for (unsigned number = range.first; number < range.first + range.count; number++)
        set->words[number / 64] |= (uint64_t)1 << number % 64;
}

static inline bool register_set_meets(const RegisterSet *set, RegisterRange range)
{
    for (unsigned number = range.first; number < range.first + range.count; number++)
        if (set->words[number / 64] >> number % 64 & 1)
            return true;
    return false;
}

/* Returns whether `set` grew. */
static inline bool register_set_unite(RegisterSet *set, const RegisterSet *other)
{
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        added |= other->words[i] & ~set->words[i];
        set->words[i] |= other->words[i];
    }
    return added != 0;
}

/* All that an instruction reads and writes, with the VCC, EXEC, M0 and SCC that its row implies. */
typedef struct {
    RegisterRange reads[8], writes[4];
    unsigned read_count, write_count;
} Footprint;

void isa_footprint(const IsaInst *inst, Footprint *footprint);
#endif
