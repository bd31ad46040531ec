// PCI names, read-only registration, a launch that may overlap, stream ids, and a pool's limit and policies.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#define FACT(claim) printf("%s: %s\n", #claim, (claim) ? "yes" : "no")

__global__ void copy(int *to, const int *from)
{
    *to = *from;
}

int main()
{
    char name[32], expected[32];
    int ordinal = -1, *device, value = 0;
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    snprintf(expected, sizeof expected, "%04X:%02X:%02X.0", properties.pciDomainID, properties.pciBusID,
             properties.pciDeviceID);
    SHOW(cudaDeviceGetPCIBusId(name, sizeof name, 0));
    FACT(!strcmp(name, expected));
    SHOW(cudaDeviceGetByPCIBusId(&ordinal, name));
    FACT(ordinal == 0);
    SHOW(cudaDeviceGetPCIBusId(name, 5, 0));
    SHOW(cudaDeviceGetPCIBusId(name, sizeof name, 99));
    SHOW(cudaDeviceGetByPCIBusId(&ordinal, "7777:77:17.0"));

    puts("-- read-only memory");
    int *page = static_cast<int *>(aligned_alloc(4096, 4096)), *mapped;
    *page = 42;
    cudaMalloc(&device, 4);
    SHOW(cudaHostRegister(page, 4096, cudaHostRegisterMapped | cudaHostRegisterReadOnly));
    SHOW(cudaHostGetDevicePointer(&mapped, page, 0));
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {dim3(1), dim3(1), 0, 0, &overlap, 1};
    SHOW(cudaLaunchKernelEx(&config, copy, device, mapped));
    SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    printf("value: %d\n", value);
    SHOW(cudaHostUnregister(page));

    puts("-- streams and limits");
    unsigned long long legacy, own;
    size_t limit;
    cudaStreamGetId(0, &legacy);
    cudaStreamGetId(cudaStreamPerThread, &own);
    FACT(legacy != own);
    SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
    printf("pending launches: %zu\n", limit);
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));

    puts("-- a pool");
    cudaMemPool_t pool;
    cudaMemPoolProps small = {};
    void *first, *second;
    uint64_t one = 1, used = 9;
    small.allocType = cudaMemAllocationTypePinned;
    small.location.type = cudaMemLocationTypeDevice;
    small.maxSize = 64 << 20;
    SHOW(cudaMemPoolCreate(&pool, &small));
    SHOW(cudaMallocFromPoolAsync(&first, 256 << 20, pool, 0));
    SHOW(cudaMallocFromPoolAsync(&first, 1 << 20, pool, 0));
    SHOW(cudaFreeAsync(first, 0));
    SHOW(cudaMallocFromPoolAsync(&second, 1 << 20, pool, 0));
    FACT(first == second);
    SHOW(cudaFreeAsync(second, 0));
    cudaDeviceSynchronize();
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    FACT(used == 0);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &used);
    FACT(used == 0);
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &one));
    SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &value));
    printf("opportunistic: %d\n", value);
    SHOW(cudaMallocFromPoolAsync(&first, 4, pool, 0));
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaMemsetAsync(first, 0, 4, 0));
    SHOW(cudaFreeAsync(first, 0));
    SHOW(cudaDeviceSynchronize());
}
