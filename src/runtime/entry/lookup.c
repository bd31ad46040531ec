/* lookup.c - finding a driver call by its name. These need no device, so every copy of the runtime answers itself. */
#include "runtime/entry/entry.h"

/* Under some names, CUDA has had several forms of a call. We have the one of these versions and this symbol. */
static const struct {
    const char *name, *symbol;
    int first_version, last_version;
} forms[] = {{"cuCtxCreate", "cuCtxCreate_v2", 3020, 11030},
             {"cuGetProcAddress", "cuGetProcAddress_v2", 12000, CUDA_VERSION},
             {"cuGraphInstantiate", "", 12000, CUDA_VERSION},
             {"cuMemPrefetchAsync", "cuMemPrefetchAsync", 8000, 12010}};

static void *address_of(const char *name, size_t length, bool is_per_thread)
{
    const DriverCall *call = driver_calls;
    while (call->name && (strlen(call->name) != length || strncmp(call->name, name, length) != 0))
        call++;
    AnyFunction *function = is_per_thread && call->per_thread ? call->per_thread : call->function;
    void *address;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    return address;
}

CUresult cuGetProcAddress(const char *symbol, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status)
{
    if (!symbol || !function || version > CUDA_VERSION || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    *function = address_of(symbol, strlen(symbol), flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!strcmp(symbol, forms[i].name) && (version < forms[i].first_version || version > forms[i].last_version))
            *function = NULL;
    if (status)
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

CUresult cuGetProcAddress_v2(const char *symbol, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status)
{
    return cuGetProcAddress(symbol, function, version, flags, status);
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status)
{
    CUdriverProcAddressQueryResult found;
    if (cuGetProcAddress(symbol, function, CUDA_VERSION, flags, &found))
        return entry_runtime()->end_call(__func__, cudaErrorInvalidValue);
    if (status)
        *status = (enum cudaDriverEntryPointQueryResult)found;
    return cudaSuccess;
}

/* NVIDIA's library exports most calls as NAME_v2, and our NAME is that form. */
void *__barracudaFindDriverCall(const char *symbol)
{
    size_t length = strcspn(symbol, "_");
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strlen(forms[i].name) == length && !strncmp(symbol, forms[i].name, length))
            return strcmp(symbol, forms[i].symbol) ? NULL : address_of(symbol, length, false);
    return !symbol[length] || !strcmp(symbol + length, "_v2") ? address_of(symbol, length, false) : NULL;
}
