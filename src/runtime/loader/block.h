/* block.h - a piece of memory that devices can reach. */
#ifndef BARRACUDA_RUNTIME_BLOCK_H
#define BARRACUDA_RUNTIME_BLOCK_H
#include "base/base.h"

enum { MAX_DEVICES = 16 };

/* Bit n stands for the device with the ordinal n. */
typedef uint32_t DeviceSet;

typedef enum {
    MEMORY_PAGEABLE, /* the host's alone, so no block is of this kind */
    MEMORY_DEVICE,
    MEMORY_HOST, /* pinned, at one address for both sides */
    MEMORY_MANAGED,
    MEMORY_REGISTERED, /* the caller's own, pinned */
    MEMORY_VARIABLE,   /* part of a loaded module */
    MEMORY_MAPPED      /* physical memory of a device, at an address that the caller has reserved */
} MemoryKind;

/* Whose a block is, which matters only to the sanitizer. */
typedef enum { OWNER_PROGRAM, OWNER_RUNTIME, OWNER_DEVICE_MALLOC, OWNER_GRAPH } MemoryOwner;

typedef struct {
    DeviceSet readers, writers; /* every writer is a reader */
} Rights;

typedef struct {
    MemoryKind kind;
    MemoryOwner owner;
    unsigned device; /* that holds it or, for the host's memory, that asked for it */
    Rights access;
    size_t size;
    char *device_address;
    char *host_address; /* NULL if the host cannot touch it */
    void *handle;       /* the backend's */
} Block;

static inline bool is_host_kind(MemoryKind kind)
{
    return kind != MEMORY_DEVICE && kind != MEMORY_VARIABLE && kind != MEMORY_MAPPED;
}

static inline bool set_has(DeviceSet set, unsigned device)
{
    return set >> device & 1;
}

static inline char *pointer_to(uint64_t address)
{
    return (char *)(uintptr_t)address;
}
#endif
