/* hsa_api.h - the part of ROCr's interface that we use, declared here so that building needs nothing of ROCm. */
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

typedef HsaStatus HsaVisitor(HsaHandle item, void *data);
typedef void HsaQueueCallback(HsaStatus status, HsaQueue *queue, void *data);
typedef HsaStatus HsaEventCallback(const HsaEvent *event, void *data);

typedef struct {
#define HSA_FUNCTION(Result, name, ...) Result (*name)(__VA_ARGS__);
#include "runtime/hsa/functions.def"
#undef HSA_FUNCTION
} HsaApi;

/* Finds ROCr and starts it; shut_down undoes the latter. The library stays loaded, since it leaves threads behind. */
BarracudaStatus hsa_api_start(HsaApi *api);
/* Turns the result of `call` into ours. */
BarracudaStatus hsa_api_check(const HsaApi *api, HsaStatus status, const char *call);

#define ROCR_CALL(api, name, ...) hsa_api_check((api), (api)->name(__VA_ARGS__), "hsa_" #name)
#endif
