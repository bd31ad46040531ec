/* streams.h - the loader's stream behind a program's handle. */
#ifndef BARRACUDA_CUDART_STREAMS_H
#define BARRACUDA_CUDART_STREAMS_H
#include "runtime/cudart/context.h"

cudaError_t stream_for(BarracudaDevice *device, cudaStream_t handle, Stream **stream);
/* The same after context_enter. */
cudaError_t stream_enter(cudaStream_t handle, Stream **stream);
/* Queues a call of `function` with a copy of `data`. */
cudaError_t stream_call(Stream *stream, void (*function)(void *, BarracudaStatus), const void *data, size_t size);
#endif
