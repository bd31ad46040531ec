/* The driver API's memory. Unlike the runtime API, it refuses an empty allocation. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/transfer.h"

static CUresult deliver(CUresult result, const void *address, CUdeviceptr *pointer)
{
    if (!result && pointer)
        *pointer = (uintptr_t)address;
    return result;
}

CUresult cuMemGetInfo(size_t *free, size_t *total)
{
    return IN_CONTEXT(cudaMemGetInfo(free, total));
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    void *address = NULL;
    CUresult result = IN_CONTEXT(dptr && bytesize ? cudaMalloc(&address, bytesize) : cudaErrorInvalidValue);
    return deliver(result, address, dptr);
}

CUresult cuMemAllocPitch(CUdeviceptr *dptr, size_t *pitch, size_t widthInBytes, size_t height,
                         unsigned elementSizeBytes)
{
    bool is_valid =
        widthInBytes && height && (elementSizeBytes == 4 || elementSizeBytes == 8 || elementSizeBytes == 16);
    void *address = NULL;
    CUresult result =
        IN_CONTEXT(dptr && is_valid ? cudaMallocPitch(&address, pitch, widthInBytes, height) : cudaErrorInvalidValue);
    return deliver(result, address, dptr);
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    void *address = NULL;
    CUresult result =
        IN_CONTEXT(dptr && bytesize ? cudaMallocManaged(&address, bytesize, flags) : cudaErrorInvalidValue);
    return deliver(result, address, dptr);
}

CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream stream)
{
    void *address = NULL;
    CUresult result =
        IN_CONTEXT(dptr && bytesize ? cudaMallocAsync(&address, bytesize, stream) : cudaErrorInvalidValue);
    return deliver(result, address, dptr);
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    return IN_CONTEXT(cudaFree(pointer_to(dptr)));
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream stream)
{
    return IN_CONTEXT(cudaFreeAsync(pointer_to(dptr), stream));
}

static cudaError_t get_range(CUdeviceptr *base, size_t *size, CUdeviceptr pointer)
{
    Context *context;
    Region region;
    cudaError_t error = context_enter(&context);
    if (error || !memory_find(context->memory, pointer_to(pointer), 1, &region))
        return error ? error : cudaErrorSymbolNotFound;
    if (base)
        *base = region.range.start;
    if (size)
        *size = region.block.size;
    return cudaSuccess;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr dptr)
{
    return IN_CONTEXT(get_range(base, size, dptr));
}

CUresult cuMemAllocHost(void **pp, size_t bytesize)
{
    return IN_CONTEXT(cudaMallocHost(pp, bytesize));
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned flags)
{
    return IN_CONTEXT(cudaHostAlloc(pp, bytesize, flags));
}

CUresult cuMemFreeHost(void *p)
{
    return IN_CONTEXT(cudaFreeHost(p));
}

CUresult cuMemHostRegister(void *p, size_t bytesize, unsigned flags)
{
    return IN_CONTEXT(cudaHostRegister(p, bytesize, flags));
}

CUresult cuMemHostUnregister(void *p)
{
    return IN_CONTEXT(cudaHostUnregister(p));
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *dptr, void *p, unsigned flags)
{
    void *address = NULL;
    CUresult result = IN_CONTEXT(dptr && p ? cudaHostGetDevicePointer(&address, p, flags) : cudaErrorInvalidValue);
    return deliver(result, address, dptr);
}

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpy(pointer_to(dst), pointer_to(src), byteCount, cudaMemcpyDefault));
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpy(pointer_to(dst), src, byteCount, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpy(dst, pointer_to(src), byteCount, cudaMemcpyDeviceToHost));
}

CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpy(pointer_to(dst), pointer_to(src), byteCount, cudaMemcpyDeviceToDevice));
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t byteCount, CUstream stream)
{
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(dst), pointer_to(src), byteCount, cudaMemcpyDefault, stream));
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t byteCount, CUstream stream)
{
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(dst), src, byteCount, cudaMemcpyHostToDevice, stream));
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t byteCount, CUstream stream)
{
    return IN_CONTEXT(cudaMemcpyAsync(dst, pointer_to(src), byteCount, cudaMemcpyDeviceToHost, stream));
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t byteCount, CUstream stream)
{
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(dst), pointer_to(src), byteCount, cudaMemcpyDeviceToDevice, stream));
}

static cudaError_t fill(CUdeviceptr to, uint32_t pattern, uint32_t pattern_bytes, size_t count, When when)
{
    size_t size = saturating_add_product(count, pattern_bytes, 0);
    return transfer_fill(linear_transfer(pointer_to(to), NULL, size), pattern, pattern_bytes, when);
}

CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, NOW));
}

CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, NOW));
}

CUresult cuMemsetD32(CUdeviceptr dst, unsigned value, size_t count)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, NOW));
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, IN_STREAM(stream)));
}

CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, IN_STREAM(stream)));
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count, CUstream stream)
{
    return IN_CONTEXT(fill(dst, value, sizeof value, count, IN_STREAM(stream)));
}

static cudaError_t fill_rows(CUdeviceptr to, size_t pitch, uint32_t pattern, uint32_t pattern_bytes, size_t width,
                             size_t height, When when)
{
    size_t size = saturating_add_product(width, pattern_bytes, 0);
    if (height > 1 && pitch % pattern_bytes)
        return cudaErrorInvalidValue;
    return transfer_fill(rectangle_transfer(pointer_to(to), pitch, NULL, 0, size, height), pattern, pattern_bytes,
                         when);
}

CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width, size_t height)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, NOW));
}

CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width, size_t height)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, NOW));
}

CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned value, size_t width, size_t height)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, NOW));
}

CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, IN_STREAM(stream)));
}

CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, IN_STREAM(stream)));
}

CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned value, size_t width, size_t height, CUstream stream)
{
    return IN_CONTEXT(fill_rows(dst, pitch, value, sizeof value, width, height, IN_STREAM(stream)));
}

CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpyPeer(pointer_to(dst), driver_ordinal_of(dstContext), pointer_to(src),
                                     driver_ordinal_of(srcContext), byteCount));
}

CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                           size_t byteCount, CUstream stream)
{
    return IN_CONTEXT(cudaMemcpyPeerAsync(pointer_to(dst), driver_ordinal_of(dstContext), pointer_to(src),
                                          driver_ordinal_of(srcContext), byteCount, stream));
}

CUresult cuMemPrefetchAsync(CUdeviceptr dptr, size_t count, CUdevice dstDevice, CUstream stream)
{
    return IN_CONTEXT(cudaMemPrefetchAsync(pointer_to(dptr), count, dstDevice, stream));
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
                                const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
                                const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)
{
    (void)map, (void)type, (void)rank, (void)address, (void)sizes, (void)strides, (void)box, (void)steps;
    (void)interleave, (void)swizzle, (void)promotion, (void)fill;
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
                                 const cuuint64_t *sizes, const cuuint64_t *strides, const int *lower, const int *upper,
                                 cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
                                 CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)
{
    (void)lower, (void)upper, (void)channels, (void)pixels;
    return cuTensorMapEncodeTiled(map, type, rank, address, sizes, strides, NULL, steps, interleave, swizzle, promotion,
                                  fill);
}
