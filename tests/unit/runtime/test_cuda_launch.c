/* The runtime API's launches, errors and properties, and what kernels print. */
#include "tests/unit/runtime/registered.h"

#include <stdlib.h>

static cudaError_t launch_block(const char *kernel, dim3 block, size_t shared_bytes, void *first, void *second)
{
    return cudaLaunchKernel(stub(kernel), LINE(1), block, (void *[]){first, second}, shared_bytes, NULL);
}

static void describes_the_device(void)
{
    struct cudaDeviceProp properties = {.major = 0};
    int count = 0, value = 0;
    OK(cudaGetDeviceCount(&count));
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxGridDimY, 0));
    CHECK(count == 1 && value == 65535 && properties.major == 8 && properties.warpSize == 32);
    CHECK(properties.name[0] && properties.multiProcessorCount > 0 && properties.totalGlobalMem > 0);
    FAILS(cudaGetDeviceProperties(&properties, 1), cudaErrorInvalidDevice);
    FAILS(cudaDeviceGetAttribute(&value, cudaDevAttrMax, 0), cudaErrorInvalidValue);
    FAILS(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 129), cudaErrorInvalidValue);
    CHECK_TEXT(cudaGetErrorName(cudaErrorIllegalAddress), "cudaErrorIllegalAddress");
    CHECK_TEXT(cudaGetErrorString(cudaSuccess), "no error");
    OK(cudaDeviceReset());
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Capture capture = capture_begin(stderr);
    FAILS(cudaGetDeviceCount(&count), cudaErrorNoDevice);
    CHECK(strstr(capture_end(capture), "CUDA_VISIBLE_DEVICES") && count == 0);
    unsetenv("CUDA_VISIBLE_DEVICES");
    OK(cudaDeviceReset());
}

static void hints_read_back(void)
{
    cudaMemPool_t pool = NULL;
    enum cudaFuncCache cache = cudaFuncCachePreferNone;
    uint64_t threshold = UINT64_MAX, same = 0;
    unsigned flags = 0;
    OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    FAILS(cudaSetDeviceFlags(cudaDeviceScheduleYield | cudaDeviceScheduleSpin), cudaErrorInvalidValue);
    OK(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaGetDeviceFlags(&flags));
    OK(cudaDeviceGetCacheConfig(&cache));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &same));
    CHECK(flags == (cudaDeviceScheduleYield | cudaDeviceMapHost) && cache == cudaFuncCachePreferL1 &&
          same == threshold);
}

static void bad_launches_set_an_error_that_clears(void)
{
    int *out = pinned_words(6);
    FAILS(launch_block("geometry", LINE(0), 0, &out, NULL), cudaErrorInvalidConfiguration);
    FAILS(launch_block("geometry", LINE(1025), 0, &out, NULL), cudaErrorInvalidConfiguration);
    FAILS(launch_block("geometry", (dim3){1, 1, 65}, 0, &out, NULL), cudaErrorInvalidConfiguration);
    FAILS(launch_block("absent", LINE(1), 0, &out, NULL), cudaErrorInvalidDeviceFunction);
    FAILS(launch_block("unregistered", LINE(1), 0, &out, NULL), cudaErrorInvalidDeviceFunction);
    FAILS(launch_block("narrow", LINE(65), 0, &out, NULL), cudaErrorInvalidValue);
    OK(cudaThreadSynchronize());
    FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
    FAILS(cudaGetLastError(), cudaErrorInvalidValue);
    OK(cudaGetLastError());
}

static void launch_configurations_nest(void)
{
    int *outer = pinned_words(12), *inner = outer + 6;
    CHECK(!__barracudaPushLaunch(LINE(2), LINE(3), 0, NULL) && !__barracudaPushLaunch(LINE(4), LINE(5), 0, NULL));
    __barracudaLaunch(stub("geometry"), (void *[]){&inner});
    __barracudaLaunch(stub("geometry"), (void *[]){&outer});
    OK(cudaDeviceSynchronize());
    CHECK(outer[0] == 2 && outer[3] == 3 && inner[0] == 4 && inner[3] == 5);
    __barracudaLaunch(stub("geometry"), (void *[]){&outer});
    FAILS(cudaGetLastError(), cudaErrorMissingConfiguration);
}

static void large_shared_memory_is_opt_in(void)
{
    const void *kernel = stub("reverse");
    struct cudaFuncAttributes attributes = {.numRegs = 0};
    int *data = pinned_words(2), words = 15000, blocks = -1, grid = 0, block = 0;
    size_t bytes = 60000, none = 0;
    OK(cudaFuncGetAttributes(&attributes, kernel));
    CHECK(attributes.sharedSizeBytes == 1024 && attributes.maxDynamicSharedSizeBytes == 47 << 10 && attributes.numRegs);
    FAILS(launch_block("reverse", LINE(2), bytes, &data, &words), cudaErrorInvalidValue);
    FAILS(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10), cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes));
    OK(launch_block("reverse", LINE(2), bytes, &data, &words));
    OK(cudaDeviceSynchronize());
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, bytes));
    CHECK_EQ(blocks, 2);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0));
    CHECK_EQ(blocks, 8);
    OK(__barracudaBestBlockSize(&grid, &block, stub("narrow"), NULL, &none, 0));
    CHECK(block == 64 && grid % 32 == 0 && grid > 0);
}

static void the_stack_limit_allows_deep_recursion(void)
{
    int *out = pinned_words(1), depth = 300;
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 100000));
    OK(launch_one("recurse", NULL, &out, &depth));
    OK(cudaDeviceSynchronize());
    CHECK_EQ(*out, 301);
}

/* Gives what the failure printed. */
static const char *check_sticky(const char *kernel, void *argument, cudaError_t error)
{
    void *block;
    Capture capture = capture_begin(stderr);
    OK(launch_block(kernel, LINE(8), 0, argument, NULL));
    FAILS(cudaDeviceSynchronize(), error);
    FAILS(cudaGetLastError(), error);
    FAILS(cudaMalloc(&block, 1), error);
    FAILS(cudaGetLastError(), error);
    OK(cudaGetLastError());
    OK(cudaDeviceReset());
    OK(cudaMalloc(&block, 1));
    return capture_end(capture);
}

static void kernel_failures_stick_until_a_reset(void)
{
    int *nowhere = NULL;
    if (!is_through_hsa())
        CHECK(strstr(check_sticky("narrow", &nowhere, cudaErrorIllegalAddress), "barracuda: ") != NULL);
    check_sticky("trap", NULL, cudaErrorLaunchFailure);
}

static void a_failed_assertion_says_where(void)
{
    int absent_thread = 9, thread = 5;
    OK(launch_block("insist", LINE(8), 0, &absent_thread, NULL));
    OK(cudaDeviceSynchronize());
    const char *text = check_sticky("insist", &thread, cudaErrorAssert);
    CHECK_MSG(strstr(text, "kernels.cu:") && strstr(text, "insist") &&
                  strstr(text, "block: [0,0,0], thread: [5,0,0] Assertion `threadIdx.x != value` failed.\n"),
              "%s", text);
}

static void printf_formats_as_the_host_does(void)
{
    int *results = pinned_words(3);
    long long wide = -(1LL << 40);
    Capture capture = capture_begin(stdout);
    cudaError_t error = launch_one("print_forms", NULL, &results, &wide);
    printf("the host is first\n");
    error = error ? error : cudaDeviceSynchronize();
    CHECK_TEXT(capture_end(capture), "the host is first\n"
                                     "plain, 100%\n"
                                     "-7     8 ff  | -1099511627776 -56 z 8\n"
                                     "1.500000 3 1.23e+04 0.25 -002.000\n"
                                     "text abc    pad| (null)    9 0.8 0x1234\n");
    OK(error);
    CHECK(results[0] == 0 && results[1] == 7 && results[2] == -1);
}

static const char *print_threads(unsigned blocks)
{
    Capture capture = capture_begin(stdout);
    cudaLaunchKernel(stub("print_thread"), LINE(blocks), LINE(100), NULL, 0, NULL);
    cudaDeviceSynchronize();
    return capture_end(capture);
}

static void printf_loses_nothing_quietly(void)
{
    size_t line = strlen("thread 1234\n");
    const char *text = print_threads(10);
    CHECK_EQ(strlen(text), 1000 * line);
    for (int i = 0; i < 1000; i += 37)
        CHECK(strstr(text, arena_printf(fixture_arena(), "thread %4d\n", i)) != NULL);
    FAILS(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096), cudaErrorInvalidValue);
    OK(cudaDeviceReset());
    OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096));
    Capture capture = capture_begin(stderr);
    size_t kept = strlen(print_threads(10));
    CHECK(strstr(capture_end(capture), "lost") && kept > 0 && kept < 1000 * line && kept % line == 0);
    CHECK_EQ(strlen(print_threads(1)), 100 * line);
}

static void code_for_another_processor_is_an_error(void)
{
    static char other_stub;
    const void *image = kernels_for("gfx1200").bytes;
    __barracudaRegisterKernel(image, &other_stub, "trap");
    OK(cudaDeviceReset());
    Capture capture = capture_begin(stderr);
    FAILS(cudaLaunchKernel(&other_stub, LINE(1), LINE(1), NULL, 0, NULL), cudaErrorNoKernelImageForDevice);
    CHECK(strstr(capture_end(capture), "--offload-arch=gfx1100") != NULL);
    __barracudaUnregister(image);
    FAILS(cudaLaunchKernel(&other_stub, LINE(1), LINE(1), NULL, 0, NULL), cudaErrorInvalidDeviceFunction);
}

int main(void)
{
    fixture_open();
    register_kernels();
    RUN(describes_the_device);
    RUN(hints_read_back);
    RUN(bad_launches_set_an_error_that_clears);
    RUN(launch_configurations_nest);
    RUN(large_shared_memory_is_opt_in);
    RUN(the_stack_limit_allows_deep_recursion);
    RUN(kernel_failures_stick_until_a_reset);
    RUN(a_failed_assertion_says_where);
    RUN(printf_formats_as_the_host_does);
    RUN(printf_loses_nothing_quietly);
    RUN(code_for_another_processor_is_an_error);
    cudaDeviceReset();
    return fixture_close();
}
