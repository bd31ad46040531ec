/* decode.c - machine words to instructions. It takes the fields apart, and leaves the judging to rules.c. */
#include "target/isa/fields.h"

typedef struct {
    Generation generation;
    uint32_t words[ISA_MAX_WORDS];
    unsigned fixed_words;
    bool has_extra_word; /* a literal, or that of DPP */
    bool is_unknown;
} Reader;

static uint32_t get(const Reader *reader, unsigned position, unsigned bits)
{
    return reader->words[position / 32] >> position % 32 & (uint32_t)low_mask(bits);
}

static uint32_t extra_word(Reader *reader)
{
    reader->has_extra_word = true;
    return reader->words[reader->fixed_words];
}

static unsigned width_of(const Reader *reader, IsaType type)
{
    return isa_type(type)->width[reader->generation];
}

/* Keeps the modifiers, which must be set first. */
static void set_source(Reader *reader, IsaInst *inst, unsigned index, unsigned code)
{
    IsaType type = isa_source_type(inst, index);
    Operand *operand = &inst->src[index];
    operand->width = (uint8_t)width_of(reader, type);
    operand->kind = OPERAND_CONSTANT;
    if (code == SOURCE_LITERAL) {
        operand->bits = constant_from_literal(type, extra_word(reader));
    } else if (!constant_from_code(type, code, &operand->bits)) {
        operand->kind = code >= SOURCE_VGPR ? OPERAND_VGPR : OPERAND_SGPR;
        operand->reg = code % SOURCE_VGPR;
    }
}

static void set_result(const Reader *reader, IsaInst *inst, unsigned index, uint32_t reg)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned width = width_of(reader, info->dst[index]);
    bool is_scalar =
        info->unit == UNIT_SALU || info->unit == UNIT_SMEM || isa_type(info->dst[index])->place == PLACE_SCALAR;
    inst->dst[index] = is_scalar ? operand_sgpr(reg, width) : operand_vgpr(reg, width);
}

static void add_modifier(IsaInst *inst, unsigned count, unsigned mask, unsigned modifier)
{
    for (unsigned i = 0; i < count; i++)
        if (mask >> i & 1)
            inst->src[i].modifiers |= (uint8_t)modifier;
}

/* The operands that have no field: a required literal, VCC, and the old destination. */
static void add_implied_operands(Reader *reader, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    for (unsigned i = 0; i < info->src_count; i++) {
        if (is_tied_source(info, i))
            inst->src[i] = inst->dst[0];
        else if (isa_type(info->src[i])->place == PLACE_LITERAL)
            set_source(reader, inst, i, SOURCE_LITERAL);
        else if (info->src[i] == ISA_MASK && inst->src[i].kind == OPERAND_NONE)
            inst->src[i] = operand_sgpr(SGPR_VCC, 1);
    }
    for (unsigned i = 0; i < info->dst_count; i++)
        if (info->dst[i] == ISA_MASK && inst->dst[i].kind == OPERAND_NONE)
            inst->dst[i] = operand_sgpr(SGPR_VCC, 1);
    if (inst->op == ISA_v_swap_b32)
        inst->dst[1] = inst->src[0];
}

static void decode_scalar(Reader *reader, IsaInst *inst, IsaFormat format)
{
    const IsaInfo *info = isa_info(inst->op);
    if (info->dst_count)
        set_result(reader, inst, 0, get(reader, 16, 7));
    if (format == FORMAT_SOPP || format == FORMAT_SOPK) {
        uint32_t imm = get(reader, 0, 16);
        inst->imm = (int32_t)(isa_has(inst->op, ISA_SIGNED_IMMEDIATE | ISA_BRANCHES) ? sign_extend(imm, 16) : imm);
        if (info->src[0] == ISA_B32)
            set_source(reader, inst, 0, get(reader, 16, 7));
        return;
    }
    if (returns_message(inst->op))
        inst->imm = (int32_t)get(reader, 0, 8);
    if (info->src_count)
        set_source(reader, inst, 0, get(reader, 0, 8));
    if (format != FORMAT_SOP1)
        set_source(reader, inst, second_field_source(info), get(reader, 8, 8));
}

static void decode_first_source(Reader *reader, IsaInst *inst, unsigned code, bool is_short)
{
    if (code == SOURCE_DPP8 || code == SOURCE_DPP8_FETCH_INACTIVE) {
        uint32_t word = extra_word(reader);
        inst->dpp = (Dpp){.kind = DPP_8, .control = word >> 8, .fetch_inactive = code != SOURCE_DPP8};
        code = SOURCE_VGPR + (word & 255);
    } else if (code == SOURCE_DPP16) {
        uint32_t word = extra_word(reader);
        inst->dpp = (Dpp){DPP_16, word >> 8 & 511, word >> 19 & 1, word >> 18 & 1, word >> 28, word >> 24 & 15};
        for (unsigned i = 0; is_short && i < 2; i++)
            inst->src[i].modifiers = word >> (20 + 2 * i) & (MODIFIER_NEG | MODIFIER_ABS);
        code = SOURCE_VGPR + (word & 255);
    }
    set_source(reader, inst, 0, code);
}

static void split_half(Operand *operand, IsaType type)
{
    if (is_half_type(type) && operand->kind == OPERAND_VGPR && operand->reg >= SHORT_FORM_HIGH_HALF) {
        operand->reg -= SHORT_FORM_HIGH_HALF;
        operand->modifiers |= MODIFIER_HIGH_HALF;
    }
}

static void decode_short_vector(Reader *reader, IsaInst *inst, IsaFormat format)
{
    const IsaInfo *info = isa_info(inst->op);
    if (info->src_count)
        decode_first_source(reader, inst, get(reader, 0, 9), true);
    if (format != FORMAT_VOP1)
        set_source(reader, inst, second_field_source(info), SOURCE_VGPR + get(reader, 9, 8));
    if (format != FORMAT_VOPC && info->dst_count)
        set_result(reader, inst, 0, get(reader, 17, 8));
    for (unsigned i = 0; i < info->src_count; i++)
        split_half(&inst->src[i], info->src[i]);
    split_half(&inst->dst[0], info->dst[0]);
}

static void decode_long_sources(Reader *reader, IsaInst *inst, unsigned count)
{
    inst->clamp = get(reader, 15, 1);
    add_modifier(inst, count, get(reader, 61, 3), MODIFIER_NEG);
    if (count)
        decode_first_source(reader, inst, get(reader, 32, 9), false);
    for (unsigned i = 1; i < count; i++)
        set_source(reader, inst, i, get(reader, 32 + 9 * i, 9));
}

static void decode_vop3(Reader *reader, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = long_form_sources(info);
    inst->is_vop3 = true;
    inst->omod = (uint8_t)get(reader, 59, 2);
    if (info->dst_count)
        set_result(reader, inst, 0, get(reader, 0, 8));
    decode_long_sources(reader, inst, count);
    if (info->dst_count == 2) {
        set_result(reader, inst, 1, get(reader, 8, 7));
    } else if (is_permlane(inst->op)) {
        inst->dpp.fetch_inactive = get(reader, 11, 1);
        inst->dpp.bound_control = get(reader, 12, 1);
    } else {
        add_modifier(inst, count, get(reader, 8, 3), MODIFIER_ABS);
        add_modifier(inst, count, get(reader, 11, 3), MODIFIER_HIGH_HALF);
        if (get(reader, 14, 1))
            inst->dst[0].modifiers = MODIFIER_HIGH_HALF;
    }
}

static void decode_vop3p(Reader *reader, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = info->src_count, high_selects = get(reader, 59, 2) | get(reader, 14, 1) << 2;
    bool is_mix = info->src[0] == ISA_MIX;
    set_result(reader, inst, 0, get(reader, 0, 8));
    add_modifier(inst, count, get(reader, 8, 3), is_mix ? MODIFIER_ABS : MODIFIER_NEG_HIGH);
    add_modifier(inst, count, get(reader, 11, 3), MODIFIER_HIGH_HALF);
    add_modifier(inst, count, is_mix ? high_selects : ~high_selects, is_mix ? MODIFIER_F16 : MODIFIER_HIGH_FROM_LOW);
    decode_long_sources(reader, inst, count);
}

static void decode_dual_half(Reader *reader, IsaInst *inst, unsigned position, uint32_t result)
{
    const IsaInfo *info = isa_info(inst->op);
    set_result(reader, inst, 0, result);
    set_source(reader, inst, 0, get(reader, position, 9));
    if (info->src_count > 1)
        set_source(reader, inst, second_field_source(info), SOURCE_VGPR + get(reader, position + 9, 8));
}

static void decode_dual(Reader *reader, const IsaDecoder *decoder, IsaInst *pair)
{
    uint32_t x_result = get(reader, 56, 8);
    pair[0].is_dual = true;
    pair[1] = (IsaInst){.op = decoder->ops[FORMAT_VOPD][get(reader, 17, 5)]};
    decode_dual_half(reader, &pair[0], 0, x_result);
    decode_dual_half(reader, &pair[1], 32, get(reader, 49, 7) << 1 | (~x_result & 1));
    add_implied_operands(reader, &pair[1]);
}

static void decode_scalar_memory(Reader *reader, IsaInst *inst)
{
    if (!isa_has(inst->op, ISA_LOADS))
        return;
    unsigned offset_bits = reader->generation == GFX11 ? 21 : 24;
    set_result(reader, inst, 0, get(reader, 6, 7));
    set_source(reader, inst, 0, get(reader, 0, 6) << 1);
    if (get(reader, 57, 7) != SGPR_NULL)
        set_source(reader, inst, 1, get(reader, 57, 7));
    inst->imm = (int32_t)sign_extend(get(reader, 32, offset_bits), offset_bits);
    inst->cache =
        (uint8_t)(reader->generation == GFX11 ? get(reader, 14, 1) * CACHE_GLC | get(reader, 13, 1) * CACHE_DLC
                                              : get(reader, 21, 2) << CACHE_SCOPE_SHIFT | get(reader, 23, 2));
}

static void decode_lds(Reader *reader, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    reader->is_unknown = get(reader, 17, 1); /* GDS */
    inst->imm = (int32_t)get(reader, 0, 16);
    for (unsigned i = 0; i < 3; i++)
        if (info->src[i] != ISA_VOID)
            set_source(reader, inst, i, SOURCE_VGPR + get(reader, 32 + 8 * i, 8));
    if (info->dst_count)
        set_result(reader, inst, 0, get(reader, 56, 8));
}

static void decode_vector_memory(Reader *reader, IsaInst *inst, IsaFormat format)
{
    const IsaInfo *info = isa_info(inst->op);
    VmemFields at = vmem_fields(reader->generation);
    inst->cache = (uint8_t)(reader->generation == GFX11 ? get(reader, 14, 2) | get(reader, 13, 1) * CACHE_DLC
                                                        : get(reader, 50, 2) << CACHE_SCOPE_SHIFT | get(reader, 52, 3));
    if (!isa_has(inst->op, ISA_ACCESSES_MEMORY))
        return;
    inst->imm = (int32_t)sign_extend(get(reader, at.offset, at.offset_bits), at.offset_bits);
    if (format != FORMAT_FLAT && get(reader, at.scalar_address, 7) != SGPR_NULL)
        set_source(reader, inst, 2, get(reader, at.scalar_address, 7));
    if (format != FORMAT_SCRATCH || get(reader, at.has_vector_address, 1))
        inst->src[0] = operand_vgpr(get(reader, at.address, 8), format == FORMAT_SCRATCH || inst->src[2].kind ? 1 : 2);
    if (info->src[1] != ISA_VOID)
        set_source(reader, inst, 1, SOURCE_VGPR + get(reader, at.data, 8));
    bool is_atomic = isa_has(inst->op, ISA_ATOMIC);
    if (is_atomic ? inst->cache & 1 : info->dst_count)
        set_result(reader, inst, 0, get(reader, at.result, 8));
    if (is_atomic)
        inst->cache &= (uint8_t)~1U;
}

void isa_decoder_init(IsaDecoder *decoder, const Processor *processor)
{
    *decoder = (IsaDecoder){.processor = processor};
    for (unsigned op = 0; op < ISA_OP_COUNT; op++) {
        const IsaInfo *info = isa_info(op);
        if (!isa_exists(op, processor))
            continue;
        bool is_vector = info->unit == UNIT_VALU && info->format != FORMAT_VOP3P;
        (is_vector ? decoder->vector_ops : decoder->ops[info->format])[info->opcode[processor->generation]] =
            (uint16_t)op;
        if (info->has_dual)
            decoder->ops[FORMAT_VOPD][info->dual_opcode] = (uint16_t)op;
    }
}

static IsaFormat format_of(uint32_t word, Generation generation)
{
    unsigned format = 0;
    for (; format < FORMAT_COUNT; format++) {
        const IsaLayout *layout = &isa_layouts[format][generation];
        if (layout->words && (word & layout->mask) == layout->match)
            break;
    }
    return format;
}

static void decode_fields(Reader *reader, const IsaDecoder *decoder, IsaInst *inst, IsaFormat format)
{
    switch (format) {
    case FORMAT_VOP1:
    case FORMAT_VOP2:
    case FORMAT_VOPC: decode_short_vector(reader, inst, format); break;
    case FORMAT_VOP3: decode_vop3(reader, inst); break;
    case FORMAT_VOP3P: decode_vop3p(reader, inst); break;
    case FORMAT_VOPD: decode_dual(reader, decoder, inst); break;
    case FORMAT_SMEM: decode_scalar_memory(reader, inst); break;
    case FORMAT_DS: decode_lds(reader, inst); break;
    case FORMAT_FLAT:
    case FORMAT_SCRATCH:
    case FORMAT_GLOBAL: decode_vector_memory(reader, inst, format); break;
    case FORMAT_BUFFER: break;
    default: decode_scalar(reader, inst, format); break;
    }
    add_implied_operands(reader, inst);
}

size_t isa_decode(const IsaDecoder *decoder, const uint8_t *bytes, size_t size, IsaInst inst[2])
{
    Reader reader = {.generation = decoder->processor->generation};
    for (size_t i = 0; i < MIN(size, sizeof reader.words); i++)
        reader.words[i / 4] |= (uint32_t)bytes[i] << 8 * (i % 4);
    IsaFormat format = format_of(reader.words[0], reader.generation);
    if (format == FORMAT_COUNT)
        return 0;
    const IsaLayout *layout = &isa_layouts[format][reader.generation];
    unsigned opcode = get(&reader, layout->opcode_shift, layout->opcode_bits) + first_opcode_of(format);
    bool is_vector = format == FORMAT_VOP1 || format == FORMAT_VOP2 || format == FORMAT_VOPC || format == FORMAT_VOP3;
    inst[0] = (IsaInst){.op = is_vector ? decoder->vector_ops[opcode] : decoder->ops[format][opcode]};
    if (inst->op == ISA_NONE)
        return 0;
    reader.fixed_words = layout->words;
    decode_fields(&reader, decoder, inst, format);
    size_t length = sizeof(uint32_t) * (reader.fixed_words + reader.has_extra_word);
    return length > size || reader.is_unknown || isa_broken_rule(decoder->processor, inst) ? 0 : length;
}
