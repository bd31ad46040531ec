/* indices.c - work on indices alone: copying, summing counts and sorting, and the routines that are no more than that.
 */
#include "libraries/cusparse/sparse.h"

Indices scratch_indices(Call *call, int64_t count, int64_t most)
{
    bool is_wide = most > INT32_MAX;
    return (Indices){call_scratch(call, count, is_wide ? sizeof(int64_t) : sizeof(int)), .is_wide = is_wide};
}

Listing scratch_listing(Call *call, Sparse shape)
{
    Listing listing;
    listing.lines = scratch_indices(call, shape.entry_count, shape.line_count);
    listing.places = scratch_indices(call, shape.entry_count, shape.place_count);
    listing.sources = scratch_indices(call, shape.entry_count, shape.entry_count);
    return listing;
}

int64_t *scratch_counts(Call *call, int64_t count)
{
    int64_t *counts = call_scratch(call, MIN(count, INT64_MAX - 1) + 1, sizeof *counts);
    if (counts)
        call_clear(call, counts + count, sizeof *counts);
    return counts;
}

static void scan(Call *call, int64_t *values, int64_t count)
{
    int64_t runs = pieces_in(count, SCAN_RUN);
    ScanJob job = {count, values, runs > 1 ? call_scratch(call, runs, sizeof *values) : NULL};
    if (runs > 1) {
        call_launch(call, KERNEL_total_runs, grid_over(runs), &job);
        scan(call, job.totals, runs);
    }
    call_launch(call, KERNEL_scan_runs, grid_over(runs), &job);
}

void sum_counts(Call *call, int64_t *counts, int64_t count)
{
    if (!call->outcome)
        scan(call, counts, count + 1);
}

void copy_indices(Call *call, Indices from, Indices to, int64_t count)
{
    if (to.base)
        call_launch(call, KERNEL_copy_indices, grid_over(count), &(CopyJob){count, from, to});
}

void convert_lines(Call *call, Sparse from, Indices to, bool is_compressed)
{
    if (to.base)
        call_launch(call, KERNEL_convert_lines, grid_over(is_compressed ? from.line_count + 1 : from.entry_count),
                    &(LinesJob){from, to, is_compressed});
}

Listing sort_listing(Call *call, Listing listing, Sparse shape)
{
    MergeJob job = {shape.entry_count, 1, listing, scratch_listing(call, shape)};
    for (; job.run < job.count && !call->outcome; job.run *= 2) {
        call_launch(call, KERNEL_merge_runs, grid_over(job.count), &job);
        SWAP(Listing, job.from, job.to);
    }
    return job.from;
}

/* Lists the entries with these sources, and sorts them by line; or by place, with the two exchanged. */
static Listing sort_entries(Call *call, Sparse a, Indices sources, bool is_turned)
{
    Sparse shape = a;
    Listing listing = scratch_listing(call, a);
    convert_lines(call, a, listing.lines, false);
    copy_indices(call, a.places, listing.places, a.entry_count);
    copy_indices(call, sources, listing.sources, a.entry_count);
    if (is_turned) {
        SWAP(Indices, listing.lines, listing.places);
        SWAP(int64_t, shape.line_count, shape.place_count);
    }
    return sort_listing(call, listing, shape);
}

void turn_lines(Call *call, Sparse from, Sparse to)
{
    Listing sorted = sort_entries(call, from, (Indices){0}, true);
    convert_lines(call, (Sparse){to.line_count, to.place_count, to.entry_count, .lines = sorted.lines}, to.lines, true);
    copy_indices(call, sorted.places, to.places, to.entry_count);
    Sparse by_source = {1, to.entry_count, to.entry_count, .places = sorted.sources, .values = to.values};
    if (to.values.base)
        transfer(call, TRANSFER_GATHER, by_source, matrix_transposed(from.values), scalar_of(1));
}

/* The lines and places of COO may count from 0 or 1, which changes nothing of their order. */
static cusparseStatus_t sort(cusparseHandle_t handle, Sparse shape, const int *lines, const int *places, int *sources,
                             cusparseMatDescr_t description, Buffer buffer)
{
    Call call = sparse_begin(handle, buffer);
    call_require(&call, description || !shape.is_compressed || buffer.is_measuring);
    Sparse a = take_arrays(&call, shape, lines, places, description ? description->base : CUSPARSE_INDEX_BASE_ZERO);
    Listing sorted = sort_entries(&call, a, narrow_indices(sources, 0), false);
    if (!a.is_compressed && a.line_count > 1)
        copy_indices(&call, sorted.lines, a.lines, a.entry_count);
    copy_indices(&call, sorted.places, a.places, a.entry_count);
    copy_indices(&call, sorted.sources, narrow_indices(sources, 0), a.entry_count);
    return sparse_end(&call, buffer);
}

static cusparseStatus_t change_rows(cusparseHandle_t handle, const int *from, int nnz, int m, int *to,
                                    cusparseIndexBase_t base, bool is_expanding)
{
    Call call = sparse_begin(handle, USING(NULL));
    Sparse a = take_arrays(&call, (Sparse){m, 0, nnz, .is_compressed = is_expanding}, from, from, base);
    call_require(&call, to || !(is_expanding ? nnz : m));
    convert_lines(&call, a, narrow_indices(to, (int)base), !is_expanding);
    return sparse_end(&call, USING(NULL));
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int *P)
{
    Call call = sparse_begin(handle, USING(NULL));
    call_require(&call, n >= 0 && (P || !n));
    copy_indices(&call, (Indices){0}, narrow_indices(P, 0), n);
    return sparse_end(&call, USING(NULL));
}

/* clang-format off */
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rowIndices, int nnz, int m, int *offsets,
                                  cusparseIndexBase_t base)
{ return change_rows(handle, rowIndices, nnz, m, offsets, base, false); }
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m, int *rowIndices,
                                  cusparseIndexBase_t base)
{ return change_rows(handle, offsets, nnz, m, rowIndices, base, true); }

#define SHAPE(lines, places, compressed) ((Sparse){lines, places, nnz, .is_compressed = (compressed)})
cusparseStatus_t cusparseXcoosort_bufferSizeExt(__BC_SPARSE_SORT, const int *rows, const int *cols, size_t *bufferSize)
{ return sort(handle, SHAPE(m, n, false), rows, cols, NULL, NULL, MEASURING(bufferSize)); }
cusparseStatus_t cusparseXcoosortByRow(__BC_SPARSE_SORT, int *rows, int *cols, int *P, void *buffer)
{ return sort(handle, SHAPE(m, n, false), rows, cols, P, NULL, USING(buffer)); }
cusparseStatus_t cusparseXcoosortByColumn(__BC_SPARSE_SORT, int *rows, int *cols, int *P, void *buffer)
{ return sort(handle, SHAPE(n, m, false), cols, rows, P, NULL, USING(buffer)); }

#define SORTS(format, lines, places)                                                                                 \
    cusparseStatus_t cusparseX##format##sort_bufferSizeExt(__BC_SPARSE_SORT, const int *offsets, const int *indices, \
                                                           size_t *bufferSize)                                       \
    { return sort(handle, SHAPE(lines, places, true), offsets, indices, NULL, NULL, MEASURING(bufferSize)); }        \
    cusparseStatus_t cusparseX##format##sort(__BC_SPARSE_SORT, cusparseMatDescr_t descr, const int *offsets,         \
                                             int *indices, int *P, void *buffer)                                     \
    { return sort(handle, SHAPE(lines, places, true), offsets, indices, P, descr, USING(buffer)); }
SORTS(csr, m, n)
SORTS(csc, n, m)
