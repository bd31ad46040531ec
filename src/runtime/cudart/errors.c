/* errors.c - both APIs' error codes: their names, their descriptions, and which of them each failure is. */
#include "cuda.h"
#include "runtime/cudart/context.h"
#include "runtime/cudart/failures.h"

typedef struct {
    int value;
    const char *name, *text;
} ErrorRow;

static const ErrorRow runtime_errors[] = {
#define __BC_ERROR(name, value, text) {value, #name, text},
#include "barracuda/common/runtime_errors.h"
#undef __BC_ERROR
};

static const ErrorRow driver_errors[] = {
#define __BC_ERROR(name, value) {value, #name, NULL},
#include "barracuda/common/driver_errors.h"
#undef __BC_ERROR
};

static const ErrorRow unrecognized = {-1, "unrecognized error code", "unrecognized error code"};

static const ErrorRow *find(const ErrorRow *rows, size_t count, int value)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].value == value)
            return &rows[i];
    return &unrecognized;
}

const char *cudaGetErrorName(cudaError_t error)
{
    failures_notice(error);
    return find(runtime_errors, COUNT_OF(runtime_errors), (int)error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    failures_notice(error);
    return find(runtime_errors, COUNT_OF(runtime_errors), (int)error)->text;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    const ErrorRow *row = find(driver_errors, COUNT_OF(driver_errors), (int)error);
    if (name)
        *name = row == &unrecognized ? NULL : row->name;
    return name && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    CUresult result = cuGetErrorName(error, text);
    if (!result)
        *text = cudaGetErrorString((cudaError_t)error);
    return result;
}

static BarracudaStatus explained;

static cudaError_t code_for(BarracudaStatus status)
{
    switch (status) {
    case BARRACUDA_OK: return cudaSuccess;
    case BARRACUDA_INVALID_ARGUMENT: return cudaErrorInvalidValue;
    case BARRACUDA_OUT_OF_MEMORY: return cudaErrorMemoryAllocation;
    case BARRACUDA_NO_DEVICE: return cudaErrorNoDevice;
    case BARRACUDA_UNREADABLE_FILE: return cudaErrorFileNotFound;
    case BARRACUDA_INVALID_CODE_OBJECT: return cudaErrorInvalidKernelImage;
    case BARRACUDA_WRONG_PROCESSOR: return cudaErrorNoKernelImageForDevice;
    case BARRACUDA_NOT_FOUND: return cudaErrorSymbolNotFound;
    case BARRACUDA_INVALID_LAUNCH: return cudaErrorInvalidConfiguration;
    case BARRACUDA_OUT_OF_RESOURCES: return cudaErrorLaunchOutOfResources;
    case BARRACUDA_DRIVER_ERROR: return cudaErrorUnknown;
    case BARRACUDA_ILLEGAL_ADDRESS:
    case BARRACUDA_STACK_OVERFLOW: return cudaErrorIllegalAddress;
    case BARRACUDA_MISALIGNED_ADDRESS: return cudaErrorMisalignedAddress;
    case BARRACUDA_ILLEGAL_INSTRUCTION: return cudaErrorIllegalInstruction;
    case BARRACUDA_ASSERTION_FAILED: return cudaErrorAssert;
    case BARRACUDA_TRAP:
    case BARRACUDA_LAUNCH_FAILED: return cudaErrorLaunchFailure;
    }
    return cudaErrorUnknown;
}

/* For these, CUDA's code alone does not tell the user what to do. */
static bool needs_explanation(BarracudaStatus status)
{
    return status == BARRACUDA_NO_DEVICE || status == BARRACUDA_WRONG_PROCESSOR || status == BARRACUDA_DRIVER_ERROR ||
           (is_kernel_failure(status) && status != BARRACUDA_ASSERTION_FAILED);
}

/* A failure that repeats is explained once. */
cudaError_t error_from(BarracudaStatus status)
{
    if (needs_explanation(status) && __atomic_exchange_n(&explained, status, __ATOMIC_RELAXED) != status)
        fprintf(stderr, "barracuda: %s\n", barracuda_last_error());
    if (status)
        failures_note_reason(code_for(status));
    return code_for(status);
}

void error_explain_afresh(void)
{
    __atomic_store_n(&explained, BARRACUDA_OK, __ATOMIC_RELAXED);
}
