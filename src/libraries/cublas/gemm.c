/* gemm.c - gemm in all its forms, and the types that it takes. */
#include "libraries/cublas/blas.h"

typedef struct {
    int64_t m, n, k, batch_count;
} Shape;

/* The type of alpha and beta; one that no product takes, where there is no such compute type. */
static cudaDataType scale_type_of(cublasComputeType_t compute, cudaDataType result)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return type_is_complex(result) ? CUDA_C_32F : CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return type_is_complex(result) ? CUDA_C_64F : CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    default: return CUDA_R_8U;
    }
}

void blas_check_product(Call *call, const ProductJob *job, cublasComputeType_t compute)
{
    static const struct {
        cudaDataType scale, factors, result;
    } choices[] = {
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},  {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},  {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
        {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},   {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
        {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},  {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    };
    bool is_listed = false;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        is_listed |= choices[i].scale == job->alpha.type && choices[i].factors == job->a.type &&
                     choices[i].result == job->d.type;
    call_support(call, is_listed && job->alpha.type == scale_type_of(compute, job->d.type) &&
                           job->b.type == job->a.type && job->c.type == job->d.type);
}

static cublasStatus_t gemm(cublasHandle_t handle, Shape shape, cublasComputeType_t compute, const void *alpha, Given a,
                           Given b, const void *beta, Given c)
{
    Call call = call_begin(handle);
    ProductJob job = {shape.m,
                      shape.n,
                      shape.k,
                      shape.batch_count,
                      .alpha = {.type = scale_type_of(compute, c.type)},
                      .a = take_matrix(&call, a, shape.m, shape.k),
                      .b = take_matrix(&call, b, shape.k, shape.n),
                      .c = take_matrix(&call, c, shape.m, shape.n)};
    job.d = job.c;
    call_require(&call, shape.batch_count >= 0 && (c.base || !shape.m || !shape.n || !shape.batch_count));
    blas_check_product(&call, &job, compute);
    job.beta = call_scalar(&call, beta, job.alpha.type);
    job.alpha = call_scalar(&call, alpha, job.alpha.type);
    blas_multiply(&call, job);
    return blas_end(&call);
}

/* SgemmEx takes only real matrices, and CgemmEx only complex ones. */
static cublasComputeType_t mixed_compute_type(cudaDataType scale, cudaDataType result)
{
    return type_is_complex(scale) == type_is_complex(result) ? CUBLAS_COMPUTE_32F : (cublasComputeType_t)0;
}

/* clang-format off */
#define OPERAND(name, type, leading, operation, step, is_table) \
    ((Given){(const void *)(name), type, leading, operation, step, is_table})
#define GEMM(count, is_table, compute, Atype, Btype, Ctype, strideA, strideB, strideC)                       \
    gemm(handle, (Shape){m, n, k, count}, compute, alpha, OPERAND(A, Atype, lda, transa, strideA, is_table), \
         OPERAND(B, Btype, ldb, transb, strideB, is_table), beta,                                            \
         OPERAND(C, Ctype, ldc, CUBLAS_OP_N, strideC, is_table))

#define ONE(Kind, name, T, type, compute, I, W)                                                                  \
    Kind(name, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda, const T *B, I ldb, const T *beta, T *C, \
         I ldc)                                                                                                  \
    { return GEMM(1, false, compute, type, type, type, 0, 0, 0); }

#define BATCHES(name, T, type, compute, I, W)                                                                      \
    EXTENSION(name##Batched, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *const A[], I lda, const T *const B[], \
              I ldb, const T *beta, T *const C[], I ldc, I count)                                                  \
    { return GEMM(count, true, compute, type, type, type, 0, 0, 0); }                                              \
    EXTENSION(name##StridedBatched, W, __BC_BLAS_SHAPE(I), const T *alpha, const T *A, I lda, long long strideA,   \
              const T *B, I ldb, long long strideB, const T *beta, T *C, I ldc, long long strideC, I count)        \
    { return GEMM(count, false, compute, type, type, type, strideA, strideB, strideC); }

#define ALL(Kind, name, T, type, compute, I, W) \
    ONE(Kind, name, T, type, compute, I, W)     \
    BATCHES(name, T, type, compute, I, W)

#define MIXED(P, T, I, W)                                                              \
    EXTENSION(P##gemmEx, W, __BC_BLAS_SHAPE(I), const T *alpha, __BC_BLAS_MIXED(T, I)) \
    { return GEMM(1, false, mixed_compute_type(TYPE_##P, Ctype), Atype, Btype, Ctype, 0, 0, 0); }

/* An algorithm is only a hint. */
#define FOR_WIDTH(I, W)                                                                                               \
    ALL(EXTENSION, Hgemm, void, TYPE_H, CUBLAS_COMPUTE_16F, I, W)                                                     \
    ALL(ROUTINE, Sgemm, float, TYPE_S, CUBLAS_COMPUTE_32F, I, W)                                                      \
    ALL(ROUTINE, Dgemm, double, TYPE_D, CUBLAS_COMPUTE_64F, I, W)                                                     \
    ALL(ROUTINE, Cgemm, cuComplex, TYPE_C, CUBLAS_COMPUTE_32F, I, W)                                                  \
    ALL(ROUTINE, Zgemm, cuDoubleComplex, TYPE_Z, CUBLAS_COMPUTE_64F, I, W)                                            \
    ALL(EXTENSION, Cgemm3m, cuComplex, TYPE_C, CUBLAS_COMPUTE_32F, I, W)                                              \
    ONE(EXTENSION, Zgemm3m, cuDoubleComplex, TYPE_Z, CUBLAS_COMPUTE_64F, I, W)                                        \
    MIXED(S, float, I, W)                                                                                             \
    MIXED(C, cuComplex, I, W)                                                                                         \
    EXTENSION(GemmEx, W, __BC_BLAS_GEMM_EX(I), cublasComputeType_t computeType, cublasGemmAlgo_t algo)                \
    { return (void)algo, GEMM(1, false, computeType, Atype, Btype, Ctype, 0, 0, 0); }                                 \
    EXTENSION(GemmBatchedEx, W, __BC_BLAS_GEMM_BATCHED_EX(I), cublasComputeType_t computeType, cublasGemmAlgo_t algo) \
    { return (void)algo, GEMM(count, true, computeType, Atype, Btype, Ctype, 0, 0, 0); }                              \
    EXTENSION(GemmStridedBatchedEx, W, __BC_BLAS_GEMM_STRIDED_EX(I), cublasComputeType_t computeType,                 \
              cublasGemmAlgo_t algo)                                                                                  \
    { return (void)algo, GEMM(count, false, computeType, Atype, Btype, Ctype, strideA, strideB, strideC); }
FOR_WIDTH(int, )
FOR_WIDTH(int64_t, _64)
