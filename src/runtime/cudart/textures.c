/* Texture and surface objects. One is a block of device memory: an image for each level, then what it was made from. */
#include "barracuda/common/texture_format.h"
#include "runtime/cudart/arrays.h"

typedef struct __barracuda_image Image;

typedef struct {
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
} Origin;

static Image image_of(struct cudaPitchedPtr memory, size_t depth, struct cudaChannelFormatDesc format)
{
    return (Image){.texels = memory.ptr,
                   .row_pitch = memory.pitch,
                   .slice_pitch = memory.pitch * memory.ysize,
                   .size = {(int)memory.xsize, (int)memory.ysize, (int)MAX(depth, 1)},
                   .channel_count = format_channel_count(format),
                   .channel_bytes = format.x / 8,
                   .channel_kind = (int)format.f};
}

static cudaError_t describe_array(cudaArray_const_t handle, Image *image)
{
    Array array;
    cudaError_t error = array_find(handle, &array);
    if (!error)
        *image = image_of(array.memory, array.extent.depth, array.format);
    return error;
}

/* Programs may name more bytes than they allocated, as long as they fetch none of them. */
static cudaError_t describe_memory(Context *context, const struct cudaResourceDesc *resource, Image *image)
{
    bool is_linear = resource->resType == cudaResourceTypeLinear;
    struct cudaChannelFormatDesc format = is_linear ? resource->res.linear.desc : resource->res.pitch2D.desc;
    struct cudaPitchedPtr memory = {is_linear ? resource->res.linear.devPtr : resource->res.pitch2D.devPtr, 0, 0, 1};
    size_t texel_bytes = format_texel_bytes(format);
    Region region;
    if (!texel_bytes)
        return cudaErrorInvalidChannelDescriptor;
    if (!memory_find(context->memory, memory.ptr, 1, &region) || (uintptr_t)memory.ptr % texel_bytes)
        return cudaErrorInvalidValue;
    if (is_linear) {
        size_t room = region.block.size - (region_offset(&region, memory.ptr));
        memory.xsize = MIN(resource->res.linear.sizeInBytes, room) / texel_bytes;
    } else {
        memory = (struct cudaPitchedPtr){memory.ptr, resource->res.pitch2D.pitchInBytes, resource->res.pitch2D.width,
                                         resource->res.pitch2D.height};
        if (memory.pitch % texel_bytes || memory.xsize > memory.pitch / texel_bytes)
            return cudaErrorInvalidValue;
    }
    if (!memory.xsize || !memory.ysize || MAX(memory.xsize, memory.ysize) > INT32_MAX)
        return cudaErrorInvalidValue;
    memory.ptr = region_device_address(&region, memory.ptr);
    *image = image_of(memory, 1, format);
    return cudaSuccess;
}

static cudaError_t describe(Context *context, const struct cudaResourceDesc *resource, Image *levels, unsigned *count)
{
    Mipmap mipmap = {.count = 0};
    *count = 1;
    if (resource->resType == cudaResourceTypeArray)
        return describe_array(resource->res.array.array, levels);
    if (resource->resType == cudaResourceTypeLinear || resource->resType == cudaResourceTypePitch2D)
        return describe_memory(context, resource, levels);
    if (resource->resType != cudaResourceTypeMipmappedArray)
        return cudaErrorInvalidValue;
    cudaError_t error = mipmap_find(resource->res.mipmap.mipmap, &mipmap);
    for (*count = 0; *count < mipmap.count && !error; ++*count)
        error = describe_array(mipmap.levels[*count], &levels[*count]);
    return error;
}

/* Fetches from linear memory are never filtered, and give zero outside it. */
static struct cudaTextureDesc sampling_in_force(const Origin *origin)
{
    struct cudaTextureDesc sampling = origin->sampling;
    if (origin->resource.resType == cudaResourceTypeLinear)
        return (struct cudaTextureDesc){
            .addressMode = {cudaAddressModeBorder}, .readMode = sampling.readMode, .sRGB = sampling.sRGB};
    if (origin->resource.resType != cudaResourceTypeMipmappedArray)
        sampling.mipmapFilterMode = cudaFilterModePoint;
    for (int axis = 0; axis < 3; axis++)
        if (!sampling.normalizedCoords && sampling.addressMode[axis] != cudaAddressModeBorder)
            sampling.addressMode[axis] = cudaAddressModeClamp;
    return sampling;
}

static cudaError_t set_sampling(Image *image, const struct cudaTextureDesc *sampling, unsigned level_count)
{
    bool is_integer = image->channel_kind != cudaChannelFormatKindFloat;
    image->reads_normalized =
        sampling->readMode == cudaReadModeNormalizedFloat && is_integer && image->channel_bytes < 4;
    image->has_normalized_coordinates = sampling->normalizedCoords != 0;
    image->is_filtered = sampling->filterMode == cudaFilterModeLinear;
    image->blends_levels = sampling->mipmapFilterMode == cudaFilterModeLinear;
    image->last_level = (int)level_count - 1;
    image->level_bias = sampling->mipmapLevelBias;
    image->least_level = sampling->minMipmapLevelClamp;
    image->greatest_level = sampling->maxMipmapLevelClamp;
    memcpy(image->border, sampling->borderColor, sizeof image->border);
    for (int axis = 0; axis < 3; axis++) {
        if ((unsigned)sampling->addressMode[axis] > cudaAddressModeBorder)
            return cudaErrorInvalidValue;
        image->address_mode[axis] = (int)sampling->addressMode[axis];
    }
    if (((unsigned)sampling->filterMode | sampling->mipmapFilterMode | sampling->readMode) > 1)
        return cudaErrorInvalidValue;
    if (sampling->sRGB || sampling->seamlessCubemap)
        return cudaErrorNotSupported;
    if (is_integer && !image->reads_normalized && sampling->readMode == cudaReadModeNormalizedFloat)
        return cudaErrorInvalidNormSetting;
    bool is_blended = image->is_filtered || image->blends_levels;
    return is_blended && is_integer && !image->reads_normalized ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

static cudaError_t create(unsigned long long *object, const Origin *origin, unsigned kind)
{
    Context *context;
    Image levels[MAX_LEVELS] = {{.texels = NULL}};
    struct cudaTextureDesc sampling = sampling_in_force(origin);
    unsigned count = 0;
    cudaError_t error = context_enter(&context);
    if (!error)
        error = describe(context, &origin->resource, levels, &count);
    for (unsigned i = 0; i < count && !error; i++)
        error = set_sampling(&levels[i], &sampling, count);
    size_t images_bytes = count * sizeof(Image);
    Block block = {.kind = MEMORY_DEVICE, .owner = OWNER_RUNTIME, .size = images_bytes + sizeof *origin};
    if (error || (error = context_allocate(context, &block, (Label){.flags = kind})))
        return error;
    BarracudaStatus status = memory_copy(context->memory, block.device_address, levels, images_bytes);
    *object = (uintptr_t)block.device_address;
    return error_from(
        status ? status : memory_copy(context->memory, block.device_address + images_bytes, origin, sizeof *origin));
}

static cudaError_t read_origin(unsigned long long object, unsigned kind, Origin *origin)
{
    Context *context;
    Region region;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    if (!memory_find(context->memory, pointer_to(object), 1, &region) || region.range.start != object ||
        region.label.flags != kind)
        return cudaErrorInvalidValue;
    return error_from(
        memory_copy(context->memory, origin, pointer_to(range_end(region.range) - sizeof *origin), sizeof *origin));
}

static cudaError_t destroy(unsigned long long object, unsigned kind)
{
    Origin origin;
    cudaError_t error = object ? read_origin(object, kind, &origin) : cudaSuccess;
    return error ? error : cudaFree(pointer_to(object));
}

static cudaError_t get_resource(struct cudaResourceDesc *resource, unsigned long long object, unsigned kind)
{
    Origin origin = {.sampling.sRGB = 0};
    cudaError_t error = resource ? read_origin(object, kind, &origin) : cudaErrorInvalidValue;
    if (!error)
        *resource = origin.resource;
    return error;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texObject, const struct cudaResourceDesc *resDesc,
                                    const struct cudaTextureDesc *texDesc, const struct cudaResourceViewDesc *viewDesc)
{
    if (!texObject || !resDesc || !texDesc || viewDesc)
        return viewDesc ? cudaErrorNotSupported : cudaErrorInvalidValue;
    return create(texObject, &(Origin){*resDesc, *texDesc}, REGION_TEXTURE);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject)
{
    return destroy(texObject, REGION_TEXTURE);
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resDesc, cudaTextureObject_t texObject)
{
    return get_resource(resDesc, texObject, REGION_TEXTURE);
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *texDesc, cudaTextureObject_t texObject)
{
    Origin origin = {.sampling.sRGB = 0};
    cudaError_t error = texDesc ? read_origin(texObject, REGION_TEXTURE, &origin) : cudaErrorInvalidValue;
    if (!error)
        *texDesc = origin.sampling;
    return error;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surfObject, const struct cudaResourceDesc *resDesc)
{
    if (!surfObject || !resDesc || resDesc->resType != cudaResourceTypeArray)
        return cudaErrorInvalidValue;
    return create(surfObject, &(Origin){.resource = *resDesc}, REGION_SURFACE);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject)
{
    return destroy(surfObject, REGION_SURFACE);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resDesc, cudaSurfaceObject_t surfObject)
{
    return get_resource(resDesc, surfObject, REGION_SURFACE);
}
