/* Random kernels through the back end and the simulator, against the IR interpreter.
 * `test_random_ir FIRST [COUNT]` runs other seeds; given one seed alone, it prints that kernel's IR and assembly. */
#include "barracuda.h"
#include "driver/generate.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/legal.h"
#include "tests/support/random_program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { OUTPUT_BYTES = PROGRAM_LANES * PROGRAM_OUTPUT_BYTES_PER_LANE };

static Arena arena;
static uint64_t first_seed = 1, seed_count = 150;
static uint32_t kernels_with_spilled_sgprs, kernels_with_spilled_vgprs;

typedef struct {
    uint64_t *input;
    uint32_t word;
    uint64_t wide;
} Arguments;

static uint8_t *interpret(const IrModule *module, const Arguments *arguments)
{
    uint8_t *output = arena_alloc(&arena, OUTPUT_BYTES);
    Interpreter *in = interpreter_new(&arena, module);
    in->lanes = PROGRAM_LANES;
    in->steps_left = UINT32_MAX;
    uint64_t values[] = {interpreter_map(in, output, OUTPUT_BYTES),
                         interpreter_map(in, arguments->input, PROGRAM_INPUT_BYTES), arguments->word, arguments->wide};
    interpreter_run(in, func_named(module, "k"), values);
    CHECK_MSG(!in->failure, "the interpreter stopped: %s", in->failure);
    return output;
}

/* NULL if the launch fails. */
static uint8_t *simulate(const Buffer *object, Arguments *arguments)
{
    BarracudaDevice *device = NULL;
    BarracudaModule *module;
    BarracudaKernel *kernel;
    void *output, *input;
    uint8_t *result = arena_alloc(&arena, OUTPUT_BYTES);
    BarracudaLaunch launch = {{1, 1, 1}, {PROGRAM_LANES, 1, 1}, 0};
    bool failed = barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_SIMULATOR}, &device) ||
                  barracuda_load(device, object->data, object->size, &module) ||
                  barracuda_find_kernel(module, "k", &kernel) || barracuda_allocate(device, OUTPUT_BYTES, &output) ||
                  barracuda_allocate(device, PROGRAM_INPUT_BYTES, &input) ||
                  barracuda_copy(device, output, result, OUTPUT_BYTES) ||
                  barracuda_copy(device, input, arguments->input, PROGRAM_INPUT_BYTES) ||
                  barracuda_launch(kernel, &launch, (void *[]){&output, &input, &arguments->word, &arguments->wide}) ||
                  barracuda_wait(device) || barracuda_copy(device, result, output, OUTPUT_BYTES);
    barracuda_close(device);
    return failed ? NULL : result;
}

static void check_seed(uint64_t seed)
{
    static const char *const processors[] = {"gfx1100", "gfx1200", "gfx1151", "gfx1101", "gfx1201"};
    uint64_t state = seed;
    const char *text = random_program(&arena, &state);
    const Processor *processor = processor_named(processors[seed % COUNT_OF(processors)]);
    Options options = {
        .optimise = seed % 4 != 0, .verify = true, .max_vgprs = seed % 3 ? 0 : 32 + random_below(&state, 8)};
    IrModule *module = legal_module(&arena, text, processor->name, options.optimise);
    Arguments arguments = {ARENA_ARRAY(&arena, uint64_t, PROGRAM_INPUT_BYTES / 8), (uint32_t)random_next(&state), 0};
    arguments.wide = random_next(&state);
    for (size_t i = 0; i < PROGRAM_INPUT_BYTES / 8; i++)
        arguments.input[i] = random_next(&state);

    Sources sources = {.arena = &arena};
    Diags diags = {.sources = &sources};
    Driver driver = {&arena, &diags, .options = options};
    EmitModule code;
    Buffer listing = {.arena = &arena};
    if (seed_count == 1)
        puts(module_to_text(&arena, module));
    if (!CHECK_MSG(generate_code(&driver, PHASE_MACHINE, module, processor, &code), "seed %" PRIu64 " does not compile",
                   seed))
        return;
    if (seed_count == 1)
        emit_print(&code, &listing);
    fputs(buffer_text(&listing), stdout);
    kernels_with_spilled_sgprs += code.object.kernels.items[0].spilled_sgprs > 0;
    kernels_with_spilled_vgprs += code.object.kernels.items[0].spilled_vgprs > 0;
    CHECK(!options.max_vgprs || code.object.kernels.items[0].vgprs <= options.max_vgprs);

    Buffer object = hsaco_write(&arena, &code.object);
    const uint8_t *want = interpret(module, &arguments), *got = simulate(&object, &arguments);
    CHECK_MSG(got, "seed %" PRIu64 ": %s", seed, barracuda_last_error());
    for (size_t i = 0; got && i < OUTPUT_BYTES; i++)
        if (!CHECK_MSG(got[i] == want[i], "seed %" PRIu64 " (%zu bytes): lane %zu has the wrong byte at %zu", seed,
                       code.object.text.size, i / PROGRAM_OUTPUT_BYTES_PER_LANE, i % PROGRAM_OUTPUT_BYTES_PER_LANE))
            break;
}

static void random_programs_match_the_interpreter(void)
{
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        check_seed(seed);
        arena_reset(&arena);
    }
    CHECK(kernels_with_spilled_sgprs >= seed_count / 20 && kernels_with_spilled_vgprs >= seed_count / 20);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        first_seed = strtoull(argv[1], NULL, 10);
        seed_count = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    }
    RUN(random_programs_match_the_interpreter);
    arena_free(&arena);
    return check_status();
}
