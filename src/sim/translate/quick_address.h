/* quick_address.h - checks the addresses of a whole wave at once, where they all lie in one piece of memory. */
#ifndef BARRACUDA_SIM_TRANSLATE_QUICK_ADDRESS_H
#define BARRACUDA_SIM_TRANSLATE_QUICK_ADDRESS_H
#include "sim/address.h"
#include "sim/memory.h"
#include "sim/translate/chunks.h"

#ifdef HAS_CHUNKS
/* Each lane's bytes are at its offset from the base. An inactive lane has the offset of an active one. */
typedef struct {
    Row offsets;
    uint8_t *base;
    const Region *region; /* NULL for LDS and scratch, which no other thread sees */
} Located;

/* Makes the postponed additions that this access could notice. Only a region that joins the next can have
 * a second address, and additions to those are never postponed. */
QUICK_INLINE void settle(Wave *wave, const Region *region, bool only_reads)
{
    Postponed *postponed = wave->group->postponed;
    if (postponed && region && (!only_reads || region->bytes == postponed->region))
        postponed_make(postponed);
}

/* Offsets are the lanes' words plus `added`. Returns whether none is above `highest`. */
QUICK_INLINE bool spread_offsets(const Row *words, uint32_t exec, uint32_t added, uint32_t highest, Row *offsets)
{
    Chunk spare = chunk_fill(words->lane[_tzcnt_u32(exec)]), limit = chunk_fill(highest), largest = limit;
    EACH_CHUNK(k) {
        Chunk chunk = chunk_of(words, k);
        if (exec != UINT32_MAX)
            chunk = _mm256_blendv_epi8(spare, chunk, chunk_mask(exec, k));
        chunk = _mm256_add_epi32(chunk, chunk_fill(added));
        largest = _mm256_max_epu32(largest, chunk);
        chunk_put(offsets, k, chunk);
    }
    return chunk_is_zero(_mm256_xor_si256(largest, limit));
}

QUICK_INLINE uint32_t lanes_holding(const Row *row, uint32_t word)
{
    uint32_t lanes = 0;
    EACH_CHUNK(k)
        lanes |= chunk_lanes(_mm256_cmpeq_epi32(chunk_of(row, k), chunk_fill(word)), k);
    return lanes;
}

/* `origin` is the address of a lane whose low word is 0. */
QUICK_INLINE bool locate_global(Wave *wave, const Row *low, uint64_t origin, unsigned bytes, unsigned access,
                                Located *located)
{
    uint32_t exec = wave_exec(wave), first = low->lane[_tzcnt_u32(exec)];
    const Region *region = workgroup_region(wave->group, origin + first);
    if (!region || !(region->access & access))
        return false;
    uint64_t before = origin + first - region->range.start, after = region->range.size - before;
    if (after < bytes)
        return false;
    uint32_t down = (uint32_t)MIN(before, first), up = (uint32_t)MIN(after - bytes, UINT32_MAX - first);
    located->base = region->bytes + (before - down);
    located->region = region;
    return spread_offsets(low, exec, down - first, down + up, &located->offsets);
}

/* Some lane is active. `access` is SIM_READ or SIM_WRITE. */
QUICK_INLINE bool locate(Wave *wave, const IsaInst *inst, int32_t offset, unsigned bytes, unsigned access,
                         Located *located)
{
    Addends addends = addends_of(wave, inst, offset);
    IsaFormat format = isa_info(inst->op)->format;
    uint32_t exec = wave_exec(wave), high = addends.high->lane[_tzcnt_u32(exec)];
    if (inst->src[0].width == 2 && exec & ~lanes_holding(addends.high, high))
        return false;
    bool is_shared = format == FORMAT_DS || (format == FORMAT_FLAT && high == SHARED_APERTURE);
    if (!is_shared && format != FORMAT_SCRATCH && !(format == FORMAT_FLAT && high == PRIVATE_APERTURE))
        return locate_global(wave, addends.low, ((uint64_t)high << 32) + addends.added, bytes, access, located);

    uint32_t size = is_shared ? wave->launch->lds_bytes : wave->launch->scratch_bytes;
    located->base = is_shared ? wave->group->lds : wave->scratch;
    located->region = NULL;
    if (size < bytes || !spread_offsets(addends.low, exec, (uint32_t)addends.added, size - bytes, &located->offsets))
        return false;
    for (unsigned k = 0; !is_shared && k < CHUNKS; k++) {
        Chunk starts = _mm256_add_epi32(chunk_ramp(size), chunk_fill(k * CHUNK_LANES * size));
        chunk_put(&located->offsets, k, _mm256_add_epi32(chunk_of(&located->offsets, k), starts));
    }
    return true;
}
#endif
#endif
