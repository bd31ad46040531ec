/* Every row of isa/, with random operands, through the encoder, the decoder, the printer and LLVM's tools. */
#include "base/map.h"
#include "base/vec.h"
#include "target/isa/fields.h"
#include "tests/support/assembler.h"
#include "tests/support/check.h"

enum { SAMPLES_PER_ROW = 12, DUAL_SAMPLES = 600 };

static const char *const processor_names[] = {"gfx1100", "gfx1150", "gfx1200"};

typedef struct {
    IsaInst inst[2];
} Sample;

typedef struct {
    Arena arena;
    const Processor *processor;
    uint64_t seed;
    VEC(Sample) samples;
} Sampler;

static uint32_t below(Sampler *sampler, uint32_t bound)
{
    return random_below(&sampler->seed, bound);
}

static bool one_in(Sampler *sampler, uint32_t chances)
{
    return below(sampler, chances) == 0;
}

static Operand random_sgpr(Sampler *sampler, unsigned width)
{
    static const uint32_t special[] = {SGPR_VCC, SGPR_TTMP0 + 8};
    bool is_special = width <= 2 && one_in(sampler, 4);
    return operand_sgpr(is_special ? special[below(sampler, 2)] : below(sampler, 88) & ~(width > 2 ? 3U : width - 1),
                        width);
}

static Operand random_constant(Sampler *sampler, IsaType type, unsigned width)
{
    uint64_t bits;
    unsigned code = one_in(sampler, 2) ? SOURCE_FIRST_FLOAT + below(sampler, 9) : SOURCE_ZERO + below(sampler, 100);
    if (!constant_from_code(type, code, &bits) || one_in(sampler, 4))
        bits = constant_from_literal(type, 0x10000000 + below(sampler, 0x60000000));
    return operand_constant(bits, width);
}

static Operand random_operand(Sampler *sampler, IsaType type, OperandKind kind)
{
    unsigned width =
        type == ISA_ADDRESS ? 1 + below(sampler, 2) : isa_type(type)->width[sampler->processor->generation];
    if (!width || kind == OPERAND_NONE)
        return (Operand){0};
    if (type == ISA_MASK && one_in(sampler, 2))
        return operand_sgpr(SGPR_VCC, 1);
    if (kind == OPERAND_VGPR)
        return operand_vgpr(below(sampler, 240), width);
    return kind == OPERAND_SGPR ? random_sgpr(sampler, width) : random_constant(sampler, type, width);
}

static OperandKind random_kind(Sampler *sampler, const IsaInfo *info, IsaType type, bool is_result)
{
    IsaPlace place = isa_type(type)->place;
    if (place == PLACE_LITERAL)
        return OPERAND_CONSTANT;
    if (info->unit == UNIT_SALU && (info->cost == COST_BRANCH || info->properties & ISA_READS_M0))
        return OPERAND_SGPR;
    if (info->unit == UNIT_SALU || place == PLACE_SCALAR)
        return is_result || one_in(sampler, 2) ? OPERAND_SGPR : OPERAND_CONSTANT;
    if (info->unit == UNIT_VALU)
        return is_result || !one_in(sampler, 3) ? OPERAND_VGPR : one_in(sampler, 2) ? OPERAND_SGPR : OPERAND_CONSTANT;
    return below(sampler, OPERAND_CONSTANT);
}

static void add_modifiers(Sampler *sampler, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool is_float = isa_type(info->dst[0])->is_float && isa_type(info->src[0])->is_float;
    if (info->cost == COST_MATRIX ||
        (info->format == FORMAT_VOP3P && (info->src[0] == ISA_B32 || info->src[2] == ISA_F32)))
        return;
    for (unsigned i = 0; i < info->src_count; i++)
        if (one_in(sampler, 3))
            inst->src[i].modifiers = (uint8_t)((1 << below(sampler, 6)) &
                                               (info->src[i] == ISA_B16X2 ? ~(MODIFIER_NEG | MODIFIER_NEG_HIGH) : ~0));
    for (unsigned i = 0; i < info->src_count; i++)
        if (inst->src[i].modifiers & MODIFIER_F16)
            inst->src[i].bits &= UINT16_MAX;
    /* llvm-mc has no way to write the high half of an SGPR in this one. */
    for (unsigned i = 0; inst->op == ISA_v_cndmask_b16 && i < info->src_count; i++)
        if (inst->src[i].kind == OPERAND_SGPR)
            inst->src[i].modifiers &= (uint8_t)~MODIFIER_HIGH_HALF;
    inst->dst[0].modifiers = info->dst_count && one_in(sampler, 4) ? MODIFIER_HIGH_HALF : 0;
    inst->clamp = is_float && one_in(sampler, 8);
    inst->omod = (uint8_t)(is_float && one_in(sampler, 8) ? below(sampler, 4) : 0);
    if (!one_in(sampler, 6) || isa_has(inst->op, ISA_SHORT_ONLY | ISA_READS_M0) || strstr(info->name, "_div_"))
        return;
    inst->dpp = one_in(sampler, 2)
                    ? (Dpp){.kind = DPP_8, .control = below(sampler, 1 << 24)}
                    : (Dpp){DPP_16, below(sampler, 0x170), below(sampler, 2), 0, (uint8_t)below(sampler, 16), 15};
    inst->dpp.fetch_inactive = one_in(sampler, 4);
}

static void add_immediates(Sampler *sampler, IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool is_bare = inst->op == ISA_s_endpgm || inst->op == ISA_s_code_end || inst->op == ISA_s_barrier ||
                   inst->op == ISA_s_wait_idle || inst->op == ISA_s_icache_inv;
    if (isa_has(inst->op, ISA_ACCESSES_MEMORY | ISA_SIGNED_IMMEDIATE | ISA_BRANCHES) || info->unit == UNIT_LDS)
        inst->imm = (int32_t)sign_extend(random_next(&sampler->seed), 1 + below(sampler, 24));
    else if ((info->format == FORMAT_SOPP && !is_bare) || info->format == FORMAT_SOPK)
        inst->imm = (int32_t)below(sampler, 0x10000);
    else if (returns_message(inst->op))
        inst->imm = (int32_t)(128 + below(sampler, 4));
    if (inst->op == ISA_s_waitcnt_vscnt)
        inst->src[0] = operand_sgpr(SGPR_NULL, 1);
    if (inst->op == ISA_s_barrier_signal)
        inst->src[0] = operand_constant(UINT32_MAX, 1);
    if (info->unit == UNIT_SMEM && inst->imm < 0)
        inst->imm = ~inst->imm;
    if (info->unit != UNIT_VMEM || info->format == FORMAT_BUFFER)
        return;
    unsigned hint = isa_has(inst->op, ISA_LOADS | ISA_STORES) ? below(sampler, 7) : 0;
    inst->cache =
        (uint8_t)(sampler->processor->generation == GFX11 ? hint : hint | below(sampler, 4) << CACHE_SCOPE_SHIFT);
}

/* It may well break a rule. */
static IsaInst random_instruction(Sampler *sampler, IsaOp op, bool is_plain)
{
    const IsaInfo *info = isa_info(op);
    IsaInst inst = {.op = (uint16_t)op};
    for (unsigned i = 0; i < info->dst_count; i++)
        inst.dst[i] = random_operand(sampler, info->dst[i], random_kind(sampler, info, info->dst[i], true));
    for (unsigned i = 0; i < info->src_count; i++)
        inst.src[i] = random_operand(sampler, info->src[i], random_kind(sampler, info, info->src[i], false));
    if (info->unit == UNIT_VALU && !is_plain) {
        inst.is_vop3 = info->format != FORMAT_VOP3P &&
                       (!isa_has_short_form(op, sampler->processor->generation) || one_in(sampler, 3));
        if (info->src_count && !one_in(sampler, 3))
            add_modifiers(sampler, &inst);
    }
    add_immediates(sampler, &inst);
    if (isa_has(op, ISA_TIED))
        inst.src[info->src_count - 1] = inst.dst[0];
    if (op == ISA_v_swap_b32)
        inst.dst[1] = inst.src[0];
    return inst;
}

static bool keep_if_legal(Sampler *sampler, Sample sample)
{
    bool is_legal = !isa_broken_rule(sampler->processor, sample.inst);
    if (is_legal)
        VEC_PUSH(&sampler->arena, &sampler->samples, sample);
    return is_legal;
}

static void sample_rows(Sampler *sampler, const char *processor)
{
    IsaOp duals[ISA_OP_COUNT];
    uint32_t dual_count = 0;
    *sampler = (Sampler){.processor = processor_named(processor)};
    for (unsigned op = 0; op < ISA_OP_COUNT; op++) {
        if (!isa_exists(op, sampler->processor))
            continue;
        /* So that a new row leaves the samples of the others as they were. */
        sampler->seed = hash_text(0, isa_info(op)->name);
        unsigned kept = 0;
        for (unsigned attempt = 0; attempt < 20000 && kept < SAMPLES_PER_ROW; attempt++)
            kept += keep_if_legal(sampler, (Sample){{random_instruction(sampler, op, false)}});
        CHECK_MSG(kept == SAMPLES_PER_ROW, "%s is hardly ever legal", isa_info(op)->name);
        if (isa_info(op)->has_dual)
            duals[dual_count++] = op;
    }
    for (unsigned kept = 0; dual_count && kept < DUAL_SAMPLES;) {
        Sample sample;
        for (unsigned half = 0; half < 2; half++)
            sample.inst[half] = random_instruction(sampler, duals[below(sampler, dual_count)], true);
        sample.inst[0].is_dual = true;
        kept += keep_if_legal(sampler, sample);
    }
}

static Buffer encoded(Arena *arena, const Processor *processor, const IsaInst *inst)
{
    uint32_t words[ISA_MAX_WORDS];
    Buffer bytes = {.arena = arena};
    unsigned count = isa_encode(processor->generation, inst, words);
    for (unsigned i = 0; i < count; i++)
        buffer_put_le(&bytes, words[i], 4);
    return bytes;
}

static const char *printed(Sampler *sampler, const IsaInst *inst)
{
    char text[ISA_MAX_TEXT];
    isa_print(sampler->processor->generation, inst, text);
    return arena_text(&sampler->arena, text, strlen(text));
}

static bool are_same_operands(const Operand *a, const Operand *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].kind != b[i].kind || a[i].width != b[i].width || a[i].modifiers != b[i].modifiers ||
            a[i].reg != b[i].reg || a[i].bits != b[i].bits)
            return false;
    return true;
}

static bool are_same(const IsaInst *a, const IsaInst *b)
{
    return a->op == b->op && a->is_vop3 == b->is_vop3 && a->is_dual == b->is_dual && a->clamp == b->clamp &&
           a->omod == b->omod && a->cache == b->cache && a->imm == b->imm && a->dpp.kind == b->dpp.kind &&
           a->dpp.control == b->dpp.control && a->dpp.bound_control == b->dpp.bound_control &&
           a->dpp.fetch_inactive == b->dpp.fetch_inactive && a->dpp.row_mask == b->dpp.row_mask &&
           a->dpp.bank_mask == b->dpp.bank_mask && are_same_operands(a->dst, b->dst, 2) &&
           are_same_operands(a->src, b->src, 4) && (!a->is_dual || are_same(a + 1, b + 1));
}

static void for_each_processor(void (*test)(Sampler *sampler))
{
    for (size_t i = 0; i < COUNT_OF(processor_names); i++) {
        Sampler sampler;
        sample_rows(&sampler, processor_names[i]);
        test(&sampler);
        arena_free(&sampler.arena);
    }
}

static void check_round_trips(Sampler *sampler)
{
    IsaDecoder decoder;
    isa_decoder_init(&decoder, sampler->processor);
    for (uint32_t i = 0; i < sampler->samples.count; i++) {
        const IsaInst *inst = sampler->samples.items[i].inst;
        Buffer bytes = encoded(&sampler->arena, sampler->processor, inst);
        IsaInst again[2];
        size_t size = isa_decode(&decoder, (const uint8_t *)bytes.data, bytes.size, again);
        CHECK_MSG(size == bytes.size && are_same(inst, again), "%s: '%s' does not come back", sampler->processor->name,
                  printed(sampler, inst));
        CHECK(!isa_decode(&decoder, (const uint8_t *)bytes.data, bytes.size - 1, again));
    }
}

static void every_row_decodes_to_what_was_encoded(void)
{
    for_each_processor(check_round_trips);
}

static void check_damaged_code(Sampler *sampler)
{
    IsaDecoder decoder;
    isa_decoder_init(&decoder, sampler->processor);
    for (uint32_t i = 0; i < 8 * sampler->samples.count; i++) {
        Buffer bytes = encoded(&sampler->arena, sampler->processor, sampler->samples.items[i / 8].inst);
        buffer_put_le(&bytes, random_next(&sampler->seed), 8);
        for (uint32_t flips = 1 + i % 8 * 2; flips; flips--)
            ((uint8_t *)bytes.data)[below(sampler, 12)] ^= (uint8_t)(1 << below(sampler, 8));
        IsaInst first[2], second[2];
        if (!isa_decode(&decoder, (const uint8_t *)bytes.data, bytes.size, first))
            continue;
        const char *text = printed(sampler, first);
        bytes = encoded(&sampler->arena, sampler->processor, first);
        CHECK_MSG(isa_decode(&decoder, (const uint8_t *)bytes.data, bytes.size, second) && are_same(first, second),
                  "'%s' does not come back", text);
    }
}

static void whatever_decodes_encodes_again(void)
{
    for_each_processor(check_damaged_code);
}

/* Each sample gets a slot of its own, so that one of the wrong length does not put the rest out of step. */
static void check_against_assembler(Sampler *sampler)
{
    Buffer text = {.arena = &sampler->arena};
    for (uint32_t i = 0; i < sampler->samples.count; i++)
        buffer_printf(&text, "%s\n.balign 16\n", printed(sampler, sampler->samples.items[i].inst));
    Buffer theirs = assemble(&sampler->arena, sampler->processor, buffer_text(&text));
    if (!CHECK_EQ(theirs.size, 16 * (size_t)sampler->samples.count) || !theirs.data)
        return;
    for (size_t i = 0; i < sampler->samples.count; i++) {
        const IsaInst *inst = sampler->samples.items[i].inst;
        Buffer ours = encoded(&sampler->arena, sampler->processor, inst);
        CHECK_MSG(ours.data && !memcmp(ours.data, theirs.data + 16 * i, ours.size),
                  "%s: llvm-mc encodes '%s' otherwise", sampler->processor->name, printed(sampler, inst));
    }
}

static void llvm_mc_assembles_every_row_to_our_bytes(void)
{
    if (assembler_is_at_hand())
        for_each_processor(check_against_assembler);
}

static void check_against_disassembler(Sampler *sampler)
{
    Buffer text = {.arena = &sampler->arena};
    for (uint32_t i = 0; i < sampler->samples.count; i++) {
        uint32_t words[ISA_MAX_WORDS];
        unsigned count = isa_encode(sampler->processor->generation, sampler->samples.items[i].inst, words);
        for (unsigned k = 0; k < count; k++)
            buffer_printf(&text, ".long %lu\n", (unsigned long)words[k]);
    }
    const char *line = strstr(assemble_and_list(&sampler->arena, sampler->processor, buffer_text(&text)), "<.text>:");
    for (uint32_t i = 0; line && i < sampler->samples.count; i++) {
        const IsaInst *inst = sampler->samples.items[i].inst;
        const char *ours = printed(sampler, inst);
        bool omits_suffix = inst->dpp.kind != DPP_NONE && !inst->is_vop3 && isa_info(inst->op)->format == FORMAT_VOPC;
        size_t length = strcspn(ours, " ") - (omits_suffix ? strlen("_dpp") : 0);
        line = strchr(line + 1, '\t');
        if (!CHECK_MSG(line && !strncmp(line + 1, ours, length) && line[1 + length] == ' ',
                       "llvm-objdump reads '%s' as '%.60s'", ours, line ? line : ""))
            return;
    }
    CHECK(line != NULL);
}

static void llvm_objdump_knows_every_row_by_our_name(void)
{
    if (assembler_is_at_hand())
        for_each_processor(check_against_disassembler);
}

static void twins_are_mutual(void)
{
    for (unsigned op = 0; op < ISA_OP_COUNT; op++) {
        IsaOp twin = isa_swapped(op);
        CHECK_MSG(twin == ISA_NONE || (isa_swapped(twin) == op && isa_info(twin)->src[0] == isa_info(op)->src[1]), "%s",
                  isa_info(op)->name);
    }
}

static void constants_are_inline_by_the_operand_type(void)
{
    CHECK(isa_is_inline(ISA_v_add_nc_u32, 0, 64) && !isa_is_inline(ISA_v_add_nc_u32, 0, 65));
    CHECK(isa_is_inline(ISA_v_add_nc_u32, 0, (uint32_t)-16) && !isa_is_inline(ISA_v_add_nc_u32, 0, (uint32_t)-17));
    CHECK(isa_is_inline(ISA_s_mov_b64, 0, UINT64_MAX) && !isa_is_inline(ISA_s_mov_b64, 0, UINT32_MAX));
    CHECK(isa_is_inline(ISA_v_add_f16, 0, 0x3c00) && !isa_is_inline(ISA_v_add_nc_u16, 0, 0x3c00));
    CHECK(isa_is_inline(ISA_v_add_f64, 0, double_to_bits(-4)) && !isa_is_inline(ISA_v_add_f64, 0, float_to_bits(-4)));
    CHECK(isa_fits_literal(ISA_v_add_f64, 0, double_to_bits(3)) &&
          !isa_fits_literal(ISA_v_add_f64, 0, double_to_bits(0.1)));
    CHECK(isa_fits_literal(ISA_s_mov_b64, 0, INT32_MAX) && !isa_fits_literal(ISA_s_mov_b64, 0, 0x80000000));
    CHECK(!isa_is_inline(ISA_v_cndmask_b32, 2, 0) && !isa_fits_literal(ISA_v_cndmask_b32, 2, 0));
}

int main(void)
{
    RUN(every_row_decodes_to_what_was_encoded);
    RUN(whatever_decodes_encodes_again);
    RUN(llvm_mc_assembles_every_row_to_our_bytes);
    RUN(llvm_objdump_knows_every_row_by_our_name);
    RUN(twins_are_mutual);
    RUN(constants_are_inline_by_the_operand_type);
    return check_status();
}
