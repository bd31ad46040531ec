/* peers.c - letting one device's kernels use another's memory. Copies between devices work without that. */
#include "runtime/cudart/peers.h"

static cudaError_t find_whether_peers(int device, int peer, bool *are_peers)
{
    Platform *platform;
    cudaError_t error = context_platform_with(device, &platform);
    if (!error && !(error = context_check_ordinal(peer)))
        *are_peers = set_has(platform->backend->facts[device].peers, (unsigned)peer);
    return error;
}

cudaError_t peers_grant(Context *owner, int visitor)
{
    bool are_peers;
    cudaError_t error = find_whether_peers(visitor, owner->ordinal, &are_peers);
    if (error || visitor == owner->ordinal)
        return error;
    return are_peers ? error_from(memory_share(owner->memory, (unsigned)owner->ordinal, (unsigned)visitor, true))
                     : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    bool are_peers = false;
    if (!canAccessPeer)
        return cudaErrorInvalidValue;
    cudaError_t error = find_whether_peers(device, peerDevice, &are_peers);
    *canAccessPeer = are_peers;
    return error;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attr, int srcDevice, int dstDevice)
{
    bool are_peers;
    if (!value || attr < cudaDevP2PAttrPerformanceRank || attr > cudaDevP2PAttrCudaArrayAccessSupported)
        return cudaErrorInvalidValue;
    cudaError_t error =
        srcDevice == dstDevice ? cudaErrorInvalidDevice : find_whether_peers(srcDevice, dstDevice, &are_peers);
    if (!error)
        *value = are_peers && (attr == cudaDevP2PAttrAccessSupported || attr == cudaDevP2PAttrCudaArrayAccessSupported);
    return error;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    Context *context, *peer;
    bool are_peers;
    cudaError_t error = flags ? cudaErrorInvalidValue : context_enter(&context);
    if (error || (error = find_whether_peers(context->ordinal, peerDevice, &are_peers)))
        return error;
    if (!are_peers)
        return cudaErrorPeerAccessUnsupported;
    if (set_has(__atomic_load_n(&context->peers, __ATOMIC_RELAXED), (unsigned)peerDevice))
        return cudaErrorPeerAccessAlreadyEnabled;
    if (!(error = context_open_ordinal(peerDevice, &peer)) && !(error = peers_grant(peer, context->ordinal)))
        __atomic_or_fetch(&context->peers, 1U << peerDevice, __ATOMIC_RELAXED);
    return error;
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice)
{
    Context *context;
    cudaError_t error = context_enter(&context);
    if (error || (error = context_check_ordinal(peerDevice)))
        return error;
    if (!set_has(__atomic_fetch_and(&context->peers, ~(1U << peerDevice), __ATOMIC_RELAXED), (unsigned)peerDevice))
        return cudaErrorPeerAccessNotEnabled;
    if ((error = context_wait_for(1U << context->ordinal)))
        return error;
    return error_from(memory_share(context->memory, (unsigned)peerDevice, (unsigned)context->ordinal, false));
}
