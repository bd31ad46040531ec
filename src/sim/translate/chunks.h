/* chunks.h - what the quick handlers share: a row of 32 lanes as four vectors of the host. */
#ifndef BARRACUDA_SIM_TRANSLATE_CHUNKS_H
#define BARRACUDA_SIM_TRANSLATE_CHUNKS_H
#include "sim/translate/quick.h"

#if defined(__GNUC__) && defined(__x86_64__) && defined(__LP64__)
#define HAS_CHUNKS 1
#include <immintrin.h>

#define QUICK __attribute__((target("avx2,fma,f16c,bmi,bmi2,popcnt")))
/* For a function that is to be compiled anew for each caller's constants. */
#define QUICK_INLINE QUICK static inline __attribute__((always_inline))
#define EACH_UNROLLED(i, count) _Pragma("GCC unroll 8") for (unsigned i = 0; i < (count); i++)
#define EACH_CHUNK(k) EACH_UNROLLED(k, CHUNKS)

enum { CHUNKS = 4, CHUNK_LANES = 8 };
typedef __m256i Chunk;

QUICK_INLINE Chunk chunk_at(const void *place)
{
    return _mm256_loadu_si256(place);
}

QUICK_INLINE Chunk chunk_of(const Row *row, unsigned k)
{
    return chunk_at(&row->lane[k * CHUNK_LANES]);
}

QUICK_INLINE Chunk chunk_fill(uint32_t word)
{
    return _mm256_set1_epi32((int32_t)word);
}

QUICK_INLINE void chunk_put(Row *row, unsigned k, Chunk chunk)
{
    _mm256_storeu_si256((void *)&row->lane[k * CHUNK_LANES], chunk);
}

/* All ones in the lanes of chunk k that are in the set. */
QUICK_INLINE Chunk chunk_mask(uint32_t lanes, unsigned k)
{
    Chunk bits = chunk_at(&lane_bits[k * CHUNK_LANES]);
    return _mm256_cmpeq_epi32(_mm256_and_si256(chunk_fill(lanes), bits), bits);
}

/* The reverse: the lanes whose top bit is set. */
QUICK_INLINE uint32_t chunk_lanes(Chunk mask, unsigned k)
{
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(mask)) << k * CHUNK_LANES;
}

QUICK_INLINE void chunk_merge(Row *row, unsigned k, Chunk chunk, uint32_t lanes)
{
    chunk_put(row, k, lanes == UINT32_MAX ? chunk : _mm256_blendv_epi8(chunk_of(row, k), chunk, chunk_mask(lanes, k)));
}

QUICK_INLINE bool chunk_is_zero(Chunk chunk)
{
    return _mm256_testz_si256(chunk, chunk);
}

/* 0, step, 2 step and so on. */
QUICK_INLINE Chunk chunk_ramp(uint32_t step)
{
    return _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), chunk_fill(step));
}

/* Each is for the steps of its own family, and may give NULL. */
Handler *quick_memory_handler(const Step *step);
Handler *quick_atomic_handler(const Step *step);
Handler *quick_lanes_handler(const Step *step);
Handler *quick_matrix_handler(const Step *step);
#endif
#endif
