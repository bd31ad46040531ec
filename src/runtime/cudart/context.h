/* context.h - the process's one device, and what every call of the runtime API does first and last.
 *
 * Functions inside this library give a cudaError_t and record nothing. An exported one passes it through `finish`. */
#ifndef BARRACUDA_CUDART_CONTEXT_H
#define BARRACUDA_CUDART_CONTEXT_H
#include "cuda_runtime_api.h"
#include "runtime/loader/device.h"

enum { COMPUTE_MAJOR = 8, COMPUTE_MINOR = 0, DEFAULT_SHARED_BYTES = 48 << 10, MAX_BLOCK_DEPTH = 64 };

/* What a region's flags say, beside those of cudaHostAlloc and cudaHostRegister. */
enum { REGION_MANAGED_VARIABLE = 1 << 28, REGION_TEXTURE = 1 << 29, REGION_SURFACE = 1 << 30 };

/* A WGP, which is two compute units, plays the part of a multiprocessor. */
static inline int multiprocessor_count(const BarracudaDeviceInfo *info)
{
    return (int)MAX(info->compute_units / 2, 1);
}

/* Opens the device if need be. Fails inside a host callback. */
cudaError_t context_open(BarracudaDevice **device);
/* The same, but it also fails once a kernel has. */
cudaError_t context_enter(BarracudaDevice **device);
/* As context_enter, where the caller needs no device. */
cudaError_t context_check(void);
cudaError_t context_check_ordinal(int ordinal);
/* Waits for the device, and frees all that it holds. */
cudaError_t context_reset(void);

cudaError_t error_from(BarracudaStatus status);
/* Records a failure for cudaGetLastError. */
cudaError_t finish(cudaError_t error);

/* Between these two, the calling thread's runtime calls serve the driver API and leave its last error alone. */
void context_begin_driver_call(void);
void context_end_driver_call(void);
/* Whether the runtime API itself has used the device: from this thread, or from any. */
bool context_is_bound_here(void);
bool context_is_used_by_runtime(void);
void context_unbind(void);

/* Hints that change nothing here, but that a program may read back. */
typedef enum { PREFERENCE_DEVICE_FLAGS, PREFERENCE_CACHE, PREFERENCE_RELEASE_THRESHOLD, PREFERENCE_COUNT } Preference;
uint64_t context_preference(Preference which);
void context_set_preference(Preference which, uint64_t value);
#endif
