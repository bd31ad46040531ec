/* curand_kernel.h - the XORWOW and Philox generators, with uniform, normal and log-normal values.
 *
 * XORWOW is from Marsaglia's "Xorshift RNGs" (2003), and Philox from Salmon and others' "Parallel random numbers: as
 * easy as 1, 2, 3" (2011). Seeds give the sequences that they give in cuRAND. */
#pragma once
#define CURAND_KERNEL_H_
#include <math.h>
#include <vector_types.h>

#define __BC_RANDOM static __host__ __device__ inline

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double; /* whether the second value of a normal pair is waiting */
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t;
typedef curandStateXORWOW curandState_t;
typedef curandStateXORWOW curandState;

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; /* the words of `output` that are used up */
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

__BC_RANDOM void __xorshift(unsigned *v)
{
    unsigned __oldest = v[0] ^ v[0] >> 2;
    for (int __i = 0; __i < 4; __i++)
        v[__i] = v[__i + 1];
    v[4] ^= v[4] << 4 ^ __oldest ^ __oldest << 1;
}

/* Multiplies by x, modulo the characteristic polynomial of __xorshift, whose x^160 is left out. */
__BC_RANDOM void __xorshift_times_x(unsigned *p)
{
    const unsigned __modulus[5] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
    unsigned __overflow = -(p[4] >> 31);
    for (int __i = 4; __i >= 0; __i--)
        p[__i] = (p[__i] << 1 | (__i ? p[__i - 1] >> 31 : 0)) ^ (__modulus[__i] & __overflow);
}

/* Sets `value` to p(step) applied to it, where `step` is __xorshift or, for polynomials, __xorshift_times_x. */
template <bool _IsPolynomial> __BC_RANDOM void __xorshift_apply(const unsigned *p, unsigned *value)
{
    unsigned __sum[5] = {}, __terms[5] = {p[0], p[1], p[2], p[3], p[4]};
    for (int __word = 0; __word < 5; __word++) {
        for (unsigned __bit = 1; __bit; __bit <<= 1) {
            if (__terms[0] & __bit)
                for (int __i = 0; __i < 5; __i++)
                    __sum[__i] ^= value[__i];
            _IsPolynomial ? __xorshift_times_x(value) : __xorshift(value);
        }
        for (int __i = 0; __i < 4; __i++)
            __terms[__i] = __terms[__i + 1];
    }
    for (int __i = 0; __i < 5; __i++)
        value[__i] = __sum[__i];
}

/* Takes `count` strides of n steps, where `stride` is x^n. */
__BC_RANDOM void __xorshift_jump(unsigned *v, unsigned *stride, unsigned long long count)
{
    for (; count; count >>= 1) {
        if (count & 1)
            __xorshift_apply<false>(stride, v);
        if (count > 1)
            __xorshift_apply<true>(stride, stride);
    }
}

__BC_RANDOM unsigned curand(curandStateXORWOW *state)
{
    __xorshift(state->v);
    return state->v[4] + (state->d += 362437);
}

__BC_RANDOM void skipahead(unsigned long long count, curandStateXORWOW *state)
{
    unsigned __stride[5] = {2};
    __xorshift_jump(state->v, __stride, count);
    state->d += 362437 * (unsigned)count;
}

/* A sequence is 2^67 values long. */
__BC_RANDOM void skipahead_sequence(unsigned long long count, curandStateXORWOW *state)
{
    unsigned __stride[5] = {0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2};
    __xorshift_jump(state->v, __stride, count);
}

__BC_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                             curandStateXORWOW *state)
{
    unsigned __low = ((unsigned)seed ^ 0xaad26b49) * 1099087573, __high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    curandStateXORWOW __fresh = {6615241 + __low + __high,
                                 {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high, 5783321 + __low}};
    skipahead_sequence(sequence, &__fresh);
    skipahead(offset, &__fresh);
    *state = __fresh;
}

__BC_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key)
{
#pragma unroll
    for (int __round = 0; __round < 10; __round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long __a = 0xd2511f53ull * counter.x, __b = 0xcd9e8d57ull * counter.z;
        counter = make_uint4((unsigned)(__b >> 32) ^ counter.y ^ key.x, (unsigned)__b,
                             (unsigned)(__a >> 32) ^ counter.w ^ key.y, (unsigned)__a);
    }
    return counter;
}

__BC_RANDOM void __philox_advance(curandStatePhilox4_32_10 *state, unsigned long long low, unsigned long long high)
{
    unsigned long long __low = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + low;
    unsigned long long __high = ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + high + (__low < low);
    state->ctr = make_uint4((unsigned)__low, (unsigned)(__low >> 32), (unsigned)__high, (unsigned)(__high >> 32));
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

__BC_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    unsigned __used = state->STATE + (unsigned)(count % 4);
    state->STATE = __used % 4;
    __philox_advance(state, count / 4 + __used / 4, 0);
}

__BC_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    __philox_advance(state, 0, count);
}

template <class _State> __BC_RANDOM void skipahead_subsequence(unsigned long long count, _State *state)
{
    skipahead_sequence(count, state);
}

__BC_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                             curandStatePhilox4_32_10 *state)
{
    *state = curandStatePhilox4_32_10();
    state->key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    state->STATE = (unsigned)(offset % 4);
    __philox_advance(state, offset / 4, sequence);
}

__BC_RANDOM unsigned curand(curandStatePhilox4_32_10 *state)
{
    uint4 __words = state->output;
    unsigned __index = state->STATE;
    state->STATE = (__index + 1) % 4;
    if (__index == 3)
        __philox_advance(state, 1, 0);
    return __index < 2 ? (__index ? __words.y : __words.x) : __index == 2 ? __words.z : __words.w;
}

__BC_RANDOM uint4 curand4(curandStatePhilox4_32_10 *state)
{
    uint4 __a = state->output;
    __philox_advance(state, 1, 0);
    uint4 __b = state->output;
    switch (state->STATE) {
    case 1: return make_uint4(__a.y, __a.z, __a.w, __b.x);
    case 2: return make_uint4(__a.z, __a.w, __b.x, __b.y);
    case 3: return make_uint4(__a.w, __b.x, __b.y, __b.z);
    default: return __a;
    }
}

/* Above 0, and at most 1. */
__BC_RANDOM float _curand_uniform(unsigned bits) { return (float)bits / 4294967296.0f + 0.5f / 4294967296.0f; }
template <class _State> __BC_RANDOM double __uniform_53_bits(_State *state)
{
    unsigned long long __low = curand(state), __high = curand(state);
    return (double)(__low ^ __high << 21) / 9007199254740992.0 + 0.5 / 9007199254740992.0;
}

template <class _State> __BC_RANDOM float curand_uniform(_State *state) { return _curand_uniform(curand(state)); }
__BC_RANDOM double curand_uniform_double(curandStateXORWOW *state) { return __uniform_53_bits(state); }
__BC_RANDOM double curand_uniform_double(curandStatePhilox4_32_10 *state) { return (curand(state) + 1.0) / 4294967296.0; }

__BC_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    uint4 __bits = curand4(state);
    return make_float4(_curand_uniform(__bits.x), _curand_uniform(__bits.y), _curand_uniform(__bits.z), _curand_uniform(__bits.w));
}

__BC_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    double __first = __uniform_53_bits(state);
    return make_double2(__first, __uniform_53_bits(state));
}

/* Box and Muller's transform. `f` ends the names of the math functions, and `suffix` those of cuRAND's. */
#define __BC_NORMAL(T, f, suffix, uniform) \
    template <class _State> __BC_RANDOM T##2 curand_normal2##suffix(_State *state) \
    { \
        T __radius = sqrt##f(-2 * log##f(uniform(state))), __angle = (T)6.283185307179586 * uniform(state); \
        return make_##T##2(__radius * sin##f(__angle), __radius * cos##f(__angle)); \
    } \
    template <class _State> __BC_RANDOM T curand_normal##suffix(_State *state) \
    { \
        if (!(state->boxmuller_flag##suffix ^= 1)) \
            return state->boxmuller_extra##suffix; \
        T##2 __pair = curand_normal2##suffix(state); \
        state->boxmuller_extra##suffix = __pair.y; \
        return __pair.x; \
    } \
    template <class _State> __BC_RANDOM T curand_log_normal##suffix(_State *state, T mean, T deviation) \
    { return exp##f(mean + deviation * curand_normal##suffix(state)); } \
    template <class _State> __BC_RANDOM T##2 curand_log_normal2##suffix(_State *state, T mean, T deviation) \
    { \
        T##2 __pair = curand_normal2##suffix(state); \
        return make_##T##2(exp##f(mean + deviation * __pair.x), exp##f(mean + deviation * __pair.y)); \
    }
__BC_NORMAL(float, f, , curand_uniform)
__BC_NORMAL(double, , _double, __uniform_53_bits)

__BC_RANDOM float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
    float2 __first = curand_normal2(state), __second = curand_normal2(state);
    return make_float4(__first.x, __first.y, __second.x, __second.y);
}
