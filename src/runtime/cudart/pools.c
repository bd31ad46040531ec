/* pools.c - one lock guards all pools; the static functions expect it to be held, unless they say otherwise. */
#include "runtime/cudart/pools.h"

#include "runtime/cudart/graph/capture.h"
#include "runtime/cudart/graph/memory.h"
#include "runtime/cudart/handles.h"
#include "runtime/cudart/peers.h"
#include "runtime/cudart/streams.h"

#include <stdlib.h>

/* Free blocks are kept in bins, four for each doubling of the size. A request looks at the oldest few of its bin. */
enum { BINS_PER_DOUBLING = 4, BIN_COUNT = 65 * BINS_PER_DOUBLING, MAX_TRIES = 16 };

typedef struct Pool Pool;

typedef struct PoolBlock {
    struct PoolBlock *next; /* in its bin */
    Pool *pool;
    char *address;
    size_t size;
    size_t used_bytes; /* what it adds to the pool's count */
    bool is_in_use;
    Fence *freed;                 /* NULL if nothing can still be using it */
    unsigned long long stream_id; /* where it was freed */
} PoolBlock;

typedef struct {
    uint64_t current, high;
} Gauge;

struct Pool {
    Pool *next;
    Context *context;
    cudaMemPool_t handle; /* NULL once it is destroyed; it lasts until its blocks are freed */
    uint64_t threshold, most_bytes;
    Gauge used, reserved;
    size_t free_count;
    int policies[cudaMemPoolReuseAllowInternalDependencies + 1];
    enum cudaMemAccessFlags access[MAX_DEVICES];
    struct {
        PoolBlock *first, *last;
    } bins[BIN_COUNT];
};

static pthread_mutex_t pools_lock = PTHREAD_MUTEX_INITIALIZER;

/* Pools go with their context. */
static const HandleKind pool_kind = {handle_keep_object};

static void raise_by(Gauge *gauge, uint64_t bytes)
{
    gauge->current += bytes;
    gauge->high = MAX(gauge->high, gauge->current);
}

static void count_use(PoolBlock *block, size_t bytes)
{
    block->pool->used.current -= block->used_bytes;
    raise_by(&block->pool->used, block->used_bytes = bytes);
}

static size_t bin_of(size_t size)
{
    unsigned length = bit_length(size);
    return (size_t)length * BINS_PER_DOUBLING + (size >> (MAX(length, 3) - 3)) % BINS_PER_DOUBLING;
}

static void keep(PoolBlock *block)
{
    Pool *pool = block->pool;
    size_t bin = bin_of(block->size);
    block->next = NULL;
    *(pool->bins[bin].first ? &pool->bins[bin].last->next : &pool->bins[bin].first) = block;
    pool->bins[bin].last = block;
    pool->free_count++;
}

static void take_out(PoolBlock *block, PoolBlock *previous)
{
    Pool *pool = block->pool;
    size_t bin = bin_of(block->size);
    *(previous ? &previous->next : &pool->bins[bin].first) = block->next;
    if (!block->next)
        pool->bins[bin].last = previous;
    pool->free_count--;
}

static bool is_unused(const PoolBlock *block)
{
    return !block->freed || fence_is_passed(block->freed);
}

static void discard(PoolBlock *block)
{
    count_use(block, 0);
    block->pool->reserved.current -= block->size;
    memory_remove(block->pool->context->memory, block->address, 1 << MEMORY_DEVICE);
    fence_release(block->freed);
    free(block);
}

static void trim(Pool *pool, uint64_t bytes_to_keep, bool may_wait)
{
    for (size_t bin = BIN_COUNT; pool->free_count && pool->reserved.current > bytes_to_keep && bin--;) {
        PoolBlock *previous = NULL;
        for (PoolBlock *block = pool->bins[bin].first, *next; block && pool->reserved.current > bytes_to_keep;
             block = next) {
            next = block->next;
            if (may_wait && block->freed)
                block->freed->backend->calls->wait(block->freed);
            if (!may_wait && !is_unused(block)) {
                previous = block;
                continue;
            }
            take_out(block, previous);
            discard(block);
        }
    }
}

static Pool *create_pool(Context *context, uint64_t most_bytes)
{
    Pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (Pool){.next = context->pools, .context = context, .most_bytes = most_bytes, .policies = {0, 1, 1, 1}};
    pool->access[context->ordinal] = cudaMemAccessFlagsProtReadWrite;
    pool->handle = handle_create(&pool_kind, pool, context);
    context->pools = pool;
    return pool->handle ? pool : NULL;
}

bool pools_open(Context *context)
{
    context->current_pool = context->default_pool = create_pool(context, UINT64_MAX);
    return context->default_pool != NULL;
}

void pools_close(Context *context)
{
    pthread_mutex_lock(&pools_lock);
    for (Pool *pool = context->pools, *next; pool; pool = next) {
        next = pool->next;
        trim(pool, 0, true);
        free(pool);
    }
    pthread_mutex_unlock(&pools_lock);
}

void pools_settle(Context *context)
{
    pthread_mutex_lock(&pools_lock);
    for (Pool **link = &context->pools, *pool; (pool = *link);) {
        trim(pool, pool->threshold, false);
        if (pool->handle || pool->reserved.current) {
            link = &pool->next;
        } else {
            *link = pool->next;
            free(pool);
        }
    }
    pthread_mutex_unlock(&pools_lock);
}

/* A host function that the device is waiting for may need the lock, so that is not held for the wait. */
bool pools_give_back(Context *context)
{
    bool has_any = false;
    pthread_mutex_lock(&pools_lock);
    for (const Pool *pool = context->pools; pool; pool = pool->next)
        has_any |= pool->free_count > 0;
    pthread_mutex_unlock(&pools_lock);
    if (!has_any || context_wait_for(UINT32_MAX))
        return false;
    pthread_mutex_lock(&pools_lock);
    for (Pool *pool = context->pools; pool; pool = pool->next)
        trim(pool, 0, false);
    pthread_mutex_unlock(&pools_lock);
    return true;
}

static PoolBlock *reuse(Pool *pool, size_t size, const CudaStream *stream)
{
    PoolBlock *block = pool->bins[bin_of(size)].first, *previous = NULL;
    for (int tries = 0; block && tries < MAX_TRIES; tries++, previous = block, block = block->next) {
        if (block->size >= size && (block->stream_id == stream->id || is_unused(block))) {
            take_out(block, previous);
            fence_release(block->freed);
            block->freed = NULL;
            return block;
        }
    }
    return NULL;
}

/* Called without the lock. The pool has counted the bytes already. */
static cudaError_t create_block(Pool *pool, size_t size, PoolBlock **created)
{
    PoolBlock *block = malloc(sizeof *block);
    Block memory = {.kind = MEMORY_DEVICE, .size = size};
    cudaError_t error = block ? context_allocate(pool->context, &memory, (Label){REGION_OF_POOL, NULL, block})
                              : cudaErrorMemoryAllocation;
    if (error) {
        free(block);
        return error;
    }
    *block = (PoolBlock){.pool = pool, .address = memory.device_address, .size = size};
    *created = block;
    return cudaSuccess;
}

static cudaError_t allocate(Pool *pool, size_t size, const CudaStream *stream, void **address)
{
    PoolBlock *block = reuse(pool, size, stream);
    if (!block) {
        if (size > pool->most_bytes - pool->reserved.current)
            trim(pool, 0, false);
        if (size > pool->most_bytes - pool->reserved.current)
            return cudaErrorMemoryAllocation;
        pool->reserved.current += size;
        pthread_mutex_unlock(&pools_lock);
        cudaError_t error = create_block(pool, size, &block);
        pthread_mutex_lock(&pools_lock);
        pool->reserved.current -= size;
        if (error)
            return error;
        raise_by(&pool->reserved, size);
    }
    block->is_in_use = true;
    count_use(block, size);
    *address = block->address;
    return cudaSuccess;
}

/* Without a handle, from the current pool of the stream's device. */
static cudaError_t allocate_in_stream(void **address, size_t size, cudaMemPool_t handle, cudaStream_t stream)
{
    CudaStream *found;
    cudaError_t error = address ? stream_enter(stream, &found) : cudaErrorInvalidValue;
    if (error)
        return error;
    *address = NULL;
    pthread_mutex_lock(&pools_lock);
    Pool *pool = handle ? handle_object(&pool_kind, handle) : found->context->current_pool;
    Context *owner = pool ? pool->context : NULL;
    bool is_captured = stream_is_captured(found);
    if (pool && size && !is_captured)
        error = allocate(pool, size, found, address);
    pthread_mutex_unlock(&pools_lock);
    if (!owner)
        return cudaErrorInvalidValue;
    Work work;
    if (error || !size || !is_captured || (error = graph_memory_allocate(owner, size, &work)))
        return error;
    *address = work.as.memory->address;
    return capture_add(found, &work);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream)
{
    return allocate_in_stream(devPtr, size, NULL, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream)
{
    return memPool ? allocate_in_stream(ptr, size, memPool, stream) : cudaErrorInvalidValue;
}

/* A host function, so it is called without the lock. */
static void discard_in_stream(const void *data, BarracudaStatus status)
{
    if (status)
        return;
    pthread_mutex_lock(&pools_lock);
    discard(*(PoolBlock *const *)data);
    pthread_mutex_unlock(&pools_lock);
}

/* As on NVIDIA's GPUs, a block that cudaFree gave back counts as used until it is reused or trimmed. */
cudaMemPool_t pool_handle_of(const Region *region)
{
    const PoolBlock *block = region->label.keeper;
    return block->pool->handle;
}

cudaError_t pool_free(const Region *region, CudaStream *stream)
{
    PoolBlock *block = region->label.keeper;
    pthread_mutex_lock(&pools_lock);
    bool was_in_use = block->is_in_use, is_checked = block->pool->context->device->backend->checks_memory;
    block->is_in_use = false;
    if (was_in_use && stream)
        count_use(block, 0);
    else if (was_in_use && is_checked)
        discard(block);
    pthread_mutex_unlock(&pools_lock);
    if (!was_in_use)
        return cudaErrorInvalidValue;
    if (is_checked)
        return stream ? stream_call(stream, discard_in_stream, (const void *)&block, sizeof(PoolBlock *)) : cudaSuccess;
    BarracudaStatus status =
        stream ? stream_submit(stream->stream, (Submission){.signal = &block->freed}) : BARRACUDA_OK;
    block->stream_id = stream ? stream->id : 0;
    pthread_mutex_lock(&pools_lock);
    if (!status)
        keep(block);
    pthread_mutex_unlock(&pools_lock);
    return error_from(status);
}

cudaError_t pool_context_for(const struct cudaMemPoolProps *properties, Context **context)
{
    if (!properties || properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice)
        return cudaErrorInvalidValue;
    return properties->handleTypes ? cudaErrorNotSupported : context_open_ordinal(properties->location.id, context);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps)
{
    Context *context;
    cudaError_t error = memPool ? pool_context_for(poolProps, &context) : cudaErrorInvalidValue;
    if (error)
        return error;
    pthread_mutex_lock(&pools_lock);
    const Pool *pool = create_pool(context, poolProps->maxSize ? poolProps->maxSize : UINT64_MAX);
    *memPool = pool ? pool->handle : NULL;
    pthread_mutex_unlock(&pools_lock);
    return pool ? cudaSuccess : cudaErrorMemoryAllocation;
}

/* Takes the lock, unless it fails. */
static cudaError_t lock_pool(cudaMemPool_t handle, Pool **pool)
{
    cudaError_t error = context_check();
    if (error)
        return error;
    pthread_mutex_lock(&pools_lock);
    if ((*pool = handle_object(&pool_kind, handle)))
        return cudaSuccess;
    pthread_mutex_unlock(&pools_lock);
    return cudaErrorInvalidValue;
}

static cudaError_t unlock_if(bool is_valid)
{
    pthread_mutex_unlock(&pools_lock);
    return is_valid ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool)
{
    Pool *pool;
    cudaError_t error = lock_pool(memPool, &pool);
    if (error)
        return error;
    Context *context = pool->context;
    if (pool == context->default_pool)
        return unlock_if(false);
    if (pool == context->current_pool)
        context->current_pool = context->default_pool;
    handle_destroy(&pool_kind, memPool);
    pool->handle = NULL;
    pool->threshold = 0;
    trim(pool, 0, false);
    return unlock_if(true);
}

static cudaError_t get_pool(cudaMemPool_t *handle, int device, bool is_default)
{
    Context *context;
    cudaError_t error = handle ? context_open_ordinal(device, &context) : cudaErrorInvalidValue;
    if (error)
        return error;
    pthread_mutex_lock(&pools_lock);
    *handle = (is_default ? context->default_pool : context->current_pool)->handle;
    return unlock_if(true);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    return get_pool(memPool, device, true);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    return get_pool(memPool, device, false);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool)
{
    Pool *pool;
    cudaError_t error = context_check_ordinal(device);
    if (error || (error = lock_pool(memPool, &pool)))
        return error;
    if (pool->context->ordinal == device)
        pool->context->current_pool = pool;
    return unlock_if(pool->context->ordinal == device);
}

static bool is_policy(enum cudaMemPoolAttr attribute)
{
    return attribute >= cudaMemPoolReuseFollowEventDependencies &&
           attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

static uint64_t *figure_of(Pool *pool, enum cudaMemPoolAttr attribute)
{
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return &pool->threshold;
    case cudaMemPoolAttrReservedMemCurrent: return &pool->reserved.current;
    case cudaMemPoolAttrReservedMemHigh: return &pool->reserved.high;
    case cudaMemPoolAttrUsedMemCurrent: return &pool->used.current;
    case cudaMemPoolAttrUsedMemHigh: return &pool->used.high;
    default: return NULL;
    }
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    Pool *pool;
    cudaError_t error = value ? lock_pool(memPool, &pool) : cudaErrorInvalidValue;
    if (error)
        return error;
    const uint64_t *figure = figure_of(pool, attr);
    if (figure)
        *(uint64_t *)value = *figure;
    else if (is_policy(attr))
        *(int *)value = pool->policies[attr];
    return unlock_if(figure || is_policy(attr));
}

/* A high-water mark can only be set to 0, which starts it afresh. */
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    Pool *pool;
    cudaError_t error = value ? lock_pool(memPool, &pool) : cudaErrorInvalidValue;
    if (error)
        return error;
    if (is_policy(attr))
        pool->policies[attr] = *(const int *)value != 0;
    else if (attr == cudaMemPoolAttrReleaseThreshold)
        pool->threshold = *(const uint64_t *)value;
    else if (attr == cudaMemPoolAttrReservedMemHigh && !*(const uint64_t *)value)
        pool->reserved.high = pool->reserved.current;
    else if (attr == cudaMemPoolAttrUsedMemHigh && !*(const uint64_t *)value)
        pool->used.high = pool->used.current;
    else
        return unlock_if(false);
    return unlock_if(true);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    Pool *pool;
    cudaError_t error = lock_pool(memPool, &pool);
    if (error)
        return error;
    trim(pool, minBytesToKeep, false);
    return unlock_if(true);
}

static cudaError_t check_location(const struct cudaMemLocation *location)
{
    return location && location->type == cudaMemLocationTypeDevice ? context_check_ordinal(location->id)
                                                                   : cudaErrorInvalidValue;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const struct cudaMemAccessDesc *descList, size_t count)
{
    Pool *pool;
    cudaError_t error = descList || !count ? lock_pool(memPool, &pool) : cudaErrorInvalidValue;
    if (error)
        return error;
    for (const struct cudaMemAccessDesc *wanted = descList; count-- && !error; wanted++) {
        if (!(error = check_location(&wanted->location)) && wanted->flags)
            error = peers_grant(pool->context, wanted->location.id);
        if (!error && wanted->location.id != pool->context->ordinal)
            pool->access[wanted->location.id] = wanted->flags;
    }
    pthread_mutex_unlock(&pools_lock);
    return error;
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t memPool,
                                 struct cudaMemLocation *location)
{
    Pool *pool;
    cudaError_t error = flags ? check_location(location) : cudaErrorInvalidValue;
    if (error || (error = lock_pool(memPool, &pool)))
        return error;
    *flags = pool->access[location->id];
    return unlock_if(true);
}
