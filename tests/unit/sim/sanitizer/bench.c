/* bench CODE.hsaco [KERNEL]: how much BARRACUDA_CHECK=all slows the kernels of bench.cu. */
#include "barracuda.h"
#include "base/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 2, ELEMENTS = 1 << 22, BUFFERS = 3 };

typedef struct {
    const char *kernel, *title;
    BarracudaLaunch launch;
    int size;
} Job;

static const Job jobs[] = {
    {"sgemm_tiled", "512 x 512 tiled SGEMM", {{32, 32, 1}, {16, 16, 1}, 0}, 512},
    {"untiled", "256 x 256 untiled SGEMM", {{16, 16, 1}, {16, 16, 1}, 0}, 256},
    {"streaming", "sum of two 16 MB vectors", {{ELEMENTS / 256, 1, 1}, {256, 1, 1}, 0}, ELEMENTS},
    {"stencil", "2048 x 2048 stencil", {{128, 128, 1}, {16, 16, 1}, 0}, 2048},
    {"gather", "4 M scattered reads", {{ELEMENTS / 256, 1, 1}, {256, 1, 1}, 0}, ELEMENTS},
    {"histogram", "4 M scattered atomics", {{ELEMENTS / 256, 1, 1}, {256, 1, 1}, 0}, ELEMENTS},
    {"reduction", "last-block sum of 4 M", {{ELEMENTS / 256, 1, 1}, {256, 1, 1}, 0}, ELEMENTS}};

typedef struct {
    double processor, wall;
} Times;

static void require(BarracudaStatus status)
{
    if (status) {
        fprintf(stderr, "bench: %s\n", barracuda_last_error());
        exit(1);
    }
}

static double seconds(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Each run has a new device, so that none finds the checks' memory ready. */
static Times time_once(const char *path, const Job *job, const char *checks)
{
    static float zeros[ELEMENTS];
    BarracudaDevice *device;
    BarracudaModule *module;
    BarracudaKernel *kernel;
    void *buffers[BUFFERS];
    int size = job->size;
    void *arguments[] = {(void *)&buffers[0], (void *)&buffers[1], (void *)&buffers[2], &size, &size, &size};
    setenv("BARRACUDA_CHECK", checks, 1);
    require(barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_SIMULATOR}, &device));
    require(barracuda_load_file(device, path, &module));
    require(barracuda_find_kernel(module, job->kernel, &kernel));
    for (int i = 0; i < BUFFERS; i++) {
        require(barracuda_allocate(device, sizeof zeros, &buffers[i]));
        require(barracuda_copy(device, buffers[i], zeros, sizeof zeros));
    }
    Times start = {seconds(CLOCK_PROCESS_CPUTIME_ID), seconds(CLOCK_MONOTONIC)};
    require(barracuda_launch(kernel, &job->launch, arguments));
    require(barracuda_wait(device));
    Times taken = {seconds(CLOCK_PROCESS_CPUTIME_ID) - start.processor, seconds(CLOCK_MONOTONIC) - start.wall};
    barracuda_close(device);
    return taken;
}

static Times time_best(const char *path, const Job *job, const char *checks)
{
    Times best = time_once(path, job, checks);
    for (int run = 1; run < RUNS; run++) {
        Times taken = time_once(path, job, checks);
        best = (Times){MIN(best.processor, taken.processor), MIN(best.wall, taken.wall)};
    }
    return best;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: bench CODE.hsaco [KERNEL]\n", stderr);
        return 2;
    }
    printf("BARRACUDA_CHECK=all, best of %d   processor time                 wall time\n", RUNS);
    double product = 1, worst = 0, count = 0;
    for (const Job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        if (argc > 2 && strcmp(argv[2], job->kernel) != 0)
            continue;
        Times plain = time_best(argv[1], job, ""), checked = time_best(argv[1], job, "all");
        printf("  %-28s %6.3f s -> %6.3f s %5.1f x    %6.3f s -> %6.3f s %5.1f x\n", job->title, plain.processor,
               checked.processor, checked.processor / plain.processor, plain.wall, checked.wall,
               checked.wall / plain.wall);
        product *= checked.processor / plain.processor;
        worst = fmax(worst, checked.processor / plain.processor);
        count++;
    }
    printf("  in processor time: geometric mean %.1f x, worst %.1f x\n", pow(product, 1 / count), worst);
    return 0;
}
