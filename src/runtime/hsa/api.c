#include "runtime/hsa/api.h"

#include <dlfcn.h>

#define ROCR_LIBRARY "libhsa-runtime64.so.1"

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define HSA_FUNCTION(Result, name, ...) {"hsa_" #name, offsetof(HsaApi, name)},
#include "runtime/hsa/functions.def"
#undef HSA_FUNCTION
};

static void *open_library(void)
{
    void *library = dlopen(ROCR_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    status_explain("ROCr, the HSA runtime, cannot be loaded: %s", dlerror());
    return dlopen("/opt/rocm/lib/" ROCR_LIBRARY, RTLD_NOW | RTLD_LOCAL);
}

BarracudaStatus hsa_api_start(HsaApi *api)
{
    void *library = open_library();
    if (!library)
        return BARRACUDA_NO_DEVICE;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return FAIL(BARRACUDA_NO_DEVICE, "ROCr is too old: it lacks %s", functions[i].name);
        memcpy((char *)api + functions[i].offset, (const void *)&function, sizeof function);
    }
    HsaStatus status = api->init();
    if (status == ROCR_STATUS_ERROR_OUT_OF_RESOURCES)
        return FAIL(BARRACUDA_NO_DEVICE, "there is no AMD GPU or driver, or no permission to use /dev/kfd");
    return hsa_api_check(api, status, "hsa_init") ? BARRACUDA_NO_DEVICE : BARRACUDA_OK;
}

BarracudaStatus hsa_api_check(const HsaApi *api, HsaStatus status, const char *call)
{
    const char *text = NULL;
    if (!status || status == ROCR_STATUS_INFO_BREAK)
        return BARRACUDA_OK;
    if (api->status_string(status, &text) || !text)
        text = "unknown status";
    status_explain("%s failed with %#x: %s", call, status, text);
    switch (status) {
    case ROCR_STATUS_ERROR_OUT_OF_RESOURCES: return BARRACUDA_OUT_OF_MEMORY;
    case ROCR_STATUS_ERROR_INVALID_CODE_OBJECT: return BARRACUDA_INVALID_CODE_OBJECT;
    case ROCR_STATUS_ERROR_INVALID_ISA_NAME: return BARRACUDA_WRONG_PROCESSOR;
    default: return BARRACUDA_DRIVER_ERROR;
    }
}
