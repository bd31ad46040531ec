/* workgroup.c - a workgroup's memory, the state that its waves start in, their turns and their barrier. */
#include "sim/hooks.h"
#include <pthread.h>
#include <stdlib.h>

/* The same garbage on every run: no dword is small, and neighbours differ. Its period is odd, so rows differ too. */
enum { GARBAGE_PERIOD = 61 };
static uint32_t garbage[32 * GARBAGE_PERIOD];
static pthread_once_t garbage_making = PTHREAD_ONCE_INIT;

static void make_garbage(void)
{
    for (uint32_t i = 0; i < COUNT_OF(garbage); i++)
        garbage[i] = 0xdeadbeef + i % GARBAGE_PERIOD * 0x00193571;
}

static void fill_with_garbage(void *memory, size_t size)
{
    for (size_t filled = 0; filled < size; filled += sizeof garbage)
        memcpy((uint8_t *)memory + filled, garbage, MIN(sizeof garbage, size - filled));
}

/* Aligned to a row, and so to the host's cache lines. */
static void *allocate_rows(size_t size)
{
    void *rows = NULL;
    return posix_memalign(&rows, sizeof(Row), size) ? NULL : rows;
}

Workgroup *workgroup_create(Launch *launch)
{
    size_t waves = launch->waves_per_group, scratch_bytes = waves * WAVE_LANES * launch->scratch_bytes;
    Workgroup *group = calloc(1, sizeof *group + waves * sizeof(Wave));
    if (!group)
        return NULL;
    pthread_once(&garbage_making, make_garbage);
    group->launch = launch;
    group->item_ids = allocate_rows(waves * (launch->vgprs + 1) * sizeof(Row) + launch->lds_bytes + scratch_bytes);
    group->state = launch->monitor ? malloc(hooks_group_bytes(launch) + 1) : NULL;
    if (!group->item_ids || (launch->monitor && !group->state)) {
        workgroup_destroy(group);
        return NULL;
    }
    group->vgprs = group->item_ids + waves;
    group->lds = (uint8_t *)(group->vgprs + waves * launch->vgprs);
    group->scratch = group->lds + launch->lds_bytes;
    return group;
}

void workgroup_destroy(Workgroup *group)
{
    if (!group)
        return;
    free(group->item_ids);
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

static void preload_workgroup_ids(Wave *wave)
{
    uint32_t rsrc2 = wave->launch->descriptor.rsrc2, enabled = rsrc2 >> RSRC2_WORKGROUP_ID_SHIFT;
    const uint32_t *id = wave->group->id;
    if (wave->launch->processor->generation == GFX12) {
        uint32_t *ttmp = &wave->sgpr[SGPR_TTMP0];
        ttmp[9] = id[0];
        if (enabled & 6)
            ttmp[7] = id[1] | (enabled & 4 ? id[2] << 16 : 0);
        ttmp[8] = (ttmp[8] & ~(31U << 25)) | wave->index << 25;
        return;
    }
    uint32_t *next = &wave->sgpr[rsrc2 >> RSRC2_USER_SGPR_SHIFT & 31];
    for (unsigned axis = 0; axis < 3; axis++)
        if (enabled >> axis & 1)
            *next++ = id[axis];
    if (rsrc2 & RSRC2_WORKGROUP_INFO)
        *next = (uint32_t)(wave->index == 0) << 31 | wave->index << 20 | wave->group->wave_count;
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

static void start_wave(Workgroup *group, uint32_t index)
{
    Launch *launch = group->launch;
    Wave *wave = &group->waves[index];
    uint32_t items = group->size[0] * group->size[1] * group->size[2];
    /* Field by field, since clearing all of a wave takes as long as running a short one. */
    wave->vgpr = group->vgprs + (size_t)index * launch->vgprs;
    wave->launch = launch;
    wave->group = group;
    wave->scratch = group->scratch + (size_t)index * WAVE_LANES * launch->scratch_bytes;
    wave->step = NULL;
    wave->jump_address = launch->dispatch.descriptor + (uint64_t)launch->descriptor.entry_distance;
    wave->signalled_barrier = wave->awaited_barrier = 0;
    wave->index = index;
    wave->mode = initial_mode(launch);
    wave->has_ended = false;
    wave->vgpr[0] = group->item_ids[index];
    /* From the discarded results on, only SCC is both written and read. */
    fill_with_garbage(wave->sgpr, SGPR_EXEC * sizeof(uint32_t));
    wave->sgpr[SGPR_EXEC] = (uint32_t)low_mask(items - index * WAVE_LANES);
    wave->sgpr[SGPR_EXEC_HI] = 0;
    wave->sgpr[SGPR_SCC] = ~index & 1;
    wave->sgpr[SGPR_SHARED_BASE + 1] = SHARED_APERTURE;
    wave->sgpr[SGPR_PRIVATE_BASE + 1] = PRIVATE_APERTURE;
    preload_user_sgprs(wave);
    preload_workgroup_ids(wave);
}

void workgroup_start(Workgroup *group, uint64_t number)
{
    const Launch *launch = group->launch;
    bool has_new_size = false;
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
    fill_with_garbage(group->lds, launch->lds_bytes);
    fill_with_garbage(group->scratch, (size_t)waves * WAVE_LANES * launch->scratch_bytes);
    fill_with_garbage(group->vgprs, (size_t)waves * launch->vgprs * sizeof(Row));
    for (uint32_t index = 0; index < waves; index++)
        start_wave(group, index);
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
