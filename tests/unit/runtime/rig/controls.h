/* controls.h - what a test can ask of the rig that is preloaded into it. */
#ifndef BARRACUDA_TESTS_RUNTIME_RIG_CONTROLS_H
#define BARRACUDA_TESTS_RUNTIME_RIG_CONTROLS_H
#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RIG_IOCTLS,
    RIG_INTERRUPTS,
    RIG_DRY_QUEUES, /* times that a compute queue ran out of packets */
    RIG_DOORBELLS,  /* counted only under run.sh -w */
    RIG_KERNELS,
    RIG_SYSTEM_SCOPE_KERNELS,
    RIG_SDMA_COPIES,
    RIG_SCRATCH_REQUESTS,
    RIG_MIGRATIONS,
    RIG_INCOHERENT_PINS, /* ranges of the program's memory that were pinned as coarse-grained */
    RIG_COUNT_KINDS
} RigCount;

#define RIG_CONTROL __attribute__((weak, visibility("default")))

/* How many there have been since the last call for this kind. */
RIG_CONTROL unsigned long rig_take_count(RigCount what);
RIG_CONTROL void rig_add_count(RigCount what);
/* While they are held, the GPUs start no packet. */
RIG_CONTROL void rig_hold(int is_held);
/* As after a hang. */
RIG_CONTROL void rig_reset_gpu(void);

#ifdef __cplusplus
}
#endif
#endif
