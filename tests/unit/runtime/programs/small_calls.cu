// PCI names, read-only registration, a launch that may overlap, and a pool's limit. With an argument, it only lists the
// devices' buses.
#include "expect.h"
#include <cstdint>
#include <cstdlib>
#include <cstring>

__global__ void copy(int *to, const int *from)
{
    *to = *from;
}

static int list_buses()
{
    int count = 0, bus = 0;
    std::printf("%s", cudaGetErrorName(cudaGetDeviceCount(&count)));
    for (int device = 0; device < count; device++) {
        OK(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, device));
        std::printf(" %d", bus);
    }
    std::printf("\n");
    return failures;
}

static void pci_names()
{
    char name[32], expected[32];
    int ordinal = -1;
    cudaDeviceProp facts;
    OK(cudaGetDeviceProperties(&facts, 0));
    snprintf(expected, sizeof expected, "%04X:%02X:%02X.0", facts.pciDomainID, facts.pciBusID, facts.pciDeviceID);
    OK(cudaDeviceGetPCIBusId(name, sizeof name, 0));
    OK(cudaDeviceGetByPCIBusId(&ordinal, name));
    EXPECT(!strcmp(name, expected) && ordinal == 0);
    EXPECT(cudaDeviceGetPCIBusId(name, sizeof name, 99) == cudaErrorInvalidDevice);
    EXPECT(cudaDeviceGetByPCIBusId(&ordinal, "7777:77:17.0") == cudaErrorInvalidDevice);
}

static void an_overlapping_launch_reads_read_only_memory()
{
    int *page = static_cast<int *>(aligned_alloc(4096, 4096)), *mapped, *result = managed<int>(1);
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {dim3(1), dim3(1), 0, 0, &overlap, 1};
    *page = 42;
    OK(cudaHostRegister(page, 4096, cudaHostRegisterMapped | cudaHostRegisterReadOnly));
    OK(cudaHostGetDevicePointer(&mapped, page, 0));
    OK(cudaLaunchKernelEx(&config, copy, result, mapped));
    OK(cudaDeviceSynchronize());
    EXPECT(*result == 42);
    OK(cudaHostUnregister(page));
    free(page);
}

static void a_pool_with_a_limit()
{
    cudaMemPool_t pool;
    cudaMemPoolProps small = {};
    void *first, *second;
    uint64_t reserved = 9;
    small.allocType = cudaMemAllocationTypePinned;
    small.location.type = cudaMemLocationTypeDevice;
    small.maxSize = 64 << 20;
    OK(cudaMemPoolCreate(&pool, &small));
    EXPECT(cudaMallocFromPoolAsync(&first, 256 << 20, pool, 0) == cudaErrorMemoryAllocation);
    OK(cudaMallocFromPoolAsync(&first, 1 << 20, pool, 0));
    OK(cudaFreeAsync(first, 0));
    OK(cudaMallocFromPoolAsync(&second, 1 << 20, pool, 0));
    EXPECT(first == second);
    OK(cudaFreeAsync(second, 0));
    OK(cudaDeviceSynchronize());
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
    EXPECT(reserved == 0);

    // A block outlives its pool.
    OK(cudaMallocFromPoolAsync(&first, 4, pool, 0));
    OK(cudaMemPoolDestroy(pool));
    OK(cudaMemsetAsync(first, 0, 4, 0));
    OK(cudaFreeAsync(first, 0));
    OK(cudaDeviceSynchronize());
}

static void a_window_is_kept()
{
    cudaStream_t stream;
    cudaStreamAttrValue given = {}, found = {};
    given.accessPolicyWindow = {&given, 64, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, &given));
    given.accessPolicyWindow.hitRatio = 2;
    EXPECT(cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, &given) == cudaErrorInvalidValue);
    OK(cudaStreamCopyAttributes(stream, 0));
    OK(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &found));
    EXPECT(found.accessPolicyWindow.num_bytes == 64 && found.accessPolicyWindow.hitRatio == 0.5f);
    OK(cudaStreamDestroy(stream));
}

int main(int count, char **)
{
    if (count > 1)
        return list_buses();
    pci_names();
    an_overlapping_launch_reads_read_only_memory();
    a_pool_with_a_limit();
    a_window_is_kept();
    return failures;
}
