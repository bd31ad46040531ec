// cuFFT against the definition of the transform, in long double, over random shapes and layouts.
//! flags -lcufft
#include "../property.cuh"

#include <cufftXt.h>

using Shape = std::vector<int>;
using Values = std::vector<Number>;
enum Kind { COMPLEX, FROM_REAL, TO_REAL };

static cudaDataType complex_type()
{
    return is_double() ? CUDA_C_64F : CUDA_C_32F;
}

static cufftType type_for(Kind kind)
{
    const cufftType types[][3] = {{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R}, {CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};
    return types[is_double()][kind];
}

static Values roots_of(int length, int direction)
{
    Values roots(length);
    for (int j = 0; j < length; j++)
        roots[j] = std::polar(1.0L, direction * 2 * acosl(-1) * j / length);
    return roots;
}

static Values transform(Values values, const Shape &shape, int direction)
{
    int stride = int(values.size());
    for (int length : shape) {
        stride /= length;
        Values sums(values.size()), roots = roots_of(length, direction);
        for (int i = 0; i < int(values.size()); i++)
            for (int j = 0, k = i / stride % length; j < length; j++)
                sums[i] += values[i + (j - k) * stride] * roots[j * k % length];
        values = sums;
    }
    return values;
}

/* The error in the mean square, against the size of what is wanted. */
static bool is_close(const Values &got, const Values &wanted)
{
    long double error = 0, size = 0;
    for (size_t i = 0; i < got.size(); i++)
        error += norm(got[i] - wanted[i]), size += norm(wanted[i]);
    return sqrtl(error) <= sqrtl(size) * 10 * (is_double() ? DBL_EPSILON : FLT_EPSILON);
}

/* Where one array keeps its points. Of each row it has the first `width`. */
struct Arrangement {
    Shape shape, sizes;
    int width, stride = 1, distance = 1;

    Arrangement(const Shape &shape, int width, int row_size, int batch, bool is_packed)
        : shape(shape), sizes(shape), width(width)
    {
        sizes.back() = row_size;
        for (int &size : sizes)
            distance *= size += is_packed ? 0 : choose(3);
        if (!is_packed && choose(3)) {
            stride = 1 + choose(3);
            distance = distance * stride + choose(4);
        } else if (!is_packed) {
            stride = batch, distance = 1;
        }
    }

    /* -1 for a point that is not kept. */
    long place(int point, int member) const
    {
        long place = long(member) * distance, step = stride;
        if (point % shape.back() >= width)
            return -1;
        for (size_t axis = shape.size(); axis--; point /= shape[axis], step *= sizes[axis])
            place += point % shape[axis] * step;
        return place;
    }

    long extent(int batch) const
    {
        long size = stride;
        for (int length : sizes)
            size *= length;
        return size + long(batch) * distance;
    }
};

static void set(Numbers &reals, long place, bool is_real, Number value)
{
    reals.set_part(place << !is_real, value.real());
    if (!is_real)
        reals.set_part(2 * place + 1, value.imag());
}

static Number get(const Numbers &reals, long place, bool is_real)
{
    return is_real ? reals.part(place) : Number(reals.part(2 * place), reals.part(2 * place + 1));
}

static void shapes_and_layouts()
{
    const Kind kind = Kind(choose(3));
    const bool is_in_place = choose(2), is_packed = !choose(3);
    const int rank = 1 + choose(3), batch = 1 + choose(4), longest[] = {300, 36, 18};
    const int direction = kind == FROM_REAL || (kind == COMPLEX && choose(2)) ? CUFFT_FORWARD : CUFFT_INVERSE;
    Shape shape(rank);
    int count = 1;
    for (int &length : shape)
        count *= length = 1 + choose_size(longest[rank - 1]);
    const int width = shape.back(), half = width / 2 + 1, real_row = is_in_place ? 2 * half : width;
    const Arrangement in(shape, kind == TO_REAL ? half : width,
                         kind == COMPLEX   ? width
                         : kind == TO_REAL ? half
                                           : real_row,
                         batch, is_packed);
    const Arrangement out(shape, kind == FROM_REAL ? half : width,
                          kind == COMPLEX   ? width
                          : kind == TO_REAL ? real_row
                                            : half,
                          batch, is_packed);

    const size_t size = 2 * std::max(in.extent(batch), out.extent(batch));
    Numbers input(size, real_type()), separate(size, real_type()), &output = is_in_place ? input : separate;
    for (size_t i = 0; i < size; i++)
        input.set_part(i, Stored::GAP), separate.set_part(i, Stored::GAP);
    std::vector<Values> results;
    for (int member = 0; member < batch; member++) {
        Values given(count);
        for (Number &value : given)
            value = choose_number(kind == COMPLEX ? complex_type() : real_type());
        Values wanted = transform(given, shape, kind == TO_REAL ? CUFFT_FORWARD : direction);
        if (kind == TO_REAL) {
            std::swap(given, wanted);
            for (Number &value : wanted)
                value *= count;
        }
        for (int point = 0; point < count; point++)
            if (long place = in.place(point, member); place >= 0)
                set(input, place, kind == FROM_REAL, given[point]);
        results.push_back(wanted);
    }
    const std::vector<char> before(static_cast<char *>(input), static_cast<char *>(input) + input.size);

    cufftHandle plan;
    Shape in_sizes = in.sizes, out_sizes = out.sizes;
    CALL(cufftPlanMany(&plan, rank, shape.data(), is_packed ? nullptr : in_sizes.data(), in.stride, in.distance,
                       is_packed ? nullptr : out_sizes.data(), out.stride, out.distance, type_for(kind), batch));
    CALL(cufftXtExec(plan, input, output, direction));
    CALL(cudaDeviceSynchronize());
    CALL(cufftDestroy(plan));

    Values got, wanted;
    for (int member = 0; member < batch; member++)
        for (int point = 0; point < count; point++)
            if (long place = out.place(point, member); place >= 0) {
                got.push_back(get(output, place, kind == TO_REAL));
                wanted.push_back(results[member][point]);
                set(output, place, kind == TO_REAL, {Stored::GAP, Stored::GAP});
            }
    REQUIRE(is_close(got, wanted));
    for (size_t i = 0; i < size; i++)
        REQUIRE(separate.part(i) == Stored::GAP);
    REQUIRE(is_in_place || kind == TO_REAL || !memcmp(before.data(), input, input.size));
}

/* Too long for the whole definition: some points are checked by it, and all by the way back. */
static void check_long(int length)
{
    const Kind kind = choose(2) ? COMPLEX : FROM_REAL;
    const int batch = 1 + choose(2), kept = kind == COMPLEX ? length : length / 2 + 1;
    Numbers signal(size_t(length) * batch, kind == COMPLEX ? complex_type() : real_type());
    Numbers spectrum(size_t(kept) * batch, complex_type());
    Values given(signal.count), roots = roots_of(length, CUFFT_FORWARD), got, wanted;
    for (size_t i = 0; i < signal.count; i++)
        signal.set(i, given[i] = choose_number(signal.of));
    cufftHandle there, back;
    CALL(cufftPlan1d(&there, length, type_for(kind), batch));
    CALL(cufftPlan1d(&back, length, type_for(kind == COMPLEX ? COMPLEX : TO_REAL), batch));
    CALL(cufftXtExec(there, signal, spectrum, CUFFT_FORWARD));
    CALL(cudaDeviceSynchronize());
    for (int sample = 0; sample < 12; sample++) {
        long member = choose(batch), k = choose(kept);
        got.push_back(spectrum[member * kept + k]);
        wanted.push_back(0);
        for (int j = 0; j < length; j++)
            wanted.back() += given[member * length + j] * roots[j * k % length];
    }
    REQUIRE(is_close(got, wanted));
    CALL(cufftXtExec(back, spectrum, signal, CUFFT_INVERSE));
    CALL(cudaDeviceSynchronize());
    got.clear();
    for (size_t i = 0; i < signal.count; i++)
        got.push_back(signal[i] / Number(length));
    REQUIRE(is_close(got, given));
    CALL(cufftDestroy(there));
    CALL(cufftDestroy(back));
}

/* LENGTH gives one of your own. */
static void long_lines()
{
    const int lengths[] = {4096, 4093, 8192, 16384, 4099, 30030, 2039, 15625};
    static int round;
    const char *own = std::getenv("LENGTH");
    check_long(own ? std::atoi(own) : lengths[round++ % 8]);
}

/* A long axis beside a short one, on either side of it. Waves along one axis transform to single points. */
static void long_axis_of_two()
{
    const int length = choose(2) ? 8400 : 4099, first = choose(2), pitches[] = {first ? 3 : 1, first ? 1 : length};
    Values roots = roots_of(length, CUFFT_INVERSE), got, wanted(3 * length);
    Numbers values(3 * length, complex_type());
    const long frequency = choose(length);
    for (int j = 0; j < length; j++)
        for (int i = 0; i < 3; i++)
            values.set(j * pitches[0] + i * pitches[1], roots[j * frequency % length]);
    wanted[frequency * pitches[0]] = 3 * length;
    cufftHandle plan;
    CALL(cufftPlan2d(&plan, first ? length : 3, first ? 3 : length, type_for(COMPLEX)));
    CALL(cufftXtExec(plan, values, values, CUFFT_FORWARD));
    CALL(cudaDeviceSynchronize());
    CALL(cufftDestroy(plan));
    for (size_t i = 0; i < values.count; i++)
        got.push_back(values[i]);
    REQUIRE(is_close(got, wanted));
}

static void capture_with_own_work_area()
{
    const int length = 10000;
    Numbers values(length, complex_type());
    cudaStream_t stream;
    cufftHandle plan;
    size_t size, estimate;
    CALL(cudaStreamCreate(&stream));
    CALL(cufftCreate(&plan));
    CALL(cufftSetAutoAllocation(plan, 0));
    CALL(cufftMakePlan1d(plan, length, type_for(COMPLEX), 1, &size));
    CALL(cufftEstimate1d(length, type_for(COMPLEX), 1, &estimate));
    REQUIRE(size == values.size && estimate == size);
    REQUIRE(cufftXtExec(plan, values, values, CUFFT_FORWARD) == CUFFT_NO_WORKSPACE);
    Memory work(size);
    CALL(cufftSetWorkArea(plan, work));
    CALL(cufftSetStream(plan, stream));
    capture_and_run_twice(
        stream, [&] { CALL(cufftXtExec(plan, values, values, CUFFT_FORWARD)); },
        [&] {
            for (int i = 0; i < length; i++)
                values.set(i, i == 1);
        });
    Values got;
    for (int i = 0; i < length; i++)
        got.push_back(values[i]);
    REQUIRE(is_close(got, roots_of(length, CUFFT_FORWARD)));
    CALL(cufftDestroy(plan));
    CALL(cudaStreamDestroy(stream));
}

static void bad_arguments_write_nothing()
{
    Numbers values(4, CUDA_C_32F);
    for (int i = 0; i < 4; i++)
        values.set(i, 7);
    cufftHandle plan = -5;
    int shape[] = {2, 4}, small[] = {2, 3}, huge[] = {1 << 30, 1 << 30};
    REQUIRE(cufftPlanMany(&plan, 2, shape, small, 1, 8, shape, 1, 8, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftPlanMany(&plan, 2, shape, shape, 0, 8, shape, 1, 8, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftPlanMany(&plan, 2, huge, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
    REQUIRE(cufftPlan2d(&plan, 4, -1, CUFFT_C2C) == CUFFT_INVALID_SIZE);
    REQUIRE(plan == -5 && cufftPlan1d(nullptr, 4, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftExecC2C(plan, values, values, CUFFT_FORWARD) == CUFFT_INVALID_PLAN);
    CALL(cufftPlan1d(&plan, 4, CUFFT_C2C, 1));
    REQUIRE(cufftExecC2C(plan, values, values, 0) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftExecC2C(plan, nullptr, values, CUFFT_FORWARD) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftExecC2C(plan, values, nullptr, CUFFT_FORWARD) == CUFFT_INVALID_VALUE);
    REQUIRE(cufftExecR2C(plan, values, values) == CUFFT_INVALID_VALUE);
    CALL(cufftDestroy(plan));
    CALL(cufftPlan2d(&plan, 4, 0, CUFFT_C2C));
    CALL(cufftExecC2C(plan, values, values, CUFFT_FORWARD));
    CALL(cufftDestroy(plan));
    CALL(cudaDeviceSynchronize());
    for (int i = 0; i < 4; i++)
        REQUIRE(values[i] == Number(7));
}

int main()
{
    RUN(shapes_and_layouts, 24);
    RUN(long_lines, 8);
    RUN(long_axis_of_two, 4);
    RUN(capture_with_own_work_area, 1);
    RUN(bad_arguments_write_nothing, 1);
}
