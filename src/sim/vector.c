/* vector.c - runs a formula on an instruction's operands: modifiers, halves, DPP, float modes and the EXEC mask.
 *
 * Every source is read before any result is written. Most instructions have nothing but plain operands and run in the
 * default float mode; they take a short path. */
#include "sim/vector.h"
#include "sim/lanes.h"
#include <fenv.h>

typedef struct {
    Row rows[2];
    uint32_t flags;
    uint32_t lanes; /* those that are written */
} Outcome;

static void flush_denormals(Row *rows, unsigned width)
{
    Row *top = &rows[width == 64];
    uint32_t exponent = exponent_bits(width);
    uint32_t kept = width == 16 ? 0xffff8000 : 0x80000000;
    EACH_LANE(i) {
        if (top->lane[i] & exponent)
            continue;
        top->lane[i] &= kept;
        if (width == 64)
            rows[0].lane[i] = 0;
    }
}

/* Arranges the halves of a packed source so that the low one is the input of `part`. */
static void select_packed(Row *row, unsigned modifiers, Part part, bool has_signs)
{
    unsigned low_shift = modifiers & MODIFIER_HIGH_HALF ? 16 : 0,
             high_shift = modifiers & MODIFIER_HIGH_FROM_LOW ? 0 : 16;
    uint32_t signs = pack_halves(modifiers & MODIFIER_NEG ? 0x8000 : 0, modifiers & MODIFIER_NEG_HIGH ? 0x8000 : 0);
    EACH_LANE(i) {
        uint32_t both = pack_halves(row->lane[i] >> low_shift, row->lane[i] >> high_shift) ^ (has_signs ? signs : 0);
        row->lane[i] = part == HIGH_OF_PACKED ? both >> 16 : both;
    }
}

static void apply_modifiers(Row *top, Modification modification)
{
    EACH_LANE(i)
        top->lane[i] = (top->lane[i] >> modification.shift & ~modification.cleared) ^ modification.flipped;
}

/* Puts source `index` into `rows` as its formula should see it, and narrows `lanes` to those that DPP leaves. */
static void fetch(const Wave *wave, const IsaInst *inst, unsigned index, Part part, Row rows[2], uint32_t *lanes)
{
    const Operand *source = &inst->src[index];
    const Row *raw = wave_rows(wave, source, rows);
    if (index == 0 && inst->dpp.kind && raw != rows) {
        LanePattern pattern = lanes_of_dpp(inst->dpp);
        *lanes = lanes_gather(&pattern, *lanes, raw, rows);
    } else if (raw != rows) {
        memcpy(rows, raw, source->width * sizeof(Row));
    }

    IsaType type = isa_source_type(inst, index);
    unsigned width = float_width(type);
    if (is_packed(type))
        select_packed(rows, source->modifiers, part, width || part == WHOLE);
    else if (source->modifiers)
        apply_modifiers(&rows[source->width == 2], modification_of(inst, index));
    if (flushes_source(wave, inst->op, width))
        flush_denormals(rows, width);
    if (source->modifiers & MODIFIER_F16)
        EACH_LANE(i)
            put_f32(rows, i, (float)get_f16(rows, i));
}

static double modify_result(double value, const IsaInst *inst, const Wave *wave)
{
    value *= output_factor(inst);
    if (!inst->clamp || (isnan(value) && !clamps_nan(wave)))
        return value;
    return value > 0 ? MIN(value, 1) : 0;
}

static void finish_float(const Wave *wave, const IsaInst *inst, unsigned width, Row *rows)
{
    for (unsigned i = 0; (inst->omod || inst->clamp) && i < WAVE_LANES; i++) {
        if (width == 16)
            put_f16(rows, i, modify_result(get_f16(rows, i), inst, wave));
        else if (width == 32)
            put_f32(rows, i, (float)modify_result(get_f32(rows, i), inst, wave));
        else
            put_f64(rows, i, modify_result(get_f64(rows, i), inst, wave));
    }
    if (flushes_result(wave, width))
        flush_denormals(rows, width);
}

static void compute_part(const Wave *wave, const IsaInst *inst, const Formula *formula, Part part, Outcome *outcome)
{
    static const int host_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const IsaInfo *info = isa_info(inst->op);
    Row sources[3][2];
    Inputs in = {{sources[0], sources[1], sources[2]},
                 0,
                 formula_signs(inst),
                 wave->mode & MODE_IEEE,
                 wave->varies_approximations};
    outcome->lanes = wave_exec(wave);
    for (unsigned index = 0; index < info->src_count; index++) {
        if (info->src[index] == ISA_MASK)
            in.mask = (uint32_t)wave_read(wave, &inst->src[index]);
        else if (index < COUNT_OF(sources))
            fetch(wave, inst, index, part, sources[index], &outcome->lanes);
    }
    unsigned width = result_float_width(info), rounding = width ? mode_field(wave, MODE_ROUND_SHIFT, width) : 0;
    if (rounding)
        fesetround(host_roundings[rounding]);
    outcome->flags = formula->loop(outcome->rows, &in);
    if (rounding)
        fesetround(FE_TONEAREST);
    if (width)
        finish_float(wave, inst, width, outcome->rows);
}

static void compute(const Wave *wave, const IsaInst *inst, const Formula *formula, Outcome *outcome)
{
    if (!is_packed(isa_info(inst->op)->dst[0])) {
        compute_part(wave, inst, formula, WHOLE, outcome);
        return;
    }
    Outcome high;
    compute_part(wave, inst, formula, LOW_OF_PACKED, outcome);
    compute_part(wave, inst, formula, HIGH_OF_PACKED, &high);
    EACH_LANE(i)
        outcome->rows->lane[i] = pack_halves(outcome->rows->lane[i], high.rows->lane[i]);
}

static inline void compute_plain(const Wave *wave, const IsaInst *inst, const Formula *formula, Outcome *outcome)
{
    const IsaInfo *info = isa_info(inst->op);
    Row spare[3][2];
    Inputs in = {.is_ieee = wave->mode & MODE_IEEE, .varies = wave->varies_approximations};
    for (unsigned index = 0; index < info->src_count; index++) {
        if (info->src[index] == ISA_MASK)
            in.mask = (uint32_t)wave_read(wave, &inst->src[index]);
        else if (index < COUNT_OF(spare))
            in.rows[index] = wave_rows(wave, &inst->src[index], spare[index]);
    }
    outcome->lanes = wave_exec(wave);
    outcome->flags = formula->loop(outcome->rows, &in);
}

static inline void commit(Wave *wave, const IsaInst *inst, const Outcome *outcome)
{
    const Operand *result = &inst->dst[0];
    uint32_t flags = outcome->flags & outcome->lanes;
    if (result->kind == OPERAND_VGPR) {
        row_merge(&wave->vgpr[result->reg], &outcome->rows[0], outcome->lanes);
        if (result->width == 2)
            row_merge(&wave->vgpr[result->reg + 1], &outcome->rows[1], outcome->lanes);
        wave_write(wave, &inst->dst[1], flags);
    } else if (result->kind == OPERAND_SGPR) {
        wave_write(wave, result, flags);
    } else {
        wave->sgpr[SGPR_EXEC] = flags;
    }
}

static void keep_other_half(const Wave *wave, const IsaInst *inst, Row *row)
{
    const Row *old = &wave->vgpr[inst->dst[0].reg];
    bool is_high = writes_high_half(inst);
    EACH_LANE(i)
        row->lane[i] =
            is_high ? pack_halves(old->lane[i], row->lane[i]) : pack_halves(row->lane[i], old->lane[i] >> 16);
}

static Flow run_general(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    Outcome x, y;
    compute(wave, inst, step->formula[0], &x);
    if (inst->is_dual) {
        compute(wave, inst + 1, step->formula[1], &y);
        commit(wave, inst + 1, &y);
    }
    if (has_half_result(inst))
        keep_other_half(wave, inst, x.rows);
    commit(wave, inst, &x);
    return FLOW_NEXT;
}

static Flow run_plain(Wave *wave, const Step *step)
{
    if ((wave->mode & MODE_FLOAT_MASK) != MODE_FLOAT_DEFAULT)
        return run_general(wave, step);
    const IsaInst *inst = step->inst;
    Outcome x, y;
    compute_plain(wave, inst, step->formula[0], &x);
    if (inst->is_dual) {
        compute_plain(wave, inst + 1, step->formula[1], &y);
        commit(wave, inst + 1, &y);
    }
    commit(wave, inst, &x);
    return FLOW_NEXT;
}

/* Scalar floating point: every lane computes the same. */
static Flow run_uniform(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    Outcome outcome;
    compute(wave, inst, step->formula[0], &outcome);
    if (isa_has(inst->op, ISA_WRITES_SCC))
        wave->sgpr[SGPR_SCC] = outcome.flags & 1;
    else
        wave_write(wave, &inst->dst[0], outcome.rows->lane[0]);
    return FLOW_NEXT;
}

static const Formula *formula_of(const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    const Formula *formula = integer_formulas[inst->op];
    if (formula && inst->clamp && !float_width(info->src[0]))
        return formula->saturating;
    if (!formula)
        formula = float_formulas[inst->op] ? float_formulas[inst->op] : compare_formulas[inst->op];
    return formula && formula->wide && HOST_IS_WIDE ? formula->wide : formula;
}

static bool is_plain(const IsaInst *inst)
{
    for (unsigned index = 0; index < COUNT_OF(inst->src); index++)
        if (inst->src[index].modifiers)
            return false;
    return !inst->dpp.kind && !inst->clamp && !inst->omod && !has_half_result(inst) &&
           !is_packed(isa_info(inst->op)->dst[0]);
}

bool vector_prepare(Step *step)
{
    const IsaInst *inst = step->inst;
    step->formula[0] = formula_of(inst);
    step->formula[1] = inst->is_dual ? formula_of(inst + 1) : step->formula[0];
    if (!isa_has(inst->op, ISA_READS_EXEC))
        step->run = run_uniform;
    else
        step->run = is_plain(inst) ? run_plain : run_general;
    return step->formula[0] && step->formula[1];
}
