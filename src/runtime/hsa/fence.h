/* fence.h - a fence is an HSA signal that goes from 1 to 0.
 *
 * No signal raises an interrupt. The host looks at it instead: without a pause at first, as CUDA does, and then ever
 * more seldom. It has to look up anyway, because a queue that meets a fault stops without a signal. */
#ifndef BARRACUDA_RUNTIME_HSA_FENCE_H
#define BARRACUDA_RUNTIME_HSA_FENCE_H
#include "runtime/hsa/api.h"
#include "runtime/loader/backend.h"

typedef struct Hsa Hsa;
typedef struct Gpu Gpu;
typedef struct Ring Ring;

/* What a ring's packets use, which must stay until the GPU is past them. */
typedef struct {
    struct Hold *holds;
    struct Chunk *chunks;
} Belongings;

typedef struct GpuFence {
    Fence fence;
    HsaHandle signal;
    uint64_t ticks; /* when it was passed; 0 until someone asks; atomic */

    /* For a fence that a ring passes. */
    const Ring *ring;
    uint64_t packet_count; /* up to and including its own */
    Belongings earlier;    /* of the packets since the fence before */
    struct GpuFence *next; /* in its ring, or among the spare ones */
} GpuFence;

BarracudaStatus gpu_create_fence(Gpu *gpu, GpuFence **created);
/* Passes it from the host. */
void gpu_pass_fence(GpuFence *fence);
void hsa_free_spare_fences(Hsa *hsa);

bool hsa_is_passed(Fence *fence);
void hsa_wait(Fence *fence);
double hsa_time_of(Fence *passed);
void hsa_free_fence(Fence *fence);

/* For a loop that looks until something happens. `*start` is 0 before the first pause. */
void pause_politely(double *start);
#endif
