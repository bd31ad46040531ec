/* Each wait and hazard by hand, with and without its cure, before both of its judges: the isa check and the audit. */
#include "back/audit/audit.h"
#include "target/isa/counters.h"
#include "tests/support/check.h"
#include "tests/support/rig.h"

#include <math.h>
#include <stdlib.h>

#define V8(reg) operand_vgpr(reg, 8)

typedef void Writer(Rig *rig, bool is_cured);

static void wait_for(Rig *rig, bool is_cured, unsigned counter, uint8_t limit)
{
    IsaInst insts[COUNTER_COUNT];
    CounterWait wait = COUNTER_WAIT_NONE;
    wait.limit[counter] = limit;
    if (is_cured && counter_wait_instructions(rig->processor->generation, wait, insts))
        rig_emit(rig, insts[0]);
}

static void wait_for_alu(Rig *rig, bool is_cured, int32_t field)
{
    if (is_cured)
        EMIT(rig, s_waitcnt_depctr, .imm = DEPCTR_NO_WAIT ^ field);
}

static void load(Rig *rig, uint32_t reg)
{
    EMIT(rig, global_load_b32, .dst = {V(reg)}, .src = {V(31), NO_OPERAND, S2(0)});
}

static void store(Rig *rig, uint8_t cache)
{
    EMIT(rig, global_store_b32, .src = {V(31), V(0), S2(0)}, .cache = cache);
}

static void read_of_a_load(Rig *rig, bool is_cured)
{
    load(rig, 1), load(rig, 2);
    wait_for(rig, true, COUNTER_LOAD, is_cured ? 1 : 2);
    ALU(rig, v_mov_b32, V(3), V(1));
}

static void write_over_a_load(Rig *rig, bool is_cured)
{
    EMIT(rig, ds_load_b32, .dst = {V(1)}, .src = {V(31)});
    wait_for(rig, is_cured, COUNTER_LDS, 0);
    ALU(rig, v_mov_b32, V(1), K(0));
}

static void two_loads_of_one_register(Rig *rig, bool is_cured)
{
    load(rig, 1);
    wait_for(rig, is_cured, COUNTER_LOAD, 0);
    load(rig, 1);
}

static void flat_load_on_one_counter(Rig *rig, bool is_cured)
{
    ALU(rig, v_mov_b32, V(2), S(0));
    ALU(rig, v_mov_b32, V(3), S(1));
    EMIT(rig, flat_load_b32, .dst = {V(1)}, .src = {V2(2)});
    wait_for(rig, true, COUNTER_LOAD, 0);
    wait_for(rig, is_cured, COUNTER_LDS, 0);
    ALU(rig, v_mov_b32, V(3), V(1));
}

static void scalar_loads_out_of_order(Rig *rig, bool is_cured)
{
    EMIT(rig, s_load_b32, .dst = {S(20)}, .src = {S2(0)});
    EMIT(rig, s_load_b32, .dst = {S(21)}, .src = {S2(0)});
    wait_for(rig, true, COUNTER_SCALAR, is_cured ? 0 : 1);
    ALU(rig, s_mov_b32, S(22), S(20));
}

static void store_past_a_scalar_load(Rig *rig, bool is_cured)
{
    EMIT(rig, s_load_b32, .dst = {S(20)}, .src = {S2(0)});
    wait_for(rig, is_cured, COUNTER_SCALAR, 0);
    store(rig, 0);
}

static void store_past_a_barrier(Rig *rig, bool is_cured)
{
    store(rig, 0);
    wait_for(rig, is_cured, COUNTER_STORE, 0);
    rig_barrier(rig);
}

static void shared_load_past_a_barrier(Rig *rig, bool is_cured)
{
    EMIT(rig, ds_load_b32, .dst = {V(1)}, .src = {V(31)});
    wait_for(rig, is_cured, COUNTER_LDS, 0);
    rig_barrier(rig);
}

static void early_system_store(Rig *rig, bool is_cured)
{
    load(rig, 1);
    wait_for(rig, is_cured, COUNTER_LOAD, 0);
    store(rig, CACHE_SCOPE_SYSTEM << CACHE_SCOPE_SHIFT);
}

static void few_preloaded_sgprs(Rig *rig, bool is_cured)
{
    rig->descriptor->rsrc2 -= is_cured ? 0 : 1 << RSRC2_USER_SGPR_SHIFT;
}

static void early_use_of_a_transcendental(Rig *rig, bool is_cured)
{
    ALU(rig, v_rcp_f32, V(1), V(0));
    for (int i = 0; i < 5 + is_cured; i++)
        ALU(rig, v_mov_b32, V(2), V(0));
    ALU(rig, v_mov_b32, V(2), V(1));
}

static void overlapping_multiply_add(Rig *rig, bool is_cured)
{
    EMIT(rig, v_mad_u64_u32, .dst = {V2(is_cured ? 4 : 2), S(SGPR_NULL)}, .src = {V(0), V(1), V2(2)});
}

static void permlane_after_cmpx(Rig *rig, bool is_cured)
{
    EMIT(rig, v_cmpx_eq_u32, .src = {V(0), V(0)});
    if (is_cured)
        ALU(rig, v_mov_b32, V(0), V(0));
    ALU(rig, v_permlanex16_b32, V(1), V(0), K(0), K(0), V(1));
}

static void chained_matrix_products(Rig *rig, bool is_cured)
{
    ALU(rig, v_wmma_f32_16x16x16_f16, V8(8), V8(0), V8(0), V8(8));
    if (is_cured)
        EMIT(rig, v_nop, .imm = 0);
    ALU(rig, v_wmma_f32_16x16x16_f16, V8(16), V8(8), V8(0), V8(16));
}

static void reread_after_a_salu(Rig *rig, bool is_cured)
{
    ALU(rig, v_mov_b32, V(1), S(21));
    ALU(rig, s_mov_b32, S(20), K(1));
    wait_for_alu(rig, is_cured, DEPCTR_SA_SDST);
    ALU(rig, s_mov_b32, S(22), S(20));
}

static void reread_of_vcc(Rig *rig, bool is_cured)
{
    ALU(rig, v_mov_b32, V(1), S(SGPR_VCC));
    ALU(rig, v_cmp_eq_u32, S(SGPR_VCC), V(0), V(1));
    wait_for_alu(rig, true, is_cured ? DEPCTR_VA_VCC : DEPCTR_VA_SDST);
    ALU(rig, v_cndmask_b32, V(1), V(0), V(1), S(SGPR_VCC));
}

static void carrying_scratch_address(Rig *rig, bool is_cured)
{
    ALU(rig, v_mov_b32, V(1), K(is_cured ? 4 : 3));
    ALU(rig, s_mov_b32, S(20), K(1));
    EMIT(rig, scratch_store_b8, .src = {V(1), V(0), is_cured ? NO_OPERAND : S(20)});
}

static void negative_scratch_address(Rig *rig, bool is_cured)
{
    ALU(rig, v_mov_b32, V(1), K(is_cured ? 4 : (uint32_t)-4));
    EMIT(rig, scratch_store_b32, .src = {V(1), V(0)}, .imm = 8);
}

static void unsigned_program_counter(Rig *rig, bool is_cured)
{
    EMIT(rig, s_getpc_b64, .dst = {S2(20)});
    if (is_cured)
        ALU(rig, s_sext_i32_i16, S(21), S(21));
    ALU(rig, s_addc_u32, S(21), S(21), K(0));
    ALU(rig, s_mov_b32, S(22), S(21));
}

static void trap_that_falls_through(Rig *rig, bool is_cured)
{
    EMIT(rig, s_trap, .imm = 2);
    if (is_cured)
        EMIT(rig, s_sendmsg_rtn_b32, .dst = {S(0)}, .imm = 128);
}

static void long_clause(Rig *rig, bool is_cured)
{
    EMIT(rig, s_clause, .imm = 32 - is_cured);
    for (int i = 0; i < 33; i++)
        store(rig, 0);
}

static void mixed_clause(Rig *rig, bool is_cured)
{
    EMIT(rig, s_clause, .imm = 1);
    load(rig, 1);
    is_cured ? load(rig, 2) : store(rig, 0);
}

static void hasty_deallocation(Rig *rig, bool is_cured)
{
    if (is_cured)
        EMIT(rig, s_nop, .imm = 0);
    EMIT(rig, s_sendmsg, .imm = 3);
}

static void scalar_transcendental_into_vcc(Rig *rig, bool is_cured)
{
    ALU(rig, v_s_rcp_f32, S(is_cured ? 20 : SGPR_VCC), S(0));
}

static const struct {
    Writer *write;
    const char *processor, *spared; /* the second, if any, needs no cure */
    const char *complaint;
    bool depends_on_values;
} flaws[] = {
    {read_of_a_load, "gfx1100", NULL, "does not wait for 'global_load_b32 v1", false},
    {read_of_a_load, "gfx1200", NULL, "does not wait for 'global_load_b32 v1", false},
    {write_over_a_load, "gfx1100", NULL, "does not wait for 'ds_load", false},
    {two_loads_of_one_register, "gfx1200", "gfx1100", "does not wait for", false},
    {flat_load_on_one_counter, "gfx1200", NULL, "does not wait for 'flat_load", false},
    {scalar_loads_out_of_order, "gfx1100", NULL, "does not wait for 's_load_b32 s20", false},
    {store_past_a_scalar_load, "gfx1100", NULL, "'s_load_b32 s20", false},
    {store_past_a_barrier, "gfx1100", NULL, "does not wait for 'global_store", false},
    {shared_load_past_a_barrier, "gfx1200", NULL, "does not wait for 'ds_load", false},
    {early_system_store, "gfx1200", NULL, "does not wait for 'global_load", false},
    {few_preloaded_sgprs, "gfx1100", "gfx1101", "fewer than 16 SGPRs", false},
    {early_use_of_a_transcendental, "gfx1103", "gfx1150", "comes too soon after 'v_rcp", false},
    {overlapping_multiply_add, "gfx1100", "gfx1200", "overwrites one of its sources", false},
    {permlane_after_cmpx, "gfx1200", NULL, "needs a VALU between it and 'v_cmpx", false},
    {chained_matrix_products, "gfx1100", NULL, "needs a VALU between it and 'v_wmma", false},
    {reread_after_a_salu, "gfx1200", "gfx1100", "needs an s_wait_alu after 's_mov", false},
    {reread_of_vcc, "gfx1200", "gfx1100", "needs an s_wait_alu after 'v_cmp", false},
    {carrying_scratch_address, "gfx1150", "gfx1200", "address registers", false},
    {negative_scratch_address, "gfx1100", "gfx1200", "negative address register", true},
    {unsigned_program_counter, "gfx1200", "gfx1100", "needs the sign extended", false},
    {trap_that_falls_through, "gfx1100", "gfx1200", "may fall through", false},
    {long_clause, "gfx1100", NULL, "is too long", false},
    {mixed_clause, "gfx1200", NULL, "s_clause", false},
    {hasty_deallocation, "gfx1100", NULL, "needs an s_nop", false},
    {scalar_transcendental_into_vcc, "gfx1200", NULL, "must not write VCC", false},
};

typedef struct {
    const char *running, *audit; /* empty if nothing was found */
} Verdicts;

static Arena arena;

static const char *audit(const Rig *rig)
{
    uint8_t *accesses = arena_alloc(&arena, rig->words + 1);
    memset(accesses, AUDIT_SHARED, rig->words);
    const char *finding = audit_descriptor(rig->processor, rig->descriptor->rsrc2);
    if (!finding)
        finding = audit_function(&arena, (AuditInput){rig->processor, (const uint8_t *)rig->code,
                                                      (size_t)4 * rig->words, .is_kernel = true, .accesses = accesses});
    return finding ? finding : "";
}

static Verdicts judge(const char *processor, Writer *write, bool is_cured)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    Monitor *monitor = monitor_create(MONITOR_ISA, out);
    Rig *rig = rig_create_monitored(processor, 1, monitor);
    rig->descriptor->rsrc2 += 11 << RSRC2_USER_SGPR_SHIFT;
    ALU(rig, v_lshlrev_b32, V(31), K(2), V(0));
    write(rig, is_cured);
    Verdicts verdicts = {.audit = audit(rig)};
    CHECK_EQ(rig_run(rig), write == trap_that_falls_through ? SIM_TRAP : SIM_OK);
    rig_destroy(rig);
    monitor_destroy(monitor);
    fclose(out);
    verdicts.running = arena_text(&arena, text, size);
    free(text);
    return verdicts;
}

static void each_flaw_is_found(void)
{
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        Verdicts verdicts = judge(flaws[i].processor, flaws[i].write, false);
        CHECK_MSG(strstr(verdicts.running, flaws[i].complaint), "row %zu: the check says \"%s\"", i, verdicts.running);
        CHECK_MSG(flaws[i].depends_on_values || strstr(verdicts.audit, flaws[i].complaint),
                  "row %zu: the audit says \"%s\"", i, verdicts.audit);
    }
}

static void cured_code_and_spared_processors_raise_nothing(void)
{
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        for (int is_spared = 0; is_spared <= (flaws[i].spared != NULL); is_spared++) {
            Verdicts verdicts = judge(is_spared ? flaws[i].spared : flaws[i].processor, flaws[i].write, !is_spared);
            CHECK_MSG(!*verdicts.running && !*verdicts.audit, "row %zu: %s%s", i, verdicts.running, verdicts.audit);
        }
    }
}

static void reciprocals_vary_within_one_ulp(void)
{
    Monitor *monitor = monitor_create(MONITOR_ISA, stderr);
    Rig *rig = rig_create_monitored("gfx1150", 1, monitor);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++)
        rig->rows[1][lane] = float_to_bits((float)((lane >> 1) + 1));
    rig_begin_with_rows(rig);
    wait_for(rig, true, COUNTER_LOAD, 0);
    ALU(rig, v_rcp_f32, V(2), V(1));
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    unsigned not_nearest = 0;
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        double exact = 1.0 / float_from_bits(rig->rows[1][lane]);
        float got = float_from_bits(rig->rows[2][lane]);
        CHECK(nextafterf(got, 0) < exact && exact < nextafterf(got, 2));
        CHECK_EQ(rig->rows[2][lane], rig->rows[2][lane ^ 1]);
        not_nearest += got != (float)exact;
    }
    CHECK(not_nearest > 0 && not_nearest < WAVE_LANES);
    rig_destroy(rig);
    monitor_destroy(monitor);
}

int main(void)
{
    RUN(each_flaw_is_found);
    RUN(cured_code_and_spared_processors_raise_nothing);
    RUN(reciprocals_vary_within_one_ulp);
    arena_free(&arena);
    return check_status();
}
