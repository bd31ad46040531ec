/* jobs.h - what cuBLAS's host half hands to its kernels. Each kernel takes one job by value. */
#ifndef BARRACUDA_CUBLAS_JOBS_H
#define BARRACUDA_CUBLAS_JOBS_H
#include "libraries/common/operands.h"

enum {
    MAX_PARTIALS = BLOCK_THREADS, /* the blocks of a reduction */
    GEMV_OUTPUTS = 16,            /* for each block */
    LARGE_TILE = 128,             /* a block computes this many rows and columns of a product */
    SMALL_TILE = 64,
    COMPLEX_TILE = 32
};

typedef enum { UPDATE_AXPY, UPDATE_SCALE, UPDATE_COPY, UPDATE_SWAP, UPDATE_ROTATE, UPDATE_TRANSFORM } UpdateKind;

/* A rotation's factors are its cosine and sine. A transform, which is rotm, has a flag and a 2 by 2 matrix. */
typedef struct {
    UpdateKind kind;
    int64_t count;
    Matrix x, y;
    Scalar factors[5];
} UpdateJob;

typedef enum { REDUCE_DOT, REDUCE_MAGNITUDES, REDUCE_NORM, REDUCE_LARGEST, REDUCE_SMALLEST } ReduceKind;

typedef struct {
    double value, imaginary;
    double tiny, huge; /* a norm sums such squares apart, and scaled */
    int64_t position;  /* of the largest or smallest, from 1 */
} Partial;

typedef struct {
    ReduceKind kind;
    int64_t count, partial_count;
    Matrix x, y, result;
    Partial *partials;
} ReduceJob;

/* The arguments of rotg, or of rotmg if there are five. */
typedef struct {
    cudaDataType type;
    void *a, *b, *c, *s, *parameters;
} RotationJob;

typedef enum { MIRROR_NONE, MIRROR_SYMMETRIC, MIRROR_HERMITIAN } Mirror;

/* A matrix of which only some diagonals are stored: the main one, and so many below and above it. Any other element
 * is zero, or else mirrors a stored one. This covers all of BLAS's forms:
 *   a lower triangle    has all diagonals below and none above;
 *   band storage        is a matrix whose columns are one step closer together;
 *   packed storage      has columns that grow or shrink, so column j lies a further curve j (j - 1) / 2 along. */
typedef struct {
    Matrix stored;
    int64_t below, above;
    int row_curve, column_curve;
    Mirror mirror;
    bool has_unit_diagonal; /* which is not read */
} Banded;
#define ALL_DIAGONALS (INT64_MAX / 4)

/* Sets all that `to` stores. Both are m by n. */
typedef struct {
    int64_t m, n, batch_count;
    Banded from, to;
} CopyJob;

/* y = alpha a x + beta y, where a is m by k. A missing x is all ones. */
typedef struct {
    int64_t m, k, batch_count;
    Scalar alpha, beta;
    Banded a;
    Matrix x, y;
    bool is_plain; /* all of a is stored, and a and x hold the kernel's own type */
} GemvJob;

/* a += alpha x y', where a is m by n; and the mirror image of that too, if the update is twofold. */
typedef struct {
    int64_t m, n;
    Scalar alpha;
    Matrix x, y;
    Banded a;
    bool is_twofold;
} RankJob;

/* b = inverse(a) b, where a is an m by m triangle and b is m by n. */
typedef struct {
    int64_t m, n, batch_count;
    Banded a;
    Matrix b;
} SolveJob;

typedef enum { ACTIVATION_NONE, ACTIVATION_RELU, ACTIVATION_GELU, ACTIVATION_GELU_SLOPE } Activation;
typedef enum { PART_ALL, PART_LOWER, PART_UPPER } Part;

/* d = activation(alpha a b + beta c + bias), where a is m by k and b is k by n. GELU keeps its input in `auxiliary`, if
 * that is set, and GELU_SLOPE multiplies by GELU's slope at the values there.
 * For geam and dgmm, the product is taken element by element, and a missing b is all ones. */
typedef struct {
    int64_t m, n, k, batch_count;
    Scalar alpha, beta;
    Matrix a, b, c, d, bias, auxiliary;
    Activation activation;
    Part part; /* of c and d; the rest is neither read nor written */
    bool has_real_diagonal;
} ProductJob;

/* With several slices of k, each leaves its sums in `partials`, and a second kernel adds those up and finishes them. */
typedef struct {
    ProductJob product;
    int64_t slices, slice_depth;
    void *partials;
    int64_t first_batch; /* of this launch */
    bool is_plain;       /* it only scales and adds all of c, and d holds sums or what the factors hold */
} GemmJob;

/* A product of fp8 matrices is gemm's, between two steps of its own. The first makes `wide` from `a`. The second makes
 * d from the sums, which are then in `wide`. Scales and `largest` are on the device, and may be missing. */
typedef struct {
    ProductJob product;
    Matrix wide;
    const float *a_scale, *b_scale, *c_scale, *d_scale;
    float *largest; /* of the magnitudes of d, before its scale */
} Fp8Job;

/* Each a is m by n. QR also applies Q's inverse to b, which has `b_columns`. What is not wanted is NULL. */
typedef struct {
    int64_t m, n, b_columns, batch_count;
    Matrix a, b, scales;
    int *pivots, *info;
    bool is_backward; /* for exchanging rows: from the last pivot to the first */
} FactorJob;
#endif
