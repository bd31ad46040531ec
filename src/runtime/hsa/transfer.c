/* transfer.c - three ways to move bytes.
 *
 * A kernel does fills, boxes and small copies, as one packet among the launches. A copy engine (SDMA) does long copies
 * across the bus, beside the kernels. What no one GPU can reach, such as pageable memory, passes through pinned stages.
 */
#include "runtime/hsa/gpu.h"

#include "runtime/hsa/transfer_job.h"
#include "target/hsaco/bundle.h"

#include <stdlib.h>

enum { MIN_ENGINE_BYTES = MAX_CARRIED_BYTES + 1, MAX_TRANSFER_BLOCKS = 4096 };
/* With three, one can be filled while another is emptied. */
enum { STAGE_COUNT = 3, STAGE_BYTES = 4 << 20 };

/* transfer.cu, compiled. The compiler that does that is itself linked with this file, and goes without. */
extern const unsigned char *const transfer_image __attribute__((weak));

struct Stages {
    Stages *next;
    char *bytes[STAGE_COUNT]; /* each is allocated when first needed */
};

static BarracudaStatus load_kernel(Gpu *gpu)
{
    Backend *backend = &gpu->hsa->backend;
    TransferKernel *kernel = &gpu->transfer_kernel;
    BundleMember code;
    void *image;
    if (!&transfer_image)
        return FAIL(BARRACUDA_DRIVER_ERROR, "this program was linked without the kernel that copies");
    const char *error =
        bundle_choose((BundleMember){transfer_image, bundle_size(transfer_image)}, gpu->processor, &code);
    if (error || (error = hsaco_read(&kernel->object, code.bytes, code.size)))
        return FAIL(BARRACUDA_OUT_OF_MEMORY, "%s", error);
    HsacoDefinition descriptor = {.name = "transfer.kd", .size = sizeof(KernelDescriptor)};
    BarracudaStatus status = hsa_load(backend, gpu->ordinal, &kernel->object, &image);
    if (!status && (status = hsa_locate(backend, image, &descriptor, &kernel->descriptor)))
        hsa_unload(backend, image);
    if (status)
        hsaco_free(&kernel->object);
    else
        __atomic_store_n(&kernel->image, image, __ATOMIC_RELEASE);
    return status;
}

static BarracudaStatus require_kernel(Gpu *gpu)
{
    if (__atomic_load_n(&gpu->transfer_kernel.image, __ATOMIC_ACQUIRE))
        return BARRACUDA_OK;
    pthread_mutex_lock(&gpu->hsa->transfer_lock);
    BarracudaStatus status = gpu->transfer_kernel.image ? BARRACUDA_OK : load_kernel(gpu);
    pthread_mutex_unlock(&gpu->hsa->transfer_lock);
    return status;
}

void hsa_close_transfers(Hsa *hsa)
{
    for (Gpu *gpu = hsa->gpus; gpu < hsa->gpus + hsa->backend.device_count; gpu++) {
        if (gpu->transfer_kernel.image) {
            hsa_unload(&hsa->backend, gpu->transfer_kernel.image);
            hsaco_free(&gpu->transfer_kernel.object);
        }
    }
    for (Stages *stages = hsa->spare_stages, *next; stages; stages = next) {
        next = stages->next;
        for (int i = 0; i < STAGE_COUNT && stages->bytes[i]; i++)
            hsa->api.amd_memory_pool_free(stages->bytes[i]);
        free(stages);
    }
}

static uint32_t blocks_for(size_t count, size_t per_block, uint32_t most)
{
    uint32_t blocks = (uint32_t)MIN((count - 1) / per_block + 1, most);
    return MAX(blocks, 1);
}

/* `carried`, if there is any, is the source. It follows the kernel's arguments. */
static BarracudaStatus add_kernel(Ring *ring, const Transfer *box, const void *carried)
{
    BarracudaStatus status = require_kernel(ring->gpu);
    if (status)
        return status;
    const TransferKernel *kernel = &ring->gpu->transfer_kernel;
    size_t kernarg_bytes = align_up(kernel->object.kernels->descriptor.kernarg_bytes, TRANSFER_PIECE_BYTES);
    char *kernarg;
    if ((status = ring_take_bytes(ring, kernarg_bytes + (carried ? box->width : 0), &kernarg)))
        return status;
    unsigned row_shift = bit_length(MIN((box->width - 1) / TRANSFER_PIECE_BYTES, TRANSFER_THREADS - 1));
    uint32_t block_bytes = TRANSFER_PIECE_BYTES << row_shift, block_rows = TRANSFER_THREADS >> row_shift;
    uint32_t x = blocks_for(box->width, block_bytes, MAX_TRANSFER_BLOCKS);
    uint32_t y = blocks_for(box->height, block_rows, MAX_TRANSFER_BLOCKS / x);
    uint32_t z = blocks_for(box->depth, 1, MAX_TRANSFER_BLOCKS / x / y);
    TransferJob job = {.to = box->to.address,
                       .from = box->pattern_bytes ? NULL : box->from.address,
                       .to_row_pitch = box->to.row_pitch,
                       .to_slice_pitch = box->to.slice_pitch,
                       .from_row_pitch = box->from.row_pitch,
                       .from_slice_pitch = box->from.slice_pitch,
                       .width = box->width,
                       .height = box->height,
                       .depth = box->depth,
                       .steps = {x * block_bytes, y * block_rows, z},
                       .row_shift = row_shift,
                       .word = transfer_word(box)};
    if (carried)
        job.from = memcpy(kernarg + kernarg_bytes, carried, box->width);
    memcpy(kernarg, &job, sizeof job);
    Dispatch dispatch = {.descriptor = kernel->descriptor,
                         .grid = {x * TRANSFER_THREADS, y, z},
                         .block = {TRANSFER_THREADS, 1, 1},
                         .dimensions = 3,
                         .scratch_bytes = kernel->object.kernels->descriptor.scratch_bytes};
    ring->needs_acquire |= job.from && !carried && (box->from.host || box->from.device != ring->gpu->ordinal);
    return ring_add_dispatch(ring, &dispatch, kernarg);
}

static HsaHandle agent_of(const Hsa *hsa, const TransferSide *side)
{
    return side->host ? hsa->cpu : hsa->agents[side->device];
}

static bool is_plain(const TransferSide *side)
{
    return side->kind == MEMORY_DEVICE || side->kind == MEMORY_HOST || side->kind == MEMORY_REGISTERED;
}

/* Within one GPU's memory a kernel is many times faster. */
static bool suits_engine(const Hsa *hsa, const Transfer *box)
{
    return !box->pattern_bytes && box->width >= MIN_ENGINE_BYTES && box->height == 1 && box->depth == 1 &&
           is_plain(&box->to) && is_plain(&box->from) &&
           agent_of(hsa, &box->to).handle != agent_of(hsa, &box->from).handle;
}

/* The transfer lock is held. */
static BarracudaStatus start_engine(Gpu *gpu, const Transfer *box, const GpuFence *ready, GpuFence **done)
{
    Hsa *hsa = gpu->hsa;
    BarracudaStatus status = gpu_create_fence(gpu, done);
    if (status)
        return status;
    status =
        ROCR_CALL(&hsa->api, amd_memory_async_copy, box->to.address, agent_of(hsa, &box->to), box->from.address,
                  agent_of(hsa, &box->from), box->width, ready != NULL, ready ? &ready->signal : NULL, (*done)->signal);
    if (status) {
        fence_release(&(*done)->fence);
        *done = NULL;
    }
    return status;
}

static BarracudaStatus add_engine_copy(Ring *ring, const Transfer *box)
{
    pthread_mutex_t *lock = &ring->gpu->hsa->transfer_lock;
    GpuFence *ready, *done = NULL;
    BarracudaStatus status = ring_add_marker(ring, &ready);
    if (status)
        return status;
    ring_announce(ring);
    status = ring_hold(ring, ready);
    pthread_mutex_lock(lock);
    if (!status && !(status = start_engine(ring->gpu, box, ready, &done))) {
        fence_release((Fence *)ring->last_copy);
        ring->last_copy = done;
    }
    pthread_mutex_unlock(lock);
    fence_release(&ready->fence);
    return status ? status : ring_add_wait(ring, done);
}

static bool reaches(const Transfer *box, unsigned device, bool carries_source)
{
    return set_has(box->to.reach, device) && (box->pattern_bytes || carries_source || set_has(box->from.reach, device));
}

bool gpu_can_transfer(const Gpu *gpu, const Command *transfer)
{
    return reaches(&transfer->as.transfer, gpu->ordinal, transfer->data_bytes > 0);
}

BarracudaStatus ring_add_transfer(Ring *ring, const Command *transfer)
{
    const Transfer *box = &transfer->as.transfer;
    if (suits_engine(ring->gpu->hsa, box))
        return add_engine_copy(ring, box);
    return add_kernel(ring, box, transfer->data_bytes ? transfer->data : NULL);
}

/* An engine works in order. A copy that some stream has queued there may be waiting for the very caller. */
static bool are_engines_free(Hsa *hsa)
{
    for (const Gpu *gpu = hsa->gpus; gpu < hsa->gpus + hsa->backend.device_count; gpu++)
        for (const Ring *ring = gpu->rings; ring < gpu->rings + STREAM_RINGS; ring++)
            if (ring->last_copy && !hsa_is_passed(&ring->last_copy->fence))
                return false;
    return true;
}

/* The fence is made first. A kernel that nobody could wait for might write to memory that has been freed. */
static BarracudaStatus add_awaited_kernel(Ring *ring, const Transfer *box, GpuFence **done)
{
    GpuFence *marker;
    ring_catch_up(ring);
    BarracudaStatus status = ring_open(ring);
    if (status || (status = gpu_create_fence(ring->gpu, &marker)))
        return status;
    if (!(status = add_kernel(ring, box, NULL)))
        return ring_place_marker(ring, marker, done);
    fence_release(&marker->fence);
    return status;
}

/* Starts a transfer that is in no stream. If the host can do it, it is over at once, and there is no fence. */
static BarracudaStatus start_direct(Gpu *gpu, const Transfer *box, GpuFence **done)
{
    Hsa *hsa = gpu->hsa;
    Ring *ring = &gpu->rings[SERVICE_RING];
    *done = NULL;
    if (box->to.host && (box->pattern_bytes || box->from.host)) {
        transfer_on_host(box);
        return BARRACUDA_OK;
    }
    if (hsa_is_lost())
        return gpu_failure(gpu);
    pthread_mutex_lock(&hsa->transfer_lock);
    bool uses_engine = suits_engine(hsa, box) && are_engines_free(hsa);
    BarracudaStatus status = uses_engine ? start_engine(gpu, box, NULL, done) : BARRACUDA_OK;
    pthread_mutex_unlock(&hsa->transfer_lock);
    if (uses_engine)
        return status;
    pthread_mutex_lock(&gpu->service_lock);
    status = add_awaited_kernel(ring, box, done);
    ring_announce(ring);
    pthread_mutex_unlock(&gpu->service_lock);
    return status;
}

/* Another ring's trap does not stop such a transfer, so what the kernel printed can still be fetched. */
static BarracudaStatus finish_direct(GpuFence **done)
{
    Fence *fence = (Fence *)*done;
    if (!fence)
        return BARRACUDA_OK;
    for (double start = 0; !hsa_is_passed(fence) && !hsa_is_lost();)
        pause_politely(&start);
    BarracudaStatus status = hsa_is_lost() ? hsa_failure(fence->backend, fence->device) : BARRACUDA_OK;
    fence_release(fence);
    *done = NULL;
    return status;
}

/* The GPU that holds a side if it can reach that, or else one that can. */
static Gpu *gpu_for(Hsa *hsa, const TransferSide *side)
{
    return &hsa->gpus[!side->reach || set_has(side->reach, side->device) ? side->device : trailing_zeros(side->reach)];
}

static void advance(TransferSide *side, size_t x, size_t y, size_t z)
{
    size_t offset = x + y * side->row_pitch + z * side->slice_pitch;
    side->address += offset;
    if (side->host)
        side->host += offset;
}

/* A box is cut into pieces that fit a stage: several slices, several rows of one, or part of a row. */
typedef struct {
    const Transfer *box;
    size_t sizes[3], counts[3];
} Cutting;

static Cutting cut(const Transfer *box)
{
    size_t extents[] = {box->width, box->height, box->depth}, room = STAGE_BYTES;
    Cutting cutting = {.box = box};
    for (int axis = 0; axis < 3; axis++) {
        cutting.sizes[axis] = MIN(extents[axis], room);
        cutting.counts[axis] = (extents[axis] - 1) / cutting.sizes[axis] + 1;
        room /= cutting.sizes[axis];
    }
    return cutting;
}

/* Starts to move a piece into its stage, or out of it. */
static BarracudaStatus start_piece(Hsa *hsa, const Cutting *cutting, size_t index, Stages *stages, bool is_leaving,
                                   GpuFence **done)
{
    const size_t *sizes = cutting->sizes, *counts = cutting->counts;
    size_t x = index % counts[0] * sizes[0], y = index / counts[0] % counts[1] * sizes[1];
    size_t z = index / counts[0] / counts[1] * sizes[2];
    char **stage = &stages->bytes[index % STAGE_COUNT];
    BarracudaStatus status = *stage ? BARRACUDA_OK : hsa_allocate_host(hsa, hsa->host_pool, STAGE_BYTES, stage);
    if (status)
        return status;
    Transfer piece = *cutting->box;
    piece.width = MIN(sizes[0], piece.width - x);
    piece.height = MIN(sizes[1], piece.height - y);
    piece.depth = MIN(sizes[2], piece.depth - z);
    TransferSide *real = is_leaving ? &piece.to : &piece.from, *staged = is_leaving ? &piece.from : &piece.to;
    advance(real, x, y, z);
    *staged = (TransferSide){*stage, sizes[0], sizes[0] * sizes[1], .kind = MEMORY_HOST, .host = *stage};
    return start_direct(gpu_for(hsa, real), &piece, done);
}

static BarracudaStatus pass_through(Hsa *hsa, const Transfer *box, Stages *stages)
{
    Cutting cutting = cut(box);
    size_t count = cutting.counts[0] * cutting.counts[1] * cutting.counts[2];
    GpuFence *busy[STAGE_COUNT] = {NULL};
    BarracudaStatus status = BARRACUDA_OK;
    for (size_t i = 0; i <= count && !status; i++) {
        GpuFence **entering = &busy[i % STAGE_COUNT], **leaving = &busy[(i + STAGE_COUNT - 1) % STAGE_COUNT];
        if (i < count && !(status = finish_direct(entering)))
            status = start_piece(hsa, &cutting, i, stages, false, entering);
        if (i && !status && !(status = finish_direct(leaving)))
            status = start_piece(hsa, &cutting, i - 1, stages, true, leaving);
    }
    for (int i = 0; i < STAGE_COUNT; i++) {
        BarracudaStatus failure = finish_direct(&busy[i]);
        status = status ? status : failure;
    }
    return status;
}

static BarracudaStatus transfer_staged(Hsa *hsa, const Transfer *box)
{
    pthread_mutex_lock(&hsa->spares_lock);
    Stages *stages = hsa->spare_stages;
    if (stages)
        hsa->spare_stages = stages->next;
    pthread_mutex_unlock(&hsa->spares_lock);
    if (!stages && !(stages = calloc(1, sizeof *stages)))
        return FAIL_NO_MEMORY();
    BarracudaStatus status = pass_through(hsa, box, stages);
    pthread_mutex_lock(&hsa->spares_lock);
    stages->next = hsa->spare_stages;
    hsa->spare_stages = stages;
    pthread_mutex_unlock(&hsa->spares_lock);
    return status;
}

BarracudaStatus hsa_transfer(Backend *backend, Queue *queue, const Transfer *box)
{
    Hsa *hsa = (Hsa *)backend;
    bool is_for_host = box->to.host && (box->pattern_bytes || box->from.host);
    Gpu *gpu = gpu_for(hsa, box->to.host && !is_for_host ? &box->from : &box->to);
    GpuFence *done;
    (void)queue;
    if (!is_for_host && !reaches(box, gpu->ordinal, false))
        return transfer_staged(hsa, box);
    BarracudaStatus status = start_direct(gpu, box, &done);
    return status ? status : finish_direct(&done);
}
