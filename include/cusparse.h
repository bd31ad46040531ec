/* cuSPARSE's generic API on CSR, CSC and COO, with conversions, sorting and ILU(0). Link with -lcusparse. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_
#define CUSPARSEAPI
#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#include <stdint.h>
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 3
#define CUSPARSE_VER_PATCH 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
typedef struct cusparseSpVecDescr *cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef const struct cusparseSpVecDescr *cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr *cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr *cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr *cusparseConstDnMatDescr_t;
typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr *cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr *cusparseSpGEMMDescr_t;
typedef struct csrilu02Info *csrilu02Info_t;

typedef enum {
    CUSPARSE_STATUS_SUCCESS = 0,
    CUSPARSE_STATUS_NOT_INITIALIZED = 1,
    CUSPARSE_STATUS_ALLOC_FAILED = 2,
    CUSPARSE_STATUS_INVALID_VALUE = 3,
    CUSPARSE_STATUS_ARCH_MISMATCH = 4,
    CUSPARSE_STATUS_MAPPING_ERROR = 5,
    CUSPARSE_STATUS_EXECUTION_FAILED = 6,
    CUSPARSE_STATUS_INTERNAL_ERROR = 7,
    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
    CUSPARSE_STATUS_ZERO_PIVOT = 9,
    CUSPARSE_STATUS_NOT_SUPPORTED = 10,
    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11
} cusparseStatus_t;

typedef enum {
    CUSPARSE_OPERATION_NON_TRANSPOSE,
    CUSPARSE_OPERATION_TRANSPOSE,
    CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;

typedef enum {
    CUSPARSE_MATRIX_TYPE_GENERAL,
    CUSPARSE_MATRIX_TYPE_SYMMETRIC,
    CUSPARSE_MATRIX_TYPE_HERMITIAN,
    CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;

typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN } cusparseDirection_t;
typedef enum { CUSPARSE_FORMAT_CSR = 1, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO } cusparseFormat_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;

/* Each routine has one algorithm, which keeps the promises of all these. */
typedef enum { CUSPARSE_SOLVE_POLICY_NO_LEVEL, CUSPARSE_SOLVE_POLICY_USE_LEVEL } cusparseSolvePolicy_t;
typedef enum { CUSPARSE_CSR2CSC_ALG_DEFAULT = 1, CUSPARSE_CSR2CSC_ALG1 = 1 } cusparseCsr2CscAlg_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum {
    CUSPARSE_SPMV_ALG_DEFAULT,
    CUSPARSE_SPMV_COO_ALG1,
    CUSPARSE_SPMV_CSR_ALG1,
    CUSPARSE_SPMV_CSR_ALG2,
    CUSPARSE_SPMV_COO_ALG2
} cusparseSpMVAlg_t;
typedef enum {
    CUSPARSE_SPMM_ALG_DEFAULT,
    CUSPARSE_SPMM_COO_ALG1,
    CUSPARSE_SPMM_COO_ALG2,
    CUSPARSE_SPMM_COO_ALG3,
    CUSPARSE_SPMM_CSR_ALG1,
    CUSPARSE_SPMM_COO_ALG4,
    CUSPARSE_SPMM_CSR_ALG2,
    CUSPARSE_SPMM_CSR_ALG3 = 12
} cusparseSpMMAlg_t;
typedef enum { CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG1 = 3 } cusparseSpGEMMAlg_t;

__BC_API_BEGIN
cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode);

/* Descriptors. Each of these has a twin for constant data, with Const in its name. */
#define __BC_SPARSE_DESCRIPTORS(Const, Void)                                                                           \
    cusparseStatus_t cusparseCreate##Const##SpVec(cusparse##Const##SpVecDescr_t *descr, int64_t size, int64_t nnz,     \
        Void *indices, Void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);      \
    cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *descr, int64_t size, Void *values,    \
        cudaDataType type);                                                                                            \
    cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t *descr, int64_t rows, int64_t cols,    \
        int64_t ld, Void *values, cudaDataType type, cusparseOrder_t order);                                           \
    cusparseStatus_t cusparseCreate##Const##Coo(cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols,      \
        int64_t nnz, Void *rowIndices, Void *colIndices, Void *values, cusparseIndexType_t indexType,                  \
        cusparseIndexBase_t base, cudaDataType type);                                                                  \
    cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t descr, int64_t *size, int64_t *nnz,       \
        Void **indices, Void **values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type); \
    cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t descr, int64_t *size, Void **values,      \
        cudaDataType *type);                                                                                           \
    cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t descr, int64_t *rows, int64_t *cols,      \
        int64_t *ld, Void **values, cudaDataType *type, cusparseOrder_t *order);                                       \
    cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t descr, int64_t *rows, int64_t *cols,        \
        int64_t *nnz, Void **rowIndices, Void **colIndices, Void **values, cusparseIndexType_t *indexType,             \
        cusparseIndexBase_t *base, cudaDataType *type);                                                                \
    __BC_SPARSE_COMPRESSED(Csr, Const, Void)                                                                           \
    __BC_SPARSE_COMPRESSED(Csc, Const, Void)
#define __BC_SPARSE_COMPRESSED(Format, Const, Void)                                                                  \
    cusparseStatus_t cusparseCreate##Const##Format(cusparse##Const##SpMatDescr_t *descr, int64_t rows, int64_t cols, \
        int64_t nnz, Void *offsets, Void *indices, Void *values, cusparseIndexType_t offsetType,                     \
        cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type);                                 \
    cusparseStatus_t cusparse##Const##Format##Get(cusparse##Const##SpMatDescr_t descr, int64_t *rows, int64_t *cols, \
        int64_t *nnz, Void **offsets, Void **indices, Void **values, cusparseIndexType_t *offsetType,                \
        cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type);
__BC_SPARSE_DESCRIPTORS(, void)
__BC_SPARSE_DESCRIPTORS(Const, const void)

#define __BC_SPARSE_VALUES(Kind)                                                              \
    cusparseStatus_t cusparseDestroy##Kind(cusparseConst##Kind##Descr_t descr);               \
    cusparseStatus_t cusparse##Kind##SetValues(cusparse##Kind##Descr_t descr, void *values);  \
    cusparseStatus_t cusparse##Kind##GetValues(cusparse##Kind##Descr_t descr, void **values); \
    cusparseStatus_t cusparseConst##Kind##GetValues(cusparseConst##Kind##Descr_t descr, const void **values);
__BC_SPARSE_VALUES(SpVec)
__BC_SPARSE_VALUES(DnVec)
__BC_SPARSE_VALUES(SpMat)
__BC_SPARSE_VALUES(DnMat)

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices, void *values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t descr, void *offsets, void *indices, void *values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t descr, void *rowIndices, void *colIndices, void *values);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t descr, int64_t *rows, int64_t *cols, int64_t *nnz);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t descr, cusparseFormat_t *format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t descr, cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t descr, cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t descr, cusparseSpMatAttribute_t attribute,
                                           const void *data, size_t size);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t descr, cusparseSpMatAttribute_t attribute,
                                           void *data, size_t size);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t descr, int count, int64_t offsetsStride,
                                            int64_t entriesStride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t descr, int count, int64_t stride);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t descr, int *count);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t descr, int count, int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t descr, int *count, int64_t *stride);

/* Sparse vectors. */
#define __BC_SPARSE_SPVV \
    cusparseHandle_t handle, cusparseOperation_t opX, cusparseConstSpVecDescr_t vecX, cusparseConstDnVecDescr_t vecY
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha, cusparseConstSpVecDescr_t vecX,
                               const void *beta, cusparseDnVecDescr_t vecY);
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t vecY, cusparseSpVecDescr_t vecX);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cusparseDnVecDescr_t vecY);
cusparseStatus_t cusparseSpVV_bufferSize(__BC_SPARSE_SPVV, const void *result, cudaDataType computeType,
                                         size_t *bufferSize);
cusparseStatus_t cusparseSpVV(__BC_SPARSE_SPVV, void *result, cudaDataType computeType, void *buffer);

/* Products. The steps of each routine start with the same parameters. Preprocessing only checks them. */
#define __BC_SPARSE_SPMV                                                                                   \
    cusparseHandle_t handle, cusparseOperation_t opA, const void *alpha, cusparseConstSpMatDescr_t matA,   \
    cusparseConstDnVecDescr_t vecX, const void *beta, cusparseDnVecDescr_t vecY, cudaDataType computeType, \
    cusparseSpMVAlg_t alg
#define __BC_SPARSE_PRODUCT(A, B, C, Routine)                                                                    \
    cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha,                \
    cusparseConst##A##Descr_t matA, cusparseConst##B##Descr_t matB, const void *beta, cusparse##C##Descr_t matC, \
    cudaDataType computeType, cusparse##Routine##Alg_t alg
#define __BC_SPARSE_SPMM __BC_SPARSE_PRODUCT(SpMat, DnMat, DnMat, SpMM)
#define __BC_SPARSE_SDDMM __BC_SPARSE_PRODUCT(DnMat, DnMat, SpMat, SDDMM)
#define __BC_SPARSE_SPGEMM __BC_SPARSE_PRODUCT(SpMat, SpMat, SpMat, SpGEMM), cusparseSpGEMMDescr_t descr
cusparseStatus_t cusparseSpMV_bufferSize(__BC_SPARSE_SPMV, size_t *bufferSize);
cusparseStatus_t cusparseSpMV_preprocess(__BC_SPARSE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMV(__BC_SPARSE_SPMV, void *buffer);
cusparseStatus_t cusparseSpMM_bufferSize(__BC_SPARSE_SPMM, size_t *bufferSize);
cusparseStatus_t cusparseSpMM_preprocess(__BC_SPARSE_SPMM, void *buffer);
cusparseStatus_t cusparseSpMM(__BC_SPARSE_SPMM, void *buffer);
cusparseStatus_t cusparseSDDMM_bufferSize(__BC_SPARSE_SDDMM, size_t *bufferSize);
cusparseStatus_t cusparseSDDMM_preprocess(__BC_SPARSE_SDDMM, void *buffer);
cusparseStatus_t cusparseSDDMM(__BC_SPARSE_SDDMM, void *buffer);

/* Without a buffer, each of the first two steps only tells how large one it needs. */
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *descr);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t descr);
cusparseStatus_t cusparseSpGEMM_workEstimation(__BC_SPARSE_SPGEMM, size_t *bufferSize, void *buffer);
cusparseStatus_t cusparseSpGEMM_compute(__BC_SPARSE_SPGEMM, size_t *bufferSize, void *buffer);
cusparseStatus_t cusparseSpGEMM_copy(__BC_SPARSE_SPGEMM);
cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t descr, int64_t *count);

/* Triangular systems. The buffer of the analysis must last as long as there is solving to do. */
#define __BC_SPARSE_SPSV                                                                                        \
    cusparseHandle_t handle, cusparseOperation_t opA, const void *alpha, cusparseConstSpMatDescr_t matA,        \
    cusparseConstDnVecDescr_t vecX, cusparseDnVecDescr_t vecY, cudaDataType computeType, cusparseSpSVAlg_t alg, \
    cusparseSpSVDescr_t descr
#define __BC_SPARSE_SPSM                                                                          \
    cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB, const void *alpha, \
    cusparseConstSpMatDescr_t matA, cusparseConstDnMatDescr_t matB, cusparseDnMatDescr_t matC,    \
    cudaDataType computeType, cusparseSpSMAlg_t alg, cusparseSpSMDescr_t descr
#define __BC_SPARSE_SOLVER(Routine, ...)                                                 \
    cusparseStatus_t cusparse##Routine##_createDescr(cusparse##Routine##Descr_t *descr); \
    cusparseStatus_t cusparse##Routine##_destroyDescr(cusparse##Routine##Descr_t descr); \
    cusparseStatus_t cusparse##Routine##_bufferSize(__VA_ARGS__, size_t *bufferSize);    \
    cusparseStatus_t cusparse##Routine##_analysis(__VA_ARGS__, void *buffer);            \
    cusparseStatus_t cusparse##Routine##_solve(__VA_ARGS__);
__BC_SPARSE_SOLVER(SpSV, __BC_SPARSE_SPSV)
__BC_SPARSE_SOLVER(SpSM, __BC_SPARSE_SPSM)

/* Conversions. */
#define __BC_SPARSE_TO_DENSE \
    cusparseHandle_t handle, cusparseConstSpMatDescr_t matA, cusparseDnMatDescr_t matB, cusparseSparseToDenseAlg_t alg
#define __BC_SPARSE_FROM_DENSE \
    cusparseHandle_t handle, cusparseConstDnMatDescr_t matA, cusparseSpMatDescr_t matB, cusparseDenseToSparseAlg_t alg
#define __BC_SPARSE_CSR2CSC                                                                       \
    cusparseHandle_t handle, int m, int n, int nnz, const void *csrValues, const int *csrOffsets, \
    const int *csrIndices, void *cscValues, int *cscOffsets, int *cscIndices, cudaDataType type,  \
    cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t alg
cusparseStatus_t cusparseSparseToDense_bufferSize(__BC_SPARSE_TO_DENSE, size_t *bufferSize);
cusparseStatus_t cusparseSparseToDense(__BC_SPARSE_TO_DENSE, void *buffer);
cusparseStatus_t cusparseDenseToSparse_bufferSize(__BC_SPARSE_FROM_DENSE, size_t *bufferSize);
cusparseStatus_t cusparseDenseToSparse_analysis(__BC_SPARSE_FROM_DENSE, void *buffer);
cusparseStatus_t cusparseDenseToSparse_convert(__BC_SPARSE_FROM_DENSE, void *buffer);
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__BC_SPARSE_CSR2CSC, size_t *bufferSize);
cusparseStatus_t cusparseCsr2cscEx2(__BC_SPARSE_CSR2CSC, void *buffer);
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rowIndices, int nnz, int m, int *offsets,
                                  cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m, int *rowIndices,
                                  cusparseIndexBase_t base);

/* Sorting is stable, and moves the elements of P with the entries. */
#define __BC_SPARSE_SORT cusparseHandle_t handle, int m, int n, int nnz
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int *P);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(__BC_SPARSE_SORT, const int *rows, const int *cols, size_t *bufferSize);
cusparseStatus_t cusparseXcoosortByRow(__BC_SPARSE_SORT, int *rows, int *cols, int *P, void *buffer);
cusparseStatus_t cusparseXcoosortByColumn(__BC_SPARSE_SORT, int *rows, int *cols, int *P, void *buffer);
#define __BC_SPARSE_SORTS(format)                                                                                    \
    cusparseStatus_t cusparseX##format##sort_bufferSizeExt(__BC_SPARSE_SORT, const int *offsets, const int *indices, \
                                                           size_t *bufferSize);                                      \
    cusparseStatus_t cusparseX##format##sort(__BC_SPARSE_SORT, cusparseMatDescr_t descr, const int *offsets,         \
                                             int *indices, int *P, void *buffer);
__BC_SPARSE_SORTS(csr)
__BC_SPARSE_SORTS(csc)

/* The older routines, which take a plain description and have a name for each element type. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *descr);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descr);
#define __BC_SPARSE_PROPERTY(Name, Type)                                         \
    cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t descr, Type value); \
    Type cusparseGetMat##Name(cusparseMatDescr_t descr);
__BC_SPARSE_PROPERTY(Type, cusparseMatrixType_t)
__BC_SPARSE_PROPERTY(FillMode, cusparseFillMode_t)
__BC_SPARSE_PROPERTY(DiagType, cusparseDiagType_t)
__BC_SPARSE_PROPERTY(IndexBase, cusparseIndexBase_t)

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t *info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int *position);
#define __BC_SPARSE_ILU(T)                                                                            \
    cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t descr, T *values, const int *offsets, \
    const int *indices, csrilu02Info_t info
#define __BC_SPARSE_NNZ(T)                                                                                      \
    cusparseHandle_t handle, cusparseDirection_t direction, int m, int n, cusparseMatDescr_t descr, const T *A, \
    int lda, int *counts, int *total
#define __BC_SPARSE_TYPED(P, T)                                                                             \
    cusparseStatus_t cusparse##P##nnz(__BC_SPARSE_NNZ(T));                                                  \
    cusparseStatus_t cusparse##P##csrilu02_bufferSize(__BC_SPARSE_ILU(T), int *bufferSize);                 \
    cusparseStatus_t cusparse##P##csrilu02_analysis(__BC_SPARSE_ILU(const T), cusparseSolvePolicy_t policy, \
                                                    void *buffer);                                          \
    cusparseStatus_t cusparse##P##csrilu02(__BC_SPARSE_ILU(T), cusparseSolvePolicy_t policy, void *buffer);
__BC_SPARSE_TYPED(S, float)
__BC_SPARSE_TYPED(D, double)
__BC_SPARSE_TYPED(C, cuComplex)
__BC_SPARSE_TYPED(Z, cuDoubleComplex)
__BC_API_END
#endif
