/* level2.cuh - kernels on matrices of any form: full, triangular, symmetric, Hermitian, banded or packed. */
#pragma once
#include "jobs.h"
#include "libraries/common/kernel.cuh"

__device__ inline bool is_stored(const Banded &a, int64_t row, int64_t column)
{
    return row - column <= a.below && column - row <= a.above;
}

/* The view in which this element has its ordinary place. */
__device__ inline Matrix view_for(const Banded &a, int64_t row, int64_t column)
{
    Matrix view = a.stored;
    if (a.row_curve || a.column_curve) {
        int64_t line = a.row_curve ? row : column;
        view.first += (a.row_curve + a.column_curve) * (line * (line - 1) >> 1);
    }
    return view;
}

template <class T> __device__ T element_of(const Banded &a, int64_t row, int64_t column, int64_t batch)
{
    bool is_mirrored = a.mirror && !is_stored(a, row, column);
    int64_t i = is_mirrored ? column : row, j = is_mirrored ? row : column;
    if (!is_stored(a, i, j))
        return 0;
    if (i == j && a.has_unit_diagonal)
        return 1;
    T value = get<T>(view_for(a, i, j), i, j, batch);
    if (a.mirror != MIRROR_HERMITIAN)
        return value;
    return i == j ? T(real_part(value)) : conjugate(value, is_mirrored);
}

template <class T> __device__ void copy(const CopyJob &job)
{
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(i, job.m * job.n) {
            int64_t row = i % job.m, column = i / job.m;
            if (is_stored(job.to, row, column))
                put(element_of<T>(job.from, row, column, batch), view_for(job.to, row, column), row, column, batch);
        }
}

/* A thread's share of a row times x is every so many terms. */
constexpr unsigned GEMV_SLICES = BLOCK_THREADS / GEMV_OUTPUTS;

template <class T> __device__ T slice_of_plain_row(const GemvJob &job, int64_t row, unsigned slice, int64_t batch)
{
    const Matrix &matrix = job.a.stored;
    const T *a = address_of<T>(matrix, row, slice, batch), *x = address_of<T>(job.x, slice, 0, batch);
    T sum = 0;
#pragma unroll 4
    for (int64_t i = slice; i < job.k; i += GEMV_SLICES) {
        sum = add_product(sum, conjugate(*a, matrix.is_conjugated), conjugate(*x, job.x.is_conjugated));
        a += GEMV_SLICES * matrix.column_step;
        x += GEMV_SLICES * job.x.row_step;
    }
    return sum;
}

/* It keeps to the band, so that its time is the band's, and an infinity in x meets no zero outside it. */
template <class T> __device__ T slice_of_row(const GemvJob &job, int64_t row, unsigned slice, int64_t batch)
{
    const Banded &a = job.a;
    int64_t below = a.mirror ? a.below + a.above : a.below, above = a.mirror ? below : a.above;
    T sum = 0;
    for (int64_t i = max(row - below, int64_t(0)) + slice; i < min(row + above + 1, job.k); i += GEMV_SLICES)
        sum = add_product(sum, element_of<T>(a, row, i, batch), job.x.base ? get<T>(job.x, i, 0, batch) : T(1));
    return sum;
}

/* The threads of a block form a square of outputs by slices, turned so that neighbours read neighbours. */
template <class T> __device__ void gemv(const GemvJob &job)
{
    __shared__ T sums[GEMV_SLICES][GEMV_OUTPUTS + 1];
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    bool is_by_rows = job.a.stored.row_step == 1;
    unsigned output = is_by_rows ? threadIdx.x % GEMV_OUTPUTS : threadIdx.x / GEMV_SLICES;
    unsigned slice = is_by_rows ? threadIdx.x / GEMV_OUTPUTS : threadIdx.x % GEMV_SLICES;
    int64_t row = int64_t(blockIdx.x) * GEMV_OUTPUTS + output;
    EACH_BATCH(batch, job.batch_count) {
        T sum = 0;
        if (row < job.m && !is_zero(alpha))
            sum = job.is_plain ? slice_of_plain_row<T>(job, row, slice, batch)
                               : slice_of_row<T>(job, row, slice, batch);
        sums[slice][output] = sum;
        __syncthreads();
        if (slice == 0 && row < job.m) {
            for (unsigned other = 1; other < GEMV_SLICES; other++)
                sum = sum + sums[other][output];
            put(plus_scaled(scaled(alpha, sum), beta, job.y, row, 0, batch), job.y, row, 0, batch);
        }
        __syncthreads();
    }
}

template <class T> __device__ void update_rank(const RankJob &job)
{
    T alpha = value_of<T>(job.alpha);
    bool is_hermitian = job.a.mirror == MIRROR_HERMITIAN;
    if (is_zero(alpha))
        return;
    EACH_BY_THREAD(i, job.m * job.n) {
        int64_t row = i % job.m, column = i / job.m;
        if (!is_stored(job.a, row, column))
            continue;
        Matrix a = view_for(job.a, row, column);
        T value = add_product(get<T>(a, row, column), get<T>(job.x, row), alpha * get<T>(job.y, column));
        if (job.is_twofold)
            value = value + conjugate(alpha * get<T>(job.x, column) * get<T>(job.y, row), is_hermitian);
        put(is_hermitian && row == column ? T(real_part(value)) : value, a, row, column);
    }
}

/* A wave solves for one column of b, 32 unknowns at a time, with a lane for each. An upper triangle is read from its
 * far corner, which makes it a lower one. */
template <class T> __device__ void substitute(const SolveJob &job)
{
    const Banded &a = job.a;
    int64_t reach = a.below + a.above;
    auto turned = [&](int64_t index) { return a.above ? job.m - 1 - index : index; };
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_WAVE(column, job.n)
            for (int64_t start = 0; start < job.m; start += WAVE_LANES) {
                int64_t own = start + own_lane(), row = turned(own), end = min(start + WAVE_LANES, job.m);
                T rest = own < end ? get<T>(job.b, row, column, batch) : T(0);
                for (int64_t known = max(own - reach, int64_t(0)); own < end && known < start; known++) {
                    T solved = get<T>(job.b, turned(known), column, batch);
                    rest = rest - element_of<T>(a, row, turned(known), batch) * solved;
                }
                for (int64_t next = start; next < end; next++) {
                    bool is_concerned = own < end && own >= next && own - next <= reach;
                    T factor = is_concerned ? element_of<T>(a, row, turned(next), batch) : T(0);
                    if (own == next && !a.has_unit_diagonal)
                        rest = rest / factor;
                    T solved = from_lane(rest, unsigned(next - start));
                    if (is_concerned && own != next)
                        rest = rest - factor * solved;
                }
                if (own < end)
                    put(rest, job.b, row, column, batch);
                __syncwarp();
            }
}
