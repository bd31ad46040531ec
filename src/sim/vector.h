/* vector.h - the rules for the operands and results of vector arithmetic, for the interpreter and the translator. */
#ifndef BARRACUDA_SIM_VECTOR_H
#define BARRACUDA_SIM_VECTOR_H
#include "sim/formula.h"
#include "target/isa/constant.h"

typedef enum { WHOLE, LOW_OF_PACKED, HIGH_OF_PACKED } Part;

static inline bool is_packed(IsaType type)
{
    return type == ISA_B16X2 || type == ISA_F16X2;
}

/* 16, 32 or 64 for a float, and otherwise 0. */
static inline unsigned float_width(IsaType type)
{
    return isa_type(type)->is_float ? isa_type(type)->float_bits : 0;
}

/* The two bits of a MODE field that govern floats of this width. */
static inline unsigned mode_field(const Wave *wave, unsigned shift, unsigned width)
{
    return wave->mode >> (shift + (width == 32 ? 0 : 2)) & 3;
}

static inline bool sees_denormals_in_any_mode(IsaOp op)
{
    switch (op) {
    case ISA_v_cmp_class_f16:
    case ISA_v_cmp_class_f32:
    case ISA_v_cmp_class_f64:
    case ISA_v_cmpx_class_f16:
    case ISA_v_cmpx_class_f32:
    case ISA_v_cmpx_class_f64:
    case ISA_v_div_fmas_f32:
    case ISA_v_div_fmas_f64: return true;
    default: return false;
    }
}

/* The scalar transcendentals of GFX12 have a result of plain bits, in the format of their source. */
static inline unsigned result_float_width(const IsaInfo *info)
{
    return float_width(info->dst[0] == ISA_S32 ? info->src[0] : info->dst[0]);
}

static inline bool has_half_result(const IsaInst *inst)
{
    return isa_type(isa_info(inst->op)->dst[0])->bits == 16;
}

static inline bool writes_high_half(const IsaInst *inst)
{
    return inst->dst[0].modifiers & MODIFIER_HIGH_HALF || inst->op == ISA_v_fma_mixhi_f16;
}

/* In the top word of a float of this width. */
static inline uint32_t exponent_bits(unsigned width)
{
    if (width == 16)
        return 0x7c00;
    return width == 32 ? 0x7f800000 : 0x7ff00000;
}

static inline bool flushes_source(const Wave *wave, IsaOp op, unsigned width)
{
    return width && !(mode_field(wave, MODE_DENORMAL_SHIFT, width) & KEEP_INPUT_DENORMALS) &&
           !sees_denormals_in_any_mode(op);
}

static inline bool flushes_result(const Wave *wave, unsigned width)
{
    return !(mode_field(wave, MODE_DENORMAL_SHIFT, width) & KEEP_RESULT_DENORMALS);
}

static inline bool clamps_nan(const Wave *wave)
{
    return wave->mode & MODE_DX10_CLAMP || wave->launch->processor->generation == GFX12;
}

static inline float output_factor(const IsaInst *inst)
{
    static const float factors[] = {1, 2, 4, 0.5F};
    return factors[inst->omod & 3];
}

/* What the modifiers of a source that is not packed do to its top word, in this order. */
typedef struct {
    uint32_t shift, cleared, flipped;
} Modification;

static inline Modification modification_of(const IsaInst *inst, unsigned index)
{
    IsaType type = isa_source_type(inst, index);
    unsigned modifiers = inst->src[index].modifiers;
    bool is_half = isa_type(type)->bits == 16;
    uint32_t sign = is_half ? 0x8000 : 0x80000000;
    if (!float_width(type) && !isa_has(inst->op, ISA_FLOAT_MODIFIERS))
        sign = 0;
    return (Modification){is_half && modifiers & MODIFIER_HIGH_HALF ? 16 : 0, modifiers & MODIFIER_ABS ? sign : 0,
                          modifiers & MODIFIER_NEG ? sign : 0};
}
#endif
