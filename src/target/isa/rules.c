/* rules.c - what an instruction must satisfy to be encoded. */
#include "target/isa/fields.h"

typedef struct {
    Generation generation;
    IsaFormat format;
    const char *broken;
    /* What travels on the constant bus. Both halves of a dual issue share it. */
    uint32_t sgprs[8];
    unsigned sgpr_count;
    bool has_literal;
    uint32_t literal;
} Judge;

static void require(Judge *judge, bool condition, const char *rule)
{
    if (!condition && !judge->broken)
        judge->broken = rule;
}

static bool sgprs_exist(Operand operand, bool is_source)
{
    uint32_t first = operand.reg, end = first + operand.width;
    if (first > SGPR_EXEC_HI)
        return is_source && operand.width <= 2 &&
               (first == SGPR_SHARED_BASE || first == SGPR_PRIVATE_BASE || first == SGPR_SCC);
    if (first % (operand.width > 2 ? 4 : MAX(operand.width, 1)))
        return false;
    return operand.width <= 2 || end <= SGPR_COUNT || (first >= SGPR_TTMP0 && end <= SGPR_NULL);
}

static void check_register(Judge *judge, Operand operand, unsigned width, bool is_source)
{
    require(judge, operand.width == width, "an operand has the wrong width");
    require(judge,
            operand.kind == OPERAND_VGPR ? operand.reg + (uint64_t)width <= MAX_VGPRS : sgprs_exist(operand, is_source),
            "a register does not exist or is misaligned");
}

static bool is_vcc(Operand operand)
{
    return operand.kind == OPERAND_SGPR && operand.reg == SGPR_VCC;
}

/* Memory instructions and the register of a SOPK: no constants, no modifiers, and only one register file will do. */
static void check_plain(Judge *judge, Operand operand, OperandKind kind, unsigned width, bool is_optional)
{
    if (operand.kind == OPERAND_NONE || !width) {
        require(judge, operand.kind == OPERAND_NONE && (is_optional || !width), "an operand is missing or extra");
        return;
    }
    require(judge, operand.kind == kind && !operand.modifiers, "an operand is of the wrong kind");
    check_register(judge, operand, width, false);
}

static unsigned width_of(const Judge *judge, IsaType type)
{
    return isa_type(type)->width[judge->generation];
}

static void check_memory(Judge *judge, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool is_scalar = info->unit == UNIT_SMEM, is_vmem = info->unit == UNIT_VMEM;
    bool is_scratch = info->format == FORMAT_SCRATCH;
    OperandKind kind = is_scalar ? OPERAND_SGPR : OPERAND_VGPR;
    unsigned address_width = width_of(judge, info->src[0]);
    if (is_vmem && (is_scratch || inst->src[2].kind != OPERAND_NONE))
        address_width = 1;
    check_plain(judge, inst->dst[0], kind, width_of(judge, info->dst[0]), is_vmem && isa_has(inst->op, ISA_ATOMIC));
    check_plain(judge, inst->src[0], kind, address_width, is_scratch);
    check_plain(judge, inst->src[1], kind, width_of(judge, info->src[1]), is_scalar);
    check_plain(judge, inst->src[2], is_vmem ? OPERAND_SGPR : kind, width_of(judge, info->src[2]), is_vmem);
    require(judge, !is_scalar || inst->dst[0].reg < SGPR_NULL, "a scalar load cannot write M0 or EXEC");
    require(judge, !is_vmem || inst->src[2].reg != SGPR_NULL, "an SGPR address cannot be null");
    require(judge, isa_offset_fits(inst->op, judge->generation, inst->imm), "the offset is out of range");
}

static unsigned allowed_modifiers(const Judge *judge, const IsaInst *inst, unsigned index)
{
    const IsaInfo *info = isa_info(inst->op);
    IsaType type = info->src[index];
    if (info->unit != UNIT_VALU)
        return 0;
    if (type == ISA_MIX)
        return MODIFIER_NEG | MODIFIER_ABS | MODIFIER_HIGH_HALF | MODIFIER_F16;
    if (judge->format == FORMAT_VOP3P)
        return MODIFIER_NEG | MODIFIER_NEG_HIGH | MODIFIER_HIGH_HALF | MODIFIER_HIGH_FROM_LOW;
    bool is_long = judge->format == FORMAT_VOP3;
    bool is_float = isa_type(type)->is_float || (isa_has(inst->op, ISA_FLOAT_MODIFIERS) && type != ISA_MASK);
    unsigned allowed = 0;
    /* Of a constant only the low half is kept. */
    if (is_half_type(type) &&
        (inst->src[index].kind == OPERAND_VGPR || (is_long && inst->src[index].kind == OPERAND_SGPR)))
        allowed |= MODIFIER_HIGH_HALF;
    if (is_float && (is_long || inst->dpp.kind == DPP_16))
        allowed |= is_long && info->dst_count == 2 ? MODIFIER_NEG : MODIFIER_NEG | MODIFIER_ABS;
    return allowed;
}

static void check_constant(Judge *judge, const IsaInst *inst, unsigned index)
{
    IsaType type = isa_source_type(inst, index);
    uint64_t bits = inst->src[index].bits & low_mask(isa_type(type)->bits);
    require(judge, isa_type(type)->bits, "an operand cannot be a constant");
    if (constant_code(type, bits) != SOURCE_LITERAL)
        return;
    uint32_t literal = constant_to_literal(type, bits);
    require(judge, constant_from_literal(type, literal) == bits, "a constant does not fit a literal");
    require(judge, !judge->has_literal || judge->literal == literal, "there are two literals");
    require(judge, inst->dpp.kind == DPP_NONE && takes_literal(inst->op, index, type), "a literal is not allowed");
    judge->has_literal = true;
    judge->literal = literal;
}

/* An implied VCC counts apart from a named one. */
static void put_on_bus(Judge *judge, Operand operand, bool is_implied)
{
    uint32_t key = operand.reg | (is_implied ? 0U : operand.width) << 8;
    for (unsigned i = 0; i < judge->sgpr_count; i++)
        if (judge->sgprs[i] == key)
            return;
    if (operand.reg != SGPR_NULL)
        judge->sgprs[judge->sgpr_count++] = key;
}

static void check_reach(Judge *judge, Operand operand, IsaType type)
{
    if (is_short_vector_format(judge->format) && is_half_type(type) && operand.kind == OPERAND_VGPR)
        require(judge, operand.reg < SHORT_FORM_HIGH_HALF, "a short form reaches only the halves of v0 to v127");
}

static void check_source(Judge *judge, const IsaInst *inst, unsigned index)
{
    const IsaInfo *info = isa_info(inst->op);
    IsaType type = info->src[index];
    IsaPlace place = isa_type(type)->place;
    Operand operand = inst->src[index];
    bool is_short = is_short_vector_format(judge->format);
    require(judge, operand.kind != OPERAND_NONE, "a source is missing");
    require(judge, !(operand.modifiers & ~allowed_modifiers(judge, inst, index)), "a modifier is not allowed");
    if (place == PLACE_LITERAL)
        require(judge, operand.kind == OPERAND_CONSTANT, "a source must be a literal");
    else if (place == PLACE_SCALAR || info->unit == UNIT_SALU)
        require(judge, operand.kind != OPERAND_VGPR, "a source must be scalar");
    else if (place == PLACE_VECTOR || (is_short && index) || (inst->dpp.kind != DPP_NONE && !index))
        require(judge, operand.kind == OPERAND_VGPR, "a source must be a VGPR");
    bool is_implied = type == ISA_MASK && (is_short || index == 3);
    if (is_implied)
        require(judge, is_vcc(operand), "the mask must be in VCC");
    if (operand.kind == OPERAND_CONSTANT)
        check_constant(judge, inst, index);
    else
        check_register(judge, operand, width_of(judge, type), true);
    require(judge, operand.kind != OPERAND_SGPR || info->cost != COST_MATRIX, "a matrix cannot be in SGPRs");
    if (operand.kind == OPERAND_SGPR)
        put_on_bus(judge, operand, is_implied);
    check_reach(judge, operand, type);
}

static void check_result(Judge *judge, const IsaInst *inst, unsigned index)
{
    const IsaInfo *info = isa_info(inst->op);
    IsaType type = info->dst[index];
    Operand operand = inst->dst[index];
    bool is_scalar = info->unit == UNIT_SALU || isa_type(type)->place == PLACE_SCALAR;
    bool has_halves = !is_scalar && is_half_type(type) && judge->format != FORMAT_VOP3P;
    require(judge, operand.kind == (is_scalar ? OPERAND_SGPR : OPERAND_VGPR), "a result is of the wrong kind");
    require(judge, !(operand.modifiers & ~(has_halves ? MODIFIER_HIGH_HALF : 0)), "a modifier is not allowed");
    if (type == ISA_MASK && is_short_vector_format(judge->format))
        require(judge, is_vcc(operand), "the mask must go to VCC");
    check_register(judge, operand, width_of(judge, type), false);
    check_reach(judge, operand, type);
}

static bool is_dpp16_control(unsigned control)
{
    if (control < DPP_ROW_SHL || control == DPP_ROW_MIRROR || control == DPP_ROW_HALF_MIRROR)
        return true;
    return control < DPP_ROW_ROR + 16 ? control % 16 != 0 : control >= DPP_ROW_SHARE && control < DPP_ROW_XMASK + 16;
}

static void check_dpp(Judge *judge, const Processor *processor, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool is_narrow = inst->dst[0].width <= 1 && inst->src[0].width == 1 && inst->src[1].width <= 1;
    bool is_packed = judge->format == FORMAT_VOP3P && info->src[0] != ISA_MIX;
    require(judge,
            (info->cost == COST_VALU || info->cost == COST_TRANS) && judge->format != FORMAT_VOPD && is_narrow &&
                !is_packed && !isa_has(inst->op, ISA_CROSS_LANE),
            "DPP is not allowed");
    /* The processors with scalar floats are also those that lift this limit. */
    require(judge,
            info->src_count < 2 || inst->src[1].kind == OPERAND_VGPR ||
                (processor->traits & FEATURE_SALU_FLOAT && judge->format == FORMAT_VOP3),
            "with DPP the second source must be a VGPR");
    require(judge, inst->dpp.kind == DPP_8 || is_dpp16_control(inst->dpp.control), "no such DPP control");
}

static void check_alu(Judge *judge, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    for (unsigned i = 0; i < info->dst_count; i++)
        check_result(judge, inst, i);
    for (unsigned i = 0; i < info->src_count; i++)
        check_source(judge, inst, i);
    if (judge->format == FORMAT_SOPK && info->src[0] == ISA_B32)
        check_plain(judge, inst->src[0], OPERAND_SGPR, 1, false);
    if (judge->format == FORMAT_SOPK || judge->format == FORMAT_SOPP) {
        bool is_signed = isa_has(inst->op, ISA_SIGNED_IMMEDIATE | ISA_BRANCHES);
        require(judge, inst->imm >= INT16_MIN && inst->imm <= (is_signed ? INT16_MAX : UINT16_MAX),
                "the immediate is out of range");
    }
    if (info->unit == UNIT_VALU)
        require(judge, judge->sgpr_count + judge->has_literal <= (isa_has(inst->op, ISA_ONE_SCALAR) ? 1U : 2U),
                "too many values are on the constant bus");
    require(judge, judge->format != FORMAT_VOP3 || !isa_has(inst->op, ISA_SHORT_ONLY), "there is no long form");
}

static void check_instruction(Judge *judge, const Processor *processor, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    require(judge, isa_exists(inst->op, processor), "the processor lacks the instruction");
    require(judge, !inst->clamp || judge->format == FORMAT_VOP3 || judge->format == FORMAT_VOP3P,
            "clamp needs the long form");
    require(judge, !inst->omod || judge->format == FORMAT_VOP3, "an output modifier needs the long form");
    if (info->unit == UNIT_SALU || info->unit == UNIT_VALU)
        check_alu(judge, inst);
    else
        check_memory(judge, inst);
    if (inst->dpp.kind != DPP_NONE)
        check_dpp(judge, processor, inst);
    if (info->properties & ISA_TIED) {
        Operand old = inst->src[info->src_count - 1];
        require(judge,
                old.kind == inst->dst[0].kind && old.reg == inst->dst[0].reg && old.modifiers == inst->dst[0].modifiers,
                "the last source must be the destination");
    }
}

/* The VGPR that a half of a dual issue reads through a port, or -1. A fmamk reads its addend through the third. */
static int dual_port(const IsaInst *inst, unsigned port)
{
    return port < isa_info(inst->op)->src_count && inst->src[port].kind == OPERAND_VGPR ? (int)inst->src[port].reg : -1;
}

static void check_dual(Judge *judge, const IsaInst *x, const IsaInst *y)
{
    require(judge,
            isa_info(x->op)->has_dual && isa_info(x->op)->dual_opcode < FIRST_Y_ONLY_DUAL && isa_info(y->op)->has_dual,
            "an instruction cannot be that half of a dual issue");
    require(judge, (x->dst[0].reg ^ y->dst[0].reg) & 1, "a dual issue needs an even and an odd destination");
    if (judge->generation == GFX12 && x->op == ISA_v_mov_b32 && y->op == ISA_v_mov_b32)
        return;
    for (unsigned port = 0; port < 3; port++) {
        int a = dual_port(x, port), b = dual_port(y, port);
        require(judge, a < 0 || b < 0 || (a ^ b) & (port < 2 ? 3 : 1), "the halves of a dual issue read one VGPR bank");
    }
}

const char *isa_broken_rule(const Processor *processor, const IsaInst *inst)
{
    Judge judge = {.generation = processor->generation, .format = isa_encoded_format(inst, processor->generation)};
    check_instruction(&judge, processor, inst);
    if (inst->is_dual) {
        check_instruction(&judge, processor, inst + 1);
        check_dual(&judge, inst, inst + 1);
    }
    return judge.broken;
}
