/* Short forms, dual issue, hints, far branches and addresses. What can be run is run, on the simulator. */
#include "tests/support/assembler.h"
#include "tests/support/check.h"
#include "tests/support/machine_code.h"

#include <math.h>

enum { REGISTERS = 8, FIRST = 8 };

static Arena arena;
static const char *const processors[] = {"gfx1100", "gfx1200"};

static Operand negated(Operand operand)
{
    operand.modifiers = MODIFIER_NEG;
    return operand;
}

static void instructions_take_their_short_forms(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    CODE(m, v_sub_nc_u32, V(1), V(2), S(3));
    CODE(m, v_cmp_lt_i32, VCC, V(2), K(100));
    CODE(m, v_cmp_lt_i32, S(4), V(2), V(3));
    CODE(m, v_add_f32, V(1), negated(V(2)), V(3));
    CODE(m, v_fma_f32, V(1), V(2), S(3), V(1));
    CODE(m, v_fma_f32, V(1), K(0x40400000), V(2), V(3));
    CODE(m, v_add_f16, V(1), V(2), V(130));
    CODE(m, s_add_i32, S(4), K(-100), S(4));
    CODE(m, s_cmp_lt_u32, S(4), K(-100));
    CHECK_TEXT(code_finish(m),
               "v_subrev_nc_u32_e32 v1, s3, v2; v_cmp_gt_i32_e32 vcc_lo, 0x64, v2; v_cmp_lt_i32_e64 s4, v2, v3; "
               "v_subrev_f32_e32 v1, v2, v3; v_fmac_f32_e32 v1, s3, v2; v_fmamk_f32 v1, v2, 0x40400000, v3; "
               "v_add_f16_e64 v1.l, v2.l, v130.l; s_addk_i32 s4, -100; s_cmp_lt_u32 s4, 0xffffff9c");
}

static void a_discarded_carry_goes_to_vcc_only_if_that_is_free(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    CODE(m, v_add_co_ci_u32, V(1), S(SGPR_NULL), V(2), S(3), VCC);
    CODE(m, v_add_co_ci_u32, V(1), S(SGPR_NULL), V(2), S(3), VCC);
    CODE(m, s_mov_b32, VCC, K(0));
    CHECK_TEXT(code_finish(m), "v_add_co_ci_u32_e64 v1, null, v2, s3, vcc_lo; v_add_co_ci_u32_e32 v1, vcc_lo, s3, v2, "
                               "vcc_lo; s_mov_b32 vcc_lo, 0");
}

static void optimised_code_has_pairs_clauses_and_hints(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    code_options()->optimise = true;
    CODE(m, global_load_b32, V(10), V(0), NO_OPERAND, S(0));
    CODE(m, global_load_b32, V(11), V(0), NO_OPERAND, S(2));
    CODE(m, v_mul_f32, V(1), V(4), V(5));
    CODE(m, v_not_b32, V(3), V(1));
    CODE(m, v_add_f32, V(2), V(8), V(6));
    CHECK_TEXT(code_finish(m),
               "s_clause 1; global_load_b32 v10, v0, s[0:1]; global_load_b32 v11, v0, s[2:3]; "
               "v_dual_mul_f32 v1, v5, v4 :: v_dual_add_f32 v2, v8, v6; s_delay_alu 1; v_not_b32_e32 v3, v1");
}

static float value_of(const uint32_t *registers, Operand operand)
{
    float value =
        float_from_bits(operand.kind == OPERAND_VGPR ? registers[operand.reg - FIRST] : (uint32_t)operand.bits);
    return operand.modifiers ? -value : value;
}

static Operand random_source(uint64_t *seed, uint32_t literal, bool may_negate)
{
    uint32_t choice = random_below(seed, REGISTERS + 2);
    Operand operand = choice < REGISTERS ? V(FIRST + choice) : K(choice % 2 ? literal : float_to_bits(0.5F));
    return may_negate && !random_below(seed, 8) ? negated(operand) : operand;
}

/* Adds an instruction, and does its work on `registers`. */
static void add_random_arithmetic(EmitModule *m, uint64_t *seed, uint32_t *registers)
{
    uint32_t literal = float_to_bits(random_below(seed, 2) ? 0.75F : -0.3F), choice = random_below(seed, 7);
    Operand d = V(FIRST + random_below(seed, REGISTERS)), sources[3];
    for (unsigned i = 0; i < 3; i++)
        sources[i] = random_source(seed, literal, choice < 5);
    Operand a = sources[0], b = sources[1], c = choice == 4 ? d : sources[2];
    float x = value_of(registers, a), y = value_of(registers, b), result = x;
    switch (choice) {
    case 0: CODE(m, v_add_f32, d, a, b), result = x + y; break;
    case 1: CODE(m, v_sub_f32, d, a, b), result = x - y; break;
    case 2: CODE(m, v_mul_f32, d, a, b), result = x * y; break;
    case 3:
    case 4: CODE(m, v_fma_f32, d, a, b, c), result = fmaf(x, y, value_of(registers, c)); break;
    case 5: CODE(m, v_mov_b32, d, a); break;
    default: CODE(m, v_and_b32, d, a, b), result = float_from_bits(float_to_bits(x) & float_to_bits(y)); break;
    }
    registers[d.reg - FIRST] = float_to_bits(result);
}

static EmitModule *begin_kernel(const char *processor)
{
    EmitModule *m = code_begin(&arena, processor);
    code_options()->optimise = true;
    CODE(m, s_load_b64, S(2), S(0));
    CODE(m, v_mov_b32, V(0), K(0));
    return m;
}

static void store_result(EmitModule *m, uint32_t index, uint32_t reg)
{
    CODE(m, global_store_b32, V(0), V(reg), S(2))->isa.imm = (int32_t)(4 * index);
}

static void random_arithmetic_keeps_its_values(void)
{
    unsigned with_pairs = 0;
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        uint32_t wanted[REGISTERS], got[REGISTERS] = {0};
        EmitModule *m = begin_kernel(processors[round % 2]);
        for (uint32_t i = 0; i < REGISTERS; i++) {
            wanted[i] = float_to_bits((float)random_below(&seed, 2000) / 1000 - 1);
            CODE(m, v_mov_b32, V(FIRST + i), K(wanted[i]));
        }
        for (unsigned i = 0; i < 20; i++)
            add_random_arithmetic(m, &seed, wanted);
        for (uint32_t i = 0; i < REGISTERS; i++)
            store_result(m, i, FIRST + i);
        CODE(m, s_endpgm, NO_OPERAND);
        const char *text = code_finish(m);
        with_pairs += strstr(text, "::") != NULL;
        CHECK_MSG(code_run(m, got, sizeof got) && !memcmp(got, wanted, sizeof got), "round %d: %s", (int)round, text);
        arena_reset(&arena);
    }
    CHECK(with_pairs > 500);
}

/* A loop of three rounds, too long for a branch either way, that skips its body in the second. Then a call, and a
 * load from a variable. */
static EmitModule *far_reaching_module(const char *processor, uint32_t body_length)
{
    static const uint8_t table[] = {1, 0, 0, 0, 42, 0, 0, 0};
    static const HsacoPointer pointer = {0, {HSACO_DATA, 0}, 4};
    EmitModule *m = begin_kernel(processor);
    VEC_PUSH(&arena, &m->object.data, ((HsacoData){"v1", table, sizeof table, .alignment = 4}));
    VEC_PUSH(&arena, &m->object.data, ((HsacoData){"odd name", table, 8, 8, true, true, &pointer, 1}));
    CODE(m, s_mov_b32, S(4), K(0));
    CODE(m, v_mov_b32, V(1), K(0));
    code_add_label(m, 0);
    CODE(m, s_cmp_eq_u32, S(4), K(1));
    code_add_branch(m, ISA_s_cbranch_scc1, 1);
    for (uint32_t i = 0; i < body_length; i++)
        CODE(m, v_add3_u32, V(1), V(1), K(1000), K(1));
    code_add_label(m, 1);
    CODE(m, s_add_i32, S(4), S(4), K(1));
    CODE(m, s_cmp_lt_u32, S(4), K(3));
    code_add_branch(m, ISA_s_cbranch_scc1, 0);
    *code_add_pseudo(m, EMIT_ADDRESS) =
        (EmitInst){.kind = EMIT_ADDRESS, .isa.dst = {operand_sgpr(6, 2)}, .symbol = {HSACO_FUNCTION, 1}};
    CODE(m, s_swappc_b64, S(30), S(6));
    store_result(m, 0, 1);
    store_result(m, 1, 2);
    CODE(m, s_endpgm, NO_OPERAND);
    code_add_pseudo(m, EMIT_TRAP);
    code_begin_function(m, "read_table");
    *code_add_pseudo(m, EMIT_ADDRESS) =
        (EmitInst){.kind = EMIT_ADDRESS, .isa.dst = {operand_sgpr(6, 2)}, .symbol = {HSACO_DATA, 0}, .addend = 4};
    CODE(m, global_load_b32, V(2), V(0), NO_OPERAND, S(6));
    CODE(m, s_setpc_b64, S(30));
    code_encode(m);
    return m;
}

static void branches_calls_and_addresses_reach_at_any_distance(void)
{
    static const uint32_t lengths[] = {1, 8000, 10900, 10930, 12000};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        uint32_t got[2] = {0};
        CHECK(code_run(far_reaching_module(processors[i % 2], lengths[i / 2]), got, sizeof got));
        CHECK_EQ(got[0], 2 * 1001 * lengths[i / 2]);
        CHECK_EQ(got[1], 42);
        arena_reset(&arena);
    }
}

static void the_listing_assembles_to_the_same_bytes(void)
{
    for (size_t i = 0; i < COUNT_OF(processors) && assembler_is_at_hand(); i++) {
        EmitModule *m = far_reaching_module(processors[i], 12000);
        Buffer text = {.arena = &arena}, ours = m->object.text;
        emit_print(m, &text);
        Buffer theirs = assemble(&arena, m->object.processor, buffer_text(&text));
        for (uint32_t k = 0; k < m->object.fixups.count; k++)
            memset(ours.data + m->object.fixups.items[k].offset, 0, 4);
        CHECK(theirs.size == ours.size && !memcmp(theirs.data, ours.data, ours.size));
    }
}

int main(void)
{
    RUN(instructions_take_their_short_forms);
    RUN(a_discarded_carry_goes_to_vcc_only_if_that_is_free);
    RUN(optimised_code_has_pairs_clauses_and_hints);
    RUN(random_arithmetic_keeps_its_values);
    RUN(branches_calls_and_addresses_reach_at_any_distance);
    RUN(the_listing_assembles_to_the_same_bytes);
    arena_free(&arena);
    return check_status();
}
