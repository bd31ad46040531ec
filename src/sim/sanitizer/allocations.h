/* allocations.h - every block of global memory that kernels may use, to the byte, and those that were freed lately. */
#ifndef BARRACUDA_SIM_SANITIZER_ALLOCATIONS_H
#define BARRACUDA_SIM_SANITIZER_ALLOCATIONS_H
#include "sim/regions.h"
#include "sim/sanitizer/host.h"

typedef struct Allocation {
    uint64_t start, size;
    uint64_t gap;   /* this many unused addresses on each side belong to it; 0 if the memory is not ours */
    uint64_t shift; /* if it is hidden from the host, its bytes lie this far after its addresses */
    AllocationKind kind;
    uint64_t number; /* counts the program's allocations from 1 */
    bool is_freed;
    struct Allocation *next_freed;
    /* For init. */
    uint64_t *written;     /* a bit for each byte, or NULL if there is no need of any */
    bool is_untouched;     /* nothing has written any of it */
    bool is_poisoned;      /* the host may write it unseen, so it was filled with a pattern */
    bool has_hosts_blanks; /* it was given what the host left unwritten in pinned memory */
} Allocation;

typedef struct {
    Allocation **items; /* by address */
    size_t count, capacity;
    Allocation *oldest_freed, *newest_freed;
    size_t freed_count, hidden_count;
    bool hides_device_memory;
    uint64_t numbered;
} Allocations;

/* Takes new memory, unless `own` is given. NULL without memory. */
Allocation *allocations_add(Allocations *allocations, AllocationKind kind, void *own, size_t size);
void allocations_free(Allocations *allocations, Allocation *allocation);
void allocations_close(Allocations *allocations);
/* The one that holds this address, even if it is freed, or has it in a gap; or NULL. */
Allocation *allocations_near(const Allocations *allocations, uint64_t address);
/* The registered one, which can have no gaps, that ends just before this address; or NULL. */
Allocation *allocations_just_before(const Allocations *allocations, uint64_t address);

static inline bool allocation_holds(const Allocation *allocation, uint64_t start, uint64_t size)
{
    return allocation && !allocation->is_freed && size <= allocation->size &&
           start - allocation->start <= allocation->size - size;
}

static inline bool allocation_is_on_device(const Allocation *allocation)
{
    return allocation->kind == ALLOCATION_DEVICE || allocation->kind == ALLOCATION_GRAPH;
}

static inline bool allocation_is_host_visible(const Allocation *allocation)
{
    AllocationKind kind = allocation->kind;
    return kind == ALLOCATION_PINNED || kind == ALLOCATION_MANAGED || kind == ALLOCATION_REGISTERED;
}

static inline uint8_t *bytes_at(uint64_t address)
{
    return (uint8_t *)(uintptr_t)address;
}

static inline uint8_t *allocation_bytes(const Allocation *allocation, uint64_t address)
{
    return bytes_at(address + allocation->shift);
}
#endif
