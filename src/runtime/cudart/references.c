/* references.c - each device has its own bindings. */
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

static pthread_mutex_t bindings_lock = PTHREAD_MUTEX_INITIALIZER;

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

static Binding **link_to(Context *context, const void *reference)
{
    Binding **link = &context->bindings;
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
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    if (!registry_note_reference(reference))
        return is_texture ? cudaErrorInvalidTexture : cudaErrorInvalidSurface;
    pthread_mutex_lock(&bindings_lock);
    Binding **link = link_to(context, reference);
    if (!*link && (*link = malloc(sizeof **link)))
        **link = (Binding){.reference = reference, .texture = is_texture ? reference : NULL};
    error = *link ? rebind(*link, resource) : cudaErrorMemoryAllocation;
    if (*link && !(*link)->object)
        unlink_binding(link);
    pthread_mutex_unlock(&bindings_lock);
    return error;
}

/* An array has its own format, which `format` may only repeat. */
static cudaError_t bind_array(const void *reference, bool is_texture, cudaArray_const_t array,
                              const struct cudaChannelFormatDesc *format)
{
    struct cudaChannelFormatDesc own;
    cudaError_t error = cudaGetChannelDesc(&own, array);
    if (error || (format && memcmp(format, &own, sizeof own) != 0))
        return error ? error : cudaErrorInvalidChannelDescriptor;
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
        return cudaErrorInvalidChannelDescriptor;
    return bind_memory(offset, texref,
                       (struct cudaResourceDesc){cudaResourceTypeLinear, {.linear = {(void *)devPtr, *desc, size}}});
}

cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *texref, const void *devPtr,
                              const struct cudaChannelFormatDesc *desc, size_t width, size_t height, size_t pitch)
{
    if (!desc)
        return cudaErrorInvalidChannelDescriptor;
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
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    pthread_mutex_lock(&bindings_lock);
    Binding **link = link_to(context, texref);
    error = *link ? install(*link, 0) : cudaSuccess;
    unlink_binding(link);
    pthread_mutex_unlock(&bindings_lock);
    return error;
}

cudaError_t references_refresh(Context *context)
{
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&bindings_lock);
    for (Binding *binding = context->bindings; binding && !error; binding = binding->next)
        if (registry_has(binding->reference) && is_stale(binding)) /* its library may have been unloaded */
            error = rebind(binding, binding->resource);
    pthread_mutex_unlock(&bindings_lock);
    return error;
}

void references_close(Context *context)
{
    pthread_mutex_lock(&bindings_lock);
    while (context->bindings)
        unlink_binding(&context->bindings);
    pthread_mutex_unlock(&bindings_lock);
}
