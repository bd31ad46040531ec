/* backend.h - what the loader needs from a machine's GPUs, or from the simulator.
 *
 * A backend is a set of devices in one address space. Work goes to a device through queues, each of which runs its
 * commands in order, and submitting does not wait for it. Fences order one queue after another, on any of the devices.
 * The loader has checked every argument. Calls come from several threads, but from one at a time for any one queue. */
#ifndef BARRACUDA_RUNTIME_BACKEND_H
#define BARRACUDA_RUNTIME_BACKEND_H
#include "runtime/loader/command.h"
#include "target/hsaco/read.h"

#include <pthread.h>

typedef struct Backend Backend;

/* A backend's own queues and fences start with these. */
typedef struct {
    Backend *backend;
    unsigned device;
} Queue;

/* A point in a queue. */
typedef struct {
    Backend *backend;
    unsigned device, references;
} Fence;

/* Each part is optional. They take effect in this order. */
typedef struct {
    Fence *wait;
    Command *const *commands;
    size_t count;
    Fence **signal; /* gets a new fence, which the caller releases */
    /* For the race check. Bit i of a command's: it need not have followed the launch or transfer that is i before it.
     */
    const uint64_t *unlinked;
} Submission;

typedef struct {
    char name[64], uuid[16];
    unsigned compute_units, clock_khz;
    unsigned memory_clock_khz, bus_bits, l2_bytes;
    unsigned pci_domain, pci_bus, pci_device;
    size_t memory_bytes;
    DeviceSet peers; /* whose memory it can be given access to */
    bool is_integrated;
    bool has_bus_atomics; /* its kernels can add atomically to the host's memory */
} DeviceFacts;

/* Virtual memory comes in these units. */
enum { MAPPING_GRANULE = 2 << 20 };
/* Where managed memory may migrate to, beside the devices. */
enum { THE_HOST = MAX_DEVICES };

typedef struct {
    /* Every device has been stopped, and all else released. */
    void (*close)(Backend *);
    const Processor *(*processor)(Backend *, unsigned device);
    /* How much of the device's memory no process is using, or SIZE_MAX if only the loader can tell. */
    size_t (*available_bytes)(Backend *, unsigned device);

    /* Fills in the addresses and the handle. Registered memory comes with its host address; mapped memory with its
     * device address and, as its handle, the physical memory. Calls of this and the next two never overlap. */
    BarracudaStatus (*allocate)(Backend *, Block *block);
    void (*release)(Backend *, const Block *block);
    /* Changes who may use a block of device memory, from what the block says. */
    BarracudaStatus (*permit)(Backend *, const Block *block, Rights access);
    /* Moves managed memory, and waits for that. NULL where there is nowhere to move it. */
    void (*migrate)(Backend *, void *address, size_t size, unsigned device);

    BarracudaStatus (*reserve)(Backend *, size_t size, char **address);
    void (*unreserve)(Backend *, char *address, size_t size);
    BarracudaStatus (*create_physical)(Backend *, unsigned device, size_t size, void **physical);
    void (*destroy_physical)(Backend *, void *physical);

    /* `object` outlives `*image`. */
    BarracudaStatus (*load)(Backend *, unsigned device, const Hsaco *object, void **image);
    void (*unload)(Backend *, void *image);
    /* Where an exported object is: a variable, or a kernel's descriptor. */
    BarracudaStatus (*locate)(Backend *, void *image, const HsacoDefinition *definition, uint64_t *address);

    /* NULL without memory. The work of a closed queue still runs. */
    Queue *(*open_queue)(Backend *, unsigned device);
    void (*close_queue)(Queue *);
    /* Waits only if the queue is full. */
    BarracudaStatus (*submit)(Queue *, const Submission *submission);
    /* Transfers while the caller waits: after the work of `queue`, which has finished, or, without one, at once. */
    BarracudaStatus (*transfer)(Backend *, Queue *queue, const Transfer *transfer);

    bool (*is_passed)(Fence *);
    /* Returns when the fence is passed or its device has failed. The program may rely on that from then on. */
    void (*wait)(Fence *);
    /* When the device passed the fence, in seconds from some start. */
    double (*time_of)(Fence *);
    void (*free_fence)(Fence *);

    /* The failure of a kernel, after which the device runs nothing more. */
    BarracudaStatus (*failure)(Backend *, unsigned device);
    /* Abandons the work of a device whose queues are closed, and clears its failure if that can be done. */
    void (*stop)(Backend *, unsigned device);

    /* Only where `checks_memory` is set; see sim/sanitizer/host.h. */
    void (*hold_failure)(Backend *, const char *call, uint64_t descriptor, const char *text);
    void (*settle_failure)(Backend *, bool is_ignored);
} BackendCalls;

struct Backend {
    const BackendCalls *calls;
    BarracudaDeviceKind kind;
    unsigned device_count;
    DeviceFacts facts[MAX_DEVICES];
    bool maps_memory;          /* it has virtual memory management */
    bool keeps_host_addresses; /* devices see registered memory where the host does */
    bool checks_memory;        /* it watches each block's bounds and lifetime, so blocks should not be reused */
};

/* Which of the devices present to use, by their indices, in the order of their ordinals. */
typedef struct {
    unsigned count, indices[MAX_DEVICES];
} DeviceChoice;

DeviceChoice choice_of_all(void);
/* How many of the choice there are, before the first that is absent or named twice. */
unsigned choice_count_present(const DeviceChoice *choice, unsigned present_count);

/* Gives BARRACUDA_NO_DEVICE, and says whether the kernel's driver has a GPU that could have served. */
BarracudaStatus hsa_backend_open(const DeviceChoice *choice, Backend **backend, bool *has_gpu);
/* Without a processor, the simulator becomes that of the first object that it loads. */
BarracudaStatus simulator_open(const DeviceChoice *choice, const Processor *processor, Backend **backend);
/* The environment variable that asks for a check or a profile, which only the simulator has; or NULL. */
BarracudaStatus simulator_needed_by(const char **variable);

BarracudaStatus backend_check_processor(const Hsaco *object, const Processor *device);
/* Starts a thread that takes no signals, so that the program's handlers run on its own threads. */
bool backend_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);
double backend_seconds(void);

/* Both accept NULL. */
Fence *fence_retain(Fence *fence);
void fence_release(Fence *fence);

static inline bool fence_is_passed(Fence *fence)
{
    return fence->backend->calls->is_passed(fence);
}
#endif
