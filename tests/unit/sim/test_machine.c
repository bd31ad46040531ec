/* Dispatches: the initial state, faults, progress, threads, and safety against any code. */
#include "target/isa/codec.h"
#include "tests/support/check.h"
#include "tests/support/rig.h"
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

static void store_word(Rig *rig, Operand value, int index)
{
    ALU(rig, v_mov_b32, V(20), K(0));
    ALU(rig, v_mov_b32, V(21), value);
    EMIT(rig, global_store_b32, .src = {V(20), V(21), S2(0)}, .imm = 4 * index);
}

static void add_to_word(Rig *rig, Operand value, int index)
{
    ALU(rig, v_mov_b32, V(20), K(0));
    ALU(rig, v_mov_b32, V(21), value);
    EMIT(rig, global_atomic_add_u32, .src = {V(20), V(21), S2(0)}, .imm = 4 * index);
}

static void spin_until_word_reaches(Rig *rig, uint32_t value)
{
    ALU(rig, v_mov_b32, V(20), K(0));
    unsigned top = rig->words;
    EMIT(rig, global_atomic_or_b32, .dst = {V(21)}, .src = {V(20), V(20), S2(0)});
    ALU(rig, v_cmp_lt_u32, S(SGPR_VCC), V(21), K(value));
    rig_branch_back(rig, ISA_s_cbranch_vccnz, top);
}

/* On one thread the last wave of the last block stores last. That block is cut short in X. */
static void waves_start_as_the_descriptor_says(void)
{
    for (unsigned is_gfx12 = 0; is_gfx12 < 2; is_gfx12++) {
        Rig *rig = rig_create(is_gfx12 ? "gfx1200" : "gfx1100", 1);
        memcpy(rig->dispatch.grid, (uint32_t[]){11, 9, 12}, sizeof rig->dispatch.grid);
        memcpy(rig->dispatch.block, (uint32_t[]){6, 3, 3}, sizeof rig->dispatch.block);
        store_word(rig, V(0), 0);
        store_word(rig, S(SGPR_EXEC), 1);
        store_word(rig, S(is_gfx12 ? SGPR_TTMP0 + 9 : 2), 2);
        store_word(rig, S(is_gfx12 ? SGPR_TTMP0 + 7 : 4), 3);
        store_word(rig, V(1), 4);
        store_word(rig, S(9), 5);
        EMIT(rig, ds_load_b32, .dst = {V(1)}, .src = {V(20)});
        store_word(rig, V(1), 6);
        EMIT(rig, scratch_load_b32, .dst = {V(1)});
        store_word(rig, V(1), 7);
        CHECK_EQ(rig_run(rig), SIM_OK);
        CHECK_EQ(rig->rows[0][0], 4 | 2 << 10 | 2 << 20);
        CHECK_EQ(rig->rows[0][1], low_mask(45 - 32));
        CHECK_EQ(rig->rows[0][2], 1);
        CHECK_EQ(rig->rows[0][3], is_gfx12 ? 3 << 16 | 2 : 3);
        for (unsigned undefined = 4; undefined < 8; undefined++)
            CHECK(rig->rows[0][undefined] > 1 << 24);
        rig_destroy(rig);
    }
}

static void expect(Rig *rig, SimStatus status, const char *text)
{
    CHECK_EQ(rig_run(rig), status);
    CHECK_MSG(strstr(rig->fault.text, text), "'%s' lacks '%s'", rig->fault.text, text);
}

static void faults_say_what_and_where(void)
{
    Rig *rig = rig_create("gfx1200", 1);
    ALU(rig, v_lshlrev_b32, V(1), K(2), V(0));
    unsigned word = rig->words;
    EMIT(rig, global_store_b32, .src = {V(1), V(1), S2(0)}, .imm = sizeof rig->rows - 22);
    expect(rig, SIM_BAD_ADDRESS, "runs past the end of its allocation, in block (0,0,0), thread (5,0,0)");
    CHECK_EQ(rig->fault.pc, (uintptr_t)&rig->code[word]);
    EMIT(rig, flat_load_b32, .dst = {V(1)}, .src = {V2(2)});
    expect(rig, SIM_BAD_ADDRESS, "is in no allocation");
    EMIT(rig, s_getpc_b64, .dst = {S2(4)});
    EMIT(rig, global_store_b8, .src = {V(0), V(0), S2(4)});
    expect(rig, SIM_BAD_ADDRESS, "protected");
    EMIT(rig, ds_store_b8, .src = {V(0), V(0)}, .imm = 1000);
    expect(rig, SIM_BAD_ADDRESS, "offset 1024, outside the 1024 bytes of the block's shared memory");
    EMIT(rig, scratch_store_b64, .src = {NO_OPERAND, V2(0)}, .imm = 60);
    expect(rig, SIM_STACK_OVERFLOW, "64 bytes of the thread's stack");
    EMIT(rig, ds_add_u32, .src = {V(0), V(0)});
    expect(rig, SIM_MISALIGNED, "thread (1,0,0)");
    ALU(rig, v_mov_b32, V(32), K(0));
    expect(rig, SIM_ILLEGAL_INSTRUCTION, "v32");
    rig->code[rig->words++] = 0xffffffff;
    expect(rig, SIM_ILLEGAL_INSTRUCTION, "0xffffffff");
    EMIT(rig, s_setpc_b64, .src = {S2(0)});
    expect(rig, SIM_BAD_ADDRESS, "no code");
    EMIT(rig, s_barrier_wait, .imm = UINT16_MAX);
    expect(rig, SIM_ILLEGAL_INSTRUCTION, "barrier");
    EMIT(rig, s_trap, .imm = 2);
    expect(rig, SIM_TRAP, "trapped");
    rig->dispatch.block[1] = 33;
    expect(rig, SIM_BAD_DISPATCH, "1024 threads");
    rig->descriptor->properties &= ~KD_WAVE32;
    expect(rig, SIM_BAD_DESCRIPTOR, "32 lanes");
    rig->dispatch.descriptor = 64;
    expect(rig, SIM_BAD_DESCRIPTOR, "not in mapped memory");
    rig_destroy(rig);
}

static void regions_cannot_overlap(void)
{
    char bytes[64];
    Sim *sim = sim_create(processor_named("gfx1100"), 1);
    CHECK(sim_map(sim, bytes + 16, 16, SIM_READ));
    CHECK(!sim_map(sim, bytes, 17, SIM_READ) && !sim_map(sim, bytes + 31, 2, SIM_EXECUTE));
    CHECK(!sim_map(sim, bytes, 64, SIM_READ) && !sim_map(sim, bytes, 0, SIM_READ));
    CHECK(sim_map(sim, bytes, 16, SIM_EXECUTE) && sim_map(sim, bytes + 32, 1, SIM_READ));
    CHECK(!sim_unmap(sim, bytes + 17) && sim_unmap(sim, bytes + 16) && !sim_unmap(sim, bytes + 16));
    sim_destroy(sim);
}

static void flat_addresses_reach_each_memory(void)
{
    Rig *rig = rig_create("gfx1100", 1);
    rig_begin_with_rows(rig);
    EMIT(rig, ds_store_b32, .src = {V(31), V(0)}, .imm = 8);
    EMIT(rig, scratch_store_b32, .src = {NO_OPERAND, V(31)}, .imm = 8);
    for (unsigned is_private = 0; is_private < 2; is_private++) {
        ALU(rig, s_mov_b64, S2(4), S2(is_private ? SGPR_PRIVATE_BASE : SGPR_SHARED_BASE));
        ALU(rig, v_mov_b32, V(4), is_private ? K(0) : V(31));
        ALU(rig, v_mov_b32, V(5), S(5));
        EMIT(rig, flat_load_b32, .dst = {V(1 + is_private)}, .src = {V2(4)}, .imm = 8);
    }
    CHECK_EQ(rig_run_with_rows(rig), SIM_OK);
    CHECK(rig->rows[1][9] == 9 && rig->rows[2][9] == 36);
    rig_destroy(rig);
}

static void a_barrier_waits_for_the_waves_that_have_not_ended(void)
{
    for (unsigned is_gfx12 = 0; is_gfx12 < 2; is_gfx12++) {
        Rig *rig = rig_create(is_gfx12 ? "gfx1200" : "gfx1100", 1);
        rig->dispatch.grid[0] = rig->dispatch.block[0] = 128;
        ALU(rig, v_cmp_lt_u32, S(SGPR_VCC), V(0), K(96));
        EMIT(rig, s_cbranch_vccnz, .imm = 1);
        EMIT(rig, s_endpgm, .imm = 0);
        add_to_word(rig, K(1), 0);
        rig_barrier(rig);
        EMIT(rig, global_load_b32, .dst = {V(1)}, .src = {V(20), NO_OPERAND, S2(0)});
        add_to_word(rig, V(1), 1);
        CHECK_EQ(rig_run(rig), SIM_OK);
        CHECK_EQ(rig->rows[0][1], 96 * 96);
        rig_destroy(rig);
    }
}

static void waves_that_wait_for_the_whole_grid_finish(void)
{
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        Rig *rig = rig_create("gfx1100", threads);
        rig->dispatch.block[0] = 64;
        rig->dispatch.grid[0] = 64 * 12;
        add_to_word(rig, K(1), 0);
        spin_until_word_reaches(rig, 64 * 12);
        CHECK_EQ(rig_run(rig), SIM_OK);
        rig_destroy(rig);
    }
}

/* One thread holds 3072 waves, so the last blocks need a helper. */
static void helpers_take_the_blocks_that_one_thread_cannot_hold(void)
{
    Rig *rig = rig_create("gfx1100", 2);
    rig->dispatch.block[0] = 1024;
    rig->dispatch.grid[0] = 1024 * 97;
    add_to_word(rig, K(1), 0);
    unsigned top = rig->words;
    EMIT(rig, s_sleep, .imm = 1);
    EMIT(rig, global_atomic_or_b32, .dst = {V(21)}, .src = {V(20), V(20), S2(0)});
    ALU(rig, v_cmp_lt_u32, S(SGPR_VCC), V(21), K(1024 * 97));
    rig_branch_back(rig, ISA_s_cbranch_vccnz, top);
    CHECK_EQ(rig_run(rig), SIM_OK);
    rig_destroy(rig);
}

static bool counts_its_threads(Rig *rig)
{
    rig->rows[0][0] = 0;
    return sim_run(rig->sim, &rig->dispatch, (TaskOrder){0}, &rig->fault) == SIM_OK &&
           rig->rows[0][0] == rig->dispatch.grid[0];
}

static void the_child_of_a_fork_does_without_helpers(void)
{
    Rig *rig = rig_create("gfx1100", 3);
    int status = 1;
    rig->dispatch.grid[0] = 32 * 20000;
    add_to_word(rig, K(1), 0);
    rig_load(rig);
    CHECK(counts_its_threads(rig));
    pid_t child = fork();
    if (!child) {
        bool has_counted = counts_its_threads(rig);
        rig_destroy(rig);
        _exit(!has_counted);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK(counts_its_threads(rig));
    rig_destroy(rig);
}

/* Every block adds to word 1, waits for its stores, and then counts itself in word 0. */
static void *watch_the_count(void *argument)
{
    Rig *rig = argument;
    for (uint32_t count = 0; count < rig->dispatch.grid[0];) {
        count = __atomic_load_n(&rig->rows[0][0], __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&rig->rows[0][1], __ATOMIC_SEQ_CST) < count)
            return NULL;
    }
    return rig;
}

static void additions_are_made_by_the_next_wait_for_stores(void)
{
    Rig *rig = rig_create("gfx1200", 1);
    pthread_t thread;
    void *result = NULL;
    rig->dispatch.grid[0] = 32 * 200000;
    add_to_word(rig, K(1), 1);
    EMIT(rig, s_wait_storecnt, .imm = 0);
    add_to_word(rig, K(1), 0);
    CHECK(!pthread_create(&thread, NULL, watch_the_count, rig));
    CHECK_EQ(rig_run(rig), SIM_OK);
    CHECK(!pthread_join(thread, &result) && result);
    rig_destroy(rig);
}

static void *dispatch_once(void *argument)
{
    Rig *rig = argument;
    SimFault fault;
    return sim_run(rig->sim, &rig->dispatch, (TaskOrder){0}, &fault) == SIM_OK ? rig : NULL;
}

static void overlapping_dispatches_lose_no_update(void)
{
    Rig *rig = rig_create("gfx1100", 2);
    pthread_t threads[3];
    rig->dispatch.grid[0] = 32000;
    add_to_word(rig, K(1), 0);
    rig_load(rig);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(!pthread_create(&threads[i], NULL, dispatch_once, rig));
    for (char byte = 0; byte < 100; byte++)
        CHECK(sim_map(rig->sim, &byte, 1, SIM_READ) && sim_unmap(rig->sim, &byte));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        CHECK(!pthread_join(threads[i], &result) && result);
    }
    CHECK_EQ(rig->rows[0][0], 32000 * COUNT_OF(threads));
    rig_destroy(rig);
}

static void an_endless_kernel_can_be_cancelled(void)
{
    Rig *rig = rig_create("gfx1100", 1);
    pthread_t thread;
    void *result = rig;
    add_to_word(rig, K(1), 0);
    rig_branch_back(rig, ISA_s_branch, rig->words);
    rig_load(rig);
    CHECK(!pthread_create(&thread, NULL, dispatch_once, rig));
    while (!__atomic_load_n(&rig->rows[0][0], __ATOMIC_RELAXED))
        sched_yield();
    sim_cancel(rig->sim);
    CHECK(!pthread_join(thread, &result) && !result);
    rig_destroy(rig);
}

/* Random words that decode, with every register either garbage or an address. Sanitizers make this test sharp. */
static void emit_random_instruction(Rig *rig, const IsaDecoder *decoder, uint64_t *seed)
{
    for (;;) {
        uint32_t *words = rig->code + rig->words;
        for (unsigned i = 0; i < ISA_MAX_WORDS; i++) {
            uint64_t bits = random_next(seed);
            words[i] = (uint32_t)(bits & (bits >> 32 | (i ? 0x11111111 : 0xffff0000)));
        }
        IsaInst inst[2];
        size_t size = isa_decode(decoder, (const uint8_t *)words, sizeof(uint32_t) * ISA_MAX_WORDS, inst);
        if (size && !isa_has(inst->op, ISA_BRANCHES | ISA_CALLS | ISA_NO_FALL_THROUGH) &&
            (size > 4 || !random_below(seed, 8))) {
            rig->words += (unsigned)size / 4;
            return;
        }
    }
}

static void no_code_harms_the_host(void)
{
    uint64_t seed = 1;
    for (unsigned is_gfx12 = 0; is_gfx12 < 2; is_gfx12++) {
        Rig *rig = rig_create(is_gfx12 ? "gfx1200" : "gfx1151", 1);
        IsaDecoder decoder;
        unsigned finished = 0;
        isa_decoder_init(&decoder, rig->processor);
        rig->descriptor->rsrc1 |= 31;
        for (unsigned round = 0; round < 3000; round++) {
            sim_set_translation(rig->sim, round % 2 ? SIM_TRANSLATE_ALWAYS : SIM_TRANSLATE_NEVER);
            for (unsigned i = 0; i < 6; i++)
                ALU(rig, v_mov_b32, V(i), i < 2 ? S(i) : K(random_next(&seed) >> (32 + random_below(&seed, 32))));
            for (unsigned i = 0; i < 6; i++)
                emit_random_instruction(rig, &decoder, &seed);
            SimStatus status = rig_run(rig);
            CHECK((status == SIM_OK) == !rig->fault.text[0]);
            finished += status == SIM_OK;
        }
        CHECK(finished > 300 && finished < 3000);
        rig_destroy(rig);
    }
}

int main(void)
{
    RUN(waves_start_as_the_descriptor_says);
    RUN(faults_say_what_and_where);
    RUN(regions_cannot_overlap);
    RUN(flat_addresses_reach_each_memory);
    RUN(a_barrier_waits_for_the_waves_that_have_not_ended);
    RUN(waves_that_wait_for_the_whole_grid_finish);
    RUN(helpers_take_the_blocks_that_one_thread_cannot_hold);
    RUN(the_child_of_a_fork_does_without_helpers);
    RUN(additions_are_made_by_the_next_wait_for_stores);
    RUN(overlapping_dispatches_lose_no_update);
    RUN(an_endless_kernel_can_be_cancelled);
    RUN(no_code_harms_the_host);
    return check_status();
}
