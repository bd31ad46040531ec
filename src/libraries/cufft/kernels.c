/* kernels.c - writes a step as the constants that transform.cuh takes, and keeps what NVRTC makes of that text. */
#include "libraries/cufft/kernels.h"

#include <inttypes.h>
#include <math.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Enough for each thread to have a butterfly of eight, and few enough that several blocks share a processor. */
enum { TILE_POINTS = 8 * BLOCK_THREADS, WIDE_TILE_BYTES = SHARED_BYTES / 2 };

/* job.h and complex.cuh, and transform.cuh, as strings. */
extern const unsigned char *const cufft_basics_image, *const cufft_transform_image;

typedef struct Compiled {
    struct Compiled *next;
    char *source;
    const unsigned char *image;
    const char *name;
    Kernels kernels;
} Compiled;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Compiled *compiled;

/* The radix of the next pass, when `rest` is still to be done. */
static int radix_for(int64_t rest)
{
    if (rest % 8 == 0 && rest != 16)
        return 8;
    if (rest % 4 == 0)
        return 4;
    int radix = rest > 1 ? 2 : 1;
    while (rest % radix)
        radix++;
    return radix;
}

/* As whole numbers, since the program's locale may spell fractions its own way. */
static void write_roots(FILE *text, int64_t length)
{
    const long double turn = 2 * acosl(-1), scale = 0x1p62L;
    fprintf(text, "static __device__ const Real roots[%d][%d][2] = {", LARGEST_RADIX + 1, LARGEST_RADIX);
    for (int radix = 0; radix <= LARGEST_RADIX; radix++) {
        fputs("{", text);
        for (int i = 0; i < radix && length % radix == 0; i++)
            fprintf(text, "{Real(%lld * 0x1p-62), Real(%lld * 0x1p-62)},", llroundl(cosl(turn * i / radix) * scale),
                    llroundl(-sinl(turn * i / radix) * scale));
        fputs("},\n", text);
    }
    fputs("};\n", text);
}

static bool goes_across(const Step *step, const Side *side)
{
    return step->loop_count && side->steps[0] + side->weights[0] * side->stride < side->weight * side->stride;
}

static int64_t lines_per_block(const Problem *problem, const Step *step)
{
    bool is_wide = goes_across(step, &step->in) || goes_across(step, &step->out);
    int64_t points = is_wide ? WIDE_TILE_BYTES / number_bytes(problem) : TILE_POINTS;
    return MIN(MAX(points / step->length, 1), step_line_count(step));
}

static void write_side(FILE *text, const char *name, const Step *step, const Side *side)
{
    fprintf(text, "static constexpr Access %s = {Form(%d), %" PRId64 ", %" PRId64 ", %" PRId64 ", %d, %d, %d};\n", name,
            side->form, side->length, side->stride, side->weight, side->is_directed, side->has_chirp,
            goes_across(step, side));
    fprintf(text, "static __device__ __forceinline__ Start start_%s(Line line) { Start start = {0, 0};\n", name);
    for (int i = 0; i < step->loop_count; i++) {
        bool is_last = i + 1 == step->loop_count;
        fprintf(text, "{ Line count = %" PRId64 "; long c = %s; line /= count;", step->counts[i],
                is_last ? "line" : "line % count");
        fprintf(text, "start.offset += c * %" PRId64 "; start.index += c * %" PRId64 "; }\n", side->steps[i],
                side->weights[i]);
    }
    fputs("return start; }\n", text);
}

static void write_source(FILE *text, const Problem *problem, const Step *step)
{
    int64_t lines = step_line_count(step);
    fprintf(text, "#include <basics>\nusing Real = %s;\nconstexpr unsigned THREADS = %d;\n",
            problem->is_double ? "double" : "float", BLOCK_THREADS);
    write_roots(text, step->length);
    fprintf(text, "#include <transform>\nstruct Step {\nusing Line = unsigned %s;\n", lines > INT32_MAX ? "long" : "");
    fprintf(text, "static constexpr unsigned length = %" PRId64 ", lines_per_block = %" PRId64 ";\n", step->length,
            lines_per_block(problem, step));
    fprintf(text, "static constexpr long line_count = %" PRId64 ", columns = %" PRId64 ";\n", lines, step->columns);
    fprintf(text, "static constexpr bool filters = %d, convolves = %d;\n", step->filters, step->convolves);
    write_side(text, "in", step, &step->in);
    write_side(text, "out", step, &step->out);
    fputs("};\nextern \"C\" __global__ void __launch_bounds__(THREADS) fft(const TransformJob job) { run_step<Step",
          text);
    int64_t rest = step->length;
    do {
        fprintf(text, ", %d", radix_for(rest));
        rest /= radix_for(rest);
    } while (rest > 1);
    fputs(">(job); }\n", text);
}

/* From malloc, or NULL. */
static char *source_of(const Problem *problem, const Step *step)
{
    char *source = NULL;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (!text)
        return NULL;
    write_source(text, problem, step);
    bool is_whole = !ferror(text);
    if (!fclose(text) && is_whole)
        return source;
    free(source);
    return NULL;
}

/* From malloc, or NULL. */
static char *compile(Call *call, const char *source)
{
    const char *names[] = {"basics", "transform"};
    const char *headers[] = {(const char *)cufft_basics_image, (const char *)cufft_transform_image};
    nvrtcProgram program = NULL;
    size_t size;
    char *image = NULL;
    nvrtcResult result = nvrtcCreateProgram(&program, source, "cufft", COUNT_OF(names), headers, names);
    if (!result)
        result = nvrtcCompileProgram(program, 0, NULL);
    if (!result && !nvrtcGetCUBINSize(program, &size) && (image = malloc(size)))
        nvrtcGetCUBIN(program, image);
    nvrtcDestroyProgram(&program);
    call_check(call, image, result && result != NVRTC_ERROR_OUT_OF_MEMORY ? OUTCOME_FAILED : OUTCOME_NO_MEMORY);
    return image;
}

/* Takes the source over. */
static Compiled *find_or_compile(Call *call, char *source)
{
    Compiled *entry = compiled;
    while (entry && strcmp(entry->source, source) != 0)
        entry = entry->next;
    char *image = entry ? NULL : compile(call, source);
    if (image && (entry = malloc(sizeof *entry))) {
        *entry = (Compiled){compiled, source, (unsigned char *)image, "fft", {&entry->image, &entry->name, .count = 1}};
        return compiled = entry;
    }
    call_check(call, entry, OUTCOME_NO_MEMORY);
    free(image);
    free(source);
    return entry;
}

StepKernel kernel_for(Call *call, const Problem *problem, const Step *step)
{
    char *source = call_is_working(call) ? source_of(problem, step) : NULL;
    call_check(call, source, OUTCOME_NO_MEMORY);
    if (!source)
        return (StepKernel){0};
    pthread_mutex_lock(&lock);
    Compiled *entry = find_or_compile(call, source);
    pthread_mutex_unlock(&lock);
    Grid grid = {pieces_in(step_line_count(step), lines_per_block(problem, step)), 1, BLOCK_THREADS};
    return (StepKernel){entry ? &entry->kernels : NULL, grid};
}
