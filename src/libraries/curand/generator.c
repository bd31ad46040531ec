/* generator.c - cuRAND's generators, their settings, and the calls that fill arrays. A generator for the host works on
 * the device too, in a stream of its own, and copies its numbers back. */
#include "libraries/common/call.h"
#include "libraries/curand/directions.h"
#include "libraries/curand/jobs.h"

#include <math.h>
#include <stdlib.h>

/* How many sequences each generator interleaves. */
enum { XORWOW_SEQUENCES = 4096, MRG_SEQUENCES = 81920, LEGACY_MRG_SEQUENCES = 4096, PHILOX_SEQUENCES = 65536 };
enum { MAX_POISSON_MEAN = 400000 };

/* clang-format off */
enum {
#define KERNEL(name, ...) KERNEL_##name,
#include "libraries/curand/kernels.def"
    KERNEL_COUNT
};
/* clang-format on */

extern const unsigned char *const curand_image;

static const char *const kernel_names[] = {
#define KERNEL(name, ...) "curand_" #name,
#include "libraries/curand/kernels.def"
};
static Kernels kernels = {&curand_image, kernel_names, .count = KERNEL_COUNT};

static const curandStatus_t statuses[OUTCOME_COUNT] = {
    [OUTCOME_NO_HANDLE] = CURAND_STATUS_NOT_INITIALIZED,   [OUTCOME_NO_DEVICE] = CURAND_STATUS_INITIALIZATION_FAILED,
    [OUTCOME_INVALID] = CURAND_STATUS_OUT_OF_RANGE,        [OUTCOME_UNSUPPORTED] = CURAND_STATUS_TYPE_ERROR,
    [OUTCOME_NO_MEMORY] = CURAND_STATUS_ALLOCATION_FAILED, [OUTCOME_WRONG_DEVICE] = CURAND_STATUS_ARCH_MISMATCH,
    [OUTCOME_FAILED] = CURAND_STATUS_LAUNCH_FAILURE,
};

typedef struct {
    curandRngType_t type;
    int kernel;
    uint32_t sequence_count;
    bool is_quasi;
} Kind;

static const Kind kinds[] = {
    {CURAND_RNG_PSEUDO_DEFAULT, KERNEL_xorwow, XORWOW_SEQUENCES, false},
    {CURAND_RNG_PSEUDO_XORWOW, KERNEL_xorwow, XORWOW_SEQUENCES, false},
    {CURAND_RNG_PSEUDO_MRG32K3A, KERNEL_mrg32k3a, MRG_SEQUENCES, false},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10, KERNEL_philox, PHILOX_SEQUENCES, false},
    {CURAND_RNG_QUASI_DEFAULT, KERNEL_sobol32, 0, true},
    {CURAND_RNG_QUASI_SOBOL32, KERNEL_sobol32, 0, true},
    {CURAND_RNG_QUASI_SOBOL64, KERNEL_sobol64, 0, true},
};

struct curandGenerator_st {
    Handle common;
    const Kind *kind;
    bool is_for_host;
    cudaStream_t own_stream; /* for setting up, and for all work of a generator for the host */
    uint64_t position;       /* its offset, and the steps of all calls since that was set */
    DrawJob job;             /* what all its jobs share */
};

/* For a call that has work for the device. A generator for the host must serve whichever is current. */
static Call begin_work(curandGenerator_t generator)
{
    Call call = call_begin(generator);
    if (generator && generator->is_for_host)
        call_visit_device(&call);
    return call;
}

static curandStatus_t end(Call *call)
{
    return statuses[call_end(call)];
}

/* Returns memory on the device that holds a copy of these bytes, or zeros. */
static void *upload(Call *call, cudaStream_t stream, const void *bytes, size_t size)
{
    void *address = NULL;
    if (call->outcome || !call_check_runtime(call, cudaMalloc(&address, size)))
        return NULL;
    call_check_runtime(call, bytes ? cudaMemcpyAsync(address, bytes, size, cudaMemcpyHostToDevice, stream)
                                   : cudaMemsetAsync(address, 0, size, stream));
    if (call_check_runtime(call, cudaStreamSynchronize(stream)))
        return address;
    cudaFree(address);
    return NULL;
}

static curandStatus_t create(curandGenerator_t *created, curandRngType_t type, bool is_for_host)
{
    const Kind *kind = kinds;
    Outcome outcome;
    while (kind < kinds + COUNT_OF(kinds) && kind->type != type)
        kind++;
    if (!created || kind == kinds + COUNT_OF(kinds))
        return created ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_INITIALIZATION_FAILED;
    curandGenerator_t generator = handle_open(sizeof *generator, &kernels, &outcome);
    if (!generator)
        return statuses[outcome];
    Call call = call_begin(generator);
    call_check_runtime(&call, cudaStreamCreateWithFlags(&generator->own_stream, cudaStreamNonBlocking));
    size_t size = sizeof(Progress) + (size_t)kind->sequence_count * SEQUENCE_BYTES;
    Progress *progress = upload(&call, generator->own_stream, NULL, size);
    generator->common.stream = is_for_host ? generator->own_stream : NULL;
    generator->kind = kind;
    generator->is_for_host = is_for_host;
    generator->job = (DrawJob){.epoch = 1,
                               .progress = progress,
                               .sequences = progress ? progress + 1 : NULL,
                               .sequence_count = kind->sequence_count,
                               .dimensions = 1};
    curandStatus_t status = end(&call);
    if (!status && kind->is_quasi)
        status = curandSetQuasiRandomGeneratorDimensions(generator, 1);
    if (status)
        curandDestroyGenerator(generator);
    else
        *created = generator;
    return status;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (generator) {
        cudaFree(generator->job.progress);
        cudaFree((void *)generator->job.directions);
        if (generator->own_stream)
            cudaStreamDestroy(generator->own_stream);
    }
    return statuses[handle_close(generator)];
}

curandStatus_t curandGetVersion(int *version)
{
    if (!version)
        return CURAND_STATUS_OUT_OF_RANGE;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value)
{
    return version_property(CURAND_VERSION, 1000, type, value) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    Call call = call_begin(generator);
    if (generator && !generator->is_for_host)
        generator->common.stream = stream;
    return end(&call);
}

static curandStatus_t end_by_restarting(Call *call, curandGenerator_t generator)
{
    if (!call->outcome) {
        generator->job.epoch++;
        generator->job.offset = generator->position;
    }
    return end(call);
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed)
{
    Call call = call_begin(generator);
    if (generator && call_support(&call, !generator->kind->is_quasi))
        generator->job.seed = seed;
    return end_by_restarting(&call, generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    Call call = call_begin(generator);
    if (generator)
        generator->position = offset;
    return end_by_restarting(&call, generator);
}

/* The best order and the dynamic one are the default here. */
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    bool is_legacy = order == CURAND_ORDERING_PSEUDO_LEGACY;
    bool is_pseudo = is_legacy || order == CURAND_ORDERING_PSEUDO_BEST || order == CURAND_ORDERING_PSEUDO_DEFAULT ||
                     order == CURAND_ORDERING_PSEUDO_DYNAMIC;
    Call call = call_begin(generator);
    if (!generator)
        return end(&call);
    const Kind *kind = generator->kind;
    if (call_require(&call, kind->is_quasi ? order == CURAND_ORDERING_QUASI_DEFAULT : is_pseudo) &&
        kind->kernel == KERNEL_mrg32k3a)
        generator->job.sequence_count = is_legacy ? LEGACY_MRG_SEQUENCES : MRG_SEQUENCES;
    return end_by_restarting(&call, generator);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned int dimensions)
{
    Call call = begin_work(generator);
    call_support(&call, generator && generator->kind->is_quasi);
    if (!call_require(&call, dimensions >= 1 && dimensions <= MAX_DIMENSIONS))
        return end(&call);
    curandDirectionVectors64_t *directions = malloc(dimensions * sizeof *directions);
    if (call_check(&call, directions, OUTCOME_NO_MEMORY))
        directions_fill(directions, dimensions);
    const void *uploaded = upload(&call, generator->own_stream, directions, dimensions * sizeof *directions);
    free(directions);
    if (uploaded) {
        cudaFree((void *)generator->job.directions);
        generator->job.directions = uploaded;
        generator->job.dimensions = dimensions;
    }
    return end_by_restarting(&call, generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    Call call = begin_work(generator);
    if (generator) {
        DrawJob job = generator->job;
        job.started_count = job.sequence_count;
        call_launch(&call, generator->kind->kernel, grid_over(job.started_count), &job);
    }
    return end(&call);
}

/* The counts that it leaves out have less than 2^-53 of the probability. */
static void tabulate_poisson(Call *call, DrawJob *job)
{
    double reach = 9 * sqrt(job->mean) + 20;
    if (!call_require(call, job->mean > 0 && job->mean <= MAX_POISSON_MEAN))
        return;
    job->poisson.first = (unsigned)fmax(job->mean - reach, 0);
    job->poisson.count = (unsigned)(job->mean + reach) - job->poisson.first;
    job->poisson.sums = call_scratch(call, job->poisson.count, sizeof(double));
    call_launch(call, KERNEL_tabulate_poisson, (Grid){1, 1, 1}, job);
}

typedef struct {
    Law law;
    size_t value_size;
    double mean, deviation;
} Request;

static curandStatus_t generate(curandGenerator_t generator, void *output, size_t count, Request request)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    const Kind *kind = generator->kind;
    DrawJob job = generator->job;
    bool is_paired = !kind->is_quasi && (request.law == LAW_NORMAL || request.law == LAW_LOG_NORMAL);
    bool is_philox = kind->kernel == KERNEL_philox, has_wide_values = request.value_size == sizeof(uint64_t);
    if (request.law == LAW_BITS && has_wide_values != (kind->kernel == KERNEL_sobol64))
        return CURAND_STATUS_TYPE_ERROR;
    if (count % (is_paired ? 2 : job.dimensions))
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    Call call = begin_work(generator);
    call_require(&call, (output || !count) && count <= INT64_MAX / sizeof(uint64_t));
    job.steps = (int64_t)(count / (is_paired && !is_philox ? 2 : job.dimensions));
    job.started_count = MIN(is_philox ? pieces_in(job.steps, PHILOX_TURN) + 1 : job.steps, job.sequence_count);
    job.law = request.law;
    job.is_wide = has_wide_values || request.law == LAW_POISSON;
    job.mean = request.mean;
    job.deviation = request.deviation;
    if (request.law == LAW_POISSON)
        tabulate_poisson(&call, &job);
    if (!count)
        return end(&call);
    job.output = generator->is_for_host ? call_scratch(&call, (int64_t)count, request.value_size) : output;
    Grid grid = grid_batched(grid_over(kind->is_quasi ? job.steps : job.started_count), job.dimensions);
    call_launch(&call, kind->kernel, grid, &job);
    call_launch(&call, KERNEL_move_on, (Grid){1, 1, 1}, &job);
    call_deliver(&call, output, job.output, count * request.value_size);
    if (!call.outcome)
        generator->position += (uint64_t)job.steps;
    return end(&call);
}

/* clang-format off */
#define PLAIN(Name, T, law)                                                                \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, T output[], size_t n) \
    { return generate(generator, output, n, (Request){law, sizeof(T), 0, 0}); }
#define SCALED(Name, T, law)                                                                                 \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, T output[], size_t n, T mean, T stddev) \
    { return generate(generator, output, n, (Request){law, sizeof(T), mean, stddev}); }
PLAIN(, unsigned int, LAW_BITS)
PLAIN(LongLong, unsigned long long, LAW_BITS)
PLAIN(Uniform, float, LAW_UNIFORM)
PLAIN(UniformDouble, double, LAW_UNIFORM)
SCALED(Normal, float, LAW_NORMAL)
SCALED(NormalDouble, double, LAW_NORMAL)
SCALED(LogNormal, float, LAW_LOG_NORMAL)
SCALED(LogNormalDouble, double, LAW_LOG_NORMAL)
/* clang-format on */

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *output, size_t n, double lambda)
{
    return generate(generator, output, n, (Request){LAW_POISSON, sizeof *output, lambda, 0});
}
