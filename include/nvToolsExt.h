/* nvToolsExt.h - NVTX's marks, ranges and names. No tool listens, so each call answers as NVTX does without one. */
#ifndef __BARRACUDA_NVTX_H__
#define __BARRACUDA_NVTX_H__
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

struct CUstream_st;
struct CUevent_st;
struct CUctx_st;

#define __BC_UNUSED __attribute__((unused))
#define __BC_NVTX(Result, name, A, answer) static __inline__ Result name(A __a __BC_UNUSED) { answer; }
#define __BC_NVTX2(Result, name, A, B, answer) static __inline__ Result name(A __a __BC_UNUSED, B __b __BC_UNUSED) { answer; }
#define __BC_NVTX_TEXT(Result, name, answer) \
    __BC_NVTX(Result, name##A, const char *, answer) __BC_NVTX(Result, name##W, const wchar_t *, answer)
#define __BC_NVTX_NAME(Result, name, Thing, answer) \
    __BC_NVTX2(Result, name##A, Thing, const char *, answer) __BC_NVTX2(Result, name##W, Thing, const wchar_t *, answer)
#define __BC_NVTX_EVENT(Result, name, answer) \
    __BC_NVTX_TEXT(Result, nvtx##name, answer) \
    __BC_NVTX(Result, nvtx##name##Ex, const nvtxEventAttributes_t *, answer) \
    __BC_NVTX2(Result, nvtxDomain##name##Ex, nvtxDomainHandle_t, const nvtxEventAttributes_t *, answer)

__BC_NVTX_EVENT(void, Mark, return)
__BC_NVTX_EVENT(nvtxRangeId_t, RangeStart, return 0)
__BC_NVTX_EVENT(int, RangePush, return NVTX_NO_PUSH_POP_TRACKING)
__BC_NVTX(void, nvtxRangeEnd, nvtxRangeId_t, return)
__BC_NVTX2(void, nvtxDomainRangeEnd, nvtxDomainHandle_t, nvtxRangeId_t, return)
__BC_NVTX(int, nvtxDomainRangePop, nvtxDomainHandle_t, return NVTX_NO_PUSH_POP_TRACKING)
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }

__BC_NVTX(void, nvtxInitialize, const void *, return)
__BC_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, return 0)
__BC_NVTX(void, nvtxDomainDestroy, nvtxDomainHandle_t, return)
__BC_NVTX_NAME(nvtxStringHandle_t, nvtxDomainRegisterString, nvtxDomainHandle_t, return 0)
static __inline__ void nvtxDomainNameCategoryA(nvtxDomainHandle_t __a __BC_UNUSED, uint32_t __b __BC_UNUSED, const char *__c __BC_UNUSED) {}
static __inline__ void nvtxDomainNameCategoryW(nvtxDomainHandle_t __a __BC_UNUSED, uint32_t __b __BC_UNUSED, const wchar_t *__c __BC_UNUSED) {}
__BC_NVTX_NAME(void, nvtxNameCategory, uint32_t, return)
__BC_NVTX_NAME(void, nvtxNameOsThread, uint32_t, return)
__BC_NVTX_NAME(void, nvtxNameCudaDevice, int, return)
__BC_NVTX_NAME(void, nvtxNameCudaStream, struct CUstream_st *, return)
__BC_NVTX_NAME(void, nvtxNameCudaEvent, struct CUevent_st *, return)
__BC_NVTX_NAME(void, nvtxNameCuDevice, int, return)
__BC_NVTX_NAME(void, nvtxNameCuContext, struct CUctx_st *, return)
__BC_NVTX_NAME(void, nvtxNameCuStream, struct CUstream_st *, return)
__BC_NVTX_NAME(void, nvtxNameCuEvent, struct CUevent_st *, return)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#endif
