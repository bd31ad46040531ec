/* sdma.c - a copy engine. A packet is some 32-bit words, of which the first has the operation in its low byte. */
#include "tests/unit/runtime/rig/rig.h"

enum {
    OP_NOP = 0,
    OP_COPY = 1,
    OP_FENCE = 5,
    OP_TRAP = 6,
    OP_POLL = 8,
    OP_ATOMIC = 10,
    OP_TIMESTAMP = 13,
    OP_CACHES = 17
};
enum { POLLS_MEMORY_BIT = 31, COUNT_BITS = 30 };

/* Where the address that starts at `words` leads. NULL after a page fault. */
static void *target(const RigQueue *queue, const uint32_t *words, uint64_t size, unsigned access)
{
    uint64_t address = (uint64_t)words[1] << 32 | words[0];
    void *bytes = gpu_reach(queue->gpu, address, size, access);
    if (!bytes)
        raise_page_fault(queue->gpu, address);
    return bytes;
}

static bool copy(const RigQueue *queue, const uint32_t *words)
{
    uint64_t size = (words[1] & low_mask(COUNT_BITS)) + 1;
    const void *from = target(queue, words + 3, size, SIM_READ);
    void *to = from ? target(queue, words + 5, size, SIM_WRITE) : NULL;
    tally(RIG_SDMA_COPIES);
    return to && memmove(to, from, size);
}

/* Polling a register is how the host's writes are flushed. */
static bool poll(const RigQueue *queue, const uint32_t *words)
{
    if (!(words[0] >> POLLS_MEMORY_BIT))
        return true;
    const uint32_t *word = target(queue, words + 1, sizeof *word, SIM_READ);
    for (unsigned rounds = 0; word && (__atomic_load_n(word, __ATOMIC_ACQUIRE) & words[4]) != words[3];)
        if (!queue_pause(queue, &rounds))
            return false;
    return word != NULL;
}

/* Gives the packet's length in words, or 0 if it stops the queue. */
static unsigned run_packet(const RigQueue *queue, const uint32_t *words)
{
    uint32_t *word;
    uint64_t *pair;
    switch (words[0] & 0xff) {
    case OP_NOP: return 1 + (words[0] >> 16 & 0x3fff);
    case OP_COPY: return copy(queue, words) ? 7 : 0;
    case OP_POLL: return poll(queue, words) ? 6 : 0;
    case OP_CACHES: return 5;
    case OP_TRAP: raise_interrupt(words[1]); return 2;
    case OP_FENCE:
        if ((word = target(queue, words + 1, sizeof *word, SIM_WRITE)))
            __atomic_store_n(word, words[3], __ATOMIC_RELEASE);
        return word ? 4 : 0;
    case OP_ATOMIC:
        if ((pair = target(queue, words + 1, sizeof *pair, SIM_WRITE)))
            __atomic_add_fetch(pair, (uint64_t)words[4] << 32 | words[3], __ATOMIC_SEQ_CST);
        return pair ? 8 : 0;
    case OP_TIMESTAMP:
        if ((pair = target(queue, words + 1, sizeof *pair, SIM_WRITE)))
            *pair = nanoseconds();
        return pair ? 3 : 0;
    default: internal_error("the rig has no SDMA packet %#x", words[0]);
    }
}

void *serve_sdma(void *data)
{
    const RigQueue *queue = data;
    uint64_t *read_bytes = at_address(queue->created.read_pointer_address);
    unsigned rounds = 0;
    for (uint64_t done = 0;;) {
        if (done >= __atomic_load_n(queue->doorbell, __ATOMIC_ACQUIRE) || !queue_may_run()) {
            if (!queue_pause(queue, &rounds))
                return NULL;
            continue;
        }
        unsigned length =
            run_packet(queue, at_address(queue->created.ring_base_address + done % queue->created.ring_size));
        if (!length)
            return NULL;
        done += length * sizeof(uint32_t);
        __atomic_store_n(read_bytes, done, __ATOMIC_RELEASE);
        rounds = 0;
    }
}
