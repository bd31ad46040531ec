/* bench CODE.hsaco: times tests/programs/cases/kernel-sgemm-tiled.cu at 512 x 512 on the simulator, beside a plain loop
 * in C. */
#include "base/file.h"
#include "sim/sim.h"
#include "target/hsaco/read.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 512, TILE = 16, RUNS = 3 };

static float a[SIDE][SIDE], b[SIDE][SIDE], simulated[SIDE][SIDE], plain[SIDE][SIDE];
static struct {
    void *a, *b, *c;
    int32_t sizes[3];
    char hidden[2 * HIDDEN_BYTES];
} arguments = {a, b, simulated, {SIDE, SIDE, SIDE}, {0}};

static NO_RETURN void fail(const char *why)
{
    fprintf(stderr, "bench: %s\n", why);
    exit(1);
}

static double seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The size is no constant, as in a library's routine. */
static double time_plain_loop(int side)
{
    double start = seconds();
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            float sum = 0;
            for (int k = 0; k < side; k++)
                sum += a[row][k] * b[k][column];
            plain[row][column] = sum;
        }
    return seconds() - start;
}

static double time_simulator(const Hsaco *object, uint8_t *image, unsigned threads)
{
    const HsacoKernel *kernel = object->kernels;
    SimDispatch dispatch = {(uintptr_t)image + kernel->descriptor_address,
                            (uintptr_t)&arguments,
                            {SIDE, SIDE, 1},
                            {TILE, TILE, 1},
                            kernel->descriptor.lds_bytes,
                            kernel->descriptor.scratch_bytes};
    SimFault fault;
    Sim *sim = sim_create(object->processor, threads);
    if (!sim || !sim_map(sim, image, object->image_size, SIM_READ | SIM_EXECUTE) ||
        !sim_map(sim, &arguments, sizeof arguments, SIM_READ) || !sim_map(sim, a, sizeof a, SIM_READ) ||
        !sim_map(sim, b, sizeof b, SIM_READ) || !sim_map(sim, simulated, sizeof simulated, SIM_WRITE))
        out_of_memory();
    memset(simulated, 0, sizeof simulated);
    double start = seconds();
    if (sim_run(sim, &dispatch, (TaskOrder){0}, &fault) != SIM_OK)
        fail(fault.text);
    double elapsed = seconds() - start;
    sim_destroy(sim);
    for (int i = 0; i < SIDE * SIDE; i++)
        if (simulated[i / SIDE][i % SIDE] != plain[i / SIDE][i % SIDE])
            fail("the products differ");
    return elapsed;
}

int main(int argc, char **argv)
{
    Arena arena = {0};
    Hsaco object;
    size_t size = 0;
    const char *bytes = argc == 2 ? file_read(&arena, argv[1], &size) : NULL;
    if (!bytes || hsaco_read(&object, bytes, size) || !object.kernel_count)
        fail("the argument is the code object of tests/programs/cases/kernel-sgemm-tiled.cu");
    uint8_t *room = arena_alloc(&arena, object.image_size + HSACO_ENTRY_ALIGNMENT);
    uint8_t *image = room + -(uintptr_t)room % HSACO_ENTRY_ALIGNMENT;
    hsaco_load_image(&object, image, (uintptr_t)image);
    for (int i = 0; i < SIDE * SIDE; i++) { /* small integers, so that every sum is exact */
        a[i / SIDE][i % SIDE] = (float)(i % 7);
        b[i / SIDE][i % SIDE] = (float)(i % 11);
    }
    double best[3] = {0};
    for (int run = 0; run < RUNS; run++) {
        for (unsigned way = 0; way < COUNT_OF(best); way++) {
            double elapsed = way ? time_simulator(&object, image, way == 1) : time_plain_loop(arguments.sizes[0]);
            best[way] = run ? MIN(best[way], elapsed) : elapsed;
        }
    }
    printf("512 x 512 SGEMM, best of %d\n", RUNS);
    printf("  plain C loop            %6.3f s\n", best[0]);
    printf("  simulator, one thread   %6.3f s  %4.1f times as long\n", best[1], best[1] / best[0]);
    printf("  simulator, every core   %6.3f s  %4.1f times as long\n", best[2], best[2] / best[0]);
    hsaco_free(&object);
    arena_free(&arena);
    return 0;
}
