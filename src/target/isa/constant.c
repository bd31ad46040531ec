/* constant.c - inline constants and literals. Small integers and a few floats, such as 1.0, have a code of their own
 * in an instruction's source field. Any other constant takes an extra word. */
#include "target/isa/constant.h"

enum { FLOAT_COUNT = SOURCE_LAST_FLOAT - SOURCE_FIRST_FLOAT + 1 };

/* 0.5, 1, 2 and 4, each followed by its negative, then 1 / (2 pi); as f16, f32 and f64. */
static const uint64_t inline_floats[3][FLOAT_COUNT] = {
    {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118},
    {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983},
    {0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000, 0xbff0000000000000, 0x4000000000000000,
     0xc000000000000000, 0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882}};

static const uint64_t *floats_of(IsaType type)
{
    return inline_floats[isa_type(type)->float_bits / 32];
}

IsaType isa_source_type(const IsaInst *inst, unsigned index)
{
    IsaType type = isa_info(inst->op)->src[index];
    if (type != ISA_MIX)
        return type;
    return inst->src[index].modifiers & MODIFIER_F16 ? ISA_F16 : ISA_F32;
}

unsigned constant_code(IsaType type, uint64_t bits)
{
    const IsaTypeInfo *info = isa_type(type);
    if (!info->bits || info->place == PLACE_LITERAL)
        return SOURCE_LITERAL;
    int64_t value = sign_extend(bits, info->bits);
    if (value >= -16 && value <= 64)
        return (unsigned)(value >= 0 ? SOURCE_ZERO + value : SOURCE_MINUS_ONE - 1 - value);
    const uint64_t *floats = floats_of(type);
    for (unsigned i = 0; i < FLOAT_COUNT; i++)
        if (floats[i] == (bits & low_mask(info->bits)))
            return SOURCE_FIRST_FLOAT + i;
    return SOURCE_LITERAL;
}

bool constant_from_code(IsaType type, unsigned code, uint64_t *bits)
{
    if (code >= SOURCE_ZERO && code < SOURCE_MINUS_ONE)
        *bits = code - SOURCE_ZERO;
    else if (code >= SOURCE_MINUS_ONE && code <= SOURCE_MINUS_16)
        *bits = ~(uint64_t)(code - SOURCE_MINUS_ONE);
    else if (code >= SOURCE_FIRST_FLOAT && code <= SOURCE_LAST_FLOAT)
        *bits = floats_of(type)[code - SOURCE_FIRST_FLOAT];
    else
        return false;
    *bits &= low_mask(isa_type(type)->bits);
    return true;
}

uint32_t constant_to_literal(IsaType type, uint64_t bits)
{
    return (uint32_t)(type == ISA_F64 ? bits >> 32 : bits & low_mask(isa_type(type)->bits));
}

uint64_t constant_from_literal(IsaType type, uint32_t literal)
{
    if (type == ISA_F64)
        return (uint64_t)literal << 32;
    return type == ISA_I64 ? (uint64_t)sign_extend(literal, 32) : literal & low_mask(isa_type(type)->bits);
}

bool isa_is_inline(IsaOp op, unsigned index, uint64_t bits)
{
    return constant_code(isa_info(op)->src[index], bits) != SOURCE_LITERAL;
}

bool takes_literal(IsaOp op, unsigned index, IsaType type)
{
    const IsaInfo *info = isa_info(op);
    bool is_lane_number = index == 1 && (op == ISA_v_readlane_b32 || op == ISA_v_writelane_b32);
    /* The assembler has no way to write an f32 literal in a v_fma_mix. */
    bool is_wide_mix = info->src[index] == ISA_MIX && type != ISA_F16;
    return isa_type(type)->bits && (info->unit == UNIT_SALU || info->unit == UNIT_VALU) && info->cost != COST_MATRIX &&
           op != ISA_s_barrier_signal && !is_lane_number && !is_wide_mix;
}

bool isa_fits_literal(IsaOp op, unsigned index, uint64_t bits)
{
    IsaType type = isa_info(op)->src[index];
    if (!takes_literal(op, index, type))
        return false;
    if (type == ISA_F64)
        return (uint32_t)bits == 0;
    /* A literal has 32 bits. Instructions differ in how they extend it to 64, so it serves only where both ways
     * agree. */
    return isa_type(type)->bits < 64 || bits <= INT32_MAX;
}
