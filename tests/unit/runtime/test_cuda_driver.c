/* The driver API. */
#include "cuda.h"
#include "tests/unit/runtime/registered.h"

static CUcontext new_context(void)
{
    CUcontext context = NULL;
    OK(cuCtxCreate(&context, 0, 0));
    return context;
}

static CUresult launch(CUfunction function, unsigned threads, CUstream stream, void **each, void **extra)
{
    return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, stream, each, extra);
}

static void calls_need_init_and_a_context(void)
{
    CUdevice device = -1;
    CUcontext current = NULL;
    CUdeviceptr block = 0;
    const char *name = NULL;
    FAILS(cuDeviceGet(&device, 0), CUDA_ERROR_NOT_INITIALIZED);
    OK(cuInit(0));
    OK(cuDeviceGet(&device, 0));
    FAILS(cuDeviceGet(&device, 1), CUDA_ERROR_INVALID_DEVICE);
    FAILS(cuMemAlloc(&block, 4), CUDA_ERROR_INVALID_CONTEXT);
    CUcontext outer = new_context(), inner = new_context();
    FAILS(cuMemAlloc(&block, 0), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemAlloc(&block, 4));
    OK(cuCtxPopCurrent(&current));
    CHECK(current == inner);
    OK(cuCtxGetCurrent(&current));
    CHECK(current == outer);
    OK(cuCtxDestroy(inner));
    FAILS(cuCtxPushCurrent(inner), CUDA_ERROR_INVALID_CONTEXT);
    OK(cuCtxDestroy(outer));
    FAILS(cuCtxSynchronize(), CUDA_ERROR_INVALID_CONTEXT);
    outer = new_context();
    FAILS(cuMemFree(block), CUDA_ERROR_INVALID_VALUE);
    OK(cuCtxDestroy(outer));
    OK(cuGetErrorName(CUDA_ERROR_NOT_FOUND, &name));
    CHECK_TEXT(name, "CUDA_ERROR_NOT_FOUND");
    OK(cudaGetLastError());
}

static void loads_and_launches(void)
{
    CUcontext context = new_context();
    CUmodule module = NULL, other = NULL;
    CUfunction append = NULL, absent;
    CUstream stream = NULL;
    CUevent event = NULL;
    struct {
        CUdeviceptr log;
        int value;
    } packed = {0, 20};
    size_t size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    int first = 10, log[3] = {0};
    FAILS(cuModuleLoad(&other, kernels_path("absent")), CUDA_ERROR_FILE_NOT_FOUND);
    FAILS(cuModuleLoadData(&other, ".version 8.0"), CUDA_ERROR_INVALID_IMAGE);
    OK(cuModuleLoad(&module, kernels_path("gfx1100")));
    OK(cuModuleGetFunction(&append, module, "append"));
    FAILS(cuModuleGetFunction(&absent, module, "absent"), CUDA_ERROR_NOT_FOUND);
    unsigned flags = 0;
    int least = 1, greatest = 1, priority = 1;
    OK(cuCtxGetStreamPriorityRange(&least, &greatest));
    OK(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, greatest));
    OK(cuStreamGetFlags(stream, &flags));
    OK(cuStreamGetPriority(stream, &priority));
    CHECK(flags == CU_STREAM_NON_BLOCKING && priority == least);
    CUcontext of_stream = NULL, current = NULL;
    OK(cuStreamGetCtx(stream, &of_stream));
    OK(cuCtxGetCurrent(&current));
    CHECK(of_stream && of_stream == current);
    OK(cuEventCreate(&event, CU_EVENT_DEFAULT));
    OK(cuMemAlloc(&packed.log, sizeof log));
    OK(cuMemsetD32Async(packed.log, 0, 3, stream));
    OK(launch(append, 1, stream, (void *[]){&packed.log, &first}, NULL));
    OK(launch(append, 1, stream, NULL, extra));
    OK(cuEventRecord(event, stream));
    OK(cuEventSynchronize(event));
    OK(cuMemcpyDtoH(log, packed.log, sizeof log));
    CHECK(log[0] == 2 && log[1] == 10 && log[2] == 20);
    FAILS(launch(append, 2000, stream, NULL, extra), CUDA_ERROR_INVALID_VALUE);
    size = 8;
    FAILS(launch(append, 1, stream, NULL, extra), CUDA_ERROR_INVALID_VALUE);
    OK(cuModuleUnload(module));
    FAILS(launch(append, 1, stream, NULL, extra), CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxDestroy(context));
}

static void reaches_variables_with_every_fill(void)
{
    CUcontext context = new_context();
    CUmodule module = NULL;
    CUdeviceptr words = 0;
    size_t size = 0;
    uint32_t result[2] = {0};
    OK(cuModuleLoadData(&module, kernels_for("gfx1100").bytes));
    OK(cuModuleGetGlobal(&words, &size, module, "table"));
    OK(cuMemsetD32(words, 0x11223344, size / 4));
    OK(cuMemsetD16(words + 6, 0xaabb, 4));
    OK(cuMemsetD8(words + 13, 0xcc, 1));
    FAILS(cuMemsetD16(words + 1, 0, 1), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                   .srcDevice = words,
                                   .srcXInBytes = 4,
                                   .srcPitch = 8,
                                   .dstMemoryType = CU_MEMORYTYPE_HOST,
                                   .dstHost = result,
                                   .dstPitch = 4,
                                   .WidthInBytes = 4,
                                   .Height = 2}));
    CHECK(result[0] == 0xaabb3344 && result[1] == 0x1122ccbb);
    OK(cuCtxDestroy(context));
}

static void shares_the_primary_context_with_the_runtime(void)
{
    CUcontext primary = NULL, current = NULL;
    int *words = pinned_words(4);
    OK(cuCtxGetCurrent(&current));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    CHECK(current && current == primary);
    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuMemsetD32((uintptr_t)words, 7, 1));
    CHECK_EQ(*words, 7);
    OK(cuMemsetD2D32((uintptr_t)words, 8, 0x11111111, 2, 2));
    OK(cuMemsetD2D16Async((uintptr_t)words, 8, 0x2233, 1, 2, NULL));
    OK(cuMemsetD2D8((uintptr_t)words + 4, 8, 0x44, 3, 2));
    FAILS(cuMemsetD2D32((uintptr_t)words, 6, 0, 1, 2), CUDA_ERROR_INVALID_VALUE);
    OK(cuCtxSynchronize());
    CHECK(words[0] == 0x11112233 && words[1] == 0x11444444 && words[2] == words[0] && words[3] == words[1]);
    OK(cudaDeviceReset());
}

typedef struct {
    CUcontext context;
    CUfunction append;
    CUdeviceptr log;
} Logger;

static Logger open_logger(void)
{
    Logger logger = {.context = new_context()};
    CUmodule module = NULL;
    OK(cuModuleLoad(&module, kernels_path("gfx1100")));
    OK(cuModuleGetFunction(&logger.append, module, "append"));
    OK(cuMemAlloc(&logger.log, 3 * sizeof(int)));
    OK(cuMemsetD32(logger.log, 0, 3));
    return logger;
}

static void close_logger(const Logger *logger, int first, int second)
{
    int log[3] = {0};
    OK(cuMemcpyDtoH(log, logger->log, sizeof log));
    CHECK(log[0] == 2 && log[1] == first && log[2] == second);
    OK(cuCtxDestroy(logger->context));
}

static void launches_in_the_old_way(void)
{
    Logger logger = open_logger();
    OK(cuFuncSetCacheConfig(logger.append, CU_FUNC_CACHE_PREFER_L1));
    OK(cuFuncSetBlockShape(logger.append, 1, 1, 1));
    OK(cuFuncSetSharedSize(logger.append, 0));
    OK(cuParamSetv(logger.append, 0, &logger.log, sizeof logger.log));
    OK(cuParamSeti(logger.append, sizeof logger.log, 7));
    OK(cuParamSetSize(logger.append, sizeof logger.log + sizeof(int)));
    OK(cuLaunch(logger.append));
    OK(cuParamSetf(logger.append, sizeof logger.log, 1));
    OK(cuLaunchGridAsync(logger.append, 1, 1, NULL));
    FAILS(cuParamSeti(logger.append, -4, 0), CUDA_ERROR_INVALID_VALUE);
    close_logger(&logger, 7, 0x3f800000);
}

static void captures_and_extends_a_graph(void)
{
    Logger logger = open_logger();
    CUstream stream = NULL;
    CUgraph graph = NULL;
    CUgraphExec exec = NULL;
    CUgraphNode captured = NULL, added = NULL;
    size_t count = 1;
    int value = 4;
    void *arguments[] = {&logger.log, &value};
    OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(launch(logger.append, 1, stream, arguments, NULL));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphGetNodes(graph, &captured, &count));
    value = 5;
    CUDA_KERNEL_NODE_PARAMS node = {logger.append, 1, 1, 1, 1, 1, 1, 0, arguments, NULL};
    OK(cuGraphAddKernelNode(&added, graph, &captured, 1, &node));
    OK(cuGraphInstantiate(&exec, graph, 0));
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(exec, stream));
    OK(cuGraphExecDestroy(exec));
    close_logger(&logger, 4, 5);
}

int main(void)
{
    fixture_open();
    RUN(calls_need_init_and_a_context);
    RUN(loads_and_launches);
    RUN(launches_in_the_old_way);
    RUN(captures_and_extends_a_graph);
    RUN(reaches_variables_with_every_fill);
    RUN(shares_the_primary_context_with_the_runtime);
    return fixture_close();
}
