/* events.h - what graphs need of events. */
#ifndef BARRACUDA_CUDART_EVENTS_H
#define BARRACUDA_CUDART_EVENTS_H
#include "runtime/cudart/work.h"

/* `type` is that of a node that records the event, or waits for it. */
cudaError_t event_work(enum cudaGraphNodeType type, cudaEvent_t event, Work *work);
/* Gives the event this fence, and takes over the caller's reference to it. */
cudaError_t event_set_fence(cudaEvent_t handle, Fence *fence);
/* Its latest fence, or NULL. The caller releases that. */
cudaError_t event_get_fence(cudaEvent_t handle, Fence **fence);
#endif
