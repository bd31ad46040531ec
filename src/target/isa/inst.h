/* inst.h - one machine instruction, as the back end builds it and as the decoder returns it.
 *
 * Operands have the same places on both generations:
 *
 *   ALU                    dst[0], dst[1] a carry or flag; src[] in assembly order
 *   scalar load            dst[0]; src[0] base, src[1] SGPR offset or none; imm
 *   global, flat, scratch  dst[0] or none; src[0] VGPR address or none, src[1] data, src[2] SGPR address or none; imm
 *   LDS                    dst[0] or none; src[0] address, src[1] and src[2] data; imm (offset1 << 8 | offset0 if two)
 *   SOPP, SOPK             imm; the register of a SOPK is dst[0] if written, src[0] if read
 *
 * A d16 load has its old destination in src[3]. Other 16-bit results keep the other half without naming it as a source.
 * v_swap_b32 a, b is dst = {a, b}, src = {b, a}. The message of s_sendmsg_rtn is in imm.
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

enum {
    MODIFIER_NEG = 1, /* of packed math, the low result's input; of an iu8 or iu4 source, "signed" */
    MODIFIER_ABS = 2,
    MODIFIER_HIGH_HALF = 4,      /* a 16-bit operand, or the low result's input, is the high half */
    MODIFIER_NEG_HIGH = 8,       /* packed math: negate the high result's input */
    MODIFIER_HIGH_FROM_LOW = 16, /* packed math: the high result's input is the low half */
    MODIFIER_F16 = 32            /* v_fma_mix: this source is an f16 */
};

/* Bits of IsaInst.cache. */
enum { CACHE_GLC = 1, CACHE_SLC = 2, CACHE_DLC = 4 };                            /* GFX11 */
enum { CACHE_HINT_MASK = 7, CACHE_SCOPE_SHIFT = 3 };                             /* GFX12 */
enum { CACHE_SCOPE_CU, CACHE_SCOPE_SE, CACHE_SCOPE_DEVICE, CACHE_SCOPE_SYSTEM }; /* GFX12 */

typedef enum { DPP_NONE, DPP_16, DPP_8 } DppKind;

/* Dpp.control of DPP_16. Below 0x100 it permutes each four lanes; the others but the mirrors take a count added. */
enum {
    DPP_ROW_SHL = 0x100,
    DPP_ROW_SHR = 0x110,
    DPP_ROW_ROR = 0x120,
    DPP_ROW_MIRROR = 0x140,
    DPP_ROW_HALF_MIRROR = 0x141,
    DPP_ROW_SHARE = 0x150,
    DPP_ROW_XMASK = 0x160
};

/* Which lane src[0] comes from. v_permlane uses the two flags alone. */
typedef struct {
    unsigned kind : 2;     /* DppKind */
    unsigned control : 24; /* of DPP_8, three bits per lane */
    unsigned bound_control : 1, fetch_inactive : 1;
    uint8_t row_mask, bank_mask; /* of DPP_16; 15 writes every lane */
} Dpp;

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
    Dpp dpp;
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

static inline bool operands_overlap(Operand a, Operand b)
{
    return a.kind == b.kind && operand_is_register(a) && a.reg < b.reg + b.width && b.reg < a.reg + a.width;
}
#endif
