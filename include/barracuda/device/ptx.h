/* ptx.h - the functions that inline PTX is translated to, where an instruction is more than a few operations.
 *
 * A function named __ptx_WORD or __ptx_WORD_anything joins a program that has WORD in an asm statement. Each takes and
 * gives scalars, and is neither overloaded nor a template. A modifier comes as a constant, which folds once inlined. */
#pragma once
#include <barracuda/common/narrow_bits.h>
#include <barracuda/device/math/unflushed.h>

/* Integers and bits. */

__BC_DEVICE int __ptx_sat_add(int x, int y)
{
    int __sum = (int)((unsigned)x + y);
    return ((x ^ __sum) & (y ^ __sum)) < 0 ? x >> 31 ^ 0x7fffffff : __sum;
}
__BC_DEVICE int __ptx_sat_sub(int x, int y) { return ~__ptx_sat_add(~x, y); }
__BC_DEVICE int __ptx_satfinite_add(int x, int y) { return __ptx_sat_add(x, y); }

__BC_DEVICE unsigned __bits_from(unsigned position, bool wraps) { return ~0u << (wraps ? position % 32 : position); }

__BC_DEVICE unsigned __ptx_bmsk(unsigned position, unsigned width, bool wraps)
{
    return ~__bits_from(width, wraps) << (wraps ? position % 32 : position);
}

__BC_DEVICE unsigned __ptx_szext(unsigned x, unsigned width, bool is_signed, bool wraps)
{
    unsigned __kept = ~__bits_from(width, wraps), __sign = is_signed ? __kept ^ __kept >> 1 : 0;
    return ((x & __kept) ^ __sign) - __sign;
}

__BC_DEVICE unsigned __ptx_shf(unsigned low, unsigned high, unsigned count, bool is_right, bool wraps)
{
    if (is_right)
        return wraps ? __funnelshift_r(low, high, count) : __funnelshift_rc(low, high, count);
    return wraps ? __funnelshift_l(low, high, count) : __funnelshift_lc(low, high, count);
}

__BC_DEVICE unsigned __ptx_fns(unsigned mask, unsigned base, int offset) { return __fns(mask, base, offset); }
__BC_DEVICE unsigned long long __ptx_brev(unsigned long long x) { return __brevll(x); }

/* The highest of a selector's four bits asks for the byte's sign in its place. */
__BC_DEVICE unsigned __ptx_prmt(unsigned low, unsigned high, unsigned selectors)
{
    unsigned __pairs = __builtin_permute(0, selectors, 0x04010400), __spread = __pairs | __pairs << 4;
    unsigned __bytes = __builtin_permute(high, low, __spread & 0x07070707);
    unsigned __signs = (__bytes >> 7 & 0x01010101) * 0xff, __wanted = (__spread >> 3 & 0x01010101) * 0xff;
    return __bytes ^ ((__bytes ^ __signs) & __wanted);
}

/* Between float and double, keeping denormals under -ftz=true. */

#pragma barracuda needed_by __ptx_bf16_widen __ptx_bf16x2
__BC_DEVICE double __ptx_f32_widen(float x) { return __unflushed_double(x); }
#pragma barracuda needed_by __ptx_bf16_narrow __ptx_bf16x2
__BC_DEVICE float __ptx_f32_narrow(double x) { return __unflushed_float(x); }

/* The directed rounding modes. */

/* `nearest` is the half that is nearest to `x`, and `widened` its value. Its neighbours are one away in its bits. */
__BC_DEVICE unsigned __redirect_half(unsigned nearest, float widened, float x, __Rounding mode)
{
    bool __is_negative = nearest >> 15, __goes_up = mode == __round_rz ? __is_negative : mode == __round_ru;
    /* As integers, which -ftz=true does not flush. */
    unsigned __wanted = __float_as_uint(x), __got = __float_as_uint(widened);
    if (x != x)
        return nearest;
    return __goes_up == __is_negative ? nearest - (__wanted < __got) : nearest + (__wanted > __got);
}

#define __BC_PTX_ARITHMETIC(word, mode, T, type, letter, f) \
    __BC_DEVICE T __ptx_##word##_add_##type(T x, T y) { return __##letter##add_##mode(x, y); } \
    __BC_DEVICE T __ptx_##word##_sub_##type(T x, T y) { return __##letter##sub_##mode(x, y); } \
    __BC_DEVICE T __ptx_##word##_mul_##type(T x, T y) { return __##letter##mul_##mode(x, y); } \
    __BC_DEVICE T __ptx_##word##_div_##type(T x, T y) { return __##letter##div_##mode(x, y); } \
    __BC_DEVICE T __ptx_##word##_rcp_##type(T x) { return __##letter##rcp_##mode(x); } \
    __BC_DEVICE T __ptx_##word##_sqrt_##type(T x) { return __##letter##sqrt_##mode(x); } \
    __BC_DEVICE T __ptx_##word##_fma_##type(T x, T y, T z) { return __fma##f##_##mode(x, y, z); } \
    __BC_DEVICE T __ptx_##word##_##type##_from_s64(long long x) { return __ll2##T##_##mode(x); } \
    __BC_DEVICE T __ptx_##word##_##type##_from_u64(unsigned long long x) { return __ull2##T##_##mode(x); }
#define __BC_PTX_DIRECTED(word, mode, whole) \
    __BC_PTX_ARITHMETIC(word, mode, float, f32, f, f) \
    __BC_PTX_ARITHMETIC(word, mode, double, f64, d, ) \
    __BC_DEVICE float __ptx_##word##_f32_from_s32(int x) { return __int2float_##mode(x); } \
    __BC_DEVICE float __ptx_##word##_f32_from_u32(unsigned x) { return __uint2float_##mode(x); } \
    __BC_DEVICE float __ptx_##word##_f32_from_f64(double x) { return __double2float_##mode(x); } \
    __BC_DEVICE float __ptx_##word##_narrow(double x) \
    { return fabs(x) < 0x1p-126 ? __unflushed_float(whole(x * 0x1p149) * 0x1p-149) : __double2float_##mode(x); } \
    __BC_DEVICE unsigned __ptx_##word##_redirect_half(unsigned nearest, float widened, float x) \
    { return __redirect_half(nearest, widened, x, __round_##mode); }
__BC_PTX_DIRECTED(rz, rz, trunc)
__BC_PTX_DIRECTED(rm, rd, floor)
__BC_PTX_DIRECTED(rp, ru, ceil)

/* Approximations that keep denormals. */

__BC_DEVICE float __ptx_ex2_approx(float x) { return __unflushed_exp2f(x); }
__BC_DEVICE float __ptx_lg2_approx(float x) { return __builtin_flushes_denormals() ? __unflushed_log2f(x) : __log2f(x); }
__BC_DEVICE float __ptx_sin_approx(float x) { return __sinf(x); }
__BC_DEVICE float __ptx_cos_approx(float x) { return __cosf(x); }
__BC_DEVICE float __ptx_rsqrt_approx(float x) { return __unflushed_rsqrtf(x); }
__BC_DEVICE float __ptx_approx_div(float x, float y, bool must_undo_flushing)
{
    return must_undo_flushing && fabsf(y) <= 0x1p126f ? __unflushed_quotient(x, y) : __fdividef(x, y);
}

/* Below 1/64, x itself is within 2^-13 of the tangent; above, (1 - e) / (1 + e) for e = exp(-2|x|) is. */
__BC_DEVICE float __ptx_tanh_approx(float x)
{
    float __power = __builtin_approx_exp2(fabsf(x) * (float)(-2 * M_LOG2E));
    float __ratio = (__power - 1) * __builtin_approx_rcp(__power + 1);
    return fabsf(x) < 0x1p-6f ? x : copysignf(__ratio, x);
}

/* With .ftz, a double's approximation reads and writes only the high word. */
__BC_DEVICE double __coarse(double x)
{
    int __high = __double2hiint(x);
    return __hiloint2double(__high & 0x7ff00000 ? __high : __high & 0x80000000, 0);
}
__BC_DEVICE double __ptx_rcp_approx_f64(double x, bool flushes)
{
    return flushes ? __coarse(__builtin_approx_rcp(__coarse(x))) : 1 / x;
}
__BC_DEVICE double __ptx_rsqrt_approx_f64(double x, bool flushes)
{
    return flushes ? __coarse(__builtin_approx_rsqrt(__coarse(x))) : rsqrt(x);
}

/* Conversions. */

__BC_DEVICE float __ptx_cvt_odd_from_f64(double x) { return __odd_float(x); }
__BC_DEVICE float __ptx_cvt_odd_from_s64(long long x) { return __odd_float(x); }
__BC_DEVICE float __ptx_cvt_odd_from_u64(unsigned long long x) { return __odd_float(x); }
__BC_DEVICE float __ptx_relu(float x) { return signbit(x) && x == x ? 0.0f : x; }
__BC_DEVICE float __ptx_satfinite(float x, float largest) { return fabsf(x) > largest ? copysignf(largest, x) : x; }

/* Rounds to nearest, so that the lowest 13 bits are zeros. A NaN is only cut short. */
__BC_DEVICE unsigned __ptx_tf32_from_f32(float x, bool ties_to_even)
{
    unsigned __bits = __float_as_uint(x), __half_unit = ties_to_even ? 0xfff + (__bits >> 13 & 1) : 0x1000;
    return (x == x ? __bits + __half_unit : __bits) & 0xffffe000;
}

/* Halves. */

#pragma barracuda needed_by __ptx_bf16x2
__BC_DEVICE unsigned __ptx_bf16_from_f32(float x) { return __bfloat16_from_float(x); }
#pragma barracuda needed_by __ptx_bf16x2
__BC_DEVICE float __ptx_bf16_fma(float x, float y, float z) { return __odd_fma(x, y, z); }

/* All ones in each half whose magnitude, as an integer, is at least `least`. The sum carries into its top bit. */
__BC_DEVICE unsigned __halves_from(unsigned pair, unsigned least)
{
    return (((pair & 0x7fff7fff) + (0x8000 - least) * 0x10001) >> 15 & 0x10001) * 0xffff;
}

__BC_DEVICE unsigned __ptx_ftz_halves(unsigned pair) { return pair & (__halves_from(pair, 0x0400) | 0x80008000); }

__BC_DEVICE unsigned __ptx_relu_halves(unsigned pair, unsigned infinity)
{
    unsigned __negatives = (pair >> 15 & 0x10001) * 0xffff;
    return (pair & ~__negatives) | (__halves_from(pair, infinity + 1) & 0x7fff7fff);
}

/* Memory. */

/* An atomic addition of one half or two. It swaps the word around them, until nothing came between. */
__BC_DEVICE unsigned __ptx_noftz_add(char *address, unsigned addend, bool is_pair)
{
    unsigned __offset = is_pair ? 0 : (unsigned)(size_t)address & 2, __shift = 8 * __offset;
    unsigned *__word = (unsigned *)(address - __offset), __changed = is_pair ? ~0u : 0xffffu << __shift;
    for (unsigned __old = *(volatile unsigned *)__word;;) {
        unsigned __sums = __builtin_half2_add_rn(__old, addend << __shift);
        unsigned __seen = atomicCAS_system(__word, __old, (__sums & __changed) | (__old & ~__changed));
        if (__seen == __old)
            return __old >> __shift;
        __old = __seen;
    }
}

__BC_DEVICE bool __ptx_isspacep_global(const void *pointer) { return __isGlobal(pointer); }
__BC_DEVICE bool __ptx_isspacep_const(const void *pointer) { return __isConstant(pointer); }
__BC_DEVICE bool __ptx_isspacep_shared(const void *pointer) { return __isShared(pointer); }
__BC_DEVICE bool __ptx_isspacep_local(const void *pointer) { return __isLocal(pointer); }

/* Special registers. */

#pragma barracuda needed_by __ptx_clock64
__BC_DEVICE long long __ptx_clock() { return clock64(); }

/* The dynamic part of shared memory starts where the rest ends. */
__BC_DEVICE unsigned __ptx_total_fixed_shared()
{
    extern __shared__ char __dynamic_part[];
    return (unsigned)__cvta_generic_to_shared(__dynamic_part);
}

extern "C" {
__device__ unsigned __barracuda_multiprocessors = 1; /* the loader sets it */
}
#pragma barracuda needed_by __ptx_smid
__BC_DEVICE unsigned __ptx_nsmid() { return __builtin_load_invariant(&__barracuda_multiprocessors); }

/* Matrices. src/front/ptx/matrix.h has their layout. */

/* A lane gives two neighbours of a row, and gets two of a column. */
__BC_DEVICE unsigned __ptx_movmatrix(unsigned pair)
{
    unsigned __quad = __builtin_lane_id() / 4, __holder = __builtin_lane_id() % 4 * 8 + __quad / 2;
    unsigned __upper = __builtin_shuffle(pair, __holder), __lower = __builtin_shuffle(pair, __holder + 4);
    return __builtin_permute(__lower, __upper, __quad % 2 ? 0x07060302 : 0x05040100);
}

/* From the metadata of a sparse word, the bytes that it meets in two words of the other factor. */
__BC_DEVICE unsigned __ptx_sp_halves(unsigned positions)
{
    return ((positions | positions << 14) & 0x00030003) * 0x0202 + 0x01000100;
}
__BC_DEVICE unsigned __ptx_sp_bytes(unsigned positions)
{
    unsigned __pairs = positions | positions << 12;
    return ((__pairs | __pairs << 6) & 0x03030303) + 0x04040000;
}

/* In Volta's m8n8k4, lanes 0 to 3 and 16 to 19 work out one product, and each next four another. */
__BC_DEVICE unsigned __volta_fetch(unsigned word, unsigned member)
{
    return __builtin_shuffle(word, (__builtin_lane_id() & 12) + member % 4 + member / 4 * 16);
}
__BC_DEVICE float __volta_half(unsigned low, unsigned high, unsigned member, unsigned index)
{
    unsigned __low = __volta_fetch(low, member), __high = __volta_fetch(high, member);
    return __builtin_from_half((index & 2 ? __high : __low) >> index % 2 * 16);
}
/* A member holds a whole line of a factor, or else one element of each of four lines. */
__BC_DEVICE float __volta_factor(unsigned low, unsigned high, bool holds_lines, unsigned line, unsigned k)
{
    return holds_lines ? __volta_half(low, high, line, k) : __volta_half(low, high, (line & 4) + k, line);
}

/* Where this lane's sum number `index` lies, as 8 * row + column. */
__BC_DEVICE unsigned __ptx_m8n8k4_place(unsigned index, bool is_half)
{
    unsigned __lane = __builtin_lane_id(), __first_row = __lane / 16 * 4;
    if (is_half)
        return 8 * (__first_row + __lane % 4) + index;
    return 8 * (__first_row + (index & 2) + (__lane & 1)) + (index & 5) + (__lane & 2);
}

__BC_DEVICE float __ptx_m8n8k4_addend(unsigned c0, unsigned c1, unsigned c2, unsigned c3, unsigned place)
{
    float __left = __volta_half(c0, c1, place / 8, place), __right = __volta_half(c2, c3, place / 8, place);
    return place & 4 ? __right : __left;
}

__BC_DEVICE float __ptx_m8n8k4_sum(unsigned a0, unsigned a1, bool a_holds_lines, unsigned b0, unsigned b1,
                                   bool b_holds_lines, unsigned place, float sum)
{
#pragma unroll
    for (unsigned __k = 0; __k < 4; __k++) {
        float __a = __volta_factor(a0, a1, a_holds_lines, place / 8, __k);
        sum = __builtin_fmaf(__a, __volta_factor(b0, b1, b_holds_lines, place % 8, __k), sum);
    }
    return sum;
}

/* Textures and surfaces. A fetch leaves the bits of four channels at `texel`. */

__BC_DEVICE void __put_channels(unsigned *texel, uint4 channels)
{
    texel[0] = channels.x, texel[1] = channels.y, texel[2] = channels.z, texel[3] = channels.w;
}

#define __BC_PTX_FETCH(geometry, dimensions, ...) \
    __BC_DEVICE void __ptx_tex_##geometry(unsigned *texel, cudaTextureObject_t object, float x, float y, float z, \
                                          int layer, bool has_level, float level) \
    { \
        __barracuda_place<dimensions> __place = __VA_ARGS__; \
        __put_channels(texel, has_level ? __barracuda_fetch_level<uint4, dimensions>(object, __place, level) \
                                        : __barracuda_fetch<uint4, dimensions>(object, __place)); \
    }
/* Whole coordinates name one texel. */
#define __BC_PTX_FETCHES(geometry, dimensions, ...) \
    __BC_PTX_FETCH(geometry, dimensions, {{__VA_ARGS__}, layer}) \
    __BC_DEVICE void __ptx_tex_whole_##geometry(unsigned *texel, cudaTextureObject_t object, int x, int y, int z, int layer) \
    { \
        const int __at[dimensions] = {__VA_ARGS__}; \
        __put_channels(texel, __barracuda_result<uint4>(__barracuda_texel_at<4, dimensions>(__barracuda_image_of(object), __at, layer))); \
    }
__BC_PTX_FETCHES(1d, 1, x)
__BC_PTX_FETCHES(2d, 2, x, y)
__BC_PTX_FETCHES(3d, 3, x, y, z)
__BC_PTX_FETCH(cube, 2, __barracuda_on_cube(object, x, y, z, layer))

__BC_DEVICE float __ptx_tex_level_for(cudaTextureObject_t object, float x0, float x1, float x2, float y0, float y1, float y2)
{
    return __barracuda_level_for(object, {x0, x1, x2}, {y0, y1, y2});
}

__BC_DEVICE void __ptx_tld4(unsigned *texel, cudaTextureObject_t object, float x, float y, int channel)
{
    __put_channels(texel, tex2Dgather<uint4>(object, x, y, channel));
}

#pragma barracuda needed_by __ptx_suq
__BC_DEVICE int __ptx_txq(unsigned long long object, int axis) { return __barracuda_image_of(object).size[axis]; }

#pragma barracuda needed_by __ptx_sust
__BC_DEVICE char *__ptx_suld_address(cudaSurfaceObject_t object, int x, int y, int z, int bytes, cudaSurfaceBoundaryMode mode)
{
    return __barracuda_surface_bytes(object, x, y, z, bytes, mode);
}
