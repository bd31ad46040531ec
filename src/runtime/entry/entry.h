/* entry.h - how a program's calls reach the runtime.
 *
 * A process may hold the runtime several times: in the program, and in each shared library that linked it statically.
 * They must share one device, so every exported function only passes its call on, through the table of the copy that
 * started first. entries.awk writes those functions, and the table, from the public headers. For example:
 *
 *     cudaError_t cudaFree(void *devPtr)
 *     {
 *         const Runtime *runtime = entry_runtime();
 *         return runtime->end_call("cudaFree", ((__typeof__(cudaFree) *)runtime->functions[40])(devPtr));
 *     } */
#ifndef BARRACUDA_RUNTIME_ENTRY_H
#define BARRACUDA_RUNTIME_ENTRY_H
#include "barracuda/registration.h"
#include "base/base.h"
#include "cuda.h"
#include "cuda_profiler_api.h"

typedef void AnyFunction(void);

typedef struct {
    uint32_t stamp; /* of the list of functions. A copy passes calls only to one with the same. */
    cudaError_t (*end_call)(const char *name, cudaError_t error);
    void (*default_to_own_stream)(bool is_own);
    AnyFunction *const *functions;
} Runtime;

extern const Runtime own_runtime;

const Runtime *entry_runtime(void);

typedef struct {
    const char *name;
    AnyFunction *function, *per_thread; /* the second is NULL if the call uses no stream */
} DriverCall;

/* The exported functions of the driver API, for lookup.c. The last row is all NULL. */
extern const DriverCall driver_calls[];
#endif
