/* The older calls, which know a shared buffer by OpenGL's name for it. */
#include "runtime/cudart/context.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

typedef struct Named {
    struct Named *next;
    unsigned name;
    cudaGraphicsResource_t resource;
    void *handle; /* its own, which lets a reset forget it */
} Named;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Named *all_named;

static void forget(void *object)
{
    pthread_mutex_lock(&lock);
    Named **link = &all_named;
    while (*link != object)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&lock);
    free(object);
}

static const HandleKind named_kind = {forget};

/* All zero if the buffer is not registered. */
static Named find(unsigned name)
{
    Named found = {.name = 0};
    pthread_mutex_lock(&lock);
    for (const Named *named = all_named; named && !found.resource; named = named->next)
        if (named->name == name)
            found = *named;
    pthread_mutex_unlock(&lock);
    return found;
}

cudaError_t cudaGLSetGLDevice(int device)
{
    return cudaSetDevice(device);
}

cudaError_t cudaGLRegisterBufferObject(unsigned buffer)
{
    Context *context;
    cudaGraphicsResource_t resource;
    cudaError_t error = context_enter(&context);
    if (error || find(buffer).resource || (error = cudaGraphicsGLRegisterBuffer(&resource, buffer, 0)))
        return error;
    Named *named = malloc(sizeof *named);
    void *handle = NULL;
    if (named) {
        pthread_mutex_lock(&lock);
        *named = (Named){all_named, buffer, resource, NULL};
        all_named = named;
        pthread_mutex_unlock(&lock);
        handle = handle_create(&named_kind, named, context);
    }
    if (!handle) {
        cudaGraphicsUnregisterResource(resource);
        return cudaErrorMemoryAllocation;
    }
    named->handle = handle;
    return cudaSuccess;
}

cudaError_t cudaGLUnregisterBufferObject(unsigned buffer)
{
    Named named = find(buffer);
    handle_destroy(&named_kind, named.handle);
    return cudaGraphicsUnregisterResource(named.resource);
}

cudaError_t cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags)
{
    return cudaGraphicsResourceSetMapFlags(find(buffer).resource, flags);
}

cudaError_t cudaGLMapBufferObjectAsync(void **devPtr, unsigned buffer, cudaStream_t stream)
{
    cudaGraphicsResource_t resource = find(buffer).resource;
    cudaError_t error = devPtr ? cudaGraphicsMapResources(1, &resource, stream) : cudaErrorInvalidValue;
    return error ? error : cudaGraphicsResourceGetMappedPointer(devPtr, NULL, resource);
}

cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream)
{
    cudaGraphicsResource_t resource = find(buffer).resource;
    return cudaGraphicsUnmapResources(1, &resource, stream);
}

cudaError_t cudaGLMapBufferObject(void **devPtr, unsigned buffer)
{
    return cudaGLMapBufferObjectAsync(devPtr, buffer, NULL);
}

cudaError_t cudaGLUnmapBufferObject(unsigned buffer)
{
    return cudaGLUnmapBufferObjectAsync(buffer, NULL);
}
