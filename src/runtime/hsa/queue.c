/* queue.c - a program may have any number of queues, but a GPU has few rings. A queue keeps a ring for as long as it
 * has work there, and then takes any that is idle. */
#include "runtime/hsa/gpu.h"

#include <stdlib.h>

/* ROCr has this much address space for a GPU's scratch. */
#define SCRATCH_APERTURE_BYTES ((uint64_t)4 << 30)

typedef struct {
    Queue queue;
    Ring *ring;
    uint64_t packet_count; /* of that ring, after this queue's last */
} GpuQueue;

Queue *hsa_open_queue(Backend *backend, unsigned device)
{
    GpuQueue *queue = malloc(sizeof *queue);
    if (queue)
        *queue = (GpuQueue){{backend, device}, NULL, 0};
    return (Queue *)queue;
}

void hsa_close_queue(Queue *queue)
{
    free(queue);
}

/* Only a marker can show that a ring has become idle. */
static bool is_idle(Ring *ring)
{
    ring_catch_up(ring);
    uint64_t marked = ring->oldest ? ring->newest->packet_count : ring->finished;
    if (marked != ring->written && !ring_add_marker(ring, NULL))
        ring_announce(ring);
    return ring->finished == ring->written;
}

static Ring *ring_for(Gpu *gpu, const GpuQueue *queue)
{
    Ring *own = queue->ring;
    if (own && own->user != queue)
        ring_catch_up(own);
    if (own && (own->user == queue || own->finished < queue->packet_count))
        return own;
    for (Ring *ring = gpu->rings; ring < gpu->rings + STREAM_RINGS; ring++)
        if (is_idle(ring))
            return ring;
    return &gpu->rings[gpu->next_shared++ % STREAM_RINGS];
}

static BarracudaStatus add_launch(Ring *ring, Command *launch)
{
    return launch->steering.steer ? ring_add_call(ring, launch) : ring_add_launch(ring, launch);
}

static BarracudaStatus follow(Ring *ring, Ring *earlier)
{
    GpuFence *fence;
    BarracudaStatus status = ring_add_marker(earlier, &fence);
    if (status)
        return status;
    ring_announce(earlier);
    status = ring_add_wait(ring, fence);
    fence_release(&fence->fence);
    return status;
}

/* Short of scratch, ROCr would run fewer waves at once, and those would wait for the rest for ever. Its own kind of
 * queue for cooperative kernels does not, but that has no callback of ours: there a trap would hang or abort. */
static BarracudaStatus check_scratch(Gpu *gpu, const Dispatch *dispatch)
{
    uint64_t block = (uint64_t)dispatch->block[0] * dispatch->block[1] * dispatch->block[2];
    uint64_t blocks = (uint64_t)dispatch->grid[0] * dispatch->grid[1] * dispatch->grid[2] / block;
    uint64_t needed = blocks * align_up(block, WAVE_LANES) * dispatch->scratch_bytes;
    if (!needed || needed <= MIN(SCRATCH_APERTURE_BYTES / 2, hsa_available_bytes(&gpu->hsa->backend, gpu->ordinal)))
        return BARRACUDA_OK;
    return FAIL(BARRACUDA_OUT_OF_RESOURCES,
                "there is no room for the stacks of all the threads of a cooperative kernel");
}

static BarracudaStatus add_cooperative(Ring *ring, Command *launch)
{
    Ring *turns = &ring->gpu->rings[COOPERATIVE_RING];
    BarracudaStatus status = check_scratch(ring->gpu, &launch->as.dispatch);
    if (status || (status = ring_open(turns)) || (status = follow(turns, ring)) || (status = add_launch(turns, launch)))
        return status;
    return follow(ring, turns);
}

static BarracudaStatus add_command(Ring *ring, Command *command)
{
    if (command->kind == COMMAND_LAUNCH)
        return command->as.dispatch.is_cooperative ? add_cooperative(ring, command) : add_launch(ring, command);
    if (command->kind == COMMAND_TRANSFER && gpu_can_transfer(ring->gpu, command))
        return ring_add_transfer(ring, command);
    return ring_add_call(ring, command);
}

static BarracudaStatus add_wait(Ring *ring, Fence *fence)
{
    Gpu *gpu = ring->gpu;
    if (fence->device != gpu->ordinal)
        __atomic_or_fetch(&gpu->awaited, 1U << fence->device, __ATOMIC_SEQ_CST);
    BarracudaStatus status = hsa_failure(fence->backend, fence->device);
    return status ? status : ring_add_wait(ring, (GpuFence *)fence);
}

BarracudaStatus hsa_submit(Queue *target, const Submission *submission)
{
    GpuQueue *queue = (GpuQueue *)target;
    Gpu *gpu = &((Hsa *)target->backend)->gpus[target->device];
    GpuFence *marker = NULL;
    BarracudaStatus status = gpu_failure(gpu);
    if (status)
        return status;
    pthread_mutex_lock(&gpu->lock);
    Ring *ring = ring_for(gpu, queue);
    status = ring_open(ring);
    if (!status && submission->wait)
        status = add_wait(ring, submission->wait);
    for (size_t i = 0; i < submission->count && !status; i++)
        status = add_command(ring, submission->commands[i]);
    if (!status && submission->signal && !(status = ring_add_marker(ring, &marker)))
        *submission->signal = &marker->fence;
    ring_announce(ring);
    ring->user = queue;
    queue->ring = ring;
    queue->packet_count = ring->written;
    pthread_mutex_unlock(&gpu->lock);
    return status;
}

void hsa_stop(Backend *backend, unsigned device)
{
    static void (*const steps[])(Ring *) = {ring_abandon, ring_pass_markers, ring_close};
    Hsa *hsa = (Hsa *)backend;
    Gpu *gpu = &hsa->gpus[device];
    for (unsigned other = 0; other < backend->device_count; other++)
        __atomic_and_fetch(&hsa->gpus[other].awaited, other == device ? 0 : ~(1U << device), __ATOMIC_SEQ_CST);
    gpu_note_failure(ROCR_STATUS_ERROR_OUT_OF_RESOURCES, NULL, gpu);
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (Ring *ring = gpu->rings; ring < gpu->rings + RING_COUNT; ring++)
            steps[step](ring);
    __atomic_store_n(&gpu->failure, 0, __ATOMIC_RELEASE);
}
