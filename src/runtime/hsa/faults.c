/* faults.c - what ROCr reports of failed kernels.
 *
 * A trap or an illegal instruction stops one queue, and a new one works. After a page fault or a reset of the GPU, the
 * driver runs none of this process's queues ever again, and destroying one would not return. */
#include "runtime/hsa/gpu.h"

#include <inttypes.h>

#define FOR_GOOD "; the driver lets this process use no GPU again"

typedef enum { LOSS_NONE, LOSS_BY_PAGE_FAULT, LOSS_BY_RESET } Loss;

/* Both are atomic. They outlive every backend, as the loss does. */
static Loss loss;
static uint64_t fault_address;

/* ROCr aborts the process unless a handler takes the event. */
static HsaStatus note_system_event(const HsaEvent *event, void *data)
{
    (void)data;
    bool is_page_fault = event->type == ROCR_AMD_GPU_MEMORY_FAULT_EVENT;
    if (!is_page_fault && event->type != ROCR_AMD_GPU_HW_EXCEPTION_EVENT)
        return ROCR_STATUS_ERROR_EXCEPTION;
    if (is_page_fault)
        __atomic_store_n(&fault_address, event->address, __ATOMIC_RELAXED);
    __atomic_store_n(&loss, is_page_fault ? LOSS_BY_PAGE_FAULT : LOSS_BY_RESET, __ATOMIC_RELEASE);
    return 0;
}

void hsa_watch_for_faults(const HsaApi *api)
{
    /* Older versions take only one handler, so this fails harmlessly for a second backend. */
    api->amd_register_system_event_handler(note_system_event, NULL);
}

bool hsa_is_lost(void)
{
    return __atomic_load_n(&loss, __ATOMIC_ACQUIRE) != LOSS_NONE;
}

static void fail(Gpu *gpu, HsaStatus status)
{
    HsaStatus none = 0;
    __atomic_compare_exchange_n(&gpu->failure, &none, status, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

/* A GPU that waits for this one's fences would otherwise wait for ever. */
void gpu_note_failure(HsaStatus status, HsaQueue *queue, void *data)
{
    Gpu *gpu = data;
    Hsa *hsa = gpu->hsa;
    (void)queue;
    fail(gpu, status);
    for (Gpu *other = hsa->gpus; other < hsa->gpus + hsa->backend.device_count; other++)
        if (set_has(__atomic_load_n(&other->awaited, __ATOMIC_SEQ_CST), gpu->ordinal) &&
            !__atomic_load_n(&other->failure, __ATOMIC_RELAXED))
            gpu_note_failure(status, NULL, other);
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

BarracudaStatus hsa_failure(Backend *backend, unsigned device)
{
    Loss cause = __atomic_load_n(&loss, __ATOMIC_ACQUIRE);
    if (cause == LOSS_BY_PAGE_FAULT)
        return FAIL(BARRACUDA_ILLEGAL_ADDRESS, "a kernel used the address %#" PRIx64 ", which is not mapped" FOR_GOOD,
                    __atomic_load_n(&fault_address, __ATOMIC_RELAXED));
    if (cause == LOSS_BY_RESET)
        return FAIL(BARRACUDA_LAUNCH_FAILED, "the GPU was reset, after a hang or a memory error" FOR_GOOD);
    Hsa *hsa = (Hsa *)backend;
    HsaStatus error = __atomic_load_n(&hsa->gpus[device].failure, __ATOMIC_ACQUIRE);
    return error && hsa_api_check(&hsa->api, error, "a kernel") ? status_for(error) : BARRACUDA_OK;
}
