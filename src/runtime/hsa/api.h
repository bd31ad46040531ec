/* api.h - the part of ROCr's interface that we use, declared here so that building needs nothing of ROCm. */
#ifndef BARRACUDA_RUNTIME_HSA_API_H
#define BARRACUDA_RUNTIME_HSA_API_H
#include "runtime/loader/status.h"

enum {
#define HSA_CONSTANT(name, value) ROCR_##name = (value),
#include "runtime/hsa/constants.def"
#undef HSA_CONSTANT
    ROCR_NAME_BYTES = 64
};

typedef uint32_t HsaStatus;

/* An agent, a pool, a signal, a reader, an executable or a symbol. */
typedef struct {
    uint64_t handle;
} HsaHandle;

typedef struct {
    uint32_t type, features;
    void *ring;
    HsaHandle doorbell;
    uint32_t size;
} HsaQueue;

typedef struct {
    uint32_t type;
    HsaHandle agent; /* this and the address describe a memory fault */
    uint64_t address;
} HsaEvent;

typedef struct {
    uint64_t attribute, value;
} HsaSvmAttribute;

typedef struct {
    uint32_t permission;
    HsaHandle agent;
} HsaAccess;

typedef struct {
    uint64_t start, end;
} HsaTimes;

typedef struct {
    uint32_t latencies[2], bandwidths[2];
    bool has_32_bit_atomics, has_64_bit_atomics, is_coherent;
    uint32_t type, distance;
} HsaLink;

/* A packet that holds a queue up until its signals are 0. */
typedef struct {
    uint16_t header, reserved[3];
    HsaHandle waits[5];
    uint64_t reserved_after_waits;
    HsaHandle completion_signal;
} HsaBarrier;

typedef HsaStatus HsaVisitor(HsaHandle item, void *data);
typedef void HsaQueueCallback(HsaStatus status, HsaQueue *queue, void *data);
typedef HsaStatus HsaEventCallback(const HsaEvent *event, void *data);

typedef struct {
#define HSA_FUNCTION(Result, name, ...) Result (*name)(__VA_ARGS__);
#include "runtime/hsa/functions.def"
} HsaApi;

/* Finds a ROCr that knows the machine's GPU, and starts it; shut_down undoes the latter. `has_gpu` tells whether the
 * kernel's driver lists one that we compile for. */
BarracudaStatus hsa_api_start(HsaApi *api, bool *has_gpu);
/* Turns the result of `call` into ours. */
BarracudaStatus hsa_api_check(const HsaApi *api, HsaStatus status, const char *call);

#define ROCR_CALL(api, name, ...) hsa_api_check((api), (api)->name(__VA_ARGS__), "hsa_" #name)
#endif
