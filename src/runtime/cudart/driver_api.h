/* driver_api.h - most of the driver API is the runtime API with other names, and without its implicit start. */
#ifndef BARRACUDA_CUDART_DRIVER_API_H
#define BARRACUDA_CUDART_DRIVER_API_H
#include "cuda.h"
#include "runtime/cudart/context.h"

cudaError_t driver_check_init(void);
cudaError_t driver_check_context(void);
CUresult driver_result(cudaError_t error);
/* The device of a live context, or cudaInvalidDeviceId. */
int driver_ordinal_of(CUcontext context);

/* Modules, for libraries to build on. Loading takes a file, or else an image in memory. */
size_t driver_image_size(const void *image);
/* Returns whether the options are valid. */
bool driver_answer_jit_options(unsigned count, const CUjit_option *options, void **values);
cudaError_t driver_module_load(CUmodule *handle, const char *path, const void *image);
bool driver_module_exists(CUmodule handle);
bool driver_module_destroy(CUmodule handle);
cudaError_t driver_module_function(CUfunction *function, CUmodule handle, const char *name);
/* A library's kernel, on the current device. */
cudaError_t driver_kernel_function(CUfunction *function, const void *handle);

/* These evaluate a call that gives a cudaError_t, if cuInit was called, or if there is also a current context. */
#define AFTER_INIT(call) driver_result(driver_check_init() ? driver_check_init() : (call))
#define IN_CONTEXT(call) driver_result(driver_check_context() ? driver_check_context() : (call))
#endif
