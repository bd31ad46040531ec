/* What single instructions and short sequences compute, above all where compiled test cases seldom go. */
#include "sim/floating.h"
#include "sim/wave.h"
#include "tests/support/check.h"
#include "tests/support/rig.h"
#include <fenv.h>

static const char *const processors[] = {"gfx1151", "gfx1200"};

static void every_row_has_a_meaning(void)
{
    for (unsigned op = ISA_NONE + 1; op < ISA_OP_COUNT; op++) {
        Step step = {.inst = {{.op = (uint16_t)op}}};
        CHECK_MSG(step_prepare(&step), "%s is not simulated", isa_info(op)->name);
    }
}

static void set_pair(Rig *rig, unsigned row, unsigned lane, uint64_t value)
{
    rig->rows[row][lane] = (uint32_t)value;
    rig->rows[row + 1][lane] = (uint32_t)(value >> 32);
}

static uint64_t get_pair(const Rig *rig, unsigned row, unsigned lane, unsigned width)
{
    return rig->rows[row][lane] | (width == 2 ? (uint64_t)rig->rows[row + 1][lane] << 32 : 0);
}

typedef struct {
    IsaOp op;
    uint64_t sources[3], result;
    uint8_t modifiers[4]; /* of the sources, then of the result */
    bool clamp;
    unsigned mode; /* flipped bits of MODE */
} Example;

enum { ROUND_UP = 1, ROUND_WIDE_TO_ZERO = 12, FLUSH_F32 = 0x30, HIGH = MODIFIER_HIGH_HALF };
#define EXAMPLE(name, want, ...) .op = ISA_##name, .result = (want), .sources = {__VA_ARGS__}

/* A destination starts as 0x77777777. */
static const Example examples[] = {
    {EXAMPLE(s_bfe_i32, 0xfffffffa, 0x0a00, 4 << 16 | 8)},
    {EXAMPLE(s_bfe_u32, 0x89abcdef, 0x89abcdef, 32 << 16)},
    {EXAMPLE(s_cls_i32, 28, 0xfffffff0)},
    {EXAMPLE(s_absdiff_i32, 0x7fffffff, 0x80000000, 1)},
    {EXAMPLE(s_bitreplicate_b64_b32, 0xc000000000000033, 0x80000005)},
    {EXAMPLE(s_pack_hl_b32_b16, 0x44441111, 0x11112222, 0x33334444)},
    {EXAMPLE(s_mul_f32, 0x40c00000, 0x40000000, 0x40400000)},
    {EXAMPLE(s_cvt_f16_f32, 0x3e00, 0x3fc00000)},
    {EXAMPLE(v_bfe_u32, 0, 0xffffffff, 0, 32)},
    {EXAMPLE(v_bfe_i32, 0xffffffff, 0x80000000, 31, 4)},
    {EXAMPLE(v_alignbit_b32, 0x22222222, 0x11111111, 0x22222222, 32)},
    {EXAMPLE(v_perm_b32, 0x11ff0088, 0x11223344, 0x5566f788, 0x07080c00)},
    {EXAMPLE(v_mul_hi_i32_i24, 0xffffffc0, 0x800000, 0x8000)},
    {EXAMPLE(v_lerp_u8, 0xff020100, 0xff010100, 0xff020200, 0x00010000)},
    {EXAMPLE(v_msad_u8, 12, 0x09000105, 0x00030305, 7)},
    {EXAMPLE(v_add_nc_u32, 0xffffffff, 0xfffffff0, 0x20), .clamp = true},
    {EXAMPLE(v_sub_nc_i32, 0x80000000, 0x80000001, 5), .clamp = true},
    {EXAMPLE(v_mad_i64_i32, 0xfffffffffffffffb, 0xfffffffe, 3, 1)},
    {EXAMPLE(v_dot4_i32_iu8, 0xffffff0d, 0x000002ff, 0x000001ff, 10), .modifiers = {MODIFIER_NEG}},
    {EXAMPLE(v_add_nc_u16, 0x77770001, 0xffff, 0x20000), .modifiers = {0, HIGH}},
    {EXAMPLE(v_add_f16, 0x42007777, 0x3c00, 0x4000), .modifiers = {0, 0, 0, HIGH}},
    {EXAMPLE(v_pk_add_i16, 0x7fff0003, 0x7fff0001, 0x00050002), .clamp = true},
    {EXAMPLE(v_pk_mul_f16, 0xc2004600, 0x40003c00, 0x44004200),
     .modifiers = {HIGH | MODIFIER_HIGH_FROM_LOW | MODIFIER_NEG_HIGH, MODIFIER_HIGH_FROM_LOW}},
    {EXAMPLE(v_fma_mixhi_f16, 0x47007777, 0x40000000, 0x40400000, 0x3f800000), .modifiers = {MODIFIER_F16 | HIGH}},
    {EXAMPLE(v_add_f32, 0xbf800000, 0xc0000000, 0x3f800000), .modifiers = {MODIFIER_ABS | MODIFIER_NEG}},
    {EXAMPLE(v_add_f32, 0, 0x7fc00000, 0), .clamp = true},
    {EXAMPLE(v_add_f32, 0x3f800001, 0x3f800000, 1), .mode = ROUND_UP},
    {EXAMPLE(v_add_f32, 2, 1, 1)},
    {EXAMPLE(v_add_f32, 0, 1, 1), .mode = FLUSH_F32},
    {EXAMPLE(v_mul_f32, 0x80000000, 0x80800000, 0x3f000000), .mode = FLUSH_F32},
    {EXAMPLE(v_cvt_f16_f32, 0x77777c00, 0x477ff000)},
    {EXAMPLE(v_cvt_f16_f32, 0x77777bff, 0x7f000000), .mode = ROUND_WIDE_TO_ZERO},
    {EXAMPLE(v_cvt_pk_rtz_f16_f32, 0xfbff3c00, 0x3f801fff, 0xff000000)},
    {EXAMPLE(v_cvt_i32_f32, 0x7fffffff, 0x4f000000)},
    {EXAMPLE(v_cvt_u32_f32, 0, 0x7fc00000)},
    {EXAMPLE(v_min_f32, 0x80000000, 0, 0x80000000)},
    {EXAMPLE(v_max_f32, 0x3f800000, 0x7fc00000, 0x3f800000)},
    {EXAMPLE(v_rndne_f32, 0x40000000, 0x40200000), .mode = ROUND_UP},
    {EXAMPLE(v_fract_f32, 0x3f7fffff, 0x80000001)},
    {EXAMPLE(v_rcp_f32, 0x7f800000, 0x007fffff)},
    {EXAMPLE(v_cos_f32, 0xbf800000, 0x3f000000)},
    {EXAMPLE(v_frexp_exp_i32_f32, 0xffffff6c, 1)},
    {EXAMPLE(v_trig_preop_f64, 0x3fe45f306dc9c882, 0x3ff0000000000000, 0)},
};

static void check_example(Rig *rig, const Example *example)
{
    const IsaInfo *info = isa_info(example->op);
    bool is_scalar = info->unit == UNIT_SALU;
    unsigned width = isa_type(info->dst[0])->width[0];
    IsaInst inst = {.op = example->op, .clamp = example->clamp};
    inst.dst[0] = is_scalar ? operand_sgpr(8, width) : operand_vgpr(8, width);
    inst.dst[0].modifiers = example->modifiers[3];
    inst.dst[1] = info->dst_count == 2 ? S(SGPR_NULL) : NO_OPERAND;
    rig->rows[8][0] = 0x77777777;
    rig_begin_with_rows(rig);
    EMIT(rig, s_setreg_imm32_b32, .src = {K(MODE_FLOAT_DEFAULT ^ example->mode)}, .imm = 7 << 11 | 1);
    for (unsigned i = 0; i < info->src_count; i++) {
        set_pair(rig, 2 + 2 * i, 0, example->sources[i]);
        ALU(rig, v_readfirstlane_b32, S(2 + 2 * i), V(2 + 2 * i));
        inst.src[i] = operand_vgpr(2 + 2 * i, isa_type(info->src[i])->width[0]);
        inst.src[i].kind = is_scalar ? OPERAND_SGPR : OPERAND_VGPR;
        inst.src[i].modifiers = example->modifiers[i];
    }
    rig_emit(rig, inst);
    for (unsigned i = 0; is_scalar && i < width; i++)
        ALU(rig, v_mov_b32, V(8 + i), S(8 + i));
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    CHECK_MSG(get_pair(rig, 8, 0, width) == example->result, "%s gives 0x%llx, not 0x%llx", info->name,
              (unsigned long long)get_pair(rig, 8, 0, width), (unsigned long long)example->result);
}

static void examples_give_their_results(void)
{
    for (size_t p = 0; p < COUNT_OF(processors); p++) {
        Rig *rig = rig_create(processors[p], 1);
        for (size_t i = 0; i < COUNT_OF(examples); i++)
            check_example(rig, &examples[i]);
        rig_destroy(rig);
    }
}

static void halves_round_to_nearest_even(void)
{
    for (uint32_t bits = 0; bits < 0x7bff; bits++) {
        double low = half_to_double(bits), middle = (low + half_to_double(bits + 1)) / 2;
        CHECK_EQ(half_from_double(-low), bits | 0x8000);
        CHECK_EQ(half_from_double(middle), bits + (bits & 1));
        CHECK_EQ(half_from_double(nextafter(middle, 0)), bits);
        CHECK_EQ(half_from_double(nextafter(middle, INFINITY)), bits + 1);
    }
}

static void halves_round_in_the_hosts_direction(void)
{
    volatile double above_one = 1 + 0x1p-12;
    fesetround(FE_DOWNWARD);
    CHECK(half_from_double(above_one) == 0x3c00 && half_from_double(-above_one) == 0xbc01);
    fesetround(FE_UPWARD);
    CHECK(half_from_double(above_one) == 0x3c01 && half_from_double(-above_one) == 0xbc00);
    fesetround(FE_TONEAREST);
}

static double ulps_between(float got, double exact)
{
    return got == (float)exact ? 0 : fabs(got - exact) / ldexp(1, MAX(ilogb(exact), -126) - 23);
}

static void powers_and_logarithms_are_nearly_exact(void)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < 300000; round++) {
        float any = flush_denormal(float_from_bits(random_below(&seed, 0x7f800000))),
              near_one = 0.5F + (float)round / 200000;
        float power = (float)random_below(&seed, 1 << 24) / (1 << 15) - 256, small = 1 - near_one;
        CHECK(ulps_between(exp2_f32(power), exp2((double)power)) < 0.51 &&
              ulps_between(exp2_f32(small), exp2((double)small)) < 0.51);
        CHECK(ulps_between(log2_f32(any), log2((double)any)) < 0.51 &&
              ulps_between(log2_f32(near_one), log2((double)near_one)) < 0.51);
    }
    CHECK(exp2_f32(-INFINITY) == 0 && exp2_f32(INFINITY) == INFINITY && isnan(exp2_f32(NAN)) && exp2_f32(-3) == 0.125F);
    CHECK(log2_f32(-0.0F) == -INFINITY && log2_f32(INFINITY) == INFINITY && isnan(log2_f32(-1)) && log2_f32(8) == 3);
}

static Operand negated(Operand operand)
{
    operand.modifiers ^= MODIFIER_NEG;
    return operand;
}

static void emit_3(Rig *rig, IsaOp op, Operand result, Operand a, Operand b, Operand c)
{
    rig_emit(rig, (IsaInst){.op = op, .dst = {result}, .src = {a, b, c}});
}

/* v6 = v2 / v4 */
static void emit_division(Rig *rig, unsigned width)
{
    bool is_double = width == 2;
    Operand n = operand_vgpr(2, width), d = operand_vgpr(4, width), q = operand_vgpr(6, width);
    Operand sn = operand_vgpr(8, width), sd = operand_vgpr(10, width), r = operand_vgpr(12, width);
    Operand e = operand_vgpr(14, width),
            one = operand_constant(is_double ? double_to_bits(1) : float_to_bits(1), width);
    IsaOp scale = is_double ? ISA_v_div_scale_f64 : ISA_v_div_scale_f32,
          mad = is_double ? ISA_v_fma_f64 : ISA_v_fma_f32;
    rig_emit(rig, (IsaInst){.op = scale, .dst = {sd, S(SGPR_NULL)}, .src = {d, d, n}});
    rig_emit(rig, (IsaInst){.op = scale, .dst = {sn, S(SGPR_VCC)}, .src = {n, d, n}});
    emit_3(rig, is_double ? ISA_v_rcp_f64 : ISA_v_rcp_f32, r, sd, NO_OPERAND, NO_OPERAND);
    for (unsigned i = 0; i < width; i++) {
        emit_3(rig, mad, e, negated(sd), r, one);
        emit_3(rig, mad, r, e, r, r);
    }
    emit_3(rig, is_double ? ISA_v_mul_f64 : ISA_v_mul_f32, q, sn, r, NO_OPERAND);
    if (!is_double) {
        emit_3(rig, mad, e, negated(sd), q, sn);
        emit_3(rig, mad, q, e, r, q);
    }
    emit_3(rig, mad, e, negated(sd), q, sn);
    rig_emit(rig, (IsaInst){.op = is_double ? ISA_v_div_fmas_f64 : ISA_v_div_fmas_f32,
                            .dst = {q},
                            .src = {e, r, q, S(SGPR_VCC)}});
    emit_3(rig, is_double ? ISA_v_div_fixup_f64 : ISA_v_div_fixup_f32, q, q, d, n);
}

/* Often at either end of the range or near 1, and often with few bits, which makes ties. */
static uint64_t extreme_float(uint64_t *seed, unsigned exponent_bits, unsigned fraction_bits)
{
    uint64_t top = low_mask(exponent_bits),
             near = random_below(seed, 4) ? random_below(seed, 4) : random_below(seed, 60);
    uint64_t exponents[] = {near, top - near, top / 2 + near, random_next(seed) & top};
    uint64_t rest = random_next(seed) & low_mask(fraction_bits);
    unsigned shift = random_below(seed, fraction_bits + 1), shape = random_below(seed, 4);
    rest = shape == 0 ? rest >> shift : shape == 1 ? rest >> shift << shift : rest;
    uint64_t sign = random_below(seed, 2);
    return (sign << exponent_bits | exponents[random_below(seed, 4)]) << fraction_bits | rest;
}

static void division_is_correctly_rounded(void)
{
    uint64_t seed = 1;
    Rig *rig = rig_create("gfx1100", 1);
    for (unsigned round = 0; round < 4000; round++) {
        unsigned width = 1 + round % 2;
        for (unsigned i = 0; i < 2 * WAVE_LANES; i++)
            set_pair(rig, 2 + i % 2 * 2, i / 2,
                     width == 2 ? extreme_float(&seed, 11, 52) : extreme_float(&seed, 8, 23));
        rig_begin_with_rows(rig);
        emit_division(rig, width);
        CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
        EACH_LANE(i) {
            double value[3];
            for (unsigned k = 0; k < 3; k++) {
                uint64_t bits = get_pair(rig, 2 + 2 * k, i, width);
                value[k] = width == 2 ? double_from_bits(bits) : float_from_bits((uint32_t)bits);
            }
            double want = width == 2 ? value[0] / value[1] : (float)value[0] / (float)value[1];
            CHECK_MSG(isnan(want) ? isnan(value[2]) : double_to_bits(want) == double_to_bits(value[2]),
                      "%a / %a gives %a, not %a", value[0], value[1], value[2], want);
        }
    }
    rig_destroy(rig);
}

static void emit_dpp_move(Rig *rig, unsigned result, unsigned control, bool bound_control, uint8_t bank_mask)
{
    EMIT(rig, v_mov_b32, .dst = {V(result)}, .src = {V(1)},
         .dpp = {DPP_16, control, bound_control, false, 15, bank_mask});
}

static void values_cross_lanes(void)
{
    enum { OLD = 7, INACTIVE = 5 };
    Rig *rig = rig_create("gfx1200", 1);
    for (unsigned row = 1; row < RIG_ROWS; row++)
        EACH_LANE(i)
            rig->rows[row][i] = row == 1 ? 100 + i : OLD;
    rig_begin_with_rows(rig);
    emit_dpp_move(rig, 2, DPP_ROW_SHR + 1, false, 15);
    emit_dpp_move(rig, 3, DPP_ROW_SHL + 2, true, 15);
    emit_dpp_move(rig, 4, DPP_ROW_XMASK + 9, false, 5);
    EMIT(rig, v_mov_b32, .dst = {V(5)}, .src = {V(1)}, .dpp = {.kind = DPP_8, .control = 001234567});
    ALU(rig, s_mov_b32, S(4), K(0x76543210));
    ALU(rig, v_permlanex16_b32, V(6), V(1), S(4), K(0xfedcba98), V(6));
    EMIT(rig, ds_swizzle_b32, .dst = {V(7)}, .src = {V(1)}, .imm = 3 << 10 | 31);
    EMIT(rig, ds_permute_b32, .dst = {V(8)}, .src = {V(31), V(1)}, .imm = 4);
    ALU(rig, s_mov_b32, S(SGPR_EXEC), K(~(1U << INACTIVE)));
    EMIT(rig, ds_bpermute_b32, .dst = {V(9)}, .src = {V(31), V(1)}, .imm = 4);
    ALU(rig, v_writelane_b32, V(10), K(1), K(INACTIVE), V(10));
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    EACH_LANE(i) {
        CHECK_EQ(rig->rows[2][i], i % 16 ? 99 + i : OLD);
        CHECK_EQ(rig->rows[3][i], i % 16 < 14 ? 102 + i : 0);
        CHECK_EQ(rig->rows[4][i], i & 4 ? OLD : 100 + (i ^ 9));
        CHECK_EQ(rig->rows[5][i], 100 + (i ^ 7));
        CHECK_EQ(rig->rows[6][i], 100 + (i ^ 16));
        CHECK_EQ(rig->rows[7][i], 100 + (i ^ 3));
        CHECK_EQ(rig->rows[8][i], 100 + (i + 31) % 32);
        CHECK_EQ(rig->rows[9][i], i == INACTIVE ? OLD : i + 1 == INACTIVE ? 0 : 100 + (i + 1) % 32);
        CHECK_EQ(rig->rows[10][i], i == INACTIVE ? 1 : OLD);
    }
    rig_destroy(rig);
}

static void dual_halves_read_before_either_writes(void)
{
    Rig *rig = rig_create("gfx1100", 1);
    rig->rows[1][3] = 10;
    rig->rows[2][3] = 20;
    rig_begin_with_rows(rig);
    rig_emit_dual(rig, (IsaInst){.op = ISA_v_mov_b32, .dst = {V(1)}, .src = {V(2)}},
                  (IsaInst){.op = ISA_v_mov_b32, .dst = {V(2)}, .src = {V(1)}});
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    CHECK(rig->rows[1][3] == 20 && rig->rows[2][3] == 10);
    rig_destroy(rig);
}

static uint32_t factor_element(unsigned matrix, unsigned line, unsigned k)
{
    return (line * (3 + matrix) + k * (k + matrix)) % 7;
}

static void check_matrix_product(const char *processor)
{
    Rig *rig = rig_create(processor, 1);
    bool is_gfx12 = rig->processor->generation == GFX12;
    unsigned width = is_gfx12 ? 4 : 8;
    for (unsigned matrix = 0; matrix < 2; matrix++)
        EACH_LANE(i)
            for (unsigned e = 0; e < 2 * width; e++) {
                unsigned k = is_gfx12 ? 8 * (e / 4) + 4 * (i / 16) + e % 4 : e;
                rig->rows[1 + 8 * matrix + e / 2][i] |= half_from_double(factor_element(matrix, i % 16, k))
                                                        << e % 2 * 16;
            }
    rig_begin_with_rows(rig);
    ALU(rig, v_wmma_f32_16x16x16_f16, operand_vgpr(17, 8), operand_vgpr(1, width), operand_vgpr(9, width),
        operand_constant(float_to_bits(1), 8));
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    EACH_LANE(i)
        for (unsigned e = 0; e < 8; e++) {
            unsigned row = is_gfx12 ? 8 * (i / 16) + e : 2 * e + i / 16, sum = 1;
            for (unsigned k = 0; k < 16; k++)
                sum += factor_element(0, row, k) * factor_element(1, i % 16, k);
            CHECK_EQ(rig->rows[17 + e][i], float_to_bits((float)sum));
        }
    rig_destroy(rig);
}

static void matrices_multiply_in_each_layout(void)
{
    for (size_t p = 0; p < COUNT_OF(processors); p++)
        check_matrix_product(processors[p]);
}

int main(void)
{
    RUN(every_row_has_a_meaning);
    RUN(examples_give_their_results);
    RUN(halves_round_to_nearest_even);
    RUN(halves_round_in_the_hosts_direction);
    RUN(powers_and_logarithms_are_nearly_exact);
    RUN(division_is_correctly_rounded);
    RUN(values_cross_lanes);
    RUN(dual_halves_read_before_either_writes);
    RUN(matrices_multiply_in_each_layout);
    return check_status();
}
