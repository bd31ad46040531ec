// Kernels that launch kernels: the order of random families, every form of launch, errors, limits, streams and graphs.
//! flags -rdc=true -std=c++17
#include "expect.h"

#include <cooperative_groups.h>
#include <cstring>
#include <vector>

// A family is a tree that follows from the seed of its root.
struct Member {
    unsigned seed, depth;

    __host__ __device__ unsigned children() const { return depth ? seed >> 8 & 3 : 0; }
    __host__ __device__ Member child(unsigned i) const { return {(seed + i + 1) * 2654435761u ^ seed >> 15, depth - 1}; }
    __host__ __device__ bool is_tail() const { return (seed >> 16) % 3 == 0; }
};

__global__ void visit(Member member, unsigned *log)
{
    log[++log[0]] = member.seed;
    for (unsigned i = 0; i < member.children(); i++)
        visit<<<1, 1, 0, member.child(i).is_tail() ? cudaStreamTailLaunch : 0>>>(member.child(i), log);
}

static void list_family(Member member, std::vector<unsigned> &order)
{
    order.push_back(member.seed);
    for (bool is_tail : {false, true})
        for (unsigned i = 0; i < member.children(); i++)
            if (member.child(i).is_tail() == is_tail)
                list_family(member.child(i), order);
}

// Several streams have a family under way at once. Each runs another after it, from a graph.
static void test_random_families()
{
    enum { STREAMS = 10, LOG = 1024 };
    unsigned *logs = managed<unsigned>(STREAMS * LOG);
    std::vector<unsigned> expected[STREAMS];
    OK(cudaMemset(logs, 0, STREAMS * LOG * sizeof *logs));
    for (unsigned i = 0; i < STREAMS; i++) {
        Member first = {0x300 + 0x400 * i, 4}, second = {0x200 + i, 3};
        cudaStream_t stream;
        cudaGraph_t graph;
        cudaGraphExec_t exec;
        OK(cudaStreamCreate(&stream));
        visit<<<1, 1, 0, stream>>>(first, logs + i * LOG);
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
        visit<<<1, 1, 0, stream>>>(second, logs + i * LOG);
        OK(cudaStreamEndCapture(stream, &graph));
        OK(cudaGraphInstantiate(&exec, graph));
        OK(cudaGraphLaunch(exec, stream));
        OK(cudaGraphLaunch(exec, stream));
        OK(cudaGraphExecDestroy(exec));
        OK(cudaGraphDestroy(graph));
        OK(cudaStreamDestroy(stream));
        for (Member root : {first, second, second})
            list_family(root, expected[i]);
    }
    OK(cudaDeviceSynchronize());
    for (unsigned i = 0; i < STREAMS; i++)
        EXPECT(logs[i * LOG] == expected[i].size() && !memcmp(logs + i * LOG + 1, expected[i].data(), 4 * expected[i].size()));
}

struct alignas(32) Wide {
    char first;
    int numbers[300];
};
struct Empty {};

static __global__ void add(int *total, int amount = 1) { atomicAdd(total, amount); }
static __global__ void add(int *total, char c, Wide wide, Empty, bool b, double d, short s)
{
    *total += c + wide.first + wide.numbers[299] + b + (int)d + s;
}
namespace inner {
template <int N, class... T> __global__ void add_all(int *total, T... amounts) { *total += N * (amounts + ...); }
}
template <class F> __global__ void call(F f) { f(); }
__device__ int counter;
__global__ void count() { counter++; }
__device__ void (*kernels[])(int *, int) = {nullptr, add};
__noinline__ __device__ void add_later(int *total) { add<<<1, 1>>>(total, 9); }
__device__ void (*later)(int *) = add_later;

__global__ void launch_forms(int *out, int four)
{
    Wide wide = {2};
    wide.numbers[299] = 30;
    add<<<four >> 1, four > 3 ? 3 : 5>>>(out);
    add<<<1, 1>>>(out + 1, 1, wide, {}, 7, 400.5f, 5000);
    inner::add_all<10><<<dim3{1}, 1>>>(out + 2, 'a', 2.0, 1ll);
    call<<<1, 1>>>([=] { out[3] = four; });
    kernels[four / 4]<<<1, 2>>>(out + 4, 21);
    void *buffer = cudaGetParameterBuffer(8, 12);
    *(int **)buffer = out + 5;
    ((int *)buffer)[2] = 11;
    out[6] = cudaLaunchDevice((void *)kernels[1], buffer, 3, 1, 0, 0) + cudaLaunchDevice((void *)count, nullptr, 1, 1, 0, 0);
    count<<<1, 1>>>();
    call<<<1, 1, 0, cudaStreamTailLaunch>>>([=] { out[7] = counter; });
}

__global__ void launch_through_a_pointer(int *out) { later(out); }

__global__ void cooperate(int *out)
{
    cooperative_groups::this_grid().sync();
    add<<<1, 1>>>(out, 5);
    call<<<1, 1>>>([=] { out[1] = cooperative_groups::this_grid().is_valid() + cudaGetLastError(); });
}

static void test_forms()
{
    int *out = managed<int>(11), *last = out + 9, expected[] = {6, 5434, 1000, 4, 42, 33, 0, 2, 9, 5, 0};
    void *arguments[] = {&last};
    OK(cudaMemset(out, 0, sizeof expected));
    launch_forms<<<1, 1>>>(out, 4);
    launch_through_a_pointer<<<1, 1>>>(out + 8);
    OK(cudaLaunchCooperativeKernel(cooperate, 1, 1, arguments));
    OK(cudaDeviceSynchronize());
    EXPECT(!memcmp(out, expected, sizeof expected));
}

__global__ __launch_bounds__(64) void narrow(int *total)
{
    __shared__ int words[500];
    words[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(total, words[blockDim.x - 1 - threadIdx.x]);
}

// Each thread has its own last error, and no grid inherits any.
__global__ void fail_variously(int *wrong, int rounds)
{
    const cudaError_t errors[] = {cudaSuccess, cudaErrorInvalidConfiguration, cudaErrorLaunchOutOfResources, cudaErrorInvalidValue,
                                  cudaErrorInvalidDeviceFunction};
    int way = (threadIdx.x + 3 * threadIdx.y + blockIdx.y) % 5;
    atomicAdd(wrong, cudaPeekAtLastError() != cudaSuccess);
    if (way == 4)
        kernels[0]<<<1, 1>>>(wrong, 1);
    else if (way)
        narrow<<<way == 1 ? 0 : 1, way == 2 ? 65 : 1, way == 3 ? 65000 : 0>>>(wrong);
    __syncthreads();
    atomicAdd(wrong, cudaPeekAtLastError() != errors[way]);
    if (rounds && !threadIdx.x && !threadIdx.y && !blockIdx.y)
        fail_variously<<<dim3(1, gridDim.y + 1), blockDim>>>(wrong, rounds - 1);
}

struct Answers {
    cudaFuncAttributes attributes;
    int blocks[2], multiprocessors, unknown;
    size_t heap;
    char name[40];
};

__global__ void ask(Answers *answers)
{
    cudaFuncGetAttributes(&answers->attributes, narrow);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&answers->blocks[0], narrow, 33, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&answers->blocks[1], narrow, 64, 20000);
    cudaDeviceGetAttribute(&answers->multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    cudaDeviceGetLimit(&answers->heap, cudaLimitMallocHeapSize);
    cudaDeviceGetAttribute(&answers->unknown, (cudaDeviceAttr)9999, 0);
    const char *name = cudaGetErrorName(cudaGetLastError());
    for (int i = 0; (answers->name[i] = name[i]); i++)
        continue;
}

static void test_errors_and_queries()
{
    int *wrong = managed<int>(1);
    Answers *device = managed<Answers>(1), host;
    *wrong = 0;
    fail_variously<<<dim3(1, 2), dim3(7, 6)>>>(wrong, 2);
    ask<<<1, 1>>>(device);
    OK(cudaDeviceSynchronize());
    EXPECT(*wrong == 0);
    OK(cudaFuncGetAttributes(&host.attributes, narrow));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&host.blocks[0], narrow, 33, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&host.blocks[1], narrow, 64, 20000));
    OK(cudaDeviceGetAttribute(&host.multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    EXPECT(device->attributes.sharedSizeBytes == 2000 && device->attributes.maxThreadsPerBlock == 64);
    EXPECT(device->attributes.numRegs == host.attributes.numRegs && device->multiprocessors == host.multiprocessors);
    EXPECT(device->blocks[0] == host.blocks[0] && device->blocks[1] == host.blocks[1] && device->heap == 8 << 20);
    EXPECT(!strcmp(device->name, "cudaErrorInvalidValue"));
}

__global__ void transfer(unsigned char *bytes)
{
    cudaMemcpy3DParms box = {};
    box.srcPtr = {bytes, 16, 16, 2};
    box.dstPtr = {bytes + 5000, 8, 8, 3};
    box.srcPos = {1, 0, 0};
    box.dstPos = {2, 1, 0};
    box.extent = {3, 2, 2};
    box.kind = cudaMemcpyDeviceToDevice;
    cudaMemsetAsync(bytes, 0x107, 4992);
    cudaMemset2DAsync(bytes + 2, 16, 9, 1, 3);
    cudaMemcpy3DAsync(&box);
    cudaMemcpyAsync(bytes + 6000, bytes + 1, 1001, cudaMemcpyDeviceToDevice);
}

static void test_transfers()
{
    std::vector<unsigned char> expected(8000);
    unsigned char *bytes = managed<unsigned char>(8000);
    memset(bytes, 0, 8000);
    transfer<<<1, 1>>>(bytes);
    memset(&expected[0], 7, 4992);
    expected[2] = expected[18] = expected[34] = 9;
    for (int row = 0; row < 4; row++)
        memcpy(&expected[5000 + 8 * (row / 2 * 3 + row % 2 + 1) + 2], &expected[16 * row + 1], 3);
    memcpy(&expected[6000], &expected[1], 1001);
    OK(cudaDeviceSynchronize());
    EXPECT(!memcmp(bytes, &expected[0], 8000));
}

// Counts the launches that ran, were accepted, and were refused. The arguments are large, so that few fill the room.
struct Heavy {
    int numbers[1022];
};
__global__ void add_heavy(int *total, Heavy heavy) { *total += heavy.numbers[0]; }

__global__ void flood(int *counts)
{
    add_heavy<<<1, 1>>>(counts, Heavy{{1}});
    cudaError_t error = cudaGetLastError();
    atomicAdd(counts + 1, error == cudaSuccess);
    atomicAdd(counts + 2, error == cudaErrorLaunchPendingCountExceeded);
}

__global__ void crowd(int *counts)
{
    count<<<1, 1>>>();
    cudaError_t error = cudaGetLastError();
    atomicAdd(counts + 1, error == cudaSuccess);
    atomicAdd(counts + 2, error == cudaErrorLaunchPendingCountExceeded);
}

static void test_limits(bool is_thorough)
{
    int *counts = managed<int>(3), before, after;
    memset(counts, 0, 3 * sizeof *counts);
    flood<<<33, 128>>>(counts);
    OK(cudaDeviceSynchronize());
    EXPECT(counts[0] == 4096 && counts[1] == 4096 && counts[2] == 128);
    for (int limit : {65536, 65600}) {
        if (!is_thorough)
            break;
        OK(cudaMemcpyFromSymbol(&before, counter, sizeof before));
        memset(counts, 0, 3 * sizeof *counts);
        crowd<<<257, 256>>>(counts);
        OK(cudaMemcpyFromSymbol(&after, counter, sizeof after));
        EXPECT(after - before == limit && counts[1] == limit && counts[2] == 257 * 256 - limit);
        OK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 65600));
    }
}

__global__ void descend(int depth)
{
    if (!depth)
        __trap();
    descend<<<1, 1>>>(depth - 1);
    count<<<1, 1>>>();
}

static void test_a_failure_far_down()
{
    descend<<<1, 1>>>(40);
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    OK(cudaDeviceReset());
    test_transfers();
}

// Any argument adds the launches that take seconds.
int main(int count, char **)
{
    test_random_families();
    test_forms();
    test_errors_and_queries();
    test_transfers();
    test_limits(count > 1);
    test_a_failure_far_down();
    return failures;
}
