/* shrink.c - gives each instruction its shortest form. Only short forms can be paired, so this also saves time.
 *
 *     v_add_f32_e64 v0, v1, s2    =>    v_add_f32_e32 v0, s2, v1      only the first source of a short form may be
 * scalar
 */
#include "back/emit/pass.h"
#include "target/isa/codec.h"
#include "target/isa/registers.h"

enum { VCC_LOOKAHEAD = 24 };

/* Takes `candidate` as it is or with its first sources swapped, if either is a legal short form. */
static bool try_short(const Processor *processor, IsaInst *inst, IsaInst candidate)
{
    candidate.is_vop3 = false;
    if (isa_broken_rule(processor, &candidate)) {
        candidate.op = (uint16_t)isa_swapped(candidate.op);
        if (candidate.op == ISA_NONE || candidate.dpp.kind != DPP_NONE || candidate.src[0].kind != OPERAND_VGPR)
            return false;
        SWAP(Operand, candidate.src[0], candidate.src[1]);
        if (isa_broken_rule(processor, &candidate))
            return false;
    }
    *inst = candidate;
    return true;
}

static IsaInst renamed(IsaInst inst, IsaOp op)
{
    inst.op = (uint16_t)op;
    return inst;
}

/* Moves a negation to where it costs nothing: into a constant, or from an addition into a subtraction. */
static IsaInst without_negations(IsaInst inst)
{
    bool is_product = inst.op == ISA_v_mul_f32 || inst.op == ISA_v_fma_f32;
    for (unsigned i = 0; i < 2; i++) {
        Operand *negated = &inst.src[i], *other = &inst.src[1 - i];
        if (negated->modifiers != MODIFIER_NEG)
            continue;
        if (is_product && other->kind == OPERAND_CONSTANT && !other->modifiers) {
            other->bits ^= 0x80000000U;
            negated->modifiers = 0;
        } else if (inst.op == ISA_v_add_f32 && inst.dpp.kind == DPP_NONE) {
            inst.op = i ? ISA_v_sub_f32 : ISA_v_subrev_f32;
            negated->modifiers = 0;
        }
    }
    return inst;
}

static void shrink_fma(const Processor *processor, IsaInst *inst, IsaInst plain)
{
    bool is_half = inst->op == ISA_v_fma_f16;
    if (try_short(processor, inst, renamed(plain, is_half ? ISA_v_fmac_f16 : ISA_v_fmac_f32)) ||
        try_short(processor, inst, renamed(plain, is_half ? ISA_v_fmaak_f16 : ISA_v_fmaak_f32)) ||
        plain.dpp.kind != DPP_NONE)
        return;
    if (plain.src[0].kind == OPERAND_CONSTANT)
        SWAP(Operand, plain.src[0], plain.src[1]);
    try_short(processor, inst, renamed(plain, is_half ? ISA_v_fmamk_f16 : ISA_v_fmamk_f32));
}

static void shrink_vector(const Processor *processor, IsaInst *inst)
{
    inst->is_vop3 = !isa_has(inst->op, ISA_SHORT_ONLY) && isa_info(inst->op)->format != FORMAT_VOP3P;
    if (inst->op == ISA_v_fma_f32 || inst->op == ISA_v_fma_f16)
        shrink_fma(processor, inst, without_negations(*inst));
    else if (isa_has_short_form(inst->op, processor->generation))
        try_short(processor, inst, without_negations(*inst));
}

static bool has_vcc(const RegisterRange *ranges, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (ranges_overlap(ranges[i], (RegisterRange){SGPR_VCC, 1}))
            return true;
    return false;
}

/* Whether the code from `next` on soon overwrites VCC, or ends, without reading it. */
static bool is_vcc_dead(const EmitInst *next, const EmitInst *end)
{
    for (end = next + MIN(end - next, VCC_LOOKAHEAD); next < end; next++) {
        Footprint footprint;
        if (next->kind != EMIT_INST)
            continue;
        isa_footprint(&next->isa, &footprint);
        if (has_vcc(footprint.reads, footprint.read_count) ||
            emit_has(next, ISA_BRANCHES | ISA_CALLS | ISA_NO_FALL_THROUGH))
            return next->isa.op == ISA_s_endpgm;
        if (has_vcc(footprint.writes, footprint.write_count))
            return true;
    }
    return false;
}

/* The short form of an addition with carry always writes VCC, so one that discards its carry needs VCC to be free. */
static void shrink_discarded_carry(const Processor *processor, EmitInst *inst, const EmitInst *end)
{
    IsaInst candidate = inst->isa;
    candidate.dst[1].reg = SGPR_VCC;
    if (isa_has_short_form(candidate.op, processor->generation) && is_vcc_dead(inst + 1, end))
        try_short(processor, &inst->isa, candidate);
}

static IsaOp immediate_form(IsaOp op)
{
    switch (op) {
    case ISA_s_mov_b32: return ISA_s_movk_i32;
    case ISA_s_add_i32: return ISA_s_addk_i32;
    case ISA_s_mul_i32: return ISA_s_mulk_i32;
    case ISA_s_cmp_eq_i32:
    case ISA_s_cmp_eq_u32: return ISA_s_cmpk_eq_i32;
    case ISA_s_cmp_lg_i32:
    case ISA_s_cmp_lg_u32: return ISA_s_cmpk_lg_i32;
    case ISA_s_cmp_gt_i32: return ISA_s_cmpk_gt_i32;
    case ISA_s_cmp_ge_i32: return ISA_s_cmpk_ge_i32;
    case ISA_s_cmp_lt_i32: return ISA_s_cmpk_lt_i32;
    case ISA_s_cmp_le_i32: return ISA_s_cmpk_le_i32;
    case ISA_s_cmp_gt_u32: return ISA_s_cmpk_gt_u32;
    case ISA_s_cmp_ge_u32: return ISA_s_cmpk_ge_u32;
    case ISA_s_cmp_lt_u32: return ISA_s_cmpk_lt_u32;
    case ISA_s_cmp_le_u32: return ISA_s_cmpk_le_u32;
    default: return ISA_NONE;
    }
}

/* A literal that fits 16 bits can move into the instruction's own word. */
static void shrink_scalar(const Processor *processor, IsaInst *inst)
{
    if (immediate_form(inst->op) == ISA_NONE)
        return;
    unsigned last = isa_info(inst->op)->src_count - 1U;
    bool swaps = last && inst->src[0].kind == OPERAND_CONSTANT;
    Operand constant = inst->src[swaps ? 0 : last];
    if (constant.kind != OPERAND_CONSTANT || isa_is_inline(inst->op, 0, constant.bits))
        return;
    IsaInst candidate = with_immediate(immediate_form(swaps ? isa_swapped(inst->op) : inst->op),
                                       (int32_t)sign_extend(constant.bits, 32));
    candidate.dst[0] = inst->dst[0];
    if (last)
        candidate.src[0] = inst->src[swaps];
    if ((candidate.imm >= 0 || isa_has(candidate.op, ISA_SIGNED_IMMEDIATE)) && !isa_broken_rule(processor, &candidate))
        *inst = candidate;
}

void emit_shrink(Emitter *emitter)
{
    EmitCode *code = &emitter->function->code;
    for (EmitInst *inst = code->items; inst < code->items + code->count; inst++) {
        if (inst->kind != EMIT_INST || inst->fixup != FIXUP_NONE)
            continue;
        if (isa_info(inst->isa.op)->unit == UNIT_VALU)
            shrink_vector(emitter->processor, &inst->isa);
        else
            shrink_scalar(emitter->processor, &inst->isa);
        if (inst->isa.dst[1].kind == OPERAND_SGPR && inst->isa.dst[1].reg == SGPR_NULL)
            shrink_discarded_carry(emitter->processor, inst, code->items + code->count);
    }
}
