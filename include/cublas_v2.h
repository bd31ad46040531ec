/* cuBLAS. Link with -lcublas. Matrices are in column-major order. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#include <stdint.h>
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#define __BC_BLAS_HALF __half
#else
#define __BC_BLAS_HALF void
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N = 0, CUBLAS_OP_T = 1, CUBLAS_OP_C = 2, CUBLAS_OP_HERMITAN = 2 } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER = 0, CUBLAS_FILL_MODE_UPPER = 1, CUBLAS_FILL_MODE_FULL = 2 } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT = 0, CUBLAS_DIAG_UNIT = 1 } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT = 0, CUBLAS_SIDE_RIGHT = 1 } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST = 0, CUBLAS_POINTER_MODE_DEVICE = 1 } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED = 0, CUBLAS_ATOMICS_ALLOWED = 1 } cublasAtomicsMode_t;

/* A math mode or a FAST compute type allows less precision, and an algorithm is a hint. We use neither. */
typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef enum {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2, CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4, CUBLAS_GEMM_ALGO5,
    CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7, CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9, CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11,
    CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13, CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16,
    CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP, CUBLAS_GEMM_ALGO3_TENSOR_OP,
    CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP, CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP,
    CUBLAS_GEMM_ALGO8_TENSOR_OP, CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP,
    CUBLAS_GEMM_ALGO11_TENSOR_OP, CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP,
    CUBLAS_GEMM_ALGO14_TENSOR_OP, CUBLAS_GEMM_ALGO15_TENSOR_OP
} cublasGemmAlgo_t;

/* Macros declare the routines for each element type T, whose letter is P and whose real part is R. Most routines have
 * a twin whose sizes, of type I, have 64 bits, and whose name ends in W. The classic ones also have a name with _v2.
 * So __BC_BLAS(Sscal, _64, ...) declares cublasSscal_64(cublasHandle_t handle, ...) and cublasSscal_v2_64. */
#define __BC_BLAS_EXTENSION(name, W, ...) cublasStatus_t cublas##name##W(cublasHandle_t handle, __VA_ARGS__);
#define __BC_BLAS(name, W, ...) \
    __BC_BLAS_EXTENSION(name, W, __VA_ARGS__) __BC_BLAS_EXTENSION(name##_v2, W, __VA_ARGS__)
#define __BC_BLAS_EACH_TYPE(For) For(S, float) For(D, double) For(C, cuComplex) For(Z, cuDoubleComplex)

__BC_API_BEGIN
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
__BC_BLAS(GetVersion, , int *version)
__BC_BLAS(SetStream, , cudaStream_t stream)
__BC_BLAS(GetStream, , cudaStream_t *stream)
__BC_BLAS(SetWorkspace, , void *workspace, size_t workspaceSizeInBytes)
__BC_BLAS(SetPointerMode, , cublasPointerMode_t mode)
__BC_BLAS(GetPointerMode, , cublasPointerMode_t *mode)
__BC_BLAS_EXTENSION(SetMathMode, , cublasMath_t mode)
__BC_BLAS_EXTENSION(GetMathMode, , cublasMath_t *mode)
__BC_BLAS_EXTENSION(SetAtomicsMode, , cublasAtomicsMode_t mode)
__BC_BLAS_EXTENSION(GetAtomicsMode, , cublasAtomicsMode_t *mode)

/* Copies from the host (Set) and to it (Get). */
#define __BC_BLAS_COPIES(Way, I, W)                                                                              \
    cublasStatus_t cublas##Way##Vector##W(I n, I elemSize, const void *x, I incx, void *y, I incy);              \
    cublasStatus_t cublas##Way##VectorAsync##W(I n, I elemSize, const void *x, I incx, void *y, I incy,          \
                                               cudaStream_t stream);                                             \
    cublasStatus_t cublas##Way##Matrix##W(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb);     \
    cublasStatus_t cublas##Way##MatrixAsync##W(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb, \
                                               cudaStream_t stream);

#define __BC_BLAS_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag
#define __BC_BLAS_SHAPE(I) cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k

/* Level 1. Q starts the names of those that measure T and give R, and N the names of those that give an index. */
#define __BC_BLAS_VECTORS(P, Q, N, T, R, I, W)                                    \
    __BC_BLAS(P##axpy, W, I n, const T *alpha, const T *x, I incx, T *y, I incy)  \
    __BC_BLAS(P##copy, W, I n, const T *x, I incx, T *y, I incy)                  \
    __BC_BLAS(P##swap, W, I n, T *x, I incx, T *y, I incy)                        \
    __BC_BLAS(P##scal, W, I n, const T *alpha, T *x, I incx)                      \
    __BC_BLAS(P##rot, W, I n, T *x, I incx, T *y, I incy, const R *c, const T *s) \
    __BC_BLAS(Q##asum, W, I n, const T *x, I incx, R *result)                     \
    __BC_BLAS(Q##nrm2, W, I n, const T *x, I incx, R *result)                     \
    __BC_BLAS(N##amax, W, I n, const T *x, I incx, I *result)                     \
    __BC_BLAS(N##amin, W, I n, const T *x, I incx, I *result)

/* dot and ger; for complex numbers, `how` is u, or c to conjugate. */
#define __BC_BLAS_PAIRS(P, how, T, I, W)                                              \
    __BC_BLAS(P##dot##how, W, I n, const T *x, I incx, const T *y, I incy, T *result) \
    __BC_BLAS(P##ger##how, W, I m, I n, const T *alpha, const T *x, I incx, const T *y, I incy, T *A, I lda)

/* Symmetric (sy) or Hermitian (he) matrices. A Factor must be real for the second. */
#define __BC_BLAS_HALVES(P, kind, T, Factor, I, W)                                                                   \
    __BC_BLAS(P##kind##mv, W, cublasFillMode_t uplo, I n, const T *alpha, const T *A, I lda, const T *x, I incx,     \
              const T *beta, T *y, I incy)                                                                           \
    __BC_BLAS(P##kind##r, W, cublasFillMode_t uplo, I n, const Factor *alpha, const T *x, I incx, T *A, I lda)       \
    __BC_BLAS(P##kind##r2, W, cublasFillMode_t uplo, I n, const T *alpha, const T *x, I incx, const T *y, I incy,    \
              T *A, I lda)                                                                                           \
    __BC_BLAS(P##kind##mm, W, cublasSideMode_t side, cublasFillMode_t uplo, I m, I n, const T *alpha, const T *A,    \
              I lda, const T *B, I ldb, const T *beta, T *C, I ldc)                                                  \
    __BC_BLAS(P##kind##rk, W, cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const Factor *alpha,         \
              const T *A, I lda, const Factor *beta, T *C, I ldc)                                                    \
    __BC_BLAS(P##kind##r2k, W, cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const T *alpha, const T *A, \
              I lda, const T *B, I ldb, const Factor *beta, T *C, I ldc)                                             \
    __BC_BLAS_EXTENSION(P##kind##rkx, W, cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const T *alpha,   \
                        const T *A, I lda, const T *B, I ldb, const Factor *beta, T *C, I ldc)

/* The same, as s or h, in band and packed storage. */
#define __BC_BLAS_COMPACT_HALVES(P, kind, T, R, I, W)                                                                  \
    __BC_BLAS(P##kind##bmv, W, cublasFillMode_t uplo, I n, I k, const T *alpha, const T *A, I lda, const T *x, I incx, \
              const T *beta, T *y, I incy)                                                                             \
    __BC_BLAS(P##kind##pmv, W, cublasFillMode_t uplo, I n, const T *alpha, const T *AP, const T *x, I incx,            \
              const T *beta, T *y, I incy)                                                                             \
    __BC_BLAS(P##kind##pr, W, cublasFillMode_t uplo, I n, const R *alpha, const T *x, I incx, T *AP)                   \
    __BC_BLAS(P##kind##pr2, W, cublasFillMode_t uplo, I n, const T *alpha, const T *x, I incx, const T *y, I incy,     \
              T *AP)

/* A triangle times a vector (mv), or solved for one (sv). */
#define __BC_BLAS_TRIANGLES(P, action, T, I, W)                                                \
    __BC_BLAS(P##tr##action, W, __BC_BLAS_TRIANGLE, I n, const T *A, I lda, T *x, I incx)      \
    __BC_BLAS(P##tb##action, W, __BC_BLAS_TRIANGLE, I n, I k, const T *A, I lda, T *x, I incx) \
    __BC_BLAS(P##tp##action, W, __BC_BLAS_TRIANGLE, I n, const T *AP, T *x, I incx)

#define __BC_BLAS_GEMM(Kind, name, T, I, W) \
    Kind(name, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda, const T *B, I ldb, const T *beta, T *C, I ldc)
#define __BC_BLAS_GEMMS(Kind, name, T, I, W)                                                                 \
    __BC_BLAS_GEMM(Kind, name, T, I, W)                                                                      \
    __BC_BLAS_EXTENSION(name##Batched, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *const A[], I lda,     \
                        const T *const B[], I ldb, const T *beta, T *const C[], I ldc, I count)              \
    __BC_BLAS_EXTENSION(name##StridedBatched, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda,      \
                        long long strideA, const T *B, I ldb, long long strideB, const T *beta, T *C, I ldc, \
                        long long strideC, I count)

#define __BC_BLAS_MATRICES(P, T, I, W)                                                                                \
    __BC_BLAS(P##gemv, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *A, I lda, const T *x, I incx,   \
              const T *beta, T *y, I incy)                                                                            \
    __BC_BLAS(P##gbmv, W, cublasOperation_t trans, I m, I n, I kl, I ku, const T *alpha, const T *A, I lda,           \
              const T *x, I incx, const T *beta, T *y, I incy)                                                        \
    __BC_BLAS_EXTENSION(P##gemvBatched, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *const A[],     \
                        I lda, const T *const x[], I incx, const T *beta, T *const y[], I incy, I count)              \
    __BC_BLAS_EXTENSION(P##gemvStridedBatched, W, cublasOperation_t trans, I m, I n, const T *alpha, const T *A,      \
                        I lda, long long strideA, const T *x, I incx, long long stridex, const T *beta, T *y, I incy, \
                        long long stridey, I count)                                                                   \
    __BC_BLAS(P##trmm, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha, const T *A, I lda,     \
              const T *B, I ldb, T *C, I ldc)                                                                         \
    __BC_BLAS(P##trsm, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha, const T *A, I lda,     \
              T *B, I ldb)                                                                                            \
    __BC_BLAS_EXTENSION(P##trsmBatched, W, cublasSideMode_t side, __BC_BLAS_TRIANGLE, I m, I n, const T *alpha,       \
                        const T *const A[], I lda, T *const B[], I ldb, I count)                                      \
    __BC_BLAS_EXTENSION(P##geam, W, cublasOperation_t transa, cublasOperation_t transb, I m, I n, const T *alpha,     \
                        const T *A, I lda, const T *beta, const T *B, I ldb, T *C, I ldc)                             \
    __BC_BLAS_EXTENSION(P##dgmm, W, cublasSideMode_t side, I m, I n, const T *A, I lda, const T *x, I incx, T *C,     \
                        I ldc)                                                                                        \
    __BC_BLAS_GEMMS(__BC_BLAS, P##gemm, T, I, W)                                                                      \
    __BC_BLAS_HALVES(P, sy, T, T, I, W)                                                                               \
    __BC_BLAS_TRIANGLES(P, mv, T, I, W)                                                                               \
    __BC_BLAS_TRIANGLES(P, sv, T, I, W)

#define __BC_BLAS_REAL(P, N, T, I, W)                                      \
    __BC_BLAS(P##rotm, W, I n, T *x, I incx, T *y, I incy, const T *param) \
    __BC_BLAS_VECTORS(P, P, N, T, T, I, W)                                 \
    __BC_BLAS_PAIRS(P, , T, I, W)                                          \
    __BC_BLAS_MATRICES(P, T, I, W)                                         \
    __BC_BLAS_COMPACT_HALVES(P, s, T, T, I, W)

/* F starts the names of those that take a real factor. */
#define __BC_BLAS_COMPLEX(P, Q, N, F, T, R, I, W)                                 \
    __BC_BLAS(F##scal, W, I n, const R *alpha, T *x, I incx)                      \
    __BC_BLAS(F##rot, W, I n, T *x, I incx, T *y, I incy, const R *c, const R *s) \
    __BC_BLAS_VECTORS(P, Q, N, T, R, I, W)                                        \
    __BC_BLAS_PAIRS(P, u, T, I, W)                                                \
    __BC_BLAS_PAIRS(P, c, T, I, W)                                                \
    __BC_BLAS_MATRICES(P, T, I, W)                                                \
    __BC_BLAS_HALVES(P, he, T, R, I, W)                                           \
    __BC_BLAS_COMPACT_HALVES(P, h, T, R, I, W)

/* The routines that are told their types. */
#define __BC_BLAS_TYPED(Void, name, I) Void *name, cudaDataType name##Type, I inc##name
#define __BC_BLAS_RESULT void *result, cudaDataType resultType, cudaDataType executionType
#define __BC_BLAS_MIXED(T, I)                                                                                   \
    const void *A, cudaDataType Atype, I lda, const void *B, cudaDataType Btype, I ldb, const T *beta, void *C, \
    cudaDataType Ctype, I ldc
#define __BC_BLAS_GEMM_EX(I) __BC_BLAS_SHAPE(I), const void *alpha, __BC_BLAS_MIXED(void, I)
#define __BC_BLAS_GEMM_BATCHED_EX(I)                                                                                \
    __BC_BLAS_SHAPE(I), const void *alpha, const void *const A[], cudaDataType Atype, I lda, const void *const B[], \
    cudaDataType Btype, I ldb, const void *beta, void *const C[], cudaDataType Ctype, I ldc, I count
#define __BC_BLAS_GEMM_STRIDED_EX(I)                                                                                   \
    __BC_BLAS_SHAPE(I), const void *alpha, const void *A, cudaDataType Atype, I lda, long long strideA, const void *B, \
    cudaDataType Btype, I ldb, long long strideB, const void *beta, void *C, cudaDataType Ctype, I ldc,                \
    long long strideC, I count

#define __BC_BLAS_EX(I, W)                                                                                            \
    __BC_BLAS_EXTENSION(AxpyEx, W, I n, const void *alpha, cudaDataType alphaType, __BC_BLAS_TYPED(const void, x, I), \
                        __BC_BLAS_TYPED(void, y, I), cudaDataType executionType)                                      \
    __BC_BLAS_EXTENSION(ScalEx, W, I n, const void *alpha, cudaDataType alphaType, __BC_BLAS_TYPED(void, x, I),       \
                        cudaDataType executionType)                                                                   \
    __BC_BLAS_EXTENSION(RotEx, W, I n, __BC_BLAS_TYPED(void, x, I), __BC_BLAS_TYPED(void, y, I), const void *c,       \
                        const void *s, cudaDataType csType, cudaDataType executionType)                               \
    __BC_BLAS_EXTENSION(CopyEx, W, I n, __BC_BLAS_TYPED(const void, x, I), __BC_BLAS_TYPED(void, y, I))               \
    __BC_BLAS_EXTENSION(SwapEx, W, I n, __BC_BLAS_TYPED(void, x, I), __BC_BLAS_TYPED(void, y, I))                     \
    __BC_BLAS_EXTENSION(DotEx, W, I n, __BC_BLAS_TYPED(const void, x, I), __BC_BLAS_TYPED(const void, y, I),          \
                        __BC_BLAS_RESULT)                                                                             \
    __BC_BLAS_EXTENSION(DotcEx, W, I n, __BC_BLAS_TYPED(const void, x, I), __BC_BLAS_TYPED(const void, y, I),         \
                        __BC_BLAS_RESULT)                                                                             \
    __BC_BLAS_EXTENSION(AsumEx, W, I n, __BC_BLAS_TYPED(const void, x, I), __BC_BLAS_RESULT)                          \
    __BC_BLAS_EXTENSION(Nrm2Ex, W, I n, __BC_BLAS_TYPED(const void, x, I), __BC_BLAS_RESULT)                          \
    __BC_BLAS_EXTENSION(IamaxEx, W, I n, __BC_BLAS_TYPED(const void, x, I), I *result)                                \
    __BC_BLAS_EXTENSION(IaminEx, W, I n, __BC_BLAS_TYPED(const void, x, I), I *result)                                \
    __BC_BLAS_EXTENSION(SgemmEx, W, __BC_BLAS_SHAPE(I), const float *alpha, __BC_BLAS_MIXED(float, I))                \
    __BC_BLAS_EXTENSION(CgemmEx, W, __BC_BLAS_SHAPE(I), const cuComplex *alpha, __BC_BLAS_MIXED(cuComplex, I))        \
    __BC_BLAS_EXTENSION(GemmEx, W, __BC_BLAS_GEMM_EX(I), cublasComputeType_t computeType, cublasGemmAlgo_t algo)      \
    __BC_BLAS_EXTENSION(GemmBatchedEx, W, __BC_BLAS_GEMM_BATCHED_EX(I), cublasComputeType_t computeType,              \
                        cublasGemmAlgo_t algo)                                                                        \
    __BC_BLAS_EXTENSION(GemmStridedBatchedEx, W, __BC_BLAS_GEMM_STRIDED_EX(I), cublasComputeType_t computeType,       \
                        cublasGemmAlgo_t algo)

#define __BC_BLAS_TWINNED(I, W)                                         \
    __BC_BLAS_COPIES(Set, I, W)                                         \
    __BC_BLAS_COPIES(Get, I, W)                                         \
    __BC_BLAS_REAL(S, Is, float, I, W)                                  \
    __BC_BLAS_REAL(D, Id, double, I, W)                                 \
    __BC_BLAS_COMPLEX(C, Sc, Ic, Cs, cuComplex, float, I, W)            \
    __BC_BLAS_COMPLEX(Z, Dz, Iz, Zd, cuDoubleComplex, double, I, W)     \
    __BC_BLAS_GEMMS(__BC_BLAS_EXTENSION, Hgemm, __BC_BLAS_HALF, I, W)   \
    __BC_BLAS_GEMMS(__BC_BLAS_EXTENSION, Cgemm3m, cuComplex, I, W)      \
    __BC_BLAS_GEMM(__BC_BLAS_EXTENSION, Zgemm3m, cuDoubleComplex, I, W) \
    __BC_BLAS_EX(I, W)
__BC_BLAS_TWINNED(int, )
__BC_BLAS_TWINNED(int64_t, _64)

/* The rest have no twin. */
__BC_BLAS(Srotg, , float *a, float *b, float *c, float *s)
__BC_BLAS(Drotg, , double *a, double *b, double *c, double *s)
__BC_BLAS(Crotg, , cuComplex *a, cuComplex *b, float *c, cuComplex *s)
__BC_BLAS(Zrotg, , cuDoubleComplex *a, cuDoubleComplex *b, double *c, cuDoubleComplex *s)
__BC_BLAS(Srotmg, , float *d1, float *d2, float *x1, const float *y1, float *param)
__BC_BLAS(Drotmg, , double *d1, double *d2, double *x1, const double *y1, double *param)

#define __BC_BLAS_FACTORS(P, T)                                                                                       \
    __BC_BLAS_EXTENSION(P##tpttr, , cublasFillMode_t uplo, int n, const T *AP, T *A, int lda)                         \
    __BC_BLAS_EXTENSION(P##trttp, , cublasFillMode_t uplo, int n, const T *A, int lda, T *AP)                         \
    __BC_BLAS_EXTENSION(P##getrfBatched, , int n, T *const A[], int lda, int *pivots, int *info, int count)           \
    __BC_BLAS_EXTENSION(P##getrsBatched, , cublasOperation_t trans, int n, int nrhs, const T *const A[], int lda,     \
                        const int *pivots, T *const B[], int ldb, int *info, int count)                               \
    __BC_BLAS_EXTENSION(P##getriBatched, , int n, const T *const A[], int lda, const int *pivots, T *const C[],       \
                        int ldc, int *info, int count)                                                                \
    __BC_BLAS_EXTENSION(P##matinvBatched, , int n, const T *const A[], int lda, T *const C[], int ldc, int *info,     \
                        int count)                                                                                    \
    __BC_BLAS_EXTENSION(P##geqrfBatched, , int m, int n, T *const A[], int lda, T *const tau[], int *info, int count) \
    __BC_BLAS_EXTENSION(P##gelsBatched, , cublasOperation_t trans, int m, int n, int nrhs, T *const A[], int lda,     \
                        T *const C[], int ldc, int *info, int *deviceInfo, int count)
__BC_BLAS_EACH_TYPE(__BC_BLAS_FACTORS)
__BC_API_END

#ifdef __cplusplus
/* Older code gives the compute type as a data type. */
inline cublasComputeType_t __barracudaComputeType(cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F: return CUBLAS_COMPUTE_16F;
    case CUDA_R_32F:
    case CUDA_C_32F: return CUBLAS_COMPUTE_32F;
    case CUDA_R_64F:
    case CUDA_C_64F: return CUBLAS_COMPUTE_64F;
    case CUDA_R_32I: return CUBLAS_COMPUTE_32I;
    default: return cublasComputeType_t();
    }
}

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, __BC_BLAS_GEMM_EX(int), cudaDataType computeType,
                                   cublasGemmAlgo_t algo)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                        __barracudaComputeType(computeType), algo);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, __BC_BLAS_GEMM_BATCHED_EX(int),
                                          cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype,
                               ldc, count, __barracudaComputeType(computeType), algo);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, __BC_BLAS_GEMM_STRIDED_EX(int),
                                                 cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb,
                                      strideB, beta, C, Ctype, ldc, strideC, count,
                                      __barracudaComputeType(computeType), algo);
}
#endif
#endif
