/* fields.h - what the encoder, the decoder and the printer share about where things sit in an instruction. */
#ifndef BARRACUDA_ISA_FIELDS_H
#define BARRACUDA_ISA_FIELDS_H
#include "target/isa/codec.h"
#include "target/isa/constant.h"

enum { VOP3P_DEFAULT_HIGH_SELECTS = 7, SHORT_FORM_HIGH_HALF = 128, FIRST_Y_ONLY_DUAL = 16 };

/* Bit positions in a 128-bit view of a global, flat or scratch instruction. */
typedef struct {
    uint8_t offset, offset_bits, address, data, scalar_address, result, has_vector_address;
} VmemFields;

static inline VmemFields vmem_fields(Generation generation)
{
    return generation == GFX11 ? (VmemFields){0, 13, 32, 40, 48, 56, 55} : (VmemFields){72, 24, 64, 55, 0, 32, 49};
}

/* What to subtract from a row's opcode in this format. */
static inline unsigned first_opcode_of(IsaFormat format)
{
    switch (format) {
    case FORMAT_VOP1: return ISA_FIRST_VOP1;
    case FORMAT_VOP2: return ISA_FIRST_VOP2;
    default: return 0;
    }
}

static inline bool is_short_vector_format(IsaFormat format)
{
    return format == FORMAT_VOP1 || format == FORMAT_VOP2 || format == FORMAT_VOPC || format == FORMAT_VOPD;
}

/* Whether an operand of this type is half of a VGPR. */
static inline bool is_half_type(IsaType type)
{
    return type == ISA_B16 || type == ISA_F16;
}

static inline bool is_permlane(IsaOp op)
{
    return op == ISA_v_permlane16_b32 || op == ISA_v_permlanex16_b32;
}

static inline bool returns_message(IsaOp op)
{
    return op == ISA_s_sendmsg_rtn_b32 || op == ISA_s_sendmsg_rtn_b64;
}

static inline bool is_tied_source(const IsaInfo *info, unsigned index)
{
    return info->properties & ISA_TIED && index + 1 == info->src_count;
}

/* The sources that the long form has fields for. */
static inline unsigned long_form_sources(const IsaInfo *info)
{
    return MIN(3, info->src_count - (info->properties & ISA_TIED ? 1 : 0));
}

/* The source that a short or dual form keeps in its VGPR-only field. In a fmamk the literal comes before it. */
static inline unsigned second_field_source(const IsaInfo *info)
{
    return isa_type(info->src[1])->place == PLACE_LITERAL ? 2 : 1;
}

/* One bit for each of the first `count` sources. */
static inline unsigned sources_with(const IsaInst *inst, unsigned count, unsigned modifier)
{
    unsigned mask = 0;
    for (unsigned i = 0; i < count; i++)
        mask |= (inst->src[i].modifiers & modifier ? 1U : 0U) << i;
    return mask;
}

/* On both generations the lowest cache bit of an atomic asks for the old value. */
static inline unsigned cache_bits_of(const IsaInst *inst)
{
    return inst->cache | (isa_has(inst->op, ISA_ATOMIC) && inst->dst[0].kind != OPERAND_NONE);
}
#endif
