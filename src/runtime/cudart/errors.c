/* The names and descriptions of both APIs' error codes. */
#include "base/base.h"
#include "cuda.h"
#include "cuda_runtime_api.h"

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
    return find(runtime_errors, COUNT_OF(runtime_errors), (int)error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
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
