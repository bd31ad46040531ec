/* host.h - what the runtime tells the sanitizer. Each of these takes the monitor's lock. */
#ifndef BARRACUDA_SIM_SANITIZER_HOST_H
#define BARRACUDA_SIM_SANITIZER_HOST_H
#include "sim/sanitizer/copy_back.h"
#include "sim/sanitizer/footprint.h"

typedef enum {
    ALLOCATION_DEVICE,
    ALLOCATION_GRAPH, /* device memory that lasts as long as a graph does */
    ALLOCATION_PINNED,
    ALLOCATION_MANAGED,
    ALLOCATION_REGISTERED, /* the program's own memory */
    ALLOCATION_RUNTIME,    /* the runtime's: arguments, printf's buffer, texture descriptors */
    ALLOCATION_HEAP,       /* of malloc in device code */
    ALLOCATION_IMAGE
} AllocationKind;

/* Whether there is a monitor, and it runs any of mem, race, init, sync and api. The rest of this file needs that. */
bool sanitizer_is_on(const Monitor *monitor);

/* Returns memory that is aligned to a page and lies far from any other, or NULL. For registered memory, `own` is given
 * and returned. */
void *sanitizer_allocate(Monitor *monitor, AllocationKind kind, void *own, size_t size);
/* The mem check hides device memory from the host's code. This gives where the bytes at an address really are. */
void *sanitizer_bytes(Monitor *monitor, void *address);
/* Reports a fault of the host's code at this address, if it is in hidden memory. */
bool sanitizer_explain_crash(Monitor *monitor, const void *address);
/* The addresses are not used again soon, so that a stale pointer can be recognised. */
void sanitizer_release(Monitor *monitor, void *base);

/* A copy or a fill that is under way. */
typedef struct {
    Monitor *monitor;
    TaskOrder order;
    bool is_to_host;
    uint32_t fill_word;
    /* The rest is the sanitizer's, and starts as zeros. */
    CopyBack copy_back;
    Footprint footprint;
} HostTransfer;

/* Each row is told before it moves; the last is followed by the end. A fill has no `from`. */
void sanitizer_transfer_row(HostTransfer *transfer, void *to, const void *from, size_t size);
void sanitizer_end_transfer(HostTransfer *transfer);

/* The calling thread has had a failure: of a `call` or, if that is NULL, of a launch of this kernel. It is reported at
 * the end, unless the same thread settles it sooner. */
void sanitizer_hold_failure(Monitor *monitor, const char *call, uint64_t descriptor, const char *text);
void sanitizer_settle_failure(Monitor *monitor, bool is_ignored);
#endif
