/* memory.c - see memory.h. */
#include "runtime/cudart/graph/memory.h"

#include "runtime/cudart/streams.h"

#include <stdlib.h>

static pthread_mutex_t counts_lock = PTHREAD_MUTEX_INITIALIZER;

cudaError_t graph_memory_allocate(Context *context, size_t size, Work *work)
{
    GraphMemory *memory = malloc(sizeof *memory);
    Block block = {.kind = MEMORY_DEVICE, .owner = OWNER_GRAPH, .size = size};
    cudaError_t error =
        memory ? context_allocate(context, &block, (Label){REGION_OF_GRAPH, NULL, memory}) : cudaErrorMemoryAllocation;
    if (error) {
        free(memory);
        return error;
    }
    *memory = (GraphMemory){.context = context, .address = block.device_address, .size = size, .references = 1};
    *work = (Work){.type = cudaGraphNodeTypeMemAlloc, .as.memory = memory};
    pthread_mutex_lock(&counts_lock);
    context->graph_bytes += size;
    context->most_graph_bytes = MAX(context->most_graph_bytes, context->graph_bytes);
    pthread_mutex_unlock(&counts_lock);
    return cudaSuccess;
}

cudaError_t graph_memory_free_work(const void *address, Work *work)
{
    Context *context;
    Region region;
    cudaError_t error = context_enter(&context);
    if (error)
        return error;
    if (!memory_find(context->memory, address, 1, &region) || region_offset(&region, address) ||
        region.label.flags != REGION_OF_GRAPH)
        return cudaErrorInvalidValue;
    *work = (Work){.type = cudaGraphNodeTypeMemFree, .as.memory = region.label.keeper};
    graph_memory_retain(work->as.memory);
    return cudaSuccess;
}

void graph_memory_retain(GraphMemory *memory)
{
    __atomic_add_fetch(&memory->references, 1, __ATOMIC_RELAXED);
}

void graph_memory_release(GraphMemory *memory)
{
    if (__atomic_sub_fetch(&memory->references, 1, __ATOMIC_ACQ_REL))
        return;
    memory_remove(memory->context->memory, memory->address, 1 << MEMORY_DEVICE);
    pthread_mutex_lock(&counts_lock);
    memory->context->graph_bytes -= memory->size;
    pthread_mutex_unlock(&counts_lock);
    free(memory);
}

void graph_memory_set_live(GraphMemory *memory, bool is_live)
{
    if (__atomic_exchange_n(&memory->is_live, is_live, __ATOMIC_RELAXED) == is_live)
        return;
    if (is_live)
        graph_memory_retain(memory);
    else
        graph_memory_release(memory);
}

static void release_in_stream(const void *data, BarracudaStatus status)
{
    if (!status)
        graph_memory_release(*(GraphMemory *const *)data);
}

cudaError_t graph_memory_free(GraphMemory *memory, CudaStream *stream)
{
    if (!__atomic_exchange_n(&memory->is_live, false, __ATOMIC_RELAXED))
        return cudaErrorInvalidValue;
    if (stream)
        return stream_call(stream, release_in_stream, (const void *)&memory, sizeof(GraphMemory *));
    graph_memory_release(memory);
    return cudaSuccess;
}

/* Nothing is held but what graphs name, so the used and the reserved bytes are the same, and none can be trimmed. */
cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attr, void *value)
{
    Context *context;
    bool is_valid = value && (unsigned)attr <= cudaGraphMemAttrReservedMemHigh;
    cudaError_t error = is_valid ? context_open_ordinal(device, &context) : cudaErrorInvalidValue;
    if (error)
        return error;
    bool is_high = attr == cudaGraphMemAttrUsedMemHigh || attr == cudaGraphMemAttrReservedMemHigh;
    pthread_mutex_lock(&counts_lock);
    *(uint64_t *)value = is_high ? context->most_graph_bytes : context->graph_bytes;
    pthread_mutex_unlock(&counts_lock);
    return cudaSuccess;
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    return context_check_ordinal(device);
}
