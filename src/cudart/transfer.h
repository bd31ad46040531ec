/* transfer.h - copies and fills in the order of a stream, for both APIs. */
#ifndef BARRACUDA_CUDART_TRANSFER_H
#define BARRACUDA_CUDART_TRANSFER_H
#include "cudart/context.h"

typedef struct {
    cudaStream_t stream;
    bool is_asynchronous;
} When;

#define NOW ((When){NULL, false})
#define IN_STREAM(stream) ((When){(stream), true})

cudaError_t transfer_copy(Transfer transfer, enum cudaMemcpyKind kind, When when);
cudaError_t transfer_fill(Transfer transfer, uint32_t pattern, uint32_t pattern_bytes, When when);
#endif
