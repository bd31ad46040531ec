/* The driver API's streams, events and graphs, which are the runtime API's. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/function.h"
#include "runtime/cudart/streams.h"

/* Only a default stream needs a current context, to say whose it is. */
#define ON_STREAM(stream, call) \
    ((uintptr_t)(stream) > (uintptr_t)CU_STREAM_PER_THREAD ? AFTER_INIT(call) : IN_CONTEXT(call))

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
    return ON_STREAM(stream, cudaStreamGetFlags(stream, flags));
}

CUresult cuStreamGetPriority(CUstream stream, int *priority)
{
    return ON_STREAM(stream, cudaStreamGetPriority(stream, priority));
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

CUresult cuStreamGetId(CUstream stream, unsigned long long *id)
{
    return ON_STREAM(stream, cudaStreamGetId(stream, id));
}

/* The two kinds of callback differ only in the name of their status's type. */
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData, unsigned flags)
{
    cudaStreamCallback_t same = (cudaStreamCallback_t)(void (*)(void))callback;
    return ON_STREAM(stream, cudaStreamAddCallback(stream, same, userData, flags));
}

CUresult cuStreamDestroy(CUstream stream)
{
    return ON_STREAM(stream, cudaStreamDestroy(stream));
}

CUresult cuStreamQuery(CUstream stream)
{
    return ON_STREAM(stream, cudaStreamQuery(stream));
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return ON_STREAM(stream, cudaStreamSynchronize(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return ON_STREAM(stream, cudaStreamWaitEvent(stream, event, flags));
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

/* A node cannot be made cooperative afterwards, and the other attributes change nothing. */
static cudaError_t set_kernel_attribute(CUgraphNode node, CUkernelNodeAttrID id, const CUkernelNodeAttrValue *value)
{
    enum cudaGraphNodeType type;
    KernelCall call = {.is_cooperative = false};
    if (!value || cudaGraphNodeGetType(node, &type) || type != cudaGraphNodeTypeKernel ||
        call_read_attribute((int)id, value->cooperative, &call))
        return cudaErrorInvalidValue;
    return call.is_cooperative ? cudaErrorNotSupported : cudaSuccess;
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attr, const CUkernelNodeAttrValue *value)
{
    return AFTER_INIT(set_kernel_attribute(node, attr, value));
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
