/* The driver API's arrays, textures and surfaces, which are the runtime API's, and its copies of boxes. */
#include "runtime/cudart/arrays.h"
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/transfer.h"

static const struct {
    CUarray_format format;
    int bits;
    enum cudaChannelFormatKind kind;
} formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
               {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
               {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
               {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
               {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
               {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
               {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
               {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat}};

static cudaError_t read_format(CUarray_format format, unsigned count, struct cudaChannelFormatDesc *channels)
{
    for (size_t i = 0; i < COUNT_OF(formats) && (count == 1 || count == 2 || count == 4); i++) {
        if (formats[i].format == format) {
            *channels = format_with_channels((int)count, formats[i].bits, formats[i].kind);
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidValue;
}

static struct cudaExtent extent_of(const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    return (struct cudaExtent){descriptor->Width, descriptor->Height, descriptor->Depth};
}

static cudaError_t create_array(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    struct cudaChannelFormatDesc channels;
    cudaArray_t created;
    cudaError_t error =
        array && shape ? read_format(shape->Format, shape->NumChannels, &channels) : cudaErrorInvalidValue;
    if (!error && !(error = cudaMalloc3DArray(&created, &channels, extent_of(shape), shape->Flags)))
        *array = (CUarray)created;
    return error;
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    return IN_CONTEXT(create_array(array, descriptor));
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor)
{
    CUDA_ARRAY_DESCRIPTOR flat = descriptor ? *descriptor : (CUDA_ARRAY_DESCRIPTOR){.Width = 0};
    return cuArray3DCreate(array,
                           &(CUDA_ARRAY3D_DESCRIPTOR){flat.Width, flat.Height, 0, flat.Format, flat.NumChannels, 0});
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array)
{
    Array found = {.flags = 0};
    CUresult result = IN_CONTEXT(descriptor ? array_find((cudaArray_t)array, &found) : cudaErrorInvalidValue);
    for (size_t i = 0; i < COUNT_OF(formats) && descriptor && !result; i++)
        if (formats[i].bits == found.format.x && formats[i].kind == found.format.f)
            *descriptor = (CUDA_ARRAY3D_DESCRIPTOR){found.extent.width,
                                                    found.extent.height,
                                                    found.extent.depth,
                                                    formats[i].format,
                                                    (unsigned)format_channel_count(found.format),
                                                    found.flags};
    return result;
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {.Depth = 0};
    CUresult result = cuArray3DGetDescriptor(&shape, array);
    if (result || !descriptor || shape.Depth)
        return result ? result : CUDA_ERROR_INVALID_VALUE;
    *descriptor = (CUDA_ARRAY_DESCRIPTOR){shape.Width, shape.Height, shape.Format, shape.NumChannels};
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array)
{
    return IN_CONTEXT(array ? cudaFreeArray((cudaArray_t)array) : cudaErrorInvalidResourceHandle);
}

static cudaError_t create_mipmap(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned level_count)
{
    struct cudaChannelFormatDesc channels;
    cudaMipmappedArray_t created;
    cudaError_t error =
        mipmap && shape ? read_format(shape->Format, shape->NumChannels, &channels) : cudaErrorInvalidValue;
    if (!error && !(error = cudaMallocMipmappedArray(&created, &channels, extent_of(shape), level_count, shape->Flags)))
        *mipmap = (CUmipmappedArray)created;
    return error;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                                unsigned levelCount)
{
    return IN_CONTEXT(create_mipmap(mipmap, descriptor, levelCount));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    cudaArray_t found = NULL;
    CUresult result =
        IN_CONTEXT(cudaGetMipmappedArrayLevel(array ? &found : NULL, (cudaMipmappedArray_t)mipmap, level));
    if (!result && array)
        *array = (CUarray)found;
    return result;
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    return IN_CONTEXT(mipmap ? cudaFreeMipmappedArray((cudaMipmappedArray_t)mipmap) : cudaErrorInvalidResourceHandle);
}

CUresult cuMemcpyHtoA(CUarray dst, size_t dstOffset, const void *src, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpyToArray((cudaArray_t)dst, dstOffset, 0, src, byteCount, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyDtoA(CUarray dst, size_t dstOffset, CUdeviceptr src, size_t byteCount)
{
    return IN_CONTEXT(
        cudaMemcpyToArray((cudaArray_t)dst, dstOffset, 0, pointer_to(src), byteCount, cudaMemcpyDeviceToDevice));
}

CUresult cuMemcpyAtoH(void *dst, CUarray src, size_t srcOffset, size_t byteCount)
{
    return IN_CONTEXT(cudaMemcpyFromArray(dst, (cudaArray_t)src, srcOffset, 0, byteCount, cudaMemcpyDeviceToHost));
}

CUresult cuMemcpyAtoD(CUdeviceptr dst, CUarray src, size_t srcOffset, size_t byteCount)
{
    return IN_CONTEXT(
        cudaMemcpyFromArray(pointer_to(dst), (cudaArray_t)src, srcOffset, 0, byteCount, cudaMemcpyDeviceToDevice));
}

/* One side of a copy. Of the three places, `type` says which counts. */
typedef struct {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    size_t pitch, height;
} Side;

/* This API counts bytes in arrays too, so each side becomes pitched memory. */
static cudaError_t open_side(Side side, size_t y, size_t height, struct cudaPitchedPtr *memory)
{
    Array array;
    if (side.type < CU_MEMORYTYPE_HOST || side.type > CU_MEMORYTYPE_UNIFIED)
        return cudaErrorInvalidValue;
    if (side.type != CU_MEMORYTYPE_ARRAY) {
        void *start = side.type == CU_MEMORYTYPE_HOST ? (void *)side.host : pointer_to(side.device);
        *memory = (struct cudaPitchedPtr){start, side.pitch, side.pitch, side.height};
        return cudaSuccess;
    }
    cudaError_t error = array_find((cudaArray_t)side.array, &array);
    if (error)
        return error;
    *memory = array.memory;
    return saturating_add_product(1, y, height) <= array.memory.ysize ? cudaSuccess : cudaErrorInvalidValue;
}

static bool is_on_device(Side side)
{
    return side.type == CU_MEMORYTYPE_DEVICE || side.type == CU_MEMORYTYPE_ARRAY;
}

static cudaError_t copy_box(const CUDA_MEMCPY3D *copy, When when)
{
    if (!copy || copy->srcLOD || copy->dstLOD)
        return cudaErrorInvalidValue;
    Side from = {copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcArray, copy->srcPitch, copy->srcHeight};
    Side to = {copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstArray, copy->dstPitch, copy->dstHeight};
    /* The values of cudaMemcpyKind have a bit for each side that is the device. */
    int kind = (is_on_device(to) ? cudaMemcpyHostToDevice : 0) | (is_on_device(from) ? cudaMemcpyDeviceToHost : 0);
    struct cudaMemcpy3DParms box = {.srcPos = {copy->srcXInBytes, copy->srcY, copy->srcZ},
                                    .dstPos = {copy->dstXInBytes, copy->dstY, copy->dstZ},
                                    .extent = {copy->WidthInBytes, copy->Height, copy->Depth},
                                    .kind = (enum cudaMemcpyKind)kind};
    cudaError_t error = open_side(from, copy->srcY, copy->Height, &box.srcPtr);
    if (error || (error = open_side(to, copy->dstY, copy->Height, &box.dstPtr)))
        return error;
    return transfer_copy_box(&box, when);
}

static cudaError_t copy_rectangle(const CUDA_MEMCPY2D *copy, When when)
{
    if (!copy)
        return cudaErrorInvalidValue;
    CUDA_MEMCPY3D box = {.srcXInBytes = copy->srcXInBytes,
                         .srcY = copy->srcY,
                         .srcMemoryType = copy->srcMemoryType,
                         .srcHost = copy->srcHost,
                         .srcDevice = copy->srcDevice,
                         .srcArray = copy->srcArray,
                         .srcPitch = copy->srcPitch,
                         .dstXInBytes = copy->dstXInBytes,
                         .dstY = copy->dstY,
                         .dstMemoryType = copy->dstMemoryType,
                         .dstHost = copy->dstHost,
                         .dstDevice = copy->dstDevice,
                         .dstArray = copy->dstArray,
                         .dstPitch = copy->dstPitch,
                         .WidthInBytes = copy->WidthInBytes,
                         .Height = copy->Height,
                         .Depth = 1};
    return copy_box(&box, when);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
    return IN_CONTEXT(copy_rectangle(copy, NOW));
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy)
{
    return cuMemcpy2D(copy);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return IN_CONTEXT(copy_rectangle(copy, IN_STREAM(stream)));
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy)
{
    return IN_CONTEXT(copy_box(copy, NOW));
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    return IN_CONTEXT(copy_box(copy, IN_STREAM(stream)));
}

/* Also gives the format of the resource's texels. */
static cudaError_t read_resource(const CUDA_RESOURCE_DESC *given, struct cudaResourceDesc *resource,
                                 struct cudaChannelFormatDesc *format)
{
    cudaArray_t level;
    cudaError_t error;
    if (!given || given->flags)
        return cudaErrorInvalidValue;
    *resource = (struct cudaResourceDesc){.resType = (enum cudaResourceType)given->resType};
    switch (given->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        resource->res.array.array = (cudaArray_t)given->res.array.hArray;
        return cudaGetChannelDesc(format, resource->res.array.array);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        resource->res.mipmap.mipmap = (cudaMipmappedArray_t)given->res.mipmap.hMipmappedArray;
        error = cudaGetMipmappedArrayLevel(&level, resource->res.mipmap.mipmap, 0);
        return error ? error : cudaGetChannelDesc(format, level);
    case CU_RESOURCE_TYPE_LINEAR:
        error = read_format(given->res.linear.format, given->res.linear.numChannels, format);
        resource->res.linear.devPtr = pointer_to(given->res.linear.devPtr);
        resource->res.linear.desc = *format;
        resource->res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        return error;
    case CU_RESOURCE_TYPE_PITCH2D:
        error = read_format(given->res.pitch2D.format, given->res.pitch2D.numChannels, format);
        resource->res.pitch2D.devPtr = pointer_to(given->res.pitch2D.devPtr);
        resource->res.pitch2D.desc = *format;
        resource->res.pitch2D.width = given->res.pitch2D.width;
        resource->res.pitch2D.height = given->res.pitch2D.height;
        resource->res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
        return error;
    default: return cudaErrorInvalidValue;
    }
}

/* Unless it is told otherwise, this API reads integers of 8 and 16 bits as fractions. */
static cudaError_t create_texture(CUtexObject *object, const CUDA_RESOURCE_DESC *source, const CUDA_TEXTURE_DESC *given)
{
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format = {.x = 0};
    cudaError_t error = given ? read_resource(source, &resource, &format) : cudaErrorInvalidValue;
    if (error)
        return error;
    bool is_fraction =
        !(given->flags & CU_TRSF_READ_AS_INTEGER) && format.f != cudaChannelFormatKindFloat && format.x < 32;
    struct cudaTextureDesc sampling = {.filterMode = (enum cudaTextureFilterMode)given->filterMode,
                                       .readMode = is_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                                       .sRGB = (given->flags & CU_TRSF_SRGB) != 0,
                                       .normalizedCoords = (given->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
                                       .maxAnisotropy = given->maxAnisotropy,
                                       .mipmapFilterMode = (enum cudaTextureFilterMode)given->mipmapFilterMode,
                                       .mipmapLevelBias = given->mipmapLevelBias,
                                       .minMipmapLevelClamp = given->minMipmapLevelClamp,
                                       .maxMipmapLevelClamp = given->maxMipmapLevelClamp,
                                       .seamlessCubemap = (given->flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0};
    for (int axis = 0; axis < 3; axis++)
        sampling.addressMode[axis] = (enum cudaTextureAddressMode)given->addressMode[axis];
    memcpy(sampling.borderColor, given->borderColor, sizeof sampling.borderColor);
    return cudaCreateTextureObject(object, &resource, &sampling, NULL);
}

CUresult cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling,
                           const CUDA_RESOURCE_VIEW_DESC *view)
{
    return IN_CONTEXT(view ? cudaErrorNotSupported : create_texture(object, resource, sampling));
}

CUresult cuTexObjectDestroy(CUtexObject object)
{
    return IN_CONTEXT(cudaDestroyTextureObject(object));
}

static cudaError_t create_surface(CUsurfObject *object, const CUDA_RESOURCE_DESC *source)
{
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format = {.x = 0};
    cudaError_t error = read_resource(source, &resource, &format);
    return error ? error : cudaCreateSurfaceObject(object, &resource);
}

CUresult cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
    return IN_CONTEXT(create_surface(object, resource));
}

CUresult cuSurfObjectDestroy(CUsurfObject object)
{
    return IN_CONTEXT(cudaDestroySurfaceObject(object));
}
