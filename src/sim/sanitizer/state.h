/* state.h - what the sanitizer keeps for a monitor, a launch, a host thread, a block and a wave.
 * Each part has one file that owns it. */
#ifndef BARRACUDA_SIM_SANITIZER_STATE_H
#define BARRACUDA_SIM_SANITIZER_STATE_H
#include "sim/findings.h"
#include "sim/position.h"
#include "sim/sanitizer/allocations.h"
#include "sim/sanitizer/clock.h"
#include "sim/sanitizer/footprint.h"

#define EACH_BIT(bit, bits) \
    for (uint32_t rest_ = (bits), bit = 0; rest_ && ((bit) = (uint32_t)__builtin_ctz(rest_), true); rest_ &= rest_ - 1)

enum { GRANULE_BYTES = 64, SHARED_GRANULES = MAX_LDS_BYTES / GRANULE_BYTES };

typedef struct DeferredRead DeferredRead;
typedef struct Failure Failure;

/* A launch or a copy. */
typedef struct {
    TaskOrder order;
    uint64_t signalled_at; /* when it first wrote what the host may take for a flag, or 0 */
    bool has_ended;
    char name[POSITION_BYTES + 8];
    Footprint footprint;
} Task;

typedef struct {
    Allocations allocations;
    Sites sites;
    Task *tasks[TASK_WINDOW]; /* tasks.c */
    Failure *failures;        /* failures.c */
    uint64_t busy_turns;      /* spin.c */
    bool has_run_with_lines, has_run_without_lines;
} Sanitizer;

/* In a trial, only the block that has gone public may use `order`, and none uses `spin`. */
typedef struct {
    Sanitizer *sanitizer;
    const Launch *tried;   /* the launch, while it is in a trial */
    unsigned wanted;       /* MONITOR_ bits */
    Table pages;           /* pages.c */
    Footprint footprint;   /* of the threads that have ended */
    uint64_t bad_accesses; /* bounds.c */
    struct {
        unsigned block_shift, clock_height;
        uint32_t last_time;
        Table channels;        /* by address: the Clock that a thread learns by reading it */
        Clock *fenced;         /* all that any wave has fenced */
        Clock *finished_reads; /* what blocks had read before a barrier, when they last set a flag */
        uint64_t work, allowed_work;
        bool is_coarse;
    } order;
    struct {
        bool has_block_atomics; /* on global memory */
    } race;
    struct {
        uint64_t live_waves, idle_turns;
        uint64_t busy_turns; /* the monitor's, when it last had none of its own */
        uint64_t deadline;   /* in seconds, or 0 */
    } spin;
} LaunchChecks;

typedef struct {
    Table pages; /* pages.c */
    Footprint footprint;
    uint64_t turns;
} ThreadChecks;

/* Where a barrier or a warp operation ran. */
typedef struct {
    uint64_t pc;
    const DebugFrame *frame;
    uint32_t rejoin;
    bool is_barrier;
} Meeting;

typedef struct {
    struct {
        uint32_t number;
        uint32_t now;     /* goes up at each synchronisation of any of its threads */
        uint32_t settled; /* a barrier has passed since every earlier time */
        uint64_t barriers;
        Clock *known;
        Clock *fenced_for_block, *fenced_for_device;
        Table channels; /* those that only this block can learn from */
        Table observed; /* the addresses that it has read atomically, or as volatile */
        bool has_learned, is_out_of_time;
        bool has_polled; /* it has read global memory atomically, or as volatile */
        bool is_public;  /* it has begun to communicate with other blocks */
    } order;
    struct {
        Page pages[MAX_LDS_BYTES / PAGE_BYTES];
        /* Since the last barrier, for each granule of shared memory. */
        uint64_t written[SHARED_GRANULES / 64], deferred[SHARED_GRANULES / 64];
        DeferredRead *reads;
        uint32_t read_count, read_capacity, reads_settled; /* the last is 0 until it uses shared memory */
    } race;
    struct {
        Meeting barrier;      /* that waves are waiting at, if it has a pc */
        bool is_rejoin_stale; /* threads that came to the barrier have passed its rejoin too */
        uint64_t barriers;
    } sync;
    uint64_t written[MAX_LDS_BYTES / 64]; /* init.c */
} BlockChecks;

/* The sync check remembers this many things of each sort, and may miss a fault that needs more. */
enum { SYNC_MEMORY = 8 };

typedef struct {
    Meeting meeting;
    uint32_t absent, present;
} Absence;

typedef struct {
    LaunchChecks *launch;
    ThreadChecks *thread;
    BlockChecks *block;
    uint32_t lanes; /* that have a thread */
    struct {
        uint32_t settled; /* all its lanes have met since every earlier time */
        Row *met;         /* [a].lane[b]: lane a knows what lane b did before this time. Made when only some meet. */
        Clock *known;
    } order;
    struct {
        uint32_t arrived, ever_absent;
        Absence absences[SYNC_MEMORY];
        struct {
            uint32_t rejoin, lanes;
        } passed[SYNC_MEMORY]; /* since those lanes' last barrier */
        unsigned absence_count, passed_count;
    } sync;
    struct {
        uint64_t pc;                       /* of the branch at which states are being compared, or 0 */
        uint64_t scalars, vectors, inputs; /* hashes */
        unsigned branches, tries, passes;
        bool takes_strides;
        uint32_t lanes;
        bool is_spinning;
    } spin;
} WaveChecks;

/* One site's access by some lanes of a wave. */
typedef struct {
    Wave *wave;
    WaveChecks *checks;
    const Step *step;
    const Site *site;
    MemorySpace space;
    AccessKind kind;
    Strength strength;
    uint32_t lanes;
    const uint64_t *bases;  /* of the instruction, which the site's offset counts from */
    uint64_t start, end;    /* around all the lanes' bytes */
    uint64_t address_bits;  /* the union of their addresses */
    bool is_dense;          /* they leave no byte between those two out */
    Allocation *allocation; /* that holds them all, if they are global */
} Touch;

static inline uint64_t touch_address(const Touch *touch, unsigned lane)
{
    return touch->bases[lane] + touch->site->offset;
}

/* The variable that the address is derived from, or NULL. */
static inline const DebugVariable *touch_variable(const Touch *touch)
{
    static const MemorySpace spaces[] = {[DEBUG_SHARED] = SPACE_SHARED,
                                         [DEBUG_DYNAMIC_SHARED] = SPACE_SHARED,
                                         [DEBUG_LOCAL] = SPACE_LOCAL,
                                         [DEBUG_DEVICE] = SPACE_GLOBAL};
    const DebugVariable *variable = touch->site->variable;
    return variable && spaces[variable->space] == touch->space ? variable : NULL;
}

static inline bool touch_is_uniform(const Touch *touch)
{
    return touch->end - touch->start == touch->site->size;
}

/* Whether the program sees what was in memory. */
static inline bool touch_has_result(const Touch *touch)
{
    return touch->step->inst->dst[0].kind != OPERAND_NONE;
}

/* For an address that has passed the check of bounds, and is not local. */
static inline const uint8_t *touch_bytes(const Touch *touch, uint64_t address)
{
    return touch->allocation ? allocation_bytes(touch->allocation, address) : touch->wave->group->lds + address;
}

static inline Sanitizer *sanitizer_of(const Monitor *monitor)
{
    return monitor_state(monitor, OBSERVER_sanitizer);
}

static inline WaveChecks *checks_of(const Wave *wave)
{
    return wave_state(wave, OBSERVER_sanitizer);
}
#endif
