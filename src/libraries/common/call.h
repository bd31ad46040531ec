/* call.h - what every host library stands on: handles, checks of arguments, scratch memory and launches.
 *
 * A call remembers its first failure, and does nothing more after it. So a routine reads straight down, with its checks
 * first, and one that is given a bad argument writes nothing:
 *
 *     Call call = call_begin(handle);
 *     call_require(&call, count >= 0);
 *     ScaleJob job = {count, call_scalar(&call, alpha, type), matrix_of_vector(x, type, count, 1)};
 *     call_launch(&call, typed_kernel(KERNEL_scale, type), grid_over(count), &job);
 *     return statuses[call_end(&call)];
 *
 * All goes through the public runtime and in the handle's stream, so it can be captured. Nothing ends the process. */
#ifndef BARRACUDA_LIBRARIES_CALL_H
#define BARRACUDA_LIBRARIES_CALL_H
#include "libraries/common/views.h"

#include <cuda_runtime_api.h>

/* Each library has a table from these to its own statuses. */
typedef enum {
    OUTCOME_SUCCESS,
    OUTCOME_NO_HANDLE,
    OUTCOME_NO_DEVICE,
    OUTCOME_INVALID,
    OUTCOME_UNSUPPORTED,
    OUTCOME_NO_MEMORY,
    OUTCOME_WRONG_DEVICE,
    OUTCOME_FAILED,
    OUTCOME_COUNT
} Outcome;

/* A code object and the names of its kernels. The runtime hears of them at the first launch. */
typedef struct Kernels {
    const unsigned char *const *image;
    const char *const *names;
    size_t count;
    bool is_registered;
    struct Kernels *next; /* of those that are registered */
} Kernels;

/* The first member of each library's handle. */
typedef struct {
    Kernels *kernels;
    int device; /* which was current when it was made */
    cudaStream_t stream;
    bool has_scalars_on_device;
    void *workspace; /* the user's, for scratch memory */
    size_t workspace_size;
    cudaMemPool_t pool; /* for what the workspace cannot hold */
} Handle;

/* Returns `size` bytes of zeros that start with a Handle, or NULL. */
void *handle_open(size_t size, Kernels *kernels, Outcome *outcome);
Outcome handle_close(void *handle);

enum { MAX_BORROWED = 16 };

typedef struct {
    Handle handle;
    Outcome outcome;
    bool is_measuring;   /* it leaves the device alone, and only adds up the scratch memory that it would take */
    size_t scratch_size; /* taken from the workspace so far */
    void *borrowed[MAX_BORROWED];
    unsigned borrowed_count;
    bool is_visiting;
    int home_device;
} Call;

/* `handle` starts with a Handle, or is NULL. */
static inline Call call_begin(const void *handle)
{
    return handle ? (Call){.handle = *(const Handle *)handle} : (Call){.outcome = OUTCOME_NO_HANDLE};
}

Outcome call_end(Call *call);

/* Makes the handle's device current until the call ends, for routines that the user may call from any. */
void call_visit_device(Call *call);

/* A step is a call within a call. When it ends, its scratch memory is free for the next, so there may be any number. */
Call call_begin_step(const Call *call);
void call_end_step(Call *call, Call *step);

/* These return whether the call is still sound. */
static inline bool call_check(Call *call, bool holds, Outcome otherwise)
{
    if (!holds && !call->outcome)
        call->outcome = otherwise;
    return !call->outcome;
}

bool call_check_runtime(Call *call, cudaError_t error);

static inline bool call_require(Call *call, bool is_valid)
{
    return call_check(call, is_valid, OUTCOME_INVALID);
}

static inline bool call_support(Call *call, bool is_supported)
{
    return call_check(call, is_supported, OUTCOME_UNSUPPORTED);
}

static inline bool call_is_working(const Call *call)
{
    return !call->outcome && !call->is_measuring;
}

/* Requires an address. A value on the host is read at once. */
Scalar call_scalar(Call *call, const void *address, cudaDataType type);

/* Memory on the device that lasts until the call's work is done. NULL unless the call is working. */
void *call_scratch(Call *call, int64_t count, size_t size);
/* One after another, by columns and with no gaps. */
Matrix call_scratch_matrices(Call *call, cudaDataType type, int64_t rows, int64_t columns, int64_t batch_count);
void call_clear(Call *call, void *address, size_t size);
/* Copies to the host, and waits. */
void call_read(Call *call, void *to, const void *from, size_t size);

/* Where a kernel is to leave a result for the user; then call_deliver brings it to the host, if it is wanted there. */
void *call_place_for(Call *call, void *result, size_t size);
void call_deliver(Call *call, void *result, const void *place, size_t size);

/* The grid's Y runs over a batch; a kernel loops over the part of one that the grid cannot hold. */
typedef struct {
    int64_t blocks, batch_count;
    unsigned threads;
} Grid;

/* For a kernel that strides over so many items, with a thread for each or with a wave for each. */
Grid grid_over(int64_t count);
Grid grid_of_waves(int64_t count);
Grid grid_batched(Grid grid, int64_t batch_count);

/* A kernel takes one job, by value. An empty grid launches nothing. */
void call_launch(Call *call, int kernel, Grid grid, void *job);

typedef struct {
    int status;
    const char *name, *meaning;
} StatusText;

/* `texts` ends with the row for unknown statuses, whose own is -1. */
const StatusText *status_text(const StatusText *texts, int status);
/* Of a version such as 120400, given the weight of its major number. False for an unknown property. */
bool version_property(int version, int major_weight, libraryPropertyType property, int *value);
#endif
