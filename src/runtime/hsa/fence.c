/* fence.c - fences are reused, since making a signal takes ROCr a lock and at times a call of the driver. */
#include "runtime/hsa/gpu.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

#define EAGER_SECONDS 1e-3
#define LONGEST_PAUSE_SECONDS 1e-3
/* A pause is this part of the time so far, which bounds how much it adds. */
#define PAUSE_SHARE (1.0 / 32)

static Hsa *hsa_of(const Fence *fence)
{
    return (Hsa *)fence->backend;
}

BarracudaStatus gpu_create_fence(Gpu *gpu, GpuFence **created)
{
    Hsa *hsa = gpu->hsa;
    HsaHandle signal;
    pthread_mutex_lock(&hsa->spares_lock);
    GpuFence *fence = hsa->spare_fences;
    if (fence)
        hsa->spare_fences = fence->next;
    pthread_mutex_unlock(&hsa->spares_lock);
    if (fence) {
        signal = fence->signal;
        hsa->api.signal_store_screlease(signal, 1);
    } else {
        if (!(fence = malloc(sizeof *fence)))
            return FAIL_NO_MEMORY();
        BarracudaStatus status =
            ROCR_CALL(&hsa->api, amd_signal_create, 1, 0, NULL, ROCR_AMD_SIGNAL_AMD_GPU_ONLY, &signal);
        if (status) {
            free(fence);
            return status;
        }
    }
    *fence = (GpuFence){.fence = {&hsa->backend, gpu->ordinal, 1}, .signal = signal};
    *created = fence;
    return BARRACUDA_OK;
}

void hsa_free_fence(Fence *fence)
{
    Hsa *hsa = hsa_of(fence);
    pthread_mutex_lock(&hsa->spares_lock);
    ((GpuFence *)fence)->next = hsa->spare_fences;
    hsa->spare_fences = (GpuFence *)fence;
    pthread_mutex_unlock(&hsa->spares_lock);
}

void hsa_free_spare_fences(Hsa *hsa)
{
    for (GpuFence *fence = hsa->spare_fences, *next; fence; fence = next) {
        next = fence->next;
        hsa->api.signal_destroy(fence->signal);
        free(fence);
    }
}

void gpu_pass_fence(GpuFence *fence)
{
    hsa_of(&fence->fence)->api.signal_store_screlease(fence->signal, 0);
}

bool hsa_is_passed(Fence *fence)
{
    return hsa_of(fence)->api.signal_load_scacquire(((GpuFence *)fence)->signal) < 1;
}

void pause_politely(double *start)
{
    double now = backend_seconds();
    if (*start == 0)
        *start = now;
    double pause = MIN((now - *start) * PAUSE_SHARE, LONGEST_PAUSE_SECONDS);
    if (now - *start < EAGER_SECONDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){0, (long)(pause * 1e9)}, NULL);
}

void hsa_wait(Fence *fence)
{
    double start = 0;
    while (!hsa_is_passed(fence) && !hsa_failure(fence->backend, fence->device))
        pause_politely(&start);
}

/* ROCr turns the GPU's clock into the system's by a ratio that it keeps refining, so the first answer is kept. */
double hsa_time_of(Fence *passed)
{
    Hsa *hsa = hsa_of(passed);
    GpuFence *fence = (GpuFence *)passed;
    HsaTimes times = {0, 0};
    uint64_t ticks = __atomic_load_n(&fence->ticks, __ATOMIC_RELAXED);
    if (!ticks && !hsa->api.amd_profiling_get_dispatch_time(hsa->agents[passed->device], fence->signal, &times) &&
        __atomic_compare_exchange_n(&fence->ticks, &ticks, times.end, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        ticks = times.end;
    return (double)ticks / (double)hsa->ticks_per_second;
}
