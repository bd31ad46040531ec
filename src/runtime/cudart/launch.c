/* The runtime API's calls on kernels, and the launch syntax. */
#include "barracuda/registration.h"
#include "runtime/cudart/failures.h"
#include "runtime/cudart/function.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

typedef struct Configuration {
    struct Configuration *outer; /* an argument of one launch may make another */
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} Configuration;

static THREAD_LOCAL Configuration *pending;

static BarracudaLaunch sizes_of(Configuration shape)
{
    return (BarracudaLaunch){
        {shape.grid.x, shape.grid.y, shape.grid.z}, {shape.block.x, shape.block.y, shape.block.z}, shape.shared_bytes};
}

static cudaError_t start(const void *stub, Configuration shape, KernelCall call)
{
    BarracudaLaunch launch = sizes_of(shape);
    Function *function;
    cudaError_t error = function_find(stub, &function);
    return error ? error : function_launch(function, &launch, shape.stream, call);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream)
{
    return start(func, (Configuration){NULL, gridDim, blockDim, sharedMem, stream}, (KernelCall){.each = args});
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                                        cudaStream_t stream)
{
    KernelCall call = {.each = args, .is_cooperative = true};
    return start(func, (Configuration){NULL, gridDim, blockDim, sharedMem, stream}, call);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    KernelCall call = {.each = args};
    if (!config || (config->numAttrs && !config->attrs))
        return cudaErrorInvalidValue;
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (call_read_attribute((int)config->attrs[i].id, config->attrs[i].val.cooperative, &call))
            return cudaErrorInvalidValue;
    Configuration shape = {NULL, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream};
    return start(func, shape, call);
}

int __barracudaPushLaunch(dim3 grid, dim3 block, size_t shared, cudaStream_t stream)
{
    Configuration *configuration = malloc(sizeof *configuration);
    if (!configuration)
        return (int)context_record(cudaErrorMemoryAllocation);
    *configuration = (Configuration){pending, grid, block, shared, stream_handle_meant(stream)};
    pending = configuration;
    return 0;
}

void __barracudaLaunch(const void *stub, void **arguments)
{
    Configuration *launch = pending;
    if (!launch) {
        context_record(cudaErrorMissingConfiguration);
        return;
    }
    pending = launch->outer;
    BarracudaLaunch sizes = sizes_of(*launch);
    failures_end_launch(stub, &sizes, start(stub, *launch, (KernelCall){.each = arguments}));
    free(launch);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    Function *function;
    cudaError_t error = attr ? function_find(func, &function) : cudaErrorInvalidValue;
    if (!error)
        *attr = function_attributes(function);
    return error;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    Function *function;
    cudaError_t error = function_find(func, &function);
    return error ? error : function_set_attribute(function, (int)attr, value);
}

/* Shared memory is not carved out of a cache here, and its banks have one size: these two hints have nothing to set. */
cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    Function *function;
    bool is_valid = (unsigned)cacheConfig <= cudaFuncCachePreferEqual;
    return is_valid ? function_find(func, &function) : cudaErrorInvalidValue;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config)
{
    Function *function;
    bool is_valid = (unsigned)config <= cudaSharedMemBankSizeEightByte;
    return is_valid ? function_find(func, &function) : cudaErrorInvalidValue;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize,
                                                          size_t dynamicSMemSize)
{
    Function *function;
    cudaError_t error = function_find(func, &function);
    return error ? error : function_occupancy(function, blockSize, dynamicSMemSize, numBlocks);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func, int blockSize,
                                                                   size_t dynamicSMemSize, unsigned flags)
{
    if (flags > cudaOccupancyDisableCachingOverride)
        return cudaErrorInvalidValue;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t __barracudaBestBlockSize(int *minGridSize, int *blockSize, const void *func,
                                     __barracudaSharedMemFunction sharedMem, void *data, int blockSizeLimit)
{
    Function *function;
    SharedNeed need = {sharedMem, data};
    cudaError_t error = function_find(func, &function);
    return error ? error : function_best_block(function, need, blockSizeLimit, minGridSize, blockSize);
}
