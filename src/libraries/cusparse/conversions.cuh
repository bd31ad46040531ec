/* conversions.cuh - steps from one format to another: copying, summing counts, sorting, and meeting dense matrices. */
#pragma once
#include "entries.cuh"

__device__ inline void copy_indices(const CopyJob &job)
{
    EACH_BY_THREAD(i, job.count)
        set_index(index_at(job.from, i), job.to, i);
}

__device__ inline void convert_lines(const LinesJob &job)
{
    EACH_BY_THREAD(i, job.is_compressed ? job.from.line_count + 1 : job.from.entry_count)
        set_index(job.is_compressed ? start_of(job.from, i) : line_of(job.from, i), job.to, i);
}

/* An entry moves on by as many as come before it in the other run. In a tie, the first run's come first. */
__device__ inline void merge_runs(const MergeJob &job)
{
    const Listing &from = job.from;
    EACH_BY_THREAD(i, job.count) {
        int64_t line = index_at(from.lines, i), place = index_at(from.places, i);
        int64_t own_start = i & -job.run, other_start = own_start ^ job.run;
        int64_t first_later = first_that(other_start, min(other_start + job.run, job.count), [&](int64_t other) {
            int64_t other_line = index_at(from.lines, other);
            return other_line != line ? other_line > line : index_at(from.places, other) + (other > i) > place;
        });
        int64_t moved = (i & ~job.run) + first_later - other_start;
        set_index(line, job.to.lines, moved);
        set_index(place, job.to.places, moved);
        set_index(index_at(from.sources, i), job.to.sources, moved);
    }
}

__device__ inline void total_runs(const ScanJob &job)
{
    EACH_BY_THREAD(run, (job.count + SCAN_RUN - 1) / SCAN_RUN) {
        int64_t total = 0;
        for (int64_t i = run * SCAN_RUN; i < min((run + 1) * SCAN_RUN, job.count); i++)
            total += job.values[i];
        job.totals[run] = total;
    }
}

/* The totals, if there are any, have been scanned already. */
__device__ inline void scan_runs(const ScanJob &job)
{
    EACH_BY_THREAD(run, (job.count + SCAN_RUN - 1) / SCAN_RUN) {
        int64_t before = job.totals ? job.totals[run] : 0;
        for (int64_t i = run * SCAN_RUN; i < min((run + 1) * SCAN_RUN, job.count); i++) {
            int64_t value = job.values[i];
            job.values[i] = before;
            before += value;
        }
    }
}

template <class T> __device__ void transfer(const TransferJob &job)
{
    const Sparse &a = job.sparse;
    T alpha = value_of<T>(job.alpha);
    EACH_BY_THREAD(entry, a.entry_count) {
        int64_t line = line_of(a, entry), place = index_at(a.places, entry);
        if (job.kind == TRANSFER_GATHER) {
            put(get<T>(job.dense, line, place), a.values, entry);
            continue;
        }
        T value = get<T>(a.values, entry);
        if (job.kind == TRANSFER_ADD)
            value = add_product(get<T>(job.dense, line, place), alpha, value);
        put(value, job.dense, line, place);
    }
}

template <class T> __device__ void compact(const CompactJob &job)
{
    const Sparse &to = job.to;
    EACH_BY_WAVE(line, to.line_count) {
        int64_t count = job.is_storing ? job.starts[line] : 0;
        for (int64_t place = own_lane(); place - own_lane() < to.place_count; place += WAVE_LANES) {
            T value = place < to.place_count ? get<T>(job.dense, line, place) : T(0);
            unsigned keepers = __ballot_sync(ALL_LANES, !is_zero(value));
            int64_t entry = count + __popc(keepers & ((1u << own_lane()) - 1));
            count += __popc(keepers);
            if (job.is_storing && !is_zero(value) && entry < to.entry_count) {
                put(value, to.values, entry);
                set_index(place, to.places, entry);
                if (!to.is_compressed)
                    set_index(line, to.lines, entry);
            }
        }
        if (!job.is_storing && own_lane() == 0)
            job.starts[line] = count;
    }
}
