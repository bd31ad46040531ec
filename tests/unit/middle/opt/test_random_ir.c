/* Random kernels must compute the same after each pass of the optimiser as before the first. */
#include "driver/pass_table.h"
#include "middle/ir/build.h"
#include "middle/ir/loops.h"
#include "middle/ir/verify.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/random_program.h"
#include "tests/support/random_source.h"

#include <stdio.h>
#include <stdlib.h>

typedef IrModule *Generator(Arena *arena, uint64_t seed);
/* Returns a hash of what the kernel leaves in memory. */
typedef uint64_t Launcher(Interpreter *interpreter, const IrFunc *kernel, uint64_t seed);

static uint64_t *random_words(Arena *arena, size_t bytes, uint64_t *seed)
{
    uint64_t *words = arena_alloc(arena, bytes);
    for (size_t i = 0; i < bytes / 8; i++)
        words[i] = random_next(seed);
    return words;
}

static uint64_t hash_words(uint64_t hash, const uint64_t *words, size_t bytes)
{
    for (size_t i = 0; i < bytes / 8; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

static uint64_t launch_source(Interpreter *interpreter, const IrFunc *kernel, uint64_t seed)
{
    uint64_t *buffers[4], args[6], hash = 0;
    for (uint32_t i = 0; i < 4; i++) {
        size_t bytes = i < 3 ? SOURCE_BUFFER_BYTES : SOURCE_AGGREGATE_BYTES;
        buffers[i] = random_words(interpreter->arena, bytes, &seed);
        args[i] = interpreter_map(interpreter, buffers[i], bytes);
    }
    args[1] = args[random_below(&seed, 2)];
    for (uint32_t i = 4; i < 6; i++) {
        uint64_t small = (uint64_t)random_below(&seed, 9) - 4, edge = small + ((uint64_t)1 << (i == 4 ? 31 : 63));
        args[i] = (uint64_t[]){small, edge, random_next(&seed)}[random_below(&seed, 3)];
    }
    args[4] &= UINT32_MAX;
    interpreter->block_dim[0] = 64;
    interpreter->thread_id[0] = random_below(&seed, 64);
    interpreter_run(interpreter, kernel, args);
    for (uint32_t i = 0; i < 3; i++)
        hash = hash_words(hash, buffers[i], SOURCE_BUFFER_BYTES);
    return hash;
}

static void remove_votes(const IrFunc *fn)
{
    IR_EACH_BLOCK(block, fn) {
        IR_EACH_INST(inst, block) {
            IrBuilder b = ir_builder_before(inst);
            if (inst->op == IR_BALLOT || inst->op == IR_FIRST_LANE)
                ir_replace(inst, ir_convert(&b, IR_ZEXT, inst->type, ir_arg(inst, 0)));
        }
    }
}

/* Nothing says where lanes meet in a cycle with several entries, so a program that has one may not ask. */
static IrModule *random_graph(Arena *arena, uint64_t seed)
{
    IrModule *module = module_from_text(arena, random_program(arena, &seed));
    bool is_irreducible = false;
    for (uint32_t i = 0; i < module->funcs.count; i++) {
        IrDominators dominators = ir_dominators(module->funcs.items[i], arena);
        is_irreducible |= ir_find_loops(&dominators, arena).is_irreducible;
    }
    for (uint32_t i = 0; is_irreducible && i < module->funcs.count; i++)
        remove_votes(module->funcs.items[i]);
    return module;
}

static uint64_t launch_graph(Interpreter *interpreter, const IrFunc *kernel, uint64_t seed)
{
    enum { OUTPUT_BYTES = PROGRAM_LANES * PROGRAM_OUTPUT_BYTES_PER_LANE };
    uint64_t *output = arena_alloc(interpreter->arena, OUTPUT_BYTES);
    uint64_t *input = random_words(interpreter->arena, PROGRAM_INPUT_BYTES, &seed);
    uint64_t args[4] = {interpreter_map(interpreter, output, OUTPUT_BYTES),
                        interpreter_map(interpreter, input, PROGRAM_INPUT_BYTES)};
    args[2] = (uint32_t)random_next(&seed);
    args[3] = random_next(&seed);
    interpreter->lanes = interpreter->block_dim[0] = PROGRAM_LANES;
    interpreter_run(interpreter, kernel, args);
    return hash_words(0, output, OUTPUT_BYTES);
}

static const char *outcome(Arena *scratch, const IrModule *module, Launcher *launch, uint64_t seed)
{
    const char *fault = ir_verify_module(module, scratch);
    uint64_t hash = 0;
    for (uint64_t trial = 0; trial < 3 && !fault; trial++) {
        Interpreter *interpreter = interpreter_new(scratch, module);
        hash = hash_mix(hash, launch(interpreter, func_named(module, "k"), 3 * seed + trial));
        fault = interpreter->failure;
    }
    return fault ? fault : arena_printf(scratch, "=%llx", (unsigned long long)hash);
}

static void run_pass(const Pass *pass, IrModule *module)
{
    Arena scratch = {0};
    PassContext context = {.scratch = &scratch, .optimise = true};
    if (pass->on_module)
        pass->on_module(module, &context);
    for (uint32_t i = 0; pass->on_function && i < module->funcs.count; i++)
        if (module->funcs.items[i]->first)
            pass->on_function(module->funcs.items[i], &context);
    arena_free(&scratch);
}

/* Checks only at the end unless `blames`; a failure is then run again to name the pass and show its input. */
static bool keeps_meaning(Generator *generate, Launcher *launch, uint64_t seed, bool blames)
{
    Arena arena = {0};
    IrModule *module = generate(&arena, seed);
    const char *expected = outcome(&arena, module, launch, seed);
    bool holds = CHECK_MSG(*expected == '=', "seed %llu: %s", (unsigned long long)seed, expected);
    for (const Step *step = pass_steps(&arena).items; holds && step->phase != PHASE_LEGALIZE; step++) {
        const Pass *pass = step->pass;
        if (step->when == ON_REQUEST)
            continue;
        const char *before = blames ? module_to_text(&arena, module) : NULL;
        run_pass(pass, module);
        if (blames) {
            const char *got = outcome(&arena, module, launch, seed);
            holds =
                CHECK_MSG(!strcmp(got, expected), "seed %llu, after %s: %s", (unsigned long long)seed, pass->name, got);
            if (!holds)
                fprintf(stderr, "; before\n%s; after\n%s", before, module_to_text(&arena, module));
        } else {
            holds = !ir_verify_module(module, &arena);
        }
    }
    holds = holds && !strcmp(outcome(&arena, module, launch, seed), expected);
    arena_free(&arena);
    return holds || (!blames && keeps_meaning(generate, launch, seed, true));
}

static void try_seeds(Generator *generate, Launcher *launch, uint64_t count)
{
    const char *effort = getenv("BARRACUDA_TEST_EFFORT"), *first = getenv("BARRACUDA_TEST_SEED");
    uint64_t seed = first ? strtoull(first, NULL, 10) : 0,
             end = seed + count * (effort ? strtoull(effort, NULL, 10) : 1);
    while (seed < end && keeps_meaning(generate, launch, seed, false))
        seed++;
    CHECK_EQ(seed, end);
}

static void structured_kernels_keep_their_meaning(void)
{
    try_seeds(random_source, launch_source, 400);
}

static void arbitrary_graphs_keep_their_meaning(void)
{
    try_seeds(random_graph, launch_graph, 60);
}

int main(void)
{
    RUN(arbitrary_graphs_keep_their_meaning);
    RUN(structured_kernels_keep_their_meaning);
    return check_status();
}
