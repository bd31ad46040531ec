#include "runtime/cudart/references.h"

#include "runtime/cudart/registry.h"

#include <stdlib.h>

typedef struct Binding {
    struct Binding *next;
    const void *reference;
    const struct textureReference *texture; /* the same, unless it is a surface */
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    cudaTextureObject_t object;
} Binding;

static struct {
    pthread_mutex_t lock;
    Binding *first;
} bindings = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct cudaTextureDesc sampling_of(const struct textureReference *texture)
{
    struct cudaTextureDesc sampling = {.sRGB = 0};
    if (texture) {
        memcpy(sampling.addressMode, texture->addressMode, sizeof sampling.addressMode);
        sampling.filterMode = texture->filterMode;
        sampling.readMode = texture->__readMode;
        sampling.normalizedCoords = texture->normalized;
    }
    return sampling;
}

static bool is_stale(const Binding *binding)
{
    struct cudaTextureDesc now = sampling_of(binding->texture);
    const struct cudaTextureDesc *then = &binding->sampling;
    return now.filterMode != then->filterMode || now.normalizedCoords != then->normalizedCoords ||
           memcmp(now.addressMode, then->addressMode, sizeof now.addressMode) != 0;
}

/* The kernels that were launched before must still see the old object. */
static cudaError_t install(Binding *binding, cudaTextureObject_t object)
{
    cudaError_t error = binding->object ? cudaDeviceSynchronize() : cudaSuccess;
    if (error || (error = cudaMemcpyToSymbol(binding->reference, &object, sizeof object, 0, cudaMemcpyHostToDevice)))
        return error;
    SWAP(cudaTextureObject_t, binding->object, object);
    return cudaDestroyTextureObject(object);
}

static cudaError_t rebind(Binding *binding, struct cudaResourceDesc resource)
{
    struct cudaTextureDesc sampling = sampling_of(binding->texture);
    cudaTextureObject_t object;
    cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, NULL);
    if (error)
        return error;
    binding->resource = resource;
    binding->sampling = sampling;
    return install(binding, object);
}

static Binding **link_to(const void *reference)
{
    Binding **link = &bindings.first;
    while (*link && (*link)->reference != reference)
        link = &(*link)->next;
    return link;
}

static void unlink_binding(Binding **link)
{
    Binding *binding = *link;
    if (binding)
        *link = binding->next;
    free(binding);
}

static cudaError_t bind(const void *reference, bool is_texture, struct cudaResourceDesc resource)
{
    size_t size;
    cudaError_t error = cudaGetSymbolSize(&size, reference);
    if (error)
        return finish(error != cudaErrorInvalidSymbol ? error
                      : is_texture                    ? cudaErrorInvalidTexture
                                                      : cudaErrorInvalidSurface);
    pthread_mutex_lock(&bindings.lock);
    Binding **link = link_to(reference);
    if (!*link && (*link = malloc(sizeof **link)))
        **link = (Binding){.reference = reference, .texture = is_texture ? reference : NULL};
    error = *link ? rebind(*link, resource) : cudaErrorMemoryAllocation;
    if (*link && !(*link)->object)
        unlink_binding(link);
    pthread_mutex_unlock(&bindings.lock);
    return finish(error);
}

/* An array has its own format, which `format` may only repeat. */
static cudaError_t bind_array(const void *reference, bool is_texture, cudaArray_const_t array,
                              const struct cudaChannelFormatDesc *format)
{
    struct cudaChannelFormatDesc own;
    cudaError_t error = cudaGetChannelDesc(&own, array);
    if (error || (format && memcmp(format, &own, sizeof own) != 0))
        return finish(error ? error : cudaErrorInvalidChannelDescriptor);
    return bind(reference, is_texture,
                (struct cudaResourceDesc){cudaResourceTypeArray, {.array = {(cudaArray_t)array}}});
}

/* A texture can start at any texel, so fetches never need an offset. */
static cudaError_t bind_memory(size_t *offset, const struct textureReference *texture, struct cudaResourceDesc resource)
{
    if (offset)
        *offset = 0;
    return bind(texture, true, resource);
}

cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *texref, const void *devPtr,
                            const struct cudaChannelFormatDesc *desc, size_t size)
{
    if (!desc)
        return finish(cudaErrorInvalidChannelDescriptor);
    return bind_memory(offset, texref,
                       (struct cudaResourceDesc){cudaResourceTypeLinear, {.linear = {(void *)devPtr, *desc, size}}});
}

cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *texref, const void *devPtr,
                              const struct cudaChannelFormatDesc *desc, size_t width, size_t height, size_t pitch)
{
    if (!desc)
        return finish(cudaErrorInvalidChannelDescriptor);
    struct cudaResourceDesc resource = {cudaResourceTypePitch2D,
                                        {.pitch2D = {(void *)devPtr, *desc, width, height, pitch}}};
    return bind_memory(offset, texref, resource);
}

cudaError_t cudaBindTextureToArray(const struct textureReference *texref, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc)
{
    return bind_array(texref, true, array, desc);
}

cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *surfref, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc)
{
    return bind_array(surfref, false, array, desc);
}

cudaError_t cudaUnbindTexture(const struct textureReference *texref)
{
    cudaError_t error = context_check();
    if (error)
        return finish(error);
    pthread_mutex_lock(&bindings.lock);
    Binding **link = link_to(texref);
    error = *link ? install(*link, 0) : cudaSuccess;
    unlink_binding(link);
    pthread_mutex_unlock(&bindings.lock);
    return finish(error);
}

cudaError_t references_refresh(void)
{
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&bindings.lock);
    for (Binding *binding = bindings.first; binding && !error; binding = binding->next)
        if (registry_has(binding->reference) && is_stale(binding)) /* its library may have been unloaded */
            error = rebind(binding, binding->resource);
    pthread_mutex_unlock(&bindings.lock);
    return error;
}

void references_forget_device(void)
{
    pthread_mutex_lock(&bindings.lock);
    while (bindings.first)
        unlink_binding(&bindings.first);
    pthread_mutex_unlock(&bindings.lock);
}
