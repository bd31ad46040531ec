/* encode.c - instructions to machine words. decode.c is its mirror image. */
#include "target/isa/fields.h"

typedef struct {
    Generation generation;
    uint32_t *words;
    bool has_literal;
    uint32_t literal;
} Encoder;

/* `position` counts on through the words. No field crosses from one to the next. */
static void put(Encoder *encoder, unsigned position, unsigned bits, uint32_t value)
{
    encoder->words[position / 32] |= (value & (uint32_t)low_mask(bits)) << position % 32;
}

static unsigned source_code(Encoder *encoder, const IsaInst *inst, unsigned index)
{
    Operand operand = inst->src[index];
    if (operand.kind != OPERAND_CONSTANT)
        return operand.kind == OPERAND_VGPR ? SOURCE_VGPR + operand.reg : operand.reg;
    IsaType type = isa_source_type(inst, index);
    unsigned code = constant_code(type, operand.bits);
    if (code == SOURCE_LITERAL) {
        encoder->has_literal = true;
        encoder->literal = constant_to_literal(type, operand.bits);
    }
    return code;
}

static uint32_t register_or(Operand operand, uint32_t absent)
{
    return operand.kind == OPERAND_NONE ? absent : operand.reg;
}

static void take_required_literal(Encoder *encoder, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    for (unsigned i = 0; i < info->src_count; i++)
        if (isa_type(info->src[i])->place == PLACE_LITERAL)
            source_code(encoder, inst, i);
}

static void encode_scalar(Encoder *encoder, const IsaInst *inst, IsaFormat format)
{
    const IsaInfo *info = isa_info(inst->op);
    take_required_literal(encoder, inst);
    if (info->dst_count)
        put(encoder, 16, 7, inst->dst[0].reg);
    if (format == FORMAT_SOPP || format == FORMAT_SOPK) {
        put(encoder, 0, 16, (uint32_t)inst->imm);
        if (inst->src[0].kind == OPERAND_SGPR)
            put(encoder, 16, 7, inst->src[0].reg);
        return;
    }
    if (returns_message(inst->op))
        put(encoder, 0, 8, (uint32_t)inst->imm);
    if (info->src_count)
        put(encoder, 0, 8, source_code(encoder, inst, 0));
    if (format != FORMAT_SOP1)
        put(encoder, 8, 8, source_code(encoder, inst, second_field_source(info)));
}

static unsigned short_form_half(Operand operand)
{
    return operand.modifiers & MODIFIER_HIGH_HALF ? SHORT_FORM_HIGH_HALF : 0;
}

/* What the field of src[0] holds, and the extra word if that is a DPP code. */
static unsigned encode_first_source(Encoder *encoder, const IsaInst *inst, unsigned half, bool is_short)
{
    const Dpp *dpp = &inst->dpp;
    if (dpp->kind == DPP_NONE)
        return source_code(encoder, inst, 0) | half;
    encoder->has_literal = true;
    encoder->literal = inst->src[0].reg | half | (uint32_t)dpp->control << 8;
    if (dpp->kind == DPP_8)
        return dpp->fetch_inactive ? SOURCE_DPP8_FETCH_INACTIVE : SOURCE_DPP8;
    encoder->literal |= (uint32_t)dpp->fetch_inactive << 18 | (uint32_t)dpp->bound_control << 19 |
                        (uint32_t)dpp->bank_mask << 24 | (uint32_t)dpp->row_mask << 28;
    for (unsigned i = 0; is_short && i < 2; i++)
        encoder->literal |= (uint32_t)(inst->src[i].modifiers & (MODIFIER_NEG | MODIFIER_ABS)) << (20 + 2 * i);
    return SOURCE_DPP16;
}

static void encode_short_vector(Encoder *encoder, const IsaInst *inst, IsaFormat format)
{
    const IsaInfo *info = isa_info(inst->op);
    take_required_literal(encoder, inst);
    if (info->src_count)
        put(encoder, 0, 9, encode_first_source(encoder, inst, short_form_half(inst->src[0]), true));
    if (format != FORMAT_VOP1) {
        Operand second = inst->src[second_field_source(info)];
        put(encoder, 9, 8, second.reg | short_form_half(second));
    }
    if (format != FORMAT_VOPC)
        put(encoder, 17, 8, inst->dst[0].reg | short_form_half(inst->dst[0]));
}

static void encode_long_sources(Encoder *encoder, const IsaInst *inst, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        put(encoder, 32 + 9 * i, 9, i ? source_code(encoder, inst, i) : encode_first_source(encoder, inst, 0, false));
    put(encoder, 15, 1, inst->clamp);
    put(encoder, 61, 3, sources_with(inst, count, MODIFIER_NEG));
}

static void encode_vop3(Encoder *encoder, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = long_form_sources(info);
    put(encoder, 0, 8, register_or(inst->dst[0], info->format == FORMAT_VOPC ? SGPR_EXEC : 0));
    encode_long_sources(encoder, inst, count);
    put(encoder, 59, 2, inst->omod);
    if (info->dst_count == 2) {
        put(encoder, 8, 7, inst->dst[1].reg);
    } else if (is_permlane(inst->op)) {
        put(encoder, 11, 1, inst->dpp.fetch_inactive);
        put(encoder, 12, 1, inst->dpp.bound_control);
    } else {
        put(encoder, 8, 3, sources_with(inst, count, MODIFIER_ABS));
        put(encoder, 11, 3, sources_with(inst, count, MODIFIER_HIGH_HALF));
        put(encoder, 14, 1, (inst->dst[0].modifiers & MODIFIER_HIGH_HALF) != 0);
    }
}

static void encode_vop3p(Encoder *encoder, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = info->src_count;
    bool is_mix = info->src[0] == ISA_MIX;
    unsigned high_selects = is_mix ? sources_with(inst, count, MODIFIER_F16)
                                   : VOP3P_DEFAULT_HIGH_SELECTS ^ sources_with(inst, count, MODIFIER_HIGH_FROM_LOW);
    put(encoder, 0, 8, inst->dst[0].reg);
    encode_long_sources(encoder, inst, count);
    put(encoder, 8, 3, sources_with(inst, count, is_mix ? MODIFIER_ABS : MODIFIER_NEG_HIGH));
    put(encoder, 11, 3, sources_with(inst, count, MODIFIER_HIGH_HALF));
    put(encoder, 59, 2, high_selects);
    put(encoder, 14, 1, high_selects >> 2);
}

static void encode_dual(Encoder *encoder, const IsaInst *pair)
{
    for (unsigned half = 0; half < 2; half++) {
        const IsaInst *inst = &pair[half];
        const IsaInfo *info = isa_info(inst->op);
        take_required_literal(encoder, inst);
        put(encoder, half ? 17 : 22, half ? 5 : 4, info->dual_opcode);
        put(encoder, 32 * half, 9, source_code(encoder, inst, 0));
        put(encoder, 32 * half + 9, 8, inst->src[second_field_source(info)].reg);
    }
    put(encoder, 56, 8, pair[0].dst[0].reg);
    put(encoder, 49, 7, pair[1].dst[0].reg >> 1);
}

static void encode_scalar_memory(Encoder *encoder, const IsaInst *inst)
{
    if (!isa_has(inst->op, ISA_LOADS))
        return;
    put(encoder, 0, 6, inst->src[0].reg >> 1);
    put(encoder, 6, 7, inst->dst[0].reg);
    put(encoder, 57, 7, register_or(inst->src[1], SGPR_NULL));
    put(encoder, 32, encoder->generation == GFX11 ? 21 : 24, (uint32_t)inst->imm);
    if (encoder->generation == GFX11) {
        put(encoder, 14, 1, (inst->cache & CACHE_GLC) != 0);
        put(encoder, 13, 1, (inst->cache & CACHE_DLC) != 0);
    } else {
        put(encoder, 21, 2, inst->cache >> CACHE_SCOPE_SHIFT);
        put(encoder, 23, 2, inst->cache);
    }
}

static void encode_lds(Encoder *encoder, const IsaInst *inst)
{
    put(encoder, 0, 16, (uint32_t)inst->imm);
    for (unsigned i = 0; i < 3; i++)
        put(encoder, 32 + 8 * i, 8, register_or(inst->src[i], 0));
    put(encoder, 56, 8, register_or(inst->dst[0], 0));
}

static void encode_vector_memory(Encoder *encoder, const IsaInst *inst, IsaFormat format)
{
    VmemFields at = vmem_fields(encoder->generation);
    unsigned cache = cache_bits_of(inst);
    put(encoder, at.offset, at.offset_bits, (uint32_t)inst->imm);
    put(encoder, at.address, 8, register_or(inst->src[0], 0));
    put(encoder, at.data, 8, register_or(inst->src[1], 0));
    put(encoder, at.scalar_address, 7, register_or(inst->src[2], SGPR_NULL));
    put(encoder, at.result, 8, register_or(inst->dst[0], 0));
    put(encoder, at.has_vector_address, 1, format == FORMAT_SCRATCH && inst->src[0].kind != OPERAND_NONE);
    if (encoder->generation == GFX11) {
        put(encoder, 14, 2, cache);
        put(encoder, 13, 1, (cache & CACHE_DLC) != 0);
    } else {
        put(encoder, 50, 2, cache >> CACHE_SCOPE_SHIFT);
        put(encoder, 52, 3, cache);
    }
}

unsigned isa_encode(Generation generation, const IsaInst *inst, uint32_t words[ISA_MAX_WORDS])
{
    IsaFormat format = isa_encoded_format(inst, generation);
    const IsaLayout *layout = &isa_layouts[format][generation];
    Encoder encoder = {.generation = generation, .words = words};
    words[0] = layout->match;
    words[1] = words[2] = 0;
    if (format != FORMAT_VOPD)
        words[0] |= (isa_info(inst->op)->opcode[generation] - first_opcode_of(format)) << layout->opcode_shift;
    switch (format) {
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC: encode_short_vector(&encoder, inst, format); break;
    case FORMAT_VOP3: encode_vop3(&encoder, inst); break;
    case FORMAT_VOP3P: encode_vop3p(&encoder, inst); break;
    case FORMAT_VOPD: encode_dual(&encoder, inst); break;
    case FORMAT_SMEM: encode_scalar_memory(&encoder, inst); break;
    case FORMAT_DS: encode_lds(&encoder, inst); break;
    case FORMAT_FLAT:
    case FORMAT_SCRATCH:
    case FORMAT_GLOBAL: encode_vector_memory(&encoder, inst, format); break;
    case FORMAT_BUFFER: break;
    default: encode_scalar(&encoder, inst, format); break;
    }
    if (encoder.has_literal)
        words[layout->words] = encoder.literal;
    return layout->words + encoder.has_literal;
}
