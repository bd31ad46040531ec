/* The driver API's devices and contexts. */
#include "runtime/cudart/driver_api.h"

enum { MAX_CONTEXT_DEPTH = 64 };

/* A context is only a name: the address of a byte here. Names are reused as late as possible. */
enum { CONTEXT_NAMES = 4096, PRIMARY = 0 };

static struct {
    pthread_mutex_t lock;
    bool is_initialised;
    bool is_live[CONTEXT_NAMES];
    unsigned live_count, primary_references, last_name;
} contexts = {.lock = PTHREAD_MUTEX_INITIALIZER};

static THREAD_LOCAL struct {
    CUcontext items[MAX_CONTEXT_DEPTH];
    unsigned depth;
} stack;

static CUcontext context_named(unsigned name)
{
    return (CUcontext)(void *)&contexts.is_live[name];
}

static uintptr_t name_of(CUcontext context)
{
    return (uintptr_t)context - (uintptr_t)contexts.is_live;
}

static bool is_held_locked(uintptr_t name)
{
    return name == PRIMARY ? contexts.primary_references > 0 : name < CONTEXT_NAMES && contexts.is_live[name];
}

static bool is_live(CUcontext context)
{
    uintptr_t name = name_of(context);
    pthread_mutex_lock(&contexts.lock);
    bool is_held = is_held_locked(name);
    pthread_mutex_unlock(&contexts.lock);
    return is_held || (name == PRIMARY && context_is_used_by_runtime());
}

/* The runtime API makes the primary context current in a thread that has none. */
static CUcontext current(void)
{
    return stack.depth ? stack.items[stack.depth - 1] : context_is_bound_here() ? context_named(PRIMARY) : NULL;
}

cudaError_t driver_begin(bool needs_context)
{
    context_begin_driver_call();
    pthread_mutex_lock(&contexts.lock);
    bool is_initialised = contexts.is_initialised;
    pthread_mutex_unlock(&contexts.lock);
    if (!is_initialised && !context_is_used_by_runtime())
        return cudaErrorInitializationError;
    if (!needs_context)
        return cudaSuccess;
    return !current() ? cudaErrorDeviceUninitialized : is_live(current()) ? cudaSuccess : cudaErrorContextIsDestroyed;
}

/* The two APIs give the same number to each error that both have. */
CUresult driver_end(cudaError_t error)
{
    const char *name;
    context_end_driver_call();
    return cuGetErrorName((CUresult)error, &name) ? CUDA_ERROR_INVALID_VALUE : (CUresult)error;
}

CUresult cuInit(unsigned flags)
{
    context_begin_driver_call();
    cudaError_t error = flags ? cudaErrorInvalidValue : context_check_ordinal(0);
    pthread_mutex_lock(&contexts.lock);
    contexts.is_initialised |= !error;
    pthread_mutex_unlock(&contexts.lock);
    return driver_end(error);
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    context_begin_driver_call();
    return driver_end(cudaDriverGetVersion(driverVersion));
}

CUresult cuDeviceGetCount(int *count)
{
    return AFTER_INIT(cudaGetDeviceCount(count));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return AFTER_INIT(ordinal ? cudaErrorInvalidDevice : cudaGetDevice(device));
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    struct cudaDeviceProp properties = {.major = 0};
    CUresult result = AFTER_INIT(name && len > 0 ? cudaGetDeviceProperties(&properties, dev) : cudaErrorInvalidValue);
    if (!result && name)
        snprintf(name, (size_t)len, "%s", properties.name);
    return result;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    struct cudaDeviceProp properties = {.major = 0};
    CUresult result = AFTER_INIT(cudaGetDeviceProperties(bytes ? &properties : NULL, dev));
    if (!result && bytes)
        *bytes = properties.totalGlobalMem;
    return result;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attrib, CUdevice dev)
{
    return AFTER_INIT(cudaDeviceGetAttribute(value, (enum cudaDeviceAttr)attrib, dev));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice dev)
{
    CUresult result = cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, dev);
    return result ? result : cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, dev);
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice dev, CUdevice peerDev)
{
    return AFTER_INIT(cudaDeviceCanAccessPeer(canAccessPeer, dev, peerDev));
}

static cudaError_t push(CUcontext context)
{
    if (!is_live(context))
        return cudaErrorDeviceUninitialized;
    if (stack.depth == MAX_CONTEXT_DEPTH)
        return cudaErrorMemoryAllocation;
    stack.items[stack.depth++] = context;
    return cudaSuccess;
}

static cudaError_t pop(CUcontext *context)
{
    if (context)
        *context = current();
    if (stack.depth)
        stack.depth--;
    else if (context_is_bound_here())
        context_unbind();
    else
        return cudaErrorDeviceUninitialized;
    return cudaSuccess;
}

static cudaError_t replace(CUcontext context)
{
    if (context && !is_live(context))
        return cudaErrorDeviceUninitialized;
    pop(NULL);
    return context ? push(context) : cudaSuccess;
}

static cudaError_t create(CUcontext *context, unsigned flags, CUdevice device)
{
    cudaError_t error = context ? context_check_ordinal(device) : cudaErrorInvalidValue;
    if (error || (error = cudaSetDeviceFlags(flags)))
        return error;
    pthread_mutex_lock(&contexts.lock);
    bool has_room = contexts.live_count < CONTEXT_NAMES - 1 && stack.depth < MAX_CONTEXT_DEPTH;
    if (has_room) {
        do
            contexts.last_name = contexts.last_name % (CONTEXT_NAMES - 1) + 1;
        while (contexts.is_live[contexts.last_name]);
        contexts.is_live[contexts.last_name] = true;
        contexts.live_count++;
        *context = context_named(contexts.last_name);
    }
    pthread_mutex_unlock(&contexts.lock);
    return has_room ? push(*context) : cudaErrorMemoryAllocation;
}

/* What the contexts allocated goes when the last of them does. */
static cudaError_t release(uintptr_t name)
{
    pthread_mutex_lock(&contexts.lock);
    bool is_held = is_held_locked(name);
    if (is_held && name == PRIMARY) {
        contexts.primary_references--;
    } else if (is_held) {
        contexts.is_live[name] = false;
        contexts.live_count--;
    }
    bool is_last = !contexts.live_count && !contexts.primary_references;
    pthread_mutex_unlock(&contexts.lock);
    if (!is_held)
        return cudaErrorDeviceUninitialized;
    return is_last && !context_is_used_by_runtime() ? context_reset() : cudaSuccess;
}

static cudaError_t destroy(CUcontext context)
{
    if (!context || name_of(context) == PRIMARY)
        return context ? cudaErrorDeviceUninitialized : cudaErrorInvalidValue;
    if (context == current())
        pop(NULL);
    return release(name_of(context));
}

static cudaError_t retain_primary(CUcontext *context, CUdevice device)
{
    cudaError_t error = context ? context_check_ordinal(device) : cudaErrorInvalidValue;
    if (error)
        return error;
    pthread_mutex_lock(&contexts.lock);
    contexts.primary_references++;
    pthread_mutex_unlock(&contexts.lock);
    *context = context_named(PRIMARY);
    return cudaSuccess;
}

CUresult cuCtxCreate(CUcontext *ctx, unsigned flags, CUdevice dev)
{
    return AFTER_INIT(create(ctx, flags, dev));
}

CUresult cuCtxDestroy(CUcontext ctx)
{
    return AFTER_INIT(destroy(ctx));
}

CUresult cuCtxGetCurrent(CUcontext *ctx)
{
    if (ctx)
        *ctx = current();
    return AFTER_INIT(ctx ? cudaSuccess : cudaErrorInvalidValue);
}

CUresult cuCtxSetCurrent(CUcontext ctx)
{
    return AFTER_INIT(replace(ctx));
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    return AFTER_INIT(push(ctx));
}

CUresult cuCtxPopCurrent(CUcontext *ctx)
{
    return AFTER_INIT(pop(ctx));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *ctx, CUdevice dev)
{
    return AFTER_INIT(retain_primary(ctx, dev));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    return AFTER_INIT(dev ? cudaErrorInvalidDevice : release(PRIMARY));
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return IN_CONTEXT(cudaGetDevice(device));
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    return IN_CONTEXT(cudaDeviceGetLimit(value, (enum cudaLimit)limit));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    return IN_CONTEXT(cudaDeviceSetLimit((enum cudaLimit)limit, value));
}

CUresult cuCtxSynchronize(void)
{
    return IN_CONTEXT(cudaDeviceSynchronize());
}
