/* The driver API's modules and launches. */
#include "runtime/cudart/capability.h"
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/function.h"
#include "runtime/cudart/handles.h"
#include "target/hsaco/abi.h"
#include "target/hsaco/armour.h"
#include "target/hsaco/bundle.h"

#include <stdlib.h>

typedef struct {
    Function function;
    CUfunction handle;
    /* What the old launch calls have set. */
    BarracudaLaunch launch;
    char *parameters;
    size_t parameter_bytes;
} ModuleKernel;

enum { MAX_OLD_PARAMETER_BYTES = 4096 };

typedef struct {
    BarracudaModule *loaded;
    ModuleKernel kernels[];
} Module;

/* A function is part of its module. */
static const HandleKind function_kind = {handle_keep_object};

Function *function_of_handle(const void *handle)
{
    Function *function = handle_object(&function_kind, handle);
    CUfunction of_kernel;
    return function || driver_kernel_function(&of_kernel, handle) ? function : handle_object(&function_kind, of_kernel);
}

static void destroy_module(void *object)
{
    Module *module = object;
    for (uint32_t i = 0; i < module->loaded->object.kernel_count; i++) {
        handle_destroy(&function_kind, module->kernels[i].handle);
        free(module->kernels[i].parameters);
    }
    barracuda_unload(module->loaded);
    free(module);
}

static const HandleKind module_kind = {destroy_module};

bool driver_module_exists(CUmodule handle)
{
    return handle_object(&module_kind, handle) != NULL;
}

bool driver_module_destroy(CUmodule handle)
{
    return handle_destroy(&module_kind, handle);
}

/* 0 if the module does not say. */
static int capability_of(Context *context, BarracudaModule *loaded)
{
    int32_t capability = 0;
    void *address;
    size_t size;
    if (!barracuda_find_variable(loaded, CAPABILITY_VARIABLE, &address, &size) && size == sizeof capability)
        memory_copy(context->memory, &capability, address, size);
    return capability;
}

static cudaError_t adopt(Context *context, BarracudaModule *loaded, CUmodule *handle)
{
    uint32_t count = loaded->object.kernel_count;
    Module *module = calloc(1, sizeof *module + count * sizeof(ModuleKernel));
    if (!module) {
        barracuda_unload(loaded);
        return cudaErrorMemoryAllocation;
    }
    module->loaded = loaded;
    int capability = capability_of(context, loaded);
    capability_note_module(capability);
    for (uint32_t i = 0; i < count; i++) {
        ModuleKernel *kernel = &module->kernels[i];
        kernel->handle = handle_create(&function_kind, &kernel->function, NULL);
        kernel->function = function_for(&loaded->kernels[i], kernel->handle, NULL, capability);
    }
    *handle = handle_create(&module_kind, module, context);
    return *handle ? cudaSuccess : cudaErrorMemoryAllocation;
}

size_t driver_image_size(const void *image)
{
    return armour_is_present(image, SIZE_MAX) ? strlen(image) : bundle_size(image);
}

cudaError_t driver_module_load(CUmodule *handle, const char *path, const void *image)
{
    Context *context;
    BarracudaModule *loaded;
    cudaError_t error = handle && (path || image) ? context_enter(&context) : cudaErrorInvalidValue;
    if (error)
        return error;
    error = error_from(path ? barracuda_load_file(context->device, path, &loaded)
                            : barracuda_load(context->device, image, driver_image_size(image), &loaded));
    return error ? error : adopt(context, loaded, handle);
}

cudaError_t driver_module_function(CUfunction *function, CUmodule handle, const char *name)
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
    return IN_CONTEXT(driver_module_load(module, fname, NULL));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return IN_CONTEXT(driver_module_load(module, NULL, image));
}

/* Nothing is compiled at a load, so the options have nothing to steer, the logs stay empty, and it takes no time. */
bool driver_answer_jit_options(unsigned count, const CUjit_option *options, void **values)
{
    if (count && (!options || !values))
        return false;
    for (unsigned i = 0; i < count; i++) {
        if ((unsigned)options[i] >= CU_JIT_NUM_OPTIONS)
            return false;
        if (options[i] == CU_JIT_WALL_TIME)
            values[i] = NULL;
        if (options[i] != CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES && options[i] != CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            continue;
        /* Each log's option is numbered just before that of its size. */
        for (unsigned log = 0; log < count; log++)
            if (options[log] + 1 == options[i] && values[log] && (unsigned)(uintptr_t)values[i])
                *(char *)values[log] = 0;
        values[i] = NULL;
    }
    return true;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned numOptions, CUjit_option *options,
                            void **optionValues)
{
    bool is_valid = driver_answer_jit_options(numOptions, options, optionValues);
    return is_valid ? cuModuleLoadData(module, image) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
    return cuModuleLoadData(module, image);
}

static cudaError_t unload(CUmodule module)
{
    cudaError_t error = context_check();
    return error || driver_module_destroy(module) ? error : cudaErrorInvalidResourceHandle;
}

CUresult cuModuleUnload(CUmodule module)
{
    return IN_CONTEXT(unload(module));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    return IN_CONTEXT(driver_module_function(function, module, name));
}

CUresult cuModuleGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUmodule module, const char *name)
{
    return IN_CONTEXT(get_global(dptr, bytes, module, name));
}

/* Begins a driver call that acts on a function. */
static cudaError_t begin_with(CUfunction handle, Function **function)
{
    cudaError_t error = driver_check_context();
    if (error || (error = context_check()))
        return error;
    *function = function_of_handle(handle);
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
    return driver_result(error ? error : get_attribute(found, attrib, value));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attrib, int value)
{
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_result(error ? error : function_set_attribute(found, (int)attrib, value));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction function, int blockSize,
                                                     size_t dynamicSMemSize)
{
    Function *found;
    cudaError_t error = begin_with(function, &found);
    return driver_result(error ? error : function_occupancy(found, blockSize, dynamicSMemSize, numBlocks));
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
    return driver_result(error ? error : function_best_block(found, need, blockSizeLimit, minGridSize, blockSize));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **kernelParams, void **extra)
{
    if (!config || (config->numAttrs && !config->attrs))
        return CUDA_ERROR_INVALID_VALUE;
    BarracudaLaunch launch = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                              {config->blockDimX, config->blockDimY, config->blockDimZ},
                              config->sharedMemBytes};
    KernelCall call = {.each = kernelParams};
    Function *found;
    cudaError_t error = begin_with(function, &found);
    for (unsigned i = 0; i < config->numAttrs && !error; i++)
        error = call_read_attribute((int)config->attrs[i].id, config->attrs[i].value.cooperative, &call);
    if (!error && !(error = call_read_extra(extra, &call)))
        error = function_launch(found, &launch, config->hStream, call);
    return driver_result(error);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                        CUstream stream, void **kernelParams, void **extra)
{
    CUlaunchConfig config = {gridDimX,  gridDimY,       gridDimZ, blockDimX, blockDimY,
                             blockDimZ, sharedMemBytes, stream,   NULL,      0};
    return cuLaunchKernelEx(&config, function, kernelParams, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                   unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                                   CUstream stream, void **kernelParams)
{
    CUlaunchAttribute together = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {gridDimX,  gridDimY,       gridDimZ, blockDimX, blockDimY,
                             blockDimZ, sharedMemBytes, stream,   &together, 1};
    return cuLaunchKernelEx(&config, function, kernelParams, NULL);
}

/* Shared memory is not carved out of a cache here, so this hint has nothing to set. */
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config)
{
    Function *found;
    bool is_valid = (unsigned)config <= CU_FUNC_CACHE_PREFER_EQUAL;
    return driver_result(is_valid ? begin_with(function, &found) : cudaErrorInvalidValue);
}

/* The old calls build a launch up in its function. */
static cudaError_t begin_old(CUfunction handle, ModuleKernel **kernel)
{
    Function *function = NULL;
    cudaError_t error = begin_with(handle, &function);
    *kernel = (ModuleKernel *)function;
    if (!error && !(*kernel)->parameters && !((*kernel)->parameters = calloc(1, MAX_OLD_PARAMETER_BYTES)))
        return cudaErrorMemoryAllocation;
    return error;
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
    ModuleKernel *kernel;
    cudaError_t error = x > 0 && y > 0 && z > 0 ? begin_old(function, &kernel) : cudaErrorInvalidValue;
    if (!error)
        memcpy(kernel->launch.block, (int[]){x, y, z}, sizeof kernel->launch.block);
    return driver_result(error);
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes)
{
    ModuleKernel *kernel;
    cudaError_t error = begin_old(function, &kernel);
    if (!error)
        kernel->launch.shared_bytes = bytes;
    return driver_result(error);
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes)
{
    ModuleKernel *kernel;
    cudaError_t error = bytes <= MAX_OLD_PARAMETER_BYTES ? begin_old(function, &kernel) : cudaErrorInvalidValue;
    if (!error)
        kernel->parameter_bytes = bytes;
    return driver_result(error);
}

CUresult cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes)
{
    ModuleKernel *kernel;
    bool fits = value && offset >= 0 && (size_t)offset + bytes <= MAX_OLD_PARAMETER_BYTES;
    cudaError_t error = fits ? begin_old(function, &kernel) : cudaErrorInvalidValue;
    if (!error)
        memcpy(kernel->parameters + offset, value, bytes);
    return driver_result(error);
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value)
{
    return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value)
{
    return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
    ModuleKernel *kernel;
    cudaError_t error = begin_old(function, &kernel);
    if (error)
        return driver_result(error);
    BarracudaLaunch launch = kernel->launch;
    memcpy(launch.grid, (int[]){width, height, 1}, sizeof launch.grid);
    KernelCall call = {.packed = kernel->parameters, .size = kernel->parameter_bytes};
    return driver_result(function_launch(&kernel->function, &launch, stream, call));
}

CUresult cuLaunchGrid(CUfunction function, int width, int height)
{
    return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunch(CUfunction function)
{
    return cuLaunchGrid(function, 1, 1);
}
