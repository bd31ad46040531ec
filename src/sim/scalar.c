/* scalar.c - scalar integer arithmetic: a handler for each row of scalar.def. */
#include "sim/scalar.h"
#include "sim/integer.h"
#include "sim/wave.h"
#include <stdlib.h>

static uint64_t replicate_bits(uint64_t value)
{
    uint64_t doubled = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        doubled |= (value >> bit & 1) * 3 << 2 * bit;
    return doubled;
}

static inline uint64_t cut_to_destination(const IsaInst *inst, uint64_t value)
{
    return inst->dst[0].width == 2 ? value : (uint32_t)value;
}

static inline Flow finish(Wave *wave, const IsaInst *inst, uint64_t result, bool scc)
{
    wave_write(wave, &inst->dst[0], result);
    if (isa_has(inst->op, ISA_WRITES_SCC))
        wave->sgpr[SGPR_SCC] = scc;
    return FLOW_NEXT;
}

/* clang-format off */
#define FLAGGED(name, value, flag)                                                                     \
    static Flow run_##name(Wave *wave, const Step *step)                                               \
    {                                                                                                  \
        const IsaInst *inst = step->inst;                                                              \
        const uint64_t a = wave_read(wave, &inst->src[0]), b = wave_read(wave, &inst->src[1]);         \
        const uint64_t scc = wave->sgpr[SGPR_SCC], exec = wave_exec(wave);                             \
        const uint64_t result = cut_to_destination(inst, (uint64_t)(value));                           \
        (void)b, (void)scc, (void)exec;                                                                \
        return finish(wave, inst, result, (flag) != 0);                                                \
    }
#define SCALAR(name, value) FLAGGED(name, value, result)
#define SAVE_EXEC(name, value) FLAGGED(name, exec, wave->sgpr[SGPR_EXEC] = (uint32_t)(value))
#define WRITE_EXEC(name, value) FLAGGED(name, value, wave->sgpr[SGPR_EXEC] = (uint32_t)result)
#define SAME(name, other)
#include "sim/scalar.def"
#undef FLAGGED
#undef SAME
#undef SCALAR
#undef SAVE_EXEC
#undef WRITE_EXEC

#define FLAGGED(name, value, flag) static const ScalarFormula formula_##name = {run_##name, #value, #flag};
#define SCALAR(name, value) static const ScalarFormula formula_##name = {run_##name, #value, "result"};
#define SAVE_EXEC(name, value) \
    static const ScalarFormula formula_##name = {run_##name, "exec", "(uint32_t)(" #value ")"};
#define WRITE_EXEC(name, value) SCALAR(name, value)
#define SAME(name, other)
#include "sim/scalar.def"
#undef FLAGGED
#undef SCALAR
#undef SAVE_EXEC
#undef SAME

const ScalarFormula *const scalar_formulas[ISA_OP_COUNT] = {
#define SAME(name, other) [ISA_##name] = &formula_##other,
#define FLAGGED(name, value, flag) SAME(name, name)
#define SCALAR(name, value) SAME(name, name)
#define SAVE_EXEC(name, value) SAME(name, name)
#include "sim/scalar.def"
};
/* clang-format on */

bool scalar_prepare(Step *step)
{
    IsaInst *inst = step->inst;
    step->run = scalar_formulas[inst->op] ? scalar_formulas[inst->op]->run : NULL;
    if (step->run && isa_info(inst->op)->format == FORMAT_SOPK) {
        uint32_t immediate = (uint16_t)inst->imm;
        if (isa_has(inst->op, ISA_SIGNED_IMMEDIATE))
            immediate = (uint32_t)sign_extend(immediate, 16);
        inst->src[isa_info(inst->op)->src_count] = operand_constant(immediate, 1);
    }
    return step->run != NULL;
}
