/* nccl.h - NCCL for communicators of one device, where each collective is a copy. Making a larger one fails.
 *
 * It needs no library. So a build that finds NVIDIA's NCCL on the machine still works, and calls nothing of that. */
#ifndef __BARRACUDA_NCCL_H__
#define __BARRACUDA_NCCL_H__
#include "cuda_runtime.h"

#include <stdlib.h>
#include <string.h>

#define NCCL_MAJOR 2
#define NCCL_MINOR 10
#define NCCL_PATCH 0
#define NCCL_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define NCCL_VERSION_CODE NCCL_VERSION(NCCL_MAJOR, NCCL_MINOR, NCCL_PATCH)
#define NCCL_UNIQUE_ID_BYTES 128

typedef enum {
    ncclSuccess,
    ncclUnhandledCudaError,
    ncclSystemError,
    ncclInternalError,
    ncclInvalidArgument,
    ncclInvalidUsage
} ncclResult_t;

typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps } ncclRedOp_t;

typedef enum {
    ncclInt8, ncclChar = ncclInt8,
    ncclUint8,
    ncclInt32, ncclInt = ncclInt32,
    ncclUint32,
    ncclInt64,
    ncclUint64,
    ncclFloat16, ncclHalf = ncclFloat16,
    ncclFloat32, ncclFloat = ncclFloat32,
    ncclFloat64, ncclDouble = ncclFloat64,
    ncclBfloat16,
    ncclNumTypes
} ncclDataType_t;

typedef struct ncclComm { int __device; } *ncclComm_t;
typedef struct { char internal[NCCL_UNIQUE_ID_BYTES]; } ncclUniqueId;

static __inline__ const char *ncclGetErrorString(ncclResult_t __result)
{
    switch (__result) {
    case ncclSuccess: return "no error";
    case ncclUnhandledCudaError: return "a CUDA call failed";
    case ncclSystemError: return "out of memory";
    case ncclInvalidArgument: return "invalid argument";
    case ncclInvalidUsage: return "barracuda's NCCL has communicators of one device only";
    default: return "internal error";
    }
}

static __inline__ ncclResult_t __nccl_answer(int __is_valid, int *__to, int __value)
{
    if (!__is_valid || !__to)
        return ncclInvalidArgument;
    *__to = __value;
    return ncclSuccess;
}

static __inline__ ncclResult_t ncclGetVersion(int *__version) { return __nccl_answer(1, __version, NCCL_VERSION_CODE); }
static __inline__ ncclResult_t ncclCommCount(ncclComm_t __comm, int *__count) { return __nccl_answer(__comm != 0, __count, 1); }
static __inline__ ncclResult_t ncclCommUserRank(ncclComm_t __comm, int *__rank) { return __nccl_answer(__comm != 0, __rank, 0); }

static __inline__ ncclResult_t ncclCommCuDevice(ncclComm_t __comm, int *__device)
{
    return __nccl_answer(__comm != 0, __device, __comm ? __comm->__device : 0);
}

static __inline__ ncclResult_t ncclGetUniqueId(ncclUniqueId *__id)
{
    if (__id)
        memset(__id, 0, sizeof *__id);
    return __id ? ncclSuccess : ncclInvalidArgument;
}

static __inline__ ncclResult_t ncclCommInitAll(ncclComm_t *__comms, int __count, const int *__devices)
{
    int __device = __devices && __count > 0 ? __devices[0] : 0, __device_count;
    if (cudaGetDeviceCount(&__device_count))
        return ncclUnhandledCudaError;
    if (!__comms || __count < 1 || __device < 0 || __device >= __device_count)
        return ncclInvalidArgument;
    if (__count > 1)
        return ncclInvalidUsage;
    if (!(*__comms = (ncclComm_t)malloc(sizeof **__comms)))
        return ncclSystemError;
    (*__comms)->__device = __device;
    return ncclSuccess;
}

static __inline__ ncclResult_t ncclCommInitRank(ncclComm_t *__comm, int __count, ncclUniqueId __id, int __rank)
{
    int __device;
    (void)__id;
    if (__rank < 0 || __rank >= __count)
        return ncclInvalidArgument;
    return cudaGetDevice(&__device) ? ncclUnhandledCudaError : ncclCommInitAll(__comm, __count, &__device);
}

static __inline__ ncclResult_t ncclCommDestroy(ncclComm_t __comm) { return free(__comm), ncclSuccess; }
/* With no other rank to wait for, a call in a group can start at once. */
static __inline__ ncclResult_t ncclGroupStart(void) { return ncclSuccess; }
static __inline__ ncclResult_t ncclGroupEnd(void) { return ncclSuccess; }

static __inline__ ncclResult_t ncclReduce(const void *__from, void *__to, size_t __count, ncclDataType_t __type, ncclRedOp_t __op,
                                          int __root, ncclComm_t __comm, cudaStream_t __stream)
{
    static const unsigned char __sizes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};
    if (!__comm || __root || (unsigned)__type >= ncclNumTypes || (unsigned)__op >= ncclNumOps)
        return ncclInvalidArgument;
    if (__from != __to && cudaMemcpyAsync(__to, __from, __count * __sizes[__type], cudaMemcpyDefault, __stream))
        return ncclUnhandledCudaError;
    return ncclSuccess;
}

static __inline__ ncclResult_t ncclAllReduce(const void *__from, void *__to, size_t __count, ncclDataType_t __type,
                                             ncclRedOp_t __op, ncclComm_t __comm, cudaStream_t __stream)
{
    return ncclReduce(__from, __to, __count, __type, __op, 0, __comm, __stream);
}

static __inline__ ncclResult_t ncclReduceScatter(const void *__from, void *__to, size_t __count, ncclDataType_t __type,
                                                 ncclRedOp_t __op, ncclComm_t __comm, cudaStream_t __stream)
{
    return ncclReduce(__from, __to, __count, __type, __op, 0, __comm, __stream);
}

static __inline__ ncclResult_t ncclBroadcast(const void *__from, void *__to, size_t __count, ncclDataType_t __type, int __root,
                                             ncclComm_t __comm, cudaStream_t __stream)
{
    return ncclReduce(__from, __to, __count, __type, ncclSum, __root, __comm, __stream);
}

static __inline__ ncclResult_t ncclAllGather(const void *__from, void *__to, size_t __count, ncclDataType_t __type,
                                             ncclComm_t __comm, cudaStream_t __stream)
{
    return ncclReduce(__from, __to, __count, __type, ncclSum, 0, __comm, __stream);
}
#endif
