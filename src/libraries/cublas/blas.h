/* blas.h - what the files of cuBLAS share: operands as callers give them, and the steps that routines are built of. */
#ifndef BARRACUDA_CUBLAS_BLAS_H
#define BARRACUDA_CUBLAS_BLAS_H
#include "libraries/common/call.h"
#include "libraries/cublas/jobs.h"

#include <cublas_v2.h>

/* clang-format off */
enum {
#define KERNEL(name, ...) KERNEL_##name,
#include "libraries/cublas/kernels.def"
    KERNEL_COUNT
};
/* clang-format on */

struct cublasContext {
    Handle common;
    cublasMath_t math_mode;
    cublasAtomicsMode_t atomics_mode;
};

cublasStatus_t blas_end(Call *call);

/* A matrix or a vector as the caller gives it. A vector's `leading` is its step. */
typedef struct {
    const void *base;
    cudaDataType type;
    int64_t leading;
    cublasOperation_t operation;
    int64_t batch_step;
    bool is_table;
} Given;

typedef enum { STORAGE_FULL, STORAGE_BAND, STORAGE_PACKED } Storage;

/* One half of a square matrix. */
typedef struct {
    Given given;
    Storage storage;
    int64_t diagonals; /* of a band, beside the main one */
    cublasFillMode_t fill;
    Mirror mirror;
    cublasDiagType_t diagonal;
} GivenHalf;

/* These check what is given, and return a view of it after its operation, which is when it has the size named. */
Matrix take_matrix(Call *call, Given given, int64_t rows, int64_t columns);
Matrix take_vector(Call *call, Given given, int64_t count);
Banded take_band(Call *call, Given given, int64_t below, int64_t above);
Banded take_half(Call *call, GivenHalf half, int64_t order);

Banded banded_whole(Matrix matrix);
Banded banded_triangle(Matrix matrix, cublasFillMode_t fill, cublasDiagType_t diagonal);
Banded banded_after(Banded banded, int operation);

void blas_copy(Call *call, CopyJob job);
/* Returns a copy in scratch memory, with every element stored. */
Matrix blas_expand(Call *call, Banded from, int64_t rows, int64_t columns, int64_t batch_count);
void blas_multiply_vector(Call *call, GemvJob job);
void blas_multiply(Call *call, ProductJob job);
void blas_solve(Call *call, SolveJob job);

/* Requires types that go together, given that of the job's alpha. */
void blas_check_product(Call *call, const ProductJob *job, cublasComputeType_t compute);

bool type_is_fp8(cudaDataType type);
void blas_check_fp8_product(Call *call, const ProductJob *job, cublasComputeType_t compute);
void blas_multiply_fp8(Call *call, Fp8Job job);

/* The public functions differ only in how they give the same things, so macros write them, as in cublas_v2.h: P is the
 * letter of the element type T, and R is T's real part. Sizes have the type I in the twin whose name ends in W.
 * These use the names that the header gives to parameters. */
#define TYPE_S CUDA_R_32F
#define TYPE_D CUDA_R_64F
#define TYPE_C CUDA_C_32F
#define TYPE_Z CUDA_C_64F
#define TYPE_H CUDA_R_16F

#define GIVEN(P, base, leading) GIVEN_AFTER(P, base, leading, CUBLAS_OP_N)
#define GIVEN_AFTER(P, base, leading, operation) ((Given){base, TYPE_##P, leading, operation, 0, false})
#define GIVEN_STRIDED(P, base, leading, operation, step) ((Given){base, TYPE_##P, leading, operation, step, false})
#define GIVEN_TABLE(P, base, leading, operation) ((Given){(const void *)(base), TYPE_##P, leading, operation, 0, true})
#define SYMMETRIC(given, storage, k, mirror) ((GivenHalf){given, storage, k, uplo, mirror, CUBLAS_DIAG_NON_UNIT})
#define TRIANGLE(given, storage, k) ((GivenHalf){given, storage, k, uplo, MIRROR_NONE, diag})

#define EXTENSION(name, W, ...) cublasStatus_t cublas##name##W(cublasHandle_t handle, __VA_ARGS__)
#define ALSO_V2(name, W) \
    extern __typeof__(cublas##name##W) cublas##name##_v2##W __attribute__((alias("cublas" #name #W)))
#define ROUTINE(name, W, ...) \
    ALSO_V2(name, W);         \
    EXTENSION(name, W, __VA_ARGS__)
#endif
