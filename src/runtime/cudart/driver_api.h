/* driver_api.h - the driver API is a thin layer over the runtime API. All its contexts share the one device. */
#ifndef BARRACUDA_CUDART_DRIVER_API_H
#define BARRACUDA_CUDART_DRIVER_API_H
#include "cuda.h"
#include "runtime/cudart/context.h"

cudaError_t driver_begin(bool needs_context);
CUresult driver_end(cudaError_t error);

/* These evaluate a call that gives a cudaError_t, if cuInit was called, or if there is also a current context. */
#define AFTER_INIT(call) driver_end(driver_begin(false) ? driver_begin(false) : (call))
#define IN_CONTEXT(call) driver_end(driver_begin(true) ? driver_begin(true) : (call))
#endif
