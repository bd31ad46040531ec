/* Deletes the waits of compiled random kernels, one at a time. The isa check says whether the path that runs needed
 * that one, and then the audit, which follows all paths, must reject the code too. */
#include "back/emit/pass.h"
#include "driver/generate.h"
#include "target/isa/codec.h"
#include "tests/support/check.h"
#include "tests/support/legal.h"
#include "tests/support/machine_code.h"
#include "tests/support/random_program.h"

#include <inttypes.h>

enum { SEEDS = 80, DELETIONS_PER_FUNCTION = 40, OUTPUT_BYTES = PROGRAM_LANES * PROGRAM_OUTPUT_BYTES_PER_LANE };

static Arena arena, scratch;
static FILE *reports;
static unsigned deleted, needed, rejected;

static bool runs_cleanly(const EmitModule *code)
{
    static uint64_t memory[(OUTPUT_BYTES + PROGRAM_INPUT_BYTES) / 8];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(memory); i++)
        memory[i] = random_next(&seed);
    CodeLaunch launch = {memory,
                         sizeof memory,
                         {(uintptr_t)memory, (uintptr_t)memory + OUTPUT_BYTES, (uint32_t)seed, seed},
                         PROGRAM_LANES,
                         monitor_create(MONITOR_ISA, reports)};
    CHECK(code_launch(code, launch));
    bool is_clean = !monitor_errors(launch.monitor);
    monitor_destroy(launch.monitor);
    return is_clean;
}

static IndexVec find_waits(const EmitModule *code, HsacoFunction function)
{
    IndexVec offsets = {0};
    IsaDecoder decoder;
    IsaInst inst[2];
    isa_decoder_init(&decoder, code->object.processor);
    const uint8_t *text = (const uint8_t *)code->object.text.data;
    for (size_t at = function.offset, end = at + function.size, size;
         (size = isa_decode(&decoder, text + at, end - at, inst)); at += size)
        if (!strncmp(isa_info(inst->op)->name, "s_wait", strlen("s_wait")))
            VEC_PUSH(&arena, &offsets, (uint32_t)at);
    return offsets;
}

static void delete_wait(EmitModule *code, uint32_t function, uint32_t offset, uint64_t seed)
{
    static const uint8_t s_nop[4] = {0, 0, 0x80, 0xbf};
    char saved[4], *wait = code->object.text.data + offset;
    memcpy(saved, wait, sizeof saved);
    memcpy(wait, s_nop, sizeof s_nop);
    bool is_needed = !runs_cleanly(code),
         is_rejected = audit_function(&scratch, emit_audit_input(code, function, &scratch));
    CHECK_MSG(is_rejected || !is_needed, "seed %" PRIu64 ": the audit does without the wait at 0x%x", seed, offset);
    deleted++;
    needed += is_needed;
    rejected += is_rejected;
    memcpy(wait, saved, sizeof saved);
    arena_reset(&scratch);
}

static void the_audit_rejects_code_without_a_wait_that_a_run_needs(void)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++, arena_reset(&arena)) {
        uint64_t state = seed;
        const Processor *processor = processor_named(seed % 2 ? "gfx1100" : "gfx1200");
        IrModule *module = legal_module(&arena, random_program(&arena, &state), processor->name, true);
        Diags diags = {.sources = &(Sources){.arena = &arena}};
        Driver driver = {&arena, &diags, .options = {.optimise = true, .verify = true}};
        EmitModule code;
        if (!CHECK(generate_code(&driver, PHASE_MACHINE, module, processor, &code)) || !CHECK(runs_cleanly(&code)))
            continue;
        for (uint32_t function = 0; function < code.functions.count; function++) {
            IndexVec waits = find_waits(&code, code.object.functions.items[function]);
            for (uint32_t i = 0; i < waits.count; i += waits.count / DELETIONS_PER_FUNCTION + 1)
                delete_wait(&code, function, waits.items[i], seed);
        }
    }
    printf("  of %u deleted waits, the runs needed %u and the audit rejected %u\n", deleted, needed, rejected);
    CHECK(needed > deleted / 4 && rejected > deleted * 9 / 10);
}

int main(void)
{
    reports = tmpfile();
    if (CHECK(reports)) {
        RUN(the_audit_rejects_code_without_a_wait_that_a_run_needs);
        fclose(reports);
    }
    arena_free(&arena);
    arena_free(&scratch);
    return check_status();
}
