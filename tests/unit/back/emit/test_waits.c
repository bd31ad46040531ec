/* Waits, hazards and the memory model: exact sequences, then random programs against the audit. */
#include "back/emit/pass.h"
#include "target/isa/codec.h"
#include "tests/support/check.h"
#include "tests/support/machine_code.h"

static Arena arena;

#define CHECK_HAS(text, part) check_part((text), (part), true, __LINE__)
#define CHECK_LACKS(text, part) check_part((text), (part), false, __LINE__)

static void check_part(const char *text, const char *part, bool is_wanted, int line)
{
    check_that((strstr(text, part) != NULL) == is_wanted, __FILE__, line, "%s\"%s\" in \"%s\"", is_wanted ? "no " : "",
               part, text);
}

static EmitInst *load(EmitModule *m, uint32_t reg)
{
    return CODE(m, global_load_b32, V(reg), V(0), NO_OPERAND, S(0));
}

static EmitInst *store(EmitModule *m, uint32_t reg)
{
    return CODE(m, global_store_b32, V(0), V(reg), S(0));
}

static void use(EmitModule *m, uint32_t reg)
{
    CODE(m, v_mov_b32, V(20), V(reg));
}

static void a_wait_leaves_later_loads_in_flight(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    for (uint32_t reg = 1; reg <= 3; reg++)
        load(m, reg);
    store(m, 0);
    use(m, 2), use(m, 1), use(m, 3);
    CHECK_HAS(code_finish(m),
              "s[0:1]; s_waitcnt vmcnt(1); v_mov_b32_e32 v20, v2; v_mov_b32_e32 v20, v1; s_waitcnt vmcnt(0)");
}

static void a_join_takes_the_lowest_count(void)
{
    EmitModule *m = code_begin(&arena, "gfx1200");
    load(m, 1), load(m, 2);
    code_add_branch(m, ISA_s_cbranch_execz, 0);
    load(m, 3);
    code_add_label(m, 0);
    use(m, 1);
    CHECK_HAS(code_finish(m), "s_wait_loadcnt 1; v_mov");
}

static void only_gfx12_waits_between_two_loads_of_a_register(void)
{
    for (int is_gfx12 = 0; is_gfx12 < 2; is_gfx12++) {
        EmitModule *m = code_begin(&arena, is_gfx12 ? "gfx1200" : "gfx1100");
        load(m, 1), load(m, 1);
        CHECK_EQ(strstr(code_finish(m), "s_wait") != NULL, is_gfx12);
    }
}

static void scalar_loads_are_awaited_before_a_loop(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    CODE(m, s_load_b32, S(4), S(0));
    code_add_label(m, 0);
    CODE(m, ds_load_b32, V(1), V(0));
    CODE(m, ds_load_b32, V(2), V(0));
    CODE(m, v_add_nc_u32, V(3), S(4), V(1));
    code_add_branch(m, ISA_s_cbranch_scc0, 0);
    const char *text = code_finish(m);
    CHECK_HAS(text, "s_waitcnt lgkmcnt(0); ds_load_b32 v1");
    CHECK_HAS(text, "s_waitcnt lgkmcnt(1); v_add");
}

static void a_barrier_waits_only_for_what_others_can_see(void)
{
    EmitModule *m = code_begin(&arena, "gfx1100");
    load(m, 1)->access = EMIT_INVARIANT;
    CODE(m, scratch_store_b32, V(0), V(0));
    CODE(m, ds_store_b32, V(0), V(0));
    code_add_pseudo(m, EMIT_BARRIER);
    store(m, 0);
    CHECK_HAS(code_finish(m), "v0; s_waitcnt lgkmcnt(0); s_barrier; global_store");
}

static void a_barrier_invalidates_if_a_store_can_precede_it(void)
{
    EmitModule *m = code_begin(&arena, "gfx1200");
    code_add_label(m, 0);
    code_add_pseudo(m, EMIT_BARRIER);
    load(m, 1), store(m, 0);
    code_add_branch(m, ISA_s_cbranch_scc0, 0);
    CHECK_HAS(
        code_finish(m),
        "s_wait_loadcnt 0; s_wait_storecnt 0; s_barrier_signal -1; s_barrier_wait 0xffff; global_inv scope:SCOPE_SE");
}

static const char *fenced_store(const char *processor, EmitScope scope)
{
    EmitModule *m = code_begin(&arena, processor);
    store(m, 0);
    code_add_pseudo(m, EMIT_FENCE)->scope = (uint8_t)scope;
    return code_finish(m);
}

static void fences_follow_their_scope(void)
{
    CHECK_LACKS(fenced_store("gfx1100", EMIT_SCOPE_WAVE), ";");
    CHECK_HAS(fenced_store("gfx1100", EMIT_SCOPE_BLOCK), "; s_waitcnt_vscnt null, 0; buffer_gl0_inv");
    CHECK_HAS(fenced_store("gfx1100", EMIT_SCOPE_DEVICE), "; s_waitcnt_vscnt null, 0; buffer_gl1_inv; buffer_gl0_inv");
    CHECK_HAS(fenced_store("gfx1200", EMIT_SCOPE_DEVICE), "]; s_wait_storecnt 0; global_inv scope:SCOPE_DEV");
    CHECK_HAS(fenced_store("gfx1200", EMIT_SCOPE_SYSTEM),
              "global_wb scope:SCOPE_SYS; s_wait_storecnt 0; global_inv scope:SCOPE_SYS");
}

static const char *volatile_copy(const char *processor)
{
    EmitModule *m = code_begin(&arena, processor);
    load(m, 1)->access = EMIT_VOLATILE;
    load(m, 2);
    store(m, 1)->access = EMIT_VOLATILE;
    return code_finish(m);
}

static void volatile_accesses_bypass_caches_and_finish_at_once(void)
{
    CHECK_TEXT(volatile_copy("gfx1100"),
               "global_load_b32 v1, v0, s[0:1] glc dlc; s_waitcnt vmcnt(0); global_load_b32 v2, v0, s[0:1]; "
               "global_store_b32 v0, v1, s[0:1] dlc; s_waitcnt_vscnt null, 0");
    CHECK_TEXT(volatile_copy("gfx1200"),
               "global_load_b32 v1, v0, s[0:1] scope:SCOPE_SYS; s_wait_loadcnt 0; global_load_b32 v2, v0, s[0:1]; "
               "s_wait_loadcnt 0; global_store_b32 v0, v1, s[0:1] scope:SCOPE_SYS; s_wait_storecnt 0");
}

static const char *reciprocal_used_after(const char *processor, unsigned valus)
{
    EmitModule *m = code_begin(&arena, processor);
    CODE(m, v_rcp_f32, V(1), V(0));
    while (valus--)
        use(m, 0);
    use(m, 1);
    return code_finish(m);
}

static void a_transcendental_is_unsafe_for_five_valus(void)
{
    CHECK_HAS(reciprocal_used_after("gfx1100", 5), "s_waitcnt_depctr 0xfff; v_mov_b32_e32 v20, v1");
    CHECK_LACKS(reciprocal_used_after("gfx1100", 6), "s_wait");
    CHECK_LACKS(reciprocal_used_after("gfx1150", 0), "s_wait");
}

static void gfx12_waits_only_for_sgprs_that_a_valu_has_read(void)
{
    EmitModule *m = code_begin(&arena, "gfx1200");
    for (uint32_t reg = 4; reg < 6; reg++) {
        CODE(m, s_mov_b32, S(reg), K(1));
        CODE(m, v_mov_b32, V(1), S(reg));
    }
    CHECK_TEXT(code_finish(m),
               "s_mov_b32 s4, 1; v_mov_b32_e32 v1, s4; s_mov_b32 s5, 1; s_wait_alu 0xfffe; v_mov_b32_e32 v1, s5");
}

static void add_random_instruction(EmitModule *m, uint64_t *seed)
{
    uint32_t a = random_below(seed, 6), b = random_below(seed, 6), c = random_below(seed, 6);
    Operand mask = c % 2 ? VCC : S(4 + b);
    switch (random_below(seed, 24)) {
    case 0:
    case 1: CODE(m, global_load_b32, V(a), V(b), NO_OPERAND, S(0)); break;
    case 2: CODE(m, global_store_b32, V(a), V(b), S(0)); break;
    case 3: CODE(m, global_atomic_add_u32, V(c), V(a), V(b), S(0)); break;
    case 4: CODE(m, ds_load_b64, V(a), V(b)); break;
    case 5: CODE(m, ds_store_b32, V(a), V(b)); break;
    case 6: CODE(m, s_load_b32, S(4 + a), S(0))->access = EMIT_INVARIANT; break;
    case 7: CODE(m, flat_load_b32, V(a), V(b)); break;
    case 8: CODE(m, scratch_load_b32, V(a)); break;
    case 9:
    case 10: CODE(m, v_rcp_f32, V(a), V(b)); break;
    case 11:
    case 12: CODE(m, v_cmp_lt_f32, mask, V(a), V(b)); break;
    case 13:
    case 14: CODE(m, v_cndmask_b32, V(a), V(b), V(c), mask); break;
    case 15: CODE(m, s_and_b32, S(4 + a), S(4 + b), mask); break;
    case 16: CODE(m, s_mov_b32, mask, K(a)); break;
    case 17: CODE(m, v_cmpx_eq_u32, V(a), V(b)); break;
    case 18: CODE(m, v_permlanex16_b32, V(a), V(b), K(0), K(0)); break;
    case 19: CODE(m, v_wmma_f32_16x16x16_f16, V(8 + a % 2 * 8), V(16 - a % 2 * 8), V(24), K(0)); break;
    default: CODE(m, v_add_f32, V(a), c % 2 ? V(c) : S(4 + c), V(b)); break;
    }
}

static void add_random_control(EmitModule *m, uint64_t *seed, uint32_t labels)
{
    static const IsaOp branches[] = {ISA_s_branch, ISA_s_cbranch_scc0, ISA_s_cbranch_vccz, ISA_s_cbranch_execz};
    switch (random_below(seed, 10)) {
    case 0: code_add_pseudo(m, EMIT_BARRIER); break;
    case 1: code_add_pseudo(m, EMIT_FENCE)->scope = (uint8_t)random_below(seed, 4); break;
    case 2: store(m, 0)->access = EMIT_VOLATILE; break;
    case 3: CODE(m, s_swappc_b64, S(30), S(4)); break;
    case 4: code_add_pseudo(m, EMIT_ADDRESS)->isa.dst[0] = operand_sgpr(4, 2); break;
    default: code_add_branch(m, branches[random_below(seed, 4)], random_below(seed, labels)); break;
    }
}

static const char *audit(const EmitModule *m, const uint8_t *bytes)
{
    AuditInput input = emit_audit_input(m, 0, &arena);
    input.bytes = bytes;
    return audit_function(&arena, input);
}

static EmitModule *begin_random(uint64_t seed)
{
    static const char *const processors[] = {"gfx1100", "gfx1150", "gfx1200"};
    arena_reset(&arena);
    EmitModule *m = code_begin(&arena, processors[seed % 3]);
    code_options()->verify = false;
    code_options()->optimise = seed % 2;
    return m;
}

static void the_audit_accepts_random_control_flow(void)
{
    enum { LABELS = 6 };
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        EmitModule *m = begin_random(round);
        m->functions.items[0].is_kernel = round % 5;
        for (uint32_t label = 0; label < LABELS; label++) {
            code_add_label(m, label);
            for (uint32_t count = random_below(&seed, 12); count; count--)
                random_below(&seed, 6) ? add_random_instruction(m, &seed) : add_random_control(m, &seed, LABELS);
        }
        round % 5 ? CODE(m, s_endpgm, NO_OPERAND) : CODE(m, s_setpc_b64, S(30));
        code_encode(m);
        const char *finding = audit(m, (const uint8_t *)m->object.text.data);
        CHECK_MSG(!finding, "round %d: %s", (int)round, finding);
    }
}

/* So the passes add no wait in vain, and the audit misses none. Left out are flat loads and a SALU's reads,
 * around which we are more careful than it demands. */
static void the_audit_rejects_straight_code_without_any_one_wait(void)
{
    unsigned deleted = 0;
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        EmitModule *m = begin_random(round);
        EmitCode *code = &m->functions.items[0].code;
        while (code->count < 40) {
            add_random_instruction(m, &seed);
            code->count -= VEC_LAST(code).isa.op == ISA_flat_load_b32 || VEC_LAST(code).isa.op == ISA_s_and_b32;
        }
        code_encode(m);
        IsaDecoder decoder;
        IsaInst inst[2];
        isa_decoder_init(&decoder, m->object.processor);
        const uint8_t *bytes = (const uint8_t *)m->object.text.data;
        for (size_t at = 0, size; (size = isa_decode(&decoder, bytes + at, m->object.text.size - at, inst));
             at += size) {
            if (strncmp(isa_info(inst->op)->name, "s_wait", 6) != 0 && inst->op != ISA_v_nop)
                continue;
            uint8_t *damaged = arena_copy(&arena, bytes, m->object.text.size);
            memcpy(damaged + at, (uint8_t[]){0, 0, 0x80, 0xbf}, 4);
            CHECK_MSG(audit(m, damaged), "round %d: %s at 0x%zx is not missed", (int)round, isa_info(inst->op)->name,
                      at);
            deleted++;
        }
    }
    CHECK(deleted > 1000);
}

int main(void)
{
    RUN(a_wait_leaves_later_loads_in_flight);
    RUN(a_join_takes_the_lowest_count);
    RUN(only_gfx12_waits_between_two_loads_of_a_register);
    RUN(scalar_loads_are_awaited_before_a_loop);
    RUN(a_barrier_waits_only_for_what_others_can_see);
    RUN(a_barrier_invalidates_if_a_store_can_precede_it);
    RUN(fences_follow_their_scope);
    RUN(volatile_accesses_bypass_caches_and_finish_at_once);
    RUN(a_transcendental_is_unsafe_for_five_valus);
    RUN(gfx12_waits_only_for_sgprs_that_a_valu_has_read);
    RUN(the_audit_accepts_random_control_flow);
    RUN(the_audit_rejects_straight_code_without_any_one_wait);
    arena_free(&arena);
    return check_status();
}
