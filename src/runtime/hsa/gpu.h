/* gpu.h - the GPUs that ROCr drives, as a backend: what the files of this folder share. */
#ifndef BARRACUDA_RUNTIME_HSA_GPU_H
#define BARRACUDA_RUNTIME_HSA_GPU_H
#include "runtime/hsa/ring.h"

/* Streams share these when more of them are busy at once. */
enum { STREAM_RINGS = 8 };
/* Cooperative kernels have one ring, so they take turns. The last is for transfers that must not wait for a stream. */
enum { COOPERATIVE_RING = STREAM_RINGS, SERVICE_RING, RING_COUNT };

typedef struct {
    Hsaco object;
    void *image; /* NULL until first needed; atomic */
    uint64_t descriptor;
} TransferKernel;

struct Gpu {
    Hsa *hsa;
    unsigned ordinal;
    HsaHandle agent, pool;
    const Processor *processor;
    uint32_t profile;
    TransferKernel transfer_kernel;

    pthread_mutex_t lock, service_lock; /* the second guards SERVICE_RING, and the first the others */
    Ring rings[RING_COUNT];
    unsigned next_shared;

    /* These two are atomic. */
    HsaStatus failure;
    DeviceSet awaited; /* the other GPUs whose fences it has waited for, and whose failures it must share */
};

/* Small blocks of one size, cut from larger ones. */
typedef struct {
    char **free, **slabs;
    size_t free_count, slab_count;
} SizeClass;

enum { SIZE_CLASSES = 9 };

typedef struct Stages Stages;

struct Hsa {
    Backend backend;
    HsaApi api;
    HsaHandle cpu, host_pool, kernarg_pool;
    HsaHandle agents[MAX_DEVICES];
    Gpu gpus[MAX_DEVICES];
    uint64_t ticks_per_second;
    bool has_svm; /* the driver can map any of the host's pages in place, and move them */
    SizeClass small_pinned[SIZE_CLASSES], small_managed[SIZE_CLASSES];

    pthread_mutex_t spares_lock; /* guards the next two */
    GpuFence *spare_fences;
    Stages *spare_stages;
    pthread_mutex_t transfer_lock; /* held to load a transfer kernel, and to give a copy engine work */
};

/* code.c */
BarracudaStatus hsa_load(Backend *backend, unsigned device, const Hsaco *object, void **handle);
void hsa_unload(Backend *backend, void *handle);
BarracudaStatus hsa_locate(Backend *backend, void *handle, const HsacoDefinition *definition, uint64_t *address);

/* faults.c */
void hsa_watch_for_faults(const HsaApi *api);
void gpu_note_failure(HsaStatus status, HsaQueue *queue, void *data);
/* Whether a page fault or a reset has ended this process's use of every GPU, for good. */
bool hsa_is_lost(void);
BarracudaStatus hsa_failure(Backend *backend, unsigned device);

/* memory.c. The first allocates host memory that every GPU may use. */
BarracudaStatus hsa_allocate_host(Hsa *hsa, HsaHandle pool, size_t size, char **address);
void hsa_free_slabs(Hsa *hsa);
size_t hsa_available_bytes(Backend *backend, unsigned device);
BarracudaStatus hsa_allocate(Backend *backend, Block *block);
void hsa_release(Backend *backend, const Block *block);
BarracudaStatus hsa_permit(Backend *backend, const Block *block, Rights access);
void hsa_migrate(Backend *backend, void *address, size_t size, unsigned device);
BarracudaStatus hsa_reserve(Backend *backend, size_t size, char **address);
void hsa_unreserve(Backend *backend, char *address, size_t size);
BarracudaStatus hsa_create_physical(Backend *backend, unsigned device, size_t size, void **physical);
void hsa_destroy_physical(Backend *backend, void *physical);

/* transfer.c */
bool gpu_can_transfer(const Gpu *gpu, const Command *transfer);
BarracudaStatus ring_add_transfer(Ring *ring, const Command *transfer);
BarracudaStatus hsa_transfer(Backend *backend, Queue *queue, const Transfer *box);
void hsa_close_transfers(Hsa *hsa);

/* calls.c. A call is any command that the host must do. */
BarracudaStatus ring_add_call(Ring *ring, Command *command);
/* Waits for the calls that the ring was given, and ends its thread. */
void ring_end_calls(Ring *ring);

/* queue.c */
Queue *hsa_open_queue(Backend *backend, unsigned device);
void hsa_close_queue(Queue *queue);
BarracudaStatus hsa_submit(Queue *target, const Submission *submission);
void hsa_stop(Backend *backend, unsigned device);

static inline BarracudaStatus gpu_failure(const Gpu *gpu)
{
    return hsa_failure(&gpu->hsa->backend, gpu->ordinal);
}
#endif
