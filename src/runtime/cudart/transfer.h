/* transfer.h - copies and fills in the order of a stream, for both APIs. */
#ifndef BARRACUDA_CUDART_TRANSFER_H
#define BARRACUDA_CUDART_TRANSFER_H
#include "runtime/cudart/work.h"

typedef struct {
    cudaStream_t stream;
    bool is_asynchronous;
    Work *work; /* if there is one, the transfer is only made into work, for a graph */
} When;

#define NOW ((When){NULL, false, NULL})
#define IN_STREAM(stream) ((When){(stream), true, NULL})
#define INTO(work) ((When){NULL, true, (work)})

cudaError_t transfer_copy(Transfer transfer, enum cudaMemcpyKind kind, When when);
cudaError_t transfer_copy_box(const struct cudaMemcpy3DParms *parameters, When when);
cudaError_t transfer_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind, When when);
cudaError_t transfer_from_symbol(void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
                                 When when);
cudaError_t transfer_fill(Transfer transfer, uint32_t pattern, uint32_t pattern_bytes, When when);
#endif
