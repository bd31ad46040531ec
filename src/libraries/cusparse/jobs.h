/* jobs.h - what cuSPARSE's host half hands to its kernels. Each kernel takes one job by value. */
#ifndef BARRACUDA_CUSPARSE_JOBS_H
#define BARRACUDA_CUSPARSE_JOBS_H
#include "libraries/common/operands.h"

enum {
    CHUNK_ENTRIES = 256, /* a wave multiplies this many */
    SCAN_RUN = 32        /* a thread adds up this many */
};

/* An array of 32 or 64 bits each, whose values count from `origin`. A missing one reads as 0, 1, 2 ... */
typedef struct {
    void *base;
    int64_t batch_step;
    int origin;
    bool is_wide;
} Indices;

/* Any format. Its lines are rows, or columns in CSC, and each entry has a place along its line. Entries are in the
 * order of their lines. Transposing only changes what the lines are called. A sparse vector is one line. */
typedef struct {
    int64_t line_count, place_count, entry_count;
    Indices lines; /* if it is compressed, the first entry of each line, and then the end; else each entry's line */
    Indices places;
    Matrix values;
    bool is_compressed, is_by_columns;
} Sparse;

/* Entries on their way to being sorted. `sources` says where each came from. */
typedef struct {
    Indices lines, places, sources;
} Listing;

typedef struct {
    int64_t count;
    Indices from, to;
} CopyJob;

typedef struct {
    Sparse from;
    Indices to;
    bool is_compressed;
} LinesJob;

/* Each pair of sorted runs becomes one. */
typedef struct {
    int64_t count, run;
    Listing from, to;
} MergeJob;

typedef struct {
    int64_t count;
    int64_t *values, *totals; /* one total for each run */
} ScanJob;

/* A wave's lanes form a rectangle: 2^shift columns of a dense matrix, by as many entries as are left room for.
 * It takes `groups` of those to cover the columns. */
typedef struct {
    int64_t count, groups;
    unsigned shift;
} Columns;

/* sums += a b. Along lines, each chunk's first sum goes to the carries in place of `sums`, if there are any. */
typedef struct {
    Sparse a; /* missing values are all ones */
    Matrix b, sums, carries;
    Indices carried_lines;
    Columns columns;
    int64_t batch_count;
} MultiplyJob;

/* c = alpha sums + beta c, where c is m by n. Missing sums are zeros. */
typedef struct {
    int64_t m, n, batch_count;
    Scalar alpha, beta;
    Matrix sums, c;
} FinishJob;

/* c = alpha a b + beta c, at c's entries only. A row of a goes with a line, and a column of b with a place. */
typedef struct {
    int64_t k, batch_count;
    Scalar alpha, beta;
    Matrix a, b;
    Sparse c;
} SampleJob;

typedef enum { TRANSFER_GATHER, TRANSFER_SCATTER, TRANSFER_ADD } TransferKind;

/* Between entries and a dense matrix whose rows are the lines. Adding multiplies by alpha. */
typedef struct {
    TransferKind kind;
    Sparse sparse;
    Matrix dense;
    Scalar alpha;
} TransferJob;

/* Counts what is not zero in each row of `dense`; or, once the counts are summed into starts, stores it. */
typedef struct {
    Matrix dense;
    Sparse to;
    int64_t *starts;
    bool is_storing;
} CompactJob;

/* A product of sparse matrices lists every product of two entries, sorts them, and sums those in the same place. */
typedef struct {
    Sparse a, b, c;
    int64_t *starts; /* the first product of each entry of a */
    int64_t count;
    Listing listing;
    Matrix products;
    int64_t *slots; /* the entry of c that each sorted product starts or follows */
    Scalar alpha, beta;
} ProductsJob;

/* Work on lines that wait for one another keeps its order in words that start as zeros: the next ticket, and then
 * whether each line is done. Each group of columns has such words of its own. */
typedef unsigned long long *Order;

/* x = alpha inverse(a) b, for the named triangle of a, which is compressed by rows. */
typedef struct {
    Sparse a;
    bool is_upper, has_unit_diagonal;
    Order order;
    Columns columns;
    Scalar alpha;
    Matrix b, x;
} SolveJob;

typedef struct {
    Sparse a;
    Order order;
    int *zero_pivot;  /* how far the first one is from the end, or 0 */
    bool is_analysis; /* it only looks for a diagonal entry that is missing */
} IluJob;
#endif
