/* factors.cuh - LU and QR factors of many small matrices, in LAPACK's form. A block factors one matrix, in place: its
 * waves share out the columns, and their lanes the rows. */
#pragma once
#include "level1.cuh"

/* One matrix of a batch, which is stored by columns. */
template <class T> struct Columns {
    T *first;
    int64_t step;

    __device__ Columns(const Matrix &matrix, int64_t batch)
        : first(address_of<T>(matrix, 0, 0, batch)), step(matrix.column_step)
    {
    }

    __device__ T *operator[](int64_t column) const
    {
        return first + column * step;
    }
};

#define EACH_ROW(row, first, end) for (int64_t row = (first) + own_lane(); row < (end); row += WAVE_LANES)
#define EACH_COLUMN(column, first, end) \
    for (int64_t column = (first) + wave_in_block(); column < (end); column += blockDim.x / WAVE_LANES)

template <class T> __device__ void exchange(T &a, T &b)
{
    T kept = a;
    a = b;
    b = kept;
}

/* The first of the largest, from `first` on. */
template <class T> __device__ int find_pivot(const T *column, int first, int64_t end)
{
    RealOf<T> largest = -1;
    int best = first;
    EACH_ROW(row, first, end)
        if (magnitude(column[row]) > largest)
            largest = magnitude(column[row]), best = int(row);
    for (unsigned distance = 1; distance < WAVE_LANES; distance *= 2) {
        RealOf<T> other = from_lane(largest, own_lane() ^ distance);
        int other_row = from_lane(best, own_lane() ^ distance);
        if (other > largest || (other == largest && other_row < best))
            largest = other, best = other_row;
    }
    return best;
}

template <class T> __device__ void factor_lu(const FactorJob &job)
{
    EACH_BATCH(batch, job.batch_count) {
        Columns<T> a(job.a, batch);
        for (int step = 0; step < job.n; step++) {
            if (job.pivots) {
                int best = find_pivot(a[step], step, job.n);
                if (threadIdx.x == 0)
                    job.pivots[batch * job.n + step] = best + 1;
                __syncthreads();
                for (int64_t column = threadIdx.x; column < job.n && best != step; column += blockDim.x)
                    exchange(a[column][step], a[column][best]);
                __syncthreads();
            }
            T pivot = a[step][step];
            for (int64_t row = step + 1 + threadIdx.x; row < job.n && !is_zero(pivot); row += blockDim.x)
                a[step][row] = a[step][row] / pivot;
            __syncthreads();
            EACH_COLUMN(column, step + 1, job.n)
                EACH_ROW(row, step + 1, job.n)
                    a[column][row] = a[column][row] - a[step][row] * a[column][step];
            __syncthreads();
        }
    }
}

/* The place, from 1, of the first zero on the diagonal of each factored matrix; or else 0. */
template <class T> __device__ void find_zero_pivot(const FactorJob &job)
{
    EACH_BY_THREAD(batch, job.batch_count) {
        int place = 0;
        for (int i = int(job.n); i > 0; i--)
            if (is_zero(*address_of<T>(job.a, i - 1, i - 1, batch)))
                place = i;
        job.info[batch] = place;
    }
}

/* Makes in b the exchanges that LU made. */
template <class T> __device__ void exchange_rows(const FactorJob &job)
{
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(column, job.b_columns) {
            T *b = Columns<T>(job.b, batch)[column];
            for (int64_t i = 0; i < job.n; i++) {
                int64_t row = job.is_backward ? job.n - 1 - i : i;
                exchange(b[row], b[job.pivots[batch * job.n + row] - 1]);
            }
        }
}

/* Householder's reflection 1 - scale v v*, which turns the column x into (length, 0, 0 ...).
 * v is x times `shrink`, but starts with 1. */
template <class T> struct Reflection {
    const T *x;
    int64_t count;
    T length, scale = 0, shrink = 0;

    __device__ Reflection(const T *x, int64_t count) : x(x), count(count), length(x[0])
    {
        Partial squares = {};
        EACH_ROW(row, 1, count)
            add_squares(squares, x[row]);
        squares = {sum_of_lanes(squares.value), 0, sum_of_lanes(squares.tiny), sum_of_lanes(squares.huge), 0};
        if (norm_of(squares) == 0 && imaginary_part(x[0]) == 0)
            return;
        add_squares(squares, x[0]);
        length = -copysign(RealOf<T>(norm_of(squares)), real_part(x[0]));
        scale = (length - x[0]) / length;
        shrink = T(1) / (x[0] - length);
    }

    __device__ T v(int64_t row) const
    {
        return row ? x[row] * shrink : T(1);
    }

    __device__ void undo_in(T *column) const
    {
        T overlap = 0;
        EACH_ROW(row, 0, count)
            overlap = add_product(overlap, conjugate(v(row)), column[row]);
        overlap = conjugate(scale) * sum_of_lanes(overlap);
        EACH_ROW(row, 0, count)
            column[row] = column[row] - v(row) * overlap;
    }
};

template <class T> __device__ void factor_qr(const FactorJob &job)
{
    EACH_BATCH(batch, job.batch_count) {
        Columns<T> a(job.a, batch), b(job.b, batch);
        for (int64_t step = 0; step < min(job.m, job.n); step++) {
            T *x = a[step] + step;
            Reflection<T> reflection(x, job.m - step);
            EACH_COLUMN(column, step + 1, job.n + job.b_columns)
                reflection.undo_in((column < job.n ? a[column] : b[column - job.n]) + step);
            __syncthreads();
            for (int64_t row = threadIdx.x; row < reflection.count; row += blockDim.x)
                x[row] = row ? reflection.v(row) : reflection.length;
            if (threadIdx.x == 0 && job.scales.base)
                put(reflection.scale, job.scales, step, 0, batch);
        }
    }
}
