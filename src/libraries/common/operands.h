/* operands.h - how a library's host half describes numbers and matrices to its kernels. For C and for CUDA. */
#ifndef BARRACUDA_LIBRARIES_OPERANDS_H
#define BARRACUDA_LIBRARIES_OPERANDS_H
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

enum { WAVE_LANES = 32, BLOCK_THREADS = 256 };

/* A factor such as alpha: on the device if `address` is set, and otherwise here. */
typedef struct {
    const void *address;
    double real, imaginary;
    cudaDataType type;
    bool is_conjugated;
} Scalar;

/* Element (row, column) of matrix `batch` is at first + row row_step + column column_step + batch batch_step.
 * So a transpose, a part of a matrix and a vector with a negative step are all views, and need no copy. */
typedef struct {
    const void *base;
    int64_t first, row_step, column_step, batch_step;
    cudaDataType type;
    bool is_table; /* `base` holds the address of each matrix */
    bool is_conjugated;
} Matrix;

/* A library lists its kernels in kernels.def, as rows of KERNEL(name, type of its job, the function that it runs).
 * This makes four rows of a template. typed_kernel() picks among them. */
#define TYPED_KERNELS(name, Job)                      \
    KERNEL(name, Job, name<float>)                    \
    KERNEL(name##_double, Job, name<double>)          \
    KERNEL(name##_complex, Job, name<Complex<float>>) \
    KERNEL(name##_double_complex, Job, name<Complex<double>>)
#endif
