/* xorwow.h - cuRAND's default generator, from Marsaglia's "Xorshift RNGs" (2003). */
#pragma once
#include <barracuda/common/random/random.h>

struct curandStateXORWOW {
    unsigned d, v[5];
    __BC_KEPT_VALUES
};
typedef curandStateXORWOW curandStateXORWOW_t;
typedef curandStateXORWOW curandState_t;
typedef curandStateXORWOW curandState;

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
                                 {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high, 5783321 + __low},
                                 __kept_nothing, __kept_nothing, 0, 0};
    skipahead_sequence(sequence, &__fresh);
    skipahead(offset, &__fresh);
    *state = __fresh;
}
