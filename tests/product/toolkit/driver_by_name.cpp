// Reaches the driver API as CCCL does, through dlopen, and checks that it shares the runtime API's state: pointers,
// pools, streams, and a library made of the file named first, which has the kernel `which`.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime.h>

static PFN_cuGetProcAddress find;
static char image[1 << 20];

static void *found(const char *name, int version = 12000, int flags = CU_GET_PROC_ADDRESS_DEFAULT)
{
    void *function;
    CUdriverProcAddressQueryResult status;
    assert(!find(name, &function, version, flags, &status) && !function == (status != CU_GET_PROC_ADDRESS_SUCCESS));
    return function;
}
#define CALL(name) ((decltype(name) *)found(#name))

static void check_lookup(void *driver)
{
    void *function;
    assert(!found("cuAbsent") && !found("cudaMalloc") && !found("cuCtxCreate") && found("cuCtxCreate", 3020));
    assert(find("cuInit", &function, CUDA_VERSION + 10, 0, nullptr) == CUDA_ERROR_INVALID_VALUE);
    assert(found("cuStreamQuery", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != found("cuStreamQuery"));
    assert(!cudaGetDriverEntryPoint("cuInit", &function, cudaEnableDefault) && function == found("cuInit"));
    assert(dlsym(driver, "cuMemAlloc_v2") == found("cuMemAlloc") && !dlsym(driver, "cuCtxCreate_v3"));
    assert(dlsym(dlopen("libm.so.6", RTLD_NOW), "cos") && !dlopen("libabsent.so", RTLD_NOW));
}

static void check_pools(CUstream stream)
{
    CUmemoryPool pool, owner;
    CUdeviceptr block, start;
    CUmemPoolProps props = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 1}};
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemAccess_flags flags;
    cuuint64_t used;
    assert(!CALL(cuMemPoolCreate)(&pool, &props) && !CALL(cuMemAllocFromPoolAsync)(&block, 4096, pool, stream));
    assert(!CALL(cuMemPoolGetAttribute)(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used) && used == 4096);
    assert(!cuMemPoolGetAccess(&flags, pool, &access.location) && flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    assert(!cuMemPoolSetAccess(pool, &access, 1) && !cuMemPoolGetAccess(&flags, pool, &access.location) && flags == access.flags);

    unsigned type;
    int ordinal;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                   CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR};
    void *answers[] = {&type, &ordinal, &owner, &start};
    assert(!CALL(cuPointerGetAttributes)(4, asked, answers, block + 100));
    assert(type == CU_MEMORYTYPE_DEVICE && ordinal == 1 && owner == pool && start == block);
    assert(!cuPointerGetAttributes(4, asked, answers, (CUdeviceptr)image) && !type && !owner);
    assert(cuPointerGetAttribute(&type, asked[0], (CUdeviceptr)image) == CUDA_ERROR_INVALID_VALUE);
    assert(!cudaFreeAsync((void *)block, stream) && !cuStreamSynchronize(stream) && !cuMemPoolDestroy(pool));
}

static void run_on(int device, CUkernel kernel)
{
    int *out, managed, version;
    void *arguments[] = {&out};
    CUlaunchAttribute attribute = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
    CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, nullptr, &attribute, 1};
    assert(!cudaSetDevice(device) && !cudaMallocManaged(&out, sizeof *out));
    assert(!cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, (CUdeviceptr)out) && managed);
    assert(cuLaunchKernelEx(&config, (CUfunction)kernel, arguments, nullptr) == CUDA_ERROR_INVALID_VALUE);
    attribute.id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
    assert(!CALL(cuLaunchKernelEx)(&config, (CUfunction)kernel, arguments, nullptr) && !cudaDeviceSynchronize());
    assert(!cuKernelGetAttribute(&version, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel, device) && *out == 10 * version);
}

int main(int, char **argv)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    assert(driver && (find = (PFN_cuGetProcAddress)dlsym(driver, "cuGetProcAddress_v2")) && !CALL(cuInit)(0));
    check_lookup(driver);

    cudaStream_t stream;
    CUcontext of_stream, current;
    unsigned flags;
    int is_active, calls = 0;
    assert(!cuDevicePrimaryCtxGetState(1, &flags, &is_active) && !is_active);
    assert(!cudaSetDevice(1) && !cudaStreamCreate(&stream) && !cuCtxGetCurrent(&current) && !cudaSetDevice(0));
    assert(!cuDevicePrimaryCtxGetState(1, &flags, &is_active) && is_active);
    assert(!CALL(cuStreamGetCtx)(stream, &of_stream) && of_stream == current);
    assert(!cuStreamAddCallback(stream, [](CUstream, CUresult status, void *n) { *(int *)n += !status; }, &calls, 0));
    assert(!CALL(cuStreamSynchronize)(stream) && calls == 1);
    check_pools(stream);

    CUlibrary library;
    CUkernel kernel, again;
    const char *name;
    fread(image, 1, sizeof image - 1, fopen(argv[1], "rb"));
    assert(!CALL(cuLibraryLoadData)(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
    memset(image, 0, sizeof image);
    assert(cuLibraryGetKernel(&kernel, library, "absent") == CUDA_ERROR_NOT_FOUND);
    assert(!cuLibraryGetKernel(&kernel, library, "_Z5whichPi") && !cuKernelGetName(&name, kernel));
    assert(!cuLibraryGetKernel(&again, library, name) && again == kernel);
    run_on(0, kernel);
    run_on(1, kernel);
    assert(!cudaDeviceReset());
    run_on(1, kernel);
    assert(!cuLibraryUnload(library) && cuKernelGetName(&name, kernel) == CUDA_ERROR_INVALID_VALUE);
    return dlclose(driver);
}
