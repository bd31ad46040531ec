/* cuRAND's host API against the documented order of its sequences, which the host computes with curand_kernel.h, and its
 * distributions against their definitions in long double. */
//! flags -lcurand
#include "../property.cuh"

#include <algorithm>
#include <curand.h>
#include <curand_kernel.h>
#include <map>

struct Generator {
    curandGenerator_t handle;
    bool is_for_host = choose(2);

    explicit Generator(curandRngType_t kind) { CALL((is_for_host ? curandCreateGeneratorHost : curandCreateGenerator)(&handle, kind)); }
    ~Generator() { curandDestroyGenerator(handle); }

    /* Also requires that nothing is written on either side. */
    template <class T, class... Rest, class... Given>
    std::vector<T> draw(curandStatus_t (*generate)(curandGenerator_t, T *, size_t, Rest...), size_t count, Given... given)
    {
        Memory memory((count + 2) * sizeof(T));
        T *values = memory;
        values[0] = values[count + 1] = 77;
        CALL(generate(handle, values + 1, count, given...));
        REQUIRE(memory.at<T>(0) == 77 && values[count + 1] == 77);
        return std::vector<T>(values + 1, values + 1 + count);
    }
};

static unsigned long long choose_wide()
{
    return (unsigned long long)choose(1 << 30) << choose(34) | choose(1 << 30);
}

/* Near the end of a round, so that the calls cross it. */
static unsigned long long choose_offset(unsigned long long round)
{
    return choose(4) ? round * (1 + choose(2) * choose(1 << 20)) - choose(100) : 0;
}

static bool is_close(long double got, long double wanted, bool is_wide)
{
    return std::fabs(got - wanted) <= (1 + std::fabs(wanted)) * (is_wide ? 1e-13 : 4e-6);
}

/* Box and Muller's pair, from two uniform values. */
static long double normal_of(long double first, long double second, int which)
{
    return std::sqrt(-2 * std::log(first)) * (which ? std::cos(2 * M_PIl * second) : std::sin(2 * M_PIl * second));
}

/* Calls of all kinds and sizes follow one another; `state_for` gives the state that makes each draw. */
template <class State> static void draw_in_turn(Generator &generator, const std::function<State *()> &state_for)
{
    for (int call = 0; call < 6; call++) {
        int count = choose_size(70), law = choose(5);
        if (law == 0)
            for (unsigned value : generator.draw(curandGenerate, count))
                REQUIRE(value == curand(state_for()));
        if (law == 1)
            for (float value : generator.draw(curandGenerateUniform, count))
                REQUIRE(value == curand_uniform(state_for()));
        if (law == 2)
            for (double value : generator.draw(curandGenerateUniformDouble, count))
                REQUIRE(value == __finest_uniform(state_for()));
        std::vector<float> normals = generator.draw(curandGenerateNormal, law == 3 ? 2 * count : 0, 1, 2);
        std::vector<double> logs = generator.draw(curandGenerateLogNormalDouble, law == 4 ? 2 * count : 0, -1, 0.5);
        for (int i = 0; i < count && law >= 3; i++) {
            State *state = state_for();
            long double first = law == 4 ? __finest_uniform(state) : curand_uniform(state);
            long double second = law == 4 ? __finest_uniform(state) : curand_uniform(state);
            for (int which = 0; which < 2; which++)
                REQUIRE(law == 4 ? is_close(logs[2 * i + which], std::exp(normal_of(first, second, which) / 2 - 1), true)
                                 : is_close(normals[2 * i + which], 1 + 2 * normal_of(first, second, which), false));
        }
    }
}

template <class State> static void check_sequences(curandRngType_t kind, unsigned count, curandOrdering_t order)
{
    Generator generator(kind);
    unsigned long long seed = choose_wide(), offset = choose_offset(count), position = offset;
    std::map<unsigned, State> states;
    generator.draw(curandGenerate, 40);
    CALL(curandSetPseudoRandomGeneratorSeed(generator.handle, seed) || curandSetGeneratorOffset(generator.handle, offset) ||
         curandSetGeneratorOrdering(generator.handle, order));
    draw_in_turn<State>(generator, [&] {
        unsigned index = position % count;
        if (!states.count(index))
            curand_init(seed, index, position / count, &states[index]);
        position++;
        return &states[index];
    });
}

static void xorwow_sequences()
{
    check_sequences<curandStateXORWOW>(CURAND_RNG_PSEUDO_XORWOW, 4096, CURAND_ORDERING_PSEUDO_BEST);
}

static void mrg32k3a_sequences()
{
    if (is_double())
        check_sequences<curandStateMRG32k3a>(CURAND_RNG_PSEUDO_MRG32K3A, 4096, CURAND_ORDERING_PSEUDO_LEGACY);
    else
        check_sequences<curandStateMRG32k3a>(CURAND_RNG_PSEUDO_MRG32K3A, 81920, CURAND_ORDERING_PSEUDO_DEFAULT);
}

/* Each sequence gives four values in its turn, and a call may start or end within one. */
static void philox_sequences()
{
    Generator generator(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    unsigned long long seed = choose_wide(), position = choose_offset(4 * 65536);
    curandStatePhilox4_32_10 state;
    auto at = [&](unsigned long long place, int words_per_value) {
        curand_init(seed, place / 4 % 65536, place / (4 * 65536) * 4 + place % 4 * words_per_value, &state);
        return &state;
    };
    CALL(curandSetGeneratorOffset(generator.handle, position));
    position += generator.draw(curandGenerate, choose_size(9)).size();
    CALL(curandSetPseudoRandomGeneratorSeed(generator.handle, seed));
    for (unsigned value : generator.draw(curandGenerate, choose_size(70)))
        REQUIRE(value == curand(at(position++, 1)));
    for (double value : generator.draw(curandGenerateUniformDouble, choose_size(70)))
        REQUIRE(value == __finest_uniform(at(position++, 2)));
    for (float value : generator.draw(curandGenerateNormal, 2 * choose_size(40), 0, 1)) {
        long double first = curand_uniform(at(position & ~1ull, 1));
        REQUIRE(is_close(value, normal_of(first, curand_uniform(&state), position++ % 2), false));
    }
}

static void sobol_sequences()
{
    const unsigned dimensions = 1 + choose(5), count = choose_size(40), offset = choose(1 << 20);
    Generator narrow(CURAND_RNG_QUASI_SOBOL32), wide(CURAND_RNG_QUASI_SOBOL64);
    curandDirectionVectors32_t *narrow_directions;
    curandDirectionVectors64_t *wide_directions;
    CALL(curandGetDirectionVectors32(&narrow_directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
    CALL(curandGetDirectionVectors64(&wide_directions, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
    for (Generator *generator : {&narrow, &wide})
        CALL(curandSetQuasiRandomGeneratorDimensions(generator->handle, dimensions) || curandSetGeneratorOffset(generator->handle, offset));
    std::vector<float> uniform = narrow.draw(curandGenerateUniform, dimensions * count);
    std::vector<double> normal = narrow.draw(curandGenerateNormalDouble, dimensions * count, 0, 1);
    std::vector<unsigned long long> bits = wide.draw(curandGenerateLongLong, dimensions * count);
    for (unsigned dimension = 0; dimension < dimensions; dimension++) {
        curandStateSobol32 state;
        curandStateSobol64 wide_state;
        curand_init(narrow_directions[dimension], offset, &state);
        curand_init(wide_directions[dimension], offset, &wide_state);
        for (unsigned i = dimension * count; i < (dimension + 1) * count; i++)
            REQUIRE(uniform[i] == curand_uniform(&state) && bits[i] == curand(&wide_state));
        for (unsigned i = dimension * count; i < (dimension + 1) * count; i++)
            REQUIRE(is_close(std::erfc(-normal[i] / std::sqrt(2.0L)) / 2, (curand(&state) + 0.5L) / 0x1p32L, true));
    }
    /* In any dimension, the first 256 points have each first byte once. */
    curandStateSobol32 state;
    std::vector<int> hits(256);
    curand_init(narrow_directions[choose(20000)], 0, &state);
    for (int i = 0; i < 256; i++)
        REQUIRE(hits[curand(&state) >> 24]++ == 0);
}

/* Evenly spread points give each count its probability, to within one of them. */
static void poisson_counts()
{
    const int count = 2048;
    const double mean = std::min(std::ldexp(1 + choose(100) / 100.0, choose(26) - 6), 400000.0);
    std::vector<unsigned> values = Generator(CURAND_RNG_QUASI_SOBOL32).draw(curandGeneratePoisson, count, mean);
    std::sort(values.begin(), values.end());
    long double below = 0;
    for (unsigned k = std::max(mean - 10 * std::sqrt(mean), 0.0); k <= values.back(); k++) {
        below += std::exp(k * std::log((long double)mean) - mean - std::lgamma(k + 1.0L));
        REQUIRE(std::fabs(std::upper_bound(values.begin(), values.end(), k) - values.begin() - below * count) <= 1);
    }
}

/* One call gives what two do, also where a sequence is used several times or was started beforehand. */
static void long_calls_and_capture()
{
    const curandRngType_t kind = is_double() ? CURAND_RNG_PSEUDO_PHILOX4_32_10 : CURAND_RNG_PSEUDO_MRG32K3A;
    const int count = 4501;
    Generator whole(kind);
    curandGenerator_t captured;
    cudaStream_t stream;
    Memory values(count * sizeof(unsigned));
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    CALL(curandCreateGenerator(&captured, kind) || curandSetStream(captured, stream));
    for (curandGenerator_t generator : {whole.handle, captured})
        CALL(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    CALL(curandGenerateSeeds(whole.handle));
    std::vector<unsigned> wanted = whole.draw(curandGeneratePoisson, 2 * count, 1000);
    capture_and_run_twice(stream, [&] { CALL(curandGeneratePoisson(captured, values, count, 1000)); }, [] {});
    REQUIRE(std::equal(wanted.begin() + count, wanted.end(), &values.at<unsigned>(0)));
    CALL(curandDestroyGenerator(captured));
    cudaStreamDestroy(stream);
}

static void the_host_draws_from_any_device()
{
    curandGenerator_t generator;
    int count = 0, current = -1;
    unsigned value = 0;
    CALL(cudaGetDeviceCount(&count) || curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT) || cudaSetDevice(count - 1));
    CALL(curandGenerate(generator, &value, 1) || cudaGetDevice(&current) || curandDestroyGenerator(generator) || cudaSetDevice(0));
    REQUIRE(current == count - 1 && value == Generator(CURAND_RNG_PSEUDO_DEFAULT).draw(curandGenerate, 1)[0]);
}

static void bad_arguments_write_nothing()
{
    Generator pseudo(CURAND_RNG_PSEUDO_DEFAULT), quasi(CURAND_RNG_QUASI_SOBOL64);
    Stored values(choose_dense(8, 1));
    CALL(curandSetQuasiRandomGeneratorDimensions(quasi.handle, 3));
    REQUIRE(curandGenerateLogNormal(pseudo.handle, values, 3, 0, 1) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    REQUIRE(curandGenerateUniform(quasi.handle, values, 4) == CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    REQUIRE(curandGenerate(quasi.handle, values, 3) == CURAND_STATUS_TYPE_ERROR);
    REQUIRE(curandGenerateUniform(pseudo.handle, nullptr, 3) == CURAND_STATUS_OUT_OF_RANGE);
    for (double mean : {0.0, 400001.0, double(NAN)})
        REQUIRE(curandGeneratePoisson(pseudo.handle, values, 3, mean) == CURAND_STATUS_OUT_OF_RANGE);
    REQUIRE(curandSetPseudoRandomGeneratorSeed(quasi.handle, 1) == CURAND_STATUS_TYPE_ERROR);
    REQUIRE(curandSetQuasiRandomGeneratorDimensions(quasi.handle, 20001) == CURAND_STATUS_OUT_OF_RANGE);
    REQUIRE(curandSetGeneratorOrdering(quasi.handle, CURAND_ORDERING_PSEUDO_DEFAULT) == CURAND_STATUS_OUT_OF_RANGE);
    REQUIRE(curandSetGeneratorOffset(nullptr, 1) == CURAND_STATUS_NOT_INITIALIZED);
    REQUIRE(values.is_untouched() && pseudo.draw(curandGenerate, 1) == Generator(CURAND_RNG_PSEUDO_XORWOW).draw(curandGenerate, 1));
}

int main()
{
    RUN(xorwow_sequences, 2);
    RUN(mrg32k3a_sequences, 4);
    RUN(philox_sequences, 12);
    RUN(sobol_sequences, 6);
    RUN(poisson_counts, 6);
    RUN(long_calls_and_capture, 2);
    RUN(the_host_draws_from_any_device, 1);
    RUN(bad_arguments_write_nothing, 2);
}
