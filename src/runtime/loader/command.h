/* command.h - one piece of work for a device: a launch, a copy or fill, or a call on the host.
 *
 * A command has been checked, and never changes once it is shared. So it can be in several queues at once, and a graph
 * is no more than a list of commands. */
#ifndef BARRACUDA_RUNTIME_COMMAND_H
#define BARRACUDA_RUNTIME_COMMAND_H
#include "runtime/loader/block.h"
#include "runtime/loader/status.h"
#include "target/hsaco/abi.h"

/* Merged scalar loads may read past the last argument, so a backend keeps the padding after them readable. */
enum { MAX_KERNARG_BYTES = 32768 + HIDDEN_BYTES, KERNARG_PADDING = 64 };
enum { MAX_CARRIED_BYTES = 64 << 10 };

/* Its arguments are the command's data. */
typedef struct {
    uint64_t descriptor;
    uint32_t grid[3], block[3]; /* both in work-items */
    uint32_t dimensions;
    uint32_t lds_bytes, scratch_bytes;
    bool is_cooperative; /* its blocks wait for each other, so no other such dispatch runs beside it */
} Dispatch;

typedef struct {
    char *address;
    size_t row_pitch, slice_pitch;
    bool must_be_known; /* otherwise an address in no block is taken for the host's */

    /* memory_resolve fills in the rest, and makes `address` the one that devices use. */
    MemoryKind kind;
    unsigned device; /* as in its block */
    DeviceSet reach; /* the devices that may do what this side needs */
    char *host;      /* NULL if the host cannot touch it */
} TransferSide;

/* A box of bytes to copy or, if pattern_bytes is 1, 2 or 4, to fill. */
typedef struct {
    TransferSide to, from;
    size_t width, height, depth;
    uint32_t pattern, pattern_bytes;
} Transfer;

/* Runs on another thread, even after a failure, with that status. `data` is the command's. */
typedef void HostFunction(const void *data, BarracudaStatus status);

typedef enum { COMMAND_LAUNCH, COMMAND_TRANSFER, COMMAND_CALL } CommandKind;

typedef struct Command Command;

/* A backend's way to run commands in the place of one that is steered: launches and transfers, but no calls. It
 * returns when they have ended. */
typedef struct Runner {
    BarracudaStatus (*run)(struct Runner *, Command *const *commands, size_t count);
} Runner;

/* For work that depends on what kernels compute. When a queue reaches a launch that has `steer`, a thread of the
 * backend calls that instead, and the queue waits for it. If it fails, so does the device. */
typedef struct {
    BarracudaStatus (*steer)(const Command *, Runner *);
    const void *subject;
    size_t held_count; /* of the commands that the data starts with, each of which it holds a reference to */
} Steering;

struct Command {
    unsigned references;
    CommandKind kind;
    Steering steering;
    union {
        Dispatch dispatch;
        Transfer transfer; /* if the command has data, that is the source */
        HostFunction *function;
    } as;
    size_t data_bytes;
    uint64_t data[];
};

/* These give a command with one reference, or NULL without memory. The first leaves it zeroed, to be filled in. */
Command *command_create(CommandKind kind, size_t data_bytes);
Command *command_to_call(HostFunction *function, const void *data, size_t data_bytes);
/* With `carries_source`, the command takes a copy of the source, which is one row of up to MAX_CARRIED_BYTES. */
Command *command_to_transfer(const Transfer *transfer, bool carries_source);
/* The copy of a kernel's launch is the caller's to change. */
Command *command_copy(const Command *launch);
/* Both accept NULL. */
Command *command_retain(Command *command);
void command_release(Command *command);

void command_call(const Command *command, BarracudaStatus status);
/* Whether the calling thread is inside command_call, where waiting for a stream could never end. */
bool command_is_calling(void);

/* `a * b + c`, or SIZE_MAX if that is more. */
static inline size_t saturating_add_product(size_t a, size_t b, size_t c)
{
    return a > (SIZE_MAX - c) / MAX(b, 1) && b ? SIZE_MAX : a * b + c;
}

static inline Transfer rectangle_transfer(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                          size_t height)
{
    return (Transfer){.to = {.address = to, .row_pitch = to_pitch},
                      .from = {.address = (char *)from, .row_pitch = from_pitch},
                      .width = width,
                      .height = height,
                      .depth = 1};
}

static inline Transfer linear_transfer(void *to, const void *from, size_t size)
{
    return rectangle_transfer(to, size, from, size, size, 1);
}

static inline bool transfer_is_empty(const Transfer *transfer)
{
    return !transfer->width || !transfer->height || !transfer->depth;
}

/* The pattern of a fill, repeated through 32 bits. */
uint32_t transfer_word(const Transfer *transfer);
/* Where the host finds a row, on a side that it can touch or that is simulated. */
char *transfer_row(const TransferSide *side, size_t y, size_t z);
/* Does a transfer between two such sides. */
void transfer_on_host(const Transfer *transfer);
#endif
