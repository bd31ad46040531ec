/* quick_lanes.c - moves between lanes, by the host's own permutes. */
#include "sim/translate/chunks.h"

#ifdef HAS_CHUNKS
/* Takes `b` in the lanes where this bit of `from` is set. */
QUICK_INLINE Chunk choose_by_bit(Chunk a, Chunk b, Chunk from, int bit)
{
    __m256 mask = _mm256_castsi256_ps(_mm256_slli_epi32(from, 31 - bit));
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), mask));
}

QUICK uint32_t quick_gather(const LanePattern *pattern, uint32_t exec, const Row *source, Row *moved)
{
    Chunk readable = chunk_fill(exec | pattern->readable), all[CHUNKS];
    uint32_t valid_lanes = 0;
    EACH_CHUNK(k)
        all[k] = chunk_of(source, k);
    EACH_CHUNK(k) {
        Chunk from = chunk_of(&pattern->from, k), picked[CHUNKS];
        EACH_UNROLLED(j, CHUNKS)
            picked[j] = _mm256_permutevar8x32_epi32(all[j], from);
        Chunk value = choose_by_bit(choose_by_bit(picked[0], picked[1], from, 3),
                                    choose_by_bit(picked[2], picked[3], from, 3), from, 4);
        Chunk is_valid = _mm256_srai_epi32(_mm256_slli_epi32(_mm256_srlv_epi32(readable, from), 31), 31);
        chunk_put(moved, k, _mm256_and_si256(value, is_valid));
        valid_lanes |= chunk_lanes(is_valid, k);
    }
    return (valid_lanes | pattern->zeroed) & pattern->enabled & exec;
}

QUICK_INLINE Flow move(Wave *wave, const IsaInst *inst, const LanePattern *pattern, const Operand *source)
{
    Row moved;
    uint32_t written = quick_gather(pattern, wave_exec(wave), &wave->vgpr[source->reg], &moved);
    EACH_CHUNK(k)
        chunk_merge(&wave->vgpr[inst->dst[0].reg], k, chunk_of(&moved, k), written);
    return FLOW_NEXT;
}

QUICK static Flow run_pull(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_pull(wave, step->inst, &pattern);
    return move(wave, step->inst, &pattern, &step->inst->src[1]);
}

QUICK static Flow run_permlane(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_permlane(wave, step->inst, &pattern);
    return move(wave, step->inst, &pattern, &step->inst->src[0]);
}

QUICK static Flow run_swizzle(Wave *wave, const Step *step)
{
    LanePattern pattern;
    lanes_of_swizzle(step->inst, &pattern);
    return move(wave, step->inst, &pattern, &step->inst->src[0]);
}

Handler *quick_lanes_handler(const Step *step)
{
    switch (step->inst->op) {
    case ISA_v_permlane16_b32:
    case ISA_v_permlanex16_b32: return run_permlane;
    case ISA_ds_swizzle_b32: return run_swizzle;
    case ISA_ds_bpermute_b32: return run_pull;
    default: return NULL;
    }
}
#endif
