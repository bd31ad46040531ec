/* double.h - a stand-in for ROCr, compiled against AMD's own headers, that runs dispatches on the simulator.
 *
 * It is stricter than ROCr: a call out of order, a wrong packet field or a leak prints a FAIL line and ends the
 * process, and the host faults if it touches device memory. $HSA_DOUBLE_GPU names its GPU, gfx1100 by default.
 * With $HSA_DOUBLE_FAIL=N the Nth call that can fail does, and with $HSA_DOUBLE_STALL no packet is ever taken. */
#ifndef BARRACUDA_TESTS_HSA_DOUBLE_H
#define BARRACUDA_TESTS_HSA_DOUBLE_H
#include "sim/sim.h"
#include "target/hsaco/read.h"

#include <pthread.h>

#pragma GCC visibility push(default)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#pragma GCC visibility pop

#define REQUIRE(condition) ((condition) ? (void)0 : violation(__func__, #condition))

enum { AGENT_CPU = 1, AGENT_OLD_GPU, AGENT_GPU };

typedef enum { SPAN_DEVICE, SPAN_HOST, SPAN_KERNARG, SPAN_LOCKED, SPAN_IMAGE } SpanKind;

typedef struct Span {
    struct Span *next;
    SpanKind kind;
    char *base;
    size_t size;
    bool is_for_gpu;
} Span;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t signal_changed;
    unsigned init_count, object_count, exposures;
    long calls_before_failure;
    bool is_stalled;
    Sim *sim;
    Span *spans;
    hsa_amd_system_event_callback_t event_handler;
    void *event_data;
} Double;

extern Double state;

NO_RETURN void violation(const char *function, const char *condition);
/* Takes the lock, and requires that the runtime is started. */
void enter(void);
/* The same for a call that can fail. If it is to, this gives false without the lock. */
bool enter_fallible(void);
hsa_status_t leave(hsa_status_t status);
const char *gpu_name(void);

/* These expect the lock. An object is anything that must be destroyed before the shutdown. */
void *object_create(size_t size);
void object_destroy(void *object);
Span *span_create(SpanKind kind, char *base, size_t size);
/* Unlinks the span, and drops the lock while kernels may still use it. */
void span_destroy(Span *span);
void span_give_to_gpu(Span *span);
/* The span that holds all of these bytes, or NULL. */
Span *span_holding(const void *address, size_t size);
/* The host can touch device memory only between these two. */
void expose_device_memory(void);
void hide_device_memory(void);

static inline void *object_of(uint64_t handle)
{
    return (void *)(uintptr_t)handle;
}
#endif
