/* transfer.c - every form of copy and fill becomes one box of bytes. */
#include "runtime/cudart/transfer.h"

#include "runtime/cudart/arrays.h"
#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/registry.h"
#include "runtime/cudart/streams.h"

static bool is_unmanaged_host(const TransferSide *side)
{
    return side->host && side->kind != MEMORY_MANAGED;
}

/* The program may reuse pageable memory as soon as the call returns, so the command takes a copy of a small source. */
static bool can_carry_source(const Transfer *box)
{
    return !box->pattern_bytes && box->from.kind == MEMORY_PAGEABLE && box->width <= MAX_CARRIED_BYTES &&
           box->height == 1 && box->depth == 1;
}

/* CUDA's rules. A call without "Async" waits only if the host can see either side. One with it waits only for
 * pageable memory, and for a copy that is the host's alone. */
static bool must_wait(const Transfer *box, When when)
{
    if (!when.is_asynchronous)
        return box->to.host || box->from.host;
    if (box->pattern_bytes)
        return false;
    return box->to.kind == MEMORY_PAGEABLE || (box->from.kind == MEMORY_PAGEABLE && !can_carry_source(box)) ||
           (is_unmanaged_host(&box->to) && is_unmanaged_host(&box->from));
}

static cudaError_t make_work(const Context *context, const Transfer *asked, const Transfer *resolved,
                             bool carries_source, Work *work)
{
    *work = (Work){.type = asked->pattern_bytes ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy,
                   .ordinal = context->ordinal,
                   .as.transfer = *asked};
    if (transfer_is_empty(asked))
        return cudaSuccess;
    work->command = command_to_transfer(resolved, carries_source);
    return work->command ? cudaSuccess : cudaErrorMemoryAllocation;
}

static bool is_elsewhere(const TransferSide *side, const Context *context)
{
    return !is_host_kind(side->kind) && side->device != (unsigned)context->ordinal;
}

/* A call without "Async" comes between the default streams' earlier and later work on every device that it touches. */
static cudaError_t transfer_among_devices(CudaStream *stream, const Transfer *box)
{
    const TransferSide *sides[] = {&box->to, &box->from};
    BarracudaStatus status = BARRACUDA_OK;
    for (size_t i = 0; i < COUNT_OF(sides) && !status; i++) {
        const Context *owner = is_elsewhere(sides[i], stream->context) ? context_if_open((int)sides[i]->device) : NULL;
        status = owner ? stream_wait(owner->device->streams.default_stream) : BARRACUDA_OK;
    }
    return error_from(status ? status : stream_transfer_now(stream->stream, box));
}

/* A graph reads even pageable memory each time that it runs. */
static cudaError_t start(const Transfer *asked, When when)
{
    CudaStream *stream;
    Transfer box = *asked;
    Work work;
    cudaError_t error = when.work ? stream_find(NULL, &stream) : stream_enter(when.stream, &stream);
    if (error)
        return error;
    const Context *context = stream->context;
    if (transfer_is_empty(asked))
        return when.work ? make_work(context, asked, &box, false, when.work) : cudaSuccess;
    if ((error = error_from(memory_resolve(context->memory, (unsigned)context->ordinal, &box))))
        return error;
    if (when.work)
        return make_work(context, asked, &box, false, when.work);
    bool is_captured = stream_is_captured(stream);
    if (is_captured && !when.is_asynchronous && must_wait(&box, when))
        return capture_refuse(stream);
    if (!is_captured && !when.is_asynchronous && (is_elsewhere(&box.to, context) || is_elsewhere(&box.from, context)))
        return transfer_among_devices(stream, &box);
    if (!is_captured && must_wait(&box, when))
        return error_from(stream_transfer_now(stream->stream, &box));
    error = make_work(context, asked, &box, !is_captured && can_carry_source(&box), &work);
    return error ? error : stream_enqueue(stream, &work);
}

static bool has_room_for_rows(const Transfer *transfer, const TransferSide *side)
{
    return side->row_pitch >= transfer->width || !transfer->height ||
           (transfer->height == 1 && transfer->depth == 1 && !side->row_pitch);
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
    *side = (TransferSide){.address = array.ptr ? pointer_to((uintptr_t)array.ptr + offset) : NULL,
                           .row_pitch = array.pitch,
                           .slice_pitch = slice_pitch};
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

cudaError_t transfer_copy_box(const struct cudaMemcpy3DParms *parameters, When when)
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
    if (box.extent.depth > 1 && box.extent.height > MIN(box.dstPtr.ysize, box.srcPtr.ysize))
        return cudaErrorInvalidPitchValue;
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

/* The addresses say which devices are meant. */
static cudaError_t check_peers(int to_device, int from_device)
{
    cudaError_t error = context_check_ordinal(to_device);
    return error ? error : context_check_ordinal(from_device);
}

static cudaError_t copy_peer(Transfer transfer, int to_device, int from_device, When when)
{
    cudaError_t error = check_peers(to_device, from_device);
    return error ? error : transfer_copy(transfer, cudaMemcpyDeviceToDevice, when);
}

static cudaError_t copy_peer_box(const struct cudaMemcpy3DPeerParms *p, When when)
{
    if (!p)
        return cudaErrorInvalidValue;
    struct cudaMemcpy3DParms box = {p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                    p->dstPos,   p->dstPtr, p->extent, cudaMemcpyDeviceToDevice};
    cudaError_t error = check_peers(p->dstDevice, p->srcDevice);
    return error ? error : transfer_copy_box(&box, when);
}

static cudaError_t find_symbol(const void *symbol, char **address, size_t *size)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    return error ? error : registry_variable(context, symbol, address, size);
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
    return transfer_copy(linear_transfer(dst, src, count), kind, NOW);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return transfer_copy(linear_transfer(dst, src, count), kind, IN_STREAM(stream));
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind)
{
    return transfer_copy(rectangle_transfer(dst, dpitch, src, spitch, width, height), kind, NOW);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return transfer_copy(rectangle_transfer(dst, dpitch, src, spitch, width, height), kind, IN_STREAM(stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p)
{
    return transfer_copy_box(p, NOW);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream)
{
    return transfer_copy_box(p, IN_STREAM(stream));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *p)
{
    return copy_peer_box(p, NOW);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream)
{
    return copy_peer_box(p, IN_STREAM(stream));
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return copy_peer(linear_transfer(dst, src, count), dstDevice, srcDevice, NOW);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                                cudaStream_t stream)
{
    return copy_peer(linear_transfer(dst, src, count), dstDevice, srcDevice, IN_STREAM(stream));
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return transfer_fill(linear_transfer(devPtr, NULL, count), (uint8_t)value, 1, NOW);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    return transfer_fill(linear_transfer(devPtr, NULL, count), (uint8_t)value, 1, IN_STREAM(stream));
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    return transfer_fill(rectangle_transfer(devPtr, pitch, NULL, 0, width, height), (uint8_t)value, 1, NOW);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    Transfer transfer = rectangle_transfer(devPtr, pitch, NULL, 0, width, height);
    return transfer_fill(transfer, (uint8_t)value, 1, IN_STREAM(stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent)
{
    return fill_box(pitchedDevPtr, value, extent, NOW);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    return fill_box(pitchedDevPtr, value, extent, IN_STREAM(stream));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    char *address;
    size_t size;
    cudaError_t error = devPtr ? find_symbol(symbol, &address, &size) : cudaErrorInvalidValue;
    if (!error)
        *devPtr = address;
    return error;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    char *address;
    return size ? find_symbol(symbol, &address, size) : cudaErrorInvalidValue;
}

cudaError_t transfer_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind, When when)
{
    return copy_symbol(linear_transfer((void *)symbol, from, size), offset, kind, cudaMemcpyHostToDevice, when);
}

cudaError_t transfer_from_symbol(void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
                                 When when)
{
    return copy_symbol(linear_transfer(to, symbol, size), offset, kind, cudaMemcpyDeviceToHost, when);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return transfer_to_symbol(symbol, src, count, offset, kind, NOW);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset, enum cudaMemcpyKind kind)
{
    return transfer_from_symbol(dst, symbol, count, offset, kind, NOW);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return transfer_to_symbol(symbol, src, count, offset, kind, IN_STREAM(stream));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return transfer_from_symbol(dst, symbol, count, offset, kind, IN_STREAM(stream));
}
