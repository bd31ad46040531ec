/* context.h - what CUDA's two APIs keep for each device, and which device a thread is using.
 *
 * Functions in this library give a cudaError_t and record nothing, so the driver API can call the runtime API's. Only
 * the entry points that programs call (see ../entry) record the last error. */
#ifndef BARRACUDA_CUDART_CONTEXT_H
#define BARRACUDA_CUDART_CONTEXT_H
#include "cuda_runtime_api.h"
#include "runtime/cudart/list.h"
#include "runtime/loader/device.h"

enum { DEFAULT_SHARED_BYTES = 48 << 10, MAX_BLOCK_DEPTH = 64 };

/* What a region's flags say, beside those of cudaHostAlloc and cudaHostRegister. The last two have a keeper, which is
 * from malloc. */
enum {
    REGION_OF_CONDITIONS = 1 << 25,
    REGION_MANAGED_VARIABLE = 1 << 26,
    REGION_TEXTURE = 1 << 27,
    REGION_SURFACE = 1 << 28,
    REGION_OF_POOL = 1 << 29,
    REGION_OF_GRAPH = 1 << 30
};

static inline bool region_is_managed(const Region *region)
{
    return region->block.kind == MEMORY_MANAGED || region->label.flags & REGION_MANAGED_VARIABLE;
}

/* Settings that a program may read back. Only the limit on pending launches changes anything here. */
typedef enum {
    HINT_DEVICE_FLAGS,
    HINT_CACHE,
    HINT_SYNC_DEPTH,
    HINT_PENDING_LAUNCHES,
    HINT_FETCH_BYTES,
    HINT_COUNT
} Hint;

typedef struct Context Context;

/* What is behind a program's stream. */
typedef struct CudaStream {
    Context *context;
    Stream *stream;
    unsigned flags;
    unsigned long long id;
    struct cudaAccessPolicyWindow window; /* kept only to be read back */
    struct Capture *capture;              /* NULL unless it is being captured; atomic */
    List after;                           /* the handles of the nodes that its next captured work depends on */
} CudaStream;

struct Context {
    int ordinal;
    BarracudaDevice *device;
    Memory *memory;
    CudaStream legacy_stream;
    Stream *guest_stream; /* for its kernels in a graph that is launched on another device */
    size_t hints[HINT_COUNT];
    DeviceSet peers; /* those that it has enabled access to; atomic */
    /* The files of the same names guard these. */
    struct Pool *pools, *default_pool, *current_pool;
    struct Binding *bindings;
    size_t graph_bytes, most_graph_bytes;
    char *conditions;
    size_t condition_bytes_left;
};

/* An entry of a thread's stack of contexts. The driver API can give a device any number of names. */
typedef struct {
    void *name;
    int ordinal;
} Current;

/* Finds the devices if need be, but opens none. Like all below, it fails inside a host callback. */
cudaError_t context_platform_with(int ordinal, Platform **platform);
cudaError_t context_check_ordinal(int ordinal);
cudaError_t context_open_ordinal(int ordinal, Context **context);
/* Opens the thread's current device. A thread that has none gets device 0. */
cudaError_t context_open(Context **context);
/* The same, but it also fails once a kernel has. */
cudaError_t context_enter(Context **context);
/* As context_enter, where the caller needs no context. */
cudaError_t context_check(void);
Context *context_if_open(int ordinal);
/* Waits for the device, and frees all that it holds. */
cudaError_t context_reset(int ordinal);
bool context_is_inherited(void);
bool context_has_started(void);

/* The name is NULL if the stack is empty. */
Current context_current(void);
Current context_primary(int ordinal);
cudaError_t context_push(Current current);
void context_pop(void);
/* Whether the runtime API has used the device's primary context, which keeps that alive. */
bool context_is_used_by_runtime(int ordinal);

/* Adds a block that belongs to the context, under the name that the thread knows it by. */
cudaError_t context_allocate(Context *context, Block *block, Label label);
/* Waits for the work of each of these devices. */
cudaError_t context_wait_for(DeviceSet devices);

/* What kernels learn of the device, whose owner is a Context. Gives the limit on pending launches. */
size_t context_answer_kernels(const void *owner, DeviceAnswers *answers);
size_t context_hint(const Context *context, Hint hint);
void context_set_hint(Context *context, Hint hint, size_t value);

cudaError_t error_from(BarracudaStatus status);
void error_explain_afresh(void);
/* Ends a call of the runtime API: keeps a failure for cudaGetLastError. */
cudaError_t context_record(cudaError_t error);
#endif
