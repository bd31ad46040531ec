/* Dispatching kernels through HSA queues. A queue that meets a fault stops without a signal, so waits look up often. */
#include "runtime/hsa/gpu.h"

#include <inttypes.h>
#include <sched.h>

enum { QUEUE_PACKETS = 128, KERNARG_ALIGNMENT = 256, KERNARG_POOL_BYTES = 128 << 10, CHECKS_PER_SECOND = 100 };

enum {
    DISPATCH_HEADER = ROCR_PACKET_TYPE_KERNEL_DISPATCH | 1 << ROCR_PACKET_HEADER_BARRIER |
                      ROCR_FENCE_SCOPE_SYSTEM << ROCR_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                      ROCR_FENCE_SCOPE_SYSTEM << ROCR_PACKET_HEADER_SCRELEASE_FENCE_SCOPE
};

/* ROCr aborts the process on a page fault unless a handler takes it. A handler cannot be removed, so what it writes
 * outlives every device. */
static struct {
    pthread_mutex_t lock;
    unsigned long count;
    uint64_t address;
} page_faults = {PTHREAD_MUTEX_INITIALIZER, 0, 0};

static HsaStatus note_system_event(const HsaEvent *event, void *data)
{
    (void)data;
    if (event->type != ROCR_AMD_GPU_MEMORY_FAULT_EVENT)
        return ROCR_STATUS_ERROR_EXCEPTION;
    pthread_mutex_lock(&page_faults.lock);
    page_faults.count++;
    page_faults.address = event->address;
    pthread_mutex_unlock(&page_faults.lock);
    return 0;
}

static void note_queue_error(HsaStatus status, HsaQueue *queue, void *data)
{
    Gpu *gpu = data;
    (void)queue;
    pthread_mutex_lock(&gpu->lock);
    if (!gpu->queue_error)
        gpu->queue_error = status;
    pthread_mutex_unlock(&gpu->lock);
}

void gpu_open_queues(Gpu *gpu)
{
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_cond_init(&gpu->queue_freed, NULL);
    pthread_mutex_lock(&page_faults.lock);
    gpu->earlier_page_faults = page_faults.count;
    pthread_mutex_unlock(&page_faults.lock);
    /* Older versions take only one handler, so this fails harmlessly for a second device. */
    gpu->api.amd_register_system_event_handler(note_system_event, NULL);
}

/* Destroying a queue also ends the kernels that it is running. */
static void destroy_queue(Gpu *gpu, GpuQueue *queue)
{
    if (queue->queue)
        gpu->api.queue_destroy(queue->queue);
    if (queue->unfinished.handle)
        gpu->api.signal_destroy(queue->unfinished);
    if (queue->kernargs)
        gpu->api.amd_memory_pool_free(queue->kernargs);
    queue->queue = NULL;
    queue->unfinished.handle = 0;
    queue->kernargs = NULL;
}

void gpu_close_queues(Gpu *gpu)
{
    for (size_t i = 0; i < COUNT_OF(gpu->queues); i++)
        destroy_queue(gpu, &gpu->queues[i]);
    pthread_cond_destroy(&gpu->queue_freed);
    pthread_mutex_destroy(&gpu->lock);
}

static BarracudaStatus create_queue(Gpu *gpu, GpuQueue *queue)
{
    BarracudaStatus status = gpu_allocate_host(gpu, gpu->kernarg_pool, KERNARG_POOL_BYTES, &queue->kernargs);
    if (status || (status = ROCR_CALL(&gpu->api, signal_create, 0, 0, NULL, &queue->unfinished)))
        return status;
    return ROCR_CALL(&gpu->api, queue_create, gpu->agent, QUEUE_PACKETS, ROCR_QUEUE_TYPE_MULTI, note_queue_error, gpu,
                     UINT32_MAX, UINT32_MAX, &queue->queue);
}

static GpuQueue *take_queue(Gpu *gpu)
{
    size_t index = 0;
    pthread_mutex_lock(&gpu->lock);
    while (gpu->queues[index].is_taken) {
        index = (index + 1) % COUNT_OF(gpu->queues);
        if (!index)
            pthread_cond_wait(&gpu->queue_freed, &gpu->lock);
    }
    gpu->queues[index].is_taken = true;
    pthread_mutex_unlock(&gpu->lock);
    return &gpu->queues[index];
}

static void give_back_queue(Gpu *gpu, GpuQueue *queue)
{
    pthread_mutex_lock(&gpu->lock);
    queue->is_taken = false;
    pthread_cond_signal(&gpu->queue_freed);
    pthread_mutex_unlock(&gpu->lock);
}

static BarracudaStatus status_for(HsaStatus error)
{
    switch (error) {
    case ROCR_STATUS_ERROR_MEMORY_APERTURE_VIOLATION:
    case ROCR_STATUS_ERROR_MEMORY_FAULT: return BARRACUDA_ILLEGAL_ADDRESS;
    case ROCR_STATUS_ERROR_ILLEGAL_INSTRUCTION: return BARRACUDA_ILLEGAL_INSTRUCTION;
    case ROCR_STATUS_ERROR_EXCEPTION: return BARRACUDA_TRAP;
    default: return BARRACUDA_LAUNCH_FAILED;
    }
}

static BarracudaStatus check_health(Gpu *gpu)
{
    pthread_mutex_lock(&page_faults.lock);
    bool has_faulted = page_faults.count != gpu->earlier_page_faults;
    uint64_t address = page_faults.address;
    pthread_mutex_unlock(&page_faults.lock);
    if (has_faulted)
        return FAIL(BARRACUDA_ILLEGAL_ADDRESS, "a kernel used the address %#" PRIx64 ", which is not mapped", address);
    pthread_mutex_lock(&gpu->lock);
    HsaStatus error = gpu->queue_error;
    bool is_cancelled = gpu->is_cancelled;
    pthread_mutex_unlock(&gpu->lock);
    if (hsa_api_check(&gpu->api, error, "a kernel"))
        return status_for(error);
    return is_cancelled ? FAIL(BARRACUDA_LAUNCH_FAILED, "the launch was abandoned") : BARRACUDA_OK;
}

static BarracudaStatus send(Gpu *gpu, GpuQueue *queue, const Dispatch *dispatch, char *kernarg)
{
    DispatchPacket packet = {.scratch_bytes = dispatch->scratch_bytes,
                             .lds_bytes = dispatch->lds_bytes,
                             .descriptor = dispatch->descriptor,
                             .kernarg = (uintptr_t)kernarg,
                             .completion_signal = queue->unfinished.handle};
    for (int axis = 0; axis < 3; axis++) {
        packet.group_size[axis] = (uint16_t)dispatch->block[axis];
        packet.grid_size[axis] = dispatch->grid[axis];
    }
    memcpy(kernarg, dispatch->kernarg, dispatch->kernarg_bytes);
    uint64_t index = gpu->api.queue_add_write_index_relaxed(queue->queue, 1);
    while (index - gpu->api.queue_load_read_index_scacquire(queue->queue) >= queue->queue->size) {
        BarracudaStatus status = check_health(gpu);
        if (status)
            return status;
        sched_yield();
    }
    /* The GPU may take the packet as soon as its first word is valid. */
    uint32_t *slot = (uint32_t *)queue->queue->ring + index % queue->queue->size * (sizeof packet / sizeof *slot);
    memcpy(slot + 1, (char *)&packet + sizeof *slot, sizeof packet - sizeof *slot);
    __atomic_store_n(slot, DISPATCH_HEADER | dispatch->dimensions << 16, __ATOMIC_RELEASE);
    gpu->api.signal_store_screlease(queue->queue->doorbell, (int64_t)index);
    return BARRACUDA_OK;
}

static size_t kernarg_room(const Dispatch *dispatch)
{
    return align_up(dispatch->kernarg_bytes + KERNARG_PADDING, KERNARG_ALIGNMENT);
}

/* Runs as many dispatches as have room for their arguments, and moves `*next` past them. */
static BarracudaStatus run_some(Gpu *gpu, GpuQueue *queue, const Dispatch **next)
{
    int64_t count = 0;
    size_t used = 0;
    for (const Dispatch *dispatch = *next; dispatch; dispatch = dispatch->next) {
        used += kernarg_room(dispatch);
        count += used <= KERNARG_POOL_BYTES;
    }
    gpu->api.signal_store_screlease(queue->unfinished, count);
    BarracudaStatus status = check_health(gpu);
    for (used = 0; count && *next && !status; count--, *next = (*next)->next) {
        status = send(gpu, queue, *next, queue->kernargs + used);
        used += kernarg_room(*next);
    }
    uint64_t patience = gpu->ticks_per_second / CHECKS_PER_SECOND;
    for (bool is_done = false; !is_done && !status; status = check_health(gpu))
        is_done = gpu->api.signal_wait_scacquire(queue->unfinished, ROCR_SIGNAL_CONDITION_LT, 1, patience,
                                                 ROCR_WAIT_STATE_BLOCKED) < 1;
    return status;
}

BarracudaStatus gpu_run(Backend *backend, const Dispatch *first)
{
    Gpu *gpu = (Gpu *)backend;
    GpuQueue *queue = take_queue(gpu);
    BarracudaStatus status = queue->queue ? BARRACUDA_OK : create_queue(gpu, queue);
    while (first && !status)
        status = run_some(gpu, queue, &first);
    if (status)
        destroy_queue(gpu, queue);
    give_back_queue(gpu, queue);
    return status;
}

void gpu_cancel(Backend *backend)
{
    Gpu *gpu = (Gpu *)backend;
    pthread_mutex_lock(&gpu->lock);
    gpu->is_cancelled = true;
    pthread_mutex_unlock(&gpu->lock);
}
