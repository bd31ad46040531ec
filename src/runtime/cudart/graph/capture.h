/* capture.h - turning a stream's work into a graph. A call that breaks CUDA's rules for that spoils the capture. */
#ifndef BARRACUDA_CUDART_CAPTURE_H
#define BARRACUDA_CUDART_CAPTURE_H
#include "runtime/cudart/work.h"

/* Where a captured stream stood when an event was recorded in it. */
typedef struct {
    unsigned long long capture_id; /* 0 for an event that was not */
    List after;
} CapturePoint;

/* Consumes the work. */
cudaError_t capture_add(CudaStream *stream, Work *work);
cudaError_t capture_mark(CudaStream *stream, CapturePoint *point);
/* Makes the stream's next work depend on the point. A stream that is not being captured joins the point's capture. */
cudaError_t capture_follow(CudaStream *stream, const CapturePoint *point);
/* For a stream that is being destroyed. */
void capture_leave(CudaStream *stream);

/* These two are for what cannot be done to a captured stream or event at all. */
cudaError_t capture_refuse(CudaStream *stream);
cudaError_t capture_refuse_point(const CapturePoint *point);
/* These succeed unless they meet a capture: by using the legacy stream, waiting for the device, or making a call such
 * as cudaMalloc, which a graph would not repeat. */
cudaError_t capture_forbid_legacy(const Context *context);
cudaError_t capture_forbid_waiting(const Context *context);
cudaError_t capture_forbid_unsafe(void);
#endif
