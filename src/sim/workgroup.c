/* workgroup.c - a workgroup's memory, the state that its waves start in, their turns and their barrier. */
#include "sim/hooks.h"
#include <pthread.h>
#include <stdlib.h>

/* The same garbage on every run: no dword is small, and neighbours differ. Its period is odd, so rows differ too. */
enum { GARBAGE_PERIOD = 61 };
static Row garbage[GARBAGE_PERIOD];
static size_t garbage_bytes; /* no constant, or gcc would replace memcpy with slower code of its own */
static pthread_once_t garbage_making = PTHREAD_ONCE_INIT;

static void make_garbage(void)
{
    for (uint32_t i = 0; i < GARBAGE_PERIOD * WAVE_LANES; i++)
        garbage[i / WAVE_LANES].lane[i % WAVE_LANES] = 0xdeadbeef + i % GARBAGE_PERIOD * 0x00193571;
    garbage_bytes = sizeof garbage;
}

static void fill_with_garbage(void *memory, size_t size)
{
    for (size_t filled = 0; filled < size; filled += garbage_bytes)
        memcpy((uint8_t *)memory + filled, garbage, MIN(garbage_bytes, size - filled));
}

/* Of the VGPRs, LDS and scratch, which lie in that order. */
static size_t working_bytes(const Launch *launch)
{
    size_t wave_bytes = launch->vgprs * sizeof(Row) + (size_t)WAVE_LANES * launch->scratch_bytes;
    return launch->waves_per_group * wave_bytes + launch->lds_bytes;
}

/* Aligned to a row, and so to the host's cache lines. */
static void *allocate_rows(size_t size)
{
    void *rows = NULL;
    return posix_memalign(&rows, sizeof(Row), size) ? NULL : rows;
}

/* What is the same for every workgroup that this memory will hold. */
static void place_wave(Workgroup *group, uint32_t index)
{
    Launch *launch = group->launch;
    Wave *wave = &group->waves[index];
    wave->vgpr = group->vgprs + (size_t)index * launch->vgprs;
    wave->launch = launch;
    wave->group = group;
    wave->scratch = group->scratch + (size_t)index * WAVE_LANES * launch->scratch_bytes;
    wave->index = index;
    wave->sgpr[SGPR_SHARED_BASE + 1] = SHARED_APERTURE;
    wave->sgpr[SGPR_PRIVATE_BASE + 1] = PRIVATE_APERTURE;
}

Workgroup *workgroup_create(Launch *launch)
{
    size_t waves = launch->waves_per_group;
    Workgroup *group = calloc(1, sizeof *group + waves * sizeof(Wave));
    if (!group)
        return NULL;
    pthread_once(&garbage_making, make_garbage);
    group->launch = launch;
    group->item_ids = allocate_rows(waves * sizeof(Row) + working_bytes(launch));
    group->state = launch->monitor ? malloc(hooks_group_bytes(launch) + 1) : NULL;
    if (!group->item_ids || (launch->monitor && !group->state)) {
        workgroup_destroy(group);
        return NULL;
    }
    group->vgprs = group->item_ids + waves;
    group->lds = (uint8_t *)(group->vgprs + waves * launch->vgprs);
    group->scratch = group->lds + launch->lds_bytes;
    for (uint32_t index = 0; index < waves; index++)
        place_wave(group, index);
    return group;
}

void workgroup_destroy(Workgroup *group)
{
    if (!group)
        return;
    free(group->item_ids);
    postponed_make(group->postponed);
    free(group->postponed);
    free(group->state);
    free(group);
}

static uint32_t *preload_pair(uint32_t *next, bool is_enabled, uint64_t value)
{
    if (is_enabled) {
        *next++ = (uint32_t)value;
        *next++ = (uint32_t)(value >> 32);
    }
    return next;
}

static void preload_user_sgprs(Wave *wave)
{
    const Launch *launch = wave->launch;
    unsigned properties = launch->descriptor.properties;
    uint32_t *next = preload_pair(wave->sgpr, properties & KD_DISPATCH_POINTER, (uintptr_t)&launch->visible.packet);
    next = preload_pair(next, properties & KD_QUEUE_POINTER, (uintptr_t)launch->visible.queue);
    next = preload_pair(next, properties & KD_KERNARG_POINTER, launch->dispatch.kernarg);
    next = preload_pair(next, properties & KD_DISPATCH_ID, 0);
    if (properties & KD_SCRATCH_SIZE)
        *next = launch->dispatch.scratch_bytes;
}

/* Returns the SGPR after them, which on GFX11 may be the wave's own. */
static unsigned preload_workgroup_ids(Wave *wave)
{
    uint32_t rsrc2 = wave->launch->descriptor.rsrc2, enabled = rsrc2 >> RSRC2_WORKGROUP_ID_SHIFT;
    const uint32_t *id = wave->group->id;
    unsigned next = rsrc2 >> RSRC2_USER_SGPR_SHIFT & 31;
    if (wave->launch->processor->generation == GFX12) {
        uint32_t *ttmp = &wave->sgpr[SGPR_TTMP0];
        ttmp[9] = id[0];
        if (enabled & 6)
            ttmp[7] = id[1] | (enabled & 4 ? id[2] << 16 : 0);
        return next;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        if (enabled >> axis & 1)
            wave->sgpr[next++] = id[axis];
    return next;
}

/* Lanes beyond the last work-item keep their garbage. */
static void number_work_items(Workgroup *group)
{
    const uint32_t *size = group->size;
    uint32_t axes = (group->launch->descriptor.rsrc2 >> RSRC2_WORKITEM_ID_SHIFT & 3) + 1, item = 0;
    fill_with_garbage(&group->item_ids[group->wave_count - 1], sizeof(Row));
    for (uint32_t z = 0; z < size[2]; z++)
        for (uint32_t y = 0; y < size[1]; y++)
            for (uint32_t x = 0; x < size[0]; x++, item++)
                group->item_ids[item / WAVE_LANES].lane[item % WAVE_LANES] =
                    (x | y << 10 | z << 20) & (uint32_t)low_mask(10 * axes);
}

static uint32_t initial_mode(const Launch *launch)
{
    uint32_t rsrc1 = launch->descriptor.rsrc1, mode = rsrc1 >> RSRC1_MODE_SHIFT & MODE_FLOAT_MASK;
    if (launch->processor->generation == GFX12)
        return mode;
    return mode | (rsrc1 & RSRC1_GFX11_DX10_CLAMP ? MODE_DX10_CLAMP : 0) |
           (rsrc1 & RSRC1_GFX11_IEEE_MODE ? MODE_IEEE : 0);
}

/* The first wave gets the SGPRs that all have in common, and the others copy them. */
static void start_waves(Workgroup *group)
{
    const Launch *launch = group->launch;
    const uint32_t mode = initial_mode(launch), items = group->size[0] * group->size[1] * group->size[2];
    Wave *first = group->waves;
    fill_with_garbage(first->sgpr, SGPR_DISCARD * sizeof(uint32_t));
    first->sgpr[SGPR_EXEC_HI] = 0;
    preload_user_sgprs(first);
    unsigned info = preload_workgroup_ids(first);
    for (uint32_t index = group->wave_count; index--;) {
        Wave *wave = first + index;
        for (unsigned reg = 0; index && reg < SGPR_DISCARD; reg += WAVE_LANES)
            memcpy(&wave->sgpr[reg], &first->sgpr[reg], sizeof(Row));
        if (launch->processor->generation == GFX12)
            wave->sgpr[SGPR_TTMP0 + 8] = (first->sgpr[SGPR_TTMP0 + 8] & ~(31U << 25)) | index << 25;
        else if (launch->descriptor.rsrc2 & RSRC2_WORKGROUP_INFO)
            wave->sgpr[info] = (uint32_t)(index == 0) << 31 | index << 20 | group->wave_count;
        wave->sgpr[SGPR_EXEC] = (uint32_t)low_mask(items - index * WAVE_LANES);
        wave->sgpr[SGPR_SCC] = ~index & 1;
        wave->vgpr[0] = group->item_ids[index];
        wave->step = NULL;
        wave->jump_address = launch->dispatch.descriptor + (uint64_t)launch->descriptor.entry_distance;
        wave->signalled_barrier = wave->awaited_barrier = 0;
        wave->mode = mode;
        wave->has_ended = false;
    }
}

void workgroup_start(Workgroup *group, uint64_t number)
{
    const Launch *launch = group->launch;
    bool has_new_size = false;
    group->number = number;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t full = launch->dispatch.block[axis];
        group->id[axis] = (uint32_t)(number % launch->group_counts[axis]);
        uint32_t size = MIN(full, launch->dispatch.grid[axis] - group->id[axis] * full);
        has_new_size |= size != group->size[axis];
        group->size[axis] = size;
        number /= launch->group_counts[axis];
    }
    uint32_t waves = (group->size[0] * group->size[1] * group->size[2] + WAVE_LANES - 1) / WAVE_LANES;
    group->wave_count = group->live_waves = waves;
    group->arrived_waves = 0;
    group->opened_barriers = 0;
    if (has_new_size)
        number_work_items(group);
    fill_with_garbage(group->vgprs, working_bytes(launch));
    start_waves(group);
    if (launch->monitor)
        hooks_start_group(group);
}

static void open_barrier_if_full(Workgroup *group)
{
    if (group->arrived_waves && group->arrived_waves >= group->live_waves) {
        group->arrived_waves = 0;
        group->opened_barriers++;
    }
}

void workgroup_signal_barrier(Wave *wave)
{
    wave->signalled_barrier = wave->group->opened_barriers + 1;
    wave->group->arrived_waves++;
    open_barrier_if_full(wave->group);
}

static void end_wave(Workgroup *group, Wave *wave)
{
    wave->has_ended = true;
    group->live_waves--;
    group->arrived_waves -= wave->signalled_barrier > group->opened_barriers;
    open_barrier_if_full(group);
}

bool workgroup_advance(Workgroup *group)
{
    Wave *blocked = NULL;
    bool has_run = false;
    for (Wave *wave = group->waves; wave < group->waves + group->wave_count; wave++) {
        if (wave->has_ended)
            continue;
        if (wave->awaited_barrier > group->opened_barriers) {
            blocked = wave;
            continue;
        }
        Flow flow = wave_advance(wave);
        if (flow == FLOW_FAULT)
            return false;
        if (flow == FLOW_END)
            end_wave(group, wave);
        if (wave->state)
            hooks_end_turn(wave, flow);
        has_run = true;
    }
    if (!has_run && blocked)
        wave_fault(blocked, blocked->step->pc, 0, SIM_ILLEGAL_INSTRUCTION,
                   "every wave waits at an unsignalled barrier");
    return !group->live_waves;
}
