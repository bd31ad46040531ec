/* observer.h - the hooks through which a check or a profiler follows a simulator. Add one to observers.def.
 *
 * All hooks of a monitor run under its one lock, so an observer needs none. Launches of different streams may take
 * turns. That keeps a launch on one thread, unless every observer that is on says `is_concurrent`, or `joins_trials`.
 * An instruction that no observer asks about runs as fast as it does without a monitor. */
#ifndef BARRACUDA_SIM_OBSERVER_H
#define BARRACUDA_SIM_OBSERVER_H
#include "sim/monitor.h"
#include "sim/wave.h"
#include "target/hsaco/debug.h"

#include <pthread.h>

typedef enum {
#define OBSERVER(name, bits) OBSERVER_##name,
#include "sim/observers.def"
    OBSERVER_COUNT
} ObserverId;
enum { MAX_OBSERVERS = OBSERVER_COUNT + 1, STATE_ALIGNMENT = 16 };

/* A loaded code object. */
typedef struct Image {
    struct Image *next;
    const Hsaco *object;
    uint64_t base;
    DebugInfo debug; /* empty without -lineinfo */
} Image;

typedef enum { SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL } MemorySpace;
typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

/* What an instruction is about to touch. One with two addresses makes two of these, and a flat one makes one for each
 * space that its lanes point into. Nothing has checked the addresses yet. */
typedef struct {
    MemorySpace space;
    AccessKind kind;
    bool is_scalar; /* then `lanes` holds only the first active lane, or lane 0 */
    unsigned bytes; /* for each lane */
    unsigned part;  /* 1 for the second of two addresses */
    uint32_t lanes; /* never 0. A hook may clear bits: those lanes then skip the instruction, and load zeros. */
    /* A host address, or an offset in the block's LDS or the lane's own scratch. Other lanes hold anything. */
    uint64_t address[WAVE_LANES];
} MemoryAccess;

enum { HOOK_BEFORE = 1, HOOK_ACCESS = 2, HOOK_AFTER = 4 };

/* Any hook may be NULL. One that cannot go on calls wave_fault or launch_fail, which ends the launch. */
typedef struct {
    /* The monitor keeps this much zeroed memory for the observer with each of these; see the accessors below. */
    size_t monitor_bytes, launch_bytes, thread_bytes, group_bytes, wave_bytes, step_bytes;
    /* Its hooks for groups, waves and steps, save `prepare`, may run on several threads at once, without the lock. */
    bool is_concurrent;
    /* The same holds while `Launch.trial` is set, and a trial that ends in a fault leaves no trace in it. */
    bool joins_trials;

    bool (*open)(Monitor *monitor);                          /* false without memory */
    void (*finish)(Monitor *monitor);                        /* prints its last words to monitor->out */
    void (*close)(Monitor *monitor);                         /* also after a failed open */
    bool (*add_image)(Monitor *monitor, const Image *image); /* false without memory */
    /* Before the image and its steps go away. */
    void (*remove_image)(Monitor *monitor, const Image *image);

    /* Each start has its end, even after a fault; `launch_is_running` and `Wave.has_ended` tell. */
    void (*start_launch)(Launch *launch);
    void (*end_launch)(Launch *launch);
    void (*end_thread)(Launch *launch, char *states); /* for thread_state, of each that worked on the launch */
    void (*start_group)(Workgroup *group);            /* its waves are set up, and start after this */
    void (*end_group)(Workgroup *group);
    void (*start_wave)(Wave *wave);
    void (*end_wave)(Wave *wave);
    /* When a wave has had a turn, and has not ended. `Wave.step` is where it goes on. */
    void (*end_turn)(Wave *wave, Flow flow);

    /* Called once for each instruction, when `wave` is the first to reach it; `image` may be NULL. Fills the step's
     * state, and returns the HOOK_ bits of the hooks that it wants for it. They run in the order below. */
    unsigned (*prepare)(Wave *wave, const Step *step, const Image *image);
    void (*before)(Wave *wave, const Step *step);
    void (*access)(Wave *wave, const Step *step, MemoryAccess *access);
    void (*after)(Wave *wave, const Step *step, Flow flow); /* not after a fault */
} Observer;

#define OBSERVER(name, bits) extern const Observer name##_observer;
#include "sim/observers.def"

/* Where each observer's part starts in a block of state. */
typedef struct {
    size_t offset[MAX_OBSERVERS], size;
} StateLayout;

typedef struct Findings Findings;

struct Monitor {
    unsigned wanted; /* MONITOR_ bits */
    FILE *out, *profile_json;
    const Observer *observers[MAX_OBSERVERS]; /* those that are on, then NULL */
    StateLayout of_monitor, of_launch, of_thread, of_group, of_wave, of_step;
    char *state;
    Image *images;
    Findings *findings;
    bool is_concurrent, allows_trials, is_finished;
    Launch *tried;         /* the one whose blocks are running in a trial, or NULL */
    uint64_t given_up[61]; /* trial.c */
    /* The lock is handed over in the order of asking, so that a kernel that spins on another cannot starve it. */
    pthread_mutex_t mutex;
    pthread_cond_t turn_changed;
    uint64_t tickets, turn;
};

/* What a step of a monitored simulator has beside it. */
struct StepHooks {
    Handler *run;                                                                         /* the instruction itself */
    const Observer *before[MAX_OBSERVERS], *access[MAX_OBSERVERS], *after[MAX_OBSERVERS]; /* each ends with NULL */
    const Monitor *monitor;
    char *state;
};

static inline void *monitor_state(const Monitor *monitor, ObserverId id)
{
    return monitor->state + monitor->of_monitor.offset[id];
}

static inline void *launch_state(const Launch *launch, ObserverId id)
{
    return launch->state + launch->monitor->of_launch.offset[id];
}

/* `states` is `Workgroup.thread_state`: that of one host thread, for this launch. */
static inline void *thread_state(const Launch *launch, char *states, ObserverId id)
{
    return states + launch->monitor->of_thread.offset[id];
}

static inline void *group_state(const Workgroup *group, ObserverId id)
{
    return group->state + group->launch->monitor->of_group.offset[id];
}

static inline void *wave_state(const Wave *wave, ObserverId id)
{
    return wave->state + wave->launch->monitor->of_wave.offset[id];
}

static inline void *step_state(const Step *step, ObserverId id)
{
    return step->hooks->state + step->hooks->monitor->of_step.offset[id];
}

/* The image that holds this address, or NULL. */
const Image *monitor_image_at(const Monitor *monitor, uint64_t address);
/* The kernel with this descriptor, or NULL if that is in no image. */
const HsacoKernel *monitor_kernel_at(const Monitor *monitor, uint64_t descriptor);

static inline const HsacoKernel *launch_kernel(const Launch *launch)
{
    return monitor_kernel_at(launch->monitor, launch->dispatch.descriptor);
}

/* Describes what a memory instruction would touch if it ran now. Returns how many accesses that is. */
enum { MAX_ACCESSES = 3 };
unsigned memory_describe(const Wave *wave, const Step *step, MemoryAccess described[MAX_ACCESSES]);
#endif
