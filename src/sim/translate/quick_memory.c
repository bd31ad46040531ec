/* quick_memory.c - loads and stores, eight lanes at a time. Neighbouring lanes mostly have one address, or adjacent
 * ones, and then a single access of the host serves them all. */
#include "sim/translate/quick_address.h"

#ifdef HAS_CHUNKS
/* The eight lanes of one chunk. */
typedef struct {
    uint8_t *base;
    const uint32_t *offsets;
} Eight;

QUICK_INLINE uint8_t *place_of(Eight eight, unsigned lane)
{
    return eight.base + eight.offsets[lane];
}

QUICK_INLINE bool has_stride(Eight eight, unsigned stride)
{
    Chunk expected = _mm256_add_epi32(chunk_fill(eight.offsets[0]), chunk_ramp(stride));
    return chunk_is_zero(_mm256_xor_si256(chunk_at(eight.offsets), expected));
}

/* The other bytes are zero. */
QUICK_INLINE __m128i read_bytes(const uint8_t *place, unsigned bytes)
{
    uint64_t value = 0;
    if (bytes == 16)
        return _mm_loadu_si128((const void *)place);
    memcpy(&value, place, MIN(bytes, sizeof value));
    return bytes == 8 ? _mm_cvtsi64_si128((int64_t)value) : _mm_cvtsi32_si128((int32_t)value);
}

/* Of at most four bytes a lane, extended with zeros. */
QUICK_INLINE Chunk load_words(Eight eight, unsigned bytes)
{
    if (has_stride(eight, bytes)) {
        if (bytes == 4)
            return chunk_at(place_of(eight, 0));
        __m128i packed = read_bytes(place_of(eight, 0), CHUNK_LANES * bytes);
        return bytes == 2 ? _mm256_cvtepu16_epi32(packed) : _mm256_cvtepu8_epi32(packed);
    }
    if (has_stride(eight, 0))
        return _mm256_broadcastd_epi32(read_bytes(place_of(eight, 0), bytes));
    Chunk words[CHUNK_LANES];
    EACH_UNROLLED(i, CHUNK_LANES)
        words[i] = _mm256_broadcastd_epi32(read_bytes(place_of(eight, i), bytes));
    EACH_UNROLLED(i, CHUNK_LANES / 2)
        words[2 * i] = _mm256_blend_epi32(words[2 * i], words[2 * i + 1], 0xaa);
    return _mm256_blend_epi32(_mm256_blend_epi32(words[0], words[2], 0xcc),
                              _mm256_blend_epi32(words[4], words[6], 0xcc), 0xf0);
}

/* Turns four vectors that hold lanes n and n + 4 into the four words of all eight, or back. */
QUICK_INLINE void transpose(Chunk chunks[4])
{
    Chunk low_01 = _mm256_unpacklo_epi32(chunks[0], chunks[1]), low_23 = _mm256_unpacklo_epi32(chunks[2], chunks[3]);
    Chunk high_01 = _mm256_unpackhi_epi32(chunks[0], chunks[1]), high_23 = _mm256_unpackhi_epi32(chunks[2], chunks[3]);
    chunks[0] = _mm256_unpacklo_epi64(low_01, low_23);
    chunks[1] = _mm256_unpackhi_epi64(low_01, low_23);
    chunks[2] = _mm256_unpacklo_epi64(high_01, high_23);
    chunks[3] = _mm256_unpackhi_epi64(high_01, high_23);
}

/* Of 8 or 16 bytes a lane. */
QUICK_INLINE void load_wide(Eight eight, unsigned bytes, Chunk words[4])
{
    if (bytes == 8 && has_stride(eight, 8)) {
        Chunk first =
            _mm256_permutevar8x32_epi32(chunk_at(place_of(eight, 0)), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
        Chunk second =
            _mm256_permutevar8x32_epi32(chunk_at(place_of(eight, 4)), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
        words[0] = _mm256_permute2x128_si256(first, second, 0x20);
        words[1] = _mm256_permute2x128_si256(first, second, 0x31);
        return;
    }
    if (has_stride(eight, 0)) {
        __m128i all = read_bytes(place_of(eight, 0), bytes);
        EACH_UNROLLED(i, 4)
            words[i] = _mm256_permutevar8x32_epi32(_mm256_castsi128_si256(all), chunk_fill(i));
        return;
    }
    EACH_UNROLLED(i, 4)
        words[i] = _mm256_set_m128i(read_bytes(place_of(eight, i + 4), bytes), read_bytes(place_of(eight, i), bytes));
    transpose(words);
}

QUICK_INLINE Chunk place_narrow(Chunk value, Chunk old, unsigned bytes, const Access *access)
{
    int unused = 32 - 8 * (int)bytes;
    if (access->is_signed)
        value = _mm256_srai_epi32(_mm256_slli_epi32(value, unused), unused);
    if (access->half == HIGH_HALF)
        return _mm256_blend_epi16(old, _mm256_slli_epi32(value, 16), 0xaa);
    return access->half == LOW_HALF ? _mm256_blend_epi16(value, old, 0xaa) : value;
}

QUICK_INLINE void load(Row *rows, const Located *located, uint32_t exec, unsigned bytes, const Access *access)
{
    EACH_CHUNK(k) {
        Eight eight = {located->base, &located->offsets.lane[k * CHUNK_LANES]};
        Chunk words[4];
        if (!(exec >> k * CHUNK_LANES & 0xff))
            continue;
        if (bytes <= 4)
            words[0] = load_words(eight, bytes);
        else
            load_wide(eight, bytes == 12 ? 8 : bytes, words);
        if (bytes == 12)
            words[2] = load_words((Eight){eight.base + 8, eight.offsets}, 4);
        if (bytes < 4)
            words[0] = place_narrow(words[0], chunk_of(rows, k), bytes, access);
        EACH_UNROLLED(i, (bytes + 3) / 4)
            chunk_merge(&rows[i], k, words[i], exec);
    }
}

/* Where a lane's bytes are, among the words of a chunk: transposed, if it has several. */
QUICK_INLINE const void *lane_bytes(const Chunk words[4], unsigned lane, unsigned bytes)
{
    return (const uint8_t *)words + (bytes <= 4 ? 4 * lane : lane % 4 * sizeof(Chunk) + lane / 4 * 16);
}

/* In the order of the lanes, so that of several that write one place the highest wins. */
QUICK_INLINE void store(const Row *rows, const Located *located, uint32_t exec, unsigned bytes, const Access *access)
{
    for (unsigned k = 0; k < CHUNKS; k++) {
        Eight eight = {located->base, &located->offsets.lane[k * CHUNK_LANES]};
        unsigned lanes = exec >> k * CHUNK_LANES & 0xff;
        Chunk words[4] = {chunk_of(rows, k)};
        if (bytes == 4 && lanes == 0xff && has_stride(eight, bytes)) {
            _mm256_storeu_si256((void *)place_of(eight, 0), words[0]);
            continue;
        }
        EACH_UNROLLED(i, bytes / 4)
            words[i] = chunk_of(&rows[i], k);
        if (bytes < 4 && access->half == HIGH_HALF)
            words[0] = _mm256_srli_epi32(words[0], 16);
        if (bytes > 4)
            transpose(words);
        if (lanes == 0xff)
            EACH_UNROLLED(i, CHUNK_LANES)
                memcpy(place_of(eight, i), lane_bytes(words, i, bytes), bytes);
        else
            for (; lanes; lanes &= lanes - 1)
                memcpy(place_of(eight, _tzcnt_u32(lanes)), lane_bytes(words, _tzcnt_u32(lanes), bytes), bytes);
    }
}

QUICK_INLINE Flow transfer(Wave *wave, const Step *step, unsigned bytes, unsigned parts, bool loads)
{
    const IsaInst *inst = step->inst;
    const Access *access = &memory_accesses[inst->op];
    uint32_t exec = wave_exec(wave);
    Located located[2];
    if (!exec)
        return FLOW_NEXT;
    EACH_UNROLLED(part, parts) {
        if (!locate(wave, inst, access_offset(inst, *access, part), bytes, loads ? SIM_READ : SIM_WRITE,
                    &located[part]))
            return step->run(wave, step);
        settle(wave, located[part].region, loads);
    }
    for (unsigned part = 0; part < parts; part++) {
        if (loads)
            load(&wave->vgpr[inst->dst[0].reg + part * bytes / 4], &located[part], exec, bytes, access);
        else
            store(&wave->vgpr[inst->src[1 + part].reg], &located[part], exec, bytes, access);
    }
    return FLOW_NEXT;
}

/* Bytes at each address, and addresses. */
#define EACH_SHAPE(X) X(1, 1) X(2, 1) X(4, 1) X(8, 1) X(12, 1) X(16, 1) X(4, 2) X(8, 2)
#define DEFINE_HANDLERS(bytes, parts)                                       \
    QUICK static Flow load_##bytes##_##parts(Wave *wave, const Step *step)  \
    {                                                                       \
        return transfer(wave, step, bytes, parts, true);                    \
    }                                                                       \
    QUICK static Flow store_##bytes##_##parts(Wave *wave, const Step *step) \
    {                                                                       \
        return transfer(wave, step, bytes, parts, false);                   \
    }
EACH_SHAPE(DEFINE_HANDLERS)

QUICK static Flow load_scalars(Wave *wave, const Step *step)
{
    unsigned bytes = memory_accesses[step->inst->op].bytes;
    uint64_t address = scalar_address(wave, step->inst) & ~(uint64_t)3;
    const Region *region = workgroup_region(wave->group, address);
    if (!region || !(region->access & SIM_READ) || range_end(region->range) - address < bytes)
        return step->run(wave, step);
    settle(wave, region, true);
    const uint8_t *place = region->bytes + (address - region->range.start);
    uint8_t *result = (uint8_t *)&wave->sgpr[step->inst->dst[0].reg];
    unsigned done = 0;
    for (; done + 8 <= bytes; done += 8)
        memcpy(result + done, place + done, 8);
    if (done < bytes)
        memcpy(result + done, place + done, 4);
    return FLOW_NEXT;
}

Handler *quick_memory_handler(const Step *step)
{
    IsaOp op = step->inst->op;
    Access access = memory_accesses[op];
    if (isa_info(op)->unit == UNIT_SMEM)
        return access.bytes >= 4 ? load_scalars : NULL;
#define CHOOSE(size, parts)                                    \
    if (access.bytes == size && access_parts(access) == parts) \
        return isa_has(op, ISA_LOADS) ? load_##size##_##parts : store_##size##_##parts;
    EACH_SHAPE(CHOOSE)
    return NULL;
}
#endif
