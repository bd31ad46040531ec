/* memory.h - the blocks that a backend's devices can reach, and copies that are checked against them. */
#ifndef BARRACUDA_RUNTIME_MEMORY_H
#define BARRACUDA_RUNTIME_MEMORY_H
#include "base/ranges.h"
#include "runtime/loader/bus.h"

/* What the caller wants to know of a block when it meets one of its addresses again. */
typedef struct {
    unsigned flags;
    const void *context;
    void *keeper;
} Label;

typedef struct {
    Range range; /* at one of the block's addresses: where the two differ, it has a region for each */
    Block block;
    Label label;
} Region;

static inline size_t region_offset(const Region *region, const void *address)
{
    return (uintptr_t)address - region->range.start;
}

/* Where devices see an address of the region. */
static inline char *region_device_address(const Region *region, const void *address)
{
    return region->block.device_address + region_offset(region, address);
}

typedef struct {
    size_t used_bytes;
    DeviceSet peers;    /* the other devices that may use its memory */
    DeviceSet visitors; /* those whose queues have ever been given any of it; atomic */
    BusMap bus_map;
} DeviceMemory;

typedef struct {
    Backend *backend;
    size_t host_limit;
    pthread_rwlock_t lock;
    Ranges regions;
    DeviceMemory devices[MAX_DEVICES];
    /* These two are atomic. */
    uint64_t removals;
    unsigned second_addresses; /* how many blocks have two */
} Memory;

void memory_open(Memory *memory, Backend *backend);
void memory_close(Memory *memory);
size_t memory_used_bytes(Memory *memory, unsigned device);
size_t memory_free_bytes(Memory *memory, unsigned device);
/* Counts device memory that is in no block. The first fails if there is no room. */
BarracudaStatus memory_charge(Memory *memory, unsigned device, size_t size);
void memory_refund(Memory *memory, unsigned device, size_t size);

/* Completes `block`, as a backend's allocate does, and its access unless it has readers. A variable comes complete. */
BarracudaStatus memory_add(Memory *memory, Block *block, Label label);
/* `kinds` has the bit 1 << kind for each kind of block that may start at `address`. */
BarracudaStatus memory_remove(Memory *memory, const void *address, unsigned kinds);
void memory_remove_each(Memory *memory, bool (*is_doomed)(const Region *, const void *), const void *data);
/* Finds the first region that holds any of the `size` bytes at `address`. */
bool memory_find(Memory *memory, const void *address, size_t size, Region *region);

/* Where a device's map of the memory across PCIe is. It is kept up to date from the first call until the second. */
BarracudaStatus memory_open_bus_map(Memory *memory, unsigned device, char **address);
void memory_close_bus_map(Memory *memory, unsigned device);

/* Changes who may use the mapped block that starts here. */
BarracudaStatus memory_permit(Memory *memory, const void *address, Rights access);
/* Lets `peer` use what `owner` has allocated and will allocate, or ends that. */
BarracudaStatus memory_share(Memory *memory, unsigned owner, unsigned peer, bool is_shared);
/* The devices whose work must end before this block goes. */
DeviceSet memory_users(Memory *memory, const Block *block);

/* Checks a transfer for `device` that is not empty, completes its sides, and joins rows that have no gaps. */
BarracudaStatus memory_resolve(Memory *memory, unsigned device, Transfer *box);
/* Checks, then copies, without regard to any stream. */
BarracudaStatus memory_copy(Memory *memory, void *to, const void *from, size_t size);
#endif
