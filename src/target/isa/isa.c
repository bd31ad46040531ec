/* isa.c - turns the rows of isa/ into arrays, and answers simple questions from them. */
#include "target/isa/isa.h"

/* clang-format off */
/* The rows write types and properties without their prefixes. */
enum {
#define ISA_TYPE(name, ...) name = ISA_##name,
#include "isa/types.def"
#undef ISA_TYPE
#define ISA_PROPERTY(name) name = ISA_##name,
#include "isa/properties.def"
#undef ISA_PROPERTY
#define ISA_FORMAT(name, unit, ...) UNIT_OF_##name = UNIT_##unit,
#include "isa/formats.def"
#undef ISA_FORMAT
    NONE = ISA_NO_OPCODE
};

#define COUNT_TYPES(a, b, c, d, ...) ((d) ? 4 : (c) ? 3 : (b) ? 2 : (a) ? 1 : 0)
#define DST(...) .dst = {__VA_ARGS__}, .dst_count = COUNT_TYPES(__VA_ARGS__, 0, 0, 0, 0)
#define SRC(...) .src = {__VA_ARGS__}, .src_count = COUNT_TYPES(__VA_ARGS__, 0, 0, 0, 0)
#define GFX12_NAME(mnemonic) .gfx12_name = #mnemonic
#define TWIN(mnemonic) .twin = ISA_##mnemonic
#define DUAL(opcode) .has_dual = true, .dual_opcode = (opcode)
#define IS_VECTOR(unit) ((int)(unit) != UNIT_SALU && (int)(unit) != UNIT_SMEM)
#define ROW(row_unit, given, ...) \
    .unit = (row_unit), .properties = (given) | (IS_VECTOR(row_unit) && !((given) & IGNORES_EXEC) ? READS_EXEC : 0), __VA_ARGS__

const IsaInfo isa_table[ISA_OP_COUNT] = {
    {.name = "none", .opcode = {NONE, NONE}},
#define ISA(mnemonic, row_format, gfx11, gfx12, results, sources, row_cost, ...) \
    {ROW(UNIT_OF_##row_format, __VA_ARGS__, .name = #mnemonic), .format = FORMAT_##row_format, \
     .opcode = {gfx11, gfx12}, results, sources, .cost = COST_##row_cost},
#include "isa/instructions.def"
};

const IsaTypeInfo isa_type_table[ISA_TYPE_COUNT] = {
#define ISA_TYPE(name, gfx11, gfx12, bits, floats, is_float, place) {{gfx11, gfx12}, bits, floats, is_float, PLACE_##place},
#include "isa/types.def"
};

const IsaLayout isa_layouts[FORMAT_COUNT][GENERATION_COUNT] = {
#define LAYOUT(...) {__VA_ARGS__}
#define ISA_FORMAT(name, unit, gfx11, gfx12) {gfx11, gfx12},
#include "isa/formats.def"
};

static const struct {
    uint16_t issue, latency;
} costs[COST_COUNT] = {
#define ISA_COST(name, issue, latency) {issue, latency},
#include "isa/costs.def"
};
/* clang-format on */

const char *isa_name(IsaOp op, Generation generation)
{
    const IsaInfo *info = isa_info(op);
    return generation == GFX12 && info->gfx12_name ? info->gfx12_name : info->name;
}

bool isa_exists(IsaOp op, const Processor *processor)
{
    return isa_info(op)->opcode[processor->generation] != ISA_NO_OPCODE &&
           (!isa_has(op, ISA_SALU_FLOAT) || processor->traits & FEATURE_SALU_FLOAT);
}

IsaOp isa_writing_exec(IsaOp op)
{
    enum { CMPX_OPCODE_DISTANCE = 0x80 };
    for (IsaOp other = op; isa_info(op)->format == FORMAT_VOPC && other < ISA_OP_COUNT; other++)
        if (isa_info(other)->format == FORMAT_VOPC &&
            isa_info(other)->opcode[GFX11] == isa_info(op)->opcode[GFX11] + CMPX_OPCODE_DISTANCE)
            return other;
    return ISA_NONE;
}

bool isa_has_short_form(IsaOp op, Generation generation)
{
    const IsaInfo *info = isa_info(op);
    return info->unit == UNIT_VALU && info->format != FORMAT_VOP3P && info->opcode[generation] < ISA_FIRST_VOP3;
}

IsaFormat isa_encoded_format(const IsaInst *inst, Generation generation)
{
    const IsaInfo *info = isa_info(inst->op);
    if (info->unit != UNIT_VALU || info->format == FORMAT_VOP3P)
        return info->format;
    if (inst->is_dual)
        return FORMAT_VOPD;
    return inst->is_vop3 || info->opcode[generation] >= ISA_FIRST_VOP3 ? FORMAT_VOP3 : info->format;
}

unsigned isa_latency(IsaOp op)
{
    return costs[isa_info(op)->cost].latency;
}

unsigned isa_issue_cycles(IsaOp op)
{
    return costs[isa_info(op)->cost].issue;
}

bool isa_offset_fits(IsaOp op, Generation generation, int64_t offset)
{
    IsaFormat format = isa_info(op)->format;
    if (format == FORMAT_DS)
        return offset >= 0 && offset <= UINT16_MAX;
    if (format == FORMAT_FLAT && generation == GFX11 && offset < 0)
        return false;
    unsigned gfx11_bits = format == FORMAT_SMEM ? 21 : 13, bits = generation == GFX12 ? 24 : gfx11_bits;
    return sign_extend((uint64_t)offset, bits) == offset;
}
