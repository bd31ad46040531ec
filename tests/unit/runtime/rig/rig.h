/* rig.h - a stand-in for amdkfd, the kernel's driver, so that the real ROCr runs with no GPU.
 *
 * run.sh preloads it into a test's process. It answers for /dev/kfd and the render nodes, and opens no real device. A
 * thread serves each queue, and our simulator runs the kernels. What it does is a reading of the driver's behaviour: it
 * cannot show caches, firmware, timing or errata. */
#ifndef BARRACUDA_TESTS_RUNTIME_RIG_H
#define BARRACUDA_TESTS_RUNTIME_RIG_H
#include "base/ranges.h"
#include "sim/sim.h"
#include "tests/unit/runtime/rig/controls.h"
#include "tests/unit/runtime/rig/kfd.h"

#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))

/* run.sh numbers the GPUs in the same way. */
enum { MAX_GPUS = 4, FIRST_GPU_ID = 1001, FIRST_RENDER_MINOR = 128 };
enum { PAGE_BYTES = 4096, DOORBELL_BYTES = 8192 };

/* What a GPU's page tables say of some addresses. */
typedef struct {
    Range range;
    char *bytes;
    unsigned access; /* SIM_ bits */
    bool is_svm;     /* the driver would drop it when the host's pages go, which we do not hear of */
} Mapping;

typedef struct {
    Sim *sim;
    Ranges mappings;
    uint64_t vram_bytes;
} Gpu;

typedef struct {
    pthread_mutex_t lock; /* held during an ioctl, and to use a GPU's mappings */
    pthread_cond_t changed;
    Gpu gpus[MAX_GPUS];
    unsigned gpu_count;
    int file; /* one sparse file is behind every device, so mmap needs no wrapper */
    uint64_t *doorbells;
    /* These two are atomic. */
    bool is_evicted; /* no queue runs again */
    bool is_held;
} Driver;

extern Driver driver;

/* system.c */
void tally(RigCount what);
/* Whether RIG_WITHOUT names this. */
bool is_without(const char *feature);
uint64_t nanoseconds(void);
void *at_address(uint64_t address);
unsigned gpu_of_file(int file);

/* Each of these answers the ioctls that it knows with 0 or an errno, and others with ENOTTY. */
int memory_ioctl(unsigned number, void *argument);
int events_ioctl(unsigned number, void *argument);
int queues_ioctl(unsigned number, void *argument);

/* memory.c. These take the lock. The first gives NULL if the GPU would fault. */
char *gpu_reach(Gpu *gpu, uint64_t address, uint64_t size, unsigned access);
void gpu_allow_execution(Gpu *gpu, uint64_t address);
void gpu_forget_code(Gpu *gpu);

/* events.c. These take the lock. */
void raise_interrupt(uint32_t event);
void raise_page_fault(const Gpu *gpu, uint64_t address);

typedef struct {
    QueueRequest created;
    Gpu *gpu;
    uint64_t *doorbell;
    pthread_t thread;
    bool is_used;
    bool is_stopping, is_in_kernel; /* atomic */
} RigQueue;

/* queues.c. A pause in a loop that polls; `*rounds` starts at 0. Returns whether the queue should go on. */
bool queue_pause(const RigQueue *queue, unsigned *rounds);
bool queue_may_run(void);

/* The bodies of the queues' threads. */
void *serve_compute(void *data);
void *serve_sdma(void *data);
#endif
