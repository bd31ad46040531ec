/* pools.h - stream-ordered memory. A pool keeps the blocks that are freed, and gives one out again at once to the
 * stream that freed it, or to any stream when the device has passed the free. */
#ifndef BARRACUDA_CUDART_POOLS_H
#define BARRACUDA_CUDART_POOLS_H
#include "runtime/cudart/context.h"

bool pools_open(Context *context);
void pools_close(Context *context);
/* After the host has waited: gives back what each pool holds beyond its threshold. */
void pools_settle(Context *context);
/* When memory runs out: waits for the frees that are pending, and gives back all. Returns whether there was any. */
bool pools_give_back(Context *context);
/* Frees a block of a pool: in the order of the stream or, without one, after the host has waited. */
cudaError_t pool_free(const Region *region, CudaStream *stream);
/* The pool of a block; NULL once that is destroyed. */
cudaMemPool_t pool_handle_of(const Region *region);
/* Checks the properties, and opens the device that they name. */
cudaError_t pool_context_for(const struct cudaMemPoolProps *properties, Context **context);
#endif
