// Device malloc, free, new and delete, and the calls that only mark things for a profiler.
#include "expect.h"

#include <cuda_profiler_api.h>
#include <initializer_list>
#include <nvtx3/nvToolsExt.h>

constexpr int THREADS = 256, HEAP_BYTES = 1 << 20;

// Each thread keeps four blocks of changing sizes, filled with a byte of its own. Overlap would spoil them.
__global__ void churn(int *faults)
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x, seed = id, sizes[4] = {};
    unsigned char *blocks[4] = {};
    for (int round = 0; round < 24; round++) {
        int slot = round % 4;
        for (unsigned i = 0; i < sizes[slot]; i++)
            if (blocks[slot][i] != (unsigned char)(id + slot * 64))
                atomicAdd(faults, 1);
        free(blocks[slot]);
        seed = seed * 1664525 + 1013904223;
        sizes[slot] = round < 20 ? (seed >> 16) % 300 : 0;
        blocks[slot] = round < 20 ? (unsigned char *)malloc(sizes[slot]) : nullptr;
        if (round < 20 && (!blocks[slot] || (size_t)blocks[slot] % 16))
            __trap();
        memset(blocks[slot], id + slot * 64, sizes[slot]);
    }
}

struct Shape {
    int *destroyed;
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape() { ++*destroyed; }
};

struct Triangle : Shape {
    __device__ int sides() const override { return 3; }
};

__global__ void create(Shape **shape, int *out)
{
    *shape = new Triangle;
    (*shape)->destroyed = out + 1;
}

__global__ void destroy(Shape **shape, int *out)
{
    int *numbers = new int[5]();
    out[0] = (*shape)->sides() + numbers[4];
    delete *shape;
    delete[] numbers;
}

__global__ void exhaust(int *out)
{
    void *whole = malloc(HEAP_BYTES);
    out[0] = whole && !malloc(HEAP_BYTES) && !malloc(~(size_t)0);
    free(whole);
    out[1] = malloc(HEAP_BYTES / 2) == whole;
}

// Every thread takes blocks until none is left, and chains them. Gives the bytes that were had.
__global__ void fill(void **chains, size_t bytes, int *total)
{
    void *&chain = chains[blockIdx.x * blockDim.x + threadIdx.x];
    chain = nullptr;
    while (void **block = (void **)malloc(bytes)) {
        *block = chain;
        chain = block;
        atomicAdd(total, (int)bytes);
    }
}

// Frees each block whose place in its chain is a multiple of `step`. Threads free what others allocated.
__global__ void drain(void **chains, int step)
{
    void **link = &chains[THREADS - 1 - (blockIdx.x * blockDim.x + threadIdx.x)];
    for (int place = 0; void **block = (void **)*link; place++) {
        if (place % step) {
            link = block;
        } else {
            *link = *block;
            free(block);
        }
    }
}

// Blocks of any size fill the heap that blocks of another size have left, so they must have been split or merged.
void splits_and_merges()
{
    int *total = managed<int>(1);
    void **chains = managed<void *>(2 * THREADS);
    const auto bytes_had = [&](void **into, size_t bytes) {
        *total = 0;
        fill<<<4, THREADS / 4>>>(into, bytes, total);
        OK(cudaDeviceSynchronize());
        return *total;
    };
    for (size_t bytes : {256, HEAP_BYTES / 4, 1024, HEAP_BYTES, 8192}) {
        EXPECT(bytes_had(chains, bytes) >= HEAP_BYTES);
        drain<<<4, THREADS / 4>>>(chains, 1);
        OK(cudaDeviceSynchronize());
    }
    // Scattered gaps are found too.
    EXPECT(bytes_had(chains, 1024) >= HEAP_BYTES);
    drain<<<4, THREADS / 4>>>(chains, 2);
    EXPECT(bytes_had(chains + THREADS, 1024) >= HEAP_BYTES / 2);
}

__global__ void free_twice()
{
    void *block = malloc(40);
    free(block);
    free(block);
}

int main()
{
    OK(cudaProfilerStart());
    EXPECT(nvtxRangePush("heap") < 0);
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, HEAP_BYTES));
    int *out = managed<int>(3);
    Shape **shape = managed<Shape *>(1);
    OK(cudaMemset(out, 0, 3 * sizeof *out));
    churn<<<4, THREADS / 4>>>(out + 2);
    create<<<1, 1>>>(shape, out);
    destroy<<<1, 1>>>(shape, out);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0] == 3 && out[1] == 1 && out[2] == 0);
    EXPECT(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * HEAP_BYTES) == cudaErrorInvalidValue);

    OK(cudaDeviceReset());
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, HEAP_BYTES));
    out = managed<int>(2);
    exhaust<<<1, 1>>>(out);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0] == 1 && out[1] == 1);

    OK(cudaDeviceReset());
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, HEAP_BYTES));
    splits_and_merges();
    free_twice<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    nvtxRangePop();
    return failures;
}
