/* What the property tests of the libraries share: seeded choices, plain matrices in long double, and arrays on the
 * device. The element type is a variable, so that each test is compiled once. Each prints a line for tests/run.sh. */
#pragma once
#include <cuda_runtime.h>
#include <library_types.h>

#include <cfloat>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

using Number = std::complex<long double>;

static int failures;
static unsigned long long random_state;
static cudaDataType type = CUDA_R_32F;

#define REQUIRE(condition) require(condition, __LINE__, #condition)
#define CALL(...) require((__VA_ARGS__) == 0, __LINE__, #__VA_ARGS__)
#define RUN(test, rounds) run(#test, test, rounds)

static void require(bool holds, int line, const char *text)
{
    if (!holds && failures++ < 5)
        std::printf("  line %d, with type %d: %s\n", line, type, text);
}

/* The rounds take the four types in turn. SEED gives other choices, and ROUNDS multiplies their number. */
static void run(const char *name, void (*test)(), int rounds)
{
    const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    const char *seed = std::getenv("SEED"), *factor = std::getenv("ROUNDS");
    failures = 0;
    random_state = seed ? std::atoi(seed) : 0;
    for (int round = 0; round < rounds * (factor ? std::atoi(factor) : 1); round++) {
        type = types[round % 4];
        test();
    }
    CALL(cudaDeviceSynchronize());
    std::printf("%s %s\n", failures ? "FAIL" : "ok", name);
}

/* From 0 to count - 1. */
static int choose(int count)
{
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return int((random_state >> 33) % unsigned(count));
}

/* Often empty or tiny. */
static int choose_size(int most)
{
    return choose(5) ? choose(most + 1) : choose(3);
}

static bool is_complex(cudaDataType of = type)
{
    return of == CUDA_C_32F || of == CUDA_C_64F;
}

static bool is_double(cudaDataType of = type)
{
    return of == CUDA_R_64F || of == CUDA_C_64F;
}

static cudaDataType real_type()
{
    return is_double() ? CUDA_R_64F : CUDA_R_32F;
}

/* Each part is between -1 and 1, and so short that a few of them add up exactly in a float. */
static Number choose_number(cudaDataType of = type)
{
    long double real = choose(1 << 16) / 32768.0L - 1;
    return {real, is_complex(of) ? choose(1 << 16) / 32768.0L - 1 : 0};
}

/* What rounding may cost a sum of so many terms of about 1. */
static long double tolerance_for(int terms)
{
    return 8 * (terms + 2) * (is_double() ? DBL_EPSILON : FLT_EPSILON);
}

struct Dense {
    int rows, columns;
    std::vector<Number> values;

    Dense(int rows = 0, int columns = 0) : rows(rows), columns(columns), values(size_t(rows) * columns) {}
    Number &operator()(int row, int column = 0) { return values[row + size_t(column) * rows]; }
    Number operator()(int row, int column = 0) const { return values[row + size_t(column) * rows]; }
};

static Dense dense_of(int rows, int columns, const std::function<Number(int, int)> &element)
{
    Dense made(rows, columns);
    for (int column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            made(row, column) = element(row, column);
    return made;
}

static Dense choose_dense(int rows, int columns)
{
    return dense_of(rows, columns, [](int, int) { return choose_number(); });
}

/* 1 transposes, and 2 also conjugates. */
static Dense after(int operation, const Dense &a)
{
    if (!operation)
        return a;
    return dense_of(a.columns, a.rows, [&](int i, int j) { return operation == 2 ? conj(a(j, i)) : a(j, i); });
}

static Dense operator*(const Dense &a, const Dense &b)
{
    Dense product(a.rows, b.columns);
    for (int column = 0; column < b.columns; column++)
        for (int i = 0; i < a.columns; i++) {
            const Number factor = b(i, column), *from = a.values.data() + size_t(i) * a.rows;
            Number *to = product.values.data() + size_t(column) * a.rows;
            for (int row = 0; row < a.rows; row++)
                to[row] += from[row] * factor;
        }
    return product;
}

static Dense operator*(Number factor, const Dense &a)
{
    return dense_of(a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); });
}

static Dense operator+(const Dense &a, const Dense &b)
{
    return dense_of(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

static bool is_near(const Dense &a, const Dense &b, long double tolerance)
{
    for (size_t i = 0; i < a.values.size(); i++)
        if (!(abs(a.values[i] - b.values[i]) <= tolerance))
            return false;
    return a.rows == b.rows && a.columns == b.columns;
}

/* Managed memory, which becomes whatever pointer a routine takes. */
struct Memory {
    void *address = nullptr;
    size_t size;

    explicit Memory(size_t size) : size(size) { cudaMallocManaged(&address, size + !size); }
    Memory(const Memory &) = delete;
    ~Memory() { cudaFree(address); }
    template <class T> operator T *() const { return static_cast<T *>(address); }

    template <class T> T &at(size_t index) const
    {
        cudaDeviceSynchronize();
        return static_cast<T *>(address)[index];
    }
};

struct Numbers : Memory {
    cudaDataType of;
    size_t count;

    explicit Numbers(size_t count, cudaDataType of = type)
        : Memory(count * (is_double(of) ? 8 : 4) << is_complex(of)), of(of), count(count) {}

    long double part(size_t i) const
    {
        return is_double(of) ? static_cast<double *>(address)[i] : static_cast<float *>(address)[i];
    }

    void set_part(size_t i, long double value)
    {
        if (is_double(of))
            static_cast<double *>(address)[i] = double(value);
        else
            static_cast<float *>(address)[i] = float(value);
    }

    /* The caller has waited for the device. */
    Number operator[](size_t i) const { return is_complex(of) ? Number(part(2 * i), part(2 * i + 1)) : part(i); }

    void set(size_t i, Number value)
    {
        set_part(i << is_complex(of), value.real());
        if (is_complex(of))
            set_part(2 * i + 1, value.imag());
    }
};

/* A factor such as alpha, which is often 0 or 1. It serves in either pointer mode. */
struct Factor : Numbers {
    Number value;

    explicit Factor(cudaDataType of = type) : Factor(choose(4) ? choose_number(of) : Number(choose(2)), of) {}
    Factor(Number value, cudaDataType of) : Numbers(1, of), value(value) { set(0, value); }
    Dense operator*(const Dense &a) const { return value * a; }
};

/* Where element (row, column) is stored, or -1. */
using Layout = std::function<long(int, int)>;

/* A matrix in memory. The gaps hold a value so large that it shows if it is read. */
struct Stored : Numbers {
    static constexpr long double GAP = 0x1p60L;
    Dense value;
    Layout layout;
    int leading;

    Stored(const Dense &value, size_t count, int leading, Layout layout)
        : Numbers(count + 1), value(value), layout(layout), leading(leading)
    {
        for (size_t i = 0; i <= count; i++)
            set(i, GAP);
        each_stored([&](int row, int column, long place) { set(place, value(row, column)); });
    }

    /* By columns. */
    explicit Stored(const Dense &value) : Stored(value, std::max(value.rows, 1) + choose(3)) {}

    Stored(const Dense &value, int leading)
        : Stored(value, size_t(leading) * value.columns, leading, [=](int i, int j) { return i + long(j) * leading; }) {}

    void each_stored(const std::function<void(int, int, long)> &visit) const
    {
        for (int column = 0; column < value.columns; column++)
            for (int row = 0; row < value.rows; row++)
                if (long place = layout(row, column); place >= 0)
                    visit(row, column, place);
    }

    /* Zero where nothing is stored. */
    Dense read() const
    {
        cudaDeviceSynchronize();
        return dense_of(value.rows, value.columns, [&](int i, int j) { return layout(i, j) < 0 ? 0 : (*this)[layout(i, j)]; });
    }

    /* Whether what is stored is as wanted, and the gaps are untouched. */
    bool holds(const Dense &wanted, long double tolerance = 0) const
    {
        std::vector<Number> expected(count, GAP);
        each_stored([&](int row, int column, long place) { expected[place] = wanted(row, column); });
        cudaDeviceSynchronize();
        for (size_t i = 0; i < count; i++)
            if (!(abs((*this)[i] - expected[i]) <= tolerance))
                return false;
        return true;
    }

    bool is_untouched() const { return holds(value); }
};

/* What `work` gives the stream runs only when the graph is launched, and does so twice. */
static void capture_and_run_twice(cudaStream_t stream, const std::function<void()> &work, const std::function<void()> &before)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CALL(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    CALL(cudaStreamEndCapture(stream, &graph));
    CALL(cudaGraphInstantiate(&executable, graph));
    for (int round = 0; round < 2; round++) {
        before();
        CALL(cudaGraphLaunch(executable, stream));
        CALL(cudaStreamSynchronize(stream));
    }
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}
