/* backend.h - what the loader needs from a GPU or the simulator.
 *
 * The loader has checked every argument. Calls block until their work is done, and come from several threads at once.
 */
#ifndef BARRACUDA_RUNTIME_BACKEND_H
#define BARRACUDA_RUNTIME_BACKEND_H
#include "runtime/loader/status.h"
#include "sim/sim.h"
#include "target/hsaco/read.h"

typedef enum {
    MEMORY_DEVICE,
    MEMORY_HOST, /* pinned, at one address for both sides */
    MEMORY_MANAGED,
    MEMORY_REGISTERED, /* the caller's own, pinned */
    MEMORY_VARIABLE    /* part of a loaded module */
} MemoryKind;

/* Whose a block is, which matters only to the sanitizer. */
typedef enum { OWNER_PROGRAM, OWNER_RUNTIME, OWNER_DEVICE_MALLOC } MemoryOwner;

typedef struct {
    MemoryKind kind;
    MemoryOwner owner;
    size_t size;
    char *device_address;
    char *host_address; /* NULL if the host cannot touch it */
    void *handle;       /* the backend's */
} Block;

/* Merged scalar loads may read past the last argument, so a backend keeps the padding after them readable. */
enum { MAX_KERNARG_BYTES = 32768 + HIDDEN_BYTES, KERNARG_PADDING = 64 };

typedef struct Dispatch {
    const struct Dispatch *next;
    const char *kernel_name;
    uint64_t descriptor;
    uint32_t grid[3], block[3]; /* both in work-items */
    uint32_t dimensions;
    uint32_t lds_bytes, scratch_bytes, kernarg_bytes;
    const uint8_t *kernarg;
    bool is_cooperative; /* its blocks wait for each other, so no other such dispatch runs beside it */
    TaskOrder order;
} Dispatch;

typedef struct Backend Backend;
struct Backend {
    void (*close)(Backend *);
    void (*describe)(Backend *, BarracudaDeviceInfo *info);
    const Processor *(*processor)(Backend *);

    /* Fills in a block, given its kind, its size and, for registered memory, its host address. */
    BarracudaStatus (*allocate)(Backend *, Block *block);
    void (*release)(Backend *, const Block *block);
    /* At least one side is memory that the host may be unable to touch. */
    BarracudaStatus (*copy)(Backend *, void *to, const void *from, size_t size);
    BarracudaStatus (*fill)(Backend *, uint32_t *to, uint32_t word, size_t count);

    /* `object` outlives `*image`. */
    BarracudaStatus (*load)(Backend *, const Hsaco *object, void **image);
    void (*unload)(Backend *, void *image);
    /* Where an exported object is: a variable, or a kernel's descriptor. */
    BarracudaStatus (*locate)(Backend *, void *image, const HsacoDefinition *definition, uint64_t *address);

    /* Runs a list of dispatches, each after the one before, up to the first that fails. */
    BarracudaStatus (*run)(Backend *, const Dispatch *first);
    /* Asks the runs in progress to end soon. Nothing will be run afterwards. */
    void (*cancel)(Backend *);

    Monitor *monitor; /* NULL unless a simulator is being checked or profiled */
};

BarracudaStatus hsa_backend_open(unsigned index, Backend **backend);
/* Without a processor, the simulator becomes that of the first object that it loads. `monitored` is a set of
 * MONITOR_ bits. */
BarracudaStatus sim_backend_open(const Processor *processor, unsigned monitored, Backend **backend);

BarracudaStatus backend_check_processor(const Hsaco *object, const Processor *device);

static inline char *pointer_to(uint64_t address)
{
    return (char *)(uintptr_t)address;
}
#endif
