/* host.h - what the runtime tells the sanitizer. Each of these takes the monitor's lock. */
#ifndef BARRACUDA_SIM_SANITIZER_HOST_H
#define BARRACUDA_SIM_SANITIZER_HOST_H
#include "sim/monitor.h"

typedef enum {
    ALLOCATION_DEVICE,
    ALLOCATION_PINNED,
    ALLOCATION_MANAGED,
    ALLOCATION_REGISTERED, /* the program's own memory */
    ALLOCATION_RUNTIME,    /* the runtime's: arguments, printf's buffer, texture descriptors */
    ALLOCATION_HEAP,       /* of malloc in device code */
    ALLOCATION_IMAGE
} AllocationKind;

/* Whether there is a monitor, and it runs any of mem, race, init and sync. The rest of this file needs that. */
bool sanitizer_is_on(const Monitor *monitor);

/* Returns memory that is aligned to a page and lies far from any other, or NULL. For registered memory, `own` is given
 * and returned. */
void *sanitizer_allocate(Monitor *monitor, AllocationKind kind, void *own, size_t size);
/* The addresses are not used again soon, so that a stale pointer can be recognised. */
void sanitizer_release(Monitor *monitor, void *base);

/* A copy or, without `from`, a fill. Each row is told before it moves; the last is followed by the end. */
void sanitizer_transfer_row(Monitor *monitor, TaskOrder order, void *to, const void *from, size_t size);
void sanitizer_end_transfer(Monitor *monitor, TaskOrder order);
#endif
