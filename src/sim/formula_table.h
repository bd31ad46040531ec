/* formula_table.h - defines the table FORMULA_TABLE from the rows in the file FORMULA_ROWS. See formula.h. */
/* clang-format off */
#define SATURATE(D, ...) saturate_##D
#define SATURATE_TEXT(D, ...) "saturate_" #D
#define LANE_TYPES(D, A, B, C, ...) LANE_##D, {LANE_##A, LANE_##B, LANE_##C}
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
#define FORMULA(name, types, result, flag, ...)                           \
    APPLY(TYPED_LOOP, name, result, flag, SPREAD types, none, none, none) \
    static const Formula formula_##name = {loop_##name, __VA_ARGS__, APPLY(LANE_TYPES, SPREAD types, none, none, none)};

/* Each quotes its own argument, before the macros in it are expanded. */
#define LANES(name, types, result) FORMULA(name, types, result, 0, NULL, NULL, #result, "0")
#define FLAGGED(name, types, result, flag) FORMULA(name, types, result, flag, NULL, NULL, #result, #flag)
#define HOT(name, types, result)                                                 \
    WIDE_TARGET FORMULA(wide_##name, types, result, 0, NULL, NULL, #result, "0") \
    FORMULA(name, types, result, 0, NULL, &formula_wide_##name, #result, "0")
#define EXACT(name, types, result)                                                                                     \
    FORMULA(saturating_##name, types, SATURATE types(result), 0, NULL, NULL, SATURATE_TEXT types "(" #result ")", "0") \
    FORMULA(name, types, result, 0, &formula_saturating_##name, NULL, #result, "0")
#define SAME(name, other)
#include FORMULA_ROWS
#undef LANES
#undef FLAGGED
#undef HOT
#undef EXACT
#undef SAME

#define SAME(name, other) [ISA_##name] = &formula_##other,
#define LANES(name, ...) SAME(name, name)
#define FLAGGED(name, ...) SAME(name, name)
#define HOT(name, ...) SAME(name, name)
#define EXACT(name, ...) SAME(name, name)
const Formula *const FORMULA_TABLE[ISA_OP_COUNT] = {
#include FORMULA_ROWS
};
/* clang-format on */
