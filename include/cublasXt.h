/* cuBLASXt's gemm, on matrices in the memory of the host or a device. Link with -lcublas.
 * A call waits for its result. */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_
#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

__BC_API_BEGIN
cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
/* Once, before any product. The first device does the work. */
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, const int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int blockDim);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *blockDim);

#define __BC_BLAS_XT_GEMM(P, T)                                                                                    \
    cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, __BC_BLAS_SHAPE(size_t), const T *alpha, const T *A, \
                                     size_t lda, const T *B, size_t ldb, const T *beta, T *C, size_t ldc);
__BC_BLAS_EACH_TYPE(__BC_BLAS_XT_GEMM)
__BC_API_END
#endif
