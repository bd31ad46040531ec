/* resources.c - buffers and images that OpenGL shares. Each has a twin in the device's memory: mapping copies the
 * object to its twin, and unmapping copies it back. As in CUDA, one thread at a time may use a resource. */
#include "runtime/cudart/arrays.h"
#include "runtime/cudart/graphics/gl.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

enum { MAP_FLAGS = cudaGraphicsMapFlagsReadOnly | cudaGraphicsMapFlagsWriteDiscard };

typedef struct {
    GlObject object;
    GlShape shape;
    unsigned flags;
    bool is_mapped;
    /* The twin is one of these. It keeps its address for as long as the object keeps its shape. */
    void *buffer;
    cudaMipmappedArray_t image;
    cudaArray_t *layers; /* of each level in turn; each is made when it is asked for */
} Resource;

/* At a reset, the twin goes with the device. */
static void free_resource(void *object)
{
    free((void *)((Resource *)object)->layers);
    free(object);
}

static const HandleKind resource_kind = {free_resource};

static cudaError_t find(cudaGraphicsResource_t handle, Resource **resource)
{
    cudaError_t error = context_check();
    *resource = handle_object(&resource_kind, handle);
    return error || *resource ? error : cudaErrorInvalidResourceHandle;
}

static size_t layer_count(const GlShape *shape)
{
    return shape->array_flags ? shape->extent.depth : 0;
}

static cudaError_t drop_twin(Resource *resource)
{
    for (size_t i = 0; resource->layers && i < resource->shape.level_count * layer_count(&resource->shape); i++)
        array_forget_layer(resource->layers[i]);
    free((void *)resource->layers);
    cudaError_t error = resource->image ? cudaFreeMipmappedArray(resource->image) : cudaFree(resource->buffer);
    *resource = (Resource){.object = resource->object, .flags = resource->flags};
    return error;
}

static bool is_same_shape(const GlShape *a, const GlShape *b)
{
    return !memcmp(&a->extent, &b->extent, sizeof a->extent) && a->level_count == b->level_count &&
           a->internal_format == b->internal_format;
}

/* Gives the resource a twin of the shape that its object has now. */
static cudaError_t fit_twin(Resource *resource)
{
    GlShape shape;
    cudaError_t error = gl_describe(resource->object, &shape);
    if (error || ((resource->buffer || resource->image) && is_same_shape(&shape, &resource->shape)))
        return error;
    if ((resource->buffer || resource->image) && (error = drop_twin(resource)))
        return error;
    resource->shape = shape;
    if (resource->object.target == TARGET_BUFFER)
        return cudaMalloc(&resource->buffer, shape.extent.width);
    if (shape.extent.width * shape.extent.height * MAX(shape.extent.depth, 1) * format_texel_bytes(shape.format) >
        INT32_MAX)
        return cudaErrorNotSupported;
    unsigned uses = (resource->flags & cudaGraphicsRegisterFlagsSurfaceLoadStore ? cudaArraySurfaceLoadStore : 0) |
                    (resource->flags & cudaGraphicsRegisterFlagsTextureGather ? cudaArrayTextureGather : 0);
    return cudaMallocMipmappedArray(&resource->image, &shape.format, shape.extent, shape.level_count,
                                    shape.array_flags | uses);
}

static cudaError_t register_object(cudaGraphicsResource_t *handle, GlObject object, unsigned flags)
{
    Context *context;
    unsigned image_flags = cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;
    unsigned known_flags = MAP_FLAGS | (object.target == TARGET_BUFFER ? 0 : image_flags);
    if (!handle || flags & ~known_flags || (flags & MAP_FLAGS) == MAP_FLAGS)
        return cudaErrorInvalidValue;
    Resource resource = {.object = object, .flags = flags};
    cudaError_t error = context_enter(&context);
    if (error || (error = gl_enter()) || (error = fit_twin(&resource)))
        return error;
    Resource *kept = malloc(sizeof *kept);
    if (kept && (*handle = handle_create(&resource_kind, memcpy(kept, &resource, sizeof resource), context)))
        return cudaSuccess;
    drop_twin(&resource);
    return cudaErrorMemoryAllocation;
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer, unsigned flags)
{
    return register_object(resource, (GlObject){buffer, TARGET_BUFFER}, flags);
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned image, unsigned target,
                                        unsigned flags)
{
    return target == TARGET_BUFFER ? cudaErrorInvalidValue
                                   : register_object(resource, (GlObject){image, target}, flags);
}

/* Any device can share with any context, so this names the current one. */
cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned capacity, enum cudaGLDeviceList deviceList)
{
    if (!count || (capacity && !devices) || deviceList < cudaGLDeviceListAll || deviceList > cudaGLDeviceListNextFrame)
        return cudaErrorInvalidValue;
    cudaError_t error = gl_enter();
    *count = !error;
    return error || !capacity ? error : cudaGetDevice(devices);
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags)
{
    Resource *found;
    cudaError_t error = flags < MAP_FLAGS ? find(resource, &found) : cudaErrorInvalidValue;
    if (error || found->is_mapped)
        return error ? error : cudaErrorAlreadyMapped;
    found->flags = (found->flags & ~(unsigned)MAP_FLAGS) | flags;
    return cudaSuccess;
}

static cudaError_t find_level(const Resource *resource, GlContents *contents, void **twin)
{
    cudaArray_t handle;
    Array array;
    *twin = resource->buffer;
    contents->size = resource->shape.extent.width;
    if (resource->buffer)
        return cudaSuccess;
    cudaError_t error = cudaGetMipmappedArrayLevel(&handle, resource->image, contents->level);
    if (error || (error = array_find(handle, &array)))
        return error;
    *twin = array.memory.ptr;
    contents->extent = array.extent;
    contents->size = array.memory.pitch * array.memory.ysize * MAX(array.extent.depth, 1);
    return cudaSuccess;
}

static cudaError_t copy_and_wait(void *to, const void *from, size_t size, cudaStream_t stream)
{
    cudaError_t error = cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
    return error ? error : cudaStreamSynchronize(stream);
}

static cudaError_t copy_level(const Resource *resource, unsigned level, bool is_to_gl, cudaStream_t stream)
{
    GlContents contents = {.level = level};
    void *twin;
    cudaError_t error = find_level(resource, &contents, &twin);
    if (error || !(contents.bytes = malloc(contents.size)))
        return error ? error : cudaErrorMemoryAllocation;
    if (!is_to_gl || !(error = copy_and_wait(contents.bytes, twin, contents.size, stream)))
        gl_move(resource->object, &resource->shape, contents, is_to_gl);
    if (!is_to_gl)
        error = copy_and_wait(twin, contents.bytes, contents.size, stream);
    free(contents.bytes);
    return error;
}

static cudaError_t copy_levels(const Resource *resource, bool is_to_gl, cudaStream_t stream)
{
    cudaError_t error = cudaSuccess;
    for (unsigned level = 0; level < resource->shape.level_count && !error; level++)
        error = copy_level(resource, level, is_to_gl, stream);
    return error;
}

/* WriteDiscard saves no copy: on NVIDIA the contents stay all the same, and programs have come to read them. */
static cudaError_t map(Resource *resource, cudaStream_t stream)
{
    cudaError_t error = fit_twin(resource);
    if (!error && !(error = copy_levels(resource, false, stream)))
        resource->is_mapped = true;
    return error;
}

static cudaError_t unmap(Resource *resource, cudaStream_t stream)
{
    GlShape shape;
    resource->is_mapped = false;
    if (resource->flags & cudaGraphicsMapFlagsReadOnly)
        return cudaSuccess;
    if (gl_describe(resource->object, &shape) || !is_same_shape(&shape, &resource->shape))
        return cudaErrorUnmapBufferObjectFailed;
    return copy_levels(resource, true, stream);
}

static cudaError_t check_list(int count, const cudaGraphicsResource_t *handles, bool is_to_map)
{
    if (count <= 0 || !handles)
        return cudaErrorInvalidValue;
    for (int i = 0; i < count; i++) {
        Resource *resource;
        cudaError_t error = find(handles[i], &resource);
        if (error)
            return error;
        if (resource->is_mapped == is_to_map)
            return is_to_map ? cudaErrorAlreadyMapped : cudaErrorNotMapped;
        for (int earlier = 0; earlier < i; earlier++)
            if (handles[earlier] == handles[i])
                return cudaErrorInvalidResourceHandle;
    }
    return gl_enter();
}

/* If one fails, none is left mapped. */
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream)
{
    cudaError_t error = check_list(count, resources, true);
    if (error || (error = cudaStreamSynchronize(stream)))
        return error;
    for (int i = 0; i < count && !error; i++)
        error = map(handle_object(&resource_kind, resources[i]), stream);
    for (int i = 0; i < count && error; i++)
        ((Resource *)handle_object(&resource_kind, resources[i]))->is_mapped = false;
    return error;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources, cudaStream_t stream)
{
    cudaError_t error = check_list(count, resources, false);
    if (error || (error = cudaStreamSynchronize(stream)))
        return error;
    for (int i = 0; i < count; i++) {
        cudaError_t own_error = unmap(handle_object(&resource_kind, resources[i]), stream);
        error = error ? error : own_error;
    }
    return error;
}

/* Programs do this as they end, when the object or its context may be gone, so only a device's failure is one. */
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource)
{
    Resource *found;
    cudaError_t error = find(resource, &found);
    if (error)
        return error;
    if (found->is_mapped)
        cudaGraphicsUnmapResources(1, &resource, NULL);
    error = drop_twin(found);
    handle_destroy(&resource_kind, resource);
    return error;
}

static cudaError_t find_mapped(cudaGraphicsResource_t handle, bool as_buffer, Resource **resource)
{
    cudaError_t error = find(handle, resource);
    if (error || !(*resource)->is_mapped)
        return error ? error : cudaErrorNotMapped;
    if (as_buffer != ((*resource)->object.target == TARGET_BUFFER))
        return as_buffer ? cudaErrorNotMappedAsPointer : cudaErrorNotMappedAsArray;
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **devPtr, size_t *size, cudaGraphicsResource_t resource)
{
    Resource *found;
    cudaError_t error = find_mapped(resource, true, &found);
    if (!error && devPtr)
        *devPtr = found->buffer;
    if (!error && size)
        *size = found->shape.extent.width;
    return error;
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *mipmappedArray,
                                                        cudaGraphicsResource_t resource)
{
    Resource *found;
    cudaError_t error = mipmappedArray ? find_mapped(resource, false, &found) : cudaErrorInvalidValue;
    if (!error)
        *mipmappedArray = found->image;
    return error;
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array, cudaGraphicsResource_t resource,
                                                  unsigned arrayIndex, unsigned mipLevel)
{
    Resource *found;
    cudaError_t error = find_mapped(resource, false, &found);
    size_t layers = error ? 0 : layer_count(&found->shape);
    if (error || arrayIndex >= MAX(layers, 1))
        return error ? error : cudaErrorInvalidValue;
    if ((error = cudaGetMipmappedArrayLevel(array, found->image, mipLevel)) || !layers)
        return error;
    if (!found->layers &&
        !(found->layers = (cudaArray_t *)calloc(found->shape.level_count * layers, sizeof(cudaArray_t))))
        return cudaErrorMemoryAllocation;
    cudaArray_t *layer = &found->layers[mipLevel * layers + arrayIndex];
    error = *layer ? cudaSuccess : array_name_layer(*array, arrayIndex, layer);
    *array = *layer;
    return error;
}
