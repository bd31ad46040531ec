/* quick_atomic.c - atomics. The host's own are slow, so LDS does without them, and lanes that all have one address
 * share one. */
#include "sim/atomic.h"
#include "sim/translate/quick_address.h"
#include <stdlib.h>

#ifdef HAS_CHUNKS
typedef struct {
    const Row *data, *comparand;
    uint32_t exec;
    Row old[2];
} Updates;

QUICK_INLINE void keep_old(Updates *updates, unsigned lane, unsigned bytes, uint64_t old)
{
    updates->old[0].lane[lane] = (uint32_t)old;
    if (bytes == 8)
        updates->old[1].lane[lane] = (uint32_t)(old >> 32);
}

QUICK_INLINE uint64_t update_lane(Updates *updates, unsigned lane, Update update, unsigned bytes, uint64_t old)
{
    keep_old(updates, lane, bytes, old);
    uint64_t value = atomic_updated(update, bytes, old, lane_value(updates->data, lane, bytes),
                                    lane_value(updates->comparand, lane, bytes));
    return bytes == 8 ? value : (uint32_t)value;
}

QUICK_INLINE void update_unshared(Updates *updates, const Located *located, Update update, unsigned bytes)
{
    for (uint32_t lanes = updates->exec; lanes; lanes &= lanes - 1) {
        uint8_t *place = located->base + located->offsets.lane[_tzcnt_u32(lanes)];
        uint64_t value = 0;
        memcpy(&value, place, bytes);
        value = update_lane(updates, _tzcnt_u32(lanes), update, bytes, value);
        memcpy(place, &value, bytes);
    }
}

/* Only the lanes that expect the value change it; those between just see it. */
QUICK_INLINE uint64_t swap_in_turn(Updates *updates, unsigned bytes, uint64_t value)
{
    for (uint32_t lanes = updates->exec; lanes;) {
        uint32_t expecting = lanes;
        for (unsigned word = 0; word < bytes / 4; word++) {
            expecting &= lanes_holding(&updates->comparand[word], (uint32_t)(value >> 32 * word));
            EACH_CHUNK(k)
                chunk_merge(&updates->old[word], k, chunk_fill((uint32_t)(value >> 32 * word)),
                            lanes == updates->exec ? UINT32_MAX : lanes);
        }
        if (!expecting)
            break;
        value = lane_value(updates->data, _tzcnt_u32(expecting), bytes);
        lanes &= ~_blsmsk_u32(expecting);
    }
    return value;
}

QUICK_INLINE void update_together(Updates *updates, uint8_t *place, Update update, unsigned bytes)
{
    uint64_t old = atomic_read(place, bytes), value;
    do {
        value = update == UPDATE_IF_EQUAL ? swap_in_turn(updates, bytes, old) : old;
        for (uint32_t lanes = updates->exec; update != UPDATE_IF_EQUAL && lanes; lanes &= lanes - 1)
            value = update_lane(updates, _tzcnt_u32(lanes), update, bytes, value);
    } while (!atomic_replace(place, bytes, &old, value));
}

QUICK_INLINE void update_apart(Updates *updates, const Located *located, Update update, unsigned bytes, bool returns)
{
    for (uint32_t lanes = updates->exec; lanes; lanes &= lanes - 1) {
        unsigned lane = _tzcnt_u32(lanes);
        uint64_t old =
            atomic_update(located->base + located->offsets.lane[lane], bytes, update,
                          lane_value(updates->data, lane, bytes), lane_value(updates->comparand, lane, bytes));
        if (returns)
            keep_old(updates, lane, bytes, old);
    }
}

/* Returns false, and does nothing, where it cannot. */
QUICK_INLINE bool postpone(Workgroup *group, const Updates *updates, const Located *located)
{
    if (!located->region || located->region->access & SIM_JOINS_NEXT ||
        (!group->postponed && !(group->postponed = calloc(1, sizeof *group->postponed))))
        return false;
    if (group->postponed->region != located->region->bytes)
        postponed_make(group->postponed);
    group->postponed->region = located->region->bytes;
    for (uint32_t lanes = updates->exec; lanes; lanes &= lanes - 1) {
        void *word = located->base + located->offsets.lane[_tzcnt_u32(lanes)];
        uint32_t addend = updates->data->lane[_tzcnt_u32(lanes)];
        if (!postponed_add(group->postponed, word, addend))
            atomic_update(word, 4, UPDATE_ADD, addend, 0);
    }
    return true;
}

QUICK_INLINE bool is_aligned(const Located *located, unsigned bytes)
{
    Chunk all = _mm256_setzero_si256(), base = chunk_fill((uint32_t)(uintptr_t)located->base);
    for (unsigned k = 0; k < CHUNKS; k++)
        all = _mm256_or_si256(all, _mm256_add_epi32(chunk_of(&located->offsets, k), base));
    return _mm256_testz_si256(all, chunk_fill(bytes - 1));
}

QUICK_INLINE Flow run_updates(Wave *wave, const Step *step, Update update, unsigned bytes)
{
    const IsaInst *inst = step->inst;
    Located located;
    Updates updates;
    updates.data = &wave->vgpr[inst->src[1].reg];
    updates.comparand = access_comparand(wave, inst);
    updates.exec = wave_exec(wave);
    bool returns = inst->dst[0].kind == OPERAND_VGPR;
    if (!updates.exec || !locate(wave, inst, inst->imm, bytes, SIM_WRITE, &located) || !is_aligned(&located, bytes) ||
        (located.region && located.region->access & (SIM_WITHOUT_ATOMICS | SIM_ACROSS_BUS)))
        return step->run(wave, step);
    if (update == UPDATE_ADD && bytes == 4 && !returns && postpone(wave->group, &updates, &located))
        return FLOW_NEXT;
    settle(wave, located.region, false);
    if (!located.region) {
        update_unshared(&updates, &located, update, bytes);
    } else if (lanes_holding(&located.offsets, located.offsets.lane[0]) == UINT32_MAX) {
        update_together(&updates, located.base + located.offsets.lane[0], update, bytes);
        wave->group->shared_updates++;
    } else {
        update_apart(&updates, &located, update, bytes, returns);
        wave->group->shared_updates += (unsigned)_mm_popcnt_u32(updates.exec);
    }
    for (unsigned word = 0; returns && word < bytes / 4; word++)
        EACH_CHUNK(k)
            chunk_merge(&wave->vgpr[inst->dst[0].reg + word], k, chunk_of(&updates.old[word], k), updates.exec);
    return FLOW_NEXT;
}

/* The commonest kinds have loops of their own. */
QUICK static Flow run_atomic(Wave *wave, const Step *step)
{
    Access access = memory_accesses[step->inst->op];
    if (access.bytes == 8)
        return run_updates(wave, step, access.update, 8);
    switch (access.update) {
    case UPDATE_ADD: return run_updates(wave, step, UPDATE_ADD, 4);
    case UPDATE_FLOAT_ADD: return run_updates(wave, step, UPDATE_FLOAT_ADD, 4);
    default: return run_updates(wave, step, access.update, 4);
    }
}

Handler *quick_atomic_handler(const Step *step)
{
    (void)step;
    return run_atomic;
}
#endif
