/* The driver API's names for the calls on shared resources. Its handles are the runtime API's under other types. */
#include "runtime/cudart/driver_api.h"

CUresult cuGLGetDevices(unsigned *count, CUdevice *devices, unsigned capacity, CUGLDeviceList deviceList)
{
    return AFTER_INIT(cudaGLGetDevices(count, devices, capacity, (enum cudaGLDeviceList)deviceList));
}

CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags)
{
    return IN_CONTEXT(cudaGraphicsGLRegisterBuffer((cudaGraphicsResource_t *)resource, buffer, flags));
}

CUresult cuGraphicsGLRegisterImage(CUgraphicsResource *resource, unsigned image, unsigned target, unsigned flags)
{
    return IN_CONTEXT(cudaGraphicsGLRegisterImage((cudaGraphicsResource_t *)resource, image, target, flags));
}

CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource)
{
    return IN_CONTEXT(cudaGraphicsUnregisterResource((cudaGraphicsResource_t)resource));
}

CUresult cuGraphicsResourceSetMapFlags(CUgraphicsResource resource, unsigned flags)
{
    return IN_CONTEXT(cudaGraphicsResourceSetMapFlags((cudaGraphicsResource_t)resource, flags));
}

CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources, CUstream stream)
{
    return IN_CONTEXT(cudaGraphicsMapResources((int)count, (cudaGraphicsResource_t *)resources, stream));
}

CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources, CUstream stream)
{
    return IN_CONTEXT(cudaGraphicsUnmapResources((int)count, (cudaGraphicsResource_t *)resources, stream));
}

CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr *dptr, size_t *size, CUgraphicsResource resource)
{
    void *address = NULL;
    CUresult result =
        IN_CONTEXT(cudaGraphicsResourceGetMappedPointer(&address, size, (cudaGraphicsResource_t)resource));
    if (!result && dptr)
        *dptr = (uintptr_t)address;
    return result;
}

CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array, CUgraphicsResource resource, unsigned arrayIndex,
                                             unsigned mipLevel)
{
    return IN_CONTEXT(cudaGraphicsSubResourceGetMappedArray((cudaArray_t *)array, (cudaGraphicsResource_t)resource,
                                                            arrayIndex, mipLevel));
}

CUresult cuGraphicsResourceGetMappedMipmappedArray(CUmipmappedArray *mipmap, CUgraphicsResource resource)
{
    return IN_CONTEXT(
        cudaGraphicsResourceGetMappedMipmappedArray((cudaMipmappedArray_t *)mipmap, (cudaGraphicsResource_t)resource));
}
