/* formula_table.h - defines the table FORMULA_TABLE from the rows in the file FORMULA_ROWS. See formula.h. */
/* clang-format off */
#define SATURATE_u16(value) saturate(value, 0, UINT16_MAX)
#define SATURATE_i16(value) saturate(value, INT16_MIN, INT16_MAX)
#define SATURATE_u32(value) saturate(value, 0, UINT32_MAX)
#define SATURATE_i32(value) saturate(value, INT32_MIN, INT32_MAX)
#define SATURATE(D, ...) SATURATE_##D
#define SPREAD(...) __VA_ARGS__
#define APPLY(macro, ...) macro(__VA_ARGS__)

#define TYPED_LOOP(name, result, flag, D, A, B, C, ...)                                   \
    static uint32_t loop_##name(Row *restrict out, const Inputs *in)                      \
    {                                                                                     \
        const Row *rows_a = in->rows[0], *rows_b = in->rows[1], *rows_c = in->rows[2];    \
        uint32_t mask = in->mask, flags = 0;                                              \
        EACH_LANE(i) {                                                                    \
            const Lane_##A a = get_##A(rows_a, i);                                        \
            const Lane_##B b = get_##B(rows_b, i);                                        \
            const Lane_##C c = get_##C(rows_c, i);                                        \
            const uint32_t bit = (mask & lane_bits[i]) != 0;                              \
            (void)b, (void)c, (void)bit;                                                  \
            put_##D(out, i, (Lane_##D)(result));                                          \
            flags |= lane_bits[i] & -(uint32_t)((flag) != 0);                             \
        }                                                                                 \
        return flags;                                                                     \
    }
#define FORMULA(name, types, result, flag, saturating, wide)                              \
    APPLY(TYPED_LOOP, name, result, flag, SPREAD types, none, none, none)                 \
    static const Formula formula_##name = {loop_##name, saturating, wide};

#define LANES(name, types, result) FLAGGED(name, types, result, 0)
#define FLAGGED(name, types, result, flag) FORMULA(name, types, result, flag, NULL, NULL)
#define HOT(name, types, result)                                                          \
    WIDE_TARGET LANES(wide_##name, types, result)                                         \
    FORMULA(name, types, result, 0, NULL, &formula_wide_##name)
#define EXACT(name, types, result)                                                        \
    LANES(saturating_##name, types, SATURATE types(result))                               \
    FORMULA(name, types, result, 0, &formula_saturating_##name, NULL)
#define SAME(name, other)
#include FORMULA_ROWS
#undef FLAGGED
#undef HOT
#undef EXACT
#undef SAME

#define SAME(name, other) [ISA_##name] = &formula_##other,
#define FLAGGED(name, ...) SAME(name, name)
#define HOT(name, ...) SAME(name, name)
#define EXACT(name, ...) SAME(name, name)
const Formula *const FORMULA_TABLE[ISA_OP_COUNT] = {
#include FORMULA_ROWS
};
/* clang-format on */
