/* driver_library.c - the driver API's libraries. A library belongs to no context: it keeps a copy of its image, and
 * becomes a module on each device where one of its kernels or variables is wanted. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

typedef struct {
    CUmodule modules[MAX_DEVICES];
    struct LibraryKernel *kernels;
    uint64_t image[];
} Library;

typedef struct LibraryKernel {
    struct LibraryKernel *next;
    CUkernel handle;
    CUlibrary library;
    char name[];
} LibraryKernel;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const HandleKind kernel_kind = {free};

static void destroy_library(void *object)
{
    Library *library = object;
    for (LibraryKernel *kernel = library->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        handle_destroy(&kernel_kind, kernel->handle);
    }
    for (int i = 0; i < MAX_DEVICES; i++)
        driver_module_destroy(library->modules[i]);
    free(library);
}

static const HandleKind library_kind = {destroy_library};

static cudaError_t load(CUlibrary *handle, const void *image)
{
    size_t size = driver_image_size(image);
    if (!size)
        return cudaErrorInvalidKernelImage;
    /* The zero after it ends an image that is text. */
    Library *library = calloc(1, sizeof *library + size + 1);
    if (!library)
        return cudaErrorMemoryAllocation;
    memcpy(library->image, image, size);
    *handle = handle_create(&library_kind, library, NULL);
    return *handle ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* Nothing is compiled at a load, and the image is always copied, so the options have nothing to steer. */
CUresult cuLibraryLoadData(CUlibrary *library, const void *code, CUjit_option *jitOptions, void **jitValues,
                           unsigned numJitOptions, CUlibraryOption *options, void **values, unsigned numOptions)
{
    bool is_valid = library && code && (!numOptions || (options && values)) &&
                    driver_answer_jit_options(numJitOptions, jitOptions, jitValues);
    return AFTER_INIT(is_valid ? load(library, code) : cudaErrorInvalidValue);
}

CUresult cuLibraryUnload(CUlibrary library)
{
    return AFTER_INIT(handle_destroy(&library_kind, library) ? cudaSuccess : cudaErrorInvalidValue);
}

/* On the current device. A reset of the device takes the module with it, and then it is loaded again. */
static cudaError_t module_of(CUlibrary handle, CUmodule *module)
{
    Library *library = handle_object(&library_kind, handle);
    if (!library)
        return cudaErrorInvalidResourceHandle;
    pthread_mutex_lock(&lock);
    CUmodule *slot = &library->modules[context_current().ordinal];
    cudaError_t error = driver_module_exists(*slot) ? cudaSuccess : driver_module_load(slot, NULL, library->image);
    *module = *slot;
    pthread_mutex_unlock(&lock);
    return error;
}

static cudaError_t function_in(CUlibrary library, const char *name, CUfunction *function)
{
    CUmodule module;
    cudaError_t error = module_of(library, &module);
    return error ? error : driver_module_function(function, module, name);
}

static LibraryKernel *add_kernel(Library *library, CUlibrary handle, const char *name)
{
    LibraryKernel *kernel = malloc(sizeof *kernel + strlen(name) + 1);
    CUkernel made = kernel ? handle_create(&kernel_kind, kernel, NULL) : NULL;
    if (!made)
        return NULL;
    kernel->next = library->kernels;
    kernel->handle = made;
    kernel->library = handle;
    memcpy(kernel->name, name, strlen(name) + 1);
    return library->kernels = kernel;
}

static cudaError_t get_kernel(CUkernel *handle, CUlibrary library_handle, const char *name)
{
    CUfunction function;
    cudaError_t error = function_in(library_handle, name, &function);
    if (error)
        return error;
    Library *library = handle_object(&library_kind, library_handle);
    pthread_mutex_lock(&lock);
    LibraryKernel *kernel = library->kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
        kernel = kernel->next;
    if (!kernel)
        kernel = add_kernel(library, library_handle, name);
    pthread_mutex_unlock(&lock);
    *handle = kernel ? kernel->handle : NULL;
    return kernel ? cudaSuccess : cudaErrorMemoryAllocation;
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
    return AFTER_INIT(kernel && name ? get_kernel(kernel, library, name) : cudaErrorInvalidValue);
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    return IN_CONTEXT(module ? module_of(library, module) : cudaErrorInvalidValue);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUlibrary library, const char *name)
{
    CUmodule module = NULL;
    CUresult result = cuLibraryGetModule(&module, library);
    return result ? result : cuModuleGetGlobal(dptr, bytes, module, name);
}

/* A __managed__ variable lives in the host half of its file, which a library lacks. */
CUresult cuLibraryGetManaged(CUdeviceptr *dptr, size_t *bytes, CUlibrary library, const char *name)
{
    (void)dptr, (void)bytes, (void)name;
    return AFTER_INIT(handle_object(&library_kind, library) ? cudaErrorNotSupported : cudaErrorInvalidResourceHandle);
}

cudaError_t driver_kernel_function(CUfunction *function, const void *handle)
{
    const LibraryKernel *kernel = handle_object(&kernel_kind, handle);
    return kernel ? function_in(kernel->library, kernel->name, function) : cudaErrorInvalidResourceHandle;
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    return IN_CONTEXT(driver_kernel_function(function, kernel));
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    const LibraryKernel *found = name ? handle_object(&kernel_kind, kernel) : NULL;
    if (found)
        *name = found->name;
    return AFTER_INIT(found ? cudaSuccess : cudaErrorInvalidValue);
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attrib, CUkernel kernel, CUdevice dev)
{
    CUcontext context;
    CUresult result = cuDevicePrimaryCtxRetain(&context, dev);
    if (result)
        return result;
    if (!(result = cuCtxPushCurrent(context))) {
        result = cuFuncGetAttribute(value, attrib, (CUfunction)kernel);
        cuCtxPopCurrent(NULL);
    }
    cuDevicePrimaryCtxRelease(dev);
    return result;
}
