/* driver_context.c - the driver API's devices and contexts.
 *
 * A device has one Context. What cuCtxCreate makes is another name for it, which owns the memory that is allocated
 * while it is current. The Context is reset when its last name goes. */
#include "runtime/cudart/driver_api.h"
#include "runtime/cudart/handles.h"

#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    unsigned created_counts[MAX_DEVICES], primary_references[MAX_DEVICES];
} names = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Its object is the device's ordinal. */
static const HandleKind context_kind = {free};

static bool is_primary_live(int ordinal)
{
    pthread_mutex_lock(&names.lock);
    bool is_retained = names.primary_references[ordinal] > 0;
    pthread_mutex_unlock(&names.lock);
    return is_retained || context_is_used_by_runtime(ordinal);
}

int driver_ordinal_of(CUcontext context)
{
    uintptr_t primary = (uintptr_t)context - (uintptr_t)context_primary(0).name;
    if (primary < MAX_DEVICES)
        return is_primary_live((int)primary) ? (int)primary : cudaInvalidDeviceId;
    const int *ordinal = handle_object(&context_kind, context);
    return ordinal ? *ordinal : cudaInvalidDeviceId;
}

cudaError_t driver_check_init(void)
{
    return context_has_started() && !context_is_inherited() ? cudaSuccess : cudaErrorInitializationError;
}

cudaError_t driver_check_context(void)
{
    cudaError_t error = driver_check_init();
    if (error || !context_current().name)
        return error ? error : cudaErrorDeviceUninitialized;
    return driver_ordinal_of(context_current().name) < 0 ? cudaErrorContextIsDestroyed : cudaSuccess;
}

/* The two APIs give the same number to each error that both have. */
CUresult driver_result(cudaError_t error)
{
    const char *name;
    return cuGetErrorName((CUresult)error, &name) ? CUDA_ERROR_INVALID_VALUE : (CUresult)error;
}

CUresult cuInit(unsigned flags)
{
    return driver_result(flags ? cudaErrorInvalidValue : context_check_ordinal(0));
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    return driver_result(cudaDriverGetVersion(driverVersion));
}

CUresult cuDeviceGetCount(int *count)
{
    return AFTER_INIT(cudaGetDeviceCount(count));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    CUresult result = AFTER_INIT(device ? context_check_ordinal(ordinal) : cudaErrorInvalidValue);
    if (!result && device)
        *device = ordinal;
    return result;
}

CUresult cuDeviceGetPCIBusId(char *pciBusId, int len, CUdevice dev)
{
    return AFTER_INIT(cudaDeviceGetPCIBusId(pciBusId, len, dev));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *dev, const char *pciBusId)
{
    return AFTER_INIT(cudaDeviceGetByPCIBusId(dev, pciBusId));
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
    int ordinal = driver_ordinal_of(context);
    return ordinal < 0 ? cudaErrorDeviceUninitialized : context_push((Current){context, ordinal});
}

static cudaError_t pop(CUcontext *context)
{
    CUcontext popped = context_current().name;
    if (context)
        *context = popped;
    context_pop();
    return popped ? cudaSuccess : cudaErrorDeviceUninitialized;
}

static cudaError_t replace(CUcontext context)
{
    if (context && driver_ordinal_of(context) < 0)
        return cudaErrorDeviceUninitialized;
    context_pop();
    return context ? push(context) : cudaSuccess;
}

static void add_name(unsigned *count)
{
    pthread_mutex_lock(&names.lock);
    ++*count;
    pthread_mutex_unlock(&names.lock);
}

static cudaError_t drop_name(unsigned *count, int ordinal)
{
    pthread_mutex_lock(&names.lock);
    bool was_held = *count > 0;
    *count -= was_held;
    bool is_last = !names.created_counts[ordinal] && !names.primary_references[ordinal];
    pthread_mutex_unlock(&names.lock);
    if (!was_held)
        return cudaErrorDeviceUninitialized;
    return is_last && !context_is_used_by_runtime(ordinal) ? context_reset(ordinal) : cudaSuccess;
}

static bool is_owned_by(const Region *region, const void *context)
{
    return region->label.context == context;
}

static cudaError_t destroy(CUcontext context)
{
    const int *found = handle_object(&context_kind, context);
    if (!found)
        return context ? cudaErrorDeviceUninitialized : cudaErrorInvalidValue;
    int ordinal = *found;
    const Context *device = context_if_open(ordinal);
    if (device) {
        context_wait_for(memory_users(device->memory, &(Block){.device = (unsigned)ordinal}));
        memory_remove_each(device->memory, is_owned_by, context);
    }
    if (context == context_current().name)
        context_pop();
    handle_destroy(&context_kind, context);
    return drop_name(&names.created_counts[ordinal], ordinal);
}

static cudaError_t create(CUcontext *context, unsigned flags, CUdevice device)
{
    cudaError_t error = context ? context_check_ordinal(device) : cudaErrorInvalidValue;
    if (error)
        return error;
    int *ordinal = malloc(sizeof *ordinal);
    if (!ordinal)
        return cudaErrorMemoryAllocation;
    *ordinal = device;
    if (!(*context = handle_create(&context_kind, ordinal, NULL)))
        return cudaErrorMemoryAllocation;
    add_name(&names.created_counts[device]);
    if ((error = push(*context)) || (error = cudaSetDeviceFlags(flags)))
        destroy(*context);
    return error;
}

static cudaError_t retain_primary(CUcontext *context, CUdevice device)
{
    cudaError_t error = context ? context_check_ordinal(device) : cudaErrorInvalidValue;
    if (error)
        return error;
    add_name(&names.primary_references[device]);
    *context = context_primary(device).name;
    return cudaSuccess;
}

static cudaError_t release_primary(CUdevice device)
{
    cudaError_t error = context_check_ordinal(device);
    return error ? error : drop_name(&names.primary_references[device], device);
}

static cudaError_t reset_primary(CUdevice device)
{
    cudaError_t error = context_check_ordinal(device);
    return error ? error : context_reset(device);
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
        *ctx = context_current().name;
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
    return AFTER_INIT(release_primary(dev));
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

CUresult cuDevicePrimaryCtxGetState(CUdevice dev, unsigned *flags, int *active)
{
    CUresult result = AFTER_INIT(flags && active ? context_check_ordinal(dev) : cudaErrorInvalidValue);
    if (result || !flags || !active)
        return result;
    const Context *context = context_if_open(dev);
    *flags = context ? (unsigned)context_hint(context, HINT_DEVICE_FLAGS) : 0;
    *active = is_primary_live(dev);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice dev)
{
    return AFTER_INIT(reset_primary(dev));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config)
{
    return IN_CONTEXT(cudaDeviceGetCacheConfig((enum cudaFuncCache *)(void *)config));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config)
{
    return IN_CONTEXT(cudaDeviceSetCacheConfig((enum cudaFuncCache)config));
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    return IN_CONTEXT(cudaDeviceEnablePeerAccess(driver_ordinal_of(peer), flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
    return IN_CONTEXT(cudaDeviceDisablePeerAccess(driver_ordinal_of(peer)));
}
