/* A stream's attributes. They are hints: there is one priority, and no part of the cache can be set aside. */
#include "runtime/cudart/streams.h"

static pthread_mutex_t windows_lock = PTHREAD_MUTEX_INITIALIZER;

static void copy_window(struct cudaAccessPolicyWindow *to, const struct cudaAccessPolicyWindow *from)
{
    pthread_mutex_lock(&windows_lock);
    *to = *from;
    pthread_mutex_unlock(&windows_lock);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr, cudaStreamAttrValue *value)
{
    CudaStream *found;
    if (value && attr == cudaStreamAttributePriority)
        return cudaStreamGetPriority(stream, &value->priority);
    cudaError_t error =
        value && attr == cudaStreamAttributeAccessPolicyWindow ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (!error)
        copy_window(&value->accessPolicyWindow, &found->window);
    return error;
}

static bool is_valid_window(const struct cudaAccessPolicyWindow *window)
{
    return window->hitRatio >= 0 && window->hitRatio <= 1 &&
           (unsigned)window->hitProp <= cudaAccessPropertyPersisting &&
           (unsigned)window->missProp < cudaAccessPropertyPersisting;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr, const cudaStreamAttrValue *value)
{
    CudaStream *found;
    cudaError_t error = value ? stream_find(stream, &found) : cudaErrorInvalidValue;
    if (error || attr == cudaStreamAttributePriority)
        return error;
    if (attr != cudaStreamAttributeAccessPolicyWindow || !is_valid_window(&value->accessPolicyWindow))
        return cudaErrorInvalidValue;
    copy_window(&found->window, &value->accessPolicyWindow);
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src)
{
    cudaStreamAttrValue value = {.priority = 0};
    cudaError_t error = cudaStreamGetAttribute(src, cudaStreamAttributeAccessPolicyWindow, &value);
    return error ? error : cudaStreamSetAttribute(dst, cudaStreamAttributeAccessPolicyWindow, &value);
}

/* No line of the cache ever persists. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return context_check();
}
