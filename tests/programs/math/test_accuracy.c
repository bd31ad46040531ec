/* Every math function against its reference, twice: as machine code on the simulator, whose approximate instructions
 * are nearly exact, and as IR in the interpreter, where they err as much as the hardware's may. `test_accuracy TRIALS`
 * prints the table of docs/math.md. */
#include "barracuda.h"
#include "base/buffer.h"
#include "base/file.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/math_reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK = INTERPRETER_LANES };

static Arena arena;
static uint32_t trials = 2048;
static bool prints_table;

typedef struct {
    double x, y, result;
} Trial;

typedef struct {
    BarracudaDevice *device;
    BarracudaModule *code;
    const IrModule *ir;
} Program;

static const char *spelled(const char *call, const char *suffix)
{
    Buffer text = {.arena = &arena};
    for (; *call; call++)
        buffer_printf(&text, "%.*s", *call == '@' ? (int)strlen(suffix) : 1, *call == '@' ? suffix : call);
    return buffer_text(&text);
}

static const char *kernel_name(const MathFunction *function, bool is_float)
{
    return arena_printf(&arena, "%c%d", is_float ? 'f' : 'd', (int)(function - math_functions));
}

static Buffer write_kernels(void)
{
    Buffer source = {.arena = &arena};
    buffer_puts(&source, "struct Trial { double x, y, result; };\n");
    for (const MathFunction *function = math_functions; function->call; function++)
        for (int is_float = 0; is_float < 2; is_float++)
            buffer_printf(&source,
                          "extern \"C\" __global__ void %s(Trial *t)\n{\n    t += blockIdx.x * %d + threadIdx.x;\n"
                          "    %s x = t->x, y = t->y;\n    t->result = %s;\n}\n",
                          kernel_name(function, is_float), BLOCK, is_float ? "float" : "double",
                          spelled(function->call, is_float ? "f" : ""));
    return source;
}

/* NULL if it fails. */
static const char *compile(const char *flags, size_t *size)
{
    const char *temporary = getenv("TMPDIR"), *build = getenv("BUILD");
    char *path = arena_printf(&arena, "%s/barracuda-XXXXXX", temporary ? temporary : "/tmp");
    const char *output = NULL;
    Buffer source = write_kernels();
    int descriptor = mkstemp(path);
    if (descriptor < 0 || close(descriptor) != 0)
        return NULL;
    const char *command = arena_printf(&arena, "'%s/bin/barracuda' %s -x cu '%s' -o '%s.out'", build ? build : "build",
                                       flags, path, path);
    if (file_write(&arena, path, source.data, source.size) && system(command) == 0)
        output = file_read(&arena, arena_printf(&arena, "%s.out", path), size);
    unlink(path);
    unlink(arena_printf(&arena, "%s.out", path));
    return output;
}

static void simulate(const Program *program, const char *name, Trial *all)
{
    BarracudaKernel *kernel;
    BarracudaLaunch launch = {{trials / BLOCK, 1, 1}, {BLOCK, 1, 1}, 0};
    size_t bytes = trials * sizeof *all;
    void *memory;
    bool failed =
        barracuda_find_kernel(program->code, name, &kernel) || barracuda_allocate(program->device, bytes, &memory) ||
        barracuda_copy(program->device, memory, all, bytes) || barracuda_launch(kernel, &launch, (void *[]){&memory}) ||
        barracuda_copy(program->device, all, memory, bytes) || barracuda_free(program->device, memory);
    CHECK_MSG(!failed, "%s", barracuda_last_error());
}

static void interpret(const Program *program, const char *name, Trial *all)
{
    Interpreter *in = interpreter_new(&arena, program->ir);
    uint64_t address = interpreter_map(in, all, trials * sizeof *all);
    in->lanes = BLOCK;
    for (; in->block_id[0] < trials / BLOCK; in->block_id[0]++)
        interpreter_run(in, func_named(program->ir, name), &address);
    CHECK_MSG(!in->failure, "%s", in->failure);
}

static double worst_error(const MathFunction *function, bool is_float, const Trial *all)
{
    double worst = 0;
    const Trial *where = all;
    for (const Trial *trial = all; trial < all + trials; trial++) {
        double error = math_error(function, is_float, trial->x, trial->y, trial->result);
        where = error > worst ? trial : where;
        worst = MAX(worst, error);
    }
    CHECK_MSG(worst <= (is_float ? function->float_bound : function->double_bound) + 0.5,
              "%s is %a for %a and %a, which is off by %g ulp", spelled(function->call, is_float ? "f" : ""),
              where->result, where->x, where->y, worst);
    return worst;
}

static void measure(const Program *program, const MathFunction *function, bool is_float, Trial *all)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < trials; i++)
        math_arguments(function, is_float, i, &seed, &all[i].x, &all[i].y);
    simulate(program, kernel_name(function, is_float), all);
    double simulated = worst_error(function, is_float, all);
    for (uint32_t i = 0; i < trials; i++)
        all[i].result = 0;
    interpret(program, kernel_name(function, is_float), all);
    double modelled = worst_error(function, is_float, all);
    if (prints_table)
        printf(" %d | %.2f | %.2f |", is_float ? function->float_bound : function->double_bound, simulated, modelled);
}

static void check_all(const char *flags)
{
    size_t size = 0, text_size = 0;
    const char *code = compile(arena_printf(&arena, "--amdgpu-bin %s", flags), &size);
    const char *text = compile(arena_printf(&arena, "--ir %s", flags), &text_size);
    Program program = {0};
    if (!CHECK(code && text) ||
        !CHECK(!barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_SIMULATOR}, &program.device)))
        return;
    program.ir = module_from_text(&arena, strchr(text, '\n'));
    Trial *all = ARENA_ARRAY(&arena, Trial, trials);
    bool is_loaded = CHECK(!barracuda_load(program.device, code, size, &program.code));
    for (const MathFunction *function = math_functions; is_loaded && function->call; function++) {
        if (prints_table)
            printf("| `%s` |", spelled(function->call, ""));
        measure(&program, function, true, all);
        measure(&program, function, false, all);
        if (prints_table)
            putchar('\n');
    }
    barracuda_close(program.device);
}

static void within_bounds(void)
{
    check_all("--gfx1100");
}

static void within_bounds_unoptimised(void)
{
    trials = 128;
    check_all("--gfx1200 -O0");
}

int main(int argc, char **argv)
{
    prints_table = argc > 1;
    if (prints_table)
        trials = (uint32_t)align_up(strtoul(argv[1], NULL, 10), BLOCK);
    RUN(within_bounds);
    if (!prints_table)
        RUN(within_bounds_unoptimised);
    arena_free(&arena);
    return check_status();
}
