// What calls cost a GPU's driver and queues, as the rig counts it. Run with run.sh -w.
//! flags -lcublas
#include "../programs/expect.h"
#include "controls.h"
#include <cstdlib>
#include <cublas_v2.h>
#include <vector>

#define EXPECT_COUNT(what, comparison)                                        \
    do {                                                                      \
        unsigned long count = rig_take_count(what);                           \
        std::printf("%s: %s %lu\n", __func__, #what, count);                  \
        EXPECT(count comparison);                                             \
    } while (0)

__global__ void add_one(int *number)
{
    ++*number;
}

__device__ __noinline__ int descend(int depth, volatile int *above)
{
    volatile int here[8] = {above[0] + 1};
    return depth ? descend(depth - 1, here) + here[1] : here[0];
}

__global__ void recurse(int *number, int depth)
{
    *number = descend(depth, number);
}

static int *numbers;

static int first_number()
{
    int value = -1;
    OK(cudaMemcpy(&value, numbers, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static void start_counting()
{
    OK(cudaMemset(numbers, 0, sizeof *numbers));
    OK(cudaDeviceSynchronize());
    for (int what = 0; what < RIG_COUNT_KINDS; what++)
        rig_take_count(RigCount(what));
}

// The GPU is held, so a host that waited for any of this would never go on.
static void launches_with_events_and_fills()
{
    std::vector<cudaEvent_t> events(1000);
    float milliseconds = 0;
    start_counting();
    rig_hold(true);
    for (cudaEvent_t &event : events) {
        OK(cudaEventCreate(&event));
        OK(cudaMemsetAsync(numbers + 1, 0, 64));
        add_one<<<1, 1>>>(numbers);
        OK(cudaEventRecord(event));
    }
    EXPECT(cudaEventQuery(events[0]) == cudaErrorNotReady);
    rig_hold(false);
    OK(cudaDeviceSynchronize());
    EXPECT_COUNT(RIG_INTERRUPTS, <= 10);
    EXPECT_COUNT(RIG_DRY_QUEUES, == 1);
    OK(cudaEventElapsedTime(&milliseconds, events.front(), events.back()));
    EXPECT(milliseconds > 0 && first_number() == 1000);
}

static void a_run_of_launches()
{
    start_counting();
    for (int i = 0; i < 1000; i++)
        add_one<<<1, 1>>>(numbers);
    OK(cudaDeviceSynchronize());
    EXPECT_COUNT(RIG_SYSTEM_SCOPE_KERNELS, == 1);
    EXPECT_COUNT(RIG_IOCTLS, == 0);
}

static void small_pageable_copies()
{
    start_counting();
    for (int i = 0; i < 500; i++) {
        OK(i % 2 ? cudaMemcpy(numbers, &i, 4, cudaMemcpyDefault) : cudaMemcpyAsync(numbers, &i, 4, cudaMemcpyDefault));
        EXPECT(first_number() == i);
    }
    EXPECT_COUNT(RIG_IOCTLS, <= 10);
}

static void rectangles()
{
    std::vector<char> pageable(1000 * 300);
    start_counting();
    OK(cudaMemcpy2D(numbers, 512, pageable.data(), 300, 200, 1000, cudaMemcpyHostToDevice));
    EXPECT(rig_take_count(RIG_KERNELS) + rig_take_count(RIG_SDMA_COPIES) == 1);
    OK(cudaMemset2D(numbers, 512, 1, 200, 1000));
    OK(cudaDeviceSynchronize());
    EXPECT_COUNT(RIG_KERNELS, == 1);
}

static void long_copies()
{
    static const char constant[1 << 20] = {1};
    char *pinned;
    OK(cudaMallocHost(&pinned, sizeof constant));
    start_counting();
    OK(cudaMemcpy(numbers, constant, sizeof constant, cudaMemcpyHostToDevice));
    OK(cudaMemcpyAsync(pinned, numbers, sizeof constant, cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize());
    EXPECT_COUNT(RIG_SDMA_COPIES, == 2);
    EXPECT_COUNT(RIG_KERNELS, == 0);
    EXPECT(pinned[0] == 1);
}

static void recursive_launches()
{
    start_counting();
    for (int i = 0; i < 100; i++)
        recurse<<<1, 1>>>(numbers, 9);
    EXPECT(first_number() == 1000);
    EXPECT_COUNT(RIG_SCRATCH_REQUESTS, == 1);
}

static void a_graph_of_kernels()
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < 100; i++)
        add_one<<<1, 1, 0, stream>>>(numbers);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&exec, graph));
    start_counting();
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT_COUNT(RIG_DOORBELLS, == 1);
    EXPECT(first_number() == 100);
}

static void allocations()
{
    void *block;
    start_counting();
    for (int i = 0; i < 100; i++) {
        OK(cudaMallocAsync(&block, 4 << 20, 0));
        OK(cudaFreeAsync(block, 0));
    }
    EXPECT_COUNT(RIG_IOCTLS, <= 4);
    for (int i = 0; i < 1000; i++)
        managed<int>(10);
    EXPECT_COUNT(RIG_IOCTLS, <= 4);
}

static void managed_and_registered_memory()
{
    int *number = managed<int>(1 << 20), can_move = 0, *page = static_cast<int *>(aligned_alloc(4096, 4096));
    OK(cudaDeviceGetAttribute(&can_move, cudaDevAttrCanUseHostPointerForRegisteredMem, 0));
    start_counting();
    *number = *page = 1;
    OK(cudaMemPrefetchAsync(number, 4 << 20, 0));
    add_one<<<1, 1>>>(number);
    OK(cudaMemPrefetchAsync(number, 4 << 20, cudaCpuDeviceId));
    OK(cudaHostRegister(page, 4096, cudaHostRegisterMapped));
    add_one<<<1, 1>>>(page);
    OK(cudaDeviceSynchronize());
    EXPECT_COUNT(RIG_MIGRATIONS, == 2u * can_move);
    EXPECT_COUNT(RIG_INCOHERENT_PINS, == 0);
    EXPECT(*number == 2 && *page == 2);
}

// These are what run.sh says of its GPU.
static void the_facts_come_from_the_driver()
{
    cudaDeviceProp facts;
    size_t available, total;
    OK(cudaGetDeviceProperties(&facts, 0));
    OK(cudaMemGetInfo(&available, &total));
    EXPECT(facts.l2CacheSize == 6 << 20 && facts.memoryBusWidth == 384 && facts.memoryClockRate == 1249000);
    EXPECT(facts.pciBusID == 3 && facts.multiProcessorCount == 48 && !facts.integrated);
    EXPECT(total > size_t(23) << 30 && available > size_t(18) << 30 && available < size_t(20) << 30);
}

static void generic_code_loads()
{
    cublasHandle_t handle;
    float *values = managed<float>(2), sum = 0;
    values[0] = 3;
    values[1] = 4;
    EXPECT(!cublasCreate(&handle) && !cublasSdot(handle, 2, values, 1, values, 1, &sum) && sum == 25);
}

int main()
{
    OK(cudaMalloc(&numbers, 1 << 20));
    add_one<<<1, 1>>>(numbers);
    launches_with_events_and_fills();
    a_run_of_launches();
    small_pageable_copies();
    rectangles();
    long_copies();
    recursive_launches();
    a_graph_of_kernels();
    allocations();
    managed_and_registered_memory();
    the_facts_come_from_the_driver();
    generic_code_loads();
    return failures;
}
