/* transfer.h - copies and fills in the order of a stream, for both APIs. */
#ifndef BARRACUDA_CUDART_TRANSFER_H
#define BARRACUDA_CUDART_TRANSFER_H
#include "runtime/cudart/context.h"

typedef struct {
    cudaStream_t stream;
    bool is_asynchronous;
} When;

#define NOW ((When){NULL, false})
#define IN_STREAM(stream) ((When){(stream), true})

static inline Transfer rectangle_transfer(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                          size_t height)
{
    return (Transfer){{to, to_pitch, 0, false}, {(char *)from, from_pitch, 0, false}, width, height, 1, 0, 0, {0}};
}

cudaError_t transfer_copy(Transfer transfer, enum cudaMemcpyKind kind, When when);
cudaError_t transfer_fill(Transfer transfer, uint32_t pattern, uint32_t pattern_bytes, When when);
#endif
