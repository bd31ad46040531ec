/* matrix.c - WMMA: D = A B + C on 16 by 16 tiles that are spread over the wave.
 *
 * Each sum is taken in a double and rounded once; the hardware's order and rounding are not specified. */
#include "sim/matrix.h"

static unsigned bits_of(Element element)
{
    return element == ELEMENT_BYTE ? 8 : element >= ELEMENT_F16 ? 16 : 32;
}

MatrixLayout matrix_layout(const Wave *wave, const IsaInst *inst)
{
    MatrixLayout layout = {ELEMENT_BYTE, ELEMENT_I32, wave->launch->processor->generation == GFX12, 0, 32};
    switch (inst->op) {
    case ISA_v_wmma_f32_16x16x16_f16: layout.factor = ELEMENT_F16, layout.sum = ELEMENT_F32; break;
    case ISA_v_wmma_f32_16x16x16_bf16: layout.factor = ELEMENT_BF16, layout.sum = ELEMENT_F32; break;
    case ISA_v_wmma_f16_16x16x16_f16: layout.factor = layout.sum = ELEMENT_F16; break;
    case ISA_v_wmma_bf16_16x16x16_bf16: layout.factor = layout.sum = ELEMENT_BF16; break;
    default: break;
    }
    if (layout.is_gfx12)
        layout.pitch = bits_of(layout.sum);
    else if (bits_of(layout.sum) == 16 && inst->src[2].modifiers & MODIFIER_HIGH_HALF)
        layout.first = 16;
    return layout;
}

/* The element that starts `offset` bits into a lane's registers. On bytes, the neg modifier means "signed". */
static double read_element(const Wave *wave, const Operand *source, Element element, unsigned lane, unsigned offset)
{
    uint32_t bits = source->kind == OPERAND_VGPR ? wave->vgpr[source->reg + offset / 32].lane[lane] >> offset % 32
                                                 : (uint32_t)source->bits;
    switch (element) {
    case ELEMENT_F32: return float_from_bits(bits);
    case ELEMENT_I32: return (int32_t)bits;
    case ELEMENT_F16: return half_to_double(bits);
    case ELEMENT_BF16: return bfloat_to_float(bits);
    default: return (double)(source->modifiers & MODIFIER_NEG ? sign_extend(bits, 8) : bits & 0xff);
    }
}

static uint32_t encode_sum(double sum, Element element, bool saturates)
{
    if (isnan(sum))
        sum = NAN; /* whichever NaNs went into it */
    switch (element) {
    case ELEMENT_F32: return float_to_bits((float)sum);
    case ELEMENT_F16: return half_from_double(sum);
    case ELEMENT_BF16: return bfloat_from_float((float)sum);
    default: return (uint32_t)(saturates ? to_i32_f64(sum) : (int64_t)sum);
    }
}

/* Both factors number k alike, which is all that a sum needs. On GFX11 each half of the wave reads its own copy. */
static void read_factor(const Wave *wave, const Operand *source, Element element, double values[WAVE_LANES][SIDE])
{
    bool is_split = wave->launch->processor->generation == GFX12;
    EACH_LANE(lane)
        for (unsigned k = 0; k < SIDE; k++) {
            unsigned holder = is_split ? lane % SIDE + k / 8 * SIDE : lane, place = is_split ? k % 8 : k;
            bool is_negated = element != ELEMENT_BYTE && source->modifiers & (k % 2 ? MODIFIER_NEG_HIGH : MODIFIER_NEG);
            double value = read_element(wave, source, element, holder, place * bits_of(element));
            values[lane][k] = is_negated ? -value : value;
        }
}

static Flow run_matrix(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    MatrixLayout layout = matrix_layout(wave, inst);
    unsigned width = bits_of(layout.sum), modifiers = inst->src[2].modifiers;
    double a[WAVE_LANES][SIDE], b[WAVE_LANES][SIDE];
    read_factor(wave, &inst->src[0], layout.factor, a);
    read_factor(wave, &inst->src[1], layout.factor, b);
    EACH_LANE(lane)
        for (unsigned e = 0; e < SUMS_PER_LANE; e++) {
            unsigned holder = matrix_holder(layout, lane, e), offset = matrix_offset(layout, e);
            double sum = read_element(wave, &inst->src[2], layout.sum, lane, offset);
            sum = (modifiers & MODIFIER_NEG_HIGH ? fabs(sum) : sum) * (modifiers & MODIFIER_NEG ? -1 : 1);
            for (unsigned k = 0; k < SIDE; k++)
                sum += a[holder][k] * b[lane][k];
            uint32_t *word = &wave->vgpr[inst->dst[0].reg + offset / 32].lane[lane];
            *word &= ~((uint32_t)low_mask(width) << offset % 32);
            *word |= encode_sum(sum, layout.sum, inst->clamp) << offset % 32;
        }
    return FLOW_NEXT;
}

bool matrix_prepare(Step *step)
{
    step->run = run_matrix;
    return isa_info(step->inst->op)->cost == COST_MATRIX;
}
