/* arrays.c - making arrays and mipmaps, and copying rows to and from them. */
#include "runtime/cudart/arrays.h"

#include "runtime/cudart/handles.h"
#include "runtime/cudart/transfer.h"

#include <stdlib.h>

/* Destroying a handle leaves the texels alone, since at a reset they go with the device. */
static const HandleKind array_kind = {free}, mipmap_kind = {free};

int format_channel_count(struct cudaChannelFormatDesc format)
{
    if (format.w)
        return 4;
    return format.y ? 2 : 1;
}

struct cudaChannelFormatDesc format_with_channels(int count, int bits, enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

size_t format_texel_bytes(struct cudaChannelFormatDesc format)
{
    int bits = format.x, count = format_channel_count(format);
    bool has_size = bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    bool is_even = format.y == (count > 1 ? bits : 0) && format.z == (count > 2 ? bits : 0) && format.w == format.z;
    return has_size && is_even && (unsigned)format.f <= cudaChannelFormatKindFloat ? (size_t)(count * bits / 8) : 0;
}

static cudaError_t find(const HandleKind *kind, const void *handle, void *copy, size_t size)
{
    cudaError_t error = context_check();
    const void *object = handle_object(kind, handle);
    if (error || !object)
        return error ? error : cudaErrorInvalidResourceHandle;
    memcpy(copy, object, size);
    return cudaSuccess;
}

static void *keep(const HandleKind *kind, const void *object, size_t size)
{
    Context *context;
    void *copy = context_open(&context) ? NULL : malloc(size);
    return copy ? handle_create(kind, memcpy(copy, object, size), context) : NULL;
}

cudaError_t array_find(cudaArray_const_t handle, Array *array)
{
    return find(&array_kind, handle, array, sizeof *array);
}

cudaError_t array_name_layer(cudaArray_const_t handle, size_t index, cudaArray_t *layer)
{
    Array array;
    cudaError_t error = array_find(handle, &array);
    if (error)
        return error;
    array.memory.ptr = (char *)array.memory.ptr + index * array.memory.pitch * array.memory.ysize;
    array.extent.depth = 0;
    array.flags &= ~(unsigned)(cudaArrayLayered | cudaArrayCubemap);
    array.is_level = true;
    *layer = keep(&array_kind, &array, sizeof array);
    return *layer ? cudaSuccess : cudaErrorMemoryAllocation;
}

void array_forget_layer(cudaArray_t layer)
{
    handle_destroy(&array_kind, layer);
}

cudaError_t mipmap_find(cudaMipmappedArray_const_t handle, Mipmap *mipmap)
{
    return find(&mipmap_kind, handle, mipmap, sizeof *mipmap);
}

static bool is_valid_shape(struct cudaExtent extent, unsigned flags)
{
    unsigned all_flags = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;
    if (flags > all_flags || !extent.width || MAX(extent.width, MAX(extent.height, extent.depth)) > MAX_ARRAY_SIDE)
        return false;
    if (flags & cudaArrayCubemap)
        return extent.width == extent.height &&
               (flags & cudaArrayLayered ? extent.depth && extent.depth % 6 == 0 : extent.depth == 6);
    return flags & cudaArrayLayered ? extent.depth > 0 : extent.height || !extent.depth;
}

static cudaError_t create_array(cudaArray_t *handle, const struct cudaChannelFormatDesc *format,
                                struct cudaExtent extent, unsigned flags, bool is_level)
{
    if (!handle || !format || !is_valid_shape(extent, flags))
        return cudaErrorInvalidValue;
    Array array = {.format = *format,
                   .extent = extent,
                   .texel_bytes = format_texel_bytes(*format),
                   .flags = flags,
                   .is_level = is_level};
    if (!array.texel_bytes)
        return cudaErrorInvalidChannelDescriptor;
    array.memory = (struct cudaPitchedPtr){NULL, extent.width * array.texel_bytes, extent.width, MAX(extent.height, 1)};
    cudaError_t error = cudaMalloc(&array.memory.ptr, array.memory.pitch * array.memory.ysize * MAX(extent.depth, 1));
    if (error || (*handle = keep(&array_kind, &array, sizeof array)))
        return error;
    cudaFree(array.memory.ptr);
    return cudaErrorMemoryAllocation;
}

static cudaError_t destroy_array(cudaArray_t handle, bool is_level)
{
    Array array;
    cudaError_t error = array_find(handle, &array);
    if (error || array.is_level != is_level)
        return error ? error : cudaErrorInvalidValue;
    handle_destroy(&array_kind, handle);
    return cudaFree(array.memory.ptr);
}

static cudaError_t destroy_levels(const Mipmap *mipmap)
{
    cudaError_t error = cudaSuccess;
    for (unsigned i = 0; i < mipmap->count && !error; i++)
        error = destroy_array(mipmap->levels[i], true);
    return error;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind f)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc, struct cudaExtent extent,
                              unsigned flags)
{
    return create_array(array, desc, extent, flags, false);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc, size_t width, size_t height,
                            unsigned flags)
{
    return cudaMalloc3DArray(array, desc, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    return array ? destroy_array(array, false) : context_check();
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent, unsigned *flags,
                             cudaArray_t array)
{
    Array found;
    cudaError_t error = array_find(array, &found);
    if (error)
        return error;
    if (desc)
        *desc = found.format;
    if (extent)
        *extent = found.extent;
    if (flags)
        *flags = found.flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc, cudaArray_const_t array)
{
    return desc ? cudaArrayGetInfo(desc, NULL, NULL, (cudaArray_t)array) : cudaErrorInvalidValue;
}

static size_t shrunk(size_t side, unsigned level)
{
    return side ? MAX(side >> level, 1) : 0;
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmappedArray, const struct cudaChannelFormatDesc *desc,
                                     struct cudaExtent extent, unsigned numLevels, unsigned flags)
{
    if (!mipmappedArray || !is_valid_shape(extent, flags))
        return cudaErrorInvalidValue;
    bool has_layers = flags & (cudaArrayLayered | cudaArrayCubemap);
    unsigned count = MIN(MAX(numLevels, 1), bit_length(extent.width | extent.height | (has_layers ? 0 : extent.depth)));
    Mipmap mipmap = {.count = 0};
    cudaError_t error = cudaSuccess;
    for (unsigned i = 0; i < count && !error; i++) {
        struct cudaExtent size = {shrunk(extent.width, i), shrunk(extent.height, i),
                                  shrunk(extent.depth, has_layers ? 0 : i)};
        error = create_array(&mipmap.levels[i], desc, size, flags, true);
        mipmap.count += !error;
    }
    if (!error && (*mipmappedArray = keep(&mipmap_kind, &mipmap, sizeof mipmap)))
        return cudaSuccess;
    destroy_levels(&mipmap);
    return error ? error : cudaErrorMemoryAllocation;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *levelArray, cudaMipmappedArray_const_t mipmappedArray,
                                       unsigned level)
{
    Mipmap mipmap;
    cudaError_t error = mipmap_find(mipmappedArray, &mipmap);
    if (error || !levelArray || level >= mipmap.count)
        return error ? error : cudaErrorInvalidValue;
    *levelArray = mipmap.levels[level];
    return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray)
{
    Mipmap mipmap;
    cudaError_t error = mipmappedArray ? mipmap_find(mipmappedArray, &mipmap) : context_check();
    if (error || !mipmappedArray)
        return error;
    handle_destroy(&mipmap_kind, mipmappedArray);
    return destroy_levels(&mipmap);
}

/* A place in an array, where x counts bytes. Without an array, the transfer's own side stands. */
typedef struct {
    cudaArray_const_t array;
    size_t x, y;
} Corner;

#define NO_ARRAY ((Corner){NULL, 0, 0})

/* A linear copy, which has no pitch, runs on from row to row. */
static cudaError_t aim(TransferSide *side, Corner corner, const Transfer *transfer, bool is_linear)
{
    Array array;
    if (!corner.array)
        return cudaSuccess;
    cudaError_t error = array_find(corner.array, &array);
    if (error)
        return error;
    size_t pitch = array.memory.pitch, rows = array.memory.ysize;
    if (corner.x > pitch || corner.y >= rows || transfer->height > rows - corner.y ||
        transfer->width > (is_linear ? (rows - corner.y) * pitch : pitch) - corner.x)
        return cudaErrorInvalidValue;
    side->address = (char *)array.memory.ptr + corner.y * pitch + corner.x;
    side->row_pitch = is_linear ? transfer->width : pitch;
    return cudaSuccess;
}

static cudaError_t copy(Transfer transfer, Corner to, Corner from, bool is_linear, enum cudaMemcpyKind kind, When when)
{
    if ((to.array && kind == cudaMemcpyDeviceToHost) || (from.array && kind == cudaMemcpyHostToDevice) ||
        kind == cudaMemcpyHostToHost)
        return cudaErrorInvalidMemcpyDirection;
    cudaError_t error = aim(&transfer.to, to, &transfer, is_linear);
    if (error || (error = aim(&transfer.from, from, &transfer, is_linear)))
        return error;
    return transfer_copy(transfer, kind, when);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t count,
                              enum cudaMemcpyKind kind)
{
    return copy(linear_transfer(NULL, src, count), (Corner){dst, wOffset, hOffset}, NO_ARRAY, true, kind, NOW);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t count,
                                   enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(linear_transfer(NULL, src, count), (Corner){dst, wOffset, hOffset}, NO_ARRAY, true, kind,
                IN_STREAM(stream));
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t count,
                                enum cudaMemcpyKind kind)
{
    return copy(linear_transfer(dst, NULL, count), NO_ARRAY, (Corner){src, wOffset, hOffset}, true, kind, NOW);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t count,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(linear_transfer(dst, NULL, count), NO_ARRAY, (Corner){src, wOffset, hOffset}, true, kind,
                IN_STREAM(stream));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t spitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    Transfer transfer = rectangle_transfer(NULL, width, src, spitch, width, height);
    return copy(transfer, (Corner){dst, wOffset, hOffset}, NO_ARRAY, false, kind, NOW);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t spitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    Transfer transfer = rectangle_transfer(NULL, width, src, spitch, width, height);
    return copy(transfer, (Corner){dst, wOffset, hOffset}, NO_ARRAY, false, kind, IN_STREAM(stream));
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                  size_t width, size_t height, enum cudaMemcpyKind kind)
{
    Transfer transfer = rectangle_transfer(dst, dpitch, NULL, width, width, height);
    return copy(transfer, NO_ARRAY, (Corner){src, wOffset, hOffset}, false, kind, NOW);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                       size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    Transfer transfer = rectangle_transfer(dst, dpitch, NULL, width, width, height);
    return copy(transfer, NO_ARRAY, (Corner){src, wOffset, hOffset}, false, kind, IN_STREAM(stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst, cudaArray_const_t src,
                                     size_t wOffsetSrc, size_t hOffsetSrc, size_t width, size_t height,
                                     enum cudaMemcpyKind kind)
{
    Transfer transfer = rectangle_transfer(NULL, width, NULL, width, width, height);
    return copy(transfer, (Corner){dst, wOffsetDst, hOffsetDst}, (Corner){src, wOffsetSrc, hOffsetSrc}, false, kind,
                NOW);
}
