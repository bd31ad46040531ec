/* ring.h - a hardware queue: a ring of 64-byte packets that the calling thread writes and the GPU reads.
 *
 * Each packet waits for the one before. Kernels only make their writes visible to the GPU's next kernel, which is
 * cheap; a marker, which passes a fence, makes them visible to everyone. Callers hold the ring's lock (see gpu.h). */
#ifndef BARRACUDA_RUNTIME_HSA_RING_H
#define BARRACUDA_RUNTIME_HSA_RING_H
#include "runtime/hsa/fence.h"

struct Ring {
    Gpu *gpu;
    HsaQueue *queue;                       /* NULL until first used */
    uint64_t written, announced, finished; /* counts of packets: the last two are as far as the host knows */
    uint64_t room_until;
    bool needs_acquire; /* the next kernel may read what others than this ring's kernels wrote */

    struct Chunk *chunk, *spare_chunks; /* of host memory, for arguments and small sources */
    size_t chunk_used, chunk_count;
    Belongings latest; /* of the packets after the last marker */
    size_t hold_count;
    GpuFence *oldest, *newest; /* the markers that the host has not seen passed */

    const void *user;      /* the queue that wrote last */
    struct Caller *caller; /* see calls.c */
    GpuFence *last_copy;   /* by a copy engine; the transfer lock guards it */
};

BarracudaStatus ring_open(Ring *ring);
/* The three steps of closing, once the GPU has been marked as failed. Each is done for all its rings before the next,
 * because they may wait for each other. */
void ring_abandon(Ring *ring);
void ring_pass_markers(Ring *ring);
void ring_close(Ring *ring);

/* Room for the data of the next packet. */
BarracudaStatus ring_take_bytes(Ring *ring, size_t size, char **bytes);
BarracudaStatus ring_add_dispatch(Ring *ring, const Dispatch *dispatch, const char *kernarg);
/* Those two steps, for a command. */
BarracudaStatus ring_add_launch(Ring *ring, const Command *launch);
/* The caller releases the fence, if it asks for it. */
BarracudaStatus ring_add_marker(Ring *ring, GpuFence **fence);
/* The same with a fence that was made beforehand, which it takes over. */
BarracudaStatus ring_place_marker(Ring *ring, GpuFence *marker, GpuFence **fence);
BarracudaStatus ring_add_wait(Ring *ring, GpuFence *fence);
/* Keeps the fence from being reused until the packets so far have finished. */
BarracudaStatus ring_hold(Ring *ring, GpuFence *fence);
/* Rings the doorbell, if there are new packets. */
void ring_announce(Ring *ring);
/* Brings `finished` up to date, and frees what those packets used. */
void ring_catch_up(Ring *ring);
#endif
