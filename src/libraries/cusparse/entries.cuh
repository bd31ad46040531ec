/* entries.cuh - finding one's way in a sparse matrix of any format. */
#pragma once
#include "jobs.h"
#include "libraries/common/kernel.cuh"

__device__ inline int64_t index_at(const Indices &indices, int64_t i, int64_t batch = 0)
{
    if (!indices.base)
        return i;
    i += batch * indices.batch_step;
    return (indices.is_wide ? static_cast<int64_t *>(indices.base)[i] : static_cast<int *>(indices.base)[i]) -
           indices.origin;
}

__device__ inline void set_index(int64_t value, const Indices &indices, int64_t i, int64_t batch = 0)
{
    i += batch * indices.batch_step;
    if (indices.is_wide)
        static_cast<int64_t *>(indices.base)[i] = value + indices.origin;
    else
        static_cast<int *>(indices.base)[i] = int(value + indices.origin);
}

/* The first number from `low` on that passes the test, or else `high`. Once one passes, all later ones must. */
template <class Test> __device__ int64_t first_that(int64_t low, int64_t high, Test passes)
{
    while (low < high) {
        int64_t middle = low + ((high - low) >> 1);
        if (passes(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* It is known to be no less than `low`. */
__device__ inline int64_t line_of(const Sparse &a, int64_t entry, int64_t batch = 0, int64_t low = 0)
{
    if (!a.is_compressed)
        return a.line_count == 1 ? 0 : index_at(a.lines, entry, batch);
    return first_that(low, a.line_count - 1, [&](int64_t line) { return index_at(a.lines, line + 1, batch) > entry; });
}

/* Given the line of the entry before, this one is nearly always there or in the next. */
__device__ inline int64_t line_from(const Sparse &a, int64_t entry, int64_t batch, int64_t line)
{
    for (int tries = 0; tries < 2 && a.is_compressed; tries++, line++)
        if (index_at(a.lines, line + 1, batch) > entry)
            return line;
    return line_of(a, entry, batch, line);
}

__device__ inline int64_t start_of(const Sparse &a, int64_t line)
{
    if (a.is_compressed)
        return index_at(a.lines, line);
    return first_that(0, a.entry_count, [&](int64_t entry) { return index_at(a.lines, entry) >= line; });
}

/* A lane's place in the rectangle that Columns describes. The lanes of one slot work on the same entry. */
struct Seat {
    unsigned width, slot, slot_count;
    int64_t column;

    __device__ Seat(const Columns &columns, int64_t group)
        : width(1 << columns.shift), slot(own_lane() >> columns.shift), slot_count(WAVE_LANES >> columns.shift),
          column((group << columns.shift) + (own_lane() & (width - 1)))
    {
    }
};
