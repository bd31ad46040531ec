/* quick_matrix.c - WMMA. It adds the same products as ../matrix.c in the same order, for eight lanes at a time. */
#include "sim/matrix.h"
#include "sim/translate/chunks.h"

#ifdef HAS_CHUNKS
/* Words 0 to 7 of a factor, in the lanes of chunk k. GFX12 has half as many, and the rest are 16 lanes on. */
QUICK_INLINE Chunk factor_word(const Wave *wave, const Operand *source, unsigned word, unsigned k)
{
    if (wave->launch->processor->generation == GFX11)
        return chunk_of(&wave->vgpr[source->reg + word], k);
    return chunk_of(&wave->vgpr[source->reg + word % source->width], k % 2 + word / source->width * 2);
}

/* The element is in the low half of each word, unless it is an f32. */
QUICK_INLINE __m256 to_floats(Chunk words, Element element)
{
    if (element != ELEMENT_F16)
        return _mm256_castsi256_ps(element == ELEMENT_BF16 ? _mm256_slli_epi32(words, 16) : words);
    words = _mm256_and_si256(words, chunk_fill(0xffff));
    return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

QUICK_INLINE void widen(__m256 floats, double *doubles)
{
    _mm256_storeu_pd(doubles, _mm256_cvtps_pd(_mm256_castps256_ps128(floats)));
    _mm256_storeu_pd(doubles + 4, _mm256_cvtps_pd(_mm256_extractf128_ps(floats, 1)));
}

QUICK_INLINE void read_factor(const Wave *wave, const Operand *source, Element element, double values[SIDE][WAVE_LANES])
{
    for (unsigned word = 0; word < SIDE / 2; word++)
        EACH_CHUNK(k) {
            Chunk words = factor_word(wave, source, word, k);
            widen(to_floats(words, element), &values[2 * word][k * CHUNK_LANES]);
            widen(to_floats(_mm256_srli_epi32(words, 16), element), &values[2 * word + 1][k * CHUNK_LANES]);
        }
}

QUICK_INLINE Chunk read_sums(const Wave *wave, const Operand *source, unsigned offset, unsigned k)
{
    if (source->kind != OPERAND_VGPR)
        return chunk_fill((uint32_t)source->bits);
    return _mm256_srl_epi32(chunk_of(&wave->vgpr[source->reg + offset / 32], k), _mm_cvtsi32_si128((int)(offset % 32)));
}

/* Keeps a sticky bit in place of those that a float lacks, so that a second rounding is still correct. */
QUICK_INLINE __m256d round_to_odd(__m256d values)
{
    Chunk bits = _mm256_castpd_si256(values), lost = _mm256_set1_epi64x(0x1fffffff);
    Chunk sticky = _mm256_add_epi64(_mm256_and_si256(bits, lost), lost);
    return _mm256_castsi256_pd(_mm256_andnot_si256(lost, _mm256_or_si256(bits, sticky)));
}

QUICK_INLINE void write_sums(Row *row, unsigned offset, unsigned k, const double *sums, Element element)
{
    __m256d low = _mm256_loadu_pd(sums), high = _mm256_loadu_pd(sums + 4);
    if (element == ELEMENT_F16)
        low = round_to_odd(low), high = round_to_odd(high);
    __m256 floats = _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
    floats = _mm256_blendv_ps(floats, _mm256_set1_ps(NAN), _mm256_cmp_ps(floats, floats, _CMP_UNORD_Q));
    Chunk words = _mm256_castps_si256(floats);
    if (element == ELEMENT_F16) {
        Chunk halves = _mm256_cvtepu16_epi32(_mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT)),
              old = chunk_of(row, k);
        words = offset % 32 ? _mm256_blend_epi16(old, _mm256_slli_epi32(halves, 16), 0xaa)
                            : _mm256_blend_epi16(halves, old, 0xaa);
    }
    chunk_put(row, k, words);
}

/* Each product is exact, so a fused addition rounds as the plain one does. */
QUICK_INLINE void add_products(double a[SIDE][WAVE_LANES], double b[SIDE][WAVE_LANES], MatrixLayout layout,
                               double sums[SUMS_PER_LANE][WAVE_LANES])
{
    for (unsigned lane = 0; lane < WAVE_LANES; lane += 4) {
        __m256d held[SUMS_PER_LANE];
        unsigned holder = matrix_holder(layout, lane, 0), pitch = matrix_holder(layout, lane, 1) - holder;
        EACH_UNROLLED(e, SUMS_PER_LANE)
            held[e] = _mm256_loadu_pd(&sums[e][lane]);
        for (unsigned k = 0; k < SIDE; k++) {
            __m256d column = _mm256_loadu_pd(&b[k][lane]);
            EACH_UNROLLED(e, SUMS_PER_LANE)
                held[e] = _mm256_fmadd_pd(_mm256_set1_pd(a[k][holder + e * pitch]), column, held[e]);
        }
        EACH_UNROLLED(e, SUMS_PER_LANE)
            _mm256_storeu_pd(&sums[e][lane], held[e]);
    }
}

QUICK static Flow multiply_floats(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    MatrixLayout layout = matrix_layout(wave, inst);
    struct {
        double a[SIDE][WAVE_LANES], b[SIDE][WAVE_LANES], sums[SUMS_PER_LANE][WAVE_LANES];
    } __attribute__((aligned(sizeof(Chunk)))) all;
    read_factor(wave, &inst->src[0], layout.factor, all.a);
    read_factor(wave, &inst->src[1], layout.factor, all.b);
    for (unsigned e = 0; e < SUMS_PER_LANE; e++)
        for (unsigned k = 0; k < CHUNKS; k++)
            widen(to_floats(read_sums(wave, &inst->src[2], matrix_offset(layout, e), k), layout.sum),
                  &all.sums[e][k * CHUNK_LANES]);
    add_products(all.a, all.b, layout, all.sums);
    for (unsigned e = 0; e < SUMS_PER_LANE; e++) {
        unsigned offset = matrix_offset(layout, e);
        for (unsigned k = 0; k < CHUNKS; k++)
            write_sums(&wave->vgpr[inst->dst[0].reg + offset / 32], offset, k, &all.sums[e][k * CHUNK_LANES],
                       layout.sum);
    }
    return FLOW_NEXT;
}

/* Each word of the factor becomes two, which hold its even and its odd bytes in 16 bits each. */
QUICK_INLINE void read_bytes(const Wave *wave, const Operand *source, Row pairs[SIDE / 2])
{
    bool is_signed = source->modifiers & MODIFIER_NEG;
    for (unsigned i = 0; i < SIDE / 2; i++)
        EACH_CHUNK(k) {
            Chunk words = factor_word(wave, source, i / 2, k);
            words = i % 2 ? words : _mm256_slli_epi16(words, 8);
            chunk_put(&pairs[i], k, is_signed ? _mm256_srai_epi16(words, 8) : _mm256_srli_epi16(words, 8));
        }
}

QUICK_INLINE Chunk add_saturating(Chunk a, Chunk b)
{
    Chunk sum = _mm256_add_epi32(a, b), limit = _mm256_xor_si256(_mm256_srai_epi32(a, 31), chunk_fill(INT32_MAX));
    Chunk overflows = _mm256_and_si256(_mm256_xor_si256(sum, a), _mm256_xor_si256(sum, b));
    return _mm256_blendv_epi8(sum, limit, _mm256_srai_epi32(overflows, 31));
}

QUICK static Flow multiply_bytes(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    MatrixLayout layout = matrix_layout(wave, inst);
    Row a[SIDE / 2], b[SIDE / 2];
    read_bytes(wave, &inst->src[0], a);
    read_bytes(wave, &inst->src[1], b);
    for (unsigned k = 0; k < CHUNKS; k++)
        for (unsigned e = 0; e < SUMS_PER_LANE; e++) {
            unsigned holder = matrix_holder(layout, k * CHUNK_LANES, e);
            Chunk sum = _mm256_setzero_si256(), old = read_sums(wave, &inst->src[2], matrix_offset(layout, e), k);
            EACH_UNROLLED(i, SIDE / 2)
                sum = _mm256_add_epi32(sum, _mm256_madd_epi16(chunk_fill(a[i].lane[holder]), chunk_of(&b[i], k)));
            chunk_put(&wave->vgpr[inst->dst[0].reg + e], k,
                      inst->clamp ? add_saturating(sum, old) : _mm256_add_epi32(sum, old));
        }
    return FLOW_NEXT;
}

Handler *quick_matrix_handler(const Step *step)
{
    const IsaInst *inst = step->inst;
    const unsigned signs = MODIFIER_NEG | MODIFIER_NEG_HIGH;
    Operand result = inst->dst[0], addend = inst->src[2];
    if (addend.modifiers & signs || (operands_overlap(result, addend) && result.reg != addend.reg))
        return NULL;
    if (inst->op == ISA_v_wmma_i32_16x16x16_iu8)
        return multiply_bytes;
    bool is_usual = inst->op == ISA_v_wmma_f32_16x16x16_f16 || inst->op == ISA_v_wmma_f32_16x16x16_bf16 ||
                    inst->op == ISA_v_wmma_f16_16x16x16_f16;
    return is_usual && !((inst->src[0].modifiers | inst->src[1].modifiers) & signs) ? multiply_floats : NULL;
}
#endif
