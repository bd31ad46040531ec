/* streams.h - the stream behind a program's handle, and giving it work. */
#ifndef BARRACUDA_CUDART_STREAMS_H
#define BARRACUDA_CUDART_STREAMS_H
#include "runtime/cudart/work.h"

/* Enters the thread's context, and finds the stream, which may be another device's. */
cudaError_t stream_find(cudaStream_t handle, CudaStream **stream);
/* The same for a stream that is about to be used, which the legacy stream may not be while another is captured. */
cudaError_t stream_enter(cudaStream_t handle, CudaStream **stream);
/* Submits work that is just a command or, if the stream is being captured, adds any work to its graph. The work is
 * consumed, whatever happens. */
cudaError_t stream_enqueue(CudaStream *stream, Work *work);
/* Queues a call of `function` with a copy of `data`, in a stream that is not being captured. */
cudaError_t stream_call(CudaStream *stream, HostFunction *function, const void *data, size_t size);
cudaError_t host_function_work(cudaHostFn_t function, void *data, Work *work);

/* While this is set, stream 0 is the calling thread's own. */
void stream_default_to_own(bool is_own);
cudaStream_t stream_handle_meant(cudaStream_t handle);
unsigned long long stream_next_id(void);
/* Threads that end later no longer destroy their own streams. */
void streams_forget_threads(void);

static inline bool stream_is_captured(const CudaStream *stream)
{
    return __atomic_load_n(&stream->capture, __ATOMIC_ACQUIRE) != NULL;
}
#endif
