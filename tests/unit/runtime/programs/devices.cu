// Each device has its own variables, streams and failures, and uses another's memory only when it is let.
#include "expect.h"
#include <cuda.h>
#include <thread>

__device__ int own = 5;
__managed__ int shared_total;

__global__ void add(int *to, const int *from)
{
    *to += *from + own;
    shared_total++;
}

__global__ void fail()
{
    __trap();
}

static int fetch(const int *device)
{
    int value = -1;
    OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault));
    return value;
}

static int *number_on(int device, int value)
{
    int *number;
    cudaPointerAttributes attributes;
    OK(cudaSetDevice(device));
    OK(cudaMalloc(&number, sizeof value));
    OK(cudaMemcpy(number, &value, sizeof value, cudaMemcpyHostToDevice));
    OK(cudaPointerGetAttributes(&attributes, number));
    EXPECT(attributes.device == device);
    return number;
}

static void threads_and_handles_keep_their_devices()
{
    cudaStream_t stream;
    cudaEvent_t event;
    int device = -1;
    OK(cudaSetDevice(1));
    OK(cudaStreamCreate(&stream));
    std::thread([&] { OK(cudaGetDevice(&device)); }).join();
    EXPECT(device == 0);
    OK(cudaSetDevice(0));
    OK(cudaEventCreate(&event));
    EXPECT(cudaEventRecord(event, stream) == cudaErrorInvalidResourceHandle);
    fail<<<1, 1, 0, stream>>>();
    EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
    CUcontext context;
    EXPECT(!cuCtxCreate(&context, 0, 1) && !cudaGetDevice(&device) && device == 1);
    EXPECT(!cuCtxDestroy(context) && !cuCtxGetDevice(&device) && device == 0);
}

static void peers_share_memory(int *first, int *second)
{
    int *pooled;
    OK(cudaDeviceEnablePeerAccess(1, 0));
    EXPECT(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessAlreadyEnabled);
    int *later = number_on(1, 1000), before = fetch(first);
    OK(cudaMallocAsync(&pooled, sizeof *pooled, 0));
    OK(cudaMemsetAsync(pooled, 0, sizeof *pooled));
    OK(cudaDeviceSynchronize());
    cudaMemPool_t pool;
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
    OK(cudaDeviceGetDefaultMemPool(&pool, 1));
    OK(cudaMemPoolSetAccess(pool, &access, 1));
    OK(cudaSetDevice(0));
    for (const int *from : {second, later, pooled})
        add<<<1, 1>>>(first, from);
    EXPECT(fetch(first) == before + fetch(second) + 1000 + 3 * 5);
    OK(cudaDeviceDisablePeerAccess(1));
    EXPECT(cudaDeviceDisablePeerAccess(1) == cudaErrorPeerAccessNotEnabled);
}

int main()
{
    int count, can_access, seven = 7;
    OK(cudaGetDeviceCount(&count));
    EXPECT(cudaSetDevice(count) == cudaErrorInvalidDevice && cudaGetLastError());
    if (count < 2)
        return failures;
    int *first = number_on(0, 10), *second = number_on(1, 100);
    OK(cudaMemcpyToSymbol(own, &seven, sizeof seven));
    add<<<1, 1>>>(second, second);
    OK(cudaSetDevice(0));
    OK(cudaMemcpyPeer(first, 0, second, 1, sizeof *first));
    add<<<1, 1>>>(first, first);
    EXPECT(fetch(first) == 2 * 207 + 5 && shared_total == 2);
    threads_and_handles_keep_their_devices();
    OK(cudaDeviceCanAccessPeer(&can_access, 0, 1));
    if (can_access)
        peers_share_memory(first, second);
    else
        EXPECT(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorPeerAccessUnsupported);

    int before = fetch(first);
    OK(cudaSetDevice(1));
    fail<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
    OK(cudaSetDevice(0));
    add<<<1, 1>>>(first, first);
    OK(cudaSetDevice(1));
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&seven, own, sizeof seven));
    EXPECT(seven == 5 && fetch(first) == 2 * before + 5 && cudaFree(second) == cudaErrorInvalidValue);

    // This ends the process's use of a GPU.
    add<<<1, 1>>>(first, first);
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    return failures;
}
