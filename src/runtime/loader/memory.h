/* memory.h - the blocks that a device can reach, and copies that are checked against them. */
#ifndef BARRACUDA_RUNTIME_MEMORY_H
#define BARRACUDA_RUNTIME_MEMORY_H
#include "runtime/loader/backend.h"

#include <pthread.h>

typedef struct {
    Block block;
    uintptr_t start; /* one of the block's addresses: where the two differ, it has a region for each */
    unsigned flags;  /* the caller's */
} Region;

/* Where the device sees an address of the region. */
static inline char *region_device_address(const Region *region, const void *address)
{
    return region->block.device_address + ((uintptr_t)address - region->start);
}

typedef struct {
    Backend *backend;
    pthread_rwlock_t lock; /* a transfer holds it for reading, so that its memory cannot go away */
    Region *regions;       /* in order of address */
    size_t count, capacity;
    size_t device_bytes, device_limit, host_limit;
} Memory;

void memory_open(Memory *memory, Backend *backend);
void memory_close(Memory *memory);
size_t memory_device_bytes(Memory *memory);

/* Completes `block`, as a backend's allocate does. A variable comes complete. */
BarracudaStatus memory_add(Memory *memory, Block *block, unsigned flags);
/* `kinds` has the bit 1 << kind for each kind of block that may start at `address`. */
BarracudaStatus memory_remove(Memory *memory, const void *address, unsigned kinds);
/* Finds a region that holds any of the `size` bytes at `address`. */
bool memory_find(Memory *memory, const void *address, size_t size, Region *region);

typedef struct {
    char *address;
    size_t row_pitch, slice_pitch;
    bool must_be_known; /* otherwise an address in no region is taken for the host's */
} TransferSide;

/* A box of bytes to copy or, if pattern_bytes is 1, 2 or 4, to fill. */
typedef struct {
    TransferSide to, from;
    size_t width, height, depth;
    uint32_t pattern, pattern_bytes;
    TaskOrder order; /* set by its stream */
} Transfer;

/* `a * b + c`, or SIZE_MAX if that is more. */
static inline size_t saturating_add_product(size_t a, size_t b, size_t c)
{
    return a > (SIZE_MAX - c) / MAX(b, 1) && b ? SIZE_MAX : a * b + c;
}

static inline Transfer linear_transfer(void *to, const void *from, size_t size)
{
    return (Transfer){.to = {to, size, size, false},
                      .from = {(char *)from, size, size, false},
                      .width = size,
                      .height = 1,
                      .depth = 1};
}

BarracudaStatus memory_check(Memory *memory, const Transfer *transfer);
/* Checks, then transfers, without regard to any stream. */
BarracudaStatus memory_transfer(Memory *memory, const Transfer *transfer);
#endif
