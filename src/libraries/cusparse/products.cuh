/* products.cuh - sparse times dense. Work is shared out by entries and never by lines, so a long line costs no more
 * than as many entries in short ones. */
#pragma once
#include "entries.cuh"

template <class T> __device__ T value_at(const Sparse &a, int64_t entry, int64_t batch)
{
    return a.values.base ? get<T>(a.values, entry, 0, batch) : T(1);
}

/* Where lines are rows. A wave takes a chunk of entries, and each of its slots a stretch of those. A line's sum is
 * added by the slot in which it ends; then, for what is left at the end of each stretch, by the last with that line.
 * Only the chunk's first line can have begun in an earlier chunk, so its sum is carried, and the carries form a smaller
 * matrix for the next launch. So there are no atomics, and the order of the sums is fixed. */
template <class T> __device__ void multiply_chunk(const MultiplyJob &job, int64_t chunk, Seat seat, int64_t batch)
{
    const Sparse &a = job.a;
    unsigned length = CHUNK_ENTRIES / WAVE_LANES * seat.width;
    int64_t start = chunk * CHUNK_ENTRIES + seat.slot * length, end = min(start + length, a.entry_count);
    int64_t line = line_of(a, min(start, a.entry_count - 1), batch), first_line = from_lane(line, 0);
    bool has_column = seat.column < job.columns.count;
    T sum = 0, carry = 0, *sums = address_of<T>(job.sums, 0, seat.column, batch);
    auto deliver = [&] {
        if (job.carries.base && line == first_line)
            carry = carry + sum;
        else if (has_column)
            sums[line * job.sums.row_step] = sums[line * job.sums.row_step] + sum;
    };
#pragma unroll 1
    for (int64_t entry = start; entry < end; entry++) {
        int64_t place = index_at(a.places, entry, batch), next_line = line_from(a, entry, batch, line);
        T term = has_column ? value_at<T>(a, entry, batch) * get<T>(job.b, place, seat.column, batch) : T(0);
        if (next_line != line) {
            deliver();
            line = next_line;
            sum = 0;
        }
        sum = sum + term;
    }
    __syncwarp();
    for (unsigned distance = seat.width; distance < WAVE_LANES; distance *= 2) {
        T earlier = from_lane(sum, own_lane() - distance);
        if (from_lane(line, own_lane() - distance) == line && own_lane() >= distance)
            sum = earlier + sum;
    }
    if (from_lane(line, own_lane() + seat.width) != line || seat.slot == seat.slot_count - 1)
        deliver();
    carry = sum_of_lanes(carry, seat.width);
    if (job.carries.base && seat.slot == 0 && has_column) {
        *address_of<T>(job.carries, chunk, seat.column, batch) = carry;
        if (seat.column == 0)
            set_index(first_line, job.carried_lines, chunk, batch);
    }
}

template <class T> __device__ void multiply_along(const MultiplyJob &job)
{
    int64_t groups = job.columns.groups, chunks = (job.a.entry_count + CHUNK_ENTRIES - 1) / CHUNK_ENTRIES;
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_WAVE(i, chunks * groups)
            multiply_chunk<T>(job, i / groups, Seat(job.columns, i % groups), batch);
}

/* Where lines are columns, any entry may add to any sum. */
template <class T> __device__ void multiply_across(const MultiplyJob &job)
{
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(i, job.a.entry_count * job.columns.count) {
            int64_t entry = i / job.columns.count, column = i % job.columns.count;
            T term = value_at<T>(job.a, entry, batch) * get<T>(job.b, line_of(job.a, entry, batch), column, batch);
            T *sum = address_of<T>(job.sums, index_at(job.a.places, entry, batch), column, batch);
            atomicAdd(reinterpret_cast<RealOf<T> *>(sum), real_part(term));
            if (is_complex<T>)
                atomicAdd(reinterpret_cast<RealOf<T> *>(sum) + 1, imaginary_part(term));
        }
}

template <class T> __device__ void finish(const FinishJob &job)
{
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    bool is_by_rows = job.c.column_step == 1;
    int64_t length = is_by_rows ? job.n : job.m;
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(i, job.m * job.n) {
            int64_t row = is_by_rows ? i / length : i % length, column = is_by_rows ? i % length : i / length;
            T value = job.sums.base ? scaled(alpha, get<T>(job.sums, row, column, batch)) : T(0);
            put(plus_scaled(value, beta, job.c, row, column, batch), job.c, row, column, batch);
        }
}

template <class T> __device__ void sample(const SampleJob &job)
{
    T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
    EACH_BATCH(batch, job.batch_count)
        EACH_BY_THREAD(entry, job.c.entry_count) {
            int64_t line = line_of(job.c, entry, batch), place = index_at(job.c.places, entry, batch);
            T sum = 0;
            for (int64_t i = 0; i < job.k; i++)
                sum = add_product(sum, get<T>(job.a, line, i, batch), get<T>(job.b, i, place, batch));
            put(plus_scaled(scaled(alpha, sum), beta, job.c.values, entry, 0, batch), job.c.values, entry, 0, batch);
        }
}
