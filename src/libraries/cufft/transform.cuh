/* transform.cuh - cuFFT's one kernel, as a template over a Step (see steps.h) whose every number is a constant.
 * It follows job.h, complex.cuh and the text that kernels.c writes: Real, THREADS and the table of roots.
 *
 * A block reads some whole lines into shared memory, transforms them there, and writes them out. */

using Number = Complex<Real>;

/* The fields of a Side that do not depend on the line. */
struct Access {
    Form form;
    long length, stride, weight;
    bool is_directed, has_chirp, goes_across;
};

/* Where a line starts: in memory, and in the longer line that it may be a part of. */
struct Start {
    long offset, index;
};

/* exp(-2 pi i turns / length), for turns below length. */
template <class Whole> __device__ __forceinline__ Number root(Whole turns, Whole length)
{
    Number value;
    Real nearest = 2 * turns > length ? turns - length : turns;
    if constexpr (sizeof(Real) == 4)
        sincospif(nearest * Real(-2.0 / length), &value.y, &value.x);
    else
        sincospi(nearest * Real(-2.0 / length), &value.y, &value.x);
    return value;
}

/* exp(-pi i index^2 / length). The square is reduced in two parts, so that it cannot overflow. */
template <long length> __device__ Number chirp(unsigned long index)
{
    constexpr unsigned long period = 2 * length;
    if constexpr (length < 1l << 29)
        return root<int>(index * index % period, period);
    else
        return root<long>(((index * (index >> 20) % period << 20) + index * (index & 0xfffff)) % period, period);
}

/* The transform of a few values in registers: by halves if they are even in number, else by pairs of opposite roots. */
template <int RADIX> __device__ __forceinline__ void butterfly(Number (&v)[RADIX])
{
    constexpr int HALF = RADIX / 2;
    if constexpr (RADIX % 2 == 0) {
        Number even[HALF], odd[HALF];
#pragma unroll
        for (int i = 0; i < HALF; i++)
            even[i] = v[2 * i], odd[i] = v[2 * i + 1];
        butterfly(even);
        butterfly(odd);
#pragma unroll
        for (int i = 0; i < HALF; i++) {
            Number turned = odd[i];
            if (4 * i == RADIX)
                turned = {turned.y, -turned.x};
            else if (i)
                turned = turned * Number(roots[RADIX][i][0], roots[RADIX][i][1]);
            v[i] = even[i] + turned, v[i + HALF] = even[i] - turned;
        }
    } else if constexpr (RADIX > 1) {
        Number first = v[0], sums[HALF + 1], differences[HALF + 1];
#pragma unroll
        for (int i = 1; i <= HALF; i++) {
            sums[i] = v[i] + v[RADIX - i], differences[i] = v[i] - v[RADIX - i];
            v[0] = v[0] + sums[i];
        }
#pragma unroll
        for (int k = 1; k <= HALF; k++) {
            Number alike = first, opposite = 0;
#pragma unroll
            for (int i = 1; i <= HALF; i++) {
                Real cosine = roots[RADIX][i * k % RADIX][0], sine = roots[RADIX][i * k % RADIX][1];
                alike = alike + Number(cosine * sums[i].x, cosine * sums[i].y);
                opposite = opposite + Number(-sine * differences[i].y, sine * differences[i].x);
            }
            v[k] = alike + opposite, v[RADIX - k] = alike - opposite;
        }
    }
}

template <class Step> struct Tile {
    static constexpr unsigned LENGTH = Step::length, POINTS = LENGTH * Step::lines_per_block, ROW = 16;
    alignas(sizeof(Number)) Number points[(POINTS + ROW - 1) / ROW * ROW];

    /* Each row is shuffled in its own way, so that a stride of a power of two still meets every bank. */
    __device__ Number &operator[](unsigned i)
    {
        return points[i ^ (i / ROW ^ i / (ROW * ROW)) % ROW];
    }

    /* One pass of Stockham's method for each radix. Each joins RADIX transforms of DONE points into one. */
    template <unsigned DONE, int RADIX, int... REST> __device__ __forceinline__ void transform()
    {
        constexpr unsigned SPACING = LENGTH / RADIX, COUNT = POINTS / RADIX, ROUNDS = (COUNT + THREADS - 1) / THREADS;
        Number v[ROUNDS][RADIX];
#pragma unroll
        for (unsigned round = 0; round < ROUNDS; round++) {
            unsigned b = threadIdx.x + round * THREADS, k = (THREADS % DONE ? b : threadIdx.x) % DONE;
            if (COUNT % THREADS && b >= COUNT)
                continue;
            Number twiddles[RADIX];
#pragma unroll
            for (int r = 0; r < RADIX; r++) {
                v[round][r] = (*this)[b / SPACING * LENGTH + b % SPACING + r * SPACING];
                if (!r || DONE == 1)
                    continue;
                /* Only the powers of two are computed afresh. The others are short products of them. */
                int rest = r & (r - 1);
                twiddles[r] = rest ? twiddles[rest] * twiddles[r - rest] : root<int>(k * r, DONE * RADIX);
                v[round][r] = v[round][r] * twiddles[r];
            }
            butterfly(v[round]);
        }
        __syncthreads();
#pragma unroll
        for (unsigned round = 0; round < ROUNDS; round++) {
            unsigned b = threadIdx.x + round * THREADS, k = b % DONE;
            if (COUNT % THREADS && b >= COUNT)
                continue;
#pragma unroll
            for (int r = 0; r < RADIX; r++)
                (*this)[(b - k) * RADIX + k + r * DONE] = v[round][r];
        }
        __syncthreads();
        if constexpr (sizeof...(REST) > 0)
            transform<DONE * RADIX, REST...>();
    }

    /* Neighbouring threads take neighbours in memory, which may be the same point of neighbouring lines. */
    template <bool GOES_ACROSS, class Visit> __device__ __forceinline__ void each_point(Visit visit)
    {
        constexpr unsigned LINES = Step::lines_per_block;
#pragma unroll 4
        for (unsigned round = 0; round < (POINTS + THREADS - 1) / THREADS; round++) {
            unsigned i = threadIdx.x + round * THREADS;
            unsigned own_line = GOES_ACROSS ? i % LINES : i / LENGTH, point = GOES_ACROSS ? i / LINES : i % LENGTH;
            auto line = typename Step::Line(blockIdx.x) * LINES + (LINES > 1 ? own_line : 0);
            if (POINTS % THREADS == 0 || i < POINTS)
                visit((*this)[own_line * LENGTH + point], line, point,
                      Step::line_count % LINES == 0 || line < Step::line_count);
        }
    }
};

template <class Step> __device__ __forceinline__ Number load(const TransformJob &job, Start start, unsigned point)
{
    constexpr Access in = Step::in;
    long index = start.index + point * in.weight;
    if (in.has_chirp && index >= in.length)
        return 0;
    bool is_mirrored = in.form == FORM_HALF && 2 * index > in.length;
    long place = start.offset + (is_mirrored ? in.length - index : index) * in.stride;
    Number value;
    if constexpr (in.form == FORM_REAL)
        value = static_cast<const Real *>(job.input)[place];
    else
        value = conjugate(static_cast<const Number *>(job.input)[place], is_mirrored);
    value = conjugate(value, in.is_directed && job.sign < 0);
    if constexpr (in.has_chirp)
        value = value * chirp<in.length>(index);
    return value;
}

/* A convolution's second transform is an inverse one, so it lies between two conjugations: here, and at the chirp. */
__device__ inline Number filtered(const TransformJob &job, Number value, long index)
{
    return conjugate(value * static_cast<const Number *>(job.filter)[index]);
}

template <class Step>
__device__ __forceinline__ void store(const TransformJob &job, Start start, unsigned point, Number value)
{
    constexpr Access out = Step::out;
    long index = start.index + point * out.weight, place = start.offset + index * out.stride;
    if ((out.has_chirp && index >= out.length) || (out.form == FORM_HALF && 2 * index > out.length))
        return;
    if constexpr (Step::filters && !Step::convolves)
        value = filtered(job, value, index);
    if constexpr (out.has_chirp)
        value = conjugate(value) * chirp<out.length>(index);
    if constexpr (out.form == FORM_REAL)
        static_cast<Real *>(job.output)[place] = value.x;
    else
        static_cast<Number *>(job.output)[place] = conjugate(value, out.is_directed && job.sign < 0);
}

template <class Step, int... RADICES> __device__ __forceinline__ void run_step(const TransformJob &job)
{
    using Line = typename Step::Line;
    __shared__ Tile<Step> tile;
    tile.template each_point<Step::in.goes_across>([&](Number &value, Line line, unsigned point, bool exists) {
        value = exists ? load<Step>(job, Step::start_in(line), point) : Number(0);
    });
    __syncthreads();
    tile.template transform<1, RADICES...>();
    if constexpr (Step::convolves) {
        tile.template each_point<false>(
            [&](Number &value, Line, unsigned point, bool) { value = filtered(job, value, point); });
        __syncthreads();
        tile.template transform<1, RADICES...>();
    }
    tile.template each_point<Step::out.goes_across>([&](Number value, Line line, unsigned point, bool exists) {
        constexpr long WHOLE = Step::length * Step::columns;
        if constexpr (Step::columns > 1 && WHOLE < 1l << 30)
            value = value * root<int>(line % Step::columns * point, WHOLE);
        else if constexpr (Step::columns > 1)
            value = value * root<long>(line % Step::columns * point, WHOLE);
        if (exists)
            store<Step>(job, Step::start_out(line), point, value);
    });
}
