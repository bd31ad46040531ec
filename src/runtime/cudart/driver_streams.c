/* The driver API's streams and events, which are the runtime API's. */
#include "runtime/cudart/driver_api.h"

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
