/* function.h - a kernel with the settings that a program gives it, for both APIs. */
#ifndef BARRACUDA_CUDART_FUNCTION_H
#define BARRACUDA_CUDART_FUNCTION_H
#include "runtime/cudart/work.h"

typedef struct {
    const BarracudaKernel *kernel;
    const void *name;           /* what the program knows it by: a stub or a handle */
    const bool *has_references; /* whether its file has bound a texture reference; may be NULL; atomic */
    int max_dynamic_shared_bytes, preferred_carveout;
    int capability; /* that it was built for; 0 if that is unknown */
} Function;

/* How much dynamic shared memory a block needs. If `of_block` is NULL, `data` points to a size that is fixed. */
typedef struct {
    size_t (*of_block)(int block_threads, void *data);
    void *data;
} SharedNeed;

Function function_for(const BarracudaKernel *kernel, const void *name, const bool *has_references, int capability);
/* Finds a kernel of the current device, by its stub or by a handle of the driver API. */
cudaError_t function_find(const void *name, Function **function);
/* The second case of that. NULL if there is no such handle. */
Function *function_of_handle(const void *handle);
/* Checks a launch, and makes it into work. */
cudaError_t function_work(const Function *function, const BarracudaLaunch *launch, KernelCall call, Work *work);
/* Reads the driver API's other way to pass arguments: a list of keys, each followed by its value. */
cudaError_t call_read_extra(void **extra, KernelCall *call);
/* Reads a launch attribute of either API. */
cudaError_t call_read_attribute(int id, int value, KernelCall *call);
cudaError_t function_launch(const Function *function, const BarracudaLaunch *launch, cudaStream_t handle,
                            KernelCall call);
struct cudaFuncAttributes function_attributes(const Function *function);
cudaError_t function_set_attribute(Function *function, int attribute, int value);
cudaError_t function_occupancy(const Function *function, int block_threads, size_t shared_bytes, int *blocks);
/* The block that keeps the most threads resident, and the smallest grid that then fills the device. */
cudaError_t function_best_block(const Function *function, SharedNeed need, int limit, int *grid, int *block);
#endif
