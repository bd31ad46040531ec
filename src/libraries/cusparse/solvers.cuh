/* solvers.cuh - work in which a row needs earlier ones: triangular systems and ILU(0).
 *
 * Each wave takes the next row by a ticket, and waits for the rows that it needs. Those have earlier tickets, so waves
 * that are already running hold them, and the wait always ends. Independent rows go on side by side. */
#pragma once
#include "entries.cuh"

__device__ inline int64_t take_ticket(Order order)
{
    return from_lane(own_lane() == 0 ? atomicAdd(order, 1ull) : 0, 0);
}

__device__ inline void wait_for(Order order, int64_t line, bool is_needed)
{
    const volatile unsigned long long *is_done = order + 1;
    while (__any_sync(ALL_LANES, is_needed && !is_done[line]))
        __nanosleep(64);
    __threadfence();
}

__device__ inline void announce(Order order, int64_t line)
{
    volatile unsigned long long *is_done = order + 1;
    __threadfence();
    __syncwarp();
    if (own_lane() == 0)
        is_done[line] = 1;
}

template <class T> __device__ void solve_row(const SolveJob &job, Order order, int64_t row, Seat seat)
{
    const Sparse &a = job.a;
    int64_t end = index_at(a.lines, row + 1);
    bool has_column = seat.column < job.columns.count;
    T sum = 0, diagonal = 0;
    for (int64_t first = index_at(a.lines, row); first < end; first += seat.slot_count) {
        int64_t entry = min(first + seat.slot, end - 1), place = index_at(a.places, entry);
        T value = conjugate(*address_of<T>(a.values, entry, 0, 0), a.values.is_conjugated);
        bool is_known = entry == first + seat.slot && (job.is_upper ? place > row : place < row);
        if (unsigned holders = __ballot_sync(ALL_LANES, place == row))
            diagonal = from_lane(value, __ffs(holders) - 1);
        wait_for(order, place, is_known);
        if (is_known && has_column)
            sum = add_product(sum, value, *address_of<T>(job.x, place, seat.column, 0));
    }
    sum = sum_of_lanes(sum, seat.width);
    if (seat.slot == 0 && has_column) {
        T rest = scaled(value_of<T>(job.alpha), get<T>(job.b, row, seat.column)) - sum;
        *address_of<T>(job.x, row, seat.column, 0) = job.has_unit_diagonal ? rest : rest / diagonal;
    }
    announce(order, row);
}

template <class T> __device__ void solve(const SolveJob &job)
{
    int64_t rows = job.a.line_count;
    EACH_BATCH(group, job.columns.groups) {
        Order order = job.order + group * (rows + 1);
        for (int64_t ticket; (ticket = take_ticket(order)) < rows;)
            solve_row<T>(job, order, job.is_upper ? rows - 1 - ticket : ticket, Seat(job.columns, group));
    }
}

/* A row whose places are sorted. */
struct SortedRow {
    const Sparse &a;
    int64_t start, end;

    __device__ SortedRow(const Sparse &a, int64_t row)
        : a(a), start(index_at(a.lines, row)), end(index_at(a.lines, row + 1))
    {
    }

    __device__ int64_t entry_from(int64_t place) const
    {
        return first_that(start, end, [&](int64_t entry) { return index_at(a.places, entry) >= place; });
    }

    __device__ bool is_at(int64_t entry, int64_t place) const
    {
        return entry < end && index_at(a.places, entry) == place;
    }
};

/* Takes a multiple of an earlier row from `row`, but only where that has entries. The multiple replaces this entry. */
template <class T> __device__ void eliminate(const IluJob &job, const SortedRow &row, int64_t entry)
{
    const Sparse &a = job.a;
    T *values = address_of<T>(a.values, 0, 0, 0);
    int64_t step = index_at(a.places, entry);
    SortedRow earlier(a, step);
    int64_t diagonal = earlier.entry_from(step);
    wait_for(job.order, step, true);
    T multiple = values[entry] / (earlier.is_at(diagonal, step) ? values[diagonal] : T(0));
    __syncwarp();
    if (own_lane() == 0)
        values[entry] = multiple;
    for (int64_t from = diagonal + earlier.is_at(diagonal, step) + own_lane(); from < earlier.end; from += WAVE_LANES) {
        int64_t place = index_at(a.places, from), to = row.entry_from(place);
        if (row.is_at(to, place))
            values[to] = values[to] - multiple * values[from];
    }
    __syncwarp();
}

template <class T> __device__ void factor_ilu(const IluJob &job)
{
    for (int64_t line; (line = take_ticket(job.order)) < job.a.line_count;) {
        SortedRow row(job.a, line);
        int64_t diagonal = row.entry_from(line);
        for (int64_t entry = row.start; entry < diagonal && !job.is_analysis; entry++)
            eliminate<T>(job, row, entry);
        bool is_sound = row.is_at(diagonal, line) && (job.is_analysis || !is_zero(get<T>(job.a.values, diagonal)));
        if (!is_sound && own_lane() == 0)
            atomicMax(job.zero_pivot, int(job.a.line_count - line));
        announce(job.order, line);
    }
}
