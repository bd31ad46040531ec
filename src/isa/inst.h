/* inst.h - one machine instruction, as the back end builds it and as the decoder returns it.
 *
 * Operands have the same places on both generations:
 *
 *   ALU                    dst[0], dst[1] a carry or flag; src[] in assembly order
 *   scalar load            dst[0]; src[0] base, src[1] SGPR offset or none; imm
 *   global, flat, scratch  dst[0] or none; src[0] VGPR address or none, src[1] data, src[2] SGPR address or none; imm
 *   LDS                    dst[0] or none; src[0] address, src[1] and src[2] data; imm (offset1 << 8 | offset0 if two)
 *   SOPP, SOPK             imm
 *
 * Registers that an encoding implies are spelled out all the same: VCC in the short forms of compares, v_cndmask and
 * carries, src[3] of v_div_fmas, and an accumulator or other old destination as the last source. SCC and the EXEC that
 * an instruction implies are properties of its row. */
#ifndef BARRACUDA_ISA_INST_H
#define BARRACUDA_ISA_INST_H
#include "base/base.h"

typedef enum { OPERAND_NONE, OPERAND_SGPR, OPERAND_VGPR, OPERAND_CONSTANT } OperandKind;

/* Scalar registers beyond s0 to s105, by their source codes. */
enum {
    SGPR_COUNT = 106,
    SGPR_VCC = 106,
    SGPR_VCC_HI = 107,
    SGPR_TTMP0 = 108,
    SGPR_NULL = 124,
    SGPR_M0 = 125,
    SGPR_EXEC = 126,
    SGPR_EXEC_HI = 127,
    SGPR_SHARED_BASE = 235,
    SGPR_PRIVATE_BASE = 237,
    SGPR_SCC = 253
};

enum { MODIFIER_NEG = 1, MODIFIER_ABS = 2, MODIFIER_HIGH_HALF = 4 };

typedef struct {
    uint8_t kind;  /* OperandKind */
    uint8_t width; /* in dwords */
    uint8_t modifiers;
    uint32_t reg;  /* the first register */
    uint64_t bits; /* a constant as the instruction sees it; the encoder makes it inline or a literal */
} Operand;

typedef struct {
    uint16_t op;  /* IsaOp */
    bool is_vop3; /* a VOP1, VOP2 or VOPC instruction in its long form */
    bool is_dual; /* the X half of a dual issue; the next instruction is the Y half */
    bool clamp;
    uint8_t omod;
    uint8_t cache; /* the generation's own cache-policy bits; whether an atomic returns follows from dst[0] */
    int32_t imm;
    Operand dst[2], src[4];
} IsaInst;

static inline Operand operand_sgpr(uint32_t reg, unsigned width)
{
    return (Operand){.kind = OPERAND_SGPR, .width = (uint8_t)width, .reg = reg};
}

static inline Operand operand_vgpr(uint32_t reg, unsigned width)
{
    return (Operand){.kind = OPERAND_VGPR, .width = (uint8_t)width, .reg = reg};
}

static inline Operand operand_constant(uint64_t bits, unsigned width)
{
    return (Operand){.kind = OPERAND_CONSTANT, .width = (uint8_t)width, .bits = bits};
}

static inline bool operand_is_register(Operand operand)
{
    return operand.kind == OPERAND_SGPR || operand.kind == OPERAND_VGPR;
}
#endif
