/* handle.c - handles, statuses, and how a routine begins and ends. */
#include "libraries/cusparse/sparse.h"

extern const unsigned char *const cusparse_image;

static const char *const kernel_names[] = {
#define KERNEL(name, ...) "cusparse_" #name,
#include "libraries/cusparse/kernels.def"
};
static Kernels kernels = {&cusparse_image, kernel_names, .count = KERNEL_COUNT};

static const cusparseStatus_t statuses[OUTCOME_COUNT] = {
    [OUTCOME_NO_HANDLE] = CUSPARSE_STATUS_INVALID_VALUE, [OUTCOME_NO_DEVICE] = CUSPARSE_STATUS_NOT_INITIALIZED,
    [OUTCOME_INVALID] = CUSPARSE_STATUS_INVALID_VALUE,   [OUTCOME_UNSUPPORTED] = CUSPARSE_STATUS_NOT_SUPPORTED,
    [OUTCOME_NO_MEMORY] = CUSPARSE_STATUS_ALLOC_FAILED,  [OUTCOME_WRONG_DEVICE] = CUSPARSE_STATUS_ARCH_MISMATCH,
    [OUTCOME_FAILED] = CUSPARSE_STATUS_EXECUTION_FAILED,
};

#define STATUS(name) CUSPARSE_STATUS_##name, "CUSPARSE_STATUS_" #name
static const StatusText texts[] = {
    {STATUS(SUCCESS), "success"},
    {STATUS(NOT_INITIALIZED), "there is no device"},
    {STATUS(ALLOC_FAILED), "memory ran out"},
    {STATUS(INVALID_VALUE), "an argument is missing or out of range"},
    {STATUS(ARCH_MISMATCH), "the library has no code for this device"},
    {STATUS(MAPPING_ERROR), "a copy to or from the device failed"},
    {STATUS(EXECUTION_FAILED), "a kernel failed to run"},
    {STATUS(INTERNAL_ERROR), "the library has a fault"},
    {STATUS(MATRIX_TYPE_NOT_SUPPORTED), "the matrix must be of the general type"},
    {STATUS(ZERO_PIVOT), "a pivot is zero or missing"},
    {STATUS(NOT_SUPPORTED), "these types, formats or options are not supported"},
    {STATUS(INSUFFICIENT_RESOURCES), "a buffer or an index type is too small"},
    {-1, "<unknown>", "<unknown>"},
};

const char *cusparseGetErrorName(cusparseStatus_t status)
{
    return status_text(texts, (int)status)->name;
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
    return status_text(texts, (int)status)->meaning;
}

Call sparse_begin(cusparseHandle_t handle, Buffer buffer)
{
    Call call = call_begin(handle);
    call_require(&call, buffer.size || !buffer.is_measuring);
    call.is_measuring = buffer.is_measuring;
    call.handle.workspace = buffer.address;
    call.handle.workspace_size = buffer.address ? SIZE_MAX : 0;
    return call;
}

cusparseStatus_t sparse_end(Call *call, Buffer buffer)
{
    if (buffer.is_measuring && !call->outcome)
        *buffer.size = call->scratch_size;
    return statuses[call_end(call)];
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
    Outcome outcome = OUTCOME_INVALID;
    if (handle)
        *handle = handle_open(sizeof **handle, &kernels, &outcome);
    return statuses[outcome];
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle)
{
    return statuses[handle_close(handle)];
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value)
{
    return statuses[version_property(CUSPARSE_VERSION, 1000, type, value) ? OUTCOME_SUCCESS : OUTCOME_INVALID];
}

#define ACCESSOR(Name, parameter, is_valid, assignment)                 \
    cusparseStatus_t cusparse##Name(cusparseHandle_t handle, parameter) \
    {                                                                   \
        if (!handle || !(is_valid))                                     \
            return CUSPARSE_STATUS_INVALID_VALUE;                       \
        (assignment);                                                   \
        return CUSPARSE_STATUS_SUCCESS;                                 \
    }

ACCESSOR(GetVersion, int *version, version, *version = CUSPARSE_VERSION)
ACCESSOR(SetStream, cudaStream_t stream, true, handle->common.stream = stream)
ACCESSOR(GetStream, cudaStream_t *stream, stream, *stream = handle->common.stream)
ACCESSOR(SetPointerMode, cusparsePointerMode_t mode, (unsigned)mode <= CUSPARSE_POINTER_MODE_DEVICE,
         handle->common.has_scalars_on_device = mode)
ACCESSOR(GetPointerMode, cusparsePointerMode_t *mode, mode,
         *mode = (cusparsePointerMode_t)handle->common.has_scalars_on_device)
