/* mrg32k3a.h - the generator of L'Ecuyer's "Good parameters and implementations for combined multiple recursive random
 * number generators" (1999): the difference of two recurrences, each on its last three values. */
#pragma once
#include <barracuda/common/random/random.h>

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3]; /* oldest first */
    __BC_KEPT_VALUES
};
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

/* next = _Newest v[2] + _Middle v[1] - _Oldest v[0], modulo 2^32 - _Gap. */
template <unsigned _Gap, unsigned _Oldest, unsigned _Middle, unsigned _Newest> struct __recurrence {
    static constexpr unsigned __modulus = 0u - _Gap;

    /* (x y + addend) modulo it, if that fits in 64 bits. Each 2^32 counts as _Gap. */
    __BC_RANDOM unsigned __multiply_add(unsigned x, unsigned y, unsigned long long addend)
    {
        unsigned long long __sum = (unsigned long long)x * y + addend;
        __sum = (__sum >> 32) * _Gap + (unsigned)__sum;
        __sum = (__sum >> 32) * _Gap + (unsigned)__sum;
        return (unsigned)(__sum < __modulus ? __sum : __sum - __modulus);
    }

    __BC_RANDOM void __step(unsigned *v)
    {
        unsigned long long __newer = (unsigned long long)_Newest * v[2] + (unsigned long long)_Middle * v[1];
        unsigned __next = __multiply_add(_Oldest, __modulus - v[0], __newer);
        v[0] = v[1], v[1] = v[2], v[2] = __next;
    }

    /* For a polynomial in x, where x stands for one step, so that the recurrence says what x^3 is. */
    __BC_RANDOM void __times_x(unsigned *p)
    {
        unsigned __cubic = p[2];
        p[2] = __multiply_add(__cubic, _Newest, p[1]);
        p[1] = __multiply_add(__cubic, _Middle, p[0]);
        p[0] = __multiply_add(__modulus - __cubic, _Oldest, 0);
    }

    /* Sets `value` to p(step) applied to it, where `step` is __step or, for polynomials, __times_x. */
    template <bool _IsPolynomial> __BC_RANDOM void __apply(const unsigned *p, unsigned *value)
    {
        unsigned __sum[3] = {}, __terms[3] = {p[0], p[1], p[2]};
#pragma unroll
        for (int __power = 0; __power < 3; __power++) {
            for (int __i = 0; __i < 3; __i++)
                __sum[__i] = __multiply_add(__terms[__power], value[__i], __sum[__i]);
            _IsPolynomial ? __times_x(value) : __step(value);
        }
        value[0] = __sum[0], value[1] = __sum[1], value[2] = __sum[2];
    }

    /* Takes `count` strides of n steps, where `stride` is x^n. */
    __BC_RANDOM void __jump(unsigned *v, uint3 stride, unsigned long long count)
    {
        for (unsigned __stride[3] = {stride.x, stride.y, stride.z}; count; count >>= 1) {
            if (count & 1)
                __apply<false>(__stride, v);
            __apply<true>(__stride, __stride);
        }
    }

    /* Every value starts as 12345 times a part of the seed. */
    __BC_RANDOM void __start(unsigned *v, unsigned outer, unsigned inner)
    {
        v[0] = v[2] = __multiply_add(outer, 12345, 0);
        v[1] = __multiply_add(inner, 12345, 0);
    }
};
typedef __recurrence<209, 810728, 1403580, 0> __first_recurrence;
typedef __recurrence<22853, 1370589, 0, 527612> __second_recurrence;

/* From 1 to the first modulus. */
__BC_RANDOM double curand_MRG32k3a(curandStateMRG32k3a *state)
{
    __first_recurrence::__step(state->s1);
    __second_recurrence::__step(state->s2);
    unsigned __first = state->s1[2], __second = state->s2[2];
    return __first - __second + (__first > __second ? 0 : __first_recurrence::__modulus);
}

/* Stretched to fill 32 bits, which the very greatest value would pass. */
__BC_RANDOM unsigned curand(curandStateMRG32k3a *state)
{
    return (unsigned)fmin(curand_MRG32k3a(state) * 1.000000048662, 4294967295.0);
}

__BC_RANDOM void __mrg_jump(curandStateMRG32k3a *state, uint3 first, uint3 second, unsigned long long count)
{
    __first_recurrence::__jump(state->s1, first, count);
    __second_recurrence::__jump(state->s2, second, count);
}

__BC_RANDOM void skipahead(unsigned long long count, curandStateMRG32k3a *state)
{
    __mrg_jump(state, {0, 1, 0}, {0, 1, 0}, count);
}

/* A subsequence is 2^76 values long, and a sequence 2^127. */
__BC_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state)
{
    __mrg_jump(state, {0x04eecc0b, 0x6f8b2973, 0xf60353f6}, {0x5a1503f0, 0xe010fd0e, 0x6002cac0}, count);
}

__BC_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state)
{
    __mrg_jump(state, {0x90b6e882, 0xd564d738, 0x389c5a20}, {0x57492411, 0x108d543f, 0x6001b11d}, count);
}

__BC_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                             curandStateMRG32k3a *state)
{
    unsigned __low = seed ? (unsigned)seed ^ 0x55555555 : 1, __high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaa : 1;
    curandStateMRG32k3a __fresh = {};
    __first_recurrence::__start(__fresh.s1, __low, __high);
    __second_recurrence::__start(__fresh.s2, __high, __low);
    skipahead_subsequence(subsequence, &__fresh);
    skipahead(offset, &__fresh);
    *state = __fresh;
}
