/* jobs.h - what the library's host half hands to its kernels. Each kernel takes one job by value. */
#ifndef BARRACUDA_CUBLAS_JOBS_H
#define BARRACUDA_CUBLAS_JOBS_H
#include <library_types.h>
#include <stdint.h>

enum {
    BLAS_THREADS = 256,
    BLAS_MAX_PARTIALS = 256, /* the blocks of a reduction */
    BLAS_GEMV_OUTPUTS = 16,  /* for each block */
    BLAS_TILE = 64           /* a block computes this many rows and columns of a product */
};

/* A factor such as alpha: on the device if `address` is set, and otherwise in `bits`. */
typedef struct {
    const void *address;
    uint64_t bits;
    cudaDataType type;
} BlasScalar;

/* Element (row, column) of each matrix in a batch. Steps count elements, and a vector is one column. */
typedef struct {
    const void *base;
    int64_t row_step, column_step, batch_step;
    cudaDataType type;
    int is_table; /* `base` holds the address of each matrix */
} BlasMatrix;

typedef enum { UPDATE_AXPY, UPDATE_SCALE, UPDATE_COPY, UPDATE_SWAP, UPDATE_ROTATE } UpdateKind;

typedef struct {
    UpdateKind kind;
    int64_t count;
    BlasScalar alpha, beta; /* of a rotation, the cosine and the sine */
    BlasMatrix x, y;
} UpdateJob;

typedef enum { REDUCE_DOT, REDUCE_MAGNITUDES, REDUCE_NORM, REDUCE_LARGEST, REDUCE_SMALLEST } ReduceKind;

typedef struct {
    double value;
    double tiny, huge; /* a norm sums such squares apart, and scaled */
    int64_t position;  /* of the largest or smallest, from 1 */
} Partial;

typedef struct {
    ReduceKind kind;
    uint32_t partial_count;
    int64_t count;
    BlasMatrix x, y, result;
    Partial *partials;
} ReduceJob;

typedef enum { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_GELU, ACTIVATION_GELU_SLOPE } Activation;

/* d = activation(alpha a b + beta c + bias), where a is m by k and b is k by n. GELU keeps its input in `auxiliary`, if
 * that is set, and GELU_SLOPE multiplies by GELU's slope at the values there.
 * For a gemv n is 1, and a missing b is all ones. For a sum of matrices, `a` stands in place of the product. */
typedef struct {
    int64_t m, n, k, batch_count;
    BlasScalar alpha, beta;
    BlasMatrix a, b, c, d, bias, auxiliary;
    Activation activation;
} ProductJob;

/* b = alpha inverse(a) b, where a is an m by m triangle and b is m by n. */
typedef struct {
    int64_t m, n, batch_count;
    BlasScalar alpha;
    BlasMatrix a, b;
    int is_upper, has_unit_diagonal;
} SolveJob;
#endif
