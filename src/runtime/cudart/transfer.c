#include "runtime/cudart/transfer.h"

#include "runtime/cudart/arrays.h"
#include "runtime/cudart/registry.h"
#include "runtime/cudart/streams.h"

enum { MAX_STAGED_BYTES = 64 << 10 };

static bool is_pageable(Memory *memory, const TransferSide *side)
{
    Region region;
    return !memory_find(memory, side->address, 1, &region);
}

/* The program may reuse pageable memory as soon as the call returns. So a transfer that involves any is done at once,
 * unless it is a small source, of which the task takes a copy. */
static cudaError_t start(const Transfer *transfer, When when)
{
    BarracudaDevice *device;
    Stream *stream;
    cudaError_t error = context_enter(&device);
    if (error || (error = stream_for(device, when.stream, &stream)))
        return error;
    Memory *memory = &device->memory;
    if ((error = error_from(memory_check(memory, transfer))) || !transfer->width)
        return error;
    size_t staged_bytes = !transfer->pattern_bytes && is_pageable(memory, &transfer->from) ? transfer->width : 0;
    bool can_stage = staged_bytes <= MAX_STAGED_BYTES && transfer->height == 1 && transfer->depth == 1;
    if (!when.is_asynchronous || is_pageable(memory, &transfer->to) || (staged_bytes && !can_stage))
        return error_from(stream_transfer_now(stream, transfer));
    Task *task = task_create(TASK_TRANSFER, staged_bytes);
    if (!task)
        return cudaErrorMemoryAllocation;
    task->as.transfer = *transfer;
    if (staged_bytes)
        task->as.transfer.from.address = memcpy(task + 1, transfer->from.address, staged_bytes);
    return error_from(stream_submit(stream, task));
}

static bool has_room_for_rows(const Transfer *transfer, const TransferSide *side)
{
    return side->row_pitch >= transfer->width || !transfer->height;
}

cudaError_t transfer_copy(Transfer transfer, enum cudaMemcpyKind kind, When when)
{
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (!has_room_for_rows(&transfer, &transfer.to) || !has_room_for_rows(&transfer, &transfer.from))
        return cudaErrorInvalidPitchValue;
    transfer.to.must_be_known = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    transfer.from.must_be_known = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    return start(&transfer, when);
}

cudaError_t transfer_fill(Transfer transfer, uint32_t pattern, uint32_t pattern_bytes, When when)
{
    transfer.to.must_be_known = true;
    transfer.pattern = pattern;
    transfer.pattern_bytes = pattern_bytes;
    return has_room_for_rows(&transfer, &transfer.to) ? start(&transfer, when) : cudaErrorInvalidValue;
}

/* Fails if the box would leave the rows or the slices of the array. */
static bool side_of_box(struct cudaPitchedPtr array, struct cudaPos at, struct cudaExtent extent, TransferSide *side)
{
    size_t slice_pitch = saturating_add_product(array.pitch, array.ysize, 0);
    size_t offset = saturating_add_product(at.z, slice_pitch, saturating_add_product(at.y, array.pitch, at.x));
    *side =
        (TransferSide){array.ptr ? pointer_to((uintptr_t)array.ptr + offset) : NULL, array.pitch, slice_pitch, false};
    bool has_slices = extent.depth > 1 || at.z;
    return offset <= INTPTR_MAX && (!at.x || saturating_add_product(1, at.x, extent.width) <= array.pitch) &&
           (!has_slices || saturating_add_product(1, at.y, extent.height) <= array.ysize);
}

/* Describes an array, if there is one, as pitched memory. Its positions count texels, not bytes. */
static cudaError_t open_array(cudaArray_const_t handle, struct cudaPitchedPtr *memory, struct cudaPos *at,
                              struct cudaExtent extent, size_t *texel_bytes)
{
    Array array;
    if (!handle)
        return cudaSuccess;
    cudaError_t error = memory->ptr ? cudaErrorInvalidValue : array_find(handle, &array);
    if (error)
        return error;
    if ((*texel_bytes && *texel_bytes != array.texel_bytes) ||
        saturating_add_product(1, at->y, extent.height) > array.memory.ysize)
        return cudaErrorInvalidValue;
    *texel_bytes = array.texel_bytes;
    *memory = array.memory;
    at->x = saturating_add_product(at->x, array.texel_bytes, 0);
    return cudaSuccess;
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *parameters, When when)
{
    if (!parameters)
        return cudaErrorInvalidValue;
    struct cudaMemcpy3DParms box = *parameters;
    size_t texel_bytes = 0;
    cudaError_t error = open_array(box.dstArray, &box.dstPtr, &box.dstPos, box.extent, &texel_bytes);
    if (error || (error = open_array(box.srcArray, &box.srcPtr, &box.srcPos, box.extent, &texel_bytes)))
        return error;
    box.extent.width = saturating_add_product(box.extent.width, MAX(texel_bytes, 1), 0);
    Transfer transfer = {.width = box.extent.width, .height = box.extent.height, .depth = box.extent.depth};
    if (!side_of_box(box.dstPtr, box.dstPos, box.extent, &transfer.to) ||
        !side_of_box(box.srcPtr, box.srcPos, box.extent, &transfer.from))
        return cudaErrorInvalidValue;
    return transfer_copy(transfer, box.kind, when);
}

static cudaError_t fill_box(struct cudaPitchedPtr array, int value, struct cudaExtent extent, When when)
{
    Transfer transfer = {.width = extent.width, .height = extent.height, .depth = extent.depth};
    if (!side_of_box(array, (struct cudaPos){0, 0, 0}, extent, &transfer.to))
        return cudaErrorInvalidValue;
    return transfer_fill(transfer, (uint8_t)value, 1, when);
}

static cudaError_t copy_peer(Transfer transfer, int to_device, int from_device, When when)
{
    return to_device || from_device ? cudaErrorInvalidDevice : transfer_copy(transfer, cudaMemcpyDeviceToDevice, when);
}

static cudaError_t copy_peer_box(const struct cudaMemcpy3DPeerParms *p, When when)
{
    if (!p)
        return cudaErrorInvalidValue;
    struct cudaMemcpy3DParms box = {p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                    p->dstPos,   p->dstPtr, p->extent, cudaMemcpyDeviceToDevice};
    return p->srcDevice || p->dstDevice ? cudaErrorInvalidDevice : copy_box(&box, when);
}

static cudaError_t find_symbol(const void *symbol, char **address, size_t *size)
{
    BarracudaDevice *device;
    cudaError_t error = context_enter(&device);
    return error ? error : registry_variable(device, symbol, address, size);
}

/* `usual` is the direction to or from the host, and so tells which side of the transfer is the symbol. */
static cudaError_t copy_symbol(Transfer transfer, size_t offset, enum cudaMemcpyKind kind, enum cudaMemcpyKind usual,
                               When when)
{
    TransferSide *side = usual == cudaMemcpyHostToDevice ? &transfer.to : &transfer.from;
    size_t size;
    cudaError_t error = find_symbol(side->address, &side->address, &size);
    if (error)
        return error;
    if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    if (offset > size || transfer.width > size - offset)
        return cudaErrorInvalidValue;
    side->address += offset;
    return transfer_copy(transfer, kind, when);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    return finish(transfer_copy(linear_transfer(dst, src, count), kind, NOW));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return finish(transfer_copy(linear_transfer(dst, src, count), kind, IN_STREAM(stream)));
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind)
{
    return finish(transfer_copy(rectangle_transfer(dst, dpitch, src, spitch, width, height), kind, NOW));
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return finish(transfer_copy(rectangle_transfer(dst, dpitch, src, spitch, width, height), kind, IN_STREAM(stream)));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    return finish(copy_box(p, NOW));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    return finish(copy_box(p, IN_STREAM(stream)));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *p)
{
    return finish(copy_peer_box(p, NOW));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream)
{
    return finish(copy_peer_box(p, IN_STREAM(stream)));
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return finish(copy_peer(linear_transfer(dst, src, count), dstDevice, srcDevice, NOW));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream)
{
    return finish(copy_peer(linear_transfer(dst, src, count), dstDevice, srcDevice, IN_STREAM(stream)));
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return finish(transfer_fill(linear_transfer(devPtr, NULL, count), (uint8_t)value, 1, NOW));
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return finish(transfer_fill(linear_transfer(devPtr, NULL, count), (uint8_t)value, 1, IN_STREAM(stream)));
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    return finish(transfer_fill(rectangle_transfer(devPtr, pitch, NULL, 0, width, height), (uint8_t)value, 1, NOW));
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    Transfer transfer = rectangle_transfer(devPtr, pitch, NULL, 0, width, height);
    return finish(transfer_fill(transfer, (uint8_t)value, 1, IN_STREAM(stream)));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent)
{
    return finish(fill_box(pitchedDevPtr, value, extent, NOW));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    return finish(fill_box(pitchedDevPtr, value, extent, IN_STREAM(stream)));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    char *address;
    size_t size;
    cudaError_t error = devPtr ? find_symbol(symbol, &address, &size) : cudaErrorInvalidValue;
    if (!error)
        *devPtr = address;
    return finish(error);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    char *address;
    return finish(size ? find_symbol(symbol, &address, size) : cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return finish(copy_symbol(linear_transfer((void *)symbol, src, count), offset, kind, cudaMemcpyHostToDevice, NOW));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset, enum cudaMemcpyKind kind)
{
    return finish(copy_symbol(linear_transfer(dst, symbol, count), offset, kind, cudaMemcpyDeviceToHost, NOW));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    Transfer transfer = linear_transfer((void *)symbol, src, count);
    return finish(copy_symbol(transfer, offset, kind, cudaMemcpyHostToDevice, IN_STREAM(stream)));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    Transfer transfer = linear_transfer(dst, symbol, count);
    return finish(copy_symbol(transfer, offset, kind, cudaMemcpyDeviceToHost, IN_STREAM(stream)));
}
