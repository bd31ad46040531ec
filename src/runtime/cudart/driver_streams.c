/* The driver API's streams, events and graphs, which are the runtime API's. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/streams.h"

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    return IN_CONTEXT(cudaStreamCreateWithFlags(stream, flags));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    return IN_CONTEXT(cudaStreamCreateWithPriority(stream, flags, priority));
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags)
{
    return IN_CONTEXT(cudaStreamGetFlags(stream, flags));
}

CUresult cuStreamGetPriority(CUstream stream, int *priority)
{
    return IN_CONTEXT(cudaStreamGetPriority(stream, priority));
}

/* A stream belongs to a device, whose context may have several names. This gives the one that the thread uses. */
static cudaError_t find_context(CUstream handle, CUcontext *context)
{
    CudaStream *stream;
    cudaError_t error = context ? stream_find(handle, &stream) : cudaErrorInvalidValue;
    if (error)
        return error;
    int ordinal = stream->context->ordinal;
    *context = context_current().ordinal == ordinal ? context_current().name : context_primary(ordinal).name;
    return cudaSuccess;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *ctx)
{
    return AFTER_INIT(find_context(stream, ctx));
}

CUresult cuCtxGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    return IN_CONTEXT(cudaDeviceGetStreamPriorityRange(leastPriority, greatestPriority));
}

CUresult cuStreamDestroy(CUstream stream)
{
    return IN_CONTEXT(cudaStreamDestroy(stream));
}

CUresult cuStreamQuery(CUstream stream)
{
    return IN_CONTEXT(cudaStreamQuery(stream));
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return IN_CONTEXT(cudaStreamSynchronize(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return IN_CONTEXT(cudaStreamWaitEvent(stream, event, flags));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn fn, void *userData)
{
    return IN_CONTEXT(cudaLaunchHostFunc(stream, fn, userData));
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    return IN_CONTEXT(cudaEventCreateWithFlags(event, flags));
}

CUresult cuEventDestroy(CUevent event)
{
    return IN_CONTEXT(cudaEventDestroy(event));
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    return IN_CONTEXT(cudaEventRecord(event, stream));
}

CUresult cuEventQuery(CUevent event)
{
    return IN_CONTEXT(cudaEventQuery(event));
}

CUresult cuEventSynchronize(CUevent event)
{
    return IN_CONTEXT(cudaEventSynchronize(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return IN_CONTEXT(cudaEventElapsedTime(milliseconds, start, end));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    return IN_CONTEXT(cudaStreamBeginCapture(stream, (enum cudaStreamCaptureMode)mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    return IN_CONTEXT(cudaStreamEndCapture(stream, graph));
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    return IN_CONTEXT(cudaStreamIsCapturing(stream, (enum cudaStreamCaptureStatus *)(void *)status));
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    return IN_CONTEXT(cudaGraphCreate(graph, flags));
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return IN_CONTEXT(cudaGraphDestroy(graph));
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return IN_CONTEXT(cudaGraphGetNodes(graph, nodes, count));
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count)
{
    return IN_CONTEXT(cudaGraphAddEmptyNode(node, graph, after, count));
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS *params)
{
    if (!params)
        return CUDA_ERROR_INVALID_VALUE;
    struct cudaKernelNodeParams same = {params->func,
                                        {params->gridDimX, params->gridDimY, params->gridDimZ},
                                        {params->blockDimX, params->blockDimY, params->blockDimZ},
                                        params->sharedMemBytes,
                                        params->kernelParams,
                                        params->extra};
    return IN_CONTEXT(cudaGraphAddKernelNode(node, graph, after, count, &same));
}

CUresult cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, unsigned long long flags)
{
    return IN_CONTEXT(cudaGraphInstantiate(exec, graph, flags));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags)
{
    return cuGraphInstantiate(exec, graph, flags);
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
    return IN_CONTEXT(cudaGraphLaunch(exec, stream));
}

CUresult cuGraphExecDestroy(CUgraphExec exec)
{
    return IN_CONTEXT(cudaGraphExecDestroy(exec));
}
