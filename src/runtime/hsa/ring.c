/* ring.c - writing packets, and keeping what they point to until the GPU has finished with it. */
#include "runtime/hsa/gpu.h"

#include <stdlib.h>

enum { RING_PACKETS = 16384, PACKET_WORDS = 16, MAX_UNMARKED_HOLDS = 64 };
enum { CHUNK_BYTES = 1 << 20, MAX_CHUNKS = 64, KERNARG_ALIGNMENT = 64 };

typedef struct Hold {
    struct Hold *next;
    GpuFence *fence;
} Hold;

typedef struct Chunk {
    struct Chunk *next;
    char *bytes;
} Chunk;

static const HsaApi *api_of(const Ring *ring)
{
    return &ring->gpu->hsa->api;
}

BarracudaStatus ring_open(Ring *ring)
{
    Gpu *gpu = ring->gpu;
    HsaQueue *queue;
    if (ring->queue)
        return BARRACUDA_OK;
    BarracudaStatus status = ROCR_CALL(api_of(ring), queue_create, gpu->agent, RING_PACKETS, ROCR_QUEUE_TYPE_MULTI,
                                       gpu_note_failure, gpu, UINT32_MAX, UINT32_MAX, &queue);
    if (status)
        return status;
    ring->queue = queue;
    ring->needs_acquire = true;
    return ROCR_CALL(api_of(ring), amd_profiling_set_profiler_enabled, queue, 1);
}

static void give_up(Ring *ring, Belongings belongings)
{
    for (Hold *hold = belongings.holds, *next; hold; hold = next) {
        next = hold->next;
        fence_release(&hold->fence->fence);
        free(hold);
    }
    for (Chunk *chunk = belongings.chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        chunk->next = ring->spare_chunks;
        ring->spare_chunks = chunk;
    }
}

void ring_catch_up(Ring *ring)
{
    for (GpuFence *marker; (marker = ring->oldest) && hsa_is_passed(&marker->fence);) {
        ring->oldest = marker->next;
        ring->finished = marker->packet_count;
        give_up(ring, marker->earlier);
        fence_release(&marker->fence);
    }
}

/* A copy engine serves the whole process, and would wait for our markers for ever. */
static void end_copies(Ring *ring)
{
    pthread_mutex_t *lock = &ring->gpu->hsa->transfer_lock;
    pthread_mutex_lock(lock);
    Fence *copy = (Fence *)ring->last_copy;
    ring->last_copy = NULL;
    pthread_mutex_unlock(lock);
    for (double start = 0; copy && !hsa_is_passed(copy) && !hsa_is_lost();)
        pause_politely(&start);
    fence_release(copy);
}

void ring_close(Ring *ring)
{
    end_copies(ring);
    ring_end_calls(ring);
    ring_catch_up(ring);
    give_up(ring, ring->latest);
    give_up(ring, (Belongings){NULL, ring->chunk});
    for (Chunk *chunk = ring->spare_chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        api_of(ring)->amd_memory_pool_free(chunk->bytes);
        free(chunk);
    }
    ring->queue = NULL;
    ring->written = ring->announced = ring->finished = ring->room_until = 0;
    ring->chunk = ring->spare_chunks = NULL;
    ring->chunk_count = ring->hold_count = 0;
    ring->latest = (Belongings){NULL, NULL};
    ring->user = NULL;
}

void ring_abandon(Ring *ring)
{
    if (ring->queue && !hsa_is_lost())
        api_of(ring)->queue_destroy(ring->queue);
}

void ring_pass_markers(Ring *ring)
{
    for (GpuFence *marker = ring->oldest; marker; marker = marker->next)
        gpu_pass_fence(marker);
}

void ring_announce(Ring *ring)
{
    if (ring->announced == ring->written)
        return;
    ring->announced = ring->written;
    api_of(ring)->queue_store_write_index_screlease(ring->queue, ring->written);
    api_of(ring)->signal_store_screlease(ring->queue->doorbell, (int64_t)ring->written - 1);
}

static BarracudaStatus wait_for_gpu(Ring *ring, double *start)
{
    ring_announce(ring);
    pause_politely(start);
    return gpu_failure(ring->gpu);
}

static uint16_t header_for(unsigned type, unsigned acquire_scope, unsigned release_scope)
{
    return (uint16_t)(type | 1 << ROCR_PACKET_HEADER_BARRIER |
                      acquire_scope << ROCR_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      release_scope << ROCR_PACKET_HEADER_SCRELEASE_FENCE_SCOPE);
}

static BarracudaStatus write_packet(Ring *ring, const void *packet)
{
    for (double start = 0; ring->written >= ring->room_until;) {
        ring->room_until = api_of(ring)->queue_load_read_index_scacquire(ring->queue) + RING_PACKETS - 1;
        BarracudaStatus status = ring->written >= ring->room_until ? wait_for_gpu(ring, &start) : BARRACUDA_OK;
        if (status)
            return status;
    }
    /* The GPU may take the packet as soon as its first word is valid. */
    uint32_t *slot = (uint32_t *)ring->queue->ring + ring->written++ % RING_PACKETS * PACKET_WORDS, first;
    memcpy(&first, packet, sizeof first);
    memcpy(slot + 1, (const char *)packet + sizeof first, (PACKET_WORDS - 1) * sizeof first);
    __atomic_store_n(slot, first, __ATOMIC_RELEASE);
    return BARRACUDA_OK;
}

BarracudaStatus ring_add_dispatch(Ring *ring, const Dispatch *dispatch, const char *kernarg)
{
    unsigned acquire_scope = ring->needs_acquire ? ROCR_FENCE_SCOPE_SYSTEM : ROCR_FENCE_SCOPE_AGENT;
    DispatchPacket packet = {.header =
                                 header_for(ROCR_PACKET_TYPE_KERNEL_DISPATCH, acquire_scope, ROCR_FENCE_SCOPE_AGENT),
                             .dimensions = (uint16_t)dispatch->dimensions,
                             .scratch_bytes = dispatch->scratch_bytes,
                             .lds_bytes = dispatch->lds_bytes,
                             .descriptor = dispatch->descriptor,
                             .kernarg = (uintptr_t)kernarg};
    for (int axis = 0; axis < 3; axis++) {
        packet.group_size[axis] = (uint16_t)dispatch->block[axis];
        packet.grid_size[axis] = dispatch->grid[axis];
    }
    ring->needs_acquire = false;
    return write_packet(ring, &packet);
}

BarracudaStatus ring_add_marker(Ring *ring, GpuFence **fence)
{
    GpuFence *marker;
    ring_catch_up(ring);
    BarracudaStatus status = gpu_create_fence(ring->gpu, &marker);
    return status ? status : ring_place_marker(ring, marker, fence);
}

BarracudaStatus ring_place_marker(Ring *ring, GpuFence *marker, GpuFence **fence)
{
    HsaBarrier packet = {.header = header_for(ROCR_PACKET_TYPE_BARRIER_AND, 0, ROCR_FENCE_SCOPE_SYSTEM),
                         .completion_signal = marker->signal};
    BarracudaStatus status = write_packet(ring, &packet);
    if (status) {
        fence_release(&marker->fence);
        return status;
    }
    marker->ring = ring;
    marker->packet_count = ring->written;
    marker->earlier = ring->latest;
    *(ring->oldest ? &ring->newest->next : &ring->oldest) = marker;
    ring->newest = marker;
    ring->latest = (Belongings){NULL, NULL};
    ring->hold_count = 0;
    ring->needs_acquire = true;
    if (fence)
        *fence = (GpuFence *)fence_retain(&marker->fence);
    return BARRACUDA_OK;
}

BarracudaStatus ring_hold(Ring *ring, GpuFence *fence)
{
    Hold *hold = malloc(sizeof *hold);
    if (!hold)
        return FAIL_NO_MEMORY();
    *hold = (Hold){ring->latest.holds, (GpuFence *)fence_retain(&fence->fence)};
    ring->latest.holds = hold;
    ring->hold_count++;
    return BARRACUDA_OK;
}

BarracudaStatus ring_add_wait(Ring *ring, GpuFence *fence)
{
    ring->needs_acquire = true;
    if (fence->ring == ring || hsa_is_passed(&fence->fence))
        return BARRACUDA_OK;
    HsaBarrier packet = {.header = header_for(ROCR_PACKET_TYPE_BARRIER_AND, 0, 0), .waits = {fence->signal}};
    BarracudaStatus status = ring_hold(ring, fence);
    if (status || (status = write_packet(ring, &packet)))
        return status;
    return ring->hold_count < MAX_UNMARKED_HOLDS ? BARRACUDA_OK : ring_add_marker(ring, NULL);
}

static BarracudaStatus add_chunk(Ring *ring)
{
    Chunk *chunk = calloc(1, sizeof *chunk);
    Hsa *hsa = ring->gpu->hsa;
    BarracudaStatus status =
        chunk ? hsa_allocate_host(hsa, hsa->kernarg_pool, CHUNK_BYTES, &chunk->bytes) : FAIL_NO_MEMORY();
    if (status) {
        free(chunk);
        return status;
    }
    ring->spare_chunks = chunk;
    ring->chunk_count++;
    return BARRACUDA_OK;
}

/* The full chunk comes back when the GPU passes a marker after it. The host does not wait for that until it must. */
static BarracudaStatus change_chunk(Ring *ring)
{
    BarracudaStatus status = BARRACUDA_OK;
    if (ring->chunk) {
        ring->chunk->next = ring->latest.chunks;
        ring->latest.chunks = ring->chunk;
        ring->chunk = NULL;
        status = ring_add_marker(ring, NULL);
    }
    for (double start = 0; !status && !ring->spare_chunks; ring_catch_up(ring))
        status = ring->chunk_count < MAX_CHUNKS ? add_chunk(ring) : wait_for_gpu(ring, &start);
    if (status)
        return status;
    ring->chunk = ring->spare_chunks;
    ring->spare_chunks = ring->chunk->next;
    ring->chunk->next = NULL;
    ring->chunk_used = 0;
    return BARRACUDA_OK;
}

BarracudaStatus ring_take_bytes(Ring *ring, size_t size, char **bytes)
{
    bool fits = ring->chunk && ring->chunk_used + size + KERNARG_PADDING <= CHUNK_BYTES;
    BarracudaStatus status = fits ? BARRACUDA_OK : change_chunk(ring);
    if (status)
        return status;
    *bytes = ring->chunk->bytes + ring->chunk_used;
    ring->chunk_used += align_up(size, KERNARG_ALIGNMENT);
    return BARRACUDA_OK;
}

BarracudaStatus ring_add_launch(Ring *ring, const Command *launch)
{
    char *kernarg;
    BarracudaStatus status = ring_take_bytes(ring, launch->data_bytes, &kernarg);
    return status ? status
                  : ring_add_dispatch(ring, &launch->as.dispatch, memcpy(kernarg, launch->data, launch->data_bytes));
}
