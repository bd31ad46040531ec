/* handle.c - handles, their settings, and copies between the host and the device. */
#include "libraries/cublas/blas.h"

#include <stdlib.h>

static const struct {
    cublasStatus_t status;
    const char *name, *meaning;
} statuses[] = {
#define STATUS(name, meaning)                                 \
    {                                                         \
        CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning \
    }
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "there is no handle, or no device"),
    STATUS(ALLOC_FAILED, "memory ran out"),
    STATUS(INVALID_VALUE, "an argument is out of range"),
    STATUS(ARCH_MISMATCH, "the library has no code for this device"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "a kernel failed to run"),
    STATUS(INTERNAL_ERROR, "the library has a fault"),
    STATUS(NOT_SUPPORTED, "these types, sizes or options are not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static const char *describe(cublasStatus_t status, bool wants_name)
{
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i].status == status)
            return wants_name ? statuses[i].name : statuses[i].meaning;
    return "<unknown>";
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status, true);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status, false);
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    void *partials;
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    cudaError_t error = cudaMalloc(&partials, (BLAS_MAX_PARTIALS + 1) * sizeof(Partial));
    if (error)
        return error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = malloc(sizeof **handle);
    if (!*handle) {
        cudaFree(partials);
        return CUBLAS_STATUS_ALLOC_FAILED;
    }
    **handle = (struct cublasContext){.partials = partials};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaFree(handle->partials);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

/* No routine needs more room than the handle has. */
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t workspaceSizeInBytes)
{
    enum { ALIGNMENT = 256 };
    (void)workspaceSizeInBytes;
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    return (uintptr_t)workspace % ALIGNMENT ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_SUCCESS;
}

#define SETTING(Name, Type, field, value, is_valid)                                      \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value)                    \
    {                                                                                    \
        if (!handle || !(is_valid))                                                      \
            return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED; \
        handle->field = value;                                                           \
        return CUBLAS_STATUS_SUCCESS;                                                    \
    }                                                                                    \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value)                   \
    {                                                                                    \
        if (!handle || !value)                                                           \
            return handle ? CUBLAS_STATUS_INVALID_VALUE : CUBLAS_STATUS_NOT_INITIALIZED; \
        *value = handle->field;                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                    \
    }

SETTING(Stream, cudaStream_t, stream, stream, true)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode, mode, (unsigned)mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(MathMode, cublasMath_t, math_mode, mode,
        ((unsigned)mode & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)

/* Without a stream it returns once the copy is done. */
static cublasStatus_t copy_columns(int rows, int columns, int size, const void *from, int from_step, void *to,
                                   int to_step, const cudaStream_t *stream)
{
    if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    size_t width = (size_t)rows * (size_t)size, height = (size_t)columns;
    size_t from_pitch = (size_t)from_step * (size_t)size, to_pitch = (size_t)to_step * (size_t)size;
    if (!width || !height)
        return CUBLAS_STATUS_SUCCESS;
    if (from_step == rows && to_step == rows) {
        from_pitch = to_pitch = width *= height;
        height = 1;
    }
    cudaError_t error =
        stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault, *stream)
               : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(Way)                                                                                                \
    cublasStatus_t cublas##Way##Vector(int n, int elemSize, const void *x, int incx, void *y, int incy)            \
    {                                                                                                              \
        return copy_columns(1, n, elemSize, x, incx, y, incy, NULL);                                               \
    }                                                                                                              \
    cublasStatus_t cublas##Way##VectorAsync(int n, int elemSize, const void *x, int incx, void *y, int incy,       \
                                            cudaStream_t stream)                                                   \
    {                                                                                                              \
        return copy_columns(1, n, elemSize, x, incx, y, incy, &stream);                                            \
    }                                                                                                              \
    cublasStatus_t cublas##Way##Matrix(int rows, int cols, int elemSize, const void *A, int lda, void *B, int ldb) \
    {                                                                                                              \
        return copy_columns(rows, cols, elemSize, A, lda, B, ldb, NULL);                                           \
    }                                                                                                              \
    cublasStatus_t cublas##Way##MatrixAsync(int rows, int cols, int elemSize, const void *A, int lda, void *B,     \
                                            int ldb, cudaStream_t stream)                                          \
    {                                                                                                              \
        return copy_columns(rows, cols, elemSize, A, lda, B, ldb, &stream);                                        \
    }

COPIES(Set)
COPIES(Get)
