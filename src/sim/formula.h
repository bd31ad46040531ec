/* formula.h - what a vector instruction computes, as a loop over all 32 lanes, apart from where its operands are.
 *
 * A family's .def file has one row per instruction, and formula_table.h turns the rows into loops and a table:
 *
 *   LANES(mnemonic, (result type, source types), result)
 *   HOT(mnemonic, types, result)             also compiled for the host's wider vector and FMA units
 *   FLAGGED(mnemonic, types, result, flag)   with a second result of one bit per lane
 *   EXACT(mnemonic, types, result)           an int64_t that wraps, or saturates under clamp
 *   SAME(mnemonic, other mnemonic)           the other's loop: twice for packed math, in one lane for a scalar
 *
 * The sources are a, b and c. `bit` is the lane's bit of a mask source, `i` the lane's number, and `in` the Inputs.
 * The translator reads the same expressions as text; translate/term.h says which it understands. */
#ifndef BARRACUDA_SIM_FORMULA_H
#define BARRACUDA_SIM_FORMULA_H
#include "sim/floating.h"
#include "sim/integer.h"
#include "sim/wave.h"

typedef struct {
    const Row *rows[3];
    uint32_t mask;
    uint32_t signs;       /* see formula_signs */
    bool is_ieee, varies; /* the second for approximate instructions */
} Inputs;

/* Returns the flags. A 16-bit result is in the low half of `out`. */
typedef uint32_t Loop(Row *restrict out, const Inputs *in);

typedef enum {
    LANE_none,
    LANE_u16,
    LANE_i16,
    LANE_u32,
    LANE_i32,
    LANE_u64,
    LANE_i64,
    LANE_f16,
    LANE_f32,
    LANE_f64
} LaneType;

struct Formula {
    Loop *loop;
    const Formula *saturating, *wide; /* variants, or NULL */
    const char *result, *flag;        /* the row's expressions, for the translator */
    uint8_t result_type, source_types[3];
};

/* Bit n says that the elements of source n of an integer dot product have a sign. */
static inline uint32_t formula_signs(const IsaInst *inst)
{
    return (inst->src[0].modifiers & MODIFIER_NEG ? 1 : 0) | (inst->src[1].modifiers & MODIFIER_NEG ? 2 : 0);
}

extern const Formula *const integer_formulas[ISA_OP_COUNT], *const float_formulas[ISA_OP_COUNT],
                                                                *const compare_formulas[ISA_OP_COUNT];

#if defined(__GNUC__) && defined(__x86_64__)
#define WIDE_TARGET __attribute__((target("avx2,fma")))
#define HOST_IS_WIDE (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define WIDE_TARGET
#define HOST_IS_WIDE false
#endif

/* clang-format off */
#define PAIR_OF(rows, i) ((uint64_t)(rows)[1].lane[i] << 32 | (rows)[0].lane[i])
#define LANE_TYPE(name, Type, read, Stored, written)                              \
    typedef Type Lane_##name;                                                     \
    static inline Type get_##name(const Row *rows, unsigned i)                    \
    {                                                                             \
        return (Type)(read);                                                      \
    }                                                                             \
    static inline void put_##name(Row *rows, unsigned i, Type value)              \
    {                                                                             \
        uint64_t bits = (Stored)(written);                                        \
        rows[0].lane[i] = (uint32_t)bits;                                         \
        if (sizeof(Stored) == 8)                                                  \
            rows[1].lane[i] = (uint32_t)(bits >> 32);                             \
    }
LANE_TYPE(u16, uint32_t, rows->lane[i] & 0xffff, uint16_t, value)
LANE_TYPE(i16, int32_t, (int16_t)rows->lane[i], uint16_t, value)
LANE_TYPE(u32, uint32_t, rows->lane[i], uint32_t, value)
LANE_TYPE(i32, int32_t, rows->lane[i], uint32_t, value)
LANE_TYPE(u64, uint64_t, PAIR_OF(rows, i), uint64_t, value)
LANE_TYPE(i64, int64_t, PAIR_OF(rows, i), uint64_t, value)
LANE_TYPE(f16, double, half_to_double(rows->lane[i]), uint16_t, half_from_double(value))
LANE_TYPE(f32, float, float_from_bits(rows->lane[i]), uint32_t, float_to_bits(value))
LANE_TYPE(f64, double, double_from_bits(PAIR_OF(rows, i)), uint64_t, double_to_bits(value))
#undef LANE_TYPE
/* clang-format on */

/* The type of an absent operand. */
typedef bool Lane_none;
#define get_none(rows, i) ((void)(rows), false)
#define put_none(rows, i, value) ((void)(rows))
#endif
