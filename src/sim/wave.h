/* wave.h - the state of a running dispatch: the launch, its workgroups and their waves.
 *
 * Threads share the launch. A workgroup and its waves belong to one thread from start to end. */
#ifndef BARRACUDA_SIM_WAVE_H
#define BARRACUDA_SIM_WAVE_H
#include "sim/pool.h"
#include "sim/postponed.h"
#include "sim/progress.h"
#include "sim/sim.h"
#include "sim/step.h"
#include "target/hsaco/abi.h"

#define EACH_LANE(lane) for (unsigned lane = 0; lane < WAVE_LANES; lane++)

/* One VGPR. A wider value takes consecutive rows, low dword first. */
typedef struct {
    uint32_t lane[WAVE_LANES];
} Row;

/* The high dword of a flat address in LDS or scratch. Both lie above every host address. */
enum { SHARED_APERTURE = 0x10000, PRIVATE_APERTURE = 0x20000 };

/* Scalar registers are indexed by their source codes. Those of the constants are free to take discarded results. */
enum { SGPR_DISCARD = 128, SGPR_CODES = 256 };

/* The MODE register. Each shift leads to two bits for f32, then two for f16 and f64. */
enum { MODE_ROUND_SHIFT = 0, MODE_DENORMAL_SHIFT = 4, MODE_DX10_CLAMP = 1 << 8, MODE_IEEE = 1 << 9 };
enum { MODE_FLOAT_MASK = 0xff, MODE_FLOAT_DEFAULT = 0xf0, KEEP_INPUT_DENORMALS = 1, KEEP_RESULT_DENORMALS = 2 };

typedef struct Trial Trial;

typedef struct {
    const Processor *processor;
    const Regions *regions;
    Monitor *monitor;       /* or NULL */
    Translator *translator; /* or NULL */
    uint32_t cold_runs;     /* how often a block is interpreted before it is translated */
    Pool *pool;
    unsigned threads; /* at most */
    TaskOrder order;
    SimDispatch dispatch;
    KernelDescriptor descriptor;
    struct {
        DispatchPacket packet;
        uint8_t queue[256];
    } visible; /* what the dispatch and queue pointers lead to */
    uint32_t group_counts[3];
    uint32_t waves_per_group, vgprs, lds_bytes, scratch_bytes;
    uint64_t group_count;
    uint64_t start_time; /* by host_nanoseconds */
    SimFault *fault;
    char *state; /* the observers', here and below */
    uint64_t pauses;
    Trial *trial; /* or NULL; see trial.h */
    Progress progress;
    /* These two are atomic. Whoever changes the status from SIM_OK writes the fault. */
    uint64_t groups_claimed;
    SimStatus status;
} Launch;

typedef struct Workgroup Workgroup;

struct Wave {
    Row *vgpr;
    Launch *launch;
    Workgroup *group;
    uint8_t *scratch; /* lane after lane */
    Step *step;       /* where it goes on; NULL before its first instruction */
    char *state;
    uint64_t jump_address;
    uint64_t signalled_barrier, awaited_barrier; /* numbered from 1 */
    uint32_t index, mode;
    uint32_t branches_left; /* in this turn */
    bool has_ended, varies_approximations;
    uint32_t sgpr[SGPR_CODES];
};

enum { RECENT_REGIONS = 8 };

struct Workgroup {
    Launch *launch;
    Workgroup *next; /* in its thread's ring */
    uint64_t number;
    uint32_t id[3], size[3];
    uint32_t wave_count, live_waves, arrived_waves;
    uint64_t opened_barriers;
    uint8_t *lds, *scratch;
    Row *vgprs;
    char *state, *thread_state;
    bool is_self_contained;        /* an observer vouches that, so far, it cannot be waiting for another */
    Region recent[RECENT_REGIONS]; /* copies of those that it found last */
    unsigned recent_count;
    uint64_t shared_updates; /* the host's atomic operations that its translated code has made */
    Postponed *postponed;    /* from when it is first needed */
    Row *item_ids;           /* each wave's v0; the VGPRs, LDS and scratch follow in one allocation */
    Wave waves[];
};

/* Checks the dispatch and runs it. The fields up to `dispatch`, and `fault`, are given. */
SimStatus launch_run(Launch *launch);
/* Runs the workgroups of a launch that has been checked. */
void launch_share(Launch *launch);
/* Ends the launch. Returns whether this is its first fault, which is the one that is reported. */
bool launch_fail(Launch *launch, SimStatus status, const char *format, ...) PRINTF_LIKE(3, 4);

/* NULL without memory. One can be started again and again. */
Workgroup *workgroup_create(Launch *launch);
void workgroup_destroy(Workgroup *group);
void workgroup_start(Workgroup *group, uint64_t number);
/* Gives a turn to each wave that can take one. Returns whether all of them have ended. */
bool workgroup_advance(Workgroup *group);
void workgroup_signal_barrier(Wave *wave);

/* Runs a wave for one turn, and returns the flow that ended it. */
Flow wave_advance(Wave *wave);
/* The lane's threadIdx. */
void wave_thread(const Wave *wave, unsigned lane, uint32_t thread[3]);
/* Ends the launch, and returns FLOW_FAULT. */
Flow wave_fault(Wave *wave, uint64_t pc, unsigned lane, SimStatus status, const char *format, ...) PRINTF_LIKE(5, 6);

/* lane_bits[i] is 1 << i, in a form that loops over lanes can be vectorised with. */
extern const uint32_t lane_bits[WAVE_LANES];

static inline bool launch_is_running(const Launch *launch)
{
    return __atomic_load_n(&launch->status, __ATOMIC_RELAXED) == SIM_OK;
}

/* The region that holds the address, or NULL. The pointer is good until the next call. */
static inline const Region *workgroup_region(Workgroup *group, uint64_t address)
{
    for (const Region *recent = group->recent; recent < group->recent + RECENT_REGIONS; recent++)
        if (address - recent->range.start < recent->range.size)
            return recent;
    const Region *region = regions_find(group->launch->regions, address);
    if (region)
        group->recent[group->recent_count++ % RECENT_REGIONS] = *region;
    return region;
}

static inline uint32_t wave_exec(const Wave *wave)
{
    return wave->sgpr[SGPR_EXEC];
}

/* The lane that speaks for the wave. */
static inline unsigned wave_first_lane(const Wave *wave)
{
    return trailing_zeros(wave_exec(wave)) % WAVE_LANES;
}

/* An SGPR, a pair of them or a constant. An absent operand is 0. */
static inline uint64_t wave_read(const Wave *wave, const Operand *source)
{
    if (source->kind != OPERAND_SGPR)
        return source->bits;
    const uint32_t *words = &wave->sgpr[source->reg];
    return source->width == 1 ? words[0] : (uint64_t)words[1] << 32 | words[0];
}

static inline void wave_write(Wave *wave, const Operand *result, uint64_t value)
{
    if (result->kind != OPERAND_SGPR)
        return;
    wave->sgpr[result->reg] = (uint32_t)value;
    if (result->width == 2)
        wave->sgpr[result->reg + 1] = (uint32_t)(value >> 32);
}

static inline void row_fill(Row *row, uint32_t value)
{
    EACH_LANE(i)
        row->lane[i] = value;
}

static inline void row_merge(Row *restrict row, const Row *restrict values, uint32_t lanes)
{
    if (lanes == UINT32_MAX) {
        *row = *values;
        return;
    }
    EACH_LANE(i) {
        uint32_t taken = lanes & lane_bits[i] ? UINT32_MAX : 0;
        row->lane[i] = (values->lane[i] & taken) | (row->lane[i] & ~taken);
    }
}

/* The lanes of any source of up to two dwords. A scalar is spread over `spare`. */
static inline const Row *wave_rows(const Wave *wave, const Operand *source, Row spare[2])
{
    if (source->kind == OPERAND_VGPR)
        return &wave->vgpr[source->reg];
    uint64_t value = wave_read(wave, source);
    row_fill(&spare[0], (uint32_t)value);
    if (source->width == 2)
        row_fill(&spare[1], (uint32_t)(value >> 32));
    return spare;
}

/* s_getpc_b64 and a sign extension turn a host address that has bit 47 set into one that starts with ones. */
static inline uint64_t host_address(uint64_t address)
{
    return address >> 47 == 0x1ffff ? address & low_mask(48) : address;
}
#endif
