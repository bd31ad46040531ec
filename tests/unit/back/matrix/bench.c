/* bench CODE.hsaco...: runs one block of each kernel of bench.cu on the simulator, and prints how much of what it
 * issues is the product itself. Cycles are those of isa/costs.def, so these are modelled figures. */
#include "base/file.h"
#define WAVE_LANES LIBRARY_WAVE_LANES /* the simulator has the name too */
#include "libraries/cublas/jobs.h"
#undef WAVE_LANES
#include "sim/observer.h"
#include "target/hsaco/read.h"

#include <stdlib.h>

enum { DEPTH = 4096 };

static float a[LARGE_TILE * DEPTH], b[LARGE_TILE * DEPTH], d[LARGE_TILE * LARGE_TILE];
static struct {
    GemmJob job;
    char hidden[2 * HIDDEN_BYTES];
} arguments;
static struct {
    double slots, vector_cycles, matrix_cycles;
} counted;

static NO_RETURN void fail(const char *why)
{
    fprintf(stderr, "bench: %s\n", why);
    exit(1);
}

static unsigned want_every_step(Wave *wave, const Step *step, const Image *image)
{
    (void)wave, (void)step, (void)image;
    return HOOK_BEFORE;
}

static void count(Wave *wave, const Step *step)
{
    const IsaInfo *info = isa_info(step->inst->op);
    unsigned cycles = isa_issue_cycles(step->inst->op);
    /* GFX12's WMMA is twice as fast as the table's, and on bytes four times. */
    if (info->cost == COST_MATRIX && wave->launch->processor->generation == GFX12)
        cycles = step->inst->op == ISA_v_wmma_i32_16x16x16_iu8 ? 8 : 16;
    counted.slots += cycles;
    counted.vector_cycles += info->unit == UNIT_VALU ? cycles : 0;
    counted.matrix_cycles += info->cost == COST_MATRIX ? cycles : 0;
}

static Matrix factor(const void *base, cudaDataType type, int64_t rows, int64_t columns, bool is_transposed)
{
    return (Matrix){base, 0, is_transposed ? columns : 1, is_transposed ? 1 : rows, 0, type, false, false};
}

/* Bit 0 of `turns` transposes a, and bit 1 b. */
static void run(const Hsaco *object, uint8_t *image, const char *name, cudaDataType type, unsigned turns)
{
    static const Observer counter = {.prepare = want_every_step, .before = count};
    const HsacoKernel *kernel = object->kernels;
    while (strcmp(kernel->name, name) != 0)
        if (++kernel == object->kernels + object->kernel_count)
            fail("a kernel is missing");
    arguments.job = (GemmJob){
        {LARGE_TILE, LARGE_TILE, DEPTH, 1, .alpha.real = 1, .a = factor(a, type, LARGE_TILE, DEPTH, turns & 1),
         .b = factor(b, type, DEPTH, LARGE_TILE, turns & 2), .d = factor(d, type, LARGE_TILE, LARGE_TILE, false)},
        .slices = 1,
        .slice_depth = DEPTH,
        .is_plain = true};
    SimDispatch dispatch = {(uintptr_t)image + kernel->descriptor_address,
                            (uintptr_t)&arguments,
                            {BLOCK_THREADS, 1, 1},
                            {BLOCK_THREADS, 1, 1},
                            kernel->descriptor.lds_bytes,
                            kernel->descriptor.scratch_bytes};
    Sim *sim = sim_create(object->processor, 1);
    Monitor *monitor = monitor_create(0, stderr);
    SimFault fault;
    if (!sim || !monitor || !sim_map(sim, image, object->image_size, SIM_READ | SIM_EXECUTE) ||
        !sim_map(sim, &arguments, sizeof arguments, SIM_READ) || !sim_map(sim, a, sizeof a, SIM_READ) ||
        !sim_map(sim, b, sizeof b, SIM_READ) || !sim_map(sim, d, sizeof d, SIM_WRITE))
        out_of_memory();
    monitor->observers[0] = &counter;
    sim_attach(sim, monitor);
    memset(&counted, 0, sizeof counted);
    if (sim_run(sim, &dispatch, (TaskOrder){0}, &fault) != SIM_OK)
        fail(fault.text);
    sim_destroy(sim);
    monitor_destroy(monitor);
}

/* A slot can hold two FMAs of a wave each. */
static double percent(void)
{
    double fma_slots = (double)LARGE_TILE * LARGE_TILE * DEPTH / WAVE_LANES / 2;
    return 100 * (counted.matrix_cycles ? counted.matrix_cycles / counted.vector_cycles : fma_slots / counted.slots);
}

static void report(const Hsaco *object, uint8_t *image)
{
    static const struct {
        const char *kernel, *title;
        cudaDataType type;
        unsigned forms;
    } rows[] = {{"sgemm", "SGEMM NN, TN, NT, TT: FMA's share of issue slots", CUDA_R_32F, 4},
                {"hgemm", "HGEMM NN, TN, NT, TT: WMMA's share of VALU cycles", CUDA_R_16F, 4},
                {"mma_halves", "ldmatrix and f16 mma: the same", CUDA_R_16F, 1},
                {"mma_transposed", "with a transposed B", CUDA_R_16F, 1},
                {"mma_bytes", "ldmatrix and int8 mma", CUDA_R_8I, 1}};
    printf("A tile of %d x %d x %d on %s, modelled\n", LARGE_TILE, LARGE_TILE, DEPTH, object->processor->name);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        printf("  %-50s", rows[i].title);
        for (unsigned turns = 0; turns < rows[i].forms; turns++) {
            run(object, image, rows[i].kernel, rows[i].type, turns);
            printf(" %5.1f%%", percent());
        }
        printf("\n");
    }
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    for (int i = 1; i < argc; i++) {
        Hsaco object;
        size_t size = 0;
        const char *bytes = file_read(&arena, argv[i], &size);
        if (!bytes || hsaco_read(&object, bytes, size) || !object.kernel_count)
            fail("each argument is a code object of tests/unit/back/matrix/bench.cu");
        uint8_t *room = arena_alloc(&arena, object.image_size + HSACO_ENTRY_ALIGNMENT);
        uint8_t *image = room + -(uintptr_t)room % HSACO_ENTRY_ALIGNMENT;
        hsaco_load_image(&object, image, (uintptr_t)image);
        report(&object, image);
        hsaco_free(&object);
    }
    arena_free(&arena);
    return 0;
}
