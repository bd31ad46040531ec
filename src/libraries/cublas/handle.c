/* handle.c - handles, their settings, statuses, and copies between the host and the device. */
#include "libraries/cublas/blas.h"

extern const unsigned char *const cublas_image;

static const char *const kernel_names[] = {
#define KERNEL(name, ...) "cublas_" #name,
#include "libraries/cublas/kernels.def"
};
static Kernels kernels = {&cublas_image, kernel_names, .count = KERNEL_COUNT};

static const cublasStatus_t statuses[OUTCOME_COUNT] = {
    [OUTCOME_NO_HANDLE] = CUBLAS_STATUS_NOT_INITIALIZED, [OUTCOME_NO_DEVICE] = CUBLAS_STATUS_NOT_INITIALIZED,
    [OUTCOME_INVALID] = CUBLAS_STATUS_INVALID_VALUE,     [OUTCOME_UNSUPPORTED] = CUBLAS_STATUS_NOT_SUPPORTED,
    [OUTCOME_NO_MEMORY] = CUBLAS_STATUS_ALLOC_FAILED,    [OUTCOME_WRONG_DEVICE] = CUBLAS_STATUS_ARCH_MISMATCH,
    [OUTCOME_FAILED] = CUBLAS_STATUS_EXECUTION_FAILED,
};

#define STATUS(name) CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name
static const StatusText texts[] = {
    {STATUS(SUCCESS), "success"},
    {STATUS(NOT_INITIALIZED), "there is no handle, or no device"},
    {STATUS(ALLOC_FAILED), "memory ran out"},
    {STATUS(INVALID_VALUE), "an argument is out of range"},
    {STATUS(ARCH_MISMATCH), "the library has no code for this device"},
    {STATUS(MAPPING_ERROR), "a copy to or from the device failed"},
    {STATUS(EXECUTION_FAILED), "a kernel failed to run"},
    {STATUS(INTERNAL_ERROR), "the library has a fault"},
    {STATUS(NOT_SUPPORTED), "these types, sizes or options are not supported"},
    {STATUS(LICENSE_ERROR), "a licence is missing"},
    {-1, "<unknown>", "<unknown>"},
};

cublasStatus_t blas_end(Call *call)
{
    return statuses[call_end(call)];
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return status_text(texts, (int)status)->name;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return status_text(texts, (int)status)->meaning;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    Outcome outcome = OUTCOME_INVALID;
    if (handle)
        *handle = handle_open(sizeof **handle, &kernels, &outcome);
    return statuses[outcome];
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    return statuses[handle_close(handle)];
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    return version_property(CUBLAS_VERSION, 10000, type, value) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t workspaceSizeInBytes)
{
    enum { ALIGNMENT = 256 };
    Call call = call_begin(handle);
    if (call_require(&call, (uintptr_t)workspace % ALIGNMENT == 0)) {
        handle->common.workspace = workspace;
        handle->common.workspace_size = workspace ? workspaceSizeInBytes : 0;
    }
    return blas_end(&call);
}

/* As documented, this also drops the workspace, which work in the last stream may still be using. */
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    if (handle)
        handle->common.stream = stream;
    return cublasSetWorkspace(handle, NULL, 0);
}

#define SETTER(Name, Type, field, is_valid)                          \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type mode) \
    {                                                                \
        Call call = call_begin(handle);                              \
        if (call_require(&call, is_valid))                           \
            handle->field = mode;                                    \
        return blas_end(&call);                                      \
    }
#define GETTER(Name, Type, field, value)                               \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value) \
    {                                                                  \
        Call call = call_begin(handle);                                \
        if (call_require(&call, value))                                \
            *value = (Type)handle->field;                              \
        return blas_end(&call);                                        \
    }

SETTER(PointerMode, cublasPointerMode_t, common.has_scalars_on_device, (unsigned)mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTER(AtomicsMode, cublasAtomicsMode_t, atomics_mode, (unsigned)mode <= CUBLAS_ATOMICS_ALLOWED)
SETTER(MathMode, cublasMath_t, math_mode,
       ((unsigned)mode & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <= CUBLAS_TF32_TENSOR_OP_MATH)
GETTER(Stream, cudaStream_t, common.stream, stream)
GETTER(PointerMode, cublasPointerMode_t, common.has_scalars_on_device, mode)
GETTER(AtomicsMode, cublasAtomicsMode_t, atomics_mode, mode)
GETTER(MathMode, cublasMath_t, math_mode, mode)

ALSO_V2(Create, );
ALSO_V2(Destroy, );
ALSO_V2(GetVersion, );
ALSO_V2(SetWorkspace, );
ALSO_V2(SetStream, );
ALSO_V2(GetStream, );
ALSO_V2(SetPointerMode, );
ALSO_V2(GetPointerMode, );

/* Without a stream it returns once the copy is done. */
static cublasStatus_t copy_columns(int64_t rows, int64_t columns, int64_t size, const void *from, int64_t from_step,
                                   void *to, int64_t to_step, const cudaStream_t *stream)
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

/* clang-format off */
#define COPIES(Way, I, W)                                                                                        \
    cublasStatus_t cublas##Way##Vector##W(I n, I elemSize, const void *x, I incx, void *y, I incy)               \
    { return copy_columns(1, n, elemSize, x, incx, y, incy, NULL); }                                             \
    cublasStatus_t cublas##Way##VectorAsync##W(I n, I elemSize, const void *x, I incx, void *y, I incy,          \
                                               cudaStream_t stream)                                              \
    { return copy_columns(1, n, elemSize, x, incx, y, incy, &stream); }                                          \
    cublasStatus_t cublas##Way##Matrix##W(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb)      \
    { return copy_columns(rows, cols, elemSize, A, lda, B, ldb, NULL); }                                         \
    cublasStatus_t cublas##Way##MatrixAsync##W(I rows, I cols, I elemSize, const void *A, I lda, void *B, I ldb, \
                                               cudaStream_t stream)                                              \
    { return copy_columns(rows, cols, elemSize, A, lda, B, ldb, &stream); }
COPIES(Set, int, )
COPIES(Get, int, )
COPIES(Set, int64_t, _64)
COPIES(Get, int64_t, _64)
