/* The core of cuBLAS, for real numbers. Link with -lcublas. Matrices are in column-major order. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#include "cuda_runtime_api.h"
#include "library_types.h"

#include <stdint.h>
#ifdef __cplusplus
#include "cuComplex.h"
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
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99
} cublasGemmAlgo_t;

__BC_API_BEGIN
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t workspaceSizeInBytes);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);

/* Copies from the host (Set) and to it (Get). */
#define __BC_BLAS_COPIES(Way)                                                                                          \
    cublasStatus_t cublas##Way##Vector(int n, int elemSize, const void *x, int incx, void *y, int incy);               \
    cublasStatus_t cublas##Way##VectorAsync(int n, int elemSize, const void *x, int incx, void *y, int incy,           \
                                            cudaStream_t stream);                                                      \
    cublasStatus_t cublas##Way##Matrix(int rows, int cols, int elemSize, const void *A, int lda, void *B, int ldb);    \
    cublasStatus_t cublas##Way##MatrixAsync(int rows, int cols, int elemSize, const void *A, int lda, void *B,         \
                                            int ldb, cudaStream_t stream);
__BC_BLAS_COPIES(Set)
__BC_BLAS_COPIES(Get)

/* P is the letter of the type T, and p its lower case. Each function has a twin whose sizes, of type I, have 64 bits
 * and whose name has the suffix W. */
#define __BC_BLAS_VECTORS(P, p, T, I, W)                                                                               \
    cublasStatus_t cublas##P##axpy##W(cublasHandle_t handle, I n, const T *alpha, const T *x, I incx, T *y, I incy);   \
    cublasStatus_t cublas##P##scal##W(cublasHandle_t handle, I n, const T *alpha, T *x, I incx);                       \
    cublasStatus_t cublas##P##copy##W(cublasHandle_t handle, I n, const T *x, I incx, T *y, I incy);                   \
    cublasStatus_t cublas##P##swap##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy);                         \
    cublasStatus_t cublas##P##rot##W(cublasHandle_t handle, I n, T *x, I incx, T *y, I incy, const T *c, const T *s);  \
    cublasStatus_t cublas##P##dot##W(cublasHandle_t handle, I n, const T *x, I incx, const T *y, I incy, T *result);   \
    cublasStatus_t cublas##P##asum##W(cublasHandle_t handle, I n, const T *x, I incx, T *result);                      \
    cublasStatus_t cublas##P##nrm2##W(cublasHandle_t handle, I n, const T *x, I incx, T *result);                      \
    cublasStatus_t cublasI##p##amax##W(cublasHandle_t handle, I n, const T *x, I incx, I *result);                     \
    cublasStatus_t cublasI##p##amin##W(cublasHandle_t handle, I n, const T *x, I incx, I *result);                     \
    cublasStatus_t cublas##P##gemv##W(cublasHandle_t handle, cublasOperation_t trans, I m, I n, const T *alpha,        \
                                      const T *A, I lda, const T *x, I incx, const T *beta, T *y, I incy);             \
    cublasStatus_t cublas##P##geam##W(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m,  \
                                      I n, const T *alpha, const T *A, I lda, const T *beta, const T *B, I ldb, T *C,  \
                                      I ldc);
__BC_BLAS_VECTORS(S, s, float, int, )
__BC_BLAS_VECTORS(D, d, double, int, )
__BC_BLAS_VECTORS(S, s, float, int64_t, _64)
__BC_BLAS_VECTORS(D, d, double, int64_t, _64)

#define __BC_BLAS_SHAPE(I) cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k
#define __BC_BLAS_PRODUCTS(P, T, I, W)                                                                                 \
    cublasStatus_t cublas##P##gemm##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda, const T *B, I ldb,        \
                                      const T *beta, T *C, I ldc);                                                     \
    cublasStatus_t cublas##P##gemmBatched##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *const A[], I lda,            \
                                             const T *const B[], I ldb, const T *beta, T *const C[], I ldc, I count);  \
    cublasStatus_t cublas##P##gemmStridedBatched##W(__BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda,             \
                                                    long long strideA, const T *B, I ldb, long long strideB,           \
                                                    const T *beta, T *C, I ldc, long long strideC, I count);
__BC_BLAS_PRODUCTS(H, __BC_BLAS_HALF, int, )
__BC_BLAS_PRODUCTS(S, float, int, )
__BC_BLAS_PRODUCTS(D, double, int, )
__BC_BLAS_PRODUCTS(H, __BC_BLAS_HALF, int64_t, _64)
__BC_BLAS_PRODUCTS(S, float, int64_t, _64)
__BC_BLAS_PRODUCTS(D, double, int64_t, _64)

#define __BC_BLAS_TRIANGLE                                                                                             \
    cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,                      \
        cublasDiagType_t diag, int m, int n
#define __BC_BLAS_SOLVERS(P, T)                                                                                        \
    cublasStatus_t cublas##P##trsm(__BC_BLAS_TRIANGLE, const T *alpha, const T *A, int lda, T *B, int ldb);            \
    cublasStatus_t cublas##P##trsmBatched(__BC_BLAS_TRIANGLE, const T *alpha, const T *const A[], int lda,             \
                                          T *const B[], int ldb, int count);
__BC_BLAS_SOLVERS(S, float)
__BC_BLAS_SOLVERS(D, double)

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, const void *x,
                            cudaDataType xType, int incx, void *y, cudaDataType yType, int incy,
                            cudaDataType executionType);
cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha, cudaDataType alphaType, void *x,
                            cudaDataType xType, int incx, cudaDataType executionType);
cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType xType, int incx, const void *y,
                           cudaDataType yType, int incy, void *result, cudaDataType resultType,
                           cudaDataType executionType);
cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType xType, int incx, void *result,
                            cudaDataType resultType, cudaDataType executionType);

cublasStatus_t cublasSgemmEx(__BC_BLAS_SHAPE(int), const float *alpha, const void *A, cudaDataType Atype, int lda,
                             const void *B, cudaDataType Btype, int ldb, const float *beta, void *C,
                             cudaDataType Ctype, int ldc);
cublasStatus_t cublasGemmEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A, cudaDataType Atype, int lda,
                            const void *B, cudaDataType Btype, int ldb, const void *beta, void *C, cudaDataType Ctype,
                            int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *const A[], cudaDataType Atype,
                                   int lda, const void *const B[], cudaDataType Btype, int ldb, const void *beta,
                                   void *const C[], cudaDataType Ctype, int ldc, int count,
                                   cublasComputeType_t computeType, cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmStridedBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B, cudaDataType Btype, int ldb,
                                          long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int count, cublasComputeType_t computeType,
                                          cublasGemmAlgo_t algo);
__BC_API_END

#ifdef __cplusplus
/* Older code gives the compute type as a data type. */
inline cublasComputeType_t __barracudaComputeType(cudaDataType type)
{
    return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
           : type == CUDA_R_32F ? CUBLAS_COMPUTE_32F
           : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
           : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                                : cublasComputeType_t();
}

inline cublasStatus_t cublasGemmEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A, cudaDataType Atype, int lda,
                                   const void *B, cudaDataType Btype, int ldb, const void *beta, void *C,
                                   cudaDataType Ctype, int ldc, cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                        __barracudaComputeType(computeType), algo);
}

inline cublasStatus_t cublasGemmBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *const A[],
                                          cudaDataType Atype, int lda, const void *const B[], cudaDataType Btype,
                                          int ldb, const void *beta, void *const C[], cudaDataType Ctype, int ldc,
                                          int count, cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype,
                               ldc, count, __barracudaComputeType(computeType), algo);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(__BC_BLAS_SHAPE(int), const void *alpha, const void *A,
                                                 cudaDataType Atype, int lda, long long strideA, const void *B,
                                                 cudaDataType Btype, int ldb, long long strideB, const void *beta,
                                                 void *C, cudaDataType Ctype, int ldc, long long strideC, int count,
                                                 cudaDataType computeType, cublasGemmAlgo_t algo)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb,
                                      strideB, beta, C, Ctype, ldc, strideC, count,
                                      __barracudaComputeType(computeType), algo);
}
#endif

/* Other names of the same functions. */
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasGetVersion_v2 cublasGetVersion
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode
#define cublasSaxpy_v2 cublasSaxpy
#define cublasSscal_v2 cublasSscal
#define cublasScopy_v2 cublasScopy
#define cublasSswap_v2 cublasSswap
#define cublasSrot_v2 cublasSrot
#define cublasSdot_v2 cublasSdot
#define cublasSasum_v2 cublasSasum
#define cublasSnrm2_v2 cublasSnrm2
#define cublasSgemv_v2 cublasSgemv
#define cublasSgemm_v2 cublasSgemm
#define cublasIsamax_v2 cublasIsamax
#define cublasIsamin_v2 cublasIsamin
#define cublasDaxpy_v2 cublasDaxpy
#define cublasDscal_v2 cublasDscal
#define cublasDcopy_v2 cublasDcopy
#define cublasDswap_v2 cublasDswap
#define cublasDrot_v2 cublasDrot
#define cublasDdot_v2 cublasDdot
#define cublasDasum_v2 cublasDasum
#define cublasDnrm2_v2 cublasDnrm2
#define cublasDgemv_v2 cublasDgemv
#define cublasDgemm_v2 cublasDgemm
#define cublasIdamax_v2 cublasIdamax
#define cublasIdamin_v2 cublasIdamin
#endif
