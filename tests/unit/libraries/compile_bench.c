/* Times NVRTC on saxpy, from the source to the PTX. It uses only the public calls, so it also builds with NVIDIA's. */
#include <nvrtc.h>
#include <stdio.h>
#include <time.h>

enum { RUNS = 101 };

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    static char ptx[1 << 16];
    double times[RUNS];
    for (int i = 0; i < RUNS; i++) {
        /* Each differs, so that no cache can answer. */
        char source[256];
        snprintf(source, sizeof source,
                 "extern \"C\" __global__ void saxpy%d(float a, const float *x, float *y, size_t n) {"
                 "size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] = a * x[i] + y[i]; }",
                 i);
        double start = milliseconds();
        nvrtcProgram program;
        size_t size;
        if (nvrtcCreateProgram(&program, source, "saxpy.cu", 0, NULL, NULL) || nvrtcCompileProgram(program, 0, NULL) ||
            nvrtcGetPTXSize(program, &size) || size > sizeof ptx || nvrtcGetPTX(program, ptx) ||
            nvrtcDestroyProgram(&program))
            return EXIT_FAILURE;
        times[i] = milliseconds() - start;
    }
    double first = times[0];
    qsort(times, RUNS, sizeof *times, compare);
    printf("NVRTC on saxpy, in ms of processor time: %.2f at first, median %.2f, 95th percentile %.2f\n", first,
           times[RUNS / 2], times[RUNS * 95 / 100]);
    return EXIT_SUCCESS;
}
