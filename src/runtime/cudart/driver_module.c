/* The driver API's modules and launches. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/function.h"
#include "runtime/cudart/handles.h"
#include "target/hsaco/bundle.h"

#include <stdlib.h>

typedef struct {
    Function function;
    CUfunction handle;
} ModuleKernel;

typedef struct {
    BarracudaModule *loaded;
    ModuleKernel kernels[];
} Module;

/* A function is part of its module. */
static void keep_function(void *function)
{
    (void)function;
}

static const HandleKind function_kind = {keep_function};

static void destroy_module(void *object)
{
    Module *module = object;
    for (uint32_t i = 0; i < module->loaded->object.kernel_count; i++)
        handle_destroy(&function_kind, module->kernels[i].handle);
    barracuda_unload(module->loaded);
    free(module);
}

static const HandleKind module_kind = {destroy_module};

static cudaError_t adopt(BarracudaModule *loaded, CUmodule *handle)
{
    uint32_t count = loaded->object.kernel_count;
    Module *module = calloc(1, sizeof *module + count * sizeof(ModuleKernel));
    if (!module) {
        barracuda_unload(loaded);
        return cudaErrorMemoryAllocation;
    }
    module->loaded = loaded;
    for (uint32_t i = 0; i < count; i++) {
        module->kernels[i].function = function_for(&loaded->kernels[i]);
        module->kernels[i].handle = handle_create(&function_kind, &module->kernels[i].function);
    }
    *handle = handle_create(&module_kind, module);
    return *handle ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* From a file, or else from memory. */
static cudaError_t load(CUmodule *handle, const char *path, const void *image)
{
    BarracudaDevice *device;
    BarracudaModule *loaded;
    cudaError_t error = handle && (path || image) ? context_enter(&device) : cudaErrorInvalidValue;
    if (error)
        return error;
    error = error_from(path ? barracuda_load_file(device, path, &loaded)
                            : barracuda_load(device, image, bundle_size(image), &loaded));
    return error ? error : adopt(loaded, handle);
}

static cudaError_t get_function(CUfunction *function, CUmodule handle, const char *name)
{
    Module *module = handle_object(&module_kind, handle);
    if (!module || !function || !name)
        return module ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    const BarracudaKernel *kernel = module_kernel(module->loaded, name);
    if (!kernel)
        return cudaErrorSymbolNotFound;
    *function = module->kernels[kernel - module->loaded->kernels].handle;
    return *function ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t get_global(CUdeviceptr *pointer, size_t *size, CUmodule handle, const char *name)
{
    Module *module = handle_object(&module_kind, handle);
    void *address;
    if (!module)
        return cudaErrorInvalidResourceHandle;
    cudaError_t error = error_from(barracuda_find_variable(module->loaded, name, &address, size));
    if (!error && pointer)
        *pointer = (uintptr_t)address;
    return error;
}

CUresult cuModuleLoad(CUmodule *module, const char *fname)
{
    return IN_CONTEXT(load(module, fname, NULL));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return IN_CONTEXT(load(module, NULL, image));
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
    return cuModuleLoadData(module, image);
}

static cudaError_t unload(CUmodule module)
{
    cudaError_t error = context_check();
    return error || handle_destroy(&module_kind, module) ? error : cudaErrorInvalidResourceHandle;
}

CUresult cuModuleUnload(CUmodule module)
{
    return IN_CONTEXT(unload(module));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    return IN_CONTEXT(get_function(function, module, name));
}

CUresult cuModuleGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUmodule module, const char *name)
{
    return IN_CONTEXT(get_global(dptr, bytes, module, name));
}

/* Begins a driver call that acts on a function. */
static cudaError_t begin_with(CUfunction handle, Function **function)
{
    cudaError_t error = driver_begin(true);
    if (error || (error = context_check()))
        return error;
    *function = handle_object(&function_kind, handle);
    return *function ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t get_attribute(const Function *function, CUfunction_attribute attribute, int *value)
{
    struct cudaFuncAttributes all = function_attributes(function);
    const int values[] = {[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
                          [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
                          [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
                          [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
                          [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
                          [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
                          [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
                          [CU_FUNC_ATTRIBUTE_CACHE_MODE_CA] = all.cacheModeCA,
                          [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
                          [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout};
    if (!value || (unsigned)attribute >= COUNT_OF(values))
        return cudaErrorInvalidValue;
    *value = values[attribute];
    return cudaSuccess;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attrib, CUfunction function)
{
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_end(error ? error : get_attribute(found, attrib, value));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attrib, int value)
{
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_end(error ? error : function_set_attribute(found, (int)attrib, value));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction function, int blockSize,
                                                     size_t dynamicSMemSize)
{
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_end(error ? error : function_occupancy(found, blockSize, dynamicSMemSize, numBlocks));
}

static size_t ask_program(int block_threads, void *function)
{
    return (*(CUoccupancyB2DSize *)function)(block_threads);
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize blockSizeToDynamicSMemSize, size_t dynamicSMemSize,
                                          int blockSizeLimit)
{
    Function *found;
    SharedNeed need = {NULL, &dynamicSMemSize};
    if (blockSizeToDynamicSMemSize)
        need = (SharedNeed){ask_program, (void *)&blockSizeToDynamicSMemSize};
    cudaError_t error = begin_with(function, &found);
    return driver_end(error ? error : function_best_block(found, need, blockSizeLimit, minGridSize, blockSize));
}

/* `extra` is a list of keys, each followed by its value. */
static cudaError_t read_extra(void **extra, KernelCall *call)
{
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
        if (call->each || !extra[1])
            return cudaErrorInvalidValue;
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            call->packed = extra[1];
        else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
            call->size = *(const size_t *)extra[1];
        else
            return cudaErrorInvalidValue;
    }
    return call->size && !call->packed ? cudaErrorInvalidValue : cudaSuccess;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                        CUstream stream, void **kernelParams, void **extra)
{
    BarracudaLaunch launch = {{gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, sharedMemBytes};
    KernelCall call = {.each = kernelParams};
    Function *found;
    cudaError_t error = begin_with(function, &found);
    if (!error && !(error = read_extra(extra, &call)))
        error = function_launch(found, &launch, stream, call);
    return driver_end(error);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                   unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                                   CUstream stream, void **kernelParams)
{
    BarracudaLaunch launch = {{gridDimX, gridDimY, gridDimZ}, {blockDimX, blockDimY, blockDimZ}, sharedMemBytes};
    KernelCall call = {.each = kernelParams, .is_cooperative = true};
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_end(error ? error : function_launch(found, &launch, stream, call));
}
