/* hsa_gpu.h - a GPU that ROCr drives: what hsa_backend.c and hsa_queue.c share. */
#ifndef BARRACUDA_RUNTIME_HSA_GPU_H
#define BARRACUDA_RUNTIME_HSA_GPU_H
#include "runtime/hsa/api.h"
#include "runtime/loader/backend.h"

#include <pthread.h>

enum { MAX_GPU_QUEUES = 8 };

typedef struct Gpu Gpu;

/* A run has a queue to itself. */
typedef struct {
    HsaQueue *queue;      /* NULL until first used */
    HsaHandle unfinished; /* a signal that counts dispatches */
    char *kernargs;
    bool is_taken;
} GpuQueue;

struct Gpu {
    Backend backend;
    HsaApi api;
    HsaHandle agent, device_pool, host_pool, kernarg_pool;
    const Processor *processor;
    BarracudaDeviceInfo info;
    uint32_t profile;
    uint64_t ticks_per_second;
    unsigned long earlier_page_faults;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t queue_freed;
    GpuQueue queues[MAX_GPU_QUEUES];
    HsaStatus queue_error;
    bool is_cancelled;
};

/* Allocates host memory that the GPU may use. */
BarracudaStatus gpu_allocate_host(Gpu *gpu, HsaHandle pool, size_t size, char **address);

void gpu_open_queues(Gpu *gpu);
void gpu_close_queues(Gpu *gpu);
BarracudaStatus gpu_run(Backend *backend, const Dispatch *first);
void gpu_cancel(Backend *backend);
#endif
