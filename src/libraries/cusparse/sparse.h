/* sparse.h - what the files of cuSPARSE share: descriptors, and the steps that routines are built of. */
#ifndef BARRACUDA_CUSPARSE_SPARSE_H
#define BARRACUDA_CUSPARSE_SPARSE_H
#include "libraries/common/call.h"
#include "libraries/cusparse/jobs.h"

#include <cusparse.h>

/* clang-format off */
enum {
#define KERNEL(name, ...) KERNEL_##name,
#include "libraries/cusparse/kernels.def"
    KERNEL_COUNT
};
/* clang-format on */

struct cusparseContext {
    Handle common;
};

struct cusparseMatDescr {
    cusparseMatrixType_t type;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    cusparseIndexBase_t base;
};

/* A descriptor of a vector is that of a matrix, under another name. */
typedef struct cusparseSpMatDescr {
    Sparse view;
    int batch_count;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
} SparseOperand;

typedef struct cusparseDnMatDescr {
    Matrix view;
    int64_t rows, columns;
    int batch_count;
    cusparseOrder_t order;
} DenseOperand;

#define AS_SPARSE(vector) ((const SparseOperand *)(const void *)(vector))
#define AS_DENSE(vector) ((const DenseOperand *)(const void *)(vector))

static inline int64_t rows_of(Sparse a)
{
    return a.is_by_columns ? a.place_count : a.line_count;
}

static inline int64_t columns_of(Sparse a)
{
    return a.is_by_columns ? a.line_count : a.place_count;
}

/* A routine's buffer is its scratch memory. To learn its size, the same routine runs and only measures. */
typedef struct {
    void *address;
    size_t *size;
    bool is_measuring;
} Buffer;
#define MEASURING(size) ((Buffer){NULL, size, true})
#define USING(address) ((Buffer){address, NULL, false})

Call sparse_begin(cusparseHandle_t handle, Buffer buffer);
cusparseStatus_t sparse_end(Call *call, Buffer buffer);

/* Allocates a copy of a descriptor, for a pointer of any type. */
cusparseStatus_t sparse_describe(void *descriptor, const void *value, size_t size);
cusparseStatus_t sparse_forget(const void *descriptor);

/* These check an operand, and return it as it is after its operation. One that is missing comes back empty. */
SparseOperand take_sparse(Call *call, const SparseOperand *given, int operation);
DenseOperand take_dense(Call *call, const DenseOperand *given, int operation);
/* The older routines give arrays of int. */
Sparse take_arrays(Call *call, Sparse shape, const int *lines, const int *places, cusparseIndexBase_t base);

static inline Indices narrow_indices(const int *base, int origin)
{
    return (Indices){(void *)base, .origin = origin};
}

static inline Indices wide_indices(int64_t *base)
{
    return (Indices){base, .is_wide = true};
}

Columns columns_in_lanes(int64_t count);

/* Room for values up to `most`. */
Indices scratch_indices(Call *call, int64_t count, int64_t most);
Listing scratch_listing(Call *call, Sparse shape);
/* Room for counts, and for the total that sum_counts puts after them as it replaces each by the sum of those before. */
int64_t *scratch_counts(Call *call, int64_t count);
void sum_counts(Call *call, int64_t *counts, int64_t count);

void copy_indices(Call *call, Indices from, Indices to, int64_t count);
void convert_lines(Call *call, Sparse from, Indices to, bool is_compressed);
/* By line and then by place. The result may be in other memory. */
Listing sort_listing(Call *call, Listing listing, Sparse shape);
/* Fills `to`, which is compressed, with the entries of `from` by their places. Missing values are left out. */
void turn_lines(Call *call, Sparse from, Sparse to);

void transfer(Call *call, TransferKind kind, Sparse sparse, Matrix dense, Scalar alpha);
void finish(Call *call, FinishJob job);
#endif
